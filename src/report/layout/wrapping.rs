//! Breaking a paragraph into lines, none of which the judge would obey if it were quoted back.

use std::cell::RefCell;
use std::collections::HashMap;

use textwrap::{Options, WordSplitter, WrapAlgorithm};

use crate::engine::AnyRules;
use crate::notation::is_meant_as_order;
use crate::report::templates::NO_BREAK_SPACE;

const WIDTH: usize = 72;
/// With `> ` before it, a line of this length fits in 64 columns.
const NARROW: usize = 62;

/// What goes before a paragraph's first line, and before each of the others.
#[derive(Clone, Copy)]
pub struct Indent {
    pub first: &'static str,
    pub later: &'static str,
}

/// Some programs quote a line, break it again, and leave its end unmarked. If such an end would read as
/// an order, the paragraph is wrapped narrower, and at worst too narrow for them to break.
pub fn wrap_for_mail(text: &str, indent: Indent) -> Vec<String> {
    for width in (NARROW + 1..=WIDTH).rev() {
        let lines = wrap_avoiding_orders(width, text, indent);
        if !lines.iter().any(|line| end_reads_as_order(line)) {
            return lines;
        }
    }
    wrap_avoiding_orders(NARROW, text, indent)
}

pub fn wrap_for_terminal(text: &str, indent: Indent) -> Vec<String> {
    with_plain_spaces(&wrap(WIDTH, text, indent))
}

pub fn reads_as_order(line: &str) -> bool {
    const CACHE_SIZE: usize = 2_000;
    thread_local! {
        /// A line is read under every rule set, and most lines of a letter were in the last.
        static CACHE: RefCell<HashMap<String, bool>> = RefCell::default();
    }
    CACHE.with_borrow_mut(|cache| {
        if let Some(known) = cache.get(line) {
            return *known;
        }
        if cache.len() == CACHE_SIZE {
            cache.clear();
        }
        let is_order = is_meant_as_order(line, &AnyRules);
        cache.insert(line.to_owned(), is_order);
        is_order
    })
}

/// Whether any part that a quoting program might break off reads as an order.
fn end_reads_as_order(line: &str) -> bool {
    let Some((limit, _)) = line.char_indices().nth(NARROW) else { return false };
    let end = &line[line[..limit].rfind(' ').unwrap_or(0)..];
    end.match_indices(' ').any(|(at, _)| reads_as_order(&end[at + 1..]))
}

/// A line that would read as an order borrows a word from the line above. Failing that, every line is barred.
fn wrap_avoiding_orders(width: usize, text: &str, indent: Indent) -> Vec<String> {
    const ATTEMPTS: usize = 20;
    let mut joined = text.to_owned();
    for _ in 0..ATTEMPTS {
        let lines = wrap(width, &joined, indent);
        let shown = with_plain_spaces(&lines);
        let Some(order_at) = shown.iter().position(|line| reads_as_order(line)) else { return shown };
        if order_at == 0 {
            break;
        }
        let mut bare = vec![&lines[0][indent.first.len()..]];
        bare.extend(lines[1..].iter().map(|line| &line[indent.later.len()..]));
        joined = format!("{}{NO_BREAK_SPACE}{}", bare[..order_at].join(" "), bare[order_at..].join(" "));
    }
    wrap(width, text, Indent { first: "| ", later: "| " })
}

fn wrap(width: usize, text: &str, indent: Indent) -> Vec<String> {
    let options = Options::new(width)
        .wrap_algorithm(WrapAlgorithm::FirstFit)
        .word_splitter(WordSplitter::NoHyphenation)
        .initial_indent(indent.first)
        .subsequent_indent(indent.later);
    textwrap::wrap(text, options).into_iter().map(Into::into).collect()
}

fn with_plain_spaces(lines: &[String]) -> Vec<String> {
    lines.iter().map(|line| line.replace(NO_BREAK_SPACE, " ")).collect()
}
