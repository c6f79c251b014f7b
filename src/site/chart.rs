//! Strength and luck, step by step, as the points of two small graphs.

use serde::Serialize;

use super::replay::Frame;
use crate::report::svg;

/// The edges of the plot, on a sheet 360 wide.
const LEFT: f64 = 36.0;
const RIGHT: f64 = 358.0;
const DEPTH: f64 = 64.0;

#[derive(Serialize)]
pub struct Chart {
    left: f64,
    width: f64,
    depth: f64,
    /// Where each frame is.
    across: Vec<f64>,
    /// A game with no dice has none for luck.
    graphs: Vec<Graph>,
}

#[derive(Serialize)]
struct Graph {
    what: &'static str,
    /// The figures at its top and its foot.
    high: i64,
    low: i64,
    /// How far down zero is, if it lies between.
    zero: Option<f64>,
    /// For each side, the points of a polyline and the last figure.
    lines: Vec<(String, f64)>,
}

impl Chart {
    pub fn of(frames: &[Frame]) -> Self {
        let stride = (RIGHT - LEFT) / (frames.len().max(2) - 1) as f64;
        let across: Vec<_> = (0..frames.len()).map(|index| tenths(LEFT + stride * index as f64)).collect();
        let strength = Graph::of("strength", across.iter().zip(frames).map(|(x, frame)| (*x, &frame.strength[..])));
        let luck =
            Graph::of("luck", across.iter().zip(frames).filter_map(|(x, frame)| Some((*x, frame.luck.as_deref()?))));
        let graphs = [strength, luck].into_iter().flatten().collect();
        Self { left: LEFT, width: RIGHT - LEFT, depth: DEPTH, across, graphs }
    }
}

impl Graph {
    /// `points` have a figure for each side. `None` if every figure is zero.
    fn of<'a>(what: &'static str, points: impl Iterator<Item = (f64, &'a [f64])> + Clone) -> Option<Self> {
        let figures = || points.clone().flat_map(|(_, sides)| sides).copied();
        if figures().all(|figure| figure == 0.0) {
            return None;
        }
        let high = figures().reduce(f64::max)?.ceil();
        let low = figures().reduce(f64::min)?.floor().min(high - 1.0);
        let down = |figure: f64| tenths(DEPTH * (high - figure) / (high - low));
        let line = |(side, last): (usize, &f64)| {
            let points: Vec<_> = points.clone().map(|(x, sides)| format!("{x},{}", down(sides[side]))).collect();
            (points.join(" "), tenths(*last))
        };
        let lines = points.clone().last()?.1.iter().enumerate().map(line).collect();
        Some(Self {
            what,
            high: high as i64,
            low: low as i64,
            zero: (low < 0.0 && 0.0 < high).then(|| down(0.0)),
            lines,
        })
    }
}

fn tenths(number: f64) -> f64 {
    svg::to_tenths(number as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_graph_spans_its_figures_and_marks_zero() {
        let points: [(f64, &[f64]); 2] = [(36.0, &[0.0, 0.0]), (358.0, &[2.5, -1.0])];
        let graph = Graph::of("luck", points.into_iter()).unwrap();
        assert_eq!((graph.high, graph.low, graph.zero), (3, -1, Some(48.0)));
        assert_eq!(graph.lines, [("36,48 358,8".to_owned(), 2.5), ("36,48 358,64".to_owned(), -1.0)]);
        assert!(Graph::of("luck", points.into_iter().take(1)).is_none());
        assert_eq!(Graph::of("strength", [(36.0, &[5.0][..])].into_iter()).unwrap().lines[0].0, "36,0");
    }
}
