//! The client's error type.

/// Any error. The client only ever displays one, so its message must make sense to a player.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;
