//! What is left of a mail as the writer's own, for a game in prose and for the search for commands.

use proptest::collection::vec;
use proptest::sample::select;
use proptest::{prop_assert, proptest};

use crate::engine::AnyRules;
use crate::mail::Incoming;
use crate::notation::{END_MARKER, MARKER, MailTexts, Reply, text};

const FROM: &str = "From: Ann Example <ann@club.test>\n";
const JUDGES: &str = "On Tue, 2026-12-29 at 04:14 +0000, Galloper wrote:";
const HEADERS: &str =
    "From: Ann Example <ann@club.test>\nSent: 03 May 2026 10:00\nTo: Galloper <judge@club.test>\nSubject: Re: game";
const TABLE: &str = "  SUBJECT:\n  Re: game\n\n  DATE:\n  2026-12-29 04:01\n\n  FROM:\n  Ann <a@club.test>";
const SIGNATURES: &[&str] = &[
    "Ann Example\nSecretary, Wessex Wargamers\nTel. 01234 567890\n\"Hold the line!\"",
    "-- \nAnn Example\nSecretary, Wessex Wargamers\nTel. 01234 567890",
    "---\nAnn Example\n+44 (0)20 7946 0958",
    "Kind regards,\n\nAnn\n\nAnn Example\n\nHead of sales and marketing\nAcme Ltd\nT: 020 7946 0958 | M: 07700 900123\nwww.acme.test",
    "Ann Example | Acme Ltd | 07700 900123 | ann@acme.test",
    "Cheers,\nAnn\n(555) 123-4567",
    "Ann\n555 123 4567",
    "Ann, 0123 456789",
    "*Ann Example*\n12 High Street\nWinchester\nSO23 9AB\nEngland",
    "Ann Example\n1600 Oak Avenue, Apt. 4\nSpringfield, IL 62704",
    "Mit freundlichen Grüßen\nAnn Example\nHauptstraße 5\n10115 Berlin\nTelefon: 030 / 123456",
    "Cordialement,\nAnn Example\n12 rue de la Paix\n75002 Paris\nTél. : 01 23 45 67 89",
    "Ann Example\nBahnhofstrasse 12\n8001 Zürich",
    "Dr A. Example\nDepartment of History\nEmail: a.example@college.test\nPhone: +1 555 123 4567 ext. 12",
    "Ann Example\nann@club.test",
    "Ann Example\nMobile: 07700 900123 (evenings only)",
    "Regards,\nJo Bloggs\n12 High Street, Winchester",
    "Jo Bloggs\nWessex Wargamers\n01234 567890",
    "~~~~~~~~~~\nAnn Example\nPO Box 12, Sydney NSW 2000\n0412 345 678\n~~~~~~~~~~",
    "--\nAnn\nRing me on 01234 567890 after six",
    "Tel 2345 6789",
    "Ann Example\nWessex Wargamers - we meet on Tuesdays\nTel. 01234 567890\nSkype: ann.example",
    "Ann Example\nP: 02 9876 5432\nA: Level 3, 10 George St, Sydney NSW 2000\nhttps://acme.test/about/team",
    "Ann Example (she/her)\nRose Cottage, Mill Lane\nStoke-on-Trent ST4 2AB",
    "Ann Example | Head of sales\ncall or text 07700 900123",
];
const WARNINGS: &[&str] = &[
    "You don't often get email from ann@club.test. Learn why this is important<https://aka.ms/LearnAboutSenderIdentification>",
    "[You don't often get email from ann@club.test. Learn why this is\nimportant at https://aka.ms/LearnAboutSenderIdentification ]",
    "CAUTION: This email originated from outside of the organization. Do not\nclick links or open attachments unless you recognize the sender and know\nthe content is safe.",
    "CAUTION: External email.\nDo not click links or open attachments unless you trust them.",
    "WARNING:\nThis message came from outside Acme.",
    "[EXTERNAL]",
    "[CAUTION: Non-Acme Email]",
    "*** EXTERNAL EMAIL ***",
    "External Email - Use Caution\n________________________________",
    "ACHTUNG: Diese E-Mail stammt von einem externen Absender. Klicken Sie nicht auf Links.",
    "ZjQcmQRYFpfptBannerStart\nThis Message Is From an External Sender\nReport Suspicious\nZjQcmQRYFpfptBannerEnd",
];
const FOOTERS: &[&str] = &[
    "This e-mail is confidential and may be privileged. We do not\naccept liability for it. If you are not the intended recipient, please\nstop.",
    "________________________________\n\nCONFIDENTIALITY NOTICE\nThe contents of this email are confidential. If you have received it in error, notify us.\n\nAny attachments are opened at your own risk, and we monitor all mail.",
    "Acme Ltd is registered in England and Wales, number 1234567.\nRegistered office: 1 High Street, London EC1A 1BB",
    "Please consider the environment before printing this email.",
    "-- \nThis email has been checked for viruses by Avast antivirus software.\nwww.avast.com",
    "Privileged or confidential matter may be contained in this email, which is for the addressee alone.",
    "Sent from my iPhone",
];

fn letter(mark: &str) -> String {
    [&format!("*** {MARKER} ***"), "", "Your orders are awaited.", "", &format!("*** {END_MARKER} ***")]
        .map(|line| format!("{mark}{line}\n"))
        .concat()
}

fn texts(mail: &str) -> Result<MailTexts, String> {
    Incoming::parse(format!("{FROM}{mail}").as_bytes(), None).texts.map_err(|reason| reason.key.to_string())
}

/// Or why it is refused.
fn prose_of(mail: &str) -> String {
    match texts(mail) {
        Ok(MailTexts { doubtful_prose: Some(line), .. }) => format!("{line}?"),
        Ok(texts) => format!("{}\n{}", texts.prose, texts.signature).trim().to_owned(),
        Err(key) => key,
    }
}

fn prose(body: &str) -> String {
    prose_of(&format!("\n{body}"))
}

fn commands(body: &str) -> String {
    let read = |texts: MailTexts| match Reply::read_first(&texts, &AnyRules) {
        Ok(reply) => reply.instructions.iter().map(|one| one.command.to_string()).collect::<Vec<_>>().join("; "),
        Err(diagnostic) => format!("{}?", diagnostic.source),
    };
    texts(&format!("\n{body}")).map_or_else(|key| key, read)
}

/// Shows every case that fails, and not only the first.
#[track_caller]
fn assert_all(read: impl Fn(&str) -> String, cases: impl IntoIterator<Item = (String, impl AsRef<str>)>) {
    let mut faults = Vec::new();
    for (mail, wanted) in cases {
        let found = read(&mail);
        if text::one_line(&found) != text::one_line(wanted.as_ref()) {
            faults.push(format!("{mail:?}\n  gave {found:?}"));
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults[..faults.len().min(12)].join("\n"));
}

#[test]
fn nothing_is_lost_but_the_quotation() {
    const ORDERS: &str = "From: Marshal Ney\nDate: 16 June 1815, 10:30\nTo: Reille\n\nOn Monday, Soult wrote:\n\
        hold Left>right\n--\nSent from my tent at Frasnes\n__________\n*resign*\nAttack at 14:00 if the odds are\n> 2:1";
    let attribution = "On Fri, 25 Dec 2026 at 10:00, Galloper <\njudge@club.test> wrote:";
    let block = "From: Galloper <judge@club.test>\nSent: 25 December 2026 10:00\nTo: ann@club.test\nSubject: Orders";
    let mails = [
        ORDERS.to_owned(),
        format!("{ORDERS}\n\n{attribution}\n\n{}", letter("> ")),
        format!("{ORDERS}\n{attribution}\n{}", letter("G> ")),
        format!("{ORDERS}\n{attribution}\n{}", letter(" |")),
        format!("{ORDERS}\n\n________________________________\n{HEADERS}\n\nroll d6 my last attack"),
        format!("{ORDERS}\n\n________________________________\n{block}\n\n{}\n\n{}", WARNINGS[2], letter("")),
        format!("{ORDERS}\n{block}\n\n{}", letter("")),
        format!("{ORDERS}\n\nAnn <ann@club.test> wrote:\n> my last orders"),
        format!("-----Original Message-----\n{block}\n\n{}\n{ORDERS}", letter("")),
    ];
    assert_all(prose, mails.map(|mail| (mail, ORDERS)));
    assert_eq!(prose(&format!("{attribution}\n{}\nMarch.\n> Your orders\nHalt.", letter("> "))), "March.\n\nHalt.");
    assert_eq!(
        prose_of("Content-Type: text/html\n\n<ol><li>March<li>If 1 fails, halt</ol>"),
        "1. March\n2. If 1 fails, halt"
    );
}

#[test]
fn a_word_that_is_glued_to_an_attribution_is_kept_wherever_the_line_is_broken() {
    let mut cases = Vec::new();
    for (attribution, mark) in [
        (JUDGES, "> "),
        ("On 12/29/26 03:53, Ann Example wrote:", "> "),
        ("On Sun, 3 May 2026 at 10:00, Galloper <judge@club.test> wrote:", ""),
        ("Am Dienstag, dem 29.12.2026 um 04:14 +0000 schrieb Galloper:", "> "),
        ("Le mardi 29 décembre 2026 à 04:14 +0000, Galloper a écrit :", "> "),
        ("В Вт, 29/12/2026 в 04:14 +0000, Galloper пишет:", "> "),
        ("\"Galloper\" <judge@club.test> writes:", "> "),
        ("-----Original Message-----\nFrom: Galloper <judge@club.test>\nTo: ann@club.test\n", ""),
        ("From: Galloper <judge@club.test>\nSent: 3 May 2026 10:00\nTo: ann@club.test\n", ""),
    ] {
        for length in (0..70).step_by(3) {
            let typed = format!("Guard to 1204.\nThe horse {} go by i3 j3 k3", "x".repeat(length));
            let options =
                textwrap::Options::new(71).break_words(false).wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
            let options = options.word_separator(textwrap::WordSeparator::AsciiSpace);
            let glued = format!("{typed}{attribution}");
            let glued = if attribution.starts_with("From") { glued } else { textwrap::fill(&glued, options) };
            cases.push((format!("{glued}\n{}", letter(mark)), typed));
        }
    }
    assert_all(prose, cases.clone());
    assert_all(|mail| texts(&format!("\n{mail}")).unwrap().body, cases);
    assert_eq!(prose(&format!("Guard to 1204\nGalloper <judge@club.test> writes:\n{}", letter("> "))), "Guard to 1204");
    assert_eq!(prose(&format!("March. {JUDGES}\n{}", letter("> "))), "March.");
}

#[test]
fn words_that_are_glued_to_an_attribution_of_no_known_start_are_refused() {
    let glued = |typed| format!("{typed}tis 2026-12-29 klockan 04:14 +0000 skrev Galloper:\n{}", letter("> "));
    let typed = ["deploy horse c7\narcher i3 j3 k3", "roll d6 attack", "hold the old bridge"];
    assert_all(prose, typed.map(|typed| (glued(typed), "reading.glued")));
    assert_eq!(prose(&glued("March.\n")), "March.");
    assert_eq!(prose(&format!("March.\n\nOn Sunday morning, the judge wrote:\n{}", letter("> "))), "March.");
}

#[test]
fn the_writers_own_earlier_mail_is_never_done_again() {
    let on = "On 03/05/2026, 10:00, \"Ann\" <ann@club.test> wrote:";
    let (new, old) = ("roll d6 rally", "roll d8 mill");
    let asked = "roll d8 mill?";
    let marked = letter("> ");
    assert_all(
        prose,
        [
            (format!("{new}\n\n{HEADERS}\n\n{old}\n\n{JUDGES}\n{marked}\n-- \nAnn\nHold on."), new),
            (format!("{new}\n\n{HEADERS}\n\n{JUDGES}\n{marked}\n{old}"), asked),
            (format!("{new}\n\n{HEADERS}\n\n{marked}\n{old}"), asked),
            (format!("Hi Bob,\n\n{HEADERS}\n\n{old}\n\n{new}"), asked),
            (format!("My roll is below.\n\n{HEADERS}\n\n{old}\n\n{new}"), asked),
            (format!("{new}\n\nFrom: Ann Example\nSent: 3 May 2026 10:00\nTo: Galloper\n\n{old}"), new),
            (format!("{new}\n\n{on}\n\n    {old}\n"), new),
            (format!("{on}\n\n    {old}\n\n{new}"), new),
            (format!("{new}\n\n{on}\n\n    Well.\n\n{old}"), asked),
            (format!("{new}\n\n{on}\n\n{old}"), asked),
            (format!("{new}\n\n{on}\n{old}\n\n{JUDGES}\n{}", letter("")), asked),
            (format!("{on}\n\n{old}"), asked),
            (format!("{JUDGES}\n\n{new}"), new),
            (format!("{new}\n\nAnn wrote:\n{old}"), asked),
            (format!("{new}\n\n-------- Original Message --------\n\n{old}"), asked),
            (format!("{new}\n\nOn 12/29/26 03:57, Ann Example wrote:\n> {old}\n>\n> {JUDGES}\n{}", letter(">> ")), new),
            (format!("{new}\n\n---- Original Message ----\n\n{TABLE}\n\n{old}"), new),
            (
                format!(
                    "{new}\n\n---- Original Message ----\n\n{}\n\n{}",
                    TABLE.replace("Ann", "Galloper"),
                    letter("")
                ),
                new,
            ),
            (format!("Rally the guard   {on}      {old}"), asked),
            (format!("{new}\n\n> {on}\n>\n> {old}"), new),
            (format!("{new}\n\n{on}\n| {old}"), new),
            (format!("Hello.\n{}", letter("").replace("Your", &format!("{old}\n\nYour"))), asked),
        ],
    );
    assert_all(
        commands,
        [
            (format!("c2-c4\n\n{HEADERS}\n\nh2-h4\n\n{JUDGES}\n{marked}"), "c2-c4"),
            (format!("c2-c4\n\n{HEADERS}\n\n{JUDGES}\n{marked}\nh2-h4"), "h2-h4?"),
            (format!("c2-c4\n\n{on}\n\n    h2-h4\n\nd2-d4"), "d2-d4?"),
            (format!("{on}\n\nh2-h4\nc2-c4"), ""),
        ],
    );
    assert_eq!(texts(&format!("Subject: c2-c4\n\n{on}\n\nh2-h4")).unwrap().body, "");
}

#[test]
fn a_providers_warning_and_a_firms_footer_are_not_the_writers() {
    let mut cases = Vec::new();
    for typed in ["record", "roll d6 attack", "Guard to 1204."] {
        cases.extend(WARNINGS.iter().flat_map(|it| ["\n", "\n\n"].map(|gap| (format!("{it}{gap}{typed}"), typed))));
        cases.extend(FOOTERS.iter().map(|it| (format!("{typed}\n\n{it}"), typed)));
        cases.extend(FOOTERS.iter().map(|it| (format!("{typed}\n\n{JUDGES}\n{}\n{it}", letter("> ")), typed)));
        cases.push((format!("[EXTERNAL] {typed}"), typed));
        cases.push((format!("{typed}\n{}\n\n{typed}", WARNINGS[WARNINGS.len() - 1]), typed));
    }
    assert_all(prose, cases.clone());
    assert_all(commands, cases.into_iter().filter(|(_, typed)| *typed == "record"));
}

#[test]
fn a_signature_on_the_line_of_a_roll_goes_too() {
    for signature in ["Cheers, Ann 07700 900456", "Ann, tel 01234 567890", "Regards, Ann Example +44 20 7946 0958"] {
        assert_eq!(prose(&format!("roll 2d6 attack on Orel. {signature}")), "roll 2d6 attack on Orel.");
    }
    let sentence = "I have moved. Ring me on 01234 567890";
    assert_eq!(prose(sentence), sentence);
}

#[test]
fn a_signature_goes_wherever_it_stands_and_a_postscript_stays() {
    let quotation = format!("{JUDGES}\n{}", letter("> "));
    let typed = "accept the quick brown fox jumps over the lazy dog while the band plays";
    let mut cases = Vec::new();
    for signature in SIGNATURES {
        cases.extend([
            format!("{typed}\n\n{signature}"),
            format!("{typed}\n\n{signature}\n\n{quotation}"),
            format!("{typed}\n\n{quotation}\n{signature}\n\n{}", FOOTERS[0]),
        ]);
    }
    cases.extend(SIGNATURES[..3].iter().map(|it| format!("{it}\n\n{quotation}\n{typed}")));
    cases.extend(SIGNATURES[..16].iter().map(|it| format!("{typed}\n{it}")));
    assert_all(prose, cases.iter().map(|mail| (mail.clone(), typed)));
    assert_all(commands, cases.into_iter().map(|mail| (mail, typed)));

    for (below, kept) in [
        ("PS Guard to 1204.", "PS Guard to 1204."),
        ("The guard goes to 1204.", "The guard goes to 1204."),
        ("roll d6 rally", "roll d6 rally"),
        ("P.S. roll d6 rally", "roll d6 rally"),
    ] {
        assert_all(prose, SIGNATURES.iter().map(|it| (format!("March.\n\n{it}\n\n{below}"), format!("March. {kept}"))));
    }
    assert_all(commands, SIGNATURES.iter().map(|it| (format!("c2-c4\n\n{it}\n\nPS d2-d4"), "c2-c4; d2-d4")));
}

#[test]
fn orders_and_notes_are_not_taken_for_any_of_those() {
    let own = [
        "1204",
        "0304 0405 0506",
        "0304-0405-0506",
        "01204 01305",
        "912 913 1014",
        "1204, 1305, 1406",
        "Mobile 1204 1305",
        "M: 1204 1305",
        "Tel Aviv 1204 1305",
        "+1 +2 1204 1305",
        "16.06.1815 0800-1200",
        "Grid 123456",
        "1204 Vitebsk Road\n1305 Orsha Road",
        "Hold Hougoumont",
        "FORM SQUARE",
        "Over",
        "Ring me on 01234 567890 if the file will not open.",
        "My new number is\n01234 567890",
        "https://files.test/turn3.vlog",
        "Side Blue: Bob bob@club.test,\nAnn ann@club.test",
        "Umpire: ann@club.test",
        "address work@ann.test",
        "CAUTION: enemy cavalry outside the town.",
        "Warning: a message from outside the fort is suspicious.",
        "Important: notify Ney that looting is prohibited.",
        "This message is confidential. Notify Ney.",
        "This message came from outside the walls.",
        "The partisan organization outside Minsk attacks.",
        "Your email came from outside the usual thread.",
        "+ Tel. 01234 567890",
        "9f0123456789ab6cd84c2a9c0f3a1e7b5d2c8e4f6a0b1c3d5e7f9a2b4c6d8e0f",
        "Sorry, I sent the last email in error. Please delete it, and do not disclose it.",
        "On 16 June 1815 at 10:30, Soult wrote:\nAttack.",
        "From: Ann\nTo: Reille\nDate: 16 June 1815\n\nAttack.",
    ];
    for (above, below) in [("", ""), ("My turn.\n\n", "\n\nThat is all."), ("My turn.\n", "")] {
        assert_all(prose, own.map(|text| format!("{above}{text}{below}")).map(|text| (text.clone(), text)));
    }
    for signature in [SIGNATURES[0], SIGNATURES[5], SIGNATURES[8]] {
        assert_all(prose, own.map(|text| (format!("My turn.\n{text}\n{signature}"), format!("My turn. {text}"))));
        assert_all(
            prose,
            own[..12].iter().map(|text| (format!("My turn.\n{signature}\n\n{text}"), format!("My turn. {text}"))),
        );
    }
}

#[test]
fn only_a_picture_among_his_own_words_is_his_file() {
    let files = |html: &str| {
        let picture = "Content-Type: image/png\nContent-ID: <p@a>\nContent-Disposition: inline; filename=p.png\n\nPNG";
        let mail = format!(
            "Content-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\n{html}\n--b\n{picture}\n--b--\n"
        );
        let texts = texts(&mail.replace("IMG", "img src='cid:p@a'")).unwrap();
        assert!(!texts.prose.contains("cid") && texts.prose.contains("roll d6 mill"), "{}", texts.prose);
        texts.attachments.len().to_string()
    };
    let headers = HEADERS.replace('<', "&lt;").replace('\n', "<br>");
    let cases = [
        ("<p><IMG></p>", "1"),
        ("<p>This one <IMG width=32 height=32> attacks.</p><p>It is the guard.</p>", "1"),
        ("<p><IMG></p><p>Ann Example<br>Tel. 01234 567890</p>", "1"),
        ("<p>Ann</p><IMG width=800 height=600>", "1"),
        ("<p><IMG></p><blockquote><IMG></blockquote>", "1"),
        ("<p>It is not shown.</p>", "1"),
        ("<p>Ann</p><IMG>", "0"),
        ("<p>Regards,</p><p>Ann Example<br>Acme Ltd<br><IMG style='width:200px;height:60px'></p>", "0"),
        ("<table><tr><td><IMG width=90 height=90><td><p>Ann Example<br>Tel. 01234 567890</table>", "0"),
        ("<div class=gmail_signature><IMG></div>", "0"),
        ("<p>-- <br>Wessex for ever!<br><IMG></p>", "0"),
        ("<blockquote><IMG></blockquote>", "0"),
        (&format!("<div id=divRplyFwdMsg>{headers}</div><p>My map:</p><IMG width=800 height=600>"), "0"),
    ];
    assert_all(files, cases.map(|(html, count)| (format!("<p>roll d6 mill</p>{html}"), count)));
}

#[test]
fn what_is_typed_into_the_signatures_element_is_kept() {
    let html = |inside: &str| format!("Content-Type: text/html\n\nMarch.<div class=gmail_signature>{inside}</div>");
    assert_all(
        prose_of,
        [
            (html("Ann Example<br>Life is short."), "March."),
            (html("And then halt.<br>Ann Example<br>01234 567890"), "March. And then halt."),
            (html("roll d6 rally<br>Ann Example"), "roll d6 rally?"),
        ],
    );
}

#[test]
fn a_card_is_a_file_only_if_it_is_somebody_elses() {
    let files = |name: &str| {
        let card = format!("Content-Type: application/octet-stream; name=a.vcf\n\nBEGIN:VCARD\nFN:{name}\nEND:VCARD");
        texts(&format!("Content-Type: multipart/mixed; boundary=b\n\n--b\n\nHello\n--b\n{card}\n--b--\n"))
            .unwrap()
            .attachments
            .len()
    };
    assert_eq!(["Ann Example", "Cy Other"].map(files), [0, 1]);
}

fn added_lines() -> Vec<&'static str> {
    [SIGNATURES, WARNINGS, FOOTERS]
        .concat()
        .into_iter()
        .flat_map(str::lines)
        .filter(|line| !line.contains("Banner"))
        .collect()
}

proptest! {
    #[test]
    fn no_mixture_of_signatures_and_notices_hides_a_roll(
        above in vec(select(added_lines()), 0..8),
        below in vec(select(added_lines()), 0..8),
    ) {
        let found = prose(&format!("{}\nroll d6 mill\n{}", above.join("\n"), below.join("\n")));
        prop_assert!(found.contains("roll d6 mill") || found.ends_with('?'), "{found}");
    }

    #[test]
    fn no_mixture_of_lines_and_breaks_is_too_much_for_the_reader(
        pieces in vec((select([&added_lines()[..9], &[JUDGES, HEADERS, TABLE, MARKER, END_MARKER, "-----Original", "Message-----",
            "On 3 May 2026 10:00, \u{c5}sa <a@b.test> wrote:", "[cid:a]", "k3", "--"]].concat()),
            select(vec!["", " ", "\n", "\n\n", "\n> ", "\n| ", "\n    "])), 0..16),
    ) {
        prose(&pieces.iter().flat_map(|(piece, gap)| [*piece, *gap]).collect::<String>());
    }
}
