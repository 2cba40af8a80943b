//! What the picture of a layer depends on, besides edits of its nodes.

use hitofude_scene::Drawable;
use hitofude_scene::sync::{EffectData, ImageData, MaterialData, NodeFlags, NodeIndex, SceneView};

use crate::retained::attachments::Attachments;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Dependencies: u8 {
        /// The clock of looping animations.
        const CLOCK = 1;
        /// The scene's time, which a material reads.
        const TIME = 1 << 1;
        /// Where the layer and the camera are.
        const PLACE = 1 << 2;
        /// Images whose texels can change.
        const IMAGES = 1 << 3;
        const LIGHT = 1 << 4;
    }
}

impl Dependencies {
    /// Those of one attached node.
    pub(super) fn of(scene: SceneView<'_>, attachments: &Attachments, node: NodeIndex) -> Self {
        let (flags, mut found) = (scene.flags(node), Self::empty());
        let of_effects = scene.extras(node).effects().filter_map(|it| EffectData(it).material());
        let inherited = attachments.material(scene, node);
        for program in inherited.into_iter().chain(of_effects).map(|it| MaterialData(it).program())
        {
            found |= Self::TIME.only_if(program.reads_time())
                | Self::PLACE.only_if(program.reads_place());
        }
        let mut images = inherited
            .into_iter()
            .flat_map(|it| it.images())
            .map(|it| it.1)
            .chain(scene.images(node));
        let shifts = flags.contains(NodeFlags::PARALLAX) && !attachments.has_layer(node);
        found
            | Self::CLOCK.only_if(
                flags.contains(NodeFlags::FLIPBOOK)
                    || scene.tiles(node).is_some_and(|it| it.is_animated()),
            )
            | Self::PLACE
                .only_if(shifts || matches!(scene.drawable(node), Some(Drawable::Particles(_))))
            | Self::IMAGES.only_if(images.any(|it| !ImageData(it).is_fixed()))
            | Self::LIGHT
                .only_if(flags.contains(NodeFlags::DRAWS) && attachments.inherited(node).is_lit())
    }

    pub fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }
}

/// How many nodes have each dependency.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tally([i32; 5]);

impl Tally {
    pub const ZERO: Self = Self([0; 5]);

    pub fn add(&mut self, dependencies: Dependencies, nodes: i32) {
        dependencies.iter().for_each(|it| self.0[it.bits().ilog2() as usize] += nodes);
    }

    pub fn present(&self) -> Dependencies {
        Dependencies::all()
            .iter()
            .zip(self.0)
            .filter(|(_, nodes)| *nodes > 0)
            .map(|it| it.0)
            .collect()
    }
}
