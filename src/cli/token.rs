//! `galloper token`

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::common::outcome::{Exit, Failure, Outcome};
use crate::daemon::now;
use crate::mail::oauth::{Client, Grant, MICROSOFT, OauthError};
use crate::store::atomic_file;

const SIGN_IN: &str = "run this again with --sign-in and the application's ID";

/// Print an OAuth2 token for a Microsoft 365 or Outlook.com mailbox, as `token_command` wants
///
/// Run it once with --sign-in. After that it renews the token by itself.
#[derive(clap::Args)]
pub struct Args {
    /// Where the sign-in is kept. Guard it as you would a password
    file: PathBuf,
    /// Sign in, with the Application (client) ID of your app registration
    #[arg(long, value_name = "ID")]
    sign_in: Option<String>,
    /// Where to sign in. If the application is for one organisation alone, put its tenant ID in place of `common`
    #[arg(long, value_name = "URL", default_value = MICROSOFT, requires = "sign_in", value_parser = authority)]
    authority: String,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let file = args.file.display();
    let kept = match File::open(&args.file).map(|file| serde_json::from_reader::<_, Grant>(io::BufReader::new(file))) {
        Ok(Ok(grant)) => Some(grant),
        Ok(Err(_)) => return Err(Failure::Usage(format!("{file} is not a token file; name another"))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(Failure::Usage(format!("{file} cannot be read ({error}); check its owner"))),
    };
    match (&args.sign_in, kept) {
        (Some(id), _) => sign_in(Client { authority: args.authority.clone(), client_id: id.clone() }, &args.file, out)?,
        (None, None) => return Err(Failure::Usage(format!("there is no {file}; {SIGN_IN}"))),
        (None, Some(mut grant)) => {
            if !grant.is_fresh(now()) {
                grant.renew(now()).map_err(|error| failure(&error, SIGN_IN))?;
                save(&grant, &args.file)?;
            }
            writeln!(out, "{}", grant.access_token())?;
        }
    }
    Ok(Exit::Success)
}

fn sign_in(client: Client, file: &Path, out: &mut dyn Write) -> Result<(), Failure> {
    let refused = |error| failure(&error, "check the application's ID, and that it allows public client flows");
    let prompt = client.begin_sign_in().map_err(refused)?;
    writeln!(out, "Open {}, type the code {}, and sign in as the judge.", prompt.verification_uri, prompt.user_code)?;
    out.flush()?;
    save(&client.finish_sign_in(&prompt, now).map_err(refused)?, file)?;
    Ok(writeln!(out, "Signed in. Now run `galloper doctor`.")?)
}

fn failure(error: &OauthError, cure: &str) -> Failure {
    Failure::Usage(match error {
        OauthError::Refused { .. } => format!("the sign-in server gave no token ({error}); {cure}"),
        OauthError::Unreachable(_) => format!("the sign-in server cannot be reached ({error}); try again later"),
    })
}

/// Whole, and for its owner's eyes only. It stays his, though root may be running `doctor`.
fn save(grant: &Grant, path: &Path) -> Result<(), Failure> {
    let save = || -> io::Result<()> {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let owner = path.metadata().ok().map(|old| old.uid());
        atomic_file::write_for(owner, &path, &serde_json::to_vec(grant)?)
    };
    save().map_err(|error| Failure::Usage(format!("{} cannot be written ({error}); check its folder", path.display())))
}

fn authority(text: &str) -> Result<String, &'static str> {
    let uri: ureq::http::Uri = text.parse().map_err(|_| "this is not a URL")?;
    match (uri.scheme_str(), uri.host()) {
        (Some("https"), _) | (Some("http"), Some("localhost" | "127.0.0.1")) => {
            Ok(text.trim_end_matches('/').to_owned())
        }
        _ => Err("it must begin with https://"),
    }
}
