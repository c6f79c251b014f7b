//! For each topic of a letter: its kind, its template, and the facts that only it has.

use serde_json::{Value, json};

use super::player_facts::PlayerFacts;
use super::{doubt_facts, manual_to_template, scenario_facts, spectator_facts, stored_order_facts};
use crate::judge::{GameNotice, Policy, SocialNotice, Topic, TurnReport};
use crate::notation::Diagnostic;
use crate::record::{Phase, PlayerId};
use crate::report::{self, LetterImages};

/// For `X-Galloper-Kind`. `reader` is the player to whom the letter goes, if it is about his game.
pub fn kind(topic: &Topic, reader: Option<&PlayerFacts>) -> &'static str {
    let is_reader = |player: PlayerId| reader.is_some_and(|it| it.reader == player);
    let wants_links = reader.is_some_and(|it| matches!(it.game.ledger.phase(), Phase::Requesting | Phase::Renewing));
    match topic {
        Topic::Invitation(_) => "invitation",
        Topic::Report(_) if wants_links => "request",
        Topic::Report(_) => "report",
        Topic::Game(GameNotice::Reminder | GameNotice::FlagFall, about) if is_reader(*about) => "reminder",
        Topic::Social(SocialNotice::Farewell { .. }) => "farewell",
        Topic::Spectator(_) => "gallery",
        Topic::Refusal { .. } | Topic::Unread(_) | Topic::Doubt { .. } => "refusal",
        Topic::Dispute { .. } => "dispute",
        Topic::Record | Topic::Returned => "record",
        Topic::Rules(_) | Topic::Help | Topic::HelpOn(_) | Topic::NoOrder { .. } => "help",
        Topic::Scenario(_) | Topic::Scenarios => "help",
        _ => "notice",
    }
}

/// The template is `letters/NAME.txt`.
pub fn template_and_facts(
    topic: &Topic,
    reader: Option<&PlayerFacts>,
    policy: &Policy,
    images: &LetterImages,
) -> (&'static str, Value) {
    let player = |player: PlayerId| reader.map(|reader| reader.player(player));
    let turn = |turn: &TurnReport| json!({"news": reader.map(|reader| reader.turn_report(turn))});
    match topic {
        Topic::Invitation(form) => {
            let origin = reader.map(|reader| &reader.game.private.origin);
            ("invitation", json!({"form": form, "origin": origin, "board": reader.and_then(scenario_board)}))
        }
        Topic::Unreachable => ("absent", json!({})),
        Topic::Returned => ("returned", json!({})),
        Topic::FilesLeftOut { reader: to, files } => ("files-left-out", json!({"to": player(*to), "files": files})),
        Topic::Held => ("held", json!({})),
        Topic::Game(what, about) => {
            let opens = reader.and_then(|it| Some(it.game.zone(it.reader).show(it.game.offer_opens()?)));
            let corrections = reader.map(PlayerFacts::corrections_asked);
            ("bulletin", json!({"what": what, "about": player(*about), "opens": opens, "corrections": corrections}))
        }
        Topic::Private => ("private", json!({})),
        Topic::Publish => ("publish", json!({})),
        Topic::Lost(id) => ("lost", json!({"id": id})),
        Topic::Account(notice) => ("personal", json!({"word": notice})),
        Topic::Competition(notice) => ("contest", json!({"bulletin": notice})),
        Topic::Accepted(report) => ("accepted", turn(report)),
        Topic::Social(notice) => ("company", json!({"circular": notice})),
        Topic::Spectator(view) => ("gallery", json!({"sight": spectator_facts::facts(view, images)})),
        Topic::Declined => ("declined", json!({})),
        Topic::Report(report) => ("report", turn(report)),
        Topic::Talk(report) => ("talk", turn(report)),
        Topic::Refusal { diagnostic, done, undone } => ("refusal", refusal_facts(diagnostic, done, undone)),
        Topic::Unread(diagnostic) => ("refusal", refusal_facts(diagnostic, &[], &[])),
        Topic::Doubt { account, code } => ("doubt", doubt_facts::facts(account, code.is_some())),
        Topic::Moves => ("moves", json!({"moves": reader.map(PlayerFacts::legal_orders)})),
        Topic::History(steps) => ("history", json!({"orders": reader.map(|reader| reader.orders(steps))})),
        Topic::StoredOrders => ("stored", json!({})),
        Topic::Preview(previews) => {
            let previews: Vec<_> = previews.iter().map(stored_order_facts::preview).collect();
            ("preview", json!({"previews": previews}))
        }
        Topic::Luck => ("luck", json!({"luck": reader.map(PlayerFacts::luck)})),
        Topic::Dispute { by, trace } => ("dispute", json!({"by": player(*by), "walk": &**trace})),
        Topic::Record => ("record", json!({})),
        Topic::Games(games) => ("games", json!({"games": games})),
        Topic::Rules(rules) => {
            let manual =
                rules.map(|it| json!({"name": it.name, "text": manual_to_template::to_template_markup(it.manual)}));
            ("rules", json!({"manual": manual}))
        }
        Topic::Scenario(scenario) => ("scenario", scenario_facts::requested(scenario)),
        Topic::Scenarios => ("scenarios", scenario_facts::list(&policy.scenarios)),
        Topic::Help => ("help", json!({"unread": false, "suggestion": null})),
        Topic::HelpOn(commands) => ("help-on", json!({"topics": commands})),
        Topic::NoOrder { suggestion, wish } => {
            ("help", json!({"unread": true, "suggestion": suggestion, "wish": wish}))
        }
    }
}

fn refusal_facts(error: &Diagnostic, done: &[String], undone: &[String]) -> Value {
    let other_line = |other: &Diagnostic| {
        json!({
            "reason": report::reason(&other.reason), "excerpt": report::excerpt(other),
            "line": other.line, "is_in_file": other.file.is_some(),
        })
    };
    json!({
        "other_lines": error.others.iter().map(other_line).collect::<Vec<_>>(),
        "more_bad_lines": report::more_bad_lines(error),
        "reason": report::reason(&error.reason),
        "excerpt": report::excerpt(error),
        "nearest": error.nearest,
        "line_of_file": error.file.is_some().then_some(error.line),
        "done": done,
        "undone": undone,
    })
}

/// Whether it is kept to a few lines, with no board.
pub fn is_brief(topic: &Topic) -> bool {
    match topic {
        Topic::Report(report) => report.is_receipt,
        Topic::NoOrder { .. } | Topic::Unread(_) | Topic::Doubt { .. } => true,
        _ => false,
    }
}

/// Whether the letter's body already says what was understood, so that its postscript need not.
pub fn says_what_was_understood(topic: &Topic) -> bool {
    match topic {
        Topic::Report(report) => !report.understood.is_empty(),
        Topic::Unread(_) | Topic::History(_) | Topic::Moves => true,
        Topic::Refusal { .. } | Topic::Doubt { .. } | Topic::Talk(_) | Topic::Social(_) | Topic::Preview(_) => true,
        _ => false,
    }
}

fn scenario_board(reader: &PlayerFacts) -> Option<String> {
    reader.game.has_its_own_start().then(|| reader.public_board()).flatten()
}
