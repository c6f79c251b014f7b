//! What a line turns out to be when it is read: an order, a malformed order, or prose.

use super::diagnostic::InputError;
use crate::reason::Reason;

#[derive(Clone, Debug, PartialEq)]
pub enum Reading<T> {
    Order(T),
    /// Plainly meant as an order, so never to be skipped.
    Malformed(InputError),
    Prose,
}

impl<T> Reading<T> {
    pub fn map<U>(self, f: impl FnOnce(T) -> U) -> Reading<U> {
        match self {
            Self::Order(order) => Reading::Order(f(order)),
            Self::Malformed(error) => Reading::Malformed(error),
            Self::Prose => Reading::Prose,
        }
    }

    pub fn is_prose(&self) -> bool {
        matches!(self, Self::Prose)
    }

    /// For a place where only an order may stand.
    pub fn required(self, text: &str, otherwise: impl FnOnce() -> Reason) -> Result<T, InputError> {
        match self {
            Self::Order(order) => Ok(order),
            Self::Malformed(error) => Err(error),
            Self::Prose => Err(InputError::of(text, otherwise())),
        }
    }
}
