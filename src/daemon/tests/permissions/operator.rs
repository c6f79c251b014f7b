//! What the operator may not do in a game of his own.

use super::*;
use crate::daemon::handler::commit::commit_effects;
use crate::judge::OperatorRuling;
use crate::record::{Audit, DiceMode, PlayerId};
use crate::rules::Detail;
use crate::store;

fn run_by(operator: &str) -> Club {
    let mut club = Club::new();
    club.judge.handler.policy.operator = vec!["desk@club.test".parse().unwrap(), operator.parse().unwrap()];
    club
}

fn give_ruling(club: &Club, ruling: &OperatorRuling) -> Result<Vec<Letter>, &'static str> {
    let effects = crate::judge::adjudge(&club.handler().context(club.now()), club.game(), ruling, "Gone")
        .map_err(|reason| reason.key)?;
    commit_effects(club.handler(), effects, club.now()).unwrap();
    Ok(club.collect())
}

#[test]
fn every_invitation_says_who_runs_the_judge() {
    for terms in [rules(false), &format!("{} sealed", rules(true)), "dice"] {
        for mail in run_by(CAT).mail(ANN, &format!("challenge {BOB} {terms}")) {
            mail.expect("invitation", "This judge is run by desk@club.test");
            assert!(!mail.says("has a seat"));
        }
    }
}

#[test]
fn the_operators_opponent_must_choose_and_on_trust_keeps_the_ordinary_dice() {
    let club = run_by(ANN);
    last_to(&club.mail(ANN, &challenge(BOB)), BOB).expect("invitation", "you must choose");
    club.write(0, "accept the ford");
    for plain in ["accept", "accept the bridge"] {
        club.write(1, plain)[0].expect("refusal", "\"accept on trust\"");
    }
    assert_eq!(summary(&club.write(1, "accept on trust the bridge")), ["ann report", "bob report"]);
    assert!(club.record().contains(&Digest::of("the bridge").to_string()[..32]));
    assert_eq!(club.game().ledger.opening().dice, DiceMode::Judge);
}

#[test]
fn there_is_nothing_to_choose_with_no_dice_or_with_sealed_ones() {
    for terms in [rules(false), &format!("{} sealed", rules(true))] {
        let club = run_by(ANN);
        last_to(&club.mail(ANN, &format!("challenge {BOB} {terms}")), BOB)
            .expect("invitation", "has a seat in this game");
        club.write(1, "accept")[0].expect("notice", "is entered");
    }
}

#[test]
fn accept_sealed_opens_the_game_again_with_sealed_dice_whoever_runs_the_judge() {
    for operator in [ANN, CAT] {
        let club = run_by(operator);
        let old = game_id(&club.mail(ANN, &format!("{} clock 5 a move private", challenge(BOB)))[0]);
        club.write(0, "accept the ford");
        let sent = club.write(1, "accept sealed");
        assert_eq!(summary(&sent), ["ann invitation", "bob invitation"]);
        sent[0].expect("invitation", &format!("takes the place of game {old}"));

        let old = club.game_called(&old);
        let new = club.game_called(&game_id(&sent[0]));
        let before = old.ledger.opening();
        let after = new.ledger.opening();
        assert!(old.ledger.is_finished() && new.private.is_private && after.dice == DiceMode::Sealed);
        assert!(before.timing == after.timing && before.challenger_side == after.challenger_side);
        club.write(1, "accept sealed")[0].expect("notice", "commitment");
        let late = format!("Re: [{}]", old.current_token(PlayerId::CHALLENGER));
        club.post_draft(&Draft::unnamed(ANN, "accept").with_subject(&late));
        club.collect()[0].expect("refusal", &format!("game {} has taken the place", new.id()));
    }
}

#[test]
fn in_his_own_game_the_operator_can_only_void_and_that_rates_nobody() {
    let club = run_by(BOB);
    club.mail(ANN, &challenge(BOB));
    for player in 0..2 {
        club.write(player, "accept on trust");
    }
    for ruling in [OperatorRuling::Winner("black".into()), OperatorRuling::Winner("white".into()), OperatorRuling::Draw]
    {
        assert_eq!(give_ruling(&club, &ruling).unwrap_err(), "operator.own_game");
    }
    for mail in give_ruling(&club, &OperatorRuling::Void).unwrap() {
        mail.expect("report", "The game is void, with no result");
        assert!(mail.subject.starts_with("Void") && !mail.one_line().to_lowercase().contains("drawn by"), "{mail:?}");
    }
    assert!(store::competitions::all_ratings(club.store()).unwrap().is_empty());
    let audit = Audit::of(&club.record(), None, Detail::Rulings);
    assert!(audit.error.is_none() && audit.ledger.unwrap().state().is_void());
}

#[test]
fn a_draw_that_is_asked_for_is_rated() {
    let club = Club::with_a_game();
    give_ruling(&club, &OperatorRuling::Draw).unwrap()[0].expect("report", "stays at 1500");
}

#[test]
fn the_operator_cannot_come_in_as_a_substitute_where_he_could_foresee_the_dice() {
    let club = run_by(CAT);
    begin_on(&club, rules(true));
    club.write(1, &format!("replace me with {CAT}"))[0].expect("refusal", "could foresee the dice");
}
