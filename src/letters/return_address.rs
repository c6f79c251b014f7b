//! Where a letter's buttons send their mail.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::notation::Address;

/// All but the unreserved characters of RFC 3986.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const ESCAPED_IN_ADDRESS: &AsciiSet = &ESCAPED.remove(b'@');

pub struct ReturnAddress<'a> {
    pub judge: &'a Address,
    /// What ends the letter's subject, with a space before each code. A button's mail is no reply, and so has
    /// them nowhere else.
    pub codes: String,
}

impl ReturnAddress<'_> {
    /// A `mailto:` link (RFC 6068) that fills in this reply.
    pub fn link(&self, reply: &str) -> String {
        self.mailto("Galloper", &reply.replace('\n', "\r\n"))
    }

    /// For `List-Unsubscribe` (RFC 2369).
    pub fn unsubscribe_link(&self) -> String {
        self.mailto("unsubscribe", "unsubscribe")
    }

    fn mailto(&self, subject: &str, body: &str) -> String {
        let subject = format!("{subject}{}", self.codes);
        format!(
            "mailto:{}?subject={}&body={}",
            utf8_percent_encode(self.judge.as_str(), ESCAPED_IN_ADDRESS),
            utf8_percent_encode(&subject, ESCAPED),
            utf8_percent_encode(body, ESCAPED),
        )
    }
}
