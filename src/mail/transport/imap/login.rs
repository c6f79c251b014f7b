//! From an account to an IMAP session.

use imap::{Authenticator, Client, Session};

use super::response_filter::{Alerts, ResponseFilter};
use super::socket::Socket;
use crate::mail::transport::account::{Account, Security};
use crate::mail::transport::error::MailError;
use crate::mail::transport::secret::Secret;
use crate::mail::transport::waker::Waker;

/// The XOAUTH2 exchange.
struct Bearer(String);

impl Authenticator for Bearer {
    type Response = String;

    /// A challenge with anything in it is a refusal, which wants an empty answer.
    fn process(&self, challenge: &[u8]) -> String {
        if challenge.is_empty() { self.0.clone() } else { String::new() }
    }
}

pub fn log_in(account: &Account, waker: Waker, alerts: &Alerts) -> Result<Session<ResponseFilter>, MailError> {
    let unreachable = |error: imap::Error| account.connection_error("imap", &error);
    let Some(login) = &account.login else { return Err(account.wants_login("imap")) };
    let secret = login.secret.reveal("imap")?;
    let client = greet(account, waker, alerts).map_err(unreachable)?;
    let attempt = match login.secret {
        Secret::Password(_) => client.login(&login.user, &secret),
        Secret::Token { .. } => {
            client.authenticate("XOAUTH2", &Bearer(format!("user={}\x01auth=Bearer {secret}\x01\x01", login.user)))
        }
    };
    attempt.map_err(|(error, _)| match error {
        imap::Error::No(no) if ["UNAVAILABLE", "(LIMIT)", "(INUSE)"].iter().any(|it| no.information.contains(it)) => {
            account.login_put_off("imap", &secret, &no.information)
        }
        imap::Error::No(no) => account.login_refused("imap", &secret, &no.information),
        imap::Error::Bad(bad) => account.login_refused("imap", &secret, &bad.information),
        imap::Error::Validate(_) => account.login_refused("imap", &secret, &"it holds a line break"),
        // Some servers hang up on a login that they will not have.
        error => account.login_put_off("imap", &secret, &error),
    })
}

fn greet(account: &Account, waker: Waker, alerts: &Alerts) -> imap::Result<Client<ResponseFilter>> {
    let mut socket = Socket::connect(account, waker)?;
    if account.security == Security::Tls {
        socket = socket.secure(account)?;
    }
    let mut client = Client::new(ResponseFilter::new(socket, alerts.clone()));
    client.read_greeting()?;
    if account.security != Security::Starttls {
        return Ok(client);
    }
    // Dropping the client drops anything that was sent ahead of the handshake.
    let socket = client.into_inner()?.into_socket().start_tls()?.secure(account)?;
    Ok(Client::new(ResponseFilter::new(socket, alerts.clone())))
}
