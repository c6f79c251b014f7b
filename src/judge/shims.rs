//! TEMP: old methods, kept until their callers have moved. Delete this file with them.

use serde::Serialize;

use super::features::bot::deferred_reports;
use super::features::bot::search::BotMove;
use super::features::clocks::expiry::Outages;
use super::features::clocks::late_letters::Delay;
use super::features::competitions::{queued_notices, results};
use super::features::operator::rulings::OperatorRuling;
use super::inputs::{Context, Mail, Storage};
use super::memos;
use super::outputs::{Effects, FreeGameReport};
use super::state::{ClockJump, Game, Memo, Pass, Token, Tournament};
use crate::notation::Address;
use crate::reason::Reason;

impl Context<'_> {
    // TEMP use judge::dispatch instead
    pub fn decide<S: Storage>(&self, mail: &Mail, storage: &S) -> Result<Effects, S::Error> {
        super::dispatch(self, mail, storage)
    }
    // TEMP use judge::has_good_code instead
    pub fn has_good_code<S: Storage>(
        &self,
        from: Option<&Address>,
        tokens: &[Token],
        passes: &[Pass],
        storage: &S,
    ) -> Result<bool, S::Error> {
        super::has_good_code(self, from, tokens, passes, storage)
    }
    // TEMP use judge::play_bot_move instead
    pub fn answer(&self, game: Game, found: BotMove) -> Effects {
        super::play_bot_move(self, game, found)
    }
    // TEMP use judge::replay_memo instead
    pub fn recall<S: Storage>(&self, memo: &Memo, people: &[Address], storage: &S) -> Result<Effects, S::Error> {
        super::replay_memo(self, memo, people, storage)
    }
    // TEMP use judge::expire instead
    pub fn expire(&self, game: Game, outages: &Outages) -> Effects {
        super::expire(self, game, outages)
    }
    // TEMP use judge::note_bounce instead
    pub fn bounced<S: Storage>(
        &self,
        tokens: &[Token],
        written: Option<u64>,
        storage: &S,
    ) -> Result<Effects, S::Error> {
        super::note_bounce(self, tokens, written, storage)
    }
    // TEMP use judge::describe_delay instead
    pub fn delay<S: Storage>(
        &self,
        token: &Token,
        written: u64,
        also_waiting: &[usize],
        storage: &S,
    ) -> Result<Option<Delay>, S::Error> {
        super::describe_delay(self, token, written, also_waiting, storage)
    }
    // TEMP use judge::excuse_late_letter instead
    pub fn sent_late<S: Storage>(&self, token: &Token, written: u64, storage: &S) -> Result<Effects, S::Error> {
        super::excuse_late_letter(self, token, written, storage)
    }
    // TEMP use judge::report_files_left_out instead
    pub fn files_left_out<S: Storage>(
        &self,
        token: &Token,
        sender: usize,
        files: Vec<String>,
        storage: &S,
    ) -> Result<Effects, S::Error> {
        super::report_files_left_out(token, sender, files, storage)
    }
    // TEMP use judge::shift_game instead
    pub fn follow(&self, jump: ClockJump, game: Game) -> Effects {
        super::shift_game(jump, game)
    }
    // TEMP use judge::shift_seeks_and_tournaments instead
    pub fn follow_with_the_rest<S: Storage>(&self, jump: ClockJump, storage: &S) -> Result<Effects, S::Error> {
        super::shift_seeks_and_tournaments(jump, storage)
    }
    // TEMP use judge::lapse_seeks instead
    pub fn lapse_seeks<S: Storage>(&self, storage: &S) -> Result<Option<Effects>, S::Error> {
        super::lapse_seeks(self, storage)
    }
    // TEMP use judge::close_entries instead
    pub fn close_entries<S: Storage>(&self, tournament: Tournament, storage: &S) -> Result<Effects, S::Error> {
        super::close_entries(self, tournament, storage)
    }
    // TEMP use judge::adjudge instead
    pub fn adjudge(&self, game: Game, ruling: &OperatorRuling, why: &str) -> Result<Effects, Reason> {
        super::adjudge(self, game, ruling, why)
    }
    // TEMP use judge::hold instead
    pub fn hold(&self, game: Game) -> Effects {
        super::hold(game)
    }
    // TEMP use judge::resume instead
    pub fn resume(&self, game: Game) -> Result<Effects, Reason> {
        super::resume(self, game)
    }
    // TEMP use judge::recover instead
    pub fn recover(&self, game: Game, later: &str) -> Result<Effects, Reason> {
        super::recover(game, later)
    }
    // TEMP use judge::finalize instead
    pub fn reckon<S: Storage>(&self, effects: &mut Effects, storage: &S) -> Result<(), S::Error> {
        results::count_all(effects, storage, self.now)?;
        queued_notices::write_all(self, effects, storage)
    }
}

impl Effects {
    // TEMP use judge::finalize instead
    pub fn await_the_automaton(&mut self, message_id: Option<&str>) {
        deferred_reports::defer(self, message_id);
    }
    // TEMP use judge::finalize instead
    pub fn settle<S: Storage>(&mut self, storage: &S, now: u64) -> Result<(), S::Error> {
        super::finalize::settle(self, storage, now)
    }
    // TEMP use judge::finalize instead
    pub fn write_memos<S: Storage>(&mut self, storage: &S) -> Result<(), S::Error> {
        memos::write_memos(self, storage)
    }
}

impl Game {
    // TEMP use position_seen_by, or for a free game FreeGame::outline, instead
    pub fn view(&self, player: usize) -> crate::rules::View {
        self.position_seen_by(player).unwrap_or_else(|| self.ledger.state().view(None))
    }
    // TEMP use judge::rating_summary instead
    pub fn stakes(&self, player: usize) -> impl Serialize {
        super::rating_summary(self, player)
    }
    // TEMP use judge::situation_report instead
    pub fn situation(&self, player: usize) -> Option<FreeGameReport> {
        super::situation_report(self, player)
    }
}
