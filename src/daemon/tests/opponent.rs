//! Games against the built-in opponent.

use super::{Club, DAY, PLAYERS, Sent, summary};
use crate::daemon::study::Study;
use crate::dice::Digest;
use crate::engine::{AnyRules, RuleSet};
use crate::mail::{Arrival, Mark};
use crate::record::{Audit, THROWS_IN_A_ROUND};
use crate::report;
use crate::rules::Detail;
use crate::store::Transaction;

const ANN: &str = PLAYERS[0];

fn first_rules() -> &'static str {
    RuleSet::judged().next().unwrap().name
}

impl Club {
    /// Ann has challenged the judge and accepted, and it has yet to think.
    fn against_the_judge(terms: &str) -> Self {
        let mut club = Self::new();
        assert_eq!(summary(&club.mail(ANN, &format!("challenge judge {terms}"))), ["ann invitation"]);
        club.post(ANN, &club.subjects[0].clone(), "accept the ford");
        club
    }

    fn study(&self) -> Study {
        Study::open(self.clerk().1).unwrap()
    }

    pub(super) fn let_it_think(&mut self) -> Vec<Sent> {
        let mut study = self.study();
        study.attend(self.now).unwrap();
        while study.wait() {
            study.attend(self.now).unwrap();
        }
        self.deliver()
    }

    /// One mail of Ann's, and the one report that answers it.
    #[track_caller]
    fn exchange(&mut self, text: &str) -> Sent {
        self.post(ANN, &self.subjects[0].clone(), text);
        let mut sent = self.let_it_think();
        assert_eq!(summary(&sent), ["ann report"], "{text}: {sent:?}");
        sent.remove(0)
    }

    fn audit(&self) -> Audit {
        let audit = Audit::of(&self.record(), None, Detail::Rulings);
        assert!(audit.fault.is_none(), "{}", self.record());
        audit
    }
}

/// A long one may have a bar before each line, so that it is harmless when quoted back.
fn hint(mail: &Sent) -> Option<String> {
    Some(mail.text.replace("| ", "").split("In your place I would write \"").nth(1)?.split('"').next()?.to_owned())
}

#[test]
fn a_beginner_can_play_every_game_by_its_hints_with_one_mail_for_each_of_his_own() {
    for rules in RuleSet::judged() {
        let mut club = Club::against_the_judge(&format!("{} easy", rules.name));
        let mut mail = club.let_it_think().remove(0);
        mail.expect("report", "has begun");
        mail.expect("report", "Your salt");
        for _ in 0..11 {
            if club.game().ledger.is_finished() {
                break;
            }
            assert!(mail.subject.starts_with("Your move") && mail.subject.contains("against Galloper"), "{mail:?}");
            let (order, thrown) = (hint(&mail).unwrap(), club.game().ledger.round().throws);
            mail = club.exchange(&order);
            mail.expect("report", "I read your order");
            assert!(mail.raw.contains(&format!("In-Reply-To: <{}.{ANN}>", club.written)), "{}", mail.raw);
            for n in thrown + 1..=club.game().ledger.round().throws {
                mail.expect("report", &format!("Seed of throw {n} "));
            }
            let parsed = mail_parser::MessageParser::default().parse(&mail.raw).unwrap();
            let body = parsed.body_text(0).unwrap().replace('\r', "");
            assert!(crate::notation::Reply::read(&body, &AnyRules).unwrap().instructions.is_empty(), "{body}");
        }
        club.audit();
    }
}

#[test]
fn hints_come_with_the_first_game_of_each_rule_set_or_when_asked_for() {
    let mut club = Club::against_the_judge(first_rules());
    assert!(hint(&club.let_it_think()[0]).is_some());
    club.exchange("resign").expect("report", "Galloper");
    let invitation = club.write(0, "rematch").remove(0);
    invitation.expect("invitation", "at my medium level");
    assert!(!invitation.text.contains("suggest an order"));
    assert_eq!(hint(&club.exchange("accept")), None);

    let other = RuleSet::judged().nth(1).unwrap().name;
    for (terms, has_hints) in
        [(format!("{} hints", first_rules()), true), (other.to_owned(), true), (format!("{other} no hints"), false)]
    {
        let sent = club.mail(ANN, &format!("challenge judge {terms}"));
        assert_eq!(sent[0].text.contains("suggest an order"), has_hints, "{terms}");
    }
}

#[test]
fn the_record_and_its_audit_say_who_played_and_what_that_leaves_unproved() {
    let mut club = Club::against_the_judge(&format!("{} hard no hints", first_rules()));
    club.let_it_think();
    assert!(club.game().is_against_the_judge() && club.record().contains("\nAutomaton: 2 hard\n"));
    let verdict = report::verdict(&club.audit(), true, ()).replace("\n  ", " ").replace('\n', " ");
    for words in ["Player 2 was the judge's own built-in opponent, at its hard level", "was kept from the dice"] {
        assert!(verdict.contains(words), "{verdict}");
    }
    let forged = club.record().replace(&Digest::of("Galloper").to_string(), &Digest::of("lucky").to_string());
    assert_eq!(Audit::of(&forged, None, Detail::Rulings).fault.unwrap().reason.key, "automaton.chosen_salt");
}

#[test]
fn sealed_dice_are_refused_with_the_reason() {
    let sent = Club::new().mail(ANN, &format!("challenge judge {} sealed", first_rules()));
    assert_eq!(summary(&sent), ["ann refusal"]);
    sent[0].expect("refusal", "I would hold my player's chain");
}

#[test]
fn other_mail_is_answered_while_it_thinks_and_the_games_own_waits_its_turn() {
    let mut club = Club::against_the_judge(&format!("{} as white no hints", first_rules()));
    let (mut study, before) = (club.study(), club.record());
    study.attend(club.now).unwrap();
    assert_eq!(summary(&club.mail(PLAYERS[1], "help")), ["bob help"]);
    assert!(club.write(0, "resign").is_empty() && club.write(0, "record").is_empty());
    assert_eq!(club.record(), before);

    // The judge is killed, and its thought is lost.
    drop(study);
    let sent = club.let_it_think();
    assert_eq!(summary(&sent), ["ann report", "ann refusal", "ann record"]);
    club.reply(PLAYERS[0], &sent[1], "resign");
    let record = club.record();
    assert!(record.find("Sealed: black").unwrap() < record.find("white: resign").unwrap());
    assert!(club.office.store.busy_games().unwrap().is_empty());
}

#[test]
fn a_replay_after_a_restore_gives_the_same_game_and_the_player_alone_resumes_it() {
    let mut club = Club::against_the_judge(&format!("{} as white", first_rules()));
    let mut restored = Club::new();
    for (key, value) in club.office.store.contents().map(Result::unwrap) {
        restored.office.store.load(&key, &value).unwrap();
    }
    let mut warning = Transaction::default();
    warning.restored();
    restored.office.store.commit(warning).unwrap();

    club.let_it_think();
    for n in 0..5 {
        let (subject, (_, order)) = (&club.subjects[0], club.next_order());
        let raw = format!("From: {ANN}\r\nSubject: {subject}\r\nMessage-ID: <r{n}@club.test>\r\n\r\n{order}\r\n");
        club.arrive(raw.clone());
        assert_eq!(summary(&club.let_it_think()), ["ann report"]);
        restored
            .office
            .handle(&Arrival { raw: raw.into(), mark: Some(Mark::Judged), ..Arrival::default() }, club.now)
            .unwrap();
        assert!(restored.let_it_think().is_empty());
    }
    let sent = restored.wait(0);
    assert_eq!(summary(&sent), ["ann notice"]);
    assert_eq!(restored.record(), club.record());
    restored.written = club.written;
    restored.exchange("resume").expect("report", "It is your move");
}

#[test]
fn it_salts_a_renewed_chain() {
    THROWS_IN_A_ROUND.set(1);
    let mut club = Club::against_the_judge(&format!("{} as white easy no hints", first_rules()));
    club.let_it_think();
    club.write(0, &club.next_order().1)[0].expect("request", "I am waiting for your answer");
    club.exchange("accept again").expect("report", "It is your move");
    assert_eq!(club.audit().rounds().count(), 2);
}

#[test]
fn partners_may_take_it_on_together() {
    let has_room = |(rules, options): &(&'static RuleSet, &str)| {
        crate::engine::GameState::set_up(rules, &rules.terms(options, &[]).unwrap()).unwrap().seats().count() == 4
    };
    let (rules, options) = crate::tests::samples().find(has_room).unwrap();
    let mut club = Club::new();
    club.mail(ANN, &format!("challenge judge {} {options} easy as black with {}", rules.name, PLAYERS[1]));
    club.write(0, "accept");
    assert!(club.write(1, "accept").is_empty());
    let sent = club.let_it_think();
    assert_eq!(summary(&sent), ["ann report", "bob report"]);
    assert_eq!((hint(&sent[0]).is_some(), hint(&sent[1]), club.game().ledger.state().orders()), (true, None, 2));
}

#[test]
fn it_is_never_late_and_agrees_to_a_takeback_or_a_pause() {
    let rules = RuleSet::judged().find(|rules| !rules.has_dice).unwrap();
    let mut club = Club::against_the_judge(&format!("{} as black easy", rules.name));
    assert!(club.wait(60 * DAY).is_empty() && club.game().next_look().is_none());
    club.let_it_think();
    let before = club.game().ledger.state().fields();
    club.exchange(&club.next_order().1);
    club.exchange("takeback").expect("report", "It is your move");
    assert_eq!(club.audit().ledger.unwrap().state().fields(), before);
    club.write(0, "pause");
    assert!(club.game().is_paused());
}

#[test]
fn a_plan_plays_on_against_it_and_the_game_is_not_rated() {
    let field = "First: white\nPlace: white foot a1\nPlace: black foot r18";
    let mut club = Club::against_the_judge(&format!("{} as white easy no hints\n{field}", first_rules()));
    club.let_it_think();
    club.post(ANN, &club.subjects[0].clone(), "march a1 to a4");
    let sent = club.let_it_think();
    assert_eq!(club.game().ledger.turns(0), 3);
    sent.last().unwrap().expect("report", "It is your move");
    assert_eq!(club.audit().fault, None);

    let mut club = Club::against_the_judge(&format!("{} as white easy no hints", first_rules()));
    club.let_it_think();
    club.exchange(&club.next_order().1);
    club.exchange("resign").expect("report", "since it is against me");
}

#[test]
fn its_reply_ends_no_pause_and_reaches_a_spectator_in_one_letter_with_the_move() {
    let rules = RuleSet::judged().find(|rules| !rules.has_dice).unwrap();
    let mut club = Club::against_the_judge(&format!("{} as white easy no hints", rules.name));
    club.let_it_think();
    let (cat, watch) = ("cat@club.test", format!("watch {}", club.game().id()));
    let asked = club.mail(cat, &watch);
    club.reply(cat, &asked[0], &watch);
    club.post(ANN, &club.subjects[0].clone(), &format!("{}\npause", club.next_order().1));
    let sent = club.let_it_think();
    assert_eq!(sent.iter().filter(|mail| mail.to == cat).count(), 1);
    assert!(club.game().is_paused() && club.game().ledger.state().orders() == 2);
}

#[test]
fn an_offer_of_a_draw_is_answered_and_not_left_to_lapse() {
    let mut club = Club::against_the_judge(&format!("{} as white", first_rules()));
    club.let_it_think();
    let record = club.record();
    let sent = club.write(0, "draw");
    assert_eq!(summary(&sent), ["ann refusal"]);
    sent[0].expect("refusal", "never take a draw");
    assert_eq!(club.record(), record);
}
