use super::Document;
use crate::engine::AnyRules;
use crate::notation::Reply;

#[test]
fn no_wrapping_leaves_a_line_that_reads_as_an_order() {
    for ending in ["resign.", "say so", "c3-c4 was a blunder", "draw", "accept it"] {
        for padding in 55..75 {
            let text = Document::parse(&format!("It {} to {ending}", "a".repeat(padding - 10))).mail_text();
            assert!(Reply::read(&text, &AnyRules).is_ok_and(|reply| reply.instructions.is_empty()), "{text}");
            assert_eq!(text.split_whitespace().count(), 3 + ending.split(' ').count(), "{text}");
        }
    }
    assert_eq!(Document::parse("Resign.\n\n  c3-c4\n  a remark").mail_text(), "| Resign.\n\n  | c3-c4\n  | a remark\n");
}

#[test]
fn html_escapes_every_sort_of_block() {
    let html =
        super::letter_html("<i>\n\n# <i>\n\n<i>\n\n- <i>\n\n| <i>\n\n  <i>", &Default::default(), str::to_owned).0;
    // Two of them are in the preview as well.
    assert_eq!((html.matches("&lt;i&gt;").count(), html.matches("<i>").count()), (8, 0), "{html}");
}

#[test]
fn no_end_of_a_line_reads_as_an_order_if_a_quoting_program_breaks_it_off() {
    for padding in 55..66 {
        let text =
            Document::parse(&format!("{} and so resign, at the last, and go home", "a".repeat(padding))).mail_text();
        let ends_so = text.lines().any(|line| line.len() > 62 && line.ends_with(" resign,"));
        assert!(!ends_so, "{text}");
    }
}
