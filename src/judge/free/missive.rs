//! One mail in a free game as a list of acts. Every one is rehearsed before any is done, for a ruling
//! cannot be called back nor a die unthrown.

use super::{Remarks, blot};
use crate::dice::{Digest, TableDice};
use crate::engine::RuleSet;
use crate::free::{ALL, Act, FreeGame, MOST_ROLLS, Reader, UMPIRE, is_courtesy, is_sign_off, mentions_a_roll};
use crate::judge::Game;
use crate::judge::dialect::NoOrders;
use crate::notation::{
    Attachment, Command, ConsentCommand, Diagnostic, Door, Instruction, MailTexts, NameTarget, Reply, ResignOrDraw,
    SocialCommand, text,
};
use crate::reason::{Reason, likeliest, reason};
use crate::record::{self, DiceMode};
use crate::rules::{Conduct, Seat};

const LONGEST_SIGNATURE: usize = 6;
const MOST_FILES: usize = 50;
const LONGEST_PROSE: usize = 200_000;

pub struct Missive {
    /// Each as the record has it, and as its readers get it.
    pub acts: Vec<(Act, Act)>,
    pub files: Vec<Attachment>,
    pub remarks: Remarks,
    pub warning: Option<Reason>,
}

/// An act, and where to point if it is refused.
struct Pointed<'t> {
    act: Act,
    whole: &'t str,
    source: &'t str,
}

impl Missive {
    /// `prose` is the mail's, less any link. `is_stale` says that it answers an earlier turn.
    pub fn read(
        game: &Game,
        (player, truth): (usize, &FreeGame),
        (texts, prose): (&MailTexts, &str),
        (is_stale, has_link): (bool, bool),
    ) -> Result<Self, Box<Diagnostic>> {
        let (seat, aliases, is_a_players) = (Seat(player as u8), game.aliases(), game.can_do_without(player));
        let mut reader = Reader::new(truth, seat);
        reader.aliases = &aliases;
        reader.files = texts.attachments.iter().map(|file| file.name.clone()).collect();
        // Two dashes may only divide one part of a mail from the next.
        let is_signed = !is_a_players && !reader.finds_an_act(&texts.signature);
        let whole = if is_signed { prose.to_owned() } else { format!("{prose}\n{}", texts.signature) };
        if whole.chars().count() > LONGEST_PROSE {
            return Err(Diagnostic::general(reason!("free.long_mail", most = LONGEST_PROSE)));
        }

        let contents: Vec<_> = texts.attachments.iter().map(text_of).collect();
        let (mut acts, mut files, mut remarks) = (Vec::new(), Vec::new(), Remarks::default());
        for (file, text) in texts.attachments.iter().zip(&contents) {
            if !is_a_players && text.len() <= LONGEST_PROSE && reader.is_of_tables(text) {
                reader.is_file = true;
                let tables = reader.read(text, text).map_err(|slip| slip.in_file(Some(&file.name)))?;
                if let Some(other) = tables.iter().find(|it| !matches!(it.act, Act::Table { .. })) {
                    return Err(
                        Diagnostic::at(text, other.source, reason!("free.tables_only")).in_file(Some(&file.name))
                    );
                }
                acts.extend(tables.into_iter().map(|it| Pointed { act: it.act, whole: text, source: it.source }));
            } else if !record::is_record(text) {
                // A record that comes back is no file of his, and must never be taken for the judge's own.
                files.push(file.clone());
            }
        }
        reader.is_file = false;
        let written = reader.read(&whole, &whole)?;
        acts.extend(written.into_iter().map(|it| Pointed { act: it.act, whole: &whole, source: it.source }));
        enclose(&mut acts, &mut files, game, player, &mut remarks)?;

        remarks.left_out =
            Some(&texts.signature).filter(|it| is_signed && it.starts_with('-')).map(|it| it.lines().count() - 1);
        let mut warning = None;
        for Pointed { act, .. } in &mut acts {
            match act {
                Act::Orders(text) => {
                    remarks.look_alikes = look_alikes(text, game);
                    remarks.was_stale = is_stale && truth.takes_orders_from(seat);
                    // What comes with a link is most often a signature.
                    if is_stale || has_link || !truth.takes_orders_from(seat) {
                        *act = Act::Question(std::mem::take(text));
                    }
                }
                Act::Note(text) => {
                    remarks.unthrown = text.lines().any(mentions_a_roll);
                    let lines = look_alikes(text, game);
                    warning = warning.or((!lines.is_empty()).then(|| reason!("publication.taken_for_talk", lines)));
                }
                _ => {}
            }
        }
        if acts.is_empty() {
            return Err(Diagnostic::general(reason!("free.nothing", has_files = !remarks.unsent.is_empty())));
        }
        if let Some(excess) = acts.iter().filter(|it| matches!(it.act, Act::Rolls { .. })).nth(MOST_ROLLS) {
            return Err(excess.refuse(reason!("roll.too_many", most = MOST_ROLLS)));
        }
        Ok(Self { acts: rehearse(acts, game, truth.clone(), seat, &aliases)?, files, remarks, warning })
    }
}

impl Pointed<'_> {
    fn refuse(&self, reason: Reason) -> Box<Diagnostic> {
        Diagnostic::at(self.whole, self.source, reason)
    }
}

/// The prose without any line that is just `private` or `gallery shut`, and those commands. They are
/// obeyed wherever they stand, for the harm of missing one cannot be undone.
pub fn take_privacy_lines(prose: &str) -> (String, Vec<Command>) {
    let (mut kept, mut commands) = (String::new(), Vec::new());
    for line in prose.split_inclusive('\n') {
        let words = line.trim().trim_end_matches(['.', '!']).to_lowercase();
        match words.trim_start_matches("please ").trim_end_matches(" please").trim_end_matches(',') {
            "private" => commands.push(Command::Private),
            "gallery shut" | "gallery close" => {
                commands.push(Command::Company(SocialCommand::Gallery(Some(Door::Shut))))
            }
            _ => kept.push_str(line),
        }
    }
    (kept, commands)
}

/// Empty unless it is a text file.
pub fn text_of(file: &Attachment) -> String {
    let bytes = file.bytes.as_deref().filter(|_| file.name.to_ascii_lowercase().ends_with(".txt"));
    text::clean(&text::decode(bytes.unwrap_or_default())).into_owned()
}

/// Fixes each file's hash before any throw. The umpire must say who is to have his.
fn enclose(
    acts: &mut Vec<Pointed>,
    files: &mut Vec<Attachment>,
    game: &Game,
    player: usize,
    remarks: &mut Remarks,
) -> Result<(), Box<Diagnostic>> {
    let hash = |file: &Attachment| {
        let bytes =
            file.bytes.as_ref().ok_or_else(|| Diagnostic::general(reason!("free.damaged_file", name = file.name)));
        bytes.map(Digest::of)
    };
    let mut sent = Vec::new();
    if game.is_umpire(player) {
        for pointed in acts.iter_mut() {
            let Act::File { name: at, to, .. } = &pointed.act else { continue };
            let found: Vec<_> = files.iter().filter(|file| file.name.eq_ignore_ascii_case(at)).collect();
            let [file] = found[..] else {
                let known: Vec<_> = files.iter().map(|file| file.name.as_str()).collect();
                let likely = likeliest(at, known.iter().copied());
                return Err(pointed.refuse(reason!(
                    "free.unknown_file",
                    at,
                    likely,
                    known,
                    is_twice = found.len() > 1
                )));
            };
            pointed.act = Act::File { name: file.name.clone(), hash: hash(file)?, to: to.clone() };
            sent.push(file.name.clone());
        }
        remarks.unsent = files.extract_if(.., |file| !sent.contains(&file.name)).map(|file| file.name).collect();
    } else {
        let to = vec![if game.can_do_without(player) { UMPIRE } else { ALL }.to_owned()];
        for (place, file) in files.iter().enumerate() {
            let act = Act::File { name: file.name.clone(), hash: hash(file)?, to: to.clone() };
            acts.insert(place, Pointed { act, whole: "", source: "" });
        }
    }
    if files.len() > MOST_FILES {
        return Err(Diagnostic::general(reason!(
            "free.too_many_files",
            most = MOST_FILES,
            megabytes = Attachment::MEGABYTES
        )));
    }
    Ok(())
}

/// With sealed dice a throw costs everybody a mail, so all the open rolls are one, made where the last stood.
fn rehearse(
    acts: Vec<Pointed>,
    game: &Game,
    mut affair: FreeGame,
    seat: Seat,
    aliases: &[Vec<String>],
) -> Result<Vec<(Act, Act)>, Box<Diagnostic>> {
    let is_sealed = game.ledger.opening().dice == DiceMode::Sealed;
    let is_open_roll = |act: &Act| matches!(act, Act::Rolls { is_secret: false, .. });
    let last_roll = acts.iter().rposition(|it| is_open_roll(&it.act));
    let (mut rehearsed, mut gathered, mut throws) = (Vec::new(), Vec::new(), 0);
    for (place, pointed) in acts.iter().enumerate() {
        let refuse = |reason| pointed.refuse(reason);
        let mut verbatim = affair.check(seat, &pointed.act, aliases).map_err(refuse)?.act;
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
        verbatim.reword(|text| blot(text, true));
        let mut act = verbatim.clone();
        act.reword(|text| blot(text, false));
        game.ledger.allow_act(&act, throws).map_err(refuse)?;
        let deed = affair.check(seat, &act, &[]).map_err(refuse)?;
        // An audit will have only the spelling.
        if Act::parse(&act.to_string()).as_ref() != Some(&deed.act) {
            return Err(refuse(reason!("free.stray")));
        }
        throws += u32::from(is_open_roll(&act));
        if !(is_sealed && is_open_roll(&act)) {
            affair.apply(deed, &mut TableDice::new(&[]), &mut Vec::new());
        }
        rehearsed.push((act, verbatim));
    }
    Ok(rehearsed)
}

/// Whether a mail has commands for the judge, and nothing else but a greeting. Any other is prose.
pub fn is_all_commands(texts: &MailTexts, game: &Game, player: usize) -> bool {
    let prose = texts.prose.as_str();
    if prose.trim().is_empty() {
        return texts.attachments.is_empty() && (texts.signature.is_empty() || !game.can_do_without(player));
    }
    let Ok(reply) = Reply::read(prose, &NoOrders) else { return false };
    let mut rest = prose.to_owned();
    for instruction in &reply.instructions {
        rest = rest.replacen(instruction.source, "", 1);
    }
    let writer = game.aliases().swap_remove(player).join(" ");
    let opens_a_game = reply.instructions.iter().any(|one| matches!(one.command, Command::Challenge(_)));
    let is_signature =
        |(place, line): &(usize, &str)| is_sign_off(line, &writer) && rest.lines().count() <= place + LONGEST_SIGNATURE;
    let mut above_the_signature = rest.lines().enumerate().take_while(|it| !is_signature(it)).map(|(_, line)| line);
    // While his orders are awaited, "Stop!" is one. "Unsubscribe" never is.
    let is_halt = |one: &Instruction| one.source.to_lowercase().starts_with("stop");
    !reply.instructions.is_empty()
        && reply.instructions.iter().all(|one| is_for_the_judge(&one.command, game, player))
        && !(game.ledger.waits_for(player) && game.can_do_without(player) && reply.instructions.iter().any(is_halt))
        && (opens_a_game || above_the_signature.all(|line| is_courtesy(line, &writer)))
}

/// "Say nothing", "withdraw" and "accept the surrender" are orders in the field.
fn is_for_the_judge(command: &Command, game: &Game, player: usize) -> bool {
    match command {
        Command::Enquiry(..) | Command::Help | Command::HelpOn(_) | Command::Games | Command::Dispute(_) => true,
        Command::Link(..) | Command::Commit(_) | Command::Personal(_) | Command::Private | Command::Publish => true,
        Command::Favour(favour) => *favour != ConsentCommand::Takeback,
        Command::Challenge(challenge) => RuleSet::named(&challenge.rules).is_ok(),
        Command::Rules(name) => name.as_deref().is_none_or(|name| RuleSet::named(name).is_ok()),
        Command::Company(wish) => {
            matches!(wish, SocialCommand::Gallery(_) | SocialCommand::Forget | SocialCommand::Watch(_))
        }
        Command::Name(naming) => naming.bearer == NameTarget::Commander,
        Command::Resume => game.is_paused() || game.private.hold.is_some(),
        Command::Accept(_) => game.ledger.round().wants_salt(player),
        Command::Gesture(ResignOrDraw::Resign) => game.ledger.state().rules().conduct == Conduct::Players,
        _ => false,
    }
}

fn look_alikes(text: &str, game: &Game) -> Vec<String> {
    let is_one = |line: &&str| {
        let commands = Reply::read(line, &NoOrders).map(|reply| reply.instructions).unwrap_or_default();
        commands
            .iter()
            .any(|one| one.command == Command::Gesture(ResignOrDraw::Resign) || is_for_the_judge(&one.command, game, 0))
    };
    text.lines()
        .take(500)
        .filter(|line| line.len() <= 80)
        .filter(is_one)
        .take(3)
        .map(|it| it.trim().to_owned())
        .collect()
}
