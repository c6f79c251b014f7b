//! The picture of a game on squares.

use super::{Track, Tracks};
use crate::rules::picture::{Counter, Ink, Mark, Pen, Picture, SHEET, Shape, Spot, towards};
use crate::rules::seat::Colour;
use crate::notation::Square;

/// Room for the coordinates.
const MARGIN: f32 = 18.0;
const COORDINATES: f32 = 12.0;

/// A board with the viewer's own baseline at the bottom.
pub struct GridPicture {
    pub files: u8,
    /// How many are shown, from the baseline.
    pub ranks: u8,
    pub viewer: Colour,
}

impl GridPicture {
    pub fn man(&self, side: Colour, shape: Shape, letter: char) -> Counter {
        let size = self.size() * 0.9;
        Counter::new(side, shape, (size, size), letter)
    }

    pub fn draw(&self, men: &[(Square, Counter)], tracks: &Tracks) -> Picture {
        let size = self.size();
        let mut picture = Picture::new(2.0 * MARGIN + size * f32::from(self.ranks));
        picture.put((MARGIN, MARGIN), Mark::Chequer { columns: self.files, rows: self.ranks, size });
        self.coordinates(&mut picture);
        for (square, _) in tracks.all().iter().filter(|(_, track)| *track != Track::Fell) {
            let (x, y) = self.centre(*square);
            picture.put((x - size / 2.0, y - size / 2.0), Mark::Patch((size, size), Ink::Limelight));
        }
        for (square, man) in men.iter().filter(|(square, _)| self.shows(*square)) {
            picture.put(self.centre(*square), Mark::Counter(man.clone()));
        }
        let (mut left, mut last_left) = (None, (0.0, SHEET));
        for (square, track) in tracks.all() {
            let (x, y) = self.centre(*square);
            match track {
                Track::Left => (left, last_left) = (Some((x, y)), (x, y)),
                Track::Arrived => {
                    if let Some(from) = left.take().filter(|from| *from != (x, y)) {
                        picture.line(&[from, towards((x, y), from, size * 0.36)], Ink::Movement, Pen::Arrow);
                    }
                }
                Track::Aimed(target) => {
                    let to = self.centre(*target);
                    let course = [towards((x, y), to, size * 0.35), towards(to, (x, y), size * 0.3)];
                    picture.line(&course, Ink::Blood, Pen::Shot);
                }
                Track::Fell => {}
            }
        }
        for (square, _) in tracks.all().iter().filter(|(_, track)| *track == Track::Fell) {
            let (x, y) = self.centre(*square);
            // If another man now stands there, it is small, and in a corner that his arrow does not hide.
            let corner = |at: f32, from: f32| at + (size * 0.36).copysign(at - from);
            match men.iter().any(|(held, _)| held == square) {
                true => picture.put((corner(x, last_left.0), corner(y, last_left.1)), Mark::Cross(size * 0.36)),
                false => picture.put((x, y), Mark::Cross(size * 0.6)),
            }
        }
        picture
    }

    fn coordinates(&self, picture: &mut Picture) {
        for line in 1..=self.files {
            let square = Square::new(line, line);
            let (x, y) = self.centre(square);
            for edge in [MARGIN / 2.0 - 1.0, picture.height - MARGIN / 2.0 - 1.0] {
                picture.label((x, edge), square.file_letter(), COORDINATES);
            }
            for edge in [MARGIN / 2.0, SHEET - MARGIN / 2.0].into_iter().filter(|_| self.shows(square)) {
                picture.label((edge, y), line, COORDINATES - 1.0);
            }
        }
    }

    fn size(&self) -> f32 {
        (SHEET - 2.0 * MARGIN) / f32::from(self.files)
    }

    /// A file counted from the viewer's left, or a rank from his baseline.
    fn seen(&self, line: u8) -> u8 {
        if self.viewer == Colour::White { line } else { self.files + 1 - line }
    }

    fn shows(&self, square: Square) -> bool {
        self.seen(square.rank) <= self.ranks
    }

    fn centre(&self, square: Square) -> Spot {
        let (file, rank) = (f32::from(self.seen(square.file)), f32::from(self.seen(square.rank)));
        (MARGIN + self.size() * (file - 0.5), MARGIN + self.size() * (f32::from(self.ranks) - rank + 0.5))
    }
}
