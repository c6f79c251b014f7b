//! Games against the judge's own player: when it must think, and what is done with its answer.
//!
//! It thinks between transactions. Meanwhile the report of the player's own move is kept back in the
//! dossier, so that one mail tells of the move, the reply and any hint.

mod problem;

use serde::{Deserialize, Serialize};

pub use self::problem::{BotMove, BotTask};
use super::sitting::Sitting;
use super::{ChangedGame, Context, Effects, Game, Notice, Salting, Token, Topic, TurnReport};
use crate::notation::{Command, Instruction, ResignOrDraw};
use crate::record::{BotSeat, Pending, Phase, SigningKey, Step};
use crate::rules::Detail;

/// The dossier's part in such a game.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Practice {
    /// How many hints have been given, if the game has them.
    hints: Option<u32>,
    owed: Option<Owed>,
}

impl Practice {
    pub fn new(has_hints: bool) -> Self {
        Self { hints: has_hints.then_some(0), owed: None }
    }
}

/// A report that is kept back.
#[derive(Default, Serialize, Deserialize)]
struct Owed {
    /// How many of the record's last steps it tells of.
    steps: usize,
    has_just_begun: bool,
    has_genesis: bool,
    speaker: usize,
    said: Vec<String>,
    understood: Vec<String>,
    salting: Option<Salting>,
    /// The Message-ID of the speaker's mail.
    answers: Option<String>,
}

#[derive(Clone, Serialize)]
pub struct Hint {
    order: Option<String>,
    /// From 0. Each has a lesson of its own.
    number: u32,
}

impl Game {
    /// Whether the judge itself plays in it. Such a game is not rated.
    pub fn is_against_the_judge(&self) -> bool {
        self.ledger.opening().automaton.is_some()
    }

    /// Whether this player is the judge itself, which has no mailbox and no clock.
    pub fn is_automaton(&self, player: usize) -> bool {
        self.ledger.opening().is_automaton(player)
    }

    pub fn has_hints(&self) -> bool {
        self.private.practice.hints.is_some()
    }

    /// Whether an order or a hint must be found before the players hear any more.
    pub fn needs_thought(&self) -> bool {
        self.is_in_play() && (self.awaited_automaton().is_some() || self.private.practice.owed.is_some())
    }

    pub fn has_issued(&self, token: &Token) -> bool {
        self.owner_of(token).is_some()
    }

    /// The automaton accepts as soon as it is asked: at the invitation, and when the chain is renewed.
    pub(super) fn accept_for_the_automaton(&mut self, key: &SigningKey, minutes: &mut Pending) {
        let ledger = &mut self.ledger;
        let Some(BotSeat { player, .. }) = ledger.opening().automaton else { return };
        // Its salt is never the last, so nothing is thrown.
        if ledger.accept(player, BotSeat::acceptance(), &mut |_| Default::default(), minutes).is_ok() {
            ledger.sign(key, minutes);
        }
    }

    fn is_in_play(&self) -> bool {
        self.ledger.phase() == Phase::Playing && self.private.hold.is_none()
    }

    fn awaited_automaton(&self) -> Option<usize> {
        self.players().find(|player| self.is_automaton(*player) && self.ledger.waits_for(*player))
    }

    fn must_keep_back(&self, news: &TurnReport) -> bool {
        // A takeback is told at once: an audit has no step for it, so it could not be told later.
        let is_new_position = news.has_genesis || news.steps.iter().any(|step| step.tale.is_some());
        let wants_hint = self.has_hints() && news.hint.is_none() && is_new_position;
        // Why a stored order was not played is known only now.
        let mut notes = self.players().flat_map(|player| self.book(player).notes());
        let can_wait = notes.all(|note| matches!(note, super::Note::Played(_)));
        self.is_in_play() && can_wait && (self.awaited_automaton().is_some() || wants_hint)
    }
}

impl Context<'_> {
    /// For a game that [needs thought](Game::needs_thought), with the solution of its record as it now stands.
    pub fn answer(&self, mut game: Game, BotMove { order, mut steps }: BotMove) -> Effects {
        let Some(key) = self.key_of(&game) else { return Effects::default() };
        let owed = game.private.practice.owed.take().unwrap_or_default();
        let earlier = steps.split_off(steps.len().saturating_sub(owed.steps));
        let (touched, mut tidings, hint) = match game.awaited_automaton() {
            Some(player) => {
                let (touched, tidings) = play(game, player, order).close(self, key);
                (touched, tidings, None)
            }
            None => {
                let number = game.private.practice.hints.as_mut().map(|given| std::mem::replace(given, *given + 1));
                let hint = number.map(|number| Hint { order, number });
                (ChangedGame::new(game, Pending::new(Detail::Story), true), Vec::new(), hint)
            }
        };
        let game = &touched.game;
        for player in game.players().filter(|player| !game.is_automaton(*player)) {
            let is_his_report =
                |(reader, matter): &(usize, Topic)| *reader == player && matches!(matter, Topic::Report(_));
            let latest = match tidings.iter().position(is_his_report).map(|index| tidings.remove(index)) {
                Some((_, Topic::Report(news))) => news,
                // It has sealed an order, of which only it was to be told.
                _ => TurnReport { steps: steps_told(&tidings).into(), ..TurnReport::default() },
            };
            // A partner whose turn it is not gets the lesson alone.
            let hint =
                hint.clone().map(|hint| Hint { order: hint.order.filter(|_| game.ledger.waits_for(player)), ..hint });
            tidings.push((player, Topic::Report(TurnReport { hint, ..owed.before(player, &earlier, latest) })));
        }
        let late_answer = owed.answers.map(|mail| (game.address(owed.speaker).clone(), mail));
        let mut decision = Effects { late_answer, ..Effects::default() };
        decision.add(touched, tidings);
        decision
    }
}

/// A search that has failed must not stall the game.
fn play(game: Game, player: usize, order: Option<String>) -> Sitting {
    let example = game.ledger.seat_of(player).and_then(|seat| game.ledger.state().example(seat));
    let token = game.current_token(player);
    let mut sitting = Sitting::new(game, player, &[token]);
    for text in [order, example, Some(ResignOrDraw::Resign.to_string())].into_iter().flatten() {
        let instruction = Instruction { command: Command::Order(text.clone()), seat: None, source: &text };
        if sitting.order(&instruction, &text).is_ok() {
            break;
        }
    }
    sitting
}

fn steps_told(tidings: &[(usize, Topic)]) -> &[Step] {
    let steps = tidings.iter().find_map(|(_, matter)| match matter {
        Topic::Report(news) => Some(&*news.steps),
        _ => None,
    });
    steps.unwrap_or_default()
}

impl Owed {
    /// One report of it all.
    fn before(&self, reader: usize, earlier: &[Step], latest: TurnReport) -> TurnReport {
        let is_speaker = reader == self.speaker;
        TurnReport {
            steps: [earlier, &latest.steps].concat().into(),
            has_just_begun: self.has_just_begun,
            has_genesis: self.has_genesis,
            speaker: self.speaker,
            said: self.said.clone(),
            understood: if is_speaker { self.understood.clone() } else { Vec::new() },
            salting: self.salting.clone().filter(|_| is_speaker),
            ..latest
        }
    }
}

impl Effects {
    /// It was told the first time, before the store was put back from a backup.
    pub fn told_before(self) -> Self {
        Self { is_replay: true, ..self }
    }

    /// For a game that is about to be put on hold. That letter shows the position, and a report just
    /// before it would hide from the player that he has seen a later one.
    pub fn untold(mut self) -> Self {
        if self.games.iter().all(|touched| !touched.game.ledger.is_finished()) {
            self.notices.clear();
        }
        self
    }

    /// Drops what is addressed to the automaton, and keeps back the reports that must wait for it.
    /// `mail` is the Message-ID of the mail in hand.
    pub fn await_the_automaton(&mut self, mail: Option<&str>) {
        let mail = mail.or(self.late_answer.as_ref().map(|(_, mail)| mail.as_str()));
        self.notices.retain(|notice| {
            let Notice::ToPlayer { game, player, matter } = notice else { return true };
            let ChangedGame { game, is_changed, .. } = &mut self.games[*game];
            let news = match matter {
                _ if game.is_automaton(*player) => return false,
                Topic::Report(news) if game.must_keep_back(news) => news,
                _ => return true,
            };
            // The speaker's has all that his partner's has, and more.
            if game.private.practice.owed.is_none() || *player == news.speaker {
                game.private.practice.owed = Some(Owed {
                    steps: news.steps.len(),
                    has_just_begun: news.has_just_begun,
                    has_genesis: news.has_genesis,
                    speaker: news.speaker,
                    said: news.said.clone(),
                    understood: news.understood.clone(),
                    salting: news.salting.clone(),
                    answers: mail.map(str::to_owned),
                });
            }
            *is_changed = true;
            false
        });
    }
}
