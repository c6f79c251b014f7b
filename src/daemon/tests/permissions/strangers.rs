//! A challenge reaches nobody else until its sender is proved.

use super::*;
use crate::judge::Opener;

fn unvouched() -> Club {
    let mut club = Club::new();
    club.vouches = false;
    club
}

#[test]
fn nobody_else_hears_of_a_challenge_until_the_challenger_accepts_it() {
    let mut club = unvouched();
    club.judge.handler.policy.openers = Some(vec![Opener::Person(ANN.parse().unwrap())]);
    let sent = club.mail(ANN, &challenge(BOB));
    assert_eq!(summary(&sent), ["ann invitation"]);
    sent[0].expect("invitation", "I invite nobody else until you have");
    // She may only be asking what this is, for a forger may have written the challenge.
    for puzzled in ["help", "board", "What is this?"] {
        assert!(club.write(0, puzzled).iter().all(|mail| mail.to == ANN));
    }
    assert!(!club.mail(BOB, "games")[0].says(game_id(&sent[0]).as_str()));
    club.mail(BOB, &format!("board {}", game_id(&sent[0])))[0].expect("refusal", "You are in no game called");

    club.wait(13 * DAY);
    assert_eq!(summary(&club.write(0, "accept")), ["ann notice", "bob invitation"]);
    assert!(club.wait(13 * DAY).is_empty());
    assert_eq!(summary(&club.write(1, "accept")), ["ann report", "bob report"]);
}

#[test]
fn an_unproved_challenge_that_is_declined_or_lapses_reaches_nobody_else() {
    let club = unvouched();
    let mut sent: Vec<_> = (0..5).flat_map(|n| club.mail(ANN, &challenge(&format!("victim{n}@else.test")))).collect();
    sent.extend(club.write(0, "decline"));
    sent.extend(club.wait(15 * DAY));
    assert!(sent.len() == 6 && sent.iter().all(|mail| mail.to == ANN), "{:?}", summary(&sent));
}

#[test]
fn a_good_code_proves_the_challenger() {
    let club = unvouched();
    let list = club.mail(ANN, "list").remove(0);
    assert_eq!(summary(&club.reply(ANN, &list, &challenge(BOB))), ["ann invitation", "bob invitation"]);
}

#[test]
fn only_the_providers_own_word_on_this_sender_proves_him() {
    for (results, from, is_proof) in [
        ("mx.club.test; spf=pass;\r\n dmarc=pass (p=REJECT) header.from=club.test", ANN, true),
        ("club.test; dmarc=pass header.from=evil.test", ANN, false),
        ("evil.test; dmarc=pass header.from=club.test", ANN, false),
        ("notclub.test; dmarc=pass", ANN, false),
        ("club.test; spf=none\r\nAuthentication-Results: club.test; dmarc=pass", ANN, false),
        ("club.test; spf=pass smtp.mailfrom=\"x; dmarc=pass \"@evil.test", ANN, false),
        ("club.test; spf=pass (x; dmarc=pass )", ANN, false),
        ("club.test; dmarc=pass", "ann@club.test, eve@evil.test", false),
        ("club.test; dmarc=pass", "eve@evil.test\r\nFrom: ann@club.test", false),
    ] {
        let club = unvouched();
        club.post(format!("Authentication-Results: {results}\r\nFrom: {from}\r\n\r\n{}", challenge(BOB)));
        assert_eq!(club.collect().iter().any(|mail| mail.to == BOB), is_proof, "{results} {from}");
    }
}

#[test]
fn a_closed_clubs_ladder_is_for_members_and_their_guests() {
    let mut club = Club::with_a_game();
    club.judge.handler.policy.openers = Some(vec![Opener::Person(ANN.parse().unwrap())]);
    club.mail(EVE, "ladder")[0].expect("refusal", "for the club's members");
    for reader in [ANN, BOB] {
        club.mail(reader, "ladder")[0].expect("notice", "No rated game");
    }
}
