//! One look at a scene's files.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use super::materials::Check;
use super::watched::{Kind, Outcomes, Watched, source_of};
use super::{images, layers, materials};
use crate::{Error, Material, Scene};

/// Watches the files that the assets of some scenes came from.
#[derive(Debug)]
pub struct FileWatcher {
    watched: Watched,
    resized: images::Resized,
    has_repainted: bool,
    /// The scenes that have been rebuilt since it last repainted an image.
    rebuilt: Vec<Weak<()>>,
}

impl Default for FileWatcher {
    fn default() -> Self {
        Self {
            watched: Watched::new(),
            resized: Default::default(),
            rebuilt: Vec::new(),
            has_repainted: false,
        }
    }
}

impl FileWatcher {
    /// Brings `scene` up to date. It gives the path of each asset that has changed, or why the old one stays.
    ///
    /// Only if it `looks` does it read the disk and visit every node. It replaces outdated materials and resized images either way,
    /// since a game may set one in each frame. `check` compiles a material.
    pub fn update(
        &mut self,
        scene: &mut Scene,
        looks: bool,
        check: Check<'_>,
    ) -> Vec<Result<PathBuf, Error>> {
        let mut outcomes = Vec::new();
        if looks {
            self.find_files(scene);
            self.watched.load_changed(&mut outcomes);
        }
        self.apply(scene, looks, check, &mut outcomes);
        outcomes
    }

    /// It recurses as deep as render textures nest.
    fn find_files(&mut self, scene: &Scene) {
        let (nodes, mut last) = (&scene.nodes, None);
        for node in nodes.all() {
            for image in images::given_to(nodes, node).filter(|&it| last.replace(it) != Some(it)) {
                source_of(image).into_iter().for_each(|(kind, file)| self.watched.add(kind, file));
            }
            if let Some(source) = nodes.tiles(node).and_then(|it| it.source()) {
                self.watched.add(Kind::Map, &source.file);
            }
        }
        let materials = nodes.all_extras().flat_map(|it| materials::materials_of(it.1));
        materials.filter_map(Material::file).for_each(|file| self.watched.add(Kind::Shader, file));
        scene.render_textures.iter().for_each(|texture| self.find_files(&texture.scene));
    }

    /// So does this.
    fn apply(&mut self, scene: &mut Scene, looks: bool, check: Check<'_>, outcomes: &mut Outcomes) {
        let (nodes, watched) = (&mut scene.nodes, &mut self.watched);
        if watched.has_newer(Kind::Shader) {
            materials::replace(nodes, watched, check, outcomes);
        }
        if looks && watched.has_newer(Kind::Map) {
            layers::replace(nodes, watched, outcomes);
        }
        let has_newer_images = || watched.has_newer(Kind::Image) || watched.has_newer(Kind::Atlas);
        if looks
            && has_newer_images()
            && images::repaint(nodes, (watched, &mut self.resized), outcomes)
        {
            self.has_repainted = true;
            self.rebuilt.clear();
        }
        if !looks && !self.resized.is_empty() {
            let changed = nodes.changed().to_vec();
            images::replace_resized(nodes, changed, &self.resized);
        }
        let identity = Arc::downgrade(&scene.identity);
        if self.has_repainted && !self.rebuilt.iter().any(|it| it.ptr_eq(&identity)) {
            images::repaint_cuttings(nodes, watched);
            // A renderer that seems to have missed a turn builds the scene afresh.
            scene.revision += 1;
            self.rebuilt.retain(|it| it.strong_count() > 0);
            self.rebuilt.push(identity);
        }
        for texture in &mut scene.render_textures {
            self.apply(&mut texture.scene, looks, check, outcomes);
        }
    }
}
