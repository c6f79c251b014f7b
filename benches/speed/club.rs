//! Games of Chessboard War by mail, played so that they last and the armies stay large.

use std::fs;
use std::path::{Path, PathBuf};

use galloper::bench::{Club, Result};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// Blows are struck once this many orders have passed with no casualty, or the game would be drawn.
const PATIENCE: usize = 40;
/// How many real games a crowd is copied from.
pub const ORIGINALS: usize = 20;

pub struct Game {
    pub id: String,
    whim: ChaCha8Rng,
    casualties: u64,
    last_blood: usize,
}

/// The configuration of a judge with a folder of its own. With no `servers`, it has Maildirs there.
pub fn configure(folder: &Path, servers: &str) -> Result<PathBuf> {
    fs::create_dir_all(folder.join("in/new"))?;
    let path = folder.join("judge.toml");
    fs::write(&path, format!("address = \"judge@club.test\"\ndata = \"data\"\n{servers}"))?;
    Ok(path)
}

/// So many games, each with so many orders played.
pub fn found(config: &Path, games: usize, orders: usize) -> Result<(Club, Vec<Game>)> {
    let mut club = Club::open(config)?;
    let mut games: Vec<_> = (0..games)
        .map(|players| club.begin(players, "chessboard-war as white").map(Game::new))
        .collect::<Result<_>>()?;
    for _ in 0..orders {
        games.iter_mut().try_for_each(|game| game.play(&mut club).map(drop))?;
    }
    Ok((club, games))
}

/// So many games at their tenth order, between so many pairs of players.
pub fn crowd(config: &Path, games: usize, pairs: usize) -> Result<(Club, Vec<Game>)> {
    let (original, played) = found(&configure(&config.with_file_name("original"), "")?, ORIGINALS, 10)?;
    fs::create_dir_all(config.with_file_name("data"))?;
    fs::copy(config.with_file_name("original/data/judge.key"), config.with_file_name("data/judge.key"))?;
    let (mut club, played) = (Club::open(config)?, played.into_iter().map(|game| game.id).collect::<Vec<_>>());
    let mut games: Vec<_> = club.copy(&original, &played, games, pairs)?.into_iter().map(Game::new).collect();
    // So that there is a report for replies to quote.
    games[0].play(&mut club)?;
    Ok((club, games))
}

/// The next order of each game, as mail that is waiting in the judge's Maildir.
pub fn post(config: &Path, club: &Club, games: &mut [Game]) -> Result<()> {
    let inbox = config.with_file_name("in").join("new");
    games.iter_mut().try_for_each(|game| Ok(fs::write(inbox.join(&game.id), game.next_order(club)?)?))
}

impl Game {
    pub fn new(id: String) -> Self {
        let whim = ChaCha8Rng::seed_from_u64(id.bytes().fold(0, |seed, byte| seed << 8 | u64::from(byte)));
        Self { id, whim, casualties: 0, last_blood: 0 }
    }

    pub fn next_order(&mut self, club: &Club) -> Result<Vec<u8>> {
        let prospects = club.prospects(&self.id)?.ok_or("a game has ended by chance; run this again")?;
        if prospects.casualties > self.casualties {
            (self.casualties, self.last_blood) = (prospects.casualties, prospects.orders);
        }
        let wants_blood = prospects.orders > self.last_blood + PATIENCE;
        // The Kings are left in peace, and the small array is left alone.
        let ranks =
            |order: &str| -> Vec<u8> { order.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect() };
        let is_fit = |order: &&String| {
            !order.contains("skirmish") && ranks(order).last().is_none_or(|rank| (3..=16).contains(rank))
        };
        let is_blow = |order: &str| order.contains('x') || order.starts_with("fire");
        let mut choice: Vec<_> = prospects.legal.iter().filter(is_fit).collect();
        if choice.iter().any(|order| is_blow(order) == wants_blood) {
            choice.retain(|order| is_blow(order) == wants_blood);
        }
        let order = choice.get(self.whim.next_u32() as usize % choice.len().max(1)).ok_or("no order is fit")?;
        club.reply(&self.id, order)
    }

    /// Gives the order's mail, and the judge's answers with their readers.
    pub fn play(&mut self, club: &mut Club) -> Result<(Vec<u8>, Answers)> {
        let order = self.next_order(club)?;
        club.judge(order.clone())?;
        Ok((order, club.collect()?))
    }
}

pub type Answers = Vec<(String, Vec<u8>)>;
