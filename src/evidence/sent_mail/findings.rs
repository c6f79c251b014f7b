//! Which of a player's entries were found in his sent mail.

use serde::Serialize;

#[derive(Default, Serialize)]
pub struct SentFindings {
    /// His mails to the judge, and his orders that were found in them.
    pub sent: usize,
    pub orders: usize,
    /// Those of them that he had stored in advance.
    pub stored: usize,
    /// His orders that were not.
    pub missing: Vec<String>,
    /// Those that were found, but in a mail with other lines that could be orders too.
    pub in_part: Vec<String>,
    /// Entries for which he also sent something else, so that the judge had a choice.
    pub doubled: Vec<String>,
    /// His salts, and his commitments, that could not be compared with what he sent.
    pub unchecked_salts: usize,
    pub unchecked_commitments: usize,
    pub commitments: usize,
}
