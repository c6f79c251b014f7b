//! A dishonest judge. It has the real signing key, so whatever it writes is well signed.

use std::fs;

use ed25519_dalek::{Signer, SigningKey};
use sha2::{Digest, Sha256};

use super::maildir_judge::Club;

pub fn sha(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

pub struct Forgery {
    pub entries: Vec<String>,
    key: SigningKey,
}

impl Forgery {
    pub fn of(club: &Club, record: &str) -> Self {
        let secret = fs::read_to_string(club.path("data/judge.key")).unwrap();
        let secret = hex::decode(secret.split_whitespace().last().unwrap()).unwrap();
        let entries = record.replace("\n  ", " ").lines().map(str::to_owned).collect();
        Self { entries, key: SigningKey::from_bytes(&secret.try_into().unwrap()) }
    }

    #[track_caller]
    pub fn find(&self, start: &str) -> usize {
        self.entries.iter().position(|entry| entry.starts_with(start)).unwrap_or_else(|| panic!("no {start:?}"))
    }

    pub fn entry(&mut self, start: &str) -> &mut String {
        let index = self.find(start);
        &mut self.entries[index]
    }

    pub fn last_word(&self, start: &str) -> String {
        self.entries[self.find(start)].rsplit(' ').next().unwrap().to_owned()
    }

    /// Drops all that follows the first signature after an entry.
    pub fn stop_after(&mut self, start: &str) {
        let from = self.find(start);
        let signature = self.entries[from..].iter().position(|entry| entry.starts_with("Signed:")).unwrap();
        self.entries.truncate(from + signature + 1);
    }

    /// Makes the genesis fit a changed commitment or salt, and stops there.
    pub fn start_afresh(&mut self) {
        let parts = ["Game:", "Commitment:", "Salt: 1", "Salt: 2"].map(|start| self.last_word(start));
        *self.entry("Genesis:") = format!("Genesis: {}", sha(&format!("galloper/1 genesis {}", parts.join(" "))));
        self.stop_after("Genesis:");
    }

    /// One entry to a line, with every head and signature made anew.
    pub fn signed(&self) -> String {
        let game = self.last_word("Game:");
        let mut head = sha("galloper/1 record");
        let mut record = String::new();
        for (count, entry) in self.entries.iter().enumerate() {
            let entry = if entry.starts_with("Signed:") {
                let signature = self.key.sign(format!("galloper/1 head {game} {count} {head}").as_bytes());
                format!("Signed: {head} {} {}", hex::encode(signature.r_bytes()), hex::encode(signature.s_bytes()))
            } else {
                entry.clone()
            };
            head = sha(&format!("{head} {entry}"));
            record += &(entry + "\n");
        }
        record
    }
}
