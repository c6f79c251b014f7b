//! Reading a free game's mail as a list of acts. Every one is checked before any is done, for a ruling
//! cannot be called back nor a die unthrown.

use std::mem;

use super::record_acts::PreparedAct;
use super::redact;
use crate::dice::{Digest, TableDice};
use crate::free::{ALL, Act, FreeGame, MOST_ROLLS, Reader, UMPIRE, mentions_a_roll};
use crate::judge::outputs::Remarks;
use crate::judge::state::Game;
use crate::notation::{Attachment, Diagnostic, MailTexts, text};
use crate::reading::{self, Account, ProseWriter};
use crate::reason::{Reason, closest_match, reason};
use crate::record::{DiceMode, PlayerId};
use crate::rules::Seat;
use crate::{free, record};

const MOST_FILES: usize = 50;
const LONGEST_PROSE: usize = 200_000;

/// A mail's prose, and who wrote it in answer to what.
pub struct ProseMail<'a> {
    pub player: PlayerId,
    pub texts: &'a MailTexts,
    /// The mail's, less any link or privacy line.
    pub prose: &'a str,
    /// Whether it answers an earlier turn.
    pub is_stale: bool,
    pub has_link: bool,
}

/// What such a mail comes to.
pub struct MailActs {
    pub acts: Vec<PreparedAct>,
    pub files: Vec<Attachment>,
    pub remarks: Remarks,
    pub warning: Option<Reason>,
}

/// An act, and where to point if it is refused.
struct LocatedAct<'t> {
    act: Act,
    whole: &'t str,
    source: &'t str,
}

impl LocatedAct<'_> {
    fn refuse(&self, reason: Reason) -> Box<Diagnostic> {
        Diagnostic::at(self.whole, self.source, reason)
    }
}

/// `state` is the game as it really is.
pub fn read(game: &Game, state: &FreeGame, mail: &ProseMail) -> Result<MailActs, Box<Diagnostic>> {
    let ProseMail { player, texts, prose, .. } = *mail;
    reading::check_quotation(texts)?;
    let seat = player.free_seat();
    let aliases: Vec<_> = game.players().map(|player| names_of(game, player)).collect();
    let writer = writer_of(game, player);
    let is_under_umpire = writer.is_under_umpire;
    let mut reader = Reader::new(state, seat);
    reader.aliases = &aliases;
    reader.files = texts.attachments.iter().map(|file| file.name.clone()).collect();
    let is_signed = reading::is_signed(texts, &reader, &writer);
    let whole = if is_signed { prose.to_owned() } else { format!("{prose}\n{}", texts.signature) };
    if whole.chars().count() > LONGEST_PROSE {
        return Err(Diagnostic::general(reason!("free.long_mail", most = LONGEST_PROSE)));
    }

    let contents: Vec<_> = texts.attachments.iter().map(text_of).collect();
    let mut acts = Vec::new();
    let mut files = Vec::new();
    for (file, text) in texts.attachments.iter().zip(&contents) {
        if !is_under_umpire && text.len() <= LONGEST_PROSE && reader.is_of_tables(text) {
            reader.is_file = true;
            let tables = reader.read(text, text).map_err(|diagnostic| diagnostic.in_file(Some(&file.name)))?;
            if let Some(other) = tables.iter().find(|read| !matches!(read.act, Act::Table { .. })) {
                return Err(Diagnostic::at(text, other.source, reason!("free.tables_only")).in_file(Some(&file.name)));
            }
            acts.extend(tables.into_iter().map(|read| LocatedAct { act: read.act, whole: text, source: read.source }));
        } else if !record::is_record(text) {
            // A record that comes back is no file of his, and must never be taken for the judge's own.
            files.push(file.clone());
        }
    }
    reader.is_file = false;
    let written = reading::read_acts(&whole, &mut reader, &writer)?;
    acts.extend(written.into_iter().map(|read| LocatedAct { act: read.act, whole: &whole, source: read.source }));

    let mut remarks = Remarks::default();
    if game.is_umpire(player) {
        remarks.unsent = match_umpires_files(&mut acts, &mut files)?;
    } else {
        add_file_acts(&mut acts, &files, if is_under_umpire { UMPIRE } else { ALL })?;
    }
    if files.len() > MOST_FILES {
        let reason = reason!("free.too_many_files", most = MOST_FILES, megabytes = Attachment::MEGABYTES);
        return Err(Diagnostic::general(reason));
    }
    let mut left_out = texts.left_out.signature_lines;
    if is_signed && texts.signature.starts_with('-') {
        left_out += texts.signature.lines().skip(1).filter(|line| !line.trim().is_empty()).count();
    }
    remarks.left_out = Some(left_out).filter(|lines| *lines > 0);
    remarks.logos = texts.left_out.pictures;
    remarks.has_unmarked_mail = texts.left_out.has_unmarked_mail;
    let warning = review_prose(&mut acts, &mut remarks, &writer, state.takes_orders_from(seat), mail);

    if acts.is_empty() {
        return Err(Diagnostic::general(reason!("free.nothing", has_files = !remarks.unsent.is_empty())));
    }
    if let Some(excess) = acts.iter().filter(|located| matches!(located.act, Act::Rolls { .. })).nth(MOST_ROLLS) {
        return Err(excess.refuse(reason!("roll.too_many", most = MOST_ROLLS)));
    }
    Ok(MailActs { acts: check_all(&acts, game, state.clone(), seat, &aliases)?, files, remarks, warning })
}

/// For a mail that [`read`] refuses. The guess is kept only if that would take it.
pub fn account(game: &Game, state: &FreeGame, mail: &ProseMail) -> Account {
    let aliases: Vec<_> = game.players().map(|player| names_of(game, player)).collect();
    let mut reader = Reader::new(state, mail.player.free_seat());
    reader.aliases = &aliases;
    let (mut account, _) = reading::account_for_prose(mail.texts, &reader, &writer_of(game, mail.player));
    let nothing_else = MailTexts::default();
    account
        .guess
        .take_if(|guess| read(game, state, &ProseMail { texts: &nothing_else, prose: &guess.text, ..*mail }).is_err());
    account
}

pub fn writer_of(game: &Game, player: PlayerId) -> ProseWriter {
    ProseWriter {
        names: names_of(game, player).join(" "),
        has_umpire: game.ledger.state().rules().has_umpire(),
        is_under_umpire: game.is_under_umpire(player),
        is_awaited: game.ledger.waits_for(player),
        may_resume: game.is_paused() || game.private.hold.is_some(),
        owes_a_salt: game.ledger.round().wants_salt(player),
    }
}

/// The names by which the others may know a player.
fn names_of(game: &Game, player: PlayerId) -> Vec<String> {
    let mut names = Vec::from_iter(game.ledger.name(player).map(str::to_owned));
    if !game.address(player).is_nobody() {
        names.push(game.address(player).to_string());
    }
    names
}

/// Turns orders that cannot be taken into a question, and notes what the writer may have meant otherwise.
/// Gives a warning, if he needs one.
fn review_prose(
    acts: &mut [LocatedAct],
    remarks: &mut Remarks,
    writer: &ProseWriter,
    takes_orders: bool,
    mail: &ProseMail,
) -> Option<Reason> {
    let mut warning = None;
    for LocatedAct { act, .. } in acts {
        match act {
            Act::Orders(text) => {
                remarks.look_alikes = reading::look_alikes(text, writer);
                remarks.was_stale = mail.is_stale && takes_orders;
                // What comes with a link is most often a signature.
                if mail.is_stale || mail.has_link || !takes_orders {
                    *act = Act::Question(mem::take(text));
                }
            }
            Act::Note(text) => {
                remarks.unthrown = text.lines().any(mentions_a_roll);
                let lines = reading::look_alikes(text, writer);
                if warning.is_none() && !lines.is_empty() {
                    warning = Some(reason!("publication.taken_for_talk", lines));
                }
            }
            _ => {}
        }
    }
    warning
}

/// Empty unless it is a text file.
pub fn text_of(file: &Attachment) -> String {
    match &file.bytes {
        Some(bytes) if file.name.to_ascii_lowercase().ends_with(".txt") => {
            text::clean(&text::decode(bytes)).into_owned()
        }
        _ => String::new(),
    }
}

/// The umpire must say who is to have each of his files. Gives the names of the others, which are dropped.
fn match_umpires_files(acts: &mut [LocatedAct], files: &mut Vec<Attachment>) -> Result<Vec<String>, Box<Diagnostic>> {
    let mut sent = Vec::new();
    for located in acts {
        let Act::File { name: at, to, .. } = &located.act else { continue };
        let found: Vec<_> = files.iter().filter(|file| file.name.eq_ignore_ascii_case(at)).collect();
        let [file] = found[..] else {
            let known: Vec<_> = files.iter().map(|file| file.name.as_str()).collect();
            let likely = closest_match(at, known.iter().copied());
            let is_twice = found.len() > 1;
            return Err(located.refuse(reason!("free.unknown_file", at, likely, known, is_twice)));
        };
        located.act = file_act(file, to.clone())?;
        sent.push(file.name.clone());
    }
    Ok(files.extract_if(.., |file| !sent.contains(&file.name)).map(|file| file.name).collect())
}

/// They go first, so that each file's hash is fixed before any throw.
fn add_file_acts(acts: &mut Vec<LocatedAct>, files: &[Attachment], to: &str) -> Result<(), Box<Diagnostic>> {
    for (place, file) in files.iter().enumerate() {
        acts.insert(place, LocatedAct { act: file_act(file, vec![to.to_owned()])?, whole: "", source: "" });
    }
    Ok(())
}

fn file_act(file: &Attachment, to: Vec<String>) -> Result<Act, Box<Diagnostic>> {
    let Some(bytes) = &file.bytes else {
        return Err(Diagnostic::general(reason!("free.damaged_file", name = file.name)));
    };
    Ok(Act::File { name: file.name.clone(), hash: Digest::of(bytes), to })
}

/// Plays the acts on a copy of the game.
///
/// With sealed dice a throw costs everybody a mail, so all the open rolls are one, made where the last stood.
fn check_all(
    acts: &[LocatedAct],
    game: &Game,
    mut state: FreeGame,
    seat: Seat,
    aliases: &[Vec<String>],
) -> Result<Vec<PreparedAct>, Box<Diagnostic>> {
    let is_sealed = game.ledger.opening().dice == DiceMode::Sealed;
    let is_open_roll = |act: &Act| matches!(act, Act::Rolls { is_secret: false, .. });
    let last_roll = acts.iter().rposition(|located| is_open_roll(&located.act));
    let mut prepared = Vec::new();
    let mut gathered = Vec::new();
    let mut throws = 0;
    for (place, located) in acts.iter().enumerate() {
        let refuse = |reason| located.refuse(reason);
        let mut verbatim = free::check(&state, seat, &located.act, aliases).map_err(refuse)?.act;
        match &mut verbatim {
            Act::Rolls { is_secret: false, rolls } if is_sealed => {
                gathered.append(rolls);
                if Some(place) != last_roll {
                    continue;
                }
                rolls.append(&mut gathered);
            }
            // It would change a roll that was written above it.
            Act::Table { is_secret: false, .. } if !gathered.is_empty() => {
                return Err(refuse(reason!("free.awaiting_links")));
            }
            _ => {}
        }
        verbatim.reword(|text| redact::redact(text, true));
        let mut act = verbatim.clone();
        act.reword(|text| redact::redact(text, false));
        game.ledger.allow_act(&act, throws).map_err(refuse)?;
        let checked_act = free::check(&state, seat, &act, &[]).map_err(refuse)?;
        // An audit will have only the spelling.
        if Act::parse(&act.to_string()).as_ref() != Some(&checked_act.act) {
            return Err(refuse(reason!("free.stray")));
        }
        throws += u32::from(is_open_roll(&act));
        if !(is_sealed && is_open_roll(&act)) {
            free::apply(&mut state, checked_act, &mut TableDice::new(&[]));
        }
        prepared.push(PreparedAct { recorded: act, verbatim });
    }
    Ok(prepared)
}
