//! The pivots and nine-slice centres that slices give their frames.

use crate::atlas::data::{Atlas, Slice, SliceKey};

/// Keeps the slices, and sets the frames' pivots from the first that has any. It sets a nine-slice centre only if
/// exactly one slice has one, because several such slices mark separate panels in the picture.
pub fn apply(mut slices: Vec<Slice>, atlas: &mut Atlas) {
    slices.iter_mut().for_each(|slice| slice.keys.sort_by_key(|key| key.frame));
    let with =
        |has: fn(&SliceKey) -> bool| slices.iter().filter(move |slice| slice.keys.iter().any(has));
    let (pivoted, mut centred) =
        (with(|key| key.pivot.is_some()).next(), with(|key| key.centre.is_some()));
    let centred = centred.next().filter(|_| centred.next().is_none());
    for (index, frame) in atlas.frames.iter_mut().enumerate() {
        if let Some(&SliceKey { area: [left, top, ..], pivot: Some([x, y]), .. }) =
            pivoted.and_then(|it| it.key_at(index))
        {
            frame.set_pivot([left + x, top + y]);
        }
        if let Some(&SliceKey { area: [left, top, ..], centre: Some([x, y, w, h]), .. }) =
            centred.and_then(|it| it.key_at(index))
        {
            frame.set_centre([left + x, top + y, w, h]);
        }
    }
    atlas.slices = slices;
}
