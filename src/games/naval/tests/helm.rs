use super::*;
use crate::judge;
use crate::report;
use crate::rules::Seat;
use crate::tests::{assert_refused, play};

#[test]
fn a_ship_steers_for_a_heading_by_the_shorter_way() {
    for (order, there) in [
        ("steer north-east", "11.71 24.71 NE"),
        ("come to SE, ahead 8", "16.83 21.17 SE"),
        ("steer for north west", "11.71 24.71 NE"),
        ("steer E, ahead 5", "15 24 E"),
    ] {
        assert_eq!(whereabouts(&action(&[AJAX, FAR], &format!("Ajax: {order}")), "Ajax"), format!("{there} afloat"));
    }
    assert_refused(&action(&[AJAX, FAR], "Ajax: steer west"), "dead astern");
    assert_refused(&action(&[AJAX, FAR], "Ajax: steer NE, ahead 9"), "speed is 8");
}

#[test]
fn a_ram_finds_the_course_that_strikes_or_is_refused() {
    let titan = |place| format!("black battleship Condor at {place} heading N");
    for place in ["16 24", "17.5 26.2", "15 21.5"] {
        let file = action(&[AJAX, &titan(place)], "Ajax: ram Condor");
        assert_eq!(
            (&ship(&file, "Ajax")["state"], &ship(&file, "Condor")["damage"]["waterline"]),
            (&"fouled".into(), &1.into())
        );
    }
    assert_refused(&action(&[AJAX, &titan("30 24")], "Ajax: ram Condor"), "cannot reach Condor");
    assert_refused(&action(&[AJAX, FAR, "white cruiser Hector 14 24 E"], "Ajax: ram Hector"), "your own ship");
}

#[test]
fn a_ship_closes_to_a_range_or_follows_her_leader() {
    let falcon = "black cruiser Falcon 27 24 N";
    for order in ["close to 12 inches of Falcon", "close with Falcon to 12"] {
        assert_eq!(whereabouts(&action(&[AJAX, falcon], &format!("Ajax: {order}")), "Ajax"), "15 24 E afloat");
    }
    assert_eq!(whereabouts(&action(&[AJAX, falcon], "Ajax: close with Falcon"), "Ajax"), "18 24 E afloat");
    let file = action(&[AJAX, FAR, "white cruiser Hector 19 24 E"], "Ajax: follow Hector");
    assert_eq!(whereabouts(&file, "Ajax"), "16 24 E afloat");
}

#[test]
fn the_record_has_the_legs_and_not_the_aim() {
    let state = play(&action(&[AJAX, "black cruiser Falcon 20 30 N"], "")).state;
    let checked = state.check_order(Seat(0), "Ajax: steer NE, ahead 6, fire Falcon").unwrap();
    assert_eq!(checked.to_string(), "Ajax: ahead 3, port, ahead 3, fire Falcon");
}

#[test]
fn a_preview_says_what_she_would_run_into() {
    let warnings = |other: &str, order: &str| {
        let state = play(&action(&[AJAX, FAR], other)).state;
        let preview = judge::preview(&state, Seat(0), order, state.check_order(Seat(0), order));
        preview.warnings.iter().map(report::reason).collect::<String>()
    };
    let shoal = "Shoal: 13 20, 13 30, 20 25";
    for (other, order, words) in [
        ("Ship: white cruiser Hector 15 24 N", "Ajax: ahead 8", "would ram your own cruiser Hector after 4 inches"),
        ("Ship: black destroyer Kestrel 15 24 N", "Ajax: ram Kestrel", "a hole, which would sink Kestrel"),
        (shoal, "Ajax: ahead 4", "would run aground on a shoal"),
        (shoal, "Ajax: ahead 5", "at more than half speed, and sink"),
        ("Ship: white cruiser Hector 3 5 W", "Hector: ahead 8", "would leave the table after 3 inches"),
    ] {
        let warned = warnings(other, order);
        assert!(warned.contains(words), "{warned}");
    }
    assert_eq!(warnings(shoal, "Ajax: ahead 2"), "");
}
