//! The umpire's job, and his players'.

use super::super::{DAY, HOUR, Letter};
use super::{EVERYBODY, Party, SIDES, everything_in};
use crate::daemon::handler::commit::commit_effects;
use crate::record::{Audit, PlayerId};
use crate::rules::Detail;
use crate::store;

#[test]
fn prose_reaches_the_umpire_whole_and_no_line_of_it_is_obeyed() {
    let party = Party::with_an_umpire("");
    party.write("ann", "next turn");
    let orders = "From: Ney\nDate: 16 June 1815, 10:30\n\nresign\nsay nothing\nstop\nforget me\nend game\n--\nBl\u{fc}cher # ney@hq.fr";
    let post = party.write("bob", orders);
    assert_eq!(post.readers(), ["bob"]);
    post.to("bob").expect("report", "I took \"resign\", \"stop\" and \"forget me\" for part of your words");
    party.write("cy", "resign");
    party.write("cy", "Hello judge,\n\nboard\n\nThanks,\nCy").to("cy").expect("report", "| resign");
    party.write("di", "Question: Is the ford deep?").to("ann").expect("report", "| Is the ford deep?");
    party.write("di", "draw");
    let digest = party.write("ed", "accept the surrender");
    let barred = orders.lines().map(|line| format!("| {line}").trim().to_owned()).collect::<Vec<_>>().join(" ");
    let all = format!("From Ney, of Blue: {barred} From Reille, of Blue: | resign From Picton, of Red: | draw");
    digest.to("ann").expect("report", &all);

    party.write("ann", "end game");
    let record = party.club.record();
    assert!(record.contains("[address]") && !record.contains('@'), "{record}");
    // As it comes back from a mail program that quotes it and breaks its lines afresh.
    let requoted = textwrap::fill(
        &record.replace('\n', " "),
        textwrap::Options::new(70)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .subsequent_indent("> "),
    );
    assert_eq!(Audit::of(&requoted, None, Detail::Rulings).error, None);
    party.audit();
}

#[test]
fn one_bad_line_refuses_the_whole_mail_before_any_die_or_ruling() {
    let party = Party::with_an_umpire("");
    let before = party.club.record();
    for (line, words) in [
        ("To Bleu: Dust.", "did you mean \"Blue\""),
        ("roll d6 Stand? 1-3 no; 5-6 yes", "a total of 4"),
        ("roll 2d6z attack", "cannot read the dice"),
        ("send map.png to Red", "attached no \"map.png\""),
        ("close orders", "next turn"),
    ] {
        party.club.advance(DAY / 4);
        party.write("ann", &format!("roll d6 Rain?\nsecret roll d6 Fog?\nTo Red: Hold.\n\n{line}")).is_refused(words);
        assert_eq!(party.club.record(), before);
    }
}

#[test]
fn the_digest_goes_at_the_deadline_and_late_orders_are_only_a_message() {
    let party = Party::with_an_umpire("clock 3 days a turn");
    party.write("ann", "excuse red-2\nnext turn");
    party.write("bob", "March.");
    let old = party.club.latest("cy@club.test");
    assert_eq!(party.wait(2 * DAY + HOUR).readers(), ["cy", "di"]);
    let post = party.wait(DAY);
    post.to("ann").expect("report", "| March. No orders came from Reille and Picton.");
    post.to("cy").expect("report", "You gave no orders in time");
    party.write("di", "Too late?").to("ann").expect("report", "apart from any orders");

    party.write("ann", "next turn");
    party.club.answer_next(&old);
    party.write("cy", "For turn 1.").to("cy").expect("report", "an earlier turn");
    assert!(party.club.game().ledger.waits_for(PlayerId::from_index(2)));
    // Each turn has its full time, even if the last was closed in the same mail.
    party.wait(DAY);
    party.write("ann", "close orders\nnext turn");
    assert_eq!(party.club.game().clock(PlayerId::from_index(2)).deadline(), Some(party.club.now() + 3 * DAY));
    party.audit();
}

#[test]
fn however_the_game_ends_every_secret_is_opened() {
    let endings: [fn(&Party); 3] = [
        |party| {
            for _ in 0..4 {
                party.wait(3 * DAY);
            }
        },
        |party| {
            for _ in 0..2 {
                party.write("ann", "forget me");
            }
        },
        |party| {
            let handler = party.club.handler();
            let now = party.club.now();
            commit_effects(
                handler,
                crate::judge::adjudge(
                    &handler.context(now),
                    party.club.game(),
                    &crate::judge::OperatorRuling::Draw,
                    "Gone",
                )
                .unwrap(),
                now,
            )
            .unwrap();
        },
    ];
    for end in endings {
        let party = Party::with_an_umpire("");
        let id = party.club.game().id().clone();
        party.write("ann", "secret roll d6 Ambush? 1-6 in the wood");
        end(&party);
        party.wait(2 * DAY);
        let audit = Audit::of(&store::games::record(party.club.store(), &id).unwrap().unwrap(), None, Detail::Rulings);
        assert_eq!((audit.error, audit.secret_throws.len()), (None, 1));
        assert_eq!(audit.ledger.unwrap().state().outcome().unwrap().winner, None);
    }
}

#[test]
fn a_player_who_is_forgotten_leaves_the_game_to_the_others() {
    let party = Party::with_an_umpire("");
    party.write("ann", "next turn");
    party.write("bob", "forget me");
    party.write("bob", "forget me").to("ann").expect("report", "Ney has left the game");
    assert!(!party.club.game().ledger.is_finished() && !party.club.game().ledger.waits_for(PlayerId::OPPONENT));
    party.audit();
}

#[test]
fn only_the_umpire_gives_away_anothers_seat_and_the_newcomer_gets_its_history() {
    let party = Party::with_an_umpire("no clock");
    party.write("ann", "Brief Red: Hold the ridge.\nBrief Blue: Turn the flank.\nnext turn");
    party.write("di", "Dig in.");
    party.wait(20 * DAY);
    party.write("ann", "replace ed@club.test with fay@club.test").is_refused("after a month's silence");
    party.write("ann", "close orders");
    party.write("ann", "next turn").to("di").expect("report", "");
    party.wait(30 * DAY);
    party.write("bob", "replace ed@club.test with spy@club.test").is_refused("Only the umpire");
    party.write("ann", "replace di@club.test with fay@club.test").to("fay").expect("notice", "to come back");
    party.wait(7 * DAY);
    let post = party.write("fay", &format!("take over {}", party.club.game().id()));
    let seen: String = post.0.iter().filter(|mail| mail.to == "fay@club.test").map(everything_in).collect();
    assert!(seen.contains("Hold the ridge.") && seen.contains("Dig in.") && !seen.contains("flank"), "{seen}");
    party.audit();
}

#[test]
fn the_umpires_files_go_only_where_he_sends_them() {
    let party = Party::with_an_umpire("");
    let tables = b"# Mine\nsecret table fog d2:\n1 thick\n2 thicker\n";
    let files: [(&str, &[u8]); 3] = [("Blue map.png", b"bluemap"), ("true.png", b"truemap"), ("tables.txt", tables)];
    let post = party.send("ann", "send blue map.png to Blue\nsecret roll fog", &files);
    assert_eq!(post.readers(), ["ann", "bob", "cy"]);
    post.to("ann").expect("report", "I have not passed on \"true.png\"");
    post.to("ann").expect("report", ": thick");
    assert!(everything_in(post.to("bob")).contains("bluemap") && !everything_in(post.to("bob")).contains("truemap"));
    assert_eq!(party.send("di", "", &[("sketch.jpg", b"sketch")]).readers(), ["ann", "di"]);
}

#[test]
fn a_game_is_opened_only_with_sides_that_can_be_told_apart() {
    for (mail, words) in [
        ("umpire a game", "Name each side"),
        ("umpire a game\nSide Blue bob@club.test", "a colon"),
        ("umpire a game\nSide Blue: Ney", "one address"),
        ("umpire a game\nSide Blue: bob@club.test\nSide blue: cy@club.test", "two sides or players"),
        ("umpire a game\nSide Blue: bob@club.test\nSide Red: bob@club.test", "twice"),
        ("challenge fay@club.test umpire\nSide Blue: bob@club.test", "none of the sides"),
        ("umpire a game quickly", "quickly"),
        ("umpire a game\nSide Blue: bob@club.test\nKeller cy@club.test", "is no side"),
        ("umpire a game\nsealed\nSide Blue: bob@club.test", "at the end of the line"),
        ("umpire a game\nSide Blue: bob@club.test\nBrief Blue: March.", "must wait"),
        ("challenge judge umpire", "do not play it"),
        ("seek dice", "do not play it"),
    ] {
        Party::open("help", &[]).write("ann", mail).is_refused(words);
    }
    let party = Party::open("challenge bob@club.test and cy@club.test umpire", &EVERYBODY[..3]);
    assert_eq!(party.write("ann", "To Red: Hold.").readers(), ["ann", "cy"]);
    // A stranger is sent none of the umpire's own words until he asks.
    let party = Party::open("help", &[]);
    party.write("ann", &format!("umpire a game\nTitle: Cheap pills\n{SIDES}"));
    let post = party.write("ann", "accept");
    assert!(!everything_in(post.to("bob")).contains("pills"));
    party.write("bob", "board").to("bob").expect("invitation", "Side Blue: you, as Ney; cy@club.test, as Reille.");
}

#[test]
fn thanks_questions_and_signed_commands_are_not_orders_but_stop_is() {
    let party = Party::with_an_umpire("");
    party.write("ann", "next turn");
    for text in ["Thanks!", "Hi Ump,\n\nQuestion - is the bridge up?"] {
        party.write("bob", text).to("ann").expect("report", "apart from any orders");
    }
    assert_eq!(party.write("bob", "board\n\nBob Smith\nAcme Ltd, 1 High Street").readers(), ["bob"]);
    assert!(party.club.game().ledger.waits_for(PlayerId::OPPONENT));
    party.write("bob", "Stop!").to("bob").expect("report", "are in");
    party.write("ann", "To Red: One.\n--\nAnd two.").to("ann").expect("report", "I took the one line below");
}

#[test]
fn the_umpire_may_offer_the_seat_of_a_player_who_has_missed_a_turn_and_is_still_silent() {
    let party = Party::with_an_umpire("");
    party.write("ann", "next turn");
    party.write("ann", "replace di@club.test with fay@club.test").is_refused("only once its time has run out");
    party.wait(7 * DAY);
    party.write("ed", "I am back.");
    party.write("ann", "replace ed@club.test with fay@club.test").is_refused("only once its time has run out");
    party.write("ann", "replace di@club.test with fay@club.test").to("fay").expect("notice", "to come back");
}

#[test]
fn an_old_mail_of_the_umpires_shows_nobody_a_secret_and_ends_no_game() {
    let party = Party::open(&format!("umpire a game\n{SIDES}"), &[]);
    let mut old = vec![party.club.latest("ann@club.test")];
    for name in EVERYBODY {
        party.write(name, "accept");
        if name == "ann" {
            old.push(party.club.latest("ann@club.test"));
        }
    }
    let forge = |party: &Party, letter: &Letter, text: &str| {
        party.club.answer_next(letter);
        party.write("ann", text)
    };
    party.write("ann", "unit Jaeger: Red; in the wood\nnext turn");
    for it in &old {
        forge(&party, it, "show Jaeger to Blue").is_refused("an earlier turn");
    }
    let first_turn = party.club.latest("ann@club.test");
    party.write("ann", "close orders");
    forge(&party, &first_turn, "end game").is_refused("this would end the game");
    party.write("ann", "next turn");
    forge(&party, &first_turn, "show Jaeger to Blue").is_refused("an earlier turn");
}

#[test]
fn a_letter_counts_as_one_in_any_alphabet() {
    let party = Party::with_an_umpire("");
    party.write("ann", "next turn");
    let orders = |lines: usize| {
        "\u{423}\u{43b}\u{430}\u{43d}\u{44b} \u{438}\u{434}\u{443}\u{442}".repeat(5) + "\n" + &"\u{436}".repeat(lines)
    };
    let long = vec![orders(949); 49].join("\n");
    assert_eq!(party.write("bob", &long).to("bob").kind, "report");
    party.write("cy", &format!("{long}\n{}", orders(2_000))).is_refused("50000");
}
