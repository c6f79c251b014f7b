//! Sending by SMTP, over one connection for as long as the server keeps it.
//!
//! The commands are given one at a time, because what a refusal means depends on which it answers.

use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{Certificate, SmtpConnection, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt, Rset};
use lettre::transport::smtp::extension::ClientId;

use super::account::PATIENCE;
use super::{Account, Carrier, Delivery, MailError, Secret, Security};
use crate::notation::Address;

pub struct SmtpCarrier {
    account: Account,
    from: Address,
    connection: Option<SmtpConnection>,
}

impl SmtpCarrier {
    pub fn new(account: Account, from: Address) -> Self {
        Self { account, from, connection: None }
    }

    fn open(&self) -> Result<SmtpConnection, MailError> {
        let account = &self.account;
        let secret = account.login.as_ref().map(|login| login.secret.reveal("smtp")).transpose()?;
        let mut connection = self.greet().map_err(|error| account.connection_error("smtp", &error))?;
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
                } else {
                    account.connection_error("smtp", &error)
                }
            })?;
        }
        Ok(connection)
    }

    fn greet(&self) -> Result<SmtpConnection, Error> {
        let account = &self.account;
        let mut tls = TlsParameters::builder(account.host.clone());
        for authority in &account.authorities {
            tls = tls.add_root_certificate(Certificate::from_der(authority.to_vec())?);
        }
        let (tls, hello) = (tls.build_rustls()?, ClientId::Domain(self.from.domain().to_owned()));
        let wrapper = (account.security == Security::Tls).then_some(&tls);
        let server = (account.host.as_str(), account.port);
        let mut connection = SmtpConnection::connect(server, Some(PATIENCE), &hello, wrapper, None)?;
        if account.security == Security::Starttls {
            connection.starttls(&tls, &hello)?;
        }
        Ok(connection)
    }

    /// A connection on which the server has taken our sender.
    fn begin_mail(&mut self) -> Result<SmtpConnection, MailError> {
        let mail = || Mail::new(self.from.as_str().parse().ok(), Vec::new());
        // The old connection may have timed out, which is no news.
        if let Some(mut connection) = self.connection.take()
            && connection.command(mail()).is_ok()
        {
            return Ok(connection);
        }
        let mut connection = self.open()?;
        connection.command(mail()).map_err(|error| self.holding(&error))?;
        Ok(connection)
    }

    fn holding(&self, error: &Error) -> MailError {
        MailError::Unreachable(format!(
            "{} is not taking mail from {} ({error})",
            self.account.describe("smtp"),
            self.from
        ))
    }
}

impl Carrier for SmtpCarrier {
    fn connect(&mut self) -> Result<(), MailError> {
        self.connection = Some(self.open()?);
        Ok(())
    }

    fn send(&mut self, _serial: u64, to: &Address, raw: &[u8]) -> Result<Delivery, MailError> {
        let Ok(recipient) = to.as_str().parse() else {
            return Ok(Delivery::Refused("the address is not valid".to_owned()));
        };
        let mut connection = self.begin_mail()?;
        let refusal = match connection.command(Rcpt::new(recipient, Vec::new())) {
            Ok(_) => connection.command(Data).and_then(|_| connection.message(raw)).err().map(|error| (error, false)),
            Err(error) => Some((error, true)),
        };
        let Some((error, is_about_recipient)) = refusal else {
            self.connection = Some(connection);
            return Ok(Delivery::Sent);
        };
        let (code, answer) = (error.status().map(u16::from), error.to_string());
        let delivery = match code {
            // No answer, a server that is closing, a login that is wanted, or a quota that is spent.
            None | Some(421 | 530 | 535) => return Err(self.holding(&error)),
            Some(_) if answer.contains("5.4.5") => return Err(self.holding(&error)),
            // 5.7 is the server's policy, which the operator can mend; the mail must still be there when he has.
            Some(501 | 550 | 551 | 553) if is_about_recipient && !answer.contains("5.7.") => Delivery::Refused(answer),
            Some(500..) if self.account.login.is_none() => {
                Delivery::Deferred(format!("{answer}; [smtp] may need a password"))
            }
            Some(_) => Delivery::Deferred(answer),
        };
        self.connection = connection.command(Rset).is_ok().then_some(connection);
        Ok(delivery)
    }
}

impl Drop for SmtpCarrier {
    fn drop(&mut self) {
        if let Some(connection) = &mut self.connection {
            let _ = connection.quit();
        }
    }
}
