//! One command in English: a verb, and then in any order the things that may go with it.

use crate::games::range_bands::ground::{BEFORE_WORKS, Band, HOME, Zone};
use crate::games::range_bands::order::CarryOn;
use crate::reason::reason;
use crate::rules::english::{Found, Names, Stumble, Whose, Words, numbers};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Continue,
    Advance,
    Charge,
    Retreat,
    /// Forward, back or sideways, by what follows.
    Move,
    Deploy,
    Hold,
    Discretion,
    Fire,
    /// An enemy is named with no plain verb. It is a target for those who have firearms.
    Fight,
    HoldFire,
    DoNotAdvance,
    DoNotCharge,
    DoNotRetreat,
}

const VERBS: [(Verb, &str); 10] = [
    (
        Verb::Continue,
        "continue/unchanged/pass, carry/fight on, keep going, no other/further? change/changes, no new/other orders, \
         continue/carry on? as before, as before, as you were, same again/orders, same as before, same as last turn/time, keep the? same orders, keep everything as it is, \
         fix bayonets",
    ),
    (
        Verb::Advance,
        "advance/march/forward/forwards/onward/approach/close/creep/sally/sortie/push/press/edge/inch/surge/sprint/dash, get close, close in/up, sally out/forth",
    ),
    (
        Verb::Charge,
        "charge/attack/assault/storm/rush/counterattack/countercharge/overrun/pursue, counter attack/charge, close with, go in, \
         press/lead the attack, all out attack, full attack, run at, go for, fall on/upon",
    ),
    (
        Verb::Retreat,
        "retreat/retire/withdraw/withdrawal/disengage/flee/escape/back, fall/pull/drop/draw back, pull out, back off, \
         give ground, break off, run away, run for it",
    ),
    (
        Verb::Move,
        "move/go/shift/walk/hurry/send/bring/get/come/run/swing/transfer/switch/cross/reinforce/support/help/assist/head/slide/sweep/ride/redeploy/throw/detach/spare/lend/slip",
    ),
    (
        Verb::Deploy,
        "deploy/put/place/position/post/station/split/divide/take/man/cover/occupy/form/start, set/form/line up, take up? position/positions",
    ),
    (
        Verb::Hold,
        "hold/halt/stand/stay/remain/wait/stop/defend/guard/keep/sit/leave/held/kept, do nothing, stand by/to, dig in, take cover, man the walls/works/barricades/ramparts, stand to the/their/its walls/works/barricades/posts/defences, maintain",
    ),
    (
        Verb::Discretion,
        "act/fight/operate? at/on their/its/your/his? own? discretion/initiative, discretion, \
         use their/its/your/his? own? discretion/initiative/judgement/judgment, act/do as they/you/he think/thinks/see/sees best/fit, \
         act independently",
    ),
    (
        Verb::Fire,
        "fire/shoot/volley/engage/target/bombard/shell/aim/snipe/concentrate/mark, priority target, take aim, give covering fire, pick/choose/mark their/your own? targets, have a go, give them volley/rapid fire, \
         open/give/return/concentrate/direct/switch/shift/pour their/its/your/all? fire/volleys, open up, volley/rapid/independent fire, open/direct/give/pour volley/rapid/independent fire, \
         give/pour a volley, throw their? spears, \
         have/take a pop/shot, take on, pick off",
    ),
    (Verb::HoldFire, "hold/cease/withhold/save your/their/its? fire"),
];

/// Where a unit is to halt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Halt {
    Band(Band),
    /// So many bands from where it is.
    By(Band),
    /// So many from the enemy.
    AtRange(Band),
    /// Where its own weapon reaches him.
    InRange,
}

/// Each zone that is named, with any number of figures for it.
pub type Places = Vec<(Option<u8>, Zone)>;

#[derive(Clone, Debug)]
pub struct Phrase {
    pub verb: Verb,
    pub band: Option<Halt>,
    pub places: Places,
    pub from: Option<Zone>,
    pub target: Option<Found>,
    pub carry_on: CarryOn,
    /// "Them"
    pub is_same_target: bool,
    /// After "forward" or "up", a bare number is so many bands. After "advance" it might be the band to reach.
    has_way: bool,
}

impl Phrase {
    pub fn new(verb: Verb) -> Self {
        Self {
            verb,
            band: None,
            places: Vec::new(),
            from: None,
            target: None,
            carry_on: CarryOn::Once,
            is_same_target: false,
            has_way: false,
        }
    }
}

pub fn read(words: &mut Words, names: &Names) -> Result<Phrase, Stumble> {
    if let Some(at) = words
        .peek()
        .filter(|_| words.sees("form square/line/column, entrench/dismount/rally/outflank, lie down, go prone"))
    {
        return Err(Stumble::Refused(reason!("range-bands.no_such_command", at = at.text)));
    }
    // "Go in the centre" is no charge.
    words.attempt(|words| (words.take_verb("go") && { *words }.after("in", zone).is_some()).then_some(()));
    let as_it_stands = "the? default/usual/standard/suggested setup/deployment/positions/layout/one is/are/looks/look? \
        fine/ok/okay/good by/with/for? me?, use/accept/keep/take the default/usual/standard/suggested setup/deployment/positions/layout?, \
        happy with the default/usual/standard/suggested setup/deployment/positions/layout?";
    if words.take(as_it_stands) {
        return Ok(Phrase::new(Verb::Deploy));
    }
    let gift = words.attempt(|words| {
        words.take_verb("give").then_some(())?;
        let target = names.object(words, &[Whose::Enemy]);
        words.take("them");
        words.need("a/another volley/burst").map(|()| Phrase { target, ..Phrase::new(Verb::Fire) })
    });
    let is_forward = words.sees("forward/forwards");
    let has_verb = gift.is_some() || { *words }.take_one_of(&VERBS).is_some();
    let mut phrase = gift.or_else(|| words.take_one_of(&VERBS).map(Phrase::new)).unwrap_or(Phrase::new(Verb::Move));
    // "Buffs on the uVe", and "Buffs take the uVe"
    if (!has_verb || phrase.verb == Verb::Deploy)
        && !words.sees("on/to? l/c/r")
        && words
            .attempt(|words| add_target(&mut phrase, words, names).filter(|()| is_an_enemy(&phrase, names)))
            .is_some()
    {
        return Ok(Phrase { verb: Verb::Fight, ..phrase });
    }
    phrase.target = phrase.target.filter(|_| phrase.verb == Verb::Fire);
    phrase.is_same_target = false;
    phrase.has_way = is_forward;
    let mut has_detail = false;
    while words
        .attempt(|words| {
            words.take_fillers();
            add_detail(&mut phrase, words, names)
        })
        .is_some()
    {
        has_detail = true;
    }
    // With no verb: "Buffs on the left", "Buffs to band 2".
    let says_where = has_detail && (phrase.band.is_some() || !phrase.places.is_empty()) && phrase.target.is_none();
    if has_verb || says_where { Ok(phrase) } else { Err(Stumble::Unknown) }
}

fn is_an_enemy(phrase: &Phrase, names: &Names) -> bool {
    phrase.target.as_ref().is_some_and(|found| names.things[found.ids[0]].whose == Whose::Enemy)
}

/// Takes one thing that goes with the verb.
fn add_detail(phrase: &mut Phrase, words: &mut Words, names: &Names) -> Option<()> {
    match phrase.verb {
        Verb::Continue => add_duration(phrase, words),
        Verb::Advance | Verb::Charge | Verb::Retreat | Verb::Move => add_to_move(phrase, words, names),
        Verb::Deploy => add_place(phrase, words).or_else(|| {
            words.need("as shown/pictured/suggested/drawn, as in the picture, as they/you are/stand, where they are/stand, by default, behind the works")
        }),
        Verb::Hold => {
            let still = "fast/firm/still/put/steady/back/here/there/tight/on, in place, in position, the line, \
                their/its/your/the? present/current? ground/position/positions, where they/it/you are/is/stand/stands, \
                in/as a/the? reserve, behind/in/at/inside? the/their works/walls/wall/barricade/barricades/sangars/ramparts/square/post/bags, \
                behind the mealie/sand bags, \
                as they/it/you are/is, at their/your posts/stations, in square/cover, under cover";
            words.need(still).or_else(|| add_halt(phrase, words)).or_else(|| add_place(phrase, words))
        }
        Verb::Fire => {
            let idle = "at will, independently/freely, a/another? volley/volleys, if/when/once/while in/within range, \
                if/when/once/as they/it is/are/come/comes/get/gets in/into/within range, as soon as in/within range, \
                as soon as they/it is/are/come/comes/get/gets in/into/within range, if/when possible/able/ready, \
                at/on anything/anyone/whatever/whoever is/comes? in/into/within range";
            words.need(idle).or_else(|| add_target(phrase, words, names))
        }
        _ => None,
    }
}

fn add_duration(phrase: &mut Phrase, words: &mut Words) -> Option<()> {
    if words.take("to/until/till the? bitter? end of? the? battle/game?, until/till nightfall/dark, for the rest of the battle/game") {
        phrase.carry_on = CarryOn::ToEnd;
        return Some(());
    }
    words.take("for the? next?");
    let turns = u8::try_from(numbers::whole(words)?).ok()?;
    words.take("more? turns/turn");
    phrase.carry_on = CarryOn::Turns(turns);
    Some(())
}

fn add_to_move(phrase: &mut Phrase, words: &mut Words, names: &Names) -> Option<()> {
    let is_open = matches!(phrase.verb, Verb::Move | Verb::Advance);
    if is_open && words.take("back/backwards") {
        phrase.verb = Verb::Retreat;
    } else if phrase.verb != Verb::Retreat && words.take("in/into/to/for melee/contact/combat, in/into/to hand to hand, to close quarters, home, with the? bayonet/bayonets/assegai/spears, all the way in?, over the works/walls/wall") {
        phrase.verb = Verb::Charge;
    } else if phrase.verb == Verb::Retreat && words.take("to/behind/inside/into the/their works/walls/wall/barricade/barricades/sangars/ramparts/post/square") {
        phrase.band = Some(Halt::Band(HOME));
    } else if phrase.verb == Verb::Charge && words.take("at/on? the works/walls/wall/barricade/barricades/sangars/square/post/defences") {
    } else {
        return add_halt(phrase, words)
            .or_else(|| {
                let from = words.after("from", zone).or_else(|| words.attempt(|words| zone(words).filter(|_| words.sees("to/into"))));
                phrase.from = Some(from.filter(|_| phrase.from.is_none())?);
                Some(())
            })
            .or_else(|| add_place(phrase, words))
            .or_else(|| (phrase.verb != Verb::Retreat).then(|| add_target(phrase, words, names)).flatten())
            .or_else(|| {
                words.need("forward/forwards/ahead/on/up/in/closer/onward/out, to the front")?;
                phrase.verb = if phrase.verb == Verb::Move { Verb::Advance } else { phrase.verb };
                phrase.has_way = true;
                Some(())
            })
            .or_else(|| {
                // "Up 1"
                let is_last = |words: &Words| words.is_done() || words.sees(";/and");
                let bands = words.attempt(|words| numbers::whole(words).filter(|it| (1..4).contains(it) && is_last(words)));
                let bands = bands.filter(|_| phrase.band.is_none() && phrase.has_way)?;
                phrase.band = Some(Halt::By(Band::try_from(bands).ok()?));
                Some(())
            })
            .or_else(|| words.need("across/over/sideways/straight, in all three? zones, in good order, a/one man/figure"));
    }
    Some(())
}

fn add_halt(phrase: &mut Phrase, words: &mut Words) -> Option<()> {
    let band = |words: &mut Words| Band::try_from(numbers::whole(words)?).ok();
    let by = |words: &mut Words| {
        words.take("by");
        let bands = if words.take("a/another") { 1 } else { band(words).filter(|bands| (1..10).contains(bands))? };
        words.need("more/further? range? band/bands")?;
        words.take("only/nearer");
        Some(Halt::By(bands))
    };
    let to = |words: &mut Words| {
        // "From band 4 to 3"
        words.attempt(|words| {
            words.take("from");
            words.take("band");
            band(words).filter(|_| words.sees("to") && { *words }.after("to band?", band).is_some())
        });
        if words.take("enough to shoot/fire") {
            return Some(Halt::InRange);
        }
        let is_led_in = words
            .take("to/into/in/at/until/within, until/till we/they reach, up/back to, as far as, to/until within/in");
        let weapons = [
            (1, "melee/spear/throwing range"),
            (2, "rifle/musket range"),
            (3, "machine gun range, mg range"),
            (4, "cannon/artillery range"),
        ];
        if let Some(range) = words.take_one_of(&weapons) {
            return Some(Halt::AtRange(range));
        }
        if words.take("range? band number?") {
            return band(words).map(Halt::Band);
        }
        is_led_in.then_some(())?;
        if let Some(range) = words.after("range", band) {
            return Some(Halt::AtRange(range));
        }
        if words.take("firing/shooting? range") {
            words.take("of the enemy");
            return Some(Halt::InRange);
        }
        words
            .take("the foot of the works/walls, the works/walls/wall")
            .then_some(Halt::Band(BEFORE_WORKS))
            .or_else(|| band(words).filter(|_| zone(&mut { *words }).is_none()).map(Halt::Band))
    };
    phrase.band =
        Some(words.attempt(|words| words.attempt(by).or_else(|| to(words)).filter(|_| phrase.band.is_none()))?);
    Some(())
}

fn add_place(phrase: &mut Phrase, words: &mut Words) -> Option<()> {
    let is_counted = phrase.places.last().is_some_and(|(figures, _)| figures.is_some());
    let place = words.attempt(|words| {
        words.take(if is_counted { ";? and, ;" } else { ";/:, with" });
        let figures = words.attempt(|words| {
            words.take("the? other/remaining");
            let figures = u8::try_from(numbers::whole(words)?).ok()?;
            words.take("men/man/figures/figure");
            Some(figures)
        });
        words.take("on/upon/in/to/into/at/towards, over/across to");
        let zone = zone(words)?;
        // A zone with a verb after it is the next subject.
        let is_subject = { *words }.after("and", self::zone).is_some()
            || words.peek().is_some_and(|word| word.text == ":")
            || { *words }.take_one_of(&VERBS).is_some();
        (!is_subject && (phrase.places.is_empty() || (is_counted && figures.is_some()))).then_some((figures, zone))
    })?;
    phrase.places.push(place);
    Some(())
}

fn add_target(phrase: &mut Phrase, words: &mut Words, names: &Names) -> Option<()> {
    if phrase.target.is_some() || phrase.is_same_target {
        return None;
    }
    words.attempt(|words| {
        let is_led_in = words.take("at/on/upon/into/against/towards/toward/to");
        let mut after = *words;
        let is_next_clause = names.subject(&mut after).is_some()
            && (words.peek()?.starts_line || (!is_led_in && !phrase.places.is_empty()));
        phrase.target =
            words.attempt(|words| names.object(words, &[Whose::Enemy]).filter(|_| !is_next_clause && !words.sees(":")));
        phrase.is_same_target = phrase.target.is_none() && words.take("them/it");
        (phrase.target.is_some() || phrase.is_same_target).then(|| {
            words.take("in front of them/it?, opposite, to their/its front");
        })
    })
}

pub fn zone(words: &mut Words) -> Option<Zone> {
    words.attempt(|words| {
        words.take("the/my/our");
        let zones = [
            (Zone::Left, "left/l"),
            (Zone::Centre, "centre/center/middle/front/c"),
            (Zone::Right, "right/r"),
            (Zone::Rear, "rear"),
        ];
        let (zone, _) = zones.into_iter().find(|(_, names)| words.take(names)).filter(|_| !words.sees("away/now"))?;
        words.take("hand? wing/flank/horn/zone/face/side/sector/section/wall");
        words.take("of the works/line/wall/post/position");
        Some(zone)
    })
}
