//! Events as sentences, and their dice as a table.

use serde_json::{Map, Value, json};

use super::english::sentence;
use super::phrases::{exists, key_for, say};
use crate::record::Step;
use crate::rules::{Event, Outcome, Table};

pub struct Narrator<'a> {
    rules: &'a str,
    /// What each side's commander is called.
    pub who: Value,
    /// Varies the phrases. It comes from the record, and never from the dice's seeds.
    whim: String,
}

impl<'a> Narrator<'a> {
    pub fn new(table: &'a Table, commanders: &[(String, Vec<String>)], whim: String) -> Self {
        // Two commanders of one name are better told apart by colour.
        let is_shared = |names: &Vec<String>| commanders.iter().filter(|(_, others)| others == names).count() > 1;
        let called = |(side, names): &(String, Vec<String>)| {
            let name = match &names[..] {
                [name] if !is_shared(names) => name.clone(),
                _ => sentence(side).replace('.', ""),
            };
            (side.clone(), name.into())
        };
        Self { rules: table.rules().name, who: commanders.iter().map(called).collect::<Map<_, _>>().into(), whim }
    }

    /// `place` tells one step from another, so that like events are not told alike.
    pub fn story(&self, step: &Step, place: usize) -> Vec<String> {
        let told = step.events.iter().enumerate().filter_map(|(index, event)| self.tell("told", event, place + index));
        told.map(|text| sentence(&text)).collect()
    }

    /// For each throw: its number, a line for each thing that it decided, and its links.
    pub fn throws<'s>(&self, steps: impl IntoIterator<Item = &'s Step>) -> Vec<Value> {
        let table_row = |step: &Step| {
            let throw = step.throw.as_ref()?;
            let lines: Vec<_> = step.events.iter().filter_map(|event| self.tell("dice", event, 0)).collect();
            let faces: Vec<_> = throw.dice.iter().map(|die| die.face).collect();
            Some(json!({"n": throw.n, "lines": lines, "links": throw.links, "faces": faces}))
        };
        steps.into_iter().filter_map(table_row).collect()
    }

    pub fn ending(&self, outcome: &Outcome) -> String {
        let facts = json!({"winner": outcome.winner, "who": self.who, "whim": self.whim});
        sentence(&say(&key_for(self.rules, &format!("ending.{}", outcome.how)), facts))
    }

    /// Whether a step is of the sort that a chronicle may sum up with its neighbours.
    pub fn routine(&self) -> impl Fn(&Step) -> bool + use<> {
        let routine = say(&key_for(self.rules, "routine"), json!({}));
        move |step| {
            step.throw.is_none() && step.events.iter().all(|event| routine.split(' ').any(|what| what == event.what()))
        }
    }

    pub fn lull(&self, orders: usize, place: usize) -> String {
        let facts = json!({"orders": orders, "whim": format!("{} {place}", self.whim)});
        sentence(&say(&key_for(self.rules, "lull"), facts))
    }

    /// Every event has its `told`; only those with dice have a `dice`.
    fn tell(&self, section: &str, event: &Event, place: usize) -> Option<String> {
        let key = key_for(self.rules, &format!("{section}.{}", event.what()));
        if section == "dice" && !exists(&key) {
            return None;
        }
        let mut facts = event.0.clone();
        facts["event"] = event.0.clone();
        facts["who"] = self.who.clone();
        facts["whim"] = format!("{} {place}", self.whim).into();
        Some(say(&key, facts)).filter(|text| !text.is_empty())
    }
}
