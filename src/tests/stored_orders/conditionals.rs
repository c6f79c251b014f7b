//! Lines, branches, results and secrecy.

use super::*;
use crate::record::PlayerId;

fn apart() -> Match {
    Match::placed("foot c3 h2", "foot f14 g14")
}

#[test]
fn a_line_is_followed_down_the_branch_that_the_other_side_takes() {
    let lines = "c3-c4\nif any then c4-c3\nif f14-f13 then h2-h3, if g14-g13 then h3-h4\n\
        if f14-f13 then h2-h3, if f13-f12 then c4-c5\nif g14-g13 then h2-g3";
    for (replies, answers) in [
        (["f14-f13", "g14-g13"], ["f14-f13; *h2-h3", "g14-g13; *h3-h4"]),
        (["F14 to F13", "f13-f12"], ["f14-f13; *h2-h3", "f13-f12; *c4-c5"]),
        (["f14-f13", "f13-e13"], ["f14-f13; *h2-h3", "f13-e13"]),
        (["g14-g13", "f14-f13"], ["g14-g13; *h2-g3", "f14-f13"]),
        (["g14-h14", "f14-f13"], ["g14-h14; *c4-c3", "f14-f13"]),
    ] {
        let mut game = apart();
        assert_eq!(game.write(0, lines), "c3-c4");
        assert_eq!(replies.map(|reply| game.write(1, reply)), answers);
        assert_eq!(game.checked.told.len(), 2, "one mail to each");
        assert!(game.game().stored_orders(PlayerId::CHALLENGER).numbered().is_empty());
        game.assert_proved();
    }
}

#[test]
fn a_condition_must_name_all_that_the_other_side_played() {
    for (condition, fires) in [("f14-f13", false), ("fire all", false), ("fire all followed by f14-f13", true)] {
        let mut game = Match::placed("foot c3 h2 p9", "foot f14, archer p11");
        game.write(0, &format!("c3-c4\nif {condition} then h2-h3"));
        assert_eq!(game.write(1, "fire p11-p9"), "fire p11-p9");
        assert_eq!(game.write(1, "f14-f13").ends_with("*h2-h3"), fires, "{condition}");
        game.assert_proved();
    }
}

#[test]
fn the_result_of_ones_own_attack_picks_the_branch_and_the_same_dice_fall_without_it() {
    let mut seen = std::collections::BTreeSet::new();
    for salt in 0..12 {
        let [mut game, mut plain] = [(); 2].map(|()| Match::salted("foot c3 h2", "foot c4 g14", salt));
        let played = game.write(0, "c3xc4\nif slain then c4-c5\nif lost then h2-h3\nif not slain then h2-g3");
        plain.write(0, "c3xc4");
        let thrown = |game: &Match| game.record().lines().find(|line| line.starts_with("Throw:")).unwrap().to_owned();
        assert_eq!(thrown(&game), thrown(&plain));
        let losses = |side| {
            game.game().ledger.state().judged().unwrap().losses().iter().any(|it| it.side == side && it.count > 0)
        };
        let fate = (losses("white"), losses("black"));
        match fate {
            (_, true) => assert_eq!(played, "c3xc4; *c4-c5"),
            (true, _) => assert_eq!(game.write(1, "hold\ng14-g13"), "hold; g14-g13; *h2-h3"),
            _ => assert_eq!(game.write(1, "g14-g13"), "g14-g13; *h2-g3"),
        }
        game.assert_proved();
        seen.insert(fate);
    }
    assert_eq!(seen.len(), 3);
}

#[test]
fn an_order_that_has_become_illegal_or_an_attack_is_left_to_its_owner() {
    for (order, why) in [("c4-c5", "it would now be an attack"), ("c4-c7", "I did not play your stored order")] {
        let mut game = Match::placed("foot c3", "foot c6");
        game.write(0, &format!("c3-c4\nif any then {order}"));
        assert_eq!(game.write(1, "c6-c5"), "c6-c5");
        game.expect(0, why);
    }
}

#[test]
fn an_offer_of_a_draw_is_not_turned_down_unseen() {
    let mut game = apart();
    game.write(0, "c3-c4\nif any then c4-c5");
    assert_eq!(game.write(1, "f14-f13\ndraw"), "f14-f13; draw");
    game.expect(0, "a draw is on offer");
}

#[test]
fn a_takeback_cancels_what_was_stored_for_the_position_that_is_gone() {
    let mut game = apart();
    game.write(0, "c3-c4\nif any then c4-c5, if any then c5-c6");
    assert_eq!(game.write(1, "f14-f13"), "f14-f13; *c4-c5");
    game.write(1, "takeback");
    game.write(0, "takeback");
    game.expect(0, "stored orders were cancelled");
    assert_eq!(game.write(1, "g14-g13"), "g14-g13");
    game.assert_proved();
}

#[test]
fn lines_are_listed_and_withdrawn_and_cannot_contradict_each_other() {
    let mut game = apart();
    game.write(0, "c3-c4\nif f14-f13 then h2-h3\nif any then c4-c5\nalways hold");
    game.refuse(0, "if any then h2-h3", "line 2 already answers that");
    game.refuse(0, "cancel 9", "no stored order with the number 9");
    assert_eq!(game.mail(0, "plans"), ["notice"]);
    game.expect(0, "(1) if f14-f13 then h2-h3 | (2) if any then c4-c5 | (3) always hold");
    game.write(0, "cancel 1\ncancel 2\nif any then h2-g3");
    assert_eq!(game.write(1, "f14-f13"), "f14-f13; *h2-g3");
    game.write(0, "if any then c4-c5\ncancel all");
    game.expect(0, "I hold no conditional orders");
    assert_eq!(game.write(1, "f13-f12"), "f13-f12");
    let many: Vec<_> = (0..41).map(|n| format!("if a{}-b{} then c4-c5", n % 9 + 1, n / 9 + 1)).collect();
    game.refuse(0, &many.join("\n"), "40 conditional lines");
}

/// Two games with the same dice, in one of which White stores orders that never fire.
#[test]
fn what_does_not_fire_changes_not_a_byte_that_the_other_side_can_get() {
    let secrets = [
        "if f14-e14 then h2-h3, if any then h3-h4\nif slain then c4-d5\nif f14-f13 then h2-h9\nalways hold",
        "plan h2-h7 then march c4 to c9\nplans\npreview h2-g3",
    ];
    let [with, without] = [true, false].map(|stores| {
        let mut game = apart();
        let mut seen = Vec::new();
        let mut step = |player, text: &str| {
            game.mail(player, text);
            seen.extend(game.checked.told.iter().filter(|letter| letter.to == BOB).map(|letter| letter.one_line()));
            if player == 1 {
                seen.extend([game.record(), game.game().current_token(PlayerId::OPPONENT).to_string()]);
            }
        };
        step(0, &format!("c3-c4\nsay your move\n\n{}", if stores { secrets[0] } else { "" }));
        if stores {
            step(0, secrets[1]);
        }
        step(1, "board\nmoves\nrecord\nluck\ngames\nplans\npreview f14-e14\ncancel 1");
        step(1, "f14-f13\nh2-h3");
        step(1, "plans\nrecord");
        step(0, "resign");
        step(1, "board\nrecord\nplans");
        seen
    });
    assert!(with.len() > 15);
    assert_eq!(with, without);
}

#[test]
fn a_line_that_fires_shows_nothing_of_the_rest() {
    let mut game = apart();
    game.write(0, "c3-c4\nif any then h2-h3, if g14-g13 then h3-i4\nif f14-e14 then c4-d5");
    game.write(1, "f14-f13\nrecord\nplans");
    let his = game.checked.told.iter().filter(|letter| letter.to == BOB).map(|letter| letter.one_line());
    let public = his.collect::<String>() + &game.record();
    assert!(["h3-i4", "c4-d5", "f14-e14", "if any"].iter().all(|secret| !public.contains(secret)), "{public}");
    game.expect(0, "(1) if g14-g13 then h3-i4");
}

#[test]
fn two_sets_that_answer_each_other_stop_after_a_hundred_orders() {
    let line = |there: &str, back: &str| format!("if any then {}", [there, back].repeat(35).join(", if any then "));
    let mut game = apart();
    game.write(1, &line("f14-f13", "f13-f14"));
    let played = game.write(0, &format!("c3-c4\n{}", line("c4-c5", "c5-c4")));
    assert_eq!((played.matches('*').count(), game.checked.told.len()), (100, 2));
    game.expect(1, "100 stored orders in a row");
    assert_eq!([game.write(0, "board"), game.write(1, "board\nplans")], ["", ""]);
    game.assert_proved();

    let mut game = apart();
    game.write(1, "always f14-f13\nalways f13-f14");
    assert_eq!(game.write(0, "always c3-c4\nalways c4-c3").matches('*').count(), 100);
}

#[test]
fn an_order_whose_condition_was_not_met_or_that_served_twice_is_not_proved() {
    for (sent, unproved) in [("if g14-g13 then h2-h3", 2), ("if slain then h2-h3", 2), ("if any then h2-h3", 1)] {
        let [mut game, mut honest] = [apart(), apart()];
        honest.write(0, &format!("c3-c4\n{sent}"));
        game.write(0, "c3-c4\nif any then h2-h3, if any then h3-h4");
        game.write(1, "f14-f13");
        game.write(1, "g14-g13");
        game.sent = honest.sent;
        assert_eq!(game.unproved(0).len(), unproved, "{sent}");
    }
}
