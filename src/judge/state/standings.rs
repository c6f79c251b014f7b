//! A tournament's standings as anybody may see them: names, and never an address.

use serde::{Deserialize, Serialize};

use super::rating::Score;
use super::tournament::{Tournament, TournamentStage};
use crate::notation::{Address, GameId, TournamentFormat};

#[derive(Serialize, Deserialize)]
pub struct Standings {
    pub id: GameId,
    #[serde(flatten)]
    pub format: TournamentFormat,
    pub state: Progress,
    pub organiser: Option<String>,
    /// The leader first.
    pub rows: Vec<StandingsRow>,
    pub games: Vec<StandingsGame>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Progress {
    Entering,
    Playing,
    Finished,
    Cancelled,
}

#[derive(Serialize, Deserialize)]
pub struct StandingsRow {
    pub place: usize,
    pub name: Option<String>,
    pub points: f64,
    /// Sonneborn-Berger: the points of each opponent, times what was scored against him.
    pub tie_break: f64,
    pub played: usize,
    pub is_reader: bool,
}

#[derive(Serialize, Deserialize)]
pub struct StandingsGame {
    pub game: GameId,
    /// Two of the rows, in the order of the game's sides.
    pub players: [usize; 2],
    pub points: Option<[f64; 2]>,
}

impl Standings {
    pub fn of(tournament: &Tournament, reader: Option<&Address>) -> Self {
        let field = 0..tournament.entrants.len();
        // Each entrant's opponents, and what he scored against them.
        let mut results = vec![Vec::new(); field.len()];
        for pairing in tournament.pairings() {
            for (side, score) in pairing.scores.iter().flatten().enumerate() {
                results[pairing.players[side]].push((pairing.players[1 - side], score.points()));
            }
        }
        // All are multiples of a quarter, and so exact.
        let sum = |entrant: usize, weight: &dyn Fn(usize) -> f64| {
            results[entrant].iter().fold(0.0, |sum, (opponent, points)| sum + weight(*opponent) * points)
        };
        let points = |entrant| sum(entrant, &|_| 1.0);
        let points_and_tie_break = |entrant| (points(entrant), sum(entrant, &points));
        let points_against_equals =
            |entrant| sum(entrant, &|other| f64::from(points_and_tie_break(other) == points_and_tie_break(entrant)));
        let ranks: Vec<_> =
            field.clone().map(|entrant| (points_and_tie_break(entrant), points_against_equals(entrant))).collect();
        let place = |entrant: usize| 1 + ranks.iter().filter(|other| **other > ranks[entrant]).count();

        let mut order: Vec<_> = field.collect();
        order.sort_by_key(|entrant| place(*entrant));
        let rows = order.iter().map(|&entrant| StandingsRow {
            place: place(entrant),
            name: tournament.entrants[entrant].name.clone(),
            points: points(entrant),
            tie_break: points_and_tie_break(entrant).1,
            played: results[entrant].len(),
            is_reader: reader.is_some_and(|reader| tournament.entrants[entrant].is(reader)),
        });
        let row_of = |entrant| order.iter().position(|other| *other == entrant).unwrap_or_default();
        let games = tournament.pairings().iter().map(|pairing| StandingsGame {
            game: pairing.game.clone(),
            players: pairing.players.map(row_of),
            points: pairing.scores.map(|scores| scores.map(Score::points)),
        });
        Self {
            id: tournament.id.clone(),
            format: tournament.format.clone(),
            state: match tournament.stage {
                TournamentStage::Entering { .. } => Progress::Entering,
                TournamentStage::Begun(_) if tournament.is_finished() => Progress::Finished,
                TournamentStage::Begun(_) => Progress::Playing,
                TournamentStage::Cancelled => Progress::Cancelled,
            },
            organiser: tournament.organiser.name.clone(),
            rows: rows.collect(),
            games: games.collect(),
        }
    }
}
