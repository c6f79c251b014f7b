//! What a game's own figures seem to teach.

use serde_json::{Value, json};

use super::counting::ranked;
use super::moves_and_blows::{GameHistory, TimedBlow};
use super::side_totals::SideTotals;
use crate::rules::{Actor, Blow, Manner};

pub struct Lesson {
    /// Names the phrase `article.lesson.SORT`, which gives the figures.
    pub sort: &'static str,
    /// With the sort, names the word `moral.SORT.ABOUT`. A game that has no such word draws no such lesson.
    pub about: &'static str,
    /// How much it has to do with the result, from 0 to 100.
    pub relevance: u32,
    pub facts: Value,
}

impl Lesson {
    fn new(sort: &'static str, about: &'static str, relevance: u32, facts: Value) -> Self {
        Self { sort, about, relevance, facts }
    }
}

/// A part of a whole, by both the measures that a game may count in: its facts, and the lesser percentage.
fn share<'b>(part: impl Iterator<Item = &'b Blow>, whole: &[&Blow]) -> (Value, u32) {
    let (fallen, hits) = fallen_and_hits(part);
    let (all_fallen, all_hits) = fallen_and_hits(whole.iter().copied());
    let percent = (100 * fallen / all_fallen.max(1)).min(100 * hits / all_hits.max(1));
    let facts = json!({"part": {"fallen": fallen, "hits": hits}, "whole": {"fallen": all_fallen, "hits": all_hits}});
    (facts, if all_hits < 5 { 0 } else { percent })
}

fn fallen_and_hits<'b>(blows: impl Iterator<Item = &'b Blow>) -> (u32, u32) {
    blows.fold((0, 0), |(fallen, hits), blow| (fallen + blow.fallen, hits + blow.hits))
}

pub fn lessons(history: &GameHistory) -> Vec<Lesson> {
    let mut lessons = Vec::new();
    learn_from_the_killing(history, &mut lessons);
    learn_from_the_odds(history, &mut lessons);
    learn_from_the_cost(history, &mut lessons);
    if history.is_won {
        learn_from_the_winner(history, &mut lessons);
    }
    lessons
}

fn hits_by_enemies<'a>(history: &GameHistory<'a>) -> Vec<&'a Blow> {
    history
        .blows
        .iter()
        .map(|timed| timed.blow)
        .filter(|blow| blow.by.is_some() && (blow.tells() || blow.hits > 0))
        .collect()
}

/// Which arm did it, with what, and where.
fn learn_from_the_killing(history: &GameHistory, lessons: &mut Vec<Lesson>) {
    type Aspect = fn(&Blow) -> Option<&'static str>;
    let aspects: [(_, Aspect); 3] = [
        ("arm", |blow| blow.by.as_ref().map(|by| by.kind)),
        ("weapon", |blow| Some(blow.how)),
        ("ground", |blow| blow.place.map(|place| place.part)),
    ];
    let harm = hits_by_enemies(history);
    for (sort, aspect) in aspects {
        let counts = ranked(harm.iter().filter_map(|blow| Some((aspect(blow)?, blow.worth))));
        if let [(about, _), _, ..] = counts[..] {
            let (facts, percent) = share(harm.iter().copied().filter(|blow| aspect(blow) == Some(about)), &harm);
            if percent >= 45 {
                lessons.push(Lesson::new(sort, about, percent.min(70), facts));
            }
        }
    }
    let kills: Vec<_> = history.harmful_blows().filter(|it| it.blow.is_final && !it.blow.target.is_named).collect();
    let is_avenged = |kill: &TimedBlow| {
        kills.iter().any(|it| it.step > kill.step && it.step <= kill.step + 2 && kill.is_by(&it.blow.target))
    };
    let avenged = kills.iter().filter(|it| is_avenged(it)).count();
    let kills = kills.iter().filter(|it| it.blow.fallen > 0).count();
    if avenged >= 2 && 4 * avenged >= kills {
        lessons.push(Lesson::new("reprisal", "any", 60, json!({"kills": kills, "avenged": avenged})));
    }
}

/// What shooting was worth, and how the range or the cover told.
fn learn_from_the_odds(history: &GameHistory, lessons: &mut Vec<Lesson>) {
    let blows = || history.blows.iter().map(|timed| timed.blow);
    let rate = |is_counted: &dyn Fn(&&Blow) -> bool| {
        blows().filter(is_counted).fold((0, 0), |(tries, hits), blow| (tries + blow.tries, hits + blow.hits))
    };
    for (how, _) in ranked(blows().filter(|blow| blow.manner == Manner::Missile).map(|blow| (blow.how, 1))) {
        let (tries, hits) = rate(&|blow| blow.how == how);
        if hits > 0 && tries >= 3 * hits && tries >= 6 {
            lessons.push(Lesson::new("shooting", how, 45, json!({"tries": tries, "hits": hits})));
        }
    }
    let settings = ranked(blows().filter_map(|blow| Some((blow.setting?, 1))));
    let mut rates: Vec<_> = settings.iter().map(|(it, _)| (*it, rate(&|blow| blow.setting == Some(it)))).collect();
    rates.retain(|(_, (tries, _))| *tries >= 4);
    rates.sort_by_key(|(_, (tries, hits))| 1000 * hits / tries);
    if let [(worse, (worse_tries, worse_hits)), .., (better, (tries, hits))] = rates[..]
        && 3 * hits * worse_tries > 4 * worse_hits * tries
    {
        let figures = |setting, tries, hits| json!({"setting": setting, "tries": tries, "hits": hits});
        let facts = json!({"better": figures(better, tries, hits), "worse": figures(worse, worse_tries, worse_hits)});
        lessons.push(Lesson::new("setting", better, 65, facts));
    }
}

/// What was lost, other than by a plain blow.
fn learn_from_the_cost(history: &GameHistory, lessons: &mut Vec<Lesson>) {
    let blows = || history.harmful_blows().map(|timed| timed.blow);
    let total: u32 = blows().map(|blow| blow.fallen).sum();
    for (how, fallen) in ranked(blows().filter(|blow| blow.by.is_none()).map(|blow| (blow.how, blow.fallen))) {
        if fallen > 0 && 5 * fallen >= total {
            lessons.push(Lesson::new("mishap", how, 60, json!({"count": fallen, "total": total})));
        }
    }
    let wounds = ranked(blows().flat_map(|blow| &blow.wounds).map(|wound| (*wound, 1)));
    if let Some(&(wound, count @ 2..)) = wounds.first() {
        lessons.push(Lesson::new("wound", wound, 40, json!({"count": count})));
    }
    for blow in blows().filter(|blow| blow.fallen > 0 && (!history.is_won || blow.target.side == history.sides[1])) {
        if let Some(title) = blow.target.title {
            let relevance = if blow.worth > 0 { 90 } else { 35 };
            let facts = json!({"b": {"side": blow.target.side}, "blow": blow});
            lessons.push(Lesson::new("loss", title, relevance, facts));
        }
    }
    let at_start: u32 = history.roll_call.iter().map(|entry| entry.figures).sum();
    if 2 * total > at_start {
        lessons.push(Lesson::new("carnage", "any", 25, json!({"count": total, "total": at_start})));
    }
    if history.moves.len() > 2 * blows().count() {
        let facts = json!({"moves": history.moves.len(), "count": blows().count()});
        lessons.push(Lesson::new("marching", "any", 5, facts));
    }
    if let Some((hero, _)) = history.actors_by_harm().first().filter(|(hero, _)| hero.title.is_none()) {
        let own: Vec<_> = hits_by_enemies(history).into_iter().filter(|blow| blow.target.side != hero.side).collect();
        let (mut facts, percent) = share(own.iter().copied().filter(|blow| blow.by.as_ref() == Some(hero)), &own);
        if (33..100).contains(&percent) {
            facts["hero"] = json!(hero);
            facts["b"] = json!({"side": history.other(hero.side)});
            lessons.push(Lesson::new("hero", "any", 45, facts));
        }
    }
}

/// What the winner did that the loser did not.
fn learn_from_the_winner(history: &GameHistory, lessons: &mut Vec<Lesson>) {
    let [a, b] = history.sides.map(|side| SideTotals::of(side, &history.blows));
    let both =
        |[of_a, of_b]: [u32; 2]| json!({"a": {"side": a.side, "count": of_a}, "b": {"side": b.side, "count": of_b}});
    let by = |side| history.blows.iter().filter(move |timed| timed.side() == Some(side));

    let challenges = history.sides.map(|side| by(side).filter(|it| it.blow.manner == Manner::Challenge).count() as u32);
    if by(a.side).any(|it| it.blow.manner == Manner::Challenge && it.blow.is_final) {
        let about = if challenges[0] > challenges[1].max(1) { "more" } else { "fewer" };
        lessons.push(Lesson::new("challenge", about, 80, both(challenges)));
    }
    if 3 * a.tries >= 4 * b.tries && a.tries > a.hits && b.tries > 0 {
        lessons.push(Lesson::new("volume", "any", 55, both([a.tries, b.tries])));
    }
    if a.toll > b.toll {
        lessons.push(Lesson::new("price", "any", 70, both([a.toll, b.toll])));
    } else if a.toll < b.toll {
        lessons.push(Lesson::new("thrift", "any", 15, both([a.toll, b.toll])));
    }
    if hits_by_enemies(history).iter().find(|blow| blow.tells()).is_some_and(|blow| blow.target.side == a.side) {
        lessons.push(Lesson::new("start", "any", 20, both([0, 0])));
    } else {
        lessons.push(Lesson::new("initiative", "any", 5, both([0, 0])));
    }
    let men = || history.roll_call.iter().filter(|entry| entry.actor.side == b.side && entry.figures > 0);
    let is_used = |actor: &Actor| {
        history.moves.iter().any(|made| made.actor == *actor) || history.blows.iter().any(|it| it.is_by(actor))
    };
    let total = men().count();
    let idle = men().filter(|entry| !is_used(&entry.actor)).count();
    if 2 * idle >= total && idle > 2 {
        let mut facts = both([0, 0]);
        facts["idle"] = idle.into();
        facts["total"] = total.into();
        lessons.push(Lesson::new("idle", "any", 40, facts));
    }
}
