//! From a file's keys to a scene.

use std::path::Path;

use glam::Vec2;

use super::lights::{LightKeys, OccluderKeys};
use super::schema::{self, BlendName, FileKeys, NodeKeys};
use super::sources::Library;
use super::values::Object;
use super::{Fault, Refusal, SceneFile, text};
use crate::reader::Reader;
use crate::{Color, Drawable, Error, Node, NodeId, Rect, Scene, limits};

pub(super) fn load(path: &Path, bytes: &[u8], reader: &mut Reader) -> Result<SceneFile, Error> {
    let mut load = || {
        let ((mut keys, images), mut library) = (text::parse(bytes)?, Library::new(path, reader));
        library.check_pixels(&images).map_err(|cause| Fault::new("image", cause))?;
        keys.version.take().ok_or_else(|| missing("version"))?;
        for written in keys.atlases.take().unwrap_or_default() {
            library.list_atlas(&written).map_err(|cause| Fault::new("atlases", cause))?;
        }
        build_file(keys, Color::BLACK, &mut library)
    };
    load().map_err(|fault| match hitofude_formats::recognise(bytes) {
        Ok(hitofude_formats::Kind::Unknown) => fault.of(path),
        Ok(_) => Error::asset(path, "it is an asset, not a scene file"),
        Err(cause) => Error::asset(path, cause),
    })
}

fn missing(key: &str) -> Fault {
    Fault::new("top level", format!("missing key `{key}`"))
}

/// The whole file, or one render texture. It recurses as deep as those nest.
fn build_file(
    keys: FileKeys,
    background: Color,
    library: &mut Library<'_>,
) -> Result<SceneFile, Fault> {
    let misplaced = [
        ("version", keys.version.is_some()),
        ("atlases", keys.atlases.is_some()),
        ("name", keys.name.is_some()),
    ];
    if let Some((key, _)) = misplaced.iter().find(|(_, present)| *present) {
        return Err(Fault::new("top level", format!("unknown key `{key}`")));
    }
    let size = keys.size.ok_or_else(|| missing("size"))?.0.map(|side| i64::from(side.0));
    schema::check_picture_size(size).map_err(|cause| Fault::new("size", cause))?;
    let mut root = *keys.root.ok_or_else(|| missing("root"))?.0;
    let mut file =
        SceneFile::new(Scene::with_root(plain_node(&mut root)), size.map(|side| side as u32));
    for Object(keys) in keys.render_textures.into_iter().flatten() {
        add_render_texture(&mut file.scene, *keys, library)?;
    }
    build_nodes(&mut file.scene, root, library)?;
    for Object(keys) in keys.timelines.into_iter().flatten() {
        let place = format!("timeline {:?}", keys.name);
        keys.add_to(&mut file.scene).map_err(|cause| Fault::new(place, cause))?;
    }
    file.scene.set_ambient(keys.ambient.map_or(Color::WHITE, |hex| hex.0));
    file.camera.set_background(keys.background.map_or(background, |hex| hex.0));
    if let Some(Object(camera)) = keys.camera {
        camera.aim(&mut file.camera, &file.scene)?;
    }
    Ok(file)
}

fn add_render_texture(
    scene: &mut Scene,
    mut keys: FileKeys,
    library: &mut Library<'_>,
) -> Result<(), Fault> {
    let name =
        keys.name.take().ok_or_else(|| Fault::new("render_textures", "missing key `name`"))?;
    let place = format!("render texture {name:?}");
    let inner = build_file(keys, Color::TRANSPARENT, library);
    let inner =
        inner.map_err(|fault| Fault::new(format!("{place}, {}", fault.place), fault.cause))?;
    if library.render_textures.iter().any(|earlier| earlier.name() == name) {
        return Err(Fault::new(place, "another has the same name"));
    }
    let image = scene
        .add_render_texture(&name, inner.size, inner.scene)
        .map_err(|cause| Fault::new(&place, cause))?;
    scene
        .render_texture_mut(&image)
        .into_iter()
        .for_each(|texture| texture.camera.clone_from(&inner.camera));
    library.declare_render_texture(image).map_err(|cause| Fault::new(place, cause))
}

fn build_nodes(scene: &mut Scene, root: NodeKeys, library: &mut Library<'_>) -> Result<(), Fault> {
    // Each open level: its node, and the children that are still to be added.
    let mut levels = Vec::new();
    let mut next = Some((scene.root(), root));
    while let Some((id, mut keys)) = next.take() {
        let children = keys.children.take().unwrap_or_default();
        let furnished = match levels.len() < limits::FILE_DEPTH {
            true => furnish(scene, id, keys, library),
            false => Err(schema::too_deep().into()),
        };
        furnished.map_err(|cause| {
            let path = scene.node(id).map(|node| node.path()).unwrap_or_default();
            Fault::new(format!("node {path}"), cause)
        })?;
        levels.push((id, children.into_iter()));
        while next.is_none()
            && let Some((parent, children)) = levels.last_mut()
        {
            match children.next() {
                Some(mut child) => {
                    next = Some((scene.add(*parent, plain_node(&mut child.0)), *child.0))
                }
                None => drop(levels.pop()),
            }
        }
    }
    Ok(())
}

/// What cannot fail, so that a fault in the rest can name the node by its path.
fn plain_node(keys: &mut NodeKeys) -> Node {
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
        .with_blend(BlendName::read(keys.blend))
}

/// Reads a key's object, and puts the key's name before its fault.
fn read<K, T>(
    key: &str,
    keys: Option<Object<K>>,
    read: impl FnOnce(K) -> Result<T, Refusal>,
) -> Result<Option<T>, Refusal> {
    keys.map(|keys| read(*keys.0).map_err(|cause| format!("{key}: {cause}").into())).transpose()
}

fn furnish(
    scene: &mut Scene,
    id: NodeId,
    keys: NodeKeys,
    library: &mut Library<'_>,
) -> Result<(), Refusal> {
    keys.opacity.map(schema::check_opacity).transpose()?;
    macro_rules! drawable {
        ($key:ident $(, $library:ident)?) => {
            (stringify!($key), read(stringify!($key), keys.$key, |keys| keys.read($($library)?).map(Drawable::from))?)
        };
    }
    let drawables = [
        drawable!(sprite, library),
        drawable!(rect),
        drawable!(nine_slice, library),
        drawable!(text, library),
        drawable!(mesh, library),
        drawable!(polygon),
        drawable!(line),
        drawable!(particles, library),
        drawable!(tile_layer, library),
    ];
    let mut node = scene.node_mut(id);
    if let Some(drawable) = schema::at_most_one(drawables, "put one in a child")? {
        library.totals.add(&drawable)?;
        node.set_drawable(drawable);
    }
    if let Some(clip) = keys.clip.map(Rect::from) {
        if clip.size().min_element() < 0.0 {
            return Err(format!("the size {} of `clip` is negative", clip.size()).into());
        }
        node.set_clip(clip);
    }
    if let Some(mask) = read("mask", keys.mask, |keys| keys.read(library))? {
        node.set_mask(mask);
    }
    if let Some(material) = read("material", keys.material, |keys| keys.read(library))? {
        node.set_material(material);
    }
    node.set_lit(keys.lit).set_light(read("light", keys.light, LightKeys::read)?);
    node.set_occluder(read("occluder", keys.occluder, OccluderKeys::read)?);
    if let Some(map) = read("tile_map", keys.tile_map, |keys| keys.read(library))? {
        library.totals.add_tiles(map.tile_count())?;
        scene.add_map_layers(id, &map, true);
    }
    for keys in keys.actions.into_iter().flatten() {
        read("actions", Some(keys), |keys| {
            keys.read(library).map(|action| _ = scene.run(id, action))
        })?;
    }
    match scene.nodes.take_warnings().pop() {
        _ if scene.node_count() > limits::FILE_NODES => Err(schema::too_many().into()),
        Some(_) => {
            Err("its numbers are too large together, as `size` times `anchor` can be".into())
        }
        None => Ok(()),
    }
}
