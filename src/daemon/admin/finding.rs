//! One line of what `galloper doctor` reports.

pub enum Finding {
    Sound(String),
    Doubtful(String),
    Broken(String),
}
