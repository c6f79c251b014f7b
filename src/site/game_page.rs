//! One game's page, with its pictures and its record, and its entry in the contents.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::chart::Chart;
use super::publishable::PublishableRecord;
use super::replay::Replay;
use crate::dice::Digest;
use crate::engine::{GameKind, JudgedGame};
use crate::free::UMPIRE;
use crate::notation::{Diagnostic, GameId};
use crate::orders_file::{self, FileInputs, PlayedGame};
use crate::report::{Article, Narrator, Part, alt_text, legend, svg, timeline};
use crate::rules::Detail;

/// Each file's name and text.
pub type Files = Vec<(String, String)>;

/// A game in the contents.
#[derive(Serialize)]
pub struct Listing {
    /// The stem of its files' names.
    pub name: String,
    pub id: GameId,
    pub head: Digest,
    is_sealed: bool,
    #[serde(rename = "is_built_in")]
    is_by_bots: bool,
    rules: &'static str,
    title: String,
    commanders: Vec<String>,
    ending: String,
    orders: usize,
    /// A free game has none.
    picture: Option<String>,
}

pub fn write(site_title: &str, name: &str, record: PublishableRecord) -> Result<(Listing, Files), Box<Diagnostic>> {
    let game = orders_file::adjudicate(&record.text, &FileInputs::NOTHING, Detail::Story)?;
    let state = &game.state;
    let narrator = Narrator::new(state, &game.commanders, &record.id.to_string());
    let article = Article::of(&game);
    let (mut files, mut facts) = match state.kind() {
        GameKind::Judged(judged) => illustrate(name, &game, judged, &article, &narrator),
        GameKind::Free(_) => (Vec::new(), json!({"replay": null})),
    };
    let sides = state.sides().into_iter().filter(|side| *side != UMPIRE);
    let listing = Listing {
        name: name.to_owned(),
        id: record.id,
        head: record.head,
        is_sealed: record.is_sealed,
        is_by_bots: record.is_by_bots,
        rules: state.rules().name,
        title: article.title.clone(),
        commanders: sides.filter_map(|side| narrator.who[side].as_str()).map(str::to_owned).collect(),
        ending: narrator.ending(&record.outcome),
        orders: state.orders(),
        picture: files.first().map(|(file, _)| file.clone()),
    };
    facts["magazine"] = json!(site_title);
    facts["game"] = json!(listing);
    facts["record"] = json!(record.text);
    facts["article"] = json!(article);
    files.push((format!("{name}.html"), narrator.render("site/game.html", facts)));
    files.push((format!("{name}.txt"), record.text));
    Ok((listing, files))
}

/// The pictures of a game, and the facts of its diagrams, replay and chart.
fn illustrate(
    name: &str,
    game: &PlayedGame,
    judged: &JudgedGame,
    article: &Article,
    narrator: &Narrator,
) -> (Files, Value) {
    let state = &game.state;
    let rules = game.state.rules().name;
    let positions = timeline(game);
    let alt = alt_text(rules, None);
    let replay = Replay::of(&game.steps, &positions, narrator, &alt);

    // The contents show the last position.
    let mut files = vec![(format!("{name}.svg"), svg::document(&judged.view(None).sketch.draw(), &alt))];
    let mut diagrams = Map::new();
    for step in article.body.iter().filter_map(Part::diagram_step) {
        let file = format!("{name}.{}.svg", files.len());
        let picture = positions[step].0.view().sketch.draw();
        let diagram = json!({"file": file, "height": picture.height.round() as u32, "frame": replay.frame_of(step)});
        diagrams.insert(step.to_string(), diagram);
        files.push((file, svg::document(&picture, &alt)));
    }
    let facts = json!({
        "sides": state.sides(), "diagrams": diagrams, "alt": alt, "key": legend(rules),
        "chart": Chart::of(&replay.frames), "replay": replay,
    });
    (files, facts)
}
