//! Time zones as people write them.

use jiff::tz;

use crate::notation::lex;
use crate::reason::{Reason, reason};

/// A zone's name is suggested if it is more alike than this, from 0 to 1.
const SUGGESTION_THRESHOLD: f64 = 0.7;
/// Words that tell no zone from another. Somebody who writes "standard" still changes his clocks.
const FILLERS: [&str; 8] = ["the", "time", "zone", "standard", "daylight", "summer", "savings", "saving"];
/// Elsewhere in the database the last part of a name is no city: `Brazil/East`, `Canada/Pacific`.
const CONTINENTS: [&str; 10] =
    ["Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific"];

/// These come before the database, whose own `EST` and `MST` have no summer time.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("UTC", "utc, ut, zulu, universal, coordinated universal"),
    ("GMT", "gmt, greenwich mean"),
    (
        "America/New_York",
        "est, edt, et, eastern, us east, east coast, nyc, ny, new york city, boston, washington dc, dc, philadelphia, \
         atlanta, miami, pittsburgh, baltimore",
    ),
    (
        "America/Chicago",
        "cdt, ct, central, us cst, dallas, houston, austin, minneapolis, st louis, new orleans, kansas city",
    ),
    ("America/Denver", "mst, mdt, mt, mountain, salt lake city, colorado"),
    ("America/Phoenix", "arizona"),
    (
        "America/Los_Angeles",
        "pst, pdt, pt, pacific, us west, west coast, la, california, san francisco, san diego, seattle, las vegas",
    ),
    ("America/Anchorage", "akst, akdt, alaska"),
    ("Pacific/Honolulu", "hst, hawaii"),
    ("America/Halifax", "adt, atlantic, canada atlantic"),
    ("America/St_Johns", "nst, ndt, newfoundland"),
    ("America/Toronto", "ottawa, quebec"),
    ("America/Edmonton", "calgary"),
    ("America/Sao_Paulo", "brt, brasilia, rio de janeiro, rio"),
    ("America/Argentina/Buenos_Aires", "art, argentina"),
    (
        "Europe/London",
        "bst, uk, gb, british, britain, great britain, united kingdom, england, scotland, wales, northern ireland, \
         edinburgh, glasgow, manchester, cardiff",
    ),
    ("Europe/Dublin", "ireland, irish"),
    ("Europe/Lisbon", "wet, western european, portugal"),
    ("Europe/Paris", "cet, cest, central european, central europe, france"),
    ("Europe/Berlin", "mez, mesz, germany, munich, hamburg, frankfurt, cologne"),
    ("Europe/Amsterdam", "netherlands, holland"),
    ("Europe/Brussels", "belgium"),
    ("Europe/Madrid", "spain, barcelona"),
    ("Europe/Rome", "italy, milan"),
    ("Europe/Zurich", "switzerland, geneva"),
    ("Europe/Vienna", "austria"),
    ("Europe/Prague", "czechia, czech republic"),
    ("Europe/Budapest", "hungary"),
    ("Europe/Stockholm", "sweden"),
    ("Europe/Oslo", "norway"),
    ("Europe/Copenhagen", "denmark"),
    ("Europe/Helsinki", "finland"),
    ("Europe/Athens", "eet, eest, eastern european, eastern europe, greece"),
    ("Europe/Kyiv", "ukraine"),
    ("Europe/Moscow", "msk"),
    ("Africa/Johannesburg", "sast, south africa, cape town"),
    ("Asia/Jerusalem", "tel aviv"),
    ("Asia/Kolkata", "india, indian, delhi, new delhi, mumbai, bangalore, bengaluru, chennai"),
    ("Asia/Shanghai", "china, beijing"),
    ("Asia/Hong_Kong", "hkt"),
    ("Asia/Singapore", "sgt"),
    ("Asia/Manila", "pht, philippines"),
    ("Asia/Tokyo", "jst, japan, osaka"),
    ("Asia/Seoul", "kst, korea, south korea"),
    ("Australia/Sydney", "aest, aedt, aet, australian eastern, australia eastern, eastern australia"),
    ("Australia/Adelaide", "acst, acdt, australian central, australia central, south australia"),
    ("Australia/Perth", "awst, australian western, australia western, western australia"),
    ("Pacific/Auckland", "nzst, nzdt, nzt, nz, new zealand, wellington, christchurch"),
];

/// Each with cities that it may mean.
const AMBIGUOUS: &[(&str, &[&str])] = &[
    ("ist", &["Kolkata", "Dublin", "Jerusalem"]),
    ("cst", &["Chicago", "Shanghai", "Havana"]),
    ("ast", &["Halifax", "Puerto Rico", "Riyadh"]),
    ("gst", &["Dubai", "South Georgia"]),
    ("sst", &["Singapore", "Pago Pago"]),
    ("east", &["New York", "Sydney", "Sao Paulo"]),
    ("west, western", &["Los Angeles", "Lisbon", "Perth"]),
    ("north, south, center, centre", &["Chicago", "Darwin", "Adelaide"]),
    ("us, usa, america, united states", &["New York", "Chicago", "Denver", "Los Angeles"]),
    ("washington", &["New York", "Los Angeles"]),
    ("canada", &["Toronto", "Winnipeg", "Edmonton", "Vancouver"]),
    ("victoria", &["Melbourne", "Vancouver"]),
    ("australia", &["Sydney", "Brisbane", "Adelaide", "Perth"]),
    ("europe", &["London", "Paris", "Athens"]),
];

/// The zone's name in the database, or an offset such as `UTC+05:30`.
pub fn find(at: &str) -> Result<String, Reason> {
    if let Some(minutes) = offset(at) {
        let sign = if minutes < 0 { '-' } else { '+' };
        let size = minutes.abs();
        return Ok(if minutes == 0 { "UTC".to_owned() } else { format!("UTC{sign}{:02}:{:02}", size / 60, size % 60) });
    }
    let typed = plain(at);
    let is_among = |names: &str, typed: &str| names.split(", ").any(|name| name == typed);
    let other_name = |typed: &str| OTHER_NAMES.iter().find(|(_, names)| is_among(names, typed)).map(|(zone, _)| *zone);
    if let Some((_, cities)) = AMBIGUOUS.iter().find(|(names, _)| is_among(names, &typed)) {
        return Err(reason!("clock.ambiguous_zone", at, cities));
    }
    let in_america = ["us ", "usa ", "american "].iter().find_map(|country| typed.strip_prefix(country));
    let in_america = in_america.or([" us", " usa"].iter().find_map(|country| typed.strip_suffix(country)));
    let in_america = in_america.and_then(other_name).filter(|zone| zone.starts_with("America/"));
    // As in "EST/EDT".
    let mut each = typed.split(' ').map(other_name);
    let agreed = each.next().flatten().filter(|zone| each.all(|other| other == Some(zone)));
    if let Some(zone) = other_name(&typed).or(in_america).or(agreed) {
        return Ok(zone.to_owned());
    }
    let names = tz::db().available().map(|name| name.to_string());
    let scored = names.map(|name| (likeness(&typed, &name), name));
    // Of two names for one city, the first in the alphabet.
    match scored.max_by(|a, b| a.0.total_cmp(&b.0).then_with(|| b.1.cmp(&a.1))) {
        Some((likeness, name)) if likeness >= 1.0 => Ok(name),
        best => {
            let like = best.filter(|(likeness, _)| *likeness > SUGGESTION_THRESHOLD).map(|(_, name)| name);
            Err(reason!("clock.unknown_zone", at, like))
        }
    }
}

/// Minutes east of Greenwich, from `GMT-5`, `UTC+5:30`, `+0530` or `UTC+5.5`.
pub fn offset(written: &str) -> Option<i32> {
    let text = written.to_ascii_lowercase().replace(' ', "").replace("plus", "+").replace("minus", "-");
    let signed = ["utc", "gmt", "ut"].iter().find_map(|base| text.strip_prefix(base)).unwrap_or(&text);
    let (sign, size) =
        signed.strip_prefix('+').map(|size| (1, size)).or(signed.strip_prefix(lex::is_dash).map(|size| (-1, size)))?;
    let size = size.trim_end_matches("hours").trim_end_matches('h');
    if !size.bytes().all(|byte| byte.is_ascii_digit() || b":.".contains(&byte)) {
        return None;
    }
    let (hours, minutes) = match (size.split_once('.'), size.split_once(':')) {
        (Some((hours, "5" | "50")), _) => (hours, "30"),
        (Some((hours, "75")), _) => (hours, "45"),
        (Some(parts), _) | (None, Some(parts)) => parts,
        (None, None) if size.len() > 2 => size.split_at(size.len() - 2),
        (None, None) => (size, "00"),
    };
    let minutes = ["00", "15", "30", "45"].contains(&minutes).then(|| minutes.parse::<i32>().ok())??;
    let offset = sign * (i32::from(hours.parse::<u8>().ok()?) * 60 + minutes);
    (-12 * 60..=14 * 60).contains(&offset).then_some(offset)
}

/// In lower case, with no accents and no marks. A sign is kept only before a number, as in `Etc/GMT-2`.
fn plain(name: &str) -> String {
    const ACCENTED: [(&str, char); 6] = [
        ("\u{e0}\u{e1}\u{e2}\u{e3}\u{e4}\u{e5}", 'a'),
        ("\u{e8}\u{e9}\u{ea}\u{eb}", 'e'),
        ("\u{ec}\u{ed}\u{ee}\u{ef}", 'i'),
        ("\u{f2}\u{f3}\u{f4}\u{f5}\u{f6}", 'o'),
        ("\u{f9}\u{fa}\u{fb}\u{fc}", 'u'),
        ("\u{f1}", 'n'),
    ];
    let has_number = name.contains(|c: char| c.is_ascii_digit());
    let unaccented =
        |c: char| ACCENTED.iter().find(|(accented, _)| accented.contains(c)).map_or(c, |(_, plain)| *plain);
    let letters: String = name.to_lowercase().chars().filter(|c| !".'\u{2019}".contains(*c)).map(unaccented).collect();
    let words = letters.split(|c: char| !(c.is_alphanumeric() || (has_number && "+-".contains(c))));
    words.filter(|word| !word.is_empty() && !FILLERS.contains(word)).collect::<Vec<_>>().join(" ")
}

/// How like a zone's whole name, or its city, the `typed` text is, from 0 to 1.
fn likeness(typed: &str, name: &str) -> f64 {
    let like = |name| strsim::normalized_damerau_levenshtein(typed, &plain(name));
    match (name.split_once('/'), name.rsplit_once('/')) {
        (Some((continent, _)), Some((_, city))) if CONTINENTS.contains(&continent) => like(name).max(like(city)),
        // The database's `GMT+0` is no likely meaning of an offset that is out of range.
        _ if name.contains(['+', '0']) && like(name) < 1.0 => 0.0,
        _ => like(name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zone_is_what_its_writer_means() {
        for (zone, names) in [
            (
                "America/New_York",
                "EST; edt; Eastern Time; Eastern Standard Time; US Eastern; New York; New_York; EST/EDT",
            ),
            ("America/Chicago", "Central; US Central; U.S. Central Time; Central Time (US); CDT; US/Central"),
            ("America/Los_Angeles", "Pacific; PST; los angeles; America/Los Angeles; San Francisco"),
            ("Europe/London", "UK; UK time; BST; British Summer Time; london; Europe/London"),
            ("Europe/Paris", "CET; Central European Summer Time"),
            ("America/Sao_Paulo", "S\u{e3}o Paulo"),
            ("America/St_Johns", "St. John's"),
            ("America/Port-au-Prince", "Port-au-Prince"),
            ("Canada/Pacific", "Canada/Pacific; Canada Pacific"),
            ("UTC", "utc; UTC+0; Coordinated Universal Time"),
            ("UTC-05:00", "GMT-5; UTC - 5; -0500; utc\u{2212}05:00; GMT minus 5"),
            ("UTC+05:30", "UTC+5:30; GMT+5.5; +530; UTC+5.30"),
            ("Etc/GMT+2", "Etc/GMT+2"),
        ] {
            for name in names.split("; ") {
                assert_eq!(find(name).as_deref(), Ok(zone), "{name}");
            }
        }
    }

    #[test]
    fn what_is_ambiguous_or_impossible_is_refused() {
        for name in
            ["IST", "CST", "East", "West", "Australia", "UTC+15", "UTC+5:70", "GMT 5", "EST PST", "time", "General"]
        {
            assert!(find(name).is_err(), "{name}");
        }
    }

    #[test]
    fn every_zone_and_city_in_the_lists_is_known() {
        for (zone, names) in OTHER_NAMES {
            assert!(tz::TimeZone::get(zone).is_ok(), "{zone}");
            assert!(names.split(", ").all(|name| find(name).as_deref() == Ok(zone)), "{names}");
        }
        for city in AMBIGUOUS.iter().flat_map(|(_, cities)| *cities) {
            assert!(find(city).is_ok(), "{city}");
        }
    }
}
