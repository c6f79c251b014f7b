//! Names of several words, with numbers and accents.

use super::{JUNIOR, table};
use crate::rules::Seat;

const WATERLOO: [&str; 7] = [
    "Village: La Haye Sainte, 30 20, 38 20, 38 26, 30 26",
    "Wood: North Wood, 50 30, 60 30, 60 40",
    "Objective: La Haye Sainte",
    "white 43rd, light at 30 6 facing N",
    "white Black Watch, foot at 40 6 facing N",
    "black Old Guard, elite foot at 30 44 facing S",
    "black Chasseurs \u{e0} Cheval, cavalry at 20 44 facing S",
];

#[test]
fn a_name_is_known_however_it_is_typed() {
    let game = table(JUNIOR, &WATERLOO).play().0.state;
    for (written, spelt) in [
        ("43rd: advance to La Haye Sainte", "43rd: advance to la-haye-sainte"),
        ("Black Watch: advance to la haye sainte, form line", "black-watch: advance to la-haye-sainte, form line"),
        ("The Black Watch will advance to North Wood", "black-watch: advance to north-wood"),
        ("black watch and 43rd: charge the Old Guard", "black-watch: charge old-guard. 43rd: charge old-guard"),
        ("43rd and Black Watch: charge Guard", "43rd: charge old-guard. black-watch: charge old-guard"),
        ("watch: fire at Chasseurs \u{c0} Cheval", "black-watch: fire at chasseurs-a-cheval"),
        ("43RD: face chasseurs a\u{300} cheval", "43rd: face chasseurs-a-cheval"),
        ("43rd: advance to the north edge of La Haye Sainte", "43rd: advance to north edge of la-haye-sainte"),
    ] {
        assert_eq!(game.spell(Seat(0), written).unwrap_or_else(|error| panic!("{written}: {error:?}")), spelt);
        assert_eq!(game.spell(Seat(0), spelt).unwrap(), spelt);
    }
}

#[test]
fn a_report_gives_a_name_as_the_scenario_does() {
    let file = table(JUNIOR, &WATERLOO).turn(
        "Black Watch: advance 4",
        "Chasseurs \u{e0} Cheval: advance to La Haye Sainte",
        &[],
    );
    file.play().tells("the Black Watch moved 4 inches").tells("the Chasseurs \u{e0} Cheval made for La Haye Sainte");
}

#[test]
fn a_name_that_an_order_could_not_hold_is_refused() {
    let file = table(JUNIOR, &WATERLOO);
    for (name, words) in [
        ("Advance Guard", "means something else"),
        ("Old-Guard", "already a unit or a place"),
        ("Road", "means something else"),
        ("\u{411}\u{43e}\u{440}\u{43e}\u{434}\u{438}\u{43d}\u{43e}", "Latin letters"),
        ("Royal Highland Emigrant Volunteer Fencibles", "3 to 30"),
    ] {
        file.refuses(&format!("Unit: white {name}, foot at 9 6 facing N"), words);
    }
}
