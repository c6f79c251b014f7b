//! `audit`, beside the bare hashing, ChaCha20 and signature checks of the same records.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use ed25519_dalek::{Signature, VerifyingKey};
use galloper::bench::Result;
use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

use crate::adjudicate::repeated;
use crate::meter::{Cost, GALLOPER, heading, measure, time_on_a_core, verdict};

const ROUNDS: usize = 9;
/// Enough that a run takes half a second or so.
const SIGNATURES: usize = 10_000;

/// What no audit can do without, already taken out of a record's text.
#[derive(Default)]
struct BareChecks {
    key: [u8; 32],
    entries: Vec<String>,
    signed: Vec<(String, Signature)>,
    links: Vec<String>,
    /// The text of each throw's seed, and its number of dice.
    throws: Vec<(String, usize)>,
}

pub fn run(_: &Path) -> Result<()> {
    let mut records = Vec::new();
    for game in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/archive"))? {
        let folder = game?.path();
        if folder.join("record.txt").exists() {
            records.push(folder);
        }
    }
    records.sort();
    heading(&["Record", "One core", "Bare checks", "Ratio", "Goal: 2", "Times faster on two cores", "Goal: 1.7"]);
    for folder in records {
        let file = [folder.join("record.txt").display().to_string()];
        let checks = BareChecks::of(&fs::read_to_string(&file[0])?)?;
        let times = SIGNATURES / checks.signed.len();
        let words: Vec<_> = ["audit"].into_iter().chain(repeated(&file, times)).collect();
        let mut one = Cost::UNKNOWN;
        let mut two = Cost::UNKNOWN;
        let mut bare = f64::MAX;
        for _ in 0..ROUNDS {
            one = one.least(measure(1, GALLOPER, &words)?.0);
            two = two.least(measure(2, GALLOPER, &words)?.0);
            let start = time_on_a_core("/proc/thread-self".as_ref())?;
            for _ in 0..times {
                checks.run()?;
            }
            bare = bare.min(time_on_a_core("/proc/thread-self".as_ref())? - start);
        }
        let ratio = one.cpu / bare;
        let gain = one.wall / two.wall;
        let [ours, bare] = [one.cpu, bare].map(|seconds| seconds * 1e3 / times as f64);
        println!(
            "| {} | {ours:.2} ms | {bare:.2} ms | {ratio:.2} | {} | {gain:.2} | {} |",
            folder.file_name().unwrap_or_default().display(),
            verdict(ratio <= 2.0),
            verdict(gain >= 1.7)
        );
    }
    Ok(())
}

impl BareChecks {
    fn of(record: &str) -> Result<Self> {
        let mut checks = Self::default();
        let mut game = "";
        let mut genesis = "";
        let unfolded = record.replace("\n  ", " ");
        for (count, entry) in unfolded.lines().filter(|line| !line.starts_with('#')).enumerate() {
            match entry.split(' ').collect::<Vec<_>>()[..] {
                ["Game:", id] => game = id,
                ["Key:", key] => hex::decode_to_slice(key, &mut checks.key)?,
                ["Genesis:", hash] => genesis = hash,
                ["Signed:", head, r, s] => {
                    let signature = Signature::from_slice(&hex::decode(format!("{r}{s}"))?)?;
                    checks.signed.push((format!("galloper/1 head {game} {count} {head}"), signature));
                }
                ["Throw:", n, ..] => {
                    let mut parts = entry.split(" link ");
                    let dice =
                        parts.next().unwrap_or_default().split(' ').skip(2).filter(|word| !word.starts_with('d'));
                    let links: Vec<_> = parts.map(str::to_owned).collect();
                    checks.throws.push((format!("galloper/1 throw {genesis} {n} {}", links.join(" ")), dice.count()));
                    checks.links.extend(links);
                }
                _ => {}
            }
            checks.entries.push(format!(" {entry}"));
        }
        Ok(checks)
    }

    fn run(&self) -> Result<()> {
        let mut head = [b'0'; 64];
        for entry in &self.entries {
            hex::encode_to_slice(Sha256::new().chain_update(head).chain_update(entry).finalize(), &mut head)?;
        }
        black_box(head);
        for link in &self.links {
            black_box(Sha256::digest(link));
        }
        for (seed, dice) in &self.throws {
            let mut stream = ChaCha20Rng::from_seed(Sha256::digest(seed).into());
            for _ in 0..dice.div_ceil(4) {
                black_box(stream.next_u32());
            }
        }
        let key = VerifyingKey::from_bytes(&self.key)?;
        for (statement, signature) in &self.signed {
            key.verify_strict(statement.as_bytes(), signature)?;
        }
        Ok(())
    }
}
