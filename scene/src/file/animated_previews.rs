//! The parts of a preview that play the animations of a skeleton or an atlas.

use std::path::Path;

use glam::Vec2;
use hitofude_formats::{Document, Kind};

use crate::motion::{AnimationClip, Playback};
use crate::reader::Reader;
use crate::storage::folder_of;
use crate::{Armature, Atlas, Error, Node, NodeId, Rect, Scene, Skeleton, Sprite};

/// A preview offers no more animations than this, and measures a skeleton in no more of them.
const MOST_ANIMATIONS: usize = 256;
const POSES_MEASURED: u8 = 8;

/// Each has the child of the root that plays it.
pub(super) type Animations = Vec<(NodeId, AnimationClip)>;

/// A skeleton file does not name its atlases. They are the files beside it with `tex` in their names, and of those only the ones
/// that start as it does if there are any.
pub(super) fn atlases_beside(path: &Path, reader: &mut Reader) -> Result<Vec<Atlas>, Error> {
    let (folder, stem) =
        (folder_of(path), path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase());
    let mut names = reader.source.storage().list(&folder);
    names.sort_unstable();
    let lower = |name: &std::ffi::OsString| name.to_string_lossy().to_lowercase();
    names.retain(|it| {
        lower(it).contains("tex") && lower(it).ends_with(".json") || lower(it).ends_with(".atlas")
    });
    let is_namesake =
        |name: &_| lower(name).starts_with(&format!("{}_tex", stem.trim_end_matches("_ske")));
    if names.iter().any(is_namesake) {
        names.retain(is_namesake);
    }
    let if_atlas = |path: &Path, document: &Document, reader: &mut Reader| {
        (document.kind() == Kind::Atlas)
            .then(|| Atlas::from_document(path, document, reader))
            .transpose()
    };
    let atlases = names
        .iter()
        .filter_map(|name| reader.read_document(&folder.join(name), if_atlas).transpose());
    match atlases.collect::<Result<Vec<_>, _>>()? {
        none if none.is_empty() => {
            Err(Error::asset(path, "no atlas lies beside it; name its `atlas` in a scene file"))
        }
        atlases => Ok(atlases),
    }
}

/// Adds a node for each armature of a file, fitted to `area`. Only the one with the most bones is visible, and it plays.
pub(super) fn add_armatures(
    scene: &mut Scene,
    first: &Armature,
    area: Rect,
) -> Result<Animations, Error> {
    let mut armatures = first
        .siblings()
        .take(MOST_ANIMATIONS)
        .map(|name| first.sibling(name))
        .collect::<Result<Vec<_>, _>>()?;
    armatures.sort_by_key(|it| std::cmp::Reverse(it.bones().count()));
    let mut animations = Animations::new();
    for (index, armature) in armatures.iter().enumerate() {
        let node =
            scene.add(scene.root(), Node::new(Skeleton::new(armature)).named(armature.name()));
        let measure = |scene: &Scene| scene.node(node)?.subtree_bounds();
        let mut bounds = measure(scene);
        for name in armature.clips().take(MOST_ANIMATIONS - animations.len()) {
            let clip = armature.clip(name)?;
            for pose in 0..POSES_MEASURED {
                let seconds = clip.seconds() * f32::from(pose) / f32::from(POSES_MEASURED);
                scene.animator(node).play(Playback::new(&clip).with_fade(0.0).starting_at(seconds));
                bounds = bounds.into_iter().chain(measure(scene)).reduce(Rect::union);
            }
            animations.push((node, clip));
        }
        scene.animator(node).stop(0.0);
        if let Some(clip) = armature.default_clip().filter(|_| index == 0) {
            scene.animator(node).play(Playback::new(&clip).forever());
        }
        fit(scene, node, bounds.unwrap_or(area), area, 2.0);
        scene.node_mut(node).set_visible(index == 0);
    }
    scene.take_clip_events();
    Ok(animations)
}

/// Adds a hidden sprite for each animation of an atlas, fitted to `area`.
pub(super) fn add_sprites(scene: &mut Scene, atlas: &Atlas, area: Rect) -> Animations {
    let mut names = Vec::new();
    for name in atlas.tags() {
        names.extend((names.len() < MOST_ANIMATIONS && !names.contains(&name)).then_some(name));
    }
    let add = |name: &str| {
        let frames = atlas.animation(name).ok()?;
        let first: &Sprite = &frames.frames().first()?.0;
        let node = scene.add(scene.root(), Node::sprite(first.clone()).with_visible(false));
        fit(
            scene,
            node,
            frames.frames().iter().map(|it| it.0.bounds()).reduce(Rect::union)?,
            area,
            4.0,
        );
        Some((node, atlas.clip(name).ok()?))
    };
    names.into_iter().filter_map(add).collect()
}

/// Scales a node by up to `most`, so that `bounds` fill `area`.
fn fit(scene: &mut Scene, node: NodeId, bounds: Rect, area: Rect, most: f32) {
    let scale = (area.size() / bounds.size().max(Vec2::ONE)).min_element().min(most);
    scene
        .node_mut(node)
        .set_scale([scale; 2])
        .set_position(area.center() - bounds.center() * scale);
}
