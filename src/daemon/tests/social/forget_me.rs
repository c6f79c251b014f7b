//! `forget me`: nothing of the address is left, and the records still hold.

use super::*;
use crate::daemon::handler::commit::commit_effects;
use crate::daemon::sending::rate_limit::{Quota, RateLimiter};
use crate::daemon::sending::sender::Sender;
use crate::mail::{Carrier, Cause, Delivery, MailError, Refusal, Stage, Waker};
use crate::notation::Address;
use crate::record::Audit;
use crate::rules::Detail;
use crate::store;
use crate::store::{GameStatus, Transaction};
use crate::time::Seconds;

/// The keys under which any spelling of Bob's address is kept.
fn traces_of_bob(club: &Club) -> Vec<String> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).to_lowercase();
    let entries = store::backups::contents(club.store()).map(Result::unwrap);
    let has_him = |text: String| text.contains(BOB) || text.contains("bob+");
    entries.filter(|(key, value)| has_him(text(key) + &text(value))).map(|(key, _)| text(&key)).collect()
}

/// Both accept.
fn begin(club: &Club, challenger: &str, opponent: &str) -> Vec<Letter> {
    let invitations = club.mail(challenger, &challenge(opponent));
    invitations.iter().flat_map(|mail| club.reply(&mail.to, mail, "accept")).collect()
}

#[test]
fn nothing_in_the_store_has_a_forgotten_address_and_the_records_still_hold() {
    let club = Club::with_a_game();
    club.play_on();
    club.play_on();
    let finished = club.write(0, "resign");
    begin(&club, ANN, BOB);
    club.mail(DAN, &challenge("bob+games@club.test"));
    let others = begin(&club, CAT, ANN);
    let id = crate::judge::Token::find_in(&others[0].subject).next().unwrap().game;
    club.confirm_by_reply(BOB, &format!("watch {id}"));
    club.confirm_by_reply(BOB, &format!("seek {}", some_rules()));
    let asked = club.reply(BOB, first_to(&finished, BOB), "address add work@elsewhere.test");
    let asked = club.reply(BOB, &asked[0], "address add work@elsewhere.test");
    club.reply("work@elsewhere.test", &asked[0], "address add work@elsewhere.test");
    let asked = club.reply(BOB, first_to(&finished, BOB), "address new@elsewhere.test");
    club.reply(BOB, &asked[0], "address new@elsewhere.test");

    // Mail that is shelved, set aside and queued.
    let store = club.store().clone();
    let mut transaction = Transaction::default();
    club.post_draft(&Draft::unnamed(BOB, "games"));
    store::dead_letters::add_undeliverable(
        &store,
        &store::outbox::list(&store).next().unwrap().unwrap(),
        "550 no such user",
        club.now(),
    )
    .unwrap();
    store::dead_letters::add_set_aside(
        &mut transaction,
        &Arrival { raw: BOB.into(), ..Arrival::default() },
        Some(&BOB.parse().unwrap()),
        "a fault",
        club.now(),
    )
    .unwrap();
    store.commit(transaction).unwrap();
    let asked = club.mail(BOB, "forget me").remove(0);
    asked.expect("notice", "cannot be undone");
    club.reply(BOB, first_to(&finished, BOB), "board\nforget me")[0].expect("refusal", "the only command");
    club.post_draft(&Draft::unnamed(BOB, "rules"));
    let traces = traces_of_bob(&club).join(" ");
    for kind in ["game/", "player/", "person/work", "person/new", "seeks", "outbox/", "undeliverable/", "aside/"] {
        assert!(traces.contains(kind), "{kind} in {traces}");
    }

    let sent = club.reply(BOB, &asked, "Forget me");
    assert_eq!(sent.iter().filter(|mail| mail.to.starts_with("bob")).count(), 1, "{sent:?}");
    for words in ["You have resigned", "You have declined", "backups"] {
        first_to(&sent, BOB).expect("farewell", words);
    }
    assert!(first_to(&sent, ANN).subject.contains("Victory"));
    first_to(&sent, DAN).expect("notice", "has declined");
    assert!(sent.iter().all(|mail| mail.to == BOB || !all_of(mail).contains("bob")), "{sent:?}");
    assert_eq!(traces_of_bob(&club), Vec::<String>::new());

    let states: Vec<_> = store::games::states(&store).map(Result::unwrap).collect();
    assert_eq!(states.iter().filter(|(_, state)| *state == GameStatus::Finished).count(), 3);
    for (id, _) in states {
        assert!(Audit::of(&store::games::record(&store, &id).unwrap().unwrap(), None, Detail::Rulings).error.is_none());
    }
    club.reply(ANN, first_to(&finished, ANN), "rematch")[0].expect("refusal", "wants no more mail");
    assert_eq!(summary(&club.reply(ANN, first_to(&finished, ANN), "say farewell\ngames")), ["ann notice"; 2]);
    club.wait(Seconds::ZERO);
    assert_eq!(traces_of_bob(&club), Vec::<String>::new());
    club.reply(BOB, first_to(&finished, BOB), "record")[0].expect("refusal", "has no game");
}

#[test]
fn a_game_on_hold_is_left_and_a_farewell_that_bounces_is_not_kept() {
    let club = Club::with_a_game();
    commit_effects(club.handler(), crate::judge::hold(club.game()), club.now()).unwrap();
    club.collect();
    club.write(1, "stop");
    let before = club.record();
    let asked = club.write(1, "forget me");
    club.post_draft(&Draft::unnamed(BOB, "forget me").with_subject(&asked[0].subject));
    let store = club.store().clone();
    let farewell = store::outbox::list(&store).map(Result::unwrap).find(|queued| queued.to.as_str() == BOB).unwrap();
    store::dead_letters::add_undeliverable(&store, &farewell, "550 no such user", club.now()).unwrap();
    let text = MessageParser::default().parse(&farewell.raw).unwrap().body_text(0).unwrap().into_owned();
    assert!(text.contains("I could not end"), "{text}");
    club.collect();
    assert_eq!((traces_of_bob(&club), club.record()), (Vec::new(), before));
}

#[test]
fn a_mail_that_is_refused_while_its_reader_is_being_forgotten_leaves_no_trace() {
    /// A server that is so slow to refuse that the next mail is judged meanwhile.
    struct Slow(SharedHandler, Arrival, Option<Delivery>);

    impl Carrier for Slow {
        fn connect(&mut self) -> Result<(), MailError> {
            Ok(())
        }

        fn send(&mut self, _: u64, _: &Address, _: &[u8]) -> Result<Delivery, MailError> {
            crate::daemon::handle_mail(&self.0.lock(), &self.1, crate::daemon::now()).unwrap();
            Ok(self.2.take().unwrap())
        }
    }

    for cause in [Cause::NoSuchReader, Cause::ReadersMailboxFull, Cause::Ours(Stage::Recipient)] {
        let answer = Delivery::Refused(Refusal { cause, is_permanent: true, answer: format!("550 <{BOB}>") });
        let club = Club::with_a_game();
        club.set_now(crate::daemon::now());
        let asked = club.write(1, "forget me");
        club.post_draft(&club.next_mail(BOB, "board"));
        let store = club.store().clone();
        let (role, handler) = shared_handler(&club);
        let raw = format!("From: {BOB}\r\nSubject: {}\r\n\r\nforget me\r\n", asked[0].subject).into_bytes();
        let carrier = Box::new(Slow(handler, Arrival { raw, ..Arrival::default() }, Some(answer)));
        let mut sender =
            Sender::new(store.clone(), carrier, RateLimiter::new(Quota::default(), store.clone()).unwrap());
        assert!(
            sender
                .send_what_is_due(store::outbox::next_serial(&store).unwrap(), &Waker::default(), &role, &|| club.now())
                .unwrap()
                .is_empty()
        );
        first_to(&club.collect(), BOB).expect("farewell", "You have resigned");
        assert_eq!(traces_of_bob(&club), Vec::<String>::new());
    }
}
