//! Polygon-packed atlases. A frame with an outline can be drawn as its rectangle only if the packer
//! put no other frame in that rectangle's clear corners.

use std::collections::BTreeMap;

use super::data::{Frame, Turn};
use crate::Error;
use crate::syntax::text::quote;
use crate::syntax::tree::Value;

/// Fails if any frame has an outline and two frames' rectangles overlap. `outlines` has an entry
/// for each frame.
pub fn check(frames: &[Frame], outlines: &[Option<&Value>]) -> Result<(), Error> {
    if outlines.iter().all(Option::is_none) {
        return Ok(());
    }
    let area = |&index: &usize| (frames[index].page, edges(&frames[index]));
    let mut order: Vec<usize> =
        (0..frames.len()).filter(|&i| !frames[i].size.contains(&0)).collect();
    order.sort_by_key(area);
    // Aliases of a frame share its texels, and do not count as overlapping. In a plist they share
    // one outline value too, so they are removed by address first, which avoids comparing it many
    // times.
    let address = |index: usize| outlines[index].map(std::ptr::from_ref);
    order.dedup_by(|a, b| area(a) == area(b) && address(*a) == address(*b));
    order.dedup_by(|a, b| area(a) == area(b) && outlines[*a] == outlines[*b]);
    for page in order.chunk_by(|&a, &b| frames[a].page == frames[b].page) {
        if let Some(pair) = overlap(frames, page) {
            let [first, second] = pair.map(|index| quote(&frames[index].name));
            return Err(Error::Unsupported(format!(
                "frames {first} and {second} overlap: polygon-packed atlases are not supported; \
                 pack it with the MaxRects algorithm and plain trimming"
            )));
        }
    }
    Ok(())
}

/// Returns the frame's left, top, right and bottom on its page.
fn edges(frame: &Frame) -> [u64; 4] {
    let ([x, y], [width, height]) = (frame.corner.map(u64::from), frame.size.map(u64::from));
    match frame.turn {
        Turn::Upright => [x, y, x + width, y + height],
        Turn::Clockwise | Turn::CounterClockwise => [x, y, x + height, y + width],
    }
}

/// Finds two frames that overlap, with a sweep line. `order` is sorted by left edge.
fn overlap(frames: &[Frame], order: &[usize]) -> Option<[usize; 2]> {
    // The frames that the sweep has passed, by top edge. They never overlap in y, because a new
    // frame removes those that it meets.
    let mut passed = BTreeMap::<u64, usize>::new();
    for &index in order {
        let [left, top, _, bottom] = edges(&frames[index]);
        while let Some((&key, &other)) = passed.range(..bottom).next_back() {
            let [_, _, other_right, other_bottom] = edges(&frames[other]);
            if other_bottom <= top {
                break;
            }
            if other_right > left {
                return Some([other, index]);
            }
            passed.remove(&key);
        }
        passed.insert(top, index);
    }
    None
}
