//! Lines in doubt, the judge's guess, and `yes`.

use crate::testing::{ANN, BOB, Club, Draft, last_to, summary};

const SLIP: &str = "Hello Bob,\nAll advance to the village.\nKemptons stay where they are.";
const GUESS: &str = "all: advance to village. kempstons: hold";

fn game_of(rules: &str) -> Club {
    let club = Club::new();
    let options = if rules.to_lowercase().starts_with("charge") { "open orders " } else { "" };
    club.mail(ANN, &format!("challenge {BOB} {rules} {options}as white\nFirst: white"));
    club.write(0, "accept");
    club.write(1, "accept");
    club
}

#[test]
fn a_doubt_stops_everything_and_yes_carries_out_the_guess_once() {
    let club = game_of("Charge!");
    let before = club.record();
    let [asked] = club.send(club.next_mail(ANN, &format!("{SLIP}\nsay good luck")));
    asked.expect("refusal", GUESS).expect("refusal", "did you mean \"kempstons\"?");
    asked.expect("refusal", "Hello Bob, - A remark").expect("refusal", "Read as \"all: advance to village\"");
    assert_eq!(club.record(), before);

    let sent = club.reply(ANN, &asked, "Yes please\n\nAnn");
    assert!(club.record().contains(&format!("white: {GUESS}")) && last_to(&sent, BOB).says("good luck"));
    club.write(1, "continue");
    let after = club.record();
    club.reply(ANN, &asked, "yes")[0].expect("refusal", "no longer open");
    assert_eq!(club.record(), after);
}

#[test]
fn yes_counts_only_in_reply_to_the_very_mail_that_has_the_guess() {
    let club = game_of("charge");
    let report = club.latest(ANN);
    let before = club.record();
    let [first] = club.send(report.reply("Kemptons charge"));
    let [second] = club.send(report.reply(SLIP));
    club.reply(ANN, &report, "yes")[0].expect("refusal", "the very mail that offers it");
    club.reply(ANN, &first, "yes")[0].expect("refusal", "no longer open");
    club.reply(ANN, &second, "Yes, but the gun stays too")[0].expect("refusal", "only whole");
    // Anybody could have sent these.
    assert!(!club.mail(ANN, "Kempstons: chrage\nGun: hold")[0].says("\"yes\""));
    club.exchange(&Draft::unnamed(ANN, "yes").with_subject(second.subject.split(" [").next().unwrap()));
    club.reply(BOB, &second, "yes");
    assert_eq!(club.record(), before);

    // The subject alone will do, for a provider may rewrite the Message-ID.
    club.exchange(&Draft::unnamed(ANN, "yes").with_subject(&format!("Re: {}", second.subject)));
    assert!(club.record().contains(GUESS));
}

#[test]
fn a_guess_lapses_when_it_is_refused_or_the_game_moves() {
    let club = game_of("charge");
    let [asked] = club.send(club.next_mail(ANN, SLIP));
    club.reply(ANN, &asked, "no")[0].expect("refusal", "dropped my guess");
    club.reply(ANN, &asked, "yes")[0].expect("refusal", "no longer open");

    let [asked] = club.send(club.next_mail(ANN, SLIP));
    club.reply(ANN, &asked, "Kempstons form line");
    club.write(1, "continue");
    club.reply(ANN, &asked, "yes")[0].expect("refusal", "no longer open");
    assert!(!club.reply(ANN, &asked, SLIP)[0].says("\"yes\""));
    assert!(!club.record().contains(GUESS));
}

#[test]
fn an_order_in_english_that_is_not_legal_is_refused_as_it_was_read() {
    let club = game_of("charge");
    let sent = club.write(0, "The artillery will storm the Bourbons");
    sent[0].expect("refusal", "I read that as \"gun: charge bourbon\", but \"Gun\" is a gun");
}

#[test]
fn a_unit_answers_to_the_name_that_its_player_gave_it() {
    let club = game_of("charge");
    club.write(0, "name Kempstons 1/24th Foot\nname essendales the old toughs");
    club.write(0, "The 1/24th Foot will form line, and the Old Toughs are to advance four inches.");
    assert!(club.record().contains("white: kempstons: form line. essendales: advance 4"), "{}", club.record());
}

#[test]
fn a_squadron_in_one_mail_sails_ship_by_ship() {
    let club = game_of("naval narrows");
    club.write(0, "All ships slow ahead");
    club.write(1, "Falcon slow ahead");
    assert!(["Ajax: ahead 2", "Falcon: ahead 2", "Hector: ahead 2"].iter().all(|order| club.record().contains(order)));
}

#[test]
fn a_term_that_a_new_game_cannot_take_is_never_passed_over() {
    for (mail, words) in [
        (format!("challenge {BOB} range-bands\nSurvivors: Buffs 3 of 5"), "has no \"Survivors:\" line"),
        (format!("challenge {BOB} battle\nClock: 3 days"), "no \"Clock:\" line"),
        (format!("challenge {BOB} naval\n12 turns"), "put it on the same line"),
        (format!("challenge {BOB} charge\nRules: naval"), "make the two agree"),
        ("tournament Chessboard War for 4\nTitle: The Winter Cup".to_owned(), "takes no lines such as \"Title:\""),
        ("seek naval\nTurns: 12".to_owned(), "seek takes no lines"),
    ] {
        let [refusal] = Club::new().send(Draft::new(ANN, &mail));
        refusal.expect("refusal", words);
    }
    let mail = format!("Bob: fancy a game?\nchallenge {BOB} Chessboard War skirmish\nPS: no hurry\nTel: 01632 960123");
    assert_eq!(summary(&Club::new().mail(ANN, &mail)), ["ann invitation", "bob invitation"]);
}

#[test]
fn at_a_dice_table_every_doubt_is_shown_and_yes_makes_the_rolls() {
    let club = Club::new();
    club.mail(ANN, &format!("challenge {BOB} dice"));
    club.write(0, "accept");
    club.write(1, "accept");
    let before = club.record();
    let [asked] =
        club.send(club.next_mail(ANN, "Here we go.\nroll d6 weather\nroll 2d6 attack on Minsk\n+1 for the leader"));
    asked.expect("refusal", "A note, for the others").expect("refusal", "In doubt");
    assert_eq!(club.record(), before);

    let [asked] = club.send(club.next_mail(ANN, "roll d6 weather\n2d6 for the attack on Minsk"));
    asked.expect("refusal", "\"yes\"");
    last_to(&club.reply(ANN, &asked, "yes"), BOB).expect("report", "Minsk");
    assert_eq!(club.record().matches("Throw: ").count(), 2, "{}", club.record());
    assert!(!club.record().contains("yes"));
}
