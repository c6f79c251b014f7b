//! Who is at the table, and whom a name means.

use serde::{Deserialize, Serialize};

use crate::notation::text::one_line;
use crate::notation::{Header, InputError, Reading, lex};
use crate::reason::{Reason, closest_match, reason};
use crate::rules::{HeaderError, Seat, SeatName, Seats};

pub const ALL: &str = "all";
pub const UMPIRE: &str = "umpire";
const MOST_SIDES: usize = 8;
/// Besides the umpire.
const MOST_PLAYERS: usize = 24;
const MOST_AT_A_TABLE: usize = 12;
const LONGEST_NAME: usize = 30;
const EVERYBODY: [&str; 5] = [ALL, "everybody", "everyone", "both", "both sides"];
const RESERVED: [&str; 5] = [UMPIRE, "draw", "own", "next", "nobody"];

#[derive(Clone, Serialize, Deserialize)]
pub struct Participants {
    /// The umpire's is the first, if there is one.
    seats: Vec<SeatName>,
    /// What the umpire has called each seat, if anything.
    parts: Vec<Option<String>>,
    /// Each side's ID and name. The umpire is none of them.
    sides: Vec<(String, String)>,
}

/// Other names for each seat, which only the judge knows: its holder's own, and his address.
pub type Aliases<'a> = &'a [Vec<String>];

/// A name as it is compared.
pub fn plain(name: &str) -> String {
    let name = one_line(name).to_lowercase();
    name.strip_prefix("the ").map_or_else(|| name.clone(), str::to_owned)
}

/// Whether the record could have an entry under this key.
pub fn may_be_seat(key: &str) -> bool {
    key == UMPIRE || key.rsplit_once('-').is_some_and(|(_, number)| number.parse::<u8>().is_ok())
}

impl Participants {
    /// From `Side: Blue: Ney, Reille`. A player with no name is a dash.
    pub fn with_an_umpire(headers: &[Header]) -> Result<Self, HeaderError> {
        let mut participants =
            Self { seats: vec![SeatName::new(UMPIRE, UMPIRE)], parts: vec![None], sides: Vec::new() };
        for (index, header) in headers.iter().enumerate().filter(|(_, header)| header.key == "Side") {
            let added = participants.add_side(&unquoted(&header.value));
            added.map_err(|reason| HeaderError { index, error: InputError::of(&header.value, reason) })?;
        }
        match participants.sides.len() {
            0 => Err(HeaderError { index: headers.len(), error: InputError::new(0..0, reason!("free.no_sides")) }),
            _ => Ok(participants),
        }
    }

    /// From `Players: 3`, or `Players: Ann, Bob`; with neither, there are two.
    pub fn at_a_table(headers: &[Header]) -> Result<Self, HeaderError> {
        let given = headers.iter().position(|header| header.key == "Players");
        let value = given.map_or("2", |index| &headers[index].value);
        let refuse = |reason| HeaderError { index: given.unwrap_or(0), error: InputError::of(value, reason) };
        let parts = match value.parse::<usize>() {
            Ok(count) => vec![None; count.min(MOST_AT_A_TABLE + 1)],
            Err(_) => parts(&unquoted(value)).map_err(refuse)?,
        };
        if !(2..=MOST_AT_A_TABLE).contains(&parts.len()) {
            return Err(refuse(reason!("free.table_for", most = MOST_AT_A_TABLE)));
        }
        let ids: Vec<_> = (1..=parts.len()).map(|number| format!("player-{number}")).collect();
        let seats = ids.iter().map(|id| SeatName { name: id.clone().into(), side: id.clone().into() }).collect();
        Ok(Self { seats, parts, sides: ids.iter().map(|id| (id.clone(), id.replace('-', " "))).collect() })
    }

    fn add_side(&mut self, value: &str) -> Result<(), Reason> {
        let (name, players) = value.split_once(':').unwrap_or((value, "-"));
        let name = fit(name)?;
        let parts = parts(players)?;
        let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let id = match words.join("-").to_lowercase() {
            id if name.is_ascii() && id.starts_with(char::is_alphabetic) && id.len() <= 12 && !may_be_seat(&id) => id,
            _ => format!("side{}", self.sides.len() + 1),
        };
        if self.sides.len() == MOST_SIDES || self.seats.len() + parts.len() > MOST_PLAYERS + 1 {
            return Err(reason!("free.too_many", sides = MOST_SIDES, players = MOST_PLAYERS));
        }
        let mut taken: Vec<_> = self.names().chain(self.sides.iter().map(|side| side.0.as_str())).map(plain).collect();
        for at in [&name].into_iter().chain(parts.iter().flatten()) {
            if taken.contains(&plain(at)) || (*at == name && taken.contains(&id)) {
                return Err(reason!("free.name_twice", at));
            }
            taken.push(plain(at));
        }
        for (number, part) in (1..).zip(parts) {
            self.seats.push(SeatName { name: format!("{id}-{number}").into(), side: id.clone().into() });
            self.parts.push(part);
        }
        self.sides.push((id, name));
        Ok(())
    }

    pub fn seats(&self) -> &[SeatName] {
        &self.seats
    }

    pub fn umpire(&self) -> Option<Seat> {
        (self.seats[0].name == UMPIRE).then_some(Seat(0))
    }

    pub fn everybody(&self) -> Seats {
        (0..self.seats.len() as u8).map(Seat).collect()
    }

    pub fn players(&self) -> Seats {
        self.everybody().without(self.umpire().into_iter().collect())
    }

    pub fn id(&self, seat: Seat) -> &str {
        &self.seats[usize::from(seat.0)].name
    }

    pub fn part(&self, seat: Seat) -> Option<&str> {
        self.parts[usize::from(seat.0)].as_deref()
    }

    pub fn side_of(&self, seat: Seat) -> &str {
        &self.seats[usize::from(seat.0)].side
    }

    /// Each one's ID and name.
    pub fn sides(&self) -> &[(String, String)] {
        &self.sides
    }

    /// The seats that some IDs stand for.
    pub fn seats_of(&self, ids: &[String]) -> Seats {
        let is_meant = |seat: &Seat| ids.iter().any(|id| [ALL, self.id(*seat), self.side_of(*seat)].contains(&&**id));
        self.everybody().iter().filter(is_meant).collect()
    }

    pub fn side_named(&self, at: &str) -> Result<&str, Reason> {
        let found = self.sides.iter().find(|(id, name)| [plain(id), plain(name)].contains(&plain(at)));
        let sides = || self.sides.iter().map(|(_, name)| name).collect::<Vec<_>>();
        found.map(|(id, _)| id.as_str()).ok_or_else(|| reason!("free.unknown_side", at, sides = sides()))
    }

    /// The ID of everybody, a side or one player. Nothing is ever guessed.
    pub fn addressee(&self, at: &str, aliases: Aliases) -> Result<&str, Reason> {
        match self.ids_called(at, aliases)[..] {
            [only] => Ok(only),
            [] => {
                let known: Vec<_> = self.names().collect();
                Err(reason!("free.unknown_addressee", at, likely = closest_match(at, self.names()), known))
            }
            ref ids => Err(reason!("free.ambiguous_addressee", at, ids)),
        }
    }

    /// Whether it is the name of anybody, or of several.
    pub fn is_known(&self, name: &str, aliases: Aliases) -> bool {
        !self.ids_called(name, aliases).is_empty()
    }

    fn ids_called(&self, name: &str, aliases: Aliases) -> Vec<&str> {
        let wanted = plain(name);
        let is_id = |seat: &Seat| [self.id(*seat), &self.id(*seat).replace('-', " ")].contains(&&*wanted);
        if EVERYBODY.contains(&&*wanted) {
            return vec![ALL];
        }
        if let Some(id) = self.everybody().iter().find(is_id).map(|seat| self.id(seat)).or(self.side_named(name).ok()) {
            return vec![id];
        }
        let answers = |seat: &Seat| {
            let others = aliases.get(usize::from(seat.0)).into_iter().flatten().map(String::as_str);
            let mut names = self.part(*seat).into_iter().chain(others).map(plain);
            names.any(|name| name == wanted || name.split([' ', '@']).any(|word| word == wanted && word.len() > 2))
        };
        self.players().iter().filter(answers).map(|seat| self.id(seat)).collect()
    }

    pub fn player_named(&self, at: &str, aliases: Aliases) -> Result<Seat, Reason> {
        let seats = self.seats_of(&[self.addressee(at, aliases)?.to_owned()]);
        seats.first().filter(|_| seats.iter().count() == 1).ok_or_else(|| reason!("free.one_player", at))
    }

    /// The sides, and then each player by his part or else his ID.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let sides = self.sides.iter().filter(|_| self.umpire().is_some()).map(|(_, name)| name.as_str());
        sides.chain(self.players().iter().map(|seat| self.part(seat).unwrap_or(self.id(seat))))
    }
}

/// A record has its names in quotation marks, so that they need not be ASCII.
pub fn unquoted(value: &str) -> String {
    match lex::read(value, lex::quoted) {
        Reading::Order(text) => text,
        _ => value.to_owned(),
    }
}

/// The items of `a, b and c`.
pub fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ';', '&', '\n']).flat_map(|it| it.split(" and ")).map(str::trim).filter(|it| !it.is_empty())
}

fn parts(list: &str) -> Result<Vec<Option<String>>, Reason> {
    let parts: Vec<_> =
        items(list).map(|name| (name != "-").then(|| fit(name)).transpose()).collect::<Result<_, _>>()?;
    if parts.is_empty() { Err(reason!("free.empty_side")) } else { Ok(parts) }
}

fn fit(name: &str) -> Result<String, Reason> {
    let at = one_line(name);
    let is_plain = at.chars().all(|c| c.is_alphanumeric() || " .'-\u{2019}".contains(c)) && !at.contains(" and ");
    let is_reserved = EVERYBODY.iter().chain(&RESERVED).any(|word| *word == plain(&at)) || may_be_seat(&at);
    match at.starts_with(char::is_alphanumeric) && is_plain && at.chars().count() <= LONGEST_NAME {
        true if is_reserved => Err(reason!("free.reserved_name", at)),
        true => Ok(at),
        false => Err(reason!("free.unfit_name", at, most = LONGEST_NAME)),
    }
}
