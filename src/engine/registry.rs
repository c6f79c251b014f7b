//! Finds a rule set, judged or free, by its name and version.

use crate::notation::text::one_line;
use crate::notation::{Break, Dialect, Reading};
use crate::reason::{Reason, closest_match, reason};
use crate::rules::{RuleSet, RulesKind};
use crate::{free, games};

#[cfg(test)]
thread_local! {
    /// A rule set that one test has made up.
    pub static TEST_RULES: std::cell::Cell<Option<&'static RuleSet>> = const { std::cell::Cell::new(None) };
}

fn every_version() -> impl Iterator<Item = &'static RuleSet> {
    games::REGISTRY.iter().chain(free::REGISTRY)
}

/// The newest version of each rule set.
pub fn all() -> impl Iterator<Item = &'static RuleSet> {
    every_version().filter(|set| !every_version().any(|other| other.name == set.name && other.version > set.version))
}

/// Those that the judge conducts, and so can play, rate and draw.
pub fn judged() -> impl Iterator<Item = &'static RuleSet> {
    all().filter(|set| matches!(set.kind, RulesKind::Judged(_)))
}

/// The newest version, by its name or the title of its manual, in any case and with any mark between the words.
pub fn named(name: &str) -> Result<&'static RuleSet, Reason> {
    #[cfg(test)]
    if let Some(set) = TEST_RULES.get().filter(|set| set.name == name) {
        return Ok(set);
    }
    let is_called = |set: &&RuleSet| {
        let title = set.manual.lines().next().unwrap_or_default().trim_start_matches("# ");
        [set.name, title]
            .into_iter()
            .chain(set.nickname)
            .any(|known| letters(without_article(known)).eq(letters(without_article(name))))
    };
    all().find(is_called).ok_or_else(|| {
        let known: Vec<_> = all().map(|set| set.name).collect();
        reason!("table.unknown_rules", at = name, likely = closest_match(name, known.iter().copied()), known)
    })
}

pub fn in_version(newest: &'static RuleSet, version: u32) -> Result<&'static RuleSet, Reason> {
    let found =
        [newest].into_iter().chain(every_version()).find(|set| set.name == newest.name && set.version == version);
    found.ok_or_else(|| reason!("table.unknown_version", rules = newest.name, version, newest = newest.version))
}

pub fn newest(rules: &'static RuleSet) -> &'static RuleSet {
    let later = every_version().filter(|set| set.name == rules.name && set.version > rules.version);
    later.max_by_key(|set| set.version).unwrap_or(rules)
}

/// The earlier versions, the latest first.
pub fn before(rules: &'static RuleSet) -> impl Iterator<Item = &'static RuleSet> {
    (1..rules.version).rev().filter_map(move |version| in_version(rules, version).ok())
}

fn without_article(title: &str) -> &str {
    title.split_once(' ').filter(|(first, _)| first.eq_ignore_ascii_case("the")).map_or(title, |(_, rest)| rest)
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// For a mail that belongs to no known game: an order is whatever some rule set can read.
pub struct AnyRules;

impl Dialect for AnyRules {
    fn read(&self, text: &str) -> Reading<String> {
        if free::is_roll(text) {
            return Reading::Order(one_line(text));
        }
        let mut best = Reading::Prose;
        for set in judged().filter(|set| set.has_own_notation) {
            match set.read(text) {
                order @ Reading::Order(_) => return order,
                reading if best.is_prose() => best = reading,
                _ => {}
            }
        }
        best
    }

    fn continues(&self, order: &str, next: &str, between: Break) -> bool {
        judged().any(|set| set.has_own_notation && set.continues(order, next, between))
    }
}
