//! What mail programs put below the writer's words.

/// How phones begin their signatures. Some glue it to the last word.
const OPENINGS: &[&str] = &[
    "Sent from ",
    "Sent via ",
    "Sent with ",
    "Get Outlook for ",
    "Von meinem",
    "Von Samsung",
    "Gesendet von ",
    "Gesendet mit ",
    "Envoyé de",
    "Envoyé avec ",
    "Enviado de",
    "Enviado do ",
    "Enviat des ",
    "Inviato da",
    "Verzonden vanaf ",
    "Verstuurd vanaf ",
    "Skickat från ",
    "Sendt fra ",
    "Lähetetty ",
    "Wysłano z",
    "Wysłane z",
    "Odesláno z",
    "Trimis de pe ",
    "Отправлено с",
    "Отправлено из",
    "Надіслано з",
    "Στάλθηκε από",
    "Dikirim dari ",
    "Galaxy cihaz",
    "Galaxy'imden",
    "Galaxyから",
    "Galaxy から",
    "Galaxy에서",
    "내 Galaxy",
    "发自我的",
    "从我的",
    "從我的",
    "تم الإرسال من",
    "مُرسل من",
    "נשלח מ",
];
const MAKES: [&str; 8] = ["Galaxy", "Samsung", "iPhone", "iPad", "Android", "Outlook", "Huawei", "Yahoo"];

/// The line, less a phone's signature at its end.
pub fn unsigned(line: &str) -> &str {
    const LONGEST: usize = 160;
    let from = line.floor_char_boundary(line.len().saturating_sub(LONGEST));
    let starts = OPENINGS.iter().filter_map(|opening| Some(from + line[from..].find(opening)?));
    // "say Sent from my tent" is talk.
    let is_signature = |at: &usize| {
        let (before, after) = line.split_at(*at);
        before.trim().is_empty() || after.starts_with("Sent from my ") && !before.ends_with(' ') || has_make(after)
    };
    &line[..starts.filter(is_signature).min().unwrap_or(line.len())]
}

pub fn has_make(text: &str) -> bool {
    MAKES.iter().any(|make| text.contains(make))
}

/// `-- `, which may have lost its space or been escaped by PGP; or PGP's own signature.
pub fn begins_block(line: &str) -> bool {
    matches!(line.trim(), "--" | "- --" | "-----BEGIN PGP SIGNATURE-----" | "-----BEGIN PGP PUBLIC KEY BLOCK-----")
}
