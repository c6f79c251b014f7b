//! Reading the ladders and tournaments that a judge files beside its records.

use super::publishable::has_address;
use crate::engine::registry;
use crate::judge::Rankings;
use crate::notation::Diagnostic;
use crate::reason::reason;

/// Refuses what would break the page, or give away an address.
pub fn read(text: &str) -> Result<Rankings, Box<Diagnostic>> {
    let refuse = |cause: &str| Diagnostic::general(reason!("site.bad_standings", cause));
    let rankings: Rankings = serde_json::from_str(text).map_err(|error| refuse(&error.to_string()))?;
    let tournaments = || rankings.tournaments.iter();
    for rules in rankings.ladders.iter().map(|it| &it.rules).chain(tournaments().map(|it| &it.format.rules)) {
        if registry::all().all(|known| known.name != rules) {
            return Err(refuse(rules));
        }
    }
    for tournament in tournaments() {
        let mut players = tournament.games.iter().flat_map(|game| game.players);
        if tournament.games.is_empty() || players.any(|row| row >= tournament.rows.len()) {
            return Err(refuse(tournament.id.as_str()));
        }
    }
    if has_address(text) {
        return Err(Diagnostic::general(reason!("site.address_in_standings")));
    }
    Ok(rankings)
}
