//! Where a player's lines come from: a terminal, with editing and completion, or a pipe.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::MemHistory;
use rustyline::validate::Validator;
use rustyline::{CompletionType, Config, Context, Editor, Helper};

use crate::notation::text;

pub enum Keyboard {
    Terminal(Box<Editor<Completions, MemHistory>>),
    Pipe(io::StdinLock<'static>),
}

/// Whole lines that could be typed now.
#[derive(Default)]
pub struct Completions(Vec<String>);

/// No order is nearly so long.
const LONGEST_LINE: u64 = 100_000;

impl Keyboard {
    pub fn new() -> io::Result<Self> {
        if !io::stdin().is_terminal() {
            return Ok(Self::Pipe(io::stdin().lock()));
        }
        let config = Config::builder().completion_type(CompletionType::List).build();
        let editor = Editor::with_history(config, MemHistory::new()).map_err(io::Error::other)?;
        Ok(Self::Terminal(editor.into()))
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Self::Terminal(_))
    }

    /// `None` when the player has gone. A line that ends with a semicolon is continued on the next.
    pub fn ask(&mut self, prompt: &str, choices: Vec<String>, out: &mut dyn Write) -> io::Result<Option<String>> {
        if let Self::Terminal(editor) = self {
            editor.set_helper(Some(Completions(choices)));
        }
        let Some(mut whole) = self.read_line(prompt, out)? else { return Ok(None) };
        while whole.ends_with(';') {
            let Some(more) = self.read_line("... ", out)? else { return Ok(None) };
            whole = if more.is_empty() { whole.trim_end_matches(';').to_owned() } else { format!("{whole} {more}") };
        }
        Ok(Some(whole))
    }

    /// So that the next player at this keyboard sees nothing of a sealed order.
    pub fn forget(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if let Self::Terminal(editor) = self {
            editor.clear_history().map_err(io::Error::other)?;
            // The screen, and what has scrolled off it.
            write!(out, "\x1b[H\x1b[2J\x1b[3J")?;
        }
        Ok(())
    }

    fn read_line(&mut self, prompt: &str, out: &mut dyn Write) -> io::Result<Option<String>> {
        out.flush()?;
        let clean = |line: &str| text::clean(line).trim().to_owned();
        match self {
            Self::Terminal(editor) => match editor.readline(prompt) {
                Ok(line) => {
                    editor.add_history_entry(&line).map_err(io::Error::other)?;
                    Ok(Some(clean(&line)))
                }
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
                Err(error) => Err(io::Error::other(error)),
            },
            Self::Pipe(pipe) => {
                let mut bytes = Vec::new();
                match pipe.take(LONGEST_LINE).read_until(b'\n', &mut bytes)? as u64 {
                    0 => return Ok(None),
                    LONGEST_LINE => return Err(io::Error::other("a line of the input is too long to be an order")),
                    _ if bytes.contains(&0) => return Err(io::Error::other("the input is not plain text in UTF-8")),
                    _ => {}
                }
                let line = clean(&text::decode(&bytes));
                writeln!(out, "{prompt}{line}")?;
                Ok(Some(line))
            }
        }
    }
}

impl Completer for Completions {
    type Candidate = String;

    /// Of the order after the last semicolon, or after `preview`.
    fn complete(&self, line: &str, at: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = line[..at].rsplit(';').next().unwrap_or_default().trim_start();
        let typed = typed.strip_prefix("preview ").unwrap_or(typed);
        let begins_so = |choice: &&String| choice.to_lowercase().starts_with(&typed.to_lowercase());
        Ok((at - typed.len(), self.0.iter().filter(begins_so).cloned().collect()))
    }
}

impl Hinter for Completions {
    type Hint = String;
}

impl Highlighter for Completions {}
impl Validator for Completions {}
impl Helper for Completions {}
