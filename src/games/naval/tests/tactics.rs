use super::*;
use crate::notation::Level;
use crate::rules::Seat;
use crate::tests::{SeededRng, play};

fn chosen(file: &str, level: Level) -> String {
    play(file).state.judged().unwrap().think(Seat(0), level, &mut SeededRng::new("tactics").0).unwrap()
}

#[test]
fn it_rams_a_holed_ship_that_its_guns_cannot_sink() {
    let file = action(&[&format!("{AJAX}, lost A Y"), "black cruiser Falcon 16 24 N, waterline 1"], "");
    for level in [Level::Medium, Level::Hard] {
        assert_eq!(standing(&format!("{file}{}", chosen(&file, level))), "white last-afloat");
    }
}

#[test]
fn it_uses_the_ranges_of_the_house_rules() {
    let file = |rules| action(&[AJAX, "black cruiser Falcon 60 24 N"], rules);
    assert!(!chosen(&file(""), Level::Medium).contains("fire"));
    assert!(chosen(&file("Guns: 60 on 4+"), Level::Medium).contains("fire Falcon"));
}
