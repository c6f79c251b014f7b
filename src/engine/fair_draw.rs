//! Whether the built-in opponent should take a draw. It plays the position on with imagined dice, so the answer
//! depends on nothing but the record.

use crate::dice::{Digest, Stream};
use crate::rules::any_position::Position;
use crate::rules::{Detail, Happened, Turn};

/// The score of a win. A loss is its negative.
const WIN: i64 = 1_000;
/// A lead as small as this is none: 55 games in 100.
const LEVEL: i64 = WIN / 10;
/// Before the fighting it takes a draw only from as far behind as this: 15 games in 100.
const HOPELESS: i64 = -WIN * 7 / 10;
/// The fighting has begun when one in so many has fallen, or after so many orders.
const SHARE_FALLEN: u32 = 10;
const LONG_GAME: usize = 100;
/// Orders in one playout, and in all. The answer is given while the mail waits.
const HORIZON: u32 = 80;
const MOST_ORDERS: u32 = 1_500;
const MOST_PLAYOUTS: i64 = 64;

/// `orders` is how many the game has had.
pub fn is_acceptable(position: &dyn Position, side: &str, orders: usize) -> bool {
    let standing: u32 = position.roll_call().iter().map(|entry| entry.figures).sum();
    let fallen: u32 = position.losses().iter().map(|loss| loss.count).sum();
    let has_fought = fallen * SHARE_FALLEN >= (standing + fallen).max(1) || orders >= LONG_GAME;
    prospects(position, side) <= if has_fought { LEVEL } else { HOPELESS }
}

/// The side's mean score, with rules of thumb on both sides.
fn prospects(position: &dyn Position, side: &str) -> i64 {
    let mut dice = Stream::new(Digest::of("draw"));
    let mut budget = (position.most_rehearsals() / 2).clamp(1, MOST_ORDERS);
    let mut total = 0;
    let mut playouts = 0;
    while budget > 0 && playouts < MOST_PLAYOUTS {
        let mut game = position.copy();
        for _ in 0..HORIZON {
            if play_one_order(&mut *game, &mut dice).is_none() {
                break;
            }
            budget = budget.saturating_sub(1);
        }
        total += score(&*game, side);
        playouts += 1;
    }
    total / playouts
}

fn play_one_order(game: &mut dyn Position, dice: &mut Stream) -> Option<()> {
    let seat = game.turn().waiting().first()?;
    let (legal, _) = game.check(seat, &game.advise(seat, dice)?).ok()?;
    game.apply(legal, dice, Detail::Nothing, &mut Happened::default());
    Some(())
}

/// In a game that is not over, an army worth twice the other's counts as a win.
fn score(game: &dyn Position, side: &str) -> i64 {
    let signed = |whose: &str, amount: i64| if whose == side { amount } else { -amount };
    if let Turn::Over(outcome) = game.turn() {
        return outcome.winner.map_or(0, |winner| signed(&winner, WIN));
    }
    let roll_call = game.roll_call();
    let lead: i64 = roll_call.iter().map(|entry| signed(entry.actor.side, entry.worth.into())).sum();
    let whole: i64 = roll_call.iter().map(|entry| i64::from(entry.worth)).sum();
    (3 * WIN * lead / whole.max(1)).clamp(-WIN, WIN)
}
