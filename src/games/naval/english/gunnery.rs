//! One command in English to the guns or the tubes.

use crate::games::naval::class::Weapon;
use crate::games::naval::order::Mount;
use crate::rules::english::{Found, Names, Whose, Words, numbers};
use crate::rules::geometry::Inches;

/// Of a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    Start,
    Halfway,
    End,
    After(Inches),
    /// As soon as the shot can be made.
    WhenAble,
    /// The same, and not at all if it cannot.
    IfAble,
}

#[derive(Clone, Debug, Default)]
pub struct Shot {
    pub is_torpedo: bool,
    pub target: Option<Found>,
    pub is_at_will: bool,
    /// It has no target but that of the next: "gun and torpedo at Kestrel".
    pub is_joined: bool,
    pub mounts: Vec<Mount>,
    pub moment: Option<Moment>,
}

const TORPEDOES: &str = "a/her/the/its/your/my/one/all? torpedo/torpedoes/torpedos/torps/torp/tubes/tube/fish, \
    a spread of torpedoes, fish/torpedo/torpedoes away, fish/torpedoes in the water, a? torpedo attack";
const FIRE: &str = "fire/shoot/engage/attack/target/bombard/shell/hit/blast/concentrate/aim/bear/sink/pound/hammer/pepper/rake/plaster/straddle/blaze, take a pot shot, try a? long? shot, \
    open/concentrate/return/direct/shift/switch her/its/your/all? fire, open up, let fly, have/take a pop/shot/go/crack";
const BROADSIDE: &str = "a/her/the/one? full? broadside/broadsides/salvo/salvoes/salvos, everything, \
    everything/all/whatever/anything that? will/can? bears/bear, everything she/you has/have/'s got?, \
    everything/whatever she/you can";
/// These are of a shot only with a weapon: "put a torpedo into her".
const VAGUE: &str = "launch/loose/discharge/release/put/send/use/train/bring/lob/throw/make/deliver, press home";

pub fn read(words: &mut Words, names: &Names) -> Option<Shot> {
    if words.take("guns/weapons free") {
        return Some(Shot { is_at_will: true, ..Shot::default() });
    }
    // "With Kestrel as her target"
    let as_target = words.attempt(|words| {
        words.take("with");
        names.object(words, &[Whose::Enemy]).filter(|_| words.take("as/is her/the/your/my? target"))
    });
    if as_target.is_some() {
        return Some(Shot { target: as_target, ..Shot::default() });
    }
    let gift = words.attempt(|words| gift(words, names));
    let is_gift = gift.is_some();
    let mut shot = gift.unwrap_or_default();
    let is_vague = !is_gift && words.take_verb(VAGUE);
    shot.moment = words.sees("engage/engages/attack/attacks").then_some(Moment::WhenAble);
    let mut has_verb = is_gift && (words.is_done() || words.sees(";/and"));
    let mut has_weapon = false;
    loop {
        words.take_fillers();
        // "Forward turrets, target Kestrel", and "fire at Kestrel, all guns"
        let is_open = !shot.mounts.is_empty() && shot.target.is_none() && !has_verb;
        words.after(";", |words| {
            let is_before_verb = is_open && { *words }.take_verb(FIRE);
            let is_before_guns = has_verb && !has_weapon && words.0.len() == 2 && words.sees("all/both guns/turrets");
            (is_before_verb || is_before_guns).then_some(())
        });
        if !has_verb && words.attempt(|words| fire_verb(words, has_weapon)).is_some() {
            has_verb = true;
            words.take(":");
        } else if !has_weapon && words.attempt(|words| weapons(words, &mut shot)).is_some() {
            has_weapon = true;
        } else if !(has_verb || has_weapon) {
            return None;
        } else if let Some(moment) = words.attempt(moment) {
            shot.moment = Some(moment);
        } else if words
            .take("at will, at/on any/anything/whatever target/ship? is? in range, at/on targets of opportunity")
        {
            shot.is_at_will = true;
        } else if let Some(target) = words.attempt(|words| target(words, names).filter(|_| shot.target.is_none())) {
            shot.target = target;
        } else {
            break;
        }
    }
    shot.is_joined = shot.target.is_none() && words.sees("and");
    // "The guns" alone are no order, nor is "put".
    let has_aim =
        shot.is_torpedo || shot.target.is_some() || shot.is_at_will || words.sees("and torpedo/torpedoes/torps");
    let is_whole = if is_gift { has_verb || has_weapon } else { (has_verb || has_aim) && (has_weapon || !is_vague) };
    is_whole.then_some(shot)
}

/// "Give her ...", or "let Kestrel have it"
fn gift(words: &mut Words, names: &Names) -> Option<Shot> {
    let needs_have_it = words.take_one_of(&[(false, "give"), (true, "let")])?;
    let target = names.object(words, &[Whose::Enemy]);
    words.take("her/it/them");
    (!needs_have_it || words.take("have it")).then(|| Shot { target, ..Shot::default() })
}

fn fire_verb(words: &mut Words, follows_weapon: bool) -> Option<()> {
    if follows_weapon {
        words.take("only");
        words.take("to/will/shall/should, is/are to, :");
    }
    // "Bear away", "bear to port"
    (follows_weapon || !words.sees("bear/bears")).then_some(())?;
    words.take_verb(FIRE).then_some(())
}

/// `Some(None)` is "her": the ship last spoken of.
fn target(words: &mut Words, names: &Names) -> Option<Option<Found>> {
    words.after("from", |words| names.object(words, &[Whose::Enemy]).filter(|_| words.sees("to")));
    words.take(";? at/on/upon, into/against/to/towards/is/:");
    let is_next_clause = words.peek()?.starts_line && names.subject(&mut { *words }).is_some_and(|own| own.is_by_name);
    match names.object(words, &[Whose::Enemy]) {
        Some(found) => (!is_next_clause && !words.sees(":")).then_some(Some(found)),
        None => words.need("her/it/them, the same target/ship").map(|()| None),
    }
}

fn weapons(words: &mut Words, shot: &mut Shot) -> Option<()> {
    words.take("with/w/using/from");
    words.take("only");
    if words.take(TORPEDOES) {
        shot.is_torpedo = true;
        return Some(());
    }
    let every = "all/both/her/the/your/my/every? her/the? two/four? main/big/deck/available/remaining/other? guns/gun/turrets/turret/batteries/battery/armament/weapons";
    let mut mounts = Vec::new();
    while let Some(more) = words.attempt(|words| mount(words, mounts.is_empty())) {
        mounts.extend(more);
    }
    if mounts.is_empty() {
        words
            .need(every)
            .or_else(|| words.need(BROADSIDE))
            .or_else(|| words.sees("all at/on").then(|| words.skip(1)))?;
        words.take("that will/can? bear/bears");
    }
    mounts.sort_unstable();
    mounts.dedup();
    shot.mounts = mounts;
    Some(())
}

fn mount(words: &mut Words, is_first: bool) -> Option<Vec<Mount>> {
    const TURRET: &str = "turret/turrets/gun/guns/battery/mount";
    if !is_first {
        words.take(";? and, ;");
    }
    words.take("the/her/your/my/both");
    let is_called_turret = words.take("turret/turrets");
    let end =
        words.take_one_of(&[(Mount::Forward, "forward/fore/front/bow/forrard"), (Mount::Aft, "aft/after/rear/stern")]);
    let mounts = match end {
        Some(end) => vec![end],
        None => {
            let letters = words.peek()?.text.to_uppercase();
            let named: Vec<_> = Weapon::TURRETS.into_iter().filter(|it| letters.contains(&it.to_string())).collect();
            (named.iter().map(Weapon::to_string).collect::<String>() == letters).then_some(())?;
            words.skip(1);
            named.into_iter().map(Mount::Turret).collect()
        }
    };
    // "A torpedo" and "forward 3" are something else.
    let is_a_turret = words.take(TURRET)
        || is_called_turret
        || words.is_done()
        || words.sees("and/at/on/b/x/y/;/:/to/only")
        || { *words }.take_verb(FIRE)
        || is_before_a_name(*words);
    is_a_turret.then_some(mounts)
}

/// `AB Kestrel`
fn is_before_a_name(words: Words) -> bool {
    words.peek().is_some_and(|word| word.has_capital)
}

pub fn moment(words: &mut Words) -> Option<Moment> {
    const MOMENTS: [(Moment, &str); 5] = [
        (
            Moment::Start,
            "at/from the start/beginning of? the/her/its? move/run?, before she/it? moves/moving, from where she is/lies, from here",
        ),
        (
            Moment::Halfway,
            "at? the? halfway point/mark? through? the/her? move/run?, at? half way, at the? midpoint, mid move",
        ),
        (
            Moment::End,
            "at/from the end of? the/her/its/your? move/run?, after she/it? moves/moving, after the/her move/run/turn, \
             after turning, on completion, afterwards",
        ),
        (
            Moment::WhenAble,
            "when/once/as her? she/it/they/you/guns bears/bear, as soon as she/it/they/you bears/bear, \
             when/once she/it/they? is/are/comes? in/within range, as soon as she/it/they? is/are/comes? in/within range, \
             when ready/able, when she gets there, at the closest point/approach/range",
        ),
        (
            Moment::IfAble,
            "if she/it/they/you? is/are? in/within range, if she/it/they/you bears/bear/can, if possible/able",
        ),
    ];
    let named = MOMENTS.into_iter().find(|(_, phrases)| words.take(phrases)).map(|(moment, _)| moment);
    named.or_else(|| words.after("after", numbers::inches).map(Moment::After))
}
