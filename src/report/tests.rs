use super::prose::Prose;
use super::slip::excerpt;
use crate::engine::AnyRules;
use crate::notation::{Diagnostic, Reply};
use crate::reason::Reason;

#[test]
fn no_wrapping_leaves_a_line_that_reads_as_an_order() {
    for ending in ["resign.", "say so", "c3-c4 was a blunder", "draw", "accept it"] {
        for padding in 55..75 {
            let text = Prose::read(&format!("It {} to {ending}", "a".repeat(padding - 10))).plain();
            assert!(Reply::read(&text, &AnyRules).is_ok_and(|reply| reply.instructions.is_empty()), "{text}");
            assert_eq!(text.split_whitespace().count(), 3 + ending.split(' ').count(), "{text}");
        }
    }
    assert_eq!(Prose::read("Resign.\n\n  c3-c4\n  a remark").plain(), "| Resign.\n\n  | c3-c4\n  | a remark\n");
}

#[test]
fn html_escapes_every_sort_of_block() {
    let html = Prose::read("<i>\n\n# <i>\n\n<i>\n\n- <i>\n\n| <i>\n\n  <i>").html(&Default::default()).0;
    assert_eq!((html.matches("&lt;i&gt;").count(), html.matches("<i>").count()), (6, 0), "{html}");
}

#[test]
fn the_caret_stays_under_its_word_in_a_line_of_any_length() {
    for before in [0, 10, 60, 61, 62, 500] {
        let line = format!("{} z9 {}", "\u{e9}".repeat(before), "b".repeat(200));
        let slip = Diagnostic::at(&line, &line, Reason::new("any").with("at", "z9"));
        let [shown, carets] = &excerpt(&slip)[..] else { panic!() };
        let marked: String =
            shown.chars().zip(carets.chars()).filter(|pair| pair.1 == '^').map(|pair| pair.0).collect();
        assert!(marked == "z9" && shown.chars().count() <= 64, "{shown}\n{carets}");
    }
}

#[test]
fn no_end_of_a_line_reads_as_an_order_if_a_quoting_program_breaks_it_off() {
    for padding in 55..66 {
        let text = Prose::read(&format!("{} and so resign, at the last, and go home", "a".repeat(padding))).plain();
        let ends_so = text.lines().any(|line| line.len() > 62 && line.ends_with(" resign,"));
        assert!(!ends_so, "{text}");
    }
}
