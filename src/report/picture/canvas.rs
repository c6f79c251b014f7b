//! Pixels of one byte each, with a palette that grows as edges are blended.
//!
//! Painting straight into a palette leaves a quarter of the bytes to compress, and no pass to choose colours.

use tiny_skia::{FillRule, Mask, Path, Transform};

use super::strokes::Rgb;

/// An edge covers its pixel by so many parts, or fewer.
const WHOLE: u8 = 4;

pub struct Canvas {
    pub width: usize,
    pub pixels: Vec<u8>,
    pub palette: Vec<Rgb>,
    /// For each colour that has been painted with: what it makes of each entry, at each coverage.
    blends: Vec<(Rgb, Vec<Option<u8>>)>,
}

/// A shape in one colour, as runs of pixels. It is made once, and stamped wherever the shape stands.
pub struct Stencil {
    colour: Rgb,
    runs: Vec<Run>,
}

struct Run {
    y: i32,
    left: i32,
    right: i32,
    coverage: u8,
}

impl Stencil {
    pub fn rectangle([left, top, right, bottom]: [i32; 4], colour: Rgb) -> Self {
        Self { colour, runs: (top..bottom).map(|y| Run { y, left, right, coverage: WHOLE }).collect() }
    }

    /// `path` is in pixels.
    pub fn of(path: &Path, colour: Rgb) -> Option<Self> {
        let bounds = path.bounds().round_out()?;
        let mut mask = Mask::new(bounds.width(), bounds.height())?;
        mask.fill_path(
            path,
            FillRule::Winding,
            true,
            Transform::from_translate(-bounds.x() as f32, -bounds.y() as f32),
        );
        let mut runs = Vec::new();
        for (y, row) in (bounds.y()..).zip(mask.data().chunks(bounds.width() as usize)) {
            let (mut left, mut rest) = (bounds.x(), row);
            while let [alpha, ..] = rest {
                let length = run_length(rest, *alpha);
                let coverage = ((u16::from(*alpha) * u16::from(WHOLE) + 127) / 255) as u8;
                if coverage > 0 {
                    runs.push(Run { y, left, right: left + length as i32, coverage });
                }
                (left, rest) = (left + length as i32, &rest[length..]);
            }
        }
        Some(Self { colour, runs })
    }
}

/// Most of a mask is long runs, which are passed over in strides.
fn run_length(bytes: &[u8], first: u8) -> usize {
    let (stride, mut length) = ([first; 16], 1);
    while bytes[length..].starts_with(&stride) {
        length += stride.len();
    }
    while length < bytes.len() && bytes[length] == first {
        length += 1;
    }
    length
}

impl Canvas {
    pub fn new(width: usize, height: usize, ground: Rgb) -> Self {
        Self { width, pixels: vec![0; width * height], palette: vec![ground], blends: Vec::new() }
    }

    /// What falls off the canvas is lost.
    pub fn stamp(&mut self, stencil: &Stencil, x: i32, y: i32) {
        let Self { width, pixels, palette, blends } = self;
        let solid = entry(palette, stencil.colour);
        let known = blends.iter().position(|(colour, _)| *colour == stencil.colour).unwrap_or_else(|| {
            blends.push((stencil.colour, vec![None; usize::from(WHOLE) << 8]));
            blends.len() - 1
        });
        let (blends, pixels) = (blends[known].1.as_mut_slice(), pixels.as_mut_slice());
        let (width, height) = (*width as i32, (pixels.len() / *width) as i32);
        for run in &stencil.runs {
            let (row, mut left, mut right) = (run.y + y, run.left + x, run.right + x);
            if left < 0 || right > width {
                (left, right) = (left.clamp(0, width), right.clamp(0, width));
            }
            if row < 0 || row >= height {
                continue;
            }
            let (mut at, end) = ((row * width + left) as usize, (row * width + right) as usize);
            if run.coverage == WHOLE {
                pixels[at..end].fill(solid);
                continue;
            }
            while at < end {
                let under = pixels[at] as usize;
                let blend = &mut blends[(run.coverage as usize) << 8 | under];
                pixels[at] =
                    *blend.get_or_insert_with(|| entry(palette, mix(palette[under], stencil.colour, run.coverage)));
                at += 1;
            }
        }
    }

    /// Enters colours that must be exact before blends can fill the palette.
    pub fn reserve(&mut self, stencil: &Stencil) {
        entry(&mut self.palette, stencil.colour);
    }
}

fn mix(under: Rgb, over: Rgb, coverage: u8) -> Rgb {
    let share = |level: u8, parts: u8| u16::from(level) * u16::from(parts);
    std::array::from_fn(|at| {
        ((share(under[at], WHOLE - coverage) + share(over[at], coverage)) / u16::from(WHOLE)) as u8
    })
}

/// The colour's place in the palette, or when that is full the nearest.
fn entry(palette: &mut Vec<Rgb>, colour: Rgb) -> u8 {
    if let Some(known) = palette.iter().position(|known| *known == colour) {
        return known as u8;
    }
    if palette.len() <= usize::from(u8::MAX) {
        palette.push(colour);
        return (palette.len() - 1) as u8;
    }
    let distance = |other: &Rgb| other.iter().zip(colour).map(|(a, b)| u32::from(a.abs_diff(b))).sum::<u32>();
    (0..=u8::MAX).zip(palette.iter()).min_by_key(|(_, other)| distance(other)).map_or(0, |(nearest, _)| nearest)
}
