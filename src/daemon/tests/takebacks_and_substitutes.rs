//! Takebacks and substitutes.

use super::clocks::begin;
use super::dice_deadlines::verdict;
use super::*;
use crate::record::{Audit, Entry, Pending, PlayerId};
use crate::rules::Detail;

fn pieces(club: &Club) -> serde_json::Value {
    club.game().ledger.state().fields().into()
}

#[test]
fn a_takeback_needs_consent_and_undoes_the_reply_too() {
    let (club, _) = begin("");
    let start = pieces(&club);
    club.write(0, "takeback")[0].expect("refusal", "No order of yours can be taken back");
    club.write(0, "a1-a2");
    club.write(0, "takeback")[1].expect("notice", "To agree, reply with \"takeback\"");
    club.write(0, "takeback")[0].expect("refusal", "asked for that already");
    // To play on refuses it, and then the same word is a request of Bob's own.
    let refused = club.write(1, "r18-r17").remove(1);
    club.write(0, "take back");
    assert_ne!(pieces(&club), start);

    let sent = club.write(1, "takeback\nr18-r17");
    sent[0].expect(
        "report",
        "last order was taken back, with what followed it, and any stored orders were cancelled. It is your move.",
    );
    assert_eq!(pieces(&club), start);
    club.reply(BOB, &refused, "takeback")[0].expect("refusal", "an older mail");
    club.write(0, "e5-e6\ntakeback")[2].expect("refusal", "before anything else");

    assert!(verdict(&club).contains("That both sides agreed to the takeback"));
    let audit = Audit::of(&club.record(), None, Detail::Story);
    let story = format!("{:?}", audit.steps.iter().flat_map(|step| &step.events).collect::<Vec<_>>());
    assert!(story.contains("e6") && !story.contains("a2") && !story.contains("r17"), "{story}");
}

#[test]
fn no_takeback_crosses_a_throw_or_a_secret_and_an_audit_exposes_a_judge_who_allows_one() {
    let (club, _) = begin("");
    for (turn, order) in ["e5-e6", "e9-e8", "e6-e7", "e8xe7"].into_iter().enumerate() {
        club.write(turn % 2, order);
    }
    let sealed = Club::with_a_game();
    sealed.play_on();
    sealed.play_on();
    for club in [club, sealed] {
        for player in 0..2 {
            club.write(player, "takeback")[0].expect("refusal", "never across a throw or a secret order");
        }
        let game = club.game();
        let entry = Entry::Takeback { asker: PlayerId::OPPONENT, granter: PlayerId::CHALLENGER }.to_string();
        let (entries, head) = game.ledger.head();
        let receipt = club.handler().keys.current.sign(game.id(), entries + 1, Digest::of(format!("{head} {entry}")));
        let mut forged = Pending::new(Detail::Rulings);
        forged.entries = vec![entry, Entry::from(&receipt).to_string()];
        let audit = Audit::of(&(club.record() + &forged.text()), None, Detail::Rulings);
        assert!(crate::report::reason(&audit.error.unwrap().reason).contains("never across a throw"));
        assert_eq!(audit.blame, crate::record::Blame::Judge);
    }
}

#[test]
fn a_player_who_has_gone_is_replaced_and_his_tokens_die() {
    let (club, _) = begin("");
    let bobs = club.write(0, "a1-a2").remove(1);
    let replace = format!("replace {BOB} with {CAT}");
    club.write(0, &replace)[0].expect("refusal", "once its time has run out");
    club.wait(10 * DAY)[0].expect("notice", "replace bob@club.test with");
    club.write(0, "replace bob@club.test with ann+2@club.test")[0].expect("refusal", "can share an address");
    let asked = club.write(0, &replace);
    assert_eq!(summary(&asked), ["cat notice", "ann notice", "bob notice"]);
    assert!(club.wait(6 * DAY).is_empty());

    let take_over = format!("take over {}", club.game().id());
    club.mail(CAT, &take_over)[0].expect("refusal", "as a reply");
    club.write(0, &take_over)[0].expect("refusal", "is on offer to this address");
    club.reply(CAT, &asked[0], &take_over)[0].expect("refusal", "to come back");
    assert!(club.wait(DAY).is_empty());
    let taken = club.reply(CAT, &asked[0], &take_over);
    assert_eq!(summary(&taken), ["ann notice", "cat notice", "cat record", "bob notice"]);
    taken[1].expect("notice", "You have taken over as player 2, on the side of Black");
    assert_eq!(club.game().clock(PlayerId::OPPONENT).deadline(), Some(club.now() + 10 * DAY));

    assert_eq!(summary(&club.reply(BOB, &bobs, "resign")), ["bob refusal"]);
    assert_eq!(summary(&club.reply(CAT, &bobs, "resign")), ["cat refusal"]);
    assert_eq!(summary(&club.reply(CAT, &taken[1], "r18-r17")), ["ann report", "cat report"]);
    assert!(club.record().contains("Replaced: 2") && !club.record().contains('@'));
    assert!(verdict(&club).contains("That player 2 had gone"));
}

#[test]
fn an_offer_of_ones_own_seat_buys_no_time_and_lapses_with_an_order() {
    let (club, _) = begin("");
    club.wait(10 * DAY);
    let deadline = club.game().clock(PlayerId::CHALLENGER).deadline();
    let asked = club.write(0, &format!("replace me with {CAT}"));
    assert_eq!(club.game().clock(PlayerId::CHALLENGER).deadline(), deadline);
    club.write(0, "replace me with cat+again@club.test")[0].expect("refusal", "has not answered an earlier mail");
    club.write(0, "a1-a2");
    club.reply(CAT, &asked[0], &format!("take over {}", club.game().id()))[0].expect("refusal", "may have lapsed");
}

#[test]
fn an_offer_lapses_too_when_its_holder_moves_by_a_plan() {
    let (club, _) = begin("");
    club.wait(10 * DAY);
    let asked = club.write(1, &format!("replace my opponent with {CAT}"));
    club.write(0, "plan a1-a2 then a2-a3");
    club.reply(CAT, &asked[0], &format!("take over {}", club.game().id()))[0].expect("refusal", "may have lapsed");
}

#[test]
fn a_takeback_takes_back_the_time_that_its_orders_earned() {
    let (club, _) = begin("");
    for _ in 0..3 {
        for (player, text) in [(0, "a1-a2"), (1, "r18-r17"), (0, "takeback"), (1, "takeback")] {
            club.write(player, text);
        }
    }
    assert_eq!(club.game().clock(PlayerId::CHALLENGER).deadline(), Some(club.now() + 10 * DAY));
    club.write(0, "a1-a2");
    assert_eq!(club.game().clock(PlayerId::OPPONENT).deadline(), Some(club.now() + 10 * DAY));
}
