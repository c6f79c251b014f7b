//! The end of a sitting: the signature, the tokens, the clocks, and who is told what.

use super::{Change, Sitting};
use crate::dice::Digest;
use crate::judge::free::Recital;
use crate::judge::{ChangedGame, Context, Game, Packet, Topic, TurnReport};
use crate::notation::Query;
use crate::record::{Phase, SigningKey};
use crate::rules::Seat;

/// The things about a game of which everybody is told when they change.
#[derive(PartialEq)]
pub(super) struct Standing {
    has_begun: bool,
    genesis: Option<Digest>,
    request: Option<u32>,
    is_held: bool,
    draw_offered_by: Option<Seat>,
}

impl Standing {
    pub fn of(Game { ledger, private: dossier }: &Game) -> Self {
        Self {
            is_held: dossier.hold.is_some(),
            has_begun: ledger.has_begun(),
            genesis: ledger.round().genesis,
            request: ledger.request().map(|request| request.n),
            draw_offered_by: ledger.state().draw_offered_by(),
        }
    }
}

impl Sitting {
    /// Signs what was written, renews the tokens, and says who is told what.
    pub fn close(mut self, desk: &Context, key: &SigningKey) -> (ChangedGame, Vec<(usize, Topic)>) {
        if self.game.play_stored_orders(&mut self.minutes) {
            self.change = Change::Position;
        }
        if let Some(news) = self.wants_pause.then(|| self.game.press_for_a_pause(self.player)).flatten() {
            self.announce(news, self.player);
        }
        let Game { private: dossier, ledger } = &mut self.game;
        // If his mail has played an order, he has not gone after all.
        let (has_played, is_heard) = (ledger.turns(self.player) > self.turns, !self.minutes.entries.is_empty());
        dossier
            .favours
            .offer
            .take_if(|it| it.player == self.player && (has_played || (is_heard && it.opens.is_some())));
        if is_heard {
            let seat = &mut dossier.players[self.player];
            (seat.heard, seat.was_late) = (desk.now, false);
            dossier.last_heard = Some(self.player);
        }
        if ledger.phase() == Phase::Spent {
            dossier.renew_chain(ledger.round().number + 1);
            // It is allowed in this phase.
            let _ = ledger.renew(dossier.chain.commitment(), &mut self.minutes);
        }
        if !self.minutes.entries.is_empty() {
            self.game.sign(key, &mut self.minutes);
        }
        self.game.accept_for_the_automaton(key, &mut self.minutes);
        let Game { private: dossier, ledger } = &mut self.game;
        // No earlier mail has shown what an opening throw makes, and none may serve for an umpire's rulings.
        let has_thrown = self.minutes.steps.iter().any(|step| step.throw.is_some());
        if ledger.has_begun() && !self.before.has_begun && (has_thrown || ledger.state().rules().is_free()) {
            (self.change, dossier.begun_at) = (Change::Position, ledger.head().0);
        }
        for (player, seat) in dossier.players.iter_mut().enumerate() {
            if self.change == Change::Position || (self.change == Change::Private && player == self.player) {
                seat.prompt = ledger.head().0;
            }
        }
        let after = Standing::of(&self.game);
        if after != self.before || self.game.ledger.is_finished() || self.was_paused != self.game.is_paused() {
            desk.start_the_clock(&mut self.game);
        }
        self.game.wind_the_clocks(desk.now);
        self.news.has_just_begun = after.has_begun && !self.before.has_begun;
        self.news.has_genesis = after.genesis.is_some() && after.genesis != self.before.genesis;
        self.news.steps = std::mem::take(&mut self.minutes.steps).into();

        let is_public = self.change == Change::Position || after != self.before;
        let mut packets = self.packets().into_iter();
        let tidings = |player| Some((player, self.tidings(player, is_public, packets.next())?));
        let mut notices: Vec<_> = self.game.players().filter_map(tidings).collect();
        notices.extend(self.enquiries.iter().filter_map(|enquiry| match enquiry {
            Query::Board => None,
            Query::Moves if self.game.ledger.state().rules().is_free() => None,
            Query::Record => Some((self.player, Topic::Record)),
            Query::Moves => Some((self.player, Topic::Moves)),
            Query::Luck => Some((self.player, Topic::Luck)),
        }));
        let has_report =
            |(player, matter): &(usize, Topic)| *player == self.player && matches!(matter, Topic::Report(_));
        if self.has_opened_book && !notices.iter().any(has_report) {
            notices.push((self.player, Topic::Stored));
        }
        if !self.previews.is_empty() {
            notices.push((self.player, Topic::Preview(self.previews)));
        }
        for walk in &self.disputes {
            notices.extend(
                self.game.players().map(|player| (player, Topic::Dispute { by: self.player, walk: walk.clone() })),
            );
        }
        notices.append(&mut self.asides);
        let is_changed = self.is_amended || !self.minutes.entries.is_empty();
        (ChangedGame::new(self.game, self.minutes, is_changed), notices)
    }

    fn tidings(&self, player: usize, is_public: bool, packet: Option<Packet>) -> Option<Topic> {
        let ledger = &self.game.ledger;
        let (is_writer, is_written) = (player == self.player, !self.minutes.entries.is_empty());
        let has_post = packet.as_ref().is_some_and(|it| !it.passages.is_empty() || it.recital != Recital::News);
        let news = if is_writer {
            TurnReport { packet, ..self.news.clone() }
        } else {
            TurnReport { understood: Vec::new(), salting: None, packet, ..self.news.clone() }
        };
        match ledger.phase() {
            // Somebody who never answered the invitation hears no more of it.
            Phase::Declined if is_written => {
                (is_writer || player == 0 || ledger.has_accepted(player)).then_some(Topic::Declined)
            }
            Phase::Inviting if is_writer && self.enquiries.contains(&Query::Board) => Some(self.game.as_it_stands()),
            Phase::Inviting if is_public && !is_written => {
                (is_writer || ledger.has_accepted(player)).then(|| self.game.as_it_stands())
            }
            _ if is_public || has_post || (is_writer && self.enquiries.contains(&Query::Board)) => {
                Some(Topic::Report(news))
            }
            Phase::Inviting | Phase::Renewing if is_writer && is_written => Some(Topic::Accepted(news)),
            // A good link gets no mail of its own: the report will soon follow.
            Phase::Playing if is_writer && is_written => Some(Topic::Report(news)),
            _ => (!news.said.is_empty()).then_some(Topic::Talk(news)),
        }
    }
}
