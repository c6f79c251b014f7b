//! What a unit can be told to do, and the words for each.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Continue,
    Move,
    Retire,
    /// At 45 degrees, keeping its facing.
    Oblique,
    /// Go to a place, and stay.
    Seize,
    Hold,
    Rally,
    Join,
    Charge,
    /// In whatever way the unit fights.
    Attack,
    /// By fire if it can shoot, and else by a charge.
    Engage,
    Flank,
    /// On a wing, before the battle.
    Deploy,
    Turn,
    AboutFace,
    Form,
    Limber,
    Unlimber,
    Fire,
    CounterBattery,
    HoldFire,
    DoNotMove,
    DoNotCharge,
}

pub const VERBS: [(Verb, &str); 20] = [
    (
        Verb::Continue,
        "continue/unchanged/pass, carry on, keep going/on, no other/further? change/changes, no new/other orders, \
         continue/carry on? as before/ordered, continue/keep/carry on? with? their/its/the? previous/existing/last/same? orders, \
         as before, as you were, same again/orders, same as before, same as last turn/time, fix bayonets, load, reload",
    ),
    (
        Verb::Move,
        "advance/march/move/go/proceed/head/push/press/come/bring/send/rush/hurry/run/ride/gallop/trot/walk/step/shift/\
         put/place/position/post/station/get/forward/forwards/onward/onwards/approach/close/double/throw/swing/veer/bear/sweep/skirmish/dash/creep/edge/sidestep/slide/\
         transfer/race/sprint/hasten/trudge/trundle/plod/roll/drive/reposition/canter/hustle/inch/shuffle/slip/steal/sneak/stroll/amble/tramp/stride/jog/nudge/scoot/wander/venture/sally/travel/spur/draw/drift, \
         make a dash/run/beeline, work/feel/pick their/its way, lead off, set forth, take ground, close in, quick march, make their/its/your way, set off/out",
    ),
    (
        Verb::Retire,
        "retire/retreat/withdraw/withdrawal/disengage/back, fall/pull/drop/draw back, pull out, back off/away/up, give ground, break off",
    ),
    (Verb::Oblique, "oblique/incline"),
    (
        Verb::Seize,
        "possess themselves of, occupy/take/seize/claim/capture/secure/garrison/enter/line/man/climb/reach/retake/grab/shelter/hide/gain/clear/cross, \
         take cover/shelter/post/possession of?, take up? a? defensive/firing? position/positions, make for, \
         take/seize/occupy/capture and hold/defend/keep",
    ),
    (
        Verb::Hold,
        "hold/defend/guard/stay/remain/wait/stand/halt/stop/keep/sit/pause/bide/abide/leave/held/kept, no movement/move, dig their heels in, do nothing, stand by, \
         await further? orders, act as a/the? reserve, form a/the reserve",
    ),
    (Verb::Rally, "rally/regroup/recover/rest"),
    (
        Verb::Join,
        "join/follow/support/accompany/escort/rejoin/reinforce/attach/lead/assist/help, follow behind/after/along/on, follow in support of?, tag along with?, back up, \
         attach himself? to, join up with, stay/remain/ride/go/keep up? with, stay/remain/keep close to, \
         move/advance/come/march up? in support of?, in support of?",
    ),
    (
        Verb::Charge,
        "charge/storm/assault/countercharge, full charge, counter/bayonet charge, go in with the bayonet, ride down, fall on/upon, close with, pile/smash/crash/wade/get into, get stuck in/into",
    ),
    (Verb::Attack, "attack/counterattack/hit/strike/fight/vs/versus, counter attack, go for/after"),
    (Verb::Engage, "engage/harass, take on"),
    (
        Verb::Flank,
        "flank/outflank/envelop, turn the flank of, go/get/work/swing/move round/around the? flank of, flank attack",
    ),
    (Verb::Turn, "wheel/turn/face/pivot/rotate, change front/facing"),
    (Verb::AboutFace, "about face/turn, face/turn/wheel about/around/round, right about face/turn?"),
    (
        Verb::Form,
        "form/deploy/reform/extend/ploy, form/draw/line up, shake out?, change formation?, fall in, re form, spread out",
    ),
    (Verb::Limber, "limber/hitch up?"),
    (
        Verb::Unlimber,
        "unlimber/unhitch, come/go into action, make/get ready for action, prepare for action, make/get ready to fire, drop trail/trails, set up",
    ),
    (
        Verb::Fire,
        "fire/shoot/volley/bombard/shell/target/aim/loose/pound/blast/cannonade/pepper/pelt/shower/rake/hammer/batter, pick off, prepare to fire, bend/draw your/their bows, point at, open/give/return/concentrate/direct/switch/shift/pour their/its/your? fire, \
         open up, volley fire, give/deliver/pour a volley, concentrate, take aim, \
         rain arrows/bolts/fire/shot down?, let fly/loose, have/take a pop/shot, lay down fire",
    ),
    (Verb::CounterBattery, "counter battery fire?, fire counter battery"),
    (Verb::HoldFire, "hold/cease/withhold/reserve/save/check your/their/its? fire, ceasefire"),
];
