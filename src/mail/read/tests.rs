//! Attributions in many languages, in every position, wrapped at every word.

use super::incoming::Incoming;
use super::rtf;
use crate::engine::{AnyRules, registry};
use crate::notation::{Dialect, MARKER, MailTexts, Reply};

/// `@` stands for the judge's address.
const ATTRIBUTIONS: &[&str] = &[
    "On Sun, 3 May 2026 at 10:00, Galloper <@> wrote:",
    "On Sun, May 3, 2026, 10:00\u{202f}AM Galloper <@> wrote:",
    "On 5/3/26 10:00 AM, Galloper wrote:",
    "At 10:00 AM 5/3/2026, you wrote:",
    "Galloper <@> wrote on 03/05/2026 10:00:00:",
    "Galloper <@> writes:",
    "Quoting Galloper <@>:",
    "Galloper wrote:",
    "On Sunday morning, the judge wrote:",
    "From: Galloper <@>",
    "From: Galloper\nSent: Sunday",
    "-- Original Message --",
    "________________________________________",
    "2026-05-03 10:00 GMT+01:00 Galloper <@>:",
    "Am So., 3. Mai 2026 um 10:00 Uhr schrieb Galloper <@>:",
    "Galloper <@> hat am 03.05.2026 10:00 CEST geschrieben:",
    "Le dim. 3 mai 2026 à 10:00, Galloper <@> a écrit\u{a0}:",
    "El dom, 3 may 2026 a las 10:00, Galloper (<@>) escribió:",
    "Il giorno dom 3 mag 2026 alle ore 10:00 Galloper <@> ha scritto:",
    "Em dom., 3 de mai. de 2026 às 10:00, Galloper <@> escreveu:",
    "Op zo 3 mei 2026 om 10:00 schreef Galloper <@>:",
    "Den sön 3 maj 2026 kl 10:00 skrev Galloper <@>:",
    "su 3.5.2026 klo 10.00 Galloper (@) kirjoitti:",
    "niedz., 3 maj 2026 o 10:00 Galloper <@> napisał(a):",
    "ne 3. 5. 2026 v 10:00 odesílatel Galloper <@> napsal:",
    "Galloper <@> ezt írta (időpont: 2026. máj. 3., V, 10:00):",
    "2026. 05. 03. 10:00 keltezéssel, Galloper írta:",
    "Galloper <@>, 3 May 2026 Paz, 10:00 tarihinde şunu yazdı:",
    "вс, 3 мая 2026 г. в 10:00, Galloper <@>:",
    "Воскресенье, 3 мая 2026, 10:00 +03:00 от Galloper <@>:",
    "Στις Κυρ 3 Μαΐ 2026 στις 10:00 π.μ., ο/η Galloper <@> έγραψε:",
    "\u{202b}בתאריך יום א׳, 3 במאי 2026 ב-10:00 מאת \u{202a}Galloper\u{202c}\u{200f} <@>:\u{202c}",
    "في الأحد، ٣ مايو ٢٠٢٦ ١٠:٠٠ ص Galloper <@> كتب:",
    "रवि, 3 मई 2026, 10:00 am को Galloper <@> ने लिखा:",
    "ในวันที่ อา. 3 พ.ค. 2026 เวลา 10:00 Galloper <@> เขียนว่า:",
    "Vào CN, 3 thg 5, 2026 vào lúc 10:00 Galloper <@> đã viết:",
    "2026年5月3日(日) 10:00 Galloper <@>:",
    "Galloper さんは書きました:",
    "Galloper <@> 于2026年5月3日周日 10:00写道：",
    "2026년 5월 3일 (일) 오전 10:00, Galloper <@>님이 작성:",
    // Welsh, Basque and Swahili are in no list of words.
    "Ar Sul, 3 Mai 2026 am 10:00, ysgrifennodd Galloper <@>:",
    "2026/05/03 10:00(e)an, Galloper igorleak idatzi zuen:",
    "Tarehe 3 Mei 2026 saa 10:00 Galloper <@> aliandika:",
];
const QUOTED: &str = "f7-f6\n\nresign\n";

fn texts(headers: &str, body: &str) -> MailTexts {
    Incoming::parse(format!("From: ann@club.test\n{headers}\n{body}").as_bytes(), None).texts.unwrap()
}

/// The commands, or what is asked.
fn outcome(texts: &MailTexts, dialect: &dyn Dialect) -> String {
    match Reply::read_first(texts, dialect) {
        Err(diagnostic) => format!("{}: {}", diagnostic.reason.key, diagnostic.source),
        Ok(reply) if reply.instructions.is_empty() => {
            format!("{}?", Reply::suggestion(texts, dialect).unwrap_or_default())
        }
        Ok(reply) => reply.instructions.iter().map(|one| one.command.to_string()).collect::<Vec<_>>().join("; "),
    }
}

fn read(body: &str) -> String {
    outcome(&texts("", body), &AnyRules)
}

/// Whole, and broken in two wherever a program could break it.
fn wrappings() -> Vec<String> {
    let mut all = Vec::new();
    for line in ATTRIBUTIONS.iter().map(|line| line.replace('@', "judge@club.test")) {
        let breaks = line.match_indices([' ', '<', '>']).map(|(at, mark)| at + usize::from(mark != ">"));
        let late = breaks.filter(|at| line[..*at].chars().count() >= 36);
        all.extend(late.map(|at| format!("{}\n{}", line[..at].trim_end(), &line[at..])));
        all.push(line);
    }
    all
}

#[test]
fn no_attribution_is_read_and_nothing_that_it_introduces() {
    let marked: String = QUOTED.lines().map(|line| format!("> {line}\n")).collect();
    // Talk as long as this would run on into the next line.
    let talk = "say I have been thinking for a long time about what you did on the left";
    for attribution in wrappings() {
        for (body, wanted) in [
            (format!("c2-c4\n\n{attribution}\n\n{marked}"), "c2-c4"),
            (format!("c2-c4\n{attribution}\n{QUOTED}"), "c2-c4"),
            (format!("{attribution}\n{marked}\nc2-c4\n"), "c2-c4"),
            (format!("{attribution}\n> f7-f6\nc2-c4\n> resign\nd2-d4"), "c2-c4; d2-d4"),
            (format!("{talk}\n{attribution}\n{marked}"), talk),
            (format!("{attribution}\n\n{QUOTED}"), "f7-f6?"),
        ] {
            assert_eq!(read(&body), wanted, "{body}");
        }
        for rules in registry::judged() {
            assert_eq!(
                outcome(&texts("", &format!("board\n{attribution}\n{QUOTED}")), rules),
                "board",
                "{attribution}"
            );
        }
    }
}

#[test]
fn a_players_own_words_are_not_taken_for_an_attribution() {
    for above in [
        "Here is my move:",
        "My move for 3 May 2026:",
        "As I wrote to Bob only the other day, this should settle it:",
        "--- my move ---",
        "-----------",
        "From: the heart\nTo: victory",
        "Ann\nEmail: ann@club.test\nTel: 555 0100",
        "Sent from my iPhone",
    ] {
        assert_eq!(read(&format!("{above}\nc2-c4\n")), "c2-c4", "{above}");
    }
    for talk in ["say Sent from my tent", "say at 10:00 on 3 May 2026 you wrote:", "accept the -- original -- plan"] {
        assert_eq!(read(&format!("{talk}\nc2-c4")), format!("{talk}; c2-c4"));
    }
    assert!(read("Van: ahaed 4\nData: hold").contains("unknown_step"));
    let block = "From: Galloper <judge@club.test>\nSent: 3 May 2026 10:00\nTo: Ann\n\nresign";
    assert_eq!(read(&format!("Van: ahead 4\nRear: hold\n{block}")), "Van: ahead 4; Rear: hold");
}

#[test]
fn a_block_of_headers_is_known_in_a_language_that_is_in_no_list() {
    let block = "Oddi wrth: Galloper <judge@club.test>\nAnfonwyd: 03 Mai 2026 10:00\nAt: Ann\nPwnc: Your move";
    for block in [block.to_owned(), block.replace('\n', "\n\n"), format!("*{}", block.replace(": ", ":* "))] {
        assert_eq!(read(&format!("c2-c4\n{block}\n\n{QUOTED}")), "c2-c4", "{block}");
    }
}

#[test]
fn an_order_that_may_be_quoted_is_asked_about() {
    let letter = format!("*** {MARKER} ***\n\nIt is your move.\n");
    assert_eq!(read(&format!("c2-c4{letter}")), "c2-c4");
    assert_eq!(read(&format!("{letter}\nc2-c4")), "reading.maybe_quoted: c2-c4");
    assert_eq!(read(&format!("say hello\n{letter}\nc2-c4")), "reading.maybe_quoted: c2-c4");
    assert_eq!(read(&format!("> *** {MARKER} ***\n> It is your move.\n> c2-c4")), "c2-c4?");
    assert_eq!(read("Hello\n--\nc2-c4"), "c2-c4?");

    let long = "> I have been thinking for a long time, and it seems to me that you should";
    assert_eq!(read(&format!("c2-c4\n\n{long}\nresign\n> at once.")), "reading.maybe_quoted: resign");
    assert_eq!(read(&format!("c2-c4\n\n{long}\nj6-j8\", or\n> hold.")), "c2-c4");
    assert_eq!(read(&format!("{long}\n\nresign\n\n> at once.")), "resign");
}

#[test]
fn a_keyboard_is_undone_in_orders_but_not_in_talk() {
    for typed in
        ["Ｃ２－Ｃ４", "с2-с4", "c٢-c٤", "*c2-c4*", "**c2-c4**", "c2\u{27a1}\u{fe0f}c4", "c2-c4…", "c2-c4\u{fffc}"]
    {
        assert_eq!(read(typed), "c2-c4", "{typed}");
    }
    assert_eq!(read("с3хс4"), "c3xc4");
    assert_eq!(read("accept Ура， １２"), "accept Ура， １２");
}

#[test]
fn a_subject_is_obeyed_only_if_it_was_written_for_this_mail() {
    const TOKEN: &str = "kqm472-3-0a1b2c3d4e5f";
    let to_judge = format!("In-Reply-To: <{TOKEN}.1@club.test>\n");
    let to_himself = format!("In-Reply-To: <1@ann.test>\nReferences: <{TOKEN}.1@club.test> <1@ann.test>\n");
    for (subject, ids, wanted) in [
        ("c2-c4", "", "c2-c4"),
        ("Ajax: ahead 4", "", "Ajax: ahead 4"),
        ("[EXTERNAL] c2-c4", "", "c2-c4"),
        ("Re: c2-c4", &to_judge, "c2-c4"),
        ("回复：Re[2]: c2-c4 [TOKEN]", &to_judge, "c2-c4"),
        ("Re: Your move [TOKEN] c2-c4", &to_judge, "c2-c4"),
        ("RE : c2-c4 [TOKEN]", "In-Reply-To: <rewritten@provider.test>\n", "c2-c4"),
        ("Re: Your move [TOKEN]", &to_judge, "?"),
        ("Re: resign [TOKEN]", &to_himself, "resign?"),
        ("Re: draw [TOKEN]", "In-Reply-To: <1@ann.test>\n", "draw?"),
        ("AW: help", "In-Reply-To: <1@bob.test>\n", "help?"),
        ("Fwd: resign", "", "resign?"),
    ] {
        let headers = format!("Message-ID: <2@ann.test>\nSubject: {}\n{ids}", subject.replace("TOKEN", TOKEN));
        assert_eq!(outcome(&texts(&headers, "Thanks!"), &AnyRules), wanted, "{headers}");
    }
    assert_eq!(outcome(&texts("Subject: Re: c2-c4\n", ""), &AnyRules), "c2-c4");
    assert_eq!(outcome(&texts("Subject: c2-c4\n", "say good luck"), &AnyRules), "reading.two_places: c2-c4");
}

#[test]
fn a_forwarded_reply_is_not_the_writers_own() {
    let forward = "<div class=gmail_quote><div class=gmail_attr>---------- Forwarded message ---------<br>\
        From: Bob &lt;bob@club.test&gt;<br></div><div>resign</div><blockquote>f7-f6</blockquote></div>";
    for quoted in [forward, "<div style='border-left: 2px solid #ccc'>resign</div>"] {
        assert_eq!(outcome(&texts("Content-Type: text/html\n", &format!("board{quoted}")), &AnyRules), "board");
    }
}

#[test]
fn a_winmail_body_that_lies_about_its_size_is_refused() {
    for (size, form) in [(u32::MAX, b"LZFu"), (99, b"LZFu"), (99, b"MELA")] {
        let packed = [12_u32.to_le_bytes(), size.to_le_bytes(), *form, [1; 4]].concat();
        assert!(rtf::unpack(&packed).is_err() && rtf::unpack(&packed[..9]).is_err());
    }
}
