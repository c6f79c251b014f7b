//! What a mail with no command in it would like to play, such as "play chessboard war".

use serde::Serialize;

use crate::engine::registry;
use crate::notation::Address;
use crate::rules::RulesKind;

const LONGEST_TITLE: usize = 4;
const MOST_WORDS: usize = 100;

#[derive(Serialize)]
pub struct Wish {
    pub rules: &'static str,
    pub is_judged: bool,
    /// The first address in the mail that is not the writer's own.
    pub opponent: Option<Address>,
}

impl Wish {
    /// `None` if the text names no game. `passed_over` are the addresses that cannot be an opponent's.
    pub fn in_text(text: &str, passed_over: [&Address; 2]) -> Option<Self> {
        let bare = |word| str::trim_matches(word, |c: char| !c.is_alphanumeric());
        let words: Vec<_> = text.split_whitespace().take(MOST_WORDS).map(bare).collect();
        let mut titles = (1..=LONGEST_TITLE).rev().flat_map(|length| words.windows(length));
        let rules = titles.find_map(|title| registry::named(&title.join(" ")).ok())?;
        let mut addresses = words.iter().filter_map(|word| word.parse::<Address>().ok());
        let opponent = addresses.find(|address| passed_over.iter().all(|other| !other.same_mailbox(address)));
        Some(Self { rules: rules.name, is_judged: matches!(rules.kind, RulesKind::Judged(_)), opponent })
    }
}
