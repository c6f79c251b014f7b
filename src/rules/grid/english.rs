//! A move on squares in a player's own words: "Knight from r5 to p7 please".

use crate::notation::{Square, lex};
use crate::reason::{Reason, reason};
use crate::rules::RollCallEntry;
use crate::rules::english::{self, Interpretation, Likeness, Meaning, Names, Speech, Thing, Whose, Word, Words};

const VERBS: &str = "advance march charge attack capture retreat retire withdraw fire shoot deploy play";
const IDLE: &str = "i/we will/shall/would? like/want/wish? to?, i am going to, let us, ok/okay/so/now/my/the/your/a/his/it/\
    is/will/shall/should/square/piece/man/one/forward/forwards/back/up/over/across/on/at/that/;/:/all/both, \
    please, thanks, thank you, this turn/time/go, here goes, can/could/would you";
const MOVES: &str =
    "move/go/advance/march/ride/play/step/retreat/retire/withdraw/send/bring/push/shift/put/jump/run/gallop/walk";
const ATTACKS: &str = "take/attack/capture/charge/hit/kill/strike/fight/x";
const SHOOTS: &str = "fire/shoot/loose/volley, open fire";
/// The word that a game's reports use, and then the others.
const KINDS: [(&str, &str); 10] = [
    ("horse", "horse/knight/cavalry/horseman/horsemen/rider"),
    ("cavalry", "horse/knight/cavalry/horseman/horsemen/rider"),
    ("foot", "foot soldier?, infantry/infantryman/spearman/spearmen/footman/pawn/soldier"),
    ("infantry", "foot soldier?, infantry/infantryman/pawn/soldier"),
    ("archer", "archer/bowman/bowmen"),
    ("gun", "gun/cannon/artillery"),
    ("shell", "shell"),
    ("ammunition", "ammunition/ammo/wagon"),
    ("general", "general"),
    ("king", "king"),
];

/// What a seat can see and do.
pub struct Field<'f> {
    pub side: &'static str,
    pub pieces: &'f [RollCallEntry],
    /// In notation. They are listed only for a move that does not say where it is from.
    pub legal: &'f dyn Fn() -> Vec<String>,
    /// Whether a shot is an order of its own, and not an attack like any other.
    pub has_volleys: bool,
    pub house_kinds: &'f [HouseKind],
}

/// A kind of troops that the house rules have added or changed.
pub struct HouseKind {
    /// As the roll call has it.
    pub key: &'static str,
    /// For one of them.
    pub noun: String,
    /// All that they may be called, as [`Words::take_noun`] takes it.
    pub words: String,
    pub shoots: bool,
}

impl Field<'_> {
    /// Each kind with its words. The house's come first, for its spearmen need not be foot.
    fn kinds(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.house_kinds.iter().map(|kind| (kind.key, kind.words.as_str())).chain(KINDS)
    }

    fn house_kind(&self, key: &str) -> Option<&HouseKind> {
        self.house_kinds.iter().find(|kind| kind.key == key)
    }
}

pub fn interpret<'a>(field: &Field, speech: &Speech<'a, '_>) -> Interpretation<'a> {
    let mut interpretation = Interpretation::default();
    let names = names(field, speech);
    for sentence in speech.passages.iter().flat_map(|passage| english::sentences(passage, &names)) {
        let words = with_squares_apart(english::split_words(sentence.source), speech.aliases);
        // With no square and no piece, only a volley or a deployment could be an order.
        let names_a_piece = |at| field.kinds().any(|(_, kinds)| Words(&words[at..]).take_noun(kinds));
        let is_of_the_board = (0..words.len()).any(|at| square(&words[at]).is_some() || names_a_piece(at));
        let verbs = if is_of_the_board { VERBS } else { "fire shoot deploy" };
        let likeness = english::likeness(sentence.source, &words, &names, verbs, false);
        let meaning = match orders(field, &words) {
            Some(Ok(order)) if sentence.source.ends_with('?') => {
                Meaning::Doubt { reason: reason!("english.a_question"), guess: Some(order) }
            }
            Some(Ok(order)) => Meaning::Order(order),
            Some(Err((reason, guess))) => Meaning::Doubt { reason, guess },
            None if likeness == Likeness::Remark => Meaning::Remark,
            None => Meaning::Doubt {
                reason: reason!("english.not_a_move"),
                guess: (likeness == Likeness::Either).then(String::new),
            },
        };
        if let Meaning::Order(order) | Meaning::Doubt { guess: Some(order), .. } = &meaning
            && !order.is_empty()
        {
            interpretation.orders.push((vec![interpretation.sentences.len()], order.clone()));
        }
        interpretation.sentences.push((sentence.source, meaning));
    }
    interpretation
}

/// His pieces by their kinds, and each square that he speaks of.
fn names(field: &Field, speech: &Speech) -> Names {
    let has_deployed = field.pieces.iter().any(|piece| piece.actor.side == field.side && piece.figures > 0);
    let words =
        speech.passages.iter().flat_map(|passage| with_squares_apart(english::split_words(passage), speech.aliases));
    let mut squares: Vec<_> = words.filter_map(|word| square(&word)).collect();
    squares.sort_unstable();
    squares.dedup();
    let things = squares.into_iter().map(|at| {
        let is_his = piece_on(field, at).map_or(!has_deployed, |piece| piece.actor.side == field.side);
        Thing::new(&at.to_string(), if is_his { Whose::Own } else { Whose::Enemy }, "")
    });
    let kinds =
        field.kinds().filter(|(kind, _)| !has_deployed || field.pieces.iter().any(|piece| is_of_kind(piece, kind)));
    Names::new(things.chain(kinds.map(|(_, kinds)| Thing::new("", Whose::Own, kinds))).collect(), field.side, &[])
}

fn square(word: &Word) -> Option<Square> {
    match Square::parse(&word.text) {
        Ok(("", square)) if (1..=26).contains(&square.rank) => Some(square),
        _ => None,
    }
}

/// `c3xc4` is three words, and a piece's own name is its square.
fn with_squares_apart(words: Vec<Word>, aliases: &[(String, String)]) -> Vec<Word> {
    let aliases: Vec<_> = aliases.iter().map(|(at, alias)| (at, english::split_words(alias))).collect();
    let mut rest = Words(&words);
    let mut apart = Vec::new();
    while let Some(word) = rest.peek() {
        let is_called = |alias: &[Word]| {
            !alias.is_empty() && alias.len() <= rest.0.len() && alias.iter().zip(rest.0).all(|(a, b)| a.text == b.text)
        };
        let pair = Square::parse(&word.text).ok().and_then(|(after, from)| {
            let (after, is_attack) = lex::cross(after).map_or((after, false), |(after, ())| (after, true));
            Some((from, is_attack, square(&Word::new(after))?))
        });
        if let Some((at, alias)) = aliases.iter().find(|(_, alias)| is_called(alias)) {
            apart.push(Word::new(at));
            rest.skip(alias.len() - 1);
        } else if let Some((from, is_attack, to)) = pair {
            apart.extend([&*from.to_string(), if is_attack { "x" } else { "to" }, &to.to_string()].map(Word::new));
        } else {
            apart.push(word.clone());
        }
        rest.skip(1);
    }
    apart
}

fn piece_on<'f>(field: &Field<'f>, at: Square) -> Option<&'f RollCallEntry> {
    field.pieces.iter().find(|piece| piece.at == at.to_string())
}

fn is_of_kind(piece: &RollCallEntry, kind: &str) -> bool {
    let words =
        |kind: &str| KINDS.into_iter().find(|(known, _)| *known == kind).and_then(|(_, words)| words.split('/').next());
    let is_alike = words(kind).is_some() && words(piece.actor.kind) == words(kind);
    is_alike || piece.actor.kind == kind || piece.actor.title == Some(kind)
}

/// A doubt, with any guess.
type Read = Result<String, (Reason, Option<String>)>;

/// One order, or several with "then" or a comma between them. `None` if there is a word that no move has.
fn orders(field: &Field, words: &[Word]) -> Option<Read> {
    let in_parts = |joins: &str| {
        let parts = words.split(|word| word.is_among(joins)).filter(|part| !part.is_empty());
        let read: Vec<_> = parts.map(|part| order(field, &Said::read(field, part)?)).collect::<Option<_>>()?;
        Some(
            read.into_iter()
                .collect::<Result<Vec<_>, _>>()
                .map(|orders| orders.join("; "))
                .map_err(|(reason, _)| (reason, None)),
        )
    };
    if words.is_empty() || words.len() > 60 {
        return None;
    }
    Said::read(field, words)
        .and_then(|said| order(field, &said))
        .or_else(|| in_parts("then"))
        .or_else(|| in_parts("then and ;"))
}

#[derive(Default)]
struct Said {
    /// Each with whether he called it the one that moves, or the one that is moved to.
    squares: Vec<(Square, Option<bool>)>,
    /// Of the piece that acts.
    kind: Option<&'static str>,
    names_a_victim: bool,
    is_attack: bool,
    is_shot: bool,
    has_verb: bool,
}

impl Said {
    fn read(field: &Field, words: &[Word]) -> Option<Self> {
        let mut words = Words(words);
        let mut said = Self::default();
        let mut is_source = None;
        let mut is_enemys = false;
        words.attempt(|words| {
            words.take("move/turn");
            english::numbers::whole(words).filter(|_| !words.sees("squares/square"))
        });
        while let Some(word) = words.peek() {
            is_enemys |= word.is_among("your his");
            if let Some(at) = square(word) {
                said.squares.push((at, is_source.take()));
                words.skip(1);
            } else if words.take("from/with/using") {
                (is_source, is_enemys) = (Some(true), false);
            } else if words.take("to/onto/into/against") {
                is_source = Some(false).filter(|_| {
                    !words.peek().is_some_and(|next| next.is_form_of_any(VERBS) || next.is_among("move take go"))
                });
            } else if words.take_verb(SHOOTS) {
                (said.is_shot, said.has_verb) = (true, true);
            } else if words.take_verb(ATTACKS) {
                (said.is_attack, said.has_verb, is_enemys) = (true, true, true);
            } else if words.take_verb(MOVES) {
                said.has_verb = true;
            } else if let Some((kind, _)) = field.kinds().find(|(_, phrases)| words.take_noun(phrases)) {
                let shoots = kind == "archer" || field.house_kind(kind).is_some_and(|kind| kind.shoots);
                let is_victim = is_enemys || (said.is_shot && (said.kind.is_some() || !shoots));
                said.names_a_victim |= is_victim;
                said.kind = if is_victim { said.kind } else { Some(kind) };
            } else if !(words.take(IDLE)
                || words.take("and, at will, everything/everyone") && (said.is_shot || said.squares.len() == 1))
            {
                return None;
            }
        }
        Some(said)
    }
}

fn order(field: &Field, said: &Said) -> Option<Read> {
    let is_his = |at: Square| piece_on(field, at).is_some_and(|piece| piece.actor.side == field.side);
    if said.is_shot && field.has_volleys && said.squares.len() != 2 {
        return match &said.squares[..] {
            [] => (!said.names_a_victim).then(|| Ok("fire all".to_owned())),
            [archers @ .., (target, _)] if !archers.is_empty() && archers.iter().all(|(at, _)| is_his(*at)) => {
                Some(Ok(archers
                    .iter()
                    .fold("fire".to_owned(), |volley, (from, _)| format!("{volley} {from}-{target}"))))
            }
            [(target, _)] if !is_his(*target) => {
                let legal = (field.legal)();
                let shots = legal
                    .iter()
                    .filter_map(|it| it.strip_prefix("fire "))
                    .filter(|it| it.ends_with(&format!("-{target}")));
                let shots: Vec<_> = shots.collect();
                Some(if shots.is_empty() {
                    Err((reason!("english.nobody_can", at = target), None))
                } else {
                    Ok(format!("fire {}", shots.join(" ")))
                })
            }
            _ => None,
        };
    }
    let (from, to) = match said.squares[..] {
        [(to, Some(false)), (from, _)] | [(to, None), (from, Some(true))] => (from, to),
        [(from, _), (to, _)] => (from, to),
        [(to, is_source)] if said.kind.is_some() && (is_source == Some(false) || (said.has_verb && !is_his(to))) => {
            return Some(only_move_to(field, said, to));
        }
        _ => return None,
    };
    let order = match (said.is_shot, said.is_attack) {
        (true, _) if field.has_volleys => format!("fire {from}-{to}"),
        (false, false) => format!("{from}-{to}"),
        _ => format!("{from}x{to}"),
    };
    // "Your f7-f6" is a remark on the enemy's move.
    if !said.has_verb
        && said.kind.is_none()
        && piece_on(field, from).is_none()
        && piece_on(field, to).is_some()
        && !is_his(to)
    {
        return None;
    }
    Some(match (said.kind, piece_on(field, from)) {
        (Some(kind), Some(piece)) if !is_of_kind(piece, kind) => {
            let kind = field.house_kind(piece.actor.kind).map_or(piece.actor.kind, |kind| &kind.noun);
            Err((reason!("english.other_kind", at = from, kind), Some(order)))
        }
        _ => Ok(order),
    })
}

/// "Knight to p7"
fn only_move_to(field: &Field, said: &Said, to: Square) -> Read {
    let fits = |order: &String| {
        let Ok((_, (from, first, _))) = Square::pair(order, |_| reason!("english.not_a_move")) else { return false };
        first == to && piece_on(field, from).is_some_and(|piece| said.kind.is_some_and(|kind| is_of_kind(piece, kind)))
    };
    let known: Vec<_> = (field.legal)().into_iter().filter(fits).collect();
    match &known[..] {
        [only] => Ok(only.clone()),
        [] => Err((reason!("english.nobody_can", at = to), None)),
        _ => Err((reason!("english.which_move", known), None)),
    }
}
