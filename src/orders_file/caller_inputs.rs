//! What the caller supplies, since reading a file here touches no disk and draws no random number.

/// A file's full name, and its cleaned text or why there is none.
type Included = (String, Result<String, String>);

/// What an orders file may need that is not in it.
pub struct FileInputs<'a> {
    /// Serves if the file needs dice and has no `Seed:`.
    pub fresh_seed: &'a str,
    /// For a name after `Include:`.
    pub include: &'a dyn Fn(&str) -> Included,
    /// How often steps may be played out in all, in search of dice that fit their outcomes.
    pub most_trials: u32,
}

impl FileInputs<'_> {
    pub const NOTHING: Self =
        Self { fresh_seed: "", include: &|name| (name.to_owned(), Err(String::new())), most_trials: 1_000_000 };
}
