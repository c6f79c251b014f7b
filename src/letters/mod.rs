//! A notice as a letter to one reader.

mod clock;
mod gallery;
mod manual;
mod stored;

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::dice::seed;
use crate::engine::RuleSet;
use crate::free::FreeGame;
use crate::judge::{Game, GameNotice, Invitation, Policy, Postscript, Topic, TurnReport};
use crate::notation::{Diagnostic, END_MARKER, GameId, MARKER};
use crate::orders_file::{FileInputs, PlayedGame, adjudicate};
use crate::reason::reason;
use crate::record::{DiceMode, Phase};
use crate::report::board::illustrated;
use crate::report::luck::luck;
use crate::report::narrative::Narrator;
use crate::report::phrases::{exists, say};
use crate::report::picture::{InlineImage, LetterImages};
use crate::report::prose::Prose;
use crate::report::{Article, slip};
use crate::rules::{Detail, Seat, Turn};

/// In bytes. A longer one is slow to set, and no mail program shows it whole.
const LONGEST_LETTER: usize = 120_000;
const LONGEST_ARTICLE: usize = 60_000;

pub struct Letter {
    /// For `X-Galloper-Kind`.
    pub kind: &'static str,
    pub subject: String,
    pub text: String,
    pub html: String,
    /// The pictures that `html` shows.
    pub plates: Vec<InlineImage>,
    pub encloses_record: bool,
    /// With the result of a game that keeps them for a campaign, as JSON.
    pub losses: Option<String>,
    /// All its words, to be attached, if it was too long to have them in its body.
    pub overflow: Option<Arc<str>>,
}

#[derive(Clone, Copy)]
pub enum Record<'a> {
    Enclosed(&'a str),
    /// For a mail. An umpired game's need not then be read.
    TooLong(Option<&'a str>),
}

impl<'a> Record<'a> {
    fn text(self) -> Option<&'a str> {
        match self {
            Self::Enclosed(text) => Some(text),
            Self::TooLong(text) => text,
        }
    }
}

/// Those of free games, which are long, have no pictures, and are the same for every reader.
#[derive(Default)]
pub struct Articles(HashMap<GameId, (Option<String>, Option<Arc<str>>)>);

impl Letter {
    /// The name of the file that has its [`Letter::overflow`].
    pub const OVERFLOW: &str = "in-full.txt";

    /// Whether [`Letter::new`] should be given the record.
    pub fn may_need_record(matter: &Topic, game: &Game, player: usize) -> bool {
        matches!(matter, Topic::Record | Topic::Returned)
            || is_closing(matter, game)
            || is_for_a_second(matter, game, player)
    }

    /// `seat` is the game and the reader's place in it, if the letter is about one.
    pub fn new(
        matter: &Topic,
        seat: Option<(&Game, usize)>,
        postscript: &Postscript,
        record: Option<Record>,
        policy: &Policy,
        articles: &mut Articles,
    ) -> Self {
        let reader = seat.map(|(game, player)| Reader::new(game, player));
        let news = |news: &TurnReport| reader.as_ref().map_or(Value::Null, |reader| reader.news(news));
        let is_asking =
            seat.is_some_and(|(game, _)| matches!(game.ledger.phase(), Phase::Requesting | Phase::Renewing));
        let public_easel = LetterImages::default();
        let (kind, template, mut facts) = match matter {
            Topic::Invitation(form) => {
                let origin = seat.map(|(game, _)| &game.private.origin);
                let has_terms = origin.is_some_and(|origin| !origin.given.is_empty());
                let is_on_a_board = seat.is_some_and(|(game, _)| !game.ledger.state().rules().is_free());
                let board = reader.as_ref().filter(|_| has_terms && is_on_a_board).map(Reader::public_board);
                ("invitation", "invitation", json!({"form": form, "origin": origin, "board": board}))
            }
            Topic::Absent => ("notice", "absent", json!({})),
            Topic::Returned => ("record", "returned", json!({})),
            Topic::FilesLeftOut { reader: to, files } => {
                ("notice", "files-left-out", json!({"to": reader.as_ref().map(|it| it.player(*to)), "files": files}))
            }
            Topic::Held => ("notice", "held", json!({})),
            Topic::Bulletin(what, about) => {
                let is_his = seat.is_some_and(|(_, reader)| reader == *about);
                let is_reminder = is_his && matches!(what, GameNotice::Reminder | GameNotice::FlagFall);
                let opens = seat.and_then(|(game, reader)| Some(game.zone(reader).show(game.offer_opens()?)));
                let about = reader.as_ref().map(|reader| reader.player(*about));
                let facts = json!({"what": what, "about": about, "opens": opens});
                (if is_reminder { "reminder" } else { "notice" }, "bulletin", facts)
            }
            Topic::Private => ("notice", "private", json!({})),
            Topic::Publish => ("notice", "publish", json!({})),
            Topic::Lost(id) => ("notice", "lost", json!({"id": id})),
            Topic::Personal(word) => ("notice", "personal", json!({"word": word})),
            Topic::Contest(bulletin) => ("notice", "contest", json!({"bulletin": bulletin})),
            Topic::Accepted(told) => ("notice", "accepted", json!({"news": news(told)})),
            Topic::Company(circular) => {
                let kind =
                    if matches!(circular, crate::judge::SocialNotice::Farewell { .. }) { "farewell" } else { "notice" };
                (kind, "company", json!({"circular": circular}))
            }
            Topic::Sight(sight) => ("gallery", "gallery", json!({"sight": gallery::facts(sight, &public_easel)})),
            Topic::Declined => ("notice", "declined", json!({})),
            Topic::Report(told) => {
                (if is_asking { "request" } else { "report" }, "report", json!({"news": news(told)}))
            }
            Topic::Talk(told) => ("notice", "talk", json!({"news": news(told)})),
            Topic::Refusal { slip, done, undone } => ("refusal", "refusal", refusal(slip, done, undone)),
            Topic::Moves => ("notice", "moves", json!({"moves": reader.as_ref().map(Reader::moves)})),
            Topic::Stored => ("notice", "stored", json!({})),
            Topic::Preview(previews) => {
                ("notice", "preview", json!({"previews": previews.iter().map(stored::preview).collect::<Value>()}))
            }
            Topic::Luck => ("notice", "luck", json!({"luck": reader.as_ref().map(Reader::luck)})),
            Topic::Dispute { by, walk } => {
                ("dispute", "dispute", json!({"by": reader.as_ref().map(|reader| reader.player(*by)), "walk": &**walk}))
            }
            Topic::Record => ("record", "record", json!({})),
            Topic::Games(games) => ("notice", "games", json!({"games": games})),
            Topic::Rules(set) => {
                let page = set.map(|set| json!({"name": set.name, "text": manual::from_markdown(set.manual)}));
                ("help", "rules", json!({"manual": page}))
            }
            Topic::Help => ("help", "help", json!({"unread": false, "suggestion": null})),
            Topic::HelpOn(topics) => ("help", "help-on", json!({"topics": topics})),
            Topic::NoOrder { suggestion } => ("help", "help", json!({"unread": true, "suggestion": suggestion})),
        };
        facts["game"] = reader.as_ref().map_or(Value::Null, Reader::game);
        let is_free = match matter {
            Topic::Sight(sight) => sight.state.rules().is_free(),
            _ => seat.is_some_and(|(game, _)| game.ledger.state().rules().is_free()),
        };
        facts["is_free"] = is_free.into();
        facts["operator"] = json!({
            "address": policy.operator.first(),
            "plays": seat.is_some_and(|(game, _)| game.is_operators(policy)),
            "is_me": seat.is_some_and(|(game, player)| policy.is_operator(game.address(player))),
            "must_choose": seat.is_some_and(|(game, player)| game.must_choose_dice(player, policy)),
        });
        facts["who"] = reader.as_ref().map_or(Value::Null, |reader| reader.narrator.who.clone());
        facts["rule_sets"] = RuleSet::all().map(|set| set.name).collect();
        facts["letter"] = template.into();
        if let Topic::Sight(_) = matter {
            facts["who"] = facts["sight"]["who"].clone();
        }
        let closed = seat.map(|(game, _)| game).filter(|game| is_closing(matter, game));
        let losses = closed.and_then(campaign_return);
        facts["encloses_losses"] = losses.is_some().into();
        facts["closing_luck"] = json!(reader.as_ref().filter(|_| closed.is_some()).map(Reader::luck));
        let (article, mut overflow) = match (closed, &reader) {
            (Some(game), _) if is_free => {
                let from_the_record = || article(record?.text()?, &public_easel);
                let write = || shortened(umpires_article(matter, game).or_else(from_the_record));
                articles.0.entry(game.id().clone()).or_insert_with(write).clone()
            }
            (Some(_), Some(reader)) => (record.and_then(|record| article(record.text()?, &reader.easel)), None),
            _ => (None, None),
        };
        facts["article"] = json!(article);
        let encloses_record = seat.is_some_and(|(game, player)| Self::may_need_record(matter, game, player));
        facts["encloses_record"] = encloses_record.into();

        let has_said_so = match matter {
            Topic::Report(news) => !news.understood.is_empty(),
            _ => matches!(matter, Topic::Refusal { .. } | Topic::Talk(_) | Topic::Company(_) | Topic::Preview(_)),
        };
        facts["understood"] = json!(if has_said_so { &[][..] } else { &postscript.understood });
        let is_record_too_long = encloses_record && matches!(record, Some(Record::TooLong(_)));
        let warning = is_record_too_long.then(|| reason!("delivery.long_record")).or(postscript.warning.clone());
        facts["warning"] = json!(warning.as_ref().map(slip::reason));

        let own = Some(format!("free/{template}.txt")).filter(|own| is_free && exists(own));
        let mut body = say(&own.unwrap_or_else(|| format!("letters/{template}.txt")), &facts);
        // These are added even to a club's own wording, if it leaves them out.
        let due = [(matches!(matter, Topic::Invitation(_)), "operator"), (closed.is_some(), "publication")];
        for (_, name) in due.into_iter().filter(|(is_due, _)| *is_due) {
            let part = say(&format!("letters/parts/{name}.txt"), &facts);
            if !has_start_of(&body, &part) {
                body = format!("{body}\n\n{part}");
            }
        }
        // A letter whose token can give an order shows the position that it would answer.
        let is_live = |reader: &&Reader| {
            !is_free && reader.game.ledger.has_accepted(reader.player) && !reader.game.ledger.is_finished()
        };
        if let Some(reader) = reader.as_ref().filter(is_live)
            && !body.lines().any(|line| LetterImages::number_in(line.trim()).is_some())
        {
            body = format!("{body}\n\n{}", say("letters/parts/code.txt", json!({"board": reader.public_board()})));
        }
        if let Some(short) = cut_short(&body, LONGEST_LETTER) {
            overflow = overflow.or_else(|| Some(Prose::read(&body).unwrapped().into()));
            body = short;
        }
        let foot = say("letters/parts/postscript.txt", &facts);
        let end = if is_free { format!("*** {END_MARKER} ***") } else { String::new() };
        let prose = Prose::read(&format!("*** {MARKER} ***\n\n{body}\n\n{foot}\n\n{end}"));
        let (html, plates) = prose.html(&reader.map_or(public_easel, |reader| reader.easel));
        let subject = say(if matches!(matter, Topic::Lost(_)) { "subject.lost" } else { "subject.line" }, &facts);
        Self { kind, subject, text: prose.plain(), html, plates, encloses_record, losses, overflow }
    }
}

fn is_closing(matter: &Topic, game: &Game) -> bool {
    matches!(matter, Topic::Report(news) if !news.steps.is_empty()) && game.ledger.is_finished()
}

/// A second must be able to replay the game from this one mail.
fn is_for_a_second(matter: &Topic, Game { ledger, .. }: &Game, player: usize) -> bool {
    ledger.opening().dice == DiceMode::Sealed
        && ledger.waits_for(player)
        && ledger.phase() != Phase::Playing
        && match matter {
            Topic::Invitation(form) => *form == Invitation::Again,
            _ => ledger.has_accepted(player) || matches!(matter, Topic::Accepted(_)),
        }
}

/// An article as a letter has it; and the whole, if that is more.
fn shortened(article: Option<String>) -> (Option<String>, Option<Arc<str>>) {
    match article.as_deref().and_then(|whole| Some((cut_short(whole, LONGEST_ARTICLE)?, whole))) {
        Some((short, whole)) => (Some(short), Some(Prose::read(whole).unwrapped().into())),
        None => (article, None),
    }
}

/// Its start and its end, with a note between them; `None` if it is short enough. It is cut between lines.
fn cut_short(text: &str, longest: usize) -> Option<String> {
    let breaks = || text.match_indices('\n').map(|(at, _)| at).filter(|_| text.len() > longest);
    let end = breaks().find(|at| text.len() - at <= longest / 4)?;
    let start = breaks().take_while(|at| *at <= longest / 2).last().unwrap_or(0);
    let note = say("delivery.cut", json!({"file": Letter::OVERFLOW}));
    Some(format!("{}\n\n{note}\n{}", &text[..start], &text[end..]))
}

fn has_start_of(body: &str, part: &str) -> bool {
    body.contains(part.trim().lines().next().unwrap_or_default())
}

/// The step that opens his secrets has the whole story, so the record need not be played again.
fn umpires_article(matter: &Topic, game: &Game) -> Option<String> {
    let Topic::Report(news) = matter else { return None };
    let opening = news.steps.iter().find(|step| step.events.iter().any(|event| event.what() == "opened"))?;
    let game = PlayedGame::of(&game.ledger, vec![opening.clone()]);
    Some(Article::of(&game).marked_up(&game, &LetterImages::default()))
}

pub(super) fn article(record: &str, easel: &LetterImages) -> Option<String> {
    let game = adjudicate(record, &FileInputs::NOTHING, Detail::Story).ok()?;
    Some(Article::of(&game).marked_up(&game, easel))
}

/// A rule set that feeds a campaign says so by having `losses` among its fields.
fn campaign_return(game: &Game) -> Option<String> {
    let table = game.ledger.state();
    let losses = table.fields().remove("losses")?;
    let result = table.outcome().map(|outcome| outcome.result().to_owned());
    Some(format!("{:#}\n", json!({"game": game.id(), "rules": table.rules().name, "result": result, "losses": losses})))
}

fn refusal(slip: &Diagnostic, done: &[String], undone: &[String]) -> Value {
    json!({
        "reason": slip::reason(&slip.reason), "excerpt": slip::excerpt(slip), "nearest": slip.nearest,
        "line_of_file": slip.file.as_ref().map(|_| slip.line), "done": done, "undone": undone,
    })
}

/// A game as one player is told of it.
struct Reader<'a> {
    game: &'a Game,
    player: usize,
    narrator: Narrator<'a>,
    easel: LetterImages,
}

impl<'a> Reader<'a> {
    fn new(game: &'a Game, player: usize) -> Self {
        let ledger = &game.ledger;
        let whim = format!("{} {}", game.id(), ledger.head().0);
        Self {
            game,
            player,
            narrator: Narrator::new(ledger.state(), &ledger.commanders(), whim),
            easel: LetterImages::default(),
        }
    }

    fn game(&self) -> Value {
        let (game, ledger) = (self.game, &self.game.ledger);
        let (table, opening) = (ledger.state(), ledger.opening());
        let seat = ledger.seat_of(self.player);
        let side = seat.map(|seat| table.side(seat));
        let view = game.view(self.player);
        let players = game.players().map(|player| self.player(player));
        let outcome = table.outcome().filter(|_| ledger.has_begun());
        json!({
            "id": game.id(),
            "rules": opening.rules,
            "has_dice": table.rules().has_dice,
            "opening": opening,
            "is_from_seek": game.private.is_from_seek,
            "watchers": game.private.gallery.size(),
            "blind": game.private.blind(self.player),
            "me": self.player(self.player),
            "players": players.collect::<Vec<_>>(),
            "begun": ledger.has_begun(),
            "declined_by": ledger.declined_by().map(|player| self.player(player)),
            "winner": outcome.as_ref().map(|outcome| &outcome.winner),
            "ending": outcome.as_ref().map(|outcome| self.narrator.ending(outcome)),
            "sealed": matches!(table.turn(), Turn::Sealed(_)),
            "draw_offered_by": table.draw_offered_by().map(|seat| table.side(seat)),
            "example": seat.filter(|_| ledger.phase() == Phase::Playing).and_then(|seat| table.example(seat)),
            "affair": table.affair().map(FreeGame::outline),
            "board": side.filter(|_| !table.rules().is_free()).map(|_| illustrated(&self.easel, table.rules().name, &view, &self.narrator.who, side)),
            "view": view.facts,
            "stored": stored::book(game.book(self.player)),
            "phase": ledger.phase(),
            "round": ledger.round(),
            "wants_salt": ledger.round().wants_salt(self.player),
            "wants_pledge": ledger.round().wants_pledge(self.player),
            "request": ledger.request().map(|request| {
                let orders = request.orders().into_iter().map(|(seat, order)| json!({"side": table.side(seat), "order": order}));
                json!({"n": request.n, "is_lot": request.is_lot(), "orders": orders.collect::<Vec<_>>()})
            }),
            "days": game.days_allowed(),
            "is_paused": game.is_paused(),
            "forfeited": !ledger.forfeited_by().is_empty(),
            "adjudged": ledger.adjudged(),
            "stakes": game.stakes(self.player),
            "hold": game.private.hold,
            "has_hints": game.has_hints(),
            "is_private": game.private.is_private,
            "is_agreed_public": game.is_agreed_public(),
            "names_somebody_gone": game.names_somebody_gone(),
            "is_void": table.is_void(),
            "awaits_proof": game.players().any(|player| !game.concerns(player)),
            "receipt": ledger.receipt(),
        })
    }

    fn luck(&self) -> String {
        luck(&self.game.ledger, &self.narrator.who)
    }

    fn public_board(&self) -> String {
        let table = self.game.ledger.state();
        illustrated(&self.easel, table.rules().name, &table.view(None), &self.narrator.who, None)
    }

    fn player(&self, player: usize) -> Value {
        let ledger = &self.game.ledger;
        let invited = ledger.opening().invited[player];
        let unknown = || say("company.unknown", json!({"number": player + 1}));
        let address = self.game.address_shown(player, self.player).map_or_else(unknown, ToString::to_string);
        json!({
            "number": player + 1,
            "is_me": player == self.player,
            "address": address,
            "name": ledger.name(player).unwrap_or(address.as_str()),
            "camp": invited.camp,
            "seat": ledger.state().affair().map(|_| ledger.state().name(Seat(player as u8))),
            "mark": invited.mark,
            "side": ledger.seat_of(player).map(|seat| ledger.state().side(seat)),
            "awaited": ledger.waits_for(player),
            "publishes": self.game.publishes(player),
            "absence": self.game.absence(player),
            "will_resend": self.game.will_resend(player),
            "clock": clock::clock(self.game, player, self.player),
        })
    }

    fn news(&self, news: &TurnReport) -> Value {
        let mut throws = self.narrator.throws(news.steps.iter());
        let thrown = news.steps.iter().filter_map(|step| step.throw.as_ref().zip(step.proof.as_ref()));
        for (row, (throw, proof)) in throws.iter_mut().zip(thrown) {
            row["genesis"] = json!(proof.genesis);
            row["seed"] = json!(seed::throw(proof.genesis, throw.n, &throw.links));
        }
        let is_free = self.game.ledger.state().rules().is_free();
        json!({
            "story": if is_free { Vec::new() } else { self.narrator.story(&news.steps) },
            "packet": news.packet.clone().or_else(|| self.game.situation(self.player)),
            "throws": throws,
            "has_just_begun": news.has_just_begun,
            "has_genesis": news.has_genesis,
            "speaker": self.player(news.speaker),
            "said": news.said,
            "understood": news.understood,
            "salting": news.salting,
            "hint": news.hint,
        })
    }

    fn moves(&self) -> Vec<String> {
        let ledger = &self.game.ledger;
        ledger
            .seat_of(self.player)
            .filter(|_| ledger.phase() == Phase::Playing)
            .map(|seat| ledger.state().legal(seat))
            .unwrap_or_default()
    }
}
