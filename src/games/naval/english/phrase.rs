//! One command in English: to the engines or the helm, or else to the guns, which `gunnery` reads.

use super::gunnery::{self, Moment, Shot, moment};
use crate::games::naval::helm::Goal;
use crate::games::naval::ship::Part;
use crate::reason::reason;
use crate::rules::english::{Found, Names, Stumble, Whose, Words, numbers};
use crate::rules::geometry::{Hand, Heading, Inches};

#[derive(Clone, Debug)]
pub enum Phrase {
    Ahead(Inches),
    Speed(Speed),
    /// "Steam on", with no word of how fast.
    KeepCourse,
    Helm(Helm),
    /// `None` is the nearest enemy, or the ship last spoken of.
    Approach(Goal, Option<Found>),
    Shot(Shot),
    HoldFire,
    /// "No torpedo", which is what she does anyway.
    Nothing,
    Repair(Vec<Part>),
    /// The rules have no such thing, but the rest of the order makes sense without it.
    Impossible(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speed {
    /// In hundredths.
    Share(i64),
    Least,
    Same,
    Stop,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Helm {
    pub hand: Option<Hand>,
    pub heading: Option<Heading>,
    pub degrees: Option<i64>,
    pub moment: Option<Moment>,
}

const SAIL: &str = "ahead/forward/forwards/steam/sail/move/go/proceed/advance/run/make/continue/cruise/send/get/head/push/\
    dash/creep/race/charge/travel/do/take/drive/plough/press/bring/nudge/edge/inch/slip/surge/hurry/crawl/glide/chug, \
    carry/press/steam/sail/keep/stand straight? on, keep going";

pub fn read(words: &mut Words, names: &Names) -> Result<Phrase, Stumble> {
    if words.sees("go/full/half/slow/all? speed? astern, reverse, back up/off") {
        return Err(Stumble::Refused(reason!("naval.no_sternway")));
    }
    let phrase = words
        .attempt(impossible)
        .or_else(|| {
            words.take_verb("hold/cease/check/withhold/reserve/save her/your/its? fire").then_some(Phrase::HoldFire)
        })
        .or_else(|| {
            words.take_verb("hold/save/keep/reserve the/her/your/my? torpedo/torpedoes/fish").then_some(Phrase::Nothing)
        })
        .or_else(|| words.take("turn/target/fire/torpedo/torpedoes : none/no/nil").then_some(Phrase::Nothing))
        .or_else(|| words.take_verb("split/divide her/your? fire").then_some(Phrase::Nothing))
        .or_else(|| words.attempt(repair))
        .or_else(|| words.attempt(|words| gunnery::read(words, names)).map(Phrase::Shot))
        .or_else(|| words.attempt(|words| approach(words, names)))
        .or_else(|| words.attempt(steady))
        .or_else(|| words.attempt(helm).map(Phrase::Helm))
        .or_else(|| words.attempt(engines));
    phrase.ok_or(Stumble::Unknown)
}

fn impossible(words: &mut Words) -> Option<Phrase> {
    words.take_verb("make/lay/drop/raise/take");
    words.take("a");
    let what = words.peek()?.text.clone();
    words.need("smoke screen?, smokescreen/mines/anchor/zigzag/dive/board, zig zag, evasive action, depth charges")?;
    Some(Phrase::Impossible(what))
}

fn repair(words: &mut Words) -> Option<Phrase> {
    const PARTS: [(Part, &str); 4] = [
        (Part::Waterline, "waterline/hull/holes/hole/leak/leaks/flooding"),
        (Part::Bridge, "bridge/steering"),
        (Part::Turret, "turret/gun/tube/weapon"),
        (Part::Engine, "engine room?, speed"),
    ];
    words.take_verb("repair/mend/fix, damage control to/on").then_some(())?;
    let part = |words: &mut Words| {
        words.take_all(";/:, and/then/the/her/my");
        let part = words.take_one_of(&PARTS)?;
        words.take("damage? first?");
        Some(part)
    };
    let parts: Vec<_> = std::iter::from_fn(|| words.attempt(part)).collect();
    (!parts.is_empty()).then_some(Phrase::Repair(parts))
}

fn approach(words: &mut Words, names: &Names) -> Option<Phrase> {
    const APPROACHES: [(Goal, &str); 4] = [
        (
            Goal::Close(None),
            "close the? range/distance? with/on/to?, close in on?, approach/intercept/chase/pursue/hunt, go after/for, \
             head/steer/make/turn/sail/steam/move/go/advance/come/run straight/directly? for/towards/toward/at/on, \
             towards/toward",
        ),
        (
            Goal::Away,
            "withdraw/retire/retreat/flee/disengage/escape from?, break off, open the range/distance from?, \
             turn/steer/run/head/move/bear/get/keep/sail/steam away from?, away from, get away from there",
        ),
        (Goal::Ram, "ram"),
        (Goal::Follow, "follow, keep/take station on/with, keep/take station astern of, form line astern of/on"),
    ];
    // "Close to 12 inches of Falcon", and "keep 20 inches from her"
    let range_first = words.attempt(|words| {
        words
            .take_verb("close in? the? range/distance? to, close, approach/come/get to? within, keep/stay at?")
            .then_some(())?;
        words.take("within");
        words.take("a range of");
        let range = numbers::inches(words)?;
        (words.take("of/from/off, away from") || words.is_done() || words.sees(";/and/then")).then_some(range)
    });
    let mut approach = match range_first {
        Some(range) => Goal::Close(Some(range)),
        None => words.take_one_of(&APPROACHES)?,
    };
    let wanted = if approach == Goal::Follow { Whose::Own } else { Whose::Enemy };
    let other = names.object(words, &[wanted]);
    let is_her = other.is_none() && words.take("her/it/them");
    if approach == Goal::Close(None) {
        approach = Goal::Close(words.after("to within?, to a range of, until within", numbers::inches));
    }
    let is_understood = other.is_some() || is_her || words.is_done() || words.sees(";/and/at/then");
    words.take("in line ahead/astern");
    is_understood.then_some(Phrase::Approach(approach, other))
}

fn steady(words: &mut Words) -> Option<Phrase> {
    let phrases = [
        (
            Phrase::Speed(Speed::Same),
            "maintain/hold/keep/same her/your/the? present/current/same? course/heading and speed, \
             maintain/hold/keep/same her/your/the? present/current/same? speed and? course/heading?, \
             steady as she goes, continue/carry on? as before, as before, no change, at? the? same speed, same again",
        ),
        (
            Phrase::KeepCourse,
            "maintain/hold/keep/same/stay/continue on? her/your/the? present/current/same? course/heading, \
             steady, straight on/ahead?, on her/the/its/your? present/current/same course/heading, midships",
        ),
        (
            Phrase::Speed(Speed::Stop),
            "all/full/dead stop, stop engines?, heave to, halt, hold position?, stay put?, pass",
        ),
    ];
    let phrase = phrases.into_iter().find(|(_, phrases)| words.take_verb(phrases)).map(|(phrase, _)| phrase);
    // "Keeps heading east" is for the helm.
    phrase.filter(|_| numbers::compass(&mut { *words }).is_none() && !words.sees("the/her/of"))
}

fn helm(words: &mut Words) -> Option<Helm> {
    let verb = "turn/come/steer/veer/bear/swing/wheel/head/go/bring/sail/steam/move/helm/rudder/course, \
        keep/hold/maintain/stay on? a? heading/course of?, \
        alter/change/set course, come/bring her? round/about, make/with a turn, a turn, put the? helm over?";
    let is_sure = words.sees("turn/turns/turning/steer, alter/change course");
    let is_of_a_course = words.sees("course/heading/steer/steers/steering, set/alter/change course");
    let has_verb = words.take_verb(verb);
    if has_verb {
        words.take(":");
    }
    let mut helm = Helm::default();
    let mut is_hard = false;
    loop {
        let side = |words: &mut Words| {
            words.take("her? to/a/towards");
            words.take("the");
            let hand = words.take_one_of(&[
                (Hand::Left, "port/aport/left/larboard"),
                (Hand::Right, "starboard/astarboard/stbd/right"),
            ]);
            hand.filter(|_| !words.sees("away/now"))
        };
        let point = |words: &mut Words| {
            words.take("to/onto/on/for/towards, to/onto/on a? heading/course of?");
            words.take("the");
            // `045`
            let bearing = words
                .peek()
                .filter(|word| is_of_a_course && word.text.len() == 3)
                .and_then(|word| word.text.parse::<usize>().ok());
            match bearing.filter(|degrees| degrees % 45 == 0 && *degrees <= 360) {
                Some(degrees) => {
                    words.skip(1);
                    words.take("degrees");
                    Some(Heading::ALL[degrees / 45 % 8])
                }
                None => numbers::compass(words),
            }
        };
        let points = |words: &mut Words| {
            numbers::whole(words).filter(|_| words.take("points/point")).map(|points| points * 45 / 4)
        };
        // After a heading, a number is a distance.
        let may_have_angle = helm.degrees.is_none() && helm.heading.is_none() && (has_verb || helm.hand.is_some());
        let is_distance = |angle: &i64| *angle <= 12;
        if !is_hard && words.take("hard/sharp/sharply over?") {
            is_hard = true;
        } else if let Some(hand) = words.attempt(|words| side(words).filter(|_| helm.hand.is_none())) {
            helm.hand = Some(hand);
        } else if let Some(heading) = words.attempt(|words| point(words).filter(|_| helm.heading.is_none())) {
            helm.heading = Some(heading);
        } else if let Some(angle) = words.attempt(|words| {
            let has_unit = words.0.iter().take(3).any(|word| word.is_among("degrees degree deg"));
            let angle =
                words.attempt(points).or_else(|| numbers::degrees(words).filter(|it| has_unit || !is_distance(it)));
            angle
                .filter(|_| may_have_angle || (helm.degrees.is_none() && (has_unit || side(&mut { *words }).is_some())))
        }) {
            helm.degrees = Some(angle);
        } else if let Some(moment) =
            words.attempt(|words| moment(words).filter(|_| helm.hand.is_some() || helm.heading.is_some()))
        {
            helm.moment = Some(moment);
        } else {
            words.take("rudder/turn");
            return (helm.hand.is_some() || helm.heading.is_some() || is_sure).then_some(helm);
        }
    }
}

fn engines(words: &mut Words) -> Option<Phrase> {
    words.take("all? engines?");
    words.take("only");
    let is_change = words.take_verb("increase/reduce/accelerate/slow/drop/ring speed/down/up? to/for");
    let mut has_verb = false;
    while words.take_verb(SAIL)
        || (has_verb && words.take("straight/on/up/just/only/about/dead/a/further/another/for/by/:"))
    {
        has_verb = true;
    }
    let speed = |words: &mut Words| {
        words.take("at/with");
        if words.take(
            "dead? slow/slowly speed/ahead?, minimum/least/lowest/low speed/move/distance?, the minimum two/2? inches?",
        ) {
            return Some(Speed::Least);
        }
        if words.take("flank speed?, flat out, the rest/remainder of her/the move/way, as far/fast as possible, as far/fast as she can") {
            return Some(Speed::Share(100));
        }
        let share = numbers::share(words)?;
        let has_noun = words.take("of? a/her? speed/steam/power/move/distance/pace");
        (words.take("ahead/forward") || has_noun || has_verb || is_change).then_some(Speed::Share(share))
    };
    if let Some(speed) = words.attempt(speed) {
        return Some(Phrase::Speed(speed));
    }
    let has_noun = words.take("at? a? speed/distance of/:?, another/for/at, a further");
    let start = *words;
    if let Some(length) = numbers::inches(words) {
        let has_unit = words.taken_since(start).iter().any(|word| word.is_among("inches inch in ins more"));
        let has_way = !words.sees("on her/the/a") && words.take("straight ahead/on?, ahead/forward/forwards/on");
        return (has_verb
            || has_noun
            || has_unit
            || has_way
            || numbers::compass(&mut { *words }).is_some()
            || words.is_done()
            || words.sees(";/and/then/port/starboard/stbd/left/right/turn/fire"))
        .then_some(Phrase::Ahead(length));
    }
    (has_verb && !has_noun).then_some(Phrase::KeepCourse)
}
