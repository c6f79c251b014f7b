//! Events as sentences, and their dice as a table.

use serde_json::{Map, Value, json};

use super::english::sentence;
use super::phrases::{Voice, exists, key_for};
use super::prose::literal;
use crate::engine::GameState;
use crate::record::Step;
use crate::rules::{Event, Outcome};

pub struct Narrator<'a> {
    table: &'a GameState,
    /// What each side's commander is called.
    pub who: Value,
    pub voice: Voice,
}

impl<'a> Narrator<'a> {
    /// `whim` varies the phrases. It comes from the record, and never from the dice's seeds.
    pub fn new(table: &'a GameState, commanders: &[(String, Vec<String>)], whim: String) -> Self {
        // Two commanders of one name are better told apart by colour.
        let is_shared = |names: &Vec<String>| commanders.iter().filter(|(_, others)| others == names).count() > 1;
        let called = |(side, names): &(String, Vec<String>)| {
            let name = match &names[..] {
                [name] if !is_shared(names) => name.clone(),
                _ => sentence(side).replace('.', ""),
            };
            (side.clone(), name.into())
        };
        let who: Value = commanders.iter().map(called).collect::<Map<_, _>>().into();
        let voice = Voice::new(json!({"who": who, "rules": table.rules().name, "names": table.names(), "whim": whim}));
        Self { table, who, voice }
    }

    /// The rule set's own phrase, or else the shared one.
    pub fn say(&self, key: &str, facts: impl serde::Serialize) -> String {
        self.voice.say(&key_for(self.table.rules().name, key), facts)
    }

    /// A sentence for each event, and at the end of a step whatever the past adds to it.
    pub fn story(&self, steps: &[Step]) -> Vec<String> {
        let mut story = Vec::new();
        for step in steps {
            let recall = step.tale.as_ref().map(|tale| &tale.recall);
            let same = json!(recall.map(|recall| &recall.same));
            let told = step.events.iter().map(|event| self.tell("told", &self.with_given_names(&event.facts()), &same));
            story.extend(told.filter(|text| !text.is_empty()));
            // The end of a game needs no comment.
            let is_end = step.tale.as_ref().is_some_and(|tale| tale.after.is_over());
            if let Some(remark) = recall.and_then(|recall| recall.remark.as_ref()).filter(|_| !is_end) {
                story.push(self.tell("remark", &json!(remark), &same));
            }
        }
        story.iter().map(|text| literal(&sentence(text))).collect()
    }

    /// For each throw: its number, a line for each thing that it decided, and its links.
    pub fn throws<'s>(&self, steps: impl IntoIterator<Item = &'s Step>) -> Vec<Value> {
        let has_dice = |event: &&Event| exists(&key_for(self.table.rules().name, &format!("dice.{}", event.what())));
        let table_row = |step: &Step| {
            let throw = step.throw.as_ref()?;
            let lines =
                step.events.iter().filter(has_dice).map(|event| self.tell("dice", &event.facts(), &Value::Null));
            let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
            let faces: Vec<_> = throw.dice.iter().map(|die| die.face).collect();
            Some(json!({"n": throw.n, "lines": lines, "links": throw.links, "faces": faces}))
        };
        steps.into_iter().filter_map(table_row).collect()
    }

    pub fn ending(&self, outcome: &Outcome) -> String {
        sentence(&self.say(&format!("ending.{}", outcome.how), json!({"winner": outcome.winner})))
    }

    fn tell(&self, section: &str, event: &Value, same: &Value) -> String {
        let mut facts = event.clone();
        facts["event"] = event.clone();
        facts["same"] = same.clone();
        self.say(&format!("{section}.{}", event["what"].as_str().unwrap_or_default()), facts)
    }

    /// Orders still go by a piece's own name, so a turn's narrative shows that too.
    fn with_given_names(&self, facts: &Value) -> Value {
        let field = |(key, fact): (&String, &Value)| {
            let own = fact.as_str().filter(|_| key == "name");
            let renamed = own.and_then(|own| Some(json!({"own": own, "given": self.table.names().pieces.get(own)?})));
            (key.clone(), renamed.map_or_else(|| self.with_given_names(fact), |both| self.say("renamed", both).into()))
        };
        match facts {
            Value::Object(fields) => fields.iter().map(field).collect(),
            Value::Array(items) => items.iter().map(|item| self.with_given_names(item)).collect(),
            other => other.clone(),
        }
    }
}
