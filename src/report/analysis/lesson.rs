//! What a game's own figures seem to teach.

use serde_json::{Value, json};

use super::{Action, Party, Struck, ranked};
use crate::rules::{Actor, Blow, Manner};

pub struct Lesson {
    /// Names the phrase `article.lesson.SORT`, which gives the figures.
    pub sort: &'static str,
    /// With the sort, names the word `moral.SORT.ABOUT`. A game that has no such word draws no such lesson.
    pub about: &'static str,
    /// How much it has to do with the result, from 0 to 100.
    pub force: u32,
    pub facts: Value,
}

/// A part of a whole, by both the measures that a game may count in.
fn share<'b>(part: impl Iterator<Item = &'b Blow>, whole: &[&Blow]) -> (Value, u32) {
    let sum = |blows: &[&Blow]| blows.iter().fold((0, 0), |(fallen, hits), it| (fallen + it.fallen, hits + it.hits));
    let ((fallen, hits), (all_fallen, all_hits)) = (sum(&part.collect::<Vec<_>>()), sum(whole));
    let percent = (100 * fallen / all_fallen.max(1)).min(100 * hits / all_hits.max(1));
    let facts = json!({"part": {"fallen": fallen, "hits": hits}, "whole": {"fallen": all_fallen, "hits": all_hits}});
    (facts, if all_hits < 5 { 0 } else { percent })
}

impl<'a> Action<'a> {
    pub fn lessons(&self) -> Vec<Lesson> {
        let mut lessons = Vec::new();
        let mut learn = |sort, about, force, facts| lessons.push(Lesson { sort, about, force, facts });
        self.learn_from_the_killing(&mut learn);
        self.learn_from_the_odds(&mut learn);
        self.learn_from_the_cost(&mut learn);
        if self.is_won {
            self.learn_from_the_winner(&mut learn);
        }
        lessons
    }

    fn harm(&self) -> Vec<&'a Blow> {
        self.blows
            .iter()
            .map(|struck| struck.blow)
            .filter(|blow| blow.by.is_some() && (blow.tells() || blow.hits > 0))
            .collect()
    }

    /// Which arm did it, with what, and where.
    fn learn_from_the_killing(&self, learn: &mut impl FnMut(&'static str, &'static str, u32, Value)) {
        type Aspect = fn(&Blow) -> Option<&'static str>;
        let aspects: [(_, Aspect); 3] = [
            ("arm", |blow| blow.by.as_ref().map(|by| by.kind)),
            ("weapon", |blow| Some(blow.how)),
            ("ground", |blow| blow.place.map(|place| place.part)),
        ];
        let harm = self.harm();
        for (sort, aspect) in aspects {
            let counts = ranked(harm.iter().filter_map(|blow| Some((aspect(blow)?, blow.worth))));
            if let [(about, _), _, ..] = counts[..] {
                let (facts, percent) = share(harm.iter().copied().filter(|blow| aspect(blow) == Some(about)), &harm);
                if percent >= 45 {
                    learn(sort, about, percent.min(70), facts);
                }
            }
        }
        let kills: Vec<_> = self.telling().filter(|it| it.blow.is_final && !it.blow.target.is_named).collect();
        let is_avenged = |kill: &Struck| {
            kills.iter().any(|it| it.step > kill.step && it.step <= kill.step + 2 && kill.is_by(&it.blow.target))
        };
        let (kills, avenged) =
            (kills.iter().filter(|it| it.blow.fallen > 0).count(), kills.iter().filter(|it| is_avenged(it)).count());
        if avenged >= 2 && 4 * avenged >= kills {
            learn("reprisal", "any", 60, json!({"kills": kills, "avenged": avenged}));
        }
    }

    /// What shooting was worth, and how the range or the cover told.
    fn learn_from_the_odds(&self, learn: &mut impl FnMut(&'static str, &'static str, u32, Value)) {
        let blows = || self.blows.iter().map(|struck| struck.blow);
        let rate = |is_counted: &dyn Fn(&&Blow) -> bool| {
            blows().filter(is_counted).fold((0, 0), |(tries, hits), blow| (tries + blow.tries, hits + blow.hits))
        };
        for (how, _) in ranked(blows().filter(|blow| blow.manner == Manner::Missile).map(|blow| (blow.how, 1))) {
            let (tries, hits) = rate(&|blow| blow.how == how);
            if hits > 0 && tries >= 3 * hits && tries >= 6 {
                learn("shooting", how, 45, json!({"tries": tries, "hits": hits}));
            }
        }
        let settings = ranked(blows().filter_map(|blow| Some((blow.setting?, 1))));
        let mut rates: Vec<_> = settings.iter().map(|(it, _)| (*it, rate(&|blow| blow.setting == Some(it)))).collect();
        rates.retain(|(_, (tries, _))| *tries >= 4);
        rates.sort_by_key(|(_, (tries, hits))| 1000 * hits / tries);
        if let [(worse, (tried, hit)), .., (better, (tries, hits))] = rates[..]
            && 3 * hits * tried > 4 * hit * tries
        {
            let figures = |setting, tries, hits| json!({"setting": setting, "tries": tries, "hits": hits});
            learn(
                "setting",
                better,
                65,
                json!({"better": figures(better, tries, hits), "worse": figures(worse, tried, hit)}),
            );
        }
    }

    /// What was lost, other than by a plain blow.
    fn learn_from_the_cost(&self, learn: &mut impl FnMut(&'static str, &'static str, u32, Value)) {
        let blows = || self.telling().map(|struck| struck.blow);
        let total: u32 = blows().map(|blow| blow.fallen).sum();
        for (how, fallen) in ranked(blows().filter(|blow| blow.by.is_none()).map(|blow| (blow.how, blow.fallen))) {
            if fallen > 0 && 5 * fallen >= total {
                learn("mishap", how, 60, json!({"count": fallen, "total": total}));
            }
        }
        let wounds = ranked(blows().flat_map(|blow| &blow.wounds).map(|wound| (*wound, 1)));
        if let Some(&(wound, count @ 2..)) = wounds.first() {
            learn("wound", wound, 40, json!({"count": count}));
        }
        for blow in blows().filter(|blow| blow.fallen > 0 && (!self.is_won || blow.target.side == self.sides[1])) {
            if let Some(title) = blow.target.title {
                learn(
                    "loss",
                    title,
                    if blow.worth > 0 { 90 } else { 35 },
                    json!({"b": {"side": blow.target.side}, "blow": blow}),
                );
            }
        }
        let mustered: u32 = self.muster.iter().map(|post| post.figures).sum();
        if 2 * total > mustered {
            learn("carnage", "any", 25, json!({"count": total, "total": mustered}));
        }
        if self.moves.len() > 2 * blows().count() {
            learn("marching", "any", 5, json!({"moves": self.moves.len(), "count": blows().count()}));
        }
        if let Some((hero, _)) = self.foremost().first().filter(|(hero, _)| hero.title.is_none()) {
            let own: Vec<_> = self.harm().into_iter().filter(|blow| blow.target.side != hero.side).collect();
            let (mut facts, percent) = share(own.iter().copied().filter(|blow| blow.by.as_ref() == Some(hero)), &own);
            if (33..100).contains(&percent) {
                (facts["hero"], facts["b"]) = (json!(hero), json!({"side": self.other(hero.side)}));
                learn("hero", "any", 45, facts);
            }
        }
    }

    /// What the winner did that the loser did not.
    fn learn_from_the_winner(&self, learn: &mut impl FnMut(&'static str, &'static str, u32, Value)) {
        let [a, b] = self.sides.map(|side| Party::of(side, &self.blows));
        let both = |counts: [u32; 2]| json!({"a": {"side": a.side, "count": counts[0]}, "b": {"side": b.side, "count": counts[1]}});
        let by = |side| self.blows.iter().filter(move |struck| struck.side() == Some(side));

        let challenges =
            self.sides.map(|side| by(side).filter(|it| it.blow.manner == Manner::Challenge).count() as u32);
        if by(a.side).any(|it| it.blow.manner == Manner::Challenge && it.blow.is_final) {
            learn(
                "challenge",
                if challenges[0] > challenges[1].max(1) { "more" } else { "fewer" },
                80,
                both(challenges),
            );
        }
        if 3 * a.tries >= 4 * b.tries && a.tries > a.hits && b.tries > 0 {
            learn("volume", "any", 55, both([a.tries, b.tries]));
        }
        if a.toll > b.toll {
            learn("price", "any", 70, both([a.toll, b.toll]));
        } else if a.toll < b.toll {
            learn("thrift", "any", 15, both([a.toll, b.toll]));
        }
        if self.harm().iter().find(|blow| blow.tells()).is_some_and(|blow| blow.target.side == a.side) {
            learn("start", "any", 20, both([0, 0]));
        } else {
            learn("initiative", "any", 5, both([0, 0]));
        }
        let men = || self.muster.iter().filter(|post| post.actor.side == b.side && post.figures > 0);
        let is_used = |actor: &Actor| {
            self.moves.iter().any(|made| made.actor == *actor) || self.blows.iter().any(|it| it.is_by(actor))
        };
        let (total, idle) = (men().count(), men().filter(|post| !is_used(&post.actor)).count());
        if 2 * idle >= total && idle > 2 {
            let mut facts = both([0, 0]);
            (facts["idle"], facts["total"]) = (idle.into(), total.into());
            learn("idle", "any", 40, facts);
        }
    }
}
