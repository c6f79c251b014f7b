//! The fighting, episode by episode.

use std::cmp::Reverse;
use std::ptr;

use serde_json::{Value, json};

use super::{Part, Writer};
use crate::report::analysis::{Chapter, Episode, Party, Shape, Struck};
use crate::report::english::sentence;
use crate::rules::{Actor, Blow, LULL, Manner};

impl<'a> Writer<'a> {
    pub(super) fn finale(&self) -> Option<&'a Struck<'a>> {
        self.action.finale(self.game.steps.len())
    }

    /// Tells no more than `most` episodes, besides those that cannot be left out.
    pub(super) fn fighting(&mut self, most: usize) {
        self.first_blood();
        self.end_paragraph();

        let (action, finale) = (self.action, self.finale());
        let chapters = action.chapters(finale);
        let mut all: Vec<_> = chapters.iter().flat_map(|chapter| &chapter.episodes).collect();
        let (turning, has_rivals) = (self.turning_episode(&all), all.len() > 1);
        let finisher = finale.and_then(|struck| struck.blow.by.as_ref());
        let is_turning = |episode: &Episode<'a>| turning.is_some_and(|it| ptr::eq(it, episode));
        let is_wanted = |episode: &Episode<'a>| {
            let is_great =
                |it: &Struck| it.blow.is_final && it.blow.target.title.is_some() && it.side() == Some(episode.side);
            is_turning(episode)
                || episode.shape == Shape::Challenges
                || (episode.shape == Shape::Exploit && episode.hero == finisher)
                || episode.blows.iter().any(is_great)
        };
        // It takes more to be a hero where shots are many, and mostly miss.
        let has_misses = action.blows.iter().any(|it| it.blow.manner == Manner::Missile && it.blow.hits == 0);
        let is_small = |episode: &Episode| {
            let shots =
                episode.blows.iter().filter(|it| it.blow.manner == Manner::Missile && it.side() == Some(episode.side));
            episode.shape == Shape::Single || (episode.shape == Shape::Exploit && has_misses && shots.count() == 2)
        };
        all.retain(|episode| !is_small(episode) || is_wanted(episode));
        all.sort_by_key(|episode| (!is_wanted(episode), Reverse(episode.weight())));
        // Two heroes are enough for one chapter.
        for chapter in &chapters {
            let mut heroes = 0;
            all.retain(|episode| {
                let is_here = episode.hero.is_some() && chapter.episodes.iter().any(|it| ptr::eq(it, *episode));
                heroes += usize::from(is_here);
                !is_here || heroes <= 2 || is_wanted(episode)
            });
        }
        let room = most.saturating_sub(chapters.iter().filter(|chapter| chapter.survey.is_some()).count());
        all.truncate(room.max(all.iter().filter(|episode| is_wanted(episode)).count()));

        let mut lull = action.blows.iter().skip(1).max_by_key(|it| it.quiet).filter(|it| it.quiet > LULL as usize);
        let mut told = Vec::new();
        for (number, chapter) in chapters.iter().enumerate() {
            if chapter.survey.is_some() || self.open.len() > 2 {
                self.end_paragraph();
            }
            // One front does not follow another in time.
            let is_later = number > 0 && chapter.survey.as_ref().is_none_or(|it| it.shape == Shape::Phase);
            if let Some(lull) = lull.take_if(|lull| is_later && lull.index <= chapter.end) {
                self.say("lull", json!({"moves": lull.quiet}));
            }
            self.survey(chapter, number, &chapters);
            let mut diagram = None;
            for episode in chapter.episodes.iter().filter(|it| all.iter().any(|chosen| ptr::eq(*chosen, *it))) {
                self.episode(episode, chapter, &told);
                told.push(episode);
                if is_turning(episode) {
                    diagram = Some(self.turning_point(episode, has_rivals));
                }
            }
            if let Some(diagram) = diagram {
                self.end_paragraph();
                self.article.body.push(diagram);
            }
        }
        if self.open.len() > 2 {
            self.end_paragraph();
        }
        let last = chapters.last().and_then(|chapter| chapter.episodes.last());
        self.last_blow(told.last().filter(|it| last.is_some_and(|last| ptr::eq(**it, last))).and_then(|it| it.hero));
    }

    /// The largest swing; but the winner's largest, unless the loser had one twice as large.
    fn turning_episode<'e>(&self, all: &[&'e Episode<'a>]) -> Option<&'e Episode<'a>> {
        let size = |episode: &Episode| match episode.swing(self.action.sides[0]) {
            gain @ 1.. if self.action.is_won => 2 * gain,
            swing => swing.abs(),
        };
        all.iter().copied().filter(|it| size(it) > 0).max_by_key(|it| (size(it), it.blows.len()))
    }

    fn survey(&mut self, chapter: &Chapter<'a>, number: usize, chapters: &[Chapter]) {
        let Some(survey) = &chapter.survey else { return };
        let stage = match number {
            _ if chapters.len() == 1 => "only",
            0 => "opening",
            _ if number + 1 == chapters.len() => "closing",
            _ => "middle",
        };
        let mut facts = self.facts(survey);
        facts["is_first"] = (survey.span().0 == 0).into();
        self.say(&format!("survey.{}.{stage}", name(survey.shape)), facts);
    }

    fn first_blood(&mut self) {
        let mut events = self.game.steps.iter().flat_map(|step| &step.events);
        let toss = events.find(|event| event.what() == "toss").map(|event| event.facts()["first"].take());
        let Some((first, by)) = self.action.telling().find_map(|it| Some((it, it.blow.by.as_ref()?))) else { return };
        let key =
            toss.map_or("opening.plain", |side| if side == by.side { "opening.toss" } else { "opening.against_toss" });
        let [a, b] = [by.side, first.blow.target.side].map(|side| json!({"side": side}));
        self.say(key, json!({"a": a, "b": b, "blow": first.blow, "quiet": self.action.blows[0].quiet}));
    }

    fn facts(&self, episode: &Episode<'a>) -> Value {
        let fighting = episode.fighting();
        json!({
            "a": Party::of(episode.side, &fighting),
            "b": Party::of(self.action.other(episode.side), &fighting),
            "place": episode.place,
            "blow": fighting.iter().find(|it| it.side() == Some(episode.side)).map(|it| it.blow),
            "steps": [episode.blows[0].step, episode.blows[episode.blows.len() - 1].step],
        })
    }

    fn episode(&mut self, episode: &Episode<'a>, chapter: &Chapter, before: &[&Episode<'a>]) {
        let (mut key, mut facts) = (name(episode.shape), self.facts(episode));
        let telling = |it: &Episode<'a>| it.blows.iter().filter(|it| it.blow.tells()).copied().collect::<Vec<_>>();
        let cast = |it: &Episode| {
            let actors = it.blows.iter().flat_map(|it| it.blow.by.iter().chain([&it.blow.target]));
            actors.map(|actor| actor.id.clone()).collect::<std::collections::BTreeSet<_>>()
        };
        facts["link"] = json!(match before.last().and_then(|last| telling(last).pop()) {
            None => "first",
            Some(end) if telling(episode)[0].index < end.index || telling(episode)[0].moment == end.moment =>
                "meanwhile",
            Some(_) => "then",
        });
        facts["is_again"] = json!(match episode.hero {
            Some(hero) =>
                before.last().and_then(|it| it.hero).is_some_and(|it| (it.side, it.kind) == (hero.side, hero.kind)),
            None if episode.place.is_some() =>
                before.iter().any(|it| (it.shape, it.place) == (episode.shape, episode.place)),
            None => before.iter().any(|it| cast(it) == cast(episode)),
        });
        if let Some(hero) = episode.hero {
            let kills: Vec<_> = telling(episode).into_iter().filter(|it| it.blow.by.as_ref() == Some(hero)).collect();
            let is_surveyed =
                |kill: &Struck| chapter.survey.iter().flat_map(|it| &it.blows).any(|it| it.index == kill.index);
            if !kills.iter().all(is_surveyed) {
                key = "career".to_owned();
            }
            facts["hero"] = json!(hero);
            facts["is_swift"] = kills.windows(2).all(|pair| pair[1].step <= pair[0].step + 1).into();
        }
        if episode.shape == Shape::Challenges {
            let is_told = |it: &&Struck| before.iter().flat_map(|it| &it.blows).any(|told| told.index == it.index);
            let told = episode.blows.iter().filter(|it| it.blow.manner == Manner::Challenge).filter(is_told).count();
            if facts["a"]["toll"] == told {
                return;
            }
            facts["is_again"] = (told > 0).into();
            return self.say("episode.challenges", facts);
        }
        if episode.shape != Shape::Mishap {
            self.say(&format!("episode.{key}"), facts);
        }
        self.sequels(episode);
    }

    /// What came of an episode: a great loss, the hero's end, units finished, and mishaps.
    fn sequels(&mut self, episode: &Episode<'a>) {
        let blows = || episode.blows.iter().map(|struck| struck.blow);
        let losses =
            || blows().filter(|blow| blow.is_final && blow.target.title.is_some() && blow.target.side != episode.side);
        let fate = episode.hero.and_then(|hero| self.action.career(hero).1);
        if let Some(fate) = fate.filter(|fate| fate.blow.target.title.is_some() || losses().next().is_none()) {
            let key =
                if fate.blow.by.as_ref().is_some_and(|by| by.title.is_some()) { "fate.challenge" } else { "fate.any" };
            self.say(key, self.about(fate.blow));
        }
        for blow in losses() {
            let key = format!("loss.{}", blow.target.title.unwrap_or_default());
            if self.has(&format!("article.{key}")) {
                self.say(&key, self.about(blow));
            }
        }
        let mut exits: Vec<(&str, Vec<&Blow>)> = Vec::new();
        for blow in blows().filter(|blow| blow.target.is_named && (blow.is_final || blow.by.is_none())) {
            let how = if blow.by.is_some() { "destroyed" } else { blow.how };
            match exits.iter_mut().find(|(known, _)| *known == how) {
                Some((_, alike)) => alike.push(blow),
                None => exits.push((how, vec![blow])),
            }
        }
        let mut clauses = Vec::new();
        for (how, blows) in exits {
            let mut actors: Vec<_> = blows.iter().map(|blow| &blow.target).collect();
            actors.sort_by_key(|actor| (actor.side, &actor.id));
            actors.dedup();
            let gone: Vec<_> = blows.iter().filter(|blow| blow.is_final).map(|blow| &blow.target).collect();
            let facts = json!({"actors": actors, "gone": gone, "is_sequel": episode.shape != Shape::Mishap});
            clauses.push(self.words(&format!("exit.{how}"), facts));
        }
        clauses.retain(|clause| !clause.is_empty());
        self.open.extend((!clauses.is_empty()).then(|| sentence(&clauses.join("; "))));
    }

    fn turning_point(&mut self, episode: &Episode, has_rivals: bool) -> Part {
        let action = self.action;
        let gainer = action.sides[usize::from(episode.swing(action.sides[0]) < 0)];
        let key = match (action.is_won, gainer == action.sides[0]) {
            (false, _) => "turning.open",
            (true, true) => "turning.decisive",
            (true, false) => "turning.wasted",
        };
        let step = episode.climax(gainer);
        let [a, b] = [gainer, action.other(gainer)].map(|side| json!({"side": side}));
        let mut facts = json!({"a": a, "b": b, "hero": episode.hero, "is_last": step + 1 == self.game.steps.len()});
        if has_rivals {
            self.say(key, facts.clone());
        }
        facts["is_decisive"] = (key == "turning.decisive").into();
        Part::Diagram { step, caption: sentence(&self.words("caption", facts)) }
    }

    /// `last_hero` is the one who has just been spoken of.
    pub(super) fn last_blow(&mut self, last_hero: Option<&Actor>) {
        let (action, Some(&Struck { blow, .. })) = (self.action, self.finale()) else { return };
        let mut facts = self.about(blow);
        let challenges =
            action.blows.iter().filter(|it| it.blow.manner == Manner::Challenge && it.blow.target == blow.target);
        facts["challenges"] = challenges.count().into();
        facts["is_same"] = (last_hero.is_some() && last_hero == blow.by.as_ref()).into();
        self.say(&format!("finale.{}", blow.target.title.unwrap_or(blow.how)), facts);
    }

    /// One blow, with `b` the side that suffered it.
    fn about(&self, blow: &Blow) -> Value {
        json!({"a": {"side": self.action.other(blow.target.side)}, "b": {"side": blow.target.side}, "blow": blow})
    }
}

fn name(shape: Shape) -> String {
    format!("{shape:?}").to_lowercase()
}
