//! The common providers' published settings.

use crate::notation::Address;

const USUAL: Provider = Provider {
    name: "",
    domains: &[],
    imap: "",
    smtp: "",
    login: Login::AppPassword,
    authentication_server: None,
    quota: None,
};
pub const PROVIDERS: [Provider; 12] = [
    Provider {
        name: "gmail",
        domains: &["gmail.com", "googlemail.com"],
        imap: "imap.gmail.com:993",
        smtp: "smtp.gmail.com:465",
        authentication_server: Some("mx.google.com"),
        quota: Some((450, 20)),
        ..USUAL
    },
    Provider {
        name: "fastmail",
        domains: &["fastmail.*"],
        imap: "imap.fastmail.com:993",
        smtp: "smtp.fastmail.com:465",
        authentication_server: Some("messagingengine.com"),
        quota: Some((2000, 30)),
        ..USUAL
    },
    Provider {
        name: "microsoft",
        domains: &["*.onmicrosoft.com"],
        imap: "outlook.office365.com:993",
        smtp: "smtp.office365.com:587",
        login: Login::Token,
        quota: Some((9000, 28)),
        ..USUAL
    },
    Provider {
        name: "outlook",
        domains: &["outlook.*", "hotmail.*", "live.*", "msn.com"],
        imap: "outlook.office365.com:993",
        smtp: "smtp-mail.outlook.com:587",
        login: Login::Token,
        quota: Some((250, 20)),
        ..USUAL
    },
    Provider {
        name: "icloud",
        domains: &["icloud.com", "me.com", "mac.com"],
        imap: "imap.mail.me.com:993",
        smtp: "smtp.mail.me.com:587",
        quota: Some((900, 20)),
        ..USUAL
    },
    Provider {
        name: "yahoo",
        domains: &["yahoo.*", "ymail.com", "rocketmail.com"],
        imap: "imap.mail.yahoo.com:993",
        smtp: "smtp.mail.yahoo.com:465",
        quota: Some((450, 10)),
        ..USUAL
    },
    Provider {
        name: "aol",
        domains: &["aol.*", "aim.com"],
        imap: "imap.aol.com:993",
        smtp: "smtp.aol.com:465",
        quota: Some((450, 10)),
        ..USUAL
    },
    Provider {
        name: "gmx",
        domains: &["gmx.*"],
        imap: "imap.gmx.com:993",
        smtp: "mail.gmx.com:465",
        login: Login::Password,
        ..USUAL
    },
    Provider {
        name: "zoho",
        domains: &["zoho.com", "zohomail.com"],
        imap: "imap.zoho.com:993",
        smtp: "smtp.zoho.com:465",
        ..USUAL
    },
    Provider {
        name: "posteo",
        domains: &["posteo.*"],
        imap: "posteo.de:993",
        smtp: "posteo.de:465",
        login: Login::Password,
        ..USUAL
    },
    Provider {
        name: "mailbox.org",
        domains: &["mailbox.org"],
        imap: "imap.mailbox.org:993",
        smtp: "smtp.mailbox.org:465",
        login: Login::Password,
        ..USUAL
    },
    Provider {
        name: "proton",
        domains: &["proton.me", "protonmail.com", "protonmail.ch", "pm.me"],
        imap: "127.0.0.1:1143",
        smtp: "127.0.0.1:1025",
        login: Login::Bridge,
        ..USUAL
    },
];

pub struct Provider {
    pub name: &'static str,
    /// Those that give it away. A star stands for any ending, or any beginning.
    domains: &'static [&'static str],
    pub imap: &'static str,
    pub smtp: &'static str,
    pub login: Login,
    /// Its name in `Authentication-Results`, where that is known.
    pub authentication_server: Option<&'static str>,
    /// Mails a day and a minute, somewhat below the provider's own limits.
    pub quota: Option<(u32, u32)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Login {
    Password,
    AppPassword,
    /// The password and the certificate that Proton Bridge makes up.
    Bridge,
    Token,
}

impl Provider {
    pub fn of(address: &Address) -> Option<&'static Self> {
        PROVIDERS.iter().find(|provider| provider.has(address))
    }

    pub fn has(&self, address: &Address) -> bool {
        let domain = address.domain();
        // Yahoo Japan is another company, with other servers.
        domain != "yahoo.co.jp" && self.domains.iter().any(|pattern| matches(pattern, domain))
    }

    /// Its IMAP and SMTP servers for this address.
    pub fn servers(&self, address: &Address) -> [&'static str; 2] {
        match address.domain() {
            "gmx.net" | "gmx.de" | "gmx.at" | "gmx.ch" | "gmx.eu" if self.has(address) => {
                ["imap.gmx.net:993", "mail.gmx.net:465"]
            }
            _ => [self.imap, self.smtp],
        }
    }
}

fn matches(pattern: &str, domain: &str) -> bool {
    // Such as `com`, `fr` or `co.uk`, and not the rest of somebody's own domain.
    let is_an_ending = |rest: &str| {
        let last = ["co.", "com."].iter().find_map(|start| rest.strip_prefix(start)).unwrap_or(rest);
        last.len() == 2 || ["com", "net"].contains(&last)
    };
    match (pattern.strip_suffix('*'), pattern.strip_prefix('*')) {
        (Some(start), _) => domain.strip_prefix(start).is_some_and(is_an_ending),
        (_, Some(end)) => domain.ends_with(end),
        _ => domain == pattern,
    }
}
