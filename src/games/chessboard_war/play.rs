//! Carrying out a legal order, and passing the turn.

use super::army_size::Strength;
use super::battlefield::{Battlefield, Soldier};
use super::event::{Arrow, Challenge, Event, Fight, Man};
use super::melee::MeleeResult;
use super::order::{Deployment, Legal, LegalMove, LegalShot};
use super::position::{ChessboardWar, LONGEST_LULL, Phase, Stage};
use super::preset_deployments::suits_baths_arrays;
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
        Legal::Move(made) => {
            count_move(game, made.to);
            match made.defender {
                Some(defender) => attack(game, made, defender, dice, events),
                None => march(game, made, dice, events),
            }
            carry_on(game, made.soldier.side, events);
        }
        Legal::Volley { side, shots } => volley(game, side, &shots, dice, events),
        Legal::Hold(square, soldier) => {
            game.highlights.add(square, Highlight::Arrived);
            events.push(Event::Held { man: Man::of(&game.field, soldier) });
            carry_on(game, soldier.side, events);
        }
        Legal::Pass(side) => {
            events.push(if game.moves_made == 0 { Event::Passed { side } } else { Event::Rested { side } });
            game.moves_made = game.field.figures().moves_in_a_turn;
            carry_on(game, side, events);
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
        array: deployment.array.filter(|_| suits_baths_arrays(game.field.figures())).map(|array| array.name()),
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
    let attack = game.field.attack(attacker, defender, to);
    let (result, throws) = attack.throw(attacker.side, from, to, dice);
    let fight = |game: &ChessboardWar| Fight {
        attacker: Man::of(&game.field, attacker),
        defender: Man::of(&game.field, defender),
        from,
        at: to,
        region: Region::of(board, attacker.side, to),
        is_extra_move: is_extra_move(game),
        contest: attack.contest,
        score_to_kill: attack.score_to_kill(),
        is_in_wood: game.field.figures().is_wood(to),
        odds: attack.odds(),
        throws,
        board,
    };
    match result {
        MeleeResult::IsSlain => {
            events.push_with(|| Event::AttackerSlain(fight(game)));
            kill(game, from, attacker, events);
            game.highlights.add(from, Highlight::Aimed(to));
            game.highlights.add(to, Highlight::Arrived);
            if !game.extra_moves.contains(&to) {
                game.extra_moves.push(to);
            }
            return;
        }
        MeleeResult::Kills => {
            events.push_with(|| Event::DefenderSlain(fight(game)));
            kill(game, to, defender, events);
        }
        MeleeResult::DrivesBack => {
            if let Some(refuge) = game.field.refuge(defender, to, direction) {
                events.push_with(|| Event::Retired { fight: fight(game), refuge });
                game.extra_moves.retain(|square| *square != to);
                relocate(game, defender, to, refuge);
            } else {
                events.push_with(|| Event::CapturedForWantOfRoom(fight(game)));
                kill(game, to, defender, events);
            }
        }
    }
    relocate(game, attacker, from, to);
    if touches_enemy_king(board, attacker.side, to) {
        challenge_king(game, attacker, to, dice, events);
    } else if result == MeleeResult::Kills {
        // A man who is on an extra move rides straight on.
        let place = if is_extra_move(game) { 0 } else { game.extra_moves.len() };
        game.extra_moves.insert(place, to);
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
    let challenge = Challenge {
        man: Man::of(&game.field, soldier),
        at,
        face,
        score_to_kill,
        base: base(board, !soldier.side),
        board,
    };
    if face >= score_to_kill {
        events.push(Event::KingSlain(challenge));
        game.highlights.add(base(board, !soldier.side), Highlight::Fell);
        game.stage = Stage::KingSlain { by: soldier.side };
    } else {
        events.push(Event::ChallengerSlain(challenge));
        kill(game, at, soldier, events);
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
    game.extra_moves.retain(|victor| *victor != square);
    game.highlights.add(square, Highlight::Fell);
    game.losses[soldier.side][soldier.kind] += 1;
    game.casualty_this_turn = true;
    if soldier.is_general {
        game.turns_to_lose[soldier.side] = TURNS_LOST_FOR_A_GENERAL;
        events.push(Event::GeneralLost { side: soldier.side });
    }
}

fn count_move(game: &mut ChessboardWar, to: Square) {
    if !is_extra_move(game) {
        game.moves_made += 1;
        if game.moves_made < game.field.figures().moves_in_a_turn {
            game.moved.push(to);
        }
    }
}

/// Goes on to the turn's next move, or else to an extra one, or else ends the turn. The side that has just `acted`
/// takes all its extra moves before the other, which saves mail.
pub fn carry_on(game: &mut ChessboardWar, acted: Colour, events: &mut Events<Event>) {
    let Stage::Turn { side, .. } = game.stage else { return };
    if !is_extra_move(game) && game.moves_made < game.field.figures().moves_in_a_turn && game.can_move(side) {
        game.stage = Stage::Turn { side, phase: Phase::Move };
        return;
    }
    while !game.extra_moves.is_empty() {
        let own = game.extra_moves.iter().position(|square| game.field.occupier(*square) == Some(acted));
        let square = game.extra_moves.remove(own.unwrap_or(0));
        if game.field.soldier(square).is_some_and(|victor| game.field.has_move(victor, square)) {
            game.stage = Stage::Turn { side, phase: Phase::ExtraMove(square) };
            return;
        }
    }
    end_turn(game, events);
}

pub fn end_turn(game: &mut ChessboardWar, events: &mut Events<Event>) {
    if let Stage::Turn { side, .. } = game.stage {
        game.lull = if game.casualty_this_turn { 0 } else { game.lull + 1 };
        game.casualty_this_turn = false;
        game.moves_made = 0;
        game.moved.clear();
        game.extra_moves.clear();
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
