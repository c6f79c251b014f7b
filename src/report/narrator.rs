//! Events as sentences, and their dice as a table.

use serde_json::{Map, Value, json};

use super::templates::{VariedRenderer, has_phrase, key_for, literal, sentence};
use crate::engine::{Event, GameState, JudgedGame};
use crate::record::Step;
use crate::rules::{Deed, Outcome};

pub struct Narrator<'a> {
    state: &'a GameState,
    /// What each side's commander is called.
    pub who: Value,
    pub renderer: VariedRenderer,
    reader: Option<String>,
}

impl<'a> Narrator<'a> {
    /// `wording_seed` varies the phrases. It comes from the record, and never from the dice's seeds.
    pub fn new(state: &'a GameState, commanders: &[(String, Vec<String>)], wording_seed: &str) -> Self {
        Self::for_reader(state, commanders, wording_seed, None)
    }

    /// The `reader`'s side is called "you", and wings are named as that side's board shows them.
    pub fn for_reader(
        state: &'a GameState,
        commanders: &[(String, Vec<String>)],
        wording_seed: &str,
        reader: Option<&str>,
    ) -> Self {
        let mut who = Map::new();
        for (side, names) in commanders {
            // Two commanders of one name are better told apart by colour.
            let is_shared = commanders.iter().filter(|(_, others)| others == names).count() > 1;
            let name = match &names[..] {
                [name] if !is_shared => name.clone(),
                _ => sentence(side).replace('.', ""),
            };
            who.insert(side.clone(), name.into());
        }
        let mut common = json!({"who": who, "rules": state.rules().name, "names": state.names(), "reader": reader});
        common["house_words"] = json!(state.judged().map(JudgedGame::house_words));
        Self {
            state,
            who: who.into(),
            renderer: VariedRenderer::new(wording_seed, common),
            reader: reader.map(str::to_owned),
        }
    }

    /// The rule set's own phrase, or else the shared one.
    pub fn render(&self, key: &str, facts: impl serde::Serialize) -> String {
        self.renderer.render(&key_for(self.state.rules().name, key), facts)
    }

    /// A sentence for each event, and at the end of a step whatever the past adds to it.
    pub fn story(&self, steps: &[Step]) -> Vec<String> {
        let mut clauses = Vec::new();
        let mut has_told_a_move = false;
        for (place, step) in steps.iter().enumerate() {
            let recall = step.story.as_ref().map(|story| &story.recollection);
            // "The same horseman" needs a sentence about him just before it.
            let same =
                json!(recall.and_then(|recall| recall.same.clone()).map(|same| same.told_after(has_told_a_move)));
            has_told_a_move = step.story.is_some();
            let is_opened_below = || steps[place..].iter().any(|later| later.given.len() > 1);
            let is_veiled = self.state.outcome().is_none() && step.given.iter().any(|order| order.is_hidden);
            for event in &step.events {
                if matches!(event, Event::Sealed { .. }) && is_opened_below() {
                    continue;
                }
                if step.are_hits_made_up() && self.has_dice(event) {
                    continue;
                }
                let key = format!("told.{}", event.phrase_name());
                let facts = match event {
                    Event::Game(event) if is_veiled => event.veiled_facts(self.reader.as_deref()),
                    _ => event.facts(),
                };
                let clause = self.render_event(&key, self.with_given_names(&facts), &same);
                if !clause.is_empty() {
                    clauses.push(clause);
                }
            }
            if step.are_hits_made_up() {
                clauses.push(self.render("told.losses_alone", json!({"losses": losses_by_unit(step)})));
                continue;
            }
            // The end of a game needs no comment.
            if let Some(story) = &step.story
                && let Some(remark) = &story.recollection.remark
                && !story.after.is_over()
            {
                let facts = json!(remark);
                let key = format!("remark.{}", facts["what"].as_str().unwrap_or_default());
                clauses.push(self.render_event(&key, facts, &same));
            }
        }
        // Two asides may meet.
        clauses.iter().map(|clause| literal(&sentence(&clause.replace(",,", ",")))).collect()
    }

    fn has_dice(&self, event: &Event) -> bool {
        has_phrase(&key_for(self.state.rules().name, &format!("dice.{}", event.phrase_name())))
    }

    /// For each throw: its number, a line for each thing that it decided, and its links.
    pub fn throws(&self, steps: &[Step]) -> Vec<Value> {
        let mut rows = Vec::new();
        for step in steps {
            let Some(throw) = &step.throw else { continue };
            let mut lines = Vec::new();
            for event in &step.events {
                if self.has_dice(event) {
                    let key = format!("dice.{}", event.phrase_name());
                    lines.push(self.render_event(&key, event.facts(), &Value::Null));
                }
            }
            lines.retain(|line| !line.is_empty());
            let faces: Vec<_> = throw.dice.iter().map(|die| die.face).collect();
            rows.push(json!({"n": throw.n, "lines": lines, "links": throw.links, "faces": faces}));
        }
        rows
    }

    pub fn ending(&self, outcome: &Outcome) -> String {
        sentence(&self.render(&format!("ending.{}", outcome.how), json!({"winner": outcome.winner})))
    }

    fn render_event(&self, key: &str, event: Value, same: &Value) -> String {
        let mut facts = event.clone();
        facts["event"] = event;
        facts["same"] = same.clone();
        self.render(key, facts)
    }

    /// Orders still go by a piece's own name, so a turn's narrative shows that too.
    fn with_given_names(&self, facts: &Value) -> Value {
        match facts {
            Value::Object(fields) => {
                fields.iter().map(|(key, fact)| (key.clone(), self.field_with_given_names(key, fact))).collect()
            }
            Value::Array(items) => items.iter().map(|item| self.with_given_names(item)).collect(),
            other => other.clone(),
        }
    }

    fn field_with_given_names(&self, key: &str, fact: &Value) -> Value {
        if key == "name"
            && let Some(own) = fact.as_str()
            && let Some(given) = self.state.names().pieces.get(own)
        {
            return self.render("renamed", json!({"own": own, "given": given})).into();
        }
        self.with_given_names(fact)
    }
}

fn losses_by_unit(step: &Step) -> Map<String, Value> {
    let mut losses = Map::new();
    for deed in step.story.iter().flat_map(|story| &story.deeds) {
        if let Deed::Blow(blow) = deed
            && blow.fallen > 0
        {
            let lost = losses.entry(&blow.target.id).or_insert(json!(0));
            *lost = json!(lost.as_u64().unwrap_or(0) + u64::from(blow.fallen));
        }
    }
    losses
}
