//! From an account to an open IMAP folder.

use imap::types::Mailbox;
use imap::{Authenticator, Client, Session};

use super::wire::Wire;
use super::{Account, Bell, MailError, Secret, Security};

/// The XOAUTH2 exchange.
struct Bearer(String);

impl Authenticator for Bearer {
    type Response = String;

    /// A challenge with anything in it is a refusal, which wants an empty answer.
    fn process(&self, challenge: &[u8]) -> String {
        if challenge.is_empty() { self.0.clone() } else { String::new() }
    }
}

pub fn log_in(account: &Account, bell: Bell) -> Result<Session<Wire>, MailError> {
    let unreachable = |error: imap::Error| account.connection_error("imap", &error);
    let Some(login) = &account.login else { return Err(account.wants_login("imap")) };
    let secret = login.secret.reveal("imap")?;
    let client = greet(account, bell).map_err(unreachable)?;
    let attempt = match login.secret {
        Secret::Password(_) => client.login(&login.user, &secret),
        Secret::Token { .. } => {
            client.authenticate("XOAUTH2", &Bearer(format!("user={}\x01auth=Bearer {secret}\x01\x01", login.user)))
        }
    };
    attempt.map_err(|(error, _)| match error {
        imap::Error::No(no) if !no.information.contains("UNAVAILABLE") => {
            account.login_refused("imap", &secret, &no.information)
        }
        imap::Error::Bad(bad) => account.login_refused("imap", &secret, &bad.information),
        imap::Error::Validate(_) => account.login_refused("imap", &secret, &"it holds a line break"),
        error => unreachable(error),
    })
}

pub fn open(
    account: &Account,
    folder: &str,
    is_read_only: bool,
    bell: Bell,
) -> Result<(Session<Wire>, Mailbox), MailError> {
    let mut session = log_in(account, bell)?;
    let selected = if is_read_only { session.examine(folder) } else { session.select(folder) };
    let selected = selected.map_err(|error| match error {
        imap::Error::No(no) => MailError::Misconfigured(format!(
            "{} will not open the folder {} ({}); check its name in the configuration",
            account.describe("imap"),
            folder,
            no.information
        )),
        error => account.connection_error("imap", &error),
    })?;

    Ok((session, selected))
}

fn greet(account: &Account, bell: Bell) -> imap::Result<Client<Wire>> {
    let mut wire = Wire::connect(account, bell)?;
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
