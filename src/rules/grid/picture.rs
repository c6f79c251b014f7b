//! The picture of a game on squares.

use super::board::Board;
use super::highlights::{Highlight, Highlights};
use super::terrain::Terrain;
use crate::notation::Square;
use crate::rules::picture::{Counter, Ink, Mark, Pen, Picture, SHEET, Shape, Spot, towards};
use crate::rules::seat::Colour;

/// Room for the coordinates.
const MARGIN: f32 = 18.0;
const LABEL_SIZE: f32 = 12.0;

/// A board with the viewer's own baseline at the bottom.
pub struct GridPicture {
    pub board: Board,
    /// Counted from the baseline.
    pub ranks_shown: u8,
    pub viewer: Colour,
}

impl GridPicture {
    /// A counter that fits a square.
    pub fn counter(&self, side: Colour, shape: Shape, letter: char) -> Counter {
        let size = self.square_size() * 0.9;
        Counter::new(side, shape, (size, size), letter)
    }

    pub fn draw(&self, counters: &[(Square, Counter)], highlights: &Highlights) -> Picture {
        self.draw_with_terrain(&[], counters, highlights)
    }

    pub fn draw_with_terrain(
        &self,
        terrain: &[(Square, Terrain)],
        counters: &[(Square, Counter)],
        highlights: &Highlights,
    ) -> Picture {
        let size = self.square_size();
        let mut picture = Picture::new(2.0 * MARGIN + size * f32::from(self.ranks_shown));
        picture.put((self.left_edge(), MARGIN), Mark::Grid { columns: self.board.files, rows: self.ranks_shown, size });
        self.draw_coordinates(&mut picture);
        for (square, _) in highlights.iter().filter(|(_, highlight)| *highlight != Highlight::Fell) {
            let (x, y) = self.centre(square);
            picture.put((x - size / 2.0, y - size / 2.0), Mark::Patch((size, size), Ink::Limelight));
        }
        for (square, terrain) in terrain.iter().filter(|(square, _)| self.shows(*square)) {
            self.draw_terrain(&mut picture, *square, *terrain);
        }
        for (square, counter) in counters.iter().filter(|(square, _)| self.shows(*square)) {
            picture.put(self.centre(*square), Mark::Counter(counter.clone()));
        }
        self.draw_arrows(&mut picture, highlights);
        self.draw_casualties(&mut picture, counters, highlights);
        picture
    }

    fn draw_coordinates(&self, picture: &mut Picture) {
        for line in 1..=self.board.files.max(self.board.ranks) {
            let square = Square::new(line.min(self.board.files), line.min(self.board.ranks));
            let (x, y) = self.centre(square);
            if line <= self.board.files {
                for edge in [MARGIN / 2.0 - 1.0, picture.height - MARGIN / 2.0 - 1.0] {
                    picture.label((x, edge), square.file_letter(), LABEL_SIZE);
                }
            }
            if line <= self.board.ranks && self.shows(square) {
                let left = self.left_edge() - MARGIN / 2.0;
                for edge in [left, SHEET - left] {
                    picture.label((edge, y), line, LABEL_SIZE - 1.0);
                }
            }
        }
    }

    fn draw_terrain(&self, picture: &mut Picture, square: Square, terrain: Terrain) {
        let size = self.square_size();
        let (x, y) = self.centre(square);
        let corner = (x - size / 2.0, y - size / 2.0);
        match terrain {
            Terrain::Impassable => picture.put(corner, Mark::Patch((size, size), Ink::Earth)),
            // A tree in each corner, where a counter hides it least.
            Terrain::Wood => {
                let tree = vec![(size * 0.25, 0.0), (size * 0.5, size * 0.5), (0.0, size * 0.5)];
                for (across, down) in [(0.0, 0.0), (0.5, 0.0), (0.0, 0.5), (0.5, 0.5)] {
                    let place = (corner.0 + size * across, corner.1 + size * down);
                    picture.put(place, Mark::Area(tree.clone(), Ink::Foliage));
                }
            }
        }
    }

    /// One for each move and each shot.
    fn draw_arrows(&self, picture: &mut Picture, highlights: &Highlights) {
        let size = self.square_size();
        let mut departure = None;
        for (square, highlight) in highlights.iter() {
            let here = self.centre(square);
            match highlight {
                Highlight::Left => departure = Some(here),
                Highlight::Arrived => {
                    if let Some(from) = departure.take().filter(|from| *from != here) {
                        picture.line(&[from, towards(here, from, size * 0.36)], Ink::Movement, Pen::Arrow);
                    }
                }
                Highlight::Aimed(target) => {
                    let to = self.centre(target);
                    let course = [towards(here, to, size * 0.35), towards(to, here, size * 0.3)];
                    picture.line(&course, Ink::Blood, Pen::Shot);
                }
                Highlight::Fell => {}
            }
        }
    }

    fn draw_casualties(&self, picture: &mut Picture, counters: &[(Square, Counter)], highlights: &Highlights) {
        let size = self.square_size();
        let last_departure = highlights.iter().filter(|(_, highlight)| *highlight == Highlight::Left).last();
        let (from_x, from_y) = last_departure.map_or((0.0, SHEET), |(square, _)| self.centre(square));
        for (square, _) in highlights.iter().filter(|(_, highlight)| *highlight == Highlight::Fell) {
            let (x, y) = self.centre(square);
            if counters.iter().any(|(occupied, _)| *occupied == square) {
                // Another man stands there now, so the cross is small, and in a corner that his arrow does not hide.
                let corner = |at: f32, from: f32| at + (size * 0.36).copysign(at - from);
                picture.put((corner(x, from_x), corner(y, from_y)), Mark::Cross(size * 0.36));
            } else {
                picture.put((x, y), Mark::Cross(size * 0.6));
            }
        }
    }

    fn square_size(&self) -> f32 {
        // A long, narrow board is drawn narrower than the sheet, so that it still fits a phone's screen.
        (SHEET - 2.0 * MARGIN) / f32::from(self.board.files).max(f32::from(self.board.ranks) * 0.75)
    }

    fn left_edge(&self) -> f32 {
        (SHEET - self.square_size() * f32::from(self.board.files)) / 2.0
    }

    fn shows(&self, square: Square) -> bool {
        self.board.as_seen_by(self.viewer, square).rank <= self.ranks_shown
    }

    fn centre(&self, square: Square) -> Spot {
        let seen = self.board.as_seen_by(self.viewer, square);
        let column = f32::from(seen.file) - 0.5;
        let row = f32::from(self.ranks_shown) - f32::from(seen.rank) + 0.5;
        (self.left_edge() + self.square_size() * column, MARGIN + self.square_size() * row)
    }
}
