//! The state of one mail's dispatch: what its commands have done so far, and those that are put off until the end.

use std::mem::discriminant;

use super::credentials::Credentials;
use crate::judge::outputs::{ChangedGame, Effects, Topic};
use crate::judge::session::Session;
use crate::judge::state::{Game, IdleMail};
use crate::notation::{AccountCommand, CompetitionCommand, Diagnostic, GameId, Instruction, SocialCommand};
use crate::reason::{Reason, reason};
use crate::record::PlayerId;

#[derive(Default)]
pub struct Dispatch {
    pub effects: Effects,
    /// These three are as [`Credentials`] has them.
    pub session: Option<Session>,
    pub token_refusal: Option<Reason>,
    pub dead_seat: Option<(Game, PlayerId)>,
    /// The game that a mail without its token seems to be for, and the writer's place in it.
    pub meant_for: Option<(Game, PlayerId)>,
    pub opened: Vec<ChangedGame>,
    /// The session's game again, with sealed dice.
    pub reopened: Option<ChangedGame>,
    pub deferred: DeferredCommands,
    /// For the writer.
    pub answers: Vec<Topic>,
    pub disputes: usize,
    /// Every command as it was read, or the line that could not be.
    pub read: Vec<String>,
    pub idle_mail: Option<IdleMail>,
}

/// Carried out in this order once the session is closed, for they may reach into any game.
#[derive(Default)]
pub struct DeferredCommands {
    pub social: Vec<SocialCommand>,
    pub account: Vec<AccountCommand>,
    pub competition: Vec<CompetitionCommand>,
}

impl Dispatch {
    pub fn new(Credentials { session, token_refusal, dead_seat, .. }: Credentials) -> Self {
        Self { session, token_refusal, dead_seat, ..Self::default() }
    }

    /// A question asked twice is answered once.
    pub fn answer(&mut self, topic: Topic) {
        self.answers.retain(|earlier| match (earlier, &topic) {
            (Topic::Rules(earlier), Topic::Rules(asked)) => earlier.map(|set| set.name) != asked.map(|set| set.name),
            _ => discriminant(earlier) != discriminant(&topic),
        });
        self.answers.push(topic);
    }

    /// However many pages are asked for, they go in one letter.
    pub fn answer_with_help_page(&mut self, page: &'static str) {
        let earlier = self.answers.iter().find_map(|answer| match answer {
            Topic::HelpOn(pages) => Some(pages.clone()),
            _ => None,
        });
        let mut pages = earlier.unwrap_or_default();
        pages.retain(|earlier| *earlier != page);
        pages.push(page);
        self.answer(Topic::HelpOn(pages));
    }

    pub fn refuse(&mut self, diagnostic: Box<Diagnostic>, done: &[Instruction], undone: &[Instruction]) {
        let spell = |instructions: &[Instruction]| instructions.iter().map(|one| one.command.to_string()).collect();
        self.answers.push(Topic::Refusal { diagnostic, done: spell(done), undone: spell(undone) });
    }

    /// The refusal, if the mail was for a game whose token is no longer good. It will carry a fresh one.
    pub fn refuse_dead_token(&mut self, named: Option<&GameId>) -> Option<Reason> {
        self.meant_for = self.dead_seat.take_if(|(game, _)| named.is_none_or(|id| id == game.id()));
        self.meant_for.is_some().then(|| reason!("code.dead"))
    }
}
