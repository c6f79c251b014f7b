//! The challenge that opens a refereed game.

use crate::notation::Address;
use crate::notation::text::one_line;
use crate::reason::{Reason, reason};
use crate::record::PlayerId;
use crate::rules::{RuleSet, RulesKind};

const LONGEST_NAME: usize = 40;
/// What the referee is called, where he is the umpire too.
const UMPIRE: &str = "Umpire";

/// Who is to play what.
pub struct Lineup<'a> {
    pub rules: &'static RuleSet,
    pub options: &'a str,
    /// Each side's name and its players' names. The first has the challenger.
    pub sides: Vec<(String, Vec<String>)>,
    pub title: Option<&'a str>,
}

/// One that no mail can reach.
pub fn address_of(player: PlayerId) -> String {
    format!("player{}@referee.invalid", player.number())
}

pub fn judges_address() -> Option<Address> {
    "judge@referee.invalid".parse().ok()
}

impl Lineup<'_> {
    /// In the invitation's order.
    pub fn names(&self) -> Result<Vec<String>, Reason> {
        let umpire = self.rules.has_umpire().then(|| UMPIRE.to_owned());
        let players = self.sides.iter().flat_map(|(_, names)| names).map(|name| one_line(name));
        let names: Vec<_> = umpire.into_iter().chain(players).collect();
        for (place, at) in names.iter().enumerate() {
            let is_plain = at.chars().all(|c| c.is_alphanumeric() || " -_.'".contains(c));
            if !is_plain || !at.contains(char::is_alphanumeric) || at.chars().count() > LONGEST_NAME {
                return Err(reason!("referee.bad_name", at, most = LONGEST_NAME));
            }
            if names[..place].iter().any(|earlier| earlier.to_lowercase() == at.to_lowercase()) {
                return Err(reason!("referee.same_name", at));
            }
        }
        Ok(names)
    }

    /// As its challenger would mail it.
    pub fn challenge(&self) -> Result<String, Reason> {
        let mut addresses = (usize::from(self.rules.has_umpire())..).map(|at| address_of(PlayerId::from_index(at)));
        let sides: Vec<Vec<_>> =
            self.sides.iter().map(|(_, names)| addresses.by_ref().take(names.len()).collect()).collect();
        let (name, options) = (self.rules.name, one_line(self.options));
        let title = self.title.map(|title| format!("Title: {}\n", one_line(title))).unwrap_or_default();
        let is_two_sided = self.sides.iter().map(|(side, _)| side).eq(["White", "Black"]);
        match (self.rules.kind, &sides[..]) {
            (RulesKind::Judged(_), [white, black]) if is_two_sided && title.is_empty() => {
                let partners = if white.len() > 1 { format!("with {}", white[1..].join(", ")) } else { String::new() };
                Ok(format!("challenge {} {name} {partners} as white no clock {options}\n", black.join(", ")))
            }
            (RulesKind::Judged(_), _) => Err(reason!("referee.two_sides")),
            (RulesKind::Free(_), [_, ..]) if self.rules.has_umpire() => {
                let mut text = format!("umpire a game no clock {options}\n{title}");
                for ((side, names), addresses) in self.sides.iter().zip(&sides) {
                    let parts: Vec<_> = names.iter().zip(addresses).map(|(name, at)| format!("{name} {at}")).collect();
                    text += &format!("Side {}: {}\n", one_line(side), one_line(&parts.join(", ")));
                }
                Ok(text)
            }
            (RulesKind::Free(_), _) => match &sides.concat()[..] {
                [_, others @ ..] if !others.is_empty() => {
                    Ok(format!("challenge {} {name} no clock {options}\n{title}", others.join(", ")))
                }
                _ => Err(reason!("referee.two_players")),
            },
        }
    }
}
