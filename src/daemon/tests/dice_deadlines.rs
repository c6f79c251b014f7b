//! Links that are withheld, and chains that are spent.

use super::*;
use crate::daemon::scheduled::run_due::run_due;
use crate::dice::Chain;
use crate::record::{Audit, Phase, PlayerId, THROWS_IN_A_ROUND};
use crate::report;
use crate::rules::Detail;
use crate::tests::SeededRng;
use crate::time::Seconds;

fn chain(player: usize, round: u32) -> Chain {
    Chain::new(Digest::of(format!("{player} {round}")))
}

/// Whatever the game wants of this player next.
fn give_what_is_wanted(club: &Club, player: usize, luck: &mut SeededRng) -> Vec<Letter> {
    let Game { ledger, .. } = club.game();
    let round = ledger.round();
    let text = match ledger.request() {
        Some(request) => format!("link {} {}", request.n, chain(player, round.number).link(request.n).unwrap()),
        None if round.wants_salt(PlayerId::from_index(player)) => "accept the ford".to_owned(),
        None if round.wants_pledge(PlayerId::from_index(player)) => {
            format!("commit {}", chain(player, round.number).commitment())
        }
        None => ledger
            .state()
            .judged()
            .unwrap()
            .advise(ledger.seat_of(PlayerId::from_index(player)).unwrap(), &mut luck.0)
            .unwrap(),
    };
    club.advance(Seconds(60));
    let sent = club.write(player, &text);
    assert!(sent.iter().all(|mail| mail.kind != "refusal"), "{text}: {sent:?}");
    sent
}

/// Gives the mail that made it so.
fn play_on(club: &Club, is_there: impl Fn(&Game) -> bool) -> Vec<Letter> {
    let mut luck = SeededRng::new("play on");
    let mut sent = Vec::new();
    while !is_there(&club.game()) {
        let player = usize::from(!club.game().ledger.waits_for(PlayerId::CHALLENGER));
        sent = give_what_is_wanted(club, player, &mut luck);
    }
    sent
}

fn play_until(options: &str, is_there: impl Fn(&Game) -> bool) -> (Club, Vec<Letter>) {
    let club = Club::new();
    club.write(0, &format!("challenge {} {} {options}", PLAYERS[1], some_rules()));
    let sent = play_on(&club, is_there);
    (club, sent)
}

fn is_requesting(game: &Game) -> bool {
    game.ledger.phase() == Phase::Requesting
}

pub fn verdict(club: &Club) -> String {
    let audit = Audit::of(&club.record(), None, Detail::Rulings);
    assert_eq!(audit.error, None);
    report::verdict(&audit, false, ()).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_link_withheld_after_a_warning_forfeits_and_the_audit_takes_the_judges_word_for_what_it_is() {
    let (club, _) = play_until("sealed as white", is_requesting);
    give_what_is_wanted(&club, 0, &mut SeededRng::new(""));
    assert!(club.wait(5 * DAY - Seconds(61)).is_empty());
    let [warning] = &club.wait(Seconds(1))[..] else { panic!("only the late player is warned") };
    assert_eq!(warning.to, PLAYERS[1]);
    warning.expect("request", "within two days");
    assert!(club.wait(2 * DAY - Seconds(1)).is_empty());
    club.wait(Seconds(1))[1].expect("report", "White has won by forfeit");
    assert!(verdict(&club).contains("run out for player 2. The forfeit is the judge's word alone"));
}

#[test]
fn nobody_forfeits_because_the_judge_was_down_or_could_not_send() {
    let (club, _) = play_until("sealed as white", is_requesting);
    club.advance(30 * DAY);
    for _ in 0..5 {
        run_due(club.handler(), club.now()).unwrap();
        club.advance(DAY);
    }
    assert!(!club.collect().is_empty() && is_requesting(&club.game()));
    club.wait(HOUR)[1].expect("request", "within two days");
    club.wait(2 * DAY - HOUR);
    play_on(&club, |game| !is_requesting(game));
    assert!(club.wait(3 * DAY).is_empty());
    assert_eq!(club.game().ledger.phase(), Phase::Playing);
}

#[test]
fn if_both_are_silent_nobody_wins() {
    for (options, words) in [("sealed as white", "Both sides have forfeited"), ("sealed", "has lapsed")] {
        let (club, _) = play_until(options, is_requesting);
        club.wait(5 * DAY);
        let told = club.wait(2 * DAY);
        assert!(told.len() == 2 && told.iter().all(|mail| mail.says(words)), "{told:?}");
        assert!(verdict(&club).contains("player 1 and 2"));
    }
}

#[test]
fn spent_chains_are_renewed_by_mail_and_play_goes_on() {
    THROWS_IN_A_ROUND.set(2);
    for (options, asks_commitment) in [("as white", false), ("sealed as white", true)] {
        let (club, sent) = play_until(options, |game| game.ledger.phase() == Phase::Renewing);
        assert_eq!(sent.len(), 2);
        for mail in &sent {
            mail.expect("request", "Throw 2:");
            mail.expect("request", "must be renewed before play goes on");
            assert_eq!(mail.says("need your commitment"), asks_commitment);
        }
        club.write(0, "draw")[0].expect("refusal", "play waits");
        play_on(&club, |game| game.ledger.round().throws == 1);
        assert!(verdict(&club).contains("three throws"));
    }
}
