//! The events of a battle, with the dice that decided them.

use serde::Serialize;

use super::terrain::Terrain;
use super::troops::Formation;
use super::unit::UnitTag;
use crate::dice::{Dice, DiceCall, Role};
use crate::rules::Place;
use crate::rules::geometry::{Inches, Pose, Range};
use crate::rules::seat::{ByColour, Colour};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum Event {
    Deployed {
        side: Colour,
        postings: Vec<Posting>,
    },
    Reserves {
        turn: u32,
        calls: Vec<Call>,
    },
    Marched {
        turn: u32,
        side: Colour,
        marches: Vec<March>,
        /// Whether the record says only where troops end, and not what stopped them.
        #[serde(skip)]
        is_plainly_recorded: bool,
    },
    Fired {
        volleys: Vec<Volley>,
        silences: Vec<Silence>,
    },
    Charged(Box<Charge>),
    Melee(Melee),
    Tested {
        unit: UnitTag,
        roll: Roll,
        retreat: Option<Retreat>,
    },
    Broke {
        unit: UnitTag,
        fled: u16,
        place: Place,
    },
    Taken {
        side: Colour,
        place: Named,
    },
    Nightfall {
        turn: u32,
        left: ByColour<(u32, u32)>,
    },
}

/// A unit or a place, for a report to name.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Named {
    pub name: String,
    /// A unit's.
    pub side: Option<Colour>,
    /// A place's.
    pub kind: Option<Terrain>,
}

/// One die, and the faces on which it succeeds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Roll {
    pub face: u16,
    pub least: u16,
    pub most: u16,
    pub passed: bool,
}

impl Roll {
    pub fn between(least: u16, most: u16, unit: &UnitTag, purpose: &'static str, dice: &mut dyn Dice) -> Self {
        dice.call(&|| unit.call(purpose, Role::Test).needing(least..=most));
        let face = dice.roll(6);
        Self { face, least, most, passed: (least..=most).contains(&face) }
    }
}

/// Several dice, of which a report gives only the sum.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct DiceRoll {
    pub faces: Vec<u16>,
    pub pips: u32,
}

impl DiceRoll {
    pub fn throw(count: u32, call: &dyn Fn() -> DiceCall, dice: &mut dyn Dice) -> Self {
        if count > 0 {
            dice.call(&|| call().dice(count as usize, 6));
        }
        let faces: Vec<_> = (0..count).map(|_| dice.roll(6)).collect();
        Self { pips: faces.iter().copied().map(u32::from).sum(), faces }
    }

    /// A half die is thrown last, and by itself.
    pub fn with_half_die(whole: u32, has_half_die: bool, call: &dyn Fn() -> DiceCall, dice: &mut dyn Dice) -> Self {
        let mut thrown = Self::throw(whole, call, dice);
        let half = Self::throw(has_half_die.into(), &|| DiceCall { purpose: "half_die", ..call() }, dice);
        thrown.faces.extend(half.faces);
        Self { pips: thrown.pips + half.pips, ..thrown }
    }

    pub fn at_least(&self, needs: u16) -> u32 {
        self.faces.iter().filter(|face| **face >= needs).count() as u32
    }
}

/// Where a unit has been deployed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Posting {
    pub unit: UnitTag,
    pub at: Pose,
    pub formation: Formation,
    pub ground: Option<Named>,
    pub wing: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Call {
    pub unit: UnitTag,
    pub roll: Option<Roll>,
    /// `None` if the die failed, or there was no room.
    pub arrived: Option<Pose>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct March {
    pub unit: UnitTag,
    pub distance: Inches,
    pub to: Pose,
    pub formed: Option<Formation>,
    /// The way that it now faces, if that has changed.
    pub faced: Option<&'static str>,
    /// What it last marched for.
    pub goal: Option<Named>,
    pub has_arrived: bool,
    pub is_charging: bool,
    pub is_retiring: bool,
    pub slowed_by: Option<Named>,
    pub hitch: Option<Hitch>,
    /// Its place, facing or formation.
    #[serde(skip)]
    pub has_changed: bool,
    /// Whether the enemy can see what it was making for: a place that it is now in, or the target of a charge.
    #[serde(skip)]
    pub is_goal_plain: bool,
    #[serde(skip)]
    pub trend: crate::rules::Heading,
    #[serde(skip)]
    pub wing: Place,
}

/// Why an order was not carried out in full.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "why", content = "it", rename_all = "snake_case")]
pub enum Hitch {
    Engaged,
    Rallying,
    /// A charge is upon it.
    Pinned(Named),
    Blocked(Named),
    /// By ground that it cannot enter.
    Barred(Named),
    Edge,
    NoRoomToForm(Formation),
    NoRoomToWheel,
    Gone(Named),
    Absent(Named),
    NoEnemy,
}

/// Why a unit cannot fire, or cannot at one target.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "why", content = "it", rename_all = "snake_case")]
pub enum Hindrance {
    Unarmed,
    Formation(Formation),
    Unlimbering,
    Moved,
    Charging,
    TooFew,
    Rallying,
    Engaged,
    TargetAbsent,
    TargetEngaged,
    Range,
    Arc,
    Screened(Named),
}

/// A unit that could not fire at the target that it was given.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Silence {
    pub unit: UnitTag,
    pub target: UnitTag,
    pub hindrance: Hindrance,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Volley {
    pub unit: UnitTag,
    pub target: UnitTag,
    pub range: Range,
    pub is_covered: bool,
    /// The dice to hit, if the variant throws any, and what each needed.
    pub aim: DiceRoll,
    pub needs: u16,
    /// The dice whose pips count. The last counts half if `has_half_die`.
    pub effect: DiceRoll,
    pub has_half_die: bool,
    /// The hundredths of the pips that tell, before cover and for cover.
    pub share: i64,
    pub shelter: i64,
    pub harm: Harm,
    pub place: Place,
}

/// What some hits came to.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Harm {
    pub hits: u32,
    pub saves: DiceRoll,
    pub saves_on: u16,
    pub saved: u32,
    pub fallen: u16,
    pub is_destroyed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Charge {
    pub unit: UnitTag,
    pub target: UnitTag,
    #[serde(rename = "upshot")]
    pub result: ChargeResult,
    pub gap: Range,
    pub nerve: Option<Roll>,
    pub canister: Option<Volley>,
    pub stand: Option<Roll>,
    pub retreat: Option<Retreat>,
    pub is_in_flank: bool,
    pub to: Pose,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChargeResult {
    Short,
    Balked,
    ShotDown,
    Home,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Retreat {
    pub unit: UnitTag,
    pub distance: Inches,
    pub to: Pose,
    /// Those who were driven off the table.
    pub fled: u16,
    pub is_trapped: bool,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Melee {
    /// The strongest of each side first.
    pub parties: ByColour<Vec<Combatant>>,
    pub throws: Throws,
    pub lost: ByColour<u16>,
    pub loser: Option<Colour>,
    pub retreats: Vec<Retreat>,
    pub place: Place,
    pub ground: Option<Named>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Combatant {
    pub unit: UnitTag,
    /// Those who fought, out of its whole strength.
    pub men: u16,
    pub strength: u16,
    pub is_outflanked: bool,
    pub harm: Harm,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "how", rename_all = "snake_case")]
pub enum Throws {
    /// A die a side, thrown again on a tie. Each side has its advantages by name, and their sum.
    Opposed {
        edges: ByColour<Vec<(&'static str, i32)>>,
        bonus: ByColour<i32>,
        rounds: Vec<ByColour<u16>>,
    },
    Paired {
        bouts: Vec<Bout>,
        margin: u16,
    },
    Pooled {
        points: ByColour<Inches>,
        dice: ByColour<DiceRoll>,
    },
}

/// Two units, man against man.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Bout {
    pub units: ByColour<UnitTag>,
    pub dice: ByColour<DiceRoll>,
    /// What each side adds to every die.
    pub bonus: ByColour<i32>,
    pub kills: ByColour<u32>,
}
