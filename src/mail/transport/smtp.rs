//! Sending by SMTP, over one connection for as long as the server keeps it.
//!
//! The commands are given one at a time, because what a refusal means depends on which it answers.

use std::error::Error as _;
use std::net::{IpAddr, UdpSocket};

use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{Certificate, SmtpConnection, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt, Rset};
use lettre::transport::smtp::extension::{ClientId, Extension, MailParameter};

use super::account::{Account, Security};
use super::error::{MailError, TIMEOUT};
use super::refusal_blame::{Cause, Refusal, Stage};
use super::secret::Secret;
use super::sender_trait::{Carrier, Delivery};
use crate::notation::Address;

pub struct SmtpCarrier {
    account: Account,
    from: Address,
    helo: Option<String>,
    connection: Option<SmtpConnection>,
}

#[derive(Clone, Copy, PartialEq)]
enum Trust {
    Authorities,
    /// lettre cannot pin a certificate. So it takes any, and the caller must look before it says more.
    Anything,
}

impl SmtpCarrier {
    /// `helo` is the name to greet the server with.
    pub fn new(account: Account, from: Address, helo: Option<String>) -> Self {
        Self { account, from, helo, connection: None }
    }

    fn open(&self) -> Result<SmtpConnection, MailError> {
        let account = &self.account;
        let secret = account.login.as_ref().map(|login| login.secret.reveal("smtp")).transpose()?;
        let greeted = self.greet(Trust::Authorities).or_else(|error| self.greet_if_pinned(error));
        let mut connection = greeted.map_err(|error| match error.status() {
            Some(_) => self.holding(&error),
            None => account.connection_error("smtp", &error),
        })?;
        if let Some((login, secret)) = account.login.as_ref().zip(secret) {
            let mechanisms: &[_] = match login.secret {
                Secret::Password(_) => &[Mechanism::Plain, Mechanism::Login],
                Secret::Token { .. } => &[Mechanism::Xoauth2],
            };
            connection.auth(mechanisms, &Credentials::new(login.user.clone(), secret.clone())).map_err(|error| {
                // XOAUTH2 refuses with a challenge, which lettre calls a fault of its own.
                if error.is_client() && error.to_string().contains("does not expect a challenge") {
                    account.login_refused("smtp", &secret, &"it would not take what was offered")
                } else if error.is_permanent() || error.is_client() {
                    account.login_refused("smtp", &secret, &error)
                } else if error.is_transient() {
                    account.login_put_off("smtp", &secret, &error)
                } else {
                    account.connection_error("smtp", &error)
                }
            })?;
        }
        Ok(connection)
    }

    fn greet(&self, trust: Trust) -> Result<SmtpConnection, Error> {
        let account = &self.account;
        let mut tls = TlsParameters::builder(account.host.clone())
            .dangerous_accept_invalid_certs(trust == Trust::Anything)
            .dangerous_accept_invalid_hostnames(trust == Trust::Anything);
        for authority in &account.authorities {
            tls = tls.add_root_certificate(Certificate::from_der(authority.to_vec())?);
        }
        let tls = tls.build_rustls()?;
        let hello = self.hello();
        let wrapper = (account.security == Security::Tls).then_some(&tls);
        let server = (account.host.as_str(), account.port);
        let mut connection = SmtpConnection::connect(server, Some(TIMEOUT), &hello, wrapper, None)?;
        if account.security == Security::Starttls {
            connection.starttls(&tls, &hello)?;
        }
        Ok(connection)
    }

    /// After the usual check has failed with `error`.
    fn greet_if_pinned(&self, error: Error) -> Result<SmtpConnection, Error> {
        let pinned = &self.account.authorities;
        if pinned.is_empty() || !error.to_string().contains("certificate") {
            return Err(error);
        }
        let connection = self.greet(Trust::Anything)?;
        let shown = connection.peer_certificate()?;
        if pinned.iter().any(|pinned| **pinned == shown[..]) { Ok(connection) } else { Err(error) }
    }

    /// The judge's domain is not this machine's name, and a host that serves that domain takes it for a lie.
    /// So it gives the address from which it calls (RFC 5321, 4.1.4).
    fn hello(&self) -> ClientId {
        // Connecting a UDP socket sends nothing.
        let own_address = |any: &str| {
            let socket = UdpSocket::bind(any).ok()?;
            socket.connect((self.account.host.as_str(), self.account.port)).ok()?;
            Some(socket.local_addr().ok()?.ip())
        };
        if let Some(name) = &self.helo {
            return ClientId::Domain(name.clone());
        }
        match own_address("0.0.0.0:0").or_else(|| own_address("[::]:0")) {
            Some(IpAddr::V4(address)) => ClientId::Ipv4(address),
            Some(IpAddr::V6(address)) => ClientId::Ipv6(address),
            None => ClientId::default(),
        }
    }

    /// A connection on which the server has taken our sender.
    fn begin_mail(&mut self, is_ascii: bool) -> Result<SmtpConnection, MailError> {
        let begin = |connection: &mut SmtpConnection| {
            let is_utf8 = !is_ascii && connection.server_info().supports_feature(Extension::SmtpUtfEight);
            let parameters = Vec::from_iter(is_utf8.then_some(MailParameter::SmtpUtfEight));
            connection.command(Mail::new(self.from.as_str().parse().ok(), parameters))
        };
        // The old connection may have timed out, which is no news.
        if let Some(mut connection) = self.connection.take()
            && begin(&mut connection).is_ok()
        {
            return Ok(connection);
        }
        let mut connection = self.open()?;
        begin(&mut connection).map_err(|error| self.holding(&error))?;
        Ok(connection)
    }

    /// For trouble that would stop any mail.
    fn holding(&self, error: &Error) -> MailError {
        let server = self.account.describe("smtp");
        let trouble = format!("{server} is not taking mail from {} ({error}){}", self.from, self.cure(error));
        match error.status().map(u16::from) {
            Some(535) => MailError::LoginRefused(trouble),
            Some(500..) => MailError::Barred(trouble),
            Some(_) => MailError::Busy(trouble),
            None => MailError::Unreachable(trouble),
        }
    }

    fn cure(&self, error: &Error) -> &'static str {
        let words = error.to_string().to_lowercase();
        if words.contains("helo") || words.contains("ehlo") {
            "; set `helo` under [smtp] to this machine's own name"
        } else if error.is_permanent() && self.account.login.is_none() {
            "; [smtp] may need a password"
        } else {
            ""
        }
    }
}

impl Carrier for SmtpCarrier {
    fn connect(&mut self) -> Result<(), MailError> {
        self.connection = Some(self.open()?);
        Ok(())
    }

    fn send(&mut self, _serial: u64, to: &Address, raw: &[u8]) -> Result<Delivery, MailError> {
        let Ok(recipient) = to.as_str().parse() else {
            let answer = "the address is not valid".to_owned();
            return Ok(Delivery::Refused(Refusal { cause: Cause::NoSuchReader, is_permanent: true, answer }));
        };
        let mut connection = self.begin_mail(to.as_str().is_ascii() && self.from.as_str().is_ascii())?;
        let refused = match connection.command(Rcpt::new(recipient, Vec::new())) {
            Ok(_) => {
                let sent = connection.command(Data).and_then(|_| send_body(&mut connection, raw));
                sent.err().map(|error| (error, Stage::Message))
            }
            Err(error) => Some((error, Stage::Recipient)),
        };
        let Some((error, stage)) = refused else {
            self.connection = Some(connection);
            return Ok(Delivery::Sent);
        };
        let words = error.source().map(ToString::to_string).unwrap_or_default();
        let mut refusal = match error.status().map(u16::from) {
            // A server may hang up on one mail, as on one that is too large, and take the next.
            None if stage == Stage::Message => {
                Refusal { cause: Cause::Ours(stage), is_permanent: false, answer: error.to_string() }
            }
            // No answer, a server that is closing, a login that is wanted, or a quota that is spent.
            None | Some(421 | 530 | 535) => return Err(self.holding(&error)),
            Some(_) if words.starts_with("5.4.5 ") => return Err(self.holding(&error)),
            Some(code) => Refusal::of(stage, code, &words, &self.from, to),
        };
        if matches!(refusal.cause, Cause::Ours(_)) {
            refusal.answer.push_str(self.cure(&error));
        }
        self.connection = (error.status().is_some() && connection.command(Rset).is_ok()).then_some(connection);
        Ok(Delivery::Refused(refusal))
    }
}

/// In pieces, for lettre copies what it is given.
fn send_body(connection: &mut SmtpConnection, raw: &[u8]) -> Result<(), Error> {
    connection.message_iter(raw.chunks(1 << 20)).map(drop)
}

impl Drop for SmtpCarrier {
    fn drop(&mut self) {
        if let Some(connection) = &mut self.connection {
            let _ = connection.quit();
        }
    }
}
