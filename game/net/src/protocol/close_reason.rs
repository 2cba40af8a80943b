//! The reasons for closing a connection, and their QUIC close codes.

/// Why a connection was closed. It travels as QUIC's close code, which every version reads alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CloseReason {
    /// The player is done.
    Bye,
    /// There is no room for another player.
    Full,
    /// The server is stopping.
    Shutdown,
    /// His ticket was used on another connection.
    Replaced,
    /// It sent what the protocol does not allow.
    Malformed,
    /// It sent too much.
    Flooding,
    /// It did not say hello in time, or does not read what it is sent.
    Stalled,
    /// The server speaks this version instead.
    Version(u16),
}

impl CloseReason {
    const BY_CODE: [Self; 7] = [
        Self::Bye,
        Self::Full,
        Self::Shutdown,
        Self::Replaced,
        Self::Malformed,
        Self::Flooding,
        Self::Stalled,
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
