//! A notice as a letter to one reader.

mod article_and_losses;
mod chat;
mod doubt_facts;
mod fill_template;
mod manual_to_template;
pub mod order_facts;
mod player_facts;
mod record_attachment;
mod return_address;
mod scenario_facts;
mod shortening;
mod spectator_facts;
mod stored_order_facts;
mod template_for_topic;

use std::sync::Arc;

use serde_json::{Value, json};

pub use self::article_and_losses::ArticleCache;
pub use self::chat::{ChatFrame, ChatMessage};
use self::player_facts::PlayerFacts;
pub use self::record_attachment::RecordAttachment;
pub use self::return_address::ReturnAddress;
pub use self::stored_order_facts::preview as preview_facts;
use crate::engine::{GameKind, registry};
use crate::judge::{Game, Policy, Postscript, Topic};
use crate::notation::{END_MARKER, MARKER};
use crate::reason::reason;
use crate::record::PlayerId;
use crate::report::{self, Document, InlineImage, LetterImages, letter_html, render};

/// In bytes. A longer one is slow to lay out, and no mail program shows it whole.
const LONGEST_LETTER: usize = 120_000;

pub struct Letter {
    /// For `X-Galloper-Kind`.
    pub kind: &'static str,
    pub subject: String,
    pub text: String,
    pub html: String,
    /// The pictures that `html` shows.
    pub images: Vec<InlineImage>,
    pub encloses_record: bool,
    /// With the result of a game that keeps them for a campaign, as JSON.
    pub losses: Option<String>,
    /// The name and the text of a scenario that was asked for.
    pub scenario: Option<(String, String)>,
    /// All its words, to be attached, if it was too long to have them in its body.
    pub overflow: Option<Arc<str>>,
}

impl Letter {
    /// The name of the file that has its [`Letter::overflow`].
    pub const OVERFLOW: &str = shortening::FULL_TEXT_FILE;

    /// Whether [`Letter::new`] should be given the record.
    pub fn may_need_record(topic: &Topic, game: &Game, player: PlayerId) -> bool {
        record_attachment::is_due(topic, game, player)
    }

    /// `seat` is the game and the reader's place in it, if the letter is about one.
    pub fn new(
        topic: &Topic,
        seat: Option<(&Game, PlayerId)>,
        postscript: &Postscript,
        record: Option<RecordAttachment>,
        policy: &Policy,
        return_address: &ReturnAddress,
        articles: &mut ArticleCache,
    ) -> Self {
        let images = LetterImages::default();
        let reader = seat.map(|(game, player)| PlayerFacts::new(game, player, &images));
        let reader = reader.as_ref();
        let game = game_of(topic, reader);
        let is_free = matches!(game, Some(GameKind::Free(_)));
        let (template, mut facts) = common_facts(topic, reader, policy, &images);

        let at_close = reader.filter(|reader| article_and_losses::is_closing(topic, reader.game));
        let losses = at_close.and_then(|reader| article_and_losses::campaign_losses(reader.game));
        let record_text = record.and_then(RecordAttachment::text);
        let article =
            at_close.and_then(|reader| article_and_losses::article(topic, reader.game, record_text, &images, articles));
        facts["encloses_losses"] = losses.is_some().into();
        facts["closing_luck"] = json!(at_close.map(PlayerFacts::luck));
        facts["article"] = json!(article.as_ref().map(|article| &article.text));

        let encloses_record = seat.is_some_and(|(game, player)| Self::may_need_record(topic, game, player));
        let warning = match record {
            Some(RecordAttachment::TooLong(_)) if encloses_record => Some(reason!("delivery.long_record")),
            _ => postscript.warning.clone(),
        };
        facts["encloses_record"] = encloses_record.into();
        facts["warning"] = json!(warning.as_ref().map(report::reason));
        facts["understood"] =
            if template_for_topic::says_what_was_understood(topic) { json!([]) } else { json!(postscript.understood) };

        let body = shortening::shorten(fill_template::write(topic, game, reader, template, &facts), LONGEST_LETTER);
        if facts["warning"].as_str().is_some_and(|warning| body.text.contains(warning.get(1..).unwrap_or(warning))) {
            // The body has told it already.
            facts["warning"] = Value::Null;
        }
        let foot = render("letters/parts/postscript.txt", &facts);
        let end = if is_free { format!("*** {END_MARKER} ***") } else { String::new() };
        let whole = format!("*** {MARKER} ***\n\n{}\n\n{foot}\n\n{end}", body.text);
        let (html, shown_images) = letter_html(&whole, &images, |reply| return_address.link(reply));
        let subject_key = if matches!(topic, Topic::Lost(_)) { "subject.lost" } else { "subject.line" };
        Self {
            kind: template_for_topic::kind(topic, reader),
            subject: render(subject_key, &facts) + &return_address.codes,
            text: Document::parse(&whole).mail_text(),
            html,
            images: shown_images,
            encloses_record,
            losses,
            scenario: if let Topic::Scenario(scenario) = topic { Some(scenario_facts::file(scenario)) } else { None },
            overflow: article.and_then(|article| article.in_full).or(body.in_full),
        }
    }
}

/// The game that a letter is about, if any.
fn game_of<'a>(topic: &'a Topic, reader: Option<&'a PlayerFacts>) -> Option<&'a GameKind> {
    match topic {
        Topic::Spectator(view) => Some(view.state.kind()),
        _ => reader.map(|reader| reader.game.ledger.state().kind()),
    }
}

/// The name of a topic's template, and the facts that it has by mail and by chat alike.
fn common_facts(
    topic: &Topic,
    reader: Option<&PlayerFacts>,
    policy: &Policy,
    images: &LetterImages,
) -> (&'static str, Value) {
    let (template, mut facts) = template_for_topic::template_and_facts(topic, reader, policy, images);
    facts["letter"] = template.into();
    facts["game"] = json!(reader.map(PlayerFacts::game));
    facts["is_brief"] = template_for_topic::is_brief(topic).into();
    facts["is_free"] = matches!(game_of(topic, reader), Some(GameKind::Free(_))).into();
    facts["operator"] = operator_facts(reader.map(|reader| (reader.game, reader.reader)), policy);
    facts["rule_sets"] = registry::all().map(|rules| rules.name).collect();
    facts["has_club_scenarios"] = (!policy.scenarios.all().is_empty()).into();
    facts["reader"] = json!(reader.and_then(PlayerFacts::side));
    facts["rules"] = facts["game"]["rules"].clone();
    facts["who"] = match topic {
        Topic::Spectator(_) => facts["sight"]["who"].clone(),
        _ => json!(reader.map(PlayerFacts::who)),
    };
    facts["is_chat"] = false.into();
    (template, facts)
}

fn operator_facts(seat: Option<(&Game, PlayerId)>, policy: &Policy) -> Value {
    json!({
        "address": policy.operator.first(),
        "plays": seat.is_some_and(|(game, _)| game.is_operators(policy)),
        "is_me": seat.is_some_and(|(game, player)| policy.is_operator(game.address(player))),
        "must_choose": seat.is_some_and(|(game, player)| game.must_choose_dice(player, policy)),
    })
}
