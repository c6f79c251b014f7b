//! Lines that the notation and the game both pass over, but that look like a header, dice, an option or a command.

use super::reader::{Entry, Reader, Sense, interpreted};
use crate::engine::registry;
use crate::free;
use crate::notation::lex::{any_word, word};
use crate::notation::{
    Command, CompetitionCommand, Dialect, Header, Misspelling, SocialCommand, is_a_continuation, is_an_afterthought,
    nearly_an_order, text,
};
use crate::orders_file::scenario_headers;
use crate::reason::{Reason, reason};
use crate::rules::reserved_names::is_among;
use crate::rules::{RuleSet, RulesKind};

/// No rule set has these, but a player may well think that one does.
const LIKELY_KEYS: &str = "title clock time timing deadline side sides colour color dice variant options option players \
    rounds map terrain victory points size level handicap rated";
/// A signature's, or a letter's.
const HARMLESS_KEYS: &str = "ps pps nb note tel telephone phone mobile mob cell fax t m f e w p email e-mail web www \
    http https address sent from to cc date subject re ref office direct home work skype";
const POLITE_STARTS: [&str; 9] =
    ["please", "i will", "i'll", "i play", "my move is", "my move", "send me the", "send the", "can i have the"];
const POLITE_ENDS: [&str; 4] = ["please", "thanks", "thank you", "pls"];

pub(super) fn account_for<'a>(entries: &mut [Entry<'a>], text: &'a str, reader: &Reader, dialect: &dyn Dialect) {
    let commands: Vec<_> =
        entries.iter().flat_map(|entry| &entry.instructions).map(|one| one.command.clone()).collect();
    let new_game = commands.iter().find_map(NewGame::of);
    // With neither, nothing could be done amiss, and the answer is the help.
    let has_stakes = !commands.is_empty() || reader.game.is_some();
    let misspelling = Misspelling::find(text, reader.writer, dialect).filter(|_| has_stakes);
    for entry in entries.iter_mut().filter(|entry| entry.is_unexplained()) {
        let line = entry.source;
        if let Some(misspelling) = misspelling.as_ref().filter(|misspelling| misspelling.written == line) {
            let meant = &misspelling.meant;
            entry.doubt(reason!("help.misspelt", written = line, meant), Some(meant.clone()));
        } else if read_polite_command(entry, reader, dialect) || !entry.is_remark() {
        } else if let Some(sense) = new_game.as_ref().and_then(|new_game| new_game.read(line)) {
            match sense {
                Ok(()) => entry.sense = Sense::Term,
                Err(reason) => entry.doubt(reason, None),
            }
        } else if let Some(reason) = out_of_place(line, reader).filter(|_| has_stakes) {
            entry.doubt(reason, Some(String::new()));
        } else if let Some(order) =
            nearly_an_order(line, dialect).filter(|_| !commands.is_empty() && reader.in_play().is_none())
        {
            entry.doubt(reason!("notation.nearly_an_order", order), None);
        }
    }
    doubt_afterthoughts(entries);
}

/// No guess can be offered, for to leave the line out is just what he did not mean.
fn doubt_afterthoughts(entries: &mut [Entry]) {
    let mut is_below_an_order = false;
    for entry in entries {
        let is_in_doubt = matches!(entry.sense, Sense::Doubt(_));
        let goes_on = is_in_doubt && entry.is_unexplained() && is_a_continuation(entry.source);
        let amends = (is_in_doubt || entry.is_remark()) && !entry.is_for_the_judge && is_an_afterthought(entry.source);
        if is_below_an_order && (goes_on || amends) {
            match &mut entry.sense {
                Sense::Doubt(error) if !amends => error.guess = None,
                _ => entry.doubt(reason!("reading.afterthought"), None),
            }
        }
        is_below_an_order |= matches!(entry.sense, Sense::Order(_)) && !entry.is_for_the_judge;
    }
}

/// "Record, please" is obeyed. A command that cannot be taken back is only guessed at.
fn read_polite_command<'a>(entry: &mut Entry<'a>, reader: &Reader, dialect: &dyn Dialect) -> bool {
    let line = entry.source;
    let mut bare =
        any_word(&POLITE_STARTS)(line).map_or(line, |(rest, ())| rest).trim_matches([' ', ':', ',', '.', '!', '?']);
    for end in POLITE_ENDS {
        if let Some((before, last)) = bare.len().checked_sub(end.len()).and_then(|at| bare.split_at_checked(at))
            && last.eq_ignore_ascii_case(end)
            && before.ends_with([' ', ','])
        {
            bare = before.trim_end_matches([' ', ',']);
        }
    }
    let meant = match naming(line, reader) {
        Some(naming) => naming,
        None if offers_a_draw(line) => "draw".to_owned(),
        None if gives_up(line) => "resign".to_owned(),
        None if bare.len() < line.trim_end_matches(['.', '!']).len() && !bare.contains('\n') => bare.to_owned(),
        None => return false,
    };
    let Some(instructions) = interpreted(&meant, line, dialect).filter(|found| found.len() == 1) else { return false };
    let command = &instructions[0].command;
    let is_a_wish = word("please")(line).is_ok() || any_word(&["i will", "i'll"])(line).is_ok();
    match command {
        Command::Query(..) | Command::Games | Command::Help | Command::Rules(_) | Command::Scenarios
            if !line.ends_with('?') || bare.len() + 1 < line.len() => {}
        Command::Name(_) if any_word(&["name", "call"])(line).is_ok() => {}
        Command::Order(order)
            if reader.in_play().is_some_and(|(_, game, seat)| game.roster(seat).is_empty())
                && !line.ends_with('?')
                && order.contains(' ') => {}
        // "Please resign" is for the opponent, and "I'll pass" may be anything.
        Command::ResignOrDraw(_)
        | Command::Account(_)
        | Command::Consent(_)
        | Command::Order(_)
        | Command::Decline
        | Command::Rematch
            if reader.game.is_some()
                && !(is_a_wish && matches!(command, Command::ResignOrDraw(_) | Command::Account(_))) =>
        {
            let is_army_order = matches!(command, Command::Order(_))
                && reader.in_play().is_none_or(|(_, game, seat)| !game.roster(seat).is_empty());
            if !is_army_order {
                entry.doubt(
                    reason!("reading.nearly_a_command", command = command.to_string()),
                    Some(command.to_string()),
                );
            }
            return !is_army_order;
        }
        _ => return false,
    }
    entry.sense = Sense::Order(command.to_string());
    entry.instructions = instructions;
    true
}

/// "Fancy a draw?"
fn offers_a_draw(line: &str) -> bool {
    let line = line.to_lowercase();
    let is_an_offer = line.ends_with('?')
        || any_word(&["i offer", "how about", "let's call", "shall we", "would you"])(&line).is_ok();
    is_an_offer && line.contains(" a draw") && line.split(' ').count() <= 8
}

fn gives_up(line: &str) -> bool {
    let said = any_word(&["i give up", "i give in", "i surrender", "i concede"])(line);
    said.is_ok_and(|(rest, ())| rest.is_empty() || rest.starts_with([',', '.', '!']))
}

/// `name kempstons the old toughs` has no capital to show that it is no sentence, but it names a piece of his.
fn naming(line: &str, reader: &Reader) -> Option<String> {
    let (_, game, seat) = reader.in_play()?;
    if let Ok((name, ())) = any_word(&["call my army", "name my army"])(line) {
        return Some(format!("name army {}", text::quote(name.trim().trim_end_matches(['.', '!']))));
    }
    let after = word("name")(line).ok()?.0.trim_start();
    let (piece, name) = word("the")(after).map_or(after, |(rest, ())| rest.trim_start()).split_once(' ')?;
    let is_his = game.roster(seat).iter().any(|own| own.eq_ignore_ascii_case(piece));
    is_his.then(|| format!("name {piece} {}", text::quote(name.trim_end_matches(['.', '!']))))
}

/// A header or a roll in a mail that opens no game.
fn out_of_place(line: &str, reader: &Reader) -> Option<Reason> {
    if let Some((at, _)) = Header::split(line).filter(|(key, value)| is_some_games_key(key) && !value.is_empty()) {
        return Some(reason!("reading.header_without_challenge", at));
    }
    let is_dice = |word: &str| {
        let parts = word.trim_end_matches([',', '.', '!']).split_once(['d', 'D']);
        parts.is_some_and(|(count, sides)| {
            count.parse::<u8>().is_ok() && sides.starts_with(|c: char| c.is_ascii_digit())
        })
    };
    let mut words = line.split(' ');
    let first = words.next().unwrap_or_default();
    let is_modifier = first.len() == 2 && first.starts_with(['+', '-']) && first.parse::<i8>().is_ok();
    let has_words = words.next().is_some_and(|next| next.starts_with(char::is_alphabetic));
    let is_a_roll = free::is_roll(line) || is_dice(first) || (is_modifier && has_words);
    (is_a_roll && reader.in_play().is_some()).then(|| reason!("reading.no_rolls_here"))
}

fn is_some_games_key(key: &str) -> bool {
    !is_among(HARMLESS_KEYS, key)
        && registry::all().flat_map(|rules| rules.headers).any(|known| known.eq_ignore_ascii_case(key))
}

/// A command that opens a game, beside which a line may be meant for a term of it.
struct NewGame {
    rules: &'static RuleSet,
    /// Only a challenge can bring a scenario.
    command: &'static str,
}

impl NewGame {
    fn of(command: &Command) -> Option<Self> {
        let (name, command) = match command {
            Command::Challenge(challenge) => (&challenge.rules, "challenge"),
            Command::Social(SocialCommand::Seek(seek)) => (&seek.0.rules, "seek"),
            Command::Competition(CompetitionCommand::Organise(format)) => (&format.rules, "tournament"),
            _ => return None,
        };
        Some(Self { rules: registry::named(name).ok()?, command })
    }

    /// `None` for a remark.
    fn read(&self, line: &str) -> Option<Result<(), Reason>> {
        let Self { rules, command } = *self;
        let is_free = matches!(rules.kind, RulesKind::Free(_));
        let Some((at, value)) = Header::split(line).filter(|(_, value)| !value.is_empty()) else {
            let option = line.trim_end_matches(['.', '!']);
            let is_option =
                any_word(&["as white", "as black", "sealed", "with sealed dice", "unrated", "no clock"])(option)
                    .is_ok()
                    || word("clock")(option).is_ok_and(|(rest, ())| rest.contains(|c: char| c.is_ascii_digit()))
                    || rules.terms(option, &[]).is_ok_and(|_| {
                        option.contains(char::is_alphanumeric) && !is_among("the with scenario", option)
                    });
            let lower = option.to_lowercase();
            let mut sides = ["play", "be", "take", "have", "as"]
                .into_iter()
                .flat_map(|verb| ["white", "black"].map(|side| format!(" {verb} {side}")));
            let asks_for_a_side = sides.any(|wish| lower.contains(&wish));
            return (!is_free && (asks_for_a_side || (is_option && line.split(' ').count() <= 6)))
                .then(|| Err(reason!("reading.option_apart", command)));
        };
        let is_its_own =
            scenario_headers::keys(rules).any(|key| key.eq_ignore_ascii_case(at)) || (is_free && is_among("title", at));
        if at.eq_ignore_ascii_case("rules") && registry::named(value).is_ok_and(|named| named.name != rules.name) {
            return Some(Err(reason!("reading.other_rules", at = value, rules = rules.name)));
        }
        if is_its_own && command == "challenge" {
            return Some(Ok(()));
        }
        let has_figures =
            value.starts_with(|c: char| c.is_ascii_digit()) && !is_among(HARMLESS_KEYS, at) && value.len() < 8;
        let looks_like_one = is_its_own || is_some_games_key(at) || is_among(LIKELY_KEYS, at) || has_figures;
        looks_like_one.then(|| match command {
            "challenge" if is_free => Err(reason!("reading.no_such_term", at, rules = rules.name, known = ["Title"])),
            "challenge" => Err(reason!("reading.no_such_term", at, rules = rules.name, known = rules.headers)),
            _ => Err(reason!("reading.takes_no_headers", at, command)),
        })
    }
}
