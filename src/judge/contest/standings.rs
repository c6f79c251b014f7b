//! A tournament as anybody may see it: names, and never an address.

use serde::{Deserialize, Serialize};

use super::Tournament;
use super::rating::Score;
use super::tournament::Stage;
use crate::notation::{Address, GameId, TournamentFormat};

#[derive(Serialize, Deserialize)]
pub struct Standings {
    pub id: GameId,
    #[serde(flatten)]
    pub programme: TournamentFormat,
    pub state: State,
    pub organiser: Option<String>,
    /// The leader first.
    pub rows: Vec<Row>,
    pub games: Vec<Meeting>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Entering,
    Playing,
    Finished,
    Cancelled,
}

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub place: usize,
    pub name: Option<String>,
    pub points: f64,
    /// Sonneborn-Berger: the points of each opponent, times what was scored against him.
    pub tie_break: f64,
    pub played: usize,
    pub is_reader: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Meeting {
    pub game: GameId,
    /// Two of the rows, in the order of the game's sides.
    pub players: [usize; 2],
    pub points: Option<[f64; 2]>,
}

impl Standings {
    pub(super) fn of(tournament: &Tournament, reader: Option<&Address>) -> Self {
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
        let merit = |entrant| (points(entrant), sum(entrant, &points));
        let among_the_level = |entrant| sum(entrant, &|other| f64::from(merit(other) == merit(entrant)));
        let ranks: Vec<_> = field.clone().map(|entrant| (merit(entrant), among_the_level(entrant))).collect();
        let place = |entrant: usize| 1 + ranks.iter().filter(|other| **other > ranks[entrant]).count();

        let mut order: Vec<_> = field.collect();
        order.sort_by_key(|entrant| place(*entrant));
        let rows = order.iter().map(|&entrant| Row {
            place: place(entrant),
            name: tournament.entrants[entrant].name.clone(),
            points: points(entrant),
            tie_break: merit(entrant).1,
            played: results[entrant].len(),
            is_reader: reader.is_some_and(|reader| tournament.entrants[entrant].is(reader)),
        });
        let row_of = |entrant| order.iter().position(|other| *other == entrant).unwrap_or_default();
        let games = tournament.pairings().iter().map(|pairing| Meeting {
            game: pairing.game.clone(),
            players: pairing.players.map(row_of),
            points: pairing.scores.map(|scores| scores.map(Score::points)),
        });
        Self {
            id: tournament.id.clone(),
            programme: tournament.programme.clone(),
            state: match tournament.stage {
                Stage::Entering { .. } => State::Entering,
                Stage::Begun(_) if tournament.is_finished() => State::Finished,
                Stage::Begun(_) => State::Playing,
                Stage::Cancelled => State::Cancelled,
            },
            organiser: tournament.organiser.name.clone(),
            rows: rows.collect(),
            games: games.collect(),
        }
    }
}
