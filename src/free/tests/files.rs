//! An umpire's file.

use serde_json::json;

use crate::notation::text::one_line;
use crate::report;
use crate::tests::{assert_refused, fields, play};

const HEAD: &str = "Rules: umpired\nSide: Blue: Brandt, Keller\nSide: Red: Morel\n\nunit Uhlans: Blue; at Lindau\n";
const TURN: &str = "next turn\nclose orders\n";

#[test]
fn a_state_counts_itself_down_on_every_roster() {
    let file = format!("{HEAD}unit Uhlans: withdraws for two moves\nshow Uhlans to Red\n");
    for (more, state, left) in [
        ("next turn".to_owned(), json!("withdraws"), json!(2)),
        (format!("{TURN}next turn"), json!("withdraws"), json!(1)),
        (TURN.repeat(2), json!("withdraws"), json!(0)),
        (TURN.repeat(2) + "next turn", json!(null), json!(null)),
    ] {
        let unit = &fields(&format!("{file}{more}"))["units"][0];
        for line in [&unit["truth"], &unit["beliefs"][1]["unit"]] {
            assert_eq!((&line["state"], &line["moves_left"]), (&state, &left), "{more}");
        }
    }
}

#[test]
fn a_courier_brings_old_news_after_so_many_turns_of_orders() {
    let file = format!("{HEAD}show Uhlans to Red in 2 turns\nunit Uhlans: at the mill\n{}", TURN.repeat(2));
    let belief = |file: &str| fields(file)["units"][0]["beliefs"][1].clone();
    assert_eq!(belief(&file), json!({"held_by": "red", "unit": null, "is_true": false}));
    assert_eq!(belief(&format!("{file}next turn"))["unit"]["place"], "at Lindau");
    assert_eq!(belief(&format!("{file}show Uhlans to Red\nnext turn"))["unit"]["place"], "at the mill");
}

#[test]
fn the_report_sets_belief_beside_truth_and_the_dice_beside_their_override() {
    let game = play(&format!(
        "{HEAD}# The plan\nshow Uhlans to Keller\nshow Uhlans to Red as: called Guard; near Ulm\nnext turn\n\
         From Brandt: Try the ford.\nFrom: Brandt\nresign\nFrom umpire:\nclose orders\n\
         secret roll d6 Do they stand? 1-4 no; 5-6 yes [2]\noverride secret 1: they do\nend game, Red wins"
    ));
    assert_eq!(game.state.outcome().unwrap().result(), "red");
    let text = one_line(&report::game_summary(&game));
    for words in [
        "Uhlans (Blue), at Lindau. Known to Keller. Red believed: Guard, near Ulm. Unknown to Brandt.",
        "Brandt ordered: | Try the ford. | From: Brandt | resign",
        "The stakes: 1-4 no; 5-6 yes. | 2: no",
        "The dice said \"no\"; the ruling is: | they do",
    ] {
        assert!(text.contains(words), "{words} in {text}");
    }
}

#[test]
fn a_bad_file_is_refused_at_its_line() {
    assert_refused(&format!("{HEAD}From Brant: Go."), "did you mean \"Brandt\"");
    assert_refused(&format!("{HEAD}roll d6 Rain? 1-3 yes; else no [7]"), "7");
    assert_refused(&format!("{HEAD}end game\nFrom umpire: To all: More."), "over");
    assert_refused("Rules: umpired\nSide: Blue: Ney\nSide: Red: ney", "two sides or players");
    assert_refused("Rules: umpired\nSide: All: Ney", "a meaning of its own");
    assert_refused("Rules: dice\nPlayers: 13", "2 to 12");
    assert_refused("Rules: dice\nsecret roll d6 raid", "in the open");
}
