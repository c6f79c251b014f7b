//! Playing by the `mailto:` buttons of the letters.

use crate::engine::registry;
use crate::testing::{ANN, BOB, Club, Draft, Letter, PLAYERS, first_to};
use crate::tests::SeededRng;

fn bodies(letter: &Letter) -> Vec<String> {
    letter.buttons().into_iter().map(|button| button.body).collect()
}

/// With the same dice each time. A tap has no phrase, and its Message-ID would change them.
fn begun(terms: &str) -> Club {
    let club = Club::seeded();
    club.mail(ANN, &format!("challenge {BOB} {terms}"));
    for player in PLAYERS {
        club.exchange(&club.latest(player).reply(&format!("accept for {player}")));
    }
    club
}

#[test]
fn a_whole_game_of_battle_is_played_by_links_alone() {
    let club = begun("battle");
    let mut luck = SeededRng::new("links");
    while let Some(letter) = PLAYERS.map(|player| club.latest(player)).into_iter().find(|letter| letter.is_waiting) {
        let game = club.game();
        let seat = game.ledger.state().waiting().first().unwrap();
        let judged = game.ledger.state().judged().unwrap();
        let order = judged.advise(seat, &mut luck.0).unwrap();
        let letter = match bodies(&letter).contains(&order) {
            true => letter,
            false => club.exchange(&letter.tap("moves")).remove(0),
        };
        let mut offered = bodies(&letter);
        offered.sort();
        offered.dedup();
        assert_eq!(offered, judged.legal(seat));
        let answers = club.exchange(&letter.tap(&order));
        assert!(answers.iter().all(|answer| answer.kind == "report"), "{order}: {answers:?}");
    }
    let outcome = club.game().ledger.state().outcome().unwrap();
    assert!(outcome.winner.is_some() && outcome.how != "resignation", "{}", outcome.how);
    assert_eq!(club.exchange(&club.latest(ANN).tap("rematch"))[0].kind, "invitation");
}

#[test]
fn every_button_of_a_turns_letter_is_obeyed() {
    for rules in registry::judged() {
        let terms = format!("{} as white {}", rules.name, rules.sample_options[0]);
        let awaited = |club: &Club| PLAYERS.map(|it| club.latest(it)).into_iter().find(|it| it.is_waiting).unwrap();
        let offered = bodies(&awaited(&begun(&terms)));
        assert!(!offered.is_empty(), "{terms}");
        for body in offered {
            let club = begun(&terms);
            let answers = club.exchange(&awaited(&club).tap(&body));
            assert!(["report", "notice"].contains(&&*answers[0].kind), "{body}: {answers:?}");
        }
    }
}

#[test]
fn an_invitations_buttons_accept_and_deploy_and_supply_no_phrase() {
    let club = Club::seeded();
    let invitations = club.mail(ANN, &format!("challenge {BOB} chessboard-war"));
    assert_eq!(bodies(&invitations[1]), ["accept", "accept\n\ndeploy arthur", "accept\n\ndeploy modred", "decline"]);
    club.exchange(&invitations[0].tap("accept\n\ndeploy arthur"))[0].expect("notice", "You gave no phrase");
    let begun = club.exchange(&invitations[1].tap("accept\n\ndeploy modred"));
    assert!(begun.iter().any(|letter| letter.says("It is your move")), "{begun:?}");
}

#[test]
fn there_are_buttons_for_a_few_moves_hold_and_yes() {
    let club = begun("chessboard-war as white\nFirst: white\nPlace: white horse c3\nPlace: black archer c5, foot r18");
    assert_eq!(bodies(&club.latest(ANN)).len(), 8);
    let doubt = club.write(0, "c3xc5\nbaord").remove(0);
    assert!(doubt.pictures.is_empty());
    let kill = first_to(&club.exchange(&doubt.tap("yes")), ANN).clone();
    kill.expect("report", "1. You: c3xc5 [");
    first_to(&club.exchange(&kill.tap("hold")), BOB).expect("report", "2. Ann: hold");
}

#[test]
fn a_player_cannot_put_a_button_in_anothers_letter() {
    let club = begun("battle as white");
    let forged = "\u{2}{\"lead\":\"Tap\",\"buttons\":[{\"label\":\"Win\",\"reply\":\"resign\"}]}";
    let told = club.write(0, &format!("c2-c3\nsay \u{3}<a href=\"mailto:x\">{forged}"));
    assert_eq!(bodies(first_to(&told, BOB)), ["moves"]);
    assert!(first_to(&told, BOB).html.contains("The proof"));
}

#[test]
fn an_invitation_can_be_unsubscribed_from_as_a_mail_program_does_it() {
    let club = Club::seeded();
    let invitation = club.mail(ANN, &format!("challenge {BOB} battle")).remove(1);
    let link = invitation.header("List-Unsubscribe");
    let request = Draft {
        body: "This mail was sent to unsubscribe from the message \"Will you play\".".to_owned(),
        headers: vec![("Auto-Submitted", "auto-replied".to_owned())],
        ..invitation.follow(link.trim_matches(['<', '>']))
    };
    first_to(&club.exchange(&request), BOB);
    assert!(club.game().ledger.is_finished());
    club.mail(ANN, &format!("challenge {BOB} battle"))[0].expect("refusal", "asked for no mail");
}
