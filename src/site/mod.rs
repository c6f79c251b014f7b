//! The archive: records in, the files of a static site out. `docs/archive.md` describes it.

mod chart;
mod honours;
mod replay;

use serde::Serialize;
use serde_json::{Map, Value, json};

use self::chart::Chart;
use self::replay::Replay;
use crate::dice::Digest;
use crate::engine::RuleSet;
use crate::free::UMPIRE;
use crate::judge::Rankings;
use crate::notation::{Address, Diagnostic, GameId};
use crate::orders_file;
use crate::orders_file::{FileInputs, PlayedGame};
use crate::reason::reason;
use crate::record::{Audit, DiceMode, Transcript};
use crate::report::analysis::course;
use crate::report::article::{Article, Part};
use crate::report::narrative::Narrator;
use crate::report::phrases::say;
use crate::report::picture::{self, svg};
use crate::rules::{Detail, Outcome};

/// The comment by which a record says that no person played it.
pub fn played_by_nobody(rules: &RuleSet) -> &'static str {
    if rules.is_free() { "# Played from the manual's script.\n" } else { "# Played by the built-in player.\n" }
}

const ASSETS: [(&str, &str); 3] = [
    ("style.css", include_str!("../../web/style.css")),
    ("replay.js", include_str!("../../web/replay.js")),
    ("dice.js", include_str!("../../web/dice.js")),
];

/// Each file's name and text.
type Pages = Vec<(String, String)>;

pub struct Site {
    title: String,
    contents: Vec<Listing>,
    honours: Rankings,
}

/// What a record says of itself.
#[derive(Serialize)]
struct Label {
    /// The stem of its files' names.
    name: String,
    id: GameId,
    head: Digest,
    is_sealed: bool,
    is_built_in: bool,
}

/// A game in the contents.
#[derive(Serialize)]
struct Listing {
    #[serde(flatten)]
    label: Label,
    rules: &'static str,
    title: String,
    commanders: Vec<String>,
    ending: String,
    orders: usize,
    /// A free game has none.
    picture: Option<String>,
}

impl Site {
    pub fn new(title: Option<&str>) -> Self {
        Self {
            title: title.map_or_else(|| say("site.magazine", json!({})), str::to_owned),
            contents: Vec::new(),
            honours: Rankings::default(),
        }
    }

    pub fn games(&self) -> usize {
        self.contents.len()
    }

    /// `text` has been cleaned. A second copy of a game gives no pages.
    pub fn add(&mut self, text: &str) -> Result<Pages, Box<Diagnostic>> {
        let transcript = Transcript::of(text);
        let audit = Audit::before(&mut (), &transcript, None, Detail::Rulings);
        let ledger = match (audit.fault, audit.ledger) {
            (None, Some(ledger)) => ledger,
            (fault, _) => return Err(fault.unwrap_or_else(|| Diagnostic::general(reason!("audit.no_proof")))),
        };
        let (id, head) = (ledger.opening().game.clone(), ledger.head().1);
        let Some(outcome) = ledger.state().outcome().filter(|_| ledger.has_begun()) else {
            return Err(Diagnostic::general(reason!("site.unfinished", game = id)));
        };
        if let Some(at) = (0..transcript.len()).find(|at| transcript.entry(*at).is_some_and(has_address)) {
            return Err(transcript.slip(at, reason!("site.address")));
        }
        if self.contents.iter().any(|known| known.label.head == head) {
            return Ok(Vec::new());
        }
        // Two judges may have hit on one ID.
        let is_taken = self.contents.iter().any(|known| known.label.id == id);
        let name = if is_taken { format!("{id}-{:.8}", head.to_string()) } else { id.to_string() };
        let comment = played_by_nobody(ledger.state().rules());
        let is_built_in = text.lines().any(|line| line == comment.trim_end());
        let label = Label { name, id, head, is_sealed: ledger.opening().dice == DiceMode::Sealed, is_built_in };
        // Whatever was written round the entries, such as a mail's headers, stays behind.
        let record = format!("{}{}", if is_built_in { comment } else { "" }, transcript.fair_copy());
        let game = orders_file::adjudicate(&record, &FileInputs::NOTHING, Detail::Story)?;
        Ok(self.set(label, &game, &outcome, record))
    }

    fn set(&mut self, label: Label, game: &PlayedGame, outcome: &Outcome, record: String) -> Pages {
        let (table, rules, name) = (&game.state, game.state.rules().name, label.name.clone());
        let narrator = Narrator::new(table, &game.commanders, label.id.to_string());
        let article = Article::of(game);
        let (mut pages, mut facts) = match table.rules().is_free() {
            true => (Vec::new(), json!({"replay": null})),
            false => illustrate(&name, game, &article, &narrator),
        };
        let sides = table.sides().into_iter().filter(|side| *side != UMPIRE);
        let listing = Listing {
            label,
            rules,
            title: article.title.clone(),
            commanders: sides.filter_map(|side| Some(narrator.who[side].as_str()?.to_owned())).collect(),
            ending: narrator.ending(outcome),
            orders: table.orders(),
            picture: pages.first().map(|(file, _)| file.clone()),
        };
        (facts["magazine"], facts["game"]) = (json!(self.title), json!(listing));
        (facts["record"], facts["article"]) = (json!(record), json!(article));
        pages
            .extend([(format!("{name}.html"), narrator.say("site/game.html", facts)), (format!("{name}.txt"), record)]);
        self.contents.push(listing);
        pages
    }

    /// The contents, and the files that all pages share.
    pub fn covers(&self) -> Pages {
        let facts = json!({"magazine": self.title, "games": self.contents, "has_standings": !self.honours.is_empty()});
        let contents = say("site/contents.html", facts);
        let assets = ASSETS.map(|(name, text)| (name.to_owned(), text.to_owned()));
        assets.into_iter().chain([("index.html".to_owned(), contents)]).chain(self.honours_page()).collect()
    }
}

/// The pictures of a game, and the facts of its diagrams, replay and chart.
fn illustrate(name: &str, game: &PlayedGame, article: &Article, narrator: &Narrator) -> (Pages, Value) {
    let (table, rules) = (&game.state, game.state.rules().name);
    let (course, alt) = (course(game), picture::alt(rules, None));
    let replay = Replay::of(&game.steps, &course, narrator, &alt);

    // The contents show the last position.
    let mut pages = vec![(format!("{name}.svg"), svg::document(&table.view(None).sketch.draw(), &alt))];
    let mut diagrams = Map::new();
    for part in &article.body {
        let Part::Diagram { step, .. } = *part else { continue };
        let (file, picture) = (format!("{name}.{}.svg", pages.len()), course[step].0.view().sketch.draw());
        let diagram = json!({"file": file, "height": picture.height.round() as u32, "frame": replay.frame_of(step)});
        diagrams.insert(step.to_string(), diagram);
        pages.push((file, svg::document(&picture, &alt)));
    }
    let facts = json!({
        "sides": table.sides(), "diagrams": diagrams, "alt": alt, "key": picture::key(rules),
        "chart": Chart::of(&replay.frames), "replay": replay,
    });
    (pages, facts)
}

/// The judge writes none, but a name or a reason is free text.
fn has_address(entry: &str) -> bool {
    let words = entry.split(|c: char| !c.is_ascii_alphanumeric() && !"@.-_".contains(c));
    let mut addresses = words.filter_map(|word| word.trim_matches('.').parse::<Address>().ok());
    entry.contains('@') && addresses.any(|address| address.domain().contains('.'))
}
