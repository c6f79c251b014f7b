//! `galloper init`

mod prompter;
mod providers;

use std::fs::OpenOptions;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use serde_json::{Value, json};

use self::prompter::Questions;
use self::providers::{Login, PROVIDERS, Provider};
use super::common::judge_args::JudgeArgs;
use super::common::outcome::{Exit, Failure, Outcome};
use crate::judge::Opener;
use crate::notation::Address;
use crate::report::render;

/// The answer for any provider that is not in the table.
const OTHER: &str = "imap";
/// Those on which a server begins in the clear.
const STARTTLS_PORTS: [u16; 5] = [143, 1143, 25, 587, 1025];

/// Ask a few questions, and write a judge's configuration and a systemd unit
///
/// It knows the common providers, and asks about any other IMAP mailbox. It overwrites nothing. The
/// answers may be piped in, one to a line.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judge: JudgeArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let config = &args.judge.config;
    let password_file = config.with_extension("password");
    let unit = config.with_extension("service");
    if let Some(taken) = [config, &password_file, &unit].into_iter().find(|path| path.exists()) {
        return Err(Failure::Usage(format!("{} is there already; move it, or give another --config", taken.display())));
    }
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let program = std::env::current_exe()?;
    let token_file = config.with_extension("token");
    // A token command is run beside the configuration.
    let own_command = format!("{} token {}", for_a_shell(&program), for_a_shell(name(&token_file).as_ref()));
    let (mut facts, password) = interview(&mut Questions(out), &own_command)?;
    facts["password_file"] = json!(password.as_ref().map(|_| quoted(&name(&password_file))));
    facts["must_sign_in"] = (facts["token_command"] == quoted(&own_command)).into();
    facts["program"] = as_an_argument(&program).into();
    facts["config"] = as_an_argument(&std::path::absolute(config)?).into();
    facts["search_path"] = json!(search_path());

    create(config, &render("cli/judge.conf", &facts), 0o644)?;
    create(&unit, &render("cli/judge.service", &facts), 0o644)?;
    if let Some(password) = password {
        create(&password_file, &password, 0o600)?;
    }
    facts["paths"] = json!({"config": for_a_shell(config), "unit": for_a_shell(&std::path::absolute(&unit)?), "token": for_a_shell(&token_file)});
    writeln!(out, "\n{}", render("cli/init.txt", &facts).trim_end())?;
    Ok(Exit::Success)
}

/// Gives the values as TOML, and the password if there is one to keep.
fn interview(questions: &mut Questions, own_command: &str) -> Result<(Value, Option<String>), Failure> {
    let address: Address = questions.ask("The judge's own address", "", |text| text.parse().map_err(str::to_owned))?;
    let names: Vec<_> = PROVIDERS.iter().map(|provider| provider.name).collect();
    let question = format!("Its provider: {}, or {OTHER} for any other", names.join(", "));
    let provider = questions.ask(&question, Provider::of(&address).map_or(OTHER, |guess| guess.name), |text| {
        match PROVIDERS.iter().find(|provider| provider.name.eq_ignore_ascii_case(text)) {
            None if !text.eq_ignore_ascii_case(OTHER) => Err("give one of those names".to_owned()),
            known => Ok(known),
        }
    })?;
    let mut facts = json!({
        "address": quoted(address.as_str()),
        "user": quoted(address.as_str()),
        "provider": provider.map_or(OTHER, |provider| provider.name),
        "authentication_server": provider.and_then(|provider| provider.authentication_server),
        "quota": provider.and_then(|provider| provider.quota),
        "token_command": null,
        "ca_file": null,
    });
    let login = match provider {
        Some(provider) => fill_in(provider, &address, questions, &mut facts)?,
        None => ask_for_servers(&address, questions, &mut facts)?,
    };
    let kind = match login {
        Login::Password => Some("password"),
        Login::AppPassword => Some("app password"),
        Login::Bridge => {
            let question = "The certificate that you have exported from Bridge";
            facts["ca_file"] = questions.ask(question, "cert.pem", certificate)?.into();
            Some("password as Bridge shows it")
        }
        Login::Token => {
            let question = "A command that prints an OAuth2 token";
            facts["token_command"] = questions.ask(question, own_command, |text| Ok(quoted(text)))?.into();
            None
        }
    };
    let ask = |kind| questions.ask_unseen(&format!("Its {kind}, or nothing to take it from GALLOPER_PASSWORD"));
    let password = kind.map(ask).transpose()?.filter(|typed| !typed.is_empty());
    facts["openers"] = questions.ask("Who may open games: addresses and @domains", "anybody", openers)?;
    // A judge can run without, so the other answers are not thrown away for want of this one.
    let question = "Who is the operator: your own addresses, of which players are given the first";
    facts["operator"] = questions.ask(question, "", |text| operator(text, &address)).unwrap_or_default();
    Ok((facts, password))
}

fn fill_in(
    provider: &Provider,
    address: &Address,
    questions: &mut Questions,
    facts: &mut Value,
) -> Result<Login, Failure> {
    for (section, usual) in ["imap", "smtp"].into_iter().zip(provider.servers(address)) {
        facts[section] = server(usual).map_err(Failure::Usage)?;
    }
    if provider.name == "icloud" {
        // Apple takes no login under a domain of one's own, and for IMAP wants only the name.
        let read =
            |text: &str| text.parse().ok().filter(|it| provider.has(it)).ok_or("give the one at icloud.com".to_owned());
        let own = if provider.has(address) {
            address.clone()
        } else {
            questions.ask("The account's iCloud address", "", read)?
        };
        facts["user"] = quoted(own.as_str()).into();
        facts["imap"]["user"] = quoted(own.as_str().split('@').next().unwrap_or_default()).into();
    }
    Ok(provider.login)
}

fn ask_for_servers(address: &Address, questions: &mut Questions, facts: &mut Value) -> Result<Login, Failure> {
    let guesses = [format!("imap.{}:993", address.domain()), format!("smtp.{}:465", address.domain())];
    let usual = Provider::of(address).map_or(guesses, |provider| provider.servers(address).map(str::to_owned));
    for (section, usual) in ["imap", "smtp"].into_iter().zip(usual) {
        facts[section] = questions.ask(&format!("The {} server and port", section.to_uppercase()), &usual, server)?;
    }
    facts["user"] = questions.ask("The login name", address.as_str(), |text| Ok(quoted(text)))?.into();
    let is_theirs = |provider: &&Provider| server(provider.imap).is_ok_and(|its| its == facts["imap"]);
    Ok(PROVIDERS.iter().find(is_theirs).map_or(Login::Password, |provider| provider.login))
}

fn certificate(text: &str) -> Result<String, String> {
    let path = std::path::absolute(text).ok().filter(|path| path.is_file());
    let cure = "there is no such file; in Bridge, choose Settings, Advanced settings, Export TLS certificates";
    path.map(|path| quoted(&path.to_string_lossy())).ok_or_else(|| cure.to_owned())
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

fn server(text: &str) -> Result<Value, String> {
    let (host, port) =
        text.rsplit_once(':').map_or((text, Ok(None)), |(host, port)| (host, port.parse::<u16>().map(Some)));
    let is_host = !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
    let port = port.ok().filter(|_| is_host).ok_or("give a name and a port, such as mail.example.org:993")?;
    let security = if port.is_some_and(|port| STARTTLS_PORTS.contains(&port)) { "starttls" } else { "tls" };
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

/// systemd has a short PATH of its own, on which a token command may not be.
fn search_path() -> Option<String> {
    let folders = std::env::var_os("PATH")?;
    let joined = std::env::join_paths(std::env::split_paths(&folders).filter(|folder| folder.is_absolute())).ok()?;
    Some(for_systemd(&format!("PATH={}", joined.to_string_lossy())))
}

fn as_an_argument(path: &Path) -> String {
    for_systemd(&path.to_string_lossy()).replace('$', "$$")
}

fn for_systemd(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', r#"\""#).replace('\n', r"\n").replace('%', "%%"))
}

fn create(path: &Path, text: &str, mode: u32) -> Result<(), Failure> {
    let create = || {
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder)?;
        }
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
