//! Plays an orders file, or a record with any further orders below it.

mod free;
mod odds;
mod preamble;
pub mod scenario;
mod spar;

pub use self::odds::{Simulation, Tally};
use self::preamble::Preamble;
pub use self::spar::{PracticeMatch, Score};
use crate::dice::{Cup, Dice, Die, TableDice, seed};
use crate::engine::{Checked, GameState};
use crate::notation::{
    Break, Clause, Command, Cursor, Diagnostic, Dialect, GameId, Header, InputError, NameTarget, Naming, Reading,
    ResignOrDraw,
};
use crate::reason::{Reason, reason};
use crate::record::{self, Audit, Ledger, Step, Throw, Transcript};
use crate::rules::{Detail, Seat, StepLog, Turn};

/// A game as it has been played so far.
#[derive(Clone)]
pub struct PlayedGame {
    pub title: Vec<String>,
    /// Each side, with its commanders' names where they are known.
    pub commanders: Vec<(String, Vec<String>)>,
    pub state: GameState,
    /// Kept only for [`Detail::Story`].
    pub steps: Vec<Step>,
    pub dice: Provenance,
    /// The operator's reason, if he ended the game.
    pub adjudged: Option<String>,
}

impl PlayedGame {
    pub fn of(ledger: &Ledger, steps: Vec<Step>) -> Self {
        Self {
            title: Vec::new(),
            commanders: ledger.commanders(),
            state: ledger.state().clone(),
            steps,
            dice: Provenance { proved: Some(ledger.opening().game.clone()), ..Provenance::default() },
            adjudged: ledger.adjudged().map(str::to_owned),
        }
    }
}

/// Where the dice came from. One file may have all three sorts.
#[derive(Clone, Default, serde::Serialize)]
pub struct Provenance {
    /// The game of a record that passed its audit.
    pub proved: Option<GameId>,
    /// The seed, if any die came from it.
    pub seed: Option<String>,
    pub seed_is_fresh: bool,
    pub by_hand: bool,
}

/// A file's full name, and its cleaned text or why there is none.
type Included = (String, Result<String, String>);

/// What an orders file may need that is not in it.
pub struct FileInputs<'a> {
    /// Serves if the file needs dice and has no `Seed:`.
    pub fresh_seed: &'a str,
    /// For a name after `Include:`.
    pub include: &'a dyn Fn(&str) -> Included,
}

impl FileInputs<'_> {
    pub const NOTHING: Self = Self { fresh_seed: "", include: &|name| (name.to_owned(), Err(String::new())) };
}

/// `text` has been cleaned.
pub fn adjudicate(text: &str, outside: &FileInputs, detail: Detail) -> Result<PlayedGame, Box<Diagnostic>> {
    let mut playing = Playing::through(text, outside, detail)?;
    playing.begin();
    Ok(playing.chronicle)
}

#[derive(Clone)]
struct Playing {
    pub chronicle: PlayedGame,
    detail: Detail,
    seed: String,
    throws: u32,
    has_begun: bool,
    sealed: Vec<(Seat, String)>,
    /// Whether the record holds a sealed order that it does not open.
    pub is_hidden: bool,
    /// Where a file with no `Seed:` first had dice thrown for it, in case it turns out to be of a real table.
    first_unbracketed: Option<Box<Diagnostic>>,
}

impl Playing {
    /// The game after the file's last order. If it has none, nothing has been thrown, not even a toss.
    pub fn through(text: &str, outside: &FileInputs, detail: Detail) -> Result<Self, Box<Diagnostic>> {
        let mut cursor = Cursor::new(text);
        let mut playing = if record::is_record(text) {
            let transcript = Transcript::of(text);
            cursor = Cursor::new(transcript.rest());
            Self::after(Audit::of_signed_part(&mut (), &transcript, None, detail), outside, detail)?
        } else {
            let Preamble { title, commanders, seed, table } = Preamble::read(text, &mut cursor, outside)?;
            let chronicle = PlayedGame {
                title,
                commanders,
                state: table,
                steps: Vec::new(),
                dice: Provenance::default(),
                adjudged: None,
            };
            Self::new(chronicle, seed, outside, detail)
        };
        if playing.chronicle.state.rules().is_free() {
            return playing.play_freely(text, cursor.rest()).map(|()| playing);
        }
        let orders = cursor.rest();
        while !cursor.is_done() {
            playing.next_order(text, &mut cursor).map_err(|slip| playing.trace_to_the_dice(slip, orders))?;
        }
        Ok(playing)
    }

    /// An order may be refused only because of dice that were drawn afresh, and would pass on another run.
    fn trace_to_the_dice(&mut self, mut slip: Box<Diagnostic>, orders: &str) -> Box<Diagnostic> {
        let Some(unbracketed) = self.first_unbracketed.take() else {
            return slip;
        };
        let mut cursor = Cursor::new(orders);
        while !cursor.is_done() {
            if Clause::read(cursor.take_piece(), |_| false).faces.is_some() {
                return unbracketed;
            }
        }
        if !self.seed.is_empty() {
            slip.reason = reason!("file.with_fresh_seed", seed = self.seed).because(slip.reason);
        }
        slip
    }

    fn new(mut chronicle: PlayedGame, seed: Option<String>, outside: &FileInputs, detail: Detail) -> Self {
        chronicle.dice.seed_is_fresh = seed.is_none();
        let seed = seed.unwrap_or_else(|| outside.fresh_seed.to_owned());
        Self {
            chronicle,
            detail,
            seed,
            throws: 0,
            has_begun: false,
            sealed: Vec::new(),
            is_hidden: false,
            first_unbracketed: None,
        }
    }

    fn after(audit: Audit, outside: &FileInputs, detail: Detail) -> Result<Self, Box<Diagnostic>> {
        let ledger = match (audit.fault, audit.ledger) {
            (None, Some(ledger)) => ledger,
            (fault, _) => return Err(fault.unwrap_or_else(|| Diagnostic::general(reason!("audit.no_proof")))),
        };
        if ledger.request().is_some_and(|request| !request.is_for_one_order()) {
            return Err(Diagnostic::general(reason!("file.open_request")));
        }
        ledger.require_begun().map_err(Diagnostic::general)?;
        let throws = ledger.round().throws;
        let is_hidden = !ledger.seals().is_empty() || !ledger.unopened().is_empty();
        let chronicle = PlayedGame::of(&ledger, audit.steps);
        Ok(Self { throws, is_hidden, has_begun: true, ..Self::new(chronicle, None, outside, detail) })
    }

    pub fn seed(&self) -> &str {
        &self.seed
    }

    /// The same game, with other dice from here on.
    pub fn fork(&self, seed: String) -> Self {
        let mut fork = Self { seed, ..self.clone() };
        fork.chronicle.dice.seed = None;
        fork
    }

    pub fn begin(&mut self) {
        if !std::mem::replace(&mut self.has_begun, true) {
            // Nothing here can be refused.
            let _ = self.step(None, |table, dice, log| {
                table.begin(dice, log);
                Ok(())
            });
        }
    }

    fn next_order<'a>(&mut self, text: &'a str, cursor: &mut Cursor<'a>) -> Result<(), Box<Diagnostic>> {
        let piece = cursor.take_piece();
        if piece.is_empty() {
            return Ok(());
        }
        if !self.has_begun {
            self.begin();
            if self.throws > 0 && self.chronicle.dice.seed_is_fresh {
                self.first_unbracketed = Some(Diagnostic::at(text, piece, reason!("file.no_toss")));
            }
        }
        let table = &self.chronicle.state;
        let is_seat = |name: &str| table.seat_named(name).is_some();
        let mut clause = Clause::read(piece, is_seat);
        if clause.faces.is_none() {
            let whole = cursor
                .extend(clause.body, Break::File, |order, next, between| table.rules().continues(order, next, between));
            if whole.len() > clause.body.len() {
                clause = Clause { seat: clause.seat, ..Clause::read(whole, |_| false) };
            }
        }
        let Clause { seat, body, faces } = clause;
        match Naming::read(body) {
            Reading::Order(naming) => {
                return self.christen(seat, naming).map_err(|reason| Diagnostic::at(text, body, reason));
            }
            Reading::Malformed(fault) => return Err(Diagnostic::new(text, body, fault)),
            Reading::Prose => {}
        }
        let seat = self.seat_for(seat, body).map_err(|reason| Diagnostic::at(text, body, reason))?;
        let fallen = match self.give(seat, body, faces.as_ref().map(|(_, faces)| &faces[..])) {
            Ok(fallen) => fallen,
            Err(_) if Command::is_aside(body) => return Ok(()),
            Err(fault) => return Err(Diagnostic::new(text, body, self.explain(body, fault))),
        };
        self.check_dice(text, body, faces, &fallen)
    }

    /// Holds an order's brackets against the dice that it needed. A file of a real table must give every face:
    /// with no seed, a forgotten one would fall differently on every run.
    pub fn check_dice(
        &mut self,
        text: &str,
        order: &str,
        given: Option<(&str, Vec<u16>)>,
        fallen: &[Die],
    ) -> Result<(), Box<Diagnostic>> {
        let Provenance { by_hand, seed_is_fresh, .. } = self.chronicle.dice;
        match given {
            Some((brackets, faces)) => {
                check_faces(&faces, fallen).map_err(|reason| Diagnostic::at(text, brackets, reason))?
            }
            None if !seed_is_fresh || fallen.is_empty() || self.first_unbracketed.is_some() => {}
            None => {
                self.first_unbracketed =
                    Some(Diagnostic::at(text, order, reason!("file.no_faces", needed = fallen.len())));
            }
        }
        self.first_unbracketed.take_if(|_| by_hand).map_or(Ok(()), Err)
    }

    /// A piece shows whose it is; a commander or an army needs its side in front.
    fn christen(&mut self, seat: Option<&str>, Naming { bearer, name }: Naming) -> Result<(), Reason> {
        let PlayedGame { state: table, commanders, .. } = &mut self.chronicle;
        match (bearer, seat.and_then(|name| table.seat_named(name))) {
            (NameTarget::Piece(at), seat) => table.name_piece(seat, &at, &name)?,
            (_, None) => return Err(reason!("file.whose_name", side = table.sides()[0])),
            (NameTarget::Army, Some(seat)) => table.name_army(seat, &name),
            (NameTarget::Commander, Some(seat)) => {
                commanders
                    .iter_mut()
                    .filter(|(side, _)| side == table.side(seat))
                    .for_each(|it| it.1 = vec![name.clone()]);
            }
        }
        Ok(())
    }

    /// Where the order names no seat, it is the first that is waited for; but nobody resigns by default.
    fn seat_for(&self, named: Option<&str>, order: &str) -> Result<Seat, Reason> {
        let table = &self.chronicle.state;
        let waiting = table.waiting();
        match named.and_then(|name| table.seat_named(name)) {
            // `white:` will do for whichever of White's seats is to act.
            Some(seat) if table.name(seat) == table.side(seat) && !waiting.contains(seat) => {
                Ok(waiting.iter().find(|other| table.side(*other) == table.side(seat)).unwrap_or(seat))
            }
            Some(seat) => Ok(seat),
            None if waiting.iter().nth(1).is_some() && ResignOrDraw::read(order).is_some() => {
                Err(reason!("file.whose_order"))
            }
            None => Ok(waiting.first().unwrap_or(Seat(0))),
        }
    }

    /// Gives the dice that the order needed.
    pub fn give(&mut self, seat: Seat, order: &str, faces: Option<&[u16]>) -> Result<Vec<Die>, InputError> {
        let table = &self.chronicle.state;
        // The first test only spares most orders the second.
        if table.open_seat().is_none()
            && matches!(table.turn(), Turn::Sealed(_))
            && let Checked::Secret(checked) = table.check(seat, order)?
        {
            if self.is_hidden {
                return Err(InputError::of(order, reason!("file.sealed_elsewhere")));
            }
            self.step(None, |table, _, log| table.seal(seat, log).map_err(|reason| InputError::of(order, reason)))?;
            self.sealed.push((seat, checked));
            if !self.chronicle.state.is_ready_to_open() {
                return Ok(Vec::new());
            }
            let mut sealed = std::mem::take(&mut self.sealed);
            sealed.sort();
            let orders: Vec<_> = sealed.iter().map(|(seat, order)| (*seat, order.as_str())).collect();
            return self.step(faces, |table, dice, log| table.open(&orders, dice, log));
        }
        self.step(faces, |table, dice, log| table.play(seat, order, dice, log))
    }

    pub fn step(
        &mut self,
        faces: Option<&[u16]>,
        act: impl FnOnce(&mut GameState, &mut dyn Dice, &mut StepLog) -> Result<(), InputError>,
    ) -> Result<Vec<Die>, InputError> {
        let n = self.throws + 1;
        let PlayedGame { state: table, steps, dice: provenance, .. } = &mut self.chronicle;
        let mut log = StepLog::new(self.detail);
        let fallen = if let Some(faces) = faces {
            let mut dice = TableDice::new(faces);
            act(table, &mut dice, &mut log)?;
            provenance.by_hand |= !faces.is_empty();
            dice.fallen()
        } else {
            let mut cup = Cup::new(|| seed::from_text(n, provenance.seed.get_or_insert_with(|| self.seed.clone())));
            act(table, &mut cup, &mut log)?;
            cup.fallen()
        };
        if !fallen.is_empty() {
            self.throws = n;
        }
        if self.detail == Detail::Story {
            let throw = (!fallen.is_empty()).then(|| Throw { n, links: Vec::new(), dice: fallen.clone() });
            steps.push(Step {
                given: None,
                orders: table.orders(),
                events: log.events,
                tale: log.tale,
                throw,
                proof: None,
            });
        }
        Ok(fallen)
    }

    /// A header among the orders deserves better than "not an order".
    fn explain(&self, line: &str, fault: InputError) -> InputError {
        let headers = self.chronicle.state.rules().headers.iter().chain(&["Rules", "Seed", "Version", "Include"]);
        match Header::split(line).and_then(|(key, _)| headers.clone().find(|known| known.eq_ignore_ascii_case(key))) {
            Some(key) => InputError::of(line, reason!("file.header_too_late", key)),
            None => fault,
        }
    }
}

fn check_faces(faces: &[u16], fallen: &[Die]) -> Result<(), Reason> {
    match faces.iter().zip(fallen).find(|(face, die)| **face != die.face) {
        Some((face, die)) => Err(reason!("file.no_such_face", at = face.to_string(), sides = die.sides)),
        None if faces.len() < fallen.len() => Err(reason!("file.too_few_faces", given = faces.len())),
        None if faces.len() > fallen.len() => {
            Err(reason!("file.too_many_faces", given = faces.len(), needed = fallen.len()))
        }
        None => Ok(()),
    }
}
