//! Gunfire and torpedoes: which weapons bear, what they need to hit, and the damage that they do.

use serde::Serialize;

use super::class::{Class, Weapon};
use super::sea::{CONTACT, Ground, Sea};
use super::ship::{Ship, ShipId, State};
use super::tables::{DamageTable, Harm};
use crate::dice::{Dice, DiceCall, Role};
use crate::rules::geometry::{Circle, Inches, Point, Pose, Quarter, Range, Segment};

/// Why a weapon cannot be used on a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hindrance {
    Beyond(Inches),
    Land,
    Ship(ShipId),
    Arc,
}

/// A target, as seen from one point of a ship's move.
pub struct Sight<'a> {
    class: &'a Class,
    from: Pose,
    target: Point,
    pub range: Range,
    screen: Option<Hindrance>,
}

impl<'a> Sight<'a> {
    pub fn new(sea: &'a Sea, firer: ShipId, from: Pose, target: ShipId) -> Self {
        let line = Segment(from.place, sea[target].pose.place);
        let is_land = sea.areas.iter().any(|area| area.ground == Ground::Land && area.outline.meets(line));
        // Two hulls touch at `CONTACT`, so one reaches half as far.
        let hull = |ship: &Ship| Circle { centre: ship.pose.place, radius: CONTACT.half() };
        let between = sea.present().find(|(id, ship)| *id != firer && *id != target && hull(ship).meets(line));
        let screen = if is_land { Some(Hindrance::Land) } else { between.map(|(id, _)| Hindrance::Ship(id)) };
        Self { class: &sea[firer].class, from, target: line.1, range: line.0.range_to(line.1), screen }
    }

    /// The least face that hits.
    pub fn needs(&self, weapon: Weapon) -> Result<u16, Hindrance> {
        let ranges = self.class.ranges(weapon);
        let needs = ranges.needs(self.range).ok_or(Hindrance::Beyond(ranges.longest()))?;
        let bears = weapon.arcs().iter().any(|quarter| self.from.has_in(*quarter, self.target));
        match self.screen {
            Some(screen) => Err(screen),
            None if bears => Ok(needs),
            None => Err(Hindrance::Arc),
        }
    }

    /// Those of `weapons` that can be used, and what the first of them needs; or why none can.
    pub fn bearing(&self, weapons: &[Weapon]) -> Result<(Vec<Weapon>, u16), Hindrance> {
        let usable: Vec<_> = weapons.iter().copied().filter(|weapon| self.needs(*weapon).is_ok()).collect();
        let needs = self.needs(*usable.first().or(weapons.first()).ok_or(Hindrance::Arc)?)?;
        Ok((usable, needs))
    }

    /// Two, if the target is on their boundary.
    pub fn quarters(&self) -> Vec<Quarter> {
        Quarter::ALL.into_iter().filter(|quarter| self.from.has_in(*quarter, self.target)).take(2).collect()
    }
}

/// Whether a ship has any shot from where she lies.
pub fn has_target(sea: &Sea, id: ShipId) -> bool {
    let mut sights = sea.fleet(!sea[id].side).map(|(enemy, _)| Sight::new(sea, id, sea[id].pose, enemy));
    sights.any(|sight| sea[id].weapons().any(|weapon| sight.needs(weapon).is_ok()))
}

/// Whether some enemy has a shot at this ship from where he lies.
pub fn is_under_guns(sea: &Sea, id: ShipId) -> bool {
    sea.fleet(!sea[id].side).any(|(enemy, ship)| {
        let sight = Sight::new(sea, enemy, ship.pose, id);
        ship.weapons().any(|weapon| sight.needs(weapon).is_ok())
    })
}

/// The chance of at least one hit. A test holds it against the dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Odds {
    pub chances: u32,
    pub out_of: u32,
}

impl Odds {
    pub fn of(dice: usize, needs: u16) -> Self {
        let throws = |faces: u16| u32::from(faces).pow(dice as u32);
        Self { chances: throws(6) - throws(needs - 1), out_of: throws(6) }
    }
}

/// One result on a damage sheet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Wound {
    /// `None` for a torpedo's own hole, which needs no die.
    pub face: Option<u16>,
    pub part: Harm,
    pub weapon: Option<Weapon>,
    /// The face and the sides of the die that chose the weapon, if there was a choice.
    pub lot: Option<[u16; 2]>,
    /// The die did nothing, or there was nothing of the kind left to destroy.
    pub is_idle: bool,
}

/// Throws for the damage of some hits, for as long as the target floats.
pub fn strike(
    target: &mut Ship,
    firer: &Class,
    by_torpedo: bool,
    hits: usize,
    table: DamageTable,
    dice: &mut dyn Dice,
) -> Vec<Wound> {
    let mut wounds = Vec::new();
    if by_torpedo && hits > 0 {
        wounds.push(wound(target, Harm::Waterline, dice));
    }
    for _ in 0..hits * firer.dice_against(&target.class) {
        if target.state == State::Sunk {
            break;
        }
        dice.call(&|| DiceCall::new("damage", Role::Test).by(target.side.name(), [&target.name]));
        let face = dice.roll(6);
        let part = table.0[usize::from(face - 1)];
        wounds.push(Wound { face: Some(face), ..wound(target, part, dice) });
    }
    wounds
}

fn wound(ship: &mut Ship, part: Harm, dice: &mut dyn Dice) -> Wound {
    let mut wound = Wound { face: None, part, weapon: None, lot: None, is_idle: false };
    match part {
        Harm::Waterline => ship.hole(),
        Harm::Magazine => ship.state = State::Sunk,
        Harm::Nothing => wound.is_idle = true,
        Harm::Bridge => ship.damage.bridge = ship.damage.bridge.saturating_add(1),
        Harm::Engine if ship.speed() == Inches::ZERO => wound.is_idle = true,
        Harm::Engine => ship.damage.engine += 1,
        Harm::Turret => {
            let sides = ship.weapons().count() as u16;
            wound.lot = (sides > 1).then(|| {
                dice.call(&|| DiceCall::new("turret", Role::Test).by(ship.side.name(), [&ship.name]).dice(1, sides));
                [dice.roll(sides), sides]
            });
            wound.weapon = ship.weapons().nth(wound.lot.map_or(0, |[face, _]| usize::from(face - 1)));
            match wound.weapon {
                Some(weapon) => ship.damage.lose(weapon),
                None => wound.is_idle = true,
            }
        }
    }
    wound
}
