//! The scenarios and variants that a club keeps, which its players challenge by name.

use crate::engine::registry;
use crate::notation::{Challenge, Command, Diagnostic, Header, Reading, lex};
use crate::orders_file::{FileInputs, ScenarioFile, with_version};
use crate::reason::{Reason, closest_match, reason};
use crate::rules::{HouseRules, RuleSet, scenario_reader};

const LONGEST_NAME: usize = 30;

/// One of them, checked.
#[derive(Clone)]
pub struct ClubScenario {
    /// In small letters.
    pub name: String,
    pub title: String,
    /// In the version that the file names.
    pub rules: &'static RuleSet,
    pub headers: Vec<Header>,
    pub house_rules: HouseRules,
    /// The file, with its version pinned.
    pub text: String,
}

#[derive(Clone, Default)]
pub struct ClubScenarios(Vec<ClubScenario>);

impl ClubScenarios {
    /// So that the list fits in a letter.
    pub const MOST: usize = 200;

    /// `text` has been cleaned.
    pub fn add(&mut self, name: &str, text: &str) -> Result<(), Box<Diagnostic>> {
        let include =
            |name: &str| (name.to_owned(), Err("a club's scenario is one file, so copy those lines in".to_owned()));
        let file = ScenarioFile::read(text, &FileInputs { include: &include, ..FileInputs::NOTHING })?;
        let (name, rules) = (name.to_lowercase(), file.rules());
        self.check_name(&name, rules).and_then(|()| file.require_fit_for_mail()).map_err(Diagnostic::general)?;
        self.0.push(ClubScenario {
            name,
            title: file.start.game.title.join(" "),
            rules,
            headers: file.headers().to_vec(),
            house_rules: file.house_rules(),
            text: with_version(text, rules.version),
        });
        Ok(())
    }

    pub fn all(&self) -> &[ClubScenario] {
        &self.0
    }

    pub fn named(&self, name: &str) -> Option<&ClubScenario> {
        self.0.iter().find(|scenario| scenario.name.eq_ignore_ascii_case(name))
    }

    /// The one that a challenge's options name, if any, and the options that are left for the rule set.
    pub fn take_from(&self, options: &str, rules: &RuleSet) -> Result<(Option<&ClubScenario>, String), Reason> {
        let mut words: Vec<_> = options.split(' ').collect();
        let Some((index, scenario)) = self.first_among(&words) else { return Ok((None, options.to_owned())) };
        if scenario.rules.name != rules.name {
            return Err(reason!("house.other_rules", at = scenario.name, rules = scenario.rules.name));
        }
        words.remove(index);
        if index > 0 && words[index - 1].eq_ignore_ascii_case("scenario") {
            words.remove(index - 1);
        }
        if let Some((_, second)) = self.first_among(&words) {
            return Err(reason!("house.two_scenarios", first = scenario.name, at = second.name));
        }
        Ok((Some(scenario), words.join(" ").trim_matches([' ', ',']).to_owned()))
    }

    /// For words that have been refused: one of them may be a scenario's name, misspelt.
    pub fn explain(&self, words: &str, refusal: Reason) -> Reason {
        let is_a_slip =
            |(at, likely): &(&str, &str)| strsim::osa_distance(&at.to_lowercase(), likely) <= likely.len() / 4;
        let nearest = |at| Some((at, closest_match(at, self.0.iter().map(|scenario| scenario.name.as_str()))?));
        let slip = words.split([' ', ',']).filter_map(nearest).find(is_a_slip);
        slip.map_or(refusal, |(at, likely)| reason!("house.misspelt", at, likely))
    }

    fn first_among(&self, words: &[&str]) -> Option<(usize, &ClubScenario)> {
        words.iter().enumerate().find_map(|(index, word)| Some((index, self.named(word.trim_matches(','))?)))
    }

    /// A name may mean nothing else in a challenge, so that no challenge changes its meaning when a file is added.
    fn check_name(&self, name: &str, rules: &RuleSet) -> Result<(), Reason> {
        let is_one_word = lex::name(name).is_ok_and(|(_, word)| word == name);
        let has_a_letter = name.contains(|c: char| c.is_ascii_alphabetic());
        if !is_one_word || !has_a_letter || !name.is_ascii() || name.len() > LONGEST_NAME {
            return Err(reason!("house.bad_name", name, most = LONGEST_NAME));
        }
        if self.named(name).is_some() {
            return Err(reason!("house.name_twice", name));
        }
        if self.0.len() == Self::MOST {
            return Err(reason!("house.too_many", most = Self::MOST));
        }
        let takes_it = |rules: &&RuleSet| {
            [name.to_owned(), format!("{name} 2"), format!("2 {name}")].iter().any(|it| rules.terms(it, &[]).is_ok())
        };
        if let Some(owner) = registry::named(name).ok().or_else(|| registry::judged().find(takes_it)) {
            return Err(reason!("house.name_of_a_game", name, rules = owner.name));
        }
        let read = |words: String| match Command::read(&format!("challenge judge {words}")) {
            Reading::Order(Command::Challenge(challenge)) => Some(challenge),
            _ => None,
        };
        let is_an_option = read(format!("{} {name}", rules.name)).is_some_and(|it: Challenge| it.options == name);
        let is_a_game = read(name.to_owned()).is_some_and(|it| it.rules == name);
        if is_an_option && is_a_game && name != "twice" { Ok(()) } else { Err(reason!("house.name_is_a_term", name)) }
    }
}

impl ClubScenario {
    /// Its headers, less those that a challenge's `options` or the challenger's `own` headers replace.
    pub fn headers_beneath(&self, options: &str, own: &[Header]) -> Vec<Header> {
        let rules = self.rules;
        let mut headers = self.headers.clone();
        if !options.is_empty() && rules.terms(options, &[]).is_ok() {
            let mut one_of_each = headers.clone();
            one_of_each.dedup_by(|a, b| a.key == b.key);
            for header in one_of_each.chunks(1) {
                if rules.terms(options, header).is_err() && rules.terms("", header).is_ok() {
                    headers.retain(|other| other.key != header[0].key);
                }
            }
        }
        match rules.format {
            Some(format) => scenario_reader::remove_replaced(format, &mut headers, own),
            None => headers.retain(|header| own.iter().all(|other| other.key != header.key)),
        }
        headers
    }
}
