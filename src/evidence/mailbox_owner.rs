//! Which player a mailbox belongs to. A header's word for that is not signed; the `Invited:` mark is.

use super::mail_summary::MailSummary;
use super::player_evidence::PlayerEvidence;
use crate::notation::{Address, GameId};
use crate::record::{Entry, Invited, PlayerId, Transcript};

/// Each of the judge's mails about a game, with the player that it was written to.
pub struct Recipients<'a>(pub(super) Vec<(PlayerId, &'a MailSummary)>);

impl<'a> Recipients<'a> {
    pub fn of(evidence: &'a PlayerEvidence, game: &GameId, transcript: &Transcript) -> Self {
        let lines = (0..).map_while(|index| transcript.entry(index));
        let entries: Vec<_> = lines
            .filter(|line| line.starts_with("Invited:") || line.starts_with("Replaced:"))
            .filter_map(Entry::parse)
            .collect();
        let player_marked = |blind: &str, to: &Address| {
            entries.iter().find_map(|entry| match *entry {
                Entry::Invited { player, mark, .. } | Entry::Replaced { player, mark, .. } => {
                    (Invited::mark(blind, to) == mark).then_some(player)
                }
                _ => None,
            })
        };
        let proved: Vec<_> = evidence
            .claimed_judge_mails(game)
            .filter_map(|mail| Some((player_marked(mail.blind.as_deref()?, mail.to.as_ref()?)?, mail)))
            .collect();
        // His blind follows him to a new address, and his address tells whose a mail is that has lost its blind.
        let reader = |mail: &MailSummary| {
            let by_blind = proved.iter().find(|(_, known)| known.blind == mail.blind);
            by_blind.or_else(|| proved.iter().find(|(_, known)| known.to == mail.to)).map(|(player, _)| *player)
        };
        Self(evidence.claimed_judge_mails(game).filter_map(|mail| Some((reader(mail)?, mail))).collect())
    }

    /// One, unless several people's mail has been put together.
    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.0.iter().map(|(player, _)| *player)
    }
}
