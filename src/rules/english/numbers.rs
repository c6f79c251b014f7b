//! Numbers, lengths, shares and directions, in figures or in words.

use super::words::Words;
use crate::rules::geometry::{Hand, Heading, Inches};

const UNITS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
    sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

/// `twelve`
pub fn below_twenty(word: &str) -> Option<u16> {
    (0..).zip(UNITS.split(' ')).find_map(|(number, it)| (it == word).then_some(number))
}

/// `12`, `-2`, `twelve` or `forty-five`
pub fn whole(words: &mut Words) -> Option<i64> {
    let place = |list: &str, words: Words| list.split(' ').position(|it| words.sees(it)).map(|index| index as i64);
    if words.take("a couple of?") {
        return Some(2);
    }
    if let Some(tens) = place(TENS, *words) {
        words.skip(1);
        let units = place(UNITS, *words).filter(|units| (1..10).contains(units));
        words.skip(usize::from(units.is_some()));
        return Some(10 * (tens + 2) + units.unwrap_or(0));
    }
    let number = place(UNITS, *words).or_else(|| words.peek()?.text.parse::<i16>().ok().map(i64::from))?;
    words.skip(1);
    Some(number)
}

/// `4`, `2.5 inches`, `four and a half inches` or `a foot`. A number of something else is not taken.
pub fn inches(words: &mut Words) -> Option<Inches> {
    for (phrases, hundredths) in
        [("half an inch", 50), ("an inch and a half", 150), ("an inch", 100), ("a/one foot", 1200)]
    {
        if words.take(phrases) {
            return Some(Inches::from_hundredths(hundredths));
        }
    }
    words.attempt(|words| {
        let mut length = match Inches::from_decimal(&words.peek()?.text) {
            Some(length) => {
                words.skip(1);
                length
            }
            None => Inches::whole(whole(words).filter(|number| *number >= 0)?),
        };
        words.take("more/further");
        if words.take("and a half")
            || words.attempt(|words| words.peek().filter(|it| it.text == "1/2").map(|_| words.skip(1))).is_some()
        {
            length = length + Inches::from_hundredths(50);
        }
        let is_of_something_else = words.sees("degrees/degree/deg/points/point/moves/move/turns/bands/band/knots");
        if !words.take("inches/inch/ins") && !words.sees("in line/column/a/the/reserve/front/range") {
            words.take("in");
        }
        (!is_of_something_else).then_some(length)
    })
}

/// `half`, `a quarter` or `3/4`, in hundredths.
pub fn share(words: &mut Words) -> Option<i64> {
    let spelt = [
        (50, "a/one? half"),
        (75, "three quarter/quarters"),
        (25, "a/one? quarter"),
        (66, "two third/thirds"),
        (33, "a/one third"),
        (100, "a/one/their/its/her/the? full/whole/maximum/max/top/best"),
    ];
    if let Some((share, _)) = spelt.into_iter().find(|(_, phrases)| words.take(phrases)) {
        return Some(share);
    }
    let (above, below) = words.peek()?.text.split_once('/')?;
    let (above, below) = (above.parse::<u8>().ok()?, below.parse::<u8>().ok()?);
    (0 < above && above < below).then(|| {
        words.skip(1);
        100 * i64::from(above) / i64::from(below)
    })
}

pub fn degrees(words: &mut Words) -> Option<i64> {
    words.attempt(|words| {
        words.take("by/through");
        let angle = whole(words)?;
        words.take("degrees/degree/deg");
        (!words.sees("inches/inch/ins/points/point")).then_some(angle)
    })
}

/// `north-east`, `NE` or `due eastwards`
pub fn compass(words: &mut Words) -> Option<Heading> {
    const POINTS: [(Heading, &str); 8] = [
        (Heading::Ne, "north east/eastwards/eastward, northeast/northeastwards/ne"),
        (Heading::Se, "south east/eastwards/eastward, southeast/southeastwards/se"),
        (Heading::Sw, "south west/westwards/westward, southwest/southwestwards/sw"),
        (Heading::Nw, "north west/westwards/westward, northwest/northwestwards/nw"),
        (Heading::N, "north/northwards/northward/n"),
        (Heading::E, "east/eastwards/eastward/e"),
        (Heading::S, "south/southwards/southward/s"),
        (Heading::W, "west/westwards/westward/w"),
    ];
    words.attempt(|words| {
        words.take("due");
        POINTS.into_iter().find(|(_, phrases)| words.take(phrases)).map(|(heading, _)| heading)
    })
}

pub fn hand(words: &mut Words) -> Option<Hand> {
    [(Hand::Left, "left"), (Hand::Right, "right")].into_iter().find(|(_, word)| words.take(word)).map(|(hand, _)| hand)
}
