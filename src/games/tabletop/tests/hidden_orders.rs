//! By mail, a side's orders reach the other in no way until the game ends, and the record audits all the while.

use super::{CHARGE, HUNDRED};
use crate::record::{Audit, Transcript, fold};
use crate::rules::Detail;
use crate::testing::{BOB, Club, Letter};

fn begun(challenge: &str) -> Club {
    let club = Club::seeded();
    club.write(0, &format!("challenge {BOB} {challenge}"));
    club.write(0, "accept one");
    club.write(1, "accept two");
    club
}

/// Its headers, its words and its files.
fn everything_in(letter: &Letter) -> String {
    format!("{:?} {} {} {:?}", letter.entries(), letter.subject, letter.one_line(), letter.attachments).to_lowercase()
}

fn audit(record: &str) -> Audit {
    Audit::of(record, None, Detail::Story)
}

#[test]
fn nothing_that_the_other_side_is_sent_has_a_standing_order_in_it() {
    let club = begun(&format!("{CHARGE} as white"));
    let mut letters = club.write(0, "Kempstons: advance to mill, form line\nGun: advance 6, unlimber, fire at Navarre");
    assert!(letters.iter().any(|letter| letter.to != BOB && letter.says("advance to mill")));
    for _ in 0..4 {
        letters.extend(club.write(1, "all: advance to village"));
        letters.extend(club.write(0, "continue"));
    }
    for enquiry in ["record", "history", "board", "dispute 1", "preview continue"] {
        letters.extend(club.write(1, enquiry));
    }
    for letter in letters.iter().filter(|letter| letter.to == BOB) {
        let all = everything_in(letter);
        assert!(
            !all.contains("advance to mill") && !all.contains("for the mill") && !all.contains("fire at navarre"),
            "{all}"
        );
    }
    let in_play = audit(&club.record());
    assert_eq!((in_play.error.is_none(), in_play.ledger.as_ref().unwrap().hidden_orders().unknown), (true, 9));
    assert_eq!(in_play.ledger.unwrap().state().fields()["units"], club.game().ledger.state().fields()["units"]);

    club.write(1, "resign");
    assert!(club.record().contains("white: kempstons: advance to mill, form line"));
    assert_eq!(audit(&club.record()).error, None);
}

#[test]
fn a_unit_that_has_closed_to_its_distance_does_not_say_from_whom() {
    let club = begun(&format!("{HUNDRED} as white"));
    club.write(0, "Spears: close to within 30 of Crossbows");
    let letters = club.write(1, "continue");
    let told_of =
        |reader: &str| letters.iter().any(|letter| letter.to == reader && letter.says("closed on the Crossbows"));
    assert_eq!([told_of(BOB), club.write(0, "history")[0].says("within 30")], [false, true]);
}

#[test]
fn a_sealed_turn_is_played_and_its_orders_stay_hidden() {
    let club = begun(&format!("{HUNDRED} as white"));
    club.write(0, "Knights: advance 6, flank Pikes");
    let letters = club.write(1, "all: advance 12");
    assert!(
        letters.iter().filter(|letter| letter.to == BOB).all(|letter| !everything_in(letter).contains("flank pikes"))
    );
    assert!(!club.record().contains("flank") && audit(&club.record()).error.is_none());
    club.write(0, "resign");
    assert!(club.record().contains("flank pikes") && audit(&club.record()).error.is_none());
}

#[test]
fn the_judge_keeps_the_orders_when_it_must_replay_the_record() {
    let club = begun(&format!("{CHARGE} as white"));
    club.write(0, "Kempstons: advance to mill");
    let own = Audit::of_own_game(&club.record(), &club.game().private.hidden_orders, Detail::Story).ledger.unwrap();
    let roster = own.state().judged().unwrap().view(Some(crate::rules::Seat(0))).facts;
    assert_eq!(roster["forces"]["white"][2]["orders"], "advance to mill");
}

#[test]
fn a_judge_that_opens_another_order_or_none_fails_the_audit() {
    let club = begun(&format!("{CHARGE} as white"));
    club.write(0, "Kempstons: advance to mill");
    club.write(1, "resign");
    let record = club.record();
    let transcript = Transcript::of(&record);
    let entries = (0..).map_while(|index| transcript.entry(index));
    let unopened: Vec<_> = entries.filter(|it| !it.starts_with("Opened:")).map(str::to_owned).collect();
    let keys = [record.replace("advance to mill", "advance to farm"), fold(&unopened)]
        .map(|it| audit(&it).error.unwrap().reason.key);
    assert_eq!(keys, ["audit.broken_secret", "audit.unopened"]);
}

#[test]
fn with_open_orders_the_record_has_them_at_once_and_otherwise_nothing_can_hang_on_them() {
    let club = begun(&format!("{CHARGE} open orders as white"));
    club.write(0, "Kempstons: advance to mill");
    assert!(club.record().contains("white: kempstons: advance to mill"));
    let club = begun(&format!("{CHARGE} as white"));
    club.write(1, "if continue then continue")[0].expect("refusal", "hidden until the end");
}
