//! Making a new game from a proposal: its ID, its secrets and its signed opening.

use super::proposal::Proposal;
use crate::dice::Digest;
use crate::judge::features::bot::acceptance;
use crate::judge::features::clocks::deadlines;
use crate::judge::inputs::{Context, Storage};
use crate::judge::outputs::ChangedGame;
use crate::judge::state::{Game, Player, PrivateState};
use crate::notation::{Address, GameId};
use crate::reason::{Reason, reason};
use crate::record::{BotSeat, Camp, Format, Invited, Ledger, Opening, Pending, PlayerId, SecretStore};
use crate::rules::Detail;

/// The random values that a new game needs.
pub struct GameSeed {
    pub id: GameId,
    pub secret: Digest,
    pub last_link: Digest,
}

impl GameSeed {
    /// With an ID that no stored game has, nor any in `opened`.
    pub fn draw<S: Storage>(storage: &S, opened: &[ChangedGame]) -> Result<Self, S::Error> {
        loop {
            let id = GameId::from_entropy(&storage.entropy()?.0);
            if storage.game(&id)?.is_none() && opened.iter().all(|opened| *opened.game.id() != id) {
                return Self::for_id(id, storage);
            }
        }
    }

    pub fn for_id<S: Storage>(id: GameId, storage: &S) -> Result<Self, S::Error> {
        Ok(Self { id, secret: storage.entropy()?, last_link: storage.entropy()? })
    }
}

/// Commits to the dice and signs, before any player has said a word about salt.
pub fn open_game(context: &Context, proposal: Proposal, seed: GameSeed) -> Result<ChangedGame, Reason> {
    let Proposal {
        rules,
        terms,
        dice,
        mut players,
        challenger_side,
        origin,
        rating,
        is_private,
        bot,
        timing,
        prologue,
    } = proposal;
    check_addresses(&players, context.address)?;
    let bot_seat = bot.map(|bot| BotSeat { player: PlayerId::from_index(players.len()), level: bot.level });
    if bot_seat.is_some() {
        players.push((Camp::Opponent, context.address.clone()));
    }

    let seats = players.iter().map(|(_, address)| Player::new(address.clone(), timing)).collect();
    let mut private = PrivateState::new(seats, seed.secret, seed.last_link);
    private.origin = origin;
    private.rating = rating;
    private.is_private = is_private;
    if bot.is_some_and(|bot| bot.hints == Some(true)) {
        private.bot.hints = Some(0);
    }
    if rules.has_secrets {
        private.secrets = Some(SecretStore::new(private.keyed_hash(format_args!("screen"))));
    }

    let invited = PlayerId::enumerate(players.iter())
        .map(|(player, (camp, address))| Invited::new(*camp, &private.blind(player), address));
    let opening = Opening {
        format: Format::NEWEST,
        prologue,
        game: seed.id,
        key: context.keys.current.public(),
        rules: rules.name.to_owned(),
        version: rules.version,
        terms,
        dice,
        invited: invited.collect(),
        bot: bot_seat,
        challenger_side,
        timing,
        commitment: private.chain.commitment(),
        secret_commitment: private.secrets.as_ref().map(SecretStore::commitment),
    };
    let mut pending = Pending::new(Detail::Story);
    let mut ledger = Ledger::open(opening, &mut pending)?;
    ledger.sign(&context.keys.current, &mut pending);
    acceptance::accept_for_bot(&mut ledger, &context.keys.current, &mut pending);
    let mut game = Game { private, ledger };
    deadlines::restart(context, &mut game);
    Ok(ChangedGame::new(game, pending))
}

fn check_addresses(players: &[(Camp, Address)], judge: &Address) -> Result<(), Reason> {
    for (place, (_, at)) in players.iter().enumerate() {
        if at.same_mailbox(judge) {
            return Err(reason!("judge.challenge_the_judge", at));
        }
        if let Some(earlier) = players[..place].iter().position(|(_, earlier)| earlier == at) {
            return Err(reason!("judge.named_twice", at, yourself = earlier == 0));
        }
    }
    Ok(())
}

/// What the players had kept to themselves in an earlier game, they keep in the one that follows it.
pub fn inherit_privacy(game: &mut Game, earlier: &Game) {
    let shut_by = earlier.private.gallery.shut_by.iter();
    game.private.gallery.shut_by = shut_by.filter_map(|player| game.player_with(earlier.address(*player))).collect();
    game.private.is_from_seek = earlier.private.is_from_seek;
}
