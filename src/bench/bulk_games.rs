//! Makes and plays games in a club by the thousand.

use std::collections::BTreeSet;

use super::Result;
use crate::dice::Digest;
use crate::notation::GameId;
use crate::store;
use crate::store::Transaction;
use crate::testing::{Club, Draft, Letter};

/// What the player who is awaited has before him.
pub struct Choices {
    pub legal: Vec<String>,
    pub orders: usize,
    pub casualties: u64,
}

/// What the addresses of one pair of players have in common.
fn pair_suffix(pair: usize) -> String {
    format!("-{pair:06}@club.test")
}

/// A game between this pair of players, which both have accepted.
pub fn begin(club: &Club, pair: usize, terms: &str) -> Result<GameId> {
    let [white, black] = ["white", "black"].map(|side| format!("{side}{}", pair_suffix(pair)));
    open_game(club, &white, &format!("challenge {black} {terms}"))
}

/// Everybody accepts.
pub fn open_game(club: &Club, from: &str, challenge: &str) -> Result<GameId> {
    let invitation = unrefused(club.mail(from, challenge))?.pop().ok_or("the challenge had no answer")?;
    let id = invitation.game.parse()?;
    for player in club.game_called(&id).players() {
        club.post_draft(&club.mail_in_game(&id, player.index(), "accept"));
    }
    unrefused(club.collect())?;
    Ok(id)
}

/// A refusal would spoil the measurement.
pub fn unrefused(letters: Vec<Letter>) -> Result<Vec<Letter>> {
    match letters.iter().find(|letter| letter.kind == "refusal") {
        Some(refusal) => Err(refusal.text.clone().into()),
        None => Ok(letters),
    }
}

/// `None` once the game is over.
pub fn choices(club: &Club, id: &GameId) -> Option<Choices> {
    let game = club.game_called(id);
    let state = game.ledger.state();
    let judged = state.judged()?;
    let casualties = judged.losses().iter().map(|loss| u64::from(loss.count)).sum();
    Some(Choices { legal: judged.legal(state.waiting().first()?), orders: state.orders(), casualties })
}

/// A mail from the first player who is awaited.
pub fn awaited_mail(club: &Club, id: &GameId, text: &str) -> Result<Draft> {
    let game = club.game_called(id);
    let player = game.players().find(|player| game.ledger.waits_for(*player)).ok_or("the game is over")?;
    Ok(club.mail_in_game(id, player.index(), text))
}

/// Stores copies of the games that pairs 0, 1 and so on have in `original`, under new IDs and with as many
/// mails marked as handled. The copies are dealt round so many `pairs`. They can be played on, but their
/// records fail an audit, which would take a real game's time to put right.
pub fn copy_games(club: &Club, original: &Club, games: &[GameId], copies: usize, pairs: usize) -> Result<Vec<GameId>> {
    let contents: Vec<_> = store::backups::contents(original.store()).collect::<std::result::Result<_, _>>()?;
    let mut patterns = Vec::new();
    let mut mails = 0;
    for (pair, id) in games.iter().enumerate() {
        let items = contents.iter().map(|(key, value)| [key, value].map(|bytes| String::from_utf8_lossy(bytes)));
        let items = items.filter(|[key, _]| key.contains(id.as_str()) || key.contains(&pair_suffix(pair)));
        patterns.push((id, pair_suffix(pair), items.collect::<Vec<_>>()));
        mails = mails.max(original.record_of(id).matches("Signed:").count());
    }
    let mut handled = Transaction::default();
    let mut taken = BTreeSet::new();
    let ids = (0_usize..).map(|n| GameId::from_entropy(&Digest::of(n.to_le_bytes()).0));
    let ids: Vec<_> = ids.filter(|id| taken.insert(id.clone())).take(copies).collect();
    for ((n, id), (old_id, old_pair, items)) in ids.iter().enumerate().zip(patterns.iter().cycle()) {
        let new_pair = pair_suffix(n % pairs);
        let renamed = |text: &str| text.replace(old_id.as_str(), id.as_str()).replace(old_pair, &new_pair);
        for [key, value] in items {
            store::backups::load_item(club.store(), renamed(key).as_bytes(), renamed(value).as_bytes())?;
        }
        // A mail is known both by its bytes and by what it says.
        for mail in 0..2 * mails {
            store::handled_mail::add(&mut handled, Digest::of(format!("{id} {mail}")));
        }
    }
    club.store().commit(handled)?;
    Ok(ids)
}
