//! What a player at the terminal is shown.

use console::style;
use serde::Serialize;
use serde_json::{Value, json};

use crate::engine::JudgedGame;
use crate::letters::order_facts;
use crate::orders_file::PlayedGame;
use crate::record::Step;
use crate::report::{self, Document, Narrator};
use crate::rules::{Cell, Seat};

pub struct Display<'a> {
    game: &'a PlayedGame,
    /// The side that is called "you", if only one is played from the keyboard.
    reader: Option<&'a str>,
    narrator: Narrator<'a>,
}

impl<'a> Display<'a> {
    pub fn new(game: &'a PlayedGame, reader: Option<&'a str>) -> Self {
        let wording_seed = game.steps.len().to_string();
        Self { game, reader, narrator: Narrator::for_reader(&game.state, &game.commanders, &wording_seed, reader) }
    }

    /// A phrase or a template, laid out.
    pub fn text(&self, key: &str, facts: impl Serialize) -> String {
        Document::parse(&self.narrator.render(key, facts)).terminal_text()
    }

    pub fn steps(&self, steps: &[Step]) -> String {
        let orders = order_facts::orders(&self.game.state, steps, None);
        let facts =
            json!({"orders": orders, "story": self.narrator.story(steps), "throws": self.narrator.throws(steps)});
        self.text("play/steps.txt", facts)
    }

    pub fn history(&self) -> String {
        self.text("play/history.txt", json!({"orders": order_facts::orders(&self.game.state, &self.game.steps, None)}))
    }

    /// In colour, where the terminal has it.
    pub fn board(&self, judged: &JudgedGame, seat: Option<Seat>) -> String {
        let state = &self.game.state;
        let view = judged.view(seat);
        let side = seat.map(|seat| state.side(seat));
        let facts = json!({"view": view.facts, "side": side, "reader": self.reader});
        let legend = self.text(&format!("{}.board", state.rules().name), facts);
        format!("{}\n{legend}", report::paint_diagram(&view.diagram, paint))
    }

    /// How to give an order, with an example.
    pub fn prompt(&self, judged: &JudgedGame, seat: Seat) -> String {
        let state = &self.game.state;
        let facts =
            json!({"view": judged.view(Some(seat)).facts, "example": judged.example(seat), "side": state.side(seat)});
        let by_mail = self.narrator.render(&format!("{}.prompt", state.rules().name), facts);
        self.text("play/prompt.txt", json!({"by_mail": by_mail}))
    }

    pub fn ending(&self) -> Value {
        json!(self.game.state.outcome().map(|outcome| self.narrator.ending(&outcome)))
    }
}

/// Capitals are White's. Blue and red can be told apart on any background, and by nearly any eye.
fn paint(cell: &Cell) -> String {
    let glyph = style(cell.glyph);
    let glyph = match cell.glyph {
        'x' | '*' => glyph.yellow(),
        letter if letter.is_ascii_uppercase() => glyph.blue().bright().bold(),
        letter if letter.is_ascii_lowercase() => glyph.red().bold(),
        '.' | ' ' => glyph.dim(),
        _ => glyph.green(),
    };
    if cell.moved { glyph.reverse().to_string() } else { glyph.to_string() }
}
