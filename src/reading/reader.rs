//! What is known of a mail's writer and his game, and a mail's lines while they are being read.

use nom::Offset;

use super::choose_dialect;
use crate::engine::{GameState, JudgedGame};
use crate::notation::{Dialect, InputError, Instruction, MailTexts, Reply};
use crate::reason::Reason;
use crate::record::{Ledger, PlayerId};
use crate::rules::Seat;

#[derive(Clone, Copy)]
pub struct Reader<'r> {
    /// His name and address, so that his signature is not taken for a misspelt command.
    pub writer: &'r str,
    /// The game whose token he has shown.
    pub game: Option<&'r GameState>,
    /// `None` until sides are chosen.
    pub seat: Option<Seat>,
    pub is_over: bool,
    /// He has an invitation, and has yet to answer it.
    pub is_invited: bool,
}

impl<'r> Reader<'r> {
    pub fn new(writer: &'r str, player: Option<(&'r Ledger, PlayerId)>) -> Self {
        Self {
            writer,
            game: player.map(|(ledger, _)| ledger.state()),
            seat: player.and_then(|(ledger, player)| ledger.seat_of(player)),
            is_over: player.is_some_and(|(ledger, _)| ledger.is_finished()),
            is_invited: player.is_some_and(|(ledger, player)| !ledger.is_finished() && !ledger.has_accepted(player)),
        }
    }

    pub fn dialect(&self, texts: &MailTexts) -> &'static dyn Dialect {
        choose_dialect::dialect_for(texts, self.game, self.is_over)
    }

    /// The same, with whatever his game's house rules add to it.
    pub(super) fn house_dialect(&self, texts: &MailTexts) -> &'r dyn Dialect {
        let game = self.game.filter(|_| !self.is_over).and_then(GameState::judged);
        game.and_then(JudgedGame::house_dialect).unwrap_or_else(|| self.dialect(texts))
    }

    /// If he has pieces to give orders to.
    pub(super) fn in_play(&self) -> Option<(&'r GameState, &'r JudgedGame, Seat)> {
        let state = self.game.filter(|_| !self.is_over)?;
        Some((state, state.judged()?, self.seat?))
    }
}

pub(super) struct Entry<'a> {
    pub source: &'a str,
    pub sense: Sense,
    /// What is to be done at this place. A doubt has them at its best guess.
    pub instructions: Vec<Instruction<'a>>,
    /// It is none of the game's business.
    pub is_for_the_judge: bool,
    /// A doubt whose guess the game has already put into its order, here or in another entry.
    pub is_in_the_games_order: bool,
}

pub(super) enum Sense {
    Order(String),
    /// A line of a challenge's scenario, which the challenge reads for itself.
    Term,
    Remark,
    /// Its span is in the entry's source.
    Doubt(InputError),
}

impl<'a> Entry<'a> {
    pub fn new(source: &'a str, sense: Sense) -> Self {
        Self { source, sense, instructions: Vec::new(), is_for_the_judge: false, is_in_the_games_order: false }
    }

    pub fn is_remark(&self) -> bool {
        matches!(self.sense, Sense::Remark)
    }

    /// A remark, or a doubt with nothing better to offer than that it is one.
    pub fn is_unexplained(&self) -> bool {
        match &self.sense {
            Sense::Remark => true,
            Sense::Doubt(error) => !self.is_for_the_judge && error.guess.as_deref().is_none_or(str::is_empty),
            Sense::Order(_) | Sense::Term => false,
        }
    }

    pub fn doubt(&mut self, reason: Reason, guess: Option<String>) {
        self.sense = Sense::Doubt(InputError { guess, ..InputError::of(self.source, reason) });
        self.is_in_the_games_order = false;
    }

    /// Both are slices of `text`.
    pub fn overlaps(&self, other: &str, text: &str) -> bool {
        let (start, other_start) = (text.offset(self.source), text.offset(other));
        start < other_start + other.len() && other_start < start + self.source.len()
    }
}

/// The commands of some notation that stands for `source`.
pub(super) fn interpreted<'a>(notation: &str, source: &'a str, dialect: &dyn Dialect) -> Option<Vec<Instruction<'a>>> {
    let reply = Reply::read(notation, dialect).ok().filter(|reply| !reply.instructions.is_empty())?;
    let instruction =
        |read: Instruction| Instruction { is_interpreted: true, ..Instruction::new(read.command, source) };
    Some(reply.instructions.into_iter().map(instruction).collect())
}
