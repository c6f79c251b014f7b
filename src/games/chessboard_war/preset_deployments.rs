//! The ready-made deployments, such as `deploy arthur`.

use super::army_size::Strength;
use super::arrangement::{Arrangement, Post, in_order_of_choice};
use super::house_rules::usual_figures;
use super::piece_stats::{Arm, Figures, Kind};
use crate::notation::Square;
use crate::rules::grid::{Board, Terrain};
use crate::rules::seat::Colour;

/// Whether the ground and the armies are those that the layouts were drawn for.
pub fn suits_baths_arrays(figures: &Figures) -> bool {
    let outline = |figures: &Figures| {
        (
            figures.board,
            figures.deployment_depth,
            figures.troops.len(),
            Strength::full(figures),
            Strength::skirmish(figures),
        )
    };
    outline(figures) == outline(usual_figures()) && !figures.has_terrain(Terrain::Impassable)
}

/// Records name these, so they are part of the rules' version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Array {
    Arthur,
    Modred,
    Skirmish,
}

impl Array {
    pub const ALL: [Self; 3] = [Self::Arthur, Self::Modred, Self::Skirmish];

    pub fn name(self) -> &'static str {
        match self {
            Self::Arthur => "arthur",
            Self::Modred => "modred",
            Self::Skirmish => "skirmish",
        }
    }

    /// Bath's own layout where that suits, and otherwise one in its style for the `army`.
    pub fn soldiers(self, figures: &Figures, army: Strength, side: Colour) -> Vec<(Kind, Square)> {
        if suits_baths_arrays(figures) {
            self.as_drawn(figures.board, side)
        } else {
            self.made_for(figures, army, side)
        }
    }

    /// Rear rank first, each from its owner's left.
    fn as_drawn(self, board: Board, side: Colour) -> Vec<(Kind, Square)> {
        let mut soldiers = Vec::with_capacity(board.area() / 2);
        for (row, rank) in self.layout().into_iter().rev().zip(1..) {
            for (letter, file) in row.bytes().zip(1..) {
                let kind = match letter {
                    b'H' => Kind::HORSE,
                    b'F' => Kind::FOOT,
                    b'A' => Kind::ARCHER,
                    _ => continue,
                };
                soldiers.push((kind, board.as_seen_by(side, Square::new(file, rank))));
            }
        }
        soldiers
    }

    fn made_for(self, figures: &Figures, army: Strength, side: Colour) -> Vec<(Kind, Square)> {
        let army = if self == Self::Skirmish { Strength::skirmish(figures).within(army) } else { army };
        let mut arrangement = Arrangement::new(figures, side);
        for (kind, arm, men) in in_order_of_choice(figures, army) {
            let guards = if arm == Arm::Horse { 0 } else { men / 4 };
            arrangement.put(kind, guards, |post| 2 * post.from_king + post.from_kings_file);
            arrangement.put(kind, men - guards, |post| self.dislike(arm, post));
        }
        arrangement.soldiers
    }

    fn dislike(self, arm: Arm, post: Post) -> i32 {
        let Post { from_left, from_right, from_front, from_kings_file, from_king } = post;
        match (self, arm) {
            (Self::Arthur, Arm::Horse) => 3 * from_left.min(from_right) + from_front,
            (Self::Arthur, Arm::Archer) | (Self::Skirmish, Arm::Horse) => 30 * from_front + from_kings_file,
            (Self::Modred, Arm::Horse) => 2 * from_right + from_front,
            (Self::Modred, Arm::Archer) => from_left + 2 * from_front,
            (Self::Arthur | Self::Modred, Arm::Foot) => 4 * from_front + from_kings_file,
            (Self::Skirmish, Arm::Archer | Arm::Foot) => 2 * from_king + from_kings_file,
        }
    }

    /// As its owner sees it, front rank first.
    fn layout(self) -> [&'static str; 7] {
        match self {
            Self::Arthur => [
                "AA.AAAAAA.AAAAA.AA",
                "HH.FFF.FFFFF....HH",
                "HH.FFF.FFFFF....HH",
                "HH.FFF..........HH",
                "HH.FFF.HHHHH....HH",
                "HH.FFF..FFF.....HH",
                "HH....FFFKFFFF..HH",
            ],
            // Bath gives the right to both the horse and the archers, but his battle finds the
            // archers on the left.
            Self::Modred => [
                "AAAA..H..H..H.HHHH",
                "AAAAFFFFFFFFFFHHHH",
                "FFF.FFFFFFFFFFHHHH",
                ".FF.FFFFFFFFFFHHHH",
                ".......H...H..HHHH",
                "........AAA...HHHH",
                ".......AAKAA......",
            ],
            Self::Skirmish => [
                "...HHHHHH.HHHHHH..",
                "..................",
                "..................",
                ".......FF.FF......",
                "........AAA.......",
                "..................",
                ".........K........",
            ],
        }
    }
}
