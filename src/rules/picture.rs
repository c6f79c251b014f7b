//! A position as shapes on a sheet, for the report to draw. Units are a phone's pixels, from the top left.

use std::sync::Arc;

use super::RollCallEntry;
use super::seat::Colour;

/// Every sheet is as wide as a small phone, so lettering of a given size is equally legible in all.
pub const SHEET: f32 = 360.0;

pub type Spot = (f32, f32);

/// Makes a picture when one is wanted, which for most views is never.
#[derive(Clone)]
pub struct Sketch {
    draw: Arc<dyn Fn() -> Picture + Send + Sync>,
    interludes: Arc<dyn Fn() -> Vec<Interlude> + Send + Sync>,
}

pub struct Interlude {
    /// Deployment is turn 0.
    pub turn: u32,
    pub picture: Picture,
    pub roll_call: Vec<RollCallEntry>,
}

impl Sketch {
    pub fn of<G: Clone + Send + Sync + 'static>(
        game: &G,
        draw: impl Fn(&G) -> Picture + Send + Sync + 'static,
    ) -> Self {
        Self::with_interludes(game, draw, |_| Vec::new())
    }

    pub fn with_interludes<G: Clone + Send + Sync + 'static>(
        game: &G,
        draw: impl Fn(&G) -> Picture + Send + Sync + 'static,
        interludes: impl Fn(&G) -> Vec<Interlude> + Send + Sync + 'static,
    ) -> Self {
        let game = Arc::new(game.clone());
        let same = Arc::clone(&game);
        Self { draw: Arc::new(move || draw(&game)), interludes: Arc::new(move || interludes(&same)) }
    }

    pub fn draw(&self) -> Picture {
        (self.draw)()
    }

    /// If the last order played several turns, the end of each.
    pub fn interludes(&self) -> Vec<Interlude> {
        (self.interludes)()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub height: f32,
    /// Each at its place, the lowest first.
    pub marks: Vec<(Spot, Mark)>,
}

/// Its own points are measured from its place, so like marks are equal wherever they stand.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// A rectangle of this size, with its top left corner at the place.
    Patch(Spot, Ink),
    /// So many squares each way, of this size, in `Turf` and `Sward`.
    Grid {
        columns: u8,
        rows: u8,
        size: f32,
    },
    Area(Vec<Spot>, Ink),
    Line(Vec<Spot>, Ink, Pen),
    /// ASCII of this size, centred. A halo keeps it clear of what lies under it.
    Label {
        text: String,
        size: f32,
        ink: Ink,
        halo: Option<Ink>,
    },
    Counter(Counter),
    /// A casualty, so far across.
    Cross(f32),
    /// A hit, so far across.
    Burst(f32),
}

/// A man, a ship or a unit.
#[derive(Clone, Debug, PartialEq)]
pub struct Counter {
    pub shape: Shape,
    /// Width and length, before it is turned.
    pub size: Spot,
    /// Degrees clockwise from the top of the sheet. The text stays upright.
    pub facing: f32,
    pub livery: Livery,
    pub text: String,
    /// Ringed in gold.
    pub is_commander: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Disc,
    Block,
    Shield,
    Wedge,
    Hexagon,
    Crown,
    Hull,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Livery {
    Light,
    Dark,
    /// Out of the fight.
    Lost,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pen {
    Fine,
    Broad,
    Dashed,
    /// Dashes that stand out on a crowded board.
    Shot,
    Arrow,
}

/// What a colour is for. The report chooses the colour itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    Paper,
    Print,
    Turf,
    Sward,
    Foliage,
    Sand,
    Dune,
    Earth,
    Underwood,
    Rock,
    Water,
    Shallows,
    Ripple,
    Foam,
    /// Behind whatever has just acted.
    Limelight,
    Movement,
    Blood,
}

impl Picture {
    pub fn new(height: f32) -> Self {
        Self { height, marks: Vec::new() }
    }

    /// Whether it marks a move, a shot or a loss, and so needs a key.
    pub fn shows_action(&self) -> bool {
        self.marks.iter().any(|(_, mark)| match mark {
            Mark::Patch(_, ink) | Mark::Line(_, ink, _) | Mark::Label { ink, .. } => {
                matches!(ink, Ink::Limelight | Ink::Movement | Ink::Blood)
            }
            Mark::Cross(_) | Mark::Burst(_) => true,
            Mark::Grid { .. } | Mark::Area(..) | Mark::Counter(_) => false,
        })
    }

    pub fn put(&mut self, place: Spot, mark: Mark) {
        self.marks.push((place, mark));
    }

    pub fn label(&mut self, place: Spot, text: impl ToString, size: f32) {
        self.put(place, Mark::Label { text: text.to_string(), size, ink: Ink::Print, halo: None });
    }

    /// `course` is measured on the sheet.
    pub fn line(&mut self, course: &[Spot], ink: Ink, pen: Pen) {
        if let Some(&(left, top)) = course.first() {
            self.put((left, top), Mark::Line(course.iter().map(|(x, y)| (x - left, y - top)).collect(), ink, pen));
        }
    }
}

impl Counter {
    pub fn new(side: Colour, shape: Shape, size: Spot, text: impl ToString) -> Self {
        let livery = if side == Colour::White { Livery::Light } else { Livery::Dark };
        Self { shape, size, facing: 0.0, livery, text: text.to_string(), is_commander: false }
    }
}

/// The point that lies `distance` from one spot on the way to another.
pub fn towards(from: Spot, to: Spot, distance: f32) -> Spot {
    let share = distance / (to.0 - from.0).hypot(to.1 - from.1).max(f32::EPSILON);
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}
