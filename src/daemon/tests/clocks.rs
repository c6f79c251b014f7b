//! Time banks, reminders, grace, leave and pauses, and the judge's own delays.

use super::dice_deadlines::verdict;
use super::*;
use crate::daemon::handler::late_letters;
use crate::daemon::handler::receive::handle_mail;
use crate::daemon::scheduled::run_due::run_due;
use crate::record::PlayerId;
use crate::store;
use crate::time::{Seconds, Timestamp};

/// Saturday 20 March 2027 at 12:00 UTC. Britain's clocks go forward on the 28th.
const START: Timestamp = Timestamp(1_805_544_000);

/// Ann is White, and to move. Gives the first reports.
pub fn begin(options: &str) -> (Club, Vec<Letter>) {
    let club = Club::new();
    club.set_now(START);
    club.mail(
        ANN,
        &format!("{} {options}\nFirst: white\nPlace: white foot e5 a1\nPlace: black foot e9 r18", challenge(BOB)),
    );
    club.write(0, "accept");
    let sent = club.write(1, "accept");
    (club, sent)
}

/// A mail that reached the mailbox earlier than the judge reads it.
fn came_at(club: &Club, arrived: Timestamp, player: usize, text: &str) {
    let raw =
        format!("From: {}\r\nSubject: {}\r\n\r\n{text}\r\n", PLAYERS[player], club.latest(PLAYERS[player]).subject)
            .into_bytes();
    handle_mail(club.handler(), &Arrival { raw, arrived: Some(arrived), ..Arrival::default() }, club.now()).unwrap();
}

fn days_left(club: &Club, player: usize) -> f64 {
    (club.game().clock(PlayerId::from_index(player)).deadline().unwrap().since(club.now())).0 as f64 / DAY.0 as f64
}

#[test]
fn a_silent_player_is_reminded_then_given_grace_and_then_forfeits_across_a_restart() {
    let (mut club, first) = begin("");
    first[0].expect("report", "It is your move. Your time runs out on Tuesday 30 March 2027 at 12:00 UTC.");
    first[1].expect("report", "has until Tuesday 30 March 2027 at 12:00 UTC");
    assert!(club.wait(7 * DAY - Seconds(1)).is_empty());
    assert_eq!(summary(&club.wait(Seconds(1))), ["ann reminder"]);

    // Nothing of a clock is in memory.
    let elsewhere = tempfile::tempdir().unwrap();
    club.judge.handler.store = store::open(elsewhere.path()).unwrap();
    club.judge.handler.store =
        crate::daemon::data::folder::retry_while_locked(|| store::open(&club.handler().data)).unwrap();
    club.judge.handler = club.fresh_handler();

    assert!(club.wait(3 * DAY - Seconds(1)).is_empty());
    let flag = club.wait(Seconds(1));
    assert_eq!(summary(&flag), ["ann reminder", "bob notice"]);
    flag[0].expect("reminder", "You forfeit unless your order reaches me by Thursday 1 April 2027 at 12:00 UTC");
    assert!(club.wait(2 * DAY - Seconds(1)).is_empty());
    club.wait(Seconds(1))[1].expect("report", "You have won by forfeit");
    assert!(verdict(&club).contains("run out for player 1") && club.record().contains("Clock: 10+3\n"));
    assert!(store::games::first_due(club.store()).unwrap().is_none());
}

#[test]
fn a_bank_saves_time_up_to_its_brim_and_a_deadline_for_each_turn_does_not() {
    for (options, after_one, after_grace, at_most) in [("", 12.0, 3.0, 30.0), ("clock 4 a move", 4.0, 4.0, 4.0)] {
        let (club, _) = begin(options);
        club.wait(DAY);
        club.write(0, "a1-a2");
        club.write(1, "r18-r17");
        assert_eq!(days_left(&club, 0), after_one);
        club.wait(12 * DAY);
        for order in ["a2-a1", "r17-r18"].into_iter().enumerate() {
            club.write(order.0, order.1);
        }
        assert_eq!(days_left(&club, 0), after_grace);
        for (turn, order) in ["a1-a2", "r18-r17", "a2-a1", "r17-r18"].into_iter().cycle().take(20).enumerate() {
            club.write(turn % 2, order);
        }
        club.write(0, "a1-a2");
        assert_eq!(days_left(&club, 1), at_most);
    }
    let (club, first) = begin("no clock");
    assert!(!first[0].says("runs out") && club.wait(1000 * DAY).is_empty());
}

#[test]
fn deadlines_are_shown_in_each_readers_zone_through_a_change_to_summer_time() {
    let (club, _) = begin("");
    club.write(0, "zone Lundon")[0].expect("refusal", "zone Europe/London");
    club.write(0, "zone IST")[0].expect("refusal", "as in \"zone Kolkata\" or \"zone Dublin\"");
    club.write(0, "zone GMT-5")[0].expect("notice", "at 07:00 UTC-05:00. That is the same all year");
    club.write(0, "zone EST")[0]
        .expect("notice", "America/New_York, where it is now Saturday 20 March 2027 at 08:00 EDT");
    club.mail(ANN, "zone Tokyo")[0].expect("refusal", "as a reply");
    club.write(0, "zone london")[0]
        .expect("notice", "Europe/London, where it is now Saturday 20 March 2027 at 12:00 GMT");
    let dated = |club: &Club, player: usize| {
        let from = PLAYERS[player];
        let subject = &club.latest(PLAYERS[player]).subject;
        club.post(format!(
            "From: {from}\r\nSubject: {subject}\r\nDate: Sat, 20 Mar 2027 17:30:00 +0530\r\n\r\nboard\r\n"
        ));
        club.collect().remove(0)
    };
    dated(&club, 0).expect("report", "Tuesday 30 March 2027 at 13:00 BST");
    dated(&club, 1).expect("report", "Tuesday 30 March 2027 at 17:30 UTC+05:30");
    club.wait(7 * DAY);
    assert!(club.wait(3 * DAY - Seconds(1)).is_empty());
    club.wait(Seconds(1))[0].expect("reminder", "Thursday 1 April 2027 at 13:00 BST");
}

#[test]
fn leave_stops_a_clock_and_is_rationed() {
    let (club, _) = begin("");
    club.wait(2 * DAY);
    club.write(0, "leave 31")[0].expect("refusal", "you can take 30 more");
    let sent = club.write(0, "leave 20 days");
    sent[0].expect("notice", "is on leave until Sunday 11 April 2027 at 12:00 UTC");
    sent[1].expect("notice", "you have ten days more");
    assert_eq!(days_left(&club, 0), 28.0);

    assert!(club.wait(14 * DAY + HOUR).is_empty());
    club.write(0, "end leave")[1].expect("notice", "you have 15 days more");
    club.write(0, "end leave")[0].expect("refusal", "not on leave");
    assert_eq!(days_left(&club, 0), 8.0);

    // It covers a turn that comes to him while he is away.
    club.write(1, "leave 5");
    club.write(0, "a1-a2");
    assert_eq!(days_left(&club, 1), 15.0);
    club.write(0, "leave 16")[0].expect("refusal", "you can take 15 more");
    club.advance(365 * DAY);
    assert_eq!(club.write(0, "leave 30").len(), 2);
}

#[test]
fn a_pause_needs_everybody_and_anybody_can_end_it() {
    let (club, _) = begin("");
    club.write(1, "pause")[0].expect("notice", "asked to stop the clocks");
    club.write(0, "a1-a2");
    club.write(0, "pause");
    club.write(0, "pause")[0].expect("refusal", "asked for that already");
    club.wait(DAY);
    club.write(1, "pause")[0].expect("notice", "The clocks are stopped");
    assert!(club.wait(100 * DAY).is_empty());
    club.write(0, "resume")[1].expect("notice", "has ended the pause");
    assert_eq!(days_left(&club, 1), 9.0);
    club.write(0, "pause");
    club.write(1, "pause");
    club.wait(100 * DAY);
    club.write(1, "r18-r17");
    assert_eq!(days_left(&club, 0), 13.0);
}

#[test]
fn three_days_of_outage_cost_nobody_anything() {
    // Ann's order comes an hour before her grace ends, while the judge is down.
    let (club, _) = begin("");
    club.wait(10 * DAY);
    club.advance(4 * DAY);
    let in_time = START + 12 * DAY - HOUR;
    came_at(&club, in_time, 0, "a1-a2");
    assert_eq!(summary(&club.wait(Seconds::ZERO)), ["ann report", "bob report"]);
    assert_eq!(days_left(&club, 1), 10.0);

    // Bob's comes after a day, and is read three days later. It is refused, which he could not know sooner.
    let sent_at = club.now() + DAY;
    club.advance(4 * DAY);
    came_at(&club, sent_at, 1, "r18-r10");
    assert_eq!((summary(&club.collect()), days_left(&club, 1)), (vec!["bob refusal".to_owned()], 9.0));

    // Down from before his reminder until long after his flag would have fallen.
    assert_eq!(summary(&club.wait(20 * DAY)), ["ann notice", "bob reminder"]);
    // And down again as the grace ends, when his mail may be waiting at his own server.
    assert!(club.wait(3 * DAY).is_empty());
    club.wait(DAY)[0].expect("report", "You have won by forfeit");
}

#[test]
fn a_report_that_the_judge_cannot_send_stops_the_clock_but_one_that_its_reader_puts_off_does_not() {
    for is_his_doing in [false, true] {
        let (club, _) = begin("");
        club.post_draft(&club.next_mail(ANN, "a1-a2"));
        store::server_status::note_deferring(club.store(), &BOB.parse().unwrap(), is_his_doing).unwrap();
        for _ in 0..12 {
            assert!(!club.game().ledger.is_finished());
            club.advance(DAY);
            run_due(club.handler(), club.now()).unwrap();
        }
        assert_eq!(club.game().ledger.is_finished(), is_his_doing);
        if !is_his_doing {
            for queued in store::outbox::list(club.store()) {
                late_letters::excuse_lateness(club.handler(), &queued.unwrap(), club.now()).unwrap();
            }
            assert_eq!(days_left(&club, 1), 10.0);
        }
    }
}

#[test]
fn a_challenge_lapses_after_a_fortnight_and_only_those_who_accepted_hear_of_it() {
    for has_accepted in [true, false] {
        let club = Club::new();
        club.mail(ANN, &challenge(BOB))[1].expect("invitation", "lapses if it is not answered within 14 days");
        club.write(0, if has_accepted { "accept" } else { "help" });
        assert!(club.wait(14 * DAY - Seconds(1)).is_empty());
        let told = club.wait(Seconds(1));
        assert_eq!(told.len(), usize::from(has_accepted));
        for mail in &told {
            mail.expect("notice", "an answer to the invitation did not come");
        }
        assert_eq!(summary(&club.write(1, "accept")), ["bob refusal"]);
        assert!(verdict(&club).contains("The challenge lapsed"));
    }
}

#[test]
fn a_pause_outlives_the_orders_that_its_own_mail_sets_off() {
    for (stored, text) in [("if any then r18-r17", "a1-a2\npause"), ("board", "pause\na1-a2")] {
        let (club, _) = begin("");
        club.write(1, stored);
        club.write(0, text);
        club.write(1, "pause");
        assert!(club.game().is_paused(), "{text}");
    }
}

#[test]
fn leave_and_zone_follow_a_player_to_a_new_address() {
    let (club, _) = begin("");
    club.write(0, "zone Tokyo\nleave 30");
    let new = "work@ann.test";
    let command = "address work@ann.test";
    let asked = club.confirm(0, command);
    let moved = club.reply(new, asked.iter().find(|mail| mail.to == new).unwrap(), command);
    moved[0].expect("report", "JST");
    club.advance(2 * DAY);
    club.reply(new, &moved[0], "leave 30")[0].expect("refusal", "you can take 28 more");
}
