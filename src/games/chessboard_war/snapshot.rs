//! The battlefield as a snapshot stores it. It is kept short, since every mail reads and writes it.

use std::sync::Arc;

use nom::Parser;
use nom::character::complete::{anychar, char};
use nom::combinator::opt;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::battlefield::{Battlefield, Soldier};
use super::house_rules::{are_usual, usual_figures};
use super::piece_stats::Figures;
use crate::notation::Square;
use crate::rules::seat::Colour;

#[derive(Serialize, Deserialize)]
struct Snapshot {
    /// `None` for the standard figures.
    figures: Option<Figures>,
    /// Each man's letter, square and origin, as in `Hc5c3 f+d4d4`.
    soldiers: String,
}

impl Serialize for Battlefield {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let write_soldier = |(square, soldier): (Square, Soldier)| {
            let letter = soldier.side.letter(self.troop(soldier).letter);
            let badge = if soldier.is_general { "+" } else { "" };
            format!("{letter}{badge}{square}{} ", soldier.origin)
        };
        let snapshot = Snapshot {
            figures: (!are_usual(self.figures())).then(|| Figures::clone(self.figures())),
            soldiers: self.all_soldiers().map(write_soldier).collect(),
        };
        snapshot.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Battlefield {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let snapshot = Snapshot::deserialize(deserializer)?;
        let figures = snapshot.figures.map_or_else(|| Arc::clone(usual_figures()), Arc::new);
        let mut field = Self::empty(&figures);
        for word in snapshot.soldiers.split_ascii_whitespace() {
            let (square, soldier) =
                read_soldier(&figures, word).ok_or_else(|| de::Error::custom("expected a soldier"))?;
            field.put(square, soldier);
        }
        Ok(field)
    }
}

fn read_soldier(figures: &Figures, word: &str) -> Option<(Square, Soldier)> {
    let (_, (letter, badge, square, origin)) =
        (anychar, opt(char('+')), Square::parse, Square::parse).parse(word).ok()?;
    let side = if letter.is_uppercase() { Colour::White } else { Colour::Black };
    Some((square, Soldier { side, kind: figures.kind_with_letter(letter)?, is_general: badge.is_some(), origin }))
}
