//! What the judge can do, one feature to a module. Each is a set of functions that change a game or add to the effects.
//!
//! A module imports only from those before it in this order: `notify`, `rate_limit`, `guesses`, `load_player_games`,
//! `secret_orders`, `free_games`, `stored_orders`, `clocks`, `bot`, `challenges`, `requests`, `social`,
//! `competitions`, `accounts`, `operator`.

pub mod accounts;
pub mod bot;
pub mod challenges;
pub mod clocks;
pub mod competitions;
pub mod free_games;
pub mod guesses;
pub mod load_player_games;
pub mod notify;
pub mod operator;
pub mod rate_limit;
pub mod requests;
pub mod secret_orders;
pub mod social;
pub mod stored_orders;
