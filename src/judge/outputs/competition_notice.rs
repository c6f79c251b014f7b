//! Notices about ladders and tournaments. They carry no reply code, for people pass them on.

use serde::Serialize;

use crate::judge::state::{Ladder, Standings, Tournament};
use crate::notation::{Address, GameId};
use crate::time::{DAY, Timestamp};

#[derive(Serialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum CompetitionNotice {
    /// The only one with a pass: it asks for a command again, in a reply.
    Confirm {
        command: String,
        sheet: TournamentView,
    },
    Ladders {
        asked: Option<&'static str>,
        ladders: Vec<LadderExtract>,
    },
    Tournaments {
        sheets: Vec<TournamentView>,
    },
    Tournament {
        occasion: TournamentEvent,
        sheet: TournamentView,
    },
}

/// A notice that is yet to be written.
#[derive(Clone)]
pub enum CompetitionSubject {
    Ladders(Option<&'static str>),
    Tournaments,
    Tournament(GameId, TournamentEvent),
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TournamentEvent {
    Asked,
    Opened,
    Entered,
    Withdrawn,
    Begun,
    Finished,
    Cancelled,
    /// Its entries closed, and it could not begin.
    Lapsed,
}

/// The top of a ladder, and the reader's rung.
#[derive(Serialize)]
pub struct LadderExtract {
    #[serde(flatten)]
    ladder: Ladder,
    players: usize,
    /// An index of the rungs.
    mine: Option<usize>,
}

impl LadderExtract {
    pub fn of(mut ladder: Ladder, most: usize, reader: &str) -> Self {
        let players = ladder.rungs.len();
        let rungs = std::mem::take(&mut ladder.rungs).into_iter().enumerate();
        ladder.rungs = rungs.filter(|(at, rung)| *at < most || rung.mailbox == reader).map(|(_, rung)| rung).collect();
        Self { mine: ladder.rungs.iter().position(|rung| rung.mailbox == reader), ladder, players }
    }
}

/// A tournament, for one reader.
#[derive(Serialize)]
pub struct TournamentView {
    #[serde(flatten)]
    standings: Standings,
    is_private: bool,
    is_organiser: bool,
    has_entered: bool,
    days_left: Option<u64>,
}

impl TournamentView {
    pub fn of(tournament: &Tournament, reader: &Address, now: Timestamp) -> Self {
        Self {
            standings: Standings::of(tournament, Some(reader)),
            is_private: tournament.is_private,
            is_organiser: tournament.organiser.is(reader),
            has_entered: tournament.has_entered(reader),
            days_left: tournament.closes().map(|closes| closes.since(now) / DAY),
        }
    }
}
