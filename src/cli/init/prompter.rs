//! Asks until an answer will do.

use std::io::{self, IsTerminal, Write};

use crate::cli::common::outcome::Failure;

pub struct Questions<'a>(pub &'a mut dyn Write);

impl Questions<'_> {
    /// An empty answer is `usual`.
    pub fn ask<T>(
        &mut self,
        question: &str,
        usual: &str,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T, Failure> {
        loop {
            self.put(&if usual.is_empty() { question.to_owned() } else { format!("{question} [{usual}]") })?;
            let line = line()?;
            match read(if line.trim().is_empty() { usual } else { line.trim() }) {
                Ok(answer) => return Ok(answer),
                Err(why) => writeln!(self.0, "That will not do: {why}.")?,
            }
        }
    }

    pub fn ask_unseen(&mut self, question: &str) -> Result<String, Failure> {
        self.put(question)?;
        let terminal = [console::Term::stdout(), console::Term::stderr()].into_iter().find(console::Term::is_term);
        match terminal.filter(|_| io::stdin().is_terminal()) {
            Some(terminal) => Ok(terminal.read_secure_line()?),
            None => line(),
        }
    }

    fn put(&mut self, question: &str) -> io::Result<()> {
        write!(self.0, "{question}: ")?;
        self.0.flush()
    }
}

fn line() -> Result<String, Failure> {
    let line = io::stdin().lines().next().transpose()?;
    line.ok_or_else(|| Failure::Usage("the answers ended before the questions did; nothing was written".to_owned()))
}
