//! Tournaments, from their entries to their standings.

use super::*;
use crate::daemon::handler::receive::handle_mail;
use crate::store;
use crate::time::Seconds;

const FOUR: [&str; 4] = ["Ann", "Bob", "Cy", "Di"];

#[test]
fn four_play_a_tournament_by_mail_from_start_to_standings() {
    let club = Club::new();
    let (id, sent) = organise(&club, &FOUR[..3], "4");
    assert_eq!(summary(&sent), ["cy notice"]);
    club.mail(&address("Di"), "tournaments")[0].expect("notice", "organised by Ann; one place left of four");

    let sent = confirm_as(&club, "Di", &format!("enter {id}"));
    for name in FOUR {
        let his: Vec<_> = sent.iter().filter(|mail| mail.to == address(name)).collect();
        assert_eq!(his.len(), 4);
        for mail in &his[..3] {
            mail.expect("invitation", &format!("in tournament {id}"));
        }
        his[3].expect("notice", "has begun");
        assert!((1..=2).contains(&games_as_first_side(&club, name)));
    }

    // Ann and Bob end level, and Ann beat the stronger players.
    let mut sent = Vec::new();
    for (winner, loser) in [("Ann", "Bob"), ("Ann", "Cy"), ("Di", "Ann"), ("Bob", "Cy"), ("Bob", "Di")] {
        let game = game_between(&club, winner, loser);
        play_first_orders(&club, &game, [winner, loser]);
        sent = write_in_game(&club, &game, loser, "resign");
        assert_eq!(sent.len(), 2);
    }
    to(&sent, "Bob").expect("report", &format!("The result counts in tournament {id}"));
    let game = game_between(&club, "Cy", "Di");
    write_in_game(&club, &game, "Cy", "standings")[0].expect("notice", "3 1 2 2 Di 4 0 2 0 Cy (you)");

    play_first_orders(&club, &game, ["Cy", "Di"]);
    write_in_game(&club, &game, "Cy", "draw");
    let sent = write_in_game(&club, &game, "Di", "draw");
    assert_eq!(sent.len(), 6);
    for name in FOUR {
        let last = to(&sent, name);
        let table = "Tie-break Player 1 2 3 2.5 Ann 2 2 3 2 Bob 3 1.5 3 2.25 Di 4 0.5 3 0.75 Cy";
        assert!(last.one_line().replace(" (you)", "").contains(table), "{last:?}");
        last.expect("notice", if name == "Ann" { "You have won it" } else { "It is won by Ann" });
        assert!(!last.says("@") && !last.subject.contains('['));
    }
    assert_eq!(ladder_rows(&club).len(), 4);
    let filed = archived_standings(&club);
    assert!(filed.contains(&id) && filed.contains("finished") && !filed.contains('@'));
    // The end is told once.
    assert_eq!(summary(&write_in_game(&club, &game, "Di", "private")), ["di notice"]);
}

#[test]
fn a_game_that_never_begins_is_lost_by_whoever_kept_it_from_beginning() {
    let club = Club::new();
    organise(&club, &FOUR[..3], "3");
    let sent = write_in_game(&club, &game_between(&club, "Ann", "Bob"), "Bob", "decline");
    to(&sent, "Ann").expect("notice", "it is lost by whoever kept it from beginning");
    to(&end_by_operator(&club, &game_between(&club, "Ann", "Cy"), None), "Cy")
        .expect("notice", "gives neither player a point");

    // He who stops his mail declines what is open, and is not sent the standings.
    let sent = write_in_game(&club, &game_between(&club, "Bob", "Cy"), "Bob", "stop");
    assert_eq!(sent.iter().filter(|mail| mail.to == address("Bob")).count(), 1);
    to(&sent, "Ann").expect("notice", "First place is shared by two players");
    to(&sent, "Ann").expect("notice", "1 1 2 0 Ann (you)");
    to(&sent, "Ann").expect("notice", "3 0 2 0 Bob");
    assert!(ladder_rows(&club).is_empty());
}

#[test]
fn an_invitation_that_lapses_is_lost_by_each_who_did_not_answer() {
    let club = Club::new();
    organise(&club, &FOUR[..3], "3");
    write_in_game(&club, &game_between(&club, "Ann", "Bob"), "Ann", "accept");
    to(&club.wait(14 * DAY), "Cy").expect("invitation", "leave it unanswered, you lose it");
    let sent = club.wait(2 * DAY);
    to(&sent, "Cy").expect("notice", "It is won by Ann");
    to(&sent, "Cy").expect("notice", "2 0 2 0 Cy (you)");
}

#[test]
fn players_level_on_the_tie_break_are_parted_by_their_own_game() {
    let club = Club::new();
    organise(&club, &FOUR, "4");
    // Ann beat only Bob, and Bob only Cy, who has a point too.
    for (winner, loser) in [("Ann", "Bob"), ("Bob", "Cy"), ("Cy", "Di")] {
        write_in_game(&club, &game_between(&club, winner, loser), loser, "decline");
    }
    club.mail(&address("Di"), "standings")[0].expect("notice", "1 1 1 1 Ann 2 1 2 1 Bob 3 1 2 0 Cy");
}

#[test]
fn nobody_is_entered_withdrawn_or_written_to_on_anothers_word() {
    let club = Club::new();
    mail_as(&club, "Ann", "Hello", &format!("tournament {} for 3", some_rules()));
    assert!(store::competitions::tournaments(club.store()).unwrap().is_empty());
    let (id, _) = organise(&club, &FOUR[..2], "3");
    let anns = mail_as(&club, "Ann", "Hello", &format!("cancel {id}")).remove(0);
    for (name, verb) in [("Cy", "enter"), ("Bob", "withdraw")] {
        let sent = mail_as(&club, name, &anns.subject, &format!("{verb} {id}"));
        assert!(sent.len() == 1 && to(&sent, name).says("I have done nothing yet"));
    }
    mail_as(&club, "Bob", "Hello", &format!("cancel {id}"))[0].expect("refusal", "Only its organiser");
    mail_as(&club, "Bob+2", "Hello", &format!("enter {id}"))[0].expect("refusal", "entered in");
    mail_as(&club, "Cy", "Hello", "enter abc123")[0].expect("refusal", "no tournament abc123");
    mail_as(&club, "Ann", &anns.subject, &format!("start {id}"))[0]
        .expect("refusal", "needs three players, and this has two");

    confirm_as(&club, "Bob", &format!("withdraw {id}"))[0].expect("notice", "You have withdrawn");
    confirm_as(&club, "Cy", &format!("enter {id}"));
    assert_eq!(summary(&mail_as(&club, "Ann", &anns.subject, &format!("cancel {id}"))), ["ann notice", "cy notice"]);
    assert!(store::competitions::tournaments(club.store()).unwrap().is_empty());
}

#[test]
fn entries_close_and_it_begins_with_those_who_still_want_mail_or_not_at_all() {
    let club = Club::new();
    let (id, _) = organise(&club, &FOUR, "6 twice");
    organise(&club, &["Ed", "Flo"], "3");
    let asked = club.mail(&address("Di"), "stop");
    club.reply(&address("Di"), &asked[0], "stop");
    assert!(club.wait(14 * DAY - Seconds(1)).is_empty());

    let sent = club.wait(Seconds(1));
    to(&sent, "Flo").expect("notice", "fewer than three players");
    assert!(games_of(&club, "Di").is_empty() && sent.iter().all(|mail| mail.to != address("Di")));
    for name in &FOUR[..3] {
        assert_eq!((games_of(&club, name).len(), games_as_first_side(&club, name)), (4, 2));
    }
    mail_as(&club, "Ed", "Hello", &format!("enter {id}"))[0].expect("refusal", "its entries are closed");
    assert!(club.wait(HOUR).is_empty());
}

#[test]
fn a_tournament_keeps_to_the_clubs_limits() {
    let mut club = Club::new();
    club.judge.handler.policy.openers = Some(vec![address("Ann").try_into().unwrap()]);
    let refused = |name: &str, terms: &str, words: &str| {
        mail_as(&club, name, "Hello", &format!("tournament {} for {terms}", some_rules()))[0].expect("refusal", words);
    };
    refused("Bob", "4", "Only the club's members");
    refused("Ann", "2", "three to ten");
    refused("Ann", "4000000000", "three to ten");
    refused("Ann", "8 twice", "56 games");
    refused("Ann", "4 as white", "I deal the sides");
    refused("Ann", "4 cheap watches", "cheap");
    refused("Ann", "4\n\nFirst: black", "takes no lines such as");

    let ids = ["3", "4", "5"].map(|size| organise(&club, &["Ann"], size).0);
    mail_as(&club, "Ann", "Hello", &format!("tournament {} for 6", some_rules()))[0]
        .expect("refusal", "which is the limit");
    // A guest sees no list, but may enter if he is told the ID.
    club.mail(&address("Bob"), "tournaments")[0].expect("notice", "no tournament to show you");
    confirm_as(&club, "Bob", &format!("enter {}", ids[0]))[0].expect("notice", "You are entered");
}

#[test]
fn a_private_tournament_is_for_its_entrants_and_follows_them_to_a_new_address() {
    let club = Club::new();
    let (id, _) = organise(&club, &FOUR[..3], "5 private unrated");
    club.mail(&address("Di"), "tournaments")[0].expect("notice", "no tournament to show you");
    let sent = confirm_as(&club, "Ann", &format!("start {id}"));
    sent[0].expect("invitation", "The game is not rated");
    sent[0].expect("invitation", "The game is private");
    club.mail(&address("Di"), &format!("standings {id}"))[0].expect("refusal", "no tournament");
    assert!(archived_standings(&club).is_empty());

    let asked = confirm_in_game(&club, &game_between(&club, "Ann", "Bob"), "Bob", "address rob@club.test");
    mail_as(&club, "Rob", &to(&asked, "Rob").subject, "address rob@club.test");
    club.mail(&address("Rob"), &format!("standings {id}"))[0].expect("notice", "Bob (you)");
    club.mail(&address("Bob"), &format!("standings {id}"))[0].expect("refusal", "no tournament");
}

#[test]
fn an_entry_replayed_after_a_restore_opens_no_game_in_silence() {
    let club = Club::new();
    let (id, _) = organise(&club, &FOUR[..2], "3");
    let asked = mail_as(&club, "Cy", "Hello", &format!("enter {id}"));
    let raw = format!("From: cy@club.test\r\nSubject: {}\r\n\r\nenter {id}\r\n", asked[0].subject).into_bytes();
    let arrival = Arrival { raw, mark: Some(crate::mail::Mark::Judged), ..Arrival::default() };
    handle_mail(club.handler(), &arrival, club.now()).unwrap();
    club.collect()[0].expect("refusal", "put back from a backup");
    assert!(games_of(&club, "Cy").is_empty());
}

#[test]
fn a_player_on_leave_loses_no_game_that_begins_while_he_is_away() {
    let club = Club::new();
    let own = invite(&club, ["Cy", "Eve"], "no clock");
    play_first_orders(&club, &own, ["Cy", "Eve"]);
    write_in_game(&club, &own, "Cy", "leave 30");
    organise(&club, &FOUR[..3], "3");
    let game = game_between(&club, "Ann", "Cy");
    write_in_game(&club, &game, "Ann", "accept");
    let is_lost = |_: &u64| !club.wait(DAY).is_empty() && club.game_called(&game).ledger.is_finished();
    assert_eq!((1..60).find(is_lost), Some(30 + 14 + 2));
}
