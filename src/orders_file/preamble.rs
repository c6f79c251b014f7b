//! The title and headers of an orders file.

use super::caller_inputs::FileInputs;
use super::scenario_headers::{self, COMMON, HeaderLine, SIDES, is_typo, lacks_its_colon};
use crate::engine::{GameKind, GameState, registry};
use crate::notation::{
    Clause, Command, Correction, Cursor, Diagnostic, Dialect, Header, Naming, Reading, ResignOrDraw, lex,
};
use crate::reason::reason;
use crate::rules::{RuleSet, RulesKind};

pub(super) struct Preamble {
    pub title: Vec<String>,
    pub commanders: Vec<(String, Vec<String>)>,
    pub seed: Option<String>,
    /// The rule set's own headers.
    pub settings: Vec<Header>,
    pub state: GameState,
}

impl Preamble {
    /// Leaves the cursor at the first order.
    pub fn read<'a>(text: &'a str, cursor: &mut Cursor<'a>, inputs: &FileInputs) -> Result<Self, Box<Diagnostic>> {
        let rules = rule_set(text)?;
        let (title, headers) = split(text, cursor, rules)?;
        let once = |key: &str| {
            let mut found = headers.iter().filter(|header| header.key == key);
            match (found.next(), found.next()) {
                (_, Some(again)) => Err(Diagnostic::at(text, again.line, reason!("file.repeated_header", key))),
                (first, None) => Ok(first.map(|header| header.value)),
            }
        };
        once("Rules")?;
        let rules = match once("Version")? {
            Some(version) => {
                let number = version.parse().map_err(|_| reason!("file.bad_version", newest = rules.version));
                number
                    .and_then(|number| registry::in_version(rules, number))
                    .map_err(|reason| Diagnostic::at(text, version, reason))?
            }
            None => rules,
        };

        let included = headers.iter().filter(|header| header.key == "Include").map(|header| include(header, inputs));
        let included = included.collect::<Result<Vec<_>, _>>()?;
        let mut files = included.iter();
        let mut own = Vec::new();
        for header in &headers {
            if !COMMON.contains(&header.key) {
                own.push(*header);
            } else if header.key == "Include"
                && let Some((name, file)) = files.next()
            {
                match scenario_headers::in_file(file, name, rules)? {
                    none if none.is_empty() => {
                        return Err(Diagnostic::at(text, header.value, reason!("file.nothing_included")));
                    }
                    headers => own.extend(headers),
                }
            }
        }
        let settings: Vec<_> = own.iter().map(HeaderLine::header).collect();
        let state = GameState::set_up(rules, &settings);

        // Only the names of the pieces tell `Ajax: charge` from `Weather: fine`, and `Buffs attack` from a title.
        let mut names = Vec::new();
        if let Ok(state) = &state
            && let Some(game) = state.judged()
        {
            names.extend(state.seats().flat_map(|seat| game.roster(seat)));
        }
        let is_a_name = |word: &str| names.iter().any(|name| name.eq_ignore_ascii_case(word));
        let first = cursor.clone().take_uncommented();
        if let Some((at, _)) = Header::split(first)
            && may_be_meant_as_header(at, rules)
            && read_as_order(first, rules).is_prose()
            && !is_a_name(at)
            && !at.eq_ignore_ascii_case("result")
        {
            return Err(Diagnostic::at(text, at, scenario_headers::unknown_header(at, rules)));
        }
        let is_order = |line: &&&str| {
            matches!(read_as_order(line, rules), Reading::Order(_)) && line.split([' ', ',', '.', '!']).any(is_a_name)
        };
        if let Some(line) = title.iter().find(is_order) {
            return Err(Diagnostic::at(text, line, reason!("file.order_above_headers")));
        }
        let state = state.map_err(|refused| scenario_headers::locate(&own, refused))?;
        let title = title.into_iter().map(str::to_owned).collect();

        let mut commanders = Vec::new();
        match state.kind() {
            GameKind::Free(game) => commanders = game.display_names(|_| None),
            GameKind::Judged(_) => {
                for side in state.sides() {
                    let key = SIDES.into_iter().find(|key| key.eq_ignore_ascii_case(side)).unwrap_or_default();
                    let name = once(key)?.filter(|name| !name.is_empty()).map(unquoted);
                    commanders.push((side.to_owned(), name.into_iter().collect()));
                }
            }
        }
        Ok(Self { title, commanders, seed: once("Seed")?.map(str::to_owned), settings, state })
    }
}

fn unquoted(name: &str) -> String {
    match lex::read(name, lex::quoted) {
        Reading::Order(unquoted) => unquoted,
        _ => name.to_owned(),
    }
}

/// In a free game `Weather: fine` is prose like any other.
fn may_be_meant_as_header(word: &str, rules: &'static RuleSet) -> bool {
    match rules.kind {
        RulesKind::Judged(_) => true,
        RulesKind::Free(_) => scenario_headers::keys(rules).any(|key| is_typo(word, key)),
    }
}

/// The file's name and text. It must be beside or below the orders file: those are passed between strangers.
fn include(header: &HeaderLine, inputs: &FileInputs) -> Result<(String, String), Box<Diagnostic>> {
    let name = header.value.trim_matches('"');
    let refuse = |reason| Diagnostic::at(header.text, header.value, reason);
    if name.starts_with('/') || name.split('/').any(|part| part == "..") {
        return Err(refuse(reason!("file.include_elsewhere")));
    }
    let (path, text) = (inputs.include)(name);
    Ok((path, text.map_err(|cause| refuse(reason!("file.unreadable", cause)))?))
}

/// The rule set comes first, since it says what else is a header.
fn rule_set(text: &str) -> Result<&'static RuleSet, Box<Diagnostic>> {
    let mut cursor = Cursor::new(text);
    while !cursor.is_done() {
        if let Some((_, name)) =
            Header::split(cursor.take_uncommented()).filter(|(key, _)| key.eq_ignore_ascii_case("rules"))
        {
            return registry::named(name).map_err(|reason| Diagnostic::at(text, name, reason));
        }
    }
    let known: Vec<_> = registry::all().map(|set| set.name).collect();
    Err(Diagnostic::general(reason!("file.no_rules", known)))
}

fn split<'a>(
    text: &'a str,
    cursor: &mut Cursor<'a>,
    rules: &'static RuleSet,
) -> Result<(Vec<&'a str>, Vec<HeaderLine<'a>>), Box<Diagnostic>> {
    let mut title = Vec::new();
    let mut headers = Vec::<HeaderLine>::new();
    while !cursor.is_done() {
        let mut ahead = cursor.clone();
        let line = ahead.take_uncommented();
        let header = HeaderLine::read(text, None, line, rules);
        if line.is_empty() || header.is_some_and(|header| !SIDES.contains(&header.key)) {
            headers.extend(header);
            *cursor = ahead;
            continue;
        }
        let has_rules = headers.iter().any(|header| header.key == "Rules");
        match (header, Header::split(line), read_as_order(line, rules)) {
            (.., Reading::Order(_)) if !has_rules && !may_be_title(line) => {
                return Err(Diagnostic::at(text, line, reason!("file.order_above_headers")));
            }
            // `White: resign` is an order, and `White: King Arthur` a header.
            (.., Reading::Order(_) | Reading::Malformed(_)) if has_rules => break,
            (Some(header), ..) => headers.push(header),
            (None, Some(_), _) if has_rules && !is_header_next(text, ahead.clone(), rules) => break,
            (None, Some((at, _)), _)
                if !headers.is_empty() || scenario_headers::keys(rules).any(|key| is_typo(at, key)) =>
            {
                return Err(Diagnostic::at(text, at, scenario_headers::unknown_header(at, rules)));
            }
            _ if lacks_its_colon(line, rules) || (has_rules && is_header_next(text, ahead.clone(), rules)) => {
                return Err(Diagnostic::at(text, line, reason!("file.among_headers")));
            }
            _ if has_rules => break,
            _ => title.push(line),
        }
        *cursor = ahead;
    }
    Ok((title, headers))
}

fn read_as_order(line: &str, rules: &RuleSet) -> Reading<String> {
    let piece = Cursor::new(line).take_piece();
    let body = Clause::read(piece.split('[').next().unwrap_or(piece).trim_end(), Clause::may_be_seat).body;
    match rules.read(body) {
        order @ Reading::Order(_) => order,
        _ if ResignOrDraw::read(body).is_some()
            || Command::is_talk_or_query(body)
            || !Correction::read(body).is_prose()
            || !Naming::read(body).is_prose() =>
        {
            Reading::Order(body.to_owned())
        }
        no_order => no_order,
    }
}

/// `Zulu attack` reads as an order, but is not spelt as one.
fn may_be_title(line: &str) -> bool {
    line.starts_with(char::is_uppercase)
        && !line.contains(|c: char| c.is_ascii_digit() || c == ':')
        && ResignOrDraw::read(line).is_none()
}

/// `White:` does not count, since it may head an order.
fn is_header_next<'a>(text: &'a str, mut cursor: Cursor<'a>, rules: &'static RuleSet) -> bool {
    let mut lines = std::iter::from_fn(|| (!cursor.is_done()).then(|| cursor.take_uncommented()));
    let next = lines.find(|line| !line.is_empty()).and_then(|line| HeaderLine::read(text, None, line, rules));
    next.is_some_and(|header| !SIDES.contains(&header.key))
}
