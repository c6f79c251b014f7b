//! A picture as SVG.

use std::collections::HashMap;

use tiny_skia::{Path, PathSegment, Point};

use super::font::BASELINE;
use super::mark_styles::{self, DASHES, HALO, Rgb, Stroke};
use crate::rules::picture::{Ink, Mark, Picture, SHEET};

/// What every mark inherits. Any of these fonts is about as wide as the PNG's.
const STYLE: &str = "font-family=\"'DejaVu Sans Condensed',Arial,Helvetica,sans-serif\" font-weight=\"bold\" \
    text-anchor=\"middle\" stroke-linecap=\"round\" stroke-linejoin=\"round\" paint-order=\"stroke\"";

/// Pictures that share their marks, so that a whole game costs little more than its first position.
#[derive(Default)]
pub struct SpriteSheet {
    marks: Vec<Mark>,
    /// A mark's number, and a place in tenths of a pixel; each has a number of its own.
    placements: HashMap<(usize, i32, i32), usize>,
    height: f32,
}

impl SpriteSheet {
    /// Gives the numbers of the picture's placements, the lowest mark first.
    pub fn add(&mut self, picture: &Picture) -> Vec<usize> {
        self.height = self.height.max(picture.height);
        let mut numbers = Vec::new();
        for ((x, y), mark) in &picture.marks {
            let placement = (self.mark_number(mark), (x * 10.0).round() as i32, (y * 10.0).round() as i32);
            let next = self.placements.len();
            numbers.push(*self.placements.entry(placement).or_insert(next));
        }
        numbers
    }

    fn mark_number(&mut self, mark: &Mark) -> usize {
        if let Some(number) = self.marks.iter().position(|known| known == mark) {
            return number;
        }
        self.marks.push(mark.clone());
        self.marks.len() - 1
    }

    /// By number: a mark, which is `#mN` in the SVG, and its place.
    pub fn placements(&self) -> Vec<(usize, f64, f64)> {
        let mut placements = vec![(0, 0.0, 0.0); self.placements.len()];
        for (&(mark, x, y), &number) in &self.placements {
            placements[number] = (mark, f64::from(x) / 10.0, f64::from(y) / 10.0);
        }
        placements
    }

    /// Tall enough for any of the pictures. Its last group holds the placements `shown`.
    pub fn svg(&self, shown: &[usize], title: &str) -> String {
        let height = to_tenths(self.height);
        let placements = self.placements();
        let define = |(number, mark)| format!("<g id=\"m{number}\">{}</g>\n", fragment(mark));
        let show = |number: &usize| {
            let (mark, x, y) = placements[*number];
            format!("<use xlink:href=\"#m{mark}\" x=\"{x}\" y=\"{y}\"/>\n")
        };
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{SHEET}\" height=\"{height}\" viewBox=\"0 0 {SHEET} {height}\" role=\"img\" {STYLE}>\n\
             <title>{}</title>\n<defs>\n{}</defs>\n{}\n<g>\n{}</g>\n</svg>\n",
            escape(title),
            self.marks.iter().enumerate().map(define).collect::<String>(),
            fragment(&Mark::Patch((SHEET, self.height), Ink::Paper)),
            shown.iter().map(show).collect::<String>(),
        )
    }
}

pub fn document(picture: &Picture, title: &str) -> String {
    let mut sheet = SpriteSheet::default();
    let shown = sheet.add(picture);
    sheet.svg(&shown, title)
}

/// A mark whose place is the origin.
fn fragment(mark: &Mark) -> String {
    let strokes = mark_styles::of(mark);
    let is_alike = |a: &Stroke, b: &Stroke| matches!((a, b), (Stroke::Patch(.., a), Stroke::Patch(.., b)) if a == b);
    strokes.chunk_by(is_alike).map(element).collect()
}

/// Patches of one colour share an element.
fn element(strokes: &[Stroke]) -> String {
    match strokes {
        [Stroke::Patch(.., colour), ..] => {
            let outlines = strokes.iter().filter_map(|stroke| {
                let Stroke::Patch((x, y), (width, height), _) = stroke else { return None };
                Some(format!(
                    "M{} {}h{2}v{3}h-{2}z",
                    to_tenths(*x),
                    to_tenths(*y),
                    to_tenths(*width),
                    to_tenths(*height)
                ))
            });
            format!("<path d=\"{}\" fill=\"{}\"/>", outlines.collect::<String>(), hex(*colour))
        }
        [Stroke::Fill(path, colour), ..] => format!("<path d=\"{}\" fill=\"{}\"/>", path_data(path), hex(*colour)),
        [Stroke::Line { path, colour, width, is_dashed }, ..] => {
            let [dash, gap] = DASHES;
            let dashes = if *is_dashed { format!(" stroke-dasharray=\"{dash} {gap}\"") } else { String::new() };
            let path = path_data(path);
            format!(
                "<path d=\"{path}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\"{dashes}/>",
                hex(*colour),
                to_tenths(*width)
            )
        }
        [Stroke::Text { text, size, colour, halo }, ..] => {
            let halo =
                halo.map(|halo| format!(" stroke=\"{}\" stroke-width=\"{HALO}\"", hex(halo))).unwrap_or_default();
            let y = to_tenths(size * BASELINE);
            let size = to_tenths(*size);
            format!("<text y=\"{y}\" font-size=\"{size}\" fill=\"{}\"{halo}>{}</text>", hex(*colour), escape(text))
        }
        [] => String::new(),
    }
}

fn path_data(path: &Path) -> String {
    let step = |letter: char, points: &[Point]| {
        let points: Vec<_> =
            points.iter().map(|point| format!("{} {}", to_tenths(point.x), to_tenths(point.y))).collect();
        format!("{letter}{}", points.join(" "))
    };
    let steps = path.segments().map(|segment| match segment {
        PathSegment::MoveTo(to) => step('M', &[to]),
        PathSegment::LineTo(to) => step('L', &[to]),
        PathSegment::QuadTo(control, to) => step('Q', &[control, to]),
        PathSegment::CubicTo(first, second, to) => step('C', &[first, second, to]),
        PathSegment::Close => step('Z', &[]),
    });
    steps.collect()
}

/// To a tenth of a pixel, and never a minus zero.
pub fn to_tenths(number: f32) -> f64 {
    (f64::from(number) * 10.0).round() / 10.0 + 0.0
}

fn hex(colour: Rgb) -> String {
    format!("#{}", hex::encode(colour))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
