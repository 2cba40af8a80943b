//! Asking for memory before it is needed.
//!
//! Adding and removing nodes at random touches a row of a dozen tables for each, and would wait for
//! one cache miss after another.

/// Starts loading a row, if there is one. It changes nothing but timing.
#[inline(always)]
pub fn prefetch<T>(table: &[T], row: usize) {
    if let Some(row) = table.get(row) {
        let start = std::ptr::from_ref(row).cast::<i8>();
        // Rows are not aligned to cache lines, so the last byte may lie in one more.
        for offset in (0..size_of::<T>()).step_by(64) {
            load_line(start.wrapping_add(offset));
        }
        if size_of::<T>() > 16 {
            load_line(start.wrapping_add(size_of::<T>() - 1));
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
#[expect(
    unsafe_code,
    reason = "stable Rust has no safe prefetch; `docs/performance.md` has the gain"
)]
fn load_line(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: the instruction is part of SSE, which every x86-64 processor has. It is a hint that
    // reads nothing and cannot fault.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[cfg(not(target_arch = "x86_64"))]
fn load_line(_address: *const i8) {}
