//! All that a second remembers of one game, as a file.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::dice::{CHAIN_LENGTH, Chain, Digest};
use crate::evidence::SavedCommitments;
use crate::notation::GameId;
use crate::reason::{Reason, reason};
use crate::record::{Entry, PlayerId, PublicKey};

use crate::store::atomic_file;

const FORMAT: u32 = 1;

/// Secret, and so not `Debug`.
#[derive(Serialize, Deserialize)]
pub struct GameFile {
    format: u32,
    pub player: PlayerId,
    /// By round.
    pub chains: BTreeMap<u32, Chain>,
    /// The last question that it answered, as a count of entries and their hash.
    pub answered: (u64, Digest),
}

impl GameFile {
    pub fn new(player: PlayerId, answered: (u64, Digest)) -> Self {
        Self { format: FORMAT, player, chains: BTreeMap::new(), answered }
    }

    pub fn path(folder: &Path, game: &GameId, key: PublicKey) -> PathBuf {
        folder.join(format!("{game}-{:.16}.json", key.to_string()))
    }

    pub fn pledges_in(folder: &Path) -> io::Result<Vec<SavedCommitments>> {
        let mut all = Vec::new();
        for file in fs::read_dir(folder)? {
            let path = file?.path();
            let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".json")?.split_once('-'));
            let Some((Ok(game), key)) = name.map(|(game, key)| (game.parse(), key.to_owned())) else { continue };
            let Some(Self { player, chains, .. }) = Self::read(&path)? else { continue };
            let commitments = chains.iter().map(|(round, chain)| (*round, chain.commitment())).collect();
            all.push(SavedCommitments { game, key, player, commitments });
        }
        Ok(all)
    }

    /// Refuses any commitment or link that is entered as its player's and is not of its own chains.
    /// A judge that had put in a chain of its own would never need to ask.
    pub fn check_own_entries(&self, entries: impl Iterator<Item = Entry>) -> Result<(), Reason> {
        let commitments: HashSet<_> = self.chains.values().map(Chain::commitment).collect();
        let mut known = commitments.clone();
        for entry in entries {
            let link = match entry {
                Entry::Commit { player, commitment } if player == self.player && !commitments.contains(&commitment) => {
                    return Err(reason!("second.not_my_chain"));
                }
                Entry::Link { player, link } if player == self.player => Some(link),
                Entry::Throw(throw) => throw.links.get(self.player.number()).copied(),
                _ => None,
            };
            let Some(link) = link else { continue };
            let below = std::iter::successors(Some(link), |link| Some(link.previous_link()));
            if !below.take(CHAIN_LENGTH as usize + 1).any(|link| known.contains(&link)) {
                return Err(reason!("second.not_my_link"));
            }
            known.insert(link);
        }
        Ok(())
    }

    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes?,
        };
        let file = serde_json::from_slice(&bytes).ok().filter(|file: &Self| file.format == FORMAT);
        file.map(Some)
            .ok_or_else(|| io::Error::other(format!("{} is damaged, or is for a newer galloper", path.display())))
    }

    /// On disk before the answer is given, so that a crash cannot make it forget what it has answered.
    pub fn write(&self, path: &Path) -> io::Result<()> {
        atomic_file::write(path, &serde_json::to_vec(self)?)
    }
}
