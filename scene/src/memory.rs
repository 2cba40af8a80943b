//! Counting memory, for the profiler.

/// The bytes that some `Vec`s have room for. This is not public API.
#[doc(hidden)]
#[macro_export]
macro_rules! bytes_of {
    ($($list:expr),+) => {
        0 $(+ $crate::capacity_in_bytes(&$list))+
    };
}

/// The bytes that `list` has room for.
pub fn capacity_in_bytes<T>(list: &Vec<T>) -> u64 {
    (list.capacity() * size_of::<T>()) as u64
}
