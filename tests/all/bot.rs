//! The built-in opponent, through the real daemon.

use crate::support::{ANN, Club, Draft, check_record, run_on};

#[test]
fn one_run_of_the_judge_answers_a_move_with_its_own_and_the_players_mail_proves_the_game() {
    let club = Club::new();
    let [invitation] = club.send(Draft::new(ANN, "Challenge the judge to chessboard-war, skirmish, as white"));
    let [mut report] = club.send(invitation.reply("accept the ford at dawn"));
    for order in ["deploy skirmish", "d7-d9", "o7-o9"] {
        assert!(report.expect("report", "In your place I would write").is_waiting);
        [report] = club.send(report.reply(order));
    }
    let record = club.export(&report.game).ok().out;
    club.audit_for(ANN, &record, &[]).ok().says("built-in opponent").never_says("What is not proved");
    assert_eq!(run_on("audit --json", &record).ok().json()["automaton"]["level"], "medium");
    check_record(&record).ok();
    run_on("adjudicate", &record).ok();
}

#[test]
fn a_running_judge_sends_the_reply_with_no_further_mail_to_wake_it() {
    let club = Club::new();
    let [invitation] = club.send(Draft::new(ANN, "challenge judge battle as black"));
    let mut judge = club.start();
    club.post_draft(&invitation.reply("accept"));
    club.await_mails(1)[0].expect("report", "It is your move");
    assert_eq!(judge.terminate(), Some(0));
}

#[test]
fn spar_counts_its_games_and_refuses_what_it_does_not_know() {
    let spar = |words: &str| crate::support::finish(crate::support::galloper(&[&"spar"]).args(words.split(' ')), b"");
    let figures = spar("battle --level medium --games 2 --json").ok().json();
    assert_eq!((&figures["won"], &figures["lost"]), (&2.into(), &0.into()));
    spar("battle --level easy --against easy --games 1").ok().says("easy against easy");
    spar("battle --level easy --against steady").fails(2, "cannot be played by one order");
    spar("chess").fails(2, "no game called");
    spar("battle --level fiendish").fails(2, "easy, medium and hard");
}
