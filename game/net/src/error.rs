//! The crate's error type. Its messages are written for players.

use crate::Fingerprint;
use crate::protocol::{CloseReason, VERSION};

/// Why a connection could not be made, or why it ended.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The text is not a valid join address, or its host could not be found.
    #[error("\"{text}\" is not a server's address: {cause}.")]
    Address {
        /// The text that was given, sanitised.
        text: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The server never answered.
    #[error("The server does not answer. Check the address, and that its UDP port is open.")]
    Unreachable,
    /// An established connection timed out or was reset.
    #[error("The connection to the server was lost.")]
    Lost,
    /// The server's certificate is not the one that was expected.
    #[error(
        "This is not the server that was expected: its fingerprint is {found}, not {expected}. \
         If its owner confirms the new one, join with #{found} after the address."
    )]
    FingerprintMismatch {
        /// The fingerprint in the join address, or the one saved from an earlier connection.
        expected: Fingerprint,
        /// The fingerprint of the certificate that the server presented.
        found: Fingerprint,
    },
    /// One side closed the connection, for this reason.
    #[error("{}", match .0 {
        CloseReason::Bye => "The connection was closed.".to_owned(),
        CloseReason::Full => "The server is full. Try again later.".to_owned(),
        CloseReason::AddressFull => "The server allows no more players from your address. Its owner can raise that limit.".to_owned(),
        CloseReason::Shutdown => "The server has shut down.".to_owned(),
        CloseReason::Replaced => "You have joined again from somewhere else.".to_owned(),
        CloseReason::Malformed => "The other side could not be understood.".to_owned(),
        CloseReason::Flooding => "The connection was closed for sending too much.".to_owned(),
        CloseReason::Stalled => "The connection was closed for falling too far behind.".to_owned(),
        CloseReason::Version(theirs) => format!(
            "The server runs another version of the game: its protocol is {theirs}, and yours is {VERSION}."
        ),
    })]
    Closed(CloseReason),
    /// QUIC or TLS failed.
    #[error("The connection failed: {0}.")]
    Transport(String),
}

impl Error {
    /// Wraps an error from QUIC or TLS. Its text is sanitised because it may quote the peer.
    pub(crate) fn transport(cause: impl ToString) -> Self {
        Self::Transport(crate::protocol::sanitize(&cause.to_string(), 200))
    }
}
