//! From a file's keys to a scene.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{UVec2, Vec2};

use super::schema::{self, CameraKeys, NodeKeys, RectKeys, SpriteKeys};
use super::values::{List, Number, Pair, Whole};
use super::{Fault, SceneFile, text};
use crate::{Camera, Color, Drawable, Image, Node, Rect, Rectangle, Scene, Sprite, disk, limits};

pub(super) fn load(path: &Path, bytes: &[u8]) -> Result<SceneFile, Fault> {
    let keys = text::parse(bytes)?;
    let size = keys.size.0.map(|side| i64::from(side.0));
    schema::check_picture_size(size).map_err(|cause| Fault::new("size", cause))?;
    let mut images =
        Images { folder: path.parent().unwrap_or(path).to_owned(), ..Images::default() };
    let scene = build_scene(*keys.root.0, &mut images)?;
    let mut file = SceneFile::new(scene, size.map(|side| side as u32));
    file.camera.set_background(keys.background.map_or(Color::BLACK, |hex| hex.0));
    if let Some(camera) = keys.camera {
        aim(&mut file.camera, &camera.0)?;
    }
    Ok(file)
}

fn aim(camera: &mut Camera, keys: &CameraKeys) -> Result<(), Fault> {
    if let Some(List([x, y, width, height])) = keys.viewport {
        camera.set_viewport(Rect::new(x.0, y.0, width.0, height.0));
    }
    camera.set_center(keys.center.map_or(camera.center(), Vec2::from));
    camera.set_zoom(keys.zoom.map_or(1.0, |zoom| zoom.0));
    camera.set_rotation(keys.rotation.map_or(0.0, |angle| angle.0));
    camera.set_culling(keys.culling.map(Into::into).unwrap_or_default());
    check_camera(camera)
}

/// Checks the camera, for loading and saving alike.
pub(super) fn check_camera(camera: &Camera) -> Result<(), Fault> {
    let viewport = camera.viewport();
    if !(camera.zoom() > 0.0 && camera.zoom().is_finite()) {
        Err(Fault::new("camera.zoom", format!("{} is not a number above 0", camera.zoom())))
    } else if viewport.is_empty() || !viewport.size().is_finite() {
        Err(Fault::new(
            "camera.viewport",
            format!("the size {} is empty or too large", viewport.size()),
        ))
    } else if !camera.center().is_finite() || !camera.rotation().is_finite() {
        Err(Fault::new("camera", "the center or the rotation is not finite"))
    } else {
        Ok(())
    }
}

fn build_scene(mut root: NodeKeys, images: &mut Images) -> Result<Scene, Fault> {
    let mut scene = Scene::with_root(plain_node(&mut root));
    // Each open level: its node, and the children that are still to be added.
    let mut levels = Vec::new();
    let mut next = Some((scene.root(), root));
    while let Some((id, mut keys)) = next.take() {
        let content = match levels.len() < limits::FILE_DEPTH {
            true => drawable(&keys, images),
            false => Err(schema::too_deep()),
        };
        match content {
            Ok(Some(drawable)) => _ = scene.node_mut(id).set_drawable(drawable),
            Ok(None) => {}
            Err(cause) => {
                let path = scene.node(id).map(|node| node.path()).unwrap_or_default();
                return Err(Fault::new(format!("node {path}"), cause));
            }
        }
        levels.push((id, keys.children.take().unwrap_or_default().into_iter()));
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
    Ok(scene)
}

/// The node without its drawable. None of this can fail, so a fault can name the node by its path.
fn plain_node(keys: &mut NodeKeys) -> Node {
    Node::group()
        .named(keys.name.take().unwrap_or_default())
        .with_position(keys.position.map_or(Vec2::ZERO, Vec2::from))
        .with_rotation(keys.rotation.map_or(0.0, |angle| angle.0))
        .with_scale(keys.scale.map_or(Vec2::ONE, Vec2::from))
        .with_skew(keys.skew.map_or([0.0; 2], |angles| angles.0.map(|angle| angle.0)))
        .with_z(keys.z.map_or(0, |z| z.0))
        .with_y_sort(keys.y_sort.unwrap_or(false))
        .with_visible(keys.visible.unwrap_or(true))
        .with_opacity(keys.opacity.map_or(1.0, |opacity| opacity.0))
        .with_tint(keys.tint.map_or(Color::WHITE, |hex| hex.0))
        .with_blend(keys.blend.map(Into::into).unwrap_or_default())
}

/// Checks a node's keys against each other, and makes its drawable.
fn drawable(keys: &NodeKeys, images: &mut Images) -> Result<Option<Drawable>, String> {
    if let Some(Number(opacity)) = keys.opacity.filter(|opacity| !(0.0..=1.0).contains(&opacity.0))
    {
        return Err(format!("`opacity` is {opacity}; it must be from 0 to 1"));
    }
    let drawable: Drawable = match (&keys.sprite, &keys.rect) {
        (None, None) => return Ok(None),
        (Some(keys), None) => sprite(&keys.0, images)?.into(),
        (None, Some(keys)) => rectangle(&keys.0)?.into(),
        (Some(_), Some(_)) => {
            return Err("it has both `sprite` and `rect`; put one in a child".to_owned());
        }
    };
    match drawable.is_finite() {
        true => Ok(Some(drawable)),
        false => Err("`size` times `anchor` is too large".to_owned()),
    }
}

fn sprite(keys: &SpriteKeys, images: &mut Images) -> Result<Sprite, String> {
    let image = match (&keys.image, &keys.frame) {
        (_, Some(frame)) => {
            return Err(format!("no atlas has the frame {frame:?}; name a file with `image`"));
        }
        (Some(path), None) => images.get(path)?,
        (None, None) => return Err("`sprite` needs an `image`".to_owned()),
    };
    let mut sprite = Sprite::new(&image)
        .with_flip(keys.flip_x.unwrap_or(false), keys.flip_y.unwrap_or(false))
        .with_filter(keys.filter.map(Into::into).unwrap_or_default());
    if let Some(List(region)) = keys.region {
        let region = region.map(|Whole(number)| number);
        check_region(region, &image)?;
        let [x, y, width, height] = region.map(i32::cast_unsigned);
        sprite = sprite.with_region(x, y, width, height);
    }
    if let Some(size) = keys.size {
        sprite = sprite.with_size(drawable_size(size)?);
    }
    if let Some(anchor) = keys.anchor {
        sprite = sprite.with_anchor(anchor);
    }
    Ok(sprite)
}

fn rectangle(keys: &RectKeys) -> Result<Rectangle, String> {
    let rectangle =
        Rectangle::new(drawable_size(keys.size)?, keys.color.map_or(Color::WHITE, |hex| hex.0));
    Ok(match keys.anchor {
        Some(anchor) => rectangle.with_anchor(anchor),
        None => rectangle,
    })
}

fn drawable_size(size: Pair) -> Result<Vec2, String> {
    match Vec2::from(size) {
        size if size.min_element() < 0.0 => {
            Err(format!("`size` {size} is negative; mirror with `scale`"))
        }
        size => Ok(size),
    }
}

/// Checks a sprite's region, for loading and saving alike.
pub(super) fn check_region(region: [i32; 4], image: &Image) -> Result<(), String> {
    let [x, y, width, height] = region.map(i64::from);
    let UVec2 { x: columns, y: rows } = image.size();
    if region.iter().all(|&n| n >= 0) && x + width <= columns.into() && y + height <= rows.into() {
        return Ok(());
    }
    Err(format!("`region` {region:?} is not inside {}, which is {columns}×{rows}", image.name()))
}

/// Loads each image file once, however it is spelt.
#[derive(Default)]
struct Images {
    folder: PathBuf,
    by_spelling: HashMap<String, Image>,
    by_file: HashMap<PathBuf, Image>,
    pixels: u64,
}

impl Images {
    fn get(&mut self, written: &str) -> Result<Image, String> {
        if let Some(image) = self.by_spelling.get(written) {
            return Ok(image.clone());
        }
        if written.is_empty() {
            return Err("`image` is empty".to_owned());
        }
        let path = self.folder.join(written.replace('\\', "/"));
        let file = disk::locate(&path).unwrap_or_else(|_| path.clone());
        let image = match self.by_file.get(&file) {
            Some(image) => image.clone(),
            None => {
                let image = Image::load(&path).map_err(|error| format!("image {error}"))?;
                self.pixels += u64::from(image.size().element_product());
                if self.pixels > limits::FILE_IMAGE_PIXELS {
                    return Err(format!("with {written:?}, {}", schema::too_many_pixels()));
                }
                self.by_file.insert(file, image.clone());
                image
            }
        };
        self.by_spelling.insert(written.to_owned(), image.clone());
        Ok(image)
    }
}
