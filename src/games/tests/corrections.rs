//! Corrections in a file, and by consent in a game by mail.

use serde_json::json;

use crate::record::Audit;
use crate::report;
use crate::rules::Detail;
use crate::testing::{ANN, BOB, Club, last_to};
use crate::tests::{assert_refused, fields, play};

const SQUARES: &str = "Rules: chessboard-war\nFirst: white\nPlace: white foot c3, horse f1\nPlace: black foot c9 r9\n";
const TABLE: &str = "Rules: hundred-years\n";

#[test]
fn a_forbidden_move_stands_and_the_turn_passes() {
    let file = format!(
        "{SQUARES}correct: move c3 to c7\ncorrect: end turn\nc9-c8\ncorrect: remove r9\ncorrect: restore black horse at a9\n"
    );
    let pieces = json!({"a9": "h", "c7": "F", "c8": "f", "f1": "H", "i18": "k", "j1": "K"});
    assert_eq!(fields(&file)["pieces"], pieces);
    assert_eq!(play(&file).state.orders(), 1);
}

#[test]
fn a_correction_that_cannot_be_made_says_why() {
    for (start, line, words) in [
        (SQUARES, "correct: move c4 to c5", "nobody on c4"),
        (SQUARES, "correct: move c3 to c9", "c9 is occupied"),
        (SQUARES, "correct: move j1 to j2", "never moves"),
        (SQUARES, "correct: move c3 to z9", "no square"),
        (SQUARES, "correct: restore horse at c5", "say whose piece"),
        (SQUARES, "correct: shuffle everything", "a correction is one of"),
        ("Rules: chessboard-war\n", "correct: end turn", "not yet deployed"),
        ("Rules: battle\n", "correct: remove d1", "would end the game"),
        (TABLE, "correct: Archers strength 31", "began with a strength of 30"),
        (TABLE, "correct: remove Archer", "did you mean \"Archers\""),
        (TABLE, "correct: move Archers to 34 5", "Spears is in the way"),
        (TABLE, "white: continue\ncorrect: remove Archers", "already sealed"),
        (TABLE, "result: green", "is no result"),
    ] {
        assert_refused(&format!("{start}{line}\n"), words);
    }
}

#[test]
fn the_article_tells_what_corrections_cost_and_the_agreed_result() {
    let file = format!(
        "{TABLE}White: Henry\nSeed: a\nwhite: all: advance 6\nblack: all: advance 6\ncorrect: Archers strength 26\nresult: Henry wins\n"
    );
    let summary = report::game_summary(&play(&file)).replace('\n', " ");
    assert!(
        summary.contains("corrections cost Henry four men") && summary.contains("agreed that Henry had won"),
        "{summary}"
    );
}

fn battle(opponent: &str) -> Club {
    let club = Club::seeded();
    club.mail(ANN, &format!("challenge {opponent} battle as white {}", if opponent == BOB { "" } else { "no hints" }));
    club.write(0, "accept the ford");
    if opponent == BOB {
        club.write(1, "accept two swans");
    }
    club
}

#[test]
fn by_mail_it_needs_the_same_line_from_every_player_and_the_audit_lists_it() {
    let club = battle(BOB);
    let before = club.record();
    let asked = club.write(0, "correct: move d2 to d5\ncorrect: move d5 to e5");
    last_to(&asked, BOB).expect("notice", "To agree, send the same lines");
    club.write(0, "correct: move d2 to d5")[0].expect("refusal", "asked for that already");
    club.write(1, "correct: move d2 to d4");
    assert_eq!(club.record(), before);

    let agreed = club.exchange(&last_to(&asked, BOB).tap("correct: move d2 to d5\ncorrect: move d5 to e5"));
    last_to(&agreed, ANN).expect("report", "the position was corrected");
    assert_eq!(club.game().ledger.state().fields()["pieces"]["e5"], "I");
    club.play_on();
    let audit = Audit::of(&club.record(), None, Detail::Rulings);
    let verdict = report::verdict(&audit, false, ()).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        verdict.contains("is sound") && verdict.contains("correction \"move d5 to e5\", after order 0"),
        "{verdict}"
    );
}

#[test]
fn an_order_refuses_a_correction_and_the_judges_own_player_takes_none() {
    let club = battle(BOB);
    club.write(1, "correct: remove a2");
    club.play_on();
    club.write(0, "correct: remove a2");
    assert!(!club.record().contains("Corrected:"));
    let club = battle("judge");
    club.exchange(&club.mail_in_game(club.game().id(), 0, "correct: remove a7"))[0]
        .expect("refusal", "I agree to no corrections");
}
