//! A picture as a PNG.

use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, Path, Pixmap, PixmapPaint, Rect, StrokeDash, Transform};

use super::font;
use super::mark_styles::{self, DASHES, HALO, Rgb, Stroke};
use crate::rules::picture::{Counter, Ink, Mark, Picture, SHEET};

/// Phones have two pixels or more to each that they count.
const SCALE: f32 = 2.0;

/// Empty for a picture with no height.
pub fn encode(picture: &Picture) -> Vec<u8> {
    let Some(mut pixmap) = Pixmap::new(pixels(SHEET) as u32, pixels(picture.height) as u32) else {
        return Vec::new();
    };
    pixmap.fill(opaque(mark_styles::colour(Ink::Paper)));
    // An army has many counters but few kinds of them, and to paint one costs far more than to copy it.
    let mut stamps: Vec<(&Counter, Option<Pixmap>)> = Vec::new();
    for ((x, y), mark) in &picture.marks {
        // On whole pixels, like marks come out alike, and so compress well.
        let place = (pixels(*x), pixels(*y));
        let Mark::Counter(counter) = mark else {
            draw_all(&mut pixmap, &mark_styles::of(mark), place);
            continue;
        };
        let index = stamps.iter().position(|(other, _)| *other == counter).unwrap_or_else(|| {
            stamps.push((counter, stamp_of(mark)));
            stamps.len() - 1
        });
        if let Some(stamp) = &stamps[index].1 {
            let half = stamp.width() as i32 / 2;
            let paint = PixmapPaint::default();
            let left = place.0 as i32 - half;
            let top = place.1 as i32 - half;
            pixmap.draw_pixmap(left, top, stamp.as_ref(), &paint, Transform::identity(), None);
        }
    }
    compress(&pixmap).unwrap_or_default()
}

/// These settings take a quarter of the time of the default ones, for a tenth more bytes.
fn compress(pixmap: &Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    // The paper is opaque, so the premultiplied colours are the true ones.
    writer.write_image_data(pixmap.data())?;
    writer.finish()?;
    Ok(bytes)
}

/// A mark by itself, in the middle of a clear square that just holds it.
fn stamp_of(mark: &Mark) -> Option<Pixmap> {
    let strokes = mark_styles::of(mark);
    let half = pixels(strokes.iter().map(reach).fold(0.0, f32::max)) + 1.0;
    let mut stamp = Pixmap::new(2 * half as u32, 2 * half as u32)?;
    draw_all(&mut stamp, &strokes, (half, half));
    Some(stamp)
}

/// How far it goes from its mark's place, across or down.
fn reach(stroke: &Stroke) -> f32 {
    let of_path = |path: &Path| {
        let bounds = path.bounds();
        [bounds.left(), bounds.top(), bounds.right(), bounds.bottom()].map(f32::abs).into_iter().fold(0.0, f32::max)
    };
    match stroke {
        Stroke::Patch((x, y), (width, height), _) => (x.abs() + width).max(y.abs() + height),
        Stroke::Fill(path, _) => of_path(path),
        Stroke::Line { path, width, .. } => of_path(path) + width / 2.0,
        Stroke::Text { text, size, .. } => font::outline(text, *size).map_or(0.0, |path| of_path(&path) + HALO / 2.0),
    }
}

/// The place is in pixels.
fn draw_all(pixmap: &mut Pixmap, strokes: &[Stroke], (x, y): (f32, f32)) {
    let placement = Transform::from_translate(x, y).pre_scale(SCALE, SCALE);
    for stroke in strokes {
        draw(pixmap, stroke, placement);
    }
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
