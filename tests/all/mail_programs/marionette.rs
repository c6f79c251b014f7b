//! Enough of Marionette, Thunderbird's remote control, to call a script and press keys.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::eventually;

pub const PORT: u16 = 2828;
/// Keys, as WebDriver numbers them.
pub const CONTROL: char = '\u{e009}';
pub const RETURN: char = '\u{e006}';

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Marionette(BufReader<TcpStream>);

impl Marionette {
    /// To the program's own windows, and not the pages in them.
    pub fn connect() -> Self {
        let stream = eventually("Thunderbird to listen", || TcpStream::connect(("127.0.0.1", PORT)).ok());
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut marionette = Self(BufReader::new(stream));
        let _greeting = marionette.receive();
        marionette.command("WebDriver:NewSession", json!({ "timeouts": { "script": PATIENCE.as_secs() * 1000 } }));
        marionette.command("Marionette:SetContext", json!({ "value": "chrome" }));
        marionette
    }

    pub fn execute(&mut self, script: &str, arguments: Value) -> Value {
        self.command("WebDriver:ExecuteScript", json!({ "script": script, "args": arguments }))["value"].take()
    }

    pub fn windows(&mut self) -> Vec<String> {
        serde_json::from_value(self.command("WebDriver:GetWindowHandles", json!({}))).unwrap()
    }

    pub fn switch_to(&mut self, window: &str) {
        self.command("WebDriver:SwitchToWindow", json!({ "handle": window }));
    }

    pub fn type_text(&mut self, text: &str) {
        self.move_keys(text.chars().flat_map(|key| [("keyDown", key), ("keyUp", key)]));
    }

    pub fn press_with(&mut self, held: char, key: char) {
        self.move_keys([("keyDown", held), ("keyDown", key), ("keyUp", key), ("keyUp", held)].into_iter());
    }

    fn move_keys(&mut self, moves: impl Iterator<Item = (&'static str, char)>) {
        let actions: Vec<Value> = moves.map(|(way, key)| json!({ "type": way, "value": key })).collect();
        let keyboard = json!({ "type": "key", "id": "keyboard", "actions": actions });
        self.command("WebDriver:PerformActions", json!({ "actions": [keyboard] }));
    }

    /// A command is `[0, id, name, parameters]`, and its answer `[1, id, error, result]`.
    fn command(&mut self, name: &str, parameters: Value) -> Value {
        let packet = json!([0, 1, name, parameters]).to_string();
        self.0.get_mut().write_all(format!("{}:{packet}", packet.len()).as_bytes()).unwrap();
        let mut answer = self.receive();
        assert!(answer[2].is_null(), "Thunderbird failed at {name}: {:#}", answer[2]);
        answer[3].take()
    }

    /// A packet is its length, a colon, and JSON.
    fn receive(&mut self) -> Value {
        let mut length = Vec::new();
        self.0.read_until(b':', &mut length).expect("Thunderbird should answer");
        assert_eq!(length.pop(), Some(b':'), "Thunderbird has hung up");
        let mut packet = vec![0; String::from_utf8(length).unwrap().parse().unwrap()];
        self.0.read_exact(&mut packet).unwrap();
        serde_json::from_slice(&packet).unwrap()
    }
}
