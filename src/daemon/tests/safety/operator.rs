use super::*;
use crate::judge::OperatorRuling;
use crate::record::{Audit, DiceMode};
use crate::rules::Detail;

fn run_by(operator: &str) -> Club {
    let mut club = Club::new();
    club.office.policy.operator = vec!["desk@club.test".parse().unwrap(), operator.parse().unwrap()];
    club
}

impl Club {
    fn rule(&mut self, ruling: &OperatorRuling) -> Result<Vec<Sent>, &'static str> {
        let decision = self.office.desk(self.now).adjudge(self.game(), ruling, "Gone").map_err(|reason| reason.key)?;
        self.office.carry_out(decision, self.now).unwrap();
        Ok(self.deliver())
    }
}

#[test]
fn every_invitation_says_who_runs_the_judge() {
    for terms in [rules(false), &format!("{} sealed", rules(true)), "dice"] {
        for mail in run_by(CAT).mail(ANN, &format!("challenge {BOB} {terms}")) {
            mail.expect("invitation", "This judge is run by desk@club.test");
            assert!(!mail.text.contains("has a seat"));
        }
    }
}

#[test]
fn the_operators_opponent_must_choose_and_on_trust_keeps_the_ordinary_dice() {
    let mut club = run_by(ANN);
    to(&club.mail(ANN, &challenge(BOB)), BOB).expect("invitation", "you must choose");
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
        let mut club = run_by(ANN);
        to(&club.mail(ANN, &format!("challenge {BOB} {terms}")), BOB).expect("invitation", "has a seat in this game");
        club.write(1, "accept")[0].expect("notice", "is entered");
    }
}

#[test]
fn accept_sealed_opens_the_game_again_with_sealed_dice_whoever_runs_the_judge() {
    for operator in [ANN, CAT] {
        let mut club = run_by(operator);
        let old = club.mail(ANN, &format!("{} clock 5 a move private", challenge(BOB)))[0].id();
        club.write(0, "accept the ford");
        let sent = club.write(1, "accept sealed");
        assert_eq!(summary(&sent), ["ann invitation", "bob invitation"]);
        sent[0].expect("invitation", &format!("takes the place of game {old}"));

        let (old, new) = (club.game_called(&old), club.game_called(&sent[0].id()));
        let (before, after) = (old.ledger.opening(), new.ledger.opening());
        assert!(old.ledger.is_finished() && new.private.is_private && after.dice == DiceMode::Sealed);
        assert!(before.timing == after.timing && before.challenger_side == after.challenger_side);
        club.write(1, "accept sealed")[0].expect("notice", "commitment");
        let late = format!("Re: [{}]", old.current_token(0));
        club.post(ANN, &late, "accept");
        club.deliver()[0].expect("refusal", &format!("game {} has taken the place", new.id()));
    }
}

#[test]
fn in_his_own_game_the_operator_can_only_void_and_that_rates_nobody() {
    let mut club = run_by(BOB);
    club.mail(ANN, &challenge(BOB));
    (0..2).for_each(|player| _ = club.write(player, "accept on trust"));
    for ruling in [OperatorRuling::Winner("black".into()), OperatorRuling::Winner("white".into()), OperatorRuling::Draw]
    {
        assert_eq!(club.rule(&ruling).unwrap_err(), "operator.own_game");
    }
    for mail in club.rule(&OperatorRuling::Void).unwrap() {
        mail.expect("report", "The game is void, with no result");
        assert!(mail.subject.starts_with("Void") && !mail.text.to_lowercase().contains("drawn by"), "{mail:?}");
    }
    assert!(club.office.store.cards().unwrap().is_empty());
    let audit = Audit::of(&club.record(), None, Detail::Rulings);
    assert!(audit.fault.is_none() && audit.ledger.unwrap().state().is_void());
}

#[test]
fn a_draw_that_is_asked_for_is_rated() {
    let mut club = Club::with_a_game();
    club.rule(&OperatorRuling::Draw).unwrap()[0].expect("report", "stays at 1500");
}

#[test]
fn the_operator_cannot_come_in_as_a_substitute_where_he_could_foresee_the_dice() {
    let mut club = run_by(CAT);
    club.begin_on(rules(true));
    club.write(1, &format!("replace me with {CAT}"))[0].expect("refusal", "could foresee the dice");
}
