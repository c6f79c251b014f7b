//! The strict spelling of an order, as records hold it: its writer and its reader. Neither may ever change.

use std::fmt;

use super::ground::Zone;
use super::limits::{MOST_FIGURES, MOST_TURNS};
use super::order::{CarryOn, Command, Order, Posting, Stance, Who};
use super::unit_name;
use crate::rules::reserved_names::first_word;

/// In one order, with the postings of a deployment.
pub const MOST_COMMANDS: usize = 100;

/// Takes exactly what an order displays as.
pub fn parse(text: &str) -> Option<Order> {
    let mut order = Order::default();
    let mut follows_a_count = false;
    for clause in text.split(", ") {
        if follows_a_count && reads_as_a_count(clause) {
            return None;
        }
        follows_a_count = false;
        let words: Vec<_> = clause.split(' ').collect();
        match words[..] {
            ["deploy"] => order.deploy = true,
            ["continue"] => order.carry_on = Some(CarryOn::Once),
            ["continue", "to", "end"] => order.carry_on = Some(CarryOn::ToEnd),
            ["continue", turns] => order.carry_on = Some(CarryOn::Turns(parse_count(turns, MOST_TURNS)?)),
            [who, ref rest @ ..] if let Some(command) = parse_command(rest) => {
                order.commands.push((parse_who(who)?, command));
            }
            ["deploy", unit, ref places @ ..] | [unit, ref places @ ..] => {
                order.deploy = true;
                order.postings.push(parse_posting(unit, places)?);
                follows_a_count = places.len() > 1;
            }
            [] => return None,
        }
    }
    let is_too_long = order.commands.len() + order.postings.len() > MOST_COMMANDS;
    (!is_too_long && order.to_string() == text).then_some(order)
}

/// After `buffs 5 left`, version 1 takes `3in centre` for three more of the Buffs, whatever units there may be.
fn reads_as_a_count(clause: &str) -> bool {
    let rest = clause.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.len() == clause.len() {
        return false;
    }
    let rest = ["in ", "on ", "to ", "the "].iter().find_map(|word| rest.strip_prefix(word)).unwrap_or(rest);
    let zone = first_word(rest.split(' ').next().unwrap_or(rest));
    matches!(zone, "left" | "centre" | "center" | "front" | "right" | "rear")
}

fn parse_posting(unit: &str, places: &[&str]) -> Option<Posting> {
    let places = match places {
        [] => return None,
        // Version 1 takes `move left` for a shift, though a unit may be called Move.
        [_] if unit == "move" => return None,
        [zone] => vec![(None, parse_zone(zone)?)],
        _ => {
            let place = |pair: &[&str]| Some((Some(parse_count(pair[0], MOST_FIGURES)?), parse_zone(pair[1])?));
            places.chunks_exact(2).map(place).collect::<Option<_>>()?
        }
    };
    Some(Posting { unit: parse_unit(unit)?, places })
}

fn parse_command(words: &[&str]) -> Option<Command> {
    Some(match words {
        ["at", "discretion"] => Command::Stance(Stance::Discretion),
        ["hold"] => Command::Stance(Stance::Hold),
        ["advance"] => Command::Stance(Stance::Advance(None)),
        ["advance", "to", band] => Command::Stance(Stance::Advance(Some(band.parse().ok()?))),
        ["retreat"] => Command::Stance(Stance::Retreat(None)),
        ["retreat", "to", band] => Command::Stance(Stance::Retreat(Some(band.parse().ok()?))),
        ["fire", "at", "will"] => Command::FireAt(None),
        ["fire", "at", target] => Command::FireAt(Some(parse_unit(target)?)),
        ["shift", to] => Command::Shift { from: None, to: parse_zone(to)? },
        ["shift", from, "to", to] => Command::Shift { from: Some(parse_zone(from)?), to: parse_zone(to)? },
        _ => return None,
    })
}

fn parse_who(word: &str) -> Option<Who> {
    if word == "all" {
        return Some(Who::All);
    }
    parse_zone(word).map(Who::Zone).or_else(|| parse_unit(word).map(Who::Unit))
}

/// A name or a letter, in lower case.
fn parse_unit(word: &str) -> Option<String> {
    let is_plain = word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'));
    (is_plain && word.len() <= unit_name::LONGEST && unit_name::can_name_a_unit(word)).then(|| word.to_owned())
}

fn parse_zone(word: &str) -> Option<Zone> {
    Zone::ALL.into_iter().find(|zone| zone.to_string() == word)
}

fn parse_count(word: &str, most: u8) -> Option<u8> {
    word.parse().ok().filter(|count| (1..=most).contains(count))
}

/// A few orders for a unit of this name.
pub fn sample_orders(name: &str) -> Vec<String> {
    let name = name.to_ascii_lowercase();
    vec![format!("{name} advance"), format!("{name} hold")]
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut clauses: Vec<_> = self.postings.iter().map(ToString::to_string).collect();
        match clauses.first_mut() {
            Some(first) => first.insert_str(0, "deploy "),
            None if self.deploy => clauses.push("deploy".to_owned()),
            None => {}
        }
        clauses.extend(self.commands.iter().map(|(who, command)| format!("{who} {command}")));
        clauses.extend(self.carry_on.map(|how_long| match how_long {
            CarryOn::Once => "continue".to_owned(),
            CarryOn::Turns(turns) => format!("continue {turns}"),
            CarryOn::ToEnd => "continue to end".to_owned(),
        }));
        f.write_str(&clauses.join(", "))
    }
}

impl fmt::Display for Posting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.unit)?;
        for place in &self.places {
            match place {
                (Some(figures), zone) => write!(f, " {figures} {zone}")?,
                (None, zone) => write!(f, " {zone}")?,
            }
        }
        Ok(())
    }
}

impl fmt::Display for Who {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::All => f.write_str("all"),
            Self::Zone(zone) => zone.fmt(f),
            Self::Unit(name) => f.write_str(name),
        }
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Stance(stance) => stance.fmt(f),
            Self::FireAt(target) => write!(f, "fire at {}", target.as_deref().unwrap_or("will")),
            Self::Shift { from: Some(from), to } => write!(f, "shift {from} to {to}"),
            Self::Shift { from: None, to } => write!(f, "shift {to}"),
        }
    }
}

impl fmt::Display for Stance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Discretion => f.write_str("at discretion"),
            Self::Hold => f.write_str("hold"),
            Self::Advance(None) => f.write_str("advance"),
            Self::Advance(Some(band)) => write!(f, "advance to {band}"),
            Self::Retreat(None) => f.write_str("retreat"),
            Self::Retreat(Some(band)) => write!(f, "retreat to {band}"),
        }
    }
}
