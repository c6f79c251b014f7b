//! A player's second, as in a duel: it keeps his chain for sealed dice, and gives up a link only when
//! it should.
//!
//! Link 500 would give away all before it, and a link given for one order could be spent on another.
//! So it answers only a signed request, at the end of a record that it has replayed; only for its own
//! player's order if he sent it; and never two different requests with one link.

use std::collections::BTreeMap;
use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::dice::{Chain, Digest};
use crate::evidence::{Dispatch, Papers, Testimony};
use crate::notation::Command;
use crate::reason::{Reason, reason};
use crate::record::{Audit, DiceMode, Invited, Ledger, Transcript};
use crate::rules::Detail;

const FORMAT: u32 = 1;

pub struct Second {
    folder: PathBuf,
}

/// Why it gives no answer.
#[derive(Debug)]
pub enum Balk {
    /// The mail asks nothing of a second.
    NothingAsked,
    /// The throw is for this order of its own player's, and it has no word from him that he sent it.
    Unconfirmed(String),
    Refused(Reason),
    Disk(io::Error),
}

/// What the player says that he sent.
pub struct Word<'a> {
    pub papers: &'a Papers,
    pub confirmed: &'a [String],
}

/// All that it remembers of one game. Secret, and so not `Debug`.
#[derive(Serialize, Deserialize)]
struct Notebook {
    format: u32,
    player: usize,
    /// By round.
    chains: BTreeMap<u32, Chain>,
    /// The last question that it answered, as a count of entries and their hash.
    answered: (u64, Digest),
}

impl From<io::Error> for Balk {
    fn from(error: io::Error) -> Self {
        Self::Disk(error)
    }
}

impl From<Reason> for Balk {
    fn from(reason: Reason) -> Self {
        Self::Refused(reason)
    }
}

impl Balk {
    pub fn reason(&self) -> Reason {
        match self {
            Self::NothingAsked => reason!("second.nothing_asked"),
            Self::Unconfirmed(order) => reason!("second.unconfirmed", order),
            Self::Refused(reason) => reason.clone(),
            Self::Disk(error) => reason!("second.disk", cause = error.to_string()),
        }
    }
}

impl Second {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    /// The command to send back. `fresh` is entropy, for a chain if one is wanted.
    pub fn answer(&self, dispatch: &Dispatch, word: &Word, fresh: Digest) -> Result<Command, Balk> {
        let text = dispatch.whole_record().ok_or(Balk::NothingAsked)?;
        let transcript = Transcript::of(&text);
        let (game, key) = (&dispatch.voucher.game, dispatch.voucher.key);

        DirBuilder::new().recursive(true).mode(0o700).create(&self.folder)?;
        // Two seconds at once could each give the link to a different request.
        let lock = File::open(&self.folder)?;
        lock.lock()?;
        let path = self.folder.join(format!("{game}-{:.16}.json", key.to_string()));
        let notebook = Notebook::read(&path)?;
        if notebook.as_ref().is_some_and(|notebook| notebook.player != dispatch.player) {
            return Err(reason!("second.not_my_seat").into());
        }

        let mut testimony = Testimony::new(word.papers, game, &[dispatch], false);
        let ledger = match Audit::before(&mut testimony, &transcript, Some(key), Detail::Rulings) {
            Audit { fault: Some(slip), .. } => {
                return Err(reason!("second.false_record", line = slip.line).because(slip.reason).into());
            }
            Audit { ledger, .. } => ledger.filter(|ledger| ledger.opening().game == *game).ok_or(Balk::NothingAsked)?,
        };
        let player = my_place(&ledger, dispatch)?;
        let round = ledger.round();
        let asked_at = match ledger.request() {
            Some(request) if request.links[player].is_none() => request.entries,
            None if round.wants_pledge(player) && !ledger.is_finished() => round.committed_at,
            _ => return Err(Balk::NothingAsked),
        };
        let question = (asked_at, transcript.head(asked_at).unwrap_or_default());

        let mut notebook = match notebook {
            Some(notebook) => notebook,
            None if ledger.has_begun() || ledger.request().is_some() => {
                return Err(reason!("second.no_chain", game).into());
            }
            None => Notebook { format: FORMAT, player, chains: BTreeMap::new(), answered: question },
        };
        // Whatever it last answered must be in this record. Then no link can serve two requests.
        let (entries, head) = std::mem::replace(&mut notebook.answered, question);
        if asked_at < entries {
            return Err(reason!("second.out_of_date").into());
        } else if transcript.head(entries) != Some(head) {
            return Err(reason!("second.other_history").into());
        }

        let command = match ledger.request() {
            None => {
                Command::Commit(notebook.chains.entry(round.number).or_insert_with(|| Chain::new(fresh)).commitment())
            }
            Some(request) => {
                let chain = notebook
                    .chains
                    .get(&round.number)
                    .filter(|chain| round.pledges[player] == Some(chain.commitment()));
                let link =
                    chain.and_then(|chain| chain.link(request.n)).ok_or_else(|| reason!("second.not_my_chain"))?;
                if asked_at > entries {
                    require_sent(&ledger, player, &testimony, word.confirmed)?;
                }
                Command::Link(request.n, link)
            }
        };
        notebook.write(&path)?;
        Ok(command)
    }
}

/// The header says which player the mail is to; the signed mark proves it.
fn my_place(ledger: &Ledger, dispatch: &Dispatch) -> Result<usize, Balk> {
    match ledger.opening().invited.get(dispatch.player) {
        _ if ledger.opening().dice != DiceMode::Sealed => Err(Balk::NothingAsked),
        Some(invited) if *invited == Invited::new(invited.camp, &dispatch.blind, &dispatch.to) => Ok(dispatch.player),
        _ => Err(reason!("second.not_my_seat").into()),
    }
}

fn require_sent(ledger: &Ledger, player: usize, testimony: &Testimony, confirmed: &[String]) -> Result<(), Balk> {
    let orders = ledger.request().map(|request| request.orders()).unwrap_or_default();
    for (seat, order) in orders.into_iter().filter(|(seat, _)| ledger.player_at(*seat) == Some(player)) {
        let was_sent =
            testimony.orders.iter().rfind(|(given_by, _)| *given_by == seat).is_some_and(|(_, was_sent)| *was_sent);
        if !was_sent
            && !confirmed.iter().any(|typed| ledger.table().spell(seat, typed).is_ok_and(|typed| typed == order))
        {
            return Err(Balk::Unconfirmed(order.to_owned()));
        }
    }
    Ok(())
}

impl Notebook {
    fn read(path: &Path) -> io::Result<Option<Self>> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes?,
        };
        let notebook = serde_json::from_slice(&bytes).ok().filter(|notebook: &Self| notebook.format == FORMAT);
        notebook
            .map(Some)
            .ok_or_else(|| io::Error::other(format!("{} is damaged, or is for a newer galloper", path.display())))
    }

    /// On disk before the answer is given, so that a crash cannot make it forget what it has answered.
    fn write(&self, path: &Path) -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&serde_json::to_vec(self)?)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        File::open(folder)?.sync_all()
    }
}
