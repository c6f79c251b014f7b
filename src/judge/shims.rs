//! TEMP: old methods, kept until the tests have moved. Delete this file with them.

use super::{Context, Effects, Game, Mail, OperatorRuling, Storage};
use crate::reason::Reason;

impl Context<'_> {
    // TEMP use judge::dispatch instead
    pub fn decide<S: Storage>(&self, mail: &Mail, storage: &S) -> Result<Effects, S::Error> {
        super::dispatch(self, mail, storage)
    }

    // TEMP use judge::adjudge instead
    pub fn adjudge(&self, game: Game, ruling: &OperatorRuling, why: &str) -> Result<Effects, Reason> {
        super::adjudge(self, game, ruling, why)
    }

    // TEMP use judge::hold instead
    pub fn hold(&self, game: Game) -> Effects {
        super::hold(game)
    }
}

impl Effects {
    // TEMP use judge::finalize instead
    pub fn settle<S: Storage>(&mut self, storage: &S, now: u64) -> Result<(), S::Error> {
        super::finalize::settle(self, storage, now)
    }
}
