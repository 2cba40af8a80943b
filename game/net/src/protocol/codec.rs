//! Converts messages and datagrams to and from bytes.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The most bytes in a message or a datagram.
pub const MAX_BYTES: usize = 1100;

/// Bytes that are not what they should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed;

/// The bytes of a message, in postcard's format.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("the protocol's types hold nothing that postcard refuses")
}

/// Reads a message. Its memory follows the bytes that are there, not the lengths that they claim.
///
/// # Errors
/// If there are too many bytes, too few, or any left over, or a value is out of range.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Malformed> {
    match (bytes.len() <= MAX_BYTES).then(|| postcard::take_from_bytes(bytes)) {
        Some(Ok((message, []))) => Ok(message),
        _ => Err(Malformed),
    }
}
