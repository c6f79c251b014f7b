//! Mail that is set aside, and the archive's copies.

use super::*;
use crate::daemon::data::{backup, folder};
use crate::daemon::handler::after_restore;
use crate::daemon::handler::receive::handle_mail;
use crate::daemon::{AdminAction, AdminRequest, Error, keyring};
use crate::engine::registry;
use crate::mail::{Incoming, Mark};
use crate::store;
use crate::store::{DeadLetterKind, QueuedMail, Transaction};
use crate::time::{Seconds, Timestamp};

fn run_as_operator(club: &Club, act: AdminAction) -> Result<String, Error> {
    let mut out = Vec::new();
    AdminRequest::Act(act).run(
        (club.store(), &club.handler().data),
        || Ok(club.handler()),
        true,
        &mut out,
        club.now(),
    )?;
    Ok(String::from_utf8(out).unwrap())
}

#[test]
fn a_mail_for_a_damaged_game_is_set_aside_blocks_nothing_and_is_judged_when_retried() {
    let club = Club::with_a_game();
    let store = club.store().clone();
    let key = format!("game/{}", club.game().id()).into_bytes();
    let (_, sound) = store::backups::contents(&store).map(Result::unwrap).find(|(name, _)| *name == key).unwrap();
    store::backups::load_item(&store, &key, b"rubbish").unwrap();

    assert_eq!(summary(&club.write(1, "resign")), ["bob refusal"]);
    assert_eq!(summary(&club.mail("cat@club.test", "help")), ["cat help"]);
    let entries = store::dead_letters::list(&store).unwrap();
    assert!(entries.len() == 1 && entries[0].kind == DeadLetterKind::Aside && entries[0].why.contains("is damaged"));
    assert!(
        matches!(run_as_operator(&club, AdminAction::Retry(Vec::new())), Err(Error::Refused(why)) if why.contains("still set aside"))
    );
    assert!(matches!(run_as_operator(&club, AdminAction::Retry(vec!["x".to_owned()])), Err(Error::Operator(_))));

    store::backups::load_item(&store, &key, &sound).unwrap();
    assert!(
        run_as_operator(&club, AdminAction::Retry(vec![entries[0].id.clone()])).unwrap().contains("has been judged")
    );
    assert_eq!(summary(&club.collect()), ["ann report", "bob report"]);
    assert!(club.game().ledger.is_finished() && store::dead_letters::list(&store).unwrap().is_empty());
}

#[test]
fn a_finished_game_is_filed_once_every_player_has_published_it_and_until_one_makes_it_private() {
    let club = Club::with_a_game();
    let filed = club.handler().archive.join(format!("{}.txt", club.game().id()));
    club.wait(Seconds(1));
    assert!(!filed.exists());
    for mail in &club.write(1, "resign") {
        mail.expect("report", "reply with \"publish\"");
    }
    club.write(1, "publish")[0].expect("notice", "when ann@club.test has agreed too");
    club.wait(Seconds(1));
    assert!(!filed.exists());
    club.write(0, "publish")[0].expect("notice", "Every player has agreed");
    club.wait(Seconds(1));
    assert_eq!(std::fs::read_to_string(&filed).unwrap(), club.record());
    club.write(1, "private")[0].expect("notice", "left out of the club's archive");
    club.wait(Seconds(1));
    assert!(!filed.exists());

    let club = Club::new();
    club.mail(PLAYERS[0], &(challenge(PLAYERS[1]) + " private"));
    club.write(0, "accept");
    club.write(1, "accept\nresign");
    club.wait(Seconds(1));
    assert!(club.game().ledger.is_finished() && club.handler().archive.read_dir().unwrap().next().is_none());
}

#[test]
fn mail_that_was_owed_in_a_backup_keeps_its_place_in_the_queue() {
    let mut club = Club::new();
    let store = club.store().clone();
    let folder = tempfile::tempdir().unwrap();
    let old = QueuedMail::new(1 << 40, PLAYERS[0].parse().unwrap(), Timestamp::EPOCH, Vec::new());
    let mut transaction = Transaction::default();
    store::outbox::add(&mut transaction, old, Vec::new());
    store.commit(transaction).unwrap();
    keyring(&club.handler().data, false).unwrap();
    let file = folder.path().join("backup");
    backup::write(&store, &club.handler().data, &mut std::fs::File::create(&file).unwrap()).unwrap();
    backup::restore(folder.path(), &file).unwrap();

    club.judge.handler.store = folder::open(folder.path()).unwrap();
    club.post_draft(&Draft::unnamed(PLAYERS[1], "help"));
    let queue: Vec<_> = store::outbox::list(club.store()).map(|queued| queued.unwrap().to.to_string()).collect();
    assert_eq!(queue, PLAYERS);
}

#[test]
fn a_judged_mail_that_a_later_galloper_reads_differently_holds_no_game() {
    let club = Club::with_a_game();
    let raw = b"From: ann@club.test\r\nMessage-ID: <1@club.test>\r\n\r\nhelp\r\n".to_vec();
    let identity = Incoming::parse(&raw, None).identity;
    handle_mail(club.handler(), &Arrival { raw: raw.clone(), ..Arrival::default() }, club.now()).unwrap();
    let mut transaction = Transaction::default();
    transaction.discard(&format!("handled/{:.4}", identity.to_string()));
    club.store().commit(transaction).unwrap();

    handle_mail(club.handler(), &Arrival { raw, mark: Some(Mark::Idle), ..Arrival::default() }, club.now()).unwrap();
    assert!(!store::backups::is_restored(club.store()).unwrap());
}

#[test]
fn a_restore_holds_every_game_though_they_take_several_commits() {
    let club = Club::new();
    let rules = registry::judged().next().unwrap().name;
    let games = crate::daemon::handler::after_restore::HOLDS_IN_A_COMMIT + 1;
    for n in 0..games {
        club.mail(&format!("host{n}@club.test"), &format!("challenge guest{n}@club.test {rules}"));
    }
    let mut transaction = Transaction::default();
    store::backups::mark_restored(&mut transaction);
    club.store().commit(transaction).unwrap();

    after_restore::hold_if_restored(club.handler(), club.now()).unwrap();
    let states: Vec<_> = store::games::states(club.store()).map(|found| found.unwrap().1).collect();
    assert!(
        states == vec![crate::store::GameStatus::Held; games] && !store::backups::is_restored(club.store()).unwrap()
    );
}
