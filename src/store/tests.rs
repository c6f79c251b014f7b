//! The database on its own: its formats, the outbox, failed commits and the indexes.

use super::{
    QueuedMail, Store, StoreError, Transaction, apply_effects, dead_letters, games, handled_mail, migration, open,
    outbox, people,
};
use crate::dice::Digest;
use crate::judge::{Context, Policy};
use crate::record::{Keyring, PlayerId, SigningKey};
use crate::time::Timestamp;

/// Ann's mail, judged and stored. Gives the game.
fn judge(store: &Store, text: &str, game: Option<&crate::judge::Game>) -> crate::judge::Game {
    let mail =
        crate::tests::plain_mail("ann@club.test", game.map(|game| game.current_token(PlayerId::CHALLENGER)), text);
    let keys = &Keyring { current: SigningKey::new(Digest::default()), retired: Vec::new() };
    let context = Context {
        address: &"judge@club.test".parse().unwrap(),
        keys,
        now: Timestamp::EPOCH,
        policy: &Policy::default(),
    };
    let mut effects = crate::judge::dispatch(&context, &mail, store).unwrap();
    let mut transaction = Transaction::default();
    apply_effects::save(&mut transaction, &effects).unwrap();
    store.commit(transaction).unwrap();
    effects.games.remove(0).game
}

#[test]
fn a_game_whose_snapshot_is_from_another_build_is_replayed_from_its_record() {
    let folder = tempfile::tempdir().unwrap();
    let store = open::open(folder.path()).unwrap();
    let rules = crate::engine::registry::all().next().unwrap().name;
    let game = judge(&store, &format!("challenge bob@club.test {rules}"), None);
    let game = judge(&store, "accept", Some(&game));

    let key = format!("game/{}", game.id());
    let mut stored: serde_json::Value = serde_json::from_slice(&store.db.get(&key).unwrap().unwrap()).unwrap();
    stored["build"] = "an older one".into();
    stored["snapshot"]["tally"]["entries"] = 0.into();
    store.db.insert(key.as_bytes(), stored.to_string().as_bytes()).unwrap();
    let replayed = games::load(&store, game.id()).unwrap().unwrap();
    assert_eq!(replayed.ledger.head(), game.ledger.head());
    assert!(
        replayed.current_token(PlayerId::CHALLENGER) == game.current_token(PlayerId::CHALLENGER)
            && replayed.ledger.has_accepted(PlayerId::CHALLENGER)
    );

    store.db.insert(key.as_bytes(), b"rubbish").unwrap();
    assert!(matches!(games::load(&store, game.id()), Err(StoreError::Damaged(_))));
}

#[test]
fn a_database_of_a_later_format_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let store = open::open(folder.path()).unwrap();
    store.db.insert(b"format", b"3").unwrap();
    assert!(matches!(open::check_format(&store), Err(StoreError::Format { found, .. }) if found == "3"));
}

#[test]
fn the_outbox_gives_back_its_mail_whole_and_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let store = open::open(folder.path()).unwrap();
    let mut transaction = Transaction::default();
    // The middle one is large enough to go to the spool.
    let mails = [b"one\r\n\n".to_vec(), [&b"To: ann\r\n\r\n"[..], &[b'x'; 1 << 20]].concat(), Vec::new()];
    for (serial, raw) in [9, 10, 100].into_iter().zip(mails.clone()) {
        outbox::add(
            &mut transaction,
            QueuedMail::new(serial, "ann@club.test".parse().unwrap(), Timestamp::EPOCH, raw),
            Vec::new(),
        );
    }
    store.commit(transaction).unwrap();
    let letters: Vec<_> = outbox::list(&store).map(Result::unwrap).collect();
    assert!(letters.iter().map(|queued| outbox::load_whole(&store, queued).unwrap().unwrap().0).eq(mails));
    outbox::mark_sent(&store, &letters[0]).unwrap();
    dead_letters::add_undeliverable(&store, &letters[1], "no such user", Timestamp::EPOCH).unwrap();
    assert_eq!(outbox::list(&store).map(|queued| queued.unwrap().serial).collect::<Vec<_>>(), [100]);
}

#[test]
fn after_a_commit_that_failed_no_mail_leaves_and_nothing_more_is_stored() {
    let folder = tempfile::tempdir().unwrap();
    let store = open::open(folder.path()).unwrap();
    let mut transaction = Transaction::default();
    outbox::add(
        &mut transaction,
        QueuedMail::new(1, "ann@club.test".parse().unwrap(), Timestamp::EPOCH, b"a die".to_vec()),
        Vec::new(),
    );
    // The sync fails, after sled has taken the batch.
    std::fs::remove_dir(folder.path().join("blobs")).unwrap();
    assert!(store.commit(transaction).is_err());
    std::fs::create_dir(folder.path().join("blobs")).unwrap();
    assert!(outbox::list(&store).next().unwrap().is_err());
    assert!(store.commit(Transaction::default()).is_err());
}

#[test]
fn mails_whose_hashes_begin_alike_are_told_apart() {
    let folder = tempfile::tempdir().unwrap();
    let store = open::open(folder.path()).unwrap();
    let mail = |n: u8| Digest(std::array::from_fn(|at| if at == 17 { n } else { 7 }));
    for batch in [&[1, 2][..], &[3]] {
        let mut transaction = Transaction::default();
        for n in batch {
            handled_mail::add(&mut transaction, mail(*n));
        }
        store.commit(transaction).unwrap();
    }
    assert_eq!(
        [0, 1, 2, 3, 7].map(|n| handled_mail::contains(&store, mail(n)).unwrap()),
        [false, true, true, true, false]
    );
}

#[test]
fn the_index_of_addresses_follows_every_change_to_the_text() {
    let folder = tempfile::tempdir().unwrap();
    let store = open::open(folder.path()).unwrap();
    let naming =
        |name: &str| people::mentions(&store, &format!("{name}@club.test").parse().unwrap()).unwrap().people.len();
    for (text, expected) in [
        (Some(r#"{"a":"bob+x@club.test","b":["ask <Cat@club.test>"]}"#), [1, 1, 0]),
        (Some(r#"{"a":"dan@club.test","b":"cat@club.test"}"#), [0, 1, 1]),
        (None, [0, 0, 0]),
    ] {
        let mut transaction = Transaction::default();
        let key = "person/ann@club.test";
        match text {
            Some(text) => transaction.put(key.to_owned(), text),
            None => transaction.discard(key),
        }
        store.commit(transaction).unwrap();
        assert_eq!(["bob", "cat", "dan"].map(naming), expected, "{text:?}");
    }
    assert_eq!(store.db.scan("mention/").count(), 0);
}

#[test]
fn format_1_has_its_apple_addresses_joined() {
    let folder = tempfile::tempdir().unwrap();
    let store = open::open(folder.path()).unwrap();
    for (key, value) in
        [("format", "1"), ("person/ann@mac.com", r#"{"has_stopped":true}"#), ("player/ann@me.com kqm472", "live")]
    {
        store.db.insert(key.as_bytes(), value.as_bytes()).unwrap();
    }
    migration::from_format_1(&store, folder.path()).unwrap();
    let ann = "ann@icloud.com".parse().unwrap();
    assert!(
        serde_json::json!(people::load(&store, &ann).unwrap())["has_stopped"] == true
            && store.db.get("person/ann@mac.com").unwrap().is_none()
    );
    assert_eq!(games::of_player(&store, &ann).unwrap(), [("kqm472".parse().unwrap(), false)]);
}
