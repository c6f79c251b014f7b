//! A mail in a free game, which is read whole and not line by line.

use super::{Change, Sitting};
use crate::free::Act;
use crate::judge::Packet;
use crate::judge::dialect::NoOrders;
use crate::judge::free::{Missive, Recital, is_all_commands, take_privacy_lines};
use crate::notation::{Command, Diagnostic, MailTexts, Query, Reply};
use crate::reason::reason;
use crate::rules::Seat;

impl Sitting {
    pub fn is_prose(&self, texts: &MailTexts) -> bool {
        let ledger = &self.game.ledger;
        let is_in_play = ledger.state().rules().is_free() && ledger.has_begun() && !ledger.is_finished();
        is_in_play && !is_all_commands(texts, &self.game, self.player)
    }

    /// All of it is done, or none; but a link or a wish for privacy is carried out first, and stands.
    pub fn hear_prose(&mut self, texts: &MailTexts, done: &mut Vec<String>) -> Result<(), Box<Diagnostic>> {
        let (mut prose, asides) = take_privacy_lines(&texts.prose);
        for command in asides {
            match &command {
                Command::Company(wish) => self.keep_company(wish).map_err(Diagnostic::general)?,
                _ => self.make_private(),
            }
            done.push(command.to_string());
        }
        if let Some(hold) = &self.game.private.hold {
            return Err(Diagnostic::general(hold.reason()));
        }
        let mut has_link = false;
        if let Some((source, n, link)) = self.game.ledger.request().and_then(|_| find_link(&texts.prose)) {
            self.link(n, link).map_err(|reason| Diagnostic::at(&texts.prose, source, reason))?;
            prose = prose.replacen(source, "", 1);
            done.push(Command::Link(n, link).to_string());
            has_link = true;
        }
        let (truth, mut secret_throws) =
            self.game.truth().ok_or_else(|| Diagnostic::general(reason!("operator.secret_lost")))?;
        // A reply to the briefing will do for the first turn.
        let is_stale = truth.turn_number() > 1 && self.answered < self.game.ledger.called_at();
        // The umpire's word can show anybody any secret.
        if self.game.is_umpire(self.player) && (is_stale || self.answered < self.game.private.begun_at) {
            return Err(Diagnostic::general(reason!("code.earlier_turn")));
        }
        let Missive { acts, files, remarks, warning } =
            Missive::read(&self.game, (self.player, &truth), (texts, &prose), (is_stale, has_link))?;
        if !self.was_current && acts.iter().any(|(act, _)| matches!(act, Act::End { .. } | Act::Resign)) {
            return Err(Diagnostic::general(reason!("code.old_ending")));
        }
        self.warning = warning;
        let is_talk = |act: &Act| match act {
            Act::Note(_) | Act::Question(_) | Act::File { .. } => !self.game.is_umpire(self.player),
            Act::Orders(_) => !self.game.ledger.waits_for(self.player),
            _ => false,
        };
        self.is_only_talk = !has_link && acts.iter().all(|(act, _)| is_talk(act));
        for (act, verbatim) in &acts {
            let entered =
                self.game.enter(Seat(self.player as u8), (act, verbatim), &mut secret_throws, &mut self.minutes);
            let is_open = entered.map_err(Diagnostic::general)?;
            self.change = self.change.max(if is_open { Change::Position } else { Change::Private });
        }
        self.own_packet = Some(Packet { files, remarks, ..Packet::default() });
        Ok(())
    }

    /// Each player's share of what this mail has done in a free game; empty for any other.
    pub(super) fn packets(&self) -> Vec<Packet> {
        let wants = |enquiry| self.enquiries.contains(&enquiry);
        let recital = if wants(Query::Moves) {
            Some(Recital::History)
        } else {
            wants(Query::Board).then_some(Recital::Situation)
        };
        let mut packets = self.game.packets(self.acts, &self.news.steps, recital.map(|recital| (self.player, recital)));
        for (player, packet) in packets.iter_mut().enumerate() {
            let Some(own) = &self.own_packet else { break };
            if player == self.player {
                packet.remarks = own.remarks.clone();
                continue;
            }
            // He gets a file only with the passage that tells him of it.
            let told: Vec<_> = packet.passages.iter().map(|passage| &passage["word"]).collect();
            let is_his = |name: &str| told.iter().any(|word| word["kind"] == "file" && word["name"] == name);
            packet.files = own.files.iter().filter(|file| is_his(&file.name)).cloned().collect();
        }
        packets
    }
}

/// A hash may have been wrapped onto a line of its own.
fn find_link(prose: &str) -> Option<(&str, u32, crate::dice::Digest)> {
    let lines =
        prose.lines().filter(|line| line.trim_start().get(..5).is_some_and(|it| it.eq_ignore_ascii_case("link ")));
    lines.take(20).find_map(|line| {
        let from_here = &prose[nom::Offset::offset(prose, line)..];
        let two_lines = from_here.split_inclusive('\n').take(2).map(str::len).sum();
        [line, &from_here[..two_lines]].into_iter().find_map(|text| {
            match Reply::read(text, &NoOrders).ok()?.instructions.first()? {
                crate::notation::Instruction { command: Command::Link(n, link), source, .. } => {
                    Some((*source, *n, *link))
                }
                _ => None,
            }
        })
    })
}
