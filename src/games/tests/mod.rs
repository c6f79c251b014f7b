//! What must hold for every game whose pieces have names.

mod doubts;
mod own_words;
mod reserved_names;
mod strict_spelling;
