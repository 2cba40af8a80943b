//! Sorting siblings by key, keeping equals in their order.
//!
//! A y-sorted crowd that moves is far from sorted again a frame later, so this is a radix sort.

use hitofude_scene::sync::NodeIndex;

const DIGIT_BITS: u32 = 11;
const DIGITS: usize = 1 << DIGIT_BITS;

/// For up to this many siblings, the standard sort is quicker and allocates nothing.
const FEW: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sibling {
    pub key: u64,
    pub node: NodeIndex,
}

#[derive(Debug, Default)]
pub(super) struct Sorter {
    spare: Vec<Sibling>,
}

impl Sorter {
    pub fn sort(&mut self, siblings: &mut Vec<Sibling>) {
        if siblings.is_sorted_by_key(|sibling| sibling.key) {
            return;
        }
        if siblings.len() <= FEW {
            return siblings.sort_by_key(|sibling| sibling.key);
        }
        let first = siblings[0];
        self.spare.resize(siblings.len(), first);
        // Bits that all keys share need no pass.
        let mut differing = siblings.iter().fold(0, |bits, sibling| bits | sibling.key ^ first.key);
        while differing != 0 {
            let shift = differing.trailing_zeros();
            differing &= !((DIGITS as u64 - 1) << shift);
            distribute(siblings, &mut self.spare, shift);
            std::mem::swap(siblings, &mut self.spare);
        }
    }
}

/// Copies `from` to `to` in the order of one digit.
fn distribute(from: &[Sibling], to: &mut [Sibling], shift: u32) {
    let digit = |sibling: &Sibling| (sibling.key >> shift) as usize % DIGITS;
    let mut places = [0_u32; DIGITS];
    from.iter().for_each(|sibling| places[digit(sibling)] += 1);
    let mut total = 0;
    for place in &mut places {
        total += std::mem::replace(place, total);
    }
    for sibling in from {
        let place = &mut places[digit(sibling)];
        to[*place as usize] = *sibling;
        *place += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let (mut rng, mut sorter) = (fastrand::Rng::with_seed(1), Sorter::default());
        for _ in 0..300 {
            // Few bits make many equal keys.
            let mask = (0..rng.u32(..6)).fold(u64::MAX, |mask, _| mask & rng.u64(..));
            let mut siblings: Vec<_> = (0..rng.u32(..3000))
                .map(|row| Sibling { key: rng.u64(..) & mask, node: NodeIndex(row) })
                .collect();
            let mut expected = siblings.clone();
            expected.sort_by_key(|sibling| sibling.key);
            sorter.sort(&mut siblings);
            assert!(siblings == expected, "mask {mask:x}");
        }
    }
}
