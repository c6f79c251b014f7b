//! A roll while it is being read. A doubt does not stop the reading, so that the guess can be of the whole line.

use super::adjustments::{Adjustment, FaceRun, Plainness};
use crate::free::dice_term::{DieKind, Faces, Reroll, Scoring, Term};
use crate::reason::{Reason, reason};

#[derive(Default)]
pub struct Draft<'t> {
    /// None, for a roll on a table.
    pub terms: Vec<Term>,
    pub modifier: i32,
    /// How the first modifier beside the dice was written, if there is one.
    pub first_modifier: Option<FirstModifier>,
    pub repeats: Option<u16>,
    /// The totals that succeed, as in `2d6>=8`. It is only ever a guess.
    pub target: Option<Faces>,
    /// The first, and where.
    pub doubt: Option<(&'t str, Reason)>,
    pub has_no_guess: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FirstModifier {
    /// `2d6+1` or `DRM +1`, which a player may go on to explain.
    MayBeNet,
    /// `2d6 +1`
    OneOfAList,
}

/// Where some words stand in a roll's line.
#[derive(Clone, Copy)]
pub struct Place {
    pub is_beside_dice: bool,
    /// After a comma, a bracket or "with".
    pub opens_a_clause: bool,
    pub ends_a_clause: bool,
    /// After "the" or "is", or at the end of a question.
    pub is_in_a_sentence: bool,
}

impl<'t> Draft<'t> {
    /// The draft goes on as the best guess.
    pub fn doubt(&mut self, at: &'t str, reason: Reason) {
        self.doubt.get_or_insert((at, reason));
    }

    pub fn refuse(&mut self, at: &'t str, reason: Reason) {
        self.doubt(at, reason);
        self.has_no_guess = true;
    }

    pub fn counts_successes(&self) -> bool {
        self.terms.iter().any(|term| matches!(term.scoring, Scoring::Count(_)))
    }

    pub fn add_modifier(&mut self, size: i32) {
        self.modifier = self.modifier.saturating_add(size);
    }

    /// Obeys or doubts some words, as their place warrants. Says whether they were about the dice at all.
    pub fn weigh(&mut self, at: &'t str, adjustment: Adjustment, mut plainness: Plainness, place: Place) -> bool {
        if self.has_already(adjustment) {
            return true;
        } else if let Adjustment::CountIfMany(faces) = adjustment {
            return self.count_if_many(at, faces);
        }
        let is_one_d20 = self.terms == [Term::new(1, DieKind::Sided(20))];
        if matches!(adjustment, Adjustment::Advantage { .. }) && plainness == Plainness::Wordlike && is_one_d20 {
            plainness = Plainness::Likely;
        }
        let is_apart = place.is_beside_dice || (place.opens_a_clause && place.ends_a_clause);
        let is_sure = match plainness {
            Plainness::Sure => true,
            Plainness::Likely if place.is_in_a_sentence && !is_apart => return false,
            Plainness::Likely => is_apart,
            Plainness::Wordlike | Plainness::UnsureIfApart if !self.could_take(adjustment) => return false,
            Plainness::Wordlike if is_apart => place.ends_a_clause,
            Plainness::Wordlike if place.ends_a_clause && !place.is_in_a_sentence => false,
            Plainness::UnsureIfApart if is_apart => false,
            Plainness::Wordlike | Plainness::UnsureIfApart => return false,
            Plainness::Unsure => false,
        };
        match adjustment {
            Adjustment::Multiply(factor) if self.terms.len() > 1 => self.multiply_all(at, factor),
            Adjustment::Keep { .. }
            | Adjustment::Advantage { .. }
            | Adjustment::Reroll { .. }
            | Adjustment::Explode(_)
                if self.terms.len() > 1 =>
            {
                self.refuse(at, reason!("roll.which_dice"));
            }
            _ => self.adjust(at, adjustment),
        }
        if !is_sure {
            self.doubt(at, reason!("roll.about_the_dice", at));
        }
        true
    }

    /// Whether some words only explain the notation, as in `2d20kh1 with advantage`.
    fn has_already(&self, adjustment: Adjustment) -> bool {
        let Some(&term) = self.terms.first() else { return false };
        let without = match adjustment {
            Adjustment::Keep { .. } => Term { scoring: Scoring::Sum, ..term },
            Adjustment::Advantage { .. } => Term { scoring: Scoring::Sum, count: term.count.saturating_sub(1), ..term },
            Adjustment::Reroll { .. } => Term { reroll: None, ..term },
            Adjustment::Explode(_) => Term { explodes_from: None, ..term },
            Adjustment::Multiply(_) | Adjustment::MultiplyOrRepeat(_) if term.factor > 1 => Term { factor: 1, ..term },
            Adjustment::Repeat(times) | Adjustment::MultiplyOrRepeat(times) => return self.repeats == Some(times),
            _ => return false,
        };
        let adjustment =
            if let Adjustment::MultiplyOrRepeat(n) = adjustment { Adjustment::Multiply(n) } else { adjustment };
        without.count > 0 && Draft::default().adjusted("", without, adjustment) == Some(term)
    }

    /// Says whether they are counted. If not, the words stay in the purpose, and the answer has every face.
    fn count_if_many(&mut self, at: &'t str, faces: FaceRun) -> bool {
        let [term @ Term { count: 3.., scoring: Scoring::Sum, .. }] = self.terms[..] else { return false };
        let sides = term.die.sides();
        // "Hitting on 4" means 4 or more to some, and 4 or less to others.
        let is_plain = faces.0 != faces.1 || faces.0 == sides || faces.0 == 1;
        let faces = if is_plain { faces } else { (faces.0, u16::MAX) };
        let counting = faces_on(faces, sides).map(|faces| Term { scoring: Scoring::Count(faces), ..term });
        let counting = counting.filter(|term| term.check().is_ok() && self.first_modifier.is_none());
        self.terms = vec![counting.unwrap_or(term)];
        if counting.is_some() && !is_plain {
            self.doubt(at, reason!("roll.count_which", at));
        }
        counting.is_some()
    }

    /// One die has no highest, and a d6 no `E7`.
    fn could_take(&self, adjustment: Adjustment) -> bool {
        let mut trial = Draft { terms: self.terms.clone(), ..Draft::default() };
        trial.adjust("", adjustment);
        let is_idle = matches!(adjustment, Adjustment::Keep { .. }) && self.terms.iter().all(|term| term.count == 1);
        adjustment == Adjustment::Unknown
            || (!is_idle && !trial.has_no_guess && trial.terms.iter().all(|term| term.check().is_ok()))
    }

    /// To the last dice.
    pub fn adjust(&mut self, at: &'t str, adjustment: Adjustment) {
        match (adjustment, self.terms.last().copied()) {
            (Adjustment::Unknown, _) => self.refuse(at, reason!("roll.unknown_words", at)),
            (Adjustment::Repeat(times), _) if self.repeats.is_none() => self.repeats = Some(times),
            (Adjustment::MultiplyOrRepeat(times), _) if self.repeats.is_none() => {
                self.doubt(at, reason!("roll.multiply_or_repeat", times));
                self.repeats = Some(times);
            }
            (_, None) => self.refuse(at, reason!("roll.table_has_its_dice")),
            (Adjustment::Multiply(factor), _) if self.first_modifier.is_some() => self.multiply_all(at, factor),
            (_, Some(term)) => match self.adjusted(at, term, adjustment) {
                Some(term) => {
                    self.terms.pop();
                    self.terms.push(term);
                }
                None => self.refuse(at, reason!("roll.malformed")),
            },
        }
    }

    /// Nothing may be said twice of the same dice.
    fn adjusted(&mut self, at: &'t str, term: Term, adjustment: Adjustment) -> Option<Term> {
        let sides = term.die.sides();
        let keeping = |is_high, kept| if is_high { Scoring::Highest(kept) } else { Scoring::Lowest(kept) };
        let is_summed = term.scoring == Scoring::Sum;
        Some(match adjustment {
            Adjustment::Keep { keeps: true, is_high, number } if is_summed => {
                Term { scoring: keeping(is_high, number), ..term }
            }
            Adjustment::Keep { keeps: false, is_high, number } if is_summed => {
                Term { scoring: keeping(!is_high, term.count.saturating_sub(number)), ..term }
            }
            Adjustment::Advantage { is_high } if is_summed => {
                if term.count > 1 {
                    self.doubt(at, reason!("roll.advantage_of_several"));
                }
                let kept = if (term.count, sides) == (2, 20) { 1 } else { term.count };
                Term { count: kept.saturating_add(1), scoring: keeping(is_high, kept), ..term }
            }
            Adjustment::Count(faces) => {
                let counting = Term { scoring: Scoring::Count(faces), ..term };
                let is_of_dice = is_summed && self.first_modifier.is_none();
                let has_chance = (1..=sides).any(|face| faces.has(face)) && !(1..=sides).all(|face| faces.has(face));
                if is_of_dice && has_chance {
                    return Some(counting);
                }
                self.doubt(at, if is_of_dice { reason!("roll.no_chance", sides) } else { reason!("roll.target") });
                self.target = Some(faces);
                term
            }
            Adjustment::Reroll { faces, is_once } if term.reroll.is_none() => {
                let faces = match (faces, term.scoring) {
                    (Some(run), _) => faces_on(run, sides)?,
                    (None, Scoring::Count(Faces::AtLeast(least))) => Faces::AtMost(least.saturating_sub(1)),
                    (None, Scoring::Count(Faces::AtMost(most))) => Faces::AtLeast(most.saturating_add(1)),
                    (None, _) => return None,
                };
                Term { reroll: Some(Reroll { faces, is_once }), ..term }
            }
            Adjustment::Explode(faces) if term.explodes_from.is_none() => {
                let (from, to) = faces.unwrap_or((sides, sides));
                if to < sides {
                    self.doubt(at, reason!("roll.which_explode", sides, most = sides / 2));
                }
                Term { explodes_from: Some(from), ..term }
            }
            Adjustment::Multiply(factor) if term.factor == 1 => Term { factor, ..term },
            _ => return None,
        })
    }

    /// It is not plain how much `2d6+1 x10` multiplies.
    fn multiply_all(&mut self, at: &'t str, factor: u16) {
        self.doubt(at, reason!("roll.multiply_what"));
        self.multiply(factor);
    }

    /// All that has been read so far.
    pub fn multiply(&mut self, factor: u16) {
        self.modifier = self.modifier.saturating_mul(factor.into());
        for term in &mut self.terms {
            term.factor = term.factor.saturating_mul(factor);
        }
    }
}

/// A run in the middle of a die cannot be spelt.
fn faces_on((from, to): FaceRun, sides: u16) -> Option<Faces> {
    match from {
        _ if from == to => Some(Faces::Exactly(from)),
        ..=1 => Some(Faces::AtMost(to)),
        _ => (to >= sides).then_some(Faces::AtLeast(from)),
    }
}
