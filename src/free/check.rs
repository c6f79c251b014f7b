//! Whether an act may be done. Nothing here depends on a die, so a whole mail can be rehearsed first.

use super::act::{Act, Cover, Hazard};
use super::affair::FreeGame;
use super::cast::{ALL, Aliases, UMPIRE};
use super::roster::Particulars;
use super::stakes::Stakes;
use crate::dice::CHAIN_LENGTH;
use crate::notation::text;
use crate::reason::{Reason, likeliest, reason};
use crate::rules::Seat;

pub const MOST_ROLLS: usize = 50;
/// In characters as they were written: of one act, and of all that a player or the umpire writes in secret.
const LONGEST_ACT: usize = 50_000;
const PLAYERS_ALLOWANCE: usize = 200_000;
const UMPIRES_ALLOWANCE: usize = 1_000_000;
const MOST_TABLES: usize = 30;
/// Of a courier's ride, or a unit's state.
const MOST_TURNS: u32 = 99;
const LONGEST_PARTICULAR: usize = 120;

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

impl FreeGame {
    pub fn check(&self, seat: Seat, act: &Act, aliases: Aliases) -> Result<CheckedAct, Reason> {
        if let Some(outcome) = &self.outcome {
            return Err(reason!("table.game_over", winner = outcome.winner));
        }
        let mut act = act.clone();
        match self.cast.umpire() {
            None => self.check_at_a_table(seat, &mut act, aliases)?,
            Some(umpire) if umpire == seat => self.check_an_umpires(&mut act, aliases)?,
            Some(_) => self.check_a_players(seat, &act)?,
        }
        let most = if self.cast.umpire() == Some(seat) { UMPIRES_ALLOWANCE } else { PLAYERS_ALLOWANCE };
        match text::length_as_written(&act.to_string()) {
            length if length > LONGEST_ACT => Err(reason!("free.too_long", most = LONGEST_ACT)),
            length if act.cover().is_some() && self.screened.written.get(&seat).unwrap_or(&0) + length > most => {
                Err(reason!("free.written_out", most))
            }
            length => Ok(CheckedAct { seat, act, length }),
        }
    }

    pub fn allow_cover(&self, seat: Seat, cover: Cover) -> Result<(), Reason> {
        let is_in_play = self.outcome.is_none() && self.cast.umpire().is_some();
        if is_in_play && (cover == Cover::Note || self.takes_orders_from(seat)) {
            Ok(())
        } else {
            Err(reason!("free.no_orders_wanted"))
        }
    }

    fn check_at_a_table(&self, seat: Seat, act: &mut Act, aliases: Aliases) -> Result<(), Reason> {
        match act {
            Act::Note(_) | Act::Resign | Act::End { winner: None, .. } => Ok(()),
            Act::File { to, .. } if *to == [ALL] => Ok(()),
            Act::End { .. } => Err(reason!("free.no_winner_at_a_table")),
            Act::Rolls { is_secret: false, .. } | Act::Table { is_secret: false, .. } => self.check_dice(act),
            Act::Over(_) if self.awaited.first().is_some_and(|awaited| awaited != seat) => {
                Err(reason!("free.not_your_turn"))
            }
            Act::Over(to) => {
                let next = Seat((seat.0 + 1) % self.cast.seats().len() as u8);
                let next = to.as_ref().map_or(Ok(next), |name| self.cast.player_named(name, aliases))?;
                *to = Some(self.cast.id(next).to_owned());
                if next == seat { Err(reason!("free.over_to_yourself")) } else { Ok(()) }
            }
            _ => Err(reason!("free.needs_an_umpire")),
        }
    }

    fn check_a_players(&self, seat: Seat, act: &Act) -> Result<(), Reason> {
        match act {
            Act::Orders(_) => self.allow_cover(seat, Cover::Orders),
            Act::Late if self.awaited.contains(seat) => Ok(()),
            Act::File { to, .. } if *to == [UMPIRE] => Ok(()),
            Act::Question(_) | Act::Resign => Ok(()),
            _ => Err(reason!("free.for_the_umpire")),
        }
    }

    fn check_an_umpires(&self, act: &mut Act, aliases: Aliases) -> Result<(), Reason> {
        let is_recall = matches!(act, Act::Recall(_));
        match act {
            Act::Tell { delay: MOST_TURNS.., .. } | Act::Show { delay: MOST_TURNS.., .. } => {
                Err(reason!("free.too_many_turns", most = MOST_TURNS - 1))
            }
            Act::Tell { text, .. } | Act::Truth(text) | Act::Override { text, .. } if text.is_empty() => {
                Err(reason!("free.no_words"))
            }
            Act::Tell { to, .. } | Act::File { to, .. } => self.address(to, aliases),
            Act::Unit { name, particulars } => {
                self.check_particulars(name, particulars)?;
                self.screened.roster.allow(name, particulars)
            }
            Act::Show { units, to, guise, .. } => {
                self.address(to, aliases)?;
                guise.iter_mut().try_for_each(|guise| self.check_particulars("", guise))?;
                self.name_units(units)
            }
            Act::Hide { units, from } => self.address(from, aliases).and_then(|()| self.name_units(units)),
            Act::ShowOwn if self.screened.roster.units().is_empty() => Err(reason!("free.no_units")),
            Act::Rolls { .. } | Act::Table { .. } => self.check_dice(act),
            Act::Override { is_secret, roll, .. } => match self.tray(*is_secret).rolls {
                rolls if (1..=rolls).contains(roll) => Ok(()),
                rolls => Err(reason!("free.no_such_roll", at = roll.to_string(), rolls, is_secret)),
            },
            Act::CloseOrders if self.awaited.first().is_none() => Err(reason!("free.orders_are_closed")),
            Act::NextTurn if self.awaited.first().is_some() => Err(reason!("free.orders_are_open", turn = self.turn)),
            Act::NextTurn if self.cast.players() == self.excused => Err(reason!("free.all_excused")),
            Act::Excuse(at) | Act::Recall(at) => match self.cast.player_named(at, aliases)? {
                seat if !self.cast.players().contains(seat) => Err(reason!("free.one_player", at)),
                seat if self.excused.contains(seat) != is_recall => Err(reason!("free.so_already", at, is_recall)),
                seat => {
                    self.cast.id(seat).clone_into(at);
                    Ok(())
                }
            },
            Act::End { winner: Some(side), .. } => self.cast.side_named(side).map(|id| id.clone_into(side)),
            Act::Truth(_) | Act::ShowOwn | Act::CloseOrders | Act::NextTurn | Act::Resign | Act::End { .. } => Ok(()),
            Act::Orders(_) | Act::Question(_) | Act::Note(_) | Act::Over(_) | Act::Late => {
                Err(reason!("free.not_an_umpires"))
            }
        }
    }

    /// Turns names into IDs.
    fn address(&self, names: &mut Vec<String>, aliases: Aliases) -> Result<(), Reason> {
        let mut ids: Vec<String> = Vec::new();
        for at in names.iter() {
            match self.cast.addressee(at, aliases)? {
                UMPIRE => return Err(reason!("free.to_yourself", at)),
                id if ids.iter().any(|earlier| earlier == id) => {}
                id => ids.push(id.to_owned()),
            }
        }
        *names = if ids.iter().any(|id| id == ALL) { vec![ALL.to_owned()] } else { ids };
        if names.is_empty() { Err(reason!("free.to_whom")) } else { Ok(()) }
    }

    fn name_units(&self, names: &mut [String]) -> Result<(), Reason> {
        for name in names.iter_mut() {
            *name = self.screened.roster.find(name)?.name().to_owned();
        }
        if names.is_empty() { Err(reason!("free.no_units")) } else { Ok(()) }
    }

    fn check_particulars(&self, name: &str, particulars: &mut Particulars) -> Result<(), Reason> {
        let Particulars { side, called, place, strength, state, moves } = particulars;
        if let Some(side) = side {
            *side = self.cast.side_named(side)?.to_owned();
        }
        let mut texts = [called, place, strength, state].into_iter().flatten().map(|text| text.as_str()).chain([name]);
        match moves {
            _ if texts.any(|text| text.chars().count() > LONGEST_PARTICULAR) => {
                Err(reason!("free.too_long", most = LONGEST_PARTICULAR))
            }
            Some(0 | MOST_TURNS..) => Err(reason!("free.too_many_turns", most = MOST_TURNS - 1)),
            _ => Ok(()),
        }
    }

    fn check_dice(&self, act: &Act) -> Result<(), Reason> {
        match act {
            Act::Table { stakes, .. } if stakes.rows().is_empty() => Err(reason!("roll.empty_table")),
            Act::Table { is_secret, name, .. } => {
                let tables = &self.tray(*is_secret).tables;
                let has_room = tables.len() < MOST_TABLES || tables.contains_key(name);
                if has_room { Ok(()) } else { Err(reason!("roll.too_many_tables", most = MOST_TABLES)) }
            }
            Act::Rolls { rolls, .. } if rolls.len() > MOST_ROLLS => Err(reason!("roll.too_many", most = MOST_ROLLS)),
            // The secret chain is never renewed.
            Act::Rolls { is_secret: true, .. } if self.screened.tray.rolls >= CHAIN_LENGTH => {
                Err(reason!("roll.no_secrets_left", most = CHAIN_LENGTH))
            }
            Act::Rolls { is_secret, rolls } => {
                rolls.iter().try_for_each(|it| self.stakes(&it.hazard, *is_secret).map(drop))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn tray(&self, is_secret: bool) -> &super::affair::Tray {
        if is_secret { &self.screened.tray } else { &self.open }
    }

    pub(super) fn stakes(&self, hazard: &Hazard, is_secret: bool) -> Result<Stakes, Reason> {
        let at = match hazard {
            Hazard::Stakes(stakes) => return Ok(stakes.clone()),
            Hazard::Table { name, .. } => name,
        };
        match self.tray(is_secret).tables.get(at).or(self.open.tables.get(at)) {
            Some(stakes) => Ok(stakes.clone()),
            None if at == super::WOUNDS => Ok(Stakes::wounds()),
            None if self.screened.tray.tables.contains_key(at) => Err(reason!("roll.table_is_secret", at)),
            None => {
                let known = self.tables();
                Err(reason!("roll.unknown_table", at, likely = likeliest(at, known.iter().map(String::as_str)), known))
            }
        }
    }
}
