//! Floats as integers that sort in the same order.

#[inline]
pub(crate) fn sortable(value: f32) -> u32 {
    // Adding 0 turns -0 into 0. A float's bits sort once the sign bit of a positive number, or
    // every bit of a negative one, is flipped.
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}
