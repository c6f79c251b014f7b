//! Mail that is set aside, and the archive's copies.

use super::super::{Act, Errand, Error, backup, home, keyring};
use super::*;
use crate::mail::{Incoming, Mark};
use crate::store::{Parcel, Shelf, Transaction};

fn bid(club: &Club, act: Act) -> Result<String, Error> {
    let mut out = Vec::new();
    Errand::Act(act).run((&club.office.store, &club.office.data), || Ok(&club.office), true, &mut out, club.now)?;
    Ok(String::from_utf8(out).unwrap())
}

#[test]
fn a_mail_for_a_damaged_game_is_set_aside_blocks_nothing_and_is_judged_when_retried() {
    let mut club = Club::with_a_game();
    let (store, key) = (club.office.store.clone(), format!("game/{}", club.game().id()).into_bytes());
    let (_, sound) = store.contents().map(Result::unwrap).find(|(name, _)| *name == key).unwrap();
    store.load(&key, b"rubbish").unwrap();

    assert_eq!(summary(&club.write(1, "resign")), ["bob refusal"]);
    assert_eq!(summary(&club.mail("cat@club.test", "help")), ["cat help"]);
    let dockets = store.dockets().unwrap();
    assert!(dockets.len() == 1 && dockets[0].shelf == Shelf::Aside && dockets[0].why.contains("is damaged"));
    assert!(matches!(bid(&club, Act::Retry(Vec::new())), Err(Error::Refused(why)) if why.contains("still set aside")));
    assert!(matches!(bid(&club, Act::Retry(vec!["x".to_owned()])), Err(Error::Operator(_))));

    store.load(&key, &sound).unwrap();
    assert!(bid(&club, Act::Retry(vec![dockets[0].id.clone()])).unwrap().contains("has been judged"));
    assert_eq!(summary(&club.deliver()), ["ann report", "bob report"]);
    assert!(club.game().ledger.is_finished() && store.dockets().unwrap().is_empty());
}

#[test]
fn a_finished_game_is_filed_once_every_player_has_published_it_and_until_one_makes_it_private() {
    let mut club = Club::with_a_game();
    let filed = club.office.archive.join(format!("{}.txt", club.game().id()));
    club.wait(1);
    assert!(!filed.exists());
    club.write(1, "resign").iter().for_each(|mail| mail.expect("report", "reply with \"publish\""));
    club.write(1, "publish")[0].expect("notice", "when ann@club.test has agreed too");
    club.wait(1);
    assert!(!filed.exists());
    club.write(0, "publish")[0].expect("notice", "Every player has agreed");
    club.wait(1);
    assert_eq!(std::fs::read_to_string(&filed).unwrap(), club.record());
    club.write(1, "private")[0].expect("notice", "left out of the club's archive");
    club.wait(1);
    assert!(!filed.exists());

    let mut club = Club::new();
    club.mail(PLAYERS[0], &(challenge(PLAYERS[1]) + " private"));
    club.write(0, "accept");
    club.write(1, "accept\nresign");
    club.wait(1);
    assert!(club.game().ledger.is_finished() && club.office.archive.read_dir().unwrap().next().is_none());
}

#[test]
fn mail_that_was_owed_in_a_backup_keeps_its_place_in_the_queue() {
    let mut club = Club::new();
    let (store, folder) = (club.office.store.clone(), tempfile::tempdir().unwrap());
    let old = Parcel::new(1 << 40, PLAYERS[0].parse().unwrap(), 0, Vec::new());
    let mut transaction = Transaction::default();
    transaction.post(old, Vec::new());
    store.commit(transaction).unwrap();
    keyring(&club.office.data, false).unwrap();
    let file = folder.path().join("backup");
    backup::write(&store, &club.office.data, &mut std::fs::File::create(&file).unwrap()).unwrap();
    backup::restore(folder.path(), &file).unwrap();

    club.office.store = home::open(folder.path()).unwrap();
    club.post(PLAYERS[1], "Hello", "help");
    let queue: Vec<_> = club.office.store.outbox().map(|parcel| parcel.unwrap().to.to_string()).collect();
    assert_eq!(queue, PLAYERS);
}

#[test]
fn a_judged_mail_that_a_later_galloper_reads_differently_holds_no_game() {
    let club = Club::with_a_game();
    let raw = b"From: ann@club.test\r\nMessage-ID: <1@club.test>\r\n\r\nhelp\r\n".to_vec();
    let identity = Incoming::parse(&raw, None).identity;
    club.office.handle(&Arrival { raw: raw.clone(), ..Arrival::default() }, club.now).unwrap();
    let mut transaction = Transaction::default();
    transaction.discard(&format!("handled/{:.4}", identity.to_string()));
    club.office.store.commit(transaction).unwrap();

    club.office.handle(&Arrival { raw, mark: Some(Mark::Idle), ..Arrival::default() }, club.now).unwrap();
    assert!(!club.office.store.is_restored().unwrap());
}

#[test]
fn a_restore_holds_every_game_though_they_take_several_commits() {
    let mut club = Club::new();
    let rules = crate::engine::RuleSet::judged().next().unwrap().name;
    let games = crate::daemon::chores::HOLDS_IN_A_COMMIT + 1;
    for n in 0..games {
        club.mail(&format!("host{n}@club.test"), &format!("challenge guest{n}@club.test {rules}"));
    }
    let mut transaction = Transaction::default();
    transaction.restored();
    club.office.store.commit(transaction).unwrap();

    club.office.hold_if_restored(club.now).unwrap();
    let states: Vec<_> = club.office.store.states().map(|found| found.unwrap().1).collect();
    assert!(states == vec![crate::store::State::Held; games] && !club.office.store.is_restored().unwrap());
}
