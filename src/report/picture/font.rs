//! Text as outlines, from a font that is compiled in. `LICENSE-FONT` has its terms.

use std::sync::LazyLock;

use tiny_skia::{Path, PathBuilder, Transform};
use ttf_parser::{Face, OutlineBuilder};

/// How far below the middle of a capital its baseline is, as a share of the size.
pub const BASELINE: f32 = 0.36;

static FONT: LazyLock<Option<Face>> =
    LazyLock::new(|| Face::parse(include_bytes!("../../../assets/lettering.ttf"), 0).ok());

/// Centred on the origin.
pub fn outline(text: &str, size: f32) -> Option<Path> {
    let font = FONT.as_ref()?;
    let mut writer = GlyphWriter { path: PathBuilder::new(), x: 0.0 };
    for glyph in text.chars().map(|letter| font.glyph_index(letter).unwrap_or_default()) {
        font.outline_glyph(glyph, &mut writer);
        writer.x += f32::from(font.glyph_hor_advance(glyph)?);
    }
    let scale = size / f32::from(font.units_per_em());
    writer.path.finish()?.transform(Transform::from_row(
        scale,
        0.0,
        0.0,
        -scale,
        -writer.x * scale / 2.0,
        size * BASELINE,
    ))
}

struct GlyphWriter {
    path: PathBuilder,
    /// Where this letter begins.
    x: f32,
}

impl OutlineBuilder for GlyphWriter {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + x1, y1, self.x + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.x + x1, y1, self.x + x2, y2, self.x + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
