//! Names of several words, with numbers and accents.

use super::{JUNIOR, table};
use crate::notation::text::one_line;
use crate::record::Audit;
use crate::rules::{Detail, Seat};
use crate::testing::{BOB, Club};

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
        ("43rd, follow Watch", "43rd: follow black-watch"),
        ("Black Watch follow 43rd", "black-watch: follow 43rd"),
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

#[test]
fn by_mail_a_unit_answers_to_part_of_its_name_in_english_too() {
    let scenario = "Table: 48 36\nStream: 0 18, 48 18\nBridge: Pont de l'\u{c9}v\u{ea}que, at 20 18\nOrders: open\n\
        Deploy: white, within 8 of the south edge\nUnit: white Schlesische Landwehr, foot\n\
        Unit: white 57\u{e8}me de Ligne, foot\nUnit: white Death's Head Hussars, cavalry\n\
        Unit: black Old Guard, foot at 24 33 facing S";
    let club = Club::seeded();
    club.write(0, &format!("challenge {BOB} {JUNIOR} as white\n{scenario}"));
    club.write(0, "accept");
    club.write(1, "accept");
    let is_read_as = |written: &str, read: &str| {
        let letters = club.write(0, written);
        let record = one_line(&club.record());
        assert!(record.is_ascii() && record.contains(&format!("white: {read}")), "{written}: {}", letters[0].text);
    };
    is_read_as(
        "Put the Landwehr in the centre\nHussars form on the Landwehr's left",
        "schlesische-landwehr: deploy in the centre. deaths-head-hussars: form left of schlesische-landwehr",
    );
    is_read_as(
        "The 57\u{e8}me is to cross the bridge.\nLandwehr prepare to receive cavalry\nSend the hussars across the stream",
        "57eme-de-ligne: advance to north edge of pont-de-leveque. schlesische-landwehr: form square. \
         deaths-head-hussars: advance to north edge of stream",
    );
    club.write(1, "continue");
    is_read_as(
        "Hussars stay put.\nLandwehr back into line",
        "deaths-head-hussars: hold. schlesische-landwehr: form line",
    );
    assert_eq!(Audit::of(&club.record(), None, Detail::Rulings).error, None);
}
