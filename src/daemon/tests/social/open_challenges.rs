//! `seek`, `list` and `join`.

use super::*;
use crate::store;

/// Gives its ID.
#[track_caller]
fn seek(club: &Club, from: &str, options: &str) -> String {
    let sent = club.confirm_by_reply(from, format!("seek {} {options}", some_rules()).trim());
    sent[0].expect("notice", "is on the list");
    sent[0].one_line().split("\"unseek ").nth(1).unwrap()[..6].to_owned()
}

#[test]
fn strangers_meet_and_play_without_learning_each_others_address() {
    let club = Club::new();
    club.mail(ANN, &format!("seek {}", some_rules()));
    club.mail(BOB, "list")[0].expect("notice", "Nobody is seeking");
    let id = seek(&club, ANN, "as black");

    let mut sent = club.mail(BOB, "list");
    sent[0].expect("notice", &format!("\"{} as black\", open for 14 more days", some_rules()));
    club.mail(BOB, &format!("join {id}"))[0].expect("notice", "if it was you");
    club.confirm_by_reply(ANN, &format!("join {id}"))[0].expect("refusal", "your own challenge");
    let joined = club.reply(BOB, &sent[0], &format!("join {id}"));
    assert_eq!(summary(&joined), ["ann invitation", "bob invitation"]);
    sent.extend(joined);
    club.confirm_by_reply(CAT, &format!("join {id}"))[0].expect("refusal", "may have been taken");

    for (player, text) in
        [(1, "accept\ngames"), (0, "accept"), (1, "say hello\nresign"), (1, "rematch"), (0, "decline")]
    {
        sent.extend(club.write(player, text));
    }
    assert!(sent.iter().any(|mail| mail.to == ANN && mail.says("You command Black")));
    assert_eq!(sent.iter().filter(|mail| mail.kind == "invitation").count(), 4);
    for mail in &sent {
        assert!(!all_of(mail).contains(if mail.to == ANN { BOB } else { ANN }), "{mail:?}");
    }
}

#[test]
fn a_seek_takes_a_challenges_options_and_no_other_words() {
    for (rules, options) in crate::tests::samples() {
        let club = Club::new();
        let line = format!("seek {} {options}", rules.name);
        for more in ["buy my pills", "\"buy my pills\"", "as pills", "with cat@club.test"] {
            assert_eq!(summary(&club.mail(ANN, &format!("{line} {more}"))), ["ann refusal"], "{line} {more}");
        }
        club.confirm_by_reply(ANN, &format!("{line} sealed clock 3+1"))[0].expect("notice", "is on the list");
    }
    assert_eq!(summary(&Club::new().mail(ANN, "Seek cover")), ["ann help"]);
}

#[test]
fn a_seek_lapses_or_is_withdrawn() {
    let club = Club::new();
    let first = seek(&club, ANN, "");
    let second = seek(&club, ANN, "sealed");
    club.confirm_by_reply(BOB, &format!("unseek {first}"))[0].expect("refusal", "no open challenge called");
    club.confirm_by_reply(ANN, &format!("unseek {first}"))[0].expect("notice", "off the list");
    seek(&club, CAT, "");
    club.confirm_by_reply(CAT, "stop");
    assert_eq!(store::people::open_challenges(club.store()).unwrap().len(), 1);

    assert!(club.wait(14 * DAY - Seconds(1)).is_empty());
    club.advance(Seconds(1));
    club.confirm_by_reply(BOB, &format!("join {second}"))[0].expect("refusal", "no open challenge");
    first_to(&club.wait(Seconds::ZERO), ANN).expect("notice", "has lapsed");
    assert!(store::people::open_challenges(club.store()).unwrap().is_empty());
}

#[test]
fn seeks_keep_to_the_clubs_limits() {
    let mut club = Club::new();
    club.judge.handler.policy.openers = Some([ANN, DAN].map(|it| it.to_owned().try_into().unwrap()).into());
    club.judge.handler.policy.open_challenges = 1;
    club.mail(BOB, &format!("seek {}", some_rules()))[0].expect("refusal", "the club's members");
    let ids = [seek(&club, ANN, ""), seek(&club, DAN, "")];
    club.confirm_by_reply(ANN, &format!("seek {}", some_rules()))[0].expect("refusal", "just that already");
    club.confirm_by_reply(ANN, &format!("seek {} sealed", some_rules()))[0].expect("refusal", "the limit");

    assert_eq!(summary(&club.confirm_by_reply(BOB, &format!("join {}", ids[0]))), ["ann invitation", "bob invitation"]);
    club.confirm_by_reply(BOB, &format!("join {}", ids[1]))[0].expect("refusal", "the limit");
    assert_eq!(store::people::open_challenges(club.store()).unwrap().len(), 1);
}
