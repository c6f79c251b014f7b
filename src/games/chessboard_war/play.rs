//! Carrying out a legal order, and passing the turn.

use super::army_size::Strength;
use super::battlefield::{Battlefield, Soldier};
use super::event::{Arrow, Challenge, Event, Fight, Man};
use super::melee::MeleeResult;
use super::order::{Deployment, Legal, LegalMove, LegalShot};
use super::position::{ChessboardWar, LONGEST_LULL, Phase, Stage};
use super::regions::{Region, base, touches_enemy_king};
use crate::dice::{Dice, DiceCall, Role};
use crate::notation::Square;
use crate::rules::Events;
use crate::rules::grid::{Heading, Highlight};
use crate::rules::seat::Colour;

const TURNS_LOST_FOR_A_GENERAL: u8 = 4;

pub fn apply(game: &mut ChessboardWar, order: Legal, dice: &mut dyn Dice, events: &mut Events<Event>) {
    if game.phase() == Some(Phase::VolleyOrMove) {
        game.highlights.clear();
    }
    match order {
        Legal::Deploy { side, deployment, soldiers } => {
            deploy(game, side, &deployment, &soldiers, events);
            if let Stage::Deploying { deployed } = &mut game.stage {
                deployed[side] = true;
                if deployed[!side] {
                    begin_battle(game, dice, events);
                }
            }
        }
        Legal::Move(made) => match made.defender {
            Some(defender) => attack(game, made, defender, dice, events),
            None => march(game, made, dice, events),
        },
        Legal::Volley { side, shots } => volley(game, side, &shots, dice, events),
        Legal::Hold(square, soldier) => {
            game.highlights.add(square, Highlight::Arrived);
            events.push(Event::Held { man: Man::of(&game.field, soldier) });
            end_turn(game, events);
        }
        Legal::Pass(side) => {
            events.push(Event::Passed { side });
            end_turn(game, events);
        }
    }
}

/// Tosses for the first move, unless that has been agreed.
pub fn begin_battle(game: &mut ChessboardWar, dice: &mut dyn Dice, events: &mut Events<Event>) {
    let first = game.first.unwrap_or_else(|| {
        dice.call(&DiceCall::toss);
        let face = dice.roll(2);
        let first = if face == 1 { Colour::White } else { Colour::Black };
        events.push(Event::Toss { face, first });
        first
    });
    give_turn(game, first, events);
}

fn deploy(
    game: &mut ChessboardWar,
    side: Colour,
    deployment: &Deployment,
    soldiers: &[Soldier],
    events: &mut Events<Event>,
) {
    for soldier in soldiers {
        game.field.put(soldier.origin, *soldier);
    }
    let general = soldiers.iter().find(|soldier| soldier.is_general);
    events.push_with(|| Event::Deployed {
        side,
        strength: soldiers.iter().map(|soldier| soldier.kind).collect::<Strength>().by_name(game.field.figures()),
        array: deployment.array.map(|array| array.name()),
        general: general.map(|soldier| Man::of(&game.field, *soldier)),
    });
}

fn volley(
    game: &mut ChessboardWar,
    side: Colour,
    shots: &[LegalShot],
    dice: &mut dyn Dice,
    events: &mut Events<Event>,
) {
    let mut shoot = |shot: &LegalShot| {
        let arrow = || DiceCall::new("shot", Role::Shot).by(side.name(), [shot.from]).against([shot.to]);
        dice.call(&|| arrow().needing(shot.bow.score_to_kill..=6));
        dice.roll(6)
    };
    let thrown: Vec<_> = shots.iter().map(|shot| (shot, shoot(shot))).collect();
    events.push_with(|| describe_volley(&game.field, side, &thrown));
    for shot in shots {
        game.highlights.add(shot.from, Highlight::Aimed(shot.to));
    }
    for (shot, face) in thrown {
        if Arrow::kills(face, shot.bow.score_to_kill) && game.field.soldier(shot.to).is_some() {
            kill(game, shot.to, shot.target, events);
        }
    }
    if game.field.can_move(side) {
        game.stage = Stage::Turn { side, phase: Phase::Move };
    } else {
        end_turn(game, events);
    }
}

fn describe_volley(field: &Battlefield, side: Colour, thrown: &[(&LegalShot, u16)]) -> Event {
    let mut arrows = Vec::new();
    let mut slain = Vec::new();
    for &(shot, face) in thrown {
        let arrow = Arrow {
            from: shot.from,
            to: shot.to,
            archer: Man::of(field, shot.archer),
            target: Man::of(field, shot.target),
            face,
            score_to_kill: shot.bow.score_to_kill,
        };
        if arrow.hits() && !slain.contains(&arrow.target) {
            slain.push(arrow.target.clone());
        }
        arrows.push(arrow);
    }
    Event::Volley { side, arrows, slain, board: field.board() }
}

/// A move that meets no soldier.
fn march(game: &mut ChessboardWar, made: LegalMove, dice: &mut dyn Dice, events: &mut Events<Event>) {
    let LegalMove { soldier, from, to, .. } = made;
    let board = game.field.board();
    events.push_with(|| Event::Marched {
        man: Man::of(&game.field, soldier),
        from,
        to,
        heading: Heading::of(soldier.side, from, to),
        region: Region::of(board, soldier.side, to),
        is_extra_move: is_extra_move(game),
        board,
    });
    relocate(game, soldier, from, to);
    if touches_enemy_king(board, soldier.side, to) {
        challenge_king(game, soldier, to, dice, events);
    } else {
        end_turn(game, events);
    }
}

fn attack(
    game: &mut ChessboardWar,
    made: LegalMove,
    defender: Soldier,
    dice: &mut dyn Dice,
    events: &mut Events<Event>,
) {
    let LegalMove { soldier: attacker, from, to, direction, .. } = made;
    let board = game.field.board();
    let attack = game.field.attack(attacker, defender);
    let (result, throws) = attack.throw(attacker.side, from, to, dice);
    let fight = Fight {
        attacker: Man::of(&game.field, attacker),
        defender: Man::of(&game.field, defender),
        from,
        at: to,
        region: Region::of(board, attacker.side, to),
        is_extra_move: is_extra_move(game),
        contest: attack.contest,
        odds: attack.odds(),
        throws,
        board,
    };
    match result {
        MeleeResult::IsSlain => {
            events.push(Event::AttackerSlain(fight));
            kill(game, from, attacker, events);
            game.highlights.add(from, Highlight::Aimed(to));
            game.highlights.add(to, Highlight::Arrived);
            offer_extra_move(game, to, defender, events);
            return;
        }
        MeleeResult::Kills => {
            events.push(Event::DefenderSlain(fight));
            kill(game, to, defender, events);
        }
        MeleeResult::DrivesBack => {
            if let Some(refuge) = game.field.refuge(defender, to, direction) {
                events.push(Event::Retired { fight, refuge });
                relocate(game, defender, to, refuge);
            } else {
                events.push(Event::CapturedForWantOfRoom(fight));
                kill(game, to, defender, events);
            }
        }
    }
    relocate(game, attacker, from, to);
    if touches_enemy_king(board, attacker.side, to) {
        challenge_king(game, attacker, to, dice, events);
    } else if result == MeleeResult::Kills {
        offer_extra_move(game, to, attacker, events);
    } else {
        end_turn(game, events);
    }
}

fn challenge_king(
    game: &mut ChessboardWar,
    soldier: Soldier,
    at: Square,
    dice: &mut dyn Dice,
    events: &mut Events<Event>,
) {
    let board = game.field.board();
    let score_to_kill = game.field.figures().score_to_slay_king;
    dice.call(&|| DiceCall::new("challenge", Role::Melee).by(soldier.side.name(), [at]).needing(score_to_kill..=6));
    let face = dice.roll(6);
    let challenge = Challenge { man: Man::of(&game.field, soldier), at, face, score_to_kill, board };
    if face >= score_to_kill {
        events.push(Event::KingSlain(challenge));
        game.highlights.add(base(board, !soldier.side), Highlight::Fell);
        game.stage = Stage::KingSlain { by: soldier.side };
    } else {
        events.push(Event::ChallengerSlain(challenge));
        kill(game, at, soldier, events);
        end_turn(game, events);
    }
}

fn is_extra_move(game: &ChessboardWar) -> bool {
    matches!(game.phase(), Some(Phase::ExtraMove(_)))
}

pub fn relocate(game: &mut ChessboardWar, soldier: Soldier, from: Square, to: Square) {
    game.field.remove(from);
    game.field.put(to, soldier);
    game.highlights.add(from, Highlight::Left);
    game.highlights.add(to, Highlight::Arrived);
}

fn kill(game: &mut ChessboardWar, square: Square, soldier: Soldier, events: &mut Events<Event>) {
    game.field.remove(square);
    game.highlights.add(square, Highlight::Fell);
    game.losses[soldier.side][soldier.kind] += 1;
    game.casualty_this_turn = true;
    if soldier.is_general {
        game.turns_to_lose[soldier.side] = TURNS_LOST_FOR_A_GENERAL;
        events.push(Event::GeneralLost { side: soldier.side });
    }
}

fn offer_extra_move(game: &mut ChessboardWar, square: Square, victor: Soldier, events: &mut Events<Event>) {
    match game.stage {
        Stage::Turn { side, .. } if game.field.has_move(victor, square) => {
            game.stage = Stage::Turn { side, phase: Phase::ExtraMove(square) };
        }
        _ => end_turn(game, events),
    }
}

pub fn end_turn(game: &mut ChessboardWar, events: &mut Events<Event>) {
    if let Stage::Turn { side, .. } = game.stage {
        game.lull = if game.casualty_this_turn { 0 } else { game.lull + 1 };
        game.casualty_this_turn = false;
        give_turn(game, !side, events);
    }
}

/// To `side` if it can use it. A turn that is lost or passed over still counts towards the lull.
fn give_turn(game: &mut ChessboardWar, mut side: Colour, events: &mut Events<Event>) {
    let can_act = |side| game.field.can_move(side) || game.field.can_shoot(side);
    while game.lull < LONGEST_LULL {
        if game.turns_to_lose[side] > 0 {
            game.turns_to_lose[side] -= 1;
            events.push(Event::TurnLost { side, left: game.turns_to_lose[side] });
        } else if can_act(side) {
            game.stage = Stage::Turn { side, phase: Phase::VolleyOrMove };
            return;
        } else if can_act(!side) {
            events.push(Event::PassedOver { side });
        }
        game.lull += 1;
        side = !side;
    }
    game.stage = Stage::Drawn;
}
