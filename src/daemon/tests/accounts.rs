//! `stop`, `address` and bounces, real and forged.

use super::*;
use crate::record::PlayerId;

const WORK: &str = "work@bob.test";

#[test]
fn a_stranger_who_says_stop_hears_no_more_until_he_says_start() {
    let club = Club::new();
    club.mail(ANN, &challenge(BOB));
    let sent = club.write(1, "STOP");
    assert_eq!(summary(&sent), ["ann notice", "bob notice"]);
    sent[0].expect("notice", "has declined");
    sent[1].expect("notice", "I will send you no more mail");

    club.advance(1000 * DAY);
    let refused = club.mail("cat@club.test", &challenge("Bob+1@club.test"));
    assert_eq!(summary(&refused), ["cat refusal"]);
    // Nobody can start him again, or use that to pester him.
    let forged: Vec<_> =
        ["start", "help", "games", "start"].into_iter().flat_map(|text| club.mail(BOB, text)).collect();
    assert_eq!(summary(&forged), ["bob notice"]);
    assert_eq!(summary(&club.mail(ANN, &challenge(BOB))), ["ann refusal"]);
    assert!(club.reply(BOB, &forged[0], "I am on holiday.").is_empty());

    club.reply(BOB, &forged[0], "start")[0].expect("notice", "You will get my mail as usual");
    assert_eq!(summary(&club.mail(ANN, &challenge(BOB))), ["ann invitation", "bob invitation"]);
}

#[test]
fn a_stop_without_a_token_does_nothing_until_it_is_confirmed() {
    let club = Club::with_a_game();
    let asked = club.mail(BOB, "stop");
    assert_eq!(summary(&asked), ["bob notice"]);
    // His opponent's own token is no better.
    club.post_draft(&Draft::unnamed(BOB, "stop").with_subject(&club.latest(ANN).subject));
    assert_eq!(summary(&club.collect()), ["bob notice"]);
    assert_eq!(summary(&club.write(0, "say still there?")), ["ann notice", "bob notice"]);

    let stopped = club.reply(BOB, &asked[0], "stop");
    stopped[0].expect("notice", "has asked me to send no more mail");
    assert_eq!(summary(&club.write(0, "say gone?")), ["ann notice"]);
    // His seat is kept, and any command with a token brings him back.
    assert!(club.write(1, "board").iter().any(|mail| mail.to == BOB && mail.kind == "report"));
    club.play_on();
    club.play_on();
}

#[test]
fn a_second_address_is_told_how_to_be_added_and_then_can_play() {
    let club = Club::with_a_game();
    let board = club.write(1, "board").remove(0);
    let refused = club.reply(WORK, &board, "resign");
    refused[0].expect("refusal", "address add work@bob.test");
    assert!(refused[0].to == WORK && !refused[0].subject.contains('['));
    club.reply(WORK, &board, "address add work@bob.test")[0]
        .expect("refusal", "write from the address that was invited");

    let asked = club.confirm(1, "address add work@bob.test");
    assert_eq!(summary(&asked), ["work notice", "bob notice"]);
    // Neither the old address nor a forger can answer for the new one.
    club.reply(WORK, &asked[1], "address add work@bob.test")[0].expect("notice", "If that is you, reply");
    club.reply(WORK, &board, "board")[0].expect("refusal", "another address");

    club.reply(WORK, &asked[0], "address add work@bob.test")[0]
        .expect("notice", "I will now take orders from work@bob.test");
    club.reply(WORK, &board, "games")[0].expect("notice", club.game().id().as_str());
    assert_eq!(summary(&club.reply(WORK, &board, "resign")), ["ann report", "bob report"]);
}

#[test]
fn a_move_needs_both_addresses_and_kills_the_old_tokens() {
    let club = Club::with_a_game();
    club.mail(BOB, "address eve@evil.test")[0].expect("refusal", "only in a reply");
    let old = club.write(1, "board").remove(0);
    let asked = club.confirm(1, "address work@bob.test");
    assert_eq!(club.game().address(PlayerId::OPPONENT).as_str(), BOB);

    let moved = club.reply(WORK, &asked[0], "address work@bob.test");
    assert_eq!(summary(&moved), ["work report", "bob notice", "work notice"]);
    assert_eq!(summary(&club.reply(BOB, &old, "resign")), ["bob refusal"]);
    assert_eq!(summary(&club.reply(WORK, &old, "resign")), ["work refusal"]);
    assert!(!club.mail(BOB, "games")[0].says(club.game().id().as_str()));
    assert_eq!(summary(&club.reply(WORK, &moved[0], "resign")), ["ann report", "work report"]);
}

#[test]
fn address_cannot_be_used_to_pester_or_to_take_the_opponents_seat() {
    let club = Club::with_a_game();
    let sent: Vec<_> = ["address", "address add", "address"]
        .into_iter()
        .flat_map(|verb| club.confirm(1, &format!("{verb} {WORK}")))
        .collect();
    assert_eq!(sent.iter().filter(|mail| mail.to == WORK).count(), 1);

    club.write(1, "address ann@club.test")[0].expect("refusal", "no two players can share an address");
    assert_eq!(club.game().address(PlayerId::OPPONENT).as_str(), BOB);
}

#[test]
fn a_refused_address_stops_the_commands_after_it() {
    let club = Club::with_a_game();
    let record = club.record();
    for address in ["judge@club.test", ANN, BOB] {
        let sent = club.write(1, &format!("address {address}\nresign"));
        sent[0].expect("refusal", "did not carry out the command after it");
        assert_eq!((sent.len(), club.record()), (1, record.clone()));
    }
    assert_eq!(summary(&club.mail(BOB, &format!("address {WORK}\n{}", challenge("cat@club.test")))), ["bob refusal"]);
}

#[test]
fn a_confirmation_counts_only_for_the_request_that_it_answers() {
    let club = Club::with_a_game();
    let command = format!("address {WORK}");
    let asked = club.confirm(1, &command);
    assert_eq!(summary(&club.confirm(0, &command)), ["ann notice"]);
    club.reply(WORK, &asked[0], &command);
    assert_eq!([0, 1].map(|player| club.game().address(PlayerId::from_index(player)).to_string()), [ANN, WORK]);
}

#[test]
fn a_request_for_an_address_can_be_withdrawn_lapses_and_is_sent_again_on_asking() {
    let club = Club::with_a_game();
    let astray = club.confirm(1, "address wrok@bob.test");
    let asked = club.confirm(1, &format!("address {WORK}"));
    club.reply("wrok@bob.test", &astray[0], "address wrok@bob.test")[0].expect("refusal", "no other has asked");
    club.advance(14 * DAY);
    club.reply(WORK, &asked[0], &format!("address {WORK}"))[0].expect("refusal", "no other has asked");

    assert_eq!(summary(&club.confirm(1, &format!("address {WORK}"))), ["bob notice"]);
    let again = club.mail(WORK, &format!("address {WORK}"));
    assert_eq!(club.game().address(PlayerId::OPPONENT).as_str(), BOB);
    club.reply(WORK, &again[0], &format!("address {WORK}"));
    assert_eq!(club.game().address(PlayerId::OPPONENT).as_str(), WORK);
}

#[test]
fn an_address_with_a_plus_can_be_confirmed_by_the_mailbox_that_gets_its_mail() {
    for (new, from) in [("bob+games@club.test", BOB), ("work+games@bob.test", WORK)] {
        let club = Club::with_a_game();
        let asked = club.confirm(1, &format!("address {new}"));
        club.reply(from, &asked[0], &format!("address {new}"));
        assert_eq!(club.game().address(PlayerId::OPPONENT).as_str(), new);
    }
}

#[test]
fn a_wrong_answer_to_a_request_for_confirmation_does_not_lose_the_proof() {
    let club = Club::new();
    let asked = club.mail(BOB, "stop");
    let help = club.reply(BOB, &asked[0], "Yes please");
    club.reply(BOB, &help[0], "stop")[0].expect("notice", "I will send you no more mail");
}

#[test]
fn a_player_is_known_however_his_challenger_spelt_his_address() {
    let club = Club::new();
    let from = "johnsmith@gmail.com";
    club.mail(ANN, &challenge("john.smith+games@gmail.com"));
    club.mail(from, "games")[0].expect("notice", club.game().id().as_str());
    assert_eq!(summary(&club.mail(from, "board")), ["john.smith+games refusal"]);
    let asked = club.mail(from, "stop");
    club.reply(from, &asked[0], "stop")[0].expect("notice", "has declined");
}

fn report(action: &str, returned: &Letter) -> String {
    let headers = returned.raw.split("\r\n\r\n").next().unwrap();
    format!(
        "Return-Path: <>\r\nFrom: MAILER-DAEMON@club.test\r\nSubject: Mail system\r\n\
         Content-Type: multipart/report; report-type=delivery-status; boundary=b\r\n\r\n\
         --b\r\nContent-Type: message/delivery-status\r\n\r\nFinal-Recipient: rfc822; {BOB}\r\nAction: {action}\r\n\r\n\
         --b\r\nContent-Type: text/rfc822-headers\r\n\r\n{headers}\r\n--b--\r\n"
    )
}

#[test]
fn only_the_failure_of_a_players_own_mail_marks_him_unreachable() {
    let club = Club::with_a_game();
    let [anns, bobs] = [0, 1].map(|player| club.write(player, "board").remove(0));
    let guessed = Letter {
        raw: format!("Message-ID: <{}-0-000000000000.1@club.test>", club.game().id()),
        ..club.mail(ANN, "help").remove(0)
    };
    for harmless in [
        report("delayed", &bobs),
        report("failed", &guessed),
        format!(
            "Return-Path: <>\r\nAuto-Submitted: auto-replied\r\nFrom: {BOB}\r\nSubject: {}\r\n\r\nAway.",
            bobs.subject
        ),
        format!("From: MAILER-DAEMON@club.test\r\nSubject: Warning: delayed 24 hours\r\n\r\n{}", bobs.raw),
    ] {
        club.post(harmless);
        assert!(club.collect().is_empty() && club.game().absence(PlayerId::OPPONENT).is_none());
    }

    // As qmail writes it, and then again as a standard report: the opponent is told once.
    club.post(format!(
        "From: MAILER-DAEMON@club.test\r\nSubject: failure notice\r\n\r\nI have given up.\r\n\r\n{}",
        bobs.raw
    ));
    club.post(report("failed", &bobs));
    let told = club.collect();
    assert_eq!(summary(&told), ["ann notice"]);
    told[0].expect("notice", "bob@club.test is unreachable");
    club.write(1, "board");
    assert!(club.game().absence(PlayerId::OPPONENT).is_none());

    // Whatever Ann's forgery says of Bob, the only token that she has is her own.
    club.post(report("failed", &anns));
    club.collect();
    assert!(club.game().absence(PlayerId::OPPONENT).is_none());
    club.play_on();
}
