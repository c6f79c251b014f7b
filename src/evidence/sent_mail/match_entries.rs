//! Follows an audit through the record, and looks for each of a player's entries in his sent mail.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::acceptance::Agreement;
use super::findings::SentFindings;
use super::free_acts;
use super::replies::{Replies, SentReply};
use super::stored_orders::StoredOrderTracker;
use crate::engine::GameKind;
use crate::evidence::mailbox_owner::Recipients;
use crate::evidence::player_evidence::{PlayerEvidence, SavedCommitments, SentMail};
use crate::free::{Act, FreeGame};
use crate::judge::Token;
use crate::notation::{Address, Command, GameId, ResignOrDraw};
use crate::reason::{Reason, reason};
use crate::record::{Entry, Ledger, PlayerId, Witness};
use crate::rules::{Scene, Seat, Turn};

pub struct SentMailWitness<'a> {
    purpose: Purpose<'a>,
    /// Those whose mail it has.
    players: BTreeSet<PlayerId>,
    replies: Replies<'a>,
    /// By player, from his mails that answered a prompt below `first_untracked`.
    trackers: BTreeMap<PlayerId, StoredOrderTracker>,
    first_untracked: u64,
    /// For a seat that has changed its sealed order: the first prompt that no earlier one can have answered.
    changed_since: BTreeMap<Seat, u64>,
    pub findings: SentFindings,
}

enum Purpose<'a> {
    Audit {
        commitments: Vec<&'a SavedCommitments>,
    },
    /// A second accuses nobody: it only wants to know what it cannot find.
    Second {
        /// The orders before this entry were checked for an earlier answer.
        since: u64,
        /// Those that the player says he sent. Each serves once.
        confirmed: Vec<String>,
    },
}

impl<'a> SentMailWitness<'a> {
    pub(in crate::evidence) fn for_audit(
        evidence: &'a PlayerEvidence,
        recipients: &Recipients,
        commitments: Vec<&'a SavedCommitments>,
    ) -> Self {
        let replies: Vec<_> =
            evidence.sent.iter().filter_map(|sent| reply_with_issued_token(sent, recipients)).collect();
        let players = recipients.players().chain(commitments.iter().map(|kept| kept.player)).collect();
        let mut witness = Self::new(Purpose::Audit { commitments }, players, replies);
        witness.findings.sent = witness.replies.0.len();
        witness
    }

    /// A second may have seen no mail but the request, so it cannot know which tokens were issued.
    pub fn for_second(
        evidence: &'a PlayerEvidence,
        (game, judge): (&GameId, Option<&Address>),
        player: PlayerId,
        since: u64,
        confirmed: &[String],
    ) -> Self {
        let mails = evidence.sent.iter().filter(|sent| sent.went_to(judge));
        let replies = mails.filter_map(|sent| Some(SentReply::new(player, sent.prompt(game)?, sent)));
        Self::new(Purpose::Second { since, confirmed: confirmed.to_vec() }, [player].into(), replies.collect())
    }

    fn new(purpose: Purpose<'a>, players: BTreeSet<PlayerId>, replies: Vec<SentReply<'a>>) -> Self {
        Self {
            purpose,
            players,
            replies: Replies(replies),
            trackers: BTreeMap::new(),
            first_untracked: 0,
            changed_since: BTreeMap::new(),
            findings: SentFindings::default(),
        }
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.players.iter().copied()
    }

    /// The player at a seat, if his mail is here.
    fn player_at(&self, ledger: &Ledger, seat: Seat) -> Option<PlayerId> {
        ledger.player_at(seat).filter(|player| self.players.contains(player))
    }

    /// Brings each player's stored orders up to an order that is about to be given.
    fn update_trackers(&mut self, ledger: &Ledger, scene: &Scene, seat: Seat, order: &str, prompt: u64) {
        let state = ledger.state();
        let untracked = self.first_untracked..=prompt;
        self.first_untracked = self.first_untracked.max(prompt + 1);
        for &player in &self.players {
            let Some(side) = ledger.seat_of(player).map(|seat| state.side(seat)) else { continue };
            let tracker = self.trackers.entry(player).or_default();
            tracker.catch_up(scene, side);
            for reply in self.replies.answering(ledger, player, untracked.clone()) {
                tracker.add_mail(
                    reply.prompt,
                    if reply.commands.is_empty() { &reply.commands_in_part } else { &reply.commands },
                );
            }
            if state.side(seat) != side && state.turn() == Turn::Open(seat) {
                tracker.note_enemy_order(scene, seat, order);
            }
        }
    }

    fn tracker_at(&mut self, ledger: &Ledger, seat: Seat) -> Option<&mut StoredOrderTracker> {
        self.trackers.get_mut(&ledger.player_at(seat)?)
    }

    fn find_order(
        &mut self,
        ledger: &Ledger,
        seat: Seat,
        order: &str,
        window: RangeInclusive<u64>,
    ) -> Result<(), Reason> {
        let Some(player) = self.player_at(ledger, seat) else { return Ok(()) };
        let state = ledger.state();
        let ending = ResignOrDraw::read(order);
        let is_sealed = ending.is_none() && state.is_ready_to_open();
        let as_early_deployment = |written: &str| state.judged()?.early_deployment(seat, written)?.ok();
        let spells_it = |written: &str| {
            state.spell(seat, written).ok().or_else(|| as_early_deployment(written)).is_some_and(|spelt| spelt == order)
        };
        // A deployment may have come with the acceptance.
        let window = if is_sealed && as_early_deployment(order).is_some() { 0..=*window.end() } else { window };
        let is_this = |command: &Command| match command {
            Command::Order(_) | Command::ResignOrDraw(_) => spells_it(&command.to_string()),
            accept => accept.takes_the_draw() && ending == Some(ResignOrDraw::Draw),
        };
        // Any token will do for a resignation.
        let prompts = if ending == Some(ResignOrDraw::Resign) { 0..=*window.end() } else { window.clone() };
        let mut agreeing = Vec::new();
        let mut latest_agreeing = None;
        let mut was_sent_whole = false;
        for reply in self.replies.answering(ledger, player, prompts) {
            let take = |commands: &mut Vec<Command>| commands.iter().position(is_this).map(|at| commands.remove(at));
            let (whole, in_part) = (take(&mut reply.commands), take(&mut reply.commands_in_part));
            was_sent_whole |= whole.is_some();
            if whole.is_some() || in_part.is_some() {
                agreeing.push(reply.mail().identity);
                latest_agreeing = latest_agreeing.max(Some(reply.prompt));
            }
        }
        let was_sent = !agreeing.is_empty();

        if let Purpose::Second { since, confirmed } = &mut self.purpose {
            if was_sent_whole || ledger.head().0 < *since {
                return Ok(());
            }
            if let Some(index) = confirmed.iter().position(|typed| spells_it(typed)) {
                confirmed.remove(index);
            } else {
                self.findings.missing.push(order.to_owned());
            }
            return Ok(());
        }

        // What the judge would have had to enter here for another of his mails. An offer of a draw uses up no turn.
        let could_be_entered = |sent: &String| match ending {
            None => true,
            Some(ResignOrDraw::Resign) => ledger.check_order(seat, sent).is_ok() && !ledger.may_change_seal(seat),
            Some(ResignOrDraw::Draw) => false,
        };
        // A sealed order gives way to a later one.
        let changed_since = if is_sealed { latest_agreeing.or(self.changed_since.remove(&seat)) } else { None };
        let others = self
            .replies
            .answering(ledger, player, changed_since.unwrap_or(*window.start())..=*window.end())
            .filter(|reply| reply.is_beyond_doubt && !agreeing.contains(&reply.mail().identity));
        let first_order = |commands: &[Command]| {
            let written = commands.iter().find(|command| matches!(command, Command::Order(_)))?.to_string();
            let accepts = commands.iter().any(|command| matches!(command, Command::Accept(_)));
            state.spell(seat, &written).ok().or_else(|| as_early_deployment(&written).filter(|_| accepts))
        };
        let instead = others.filter_map(|reply| first_order(&reply.commands)).find(could_be_entered);
        let line = |order: &str| format!("{}: {order}", state.name(seat));
        if was_sent && !was_sent_whole {
            self.findings.in_part.push(line(order));
        }
        match (was_sent, instead) {
            (false, Some(sent)) => return Err(reason!("evidence.altered_order", expected = line(&sent))),
            (false, None) => self.findings.missing.push(line(order)),
            (true, Some(_)) => self.findings.doubled.push(line(order)),
            (true, None) => {}
        }
        if was_sent {
            self.findings.orders += 1;
        }
        Ok(())
    }

    /// Any token will do for a free game's act, so no mail can contradict one.
    fn find_act(&mut self, ledger: &Ledger, game: &FreeGame, seat: Seat, order: &str) {
        let Some(player) = self.player_at(ledger, seat) else { return };
        let Some(act) = Act::parse(order) else { return };
        let mut wanted = act.writers_own_texts();
        if wanted.is_empty() {
            return;
        }
        let entries = ledger.head().0;
        for reply in self.replies.answering(ledger, player, 0..=entries) {
            free_acts::find_in_reply(&mut wanted, reply, game, seat);
        }
        match &mut self.purpose {
            Purpose::Audit { .. } if wanted.is_empty() => self.findings.orders += 1,
            Purpose::Audit { .. } => self.findings.missing.push(format!("{}: {order:.60}", ledger.state().name(seat))),
            // A link is given for an open roll, and for nothing else.
            Purpose::Second { since, confirmed } => {
                if entries >= *since && matches!(act, Act::Rolls { is_secret: false, .. }) {
                    free_acts::find_in_confirmed(&mut wanted, confirmed, game, seat);
                    self.findings.missing.extend(wanted.iter().map(|gist| format!("roll {gist}")));
                }
            }
        }
    }
}

impl Witness for SentMailWitness<'_> {
    fn answer(&mut self, ledger: &Ledger, entry: &Entry) -> Result<(), Reason> {
        let (Entry::Salt { player, .. } | Entry::Commit { player, .. } | Entry::Declined(player)) = *entry else {
            return Ok(());
        };
        let Purpose::Audit { commitments } = &self.purpose else { return Ok(()) };
        if !self.players.contains(&player) {
            return Ok(());
        }
        let round = ledger.round();
        let since = if round.number == 1 { 0 } else { round.committed_at };
        let mut agreements = Vec::new();
        for reply in self.replies.answering(ledger, player, since..=ledger.head().0) {
            let mail = reply.mail();
            // The judge takes a mail's first, and refuses any other.
            let of = |commands: &[Command]| commands.iter().find_map(|command| Agreement::of(command, mail, entry));
            agreements.extend(match of(&reply.commands_in_part) {
                Some(Agreement::Yes) => Some(Agreement::Yes),
                as_first_read => of(&reply.commands).or(as_first_read),
            });
        }
        if let Entry::Commit { commitment, .. } = entry {
            let his = commitments.iter().filter(|saved| saved.player == player);
            let this_round = his.filter_map(|saved| saved.commitments.get(&round.number));
            agreements.extend(this_round.map(|saved| Agreement::of_digests(saved, commitment)));
        }

        if agreements.contains(&Agreement::No) {
            if agreements.iter().all(|agreement| *agreement == Agreement::No) {
                return Err(match entry {
                    Entry::Commit { .. } => reason!("evidence.unsent_commitment"),
                    _ => reason!("evidence.unsent_salt"),
                });
            }
            self.findings.doubled.push(entry.to_string());
        }
        match (entry, agreements.contains(&Agreement::Yes)) {
            (Entry::Commit { .. }, true) => self.findings.commitments += 1,
            (_, true) => {}
            (Entry::Commit { .. }, false) => self.findings.unchecked_commitments += 1,
            (Entry::Salt { .. }, false) => self.findings.unchecked_salts += 1,
            (_, false) => self.findings.missing.push(entry.to_string()),
        }
        Ok(())
    }

    fn changed_seal(&mut self, seat: Seat, since: u64) {
        self.changed_since.insert(seat, since);
    }

    fn order(&mut self, ledger: &Ledger, seat: Seat, order: &str, window: RangeInclusive<u64>) -> Result<(), Reason> {
        let game = match ledger.state().kind() {
            GameKind::Judged(game) => game,
            GameKind::Free(game) => {
                self.find_act(ledger, game, seat, order);
                return Ok(());
            }
        };
        if ResignOrDraw::read(order).is_none() && ledger.state().turn() == Turn::Open(seat) {
            let scene = game.scene();
            self.update_trackers(ledger, &scene, seat, order, *window.end());
            if let Some(tracker) = self.tracker_at(ledger, seat) {
                tracker.note_own_order(ledger.state(), &scene, seat, order, *window.start());
            }
        }
        self.find_order(ledger, seat, order, window)
    }

    fn stored_order(
        &mut self,
        ledger: &Ledger,
        seat: Seat,
        order: &str,
        window: RangeInclusive<u64>,
        was_asked: bool,
    ) -> Result<(), Reason> {
        let scene = ledger.state().require_judged()?.scene();
        self.update_trackers(ledger, &scene, seat, order, *window.end());
        let Some(tracker) = self.tracker_at(ledger, seat) else { return Ok(()) };
        // Once he has been asked, only his own next mail can set anything off.
        let was_triggered = !was_asked || tracker.last_trigger.is_some_and(|prompt| window.contains(&prompt));
        if tracker.use_up(ledger.state(), &scene, seat, order) && was_triggered {
            self.findings.orders += 1;
            self.findings.stored += 1;
            return Ok(());
        }
        // No mail answered a position that he was never shown, so none can contradict the order.
        self.find_order(ledger, seat, order, if was_asked { window } else { u64::MAX..=u64::MAX })
    }
}

/// A mail is a player's if it went to the judge with a token that the judge gave him, from whatever address.
fn reply_with_issued_token<'a>(sent: &'a SentMail, recipients: &Recipients) -> Option<SentReply<'a>> {
    for &(player, received) in &recipients.0 {
        let Some(prompt) = sent.prompt(&received.game) else { continue };
        let is_answered =
            |token: &Token| token.game == received.game && token.prompt == prompt && sent.tokens.contains(token);
        if received.tokens.iter().any(is_answered) && sent.went_to(received.from.as_ref()) {
            let mut reply = SentReply::new(player, prompt, sent);
            reply.first_edition = sent.first_edition.texts.as_ref().ok();
            return Some(reply);
        }
    }
    None
}
