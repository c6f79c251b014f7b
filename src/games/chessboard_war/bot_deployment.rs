//! The bot's secret deployment: a plan chosen at random for each arm, and then roughly carried out.

use super::arrangement::{Arrangement, Post, in_order_of_choice};
use super::order::Deployment;
use super::piece_stats::Arm;
use super::position::ChessboardWar;
use crate::dice::Dice;
use crate::rules::seat::Colour;

/// How far a man may be from his ideal place, on the scale of [`Body::dislike`].
const DISORDER: u16 = 7;

/// Where some men of one kind are to stand.
#[derive(Clone, Copy)]
enum Body {
    /// About the King.
    Guard,
    /// Round a file, counted from the left, and so many ranks behind the front.
    Block {
        file: i32,
        rank: i32,
    },
    Line {
        rank: i32,
    },
}

impl Body {
    fn dislike(self, post: Post) -> i32 {
        match self {
            Self::Guard => 4 * post.from_king,
            Self::Block { file, rank } => 2 * (post.from_left - file).abs() + 3 * (post.from_front - rank).abs(),
            Self::Line { rank } => 8 * (post.from_front - rank).abs() + post.from_kings_file / 2,
        }
    }
}

/// It fields the whole army, and names no General: he is only a risk.
pub fn choose(game: &ChessboardWar, side: Colour, random: &mut dyn Dice) -> Deployment {
    let figures = game.field.figures();
    let mut arrangement = Arrangement::new(figures, side);
    // No die has only one side.
    let mut below = |limit: u8| i32::from(random.roll(u16::from(limit) * 2) - 1) / 2;
    let mut plans = Vec::new();
    for (kind, arm, men) in in_order_of_choice(figures, game.army) {
        // Bowmen are the best guard, and horse are wanted at the front.
        let (tenths_on_guard, ranks) = match arm {
            Arm::Horse => (below(3), 2),
            Arm::Archer => (5 + below(6), 3),
            Arm::Foot => (1 + below(4), 4),
        };
        let guards = (men * tenths_on_guard as u16 + 5) / 10;
        let first = (men - guards) * (3 + below(5) as u16) / 10;
        plans.push((kind, guards, Body::Guard));
        for men in [first, men - guards - first] {
            let rank = below(ranks.min(figures.deployment_depth));
            let body = if below(4) == 0 {
                Body::Line { rank }
            } else {
                Body::Block { file: below(figures.board.files), rank }
            };
            plans.push((kind, men, body));
        }
    }
    for (kind, men, body) in plans {
        arrangement.put(kind, men, |post| body.dislike(post) + i32::from(random.roll(DISORDER)));
    }
    let soldiers = arrangement.soldiers.into_iter().map(|(kind, square)| (figures[kind].name.clone(), square));
    Deployment { soldiers: soldiers.collect(), ..Deployment::default() }
}
