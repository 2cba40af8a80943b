//! One skeleton file, with the images that it names.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use hitofude_formats::skeleton::{Armature, Mesh, Shown};
use rustc_hash::FxHashMap;

use crate::image::AtlasIndex;
use crate::storage::Location;
use crate::{Image, Rect};

#[derive(Debug)]
pub(crate) struct Library {
    pub file: Location,
    /// The atlases that were searched for its images, in that order.
    pub atlases: Vec<Arc<AtlasIndex>>,
    pub armatures: Vec<Armature>,
    /// By armature, and then by attachment.
    pub(super) art: Vec<Vec<Art>>,
    /// By armature, and then by mesh.
    pub(super) hulls: Vec<Vec<Hull>>,
}

/// What an attachment's path names.
#[derive(Debug)]
pub(super) enum Art {
    Missing,
    Picture(Picture),
    /// With the animation that it starts on.
    Armature(usize, Option<usize>),
}

/// A frame of an atlas, with the length of its texels in the armature.
#[derive(Debug)]
pub(crate) struct Picture(pub Image, pub f32);

/// Where a mesh can lie.
#[derive(Debug)]
pub(super) struct Hull {
    /// For each bone, a box around the points that it pulls on.
    pub boxes: Vec<(Option<usize>, Rect)>,
    /// The longest offset of any of its deformations.
    pub play: f32,
    /// The least and the most that a vertex's weights add up to.
    pub sums: [f32; 2],
}

impl Library {
    /// `find` looks for a frame. The second result has the paths that name nothing.
    pub fn new(
        file: Location,
        atlases: Vec<Arc<AtlasIndex>>,
        armatures: Vec<Armature>,
        find: impl Fn(&str) -> Option<Picture>,
    ) -> (Self, Vec<String>) {
        let by_name: FxHashMap<_, _> =
            armatures.iter().enumerate().rev().map(|(at, it)| (&it.name, at)).collect();
        let (mut art, mut missing) = (Vec::new(), Vec::new());
        for armature in &armatures {
            let own = armature.attachments.iter().map(|attachment| {
                let found = match &attachment.shown {
                    Shown::Armature(start) => by_name.get(&attachment.path).map(|&index| {
                        let Armature { animations, default_animation, .. } = &armatures[index];
                        let stated = start
                            .as_ref()
                            .and_then(|name| animations.iter().position(|it| it.name == *name));
                        Art::Armature(index, stated.or(*default_animation))
                    }),
                    Shown::Image(_) | Shown::Mesh(..) => find(&attachment.path).map(Art::Picture),
                };
                missing.extend(found.is_none().then(|| attachment.path.clone()));
                found.unwrap_or(Art::Missing)
            });
            art.push(own.collect());
        }
        let hulls =
            armatures.iter().map(|it| it.meshes.iter().map(Hull::around).collect()).collect();
        (Self { file, atlases, armatures, art, hulls }, missing)
    }

    /// The image of each attachment that has one.
    pub fn images(&self) -> impl Iterator<Item = &Image> {
        self.art.iter().flatten().filter_map(|art| match art {
            Art::Picture(Picture(image, _)) => Some(image),
            _ => None,
        })
    }
}

impl Hull {
    fn around(mesh: &Mesh) -> Self {
        let mut boxes = BTreeMap::new();
        for weight in &mesh.weights {
            let own = Rect { min: weight.point.into(), max: weight.point.into() };
            boxes
                .entry(weight.bone)
                .and_modify(|all: &mut Rect| *all = all.union(own))
                .or_insert(own);
        }
        let sums = mesh
            .starts
            .windows(2)
            .map(|it| mesh.weights[it[0] as usize..it[1] as usize].iter().map(|it| it.share).sum());
        Self {
            boxes: boxes.into_iter().collect(),
            play: mesh
                .offsets
                .iter()
                .flatten()
                .map(|&it| Vec2::from(it).length())
                .fold(0.0, f32::max),
            sums: sums
                .fold([1.0_f32; 2], |[least, most], sum: f32| [least.min(sum), most.max(sum)]),
        }
    }
}
