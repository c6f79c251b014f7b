//! Orders a second in games that the bot has fought, beside the plies a second of `pgn-extract`.

use std::fs;
use std::path::Path;

use cozy_chess::util::display_san_move;
use cozy_chess::{Board, GameStatus};
use galloper::bench::{Result, bot_game};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::meter::{Cost, GALLOPER, heading, measure, verdict};

const GAMES: usize = 200;
/// How often each game is adjudicated in one run, so that the run is long enough to time.
const REPEATS: usize = 80;
const CHESS_GAMES: usize = 1_200;
const MOST_PLIES: usize = 500;
const ROUNDS: usize = 5;
const PGN_EXTRACT: &str = "/usr/games/pgn-extract";
/// Orders a second, for each ply a second.
const GOAL: f64 = 2.0;

/// Each game's name, and the start of its files.
const OPENINGS: [(&str, &str); 2] = [
    ("Chessboard War, full armies", "Rules: chessboard-war\n\ndeploy arthur\ndeploy modred\n"),
    ("Battle", "Rules: battle\n\n"),
];

pub fn run(folder: &Path) -> Result<()> {
    let (pgn, plies) = chess_games(CHESS_GAMES);
    let chess = folder.join("chess.pgn").display().to_string();
    fs::write(&chess, pgn)?;
    // The file is read twice.
    let chess_arguments = ["-r", "--quiet", &chess, &chess];
    let plies = 2 * plies;

    heading(&["Game", "Orders a second", "`pgn-extract`, plies a second", "Ratio", &format!("Goal: {GOAL}")]);
    for (index, (name, opening)) in OPENINGS.iter().enumerate() {
        let mut files = Vec::new();
        for seed in 0..GAMES {
            let path = folder.join(format!("{index}-{seed}.txt"));
            fs::write(&path, bot_game(format!("Seed: {seed}\n{opening}"))?)?;
            files.push(path.display().to_string());
        }
        let arguments: Vec<_> = ["adjudicate", "--json"].into_iter().chain(repeated(&files, REPEATS)).collect();
        let mut our_cost = Cost::UNKNOWN;
        let mut their_cost = Cost::UNKNOWN;
        let mut orders = 0;
        for _ in 0..ROUNDS {
            let (cost, printed) = measure(1, GALLOPER, &arguments)?;
            our_cost = our_cost.least(cost);
            orders = orders_in(&printed)?;
            let (cost, complaints) = measure(1, PGN_EXTRACT, &chess_arguments)?;
            if !complaints.is_empty() {
                return Err(format!("pgn-extract says {complaints:.500}").into());
            }
            their_cost = their_cost.least(cost);
        }
        let ours = orders as f64 / our_cost.cpu / 1e6;
        let theirs = plies as f64 / their_cost.cpu / 1e6;
        let ratio = ours / theirs;
        println!("| {name} | {ours:.2} million | {theirs:.2} million | {ratio:.1} | {} |", verdict(ratio >= GOAL));
    }
    Ok(())
}

/// A file that is named again is read and played again.
pub fn repeated(files: &[String], times: usize) -> impl Iterator<Item = &str> {
    files.iter().map(String::as_str).cycle().take(times * files.len())
}

fn orders_in(printed: &str) -> Result<u64> {
    let orders = |line| Ok(serde_json::from_str::<serde_json::Value>(line)?["orders"].as_u64().ok_or(line)?);
    printed.lines().map(orders).sum()
}

/// Random games as PGN, and how many plies they have.
fn chess_games(games: usize) -> (String, usize) {
    let mut pgn = String::new();
    let mut plies = 0;
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..games {
        let mut board = Board::default();
        let mut text = String::new();
        for ply in 0..MOST_PLIES {
            if board.status() != GameStatus::Ongoing {
                break;
            }
            let mut moves = Vec::new();
            board.generate_moves(|more| {
                moves.extend(more);
                false
            });
            let chosen = moves[random.next_u32() as usize % moves.len()];
            let number = if ply % 2 == 0 { format!("{}. ", ply / 2 + 1) } else { String::new() };
            text += &format!("{number}{}{}", display_san_move(&board, chosen), if ply % 10 == 9 { '\n' } else { ' ' });
            board.play(chosen);
            plies += 1;
        }
        let result = match (board.status(), board.side_to_move()) {
            (GameStatus::Won, cozy_chess::Color::Black) => "1-0",
            (GameStatus::Won, cozy_chess::Color::White) => "0-1",
            (GameStatus::Drawn, _) => "1/2-1/2",
            (GameStatus::Ongoing, _) => "*",
        };
        pgn += &format!("[Result \"{result}\"]\n\n{text}{result}\n\n");
    }
    (pgn, plies)
}
