//! From an account to an open IMAP folder.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use imap::types::Mailbox;
use imap::{Client, Session};

use super::wire::Wire;
use super::{Account, MailError, Security};

pub fn open(
    account: &Account,
    folder: &str,
    is_read_only: bool,
    stop: Arc<AtomicBool>,
) -> Result<(Session<Wire>, Mailbox), MailError> {
    let unreachable = |error: imap::Error| account.connection_error("imap", &error);
    let client = greet(account, stop).map_err(unreachable)?;
    let Some(login) = &account.login else { return Err(account.login_refused("imap", &"")) };
    let mut session = client.login(&login.user, &login.password).map_err(|(error, _)| match error {
        imap::Error::No(no) if !no.information.contains("UNAVAILABLE") => {
            account.login_refused("imap", &no.information)
        }
        imap::Error::Validate(_) => account.login_refused("imap", &"it holds a line break"),
        error => unreachable(error),
    })?;
    let selected = if is_read_only { session.examine(folder) } else { session.select(folder) };
    let selected = selected.map_err(|error| match error {
        imap::Error::No(no) => MailError::Misconfigured(format!(
            "{} will not open the folder {} ({}); check its name in the configuration",
            account.describe("imap"),
            folder,
            no.information
        )),
        error => unreachable(error),
    })?;

    Ok((session, selected))
}

fn greet(account: &Account, stop: Arc<AtomicBool>) -> imap::Result<Client<Wire>> {
    let mut wire = Wire::connect(account, stop)?;
    if account.security == Security::Tls {
        wire = wire.secure(account)?;
    }
    let mut client = Client::new(wire);
    client.read_greeting()?;
    if account.security != Security::Starttls {
        return Ok(client);
    }
    // Dropping the client drops anything that was sent ahead of the handshake.
    let wire = client.into_inner()?.start_tls()?.secure(account)?;
    Ok(Client::new(wire))
}
