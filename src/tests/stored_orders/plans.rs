//! Queues, marches and standing orders.

use super::*;
use crate::engine::registry;

#[test]
fn two_plans_play_themselves_and_the_run_is_told_in_one_mail_to_each() {
    let mut game = Match::placed("foot c3 c4, horse h2", "foot q16");
    assert_eq!(game.write(1, "march q16 to q10"), "");
    assert_eq!(game.checked.told.len(), 1);
    let played = game.write(0, "march c3 to c6\nmarch h2 to l4\nplan c4-d4");
    let white = "c3-d4 d4-c5 c5-c6 h2-j4 j4-l4 c4-d4".split(' ');
    let both = white.zip((10..16).rev()).map(|(order, rank)| format!("*{order}; *q{}-q{rank}", rank + 1));
    assert_eq!(played, both.collect::<Vec<_>>().join("; "));
    assert_eq!(game.checked.told.len(), 2);
    game.expect(0, "Your plan is carried out.");
    game.assert_proved();
}

#[test]
fn a_plan_halts_short_of_danger_and_goes_on_when_told_to() {
    let mut game = Match::placed("foot c3", "foot q16, archer d8");
    game.write(1, "march q16 to q8");
    assert_eq!(game.write(0, "march c3 to c6"), "*c3-c4; *q16-q15; *c4-c5; *q15-q14");
    game.expect(0, "would put c6 within reach of the enemy");
    assert_eq!(game.write(0, "board"), "");
    assert_eq!(game.write(0, "continue plan"), "*c5-c6; *q14-q13");
    game.assert_proved();
}

#[test]
fn a_plan_halts_for_a_new_threat_for_fighting_and_for_an_illegal_step() {
    for (plan, reply, why) in [
        ("march c3 to c9", "p12-p10", "the enemy now threatens p8"),
        ("march c3 to c9", "fire all\nq16-q15", "there has been fighting"),
        ("plan c3-c4, c4-c7", "q16-q15", "I did not play \"c4-c7\""),
    ] {
        let mut game = Match::placed("foot c3 p8 k8", "foot q16, horse p12, archer k10");
        assert_eq!(game.write(0, plan), "*c3-c4");
        assert!(!game.write(1, reply).contains('*'));
        game.expect(0, why);
        assert_eq!(game.write(0, "c4-d4"), "c4-d4");
        assert_eq!(game.write(1, "k10-k11"), "k10-k11", "it stays halted");
        game.assert_proved();
    }
}

#[test]
fn a_march_never_starts_a_fight() {
    let mut game = Match::placed("foot c3 i16", "foot c4");
    assert_eq!(game.write(0, "march c3 to c4"), "");
    game.expect(0, "it would now be an attack");
    assert_eq!(game.write(0, "march i16 to i17"), "");
    game.expect(0, "would need dice");
}

#[test]
fn a_march_that_cannot_be_made_is_refused_and_leaves_the_old_plan() {
    let mut game = Match::placed("horse c3", "foot q16");
    game.write(1, "march q16 to q12");
    game.refuse(1, "march q15 to q12", "nobody on q15");
    game.refuse(1, "march q16 to z30", "no open way");
    game.refuse(0, "march c3 to c8", "no open way");
    game.refuse(0, "continue plan", "no plan");
    assert_eq!(game.write(0, "c3-c5"), "c3-c5; *q16-q15");
    let [_, on_squares, at_sea, ..] = registry::judged().collect::<Vec<_>>()[..] else { panic!() };
    Match::of(at_sea, "", "dawn").refuse(0, "march c3 to c8", "no squares");
    let mut game = Match::of(on_squares, "", "dawn");
    game.write(1, "plan h7-h6 then h6-h7");
    assert_eq!(game.write(0, "march a2 to b3"), "*a2-a3; *h7-h6; *a3-b3; *h6-h7");
    game.assert_proved();
}

#[test]
fn standing_orders_fire_and_hold_around_the_others() {
    let mut game = Match::placed("archer k8, foot c3", "foot k10 l10 j10 q16");
    game.write(1, "always hold");
    assert_eq!(game.write(0, "always fire\nmarch c3 to c4\nif q16-q15 then c4-c5"), "*fire k8-j10; *c3-c4");
    let played = game.write(1, "q16-q15");
    assert!(played.starts_with("q16-q15; *fire k8-") && played.ends_with("; *c4-c5"), "{played}");
    game.assert_proved();

    let mut game = Match::placed("horse c3", "foot c5 q16");
    assert_eq!(game.write(0, "always hold\nc3xc5"), "c3xc5; *hold");
    let mut game = Match::placed("horse c3", "foot c5 q16");
    assert_eq!(game.write(0, "always hold\nc3xc5\nif slain then c5-c7"), "c3xc5; *c5-c7");
    game.assert_proved();
}

#[test]
fn a_march_regardless_goes_through_danger_and_every_order_of_the_run_is_listed() {
    let mut game = Match::placed("horse c3", "foot d8 r18");
    game.write(1, "plan r18-r17 then r17-r16 then r16-r15 then r15-r14 regardless");
    let played = game.write(0, "march c3 to c11 regardless");
    assert_eq!(played, "*c3-c5; *r18-r17; *c5-c7; *r17-r16; *c7-c9; *r16-r15; *c9-c11; *r15-r14");
    assert_eq!(game.checked.told.len(), 2);
    game.expect(0, "| 1. You: c3-c5 (stored) | 2. Bob: r18-r17 | 3. You: c5-c7 (stored)");
    game.expect(1, "| 6. You: r16-r15 (stored) | 7. Say Goodnight: c9-c11 | 8. You: r15-r14 (stored)");
    game.assert_proved();

    let mut game = Match::placed("horse c3", "foot d8 r18");
    game.write(1, "plan r18-r17 then r17-r16 then r16-r15 regardless");
    assert_eq!(game.write(0, "march c3 to c9"), "*c3-c5; *r18-r17");
    assert_eq!(game.write(0, "continue plan regardless"), "*c5-c7; *r17-r16; *c7-c9; *r16-r15");
    game.assert_proved();
}

#[test]
fn arrows_that_miss_halt_no_plan_and_one_that_kills_drops_the_dead_mans_part() {
    let mut results = std::collections::BTreeSet::new();
    for salt in 0..12 {
        let mut game = Match::salted("foot c3 p3", "archer a5 b6 a6, foot r18", salt);
        game.write(0, "c3-c4\nplan march c4 to e4 then e4-f4 then march p3 to p5");
        let played = game.write(1, "fire all\nr18-r17");
        let is_slain = game.record().contains("slain") || !played.contains('*');
        if is_slain {
            game.expect(0, "I have dropped the rest of your plan for the piece that was on c4");
            game.expect(0, "(halted) plan march p3 to p5");
            assert_eq!(game.write(0, "continue plan"), "*p3-p4");
        } else {
            assert!(played.contains("r18-r17; *c4-d"), "{played}");
        }
        game.assert_proved();
        results.insert(is_slain);
        if results.len() == 2 {
            return;
        }
    }
    panic!("the arrows always did the same: {results:?}");
}
