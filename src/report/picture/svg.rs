//! A picture as SVG.

use std::collections::HashMap;

use tiny_skia::{Path, PathSegment, Point};

use super::lettering::BASELINE;
use super::strokes::{self, DASHES, HALO, Rgb, Stroke};
use crate::rules::picture::{Ink, Mark, Picture, SHEET, Spot};

/// What every mark inherits. Any of these fonts is about as wide as the PNG's.
const STYLE: &str = "font-family=\"'DejaVu Sans Condensed',Arial,Helvetica,sans-serif\" font-weight=\"bold\" \
    text-anchor=\"middle\" stroke-linecap=\"round\" stroke-linejoin=\"round\" paint-order=\"stroke\"";

/// Pictures that share their marks, so that a whole game costs little more than its first position.
#[derive(Default)]
pub struct Album {
    marks: Vec<Mark>,
    /// A mark's number, and a place in tenths of a pixel; each has a number of its own.
    placings: HashMap<(usize, i32, i32), usize>,
    height: f32,
}

impl Album {
    /// Gives the numbers of the picture's placings, the lowest mark first.
    pub fn add(&mut self, picture: &Picture) -> Vec<usize> {
        self.height = self.height.max(picture.height);
        let place = |((x, y), mark): &(Spot, Mark)| {
            let number = self.marks.iter().position(|known| known == mark).unwrap_or_else(|| {
                self.marks.push(mark.clone());
                self.marks.len() - 1
            });
            let next = self.placings.len();
            *self.placings.entry((number, (x * 10.0).round() as i32, (y * 10.0).round() as i32)).or_insert(next)
        };
        picture.marks.iter().map(place).collect()
    }

    /// By number: a mark, which is `#mN` in the SVG, and its place.
    pub fn placings(&self) -> Vec<(usize, f64, f64)> {
        let mut placings = vec![(0, 0.0, 0.0); self.placings.len()];
        for (&(mark, x, y), &number) in &self.placings {
            placings[number] = (mark, f64::from(x) / 10.0, f64::from(y) / 10.0);
        }
        placings
    }

    /// Tall enough for any of the pictures. Its last group holds the placings `shown`.
    pub fn svg(&self, shown: &[usize], title: &str) -> String {
        let (height, placings) = (short(self.height), self.placings());
        let define = |(number, mark)| format!("<g id=\"m{number}\">{}</g>\n", fragment(mark));
        let show = |number: &usize| {
            let (mark, x, y) = placings[*number];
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
    let mut album = Album::default();
    let shown = album.add(picture);
    album.svg(&shown, title)
}

/// A mark whose place is the origin.
fn fragment(mark: &Mark) -> String {
    let strokes = strokes::of(mark);
    let is_alike = |a: &Stroke, b: &Stroke| matches!((a, b), (Stroke::Patch(.., a), Stroke::Patch(.., b)) if a == b);
    strokes.chunk_by(is_alike).map(element).collect()
}

/// Patches of one colour share an element.
fn element(strokes: &[Stroke]) -> String {
    match strokes {
        [Stroke::Patch(.., colour), ..] => {
            let outlines = strokes.iter().filter_map(|stroke| {
                let Stroke::Patch((x, y), (width, height), _) = stroke else { return None };
                Some(format!("M{} {}h{2}v{3}h-{2}z", short(*x), short(*y), short(*width), short(*height)))
            });
            format!("<path d=\"{}\" fill=\"{}\"/>", outlines.collect::<String>(), hex(*colour))
        }
        [Stroke::Fill(path, colour), ..] => format!("<path d=\"{}\" fill=\"{}\"/>", data(path), hex(*colour)),
        [Stroke::Line { path, colour, width, is_dashed }, ..] => {
            let dashes = is_dashed.then(|| format!(" stroke-dasharray=\"{} {}\"", DASHES[0], DASHES[1]));
            let (path, dashes) = (data(path), dashes.unwrap_or_default());
            format!(
                "<path d=\"{path}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\"{dashes}/>",
                hex(*colour),
                short(*width)
            )
        }
        [Stroke::Text { text, size, colour, halo }, ..] => {
            let halo =
                halo.map(|halo| format!(" stroke=\"{}\" stroke-width=\"{HALO}\"", hex(halo))).unwrap_or_default();
            let (y, size) = (short(size * BASELINE), short(*size));
            format!("<text y=\"{y}\" font-size=\"{size}\" fill=\"{}\"{halo}>{}</text>", hex(*colour), escape(text))
        }
        [] => String::new(),
    }
}

fn data(path: &Path) -> String {
    let step = |letter: char, points: &[Point]| {
        let points: Vec<_> = points.iter().map(|point| format!("{} {}", short(point.x), short(point.y))).collect();
        format!("{letter}{}", points.join(" "))
    };
    let steps = path.segments().map(|segment| match segment {
        PathSegment::MoveTo(to) => step('M', &[to]),
        PathSegment::LineTo(to) => step('L', &[to]),
        PathSegment::QuadTo(pull, to) => step('Q', &[pull, to]),
        PathSegment::CubicTo(first, second, to) => step('C', &[first, second, to]),
        PathSegment::Close => step('Z', &[]),
    });
    steps.collect()
}

/// To a tenth of a pixel, and never a minus zero.
pub fn short(number: f32) -> f64 {
    (f64::from(number) * 10.0).round() / 10.0 + 0.0
}

fn hex(colour: Rgb) -> String {
    format!("#{}", hex::encode(colour))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
