//! The socket under an IMAP session: TLS with its certificate checked, and a time-out on every read.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use imap::extensions::idle::SetReadTimeout;
use rustls::{ClientConnection, StreamOwned};

use crate::mail::transport::account::Account;
use crate::mail::transport::error::TIMEOUT;
use crate::mail::transport::tls;
use crate::mail::transport::waker::Waker;

/// How often a read looks up to see whether the daemon is wanted elsewhere.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

pub struct Socket {
    stream: Box<dyn Stream>,
    /// When the present IDLE ends, if there is one.
    idle_until: Option<Instant>,
    waker: Waker,
}

trait Stream: Read + Write + Send {}

impl<T: Read + Write + Send> Stream for T {}

impl Socket {
    pub fn connect(account: &Account, waker: Waker) -> io::Result<Self> {
        let mut attempt = Err(io::Error::other("the name has no address"));
        for address in (account.host.as_str(), account.port).to_socket_addrs()? {
            attempt = attempt.or_else(|_| TcpStream::connect_timeout(&address, TIMEOUT));
        }
        let socket = attempt?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(POLL_INTERVAL))?;
        socket.set_write_timeout(Some(TIMEOUT))?;
        Ok(Self { stream: Box::new(socket), idle_until: None, waker })
    }

    /// Asks for STARTTLS. The library cannot before a login, and a byte at a time leaves nothing read ahead.
    pub fn start_tls(mut self) -> io::Result<Self> {
        const LONGEST_ANSWER: usize = 8192;
        self.write_all(b"s STARTTLS\r\n")?;
        let mut line = Vec::new();
        for _ in 0..LONGEST_ANSWER {
            let mut byte = [0];
            self.read_exact(&mut byte)?;
            line.push(byte[0].to_ascii_uppercase());
            match &line[..] {
                [b'S', b' ', b'O', b'K', .., b'\n'] => return Ok(self),
                [b'S', b' ', .., b'\n'] => break,
                [.., b'\n'] => line.clear(),
                _ => {}
            }
        }
        Err(io::Error::other("it refused STARTTLS"))
    }

    pub fn secure(mut self, account: &Account) -> io::Result<Self> {
        let config = tls::config(account)?;
        let name = account.host.clone().try_into().map_err(io::Error::other)?;
        let mut tls = ClientConnection::new(config.into(), name).map_err(io::Error::other)?;
        while tls.is_handshaking() {
            tls.complete_io(&mut self)?;
        }
        Ok(Self { stream: Box::new(StreamOwned::new(tls, self.stream)), ..self })
    }
}

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let deadline = self.idle_until.unwrap_or_else(|| Instant::now() + TIMEOUT);
        loop {
            match self.stream.read(buffer) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) =>
                {
                    let is_wanted = self.waker.is_stopping() || (self.idle_until.is_some() && self.waker.is_woken());
                    if Instant::now() >= deadline || is_wanted {
                        return Err(io::Error::new(ErrorKind::TimedOut, "the server did not answer"));
                    }
                }
                result => return result,
            }
        }
    }
}

impl Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

/// After IDLE the library asks for no time-out at all, which here means the usual one.
impl SetReadTimeout for Socket {
    fn set_read_timeout(&mut self, timeout: Option<Duration>) -> imap::Result<()> {
        self.idle_until = timeout.map(|timeout| Instant::now() + timeout);
        Ok(())
    }
}
