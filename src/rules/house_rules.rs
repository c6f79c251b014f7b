//! How one game's headers differ from those of the usual game.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::RuleSet;
use super::scenario_reader;
use crate::notation::Header;
use crate::notation::text::one_line;

/// These say only where other lines come from, and it is those that are compared.
const SOURCE_KEYS: [&str; 2] = ["Scenario", "Tables"];

/// Each line is a whole header. One that is as usual is nowhere here.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HouseRules {
    /// The built-in scenario that the game is compared with, if that is more like it than the usual one is.
    pub scenario: Option<String>,
    pub changed: Vec<Change>,
    pub added: Vec<String>,
    pub removed: Vec<Removal>,
    /// The keys whose lines stand in another order, which may decide who acts or is hit first.
    pub reordered: Vec<String>,
    /// Every key that differs in any of these ways.
    pub keys: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub line: String,
    pub usual: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Removal {
    pub key: String,
    pub lines: Vec<String>,
}

impl HouseRules {
    /// `terms` are all the headers of a challenge. What its `options` chose is no house rule.
    pub fn of_challenge(rules: &RuleSet, options: &str, terms: &[Header]) -> Self {
        Self::against_nearest(rules, &[options], terms)
    }

    /// For the headers of a file or a record, which do not say what options they stand for.
    pub fn of_game(rules: &RuleSet, headers: &[Header]) -> Self {
        match rules.terms("", headers) {
            _ if headers.is_empty() => Self::default(),
            terms => {
                let options = [&[""], rules.sample_options].concat();
                Self::against_nearest(rules, &options, terms.as_deref().unwrap_or(headers))
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// The first of `options` gives the usual game.
    fn against_nearest(rules: &RuleSet, options: &[&str], terms: &[Header]) -> Self {
        let own = Line::all(rules, terms);
        let usual = Line::all(rules, &rules.terms(options[0], &[]).unwrap_or_default());
        if own == usual {
            return Self::default();
        }
        let names = rules.scenario_names();
        let named =
            names.into_iter().map(|name| (Some(name), rules.terms(options[0], &[Header::new("Scenario", name)])));
        let chosen = options[1..].iter().map(|options| (None, rules.terms(options, &[])));

        let (own_set, usual_set): (HashSet<_>, HashSet<_>) = (Line::set(&own), Line::set(&usual));
        let distance = |lines: &[Line]| Line::set(lines).symmetric_difference(&own_set).count();
        // Or a game of the player's own would be compared with whichever scenario is smallest.
        let is_its_source = |lines: &[Line]| {
            let set = Line::set(lines);
            let (kept, lost): (Vec<&&str>, Vec<_>) = set.difference(&usual_set).partition(|it| own_set.contains(*it));
            kept.len() >= lost.len()
        };
        let mut nearest = (None, usual.clone());
        for (name, terms) in named.chain(chosen) {
            let Ok(terms) = terms else { continue };
            let lines = Line::all(rules, &terms);
            if distance(&lines) < distance(&nearest.1) && is_its_source(&lines) {
                nearest = (name, lines);
            }
        }
        Self { scenario: nearest.0.map(str::to_owned), ..Self::between(rules, &nearest.1, &own) }
    }

    fn between(rules: &RuleSet, usual: &[Line], own: &[Line]) -> Self {
        let mut rules_in_force = Self::default();
        let mut gone: Vec<_> = usual.iter().enumerate().collect();
        let mut new = Vec::new();
        let mut kept = Vec::new();
        for line in own {
            match gone.iter().position(|(_, usual)| *usual == line) {
                Some(index) => kept.push(gone.remove(index)),
                None => new.push(line),
            }
        }
        let label = |line: &Line| rules.format.map_or_else(|| line.header.key.clone(), |it| it.label(&line.header));
        let mut gone: Vec<_> = gone.into_iter().map(|(_, line)| (label(line), line)).collect();
        let new: Vec<_> = new.into_iter().map(|line| (label(line), line)).collect();

        for (index, (_, line)) in new.iter().enumerate() {
            rules_in_force.note_key(line);
            match counterpart(&new[index..], &gone) {
                Some(found) => {
                    let usual = gone.remove(found).1.to_text();
                    rules_in_force.changed.push(Change { line: line.to_text(), usual });
                }
                None => rules_in_force.added.push(line.to_text()),
            }
        }
        for (_, line) in gone {
            rules_in_force.note_removal(line);
        }
        for (index, (place, line)) in kept.iter().enumerate() {
            let key = &line.header.key;
            let was_below = |(other_place, other): &(usize, &Line)| other_place > place && other.header.key == *key;
            let matters = rules.format.is_none_or(|format| format.order_matters(key));
            if matters && kept[..index].iter().any(was_below) && !rules_in_force.reordered.contains(key) {
                rules_in_force.reordered.push(key.clone());
                rules_in_force.note_key(line);
            }
        }
        rules_in_force
    }

    fn note_key(&mut self, line: &Line) {
        if !self.keys.contains(&line.header.key) {
            self.keys.push(line.header.key.clone());
        }
    }

    fn note_removal(&mut self, line: &Line) {
        self.note_key(line);
        match self.removed.iter_mut().find(|removal| removal.key == line.header.key) {
            Some(removal) => removal.lines.push(line.to_text()),
            None => self.removed.push(Removal { key: line.header.key.clone(), lines: vec![line.to_text()] }),
        }
    }
}

/// Which of the lines that are `gone` the first of the `new` stands for. Each has its label. Where many lines share
/// one, as a side's units do, it is the most like it, unless a later new line is more like that.
fn counterpart(new: &[(String, &Line)], gone: &[(String, &Line)]) -> Option<usize> {
    const ALIKE: f64 = 0.6;
    let ((label, line), later) = new.split_first()?;
    let rivals: Vec<_> = later.iter().filter(|(other, _)| other == label).map(|(_, line)| *line).collect();
    let candidates: Vec<_> = gone.iter().enumerate().filter(|(_, (other, _))| other == label).collect();
    if let ([(only, _)], []) = (&candidates[..], &rivals[..]) {
        return Some(*only);
    }
    let scored = candidates.into_iter().rev().map(|(index, (_, usual))| (line.likeness(usual), index, *usual));
    let fitting =
        scored.filter(|(score, _, usual)| *score >= ALIKE && rivals.iter().all(|it| it.likeness(usual) <= *score));
    fitting.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index, _)| index)
}

#[derive(Clone)]
struct Line {
    header: Header,
    /// The key and the value, without the capitals, commas and spacing that change nothing.
    plain: String,
}

impl PartialEq for Line {
    fn eq(&self, other: &Self) -> bool {
        self.plain == other.plain
    }
}

impl Line {
    /// All that a game with these headers is set up from.
    fn all(rules: &RuleSet, headers: &[Header]) -> Vec<Self> {
        let inherited = rules.format.and_then(|format| scenario_reader::inherit(format, headers).ok());
        let all = inherited.into_iter().flatten().chain(headers.iter().cloned());
        all.filter(|header| !SOURCE_KEYS.contains(&header.key.as_str())).map(Self::new).collect()
    }

    fn new(header: Header) -> Self {
        Self { plain: one_line(&header.to_string().replace(',', " ")).to_lowercase(), header }
    }

    fn set(lines: &[Self]) -> HashSet<&str> {
        lines.iter().map(|line| line.plain.as_str()).collect()
    }

    fn to_text(&self) -> String {
        one_line(&self.header.to_string())
    }

    /// From 0 to 1: the share of their words that they have in common. The first two say what a line is about, as
    /// `white Buffs` does, and so count as much as all the rest.
    fn likeness(&self, other: &Self) -> f64 {
        let [ours, theirs] = [self, other].map(|line| line.plain.split(' ').skip(1).take(40).collect::<Vec<_>>());
        let shared = ours.iter().filter(|word| theirs.contains(word)).count();
        let share = shared as f64 / ours.len().max(theirs.len()).max(1) as f64;
        let has_same_start = ours.iter().take(2).eq(theirs.iter().take(2));
        if has_same_start { (1.0 + share) / 2.0 } else { share * 0.75 }
    }
}
