//! Choosing how finely a label is rasterised, as its size on the target changes.

use hitofude_scene::sync::Resolution;

/// A label is rasterised exactly again once its scale has stayed the same for this many frames.
pub(super) const SETTLING_FRAMES: u64 = 8;

/// The same for one that is still moving, as a damage number does until it has gone.
const MOVING_SETTLING_FRAMES: u64 = 60;

/// A label that is scaled within this many frames of appearing is taken to be popping in.
const POPPING_FRAMES: u64 = 4;

/// While its scale keeps changing, a label keeps its glyphs as long as it is drawn at this much of
/// their size.
const TOLERANCE: std::ops::Range<f32> = 0.65..1.1;

/// What is known of a label in one frame.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub frame: u64,
    /// Target pixels for each unit of its space.
    pub scale: f32,
    pub font_size: f32,
    pub is_moving: bool,
    /// Whether the cameras' scale changed in this frame, and whether it is in a run of such changes.
    pub view_rescaled: bool,
    pub view_zooms: bool,
}

/// A single change of scale is followed exactly. A run of changes, as in a zoom, is followed in steps of
/// √2, so that the glyphs are not rasterised in every frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sharpness {
    /// What its glyphs should be made for.
    pub resolution: Resolution,
    /// Its scale when it was last looked at.
    scale: f32,
    appeared_at: u64,
    rescaled_at: Option<u64>,
}

impl Sharpness {
    /// With `may_pop`, its scale is expected to change at once. If it does not, it is exact a frame later.
    pub fn new(seen: &Sighting, may_pop: bool) -> Self {
        let (scale, resolution) = (seen.scale, Resolution::exact(seen.scale));
        let mut new = Self { resolution, scale, appeared_at: seen.frame, rescaled_at: None };
        if seen.view_zooms {
            (new.resolution, new.rescaled_at) = (step(seen), Some(seen.frame));
        } else if may_pop {
            new.resolution = step(seen);
        }
        new
    }

    /// Whether a new scale in this frame would mean that it is popping in.
    #[inline]
    pub fn pops(&self, seen: &Sighting) -> bool {
        !seen.view_rescaled && seen.frame - self.appeared_at <= POPPING_FRAMES
    }

    #[inline]
    pub fn differs_from(&self, scale: f32) -> bool {
        (scale - self.scale).abs() > scale * 2e-5
    }

    #[inline]
    pub fn is_settled(&self) -> bool {
        self.resolution.is_exact && self.resolution.scale == self.scale
    }

    /// Updates the resolution, and returns whether it changed.
    #[inline]
    pub fn follow(&mut self, seen: &Sighting) -> bool {
        let quiet = self.rescaled_at.map_or(u64::MAX, |frame| seen.frame - frame);
        let is_close = TOLERANCE.contains(&(seen.scale / self.resolution.scale));
        self.resolution = if self.differs_from(seen.scale) {
            (self.scale, self.rescaled_at) = (seen.scale, Some(seen.frame));
            match quiet <= SETTLING_FRAMES || seen.view_zooms || self.pops(seen) {
                true if is_close => return false,
                true => step(seen),
                // After a jump the old glyphs would look wrong, so the new ones cannot wait.
                false => Resolution { can_wait: is_close, ..Resolution::exact(seen.scale) },
            }
        } else {
            let wait = if seen.is_moving { MOVING_SETTLING_FRAMES } else { SETTLING_FRAMES };
            if self.is_settled() || quiet < wait {
                return false;
            }
            Resolution { can_wait: true, ..Resolution::exact(self.scale) }
        };
        true
    }
}

fn step(seen: &Sighting) -> Resolution {
    let scale = Resolution::step_for(seen.scale, seen.font_size);
    Resolution { scale, is_exact: false, can_wait: true }
}
