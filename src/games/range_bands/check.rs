//! Checks that an order is legal, and works out which units it means.

use std::borrow::Cow;
use std::fmt;

use super::ground::{self, Figures, Zone};
use super::order::{CarryOn, Command, Order, Stance, Who};
use super::position::RangeBands;
use crate::reason::{Reason, closest_match, reason};
use crate::rules::seat::Colour;

#[derive(Clone, Debug)]
pub struct Legal {
    order: Order,
    side: Colour,
    posted: Vec<(usize, Figures)>,
    stances: Vec<Given<Stance>>,
    targets: Vec<Given<Option<usize>>>,
    pub shifts: Vec<Shift>,
}

/// A standing order for one unit, and how particular the command was that gave it.
#[derive(Clone, Debug)]
struct Given<T> {
    unit: usize,
    precedence: u8,
    order: T,
}

/// An attacking unit, or one defending figure, goes to the next zone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shift {
    pub unit: usize,
    pub from: Zone,
    pub to: Zone,
}

impl fmt::Display for Legal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.order.fmt(f)
    }
}

impl RangeBands {
    pub(super) fn check_order(&self, side: Colour, order: &Order) -> Result<Legal, Reason> {
        // A deployment that was taken for prose must not be replaced without a word.
        if !self.deployed[side] && !order.deploy && order.carry_on.is_none() {
            return Err(reason!("range-bands.deploy_first"));
        }
        let legal = self.resolve(side, order)?;
        if side == self.defender && !self.deployed[side] && !legal.shifts.is_empty() {
            return Err(reason!("range-bands.shift_too_soon", at = "shift"));
        }
        Ok(legal)
    }

    pub(super) fn resolve(&self, side: Colour, order: &Order) -> Result<Legal, Reason> {
        if order.deploy && self.deployed[side] {
            return Err(reason!("range-bands.already_deployed"));
        }
        let mut legal = Legal {
            order: order.clone(),
            side,
            posted: Vec::new(),
            stances: Vec::new(),
            targets: Vec::new(),
            shifts: Vec::new(),
        };
        let mut game = Cow::Borrowed(self);
        if !order.postings.is_empty() {
            legal.posted = self.check_deployment(side, &order.postings)?;
            game.to_mut().store_orders(&legal);
        }
        let mut commands: Vec<_> = order.commands.iter().collect();
        commands.sort_by_key(|(who, _)| std::cmp::Reverse(who.precedence()));
        for (who, command) in commands {
            game.add_command(&mut legal, who, command)?;
        }
        Ok(legal)
    }

    /// Takes up the deployment and the standing orders. The shifts are for the move.
    pub(super) fn store_orders(&mut self, legal: &Legal) {
        for (unit, figures) in &legal.posted {
            self.units[*unit].figures = *figures;
        }
        for given in &legal.stances {
            self.units[given.unit].stance = given.order;
        }
        for given in &legal.targets {
            self.units[given.unit].target = given.order;
        }
        match legal.order.carry_on {
            Some(CarryOn::Turns(turns)) => self.unasked_until[legal.side] = self.turn.saturating_add(turns),
            Some(CarryOn::ToEnd) => self.unasked_until[legal.side] = u8::MAX,
            _ => {}
        }
    }

    /// A unit that is on the field, and of `side` if that is given.
    pub(super) fn unit_named(&self, at: &str, side: Option<Colour>) -> Result<usize, Reason> {
        let Some((index, unit)) = self.units.iter().enumerate().find(|(_, unit)| unit.answers_to(at)) else {
            let fit =
                self.units.iter().filter(|unit| unit.strength() > 0 && side.is_none_or(|side| side == unit.side()));
            let known: Vec<_> = fit.map(|unit| unit.tag.name.as_str()).collect();
            return Err(reason!("range-bands.unknown_unit", at, likely = closest_match(at, known.clone()), known));
        };
        if let Some(side) = side
            && side != unit.side()
        {
            return Err(reason!("range-bands.not_yours", at, unit = unit.tag, side));
        }
        if unit.strength() == 0 {
            return Err(reason!("range-bands.unit_gone", at, unit = unit.tag.name));
        }
        Ok(index)
    }

    fn add_command(&self, legal: &mut Legal, who: &Who, command: &Command) -> Result<(), Reason> {
        let units = self.addressed(legal.side, who)?;
        match command {
            Command::Stance(stance) => {
                // An order to many is good if any one of them can obey it.
                let can_any_obey = units.iter().any(|unit| self.check_stance(*unit, *stance).is_ok());
                if !can_any_obey && let Some(first) = units.first() {
                    self.check_stance(*first, *stance)?;
                }
                for unit in units {
                    self.give(&mut legal.stances, unit, who, *stance)?;
                }
            }
            Command::FireAt(name) => {
                let target = name.as_deref().map(|name| self.target_named(name, legal.side)).transpose()?;
                let are_unarmed = units.iter().all(|unit| self.units[*unit].weapon.reach() == 0);
                if are_unarmed && let Some(unit) = units.first() {
                    return Err(reason!("range-bands.nothing_to_fire", unit = self.units[*unit].tag.name));
                }
                for unit in units {
                    self.give(&mut legal.targets, unit, who, target)?;
                }
            }
            Command::Shift { from, to } => {
                let [unit] = units[..] else { return Err(reason!("range-bands.shift_whom")) };
                let from = match (from, who) {
                    (Some(zone), _) | (None, Who::Zone(zone)) => *zone,
                    (None, _) => self.origin(unit, *to)?,
                };
                let shift = Shift { unit, from, to: *to };
                self.check_shift(shift)?;
                if legal.shifts.iter().any(|earlier| earlier.from == shift.from) {
                    return Err(reason!(
                        "range-bands.one_shift",
                        zone = shift.from,
                        defending = legal.side == self.defender
                    ));
                }
                legal.shifts.push(shift);
            }
        }
        Ok(())
    }

    fn addressed(&self, side: Colour, who: &Who) -> Result<Vec<usize>, Reason> {
        match who {
            Who::All => Ok(self.indices(side)),
            Who::Unit(name) => Ok(vec![self.unit_named(name, Some(side))?]),
            Who::Zone(zone) => {
                self.ground.require_zone(*zone)?;
                let units: Vec<_> = self.force_in(side, *zone).map(|(index, _)| index).collect();
                if units.is_empty() { Err(reason!("range-bands.nobody_there", at = zone)) } else { Ok(units) }
            }
        }
    }

    /// Commands are taken most particular first, so a later one can only clash or give way.
    fn give<T: PartialEq>(&self, given: &mut Vec<Given<T>>, unit: usize, who: &Who, order: T) -> Result<(), Reason> {
        match given.iter().find(|earlier| earlier.unit == unit) {
            Some(earlier) if earlier.precedence == who.precedence() && earlier.order != order => {
                return Err(reason!("range-bands.two_orders", at = who.to_string(), unit = self.units[unit].tag.name));
            }
            Some(_) => {}
            None => given.push(Given { unit, precedence: who.precedence(), order }),
        }
        Ok(())
    }

    fn target_named(&self, at: &str, side: Colour) -> Result<usize, Reason> {
        match self.units.iter().find(|unit| unit.answers_to(at) && unit.side() == side) {
            Some(friend) => Err(reason!("range-bands.friendly_fire", at, unit = friend.tag.name)),
            None => self.unit_named(at, Some(!side)),
        }
    }

    /// A standing order may wait for its chance, so only one that makes no sense is refused.
    fn check_stance(&self, index: usize, stance: Stance) -> Result<(), Reason> {
        let unit = &self.units[index];
        let defends = self.defends(unit);
        let name = &unit.tag.name;
        let band = unit.band;
        match stance {
            Stance::Advance(Some(halt)) | Stance::Retreat(Some(halt)) => {
                ground::require_band(halt, self.ground.bands(defends))?;
                let advancing = matches!(stance, Stance::Advance(_));
                if halt != band && ((halt - band).signum() == self.forward(unit)) != advancing {
                    return Err(reason!("range-bands.wrong_way", at = halt.to_string(), unit = name, band, advancing));
                }
                Ok(())
            }
            Stance::Retreat(None) if !self.can_retreat(unit) => Err(reason!("range-bands.no_room", unit = name, band)),
            _ => Ok(()),
        }
    }

    /// The zone that a shift must be from, where the order does not say.
    fn origin(&self, index: usize, to: Zone) -> Result<Zone, Reason> {
        let unit = &self.units[index];
        let beside: Vec<_> = unit.figures.zones().filter(|zone| zone.adjoins(to)).collect();
        match beside[..] {
            [] => Ok(unit.figures.zones().find(|zone| *zone != to).unwrap_or(to)),
            [only] => Ok(only),
            _ => Err(reason!("range-bands.shift_whence", unit = unit.tag.name, beside, to)),
        }
    }

    pub(super) fn check_shift(&self, Shift { unit, from, to }: Shift) -> Result<(), Reason> {
        let unit = &self.units[unit];
        let name = &unit.tag.name;
        self.ground.require_zone(to)?;
        if unit.figures[from] == 0 {
            return Err(reason!("range-bands.not_in_zone", at = from, unit = name));
        }
        if !from.adjoins(to) {
            let beside: Vec<_> = self.ground.neighbours(from).collect();
            return Err(reason!("range-bands.not_adjacent", at = to, unit = name, from, beside));
        }
        if !self.defends(unit) && self.figures_in(self.defender, from) > 0 {
            return Err(reason!("range-bands.zone_not_clear", unit = name, from));
        }
        if self.defends(unit) && self.force_in(!self.defender, to).any(|(_, enemy)| enemy.band <= unit.band) {
            return Err(reason!("range-bands.zone_overrun", at = to, band = unit.band));
        }
        Ok(())
    }

    /// Every shift that a side might order now.
    pub(super) fn open_shifts(&self, side: Colour) -> impl Iterator<Item = Shift> {
        let starts = self.force(side).flat_map(|(unit, body)| body.figures.zones().map(move |from| (unit, from)));
        let shifts =
            starts.flat_map(|(unit, from)| self.ground.neighbours(from).map(move |to| Shift { unit, from, to }));
        shifts.filter(|shift| self.check_shift(*shift).is_ok())
    }
}
