//! The state of a game: the battlefield, whose turn it is, and the running counts.

use serde::{Deserialize, Serialize};

use super::army_size::Strength;
use super::battlefield::Battlefield;
use crate::notation::Square;
use crate::rules::grid::Highlights;
use crate::rules::seat::{ByColour, Colour};

/// This many turns in a row without a casualty draw the game.
pub const LONGEST_LULL: u16 = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChessboardWar {
    pub(super) field: Battlefield,
    /// The most that either side may deploy.
    pub(super) army: Strength,
    /// Who moves first, where that is not left to the toss.
    pub(super) first: Option<Colour>,
    pub(super) stage: Stage,
    /// In this turn, not counting extra ones.
    pub(super) moves_made: u8,
    /// Where those moves ended, in a turn that has several.
    pub(super) moved: Vec<Square>,
    /// The soldiers who have earned an extra move, and must wait for it. The first to earn one comes first.
    pub(super) extra_moves: Vec<Square>,
    /// Turns that each side has still to lose for its General.
    pub(super) turns_to_lose: ByColour<u8>,
    /// Turns in a row without a casualty, not counting this one.
    pub(super) lull: u16,
    pub(super) casualty_this_turn: bool,
    pub(super) losses: ByColour<Strength>,
    pub(super) highlights: Highlights,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    Deploying {
        deployed: ByColour<bool>,
    },
    /// The position was given, and play has not begun.
    Placed,
    Turn {
        side: Colour,
        phase: Phase,
    },
    KingSlain {
        by: Colour,
    },
    Drawn,
}

/// What may be ordered next in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    VolleyOrMove,
    Move,
    /// Earned by the soldier on this square, who may be of either side.
    ExtraMove(Square),
}

impl ChessboardWar {
    /// `None` during deployment, and when the game is over.
    pub(super) fn side_to_act(&self) -> Option<Colour> {
        match self.stage {
            Stage::Turn { phase: Phase::ExtraMove(square), .. } => {
                self.field.soldier(square).map(|soldier| soldier.side)
            }
            Stage::Turn { side, .. } => Some(side),
            _ => None,
        }
    }

    pub(super) fn phase(&self) -> Option<Phase> {
        match self.stage {
            Stage::Turn { phase, .. } => Some(phase),
            _ => None,
        }
    }

    /// Whether the side has a man who has not moved this turn, and can.
    pub(super) fn can_move(&self, side: Colour) -> bool {
        if self.moved.is_empty() {
            return self.field.can_move(side);
        }
        self.field.soldiers(side).any(|(at, soldier)| !self.moved.contains(&at) && self.field.has_move(soldier, at))
    }

    /// Whether the side to act has made some of its moves, and may make more or pass.
    pub(super) fn has_moves_to_spare(&self) -> bool {
        self.phase() == Some(Phase::Move) && self.moves_made > 0
    }

    /// A player who deploys is shown only his own ground, to copy and fill in; but he needs to see any terrain.
    pub(super) fn ranks_shown(&self) -> u8 {
        let figures = self.field.figures();
        let is_deploying = matches!(self.stage, Stage::Deploying { .. });
        if is_deploying && figures.terrain.is_empty() { figures.deployment_depth } else { figures.board.ranks }
    }

    pub(super) fn has_king(&self, side: Colour) -> bool {
        self.stage != Stage::KingSlain { by: !side }
    }
}
