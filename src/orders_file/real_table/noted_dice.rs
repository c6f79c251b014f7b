//! Dice that fall as some notes say. Where the notes give no faces, it makes up faces that fit them.

use std::collections::{BTreeMap, VecDeque};

use super::note::{Note, Said};
use crate::dice::{Counts, Dice, DiceCall, Digest, Role, Stream};
use crate::reason::{Reason, reason};
use crate::rules::correcting::is_same_name;

/// For each throw that only the outcome tells of: how many successes, or how many pips above the least.
pub type Guesses = BTreeMap<String, usize>;

pub struct NotedDice<'a> {
    notes: &'a [Note<'a>],
    guesses: &'a Guesses,
    /// Whether a die that few tables throw may be left out.
    may_skip_lots: bool,
    /// For each note: how many of its faces are used, or 1 if it has none and is used.
    used: Vec<usize>,
    ready: VecDeque<u16>,
    pub faces: Vec<u16>,
    pub throws: Vec<(DiceCall, Source)>,
    /// The first note that cannot be true of its dice.
    pub fault: Option<(usize, Reason)>,
}

/// How the faces of one throw are known.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Faces,
    /// By their total, or their successes.
    Summary,
    /// By its key among the [`Guesses`], and the guess that was used.
    Guess(String, usize),
    /// So many of its faces were given.
    Missing(usize),
}

impl<'a> NotedDice<'a> {
    pub fn new(notes: &'a [Note<'a>], guesses: &'a Guesses, may_skip_lots: bool) -> Self {
        let (used, ready) = (vec![0; notes.len()], VecDeque::new());
        Self { notes, guesses, may_skip_lots, used, ready, faces: Vec::new(), throws: Vec::new(), fault: None }
    }

    /// The notes about dice that no throw has used up.
    pub fn unspent(&self) -> impl Iterator<Item = usize> {
        (0..self.notes.len()).filter(|index| match &self.notes[*index].said {
            Said::Faces(faces) => self.used[*index] < faces.len(),
            said => !said.is_outcome() && self.used[*index] == 0,
        })
    }

    fn answer(&mut self, call: &DiceCall) -> Source {
        let first_outcome = self.notes.iter().position(|note| note.said.is_outcome());
        let may_guess = first_outcome.is_some() && !matches!(call.role, Role::Test | Role::Lot);
        let mut source = Source::Missing(0);
        while let Some(index) = self.note_for(call, first_outcome.filter(|_| may_guess)) {
            source = self.take(index, call);
            if !matches!(source, Source::Missing(_)) {
                break;
            }
        }
        match source {
            Source::Missing(0) if may_guess => self.guess(call),
            Source::Missing(0) if call.role == Role::Lot && self.may_skip_lots => {
                self.ready.push_back(call.sides);
                Source::Summary
            }
            source => source,
        }
    }

    /// One in the thrower's name, or else the next with no name. Those past an outcome are for what it cannot settle.
    fn note_for(&self, call: &DiceCall, outcome: Option<usize>) -> Option<usize> {
        let is_thrower = |name: &str| call.who.iter().any(|who| is_same_name(who, name)) || call.side == Some(name);
        let named = self.unspent().filter(|index| {
            let note = &self.notes[*index];
            note.name.as_deref().is_some_and(is_thrower) && fits(note, call)
        });
        // A unit's saves may be thrown before its fire, though they are written after it.
        let is_mere_faces = |index: &usize| matches!(self.notes[*index].said, Said::Faces(_));
        let named = named.min_by_key(|index| call.role == Role::Save && is_mere_faces(index));
        let next = self.unspent().find(|index| self.notes[*index].name.is_none());
        let next = next.filter(|index| outcome.is_none_or(|outcome| *index < outcome));
        named.or(next.filter(|index| call.role != Role::Lot || fits(&self.notes[*index], call)))
    }

    fn take(&mut self, index: usize, call: &DiceCall) -> Source {
        let note = &self.notes[index];
        if let Some(given) = note.dice.filter(|dice| *dice != call.count) {
            self.fault.get_or_insert((index, reason!("throwing.other_count", given, call)));
        }
        let faces = match &note.said {
            Said::Faces(faces) => Some(&faces[..]),
            Said::Total(face) if call.count == 1 => Some(std::slice::from_ref(face)),
            _ => None,
        };
        if let Some(faces) = faces {
            for &face in faces[self.used[index]..].iter().take(call.count - self.ready.len()) {
                if !(1..=call.sides).contains(&face) {
                    let is_total = faces.len() == 1 && call.count > 1 && call.counts == Counts::Total;
                    let reason = reason!("file.no_such_face", at = face.to_string(), sides = call.sides, is_total);
                    self.fault.get_or_insert((index, reason));
                }
                self.ready.push_back(face.clamp(1, call.sides));
                self.used[index] += 1;
            }
            return if self.ready.len() == call.count { Source::Faces } else { Source::Missing(self.ready.len()) };
        }
        self.used[index] = 1;
        match level_of(note, call).filter(|_| self.ready.is_empty()) {
            Some(level) => self.make_up(call, level),
            None if fits(note, call) && self.ready.is_empty() => {
                self.fault.get_or_insert((index, reason!("throwing.impossible", call)));
            }
            None => {
                self.fault.get_or_insert((index, reason!("throwing.other_kind", call)));
            }
        }
        Source::Summary
    }

    fn guess(&mut self, call: &DiceCall) -> Source {
        let is_like = |earlier: &DiceCall| {
            (earlier.purpose, &earlier.who, &earlier.against) == (call.purpose, &call.who, &call.against)
        };
        let times = self.throws.iter().filter(|(earlier, _)| is_like(earlier)).count();
        let key = format!("{} {:?} {:?} {times}", call.purpose, call.who, call.against);
        let level = match self.guesses.get(&key) {
            Some(level) => (*level).min(highest_level(call)),
            // Varied, or a rule that throws again on a tie would never stop.
            None if call.count == 1 && call.counts == Counts::Faces => usize::from(any_face(&key, call.sides) - 1),
            None => 0,
        };
        self.make_up(call, level);
        Source::Guess(key, level)
    }

    fn make_up(&mut self, call: &DiceCall, level: usize) {
        let above_one = usize::from(call.sides - 1);
        let face = |place: usize| match &call.counts {
            Counts::Successes(good) => {
                (1..=call.sides).find(|face| good.contains(face) == (place < level)).unwrap_or(1)
            }
            Counts::Faces | Counts::Total => 1 + level.saturating_sub(place * above_one).min(above_one) as u16,
        };
        let mut faces: Vec<_> = (0..call.count).map(face).collect();
        // Where dice are paired off, each side must be able to win some of the pairs.
        if self.throws.len() % 2 == 1 {
            faces.reverse();
        }
        self.ready.extend(faces);
    }
}

impl Dice for NotedDice<'_> {
    fn roll(&mut self, sides: u16) -> u16 {
        if self.ready.is_empty() && self.throws.iter().map(|(call, _)| call.count).sum::<usize>() <= self.faces.len() {
            self.call(&|| DiceCall::new("other", Role::Test).dice(1, sides));
        }
        let face = self.ready.pop_front().unwrap_or_else(|| any_face(&self.faces.len().to_string(), sides));
        self.faces.push(face);
        face
    }

    fn call(&mut self, call: &dyn Fn() -> DiceCall) {
        let call = call();
        if call.count > 0 {
            let source = self.answer(&call);
            self.throws.push((call, source));
        }
    }
}

pub fn highest_level(call: &DiceCall) -> usize {
    match call.counts {
        Counts::Successes(_) => call.count,
        Counts::Faces | Counts::Total => call.count * usize::from(call.sides - 1),
    }
}

fn any_face(key: &str, sides: u16) -> u16 {
    Stream::new(Digest::of(key)).roll(sides)
}

/// Whether a note is of the kind that could settle these dice.
fn fits(note: &Note, call: &DiceCall) -> bool {
    let is_save = call.role == Role::Save;
    let counts_successes = matches!(call.counts, Counts::Successes(_));
    let is_one_die = call.count == 1 && (note.name.is_none() || !is_save);
    match note.said {
        Said::Faces(_) => true,
        Said::Total(_) => call.counts == Counts::Total || is_one_die,
        Said::Hits(_) => counts_successes && call.role == Role::Shot,
        Said::Saved(_) | Said::Unsaved(_) => is_save,
        Said::Passed(_) => counts_successes && is_one_die && (note.name.is_none() || call.role != Role::Shot),
        Said::Loses(_) | Said::Dies | Said::Kills(_) | Said::NoLoss | Said::Wins => false,
    }
}

/// `None` if the dice cannot fall so.
fn level_of(note: &Note, call: &DiceCall) -> Option<usize> {
    if !fits(note, call) {
        return None;
    }
    let level = match note.said {
        Said::Total(total) => usize::from(total).checked_sub(call.count)?,
        Said::Hits(count) | Said::Saved(count) => usize::from(count),
        Said::Unsaved(count) => call.count.checked_sub(usize::from(count))?,
        Said::Passed(has_passed) => usize::from(has_passed),
        _ => return None,
    };
    let is_possible = match &call.counts {
        Counts::Successes(good) => {
            let can = |succeed: bool| (1..=call.sides).any(|face| good.contains(&face) == succeed);
            (level == 0 || can(true)) && (level >= call.count || can(false))
        }
        Counts::Faces | Counts::Total => true,
    };
    (is_possible && level <= highest_level(call)).then_some(level)
}
