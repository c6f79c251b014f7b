//! A club that copied the whole of 0.1.0's `templates/` keeps its wording, and has ours for the letters that it lacks.

use std::fs;
use std::process::Command;

use crate::support::{ANN, BOB, Club, Draft, Match, finish, in_project};

const CLUBS_LINE: &str = "From the secretary's pen.";

fn club_with_its_own_wording() -> Club {
    let club = Club::new();
    let released = in_project("tests/released/0.1.0-templates");
    finish(Command::new("cp").arg("-r").args([released, club.path("wording")]), b"").ok();
    for entry in fs::read_dir(club.path("wording/letters")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|ending| ending == "txt") {
            let text = fs::read_to_string(&path).unwrap();
            fs::write(path, format!("{text}\n\n{CLUBS_LINE}\n")).unwrap();
        }
    }
    let config = fs::read_to_string(club.config()).unwrap();
    fs::write(club.config(), format!("templates = \"wording\"\n{config}")).unwrap();
    club
}

#[test]
fn a_game_is_played_in_the_wording_of_0_1_0() {
    let club = club_with_its_own_wording();
    let mut game = club.skirmish();
    game.write(0, "a1-r18")[0].expect("refusal", CLUBS_LINE);

    let new_kind_of_letter = game.write(0, "publish").remove(0);
    assert!(new_kind_of_letter.says("You have agreed to publish"));
    assert!(!new_kind_of_letter.says(CLUBS_LINE));

    game.write(0, "resign")[1].expect("report", "The record of the game is attached");
    assert_eq!(game.audit()["finished"], true);
    for letter in club.judge.sent.borrow().iter().filter(|letter| ["invitation", "report"].contains(&&*letter.kind)) {
        assert!(letter.says(CLUBS_LINE), "{}", letter.subject);
    }
    let log = club.judge.log.borrow();
    assert!(!log.contains("template"), "{log}");
}

#[test]
fn the_wording_of_0_1_0_is_true_of_the_newer_dice() {
    let club = club_with_its_own_wording();
    let opened = club.send::<2>(Draft::new(ANN, &format!("challenge {BOB} dice")));
    let mut game = Match { club: &club, latest: opened.into() };
    game.write(0, "accept one");
    game.write(1, "accept two");
    let report = game.write(0, "roll d6x10 supply\nroll 2d6 +1 leader -2 woods\nroll 9d2r1! fire").remove(0);
    for words in [" x10 = ", "rolled 2d6-1, for \"+1 leader -2 woods\"", " -1 = "] {
        report.expect("report", words);
    }
    game.write(0, "roll d6 attack at +2")[0].expect("refusal", "is to be added to the dice");
    let log = club.judge.log.borrow();
    assert!(!log.contains("template"), "{log}");
}
