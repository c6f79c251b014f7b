//! Stored orders in real mail: the audit, sealed dice, old tokens and holds.

use super::*;
use crate::daemon::handler::commit::commit_effects;
use crate::dice::Chain;
use crate::evidence::{self, JudgeMail, MailFolder, PlayerEvidence};
use crate::record::{Audit, Blame, PlayerId};
use crate::report;
use crate::rules::Detail;
use crate::second::{NoAnswer, Second, SentOrders};

/// Ann is White, to move, and keeps all her mail.
struct Correspondence {
    club: Club,
    received: Vec<String>,
    sent: Vec<String>,
}

impl Correspondence {
    fn invited(options: &str) -> Self {
        let mut game = Self { club: Club::new(), received: Vec::new(), sent: Vec::new() };
        let scenario = "First: white\nPlace: white foot c3 h2\nPlace: black foot c5 f14";
        game.write(0, &format!("{} {options}\n{scenario}", challenge(PLAYERS[1])));
        game.write(0, "accept dawn");
        game.write(1, "accept dusk");
        game
    }

    fn write(&mut self, player: usize, text: &str) -> Vec<Letter> {
        let draft = self.club.next_mail(PLAYERS[player], text);
        if player == 0 {
            // By hand, so that no encoding hides a passage that a test will change.
            let headers = format!("From: {ANN}\nTo: judge@club.test\nMessage-ID: <{}>", draft.message_id);
            self.sent.push(format!("{headers}\nSubject: {}\n\n{text}\n", draft.subject));
        }
        let told = self.club.exchange(&draft);
        self.received.extend(told.iter().filter(|mail| mail.to == PLAYERS[0]).map(|mail| mail.raw.clone()));
        told
    }

    /// Her evidence, with one passage of what she sent changed.
    fn evidence(&self, (old, new): (&str, &str)) -> PlayerEvidence {
        let mut evidence = PlayerEvidence::default();
        for raw in &self.received {
            evidence.add_mail(MailFolder::Received, raw.as_bytes());
        }
        for raw in &self.sent {
            evidence.add_mail(MailFolder::Sent, raw.replace(old, new).as_bytes());
        }
        evidence
    }
}

#[test]
fn the_audit_holds_stored_orders_against_sent_mail_and_blames_no_honest_judge() {
    let mut game = Correspondence::invited("");
    game.write(0, "march h2 to h4");
    // Out of turn and refused: it must not pass for what she sent in place of the march's next step.
    game.write(0, "c3-b3")[0].expect("refusal", "Nothing has changed");
    game.write(1, "f14-f13");
    game.write(0, "if f13-f12 then h4-h5");
    game.write(1, "f13-f12");
    let told = game.write(0, "say your move\nif f12-e12 then c3-d2");
    assert_eq!(told.iter().filter(|mail| mail.to == PLAYERS[1] && !mail.says("c3-d2")).count(), 1);
    let audit = |change| evidence::audit_record(&game.club.record(), &game.evidence(change), None);

    let (honest, findings) = audit(("", ""));
    assert_eq!((&honest.error, findings.own.stored, findings.own.missing.len()), (&None, 3, 0));
    let verdict = report::verdict(&honest, false, &findings).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(verdict.contains("played three orders for you from what you had stored"), "{verdict}");
    assert!(verdict.contains("after you had cancelled"), "{verdict}");

    let (unmet, findings) = audit(("if f13-f12", "if f13-e12"));
    assert_eq!((unmet.error, findings.own.missing), (None, vec!["white: h4-h5".to_owned()]));
    // The mark is no cloak for an order that was put in place of hers.
    assert_eq!(audit(("march h2 to h4", "h2-g2")).0.blame, Blame::Disputed);
}

#[test]
fn with_sealed_dice_only_quiet_orders_fire_and_her_second_knows_them() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Correspondence::invited("sealed");
    let second = Second::new(folder.path());
    let ask = |game: &Correspondence, change| {
        let mail = MessageParser::default().parse(game.received.last().unwrap().as_bytes()).unwrap();
        let word = SentOrders { evidence: &game.evidence(change), confirmed: &[] };
        second.answer(&JudgeMail::read(&mail).unwrap(), &word, Digest::of("ann")).map(|command| command.to_string())
    };
    game.write(0, &ask(&game, ("", "")).unwrap());
    game.write(1, &format!("commit {}", Chain::new(Digest::of("bob")).commitment()));

    game.write(0, "h2-h3\nif any then c3-c4, if any then c4xc5");
    game.write(1, "f14-f13");
    game.write(1, "f13-f12")[0].expect("report", "with sealed dice you must send such an order yourself");
    assert_eq!(game.club.record().matches("Stored:").count(), 1);
    game.write(0, "c4xc5");
    assert!(
        matches!(ask(&game, ("then c3-c4", "then c3-b4")), Err(NoAnswer::Unconfirmed(orders)) if orders == ["c3-c4"])
    );
    assert!(ask(&game, ("", "")).unwrap().starts_with("link 1 "));
    assert_eq!(Audit::of(&game.club.record(), None, Detail::Rulings).error, None);
}

#[test]
fn an_old_mail_can_cancel_but_not_store_and_a_hold_cancels_everything() {
    let mut game = Correspondence::invited("");
    let old = game.write(0, "board").remove(0);
    game.write(0, "march h2 to h9\nalways hold");
    let club = &game.club;
    club.reply(PLAYERS[0], &old, "if any then c3-b3")[0].expect("refusal", "older mail");
    club.reply(PLAYERS[0], &old, "cancel 1")[0].expect("notice", "(running) plan march h3 to h9");

    commit_effects(club.handler(), crate::judge::hold(club.game()), club.now()).unwrap();
    club.collect()[0].expect("notice", "standing orders are cancelled");
    club.write(0, "march h3 to h9")[0].expect("refusal", "on hold");
    assert!(club.game().stored_orders(PlayerId::CHALLENGER).plan().is_none());
}
