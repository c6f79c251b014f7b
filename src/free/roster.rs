//! The umpire's units, and what each player has been shown of them.

use serde::{Deserialize, Serialize};

use super::cast::plain;
use crate::reason::{Reason, likeliest, reason};

const MOST_UNITS: usize = 200;

/// What is said of a unit. In a change, whatever is left out stays as it was.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Particulars {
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
    particulars: Particulars,
    /// The last turn of its state.
    until: Option<u32>,
    /// The turn in which this was said of it.
    as_of: u32,
}

/// The true units, or one player's picture of them.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Roster(Vec<Unit>);

/// How far the game has gone.
#[derive(Clone, Copy)]
pub struct Hour {
    pub turn: u32,
    /// The turns whose orders are closed.
    pub played: u32,
}

/// A unit as it is read. It has no name but the one that it was shown by.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Line {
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
        self.particulars.side.as_deref()
    }

    /// As it is now, or as the umpire would have it seem.
    pub fn shown(&self, guise: Option<&Particulars>, hour: Hour) -> Self {
        let Some(guise) = guise else { return Self { as_of: hour.turn, ..self.clone() } };
        let mut seeming = Self { name: self.name.clone(), key: self.key.clone(), ..Self::default() };
        seeming.change(guise, hour);
        seeming
    }

    pub fn line(&self, hour: Hour) -> Line {
        let Particulars { side, called, place, strength, state, .. } = self.particulars.clone();
        let state = state.filter(|state| !state.is_empty() && self.until.is_none_or(|until| hour.turn <= until));
        let moves_left = self.until.filter(|_| state.is_some()).map(|until| until.saturating_sub(hour.played));
        Line {
            name: called.unwrap_or_else(|| self.name.clone()),
            side,
            place,
            strength,
            state,
            moves_left,
            as_of: self.as_of,
        }
    }

    fn change(&mut self, news: &Particulars, hour: Hour) {
        let old = &mut self.particulars;
        for (old, new) in [
            (&mut old.side, &news.side),
            (&mut old.called, &news.called),
            (&mut old.place, &news.place),
            (&mut old.strength, &news.strength),
            (&mut old.state, &news.state),
        ] {
            *old = new.clone().or(old.take());
        }
        if news.state.is_some() {
            self.until = news.moves.map(|moves| hour.played + moves);
        }
        self.as_of = hour.turn;
    }
}

impl Line {
    /// Whether two accounts of a unit agree, whenever each was given.
    pub fn agrees_with(&self, other: &Self) -> bool {
        *self == Self { as_of: self.as_of, ..other.clone() }
    }
}

impl Roster {
    pub fn units(&self) -> &[Unit] {
        &self.0
    }

    pub fn get(&self, name: &str) -> Option<&Unit> {
        self.place_of(name).map(|place| &self.0[place])
    }

    pub fn find(&self, at: &str) -> Result<&Unit, Reason> {
        let names = self.0.iter().map(Unit::name);
        self.get(at).ok_or_else(|| reason!("free.unknown_unit", at, likely = likeliest(at, names)))
    }

    /// A new unit needs a side, so that a slip in a name does not raise one.
    pub fn allow(&self, at: &str, news: &Particulars) -> Result<(), Reason> {
        match self.get(at) {
            _ if news.called.is_some() => Err(reason!("free.called_in_show")),
            Some(_) => Ok(()),
            None if news.side.is_none() => {
                Err(reason!("free.whose_unit", at, likely = likeliest(at, self.0.iter().map(Unit::name))))
            }
            None if self.0.len() >= MOST_UNITS => Err(reason!("free.too_many_units", most = MOST_UNITS)),
            None => Ok(()),
        }
    }

    pub fn change(&mut self, name: &str, news: &Particulars, hour: Hour) -> Line {
        let mut unit = self.get(name).cloned().unwrap_or_else(|| Unit {
            name: name.to_owned(),
            key: plain(name),
            ..Unit::default()
        });
        unit.change(news, hour);
        let line = unit.line(hour);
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

    pub fn lines(&self, hour: Hour) -> Vec<Line> {
        self.0.iter().map(|unit| unit.line(hour)).collect()
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        let key = plain(name);
        self.0.iter().position(|unit| unit.key == key)
    }
}
