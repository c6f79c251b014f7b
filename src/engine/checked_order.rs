//! An order that has been read and found legal. Playing it cannot fail, and it displays as the record writes it.
//!
//! It is good only for the position in which it was checked.

use std::fmt::{self, Display};

use crate::free::{Act, CheckedAct};
use crate::notation::ResignOrDraw;
use crate::reason::{Reason, reason};
use crate::rules::any_position::LegalMove;
use crate::rules::{Seat, SecretKind};

pub enum CheckedOrder {
    /// Played at once.
    Open(OpenOrder),
    /// Held back until every order of the turn is in.
    Sealed(SealedMove),
    /// In the record only as a hash, until the game ends.
    Secret(SecretOrder),
}

#[derive(Clone)]
pub struct OpenOrder {
    pub(super) seat: Seat,
    pub(super) action: Action,
}

#[derive(Clone)]
pub struct SealedMove {
    pub(super) seat: Seat,
    pub(super) legal: LegalMove,
}

pub struct SecretOrder {
    pub(super) kind: SecretKind,
    pub(super) order: OpenOrder,
}

#[derive(Clone)]
pub(super) enum Action {
    Move(LegalMove),
    ResignOrDraw(ResignOrDraw),
    Free(Box<CheckedAct>),
}

impl CheckedOrder {
    pub(super) fn new(seat: Seat, action: Action, secret_kind: Option<SecretKind>) -> Self {
        let order = OpenOrder { seat, action };
        match secret_kind {
            Some(kind) => Self::Secret(SecretOrder { kind, order }),
            None => Self::Open(order),
        }
    }
}

impl OpenOrder {
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// Whether it is one of a judged game's own orders.
    pub fn is_move(&self) -> bool {
        matches!(self.action, Action::Move(_))
    }

    /// In a judged game. A free game has acts of its own for these.
    pub fn resign_or_draw(&self) -> Option<ResignOrDraw> {
        if let Action::ResignOrDraw(which) = self.action { Some(which) } else { None }
    }
}

impl SealedMove {
    pub fn seat(&self) -> Seat {
        self.seat
    }
}

impl SecretOrder {
    pub fn kind(&self) -> SecretKind {
        self.kind
    }

    /// For a copy of the game that has every secret.
    pub fn reveal(self) -> OpenOrder {
        self.order
    }

    /// Puts back the words of a free act that the record has blotted out. `verbatim` is in the record's spelling.
    pub fn restore_words(&mut self, verbatim: &str) -> Result<(), Reason> {
        if let Action::Free(checked) = &mut self.order.action {
            checked.act = Act::parse(verbatim).ok_or_else(|| reason!("notation.not_an_order"))?;
        }
        Ok(())
    }
}

impl Display for CheckedOrder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Open(order) => order.fmt(f),
            Self::Sealed(order) => order.fmt(f),
            Self::Secret(order) => order.fmt(f),
        }
    }
}

impl Display for OpenOrder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.action {
            Action::Move(legal) => legal.fmt(f),
            Action::ResignOrDraw(which) => which.fmt(f),
            Action::Free(checked) => checked.fmt(f),
        }
    }
}

impl Display for SealedMove {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.legal.fmt(f)
    }
}

impl Display for SecretOrder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.order.fmt(f)
    }
}
