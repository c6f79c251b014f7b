//! A player's second, as in a duel: it keeps his chain for sealed dice, and gives up a link only when
//! it should.
//!
//! Link 500 would give away all before it, and a link given for one order could be spent on another.
//! So it answers only a signed request, at the end of a record that it has replayed; only if its player
//! sent the orders that are entered as his; and never two different requests with one link.

mod game_file;

use std::fs::{DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use self::game_file::GameFile;
use crate::dice::{Chain, Digest};
use crate::evidence::{JudgeMail, PlayerEvidence, SavedCommitments, SentMailWitness};
use crate::notation::Command;
use crate::reason::{Reason, reason};
use crate::record::{Audit, DiceMode, Entry, Invited, Transcript};
use crate::rules::Detail;

pub struct Second {
    folder: PathBuf,
}

/// Why it gives no answer.
#[derive(Debug)]
pub enum NoAnswer {
    /// The mail asks nothing of a second.
    NothingAsked,
    /// It has answered a later mail, which is no cause for alarm.
    OutOfDate,
    /// These orders are entered as its own player's, and it has no word from him that he sent them.
    Unconfirmed(Vec<String>),
    Refused(Reason),
    Disk(io::Error),
}

/// What the player says that he sent.
pub struct SentOrders<'a> {
    pub evidence: &'a PlayerEvidence,
    pub confirmed: &'a [String],
}

impl From<io::Error> for NoAnswer {
    fn from(error: io::Error) -> Self {
        Self::Disk(error)
    }
}

impl From<Reason> for NoAnswer {
    fn from(reason: Reason) -> Self {
        Self::Refused(reason)
    }
}

impl NoAnswer {
    pub fn reason(&self) -> Reason {
        match self {
            Self::NothingAsked => reason!("second.nothing_asked"),
            Self::OutOfDate => reason!("second.out_of_date"),
            Self::Unconfirmed(orders) => reason!("second.unconfirmed", orders),
            Self::Refused(reason) => reason.clone(),
            Self::Disk(error) => reason!("second.disk", cause = error.to_string()),
        }
    }
}

impl Second {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    /// The commitments that it has made, for an audit to hold against a record.
    pub fn pledges(&self) -> io::Result<Vec<SavedCommitments>> {
        GameFile::pledges_in(&self.folder)
    }

    /// The command to send back. `fresh` is entropy, for a chain if one is wanted.
    ///
    /// Any of the judge's mails may be given: one that asks nothing is still searched for a false entry.
    pub fn answer(&self, dispatch: &JudgeMail, sent: &SentOrders, fresh: Digest) -> Result<Command, NoAnswer> {
        let game = &dispatch.game_receipt.game;
        let key = dispatch.game_receipt.key;
        let player = dispatch.player;
        DirBuilder::new().recursive(true).mode(0o700).create(&self.folder)?;
        // Two seconds at once could each give the link to a different request.
        let lock = File::open(&self.folder)?;
        lock.lock()?;
        let path = GameFile::path(&self.folder, game, key);
        let file = GameFile::read(&path)?;
        if file.as_ref().is_some_and(|file| file.player != player) {
            return Err(reason!("second.not_my_seat").into());
        }

        let text = dispatch.whole_record();
        let transcript = Transcript::of(text.as_deref().unwrap_or_default());
        let attached = (0..).map_while(|index| transcript.entry(index));
        let mut told = dispatch.entries.iter().map(String::as_str).chain(attached).filter_map(Entry::parse);
        match &file {
            Some(file) => file.check_own_entries(told)?,
            None if told.any(|entry| matches!(entry, Entry::Commit { player: whose, .. } if whose == player)) => {
                return Err(reason!("second.no_chain", game).into());
            }
            None => {}
        }
        text.as_ref().ok_or(NoAnswer::NothingAsked)?;

        let since = file.as_ref().map_or(0, |file| file.answered.0);
        let mut witness =
            SentMailWitness::for_second(sent.evidence, (game, dispatch.from.as_ref()), player, since, sent.confirmed);
        let ledger = match Audit::with_witness(&mut witness, &transcript, Some(key), Detail::Rulings) {
            Audit { error: Some(diagnostic), .. } => {
                return Err(reason!("second.false_record", line = diagnostic.line).because(diagnostic.reason).into());
            }
            Audit { ledger, .. } => {
                ledger.filter(|ledger| ledger.opening().game == *game).ok_or(NoAnswer::NothingAsked)?
            }
        };
        if ledger.opening().dice != DiceMode::Sealed {
            return Err(NoAnswer::NothingAsked);
        }
        // The player must be left holding the judge's signature on what his link was given for.
        if ledger.receipt() != Some(dispatch.game_receipt.receipt) {
            return Err(reason!("second.other_receipt").into());
        }
        let invited = *ledger.opening().invited.get(player.index()).ok_or_else(|| reason!("second.not_my_seat"))?;
        let round = ledger.round();
        let asked_at = match ledger.request() {
            Some(request) if request.links[player].is_none() => request.entries,
            None if round.wants_pledge(player) && !ledger.is_finished() => round.committed_at,
            _ => return Err(NoAnswer::NothingAsked),
        };
        let question = (asked_at, transcript.head(asked_at).unwrap_or_default());

        let mut file = match file {
            Some(file) => file,
            // The mark proves the header's word for which player he is. It is wanted only once, for he may move.
            None if invited == Invited::new(invited.camp, &dispatch.blind, &dispatch.to) => {
                GameFile::new(player, question)
            }
            None => return Err(reason!("second.not_invited").into()),
        };
        // Whatever it last answered must be in this record. Then no link can serve two requests.
        let (entries, head) = std::mem::replace(&mut file.answered, question);
        if asked_at < entries {
            return Err(NoAnswer::OutOfDate);
        } else if transcript.head(entries) != Some(head) {
            return Err(reason!("second.other_history").into());
        } else if !witness.findings.missing.is_empty() {
            return Err(NoAnswer::Unconfirmed(witness.findings.missing));
        }

        let command = match ledger.request() {
            None => Command::Commit(file.chains.entry(round.number).or_insert_with(|| Chain::new(fresh)).commitment()),
            Some(request) => {
                let chain = file.chains.get(&round.number);
                let chain = chain.filter(|chain| round.pledges[player] == Some(chain.commitment()));
                let link =
                    chain.and_then(|chain| chain.link(request.n)).ok_or_else(|| reason!("second.not_my_chain"))?;
                Command::Link(request.n, link)
            }
        };
        file.write(&path)?;
        Ok(command)
    }
}
