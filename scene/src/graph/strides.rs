//! What a fixed step did to a node or a camera, and where that has it shown before the next.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use super::ids::{NodeId, NodeIndex};

/// All that is interpolated.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Placement {
    pub position: Vec2,
    pub rotation: f32,
    pub scale: Vec2,
    /// A node's skew, or a camera's offset.
    pub other: Vec2,
}

/// What the last step did to one node or camera.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stride {
    /// From the end of the step to its start.
    back: Placement,
    /// During a frame: where it truly is, and where it is shown.
    shown: Option<[Placement; 2]>,
}

impl Stride {
    /// A turn goes the short way round. A scale that changes its sign is a flip, and is shown at once.
    pub fn between(start: Placement, end: Placement) -> Self {
        let turn = start.rotation - end.rotation;
        let is_flip = (start.scale * end.scale).cmplt(Vec2::ZERO);
        let back = Placement {
            position: start.position - end.position,
            rotation: if turn.abs() > PI { (turn + PI).rem_euclid(TAU) - PI } else { turn },
            scale: Vec2::select(is_flip, Vec2::ZERO, start.scale - end.scale),
            other: start.other - end.other,
        };
        let is_finite = (back.position + back.scale + back.other + back.rotation).is_finite();
        Self { back: if is_finite { back } else { Placement::default() }, shown: None }
    }

    /// Where to show it when `fraction` of the next step has passed.
    pub fn show(&mut self, now: Placement, fraction: f32) -> Placement {
        let (back, share) = (self.back, 1.0 - fraction);
        let shown = Placement {
            position: now.position + back.position * share,
            rotation: now.rotation + back.rotation * share,
            scale: now.scale + back.scale * share,
            other: now.other + back.other * share,
        };
        self.shown = Some([now, shown]);
        shown
    }

    /// Its true place. A property that was set during the frame keeps that value.
    pub fn restore(&mut self, now: Placement) -> Placement {
        fn choose<T: PartialEq>(now: T, shown: T, truth: T) -> T {
            if now == shown { truth } else { now }
        }
        self.shown.take().map_or(now, |[truth, shown]| Placement {
            position: choose(now.position, shown.position, truth.position),
            rotation: choose(now.rotation, shown.rotation, truth.rotation),
            scale: choose(now.scale, shown.scale, truth.scale),
            other: choose(now.other, shown.other, truth.other),
        })
    }
}

/// A visible node as it was last seen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sighting {
    pub id: NodeId,
    pub parent: NodeIndex,
    pub placement: Placement,
}

#[derive(Debug, Default)]
pub(super) struct Interpolation {
    /// By row. It is right for every row that is not listed as changed.
    pub sightings: Vec<Option<Sighting>>,
    pub strides: Vec<(NodeId, Stride)>,
}
