//! The crate's error type.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

/// Why a server cannot start.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The port is in use, or the address does not belong to this machine.
    #[error("cannot listen on {address}: {cause}")]
    Bind {
        /// The address that was asked for.
        address: SocketAddr,
        /// The operating system's error.
        cause: io::Error,
    },
    /// A file cannot be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file's path.
        path: PathBuf,
        /// The operating system's error.
        cause: io::Error,
    },
    /// The key file at this path does not hold a certificate and its key. It is never overwritten.
    #[error(
        "{}: this is not a server's certificate and key. Move it away to make new ones; \
         the join address will then change",
        .0.display()
    )]
    Damaged(PathBuf),
    /// The system will not start the server's threads.
    #[error("cannot start the server's threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    /// The transport cannot be set up.
    #[error(transparent)]
    Net(#[from] hitofude_shooter_net::Error),
}
