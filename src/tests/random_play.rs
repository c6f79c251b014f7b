//! Seeded random play of every rule set, written to a record and read back.

use super::{Luck, play, samples};
use crate::dice::{Chain, Digest};
use crate::notation::{Dialect, Header, Reading};
use crate::record::{Acceptance, Audit, Camp, Invited, Ledger, Minutes, Opening, SaltSource, Secret, SigningKey};
use crate::rules::{Checked, Detail, RuleSet, Seat};

const GAMES: usize = 6;
/// No game may take more orders than this, however aimlessly it is played.
const LONGEST_GAME: usize = 40_000;

/// A judge with no mail: the real ledger, chain and key.
pub struct Recorder {
    pub ledger: Ledger,
    pub minutes: Minutes,
    pub key: SigningKey,
    chain: Chain,
    sealed: Vec<Secret>,
}

impl Recorder {
    /// A game that both players have accepted, with sides by lot.
    pub fn begin(rules: &RuleSet, terms: Vec<Header>, seed: &str) -> Self {
        let (key, chain) = (SigningKey::new(Digest::of("key")), Chain::new(Digest::of(seed)));
        let opening = Opening {
            game: "tst001".parse().unwrap(),
            key: key.public(),
            rules: rules.name.to_owned(),
            version: rules.version,
            terms,
            invited: [Camp::Challenger, Camp::Opponent].map(|camp| Invited { camp, mark: Digest::of("mark") }).to_vec(),
            challenger_side: None,
            commitment: chain.commitment(),
        };
        let mut minutes = Minutes::new(Detail::Rulings);
        let ledger = Ledger::open(opening, &mut minutes).unwrap();
        let mut recorder = Self { ledger, minutes, key, chain, sealed: Vec::new() };
        for (player, name) in ["Zo\u{eb} O'Hare", "Bob"].into_iter().enumerate() {
            recorder.sign();
            let answer = Acceptance { source: SaltSource::Phrase, salt: Digest::of(name), name: Some(name.to_owned()) };
            let Self { ledger, minutes, chain, .. } = &mut recorder;
            ledger.accept(player, answer, &mut |n| chain.link(n).unwrap(), minutes).unwrap();
        }
        recorder
    }

    pub fn give(&mut self, seat: Seat, order: &str) {
        let Self { ledger, minutes, chain, sealed, .. } = self;
        let links = &mut |n| chain.link(n).unwrap();
        match ledger.check(seat, order).unwrap_or_else(|fault| panic!("{order}: {fault:?}")) {
            Checked::Open(order) => ledger.play(seat, &order, links, minutes).unwrap(),
            Checked::Secret(order) => {
                sealed.push(Secret { seat, nonce: ledger.head().1, order });
                ledger.seal(seat, ledger.seal_of(&sealed[sealed.len() - 1]), minutes).unwrap();
                if ledger.table().is_ready_to_open() {
                    sealed.sort_by_key(|secret| secret.seat);
                    ledger.open_seals(&std::mem::take(sealed), links, minutes).unwrap();
                }
            }
        }
    }

    pub fn sign(&mut self) {
        self.ledger.sign(&self.key, &mut self.minutes);
    }

    /// Signs, and gives the whole record.
    pub fn record(&mut self) -> String {
        self.sign();
        self.minutes.page()
    }
}

/// Even games are played at random, and odd ones mostly by the built-in player.
fn play_out(rules: &'static RuleSet, options: &str, game: usize) -> Recorder {
    let name = format!("{} {options:?} game {game}", rules.name);
    let mut luck = Luck::new(&name);
    let mut recorder = Recorder::begin(rules, rules.terms(options, &[]).unwrap(), &name);
    let rows =
        |ledger: &Ledger| ledger.table().losses().into_iter().map(|loss| (loss.side, loss.what)).collect::<Vec<_>>();
    let first_rows = rows(&recorder.ledger);
    for turn in 0.. {
        assert!(turn < LONGEST_GAME, "{name} does not end");
        let table = recorder.ledger.table();
        let waiting: Vec<_> = table.waiting().iter().collect();
        if waiting.is_empty() {
            assert!(table.outcome().is_some(), "{name} waits for nobody");
            break;
        }
        let seat = *luck.pick(&waiting);
        let order = if game % 2 == 1 && luck.below(5) > 0 {
            table.advise(seat, &mut luck.0).unwrap_or_else(|| panic!("{name}: no advice"))
        } else {
            let legal = table.legal(seat);
            assert!(!legal.is_empty(), "{name} is stuck");
            luck.pick(&legal).clone()
        };
        assert_eq!(rules.read(&order), Reading::Order(order.clone()), "{name}: an order reads as it was written");

        if turn % 50 == 0 {
            for order in table.legal(seat).into_iter().chain([table.example(seat).unwrap()]) {
                assert!(table.check(seat, &order).is_ok(), "{name}: {order} is offered, and refused");
            }
            assert_eq!(rows(&recorder.ledger), first_rows, "{name}: the casualty return changes its shape");
            // As the store does between mails.
            let snapshot = serde_json::to_string(&recorder.ledger.snapshot()).unwrap();
            recorder.ledger = Ledger::restore(serde_json::from_str(&snapshot).unwrap()).unwrap();
            recorder.sign();
        }
        recorder.give(seat, &order);
    }
    recorder
}

#[test]
fn every_game_ends_and_its_record_replays_to_the_same_position() {
    for (rules, options) in samples() {
        for game in 0..GAMES {
            let mut recorder = play_out(rules, options, game);
            let record = recorder.record();
            assert!(record.is_ascii() && record.lines().all(|line| line.len() <= 76), "{record}");

            let audit = Audit::of(&record, Some(recorder.key.public()), Detail::Rulings);
            assert_eq!(audit.fault, None, "{record}");
            let state = |ledger: &Ledger| serde_json::to_value(ledger.snapshot()).unwrap();
            assert_eq!(state(&audit.ledger.unwrap()), state(&recorder.ledger));
            if game < 2 {
                assert_eq!(play(&record).table.fields(), recorder.ledger.table().fields());
            }
        }
    }
}
