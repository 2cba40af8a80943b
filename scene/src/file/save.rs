//! From a scene to a file's keys. Whatever would not load again is refused.

use std::collections::HashMap;
use std::path::{Component, Path};

use glam::Vec2;

use super::schema::{self, CameraKeys, FileKeys, NodeKeys, RectKeys, SpriteKeys};
use super::values::{Angle, Hex, List, Number, Whole};
use super::{Fault, SceneFile, VERSION, layout, load};
use crate::{Camera, Color, Drawable, Image, NodeRef, Rectangle, Scene, Sprite, limits};

const CENTER: Vec2 = Vec2::splat(0.5);

/// The file's bytes. `folder` is where it will lie, as a canonical path.
pub(super) fn save(file: &SceneFile, folder: &Path) -> Result<Vec<u8>, Fault> {
    schema::check_picture_size(file.size.to_array().map(i64::from))
        .map_err(|cause| Fault::new("size", cause))?;
    load::check_camera(&file.camera)?;
    if file.scene.node_count() > limits::FILE_NODES {
        return Err(Fault::new("root", schema::too_many()));
    }
    let mut saver = Saver { scene: &file.scene, folder, images: HashMap::new(), pixels: 0 };
    let root =
        file.scene.node(file.scene.root()).ok_or_else(|| Fault::new("root", "it is missing"))?;
    layout::print(&FileKeys {
        version: Whole(VERSION as i32),
        size: List(file.size.to_array().map(|side| Whole(side as i32))),
        background: unless(file.camera.background(), Color::BLACK).map(Hex),
        camera: camera_keys(&file.camera, &Camera::new(file.size.as_vec2())).map(Into::into),
        root: saver.node(root, 1)?.into(),
    })
}

/// `None` for a value that the file can leave out.
fn unless<T: PartialEq>(value: T, default: T) -> Option<T> {
    (value != default).then_some(value)
}

fn camera_keys(camera: &Camera, default: &Camera) -> Option<CameraKeys> {
    let viewport = unless(camera.viewport(), default.viewport());
    (camera.clone().set_background(default.background()) != default).then(|| CameraKeys {
        center: unless(camera.center(), default.center()).map(Into::into),
        zoom: unless(camera.zoom(), 1.0).map(Number),
        rotation: unless(camera.rotation(), 0.0).map(Angle),
        viewport: viewport
            .map(|at| List([at.min.x, at.min.y, at.size().x, at.size().y].map(Number))),
        culling: unless(camera.culling(), default.culling()).map(Into::into),
    })
}

fn rect_keys(rectangle: &Rectangle) -> RectKeys {
    RectKeys {
        size: rectangle.size().max(Vec2::ZERO).into(),
        color: unless(rectangle.color(), Color::WHITE).map(Hex),
        anchor: unless(rectangle.anchor(), CENTER).map(Into::into),
    }
}

struct Saver<'a> {
    scene: &'a Scene,
    folder: &'a Path,
    /// How each image file is written.
    images: HashMap<&'a Path, String>,
    pixels: u64,
}

impl<'a> Saver<'a> {
    /// Recurses at most [`limits::FILE_DEPTH`] deep, on a stack made for it.
    fn node(&mut self, node: NodeRef<'a>, depth: usize) -> Result<NodeKeys, Fault> {
        let fault = |cause: String| Fault::new(format!("node {}", node.path()), cause);
        if depth > limits::FILE_DEPTH {
            return Err(fault(schema::too_deep()));
        }
        let (sprite, rect) = match node.drawable() {
            Some(Drawable::Sprite(sprite)) => {
                (Some(self.sprite(sprite).map_err(fault)?.into()), None)
            }
            Some(Drawable::Rectangle(rectangle)) => (None, Some(rect_keys(rectangle).into())),
            None => (None, None),
        };
        let mut children = Vec::new();
        for child in node.children().filter_map(|id| self.scene.node(id)) {
            children.push(self.node(child, depth + 1)?.into());
        }
        Ok(NodeKeys {
            name: node.name().map(str::to_owned),
            position: unless(node.position(), Vec2::ZERO).map(Into::into),
            rotation: unless(node.rotation(), 0.0).map(Angle),
            scale: unless(node.scale(), Vec2::ONE).map(Into::into),
            skew: unless(node.skew(), Vec2::ZERO).map(|skew| List(skew.to_array().map(Angle))),
            z: unless(node.z(), 0).map(Whole),
            y_sort: unless(node.y_sort(), false),
            visible: unless(node.visible(), true),
            opacity: unless(node.opacity(), 1.0).map(Number),
            tint: unless(node.tint(), Color::WHITE).map(Hex),
            blend: unless(node.blend(), Default::default()).map(Into::into),
            sprite,
            rect,
            children: (!children.is_empty()).then_some(children),
        })
    }

    fn sprite(&mut self, sprite: &'a Sprite) -> Result<SpriteKeys, String> {
        let region = sprite.region.map(|region| region.map(i32::from));
        if let Some(region) = region {
            load::check_region(region, sprite.image())?;
        }
        Ok(SpriteKeys {
            image: Some(self.image(sprite.image())?),
            frame: None,
            region: region.map(|region| List(region.map(Whole))),
            size: sprite.size.map(|size| size.max(Vec2::ZERO).into()),
            anchor: unless(sprite.anchor(), CENTER).map(Into::into),
            flip_x: unless(sprite.flip()[0], false),
            flip_y: unless(sprite.flip()[1], false),
            filter: unless(sprite.filter(), Default::default()).map(Into::into),
        })
    }

    fn image(&mut self, image: &'a Image) -> Result<String, String> {
        let name = image.name();
        let file = image.path().ok_or_else(|| {
            format!("the image {name:?} has no file; save it as a PNG and use `Image::load`")
        })?;
        if let Some(written) = self.images.get(file) {
            return Ok(written.clone());
        }
        self.pixels += u64::from(image.size().element_product());
        if self.pixels > limits::FILE_IMAGE_PIXELS {
            return Err(schema::too_many_pixels());
        }
        let written = relative_path(self.folder, file)
            .ok_or_else(|| format!("the path of {name:?} is not Unicode, or has a \\ in a name"))?;
        self.images.insert(file, written.clone());
        Ok(written)
    }
}

/// The way from `folder` to `file`, with `/` between names. Both are absolute.
fn relative_path(folder: &Path, file: &Path) -> Option<String> {
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        // Another Windows drive. Its canonical prefix is not valid with forward slashes.
        let file = file.to_str()?;
        let plain = file.strip_prefix(r"\\?\UNC").map(|share| format!("/{share}"));
        return Some(
            plain.unwrap_or_else(|| file.trim_start_matches(r"\\?\").to_owned()).replace('\\', "/"),
        );
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let names = up.chain(file.components().skip(shared));
    let names = names.map(|name| name.as_os_str().to_str().filter(|name| !name.contains('\\')));
    Some(names.collect::<Option<Vec<_>>>()?.join("/"))
}
