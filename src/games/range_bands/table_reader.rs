//! The fire, melee and morale tables, read from header lines.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, value};
use nom::sequence::preceded;
use serde::{Deserialize, Serialize};

use super::limits::within;
use crate::notation::lex::{self, Parsed, comma, expect, word};
use crate::notation::{Header, InputError};
use crate::reason::{Reason, closest_match, reason};
use crate::rules::headers::read_whole;

pub const KEYS: [&str; 5] = ["Fire", "Rifle", "Melee", "Morale", "Leaderless"];
pub const MOST_ROWS: usize = 100;
const LONGEST_NAME: usize = 16;
/// The weapon of troops who have nothing to shoot or throw.
const SWORD: &str = "sword";
/// Stands for whichever row the troops' own `Rifle:` line names.
const RIFLE: &str = "rifle";

/// The columns of the fire table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Cover {
    Massed,
    Open,
    Prone,
    Walls,
}

/// The columns of the morale table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MoraleTest {
    Close,
    Stand,
    Shaken,
    Pinned,
    Critical,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weapon {
    /// As the unit's header has it.
    pub name: String,
    /// Each row with the longest range that it serves, shortest first.
    rows: Vec<(u8, [u8; 4])>,
}

impl Weapon {
    pub fn reach(&self) -> u8 {
        self.rows.last().map_or(0, |(range, _)| *range)
    }

    pub fn hits_on(&self, range: u8, cover: Cover) -> u8 {
        self.rows.iter().find(|(longest, _)| range <= *longest).map_or(0, |(_, row)| row[cover as usize])
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Troops {
    pub name: String,
    pub morale: [u8; 5],
    pub bonus: u8,
    pub charging_bonus: u8,
}

/// The rows that are the same for all troops.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Modifiers {
    pub leader: u8,
    pub works: u8,
    pub horse: u8,
    /// The loser's highest natural face for each fate; above both he runs.
    pub killed: u8,
    pub wounded: u8,
    pub leaderless: u8,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Row {
    Fire { weapon: String, range: u8, hits_on: [u8; 4] },
    Rifle { troops: String, weapon: String },
    Melee { cause: String, charging: bool, number: u8 },
    Morale { troops: String, passes_on: [u8; 5] },
    Leaderless(u8),
}

const CAUSES: [&str; 5] = ["leader", "works", "horse", "killed", "wounded"];

impl Row {
    pub fn read(Header { key, value: text }: &Header) -> Result<Self, InputError> {
        let malformed = || reason!("range-bands.header_shape", key);
        let row = |input| match key.as_str() {
            "Fire" => {
                let range = preceded((comma, expect(word("range"), malformed)), within(1..=4));
                (weapon_name, range, numbers(20))
                    .map(|(weapon, range, hits_on)| Self::Fire { weapon, range, hits_on })
                    .parse(input)
            }
            "Rifle" => (short_name, preceded(comma, weapon_name))
                .map(|(troops, weapon)| Self::Rifle { troops, weapon })
                .parse(input),
            "Melee" => {
                let plus = (comma, opt(nom::character::complete::char('+')));
                (opt(word("charging")), short_name, preceded(plus, within(0..=6)))
                    .map(|(charging, cause, number)| Self::Melee { cause, charging: charging.is_some(), number })
                    .parse(input)
            }
            "Morale" => {
                (short_name, numbers(6)).map(|(troops, passes_on)| Self::Morale { troops, passes_on }).parse(input)
            }
            _ => within(0..=6).map(Self::Leaderless).parse(input),
        };
        read_whole(text, row, malformed)
    }

    /// A row replaces the one with the same label.
    pub fn label(&self) -> String {
        match self {
            Self::Fire { weapon, range, .. } => format!("Fire: {weapon}, range {range}"),
            Self::Rifle { troops, .. } => format!("Rifle: {troops}"),
            Self::Melee { cause, charging, .. } => {
                format!("Melee: {}{cause}", if *charging { "charging " } else { "" })
            }
            Self::Morale { troops, .. } => format!("Morale: {troops}"),
            Self::Leaderless(_) => "Leaderless:".to_owned(),
        }
    }
}

pub struct Tables(pub Vec<Row>);

impl Tables {
    /// A row may name only troops and weapons that have rows of their own.
    pub fn check(&self, row: &Row) -> Result<(), Reason> {
        match row {
            Row::Fire { weapon: at, .. } if [SWORD, RIFLE].contains(&at.as_str()) => {
                Err(reason!("range-bands.not_a_fire_row", at))
            }
            Row::Rifle { troops, weapon } => self.troops(troops).and(self.fire_rows(weapon)).map(drop),
            Row::Melee { cause, charging, .. } if *charging || !CAUSES.contains(&cause.as_str()) => {
                self.troops(cause).map(drop).map_err(|_| reason!("range-bands.unknown_cause", at = cause))
            }
            Row::Melee { cause, number, .. } if cause == "killed" && self.melee("wounded", false) < Some(*number) => {
                Err(reason!("range-bands.fates_crossed"))
            }
            _ => Ok(()),
        }
    }

    pub fn modifiers(&self) -> Result<Modifiers, Reason> {
        let missing = |row: &str| reason!("range-bands.missing_row", row);
        let melee = |cause| self.melee(cause, false).ok_or_else(|| missing(&format!("Melee: {cause}")));
        let leaderless = self.0.iter().find_map(|row| if let Row::Leaderless(by) = row { Some(*by) } else { None });
        Ok(Modifiers {
            leader: melee("leader")?,
            works: melee("works")?,
            horse: melee("horse")?,
            killed: melee("killed")?,
            wounded: melee("wounded")?,
            leaderless: leaderless.ok_or_else(|| missing("Leaderless:"))?,
        })
    }

    pub fn troops(&self, at: &str) -> Result<Troops, Reason> {
        let rows = self.0.iter().filter_map(|row| match row {
            Row::Morale { troops, passes_on } => Some((troops.as_str(), *passes_on)),
            _ => None,
        });
        let Some((_, morale)) = rows.clone().find(|(name, _)| *name == at) else {
            let known: Vec<_> = rows.map(|(name, _)| name).collect();
            return Err(reason!("range-bands.unknown_troops", at, likely = closest_match(at, known.clone()), known));
        };
        let bonus = |charging| self.melee(at, charging).unwrap_or(0);
        Ok(Troops { name: at.to_owned(), morale, bonus: bonus(false), charging_bonus: bonus(true) })
    }

    pub fn weapon(&self, name: &str, carried_by: &str) -> Result<Weapon, Reason> {
        let rows = match name {
            SWORD => Vec::new(),
            RIFLE => {
                let issued = self.0.iter().find_map(|row| match row {
                    Row::Rifle { troops, weapon } if troops == carried_by => Some(weapon),
                    _ => None,
                });
                self.fire_rows(issued.ok_or_else(|| reason!("range-bands.which_rifle", at = name, carried_by))?)?
            }
            _ => self.fire_rows(name)?,
        };
        Ok(Weapon { name: name.to_owned(), rows })
    }

    fn fire_rows(&self, at: &str) -> Result<Vec<(u8, [u8; 4])>, Reason> {
        let all = self.0.iter().filter_map(|row| match row {
            Row::Fire { weapon, range, hits_on } => Some((weapon.as_str(), (*range, *hits_on))),
            _ => None,
        });
        let mut rows: Vec<_> = all.clone().filter(|(name, _)| *name == at).map(|(_, row)| row).collect();
        if rows.is_empty() {
            let mut known: Vec<_> = all.map(|(name, _)| name).chain([RIFLE, SWORD]).collect();
            known.sort_unstable();
            known.dedup();
            return Err(reason!("range-bands.unknown_weapon", at, likely = closest_match(at, known.clone()), known));
        }
        rows.sort_unstable();
        Ok(rows)
    }

    fn melee(&self, name: &str, in_charge: bool) -> Option<u8> {
        self.0.iter().find_map(|row| match row {
            Row::Melee { cause, charging, number } if cause == name && *charging == in_charge => Some(*number),
            _ => None,
        })
    }
}

fn numbers<'a, const N: usize>(most: u8) -> impl FnMut(&'a str) -> Parsed<'a, [u8; N]> {
    move |mut input| {
        let mut row = [0; N];
        for number in &mut row {
            (input, *number) = preceded(comma, within(0..=most)).parse(input)?;
        }
        Ok((input, row))
    }
}

pub fn short_name(input: &str) -> Parsed<'_, String> {
    match lex::name(input)? {
        (rest, name) if name.is_ascii() && name.len() <= LONGEST_NAME => Ok((rest, name.to_ascii_lowercase())),
        _ => lex::refuse(input, reason!("range-bands.long_name", most = LONGEST_NAME)),
    }
}

/// `machine gun` is `machine-gun`.
pub fn weapon_name(input: &str) -> Parsed<'_, String> {
    let second = alt((value("-gun", word("gun")), value("-rifle", word("rifle"))));
    (short_name, opt(second)).map(|(first, second)| first + second.unwrap_or_default()).parse(input)
}
