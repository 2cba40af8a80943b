//! Turns a scene into a file's keys, and refuses anything that would not load again.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::actions::ActionKeys;
use super::asset_names::AssetNames;
use super::camera::{CameraDefaults, CameraKeys};
use super::checks;
use super::clips::{ClipKeys, PlayKeys};
use super::drawables::{NineSliceKeys, RectKeys, SpriteKeys};
use super::effects::{LayerKeys, write_effects};
use super::emitters::EmitterKeys;
use super::enum_names::{BlendName, FilterName};
use super::error::{LocatedError, ValueError};
use super::lights::{LightKeys, OccluderKeys};
use super::materials::MaterialKeys;
use super::meshes::{self, MeshForm};
use super::print::print;
use super::ropes::RopeKeys;
use super::scene_file::SceneFile;
use super::schema::{FileKeys, NodeKeys, VERSION};
use super::shapes::ShapeKeys;
use super::skeletons::SkeletonKeys;
use super::stack::with_deep_stack;
use super::texts::TextKeys;
use super::tile_layers::TileLayerKeys;
use super::tilesets::TilesetKeys;
use super::timelines::TimelineKeys;
use super::values::{Angle, Count, Hex, Integer, List, Number, non_default, non_empty};
use crate::motion::Action;
use crate::storage::folder_of;
use crate::{Camera, Color, Drawable, Error, Files, NodeId, NodeRef, Rect, Scene, disk, limits};

impl SceneFile {
    /// Saves the scene, naming the files it uses by paths relative to `path`.
    ///
    /// Actions, clips, timelines, emitters and trails are saved without their progress, so they start again.
    ///
    /// # Errors
    /// If the file cannot be written, or could not be loaded again: an image or a font has no file on the
    /// disk, or the scene is over the [limits](crate::limits). An existing file is then left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let folder = std::fs::canonicalize(folder_of(path))
            .map_err(|cause| Error::Io { path: path.to_owned(), cause })?;
        disk::write(path, &self.encode_in(&Files::disk(), &folder, path)?)
    }

    /// As [`save`](Self::save), for a scene whose assets came from `files`. It returns the bytes of a
    /// scene file that [`load_from`](Self::load_from) opens once it lies at `path` among those files.
    ///
    /// # Errors
    /// If it could not be loaded again: an asset did not come from `files` or a clone of it, or the
    /// scene is over the [limits](crate::limits).
    pub fn encode(&self, files: &Files, path: impl AsRef<Path>) -> Result<Vec<u8>, Error> {
        let path = files.spell(path.as_ref());
        let folder = files.storage().locate(&folder_of(&path)).path;
        if folder.starts_with("..") {
            return Err(Error::asset(
                &path,
                "a scene cannot be saved above the top of its `Files`",
            ));
        }
        self.encode_in(files, &folder, &path)
    }

    /// `folder` is the canonical path, in `source`, of the folder that holds `path`.
    fn encode_in(&self, source: &Files, folder: &Path, path: &Path) -> Result<Vec<u8>, Error> {
        let names = AssetNames::new(source, folder);
        with_deep_stack(path, || to_bytes(self, names).map_err(|error| error.in_file(path)))
    }
}

fn to_bytes(file: &SceneFile, mut names: AssetNames<'_>) -> Result<Vec<u8>, LocatedError> {
    let keys = file_keys(&file.scene, file.size, &file.camera, CameraDefaults::MAIN, &mut names)?;
    let mut clips = Vec::new();
    for (name, clip) in std::mem::take(&mut names.clips) {
        let place = format!("clip {name:?}");
        clips.push(
            ClipKeys::write(name, &clip, &mut names)
                .map_err(|cause| LocatedError::new(place, cause))?
                .into(),
        );
    }
    let mut tilesets = Vec::new();
    for (index, tileset) in std::mem::take(&mut names.tilesets).iter().enumerate() {
        let keys = TilesetKeys::write(index, tileset, &mut names);
        tilesets.push(keys.map_err(|cause| LocatedError::new("tilesets", cause))?.into());
    }
    let atlases = std::mem::take(&mut names.atlases);
    let atlases: Result<_, _> = atlases.iter().map(|atlas| names.file(&atlas.file)).collect();
    let atlases = non_empty(atlases.map_err(|cause| LocatedError::new("atlases", cause))?);
    print(&FileKeys {
        version: Some(Integer(VERSION as i32)),
        atlases,
        clips: non_empty(clips),
        tilesets: non_empty(tilesets),
        ..keys
    })
}

fn file_keys(
    scene: &Scene,
    size: UVec2,
    camera: &Camera,
    defaults: CameraDefaults,
    names: &mut AssetNames<'_>,
) -> Result<FileKeys, LocatedError> {
    checks::check_picture_size(size.to_array().map(i64::from))
        .map_err(|cause| LocatedError::new("size", cause))?;
    if scene.node_count() > limits::FILE_NODES {
        return Err(LocatedError::new("root", checks::too_many()));
    }
    let mut render_textures = Vec::new();
    for texture in scene.render_textures() {
        let (image, name) = (texture.image(), texture.image().name());
        let keys = file_keys(
            &texture.scene,
            image.size(),
            &texture.camera,
            CameraDefaults::RENDER_TEXTURE,
            names,
        )?;
        if names.render_textures.iter().any(|earlier| earlier.name() == name) {
            return Err(LocatedError::new(
                format!("render texture {name:?}"),
                "another has the same name",
            ));
        }
        names.render_textures.push(image.clone());
        render_textures.push(FileKeys { name: Some(name.to_owned()), ..keys }.into());
    }
    let mut writer = NodeWriter { scene, names, actions: HashMap::new() };
    for (node, action) in scene.actions() {
        writer.actions.entry(node).or_default().push(action);
    }
    let timelines = scene
        .motion
        .timelines()
        .map(|(name, it, playing)| TimelineKeys::write(scene, name, it, playing).into());
    Ok(FileKeys {
        size: Some(List(size.to_array().map(|side| Integer(side as i32)))),
        background: non_default(camera.background(), defaults.background).map(Hex),
        ambient: non_default(scene.ambient(), Color::WHITE).map(Hex),
        filter: FilterName::write(scene.default_filter()),
        camera: CameraKeys::write(
            camera,
            &Camera::new(size.as_vec2()).with_culling(defaults.culling),
            scene,
            writer.names,
        )?
        .map(Into::into),
        render_textures: non_empty(render_textures),
        root: scene
            .node(scene.root())
            .map(|root| writer.subtree(root, 1))
            .transpose()?
            .map(Into::into),
        timelines: non_empty(timelines.collect()),
        ..FileKeys::default()
    })
}

struct NodeWriter<'a, 'b> {
    scene: &'a Scene,
    names: &'a mut AssetNames<'b>,
    actions: HashMap<NodeId, Vec<&'a Action>>,
}

impl NodeWriter<'_, '_> {
    /// Returns the keys of `node` and its descendants. It recurses up to [`limits::FILE_DEPTH`]
    /// levels, so it must run on a deep stack.
    fn subtree(&mut self, node: NodeRef<'_>, depth: usize) -> Result<NodeKeys, LocatedError> {
        let keys = if depth > limits::FILE_DEPTH {
            Err(checks::too_deep().into())
        } else {
            self.node(node)
        };
        let keys =
            keys.map_err(|cause| LocatedError::new(format!("node {}", node.path()), cause))?;
        let children = node.children().filter_map(|id| self.scene.node(id));
        let children: Result<_, _> =
            children.map(|child| self.subtree(child, depth + 1).map(Into::into)).collect();
        Ok(NodeKeys { children: non_empty(children?), ..keys })
    }

    fn node(&mut self, node: NodeRef<'_>) -> Result<NodeKeys, ValueError> {
        let names = &mut *self.names;
        checks::check_pictures(node)?;
        node.drawable().map(|drawable| names.totals.add(drawable)).transpose()?;
        names.own_rig = self.scene.nodes.skeleton(node.index).map(|it| Arc::clone(it.rig()));
        let mut actions = Vec::new();
        for (playback, is_queued) in self.scene.motion.clips.playbacks(node.id()) {
            let play = Some(PlayKeys::write(playback, is_queued, names)?.into());
            actions.push(ActionKeys { play, ..ActionKeys::default() }.into());
        }
        for action in self.actions.get(&node.id()).into_iter().flatten() {
            actions.push(ActionKeys::write(action, names)?.into());
        }
        // One whose parent has lost that bone no longer follows it.
        let parent =
            self.scene.nodes.parent(node.index).and_then(|it| self.scene.nodes.skeleton(it));
        let bone = node.bone().filter(|bone| parent.is_some_and(|it| it.rig().bone(bone).is_ok()));
        let mut keys = NodeKeys {
            name: node.name().map(str::to_owned),
            bone: bone.map(str::to_owned),
            position: non_default(node.position(), Vec2::ZERO).map(Into::into),
            rotation: non_default(node.rotation(), 0.0).map(Angle),
            scale: non_default(node.scale(), Vec2::ONE).map(Into::into),
            skew: non_default(node.skew(), Vec2::ZERO).map(|skew| List(skew.to_array().map(Angle))),
            z: non_default(node.z(), 0).map(Integer),
            y_sort: non_default(node.y_sort(), false),
            visible: non_default(node.visible(), true),
            opacity: non_default(node.opacity(), 1.0).map(Number),
            tint: non_default(node.tint(), Color::WHITE).map(Hex),
            flash: non_default(node.flash(), Color::TRANSPARENT).map(Hex),
            saturation: non_default(node.saturation(), 1.0).map(Number),
            blend: BlendName::write(node.blend()),
            parallax: non_default(node.parallax(), Vec2::ONE).map(Into::into),
            clip: node.clip().map(|clip| Rect { max: clip.max.max(clip.min), ..clip }.into()),
            mask: node
                .mask()
                .map(|mask| SpriteKeys::write_mask(mask, names))
                .transpose()?
                .map(Into::into),
            material: node
                .material()
                .map(|it| MaterialKeys::write(it, names))
                .transpose()?
                .map(Into::into),
            layer: node.layer().map(|it| LayerKeys::write(it, names)).transpose()?.map(Into::into),
            backdrop: write_effects(node.backdrop(), names)?,
            lit: node.lit(),
            camera_mask: node.camera_mask().map(Count),
            pickable: non_default(node.pickable(), true),
            light: node.light().map(|it| LightKeys::write(it, names)).transpose()?.map(Into::into),
            occluder: node.occluder().map(|it| OccluderKeys::write(it).into()),
            tile_shadows: node.tile_shadows().map(Number),
            actions: non_empty(actions),
            ..NodeKeys::default()
        };
        match node.drawable() {
            Some(Drawable::Sprite(it)) => keys.sprite = Some(SpriteKeys::write(it, names)?.into()),
            Some(Drawable::Rectangle(it)) => keys.rect = Some(RectKeys::write(it).into()),
            Some(Drawable::NineSlice(it)) => {
                keys.nine_slice = Some(NineSliceKeys::write(it, names)?.into())
            }
            Some(Drawable::Text(it)) => keys.text = Some(TextKeys::write(it, names)?.into()),
            Some(Drawable::Mesh(it)) => match meshes::write(it, names)? {
                MeshForm::Polygon(polygon) => keys.polygon = Some(polygon.into()),
                MeshForm::Line(line) => keys.line = Some(line.into()),
                MeshForm::Mesh(mesh) => keys.mesh = Some(mesh.into()),
            },
            Some(Drawable::Particles(it)) => {
                keys.particles = Some(EmitterKeys::write(it, names)?.into())
            }
            Some(Drawable::TileLayer(it)) => {
                keys.tile_layer = Some(TileLayerKeys::write(it, names)?.into())
            }
            Some(Drawable::Shape(it)) => keys.shape = Some(ShapeKeys::write(it, names)?.into()),
            Some(Drawable::Rope(it)) => {
                let key =
                    if it.trail_seconds().is_some() { &mut keys.trail } else { &mut keys.rope };
                *key = Some(RopeKeys::write(it, names)?.into());
            }
            Some(Drawable::Skeleton(it)) => {
                keys.skeleton = Some(SkeletonKeys::write(it, names)?.into())
            }
            None => {}
        }
        Ok(keys)
    }
}
