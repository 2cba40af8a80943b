//! Making pipelines before the frames that need them.

use hitofude_scene::sync::{EffectData, ImageData, MaterialData, NodeFlags, NodeIndex, SceneView};
use hitofude_scene::{Blend, Color, Drawable, Scene};
use rustc_hash::FxHashSet;

use super::api::Renderer;
use crate::frame::Resources;
use crate::gpu::{Features, PICTURE_FORMAT, Rehearsal};
use crate::retained::BatchKey;
use crate::target::Attachments;
use crate::{PassInfo, RenderError};

/// # Warming up
impl Renderer {
    /// Compiles every pipeline that drawing `scene` to a target like `pass` can need, so that no frame
    /// has to. On a desktop, a window does this by itself for each scene that it is given.
    ///
    /// It covers any zoom, animation, flash and parallax, and any sprite, text, mesh or emitter. It also covers the
    /// materials, blend modes, clips, lights, maps, layers, shapes, ropes, skeletons and patterns of the scene's nodes, hidden ones
    /// too. A camera's own effects are covered if the scene has a layer or a backdrop, but for their materials. To cover one of those that will be added later, warm up with a scene that has it. It visits every node, and compiles on several threads where it can.
    ///
    /// # Errors
    /// If such a target cannot be drawn to. A material that does not compile gives its warning only
    /// when it is drawn.
    pub fn warm_up(&mut self, scene: &Scene, pass: &PassInfo) -> Result<(), RenderError> {
        // `render` goes through a plain texture to reach an sRGB target, and `prepare` does not.
        let mut plain = pass.clone();
        plain.size = plain.size.max(glam::UVec2::ONE);
        if pass.attachments.depth_stencil.is_none() {
            self.srgb_copy.intermediate(&self.resources.gpu, &mut plain)?;
        }
        let mut scenes = vec![(scene, pass.attachments)];
        scenes
            .extend((plain.attachments != pass.attachments).then_some((scene, plain.attachments)));
        let texture = PassInfo::new(wgpu::TextureFormat::Rgba8Unorm, pass.size).attachments;
        while let Some((scene, attachments)) = scenes.pop() {
            scenes.extend(scene.render_textures().iter().map(|it| (&it.scene, texture)));
            self.warm_up_scene(scene, attachments)?;
        }
        self.resources.textures.warm_up(&self.resources.gpu);
        Ok(())
    }

    fn warm_up_scene(
        &mut self,
        scene: &Scene,
        attachments: Attachments,
    ) -> Result<(), RenderError> {
        let Resources { gpu, textures, pipelines, light_pipelines, .. } = &mut self.resources;
        let (possible, keys) = features_and_keys(scene, gpu.has_dual_source);
        pipelines.enlarge(gpu, attachments)?;
        if possible.contains(Features::LIGHTS) {
            light_pipelines.warm_up(gpu, possible.contains(Features::MAPS))?;
        }
        let mut rehearsal = Rehearsal::new(gpu, textures, attachments)?;
        let mut sets = Vec::from_iter(possible.covering_subsets());
        rehearsal.run(pipelines, &sets, &keys)?;
        if possible.contains(Features::LAYERS) {
            let mut rehearsal = Rehearsal::new(
                gpu,
                textures,
                PassInfo::new(PICTURE_FORMAT, glam::UVec2::ONE).attachments,
            )?;
            sets.retain(|it| it.contains(Features::LAYERS));
            rehearsal.run(pipelines, &sets, &keys)?;
            (0..hitofude_shaders::EFFECTS.len())
                .try_for_each(|kind| pipelines.effect(gpu, kind).map(drop))?;
        }
        Ok(())
    }
}

/// The features that a view of `scene` may come to have, and the batch keys of its nodes.
fn features_and_keys(scene: &Scene, has_dual_source: bool) -> (Features, FxHashSet<BatchKey>) {
    let nodes = SceneView::new(scene);
    let mut features = Features::GENERAL
        | Features::MIPS
        | Features::SQUEEZES
        | Features::SHIFTS
        | Features::FLIPBOOKS
        | Features::PARTICLES
        | Features::SNAPPING
        | Features::LOOKS;
    let mut keys = FxHashSet::from_iter([BatchKey::default()]);
    features.set(Features::LIGHTS, scene.ambient() != Color::WHITE);
    let next = |&at: &NodeIndex| nodes.next_in_subtree(at, NodeIndex::ROOT, true);
    for node in std::iter::successors(Some(NodeIndex::ROOT), next) {
        if nodes.flags(node).contains(NodeFlags::CLIPS) {
            features |= Features::CLIPS;
        }
        if nodes.drawable(node).is_some_and(may_be_shaped) {
            features |= Features::SHAPES | Features::PATHS;
        }
        if let Some(Drawable::Skeleton(_)) = nodes.drawable(node) {
            features |= Features::SKELETONS;
        }
        if nodes.images(node).any(|it| ImageData(it).maps() != [None; 2]) {
            features |= Features::MAPS;
        }
        if nodes.has_pictures(node) {
            features |= Features::LAYERS;
            let materials = nodes.extras(node).effects().filter_map(|it| EffectData(it).material());
            keys.extend(materials.map(|it| BatchKey {
                blend: Blend::Normal,
                material: Some(MaterialData(it).program().clone()),
            }));
            keys.insert(BatchKey::for_layer(nodes.blend(node), has_dual_source));
        }
        if nodes.extras(node).light.is_some() {
            features |= Features::LIGHTS;
        }
        if nodes.flags(node).contains(NodeFlags::SPLITS_DRAW) {
            let material =
                nodes.ancestors(node).find_map(|it| nodes.material(it).map(|own| (it, own)));
            let material = material.filter(|&(owner, it)| owner == node || it.inherited());
            keys.extend(BatchKey::new(nodes, node, material.map(|it| it.1), has_dual_source));
        }
    }
    (features, keys)
}

fn may_be_shaped(drawable: &Drawable) -> bool {
    match drawable {
        Drawable::Sprite(sprite) => sprite.repeat() || sprite.fill().is_some(),
        Drawable::NineSlice(panel) => panel.repeat(),
        Drawable::Mesh(mesh) => mesh.antialias(),
        other => matches!(other, Drawable::Shape(_) | Drawable::Rope(_)),
    }
}
