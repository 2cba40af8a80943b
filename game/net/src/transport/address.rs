//! Join addresses: `host:port#fingerprint`.

use std::fmt;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;

use crate::protocol::sanitize;
use crate::{Error, Fingerprint};

/// The UDP port that is used when an address does not name one.
pub const DEFAULT_PORT: u16 = 24_120;

/// A server's host and port, and optionally the fingerprint to recognise it by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// A host name or an IP address, in lower case.
    pub host: String,
    /// The server's UDP port.
    pub port: u16,
    /// The fingerprint that the server's certificate must have.
    pub fingerprint: Option<Fingerprint>,
}

impl Address {
    /// The complete join address of a server that listens at `socket`.
    pub fn new(socket: SocketAddr, fingerprint: Fingerprint) -> Self {
        Self { host: socket.ip().to_string(), port: socket.port(), fingerprint: Some(fingerprint) }
    }

    /// Looks up the host, which may block for seconds. IPv4 is preferred because a server binds to
    /// it by default.
    ///
    /// # Errors
    /// If the host cannot be found.
    pub fn resolve(&self) -> Result<SocketAddr, Error> {
        let found = (self.host.as_str(), self.port).to_socket_addrs().into_iter().flatten();
        found
            .min_by_key(SocketAddr::is_ipv6)
            .ok_or_else(|| address_error(&self.host, "no such host was found"))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.host.contains(':') {
            true => write!(f, "[{}]:{}", self.host, self.port)?,
            false => write!(f, "{}:{}", self.host, self.port)?,
        }
        self.fingerprint.map_or(Ok(()), |fingerprint| write!(f, "#{fingerprint}"))
    }
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (host_and_port, fingerprint) = match text.trim().split_once('#') {
            Some((host_and_port, digits)) => {
                (host_and_port, Some(digits.parse().map_err(|it| address_error(text, it))?))
            }
            None => (text.trim(), None),
        };
        let bare = |host: &str| host.trim_start_matches('[').trim_end_matches(']').to_lowercase();
        let is_ip = |host: &str| bare(host).parse::<IpAddr>().is_ok();
        let (host, port) = match host_and_port.rsplit_once(':').filter(|_| !is_ip(host_and_port)) {
            Some((host, port)) => (host, port.parse().ok().filter(|&port| port > 0)),
            None => (host_and_port, Some(DEFAULT_PORT)),
        };
        let port = port.ok_or_else(|| address_error(text, "a port is a number from 1 to 65535"))?;
        let is_name = (1..=253).contains(&host.len())
            && host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte));
        if !is_name && !is_ip(host) {
            return Err(address_error(
                text,
                "it should be HOST, HOST:PORT or HOST:PORT#FINGERPRINT",
            ));
        }
        Ok(Self { host: bare(host), port, fingerprint })
    }
}

fn address_error(text: &str, cause: &str) -> Error {
    Error::Address { text: sanitize(text, 80), cause: cause.to_owned() }
}
