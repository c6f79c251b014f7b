//! Games against the built-in opponent.

use super::{ANN, Club, DAY, Draft, Letter, PLAYERS, shared_handler, some_rules, summary};
use crate::daemon::bot_thread::BotThread;
use crate::daemon::handler::receive::handle_mail;
use crate::dice::Digest;
use crate::engine::{AnyRules, registry};
use crate::judge::BotTask;
use crate::mail::{Arrival, Mark};
use crate::record::{Audit, PlayerId, THROWS_IN_A_ROUND};
use crate::report;
use crate::rules::{Detail, RuleSet};
use crate::store;
use crate::store::Transaction;
use crate::time::Seconds;

/// Ann has challenged the judge and accepted, and it has yet to think.
fn against_the_bot(terms: &str) -> Club {
    let club = Club::new();
    assert_eq!(summary(&club.mail(ANN, &format!("challenge judge {terms}"))), ["ann invitation"]);
    club.post_draft(&club.next_mail(ANN, "accept the ford"));
    club
}

fn bot_runner(club: &Club) -> BotThread {
    BotThread::open(shared_handler(club).1).unwrap()
}

pub(super) fn let_it_think(club: &Club) -> Vec<Letter> {
    let mut bot_thread = bot_runner(club);
    bot_thread.exchange_work(club.now()).unwrap();
    while bot_thread.wait() {
        bot_thread.exchange_work(club.now()).unwrap();
    }
    club.collect()
}

/// One mail of Ann's, and the one report that answers it.
#[track_caller]
fn report_for(club: &Club, draft: &Draft) -> Letter {
    club.post_draft(draft);
    let mut sent = let_it_think(club);
    assert_eq!(summary(&sent), ["ann report"], "{}: {sent:?}", draft.body);
    sent.remove(0)
}

#[track_caller]
fn write_to_bot(club: &Club, text: &str) -> Letter {
    report_for(club, &club.next_mail(ANN, text))
}

fn sound_audit(club: &Club) -> Audit {
    let audit = Audit::of(&club.record(), None, Detail::Rulings);
    assert!(audit.error.is_none(), "{}", club.record());
    audit
}

/// A long one may have a bar before each line, so that it is harmless when quoted back.
fn hint(mail: &Letter) -> Option<String> {
    Some(
        mail.one_line().replace("| ", "").split("In your place I would write \"").nth(1)?.split('"').next()?.to_owned(),
    )
}

#[test]
fn a_beginner_can_play_every_game_by_its_hints_with_one_mail_for_each_of_his_own() {
    for rules in registry::judged() {
        let club = against_the_bot(&format!("{} easy", rules.name));
        let mut mail = let_it_think(&club).remove(0);
        mail.expect("report", "has begun");
        mail.expect("report", "Your salt");
        for _ in 0..11 {
            if club.game().ledger.is_finished() {
                break;
            }
            assert!(mail.subject.starts_with("Your move") && mail.subject.contains("against Galloper"), "{mail:?}");
            let order = hint(&mail).unwrap();
            let thrown = club.game().ledger.round().throws;
            let draft = club.next_mail(ANN, &order);
            mail = report_for(&club, &draft);
            mail.expect("report", ". You: ");
            assert!(mail.raw.contains(&format!("In-Reply-To: <{}>", draft.message_id)), "{}", mail.raw);
            for n in thrown + 1..=club.game().ledger.round().throws {
                mail.expect("report", &format!("Seed of throw {n} "));
            }
            let parsed = mail_parser::MessageParser::default().parse(&mail.raw).unwrap();
            let body = parsed.body_text(0).unwrap().replace('\r', "");
            assert!(crate::notation::Reply::read(&body, &AnyRules).unwrap().instructions.is_empty(), "{body}");
        }
        sound_audit(&club);
    }
}

#[test]
fn hints_come_with_the_first_game_of_each_rule_set_or_when_asked_for() {
    let club = against_the_bot(some_rules());
    assert!(hint(&let_it_think(&club)[0]).is_some());
    write_to_bot(&club, "resign").expect("report", "Galloper");
    let invitation = club.write(0, "rematch").remove(0);
    invitation.expect("invitation", "at my medium level");
    assert!(!invitation.says("suggest an order"));
    assert_eq!(hint(&write_to_bot(&club, "accept")), None);

    let other = registry::judged().nth(1).unwrap().name;
    for (terms, has_hints) in
        [(format!("{} hints", some_rules()), true), (other.to_owned(), true), (format!("{other} no hints"), false)]
    {
        let sent = club.mail(ANN, &format!("challenge judge {terms}"));
        assert_eq!(sent[0].says("suggest an order"), has_hints, "{terms}");
    }
}

#[test]
fn the_record_and_its_audit_say_who_played_and_what_that_leaves_unproved() {
    let club = against_the_bot(&format!("{} hard no hints", some_rules()));
    let_it_think(&club);
    assert!(club.game().is_against_bot() && club.record().contains("\nAutomaton: 2 hard\n"));
    let verdict = report::verdict(&sound_audit(&club), true, ()).replace("\n  ", " ").replace('\n', " ");
    for words in ["Player 2 was the judge's own built-in opponent, at its hard level", "was kept from the dice"] {
        assert!(verdict.contains(words), "{verdict}");
    }
    let forged = club.record().replace(&Digest::of("Galloper").to_string(), &Digest::of("lucky").to_string());
    assert_eq!(Audit::of(&forged, None, Detail::Rulings).error.unwrap().reason.key, "automaton.chosen_salt");
}

#[test]
fn sealed_dice_are_refused_with_the_reason() {
    let sent = Club::new().mail(ANN, &format!("challenge judge {} sealed", some_rules()));
    assert_eq!(summary(&sent), ["ann refusal"]);
    sent[0].expect("refusal", "I would hold my player's chain");
}

#[test]
fn other_mail_is_answered_while_it_thinks_and_the_games_own_waits_its_turn() {
    let club = against_the_bot(&format!("{} as white no hints", some_rules()));
    let mut bot_thread = bot_runner(&club);
    let before = club.record();
    bot_thread.exchange_work(club.now()).unwrap();
    assert_eq!(summary(&club.mail(PLAYERS[1], "help")), ["bob help"]);
    assert!(club.write(0, "resign").is_empty() && club.write(0, "record").is_empty());
    assert_eq!(club.record(), before);

    // The judge is killed, and its thought is lost.
    drop(bot_thread);
    let sent = let_it_think(&club);
    assert_eq!(summary(&sent), ["ann report", "ann refusal", "ann record"]);
    club.reply(PLAYERS[0], &sent[1], "resign");
    let record = club.record();
    assert!(record.find("Sealed: black").unwrap() < record.find("white: resign").unwrap());
    assert!(store::bot_queue::busy_games(club.store()).unwrap().is_empty());
}

#[test]
fn a_replay_after_a_restore_gives_the_same_game_and_the_player_alone_resumes_it() {
    // The board is too deep for a King to fall in the few moves that are played.
    let club = against_the_bot(&format!("{} as white\nBoard: 18 by 26\nDepth: 6 ranks", some_rules()));
    let restored = Club::new();
    for (key, value) in store::backups::contents(club.store()).map(Result::unwrap) {
        store::backups::load_item(restored.store(), &key, &value).unwrap();
    }
    let mut warning = Transaction::default();
    store::backups::mark_restored(&mut warning);
    restored.store().commit(warning).unwrap();

    let_it_think(&club);
    for n in 0..4 {
        let subject = &club.latest(ANN).subject;
        let (_, order) = club.next_order();
        let raw = format!("From: {ANN}\r\nSubject: {subject}\r\nMessage-ID: <r{n}@club.test>\r\n\r\n{order}\r\n");
        club.post(raw.clone());
        assert_eq!(summary(&let_it_think(&club)), ["ann report"]);
        handle_mail(
            restored.handler(),
            &Arrival { raw: raw.into(), mark: Some(Mark::Judged), ..Arrival::default() },
            club.now(),
        )
        .unwrap();
        assert!(let_it_think(&restored).is_empty());
    }
    let sent = restored.wait(Seconds::ZERO);
    assert_eq!(summary(&sent), ["ann notice"]);
    assert_eq!(restored.record(), club.record());
    write_to_bot(&restored, "resume").expect("report", "It is your move");
}

#[test]
fn it_salts_a_renewed_chain() {
    THROWS_IN_A_ROUND.set(1);
    let club = against_the_bot(&format!("{} as white easy no hints", some_rules()));
    let_it_think(&club);
    club.write(0, &club.next_order().1)[0].expect("request", "I am waiting for your answer");
    write_to_bot(&club, "accept again").expect("report", "It is your move");
    assert_eq!(sound_audit(&club).rounds().count(), 2);
}

#[test]
fn partners_may_take_it_on_together() {
    let has_room = |(rules, options): &(&'static RuleSet, &str)| {
        crate::engine::GameState::set_up(rules, &rules.terms(options, &[]).unwrap()).unwrap().seats().count() == 4
    };
    let (rules, options) = crate::tests::samples().find(has_room).unwrap();
    let club = Club::new();
    club.mail(ANN, &format!("challenge judge {} {options} easy as black with {}", rules.name, PLAYERS[1]));
    club.write(0, "accept");
    assert!(club.write(1, "accept").is_empty());
    let sent = let_it_think(&club);
    assert_eq!(summary(&sent), ["ann report", "bob report"]);
    assert_eq!((hint(&sent[0]).is_some(), hint(&sent[1]), club.game().ledger.state().orders()), (true, None, 2));
}

#[test]
fn it_is_never_late_and_agrees_to_a_takeback_or_a_pause() {
    let rules = registry::judged().find(|rules| !rules.has_dice).unwrap();
    let club = against_the_bot(&format!("{} as black easy", rules.name));
    assert!(club.wait(60 * DAY).is_empty() && club.game().next_check().is_none());
    let_it_think(&club);
    let before = club.game().ledger.state().fields();
    write_to_bot(&club, &club.next_order().1);
    write_to_bot(&club, "takeback").expect("report", "It is your move");
    assert_eq!(sound_audit(&club).ledger.unwrap().state().fields(), before);
    club.write(0, "pause");
    assert!(club.game().is_paused());
}

#[test]
fn a_plan_plays_on_against_it_and_the_game_is_not_rated() {
    let field = "First: white\nPlace: white foot a1\nPlace: black foot r18";
    let club = against_the_bot(&format!("{} as white easy no hints\n{field}", some_rules()));
    let_it_think(&club);
    club.post_draft(&club.next_mail(ANN, "march a1 to a4"));
    let sent = let_it_think(&club);
    assert_eq!(club.game().ledger.turns(PlayerId::CHALLENGER), 3);
    sent.last().unwrap().expect("report", "It is your move");
    assert_eq!(sound_audit(&club).error, None);

    let club = against_the_bot(&format!("{} as white easy no hints", some_rules()));
    let_it_think(&club);
    write_to_bot(&club, &club.next_order().1);
    write_to_bot(&club, "resign").expect("report", "since it is against me");
}

#[test]
fn its_reply_ends_no_pause_and_reaches_a_spectator_in_one_letter_with_the_move() {
    let rules = registry::judged().find(|rules| !rules.has_dice).unwrap();
    let club = against_the_bot(&format!("{} as white easy no hints", rules.name));
    let_it_think(&club);
    let cat = "cat@club.test";
    let watch = format!("watch {}", club.game().id());
    let asked = club.mail(cat, &watch);
    club.reply(cat, &asked[0], &watch);
    club.post_draft(&club.next_mail(ANN, &format!("{}\npause", club.next_order().1)));
    let sent = let_it_think(&club);
    assert_eq!(sent.iter().filter(|mail| mail.to == cat).count(), 1);
    assert!(club.game().is_paused() && club.game().ledger.state().orders() == 2);
}

#[test]
fn it_declines_a_draw_before_the_fighting_and_plays_on() {
    let club = against_the_bot("battle as white easy no hints");
    let_it_think(&club);
    let sent = club.write(0, "draw");
    assert_eq!(summary(&sent), ["ann report"]);
    sent[0].expect("report", "I decline the draw");
    let report = report_for(&club, &club.next_mail(ANN, &club.next_order().1));
    assert!(!report.says("I decline") && !club.game().ledger.is_finished());
}

#[test]
fn it_takes_a_draw_only_if_it_does_not_stand_better() {
    let strong = "4 british foot, rifle";
    let weak = "1 egyptian foot, sword";
    for (white, black, is_taken) in [(strong, weak, true), (weak, strong, false)] {
        let units = format!("Unit: white Picket, {white}\nUnit: black Raiders, {black}");
        let club = against_the_bot(&format!("Range Bands as white no hints\n{units}"));
        let_it_think(&club);
        let sent = club.write(0, "draw");
        sent[0].expect("report", if is_taken { "drawn by agreement" } else { "I decline the draw" });
        assert_eq!(club.game().ledger.is_finished(), is_taken);
        assert_eq!(Audit::of(&club.record(), None, Detail::Nothing).error, None);
    }
}

#[test]
fn a_hint_has_a_button() {
    let club = against_the_bot("battle as white easy");
    let hinted = let_it_think(&club).remove(0);
    let button = hinted.buttons().remove(0);
    hinted.expect("report", &format!("I would write \"{}\"", button.body));
    report_for(&club, &button).expect("report", &format!("| 1. You: {}", button.body));
}

#[test]
fn a_march_that_ends_or_halts_while_it_thinks_is_still_one_report() {
    let scenario = "Chessboard War as white easy no hints\nFirst: white\nPlace: white foot a1\nPlace: black foot r18";
    let club = against_the_bot(scenario);
    let_it_think(&club);
    let report = report_for(&club, &club.next_mail(ANN, "march a1 to a7"));
    report.expect("report", "Your plan is carried out").expect("report", "| 1. You: a1-a2 (stored)");
    report.expect("report", "(stored) | 12. Galloper: ");

    let report = report_for(&club, &club.next_mail(ANN, "plan a7-a6 then a6-a1"));
    report.expect("report", "Your plan has halted: I did not play \"a6-a1\"");
}

#[test]
fn its_deployment_follows_from_the_games_secret_and_not_from_the_record_alone() {
    let club = Club::new();
    let id = club.mail(ANN, &format!("challenge judge {} medium as white", some_rules()))[0].game.parse().unwrap();
    club.post_draft(&club.next_mail(ANN, "accept the ford"));
    let (record, head) = (club.record_of(&id), club.game_called(&id).ledger.head().1);
    let_it_think(&club);

    let game = club.game_called(&id);
    let sealed = &game.sealed_order(PlayerId::from_index(1)).unwrap().order;
    let with_seed = |seed| BotTask::of(record.clone(), seed, Vec::new()).solve().order.unwrap();
    assert_eq!(&with_seed(game.private.bot_seed(head)), sealed);
    assert_ne!(&with_seed(head), sealed);
}
