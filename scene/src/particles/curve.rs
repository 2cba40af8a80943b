//! Values that follow a particle's life along straight lines between keys.

use glam::Vec4;

/// The value at `share` of the life. The keys are in order, and with none the value is 1.
#[inline]
pub(super) fn sample<T: Copy>(keys: &[(f32, T)], share: f32, numbers: impl Fn(T) -> Vec4) -> Vec4 {
    let Some(last) = keys.len().checked_sub(1) else { return Vec4::ONE };
    let next = keys.partition_point(|key| key.0 <= share);
    let ((start, from), (end, to)) = (keys[next.saturating_sub(1)], keys[next.min(last)]);
    numbers(from).lerp(numbers(to), if start < end { (share - start) / (end - start) } else { 0.0 })
}

/// Puts keys in order, and drops those beyond the limit.
pub(super) fn tidy<T>(keys: &mut Vec<(f32, T)>) {
    keys.truncate(crate::limits::EMITTER_KEYS);
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));
}
