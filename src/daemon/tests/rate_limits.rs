//! Robots, floods, and challenges that nobody wants.

use std::num::NonZeroU32;

use super::*;
use crate::daemon::now;
use crate::daemon::sending::rate_limit::{Quota, RateLimiter};
use crate::daemon::sending::sender::Sender;
use crate::mail::{Access, Maildir, Waker};
use crate::store;
use crate::time::{Seconds, Timestamp};

/// Answers each of the judge's mails, with no header to give it away. Gives how many it got.
fn robot(club: &Club, mut latest: Vec<Letter>, words: impl Fn(usize, &Letter) -> String) -> usize {
    let mut got = 0;
    while let Some(mail) = latest.into_iter().find(|mail| mail.to == BOB) {
        got += 1;
        assert!(got < 50, "the judge is still answering");
        club.advance(HOUR);
        latest = club.reply(BOB, &mail, &words(got, &mail));
    }
    got
}

#[test]
fn a_robot_that_sets_no_header_is_cut_off_within_six_mails() {
    let robots: [fn(usize, &Letter) -> String; 5] = [
        |n, _| format!("Your reference is:\naddress {n}"),
        |_, _| "I am out of the office until Monday.".to_owned(),
        |n, _| format!("Ticket #{n} has been opened. We will answer within {n} days."),
        |_, mail| format!("Thank you for this:\n\n{}", mail.one_line()),
        |n, _| format!("Ticket #{n}. For a list of our services, write\nhelp"),
    ];
    for words in robots {
        let club = Club::with_a_game();
        let board = club.write(1, "board");
        let record = club.record();
        assert_eq!(robot(&club, board, words), 6);
        assert_eq!(club.record(), record);
        // Its owner is heard as soon as he is back.
        club.write(1, "board")[0].expect("report", "Head of the record");

        let club = Club::new();
        let invitation = club.mail(ANN, &challenge(BOB));
        assert_eq!(robot(&club, invitation, words), 6);
    }
}

#[test]
fn the_last_answer_to_a_repeated_mail_says_that_it_is_the_last() {
    let club = Club::new();
    let answers: Vec<_> = (0..7).flat_map(|_| club.mail(ANN, "Hello?")).collect();
    assert_eq!(answers.len(), 5);
    answers[4].expect("help", "I will not answer another like them for a day");
    club.advance(DAY);
    assert_eq!(club.mail(ANN, "Hello?").len(), 1);
}

#[test]
fn a_flood_in_a_players_name_is_refused_once_and_costs_him_nothing() {
    let mut club = Club::with_a_game();
    club.judge.handler.policy.mails_an_hour = 6;
    let answers: Vec<_> = (0..20).flat_map(|n| club.mail(BOB, ["help", "games"][n % 2])).collect();
    assert_eq!(answers.len(), 7);
    answers[6].expect("refusal", "more than 6 mails in an hour");
    club.write(1, "board")[0].expect("report", "Head of the record");
    club.advance(HOUR);
    assert_eq!(summary(&club.mail(BOB, "rules")), ["bob help"]);
}

#[test]
fn past_his_own_limit_a_player_can_still_move() {
    let mut club = Club::with_a_game();
    club.judge.handler.policy.mails_an_hour = 3;
    let (player, _) = club.next_order();
    let answers: Vec<_> = (0..8).flat_map(|n| club.write(player, ["board", "moves"][n % 2])).collect();
    assert_eq!(answers.len(), 4);
    club.play_on();
}

#[test]
fn a_stranger_gets_one_invitation_with_none_of_the_challengers_words() {
    let club = Club::new();
    let mail = Draft::new(ANN, &format!("Buy pills\n{}", challenge(BOB))).with_subject("Buy pills");
    club.post_draft(&Draft { name: "Buy Cheap Pills".to_owned(), ..mail });
    let first = club.collect();
    assert_eq!(summary(&first), ["ann invitation", "bob invitation"]);
    assert!(!first[1].raw.to_lowercase().contains("pills"), "{}", first[1].raw);
    assert_eq!(summary(&club.write(0, "accept buy pills\nsay buy pills")), ["ann notice", "ann refusal"]);
    assert_eq!(summary(&club.write(0, "decline")), ["ann notice"]);

    // Not from anybody else either, or under another spelling of his address.
    let again = club.mail("cat@club.test", &challenge("bob+again@club.test"));
    assert_eq!(summary(&again), ["cat invitation"]);
    again[0].expect("invitation", "has not taken up an earlier mail");

    // Once he plays, he hears of the one that was kept back.
    let own = club.mail(BOB, &challenge(ANN));
    let sent = club.reply(BOB, &own[0], "accept");
    assert_eq!(summary(&sent), ["bob notice", "bob+again invitation"]);
}

#[test]
fn a_stranger_can_ask_for_an_invitation_that_was_kept_back() {
    let club = Club::new();
    club.mail("cat@club.test", &challenge(BOB));
    let sent = club.mail(ANN, &challenge(BOB));
    let command = format!("board {}", club.game().id());
    sent[0].expect("invitation", &command);
    club.mail(BOB, &command)[0].expect("refusal", "To play, reply");
    club.write(0, "accept");
    club.write(1, "accept");
    club.play_on();
}

#[test]
fn open_challenges_are_limited_and_a_forger_cannot_use_up_a_players() {
    let mut club = Club::with_a_game();
    club.judge.handler.policy.open_challenges = 2;
    let game = club.latest(ANN).subject;
    let sent = club.mail(ANN, &(0..3).map(|n| challenge(&format!("p{n}@club.test")) + "\n").collect::<String>());
    sent[4].expect("refusal", "you have 2 challenges open".replace("you", "You").as_str());
    club.post_draft(&Draft::unnamed(ANN, &challenge("p3@club.test")).with_subject(&game));
    assert_eq!(summary(&club.collect()), ["ann invitation", "p3 invitation"]);

    club.reply("p0@club.test", &sent[1], "decline");
    assert_eq!(summary(&club.mail(ANN, &challenge("p4@club.test"))), ["ann invitation", "p4 invitation"]);
}

#[test]
fn only_the_listed_may_open_a_game_but_anybody_may_be_challenged() {
    let mut club = Club::new();
    let openers = [ANN, "@members.test"].map(|opener| opener.to_owned().try_into().unwrap());
    club.judge.handler.policy.openers = Some(openers.to_vec());
    club.mail(BOB, &challenge(ANN))[0].expect("refusal", "is not on the list");
    club.mail("eve@not-members.test", &challenge(ANN))[0].expect("refusal", "is not on the list");
    assert_eq!(summary(&club.mail(ANN, &challenge(BOB))), ["ann invitation", "bob invitation"]);
    assert_eq!(summary(&club.mail("cat@members.test", &challenge("dan@x.test"))), ["cat invitation", "dan invitation"]);
}

#[test]
fn only_the_named_server_is_believed_that_a_sender_is_forged() {
    for (results, answers) in [
        ("club.test; spf=fail smtp.mailfrom=x;\r\n dmarc=fail (p=REJECT) header.from=club.test", 0),
        ("mx1.club.test; dmarc=fail", 0),
        ("club.test; spf=fail; dmarc=pass", 1),
        ("notclub.test; dmarc=fail", 1),
    ] {
        let club = Club::new();
        club.post(format!("Authentication-Results: {results}\r\nFrom: {ANN}\r\n\r\nhelp\r\n"));
        assert_eq!(club.collect().len(), answers, "{results}");
    }
    // Forwarding breaks DMARC, and a token is better proof.
    let club = Club::with_a_game();
    let subject = club.latest(ANN).subject;
    club.post(format!(
        "Authentication-Results: club.test; dmarc=fail\r\nFrom: {ANN}\r\nSubject: {subject}\r\n\r\nboard\r\n"
    ));
    assert_eq!(summary(&club.collect()), ["ann report"]);
}

#[test]
fn the_rate_of_sending_slides_and_outlives_a_restart() {
    let club = Club::new();
    let quota = Quota { a_minute: NonZeroU32::new(2), a_day: NonZeroU32::new(3) };
    let open = || RateLimiter::new(quota, club.store().clone()).unwrap();
    let mut limiter = open();
    let start = club.now();
    limiter.note(1, false, start).unwrap();
    assert_eq!(limiter.pause(start), None);
    limiter.note(2, false, start + Seconds(30)).unwrap();
    assert_eq!(limiter.pause(start + Seconds(40)), Some((Seconds(21), "mails_a_minute")));
    assert_eq!(limiter.pause(start + Seconds(61)), None);
    limiter.note(3, false, start + Seconds(61)).unwrap();
    assert_eq!(open().pause(start + Seconds(101)), Some((DAY - Seconds(100), "mails_a_day")));
    assert_eq!(open().pause(start + DAY + Seconds(1)), None);
    limiter.note(4, false, start + 2 * DAY).unwrap();
    assert_eq!(store::send_log::list(club.store()).unwrap(), [(start + 2 * DAY, false)]);
}

#[test]
fn a_robot_that_takes_half_a_day_to_answer_is_cut_off_too() {
    let club = Club::new();
    let answered = (0..6).take_while(|_| {
        club.advance(12 * HOUR);
        !club.mail(BOB, "I am away.").is_empty()
    });
    assert_eq!(answered.count(), 5);
}

#[test]
fn forged_mail_brings_a_stranger_thirty_answers_at_most_and_cannot_keep_him_from_stopping() {
    let challenges: String = (0..40).map(|n| challenge(&format!("p{n}@club.test")) + "\n").collect();
    assert_eq!(summary(&Club::new().mail(BOB, &challenges)), ["bob refusal"]);

    let club = Club::new();
    let sent: Vec<_> =
        (0..20).flat_map(|n| club.mail(BOB, ["help\ngames\nrules", "rules\nhelp\ngames"][n % 2])).collect();
    assert_eq!(sent.len(), 31);
    sent[30].expect("refusal", "30 answers in a day");
    let asked = club.mail(BOB, "stop");
    assert!(club.mail(BOB, "stop").is_empty());
    club.reply(BOB, &asked[0], "stop")[0].expect("notice", "I will send you no more mail");
}

#[test]
fn a_flood_from_many_addresses_leaves_half_the_days_quota_to_the_games() {
    let club = Club::with_a_game();
    club.set_now(now());
    for n in 0..30 {
        club.post_draft(&Draft::unnamed(&format!("p{n}@club.test"), "help"));
    }
    club.post_draft(&club.next_mail(ANN, "board"));
    let store = club.store().clone();
    let quota = Quota { a_minute: None, a_day: NonZeroU32::new(24) };
    let (role, _) = shared_handler(&club);
    // A restart gives the flood no more.
    for _ in 0..2 {
        let out =
            Maildir::open(&club.handler().data.join("out"), Access::Guest { first_run: Timestamp::EPOCH }).unwrap();
        let mut sender = Sender::new(store.clone(), Box::new(out), RateLimiter::new(quota, store.clone()).unwrap());
        sender.send_what_is_due(u64::MAX, &Waker::default(), &role, &|| club.now()).unwrap();
        assert!(sender.finish().unwrap_err().to_string().contains("half of `mails_a_day`"));
    }
    assert_eq!(summary(&club.collect()), (12..30).map(|n| format!("p{n} help")).collect::<Vec<_>>());
}

#[test]
fn one_mail_cannot_bury_the_opponent_in_disputes() {
    let club = Club::new();
    club.mail(ANN, challenge(BOB).trim_end_matches(" as white"));
    club.write(0, "accept");
    club.write(1, "accept");
    club.write(0, &"dispute 1\n".repeat(6)).last().unwrap().expect("refusal", "may dispute 5 throws");
}

#[test]
fn a_beginner_who_tries_one_sentence_after_another_is_not_taken_for_a_robot() {
    let club = Club::new();
    for words in ["Hello", "I want a game", "How do I begin?", "Anybody there?", "Start please", "A new one", "Well?"] {
        let sent = club.mail(BOB, words);
        assert!(sent.len() == 1 && !sent[0].says("robot"), "{words}");
    }
}
