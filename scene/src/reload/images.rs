//! Giving a scene's images and tiles the texels of their files.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::watched::{Asset, Outcomes, Version, Watched, source_of};
use crate::graph::{NodeFlags, NodeIndex, NodeStore};
use crate::image::Origin;
use crate::{Drawable, Image, TileLayer, Tileset};

/// The images that a node was given, with the sheets of their maps and of its tiles.
pub(super) fn given_to(nodes: &NodeStore, node: NodeIndex) -> impl Iterator<Item = &Image> {
    let sheets = nodes.tiles(node).into_iter().flat_map(|it| it.tileset().sheets());
    let with_maps = |image| [Some(image)].into_iter().chain(Image::given_maps(image)).flatten();
    nodes.images(node).chain(sheets).flat_map(with_maps)
}

/// Brings the images up to date, and returns whether any texel changed.
pub(super) fn repaint(
    nodes: &mut NodeStore,
    watched: &mut Watched,
    outcomes: &mut Outcomes,
) -> bool {
    let images = with_all_frames(nodes);
    let (mut resized, mut is_any_new) = (FxHashMap::default(), false);
    for image in &images {
        let Some(version) = version_of(image, watched) else { continue };
        match newest(image, version) {
            Some(newer) if newer.size() != image.size() => {
                _ = resized.insert(image.address(), newer)
            }
            Some(newer) => {
                let is_new = version.repainted.insert(image.address(), image.downgrade()).is_none();
                is_any_new |= is_new && image.repaint(&newer);
            }
            None => {
                let cause =
                    format!("it has lost the frame {:?}, so the old one stays", image.name());
                version.complain(cause, outcomes);
            }
        }
    }
    if !resized.is_empty() {
        replace_resized(nodes, &resized, watched, outcomes);
    }
    is_any_new
}

/// Repaints what was cut from other images: the maps of frames, and tiles.
pub(super) fn repaint_cuttings(nodes: &mut NodeStore, watched: &mut Watched) {
    for image in &with_all_frames(nodes) {
        let newer = version_of(image, watched).and_then(|version| newest(image, version));
        image.repaint_maps(newer.as_ref().unwrap_or(image));
    }
    let mut seen = FxHashSet::default();
    let tilesets = nodes.all().filter_map(|node| nodes.tiles(node)).map(TileLayer::tileset);
    tilesets.filter(|it| seen.insert(it.address())).for_each(Tileset::repaint);
    Vec::from_iter(nodes.all()).into_iter().for_each(|node| nodes.reconsider_blank(node));
}

/// Each image of the scene once, and every other frame of their atlases.
fn with_all_frames(nodes: &NodeStore) -> Vec<Image> {
    let (mut seen, mut images) = (FxHashSet::default(), Vec::new());
    for image in nodes.all().flat_map(|node| given_to(nodes, node)) {
        match image.origin() {
            Origin::Atlas(index) if seen.insert(Arc::as_ptr(index).addr()) => {
                images.extend(index.frames())
            }
            Origin::File(_) if seen.insert(image.address()) => images.push(image.clone()),
            _ => {}
        }
    }
    images
}

fn version_of<'a>(image: &Image, watched: &'a mut Watched) -> Option<&'a mut Version> {
    source_of(image).and_then(|(kind, file)| watched.newer(kind, file))
}

fn newest(image: &Image, version: &Version) -> Option<Image> {
    match &version.asset {
        Asset::Image(newer) => Some(newer.clone()),
        Asset::Atlas(atlas) => atlas.get(image.name()).cloned(),
        _ => None,
    }
}

/// An image cannot change its size in place, so the nodes that can take another are given that.
fn replace_resized(
    nodes: &mut NodeStore,
    resized: &FxHashMap<usize, Image>,
    watched: &mut Watched,
    outcomes: &mut Outcomes,
) {
    for node in Vec::from_iter(nodes.all()) {
        let shown = nodes.drawable(node).filter(|it| !matches!(it, Drawable::Particles(_)));
        if let Some(newer) = shown.and_then(|it| resized.get(&it.image()?.address()))
            && !nodes.flags(node).contains(NodeFlags::FLIPBOOK)
        {
            nodes.node_mut(nodes.id(node)).set_image(newer);
        }
        if let Some(old) = given_to(nodes, node).find(|it| resized.contains_key(&it.address()))
            && let Some(version) = version_of(old, watched)
        {
            let cause = "its size has changed, so animations, tiles, skeletons, emitters and masks \
                         keep the old picture";
            version.complain(cause.to_owned(), outcomes);
        }
    }
}
