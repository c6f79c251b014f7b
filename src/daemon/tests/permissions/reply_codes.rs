//! When a reply code is good, and what it allows.

use super::*;
use crate::record::PlayerId;

#[test]
fn the_code_of_a_game_long_over_moves_nothing_and_gets_a_fresh_one_at_her_own_address() {
    let mut club = Club::with_a_game();
    let closing = club.write(1, "resign").remove(0);
    club.advance(29 * DAY);
    club.reply(ANN, &closing, "record")[0].expect("record", "");

    club.advance(371 * DAY);
    for command in [format!("address {EVE}"), format!("address add {EVE}"), "forget me".into(), "rematch".into()] {
        assert_eq!(club.reply(ANN, &closing, &command).iter().map(|mail| &*mail.to).collect::<Vec<_>>(), [ANN]);
    }
    club.vouches = false;
    assert_eq!(summary(&club.reply(ANN, &closing, &challenge(EVE))), ["ann invitation"]);

    let fresh = club.reply(ANN, &closing, "record").remove(0);
    fresh.expect("refusal", "no longer good");
    assert_ne!(fresh.token(), closing.token());
    club.reply(ANN, &fresh, "record")[0].expect("record", "");
    club.reply(ANN, &closing, "record")[0].expect("refusal", "no longer good");
    club.advance(30 * DAY);
    club.reply(ANN, &fresh, "record")[0].expect("refusal", "no longer good");
}

#[test]
fn a_pass_lapses_after_a_month_and_its_answer_has_a_fresh_one() {
    let club = Club::new();
    let old = club.mail(CAT, "list").remove(0);
    club.advance(29 * DAY);
    club.reply(CAT, &old, "zone Tokyo")[0].expect("notice", "Tokyo");
    club.advance(DAY);
    let fresh = club.reply(CAT, &old, "zone Paris").remove(0);
    fresh.expect("refusal", "Anybody can write in your name");
    club.reply(CAT, &fresh, "zone Paris")[0].expect("notice", "Paris");
}

#[test]
fn a_confirmation_allows_its_own_command_once() {
    let club = Club::with_a_game();
    let command = "address add work@ann.test";
    let asked = club.write(0, command).remove(0);
    for other in ["forget me", "stop", "address work@ann.test", "address add eve@evil.test"] {
        let sent = club.reply(ANN, &asked, other);
        assert_eq!(summary(&sent), ["ann notice"], "{other}");
        sent[0].expect("notice", "if it was you");
    }
    assert_eq!(summary(&club.reply(ANN, &asked, command)), ["work notice", "ann notice"]);
    club.reply(ANN, &asked, command)[0].expect("notice", "if it was you");
}

#[test]
fn a_confirmation_goes_to_the_address_on_file_and_may_be_answered_from_an_added_one() {
    let club = Club::with_a_game();
    let work = "work@ann.test";
    assert_eq!(club.mail("ann+eve@club.test", "forget me")[0].to, ANN);
    let asked = club.confirm(0, "address add work@ann.test");
    club.reply(work, &asked[0], "address add work@ann.test");
    let board = club.write(0, "board").remove(0);
    let asked = club.reply(work, &board, "forget me");
    assert_eq!(summary(&asked), ["ann notice"]);
    last_to(&club.reply(work, &asked[0], "forget me"), work).expect("farewell", "You have resigned");
}

#[test]
fn a_spectators_pass_does_not_erase_him() {
    let club = Club::with_a_game();
    let watch = format!("watch {}", club.game().id());
    let asked = club.mail(CAT, &watch);
    let sight = club.reply(CAT, &asked[0], &watch).remove(0);
    club.reply(CAT, &sight, "forget me")[0].expect("notice", "if it was you");
    assert_eq!(club.game().private.gallery.size(), 1);
}

#[test]
fn a_code_that_others_were_sent_is_obeyed_once_and_then_spent() {
    for readers in
        ["To: judge@club.test\nCc: Bob <bob@club.test>", "To: judge@club.test, friends: x@y.test;", "To: bob@club.test"]
    {
        let club = Club::with_a_game();
        let board = club.write(0, "board").remove(0);
        let sent = reply_with_headers(&club, &format!("From: {ANN}\n{readers}"), &board, "say look at this");
        last_to(&sent, BOB).expect("notice", "look at this");
        last_to(&sent, ANN).expect("notice", "That code is now spent");

        club.reply(ANN, &board, "resign")[0].expect("refusal", "no longer good");
        assert!(!club.game().ledger.is_finished());
        club.reply(ANN, last_to(&sent, ANN), "resign");
        assert!(club.game().ledger.is_finished());
    }
}

#[test]
fn a_copy_to_herself_spends_nothing_and_a_copied_pass_is_spent_too() {
    let club = Club::with_a_game();
    let board = club.write(0, "board").remove(0);
    let own = format!("From: {ANN}\nTo: Judge <JUDGE@club.test>\nCc: ann+filed@club.test");
    assert_eq!(reply_with_headers(&club, &own, &board, "board")[0].token(), board.token());

    let copied = format!("From: {ANN}\nTo: judge@club.test\nCc: {BOB}");
    let asked = club.write(0, "forget me").remove(0);
    reply_with_headers(&club, &copied, &asked, "What does this mean?");
    club.reply(ANN, &asked, "forget me")[0].expect("notice", "if it was you");
    let list = club.mail(ANN, "list").remove(0);
    let answer = reply_with_headers(&club, &copied, &list, "list").remove(0);
    club.reply(ANN, &list, "leave 3")[0].expect("refusal", "Anybody can write in your name");
    last_to(&club.reply(ANN, &answer, "leave 3"), ANN).expect("notice", "You are on leave");
}

#[test]
fn an_old_code_publishes_nothing_and_stops_no_mail() {
    let club = Club::with_a_game();
    let old = club.write(0, "gallery shut").remove(0);
    for _ in 0..2 {
        club.play_on();
    }
    for command in ["publish", "gallery open", "name commander Fool"] {
        club.reply(ANN, &old, command)[0].expect("refusal", "I must ask whether you meant this");
    }
    club.reply(ANN, &old, "stop")[0].expect("notice", "if it was you");
    last_to(&club.write(0, "stop"), ANN).expect("notice", "I will send you no more mail");
}

#[test]
fn yes_please_is_asked_again_for_the_very_words() {
    let club = Club::with_a_game();
    let command = "address work@ann.test";
    let mut asked = club.write(0, command).remove(0);
    for from in [ANN, "work@ann.test"] {
        let again = club.reply(from, &asked, "Yes please").remove(0);
        again.expect("notice", "write the very words");
        asked = club.reply(from, &again, command).remove(0);
    }
    assert_eq!(club.game_called(&game_id(&asked)).address(PlayerId::CHALLENGER).as_str(), "work@ann.test");
}

#[test]
fn an_order_that_is_copied_to_others_is_told_that_its_code_is_spent() {
    let club = Club::with_a_game();
    let board = club.write(0, "board").remove(0);
    let (_, order) = club.next_order();
    let sent = reply_with_headers(&club, &format!("From: {ANN}\nTo: judge@club.test\nCc: {BOB}"), &board, &order);
    last_to(&sent, ANN).expect("report", "That code is now spent");
}

#[test]
fn a_mail_from_before_the_lot_does_not_answer_the_position_that_it_makes() {
    let club = Club::new();
    club.mail(ANN, &format!("challenge {BOB} {}", rules(false)));
    let accepted = club.write(0, "accept").remove(0);
    club.write(1, "accept");
    club.reply(ANN, &accepted, "resign")[0].expect("refusal", "an older mail");
}
