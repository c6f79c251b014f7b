//! A picture as a PNG.

use std::cell::RefCell;
use std::rc::Rc;

use png::{ColorType, DeflateCompression, Encoder, EncodingError, Filter};
use tiny_skia::{LineCap, LineJoin, Path, StrokeDash, Transform};

use super::canvas::{Canvas, Stencil};
use super::lettering;
use super::strokes::{self, DASHES, HALO, Rgb, Stroke};
use crate::rules::picture::{Ink, Mark, Picture, SHEET};

/// Phones have two pixels or more to each that they count.
const SCALE: f32 = 2.0;

const MOST_KEPT: usize = 500;

thread_local! {
    /// Cutting stencils is most of the work, and a judge draws the same men and letters all day.
    static KEPT: RefCell<Vec<(Mark, Rc<[Stencil]>)>> = RefCell::default();
}

pub fn encode(picture: &Picture) -> Vec<u8> {
    // It fails only for a picture with no height.
    compress(&paint(picture)).unwrap_or_default()
}

fn paint(picture: &Picture) -> Canvas {
    let mut canvas = Canvas::new(pixel(SHEET) as usize, pixel(picture.height) as usize, strokes::colour(Ink::Paper));
    let mut cut: Vec<(&Mark, Rc<[Stencil]>)> = Vec::new();
    let mut stamps = Vec::new();
    for (place, mark) in &picture.marks {
        let known = cut.iter().rposition(|(known, _)| *known == mark).unwrap_or_else(|| {
            cut.push((mark, stencils_for(mark)));
            cut.len() - 1
        });
        stamps.push((place, known));
    }
    cut.iter().flat_map(|(_, stencils)| stencils.iter()).for_each(|stencil| canvas.reserve(stencil));
    for ((x, y), known) in stamps {
        cut[known].1.iter().for_each(|stencil| canvas.stamp(stencil, pixel(*x), pixel(*y)));
    }
    canvas
}

fn stencils_for(mark: &Mark) -> Rc<[Stencil]> {
    KEPT.with_borrow_mut(|kept| {
        if let Some((_, stencils)) = kept.iter().find(|(known, _)| known == mark) {
            return Rc::clone(stencils);
        }
        if kept.len() == MOST_KEPT {
            kept.clear();
        }
        let cut: Rc<[_]> = strokes::of(mark).iter().flat_map(stencils).flatten().collect();
        kept.push((mark.clone(), Rc::clone(&cut)));
        cut
    })
}

fn stencils(stroke: &Stroke) -> [Option<Stencil>; 2] {
    let fill = |path: Path, colour: Rgb| Stencil::of(&path.transform(Transform::from_scale(SCALE, SCALE))?, colour);
    let line = |path: &Path, colour: Rgb, width: f32| {
        let pen =
            tiny_skia::Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Default::default() };
        fill(path.stroke(&pen, SCALE)?, colour)
    };
    match stroke {
        Stroke::Patch((x, y), (width, height), colour) => {
            [Some(Stencil::rectangle([*x, *y, x + width, y + height].map(pixel), *colour)), None]
        }
        Stroke::Fill(path, colour) => [fill(path.clone(), *colour), None],
        Stroke::Line { path, colour, width, is_dashed: false } => [line(path, *colour, *width), None],
        Stroke::Line { path, colour, width, is_dashed: true } => {
            let dashes = StrokeDash::new(DASHES.to_vec(), 0.0).and_then(|dashes| path.dash(&dashes, SCALE));
            [dashes.and_then(|dashes| line(&dashes, *colour, *width)), None]
        }
        Stroke::Text { text, size, colour, halo } => match lettering::outline(text, *size) {
            Some(letters) => [halo.and_then(|halo| line(&letters, halo, HALO)), fill(letters, *colour)],
            None => [None, None],
        },
    }
}

fn compress(canvas: &Canvas) -> Result<Vec<u8>, EncodingError> {
    let mut png = Vec::new();
    let mut encoder = Encoder::new(&mut png, canvas.width as u32, (canvas.pixels.len() / canvas.width) as u32);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(canvas.palette.concat());
    encoder.set_filter(Filter::NoFilter);
    encoder.set_deflate_compression(DeflateCompression::Level(2));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&canvas.pixels)?;
    writer.finish()?;
    Ok(png)
}

fn pixel(units: f32) -> i32 {
    (units * SCALE).round() as i32
}
