//! `galloper read`

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::common::input::{self, FileError};
use super::common::outcome::{Exit, Outcome};
use crate::judge::dialect_for;
use crate::mail::Incoming;
use crate::notation::{Diagnostic, Reply};
use crate::report;

/// Show what the judge would take from a mail
///
/// Says whether the mail is a person's or automatic, and lists its commands, tidied as far as can be
/// done with no board. Nothing is carried out. The line number in an error counts within the mail's text.
#[derive(clap::Args)]
pub struct Args {
    /// A saved mail; - is standard input
    #[arg(value_name = "MAIL.eml")]
    mail: PathBuf,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let mail = match input::read_mail(&args.mail) {
        Ok(raw) => Incoming::parse(&raw, None),
        Err(error) => return Ok(FileError::from(error).report(&args.mail, args.json, out)?),
    };
    let texts = mail
        .unread_file
        .as_ref()
        .map_or(mail.texts.as_ref(), Err)
        .map_err(|reason| Diagnostic::general(reason.clone()));
    let reply = texts.and_then(|texts| Reply::read_first(texts, &*dialect_for(texts, None))).map_err(FileError::from);
    let orders: Vec<_> =
        reply.iter().flat_map(|reply| &reply.instructions).map(|one| one.command.to_string()).collect();
    let mut reading = json!({"kind": if mail.from.is_some() { "human" } else { "automatic" }, "orders": orders});
    if let (Ok(texts), Ok(_), []) = (&mail.texts, &reply, &orders[..])
        && !args.json
    {
        reading["suggestion"] = json!(Reply::suggestion(texts, &*dialect_for(texts, None)));
    }
    match reply {
        Err(trouble) if !args.json => return Ok(trouble.show(&args.mail, out)?),
        Err(ref trouble) => {
            reading["file"] = json!(args.mail.display().to_string());
            reading["error"] = trouble.to_json();
        }
        Ok(_) => {}
    }
    writeln!(out, "{}", if args.json { reading.to_string() } else { report::render("cli/reading.txt", &reading) })?;
    Ok(reply.map_or_else(|trouble| trouble.exit, |_| Exit::Success))
}
