//! A position as it stood at some step, for reports to look back on.

use std::fmt;
use std::sync::Arc;

use super::any_position::Position;
use super::combat_facts::RollCallEntry;
use super::seat::{Seat, Turn};
use super::view::View;

/// A position that can be looked at, but not played on.
#[derive(Clone)]
pub struct Scene(Arc<dyn Position>);

impl Scene {
    pub fn of(position: Box<dyn Position>) -> Self {
        Self(position.into())
    }

    /// As the public sees it.
    pub fn view(&self) -> View {
        self.0.view(None)
    }

    /// Whether `written` is a spelling of `order`, which this seat gave here.
    pub fn is_same(&self, seat: Seat, written: &str, order: &str) -> bool {
        written == order || self.0.check(seat, written).is_ok_and(|(legal, _)| legal.to_string() == order)
    }

    pub fn view_from(&self, seat: Option<Seat>) -> View {
        self.0.view(seat)
    }

    pub fn is_over(&self) -> bool {
        matches!(self.0.turn(), Turn::Over(_))
    }

    /// `None` unless somebody has won.
    pub fn is_won_by(&self, side: &str) -> Option<bool> {
        if let Turn::Over(outcome) = self.0.turn() { outcome.winner.map(|winner| winner == side) } else { None }
    }

    pub fn roll_call(&self) -> Vec<RollCallEntry> {
        self.0.roll_call()
    }

    #[cfg(test)]
    pub fn losses(&self) -> Vec<super::view::Loss> {
        self.0.losses()
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Scene")
    }
}
