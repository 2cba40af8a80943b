//! Giving a scene's images and tiles the texels of their files.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::watched::{Asset, Outcomes, Version, Watched, source_of};
use crate::graph::{NodeFlags, NodeIndex, NodeStore};
use crate::image::Origin;
use crate::{Drawable, Image, TileLayer, Tileset};

/// By its address: each image whose file has another size now, and what takes its place. That is `None` while its maps do not fit.
pub(super) type Resized = FxHashMap<usize, (Image, Option<Image>)>;

/// The images that a node was given, with the sheets of their maps and of its tiles.
pub(super) fn given_to(nodes: &NodeStore, node: NodeIndex) -> impl Iterator<Item = &Image> {
    let sheets = nodes.tiles(node).into_iter().flat_map(|it| it.tileset().sheets());
    let with_maps = |image| [Some(image)].into_iter().chain(Image::given_maps(image)).flatten();
    nodes.images(node).chain(sheets).flat_map(with_maps)
}

/// Brings the images up to date, and returns whether any texel changed.
pub(super) fn repaint(
    nodes: &mut NodeStore,
    (watched, resized): (&mut Watched, &mut Resized),
    outcomes: &mut Outcomes,
) -> bool {
    let images = with_all_frames(nodes);
    let mut is_any_new = false;
    for image in &images {
        let Some(version) = version_of(image, watched) else { continue };
        match newest(image, version) {
            Some(newer) if newer.size() != image.size() => {
                resized
                    .insert(image.address(), (image.clone(), with_maps_of(image, newer, watched)));
            }
            Some(newer) => {
                resized.remove(&image.address());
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
        let all = nodes.all().collect();
        replace_resized(nodes, all, resized);
        complain_of_resized(nodes, resized, watched, outcomes);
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
            Origin::Atlas(_) => {}
            origin if matches!(origin, Origin::File(_)) || image.given_maps() != [None; 2] => {
                images.extend(seen.insert(image.address()).then(|| image.clone()));
            }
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

/// `newer` with the newest versions of the maps that `old` was given, if they fit it.
fn with_maps_of(old: &Image, newer: Image, watched: &mut Watched) -> Option<Image> {
    let mut maps =
        old.given_maps().into_iter().zip([Image::with_normal_map, Image::with_emissive_map]);
    maps.try_fold(newer, |image, (map, add)| {
        let Some(map) = map else { return Some(image) };
        let newer = version_of(map, watched).and_then(|version| newest(map, version));
        add(&image, newer.as_ref().unwrap_or(map)).ok()
    })
}

/// An image cannot change its size in place, so those of `among` that can take another are given that.
pub(super) fn replace_resized(nodes: &mut NodeStore, among: Vec<NodeIndex>, resized: &Resized) {
    for node in among {
        let shown = nodes.drawable(node).filter(|it| !matches!(it, Drawable::Particles(_)));
        if let Some((_, Some(newer))) = shown.and_then(|it| resized.get(&it.image()?.address()))
            && !nodes.flags(node).contains(NodeFlags::FLIPBOOK)
        {
            nodes.node_mut(nodes.id(node)).set_image(newer);
        }
    }
}

fn complain_of_resized(
    nodes: &NodeStore,
    resized: &Resized,
    watched: &mut Watched,
    outcomes: &mut Outcomes,
) {
    let kept = nodes
        .all()
        .filter_map(|node| given_to(nodes, node).find_map(|it| resized.get(&it.address())));
    for (old, newer) in kept {
        let cause = match newer {
            Some(_) => {
                "its size has changed, so animations, tiles, skeletons, emitters, masks and maps keep the old picture"
            }
            None => "its size has changed but not that of its maps, so the old picture stays",
        };
        version_of(old, watched).into_iter().for_each(|it| it.complain(cause.to_owned(), outcomes));
    }
}
