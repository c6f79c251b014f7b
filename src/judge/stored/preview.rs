//! Whether an order is legal, and its odds. They are reckoned on a copy of the table, with dice that
//! have nothing to do with the game's.

use serde::Serialize;

use super::{Forces, Upshot};
use crate::dice::{Dice, Die, Digest, Stream};
use crate::engine::{Checked, GameState};
use crate::notation::InputError;
use crate::record::Ledger;
use crate::rules::{Rehearsal, Seat};

/// Every fall of the dice is tried, if there is time for it and none is rarer than this.
const RAREST: f64 = 1e-4;
/// Otherwise so many are drawn, or fewer if they need more time, or more dice than this in all.
const SAMPLES: u32 = 1_000;
const MOST_DICE: usize = 100_000;

pub struct Preview {
    pub written: String,
    /// The canonical spelling, and the odds of an order that throws dice.
    pub verdict: Result<(String, Option<Odds>), InputError>,
}

#[derive(Default, Serialize)]
pub struct Odds {
    /// How many falls were drawn; `None` if the figures are exact.
    samples: Option<u32>,
    /// Chances, from 0 to 1.
    slain: f64,
    hit: f64,
    lost: f64,
    victory: f64,
    defeat: f64,
    /// Figures that fall on average: the enemy's, and one's own.
    mean_slain: f64,
    mean_lost: f64,
}

/// The faces given, and then ones, or for a sample whatever its stream gives.
struct Trial<'a> {
    given: &'a [Die],
    stream: Option<Stream>,
    fallen: Vec<Die>,
}

impl Dice for Trial<'_> {
    fn roll(&mut self, sides: u16) -> u16 {
        // A rule may throw again on a tie, for ever if the faces never change.
        if self.stream.is_none() && chance(&self.fallen) < RAREST {
            self.stream = Some(Stream::new(Digest::default()));
        }
        let given = self.given.get(self.fallen.len()).map_or(1, |die| die.face);
        let face = self.stream.as_mut().map_or(given, |stream| stream.roll(sides));
        self.fallen.push(Die { sides, face });
        face
    }
}

fn chance(dice: &[Die]) -> f64 {
    dice.iter().map(|die| 1.0 / f64::from(die.sides)).product()
}

impl Preview {
    pub(in crate::judge) fn of(ledger: &Ledger, seat: Seat, written: &str) -> Self {
        let verdict = ledger.check(seat, written).map(|checked| match checked {
            Checked::Open(order) => {
                let odds = Reckoning::new(ledger.state(), seat, &order).and_then(|it| it.odds());
                (order, odds)
            }
            // What comes of it depends on the other side's secret.
            Checked::Secret(order) => (order, None),
        });
        Self { written: written.to_owned(), verdict }
    }
}

struct Reckoning<'a> {
    rehearsal: Rehearsal<'a>,
    side: &'a str,
    before: Forces,
}

impl<'a> Reckoning<'a> {
    fn new(table: &'a GameState, seat: Seat, order: &str) -> Option<Self> {
        let side = table.side(seat);
        Some(Self { rehearsal: table.rehearsal(seat, order)?, side, before: Forces::of(&table.scene(), side) })
    }

    /// Counts through the falls as an odometer does.
    fn odds(&self) -> Option<Odds> {
        let (mut odds, mut given) = (Odds::default(), Vec::new());
        loop {
            let (outcome, mut fallen) = self.play(&given, None);
            match chance(&fallen) {
                _ if fallen.is_empty() => return None,
                chance if chance < RAREST.max(1.0 / f64::from(self.rehearsal.most)) => return Some(self.sampled()),
                chance => odds.add(outcome, chance),
            }
            while fallen.pop_if(|die| die.face == die.sides).is_some() {}
            let Some(last) = fallen.last_mut() else { return Some(odds) };
            last.face += 1;
            given = fallen;
        }
    }

    fn sampled(&self) -> Odds {
        let (mut outcomes, mut dice) = (Vec::new(), 0);
        while outcomes.len() < SAMPLES.min(self.rehearsal.most) as usize && dice < MOST_DICE {
            let seed = Digest::of_text(format_args!("preview {}", outcomes.len()));
            let (outcome, fallen) = self.play(&[], Some(Stream::new(seed)));
            dice += fallen.len();
            outcomes.push(outcome);
        }
        let mut odds = Odds { samples: Some(outcomes.len() as u32), ..Odds::default() };
        outcomes.iter().for_each(|outcome| odds.add(*outcome, 1.0 / outcomes.len() as f64));
        odds
    }

    /// Gives what came of it and whether it won or lost the game, and the dice that fell.
    fn play(&self, given: &[Die], stream: Option<Stream>) -> ((Upshot, Option<bool>), Vec<Die>) {
        let mut trial = Trial { given, stream, fallen: Vec::new() };
        let after = (self.rehearsal.play)(&mut trial);
        let upshot = self.before.upshot(Forces::of(&after, self.side));
        ((upshot, after.is_won_by(self.side)), trial.fallen)
    }
}

impl Odds {
    fn add(&mut self, (upshot, has_won): (Upshot, Option<bool>), chance: f64) {
        let share = |is_so: bool| if is_so { chance } else { 0.0 };
        self.slain += share(upshot.slain > 0);
        self.hit += share(upshot.is_hit);
        self.lost += share(upshot.lost > 0);
        self.victory += share(has_won == Some(true));
        self.defeat += share(has_won == Some(false));
        self.mean_slain += chance * f64::from(upshot.slain);
        self.mean_lost += chance * f64::from(upshot.lost);
    }
}
