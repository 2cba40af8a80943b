//! Converts messages and datagrams to and from bytes.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The most bytes in a message or a datagram.
pub const MAX_BYTES: usize = 1100;

/// The error for data from a peer that breaks the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed;

/// Encodes a message or a datagram in postcard's format.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("the protocol's types hold nothing that postcard refuses")
}

/// Decodes a message or a datagram. The memory that this allocates is bounded by the size of
/// `bytes`, whatever lengths they claim.
///
/// # Errors
/// If `bytes` is longer than [`MAX_BYTES`], is truncated, has bytes left over, or holds a value
/// that is out of range.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Malformed> {
    match (bytes.len() <= MAX_BYTES).then(|| postcard::take_from_bytes(bytes)) {
        Some(Ok((message, []))) => Ok(message),
        _ => Err(Malformed),
    }
}
