//! The events of a game, with the dice that decided them, and how a record states them.

use serde::{Serialize, Serializer};

use super::class::{Class, Weapon};
use super::gunnery::{Odds, Wound};
use super::sea::Ground;
use super::ship::{Part, Preference, Ship};
use super::ship_name::Name;
use super::tables::{DamageTable, Reach};
use crate::dice::Die;
use crate::rules::geometry::{Hand, Inches, Point, Pose, Range};
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{Recorded, Trial};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum Event {
    Toss {
        face: u16,
        first: Colour,
    },
    Steamed(Run),
    /// The activation of a ship out of control.
    RanOn(Run),
    /// She neither moved nor fired. The judge gives the order himself when there is no other.
    Held {
        ship: ShipTag,
        by_judge: bool,
    },
    Fired(Salvo),
    Torpedoed(Salvo),
    /// An earlier shot sank the target, or else sank a ship that would have halted the firer.
    Wasted {
        ship: ShipTag,
        target: ShipTag,
        is_sunk: bool,
        is_torpedo: bool,
    },
    Rammed {
        ship: ShipTag,
        other: ShipTag,
        sunk: Vec<ShipTag>,
    },
    Freed {
        ship: ShipTag,
    },
    Grounded {
        ship: ShipTag,
        ground: Ground,
    },
    Wrecked {
        ship: ShipTag,
        ground: Ground,
    },
    Withdrew {
        ship: ShipTag,
    },
    Preferred {
        side: Colour,
        preference: Preference,
    },
    Repairs {
        turn: u32,
        needs: u16,
        attempts: Vec<Attempt>,
    },
    Nightfall {
        turn: u32,
        value: ByColour<u32>,
    },
}

/// Who a ship is, for the whole game.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ShipTag {
    pub name: Name,
    pub side: Colour,
    #[serde(serialize_with = "by_name")]
    pub class: Class,
}

fn by_name<S: Serializer>(class: &Class, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&class.name)
}

fn in_words<S: Serializer>(table: &DamageTable, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(table)
}

impl From<&Ship> for ShipTag {
    fn from(ship: &Ship) -> Self {
        Self { name: ship.name.clone(), side: ship.side, class: ship.class.clone() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Run {
    pub ship: ShipTag,
    pub from: Point,
    pub to: Pose,
    pub distance: Inches,
    pub turned: Option<Hand>,
    /// Whether she ended nearer to the nearest enemy.
    pub closed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Salvo {
    pub ship: ShipTag,
    pub target: ShipTag,
    pub range: Range,
    pub reach: Reach,
    pub weapons: Vec<Weapon>,
    /// Whether her other turrets have fired already in this activation.
    pub follows: bool,
    pub needs: u16,
    pub odds: Odds,
    pub faces: Vec<u16>,
    pub hits: usize,
    #[serde(serialize_with = "in_words")]
    pub table: DamageTable,
    pub wounds: Vec<Wound>,
    pub sank: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Attempt {
    pub ship: ShipTag,
    pub face: u16,
    pub mended: Option<Part>,
    pub weapon: Option<Weapon>,
}

fn damage_name(part: &str, weapon: Option<Weapon>) -> String {
    match weapon {
        Some(Weapon::Tube) => "tube".to_owned(),
        Some(turret) => format!("turret {turret}"),
        None => part.to_owned(),
    }
}

impl Recorded for Event {
    fn trials(&self) -> Vec<Trial> {
        let trial =
            |ship: &ShipTag, what, face, needs| Trial::of_die(ship.side, what, Die { sides: 6, face }, needs..=6);
        let salvo =
            |fired: &Salvo, what| fired.faces.iter().map(|face| trial(&fired.ship, what, *face, fired.needs)).collect();
        match self {
            Self::Fired(fired) => salvo(fired, "shell"),
            Self::Torpedoed(fired) => salvo(fired, "torpedo"),
            Self::Repairs { needs, attempts, .. } => {
                attempts.iter().map(|attempt| trial(&attempt.ship, "repair", attempt.face, *needs)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn ruling(&self) -> Option<String> {
        let place = |Run { to, .. }: &Run| format!("{} heading {}", to.place, to.heading);
        Some(match self {
            Self::Toss { first, .. } => format!("{first} acts first"),
            Self::Steamed(run) => format!("{} to {}", run.ship.name, place(run)),
            Self::RanOn(run) => format!("{} out of control to {}", run.ship.name, place(run)),
            Self::Held { ship, by_judge: true } => format!("{} can do nothing", ship.name),
            Self::Fired(salvo) | Self::Torpedoed(salvo) => {
                let Salvo { ship, target, hits, weapons, needs, .. } = salvo;
                let verb = if matches!(self, Self::Fired(_)) { "shells" } else { "torpedoes" };
                let shot =
                    format!("{} {verb} {} needing {needs}, hits {hits} of {}", ship.name, target.name, weapons.len());
                let wounds = salvo
                    .wounds
                    .iter()
                    .filter(|wound| !wound.is_idle)
                    .map(|wound| damage_name(wound.part.name(), wound.weapon));
                let mut parts = vec![shot];
                parts.extend(wounds);
                if salvo.sank {
                    parts.push("sunk".to_owned());
                }
                parts.join(", ")
            }
            Self::Wasted { ship, target, .. } => format!("{} wastes a shot at {}", ship.name, target.name),
            Self::Rammed { ship, other, sunk } => {
                let sunk: String = sunk.iter().map(|hull| format!(", {} sunk", hull.name)).collect();
                format!("{} rams {}{sunk}", ship.name, other.name)
            }
            Self::Freed { ship } => format!("{} is clear", ship.name),
            Self::Grounded { ship, .. } => format!("{} aground", ship.name),
            Self::Wrecked { ship, .. } => format!("{} wrecked", ship.name),
            Self::Withdrew { ship } => format!("{} withdraws", ship.name),
            Self::Repairs { turn, attempts, .. } => {
                let mended = |attempt: &Attempt| {
                    Some(format!("{} {}", attempt.ship.name, damage_name(&attempt.mended?.to_string(), attempt.weapon)))
                };
                let mended: Vec<_> = attempts.iter().filter_map(mended).collect();
                format!(
                    "turn {turn} mends {}",
                    if mended.is_empty() { "nothing".to_owned() } else { mended.join(", ") }
                )
            }
            Self::Nightfall { value, .. } => format!("surviving value white {}, black {}", value.white, value.black),
            Self::Held { .. } | Self::Preferred { .. } => return None,
        })
    }
}
