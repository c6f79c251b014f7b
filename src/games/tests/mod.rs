//! What must hold for every game whose pieces have names.

mod reserved_names;
mod strict_spelling;
