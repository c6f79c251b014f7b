//! A built-in scenario written out whole, with its comments, for a player to edit.

use super::RuleSet;
use super::headers::has;
use super::scenario_reader::{self, Format};
use crate::notation::Header;
use crate::reason::{Reason, reason};

pub struct StarterFile {
    pub rules: &'static RuleSet,
    /// `None` if the game has no built-in scenarios.
    pub scenario: Option<&'static str>,
    /// The defaults, the scenario, the tables and the guide, with a blank line after each.
    pub lines: String,
}

impl StarterFile {
    /// With no `name` it is the usual game.
    pub fn new(rules: &'static RuleSet, name: Option<&str>) -> Result<Self, Reason> {
        let known = rules.require_judged()?.scenario_names();
        let scenario = match name {
            Some(at) => {
                let found = known.iter().find(|known| known.eq_ignore_ascii_case(at));
                Some(*found.ok_or_else(|| reason!("house.unknown_scenario", at, rules = rules.name, known))?)
            }
            None => known.first().copied(),
        };
        let lines = rules.format.map(|format| write(format, scenario)).transpose()?.unwrap_or_default();
        Ok(Self { rules, scenario, lines })
    }
}

fn write(format: &dyn Format, name: Option<&str>) -> Result<String, Reason> {
    let naming = Vec::from_iter(name.map(|name| Header::new("Scenario", name)));
    let scenario = name.map(|name| format.built_in().file(name)).transpose()?.unwrap_or_default();
    let mut in_force = scenario_reader::inherit(format, &naming).map_err(|refused| refused.error.reason)?;
    let mut text = String::new();
    // A file with no forces of its own would be laid over the usual scenario.
    if !has(&in_force, format.forces_key()) && name != format.built_in().names().first().copied() {
        text.extend(naming.iter().map(|header| format!("{header}\n\n")));
    }
    for file in [format.defaults(), scenario, format.tables(&naming)] {
        for line in file.trim().lines() {
            // A default that the scenario replaces would be given twice.
            if let Some(header) = Header::all_in(line).pop() {
                let Some(index) = in_force.iter().position(|other| *other == header) else { continue };
                in_force.remove(index);
            }
            text += line;
            text.push('\n');
        }
        if !file.trim().is_empty() {
            text.push('\n');
        }
    }
    Ok(text + format.guide().trim())
}
