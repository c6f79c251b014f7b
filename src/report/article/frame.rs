//! All of an article but the fighting: what comes before it, and what is made of it afterwards.

use serde_json::{Value, json};

use super::Writer;
use crate::report::analysis::Party;
use crate::report::english::sentence;

const LESSONS: usize = 3;

impl Writer<'_> {
    pub(super) fn headline(&mut self) {
        let mut facts = self.outcome();
        let own_title = self.game.title.join(" ");
        self.article.title = match (own_title.is_empty(), self.article.is_brief) {
            (false, _) => own_title,
            (true, true) => self.words("title.brief", facts.clone()),
            (true, false) => self.words(&format!("title.{}", self.how()), facts.clone()),
        };
        let sides = self.game.commanders.iter().map(|(side, names)| json!({"side": side, "names": names}));
        facts["sides"] = sides.collect();
        self.article.byline = sentence(&self.words("byline", facts));
    }

    /// Three sentences: who met, what they did, and how it ended.
    pub(super) fn brief(&mut self) {
        let forces = self.both_forces();
        self.say("brief.forces", forces);
        if self.finale().is_some() && self.action.telling().count() == 1 {
            self.last_blow(None);
        } else {
            self.say("brief.action", self.outcome());
        }
        self.say(&format!("brief.end.{}", self.how()), self.outcome());
        self.end_paragraph();
    }

    pub(super) fn forces(&mut self) {
        let facts = self.both_forces();
        self.say(
            if facts["a"]["arms"] == facts["b"]["arms"] { "forces.equal" } else { "forces.unequal" },
            facts.clone(),
        );
        self.say("setting", facts.clone());
        self.say(if facts["a"]["stances"] == facts["b"]["stances"] { "array.alike" } else { "array.unlike" }, facts);
        self.end_paragraph();
    }

    pub(super) fn plans(&mut self) {
        let action = self.action;
        if action.moves.len() < 4 {
            return;
        }
        let sides = self.game.state.sides();
        let [a, b] = [sides[0], sides[1]].map(|side| (side, action.plan(side)));
        let facts = |(side, plan): &(&str, _)| json!({"side": side, "plan": plan});
        self.say(
            if a.1.is_like(&b.1) { "plans.alike" } else { "plans.unlike" },
            json!({"a": facts(&a), "b": facts(&b)}),
        );
        if let Some((side, mark)) = [&a, &b].into_iter().find_map(|(side, plan)| Some((side, plan.mark?))) {
            self.say("plans.mark", json!({"a": {"side": side}, "mark": mark}));
        }
        let later = [&a, &b].map(|(side, plan)| plan.part.zip(action.later_thrust(side)).map(|parts| (*side, parts)));
        match later.iter().flatten().find(|(_, (first, then))| first != then) {
            Some((side, (_, part))) => self.say("plans.changed", json!({"a": {"side": side}, "part": part})),
            None if later.iter().all(Option::is_some) => self.say("plans.kept", self.outcome()),
            None => {}
        }
    }

    pub(super) fn result(&mut self) {
        self.say(&format!("end.{}", self.how()), self.outcome());
        self.say("losses", self.outcome());
        self.honours();
        self.end_paragraph();
    }

    /// The named unit that did the most, and any nameless one whom a player has named.
    fn honours(&mut self) {
        const MOST_NAMESAKES: usize = 4;
        let (action, names) = (self.action, &self.game.state.names().pieces);
        let best = action.foremost().first().map(|(actor, _)| *actor).filter(|actor| actor.is_named);
        let namesakes = action.muster.iter().map(|post| &post.actor);
        let namesakes = namesakes.filter(|it| names.contains_key(&it.id) && it.title.is_none() && Some(*it) != best);
        let honoured =
            best.map(|it| ("honours", it)).into_iter().chain(namesakes.take(MOST_NAMESAKES).map(|it| ("namesake", it)));
        for (key, hero) in honoured {
            let (blows, fate) = action.career(hero);
            let [a, b] = [hero.side, action.other(hero.side)].map(|side| Party::of(side, &blows));
            self.say(key, json!({"hero": hero, "a": a, "b": b, "fate": fate.map(|struck| struck.blow)}));
        }
    }

    pub(super) fn lessons(&mut self) {
        if self.game.state.outcome().is_none() {
            return;
        }
        let fortune = self.action.fortune();
        let has_dice = fortune.is_some();
        if let Some((verdict, facts)) = fortune {
            self.say(&format!("luck.{verdict}"), facts);
        }
        let mut lessons = self.action.lessons();
        lessons.retain(|lesson| self.has(&format!("words.moral.{}.{}", lesson.sort, lesson.about)));
        // Of lessons that are about as much to the point, different games draw different ones.
        let mut ranked: Vec<_> = lessons.into_iter().zip(self.whim.0).collect();
        ranked.sort_by_key(|(lesson, whim)| std::cmp::Reverse(lesson.force + u32::from(whim / 8)));
        let mut sorts = Vec::new();
        for (mut lesson, _) in ranked {
            if sorts.len() < LESSONS && !sorts.contains(&lesson.sort) {
                sorts.push(lesson.sort);
                lesson.facts["about"] = lesson.about.into();
                let words = self.words(&format!("lesson.{}", lesson.sort), lesson.facts);
                self.article.lessons.push(sentence(&words));
            }
        }
        if !sorts.is_empty() {
            let mut facts = self.outcome();
            facts["count"] = sorts.len().into();
            self.say("lessons", facts);
        }
        self.end_paragraph();
        let mut facts = self.outcome();
        facts["has_dice"] = has_dice.into();
        self.article.note = sentence(&self.words("note", facts));
    }

    fn how(&self) -> String {
        self.game.state.outcome().map_or_else(|| "unfinished".to_owned(), |outcome| outcome.how.into_owned())
    }

    /// The first side is `a`.
    fn both_forces(&self) -> Value {
        let sides = self.game.state.sides();
        let events = self.game.steps.iter().flat_map(|step| &step.events);
        let deployed: Vec<_> = events.filter(|event| event.what() == "deployed").map(|event| event.facts()).collect();
        let [a, b] = [sides[0], sides[1]].map(|side| self.action.force(side));
        json!({"a": a, "b": b, "view": self.action.opening.view().facts, "deployed": deployed})
    }

    /// The whole game's figures. The winner, if there is one, is `a`.
    fn outcome(&self) -> Value {
        let (action, table) = (self.action, &self.game.state);
        let party = |side| {
            let mut party = json!(Party::of(side, &action.blows));
            party["total"] = action.force(side).total.into();
            party
        };
        json!({
            "a": party(action.sides[0]),
            "b": party(action.sides[1]),
            "is_won": action.is_won,
            "ending": table.outcome().map(|outcome| self.narrator.ending(&outcome)),
            "why": self.game.adjudged,
            "orders": action.tales.len(),
            "is_bloodless": action.telling().next().is_none(),
            "finale": self.finale().map(|struck| struck.blow),
            "view": table.view(None).facts,
        })
    }
}
