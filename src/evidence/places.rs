//! Which player a mailbox belongs to. A header's word for that is not signed; the `Invited:` mark is.

use super::Papers;
use super::cover::Cover;
use crate::notation::{Address, GameId};
use crate::record::{Entry, Invited, Transcript};

/// Each of the judge's mails about a game, with the player that it was written to.
pub struct Places<'a>(pub(super) Vec<(usize, &'a Cover)>);

impl<'a> Places<'a> {
    pub fn of(papers: &'a Papers, game: &GameId, transcript: &Transcript) -> Self {
        let lines = (0..).map_while(|index| transcript.entry(index));
        let entries: Vec<_> = lines
            .filter(|line| line.starts_with("Invited:") || line.starts_with("Replaced:"))
            .filter_map(Entry::parse)
            .collect();
        let place = |blind: &str, to: &Address| {
            entries.iter().find_map(|entry| match *entry {
                Entry::Invited { player, mark, .. } | Entry::Replaced { player, mark, .. } => {
                    (Invited::mark(blind, to) == mark).then_some(player)
                }
                _ => None,
            })
        };
        let proved: Vec<_> = papers
            .judges_mail(game)
            .filter_map(|cover| Some((place(cover.blind.as_deref()?, cover.to.as_ref()?)?, cover)))
            .collect();
        // His blind follows him to a new address, and his address tells whose a mail is that has lost its blind.
        let reader = |cover: &Cover| {
            let by_blind = proved.iter().find(|(_, known)| known.blind == cover.blind);
            by_blind.or_else(|| proved.iter().find(|(_, known)| known.to == cover.to)).map(|(player, _)| *player)
        };
        Self(papers.judges_mail(game).filter_map(|cover| Some((reader(cover)?, cover))).collect())
    }

    /// One, unless several people's mail has been put together.
    pub fn players(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|(player, _)| *player)
    }
}
