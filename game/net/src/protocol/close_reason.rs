//! The reasons for closing a connection, and their QUIC close codes.

/// Why a connection was closed. It is sent as QUIC's close code, so peers understand it even if
/// their protocol versions differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CloseReason {
    /// The player has quit.
    Bye,
    /// The server has no room for another player.
    Full,
    /// The server is shutting down.
    Shutdown,
    /// The player's ticket was used on another connection.
    Replaced,
    /// The peer sent something that the protocol does not allow.
    Malformed,
    /// The peer exceeded a rate limit.
    Flooding,
    /// The peer did not say hello in time, or is not reading its messages.
    Stalled,
    /// Too many players come from the player's IP address.
    AddressFull,
    /// The protocol versions differ. This holds the server's.
    Version(u16),
}

impl CloseReason {
    /// The reasons that carry no data. Each one's index is its close code, so the order is fixed.
    const BY_CODE: [Self; 8] = [
        Self::Bye,
        Self::Full,
        Self::Shutdown,
        Self::Replaced,
        Self::Malformed,
        Self::Flooding,
        Self::Stalled,
        Self::AddressFull,
    ];

    pub(crate) fn code(self) -> u32 {
        match self {
            Self::Version(version) => 1 << 16 | u32::from(version),
            other => Self::BY_CODE.iter().position(|&it| it == other).unwrap_or(0) as u32,
        }
    }

    pub(crate) fn from_code(code: u64) -> Self {
        match code >> 16 {
            1 => Self::Version(code as u16),
            _ => usize::try_from(code)
                .ok()
                .and_then(|at| Self::BY_CODE.get(at))
                .map_or(Self::Bye, |it| *it),
        }
    }
}
