//! Whether an act may be done. Nothing here depends on a die, so a whole mail can be rehearsed first.

use super::act::Act;
use super::game::FreeGame;
use super::participants::{ALL, Aliases, UMPIRE};
use super::units::UnitDetails;
use crate::dice::CHAIN_LENGTH;
use crate::notation::text;
use crate::reason::{Reason, reason};
use crate::rules::{Seat, SecretKind};

pub const MOST_ROLLS: usize = 50;
/// In characters as they were written: of one act, and of all that a player or the umpire writes in secret.
const LONGEST_ACT: usize = 50_000;
const PLAYERS_ALLOWANCE: usize = 200_000;
const UMPIRES_ALLOWANCE: usize = 1_000_000;
const MOST_TABLES: usize = 30;
/// Of a courier's ride, or a unit's state.
const MOST_TURNS: u32 = 99;
const LONGEST_DETAIL: usize = 120;

/// An act that has been checked, and who does it.
#[derive(Clone)]
pub struct CheckedAct {
    pub(super) seat: Seat,
    pub act: Act,
    /// In characters.
    pub(super) length: usize,
}

impl std::fmt::Display for CheckedAct {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.act.fmt(f)
    }
}

pub fn check(game: &FreeGame, seat: Seat, act: &Act, aliases: Aliases) -> Result<CheckedAct, Reason> {
    if let Some(outcome) = &game.outcome {
        return Err(reason!("table.game_over", winner = outcome.winner));
    }
    let mut act = act.clone();
    match game.participants.umpire() {
        None => check_at_a_table(game, seat, &mut act, aliases)?,
        Some(umpire) if umpire == seat => check_an_umpires(game, &mut act, aliases)?,
        Some(_) => check_a_players(game, seat, &act)?,
    }
    let most = if game.participants.umpire() == Some(seat) { UMPIRES_ALLOWANCE } else { PLAYERS_ALLOWANCE };
    match text::length_as_written(&act.to_string()) {
        length if length > LONGEST_ACT => Err(reason!("free.too_long", most = LONGEST_ACT)),
        length if act.secret_kind().is_some() && game.secrets.written.get(&seat).unwrap_or(&0) + length > most => {
            Err(reason!("free.written_out", most))
        }
        length => Ok(CheckedAct { seat, act, length }),
    }
}

fn check_at_a_table(game: &FreeGame, seat: Seat, act: &mut Act, aliases: Aliases) -> Result<(), Reason> {
    match act {
        Act::Note(_) | Act::Resign | Act::End { winner: None, .. } => Ok(()),
        Act::File { to, .. } if *to == [ALL] => Ok(()),
        Act::End { .. } => Err(reason!("free.no_winner_at_a_table")),
        Act::Rolls { is_secret: false, .. } | Act::Table { is_secret: false, .. } => check_dice(game, act),
        Act::Over(_) if game.awaited.first().is_some_and(|awaited| awaited != seat) => {
            Err(reason!("free.not_your_turn"))
        }
        Act::Over(to) => {
            let next = Seat((seat.0 + 1) % game.participants.seats().len() as u8);
            let next = to.as_ref().map_or(Ok(next), |name| game.participants.player_named(name, aliases))?;
            *to = Some(game.participants.id(next).to_owned());
            if next == seat { Err(reason!("free.over_to_yourself")) } else { Ok(()) }
        }
        _ => Err(reason!("free.needs_an_umpire")),
    }
}

fn check_a_players(game: &FreeGame, seat: Seat, act: &Act) -> Result<(), Reason> {
    match act {
        Act::Orders(_) => game.allow_secret(seat, SecretKind::Orders),
        Act::Late if game.awaited.contains(seat) => Ok(()),
        Act::File { to, .. } if *to == [UMPIRE] => Ok(()),
        Act::Question(_) | Act::Resign => Ok(()),
        _ => Err(reason!("free.for_the_umpire")),
    }
}

fn check_an_umpires(game: &FreeGame, act: &mut Act, aliases: Aliases) -> Result<(), Reason> {
    let is_recall = matches!(act, Act::Recall(_));
    match act {
        Act::Tell { delay: MOST_TURNS.., .. } | Act::Show { delay: MOST_TURNS.., .. } => {
            Err(reason!("free.too_many_turns", most = MOST_TURNS - 1))
        }
        Act::Tell { text, .. } | Act::Truth(text) | Act::Override { text, .. } if text.is_empty() => {
            Err(reason!("free.no_words"))
        }
        Act::Tell { to, .. } | Act::File { to, .. } => address(game, to, aliases),
        Act::Unit { name, details } => {
            check_details(game, name, details)?;
            game.secrets.roster.allow(name, details)
        }
        Act::Show { units, to, disguise, .. } => {
            address(game, to, aliases)?;
            if let Some(disguise) = disguise {
                check_details(game, "", disguise)?;
            }
            name_units(game, units)
        }
        Act::Hide { units, from } => address(game, from, aliases).and_then(|()| name_units(game, units)),
        Act::ShowOwn if game.secrets.roster.units().is_empty() => Err(reason!("free.no_units")),
        Act::Rolls { .. } | Act::Table { .. } => check_dice(game, act),
        Act::Override { is_secret, roll, .. } => match game.dice_log(*is_secret).rolls {
            rolls if (1..=rolls).contains(roll) => Ok(()),
            rolls => Err(reason!("free.no_such_roll", at = roll.to_string(), rolls, is_secret)),
        },
        Act::CloseOrders if game.awaited.first().is_none() => Err(reason!("free.orders_are_closed")),
        Act::NextTurn if game.awaited.first().is_some() => Err(reason!("free.orders_are_open", turn = game.turn)),
        Act::NextTurn if game.participants.players() == game.excused => Err(reason!("free.all_excused")),
        Act::Excuse(at) | Act::Recall(at) => match game.participants.player_named(at, aliases)? {
            seat if !game.participants.players().contains(seat) => Err(reason!("free.one_player", at)),
            seat if game.excused.contains(seat) != is_recall => Err(reason!("free.so_already", at, is_recall)),
            seat => {
                game.participants.id(seat).clone_into(at);
                Ok(())
            }
        },
        Act::End { winner: Some(side), .. } => game.participants.side_named(side).map(|id| id.clone_into(side)),
        Act::Truth(_) | Act::ShowOwn | Act::CloseOrders | Act::NextTurn | Act::Resign | Act::End { .. } => Ok(()),
        Act::Orders(_) | Act::Question(_) | Act::Note(_) | Act::Over(_) | Act::Late => {
            Err(reason!("free.not_an_umpires"))
        }
    }
}

/// Turns names into IDs.
fn address(game: &FreeGame, names: &mut Vec<String>, aliases: Aliases) -> Result<(), Reason> {
    let mut ids: Vec<String> = Vec::new();
    for at in names.iter() {
        match game.participants.addressee(at, aliases)? {
            UMPIRE => return Err(reason!("free.to_yourself", at)),
            id if ids.iter().any(|earlier| earlier == id) => {}
            id => ids.push(id.to_owned()),
        }
    }
    *names = if ids.iter().any(|id| id == ALL) { vec![ALL.to_owned()] } else { ids };
    if names.is_empty() { Err(reason!("free.to_whom")) } else { Ok(()) }
}

fn name_units(game: &FreeGame, names: &mut [String]) -> Result<(), Reason> {
    for name in names.iter_mut() {
        *name = game.secrets.roster.find(name)?.name().to_owned();
    }
    if names.is_empty() { Err(reason!("free.no_units")) } else { Ok(()) }
}

fn check_details(game: &FreeGame, name: &str, details: &mut UnitDetails) -> Result<(), Reason> {
    let UnitDetails { side, called, place, strength, state, moves } = details;
    if let Some(side) = side {
        *side = game.participants.side_named(side)?.to_owned();
    }
    let mut texts = [called, place, strength, state].into_iter().flatten().map(|text| text.as_str()).chain([name]);
    if texts.any(|text| text.chars().count() > LONGEST_DETAIL) {
        return Err(reason!("free.too_long", most = LONGEST_DETAIL));
    }
    match moves {
        Some(0 | MOST_TURNS..) => Err(reason!("free.too_many_turns", most = MOST_TURNS - 1)),
        _ => Ok(()),
    }
}

fn check_dice(game: &FreeGame, act: &Act) -> Result<(), Reason> {
    check_version(game, act)?;
    match act {
        Act::Table { outcome_table, .. } if outcome_table.rows().is_empty() => Err(reason!("roll.empty_table")),
        Act::Table { is_secret, name, .. } => {
            let tables = &game.dice_log(*is_secret).tables;
            let has_room = tables.len() < MOST_TABLES || tables.contains_key(name);
            if has_room { Ok(()) } else { Err(reason!("roll.too_many_tables", most = MOST_TABLES)) }
        }
        Act::Rolls { rolls, .. } if rolls.len() > MOST_ROLLS => Err(reason!("roll.too_many", most = MOST_ROLLS)),
        // The secret chain is never renewed.
        Act::Rolls { is_secret: true, .. } if game.secrets.dice_log.rolls >= CHAIN_LENGTH => {
            Err(reason!("roll.no_secrets_left", most = CHAIN_LENGTH))
        }
        Act::Rolls { is_secret, rolls } => {
            rolls.iter().try_for_each(|it| game.outcome_table(&it.kind, *is_secret).map(drop))
        }
        _ => Ok(()),
    }
}

/// A game throws only the dice that its own version has.
pub fn check_version(game: &FreeGame, act: &Act) -> Result<(), Reason> {
    let written = match act {
        Act::Table { outcome_table, .. } => vec![outcome_table],
        Act::Rolls { rolls, .. } => rolls.iter().filter_map(|roll| roll.kind.written()).collect(),
        _ => Vec::new(),
    };
    match written.iter().map(|it| it.dice()).find(|dice| game.is_of_version_1() && !dice.is_in_version_1()) {
        Some(dice) => Err(reason!("roll.newer_dice", dice = dice.to_string())),
        None => Ok(()),
    }
}
