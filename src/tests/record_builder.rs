//! Writes a game straight to a record, with no mail: the real ledger, chains and key.

use crate::dice::{Chain, Digest};
use crate::engine::CheckedOrder;
use crate::notation::Header;
use crate::record::{
    Acceptance, Camp, DiceMode, Format, Invited, Ledger, Opening, Pending, Phase, PlayerId, SaltSource, SealedOrder,
    SigningKey,
};
use crate::rules::{Detail, RuleSet, Seat};

pub struct Recorder {
    pub ledger: Ledger,
    pub pending: Pending,
    pub key: SigningKey,
    chain: Chain,
    players_chains: Vec<Chain>,
    sealed: Vec<SealedOrder>,
}

impl Recorder {
    /// A game that both players have accepted, with sides by lot.
    pub fn begin(dice: DiceMode, rules: &RuleSet, terms: Vec<Header>, seed: &str) -> Self {
        Self::in_format(Format::NEWEST, dice, rules, terms, seed)
    }

    pub fn in_format(format: Format, dice: DiceMode, rules: &RuleSet, terms: Vec<Header>, seed: &str) -> Self {
        let key = SigningKey::new(Digest::of("key"));
        let chain = Chain::new(Digest::of(seed));
        let opening = Opening {
            format,
            prologue: None,
            timing: Default::default(),
            game: "tst001".parse().unwrap(),
            key: key.public(),
            rules: rules.name.to_owned(),
            version: rules.version,
            terms,
            dice,
            invited: [Camp::Challenger, Camp::Opponent].map(|camp| Invited { camp, mark: Digest::of("mark") }).to_vec(),
            bot: None,
            challenger_side: None,
            commitment: chain.commitment(),
            secret_commitment: None,
        };
        let mut pending = Pending::new(Detail::Story);
        let ledger = Ledger::open(opening, &mut pending).unwrap();
        let mut recorder = Self { ledger, pending, key, chain, players_chains: Vec::new(), sealed: Vec::new() };
        recorder.answer_for_the_dice();
        recorder
    }

    pub fn give(&mut self, seat: Seat, order: &str) {
        let Self { ledger, pending, chain, sealed, .. } = self;
        let mut links = |n| chain.link(n).unwrap();
        match ledger.check_order(seat, order).unwrap_or_else(|error| panic!("{order}: {error:?}")) {
            CheckedOrder::Open(order) => {
                ledger.play_order(order, &mut links, pending);
            }
            CheckedOrder::Secret(_) => panic!("{order} is for a free game"),
            CheckedOrder::Sealed(order) => {
                sealed.push(SealedOrder { seat, nonce: ledger.head().1, order: order.to_string() });
                ledger.seal(seat, ledger.seal_of(&sealed[sealed.len() - 1]), pending).unwrap();
                if ledger.state().is_ready_to_open() {
                    sealed.sort_by_key(|secret| secret.seat);
                    ledger.open_seals(&std::mem::take(sealed), &mut links, pending).unwrap();
                }
            }
        }
        self.answer_for_the_dice();
    }

    pub fn sign(&mut self) {
        self.ledger.sign(&self.key, &mut self.pending);
    }

    /// Signs, and gives the whole record.
    pub fn record(&mut self) -> String {
        self.sign();
        self.pending.text()
    }

    /// Gives every salt, commitment and link that is wanted before the next order.
    fn answer_for_the_dice(&mut self) {
        while !matches!(self.ledger.phase(), Phase::Playing | Phase::Over) {
            if self.ledger.phase() == Phase::Spent {
                self.chain = Chain::new(self.ledger.head().1);
                self.ledger.renew(self.chain.commitment(), &mut self.pending).unwrap();
            }
            self.sign();
            let Self { ledger, pending, chain, players_chains, .. } = self;
            let links = &mut |n| chain.link(n).unwrap();
            let player = PlayerId::all(2).find(|player| ledger.waits_for(*player)).unwrap();
            if let Some(n) = ledger.request().map(|request| request.n) {
                let link = players_chains[players_chains.len() - 2 + player.index()].link(n).unwrap();
                ledger.give_link(player, n, link, links, pending).unwrap();
            } else if ledger.round().wants_pledge(player) {
                let own = Chain::new(ledger.head().1);
                ledger.pledge(player, own.commitment(), links, pending).unwrap();
                players_chains.push(own);
            } else {
                let name = ["Zo\u{eb} O'Hare", "Bob"][player.index()];
                let answer =
                    Acceptance { source: SaltSource::Phrase, salt: Digest::of(name), name: Some(name.to_owned()) };
                ledger.accept(player, answer, links, pending).unwrap();
            }
        }
    }
}
