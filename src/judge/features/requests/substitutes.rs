//! A seat that changes hands: its offer, and the substitute who takes it.

use crate::judge::command_error::CommandError::Refused;
use crate::judge::command_error::CommandResult;
use crate::judge::features::challenges::invitations;
use crate::judge::features::clocks::deadlines;
use crate::judge::features::free_games::reports;
use crate::judge::features::{notify, rate_limit};
use crate::judge::inputs::{Context, Storage};
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::{AccountNotice, ChangedGame, Effects, GameNotice, ReportScope, Topic, TurnReport};
use crate::judge::state::{Clock, FormerPlayer, Game, Requests, SeatOffer, StoredOrders};
use crate::notation::{Address, GameId, ReplacedPlayer, Timing};
use crate::reason::{Reason, reason};
use crate::record::{Invited, Pending, PlayerId};
use crate::time::{MONTH, Seconds, Timestamp};

/// How long a player has to come back, when another has offered his seat.
const NOTICE_PERIOD: Seconds = Seconds::days(7);
/// How long the other side then waits for the substitute whom it has named.
const WAIT_FOR_A_SUBSTITUTE: Seconds = Seconds::days(7);

/// `asker` offers the seat of `old` to `new`. Gives the player whose seat that is.
pub fn offer_seat<S: Storage>(
    cx: &MailContext<S>,
    effects: &mut Effects,
    game: &mut Game,
    asker: PlayerId,
    old: &ReplacedPlayer,
    new: &Address,
) -> CommandResult<S, PlayerId> {
    let Context { now, policy, .. } = *cx.context;
    game.ledger.allow_replacement().map_err(Refused)?;
    let player = player_meant(game, asker, old, now).map_err(Refused)?;
    if game.players().any(|player| game.address(player).same_mailbox(new)) {
        return Err(Refused(reason!("judge.address_in_game", at = new, id = game.id())));
    }
    if player != asker {
        check_offer_of_another(game, asker, player, now, cx.mail.is_replay).map_err(Refused)?;
    }
    if new.same_mailbox(cx.context.address) {
        return Err(Refused(reason!("judge.address_is_mine", at = new)));
    }
    // The others have had no choice of dice.
    if policy.is_operator(new) && game.has_foreseeable_dice() {
        return Err(Refused(reason!("seat.operator", at = new)));
    }
    if !rate_limit::allow_unsolicited(cx, effects, new)? {
        return Err(Refused(reason!("mending.unapproachable", at = new)));
    }

    let opens = (player != asker).then_some(cx.mail_time() + NOTICE_PERIOD);
    if opens.is_some() && game.clock(player).is_in_grace() {
        game.private.players[player].clock.grant(NOTICE_PERIOD + WAIT_FOR_A_SUBSTITUTE, now);
    }
    game.private.requests.offer = Some(SeatOffer { player, to: new.clone(), opens });
    let zone = effects.correspondent(new, cx.storage)?.zone();
    let notice = AccountNotice::SeatOffered {
        id: game.id().clone(),
        rules: game.ledger.opening().rules.clone(),
        by: game.address(asker).clone(),
        opens: opens.map(|opens| zone.show(opens)),
        is_operators: game.has_foreseeable_dice() && game.is_operators(policy),
    };
    cx.write_to(effects, new, notice)?;
    Ok(player)
}

fn player_meant(game: &Game, asker: PlayerId, whom: &ReplacedPlayer, now: Timestamp) -> Result<PlayerId, Reason> {
    match whom {
        ReplacedPlayer::Me => Ok(asker),
        ReplacedPlayer::Opponent => {
            let opponents = game.players().filter(|player| game.ledger.are_opposed(asker, *player));
            let likeliest =
                opponents.min_by_key(|player| (!has_gone(game, *player, now), !game.ledger.waits_for(*player)));
            Ok(likeliest.unwrap_or(asker))
        }
        ReplacedPlayer::Player(at) => match game.player_with(at) {
            // Between strangers, the answer must not tell a good guess from a bad one.
            Some(player) if !game.private.is_from_seek => Ok(player),
            _ => Err(reason!("mending.not_a_player", at)),
        },
    }
}

/// Another's seat may be offered only if he has gone. No flag falls in a replay, so there the offer is let stand;
/// a hold then voids any that was not taken up.
fn check_offer_of_another(
    game: &Game,
    asker: PlayerId,
    player: PlayerId,
    now: Timestamp,
    is_replay: bool,
) -> Result<(), Reason> {
    if game.is_in_a_tournament() {
        Err(reason!("seat.in_a_tournament"))
    } else if game.is_under_umpire(asker) {
        // His friend would be shown that seat's secrets.
        Err(reason!("free.umpire_replaces"))
    } else if !is_replay && !has_gone(game, player, now) {
        Err(reason!("seat.not_gone"))
    } else if game.clock(player).is_in_grace() && !game.ledger.are_opposed(asker, player) {
        // The notice is longer than his grace, and only the side that stands to win on time can give more.
        Err(reason!("seat.not_your_time"))
    } else {
        Ok(())
    }
}

fn has_gone(game: &Game, player: PlayerId, now: Timestamp) -> bool {
    let seat = &game.private.players[player];
    let is_out_of_time = match game.ledger.opening().timing {
        Timing::None => seat.clock.has_waited(MONTH, now) && seat.last_heard_at + MONTH <= now,
        _ => seat.clock.is_in_grace() || seat.was_late,
    };
    is_out_of_time && seat.clock.leave_until <= now && !game.is_paused()
}

/// The owner takes the seat that he was offered. The old player's tokens die, and so does his blind.
pub fn take_over<S: Storage>(cx: &MailContext<S>, effects: &mut Effects, id: &GameId) -> CommandResult<S> {
    let not_offered = || Refused(reason!("mending.not_offered", id));
    let index = effects.load_game(id, cx.storage)?.ok_or_else(not_offered)?;
    let ChangedGame { game, pending, .. } = &mut effects.games[index];
    let offer = game.private.requests.offer.clone().filter(|offer| offer.to.same_mailbox(&cx.owner));
    let SeatOffer { player, opens, .. } = offer.ok_or_else(not_offered)?;
    let key = cx.context.key_of(game).ok_or_else(not_offered)?;
    game.require_not_held().map_err(Refused)?;
    if let Some(opens) = opens.map(|opens| opens.max(game.clock(player).leave_until))
        && cx.mail_time() < opens
    {
        let opens = cx.storage.correspondent(&cx.owner)?.zone().show(opens);
        return Err(Refused(reason!("seat.not_yet", id, opens)));
    }
    let old = game.address(player).clone();
    replace_player(game, player, &cx.owner, cx.mail.name.clone(), pending).map_err(Refused)?;
    game.ledger.sign(key, pending);
    deadlines::restart(cx.context, game);

    let mut notices = notify::announce(game, GameNotice::Replaced, player);
    if let Some(history) = reports::recap(game, player, ReportScope::History) {
        notices.push((player, Topic::Report(TurnReport { free_game: Some(history), ..TurnReport::default() })));
    }
    notices.push((player, Topic::Record));
    effects.tell(index, notices);
    effects.vacated.push((old.clone(), id.clone()));
    invitations::welcome(cx, effects)?;
    if !old.is_nobody() && !effects.correspondent(&old, cx.storage)?.has_stopped {
        cx.write_to(effects, &old, AccountNotice::Replaced { id: id.clone() })?;
    }
    Ok(())
}

fn replace_player(
    game: &mut Game,
    player: PlayerId,
    new: &Address,
    name: Option<String>,
    pending: &mut Pending,
) -> Result<(), Reason> {
    let seat = &game.private.players[player];
    let blind = game.private.blind_of(player, seat.predecessors + 1);
    let old_name = game.ledger.name(player).map(str::to_owned);
    game.private.former.push(FormerPlayer {
        player,
        address: seat.address.clone(),
        name: old_name,
        publishes: seat.publishes,
    });
    let name = name.filter(|name| !is_anothers_name(game, player, name));
    if let Err(reason) = game.ledger.replace(player, Invited::mark(&blind, new), name, pending) {
        game.private.former.pop();
        return Err(reason);
    }
    let seat = &mut game.private.players[player];
    seat.change_address(new.clone());
    seat.predecessors += 1;
    seat.absence = None;
    seat.was_late = false;
    seat.publishes = false;
    seat.clock = Clock::for_substitute(game.ledger.opening().timing, game.ledger.turns(player));
    // The newcomer is neither bound by them nor shown them.
    seat.stored_orders = StoredOrders::default();
    game.private.requests = Requests::default();
    Ok(())
}

/// Whether a substitute would be passing for somebody else who is, or was, in the game.
pub fn is_anothers_name(game: &Game, player: PlayerId, name: &str) -> bool {
    let former = &game.private.former;
    let seated = game.players().filter(|other| *other != player).filter_map(|other| game.ledger.name(other));
    let mut others = seated.chain(former.iter().filter_map(|former| former.name.as_deref()));
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    former.iter().any(|former| former.player == player) && others.any(|other| letters(other) == letters(name))
}
