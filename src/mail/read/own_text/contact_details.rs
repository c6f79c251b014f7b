//! Telephone numbers and addresses, as signatures have them. A hex such as 1204 is neither, nor is a list of hexes.

use std::ops::BitOr;

use super::introduction::has_address;
use super::line::{is_among, words};
use super::writer::Writer;

const TELEPHONE: &str = "tel telephone phone ph fax telefon tél téléphone telefax tlf tfn teléfono telefono whatsapp";
/// Any of these might be a unit in a game.
const OTHER_LABELS: &str = "mobile mob mobil cell cellphone home work office direct dd ddi landline handy portable \
    móvil gsm main t m p f h w o c d";
const MORE_LABELS: &str = "a e email mail mailto address addr adresse anschrift postal web website www post ext x skype \
    twitter no";
const STREETS: &str = "street st road rd avenue ave lane ln drive dr way close court ct crescent place square terrace \
    gardens grove boulevard blvd highway hwy parkway row mews park walk hill green circle house cottages rue chemin via \
    calle avenida rua box suite flat apt apartment floor";
const STREET_ENDINGS: [&str; 11] =
    ["straße", "strasse", "str", "weg", "platz", "gasse", "allee", "straat", "laan", "gatan", "vej"];

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Details {
    /// A number that can be nothing else.
    pub telephone: bool,
    /// One that may be a telephone's.
    pub number: bool,
    pub own_address: bool,
    pub address: bool,
    pub street: bool,
    pub postcode: bool,
}

impl BitOr for Details {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            telephone: self.telephone || other.telephone,
            number: self.number || other.number,
            own_address: self.own_address || other.own_address,
            address: self.address || other.address,
            street: self.street || other.street,
            postcode: self.postcode || other.postcode,
        }
    }
}

impl Details {
    pub fn of(text: &str, writer: &Writer) -> Self {
        let mut details =
            Self { address: has_address(text), own_address: writer.has_address_in(text), ..Self::default() };
        for piece in text.split(|c: char| !c.is_ascii_digit() && !"+()./- \u{2013}".contains(c)) {
            let (before, rest) = text.split_at(nom::Offset::offset(text, piece));
            // A hash has runs of digits too.
            let is_in_word = |edge: Option<char>, beside: Option<char>| {
                edge.is_some_and(char::is_numeric) && beside.is_some_and(|c| c.is_ascii_hexdigit())
            };
            if is_in_word(piece.chars().next(), before.chars().last())
                || is_in_word(piece.chars().last(), rest[piece.len()..].chars().next())
            {
                continue;
            }
            for number in piece.split(" / ").flat_map(|it| it.split(" - ")).flat_map(|it| it.split("  ")) {
                details = details | of_number(number.trim_matches(['.', ' ', '/', '-']), words(before).last());
            }
        }
        let words: Vec<_> = words(text).collect();
        details.street = is_street(&words);
        details.postcode = words.windows(2).any(|pair| is_postcode(pair[0], pair[1]));
        details
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn is_only_mail(self) -> bool {
        Self { address: false, own_address: false, ..self }.is_empty()
    }

    /// Two will do to show a signature.
    pub fn weight(self) -> usize {
        let signs =
            [self.telephone, self.telephone, self.number, self.own_address, self.address, self.street, self.postcode];
        signs.into_iter().filter(|sign| *sign).count()
    }
}

pub fn is_label(word: &str) -> bool {
    [TELEPHONE, OTHER_LABELS, MORE_LABELS].iter().any(|list| is_among(word, list))
}

fn of_number(number: &str, label: Option<&str>) -> Details {
    let groups: Vec<_> = number.split(|c: char| !c.is_ascii_digit()).map(str::len).filter(|it| *it > 0).collect();
    let digits: usize = groups.iter().sum();
    if !(6..=15).contains(&digits) || number.rfind('+').is_some_and(|at| at > 1) {
        return Details::default();
    }
    let bare = number.trim_start_matches(['(', ')', ' ']);
    let is_even = groups.len() > 1 && groups.iter().all(|length| *length == groups[0]);
    let is_hexes = is_even && groups[0] > 2;
    let is_international = bare.starts_with('+') && digits >= 9;
    let is_american = groups.ends_with(&[3, 3, 4]) && digits <= 11 && number.contains(['-', '.', '(']);
    let is_grouped =
        groups.iter().any(|length| *length > 4) || matches!(groups[..], [3, 4, 4] | [4, 3, 3 | 4] | [2, 4, 4]);
    let is_national = bare.starts_with('0') && (10..=12).contains(&digits) && !is_even && is_grouped;
    let is_date = matches!(groups[..], [1 | 2, 1 | 2, 2 | 4] | [4, 2, 2]);
    let may_be = (7..=11).contains(&digits) && groups.len() <= 5 && !is_hexes && !is_date;
    let is_labelled = label
        .is_some_and(|word| is_among(word, TELEPHONE) || (may_be && word.len() > 1 && is_among(word, OTHER_LABELS)));
    let telephone = is_international || is_american || is_national || is_labelled;
    Details { telephone, number: may_be && !telephone, ..Details::default() }
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// `12 High Street`, `221b Baker St`, `Hauptstraße 5`, `PO Box 7`
fn is_street(words: &[&str]) -> bool {
    let is_house = |word: &&str| {
        (1..=5).contains(&word.len())
            && is_number(word.trim_end_matches(['a', 'b', 'A', 'B']))
            && word.starts_with(char::is_numeric)
    };
    let is_way = |word: &&str| is_among(word, STREETS);
    let is_compound = |word: &str| STREET_ENDINGS.iter().any(|ending| word.to_lowercase().ends_with(ending));
    let leads_with_way = |word: &str| is_among(word, "box suite flat apt apartment floor via calle avenida rua");
    (0..words.len()).filter(|at| is_house(&words[*at])).any(|at| {
        words[at + 1..].iter().take(4).any(is_way)
            || (at > 0 && is_compound(words[at - 1]))
            || (words[..at].iter().rev().take(4).any(|word| leads_with_way(word)) && words[at].len() < 4)
            || (at > 0 && words[at - 1].eq_ignore_ascii_case("box"))
    })
}

/// `SO23 9AB`, `K1A 0B1`, `IL 62704`, `10115 Berlin`
fn is_postcode(first: &str, second: &str) -> bool {
    let shape =
        |word: &str| word.replace(|c: char| c.is_ascii_uppercase(), "A").replace(|c: char| c.is_ascii_digit(), "9");
    match (&*shape(first), &*shape(second)) {
        ("A9" | "A99" | "AA9" | "AA99" | "A9A" | "AA9A", "9AA") => !["1ST", "2ND", "3RD"].contains(&second),
        ("A9A", "9A9") | ("AA", "99999") => true,
        ("99999", town) => town.starts_with('A') && !town.contains('9'),
        _ => false,
    }
}
