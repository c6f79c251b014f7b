//! Drawing a board.

use crate::orders_file::PlayedGame;
use crate::report::{self, Format};
use crate::rules::View;

/// A position as one reader may see it, from [`crate::Game::board`].
pub struct Board<'a> {
    game: &'a PlayedGame,
    view: View,
    side: Option<&'a str>,
}

impl<'a> Board<'a> {
    pub(super) fn new(game: &'a PlayedGame, view: View, side: Option<&'a str>) -> Self {
        Self { game, view, side }
    }

    /// As a letter has it, with its legend.
    pub fn ascii(&self) -> String {
        String::from_utf8_lossy(&self.draw(Format::Ascii)).into_owned()
    }

    /// A whole SVG file.
    pub fn svg(&self) -> String {
        String::from_utf8_lossy(&self.draw(Format::Svg)).into_owned()
    }

    /// A whole PNG file.
    pub fn png(&self) -> Vec<u8> {
        self.draw(Format::Png)
    }

    fn draw(&self, format: Format) -> Vec<u8> {
        report::draw_position(self.game, &self.view, self.side, format)
    }
}
