//! Why a server cannot start.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

/// Why a server cannot start.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The port is taken, or the address is not this machine's.
    #[error("cannot listen on {address}: {cause}")]
    Bind {
        /// As it was asked for.
        address: SocketAddr,
        /// The system's reason.
        cause: io::Error,
    },
    /// A file cannot be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// Which.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The certificate's file holds something else. It is never overwritten.
    #[error(
        "{}: this is not a server's certificate and key. Move it away to make new ones; \
         the join address will then change",
        .0.display()
    )]
    Damaged(PathBuf),
    /// The transport cannot be set up.
    #[error(transparent)]
    Net(#[from] hitofude_shooter_net::Error),
}
