//! The hashes by which a judge knows a mail that it has handled. Both are stored, so neither form may change,
//! and neither depends on what the reader makes of the mail.

use mail_parser::{HeaderValue, Message};
use sha2::{Digest as _, Sha256};

use super::mime::{self, Part};
use crate::dice::Digest;

const FORMAT: &str = "galloper/1 mail identity";

/// Names one delivery, by the hash of its bytes and the mailbox's own name for it. That name tells apart two
/// like mails that have no Message-ID.
pub fn delivery_key(hash: Digest, name: Option<&str>) -> Digest {
    match name {
        Some(name) => Digest::of(format!("{hash} Some({name:?})")),
        None => Digest::of(format!("{hash} None")),
    }
}

/// The same for every delivery of one mail, whatever route each took. `None` if it has no Message-ID.
///
/// It is the SHA-256 of these fields. A number is eight bytes, the highest first; any other field has its
/// length in bytes before it, as such a number.
///
/// 1. `galloper/1 mail identity`
/// 2. The Message-ID, without its angle brackets.
/// 3. The first address in `From`, in lower case.
/// 4. The decoded subject, with one space between its words.
/// 5. The number of IDs in `In-Reply-To`, and each; then the same for `References`.
/// 6. The number of parts that hold no others, and for each its media type, its file name and its content.
///
/// The content is without its transfer encoding, and is empty if it is damaged. That of a `text/` part is also
/// without carriage returns and white space at its end, which servers change. A mail that is past the limits on
/// parts has none.
///
/// The contents count because a forger may borrow a Message-ID. He must not make the real mail look like a repeat.
pub fn identity(raw: &[u8]) -> Option<Digest> {
    let raw = mime::without_preamble(raw);
    identity_of_parts(&mime::headers(raw)?, Part::of_mail(raw).ok().as_ref())
}

/// [`identity`], of a mail that has been cut up already.
pub fn identity_of_parts(headers: &Message, mail: Option<&Part>) -> Option<Digest> {
    let sender = headers.from().and_then(|from| from.first()?.address()).unwrap_or_default();
    let subject: Vec<_> = headers.subject().unwrap_or_default().split_whitespace().collect();
    let mut fields = Fields::default();
    fields.add(FORMAT);
    fields.add(headers.message_id().filter(|id| !id.is_empty())?);
    fields.add(sender.trim().to_ascii_lowercase());
    fields.add(subject.join(" "));
    fields.add_ids(headers.in_reply_to());
    fields.add_ids(headers.references());

    let mut parts = mail.map(Part::all).unwrap_or_default();
    parts.retain(|part| part.children.is_empty());
    fields.add_number(parts.len());
    for part in parts {
        fields.add(&part.kind);
        fields.add(part.name.as_deref().unwrap_or_default());
        match part.bytes() {
            Ok(_) if part.is_cut_short => fields.add(""),
            Ok(text) if part.kind.starts_with("text/") => fields.add_without_returns(text.trim_ascii_end()),
            Ok(bytes) => fields.add(bytes),
            Err(_) => fields.add(""),
        }
    }
    Some(Digest(fields.0.finalize().into()))
}

#[derive(Default)]
struct Fields(Sha256);

impl Fields {
    fn add_number(&mut self, number: usize) {
        self.0.update((number as u64).to_be_bytes());
    }

    fn add(&mut self, field: impl AsRef<[u8]>) {
        self.add_number(field.as_ref().len());
        self.0.update(field);
    }

    fn add_ids(&mut self, header: &HeaderValue) {
        let ids = header.as_text_list().unwrap_or_default();
        self.add_number(ids.len());
        for id in ids {
            self.add(id.as_bytes());
        }
    }

    /// Piece by piece, for the text may be very long.
    fn add_without_returns(&mut self, text: &[u8]) {
        let pieces = || text.split(|byte| *byte == b'\r');
        self.add_number(pieces().map(<[u8]>::len).sum());
        for piece in pieces() {
            self.0.update(piece);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAIL: &str = "From: Ann <Ann@club.test>\nMessage-ID: <2@club.test>\nSubject: Re: Your move\n\
        In-Reply-To: <1@club.test>\nReferences: <0@club.test> <1@club.test>\n\
        Content-Type: multipart/mixed; boundary=b\n\n--b\n\nc2-c4\nsay hello\n\n\
        --b\nContent-Type: image/png; name=map.png\nContent-Transfer-Encoding: base64\n\nUE5H\n--b--\n";

    /// The expected hashes were worked out from the documented forms, by another program.
    #[test]
    fn the_stored_forms_never_change() {
        assert_eq!(
            identity(MAIL.as_bytes()).unwrap().to_string(),
            "6bb0868f8f694ccad1835b764af6682d4035791b8259d0d45d5ba5d7d998a742"
        );
        let hash = Digest::of("a mail");
        assert_eq!(
            delivery_key(hash, None).to_string(),
            "ce2e0ad852eba4ffeb5f20a0470cf54c11fcfc53ccb1ca387faa60876c8711ff"
        );
        assert_eq!(
            delivery_key(hash, Some(r"1.ann's\057pi")).to_string(),
            "4bdf459f5f14c05bc8ddcd8e63f972270c4d4a0688ed18878ea3c00bbae48e28"
        );
    }

    #[test]
    fn the_route_does_not_change_an_identity() {
        for other in [
            format!("Received: by mx2.club.test\nX-Spam-Score: 0\n{MAIL}"),
            MAIL.replace('\n', "\r\n"),
            MAIL.replace("Your move", "Your\n move"),
            MAIL.replace("--b", "--c").replace("boundary=b", "boundary=c"),
            MAIL.replace("\n\nc2-c4", "\nContent-Transfer-Encoding: quoted-printable\n\nc2=2Dc4"),
        ] {
            assert_eq!(identity(other.as_bytes()), identity(MAIL.as_bytes()), "{other}");
        }
    }

    #[test]
    fn all_that_the_writer_chose_changes_an_identity() {
        for (old, new) in [
            ("<2@", "<3@"),
            ("Ann@", "bob@"),
            ("Your move", "resign"),
            ("To: <1@", "To: <4@"),
            ("<0@", "<5@"),
            ("c2-c4", "c2-c3"),
            ("map.png", "plan.png"),
            ("UE5H", "R0lG"),
        ] {
            assert_ne!(identity(MAIL.replace(old, new).as_bytes()), identity(MAIL.as_bytes()), "{new}");
        }
        assert_eq!(identity(MAIL.replace("Message-ID", "X-ID").as_bytes()), None);
    }
}
