//! When a player's seat may be given to another.

use super::*;
use crate::daemon::handler::receive::handle_mail;
use crate::mail::Mark;
use crate::record::PlayerId;
use crate::store;
use crate::time::Seconds;

const REPLACE: &str = "replace opponent with bob.two@club.test";
const SECOND: &str = "bob.two@club.test";

/// Only Ann is awaited.
fn anns_move(terms: &str) -> Club {
    let club = Club::new();
    let sent = club.mail(ANN, &format!("{} {terms}", challenge(BOB)));
    reply_with_headers(&club, &format!("From: Ann Smith <{ANN}>"), &sent[0], "accept");
    club.write(1, "accept");
    while club.game().ledger.waits_for(PlayerId::OPPONENT) {
        club.play_on();
    }
    club
}

#[test]
fn a_seat_is_offered_only_once_its_time_is_out_and_its_holder_has_a_week_to_come_back() {
    let club = anns_move("clock 22 a move");
    club.wait(14 * DAY);
    club.write(1, REPLACE)[0].expect("refusal", "only once its time has run out");
    club.wait(8 * DAY);
    let sent = club.write(1, REPLACE);
    last_to(&sent, ANN).expect("notice", "Nothing changes before");
    let take_over = format!("take over {}", club.game().id());
    club.wait(7 * DAY - Seconds(1));
    club.reply(SECOND, last_to(&sent, SECOND), &take_over)[0].expect("refusal", "to come back");

    club.play_on();
    club.wait(Seconds(1));
    club.reply(SECOND, last_to(&sent, SECOND), &take_over)[0].expect("refusal", "the offer may have lapsed");
}

#[test]
fn with_no_clock_it_takes_a_month_and_the_substitute_cannot_take_her_name() {
    let club = anns_move("no clock");
    club.wait(29 * DAY);
    club.write(1, REPLACE)[0].expect("refusal", "after a month's silence");
    club.wait(DAY);
    let sent = club.write(1, REPLACE);
    club.wait(7 * DAY);
    let id = game_id(&sent[1]);
    let taken = reply_with_headers(
        &club,
        &format!("From: ann SMITH <{SECOND}>"),
        last_to(&sent, SECOND),
        &format!("take over {id}"),
    );
    assert_eq!(
        (
            club.game_called(&id).address(PlayerId::CHALLENGER).as_str(),
            club.game_called(&id).ledger.name(PlayerId::CHALLENGER)
        ),
        (SECOND, None)
    );
    club.reply(SECOND, last_to(&taken, SECOND), "name commander Ann Smith")[0]
        .expect("refusal", "must play under another");
}

/// Of Ann, Bob and Cat. Gives the invitations to the game between the first two.
fn tournament(club: &Club) -> Vec<Letter> {
    let confirmed = |from: &str, command: &str| {
        let asked = club.mail(from, command);
        club.reply(from, &asked[0], command)
    };
    let opened = confirmed(ANN, &format!("tournament {} for 3", rules(true)));
    let id =
        opened[0].one_line().split([' ', '"', '.', ',', ':']).find_map(|word| word.parse::<GameId>().ok()).unwrap();
    confirmed(BOB, &format!("enter {id}"));
    let sent = confirmed(CAT, &format!("enter {id}"));
    sent.into_iter().filter(|mail| mail.kind == "invitation" && !mail.says(CAT)).collect()
}

#[test]
fn in_a_tournament_nobody_offers_anothers_seat_or_changes_the_dice() {
    let club = Club::new();
    let invitations = tournament(&club);
    club.reply(BOB, last_to(&invitations, BOB), "accept sealed")[0]
        .expect("refusal", "that the tournament was opened with");
    let begun: Vec<_> = invitations.iter().flat_map(|mail| club.reply(&mail.to, mail, "accept")).collect();
    club.wait(11 * DAY);
    club.reply(BOB, last_to(&begun, BOB), REPLACE)[0].expect("refusal", "tournament nobody can offer");
}

#[test]
fn a_tournament_game_against_the_operator_counts_when_it_is_opened_again_with_sealed_dice() {
    let mut club = Club::new();
    club.judge.handler.policy.operator = vec![ANN.parse().unwrap()];
    let invitations = tournament(&club);
    let again = club.reply(BOB, last_to(&invitations, BOB), "accept sealed");
    let tournament =
        |club: &Club| serde_json::to_string(&store::competitions::tournaments(club.store()).unwrap()).unwrap();
    assert!(tournament(&club).contains(game_id(&again[0]).as_str()) && !tournament(&club).contains("\"scores\":["));
    club.reply(ANN, last_to(&again, ANN), "decline");
    assert!(tournament(&club).contains("\"scores\":["));
}

#[test]
fn a_replay_seats_the_substitute_again_and_revives_no_offer_that_was_refused() {
    for is_taken_up in [true, false] {
        let club = anns_move("no clock");
        let id = club.game().id().clone();
        let subject = club.latest(BOB).subject;
        let began = club.now();
        club.advance(40 * u64::from(is_taken_up) * DAY);
        let asked = club.mail(SECOND, "list").remove(0);
        let replay = |from: &str, subject: &str, text: &str, days: u64, mark| {
            let raw = format!("From: {from}\r\nSubject: Re: {subject}\r\n\r\n{text}").into_bytes();
            let arrival = Arrival { raw, mark: Some(mark), arrived: Some(began + days * DAY), ..Arrival::default() };
            handle_mail(club.handler(), &arrival, club.now()).unwrap();
        };
        replay(BOB, &subject, REPLACE, 31, Mark::Idle);
        if is_taken_up {
            replay(SECOND, &asked.subject, &format!("take over {id}"), 39, Mark::Judged);
        }
        club.wait(Seconds::ZERO);
        let game = club.game_called(&id);
        assert_eq!((game.address(PlayerId::CHALLENGER).as_str() == SECOND, game.offer_opens()), (is_taken_up, None));
    }
}
