//! What a hidden order is seen to do: where units end, and who charges and fires at whom. It is enough to play the
//! turn by, so a record can be followed before its orders are opened. Records hold its spelling, which must not change.

use super::position::Battle;
use super::troops::Formation;
use super::unit::{MOVE, State, UnitId};
use crate::rules::geometry::{Heading, Inches, Point, Pose};
use crate::rules::reserved_names::spelling;

const NOTHING: &str = "nothing";

#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    At(Pose, Formation),
    /// A general and his escort.
    With(UnitId),
    /// Out of [`MOVE`].
    Spends(i64),
    Unlimbers,
    Charges(UnitId),
    /// Where it is not at the nearest enemy.
    FiresAt(UnitId),
    HoldsFire,
}

#[derive(Clone, Default, PartialEq)]
pub struct Outward(pub Vec<(UnitId, Sight)>);

impl Outward {
    /// What is to be seen of the step from one position to the next, in which no die was thrown.
    pub fn between(before: &Battle, after: &Battle) -> Self {
        let is_turn_whole = after.is_turn_whole();
        let mut sights = Vec::new();
        for (id, (was, unit)) in before.units.iter().zip(&after.units).enumerate() {
            let has_moved_now = after.has_moved(unit.side()) && !before.has_moved(unit.side());
            if unit.state != State::Present || !(has_moved_now || is_turn_whole) {
                continue;
            }
            let has_changed = unit.is_general() || unit.pose != was.pose || unit.drill != was.drill;
            let place = unit.escort.map_or(Sight::At(unit.pose, unit.formation()), Sight::With);
            let spent = unit.this_turn.spent;
            let all = [
                (has_moved_now && has_changed).then_some(place),
                (spent > 0 && !unit.is_general()).then_some(Sight::Spends(spent)),
                (unit.this_turn.has_unlimbered && !unit.formation().is_of_march()).then_some(Sight::Unlimbers),
                after.plain_quarry(id).map(Sight::Charges),
                is_turn_whole.then(|| fire(after, id)).flatten(),
            ];
            sights.extend(all.into_iter().flatten().map(|sight| (id, sight)));
        }
        Self(sights)
    }

    /// `None` unless the text is just what [`Outward::spelt`] writes of units that are on the table.
    pub fn parse(battle: &Battle, text: &str) -> Option<Self> {
        if text == NOTHING {
            return Some(Self::default());
        }
        let named = |name: &str| {
            battle.units.iter().position(|it| it.state == State::Present && spelling(&it.tag.name) == name)
        };
        let sight = |text: &str| {
            let words: Vec<_> = text.split(' ').collect();
            let id = named(words[0])?;
            let unit = &battle.units[id];
            let other = |name, is_enemy| {
                named(name)
                    .filter(|other| !battle.units[*other].is_general() && battle.are_enemies(id, *other) == is_enemy)
            };
            let sight = match words[1..] {
                ["at", x, y, heading, formation] => {
                    let place = Point { x: Inches::from_decimal(x)?, y: Inches::from_decimal(y)? };
                    let drill = unit.troops.drills.iter().find(|drill| drill.formation.name() == formation)?;
                    Sight::At(Pose { place, heading: Heading::parse(heading).ok()?.1 }, drill.formation)
                }
                ["with", escort] if unit.is_general() => Sight::With(other(escort, false)?),
                ["spends", spent] => Sight::Spends(spent.parse().ok().filter(|spent| (1..=MOVE).contains(spent))?),
                ["unlimbers"] => Sight::Unlimbers,
                ["charges", target] if unit.tag.arm.can_charge() => Sight::Charges(other(target, true)?),
                ["fires", "at", target] => Sight::FiresAt(other(target, true)?),
                ["holds", "fire"] => Sight::HoldsFire,
                _ => return None,
            };
            Some((id, sight))
        };
        let outward = Self(text.split(", ").map(sight).collect::<Option<_>>()?);
        (outward.spelt(battle) == text).then_some(outward)
    }

    pub fn spelt(&self, battle: &Battle) -> String {
        let name = |id: UnitId| spelling(&battle.units[id].tag.name);
        let words = |&(id, sight): &(UnitId, Sight)| match sight {
            Sight::At(pose, formation) => {
                format!("{} at {} {} {}", name(id), pose.place, pose.heading, formation.name())
            }
            Sight::With(escort) => format!("{} with {}", name(id), name(escort)),
            Sight::Spends(spent) => format!("{} spends {spent}", name(id)),
            Sight::Unlimbers => format!("{} unlimbers", name(id)),
            Sight::Charges(target) => format!("{} charges {}", name(id), name(target)),
            Sight::FiresAt(target) => format!("{} fires at {}", name(id), name(target)),
            Sight::HoldsFire => format!("{} holds fire", name(id)),
        };
        if self.0.is_empty() { NOTHING.to_owned() } else { self.0.iter().map(words).collect::<Vec<_>>().join(", ") }
    }
}

/// `None` if the unit does what it would with no orders.
fn fire(battle: &Battle, id: UnitId) -> Option<Sight> {
    let mut unbidden = battle.clone();
    unbidden.forget_orders(id);
    let [target, usual] = [battle, &unbidden].map(|battle| battle.shot_of(id).map(|shot| shot.target));
    (target != usual).then(|| target.map_or(Sight::HoldsFire, Sight::FiresAt))
}
