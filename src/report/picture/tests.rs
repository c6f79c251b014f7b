use tiny_skia::Pixmap;

use super::{png, svg};
use crate::record::DiceMode;
use crate::rules::View;
use crate::rules::picture::{Counter, Ink, Livery, Mark, Picture, SHEET};
use crate::tests::{Recorder, SeededRng, samples};

/// Before base64.
const LARGEST_PNG: usize = 80_000;
const ORDERS: usize = 60;

/// What each seat and the public see, every so often in a game by the built-in player.
fn each_view(mut check: impl FnMut(&str, &View)) {
    for (rules, options) in samples() {
        let name = format!("{} {options}", rules.name);
        let mut luck = SeededRng::new(&name);
        let mut recorder = Recorder::begin(DiceMode::Judge, rules, rules.terms(options, &[]).unwrap(), &name);
        let mut has_shown_action = false;
        for order in 0..ORDERS {
            let state = recorder.ledger.state();
            let game = state.judged().unwrap();
            let waiting = state.waiting().iter().next();
            has_shown_action |= game.view(None).sketch.draw().shows_action();
            if order % 20 == 0 || waiting.is_none() {
                for viewer in [state.seats().last(), None] {
                    check(&format!("{name}, order {order}"), &game.view(viewer));
                }
            }
            let Some(seat) = waiting else { break };
            recorder.give(seat, &game.advise(seat, &mut luck.0).unwrap());
        }
        assert!(has_shown_action, "{name} never marks a move");
    }
}

#[test]
fn every_picture_fits_its_sheet_and_makes_a_small_opaque_png() {
    each_view(|name, view| {
        let picture = &view.sketch.draw();
        for ((x, y), mark) in &picture.marks {
            assert!((0.0..=SHEET).contains(x) && (0.0..=picture.height).contains(y), "{name}: {mark:?} at {x}, {y}");
        }
        let svg = svg::document(picture, "");
        assert!(!svg.contains("NaN") && svg.matches("<use").count() == picture.marks.len(), "{name}: {svg}");

        let bytes = png::encode(picture);
        assert!(bytes.len() < LARGEST_PNG, "{name}: {} bytes", bytes.len());
        let decoded = Pixmap::decode_png(&bytes).unwrap();
        assert_eq!((decoded.width(), decoded.height()), (720, (2.0 * picture.height) as u32));
        assert!(decoded.pixels().iter().all(|pixel| pixel.is_opaque()), "{name}");
    });
}

#[test]
fn no_picture_shows_a_counter_that_its_diagram_does_not() {
    each_view(|name, view| {
        let mut diagram: String = view
            .diagram
            .rows
            .iter()
            .flat_map(|(_, cells)| cells)
            .flat_map(|cell| [Some(cell.glyph), cell.badge])
            .flatten()
            .collect();
        for (_, mark) in view.sketch.draw().marks {
            let text = match mark {
                Mark::Counter(Counter { text, livery: Livery::Light, .. }) => text.to_uppercase(),
                Mark::Counter(Counter { text, livery: Livery::Dark, .. }) => text.to_lowercase(),
                _ => continue,
            };
            assert!(diagram.contains(&text), "{name}: {text}");
            diagram = diagram.replacen(&text, "#", 1);
        }
    });
}

#[test]
fn lettering_stays_text_and_may_run_off_the_sheet() {
    let label = Mark::Label { text: "<b>&\u{e9}".to_owned(), size: 40.0, ink: Ink::Print, halo: Some(Ink::Foam) };
    let picture = Picture { height: 20.0, marks: [(0.0, 0.0), (SHEET, 20.0)].map(|at| (at, label.clone())).to_vec() };
    let svg = svg::document(&picture, "</title>");
    assert!(svg.contains("&lt;b&gt;&amp;") && svg.contains("<title>&lt;/title&gt;</title>"), "{svg}");
    assert!(png::encode(&picture).len() > png::encode(&Picture { height: 20.0, marks: Vec::new() }).len());
}
