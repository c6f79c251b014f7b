//! The state of a session: the game as it stood when the mail came, and what the mail has done and asked so far.

use std::rc::Rc;

use crate::dice::Digest;
use crate::judge::features::clocks::deadlines::NEGLIGIBLE_DELAY;
use crate::judge::features::notify;
use crate::judge::features::operator::restore;
use crate::judge::outputs::{GameNotice, PlayerNotices, Preview, Remarks, Topic, TurnReport};
use crate::judge::state::{Game, Memo, Token};
use crate::notation::{Attachment, Command, Query};
use crate::reason::{Reason, reason};
use crate::record::{Pending, Phase, PlayerId, Step, ThrowTrace};
use crate::rules::{Detail, Seat};
use crate::time::Timestamp;

pub struct Session {
    pub game: Game,
    pub player: PlayerId,
    /// Whether the token answers the position as it stood when the mail came.
    pub was_current: bool,
    /// And whether that is still the one that he has seen.
    pub(super) is_current: bool,
    /// The prompt of the newest token that the mail bore.
    pub(super) answered_prompt: u64,
    pub(super) before: Snapshot,
    pub(super) pending: Pending,
    pub(super) change: Change,
    /// Whether the private state has changed, though the record may not have.
    pub has_private_change: bool,
    pub(super) report: TurnReport,
    /// In a free game: the files that he sent, and what the judge made of his mail.
    pub(super) files: Vec<Attachment>,
    pub(super) remarks: Remarks,
    pub(super) wants_pause: bool,
    pub(super) has_asked_for_correction: bool,
    /// Whether this mail has given a sealed order, or a deployment in advance.
    pub(super) has_sealed: bool,
    /// The steps before this mail, if he has asked for the game's history.
    pub earlier_steps: Vec<Step>,
    /// Whether he is to be told what he has stored.
    pub(super) wants_stored_orders: bool,
    pub(super) queries: Vec<Query>,
    pub(super) previews: Vec<Preview>,
    pub(super) disputes: Vec<Rc<ThrowTrace>>,
    /// Those that follow the reports: about a hold, a pause, the archive and the like.
    pub(super) other_notices: PlayerNotices,
    /// His last word on publication, if he has said one.
    pub publishes: Option<bool>,
    pub memos: Vec<Memo>,
    pub warning: Option<Reason>,
    /// In a free game: the mail only passes on words and files, as a robot's would.
    pub is_only_talk: bool,
}

/// The furthest-reaching thing that the mail did.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Nothing,
    /// An acceptance or a sealed order: nobody else has anything new to answer.
    Private,
    Position,
}

/// The game as it stood when the mail came.
pub struct Snapshot {
    pub status: PublicStatus,
    pub is_paused: bool,
    /// How many orders the writer had given.
    pub turns: u32,
    /// In an umpired game, how many acts there had been.
    pub acts: usize,
}

/// The things about a game of which everybody is told when they change.
#[derive(PartialEq)]
pub struct PublicStatus {
    pub has_begun: bool,
    pub genesis: Option<Digest>,
    request: Option<u32>,
    is_held: bool,
    draw_offered_by: Option<Seat>,
}

impl PublicStatus {
    pub fn of(Game { ledger, private }: &Game) -> Self {
        Self {
            has_begun: ledger.has_begun(),
            genesis: ledger.round().genesis,
            request: ledger.request().map(|request| request.n),
            is_held: private.hold.is_some(),
            draw_offered_by: ledger.state().draw_offered_by(),
        }
    }
}

impl Session {
    /// `tokens` are the mail's, of which one at least is this player's.
    pub fn new(mut game: Game, player: PlayerId, tokens: &[Token]) -> Self {
        let his_tokens = tokens.iter().filter(|token| game.owner_of(token) == Some(player));
        let answered_prompt = his_tokens.map(|token| token.prompt).max().unwrap_or_default();
        let sealed_at = game.private.players[player].sealed_at;
        let is_current = tokens.contains(&game.current_token(player))
            || sealed_at.is_some_and(|first| (first..game.private.players[player].prompt).contains(&answered_prompt));
        let is_behind = restore::hold_if_behind(&mut game, answered_prompt);
        // His mail shows that the judge's is reaching him.
        let seat = &mut game.private.players[player];
        seat.resend_at = None;
        seat.resends = 0;
        let was_absent = seat.absence.take().is_some();
        Self {
            player,
            // Until the game begins, its invitation is all the position that it has.
            was_current: is_current || game.ledger.phase() == Phase::Inviting,
            is_current,
            answered_prompt,
            before: Snapshot {
                status: PublicStatus::of(&game),
                is_paused: game.is_paused(),
                turns: game.ledger.turns(player),
                acts: game.ledger.actions_logged(),
            },
            pending: Pending::new(Detail::Story),
            change: Change::Nothing,
            has_private_change: was_absent || is_behind,
            report: TurnReport { speaker: player, ..TurnReport::default() },
            files: Vec::new(),
            remarks: Remarks::default(),
            wants_pause: false,
            has_asked_for_correction: false,
            has_sealed: false,
            earlier_steps: Vec::new(),
            wants_stored_orders: false,
            queries: Vec::new(),
            previews: Vec::new(),
            disputes: Vec::new(),
            other_notices: if is_behind { notify::participants(&game, || Topic::Held) } else { Vec::new() },
            publishes: None,
            memos: Vec::new(),
            warning: None,
            is_only_talk: false,
            game,
        }
    }

    /// For when the judge acts for a player, with no mail of his in hand.
    pub fn on_behalf_of(game: Game, player: PlayerId) -> Self {
        let token = game.current_token(player);
        Self::new(game, player, &[token])
    }

    /// His mail came then, and his clock stood still until the judge read it.
    pub fn excuse_wait(&mut self, arrived: Timestamp, now: Timestamp) {
        let refund = self.game.private.players[self.player].clock.excuse(arrived.min(now), now);
        self.has_private_change |= refund >= NEGLIGIBLE_DELAY;
    }

    /// The refusal goes to the address on file with the current token, so a reply to it is the confirmation.
    pub fn require_current_token(&self, command: &Command) -> Result<(), Reason> {
        if self.was_current { Ok(()) } else { Err(reason!("code.old", command = command.to_string())) }
    }

    /// Whether he has asked for this, and it can be answered.
    pub fn asks(&self, query: Query) -> bool {
        self.queries.contains(&query)
    }

    pub fn has_accepted_now(&self) -> bool {
        self.report.salt.is_some()
    }

    pub fn announce(&mut self, notice: GameNotice, about: PlayerId) {
        self.other_notices.extend(notify::announce(&self.game, notice, about));
        self.has_private_change = true;
    }

    pub fn dispute(&mut self, trace: ThrowTrace) {
        if self.disputes.iter().all(|earlier| earlier.number != trace.number) {
            self.disputes.push(trace.into());
        }
    }

    pub(super) fn has_written_entries(&self) -> bool {
        !self.pending.entries.is_empty()
    }

    pub(super) fn note_change(&mut self, change: Change) {
        self.change = self.change.max(change);
    }

    /// Nothing further in this mail can be an answer to the new position.
    pub(super) fn note_unseen_position(&mut self) {
        self.change = Change::Position;
        self.is_current = false;
    }
}
