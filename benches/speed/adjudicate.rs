//! Orders a second, beside the plies a second of `pgn-extract`.

use std::fs;
use std::path::Path;

use cozy_chess::util::display_san_move;
use cozy_chess::{Board, GameStatus};
use galloper::bench::{Result, random_game};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::meter::{Cost, GALLOPER, heading, measure, verdict};

const GAMES: usize = 200;
const MOST_ORDERS: usize = 500;
const ROUNDS: usize = 5;
const PGN_EXTRACT: &str = "/usr/games/pgn-extract";

/// Each game's name, and the start of its files.
pub const OPENINGS: [(&str, &str); 2] = [
    ("Chessboard War, full armies", "Rules: chessboard-war\n\ndeploy arthur\ndeploy modred\n"),
    ("Battle", "Rules: battle\n\n"),
];

pub fn run(folder: &Path) -> Result<()> {
    let (pgn, plies) = chess_games(6 * GAMES);
    let chess = folder.join("chess.pgn").display().to_string();
    fs::write(&chess, pgn)?;
    let chess_words = ["-r", "--quiet", &chess, &chess];

    heading(&["Game", "Orders a second", "`pgn-extract`, plies a second", "Ratio", "Goal: 3"]);
    for (index, (name, opening)) in OPENINGS.iter().enumerate() {
        let mut files = Vec::new();
        for seed in 0..GAMES {
            let path = folder.join(format!("{index}-{seed}.txt"));
            fs::write(&path, random_game(format!("Seed: {seed}\n{opening}"), MOST_ORDERS)?)?;
            files.push(path.display().to_string());
        }
        let words: Vec<_> = ["adjudicate", "--json"].into_iter().chain(repeated(&files, 40)).collect();
        let (mut ours, mut theirs, mut orders) = (Cost::UNKNOWN, Cost::UNKNOWN, 0);
        for _ in 0..ROUNDS {
            let (cost, printed) = measure(1, GALLOPER, &words)?;
            (ours, orders) = (ours.least(cost), orders_in(&printed)?);
            let (cost, complaints) = measure(1, PGN_EXTRACT, &chess_words)?;
            if !complaints.is_empty() {
                return Err(format!("pgn-extract says {complaints:.500}").into());
            }
            theirs = theirs.least(cost);
        }
        let (ours, theirs) = (orders as f64 / ours.cpu / 1e6, 2.0 * plies as f64 / theirs.cpu / 1e6);
        let ratio = ours / theirs;
        println!("| {name} | {ours:.2} million | {theirs:.2} million | {ratio:.1} | {} |", verdict(ratio >= 3.0));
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

/// As PGN, and how many plies they have.
fn chess_games(games: usize) -> (String, usize) {
    let (mut pgn, mut plies, mut whim) = (String::new(), 0, ChaCha8Rng::seed_from_u64(0));
    for _ in 0..games {
        let (mut board, mut text) = (Board::default(), String::new());
        for ply in 0..MOST_ORDERS {
            if board.status() != GameStatus::Ongoing {
                break;
            }
            let mut moves = Vec::new();
            board.generate_moves(|more| {
                moves.extend(more);
                false
            });
            let chosen = moves[whim.next_u32() as usize % moves.len()];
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
