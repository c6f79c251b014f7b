//! The archive: records in, the files of a static site out. `docs/archive.md` describes it.

mod chart;
mod game_page;
mod publishable;
mod replay;
mod standings;

use serde_json::json;

use self::game_page::{Files, Listing};
use self::publishable::PublishableRecord;
pub use self::publishable::bot_game_comment;
use crate::judge::Rankings;
use crate::notation::Diagnostic;
use crate::report::render;

const ASSETS: [(&str, &str); 3] = [
    ("style.css", include_str!("../../web/style.css")),
    ("replay.js", include_str!("../../web/replay.js")),
    ("dice.js", include_str!("../../web/dice.js")),
];

pub struct Site {
    title: String,
    contents: Vec<Listing>,
    rankings: Rankings,
}

impl Site {
    pub fn new(title: Option<&str>) -> Self {
        Self {
            title: title.map_or_else(|| render("site.magazine", json!({})), str::to_owned),
            contents: Vec::new(),
            rankings: Rankings::default(),
        }
    }

    pub fn game_count(&self) -> usize {
        self.contents.len()
    }

    /// `text` is a cleaned record. A second copy of a game gives no files.
    pub fn add_game(&mut self, text: &str) -> Result<Files, Box<Diagnostic>> {
        let record = PublishableRecord::check(text)?;
        if self.contents.iter().any(|known| known.head == record.head) {
            return Ok(Vec::new());
        }
        // Two judges may have hit on one ID.
        let id = &record.id;
        let is_taken = self.contents.iter().any(|known| known.id == *id);
        let name = if is_taken { format!("{id}-{:.8}", record.head.to_string()) } else { id.to_string() };
        let (listing, files) = game_page::write(&self.title, &name, record)?;
        self.contents.push(listing);
        Ok(files)
    }

    /// `text` is the file that a judge keeps beside its records.
    pub fn add_standings(&mut self, text: &str) -> Result<(), Box<Diagnostic>> {
        let rankings = standings::read(text)?;
        self.rankings.ladders.extend(rankings.ladders);
        self.rankings.tournaments.extend(rankings.tournaments);
        Ok(())
    }

    /// The contents, the standings, and the files that all pages share.
    pub fn shared_files(&self) -> Files {
        let mut files: Files = ASSETS.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect();
        let has_standings = !self.rankings.is_empty();
        let facts = json!({"magazine": self.title, "games": self.contents, "has_standings": has_standings});
        files.push(("index.html".to_owned(), render("site/contents.html", facts)));
        if has_standings {
            // A result is a link only if its game is in the archive.
            let filed: Vec<_> = self.contents.iter().map(|listing| &listing.name).collect();
            let facts = json!({"magazine": self.title, "honours": self.rankings, "filed": filed});
            files.push(("standings.html".to_owned(), render("site/standings.html", facts)));
        }
        files
    }
}
