//! All that a picture depends on. While its key stays the same, it is only moved.

use glam::{Mat2, Vec2, Vec4};
use hitofude_scene::Rect;

use crate::camera::ViewParams;
use crate::layout::ViewUniform;
use crate::retained::Dependencies;

/// Numbers that change with what a scene shows, although none of its nodes is edited.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stamps {
    /// That of looping animations.
    pub clock: u64,
    pub seconds: f64,
    /// For the texels of images.
    pub images: u64,
    /// For the light buffer. It is 0 if no light is in view.
    pub lights: u64,
}

/// Why a picture was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reason {
    New,
    Edited,
    /// It turned, or its scale changed.
    Transformed,
    /// By a flash or a saturation.
    Colored,
    /// By a looping animation, a material's time or an image's texels.
    Animated,
    Lit,
    /// It or the camera moved, and what is in it depends on that.
    Moved,
    /// More of it came into view.
    Uncovered,
    /// It came to rest between two pixels.
    Settled,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Key {
    pub version: u64,
    /// From its node's units to pixels.
    pub axes: Mat2,
    /// The flash and the saturation.
    pub colors: (Vec4, f32),
    /// For a backdrop whose effects read it.
    pub frame: Option<Rect>,
    /// The camera's mask, and whether it snaps.
    camera: (u32, bool),
    stamps: Stamps,
    ambient: [u8; 4],
    /// Its node's origin on the target, and the camera.
    place: Option<(Vec2, ViewUniform)>,
}

impl Key {
    /// It keeps only what the picture `depends` on.
    pub fn new(
        version: u64,
        (axes, origin): (Mat2, Vec2),
        depends: Dependencies,
        (params, all): (&ViewParams, Stamps),
    ) -> Self {
        let on = |dependency| depends.contains(dependency);
        let stamps = Stamps {
            clock: if on(Dependencies::CLOCK) { all.clock } else { 0 },
            seconds: if on(Dependencies::TIME) { all.seconds } else { 0.0 },
            images: if on(Dependencies::IMAGES) { all.images } else { 0 },
            lights: if on(Dependencies::LIGHT) { all.lights } else { 0 },
        };
        Self {
            version,
            axes,
            colors: (Vec4::ZERO, 1.0),
            frame: None,
            camera: (params.cull_rect.mask(), params.uniform.snap_scale != 0.0),
            stamps,
            ambient: if on(Dependencies::LIGHT) { params.uniform.ambient } else { [0; 4] },
            place: (on(Dependencies::PLACE) || stamps.lights != 0)
                .then_some((origin, params.uniform)),
        }
    }

    /// Why a picture that was drawn for `earlier` is out of date, if it is.
    pub fn difference(&self, earlier: &Self) -> Option<Reason> {
        // The same transform can be rounded otherwise once an ancestor has a palette entry.
        let slack = 1e-5 * self.axes.x_axis.length().min(self.axes.y_axis.length());
        let unlit = |key: &Self| Stamps { lights: 0, ..key.stamps };
        let differences = [
            (!self.axes.abs_diff_eq(earlier.axes, slack), Reason::Transformed),
            (
                (self.version, self.frame, self.camera)
                    != (earlier.version, earlier.frame, earlier.camera),
                Reason::Edited,
            ),
            (self.colors != earlier.colors, Reason::Colored),
            (unlit(self) != unlit(earlier), Reason::Animated),
            (
                (self.stamps.lights, self.ambient) != (earlier.stamps.lights, earlier.ambient),
                Reason::Lit,
            ),
            (
                self.place != earlier.place,
                if self.stamps.lights == 0 { Reason::Moved } else { Reason::Lit },
            ),
        ];
        differences.into_iter().find(|it| it.0).map(|it| it.1)
    }
}
