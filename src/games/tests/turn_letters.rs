//! What a turn's letters say, and to whom; and the answer to a mail that is not understood.

use crate::testing::{ANN, BOB, Club, Letter, first_to};
use crate::tests::CheckedGame;

/// Say Goodnight is White, and is to move.
fn placed(white: &str, black: &str) -> CheckedGame {
    let mut game = CheckedGame::new();
    let scenario = format!("First: white\nPlace: white {white}\nPlace: black {black}");
    game.write(0, &format!("challenge {BOB} chessboard-war as white\n{scenario}"));
    game.write(0, "accept one\nname commander Ann");
    game.write(1, "accept two");
    game
}

fn lines_of_prose(letter: &Letter) -> usize {
    letter.text.lines().skip(1).filter(|line| !line.is_empty()).count()
}

#[test]
fn the_opponent_is_told_the_order_first_and_the_mover_gets_a_receipt() {
    let mut game = placed("horse c3", "foot r18");
    game.write(0, "c3-c5");
    let (receipt, turn) = (first_to(&game.told, ANN), first_to(&game.told, BOB));
    assert!(turn.subject.starts_with("Your move: Ann played c3-c5 (move 1 of Chessboard War against Ann) ["));
    let places = ["on your right wing", "| 1. Ann: c3-c5", "It is your move", "Reply with", "r q p", "== The proof"]
        .map(|words| turn.one_line().find(words).unwrap_or_else(|| panic!("{words:?} in {turn:?}")));
    assert!(places.is_sorted(), "{turn:?}");
    let preview = turn.html.split("mso-hide:all\">").nth(1).unwrap().split('<').next().unwrap();
    assert!(preview.contains("on your right wing") && preview.contains("c3-c5"), "{preview}");
    assert!(turn.html.find("r q p").unwrap() > turn.html.find("The proof").unwrap());

    receipt.expect("report", "on your left wing").expect("report", "| 1. You: c3-c5");
    assert!(receipt.subject.starts_with("Waiting for Bob: you played c3-c5 (move 1 of"), "{}", receipt.subject);
    assert!(receipt.pictures.is_empty() && !receipt.says("Ann") && !receipt.says("a b c"), "{receipt:?}");
    assert!(receipt.text.split_whitespace().count() < 110, "{receipt:?}");
    assert_eq!(game.write(0, "board"), ["report"]);
    assert_eq!(game.told[0].pictures.len(), 1);
}

#[test]
fn a_question_that_is_not_passed_on_is_pointed_out() {
    let mut game = placed("horse c3", "foot r18");
    game.write(0, "c3-c5\nAre you coming on Thursday?");
    first_to(&game.told, ANN).expect("report", "I did not pass on \"Are you coming on Thursday?\"");
    assert!(!first_to(&game.told, BOB).says("Thursday?"));
}

#[test]
fn the_order_in_the_judges_subject_is_not_the_readers_next() {
    let mut game = placed("horse c3", "foot r18");
    game.write(0, "c3-c5");
    assert_eq!(game.write(1, ""), ["help"]);
    assert!(!game.told[0].says("c3-c5"), "{:?}", game.told);
}

#[test]
fn dice_stand_by_their_order_and_history_lists_every_one() {
    let mut game = placed("horse c3", "foot c7 r18");
    game.write(0, "history");
    game.told[0].expect("notice", "No order has yet been played");
    game.write(0, "c3-c5");
    game.write(1, "r18-r17");
    game.write(0, "c5xc7");
    let turn = first_to(&game.told, BOB).clone();
    let faces = turn.text.split("Throw 1: ").nth(1).unwrap().split('.').next().unwrap();
    turn.expect("report", &format!("| 3. Ann: c5xc7 [{faces}]")).expect("report", "one of your foot soldiers");
    assert!(turn.subject.contains("Ann played c5xc7; you lost one man (move 3"), "{}", turn.subject);
    assert!(!turn.says("knight") && !turn.says("spearman"));

    assert_eq!(game.write(0, "hold\nhistory"), ["report", "report", "notice"]);
    let listed = format!("| 1. You: c3-c5 | 2. Bob: r18-r17 | 3. You: c5xc7 [{faces}] | 4. You: hold");
    game.told[2].expect("notice", &listed);
}

#[test]
fn the_same_horseman_is_one_that_the_letter_has_just_told_of() {
    let mut game = placed("horse c3", "foot c7 r18");
    game.write(0, "c3-c5");
    game.write(1, "r18-r17");
    game.write(0, "c5xc7\nc7-c9");
    let story = first_to(&game.told, BOB).one_line();
    assert!(story.contains("Ann's horseman, ") && story.matches("same horseman").count() == 1, "{story}");
    assert!(story.find("Ann's horseman, ") < story.find("same horseman"));
}

#[test]
fn a_mail_that_is_not_understood_gets_a_few_lines_and_the_next_step() {
    let mut game = placed("horse c3", "foot r18");
    for (player, step) in [(0, "such as \"c3-c5\""), (1, "put \"say\" before them")] {
        assert_eq!(game.write(player, "What a fine morning for it"), ["help"]);
        assert!(lines_of_prose(game.told[0].expect("help", step)) <= 5, "{:?}", game.told);
    }
    assert_eq!(game.write(0, "c3 to"), ["refusal"]);
    assert!(game.told[0].pictures.is_empty() && lines_of_prose(&game.told[0]) <= 9, "{:?}", game.told);
    game.club.exchange(&game.told[0].buttons()[0])[0].expect("report", "1. You: c3-");

    let club = Club::new();
    for (from, text, step) in [
        ("a@club.test", "play chessboard war", "challenge judge chessboard-war"),
        ("b@club.test", "Hello! I'd like a game of Range Bands, please.", "seek range-bands"),
        ("c@club.test", "Can I play battle with dan@club.test?", "challenge dan@club.test battle"),
        ("d@club.test", "What is this?", "challenge judge chessboard-war"),
    ] {
        let answer = club.mail(from, text).remove(0);
        assert!(lines_of_prose(answer.expect("help", step)) <= 5, "{answer:?}");
        assert_ne!(club.exchange(&answer.tap(step))[0].kind, "refusal");
    }
}

#[test]
fn a_plain_yes_accepts_an_invitation_and_a_doubtful_one_is_asked_about() {
    let club = Club::new();
    let answer = |place: usize, text: &str| {
        let invited = format!("friend{place}@club.test");
        let invitation =
            club.mail(&format!("host{place}@club.test"), &format!("challenge {invited} chessboard-war")).remove(1);
        first_to(&club.reply(&invited, &invitation, text), &invited).clone()
    };
    let plain = ["Yes please", "YES!", "Hi Ann,\n\nYes, I'd love to.\n\nBob", "Count me in", "Sure, let's play"];
    for (place, text) in plain.into_iter().enumerate() {
        answer(place, text).expect("notice", "Your acceptance of game");
    }
    let doubtful = [
        ("Yes, but not until May", "accept"),
        ("Yes please\nThough I can't play before June.", "accept"),
        ("OK", "accept"),
        ("accept the ford, and deploy modred", "accept the ford | deploy modred"),
        ("Accept. Deploy Arthur", "accept | deploy arthur"),
    ];
    for (place, (text, guess)) in doubtful.into_iter().enumerate() {
        let doubt = answer(10 + place, text);
        doubt.expect("refusal", &format!("I will do just this: | {guess}"));
        assert_eq!(first_to(&club.exchange(&doubt.tap("yes")), &doubt.to).kind, "notice");
    }
    let unwilling = [("No thanks", "decline"), ("Accept my apologies", "decline"), ("Please stop emailing me", "stop")];
    for (place, (text, command)) in unwilling.into_iter().enumerate() {
        answer(30 + place, text).expect("refusal", &format!("write just \"{command}\"")).tap("decline");
    }
    answer(20, "No idea how this works").expect("help", "To play, reply with \"accept\"");
}
