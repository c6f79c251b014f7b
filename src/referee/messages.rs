//! The judge's notices as messages to paste, each with its files.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::saved_game::SavedGame;
use crate::evidence::{CHAT_HEADING, GameReceipt};
use crate::judge::{Game, Postscript, Topic, TurnReport};
use crate::letters::{ChatFrame, ChatMessage, Letter};
use crate::orders_file::{self, FileInputs};
use crate::record::PlayerId;
use crate::report::Article;
use crate::rules::Detail;

#[derive(Serialize, Deserialize)]
pub struct Message {
    pub to: String,
    /// What its files' names begin with, such as `007-ann`.
    pub stem: String,
    pub text: String,
    /// To be sent with it: the end of each one's name, and its bytes in Base64.
    files: Vec<(String, String)>,
    /// The names of the writer's own files, which the referee has, and is to pass on.
    pub passed_on: Vec<String>,
}

impl Message {
    /// `saved` has the game's record as it now stands.
    pub(super) fn new(
        saved: &SavedGame,
        topic: &Topic,
        game: &Game,
        player: PlayerId,
        postscript: &Postscript,
    ) -> Self {
        let to = saved.names[player].clone();
        let opening = game.ledger.opening();
        let game_receipt = |receipt| GameReceipt { game: opening.game.clone(), key: opening.key, receipt };
        let frame = ChatFrame {
            heading: format!("{CHAT_HEADING} {}, to {to}", game.id()),
            receipt: game.ledger.receipt().map(|it| game_receipt(it).to_chat_line(player)).unwrap_or_default(),
            names: &saved.names,
        };
        let ChatMessage { text, in_full, picture } = ChatMessage::new(topic, game, player, postscript, &frame);
        let has_record = Letter::may_need_record(topic, game, player);
        let is_closing = has_record && game.ledger.is_finished() && matches!(topic, Topic::Report(_));
        let files = [
            ("board.png", picture),
            ("in-full.txt", in_full.map(String::into_bytes)),
            ("article.txt", is_closing.then(|| article(&saved.record)).flatten().map(String::into_bytes)),
            ("record.txt", has_record.then(|| saved.record.clone().into_bytes())),
        ];
        let files = files.into_iter().filter_map(|(name, bytes)| Some((name.to_owned(), STANDARD.encode(bytes?))));
        let passed_on = match topic {
            Topic::Report(TurnReport { free_game: Some(share), .. }) => {
                share.files.iter().map(|it| it.name.clone()).collect()
            }
            _ => Vec::new(),
        };
        let slug: String = to.to_lowercase().chars().map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        Self { stem: format!("{:03}-{slug}", saved.messages), to, text, files: files.collect(), passed_on }
    }

    pub fn file_names(&self) -> impl Iterator<Item = String> {
        self.files.iter().map(|(name, _)| format!("{}-{name}", self.stem))
    }

    /// The name and the bytes of each that is to be sent with it.
    pub fn files(&self) -> impl Iterator<Item = (String, Vec<u8>)> {
        self.file_names().zip(self.files.iter().map(|(_, bytes)| STANDARD.decode(bytes).unwrap_or_default()))
    }
}

fn article(record: &str) -> Option<String> {
    let game = orders_file::adjudicate(record, &FileInputs::NOTHING, Detail::Story).ok()?;
    Some(Article::of(&game).text(&game))
}
