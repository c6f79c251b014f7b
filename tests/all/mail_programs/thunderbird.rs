//! Thunderbird with no screen. A script selects the letter, and the rest is done with the keyboard.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use super::marionette::{self, CONTROL, Marionette, RETURN};
use super::program::{MailProgram, Style};
use crate::support::{ANN, Letter, MailServers, Running, eventually, in_project};

pub struct Thunderbird {
    marionette: Marionette,
    main_window: String,
    log: PathBuf,
    _process: Running,
}

impl MailProgram for Thunderbird {
    const STYLES: &[Style] = &[Style::HTML_BELOW, Style::HTML_ABOVE, Style::PLAIN_BELOW, Style::PLAIN_ABOVE];

    fn start(servers: &MailServers) -> Self {
        let profile = servers.path("thunderbird");
        fs::create_dir(&profile).unwrap();
        fs::write(profile.join("user.js"), user_js(&[account(servers), no_calls_home(), no_questions()])).unwrap();

        let mut command = Command::new("thunderbird");
        command.args(["--headless", "--no-remote", "--marionette", "--remote-allow-system-access"]);
        command.arg("--profile").arg(&profile).env("HOME", &profile).env("MOZ_CRASHREPORTER_DISABLE", "1");
        command.stdout(servers.log("thunderbird")).stderr(servers.log("thunderbird"));
        let process = Running(command.spawn().expect("scripts/mail-programs installs Thunderbird"));

        let mut marionette = Marionette::connect();
        let main_window = marionette.windows().remove(0);
        let mut thunderbird = Self { marionette, main_window, log: servers.path("thunderbird.log"), _process: process };
        thunderbird.call("savePassword", json!([ANN, servers.password()]));
        thunderbird
    }

    fn reply(&mut self, letter: &Letter, line: &str, style: Style) {
        self.call("setStyle", json!([style.is_html, style.is_above_quotation]));
        self.wait_until("showsLetter", json!([letter.message_id]));
        self.marionette.press_with(CONTROL, 'r');
        let reply_window = eventually("Thunderbird to open the reply", || {
            self.marionette.windows().into_iter().find(|window| *window != self.main_window)
        });
        self.marionette.switch_to(&reply_window);
        self.wait_until("isReadyForTyping", json!([]));
        self.marionette.type_text(line);
        self.marionette.press_with(CONTROL, RETURN);
        eventually("Thunderbird to send the reply", || (self.marionette.windows().len() == 1).then_some(()));
        self.marionette.switch_to(&self.main_window);
    }
}

impl Thunderbird {
    /// Calls a function of the script, in the present window.
    fn call(&mut self, function: &str, arguments: Value) -> Value {
        let script = fs::read_to_string(in_project("web/tests/thunderbird.js")).unwrap();
        self.marionette.execute(&format!("{script}\nreturn {function}(...arguments);"), arguments)
    }

    #[track_caller]
    fn wait_until(&mut self, function: &str, arguments: Value) {
        eventually(&format!("{function} to be true in Thunderbird"), || {
            (self.call(function, arguments.clone()) == true).then_some(())
        });
    }
}

impl Drop for Thunderbird {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = fs::read_to_string(&self.log).unwrap_or_default();
            // With no screen, GTK complains of every icon.
            let lines = log.lines().filter(|line| !line.is_empty() && !line.contains("gtk_icon_theme"));
            eprintln!("Thunderbird's log:\n{}", lines.collect::<Vec<_>>().join("\n"));
        }
    }
}

fn user_js(groups: &[Value]) -> String {
    let preferences = groups.iter().flat_map(|group| group.as_object().unwrap());
    preferences.map(|(name, value)| format!("user_pref({name:?}, {value});\n")).collect()
}

fn account(servers: &MailServers) -> Value {
    json!({
        "mail.accountmanager.accounts": "account1",
        "mail.accountmanager.defaultaccount": "account1",
        "mail.account.account1.server": "server1",
        "mail.account.account1.identities": "id1",
        "mail.server.server1.type": "imap",
        "mail.server.server1.hostname": "127.0.0.1",
        "mail.server.server1.port": servers.port("IMAP"),
        "mail.server.server1.userName": ANN,
        // It has no password until the script saves one.
        "mail.server.server1.login_at_startup": false,
        // The script asks for new mail, which IDLE is sometimes a minute late to bring.
        "mail.server.server1.use_idle": false,
        "mail.identity.id1.useremail": ANN,
        "mail.identity.id1.fullName": "Ann",
        "mail.identity.id1.smtpServer": "smtp1",
        "mail.identity.id1.fcc": false,
        "mail.identity.id1.valid": true,
        "mail.smtpservers": "smtp1",
        "mail.smtpserver.smtp1.hostname": "127.0.0.1",
        "mail.smtpserver.smtp1.port": servers.port("SMTP"),
        "mail.smtpserver.smtp1.username": ANN,
        "marionette.port": marionette::PORT,
        // With only loopback, it would take itself to be offline.
        "network.manage-offline-status": false,
        "offline.autoDetect": false,
    })
}

fn no_calls_home() -> Value {
    json!({
        "app.update.enabled": false,
        "app.update.disabledForTesting": true,
        "datareporting.healthreport.uploadEnabled": false,
        "datareporting.policy.dataSubmissionEnabled": false,
        "extensions.blocklist.enabled": false,
        "extensions.getAddons.cache.enabled": false,
        "extensions.systemAddon.update.enabled": false,
        "extensions.update.enabled": false,
        "mail.inappnotifications.enabled": false,
        "mailnews.auto_config_url": "",
        "mailnews.start_page.enabled": false,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "toolkit.telemetry.enabled": false,
        "toolkit.telemetry.unified": false,
    })
}

/// Nothing may open a window but Reply.
fn no_questions() -> Value {
    json!({
        "mail.biff.show_alert": false,
        "mail.compose.attachment_reminder": false,
        "mail.shell.checkDefaultClient": false,
        "mail.warn_on_send_accel_key": false,
        "mailnews.show_send_progress": false,
    })
}
