//! One line of what `galloper doctor` reports.

pub enum Finding {
    Ok(String),
    Warning(String),
    Broken(String),
}
