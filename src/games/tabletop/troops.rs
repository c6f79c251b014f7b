//! What the tables say of each kind of troops, and of the game as a whole.

use serde::{Deserialize, Serialize};

use super::name::one_of;
use super::rows::{self, Label, Row};
use super::set::Set;
use crate::notation::lex::Parsed;
use crate::reason::{Reason, likeliest, reason};
use crate::rules::geometry::Inches;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arm {
    Foot,
    /// Skirmishers.
    Light,
    Bows,
    Horse,
    Gun,
    /// One figure, who takes no room and comes to no harm.
    General,
}

impl Arm {
    pub const ALL: [Self; 6] = [Self::Foot, Self::Light, Self::Bows, Self::Horse, Self::Gun, Self::General];

    pub fn name(self) -> &'static str {
        ["foot", "light", "bows", "horse", "gun", "general"][self as usize]
    }

    pub fn is_on_foot(self) -> bool {
        matches!(self, Self::Foot | Self::Light | Self::Bows)
    }

    pub fn can_charge(self) -> bool {
        !matches!(self, Self::Gun | Self::General)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Formation {
    Line,
    Column,
    Unlimbered,
    Limbered,
}

impl Formation {
    pub fn parse(input: &str) -> Parsed<'_, Self> {
        one_of([Self::Line, Self::Column, Self::Unlimbered, Self::Limbered], Self::name)(input)
    }

    pub fn name(self) -> &'static str {
        ["line", "column", "unlimbered", "limbered"][self as usize]
    }

    /// Troops on the march wheel freely, and cannot fire.
    pub fn is_of_march(self) -> bool {
        matches!(self, Self::Column | Self::Limbered)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drill {
    pub formation: Formation,
    pub pace: Inches,
    ranks: u16,
    /// If given, it settles the ranks.
    files: Option<u16>,
}

impl Drill {
    /// The front rank of so many.
    pub fn files(self, strength: u16) -> u16 {
        self.files.unwrap_or(strength.div_ceil(self.ranks)).min(strength).max(1)
    }
}

/// One band of range. Shares are in hundredths.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Band {
    pub reach: Inches,
    pub needs: u16,
    pub at_skirmishers: u16,
    pub at_cover: u16,
    pub share: i64,
    pub shelter: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Troops {
    pub name: String,
    pub arm: Arm,
    pub strength: u16,
    /// The room that one figure takes.
    pub width: Inches,
    pub depth: Inches,
    pub worth: u16,
    /// Never empty, and those for fighting come first.
    drills: Vec<Drill>,
    /// The shortest first.
    pub bands: Vec<Band>,
    /// The hundredths of its move that it may use, and still fire.
    pub shoots: i64,
    pub standing: u16,
    pub dice: u16,
    pub men: u16,
    pub crew: u16,
    pub nerve: u16,
    pub melee: u16,
    pub handicap: u16,
    /// In hundredths.
    pub points: i64,
    pub save: u16,
}

impl Troops {
    pub fn named(at: &str, rows: &[Row]) -> Result<Self, Reason> {
        let all =
            || rows.iter().filter_map(|row| if let Label::Troops(it) = &row.label { Some((it, row)) } else { None });
        let Some((name, row)) = all().find(|(name, _)| *name == at) else {
            let known: Vec<_> = all().map(|(name, _)| name.as_str()).collect();
            return Err(reason!("tabletop.unknown_troops", at, likely = likeliest(at, known.clone()), known));
        };
        let (mut drills, mut bands) = (Vec::new(), Vec::new());
        for row in rows {
            match &row.label {
                Label::Drill(troops, formation) if troops == at => drills.push(Drill {
                    formation: *formation,
                    pace: Inches::whole(row.whole("move", 6).into()),
                    ranks: row.whole("ranks", 1),
                    files: row.figure("files").map(|_| row.whole("files", 1)),
                }),
                Label::Fire(troops, reach) if troops == at => bands.push(Band {
                    reach: *reach,
                    needs: row.whole("needs", 1),
                    at_skirmishers: row.whole("skirmishers", 1),
                    at_cover: row.whole("covered", 1),
                    share: row.hundredths("share", 100),
                    shelter: row.hundredths("shelter", 100),
                }),
                _ => {}
            }
        }
        if drills.is_empty() {
            return Err(reason!("tabletop.no_drill", at));
        }
        drills.sort_by_key(|drill| drill.formation.is_of_march());
        bands.sort_by_key(|band| band.reach);
        Ok(Self {
            name: name.clone(),
            arm: row.arm.unwrap_or(Arm::Foot),
            strength: row.whole("strength", 1),
            width: Inches::from_hundredths(row.hundredths("width", 100)),
            depth: Inches::from_hundredths(row.hundredths("depth", 100)),
            worth: row.whole("worth", 1),
            drills,
            bands,
            shoots: row.hundredths("shoots", 100),
            standing: row.whole("standing", 1),
            dice: row.whole("dice", 1),
            men: row.whole("men", 8),
            crew: row.whole("crew", 1),
            nerve: row.whole("nerve", 0),
            melee: row.whole("melee", 0),
            handicap: row.whole("handicap", 0),
            points: row.hundredths("points", 100),
            save: row.whole("save", 7),
        })
    }

    pub fn drills(&self) -> &[Drill] {
        &self.drills
    }

    pub fn drill(&self, formation: Formation) -> Option<Drill> {
        self.drills.iter().copied().find(|drill| drill.formation == formation)
    }

    pub fn fighting_drill(&self) -> Drill {
        self.drills[0]
    }

    pub fn reach(&self) -> Option<Inches> {
        self.bands.last().map(|band| band.reach)
    }
}

/// The `Rule:` rows. Shares are in hundredths, and a set leaves at nought those that it has no use for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub wheel: i64,
    pub form: i64,
    pub reserves: u16,
    pub numbers: u16,
    pub flank: u16,
    pub retire: Inches,
    pub margin: u16,
    pub recoil: i64,
    pub breaks: i64,
    pub points: i64,
    pub home: u16,
}

impl Figures {
    pub fn of(set: Set, rows: &[Row]) -> Result<Self, Reason> {
        let row = |name| rows.iter().find(|row| row.label == Label::Rule(name));
        if let Some(name) = rows::figures_of(set, "Rule").find(|name| row(name).is_none()) {
            return Err(reason!("tabletop.missing_row", row = format!("Rule: {name}")));
        }
        let hundredths = |name| row(name).map_or(0, |row| row.hundredths(name, 0));
        let whole = |name| (hundredths(name) / 100) as u16;
        Ok(Self {
            wheel: hundredths("wheel"),
            form: hundredths("form"),
            reserves: whole("reserves"),
            numbers: whole("numbers"),
            flank: whole("flank"),
            retire: Inches::from_hundredths(hundredths("retire")),
            margin: whole("margin"),
            recoil: hundredths("recoil"),
            breaks: hundredths("breaks"),
            points: hundredths("points"),
            home: whole("home"),
        })
    }
}
