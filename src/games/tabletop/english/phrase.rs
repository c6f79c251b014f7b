//! One command in English: a verb, and then in any order the things that may go with it.

use super::verbs::{VERBS, Verb};
use crate::games::tabletop::troops::Formation;
use crate::reason::{Reason, reason};
use crate::rules::english::{Found, Names, Stumble, Whose, Word, Words, numbers};
use crate::rules::geometry::{Hand, Heading, Inches, Point};

const TO: &str = "to/towards/toward/into/onto/on/upon/against/at/for/in/inside/up/atop/with/along/of, \
    up/on/over/across/back/down/out to, as far as, up behind/onto, in the direction of";
const SHOT: &str = "with? a/one/another? volley/volleys/salvo/canister/cannister/grape/grapeshot/roundshot/shot/shell/shells/\
    ball/arrows/bolts/musketry/muskets/fire, with? round/case shot";
/// A unit shoots only when it can, so these add nothing.
const WHEN_ABLE: &str = "if/when/once/while possible/able/ready/unlimbered/deployed, if/when/once/while in/within range, \
    if/when/once they/it/he is/are/come/comes/get/gets in/into/within range, as soon as possible/able, \
    as soon as in/within range, as soon as they/it/he is/are/come/comes/get/gets in/into/within range, \
    if/when they/it/you can, at long/close/extreme range";

/// Orders to a unit that is still to come on wait for it anyway.
const ON_ARRIVAL: &str = "when/once they/it/he arrive/arrives/appear/appears, when/once they/it/he come/comes/turn/turns on/up, \
    as soon as they/it/he arrive/arrives, as soon as they/it/he come/comes on";

#[derive(Clone, Debug)]
pub enum Target {
    Found(Found),
    /// "It", or "them".
    Same,
}

#[derive(Clone, Copy, Debug)]
pub enum Distance {
    Inches(Inches),
    /// Of a move, in hundredths.
    Share(i64),
}

#[derive(Clone, Debug)]
pub enum Facing {
    Compass(Heading),
    Hand(Hand),
    Target(Target),
}

/// How a unit is to go with a friend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Escort {
    Join,
    Follow,
    Support,
}

#[derive(Clone, Debug)]
pub struct Phrase {
    pub verb: Verb,
    pub target: Option<Target>,
    pub compass: Option<Heading>,
    pub hand: Option<Hand>,
    pub degrees: Option<i64>,
    pub distance: Option<Distance>,
    pub formation: Option<Formation>,
    pub facing: Option<Facing>,
    /// How near to the target he would have it go.
    pub within: Option<Inches>,
    pub is_behind: bool,
    /// Whether it is to go over the target, if that is water or a crossing.
    pub is_across: bool,
    pub point: Option<Point>,
    pub escort: Escort,
    /// Words for a part of the target or a place beside it.
    pub nicety: Option<String>,
}

impl Phrase {
    pub fn new(verb: Verb) -> Self {
        Self {
            verb,
            target: None,
            compass: None,
            hand: None,
            degrees: None,
            distance: None,
            formation: None,
            facing: None,
            within: None,
            is_behind: false,
            is_across: false,
            point: None,
            escort: Escort::Join,
            nicety: None,
        }
    }
}

pub fn read(words: &mut Words, names: &Names) -> Result<Phrase, Stumble> {
    if let Some(reason) = not_in_the_rules(*words) {
        return Err(Stumble::Refused(reason));
    }
    let start = *words;
    let is_in_the_lead = words.sees("lead/leads/leading");
    let mut phrase = begin(words, names).ok_or(Stumble::Unknown)?;
    let has = |verbs: &str| words.taken_since(start).iter().any(|word| word.is_form_of_any(verbs));
    if has("support back assist help") {
        phrase.escort = Escort::Support;
    } else if has("follow tag accompany escort keep stay remain") {
        phrase.escort = Escort::Follow;
    }
    // "Close to 3 inches" is no march of three inches.
    if has("close") && phrase.verb == Verb::Move {
        fill(&mut phrase.within, words, |words| words.after("up/in? to", numbers::inches));
    }
    if phrase.verb == Verb::Join && !is_in_the_lead && (words.is_done() || words.sees(";/and")) {
        phrase.target = Some(Target::Same);
    }
    loop {
        let mut rest = *words;
        rest.take_fillers();
        // "Advance, in column"
        let is_after_pause =
            rest.sees("; in/facing/at/keeping/still/staying/remaining, : at/to/on") && rest.take(";/:");
        rest.take_fillers();
        if rest.attempt(|rest| add_detail(&mut phrase, rest, names)).is_none() {
            if !is_after_pause {
                *words = rest;
            }
            break;
        }
        *words = rest;
    }
    let said = words.taken_since(start);
    phrase.is_across = said.iter().any(|word| word.is_form_of_any("cross across over"))
        && !said.iter().any(|word| word.is_among("to towards toward"));
    if is_headlong(&phrase, words.taken_since(start), names) {
        phrase.verb = Verb::Attack;
    }
    words.take(ON_ARRIVAL);
    let is_a_point = { *words }.after("to/at point?", numbers::whole).is_some();
    match phrase.verb {
        Verb::Move | Verb::Retire if is_a_point => Err(Stumble::Refused(reason!("tabletop.no_coordinates"))),
        _ => Ok(phrase),
    }
}

/// "On the left", or "deploy in the centre, facing north".
pub fn on_a_wing(words: &mut Words, names: &Names) -> Option<Phrase> {
    words.take_verb("deploy/start/begin/stand/go/form/put/place/post/take/hold, set/draw/form/line up");
    words.take("on/in/to/at");
    words.take("the/my/our");
    let is_central = words.take("centre/center/middle");
    let hand = if is_central { None } else { Some(numbers::hand(words)?) };
    words.take("flank/wing");
    let mut phrase = Phrase { hand, ..Phrase::new(Verb::Deploy) };
    while add_drill(&mut phrase, words, names)
        .or_else(|| words.after(";", |words| add_drill(&mut phrase, words, names)))
        .is_some()
    {}
    (!words.sees("of/wheel/face/turn")).then_some(phrase)
}

/// "To 30 6"
fn point(words: &mut Words) -> Option<Point> {
    words.need("to/at point/position?")?;
    words.take(";");
    let x = numbers::inches(words)?;
    words.take(";/by");
    let y = numbers::inches(words)?;
    Some(Point { x, y })
}

/// To rush an enemy, or to go at him, is to attack him. To go towards him is not.
fn is_headlong(phrase: &Phrase, words: &[Word], names: &Names) -> bool {
    let has = |list: &str| words.iter().any(|word| word.is_among(list));
    let is_of_an_enemy =
        matches!(&phrase.target, Some(Target::Found(found)) if names.things[found.ids[0]].whose == Whose::Enemy);
    let goes_at_him = has("at") && phrase.distance.is_none() && !has("speed pace range");
    phrase.verb == Verb::Move && is_of_an_enemy && (has("rush rushes") || goes_at_him) && !has("to towards double")
}

fn not_in_the_rules(mut words: Words) -> Option<Reason> {
    let at = words.peek()?.text.clone();
    words
        .take_verb("entrench/fortify/barricade/dismount/mount/burn/spike/surrender/split/detach/ambush, dig in, lie down, go prone")
        .then(|| reason!("tabletop.no_such_command", at))
}

/// The verb, or whatever does duty for one.
fn begin(words: &mut Words, names: &Names) -> Option<Phrase> {
    if words.take("half a? move forward/forwards/ahead") {
        return Some(Phrase { distance: Some(Distance::Share(50)), ..Phrase::new(Verb::Move) });
    }
    if words.take_verb("prepare for cavalry/horse, prepare to receive cavalry/horse, receive cavalry/horse") {
        return Some(Phrase { formation: Some(Formation::Square), ..Phrase::new(Verb::Form) });
    }
    // "Move into line" is a drill, and no march.
    let change = words.attempt(|words| {
        if words.sees("back into/to/in line/column/square") && words.take("back") {
            return Some(Phrase::new(Verb::Form));
        }
        words.take_verb("get/go/move/change/switch/swing/come/shift").then_some(())?;
        let formation = formation(&mut { *words }).filter(|_| words.sees("into/to line/column/square"));
        formation.map(|_| Phrase::new(Verb::Form))
    });
    if change.is_some() {
        return change;
    }
    let drill = words.attempt(|words| {
        let is_half = words.take("half");
        let hand = numbers::hand(words)?;
        let (verb, degrees) = words.take_one_of(&[
            ((Verb::Turn, None), "wheel"),
            ((Verb::Turn, Some(90)), "face/turn"),
            ((Verb::Oblique, None), "oblique/incline"),
        ])?;
        Some(Phrase { hand: Some(hand), degrees: degrees.filter(|_| !is_half), ..Phrase::new(verb) })
    });
    // "Give them a volley"
    let gift = || {
        let mut rest = *words;
        rest.take_verb("give").then_some(())?;
        let target = target(&mut rest, names, &[Whose::Enemy])?;
        let verb = rest.take_one_of(&[(Verb::Fire, SHOT), (Verb::Charge, "the bayonet, cold steel")])?;
        Some((Phrase { target: Some(target), ..Phrase::new(verb) }, rest))
    };
    if let Some((phrase, rest)) = gift().filter(|_| drill.is_none()) {
        *words = rest;
        return Some(phrase);
    }
    drill.or_else(|| words.take_one_of(&VERBS).map(Phrase::new)).or_else(|| without_a_verb(words, names))
}

/// "Buffs into line", "Buffs in reserve", "Buffs to the village"
fn without_a_verb(words: &mut Words, names: &Names) -> Option<Phrase> {
    let is_a_drill =
        words.sees("in/into line/column/square, line/column/square ;/and/then/facing") || words.0.len() == 1;
    let is_a_march = words.sees("to/towards/toward/into/onto/up/on/behind/beside/alongside/straight/ahead/for, left/right of, next to, over/across/off/out to")
        || numbers::compass(&mut { *words }).is_some()
        || is_a_distance_alone(*words)
        || is_a_place_alone(*words, names);
    let meanings =
        [(Verb::Form, is_a_drill), (Verb::Hold, words.sees("in/as a/the? reserve")), (Verb::Move, is_a_march)];
    meanings.into_iter().filter(|(_, is_led_in)| *is_led_in).find_map(|(verb, _)| {
        let mut phrase = Phrase::new(verb);
        words.attempt(|words| add_detail(&mut phrase, words, names)).map(|()| phrase)
    })
}

/// "Buffs: 6 north"
fn is_a_distance_alone(mut words: Words) -> bool {
    numbers::whole(&mut words).is_some()
        && (words.is_done() || words.sees("inches/inch/;/forward/ahead") || numbers::compass(&mut words).is_some())
}

/// "Buffs - village"
fn is_a_place_alone(mut words: Words, names: &Names) -> bool {
    let place = names.object(&mut words, &[Whose::Nobodys]);
    place.is_some_and(|place| names.things[place.ids[0]].whose == Whose::Nobodys)
        && (words.is_done() || words.sees(";/too/and"))
}

/// Takes one thing that goes with the verb. Nothing is changed unless it does.
fn add_detail(phrase: &mut Phrase, words: &mut Words, names: &Names) -> Option<()> {
    match phrase.verb {
        Verb::Continue => {
            let mut moving = Phrase::new(Verb::Move);
            add_to_move(&mut moving, words, names)?;
            *phrase = moving;
            Some(())
        }
        Verb::Move | Verb::Retire | Verb::Oblique => add_to_move(phrase, words, names),
        Verb::Seize if words.take("in the flank") => {
            phrase.verb = Verb::Flank;
            Some(())
        }
        Verb::Seize => add_drill(phrase, words, names).or_else(|| add_goal(phrase, words, names, true)),
        Verb::Hold | Verb::Rally => add_to_hold(phrase, words, names),
        Verb::Join => add_drill(phrase, words, names)
            .or_else(|| fill(&mut phrase.target, words, |words| target(words, names, &[Whose::Own]))),
        Verb::Charge | Verb::Attack | Verb::Engage | Verb::Flank => add_to_attack(phrase, words, names),
        Verb::Turn => add_to_turn(phrase, words, names),
        Verb::Form | Verb::Unlimber => {
            let formed = |words: &mut Words| formation(words).filter(|_| phrase.verb == Verb::Form);
            fill(&mut phrase.formation, words, formed)
                .or_else(|| {
                    words.need("from line/column, here/there/formation, in place, where they/it are/is/stand/stands")
                })
                .or_else(|| add_drill(phrase, words, names))
                .or_else(|| add_goal(phrase, words, names, false))
        }
        Verb::Fire => words
            .need(SHOT)
            .or_else(|| words.need(WHEN_ABLE))
            .or_else(|| words.need("at will, independently/freely"))
            .or_else(|| {
                fill(&mut phrase.target, words, |words| {
                    words.take("at/on/upon/into/against/to");
                    enemy_or_place(words, names)
                })
            }),
        _ => None,
    }
}

/// Fills a slot that is still empty.
fn fill<T>(slot: &mut Option<T>, words: &mut Words, read: impl FnOnce(&mut Words) -> Option<T>) -> Option<()> {
    if slot.is_some() {
        return None;
    }
    *slot = Some(words.attempt(read)?);
    Some(())
}

fn add_to_move(phrase: &mut Phrase, words: &mut Words, names: &Names) -> Option<()> {
    let to_compass = |words: &mut Words| {
        words.take("to/towards/toward the?");
        numbers::compass(words).filter(|_| !words.sees("edge/side/end/corner/of"))
    };
    let to_hand = |words: &mut Words| {
        words.take("to/towards the/their/its/my?");
        numbers::hand(words).filter(|_| !words.sees("of/wheel/face/turn, flank of"))
    };
    let is_bare = phrase.target.is_none();
    if words.take("back/backwards/backward, to the rear") {
        phrase.verb = Verb::Retire;
    } else if words.take("diagonally/obliquely") || (words.sees("half left/right") && words.take("half")) {
        phrase.verb = Verb::Oblique;
    } else if is_bare && words.take("round/around/onto the flank/side of") {
        phrase.verb = Verb::Flank;
    } else if is_bare && words.sees("after") && names.object(&mut Words(&words.0[1..]), &[Whose::Enemy]).is_some_and(|it| names.things[it.ids[0]].whose == Whose::Enemy) {
        words.skip(1);
        phrase.verb = Verb::Attack;
    } else if words.sees("round/around and/to") {
        words.skip(1);
    } else if words.take("to/into contact/melee/combat with?, to/into close quarters with?") {
        phrase.verb = Verb::Charge;
    } else if phrase.verb == Verb::Retire
        && words.take("still? facing the? enemy/front/forward/forwards, in good order")
    {
    } else if words
        .take("until they/it are/is in/within range, to/into/until? in/within? musket/firing/bow/canister/shooting/close/effective? range, to? within bowshot/reach, to? within musket/bow/cannon shot")
    {
        words.after("of", |words| fill(&mut phrase.target, words, |words| target(words, names, &[Whose::Enemy])));
    } else {
        return fill(&mut phrase.within, words, |words| words.after("to/until? within", numbers::inches))
            .or_else(|| add_drill(phrase, words, names))
            .or_else(|| add_goal(phrase, words, names, is_bare))
            .or_else(|| fill(&mut phrase.distance, words, distance))
            .or_else(|| fill(&mut phrase.compass, words, to_compass))
            .or_else(|| fill(&mut phrase.hand, words, to_hand))
            .or_else(|| words.need("forward/forwards/ahead/on/onward/onwards/up/straight/out/off/over/across/further, at their/its? full/best/top speed/pace, along, to their/its/the front"));
    }
    Some(())
}

fn add_to_hold(phrase: &mut Phrase, words: &mut Words, names: &Names) -> Option<()> {
    let still = "fast/firm/still/put/steady/back/here/there/tight/stationary/halted/limbered/unlimbered, in place, \
        their/its/your/the? present/current? ground/position/positions/place/places, in position, the line, \
        where they/it/you/he are/is/stand/stands, in/as a/the/my? reserve, for further? orders, for the others/rest, as they/it/you/he are/is, in the rear";
    words.need(still).or_else(|| add_drill(phrase, words, names)).or_else(|| add_goal(phrase, words, names, true))
}

fn add_to_attack(phrase: &mut Phrase, words: &mut Words, names: &Names) -> Option<()> {
    if words.take("in/on/from the/their/its/his? flank/rear/side of?, the flank/rear of, 's flank/rear") {
        phrase.verb = Verb::Flank;
        return Some(());
    }
    words
        .need("home/forward/frontally, with the? bayonet/bayonets/steel, with cold steel, with fixed bayonets, at the point of the bayonet, head on, in front, from the front, by assault/storm, to their/its/the front")
        .or_else(|| fill(&mut phrase.formation, words, |words| words.after("in", formation)))
        .or_else(|| {
            fill(&mut phrase.target, words, |words| {
                words.take("at/into/against/on/upon/to/towards/up");
                enemy_or_place(words, names)
            })
        })
        .or_else(|| (phrase.verb == Verb::Engage).then(|| words.need(SHOT).or_else(|| words.need(WHEN_ABLE))).flatten())
}

fn add_to_turn(phrase: &mut Phrase, words: &mut Words, names: &Names) -> Option<()> {
    let has_bearing = phrase.compass.is_some() || phrase.target.is_some();
    let mut rest = *words;
    rest.take("to/and? face the?, to/towards/toward/on/against/onto the/their/its?");
    let is_taken = fill(&mut phrase.degrees, words, numbers::degrees).or_else(|| words.need("half"));
    is_taken.or_else(|| {
        let mut named = *words;
        named.take("to/and? face, to/towards/toward/on/against/onto");
        if has_bearing {
            return None;
        }
        if fill(&mut phrase.target, &mut named, |words| anything(words, names)).is_some() {
            *words = named;
            return Some(());
        }
        fill(&mut phrase.hand, &mut rest, numbers::hand)
            .or_else(|| fill(&mut phrase.compass, &mut rest, numbers::compass))?;
        *words = rest;
        Some(())
    })
}

/// The formation that it keeps, or the way that it is to face afterwards.
fn add_drill(phrase: &mut Phrase, words: &mut Words, names: &Names) -> Option<()> {
    let facing = |words: &mut Words| {
        words.need("facing/fronting")?;
        words.take("to/towards");
        anything(words, names).map(Facing::Target).or_else(|| {
            words.take("the");
            numbers::compass(words).map(Facing::Compass).or_else(|| numbers::hand(words).map(Facing::Hand))
        })
    };
    let formed = |words: &mut Words| words.after("in/into, keeping/staying/remaining/still them? in?", formation);
    fill(&mut phrase.formation, words, formed).or_else(|| fill(&mut phrase.facing, words, facing))
}

/// Where it is to go. If `may_be_bare`, a place or an enemy needs no "to".
fn add_goal(phrase: &mut Phrase, words: &mut Words, names: &Names, may_be_bare: bool) -> Option<()> {
    if phrase.target.is_some() || phrase.point.is_some() {
        return None;
    }
    if fill(&mut phrase.point, words, point).is_some() {
        return Some(());
    }
    words.attempt(|words| {
        let is_led_in = words.take(TO);
        let is_behind = words.take("behind");
        words.take("the? very? top/crest/summit/middle/centre/center/cover/shelter/safety/heart of");
        let start = *words;
        let is_nice = words.take(
            "the? north/south/east/west/northern/southern/eastern/western/far/near/left/right/forward/rear? east/west? \
             edge/side/end/corner/outskirts/foot/flank/slope/bank of, the? left/right/rear/front/north/south/east/west of, \
             near/beside/alongside/by/outside/through, next/close to, abreast/short of",
        );
        let nicety = words.taken_since(start).iter().map(|word| &*word.text).collect::<Vec<_>>().join(" ");
        let target = if is_led_in || is_behind || is_nice {
            anything(words, names)?
        } else {
            let is_stranger = |target: &Target| match target {
                Target::Found(found) => names.things[found.ids[0]].whose != Whose::Own,
                Target::Same => true,
            };
            target(words, names, &[Whose::Nobodys, Whose::Enemy]).filter(|target| may_be_bare && is_stranger(target))?
        };
        // "On the Buffs' left"
        let is_own = matches!(&target, Target::Found(found) if names.things[found.ids[0]].whose == Whose::Own);
        let on_a_hand = |words: &mut Words| {
            words.take("'s");
            let hand = numbers::hand(words).filter(|_| is_own && is_led_in && !is_nice && !words.sees("wheel/face/turn"))?;
            words.take("flank");
            Some(if hand == Hand::Left { "left of" } else { "right of" }.to_owned())
        };
        let nicety = words.attempt(on_a_hand).or(is_nice.then_some(nicety));
        // The name begins the next clause.
        if words.sees(":") {
            return None;
        }
        // "The ridge on the left" says no more than its name.
        if let Target::Found(found) = &target
            && let [place] = found.ids[..]
        {
            words.after("on/to/in the/my", |words| {
                let side = &words.peek()?.text;
                names.things[place].placings.contains(&side.as_str()).then(|| words.skip(1))
            });
        }
        (phrase.target, phrase.is_behind, phrase.nicety) = (Some(target), is_behind, nicety);
        Some(())
    })
}

fn target(words: &mut Words, names: &Names, wanted: &[Whose]) -> Option<Target> {
    let is_next_subject = |words: Words| words.sees("it will/shall/is/should/must");
    let same =
        |words: &mut Words| (!is_next_subject(*words) && words.take("it/them/him/there")).then_some(Target::Same);
    names.object(words, wanted).map(Target::Found).or_else(|| same(words))
}

/// "The gun" may be either side's, and is then the enemy's.
fn anything(words: &mut Words, names: &Names) -> Option<Target> {
    let is_own_by_name = names.subject(&mut { *words }).is_some_and(|found| found.is_by_name);
    if is_own_by_name {
        return target(words, names, &[Whose::Own]);
    }
    target(words, names, &[Whose::Nobodys, Whose::Enemy]).or_else(|| target(words, names, &[Whose::Own]))
}

fn enemy_or_place(words: &mut Words, names: &Names) -> Option<Target> {
    words.attempt(|words| {
        // "Whoever is in the village"
        words.take("anyone/anything/anybody/whoever/whatever is? in/on/at, any/the? enemy/enemies/troops/defenders/men in/on/at/of/holding the?");
        let is_next_clause = words.peek()?.starts_line && names.subject(&mut { *words }).is_some_and(|own| own.is_by_name);
        let found = target(words, names, &[Whose::Enemy, Whose::Nobodys]).filter(|_| !is_next_clause && !words.sees(":"))?;
        // "The Bourbons in the village" says no more than their name.
        if matches!(&found, Target::Found(found) if found.ids.len() == 1) {
            words.after("in/on/at", |words| names.object(words, &[Whose::Nobodys]).filter(|it| names.things[it.ids[0]].whose == Whose::Nobodys));
        }
        Some(found)
    })
}

fn formation(words: &mut Words) -> Option<Formation> {
    words.attempt(|words| {
        words.take("in/into/to");
        words.take("a");
        words.take("battle/firing/march/marching/road/attack/assault");
        let formation = words.take_one_of(&[
            (Formation::Line, "line"),
            (Formation::Column, "column"),
            (Formation::Square, "square/squares"),
        ])?;
        words.take("of march/route/battle/attack, formation/abreast");
        Some(formation)
    })
}

fn distance(words: &mut Words) -> Option<Distance> {
    words.take("by/for/another, a further");
    words.take("about/only/exactly/roughly/some/around");
    let share = words.attempt(|words| {
        let share = numbers::share(words)?;
        words.need("of? a/their/its/the? move/distance/movement/allowance/bound")?;
        Some(share)
    });
    let moves = |words: &mut Words| {
        let moves = if words.take("a") { 1 } else { numbers::whole(words).filter(|moves| (1..=10).contains(moves))? };
        words.need("full? move/moves").map(|()| 100 * moves)
    };
    let far =
        |words: &mut Words| words.need("as far as possible, as far as they/it/you can, the? maximum/max").map(|()| 100);
    let share = share.or_else(|| words.attempt(moves)).or_else(|| far(words));
    share.map(Distance::Share).or_else(|| numbers::inches(words).map(Distance::Inches))
}
