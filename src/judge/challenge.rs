//! Opening a game.

use std::collections::BTreeSet;

use super::automaton::Practice;
use super::contest::Stakes;
use super::free::Screen;
use super::game::{Player, PrivateState};
use super::notice::Origin;
use super::{Context, Game, Storage};
use crate::dice::{Chain, Digest};
use crate::engine::{GameState, RuleSet};
use crate::free::Lineup;
use crate::notation::{Address, BotOptions, Challenge, Diagnostic, GameId, Header, MailTexts, Timing};
use crate::orders_file::scenario::{self, Written};
use crate::reason::{Reason, reason};
use crate::record::{BotSeat, Camp, DiceMode, Invited, Ledger, Opening, Pending};
use crate::rules::{Conduct, Detail, HeaderError};

const A_WEEK_A_TURN: Timing = Timing::Turn { days: 7 };

/// A game that somebody has asked for.
pub(super) struct Proposal {
    rules: &'static RuleSet,
    terms: Vec<Header>,
    dice: DiceMode,
    /// The challenger first.
    roll: Vec<(Camp, Address)>,
    challenger_side: Option<String>,
    origin: Origin,
    stakes: Stakes,
    is_private: bool,
    /// The judge itself is the opponent, and is not on the roll.
    sparring: Option<BotOptions>,
    timing: Timing,
}

/// Fresh from the operating system, for one game.
pub(super) struct Endowment {
    pub id: GameId,
    pub secret: Digest,
    pub last_link: Digest,
}

impl Endowment {
    /// With an ID that no stored game has, nor any in `opened`.
    pub fn draw<C: Storage>(cabinet: &C, opened: &[Opened]) -> Result<Self, C::Error> {
        loop {
            let id = GameId::from_entropy(&cabinet.entropy()?.0);
            if cabinet.game(&id)?.is_none() && opened.iter().all(|opened| *opened.game.id() != id) {
                return Ok(Self { id, secret: cabinet.entropy()?, last_link: cabinet.entropy()? });
            }
        }
    }
}

pub(super) struct Opened {
    pub game: Game,
    pub minutes: Pending,
}

impl Opened {
    /// What the players had kept to themselves in the game that this one follows, they keep.
    pub fn follow(&mut self, earlier: &Game) {
        let shut_by = earlier.private.gallery.shut_by.iter();
        let shut_by = shut_by.filter_map(|player| self.game.player_with(earlier.address(*player))).collect();
        self.game.private.gallery.shut_by = shut_by;
        self.game.private.is_from_seek = earlier.private.is_from_seek;
    }
}

impl Proposal {
    /// `refuse` points at the challenge's own line.
    pub fn of_challenge(
        challenger: &Address,
        challenge: &Challenge,
        texts: &MailTexts,
        refuse: impl Fn(Reason) -> Box<Diagnostic>,
    ) -> Result<Self, Box<Diagnostic>> {
        let rules = RuleSet::named(&challenge.rules).map_err(&refuse)?;
        if rules.is_free() {
            return Self::of_muster(challenger, rules, challenge, texts, refuse);
        }
        let written = scenario::in_mail(texts, rules)?;
        let given: Vec<_> = written.iter().map(Written::header).collect();
        let terms = rules.terms(&challenge.options, &given).map_err(|fault| refuse(fault.reason))?;
        if let Err(HeaderError { index, fault }) = GameState::set_up(rules, &terms) {
            return Err(match index.checked_sub(terms.len() - given.len()) {
                Some(index) => scenario::locate(&written, HeaderError { index, fault }),
                None => refuse(fault.reason),
            });
        }
        let ours =
            [challenger].into_iter().chain(&challenge.partners).map(|address| (Camp::Challenger, address.clone()));
        Ok(Self {
            rules,
            terms: terms.iter().map(scenario::pinned).collect(),
            dice: if challenge.has_sealed_dice { DiceMode::Sealed } else { DiceMode::Judge },
            roll: ours.chain(challenge.opponents.iter().map(|address| (Camp::Opponent, address.clone()))).collect(),
            challenger_side: challenge.side.clone(),
            origin: Origin { given: given.iter().map(scenario::pinned).collect(), ..Origin::default() },
            stakes: Stakes::new(challenge.is_unrated, !given.is_empty()),
            is_private: challenge.is_private,
            sparring: challenge.sparring,
            timing: challenge.timing.unwrap_or_default(),
        })
    }

    /// For a free game, whose opener has the first seat.
    fn of_muster(
        opener: &Address,
        rules: &'static RuleSet,
        challenge: &Challenge,
        texts: &MailTexts,
        refuse: impl Fn(Reason) -> Box<Diagnostic>,
    ) -> Result<Self, Box<Diagnostic>> {
        if challenge.sparring.is_some() || challenge.side.is_some() {
            return Err(refuse(reason!("free.not_judged", rules = rules.name)));
        }
        rules.terms(&challenge.options, &[]).map_err(|fault| refuse(fault.reason))?;
        let Lineup { terms, lines, players } = Lineup::read(rules, challenge, &texts.body, &refuse)?;
        let table =
            GameState::set_up(rules, &terms).map_err(|HeaderError { index, fault }| match lines.get(index) {
                Some(Some(line)) => Diagnostic::at(&texts.body, line, fault.reason),
                _ => refuse(fault.reason),
            })?;
        let given = terms.iter().zip(&lines).filter(|(_, line)| line.is_some()).map(|(term, _)| term.clone()).collect();
        let others = players.into_iter().map(|address| (Camp::Opponent, address));
        let usual = if rules.conduct == Conduct::Umpire { A_WEEK_A_TURN } else { Timing::None };
        Ok(Self {
            rules,
            dice: if challenge.has_sealed_dice { DiceMode::Sealed } else { DiceMode::Judge },
            roll: [(Camp::Challenger, opener.clone())].into_iter().chain(others).collect(),
            challenger_side: table.sides().first().map(|side| (*side).to_owned()),
            origin: Origin { given, ..Origin::default() },
            terms,
            stakes: Stakes::new(true, false),
            is_private: challenge.is_private,
            sparring: None,
            timing: challenge.timing.unwrap_or(usual),
        })
    }

    /// The same players and terms, with sides exchanged. Whoever asks is the challenger.
    pub fn of_rematch(game: &Game, asker: usize) -> Result<Self, Reason> {
        let (ledger, table) = (&game.ledger, game.ledger.state());
        ledger.require_begun()?;
        table.rules().require_judged().map_err(|_| reason!("free.no_rematch"))?;
        let side = |player| ledger.seat_of(player).map(|seat| table.side(seat));
        match &game.private.rematch {
            _ if !ledger.is_finished() => return Err(reason!("judge.not_over")),
            Some(id) => return Err(reason!("judge.rematch_exists", id)),
            None => {}
        }
        let mut players: Vec<_> = game.players().filter(|player| !game.is_automaton(*player)).collect();
        players.sort_by_key(|player| (*player != asker, side(*player) != side(asker)));
        let camp = |player| if side(player) == side(asker) { Camp::Challenger } else { Camp::Opponent };
        Ok(Self {
            rules: table.rules(),
            terms: ledger.opening().terms.clone(),
            dice: ledger.opening().dice,
            roll: players.into_iter().map(|player| (camp(player), game.address(player).clone())).collect(),
            challenger_side: table.sides().into_iter().find(|other| Some(*other) != side(asker)).map(str::to_owned),
            origin: Origin { rematch_of: Some(game.id().clone()), ..Origin::default() },
            stakes: game.private.stakes.of_rematch(),
            is_private: game.private.is_private,
            sparring: ledger.opening().automaton.map(|automaton| BotOptions { level: automaton.level, hints: None }),
            timing: ledger.opening().timing,
        })
    }

    /// A game that has not begun, with sealed dice. Its signed opening cannot be changed, so this is another game.
    pub fn with_sealed_dice(game: &Game) -> Self {
        let opening = game.ledger.opening();
        let people = game.players().filter(|player| !game.is_automaton(*player));
        Self {
            rules: game.ledger.state().rules(),
            terms: opening.terms.clone(),
            dice: DiceMode::Sealed,
            roll: people.map(|player| (opening.invited[player].camp, game.address(player).clone())).collect(),
            challenger_side: opening.challenger_side.clone(),
            origin: Origin { in_place_of: Some(game.id().clone()), ..game.private.origin.clone() },
            stakes: game.private.stakes.of_rematch(),
            is_private: game.private.is_private,
            sparring: opening.automaton.map(|automaton| BotOptions { level: automaton.level, hints: None }),
            timing: opening.timing,
        }
    }

    /// `tutored` are the rule sets in which the challenger has played the judge before.
    pub fn offer_hints(&mut self, tutored: &BTreeSet<String>) {
        if let Some(sparring) = &mut self.sparring {
            sparring.hints.get_or_insert(!tutored.contains(self.rules.name));
        }
    }
}

impl Context<'_> {
    /// Commits to the dice and signs, before any player has said a word about salt.
    pub(super) fn open_game(&self, proposal: Proposal, endowment: Endowment) -> Result<Opened, Reason> {
        let Proposal { rules, terms, dice, mut roll, challenger_side, origin, stakes, is_private, sparring, timing } =
            proposal;
        for (place, (_, at)) in roll.iter().enumerate() {
            if at.same_mailbox(self.address) {
                return Err(reason!("judge.challenge_the_judge", at));
            }
            if let Some(earlier) = roll[..place].iter().position(|(_, earlier)| earlier == at) {
                return Err(reason!("judge.named_twice", at, yourself = earlier == 0));
            }
        }
        let automaton = sparring.map(|BotOptions { level, .. }| BotSeat { player: roll.len(), level });
        roll.extend(automaton.map(|_| (Camp::Opponent, self.address.clone())));

        let Endowment { id, secret, last_link } = endowment;
        let players = roll
            .iter()
            .map(|(_, address)| Player {
                address: address.clone(),
                prompt: 0,
                untold: 0,
                resend_at: None,
                resends: 0,
                tenancy: 0,
                renewed: 0,
                heard: 0,
                was_late: false,
                publishes: false,
                absence: None,
                succession: 0,
                clock: super::clock::Clock::new(timing),
                zone: Default::default(),
                book: Default::default(),
            })
            .collect();
        let mut dossier = PrivateState {
            players,
            secret,
            chain: Chain::new(last_link),
            sealed: Vec::new(),
            screen: None,
            gallery: Default::default(),
            is_from_seek: false,
            rematch: None,
            due: None,
            origin,
            stakes,
            is_private,
            awaits_proof: false,
            begun_at: 0,
            ended: None,
            former: Vec::new(),
            last_heard: None,
            hold: None,
            practice: Practice::new(sparring.is_some_and(|sparring| sparring.hints == Some(true))),
            favours: Default::default(),
            listed_for: None,
        };
        dossier.screen =
            (rules.conduct == Conduct::Umpire).then(|| Screen::new(dossier.keyed_hash(format_args!("screen"))));
        let invited = roll
            .iter()
            .enumerate()
            .map(|(player, (camp, address))| Invited::new(*camp, &dossier.blind(player), address));
        let opening = Opening {
            game: id,
            key: self.keys.current.public(),
            rules: rules.name.to_owned(),
            version: rules.version,
            terms,
            dice,
            invited: invited.collect(),
            automaton,
            challenger_side,
            timing,
            commitment: dossier.chain.commitment(),
            screen: dossier.screen.as_ref().map(Screen::commitment),
        };
        let mut minutes = Pending::new(Detail::Story);
        let mut ledger = Ledger::open(opening, &mut minutes)?;
        ledger.sign(&self.keys.current, &mut minutes);
        let mut game = Game { private: dossier, ledger };
        game.accept_for_the_automaton(&self.keys.current, &mut minutes);
        self.start_the_clock(&mut game);
        Ok(Opened { game, minutes })
    }
}
