//! The umpire's units, and what each player has been shown of them.

use serde::{Deserialize, Serialize};

use super::participants::plain;
use crate::reason::{Reason, closest_match, reason};

const MOST_UNITS: usize = 200;

/// What is said of a unit. In a change, whatever is left out stays as it was.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UnitDetails {
    pub side: Option<String>,
    /// What it is shown as, in place of its name.
    pub called: Option<String>,
    pub place: Option<String>,
    pub strength: Option<String>,
    /// Empty for none.
    pub state: Option<String>,
    /// How long the state lasts.
    pub moves: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    name: String,
    /// The name as it is compared.
    key: String,
    details: UnitDetails,
    /// The last turn of its state.
    until: Option<u32>,
    /// The turn in which this was said of it.
    as_of: u32,
}

/// The true units, or one player's knowledge of them.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Units(Vec<Unit>);

/// How far the game has gone.
#[derive(Clone, Copy)]
pub struct GameTime {
    pub turn: u32,
    /// The turns whose orders are closed.
    pub played: u32,
}

/// A unit as it is read. It has no name but the one that it was shown by.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct UnitReport {
    name: String,
    side: Option<String>,
    place: Option<String>,
    strength: Option<String>,
    state: Option<String>,
    moves_left: Option<u32>,
    as_of: u32,
}

impl Unit {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn side(&self) -> Option<&str> {
        self.details.side.as_deref()
    }

    /// As it is now, or as the umpire would have it seem.
    pub fn shown(&self, disguise: Option<&UnitDetails>, time: GameTime) -> Self {
        let Some(disguise) = disguise else { return Self { as_of: time.turn, ..self.clone() } };
        let mut seeming = Self { name: self.name.clone(), key: self.key.clone(), ..Self::default() };
        seeming.change(disguise, time);
        seeming
    }

    pub fn line(&self, time: GameTime) -> UnitReport {
        let UnitDetails { side, called, place, strength, state, .. } = self.details.clone();
        let state = state.filter(|state| !state.is_empty() && self.until.is_none_or(|until| time.turn <= until));
        let moves_left = self.until.filter(|_| state.is_some()).map(|until| until.saturating_sub(time.played));
        UnitReport {
            name: called.unwrap_or_else(|| self.name.clone()),
            side,
            place,
            strength,
            state,
            moves_left,
            as_of: self.as_of,
        }
    }

    fn change(&mut self, changes: &UnitDetails, time: GameTime) {
        let old = &mut self.details;
        for (old, new) in [
            (&mut old.side, &changes.side),
            (&mut old.called, &changes.called),
            (&mut old.place, &changes.place),
            (&mut old.strength, &changes.strength),
            (&mut old.state, &changes.state),
        ] {
            *old = new.clone().or(old.take());
        }
        if changes.state.is_some() {
            self.until = changes.moves.map(|moves| time.played + moves);
        }
        self.as_of = time.turn;
    }
}

impl UnitReport {
    /// Whether two accounts of a unit agree, whenever each was given.
    pub fn agrees_with(&self, other: &Self) -> bool {
        *self == Self { as_of: self.as_of, ..other.clone() }
    }
}

impl Units {
    pub fn units(&self) -> &[Unit] {
        &self.0
    }

    pub fn get(&self, name: &str) -> Option<&Unit> {
        self.place_of(name).map(|place| &self.0[place])
    }

    pub fn find(&self, at: &str) -> Result<&Unit, Reason> {
        let names = self.0.iter().map(Unit::name);
        self.get(at).ok_or_else(|| reason!("free.unknown_unit", at, likely = closest_match(at, names)))
    }

    /// A new unit needs a side, so that a slip in a name does not raise one.
    pub fn allow(&self, at: &str, changes: &UnitDetails) -> Result<(), Reason> {
        if changes.called.is_some() {
            return Err(reason!("free.called_in_show"));
        }
        match self.get(at) {
            Some(_) => Ok(()),
            None if changes.side.is_none() => {
                Err(reason!("free.whose_unit", at, likely = closest_match(at, self.0.iter().map(Unit::name))))
            }
            None if self.0.len() >= MOST_UNITS => Err(reason!("free.too_many_units", most = MOST_UNITS)),
            None => Ok(()),
        }
    }

    pub fn change(&mut self, name: &str, changes: &UnitDetails, time: GameTime) -> UnitReport {
        let mut unit = self.get(name).cloned().unwrap_or_else(|| Unit {
            name: name.to_owned(),
            key: plain(name),
            ..Unit::default()
        });
        unit.change(changes, time);
        let line = unit.line(time);
        self.put(unit);
        line
    }

    pub fn put(&mut self, unit: Unit) {
        match self.place_of(&unit.name) {
            Some(place) => self.0[place] = unit,
            None => self.0.push(unit),
        }
    }

    /// A courier's news does not displace what has been seen since he set out.
    pub fn learn(&mut self, unit: Unit) {
        if self.get(&unit.name).is_none_or(|known| known.as_of <= unit.as_of) {
            self.put(unit);
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<Unit> {
        self.place_of(name).map(|place| self.0.remove(place))
    }

    pub fn lines(&self, time: GameTime) -> Vec<UnitReport> {
        self.0.iter().map(|unit| unit.line(time)).collect()
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        let key = plain(name);
        self.0.iter().position(|unit| unit.key == key)
    }
}
