//! The page of ladders and tournaments.

use serde_json::json;

use super::{Site, has_address};
use crate::engine::RuleSet;
use crate::judge::Rankings;
use crate::notation::Diagnostic;
use crate::reason::reason;
use crate::report::phrases::say;

impl Site {
    /// `text` is the file that a judge keeps beside its records.
    pub fn add_honours(&mut self, text: &str) -> Result<(), Box<Diagnostic>> {
        let refuse = |cause: &str| Diagnostic::general(reason!("site.bad_standings", cause));
        let honours: Rankings = serde_json::from_str(text).map_err(|error| refuse(&error.to_string()))?;
        let tournaments = || honours.tournaments.iter();
        for rules in honours.ladders.iter().map(|it| &it.rules).chain(tournaments().map(|it| &it.programme.rules)) {
            if RuleSet::all().all(|known| known.name != rules) {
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
        self.honours.ladders.extend(honours.ladders);
        self.honours.tournaments.extend(honours.tournaments);
        Ok(())
    }

    /// A result is a link only if its game is in the archive.
    pub(super) fn honours_page(&self) -> Option<(String, String)> {
        let filed: Vec<_> = self.contents.iter().map(|listing| &listing.label.name).collect();
        let facts = json!({"magazine": self.title, "honours": self.honours, "filed": filed});
        (!self.honours.is_empty()).then(|| ("standings.html".to_owned(), say("site/standings.html", facts)))
    }
}
