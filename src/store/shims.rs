//! TEMP: old names, for the tests, the benchmarks and the demo.
#![allow(unused)]
use super::error::Result;
use super::*;
use crate::dice::Digest;
use crate::judge::*;
use crate::mail::Enclosure;
use crate::notation::{Address, GameId};
use std::collections::{BTreeMap, BTreeSet};
impl Store {
    // TEMP use store::open instead
    pub fn open(path: &std::path::Path) -> Result<Self> {
        super::open(path)
    }
}
impl Store {
    // TEMP use store::people::addresses instead
    pub fn people(&self) -> Result<Vec<Address>> {
        crate::store::people::addresses(self)
    }
    // TEMP use store::erasure::needs_compaction instead
    pub fn needs_rewriting(&self) -> Result<bool> {
        crate::store::erasure::needs_compaction(self)
    }
    // TEMP use store::people::open_challenges instead
    pub fn seeks(&self) -> Result<Vec<OpenChallenge>> {
        crate::store::people::open_challenges(self)
    }
    // TEMP use store::competitions::ratings instead
    pub fn card(&self, address: &Address) -> Result<PlayerRatings> {
        crate::store::competitions::ratings(self, address)
    }
    // TEMP use store::competitions::all_ratings instead
    pub fn cards(&self) -> Result<BTreeMap<String, PlayerRatings>> {
        crate::store::competitions::all_ratings(self)
    }
    // TEMP use store::competitions::tournament instead
    pub fn tournament(&self, id: &GameId) -> Result<Option<Tournament>> {
        crate::store::competitions::tournament(self, id)
    }
    // TEMP use store::competitions::tournaments instead
    pub fn tournaments(&self) -> Result<Vec<Tournament>> {
        crate::store::competitions::tournaments(self)
    }
    // TEMP use store::dead_letters::list instead
    pub fn dockets(&self) -> Result<Vec<DeadLetter>> {
        crate::store::dead_letters::list(self)
    }
    // TEMP use store::dead_letters::raw_mail instead
    pub fn shelved(&self, docket: &DeadLetter) -> Result<Vec<u8>> {
        crate::store::dead_letters::raw_mail(self, docket)
    }
    // TEMP use store::dead_letters::add_undeliverable instead
    pub fn undeliverable(&self, parcel: &Parcel, why: &str, now: u64) -> Result<()> {
        crate::store::dead_letters::add_undeliverable(self, parcel, why, now)
    }
    // TEMP use store::people::load instead
    pub fn correspondent(&self, address: &Address) -> Result<Correspondent> {
        crate::store::people::load(self, address)
    }
    // TEMP use store::games::states instead
    pub fn states(&self) -> impl Iterator<Item = Result<(GameId, State)>> + use<> {
        crate::store::games::states(self)
    }
    // TEMP use store::games::load instead
    pub fn game(&self, id: &GameId) -> Result<Option<Game>> {
        crate::store::games::load(self, id)
    }
    // TEMP use store::games::record instead
    pub fn record(&self, id: &GameId) -> Result<Option<String>> {
        crate::store::games::record(self, id)
    }
    // TEMP use store::games::first_due instead
    pub fn first_due(&self) -> Result<Option<(u64, GameId, String)>> {
        crate::store::games::first_due(self)
    }
    // TEMP use store::games::of_player instead
    pub fn games_of(&self, address: &Address) -> Result<Vec<(GameId, bool)>> {
        crate::store::games::of_player(self, address)
    }
    // TEMP use store::server_status::load instead
    pub fn contact(&self, way: Direction) -> Result<ServerStatus> {
        crate::store::server_status::load(self, way)
    }
    // TEMP use store::server_status::warnings instead
    pub fn warnings(&self, now: u64) -> Result<BTreeMap<String, u64>> {
        crate::store::server_status::warnings(self, now)
    }
    // TEMP use store::server_status::is_deferring instead
    pub fn is_balking(&self, address: &Address) -> Result<bool> {
        crate::store::server_status::is_deferring(self, address)
    }
    // TEMP use store::server_status::note_deferring instead
    pub fn note_balking(&self, address: &Address, is_balking: bool) -> Result<()> {
        crate::store::server_status::note_deferring(self, address, is_balking)
    }
    // TEMP use store::memos::unsent instead
    pub fn unsent_memos(&self) -> Result<Vec<String>> {
        crate::store::memos::unsent(self)
    }
    // TEMP use store::memos::mark_sent instead
    pub fn memo_sent(&self, note: &str) -> Result<()> {
        crate::store::memos::mark_sent(self, note)
    }
    // TEMP use store::people::mentions instead
    pub fn mentions(&self, address: &Address) -> Result<Mentions> {
        crate::store::people::mentions(self, address)
    }
    // TEMP use store::backups::is_restored instead
    pub fn is_restored(&self) -> Result<bool> {
        crate::store::backups::is_restored(self)
    }
    // TEMP use store::backups::contents instead
    pub fn contents(&self) -> impl Iterator<Item = Result<(Vec<u8>, Vec<u8>)>> {
        crate::store::backups::contents(self)
    }
    // TEMP use store::backups::load_item instead
    pub fn load(&self, key: &[u8], value: &[u8]) -> Result<()> {
        crate::store::backups::load_item(self, key, value)
    }
    // TEMP use store::outbox::next_serial instead
    pub fn next_serial(&self) -> Result<u64> {
        crate::store::outbox::next_serial(self)
    }
    // TEMP use store::outbox::list instead
    pub fn outbox(&self) -> impl Iterator<Item = Result<Parcel>> + use<> {
        crate::store::outbox::list(self)
    }
    // TEMP use store::outbox::load_whole instead
    pub fn unpack(&self, parcel: &Parcel) -> Result<Option<(Vec<u8>, Vec<Enclosure>)>> {
        crate::store::outbox::load_whole(self, parcel)
    }
    // TEMP use store::outbox::mark_sent instead
    pub fn sent(&self, parcel: &Parcel) -> Result<()> {
        crate::store::outbox::mark_sent(self, parcel)
    }
    // TEMP use store::bot_queue::busy_games instead
    pub fn busy_games(&self) -> Result<BTreeSet<GameId>> {
        crate::store::bot_queue::busy_games(self)
    }
    // TEMP use store::bot_queue::is_busy instead
    pub fn is_busy(&self, id: &GameId) -> Result<bool> {
        crate::store::bot_queue::is_busy(self, id)
    }
    // TEMP use store::clock_state::load instead
    pub fn timeline(&self) -> Result<Option<ClockState>> {
        crate::store::clock_state::load(self)
    }
}
impl Transaction {
    // TEMP use store::effects::save instead
    pub fn decision(&mut self, decision: &Effects) -> Result<()> {
        crate::store::effects::save(self, decision)
    }
    // TEMP use store::backups::mark_restored instead
    pub fn restored(&mut self) {
        crate::store::backups::mark_restored(self)
    }
    // TEMP use store::outbox::add instead
    pub fn post(&mut self, parcel: Parcel, enclosures: Vec<Enclosure>) {
        crate::store::outbox::add(self, parcel, enclosures)
    }
    // TEMP use store::outbox::remove instead
    pub fn withdraw(&mut self, parcel: &Parcel) {
        crate::store::outbox::remove(self, parcel)
    }
    // TEMP use store::bot_queue::set_bot_to_move instead
    pub fn needs_thought(&mut self, id: &GameId, does: bool) {
        crate::store::bot_queue::set_bot_to_move(self, id, does)
    }
}

impl Transaction {
    // TEMP use store::handled::add instead
    pub fn handled(&mut self, mail: Digest) {
        handled::add(self, mail)
    }
    // TEMP use store::dead_letters::add_set_aside instead
    pub fn refer_to_operator(
        &mut self,
        arrival: &crate::mail::Arrival,
        from: Option<&Address>,
        why: &str,
        now: u64,
    ) -> Result<String> {
        dead_letters::add_set_aside(self, arrival, from, why, now)
    }
}
impl Store {
    // TEMP use store::send_log::list instead
    pub fn sendings(&self) -> Result<Vec<(u64, bool)>> {
        send_log::list(self)
    }
}
