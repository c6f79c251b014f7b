//! Finds faces for one step of a game that agree with all that was noted about it.
//!
//! Where only the losses are known it searches: it changes one throw at a time, and keeps what comes nearer.

use serde_json::{Value, json};

use super::note::{Note, Said};
use super::noted_dice::{Guesses, NotedDice, Source, highest_level};
use crate::dice::{Dice, DiceCall, Digest, Role, Stream};
use crate::engine::{GameState, StepLog};
use crate::reason::{Reason, reason};
use crate::record::Action;
use crate::rules::{Actor, Blow, Deed, Detail, Manner, RollCallEntry, correcting};

/// How often one step may be played out in a search.
const MOST_TRIALS: u32 = 6_000;
/// About how many throws are changed at random, when no single change comes nearer.
const SHAKEN: usize = 4;

/// A step that has yet to be played.
pub struct TableStep<'a> {
    pub state: &'a GameState,
    pub action: &'a Action,
    /// Whose order it is, if it is one.
    pub side: Option<&'a str>,
    pub notes: &'a [Note<'a>],
}

/// Faces for a step.
pub struct TableThrow {
    pub faces: Vec<u16>,
    /// Whether they are the very faces that fell.
    pub are_known: bool,
    /// Whether even the hits on a unit are made up, to fit its losses.
    pub are_hits_made_up: bool,
}

pub enum Trouble {
    /// With how many of its faces were given, and the throws before it.
    Missing { call: Box<DiceCall>, given: usize, earlier: Vec<DiceCall> },
    /// With the place of the note at fault.
    Wrong(usize, Reason),
}

/// The step as it went with some guesses.
struct Trial {
    faces: Vec<u16>,
    throws: Vec<(DiceCall, Source)>,
    fault: Option<(usize, Reason)>,
    unspent: Option<usize>,
    /// All but mishaps: a unit that breaks has not lost the men who run.
    blows: Vec<Blow>,
    /// How far its losses are from the outcome, and then how much else is amiss.
    error: (u32, usize),
}

impl TableStep<'_> {
    /// `trials_left` is for the whole file. With `asks_for_lots` no die may be left out, however seldom it is thrown.
    pub fn resolve(&self, trials_left: &mut u32, asks_for_lots: bool) -> Result<TableThrow, Trouble> {
        let roll_call = self.roll_call()?;
        let may_skip_lots = !asks_for_lots && self.notes.iter().any(|note| !matches!(note.said, Said::Faces(_)));
        let mut allowed = MOST_TRIALS.min(*trials_left);
        *trials_left -= allowed;
        let best = search(&mut allowed, |guesses| self.play(guesses, &roll_call, may_skip_lots));
        *trials_left += allowed;
        if best.error.0 > 0 && *trials_left == 0 {
            return Err(Trouble::Wrong(0, reason!("throwing.too_many_outcomes")));
        }
        self.check(&best)?;
        let is_guessed = best.throws.iter().any(|(_, source)| matches!(source, Source::Guess(..)));
        Ok(TableThrow {
            are_known: best.throws.iter().all(|(_, source)| *source == Source::Faces),
            are_hits_made_up: is_guessed && roll_call.iter().any(|entry| entry.figures > 1),
            faces: best.faces,
        })
    }

    /// Empty unless an outcome is given. Every name in one must be on it.
    fn roll_call(&self) -> Result<Vec<RollCallEntry>, Trouble> {
        let outcomes = || self.notes.iter().enumerate().filter(|(_, note)| note.said.is_outcome());
        let Some(game) = self.state.judged().filter(|_| outcomes().next().is_some()) else { return Ok(Vec::new()) };
        let roll_call = game.roll_call();
        for (index, note) in outcomes() {
            if let Some(name) = note.name.as_deref().filter(|name| !self.state.sides().contains(name)) {
                let names = roll_call.iter().map(|entry| entry.at.as_str());
                correcting::named(name, names).map_err(|reason| Trouble::Wrong(index, reason))?;
            }
        }
        Ok(roll_call)
    }

    fn play(&self, guesses: &Guesses, roll_call: &[RollCallEntry], may_skip_lots: bool) -> Trial {
        let mut dice = NotedDice::new(self.notes, guesses, may_skip_lots);
        let mut log = StepLog::new(if roll_call.is_empty() { Detail::Nothing } else { Detail::Story });
        let mut after = self.state.clone();
        self.action.clone().perform(&mut after, &mut dice, &mut log);
        let deeds = log.story.map(|story| story.deeds).unwrap_or_default();
        let blows = deeds.into_iter().filter_map(|deed| match deed {
            Deed::Blow(blow) if blow.manner != Manner::Mishap => Some(blow),
            _ => None,
        });
        let unspent: Vec<_> = dice.unspent().collect();
        let NotedDice { faces, throws, fault, .. } = dice;
        let mut trial =
            Trial { faces, throws, fault, unspent: unspent.first().copied(), blows: blows.collect(), error: (0, 0) };
        let missing = trial.throws.iter().filter(|(_, source)| matches!(source, Source::Missing(_))).count();
        let amiss = missing + unspent.len() + usize::from(trial.fault.is_some());
        trial.error = (self.distance(&trial, &after, roll_call), amiss);
        trial
    }

    /// In figures. Whoever is left out of an outcome has lost nobody, unless dice that were given say that he has.
    fn distance(&self, trial: &Trial, after: &GameState, roll_call: &[RollCallEntry]) -> u32 {
        let lost_by = |is_meant: &dyn Fn(&Actor) -> bool| -> u32 {
            trial.blows.iter().filter(|blow| is_meant(&blow.target)).map(|blow| blow.fallen).sum()
        };
        let winner = after.outcome().and_then(|outcome| outcome.winner);
        let mut distance = 0;
        for note in self.notes {
            let lost = lost_by(&|actor| self.is_about(note, actor, roll_call));
            distance += match note.said {
                Said::Loses(count) | Said::Kills(Some(count)) => lost.abs_diff(count.into()),
                Said::Dies => lost.abs_diff(entry_named(note, roll_call).map_or(1, |entry| entry.figures)),
                Said::Kills(None) => u32::from(lost == 0),
                Said::Wins => u32::from(winner.is_none() || winner.as_deref() != self.side_of(note, roll_call)),
                _ => 0,
            };
        }
        let is_at_risk = |entry: &&RollCallEntry| {
            let guessed = trial.throws.iter().filter(|(_, source)| matches!(source, Source::Guess(..)));
            guessed.map(|(call, _)| call).any(|call| {
                let is_thrower = match call.role {
                    Role::Save => call.who.contains(&entry.at),
                    // A piece may fight on another square than the one that it began on.
                    Role::Melee => call.who.contains(&entry.at) || !entry.actor.is_named,
                    Role::Shot | Role::Test | Role::Lot => false,
                };
                is_thrower || call.against.contains(&entry.at)
            })
        };
        for entry in roll_call.iter().filter(is_at_risk) {
            if !self.notes.iter().any(|note| self.is_about(note, &entry.actor, roll_call)) {
                distance += lost_by(&|actor| *actor == entry.actor);
            }
        }
        // A game is never won by a throw of which nothing was said.
        let is_won_by_a_throw = trial.blows.iter().any(|blow| blow.manner == Manner::Challenge && blow.is_final);
        let is_guessed = trial.throws.last().is_some_and(|(_, source)| matches!(source, Source::Guess(..)));
        distance + u32::from(is_won_by_a_throw && is_guessed && self.notes.iter().all(|note| note.said != Said::Wins))
    }

    /// Whether a note counts this actor's losses.
    fn is_about(&self, note: &Note, actor: &Actor, roll_call: &[RollCallEntry]) -> bool {
        let side = self.side_of(note, roll_call);
        match (&note.said, entry_named(note, roll_call)) {
            (Said::Loses(_) | Said::Dies, Some(entry)) => entry.actor == *actor,
            (Said::Loses(_) | Said::Dies, None) => side == Some(actor.side),
            (Said::Kills(_), _) => side != Some(actor.side),
            _ => false,
        }
    }

    fn side_of<'n>(&'n self, note: &'n Note, roll_call: &[RollCallEntry]) -> Option<&'n str> {
        entry_named(note, roll_call).map(|entry| entry.actor.side).or(note.name.as_deref()).or(self.side)
    }

    fn check(&self, trial: &Trial) -> Result<(), Trouble> {
        let calls = |throws: &[(DiceCall, Source)]| -> Vec<_> {
            throws.iter().map(|(call, _)| call.clone()).filter(|call| call.role != Role::Lot).collect()
        };
        let missing = trial.throws.iter().enumerate().find_map(|(place, (call, source))| match source {
            Source::Missing(given) => {
                let earlier = calls(&trial.throws[..place]);
                Some(Trouble::Missing { call: call.clone().into(), given: *given, earlier })
            }
            _ => None,
        });
        if let Some((index, reason)) = trial.fault.clone() {
            return Err(Trouble::Wrong(index, reason));
        }
        // A misspelt name leaves its dice missing too.
        let is_nobodys = |index: &usize| {
            let name = self.notes[*index].name.as_deref();
            name.is_some_and(|name| self.state.seat_named(name).is_none() && !self.is_on_the_field(name))
        };
        if let Some(missing) = missing.filter(|_| !trial.unspent.as_ref().is_some_and(is_nobodys)) {
            return Err(missing);
        }
        if let Some(index) = trial.unspent {
            return Err(Trouble::Wrong(index, self.why_unspent(&self.notes[index], trial, calls(&trial.throws))));
        }
        let Some(first_outcome) = self.notes.iter().position(|note| note.said.is_outcome()) else { return Ok(()) };
        if trial.error.0 > 0 {
            let reason =
                reason!("throwing.no_such_outcome", nearest = losses(&trial.blows), has_dice = !trial.faces.is_empty());
            return Err(Trouble::Wrong(first_outcome, reason));
        }
        self.require_plain_targets(trial)
    }

    fn is_on_the_field(&self, name: &str) -> bool {
        self.state
            .judged()
            .is_some_and(|game| game.roll_call().iter().any(|entry| correcting::is_same_name(&entry.at, name)))
    }

    fn why_unspent(&self, note: &Note, trial: &Trial, thrown: Vec<DiceCall>) -> Reason {
        let count = |note: &Note| match (&note.name, &note.said) {
            (None, Said::Faces(faces)) => Some(faces.len()),
            _ => None,
        };
        match self.notes.iter().map(count).sum::<Option<usize>>() {
            Some(given) => reason!("file.too_many_faces", given, needed = trial.faces.len()),
            None => reason!("throwing.unused", note = note.source, thrown),
        }
    }

    /// `kills` does not say which of several targets fell.
    fn require_plain_targets(&self, trial: &Trial) -> Result<(), Trouble> {
        let roll_call = self.roll_call()?;
        let is_guessed = trial.throws.iter().any(|(_, source)| matches!(source, Source::Guess(..)));
        for (index, note) in self.notes.iter().enumerate().filter(|_| is_guessed) {
            let is_target = |entry: &&RollCallEntry| {
                entry.figures > 0
                    && self.is_about(note, &entry.actor, &roll_call)
                    && trial.blows.iter().any(|blow| blow.target == entry.actor)
            };
            let targets: Vec<_> = roll_call.iter().filter(is_target).collect();
            let is_none_or_all = matches!(note.said, Said::Loses(count) | Said::Kills(Some(count))
                if count == 0 || u32::from(count) == targets.iter().map(|entry| entry.figures).sum::<u32>());
            let has_no_count =
                note.said == Said::Kills(None) || (note.said == Said::Dies && entry_named(note, &roll_call).is_none());
            let is_uncounted = has_no_count && targets.iter().any(|entry| entry.figures > 1);
            if (targets.len() > 1 && !is_none_or_all) || is_uncounted {
                let targets: Vec<_> = targets.iter().map(|entry| &entry.at).collect();
                return Err(Trouble::Wrong(index, reason!("throwing.which_target", targets)));
            }
        }
        Ok(())
    }
}

impl Trouble {
    /// With the place of the note that it is about, if it is about one.
    pub fn into_reason(self) -> (Option<usize>, Reason) {
        match self {
            Self::Missing { call, given, earlier } => (None, reason!("throwing.missing", call, given, earlier)),
            Self::Wrong(index, reason) => (Some(index), reason),
        }
    }
}

fn entry_named<'r>(note: &Note, roll_call: &'r [RollCallEntry]) -> Option<&'r RollCallEntry> {
    roll_call.iter().find(|entry| note.name.as_deref().is_some_and(|name| correcting::is_same_name(&entry.at, name)))
}

/// By unit, or for nameless pieces by side.
fn losses(blows: &[Blow]) -> Value {
    let mut lost = serde_json::Map::new();
    for Blow { target, fallen, .. } in blows.iter().filter(|blow| blow.fallen > 0) {
        let name = if target.is_named { target.id.as_str() } else { target.side };
        let count = lost.get(name).and_then(Value::as_u64).unwrap_or(0) + u64::from(*fallen);
        lost.insert(name.to_owned(), json!(count));
    }
    lost.into()
}

/// The best trial that was found. The first costs nothing of those `allowed`.
fn search(allowed: &mut u32, play: impl Fn(&Guesses) -> Trial) -> Trial {
    let mut best = climb(Guesses::new(), allowed, &play);
    let mut random = Stream::new(Digest::default());
    // Where only a test is missing, it is most likely the writer who has left it out.
    let mut tries_for_a_test = 0..3;
    let mut is_worth_another = |best: &Trial| {
        best.error.0 > 0 || best.unspent.is_some() || (best.error.1 > 0 && tries_for_a_test.next().is_some())
    };
    while *allowed > 0 && guessed(&best).next().is_some() && is_worth_another(&best) {
        // A few throws are changed at once, since one loss may have to move from fire to melee.
        let mut below = |limit: usize| usize::from(random.roll(256) - 1) * limit / 256;
        let count = guessed(&best).count();
        let mut shaken = |(key, level, most): (&str, usize, usize)| {
            (key.to_owned(), if below(count) < SHAKEN { below(most + 1) } else { level })
        };
        let start = guessed(&best).map(&mut shaken).collect();
        *allowed -= 1;
        let found = climb(start, allowed, &play);
        if found.error <= best.error {
            best = found;
        }
    }
    best
}

/// Goes on for as long as a change to one throw comes nearer.
fn climb(mut guesses: Guesses, allowed: &mut u32, play: &impl Fn(&Guesses) -> Trial) -> Trial {
    let mut best = play(&guesses);
    let mut place = 0;
    let mut since_better = 0;
    while best.error != (0, 0) && since_better < guessed(&best).count() {
        let Some((key, level, most)) = guessed(&best).cycle().nth(place) else { break };
        let key = key.to_owned();
        (place, since_better) = (place + 1, since_better + 1);
        for other in levels_near(level, most) {
            if *allowed == 0 || best.error == (0, 0) {
                return best;
            }
            *allowed -= 1;
            let mut changed = guesses.clone();
            changed.insert(key.clone(), other);
            let trial = play(&changed);
            if trial.error < best.error {
                (best, guesses, since_better) = (trial, changed, 0);
            }
        }
    }
    best
}

/// Each throw that was guessed: its key, its level and its highest level.
fn guessed(trial: &Trial) -> impl Iterator<Item = (&str, usize, usize)> + Clone {
    trial.throws.iter().filter_map(|(call, source)| match source {
        Source::Guess(key, level) => Some((key.as_str(), *level, highest_level(call))),
        _ => None,
    })
}

/// One away, two, four and so on, as far as either end.
fn levels_near(level: usize, most: usize) -> Vec<usize> {
    let strides = std::iter::successors(Some(1), |stride| (*stride < most).then_some(stride * 2));
    let mut levels = Vec::new();
    for other in strides.flat_map(|stride| [(level + stride).min(most), level.saturating_sub(stride)]) {
        if other != level && !levels.contains(&other) {
            levels.push(other);
        }
    }
    levels
}
