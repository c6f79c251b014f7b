//! A picture as a PNG.

use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, Path, Pixmap, Rect, StrokeDash, Transform};

use super::font;
use super::mark_styles::{self, DASHES, HALO, Rgb, Stroke};
use crate::rules::picture::{Ink, Picture, SHEET};

/// Phones have two pixels or more to each that they count.
const SCALE: f32 = 2.0;

/// Empty for a picture with no height.
pub fn encode(picture: &Picture) -> Vec<u8> {
    let Some(mut pixmap) = Pixmap::new(pixels(SHEET) as u32, pixels(picture.height) as u32) else {
        return Vec::new();
    };
    pixmap.fill(opaque(mark_styles::colour(Ink::Paper)));
    for ((x, y), mark) in &picture.marks {
        // On whole pixels, like marks come out alike, and so compress well.
        let placement = Transform::from_translate(pixels(*x), pixels(*y)).pre_scale(SCALE, SCALE);
        for stroke in mark_styles::of(mark) {
            draw(&mut pixmap, &stroke, placement);
        }
    }
    pixmap.encode_png().unwrap_or_default()
}

fn draw(pixmap: &mut Pixmap, stroke: &Stroke, placement: Transform) {
    match stroke {
        Stroke::Patch((x, y), (width, height), colour) => {
            let Some(rectangle) = Rect::from_xywh(*x, *y, *width, *height) else { return };
            // Soft edges would leave a seam between neighbouring squares.
            let paint = Paint { anti_alias: false, ..paint(*colour) };
            pixmap.fill_rect(rectangle, &paint, placement, None);
        }
        Stroke::Fill(path, colour) => fill(pixmap, path, *colour, placement),
        Stroke::Line { path, colour, width, is_dashed } => {
            let mut pen = round_pen(*width);
            if *is_dashed {
                pen.dash = StrokeDash::new(DASHES.to_vec(), 0.0);
            }
            pixmap.stroke_path(path, &paint(*colour), &pen, placement, None);
        }
        Stroke::Text { text, size, colour, halo } => {
            let Some(letters) = font::outline(text, *size) else { return };
            if let Some(halo) = halo {
                pixmap.stroke_path(&letters, &paint(*halo), &round_pen(HALO), placement, None);
            }
            fill(pixmap, &letters, *colour, placement);
        }
    }
}

fn fill(pixmap: &mut Pixmap, path: &Path, colour: Rgb, placement: Transform) {
    pixmap.fill_path(path, &paint(colour), FillRule::Winding, placement, None);
}

fn round_pen(width: f32) -> tiny_skia::Stroke {
    tiny_skia::Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Default::default() }
}

fn paint(colour: Rgb) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(opaque(colour));
    paint
}

fn opaque([red, green, blue]: Rgb) -> Color {
    Color::from_rgba8(red, green, blue, u8::MAX)
}

fn pixels(units: f32) -> f32 {
    (units * SCALE).round()
}
