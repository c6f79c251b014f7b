//! The ready-made deployments, such as `deploy arthur`.

use super::piece_stats::{Figures, Kind};
use super::regions::base;
use crate::notation::Square;
use crate::rules::seat::Colour;

/// The file of the `K` in every layout.
const KINGS_FILE: u8 = 10;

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

    /// Rear rank first, each from its owner's left. On another board the layout keeps its place round the King,
    /// and loses the men who would stand outside the deployment zone.
    pub fn soldiers(self, figures: &Figures, side: Colour) -> Vec<(Kind, Square)> {
        let board = figures.board;
        let kings_file = base(board, Colour::White).file;
        let mut soldiers = Vec::with_capacity(board.area() / 2);
        for (row, rank) in self.layout().into_iter().rev().zip(1..=figures.deployment_depth) {
            for (letter, column) in row.bytes().zip(1_u8..).filter(|(letter, _)| *letter != b'.') {
                let square = Square::new((kings_file + column).saturating_sub(KINGS_FILE), rank);
                if let Some(kind) = figures.kind_with_letter(letter.into())
                    && board.contains(square)
                {
                    soldiers.push((kind, board.as_seen_by(side, square)));
                }
            }
        }
        soldiers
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
