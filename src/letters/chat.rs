//! A notice as a message that a referee pastes into a chat.

use serde_json::{Value, json};

use super::player_facts::PlayerFacts;
use super::{common_facts, fill_template};
use crate::judge::{Game, Policy, Postscript, Topic};
use crate::record::PlayerId;
use crate::report::{self, Document, LetterImages, has_phrase, render};

/// Discord's limit, in UTF-16 units as it may count them. The others allow more.
const LONGEST_MESSAGE: usize = 2_000;

pub struct ChatMessage {
    pub text: String,
    /// All its words, if `text` had no room for them.
    pub in_full: Option<String>,
    /// The position as its reader may see it, as a PNG.
    pub picture: Option<Vec<u8>>,
}

/// What the referee adds to a message.
pub struct ChatFrame<'a> {
    /// Its first line and its last.
    pub heading: String,
    pub receipt: String,
    /// In the invitation's order. They stand for the players' addresses.
    pub names: &'a [String],
}

impl ChatMessage {
    pub fn new(topic: &Topic, game: &Game, player: PlayerId, postscript: &Postscript, frame: &ChatFrame) -> Self {
        let images = LetterImages::default();
        let reader = PlayerFacts::new(game, player, &images);
        let policy = Policy::default();
        let (template, mut facts) = common_facts(topic, Some(&reader), &policy, &images);
        let asks_for_board = postscript.understood.iter().any(|command| command == "board");
        facts["is_chat"] = true.into();
        facts["legend"] = json!(asks_for_board.then(|| reader.legend()).flatten());
        facts["game"]["board"] = Value::Null;
        facts["game"]["days"] = Value::Null;
        facts["warning"] = json!(postscript.warning.as_ref().map(report::reason));
        facts["encloses_record"] = true.into();
        facts["article"] = Value::Null;

        let own = format!("chat/{template}.txt");
        let path = if has_phrase(&own) { own } else { fill_template::path(template, Some(game.ledger.state().kind())) };
        let mut body = Document::parse(&render(&path, &facts)).unwrapped_text();
        for (player, name) in PlayerId::enumerate(frame.names) {
            body = body.replace(game.address(player).as_str(), name);
        }
        let shows_board = match topic {
            Topic::Report(_) => true,
            Topic::Invitation(_) => game.has_its_own_start(),
            _ => false,
        };
        let picture = shows_board.then(|| reader.picture()).flatten();
        let whole = frame.around(&body);
        if length(&whole) <= LONGEST_MESSAGE {
            return Self { text: whole, in_full: None, picture };
        }
        Self { text: frame.cut_short(&body, &facts), in_full: Some(whole), picture }
    }
}

impl ChatFrame<'_> {
    fn around(&self, body: &str) -> String {
        format!("{}\n\n{}\n\n{}\n", self.heading, body.trim(), self.receipt)
    }

    /// As many whole lines as there is room for, and then whose turn it is.
    fn cut_short(&self, body: &str, facts: &Value) -> String {
        let foot = Document::parse(&render("chat/cut-short.txt", facts)).unwrapped_text();
        let mut room = LONGEST_MESSAGE.saturating_sub(length(&self.around(&foot)) + 2);
        let fits = |line: &&str| room.checked_sub(length(line)).map(|left| room = left).is_some();
        let kept: String = body.split_inclusive('\n').take_while(fits).collect();
        self.around(&format!("{}\n\n{foot}", kept.trim_end()))
    }
}

fn length(text: &str) -> usize {
    text.encode_utf16().count()
}
