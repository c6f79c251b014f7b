//! Working out an order's odds for `preview`. It is played on a copy of the game, with dice that have nothing to
//! do with the game's own.

use crate::dice::{Dice, Die, Digest, Stream};
use crate::engine::{CheckedOrder, GameState, Rehearsal};
use crate::judge::outputs::{Odds, Preview};
use crate::judge::state::{Forces, Losses};
use crate::notation::InputError;
use crate::rules::Seat;

/// Every fall of the dice is tried, if there is time for it and none is rarer than this.
const RAREST: f64 = 1e-4;
/// Otherwise so many are drawn, or fewer if they need more time, or more dice than this in all.
const SAMPLES: u32 = 1_000;
const MOST_DICE: usize = 100_000;

/// `checked` is what was `written`, as this seat's order.
pub fn preview(state: &GameState, seat: Seat, written: &str, checked: Result<CheckedOrder, InputError>) -> Preview {
    let verdict = checked.map(|checked| {
        let order = checked.to_string();
        let odds = match checked {
            CheckedOrder::Open(_) => Simulation::new(state, seat, &order).and_then(|simulation| simulation.odds()),
            // What comes of it depends on the other side's secrets.
            CheckedOrder::Sealed(_) | CheckedOrder::Secret(_) => None,
        };
        (order, odds)
    });
    let warnings = match (&verdict, state.judged()) {
        (Ok((order, _)), Some(game)) => game.warnings(seat, order),
        _ => Vec::new(),
    };
    Preview { written: written.to_owned(), verdict, warnings }
}

/// The faces given, and then ones, or for a sample whatever its stream gives.
struct ScriptedDice<'a> {
    given: &'a [Die],
    stream: Option<Stream>,
    fallen: Vec<Die>,
}

impl Dice for ScriptedDice<'_> {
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

struct Simulation<'a> {
    rehearsal: Rehearsal<'a>,
    side: &'a str,
    before: Forces,
}

/// What came of playing the order once.
struct Trial {
    losses: Losses,
    /// `None` if the game goes on.
    has_won: Option<bool>,
    fallen: Vec<Die>,
}

impl<'a> Simulation<'a> {
    fn new(state: &'a GameState, seat: Seat, order: &str) -> Option<Self> {
        let side = state.side(seat);
        let game = state.judged()?;
        Some(Self { rehearsal: game.rehearsal(seat, order)?, side, before: Forces::of(&game.scene(), side) })
    }

    /// Counts through the falls as an odometer does. `None` if the order throws no dice.
    fn odds(&self) -> Option<Odds> {
        let rarest = RAREST.max(1.0 / f64::from(self.rehearsal.most));
        let mut odds = Odds::default();
        let mut faces = Vec::new();
        loop {
            let trial = self.play(&faces, None);
            if trial.fallen.is_empty() {
                return None;
            }
            let chance = chance(&trial.fallen);
            if chance < rarest {
                return Some(self.sampled_odds());
            }
            odds.add(trial.losses, trial.has_won, chance);
            faces = trial.fallen;
            while faces.pop_if(|die| die.face == die.sides).is_some() {}
            let Some(last) = faces.last_mut() else { return Some(odds) };
            last.face += 1;
        }
    }

    fn sampled_odds(&self) -> Odds {
        let mut trials = Vec::new();
        let mut dice = 0;
        while trials.len() < SAMPLES.min(self.rehearsal.most) as usize && dice < MOST_DICE {
            let seed = Digest::of_text(format_args!("preview {}", trials.len()));
            let trial = self.play(&[], Some(Stream::new(seed)));
            dice += trial.fallen.len();
            trials.push(trial);
        }
        let mut odds = Odds::default();
        odds.samples = Some(trials.len() as u32);
        for trial in &trials {
            odds.add(trial.losses, trial.has_won, 1.0 / trials.len() as f64);
        }
        odds
    }

    fn play(&self, given: &[Die], stream: Option<Stream>) -> Trial {
        let mut dice = ScriptedDice { given, stream, fallen: Vec::new() };
        let after = (self.rehearsal.play)(&mut dice);
        let losses = self.before.losses_until(Forces::of(&after, self.side));
        Trial { losses, has_won: after.is_won_by(self.side), fallen: dice.fallen }
    }
}
