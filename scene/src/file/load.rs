//! Builds a scene from a file's keys.

use std::path::Path;

use glam::Vec2;
use hitofude_formats::{Document, Kind, Source};

use super::asset_cache::AssetCache;
use super::camera::CameraDefaults;
use super::checks;
use super::effects::{LayerKeys, read_effects};
use super::enum_names::{BlendName, FilterName};
use super::error::{LocatedError, ValueError};
use super::lights::OccluderKeys;
use super::parse::parse;
use super::scene_file::SceneFile;
use super::schema::{FileKeys, NodeKeys};
use super::stack::with_deep_stack;
use super::values::Object;
use crate::reader::Reader;
use crate::{
    Color, Drawable, Error, Files, Font, Node, NodeId, Rect, Scene, Skeleton, image, limits,
};

impl SceneFile {
    /// Loads a scene file and the files it names.
    ///
    /// # Errors
    /// If anything is missing, damaged, unknown or over the [limits](crate::limits). The message
    /// names the file, the place and the cause.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_from(&Files::disk(), path)
    }

    /// As [`load`](Self::load), with every file taken from `files` and not from the disk.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Self, Error> {
        let (mut reader, path) = Reader::start(files, path.as_ref());
        let bytes = reader.read(&path)?;
        match with_deep_stack(&path, || load(&path, &bytes, &mut reader)) {
            Ok(file) => Ok(file.loaded_by(reader)),
            Err(_) if is_asset(&bytes) => {
                Err(Error::asset(&path, "it is an asset, not a scene file"))
            }
            Err(error) => Err(error),
        }
    }
}

fn is_asset(bytes: &[u8]) -> bool {
    let is_asset = |document: Document| {
        Font::is_font(&document) || !matches!(document.kind(), Kind::Scene | Kind::Unknown)
    };
    image::is_image(bytes) || Source::new(bytes).parse().is_ok_and(is_asset)
}

/// Builds a scene from the `bytes` of the file at `path`. It must run on a deep stack.
pub(super) fn load(path: &Path, bytes: &[u8], reader: &mut Reader) -> Result<SceneFile, Error> {
    let mut load = || {
        let ((mut keys, images), mut assets) = (parse(bytes)?, AssetCache::new(path, reader));
        assets.check_pixels(&images).map_err(|cause| LocatedError::new("image", cause))?;
        keys.version.take().ok_or_else(|| missing("version"))?;
        for written in keys.atlases.take().unwrap_or_default() {
            assets.list_atlas(&written).map_err(|cause| LocatedError::new("atlases", cause))?;
        }
        for Object(clip) in keys.clips.take().unwrap_or_default() {
            let place = format!("clip {:?}", clip.name);
            clip.add_to(&mut assets).map_err(|cause| LocatedError::new(place, cause))?;
        }
        for Object(tileset) in keys.tilesets.take().unwrap_or_default() {
            let place = format!("tileset {:?}", tileset.name.as_deref().unwrap_or_default());
            tileset.add_to(&mut assets).map_err(|cause| LocatedError::new(place, cause))?;
        }
        build_file(keys, CameraDefaults::MAIN, &mut assets)
    };
    load().map_err(|error| error.in_file(path))
}

fn missing(key: &str) -> LocatedError {
    LocatedError::new("top level", format!("missing key `{key}`"))
}

/// Builds the whole file, or one render texture. It recurses as deep as render textures nest.
fn build_file(
    keys: FileKeys,
    defaults: CameraDefaults,
    assets: &mut AssetCache<'_>,
) -> Result<SceneFile, LocatedError> {
    let misplaced = [
        ("version", keys.version.is_some()),
        ("atlases", keys.atlases.is_some()),
        ("clips", keys.clips.is_some()),
        ("tilesets", keys.tilesets.is_some()),
        ("name", keys.name.is_some()),
    ];
    if let Some((key, _)) = misplaced.iter().find(|(_, present)| *present) {
        return Err(LocatedError::new("top level", format!("unknown key `{key}`")));
    }
    let size = keys.size.ok_or_else(|| missing("size"))?.0.map(|side| i64::from(side.0));
    checks::check_picture_size(size).map_err(|cause| LocatedError::new("size", cause))?;
    let mut root = *keys.root.ok_or_else(|| missing("root"))?.0;
    let mut file =
        SceneFile::new(Scene::with_root(basic_node(&mut root)), size.map(|side| side as u32));
    for Object(keys) in keys.render_textures.into_iter().flatten() {
        add_render_texture(&mut file.scene, *keys, assets)?;
    }
    build_nodes(&mut file.scene, root, assets)?;
    for Object(keys) in keys.timelines.into_iter().flatten() {
        let place = format!("timeline {:?}", keys.name);
        keys.add_to(&mut file.scene).map_err(|cause| LocatedError::new(place, cause))?;
    }
    file.scene.set_ambient(keys.ambient.map_or(Color::WHITE, |hex| hex.0));
    file.scene.set_default_filter(FilterName::read(keys.filter));
    file.camera
        .set_background(keys.background.map_or(defaults.background, |hex| hex.0))
        .set_culling(defaults.culling);
    if let Some(Object(camera)) = keys.camera {
        camera.apply(&mut file.camera, &file.scene, assets)?;
    }
    Ok(file)
}

fn add_render_texture(
    scene: &mut Scene,
    mut keys: FileKeys,
    assets: &mut AssetCache<'_>,
) -> Result<(), LocatedError> {
    let name = keys
        .name
        .take()
        .ok_or_else(|| LocatedError::new("render_textures", "missing key `name`"))?;
    let place = format!("render texture {name:?}");
    let inner = build_file(keys, CameraDefaults::RENDER_TEXTURE, assets);
    let inner = inner
        .map_err(|error| LocatedError::new(format!("{place}, {}", error.place), error.cause))?;
    if assets.render_textures.iter().any(|earlier| earlier.name() == name) {
        return Err(LocatedError::new(place, "another has the same name"));
    }
    let image = scene
        .add_render_texture(&name, inner.size, inner.scene)
        .map_err(|cause| LocatedError::new(&place, cause))?;
    scene
        .render_texture_mut(&image)
        .into_iter()
        .for_each(|texture| texture.camera.clone_from(&inner.camera));
    assets.declare_render_texture(image).map_err(|cause| LocatedError::new(place, cause))
}

fn build_nodes(
    scene: &mut Scene,
    root: NodeKeys,
    assets: &mut AssetCache<'_>,
) -> Result<(), LocatedError> {
    // This stack has an entry for each ancestor: its node, and its children that are still to be
    // added.
    let mut levels = Vec::new();
    let mut next = Some((scene.root(), root));
    while let Some((id, mut keys)) = next.take() {
        let children = keys.children.take().unwrap_or_default();
        let applied = match levels.len() < limits::FILE_DEPTH {
            true => apply_keys(scene, id, keys, assets),
            false => Err(checks::too_deep().into()),
        };
        applied.map_err(|cause| {
            let path = scene.node(id).map(|node| node.path()).unwrap_or_default();
            LocatedError::new(format!("node {path}"), cause)
        })?;
        levels.push((id, children.into_iter()));
        while next.is_none()
            && let Some((parent, children)) = levels.last_mut()
        {
            match children.next() {
                Some(mut child) => {
                    next = Some((scene.add(*parent, basic_node(&mut child.0)), *child.0))
                }
                None => drop(levels.pop()),
            }
        }
    }
    Ok(())
}

/// Builds a node from the keys that cannot be invalid. The node is added before the other keys are
/// read, so that their errors can give its path.
fn basic_node(keys: &mut NodeKeys) -> Node {
    let node = keys.parallax.into_iter().fold(Node::group(), Node::with_parallax);
    node.named(keys.name.take().unwrap_or_default())
        .with_position(keys.position.map_or(Vec2::ZERO, Vec2::from))
        .with_rotation(keys.rotation.map_or(0.0, |angle| angle.0))
        .with_scale(keys.scale.map_or(Vec2::ONE, Vec2::from))
        .with_skew(keys.skew.map_or([0.0; 2], |angles| angles.0.map(|angle| angle.0)))
        .with_z(keys.z.map_or(0, |z| z.0))
        .with_y_sort(keys.y_sort.unwrap_or(false))
        .with_visible(keys.visible.unwrap_or(true))
        .with_opacity(keys.opacity.map_or(1.0, |opacity| opacity.0))
        .with_tint(keys.tint.map_or(Color::WHITE, |hex| hex.0))
        .with_flash(keys.flash.map_or(Color::TRANSPARENT, |hex| hex.0))
        .with_saturation(keys.saturation.map_or(1.0, |saturation| saturation.0))
        .with_blend(BlendName::read(keys.blend))
}

/// Reads a key's object, if it is present, and puts the key's name before any error.
fn read<K, T>(
    key: &str,
    keys: Option<Object<K>>,
    read: impl FnOnce(K) -> Result<T, ValueError>,
) -> Result<Option<T>, ValueError> {
    keys.map(|keys| read(*keys.0).map_err(|cause| cause.under(key))).transpose()
}

fn apply_keys(
    scene: &mut Scene,
    id: NodeId,
    keys: NodeKeys,
    assets: &mut AssetCache<'_>,
) -> Result<(), ValueError> {
    keys.opacity.map(checks::check_opacity).transpose()?;
    keys.saturation.map(|it| checks::check_not_negative("saturation", it)).transpose()?;
    macro_rules! drawable {
        ($key:ident $(, $assets:ident)?) => {
            (stringify!($key), read(stringify!($key), keys.$key, |keys| keys.read($($assets)?).map(Drawable::from))?)
        };
    }
    let (skeleton, clip) = read("skeleton", keys.skeleton, |keys| keys.read(assets))?.unzip();
    assets.own_armature = skeleton.as_ref().map(Skeleton::armature);
    let drawables = [
        ("skeleton", skeleton.map(Drawable::from)),
        drawable!(sprite, assets),
        drawable!(rect),
        drawable!(nine_slice, assets),
        drawable!(text, assets),
        drawable!(mesh, assets),
        drawable!(polygon),
        drawable!(line),
        drawable!(shape, assets),
        drawable!(rope, assets),
        ("trail", read("trail", keys.trail, |keys| keys.read_trail(assets).map(Drawable::from))?),
        drawable!(particles, assets),
        drawable!(tile_layer, assets),
    ];
    let mut node = scene.node_mut(id);
    if let Some(drawable) = checks::at_most_one(drawables, "put one in a child")? {
        assets.totals.add(&drawable)?;
        node.set_drawable(drawable);
    }
    if let Some(clip) = keys.clip.map(Rect::from) {
        if clip.size().min_element() < 0.0 {
            return Err(format!("the size {} of `clip` is negative", clip.size()).into());
        }
        node.set_clip(clip);
    }
    if let Some(mask) = read("mask", keys.mask, |keys| keys.read_mask(assets))? {
        node.set_mask(mask);
    }
    if let Some(material) = read("material", keys.material, |keys| keys.read(assets))? {
        node.set_material(material);
    }
    if let Some(effects) = read("layer", keys.layer, |keys| LayerKeys::read(keys, assets))? {
        node.set_layer(effects);
    }
    if let Some(list) = keys.backdrop {
        node.set_backdrop(read_effects(list, assets).map_err(|cause| cause.under("backdrop"))?);
    }
    node.set_lit(keys.lit).set_light(read("light", keys.light, |keys| keys.read(assets))?);
    node.set_pickable(keys.pickable.unwrap_or(true))
        .set_camera_mask(keys.camera_mask.map(|it| it.0));
    node.set_occluder(read("occluder", keys.occluder, OccluderKeys::read)?);
    keys.tile_shadows.map(|it| checks::check_not_negative("tile_shadows", it)).transpose()?;
    node.set_tile_shadows(keys.tile_shadows.map(|it| it.0));
    scene.node(id).map(checks::check_pictures).transpose()?;
    if let Some(map) = read("tile_map", keys.tile_map, |keys| keys.read(assets))? {
        if keys.tile_shadows.is_some() {
            return Err(
                "`tile_shadows` belongs on a node with a `tile_layer`, not on a whole `tile_map`"
                    .into(),
            );
        }
        assets.totals.add_map(&map)?;
        scene.add_map_layers(id, &map, true);
    }
    keys.bone
        .map(|bone| scene.set_bone(id, Some(&bone)))
        .transpose()
        .map_err(|cause| ValueError::from(cause).under("bone"))?;
    if let Some(clip) = clip.flatten() {
        scene.animator(id).play(clip);
    }
    for keys in keys.actions.into_iter().flatten() {
        read("actions", Some(keys), |keys| {
            keys.read(assets).map(|action| _ = scene.run(id, action))
        })?;
    }
    match scene.nodes.take_warnings().pop() {
        _ if scene.node_count() > limits::FILE_NODES => Err(checks::too_many().into()),
        Some(_) => {
            Err("its numbers are too large together, as `size` times `anchor` can be".into())
        }
        None => Ok(()),
    }
}
