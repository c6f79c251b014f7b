//! `galloper init`

mod questions;

use std::fs::OpenOptions;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use serde_json::{Value, json};

use self::questions::Questions;
use super::judge::Judge;
use super::{Exit, Failure, Outcome};
use crate::judge::Opener;
use crate::notation::Address;
use crate::report::say;

/// Each provider with a preset in `templates/cli/judge.conf`, and the domains that give it away.
const PROVIDERS: [(&str, &[&str]); 4] = [
    ("gmail", &["gmail.com", "googlemail.com"]),
    ("fastmail", &["fastmail.com", "fastmail.fm"]),
    ("microsoft", &[".onmicrosoft.com"]),
    ("imap", &[""]),
];

/// Ask a few questions, and write a judge's configuration and a systemd unit
///
/// It knows Gmail, Fastmail and Microsoft 365, and asks about any other IMAP mailbox. It overwrites
/// nothing. The answers may be piped in, one to a line.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judge: Judge,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let config = &args.judge.config;
    let (password_file, unit) = (config.with_extension("password"), config.with_extension("service"));
    if let Some(taken) = [config, &password_file, &unit].into_iter().find(|path| path.exists()) {
        return Err(Failure::Usage(format!("{} is there already; move it, or give another --config", taken.display())));
    }
    let (mut facts, password) = interview(&mut Questions(out))?;
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    facts["password_file"] = json!(password.as_ref().map(|_| quoted(&name(&password_file))));
    facts["program"] = for_systemd(&std::env::current_exe()?).into();
    facts["config"] = for_systemd(&std::path::absolute(config)?).into();

    create(config, &say("cli/judge.conf", &facts), 0o644)?;
    create(&unit, &say("cli/judge.service", &facts), 0o644)?;
    if let Some(password) = password {
        create(&password_file, &password, 0o600)?;
    }
    facts["paths"] = json!({"config": for_a_shell(config), "unit": for_a_shell(&std::path::absolute(&unit)?)});
    writeln!(out, "\n{}", say("cli/init.txt", &facts).trim_end())?;
    Ok(Exit::Success)
}

/// Gives the values as TOML, and the password if there is one to keep.
fn interview(questions: &mut Questions) -> Result<(Value, Option<String>), Failure> {
    let address: Address = questions.ask("The judge's own address", "", |text| text.parse().map_err(str::to_owned))?;
    let guess = PROVIDERS.iter().find(|(_, domains)| domains.iter().any(|domain| address.domain().ends_with(domain)));
    let provider =
        questions.ask("Its provider: gmail, fastmail, microsoft or imap", guess.map_or("", |it| it.0), |text| {
            let known = PROVIDERS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
            known.map(|it| it.0).ok_or_else(|| "give one of those four".to_owned())
        })?;
    let mut facts = json!({"address": quoted(address.as_str()), "provider": provider, "token_command": null});
    if provider == "imap" {
        for (section, plain_ports) in [("imap", &[143][..]), ("smtp", &[25, 587])] {
            let usual = format!("{section}.{}:{}", address.domain(), if section == "imap" { 993 } else { 465 });
            let question = format!("The {} server and port", section.to_uppercase());
            facts[section] = questions.ask(&question, &usual, |text| server(text, plain_ports))?;
        }
        facts["user"] = questions.ask("The login name", address.as_str(), |text| Ok(quoted(text)))?.into();
    }
    let mut password = None;
    if provider == "microsoft" {
        let command =
            questions.ask("A command that prints an OAuth2 token", &format!("oama access {address}"), |text| {
                Ok(quoted(text))
            })?;
        facts["token_command"] = command.into();
    } else {
        let kind = if provider == "imap" { "password" } else { "app password" };
        let typed = questions.ask_unseen(&format!("Its {kind}, or nothing to take it from GALLOPER_PASSWORD"))?;
        password = Some(typed).filter(|typed| !typed.is_empty());
    }
    facts["openers"] = questions.ask("Who may open games: addresses and @domains", "anybody", openers)?;
    // A judge can run without, so the other answers are not thrown away for want of this one.
    let question = "Who is the operator: your own addresses, of which players are given the first";
    facts["operator"] = questions.ask(question, "", |text| operator(text, &address)).unwrap_or_default();
    Ok((facts, password))
}

fn operator(text: &str, judge: &Address) -> Result<Value, String> {
    let words: Vec<_> = text.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    let read = |word: &&str| match word.parse::<Address>()? {
        own if own.same_mailbox(judge) => Err("that is the judge's; give one that you read yourself".to_owned()),
        own => Ok(quoted(own.as_str())),
    };
    if words.is_empty() {
        Err("players must be able to reach you".to_owned())
    } else {
        words.iter().map(read).collect()
    }
}

fn server(text: &str, plain_ports: &[u16]) -> Result<Value, String> {
    let (host, port) =
        text.rsplit_once(':').map_or((text, Ok(None)), |(host, port)| (host, port.parse::<u16>().map(Some)));
    let is_host = !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
    let port = port.ok().filter(|_| is_host).ok_or("give a name and a port, such as mail.example.org:993")?;
    let security = if port.is_some_and(|port| plain_ports.contains(&port)) { "starttls" } else { "tls" };
    Ok(json!({"host": quoted(host), "port": port, "security": security}))
}

fn openers(text: &str) -> Result<Value, String> {
    let words = text.split([' ', ',']).filter(|word| !word.is_empty() && !text.eq_ignore_ascii_case("anybody"));
    words.map(|word| Opener::try_from(word.to_owned()).map(|_| quoted(word)).map_err(str::to_owned)).collect()
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn for_a_shell(path: &Path) -> String {
    let path = path.to_string_lossy();
    let is_plain = path.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    if is_plain { path.into_owned() } else { format!("'{}'", path.replace('\'', r"'\''")) }
}

fn for_systemd(path: &Path) -> String {
    let path = path.to_string_lossy().replace('\\', r"\\").replace('"', r#"\""#).replace('\n', r"\n");
    format!("\"{}\"", path.replace('%', "%%").replace('$', "$$"))
}

fn create(path: &Path, text: &str, mode: u32) -> Result<(), Failure> {
    let create = || {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        writeln!(
            OpenOptions::new().write(true).create_new(true).mode(mode).open(path)?,
            "{}",
            text.trim_end_matches('\n')
        )
    };
    create().map_err(|error| {
        Failure::Usage(format!("{} cannot be written ({error}); give another --config", path.display()))
    })
}
