//! What a mail's headers say of its writer's time zone, and of who else has it.

use crate::mail::mime;
use crate::notation::Address;

/// Minutes east of Greenwich, by a mail's date.
pub fn offset(raw: &[u8]) -> Option<i32> {
    let date = *mime::headers(raw)?.date().filter(|date| date.is_valid())?;
    Some((i32::from(date.tz_hour) * 60 + i32::from(date.tz_minute)) * if date.tz_before_gmt { -1 } else { 1 })
}

/// Whether a mail's `To` or `Cc` has anybody but these. One that cannot be read is somebody.
pub fn is_copied(raw: &[u8], expected: [&Address; 2]) -> bool {
    let Some(message) = mime::headers(raw) else { return false };
    let lists = message.all_to().chain(message.all_cc());
    let is_expected = |reader: Address| expected.iter().any(|it| it.same_mailbox(&reader));
    lists
        .flat_map(|list| list.iter())
        .filter_map(|reader| reader.address())
        .any(|it| !it.trim().parse().is_ok_and(is_expected))
}
