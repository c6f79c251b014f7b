//! The dice table.

use super::{Party, everything_in};
use crate::dice::{Chain, Digest};
use crate::record::THROWS_IN_A_ROUND;
use crate::time::{DAY, HOUR, Seconds};

const PAIR: [&str; 2] = ["ann", "bob"];

#[test]
fn rolls_are_numbered_and_go_to_everybody_with_the_note_and_the_file() {
    let party = Party::open("challenge bob@club.test, cy@club.test dice", &["ann", "bob", "cy"]);
    let text = "My turn 4.\nroll 3d6+2 Smolensk\nroll 12d6>=5 flak\n\n-- \nBob, 0123 456789";
    let post = party.send("bob", text, &[("../turn 4.vlog", b"the log")]);
    assert_eq!(post.readers(), ["ann", "bob", "cy"]);
    let hash = Digest::of("the log").to_string();
    for words in
        [&hash, "| My turn 4. No. 1. Player 2 rolled 3d6+2, for \"Smolensk\".", "No. 2. Player 2 rolled 12d6>=5"]
    {
        post.to("cy").expect("report", words);
    }
    let seen = everything_in(post.to("ann"));
    assert!(seen.contains("the log") && seen.contains("\"turn 4.vlog\"") && !seen.contains("0123 456789"), "{seen}");
    let record = party.club.record();
    assert!(record.find(&hash).unwrap() < record.find("Throw: 1").unwrap());

    party.write("ann", "roll d100 weather").to("bob").expect("report", "No. 3.");
    party.write("cy", "dispute 2").to("bob").expect("dispute", "12d6>=5");
    party.write("cy", "luck").to("cy").expect("notice", "threw 15 d6");
    assert_eq!(party.audit().throws().map(|throw| throw.dice.len()).collect::<Vec<_>>(), [3, 12, 1]);
    assert!(party.wait(100 * DAY).0.is_empty());
}

#[test]
fn a_mail_past_a_limit_or_with_no_code_throws_nothing() {
    let party = Party::open("challenge bob@club.test dice", &PAIR);
    party.write("ann", &"roll d6 again\n".repeat(51)).is_refused("up to 50 rolls");
    party.send("ann", "roll d6 attack", &[("a.png", &b"x"[..]); 51]).is_refused("at most 50 files");
    party.write("ann", "2d6 attack on Orsha").is_refused("looks like a roll");
    party.note_codes(party.club.mail("ann@club.test", "roll d6 attack")).is_refused("did not come as a reply");
    assert_eq!(party.audit().throws().count(), 0);
    party.write("ann", "roll d6 attack").to("bob").expect("report", "No. 1.");
}

#[test]
fn a_record_that_is_attached_is_not_passed_on_for_a_second_to_find() {
    let party = Party::open("challenge bob@club.test dice", &PAIR);
    let record = party.club.record();
    let post = party.send("ann", "roll d6 attack", &[("game.txt", record.as_bytes())]);
    assert!(!post.to("bob").raw.contains("game.txt"));
}

#[test]
fn with_sealed_dice_a_mails_rolls_are_one_throw_that_nobody_can_walk_away_from() {
    let party = Party::open("challenge bob@club.test dice sealed", &PAIR);
    let chains = PAIR.map(|name| Chain::new(Digest::of(name)));
    for (name, chain) in PAIR.iter().zip(&chains) {
        party.write(name, &format!("commit {}", chain.commitment()));
    }
    party.write("ann", "roll d6 a\nend game").is_refused("must wait");
    party.write("ann", "roll d6 a\nroll 2d8 b").to("bob").expect("request", "roll d6 \"a\" and 2d8 \"b\"");
    for text in ["roll d6 c", "end game", "table t d2: 1 a; 2 b"] {
        party.write("bob", text).is_refused("must wait");
    }
    party.write("ann", &format!("link 1 {}", chains[0].link(1).unwrap()));
    let post = party.write("bob", &format!("Good luck!\nlink 1\n{}", chains[1].link(1).unwrap()));
    post.to("ann").expect("report", "No. 2. You rolled 2d8");
    post.to("ann").expect("report", "| Good luck!");
    assert_eq!(party.audit().throws().map(|throw| throw.links.len()).collect::<Vec<_>>(), [3]);
}

#[test]
fn a_clock_runs_for_whoever_has_the_turn() {
    let party = Party::open("challenge bob@club.test dice clock 3 days a turn", &PAIR);
    party.write("ann", "over").to("bob").expect("report", "It is your turn. Your time runs out");
    party.write("ann", "over").is_refused("not your turn");
    party.wait(3 * DAY).to("bob").expect("reminder", "days of grace");
    party.wait(2 * DAY).to("ann").expect("report", "Player 1 has won by forfeit");
    party.audit();
}

#[test]
fn a_mail_is_not_cut_in_two_by_the_end_of_the_chain() {
    THROWS_IN_A_ROUND.set(2);
    let party = Party::open("challenge bob@club.test dice", &PAIR);
    party.write("ann", &"roll d6 a\n".repeat(3)).is_refused("after the first two rolls");
    party.write("ann", &"roll d6 a\n".repeat(2));
    party.write("bob", "roll d6 b").is_refused("being renewed");
    for name in PAIR {
        party.write(name, "accept again");
    }
    party.write("bob", "roll d6 b").to("ann").expect("report", "No. 3.");
    party.write("bob", "I resign").to("ann").expect("report", "Player 1 has won by resignation");
    party.audit();
}

#[test]
fn chat_is_never_obeyed_and_every_roll_has_its_purpose() {
    let party = Party::open("challenge bob@club.test dice", &PAIR);
    let wrapped = "That was a good turn for you, and I really do not fancy my chances in the\nend game.";
    party.write("ann", wrapped).is_refused("only the end of the sentence");
    party.write("ann", "Hi Bob,\nroll d6\nThanks,\nAnn").is_refused("what the roll is for");
    party.write("ann", "My two attacks.\nroll d6\nroll d6").is_refused("what the roll is for");
    let post = party
        .write("ann", "Minsk:\nroll d6\n2. Please roll d6 Orsha\nThen I may roll 2d6 for pursuit.\nOver to you, Bob");
    for words in ["rolled d6, for \"Minsk\"", "rolled d6, for \"Orsha\"", "I have thrown nothing", "passed the turn"] {
        post.to("ann").expect("report", words);
    }
    party.send("bob", "", &[("a.vlog", b"log")]);
    party.write("bob", "end game").to("ann").expect("report", &Digest::of("log").to_string());
}

#[test]
fn a_robot_that_words_each_answer_afresh_is_cut_off_and_its_owner_can_still_roll() {
    let party = Party::open("challenge bob@club.test dice", &PAIR);
    party.write("ann", "roll d6 attack");
    let answered =
        (0..100).take_while(|n| !party.write("bob", &format!("Thank you. You are caller {n}.")).0.is_empty());
    assert_eq!(answered.count(), 13);
    party.write("bob", "roll d6 defence").to("ann").expect("report", "No. 2.");
}

#[test]
fn large_files_are_kept_once_outside_the_database_and_only_until_they_are_sent() {
    let party = Party::open("challenge bob@club.test, cy@club.test dice", &["ann", "bob", "cy"]);
    let photograph = vec![0xff; 5_500_000];
    let log = "Unit 12 moves to 1204\n".repeat(150_000);
    let mail = party.club.next_mail("ann@club.test", "My turn.");
    party.club.post_draft(&mail.attach("map.jpg", &photograph[..]).attach("log.txt", log.as_bytes()));
    let files = |name: &str| party.club.handler().data.join(name);
    let spool = files("spool");
    let blobs = files("blobs");
    assert_eq!([&spool, &blobs].map(|folder| folder.read_dir().unwrap().count()), [2, 0]);

    for mail in party.club.collect().iter().filter(|mail| mail.to != "ann@club.test") {
        let mail = mail_parser::MessageParser::default().parse(&mail.raw).unwrap();
        let sizes: Vec<_> = mail.attachments().map(|file| file.contents().len()).collect();
        assert!(sizes.len() == 2 && sizes[0] == photograph.len() && sizes[1] >= log.len(), "{sizes:?}");
    }
    assert_eq!(spool.read_dir().unwrap().count(), 0);
}

#[test]
fn the_record_does_not_go_with_each_answer_however_much_is_written() {
    let party = Party::open("challenge bob@club.test dice", &PAIR);
    for name in ["ann", "bob", "ann"] {
        let sent = party.write(name, &format!("{name} moves along the road.\n").repeat(600));
        assert!(sent.0.len() == 2 && sent.0.iter().all(|mail| !mail.raw.contains("filename=")));
    }
}

#[test]
fn two_robots_that_answer_each_other_are_cut_off() {
    let party = Party::open("challenge bob@club.test dice", &PAIR);
    let answered = (0..200).take_while(|n| !party.write(PAIR[n % 2], &format!("You are caller {n}.")).0.is_empty());
    assert!((58..=60).contains(&answered.count()));
    party.wait(2 * HOUR);
    party.write("ann", "Sorry about that.").to("bob").expect("report", "Sorry about that.");
}

#[test]
fn a_player_whose_letter_has_bounced_is_sent_what_he_missed() {
    let party = Party::open("challenge bob@club.test dice", &PAIR);
    let lost = party.write("ann", "Here I come.\nroll d6 attack");
    let head = lost.to("bob").raw.split("\r\n\r\n").next().unwrap();
    party
        .club
        .post(format!("From: MAILER-DAEMON@club.test\r\nSubject: Failure\r\n\r\n550 5.7.1 Blocked\r\n\r\n{head}"));
    party.wait(Seconds::ZERO).to("ann").expect("notice", "I shall write there again");
    let again = party.wait(HOUR);
    again.to("bob").expect("record", "you have missed something");
    assert!(super::everything_in(again.to("bob")).contains("Here I come."));
}

#[test]
fn a_secret_or_a_command_among_words_goes_to_nobody() {
    let party = Party::open("challenge bob@club.test dice", &PAIR);
    let before = party.club.record();
    for (text, words) in [
        ("whisper my gun is in 1204", "meant to be secret"),
        ("Good turn.\nSecret: my gun is in 1204\nroll d6 attack", "meant to be secret"),
        ("I do not believe it.\n2. dispute 1", "in a mail of their own"),
        ("Well played.\nI resign.", "in a mail of their own"),
        ("I am off to France.\nleave 7", "in a mail of their own"),
    ] {
        party.club.advance(DAY / 4);
        party.write("ann", text).is_refused(words);
    }
    assert_eq!(party.club.record(), before);
    let wrapped = "That was a good turn for you, and I suppose that I must wish you the best of\nluck.\n+ record";
    party.write("ann", wrapped).to("bob").expect("report", "luck. | record");
}

#[test]
fn dice_that_explode_are_sealed_disputed_and_counted_like_any_other() {
    let party = Party::open("challenge bob@club.test dice sealed", &PAIR);
    let chains = PAIR.map(|name| Chain::new(Digest::of(name)));
    for (name, chain) in PAIR.iter().zip(&chains) {
        party.write(name, &format!("commit {}", chain.commitment()));
    }
    party.write("ann", "roll 2#25d6! damage\nroll 4dF parley").to("bob").expect("request", "25d6! \"damage (2 of 2)\"");
    for (name, chain) in PAIR.iter().zip(&chains) {
        party.write(name, &format!("link 1 {}", chain.link(1).unwrap()));
    }
    let thrown = party.audit().throws().map(|throw| throw.dice.len()).sum::<usize>();
    assert!(thrown > 54);
    party.write("bob", "dispute 1").to("ann").expect("dispute", "4dF");
    party.write("bob", "luck").to("bob").expect("notice", &format!("threw {} d6", thrown - 4));
    party.write("bob", "end game").to("ann").expect("report", "exploding to add");
}
