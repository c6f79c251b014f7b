//! Games of Chessboard War by mail, played so that they last and the armies stay large.

use std::fs;
use std::path::{Path, PathBuf};

use galloper::bench::{self, GameId, Result};
use galloper::testing::{Club, Letter};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// Blows are struck once this many orders have passed with no casualty, or the game would be drawn.
const PATIENCE: usize = 40;
/// How many real games the copies are made from.
pub const ORIGINALS: usize = 20;

pub struct Game {
    pub id: GameId,
    rng: ChaCha8Rng,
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
pub fn play_games(config: &Path, games: usize, orders: usize) -> Result<(Club, Vec<Game>)> {
    let club = Club::open(config)?;
    let mut games: Vec<_> = (0..games)
        .map(|pair| bench::begin(&club, pair, "chessboard-war as white").map(Game::new))
        .collect::<Result<_>>()?;
    for _ in 0..orders {
        for game in games.iter_mut() {
            game.play(&club)?;
        }
    }
    Ok((club, games))
}

/// So many games at their tenth order, between so many pairs of players.
pub fn copy_many(config: &Path, games: usize, pairs: usize) -> Result<(Club, Vec<Game>)> {
    let (original, played) = play_games(&configure(&config.with_file_name("original"), "")?, ORIGINALS, 10)?;
    fs::create_dir_all(config.with_file_name("data"))?;
    fs::copy(config.with_file_name("original/data/judge.key"), config.with_file_name("data/judge.key"))?;
    let club = Club::open(config)?;
    let played = played.into_iter().map(|game| game.id).collect::<Vec<_>>();
    let mut games: Vec<_> =
        bench::copy_games(&club, &original, &played, games, pairs)?.into_iter().map(Game::new).collect();
    // So that there is a report for replies to quote.
    games[0].play(&club)?;
    Ok((club, games))
}

/// The next order of each game, as mail that is waiting in the judge's Maildir.
pub fn post(config: &Path, club: &Club, games: &mut [Game]) -> Result<()> {
    let inbox = config.with_file_name("in").join("new");
    for game in games {
        fs::write(inbox.join(game.id.as_str()), game.next_order(club)?)?;
    }
    Ok(())
}

impl Game {
    pub fn new(id: GameId) -> Self {
        let rng = ChaCha8Rng::seed_from_u64(id.as_str().bytes().fold(0, |seed, byte| seed << 8 | u64::from(byte)));
        Self { id, rng, casualties: 0, last_blood: 0 }
    }

    pub fn next_order(&mut self, club: &Club) -> Result<Vec<u8>> {
        let choices = bench::choices(club, &self.id).ok_or("a game has ended by chance; run this again")?;
        if choices.casualties > self.casualties {
            self.casualties = choices.casualties;
            self.last_blood = choices.orders;
        }
        let wants_blood = choices.orders > self.last_blood + PATIENCE;
        // The Kings are left in peace, and the small array is left alone.
        let ranks =
            |order: &str| -> Vec<u8> { order.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect() };
        let is_fit = |order: &&String| {
            !order.contains("skirmish") && ranks(order).last().is_none_or(|rank| (3..=16).contains(rank))
        };
        let is_blow = |order: &str| order.contains('x') || order.starts_with("fire");
        let mut choice: Vec<_> = choices.legal.iter().filter(is_fit).collect();
        if choice.iter().any(|order| is_blow(order) == wants_blood) {
            choice.retain(|order| is_blow(order) == wants_blood);
        }
        let order = choice.get(self.rng.next_u32() as usize % choice.len().max(1)).ok_or("no order is fit")?;
        Ok(bench::awaited_mail(club, &self.id, order)?.to_bytes())
    }

    /// Gives the order's mail, and the judge's answers.
    pub fn play(&mut self, club: &Club) -> Result<(Vec<u8>, Vec<Letter>)> {
        let order = self.next_order(club)?;
        club.post(&order);
        Ok((order, bench::unrefused(club.collect())?))
    }
}
