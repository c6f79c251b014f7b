//! What each mark looks like: the colours, shapes and lines of every picture.

use tiny_skia::{Path, PathBuilder, Rect, Transform};

use crate::rules::picture::{Counter, Ink, Livery, Mark, Pen, Shape, Spot};

pub type Rgb = [u8; 3];

/// Measured from the place of its mark.
pub enum Stroke {
    /// A corner and a size.
    Patch(Spot, Spot, Rgb),
    Fill(Path, Rgb),
    Line {
        path: Path,
        colour: Rgb,
        width: f32,
        is_dashed: bool,
    },
    /// Centred on the place.
    Text {
        text: String,
        size: f32,
        colour: Rgb,
        halo: Option<Rgb>,
    },
}

pub const DASHES: [f32; 2] = [2.5, 3.0];
/// The width of the line round lettering.
pub const HALO: f32 = 2.6;
const GOLD: Rgb = [0xe0, 0x9a, 0x00];
const GREY: Rgb = [0x8d, 0x93, 0x96];

/// Opaque, and no brighter than old paper, so one picture serves on a white screen and on a black one.
pub fn colour(ink: Ink) -> Rgb {
    match ink {
        Ink::Paper => [0xee, 0xe6, 0xd0],
        Ink::Print => [0x23, 0x25, 0x2d],
        Ink::Turf => [0xc9, 0xd2, 0xa0],
        Ink::Sward => [0xb3, 0xc0, 0x88],
        Ink::Foliage => [0x4c, 0x7a, 0x3f],
        Ink::Sand => [0xdb, 0xc8, 0x98],
        Ink::Dune => [0xcd, 0xb9, 0x7c],
        Ink::Earth => [0x6f, 0x56, 0x34],
        Ink::Underwood => [0x8f, 0xa8, 0x6a],
        Ink::Rock => [0xa9, 0xa6, 0x9c],
        Ink::Water => [0x9c, 0xc2, 0xd4],
        Ink::Shallows => [0xcd, 0xe3, 0xdc],
        Ink::Ripple => [0x74, 0x9f, 0xb6],
        Ink::Foam => [0xff, 0xfd, 0xf5],
        Ink::Limelight => [0xff, 0xdf, 0x4d],
        Ink::Movement => [0x12, 0x4f, 0xc4],
        Ink::Blood => [0xc4, 0x16, 0x1c],
    }
}

pub fn of(mark: &Mark) -> Vec<Stroke> {
    let mut strokes = Strokes(Vec::new());
    match mark {
        Mark::Patch(size, ink) => strokes.0.push(Stroke::Patch((0.0, 0.0), *size, colour(*ink))),
        Mark::Grid { columns, rows, size } => strokes.grid(*columns, *rows, *size),
        Mark::Area(corners, ink) => strokes.fill(polyline(corners, true), colour(*ink)),
        Mark::Line(points, ink, pen) => strokes.route(points, colour(*ink), *pen),
        Mark::Label { text, size, ink, halo } => {
            strokes.0.push(Stroke::Text {
                text: text.clone(),
                size: *size,
                colour: colour(*ink),
                halo: halo.map(colour),
            });
        }
        Mark::Counter(counter) => strokes.counter(counter),
        Mark::Cross(size) => {
            let mut cross = PathBuilder::new();
            let half = size / 2.0;
            for slope in [half, -half] {
                cross.move_to(-half, -slope);
                cross.line_to(half, slope);
            }
            let cross = cross.finish();
            let width = 1.0 + size / 7.0;
            strokes.line(cross.clone(), colour(Ink::Foam), width + 1.6);
            strokes.line(cross, colour(Ink::Blood), width);
        }
        Mark::Burst(size) => {
            let point = |index: u8| {
                let (x, y) = (f32::from(index) * 22.5).to_radians().sin_cos();
                let reach = size * if index.is_multiple_of(2) { 0.5 } else { 0.24 };
                (x * reach, y * reach)
            };
            let star = polyline(&(0..16).map(point).collect::<Vec<_>>(), true);
            strokes.fill(star.clone(), colour(Ink::Limelight));
            strokes.line(star, colour(Ink::Blood), 1.0);
        }
    }
    strokes.0
}

/// A path with no length is left out.
struct Strokes(Vec<Stroke>);

impl Strokes {
    fn fill(&mut self, path: Option<Path>, colour: Rgb) {
        if let Some(path) = path {
            self.0.push(Stroke::Fill(path, colour));
        }
    }

    fn line(&mut self, path: Option<Path>, colour: Rgb, width: f32) {
        if let Some(path) = path {
            self.0.push(Stroke::Line { path, colour, width, is_dashed: false });
        }
    }

    fn grid(&mut self, columns: u8, rows: u8, size: f32) {
        let width = size * f32::from(columns);
        let height = size * f32::from(rows);
        self.0.push(Stroke::Patch((-1.0, -1.0), (width + 2.0, height + 2.0), colour(Ink::Earth)));
        self.0.push(Stroke::Patch((0.0, 0.0), (width, height), colour(Ink::Turf)));
        for row in 0..rows {
            // The near left square is dark, as in chess.
            for column in ((rows - 1 - row) % 2..columns).step_by(2) {
                let corner = (size * f32::from(column), size * f32::from(row));
                self.0.push(Stroke::Patch(corner, (size, size), colour(Ink::Sward)));
            }
        }
    }

    fn route(&mut self, points: &[Spot], colour: Rgb, pen: Pen) {
        match (pen, points) {
            (Pen::Fine, _) => self.line(polyline(points, false), colour, 0.9),
            (Pen::Dashed | Pen::Shot, _) => {
                if pen == Pen::Shot {
                    self.line(polyline(points, false), self::colour(Ink::Foam), 2.8);
                }
                if let Some(path) = polyline(points, false) {
                    self.0.push(Stroke::Line { path, colour, width: 1.4, is_dashed: true });
                }
            }
            (Pen::Arrow, [earlier @ .., from, tip]) => {
                let length = (tip.0 - from.0).hypot(tip.1 - from.1).max(f32::EPSILON);
                let x = (tip.0 - from.0) / length;
                let y = (tip.1 - from.1) / length;
                let back = |along: f32, aside: f32| (tip.0 - x * along - y * aside, tip.1 - y * along + x * aside);
                self.line(polyline(&[earlier, &[*from, back(5.0, 0.0)]].concat(), false), colour, 2.4);
                self.fill(polyline(&[*tip, back(7.0, 4.2), back(7.0, -4.2)], true), colour);
            }
            (Pen::Broad | Pen::Arrow, _) => self.line(polyline(points, false), colour, 2.2),
        }
    }

    fn counter(&mut self, Counter { shape, size, facing, livery, text, is_commander }: &Counter) {
        let print = colour(Ink::Print);
        let foam = colour(Ink::Foam);
        let (body, letters, rim) = match livery {
            Livery::Light => (foam, print, print),
            Livery::Dark => (print, foam, print),
            Livery::Lost => (GREY, foam, GREY),
        };
        let transform = Transform::from_rotate(*facing).pre_scale(size.0 / 2.0, size.1 / 2.0);
        let outline = outline(*shape).and_then(|outline| outline.transform(transform));
        self.fill(outline.clone(), body);
        if *is_commander {
            self.line(outline, GOLD, 1.8);
        } else {
            self.line(outline, rim, 0.9);
        }
        if !text.is_empty() {
            let size = (size.1 * 0.72).min(size.0 * 1.45 / text.len() as f32);
            self.0.push(Stroke::Text { text: text.clone(), size, colour: letters, halo: None });
        }
    }
}

/// It reaches from -1 to 1 each way, and faces up.
fn outline(shape: Shape) -> Option<Path> {
    let mut path = PathBuilder::new();
    match shape {
        Shape::Disc => return PathBuilder::from_circle(0.0, 0.0, 1.0),
        Shape::Block => path.push_rect(Rect::from_ltrb(-0.95, -0.9, 0.95, 0.9)?),
        Shape::Wedge => return polyline(&[(0.0, -1.05), (1.0, 0.0), (0.7, 0.9), (-0.7, 0.9), (-1.0, 0.0)], true),
        Shape::Hexagon => {
            return polyline(&[(-0.6, -0.9), (0.6, -0.9), (1.05, 0.0), (0.6, 0.9), (-0.6, 0.9), (-1.05, 0.0)], true);
        }
        Shape::Crown => {
            let points =
                [(-1.0, -1.0), (-0.45, -0.7), (0.0, -1.1), (0.45, -0.7), (1.0, -1.0), (0.85, 0.9), (-0.85, 0.9)];
            return polyline(&points, true);
        }
        Shape::Shield => {
            path.move_to(-0.85, -0.9);
            path.line_to(0.85, -0.9);
            path.cubic_to(0.95, 0.3, 0.7, 0.75, 0.0, 1.05);
            path.cubic_to(-0.7, 0.75, -0.95, 0.3, -0.85, -0.9);
        }
        // A sharp bow and a square stern, so that her heading is plain.
        Shape::Hull => {
            path.move_to(0.0, -1.0);
            path.quad_to(1.0, -0.45, 1.0, 0.1);
            path.line_to(0.85, 1.0);
            path.line_to(-0.85, 1.0);
            path.line_to(-1.0, 0.1);
            path.quad_to(-1.0, -0.45, 0.0, -1.0);
        }
    }
    path.close();
    path.finish()
}

fn polyline(points: &[Spot], is_closed: bool) -> Option<Path> {
    let ((x, y), rest) = points.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(*x, *y);
    for (x, y) in rest {
        path.line_to(*x, *y);
    }
    if is_closed {
        path.close();
    }
    path.finish()
}
