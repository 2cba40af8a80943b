//! Editing what a node shows.

use glam::Vec2;

use super::edit::NodeMut;
use super::flags::Dirty;
use super::ids::NodeIndex;
use super::store::NodeStore;
use crate::{Drawable, Image, Sprite};

/// # What it shows
impl NodeMut<'_> {
    /// Replaces what the node shows.
    pub fn set_drawable(&mut self, drawable: impl Into<Drawable>) -> &mut Self {
        let drawable = drawable.into();
        if let Some(node) = self.accept("drawable's size or", "setting", drawable.is_finite()) {
            self.replace_drawable(node, Some(drawable));
        }
        self
    }

    /// Shows `image`. A sprite, a nine-slice or a mesh keeps its other settings; any other node becomes a plain
    /// sprite.
    pub fn set_image(&mut self, image: &Image) -> &mut Self {
        match self.drawable() {
            Some(Drawable::Sprite(sprite)) => self.set_drawable(sprite.clone().with_image(image)),
            Some(Drawable::Mesh(mesh)) => self.set_drawable(mesh.clone().with_image(image)),
            Some(Drawable::NineSlice(panel)) => self.set_drawable(panel.clone().with_image(image)),
            _ => self.set_drawable(Sprite::new(image)),
        }
    }

    /// Sets the string of a text, which keeps its other settings. Other nodes are left alone.
    pub fn set_string(&mut self, string: impl AsRef<str>) -> &mut Self {
        let string = string.as_ref();
        match self.drawable() {
            Some(Drawable::Text(text)) if text.string() != string => {
                self.set_drawable(text.clone().with_string(string))
            }
            _ => self,
        }
    }

    /// Sets the size of a sprite, a rectangle or a nine-slice. Other nodes are left alone.
    pub fn set_size(&mut self, size: impl Into<Vec2>) -> &mut Self {
        match self.drawable() {
            Some(Drawable::Sprite(sprite)) => self.set_drawable(sprite.clone().with_size(size)),
            Some(Drawable::Rectangle(rectangle)) => {
                self.set_drawable(rectangle.clone().with_size(size))
            }
            Some(Drawable::NineSlice(panel)) => self.set_drawable(panel.clone().with_size(size)),
            _ => self,
        }
    }

    /// Mirrors the picture of a sprite, and not its children. Other nodes are left alone.
    pub fn set_flip(&mut self, x: bool, y: bool) -> &mut Self {
        match self.drawable() {
            Some(Drawable::Sprite(sprite)) if sprite.flip() != [x, y] => {
                self.set_drawable(sprite.clone().with_flip(x, y))
            }
            _ => self,
        }
    }

    /// Stops an emitter, whose particles then live out their time, or starts its duration again.
    /// Other nodes are left alone.
    pub fn set_emitting(&mut self, emitting: bool) -> &mut Self {
        if let Some(node) = self.live()
            && let Some(Drawable::Particles(particles)) = &mut self.store.drawables[node.row()]
        {
            particles.set_emitting(emitting);
        }
        self
    }

    /// Makes the node show nothing itself. Its children stay.
    pub fn clear_drawable(&mut self) -> &mut Self {
        if let Some(node) = self.live() {
            self.replace_drawable(node, None);
        }
        self
    }

    /// Takes the image and the region of an animation's frame.
    pub(crate) fn show_frame(&mut self, frame: &Sprite) {
        let mut sprite = match self.drawable() {
            Some(Drawable::Sprite(sprite)) => sprite.clone().with_image(frame.image()),
            Some(Drawable::NineSlice(_) | Drawable::Mesh(_)) if frame.region.is_none() => {
                self.set_image(frame.image());
                return;
            }
            _ => frame.clone(),
        };
        sprite.region = frame.region;
        self.set_drawable(sprite);
    }

    fn drawable(&self) -> Option<&Drawable> {
        self.store.drawables[self.live()?.row()].as_ref()
    }

    fn replace_drawable(&mut self, node: NodeIndex, drawable: Option<Drawable>) {
        if self.store.drawables[node.row()] != drawable {
            self.store.store_drawable(node, drawable);
            self.store.mark(node, Dirty::GEOMETRY);
            self.store.refresh_shown(node);
        }
    }
}

impl NodeStore {
    /// Moves emitters and animated tiles on by `seconds`, which brings the scene's clock to `now`.
    pub fn advance_drawables(&mut self, seconds: f32, now: f64) {
        let animated = std::mem::take(&mut self.animated);
        for &node in &animated {
            // A parallax shift is the camera's doing, so particles do not trail behind it.
            let world = self.world_matrix(node, None);
            let change = match &mut self.drawables[node.row()] {
                Some(Drawable::Particles(particles)) => {
                    particles.advance(seconds, world).then_some(Dirty::GEOMETRY)
                }
                Some(Drawable::TileLayer(layer)) => {
                    layer.seek(now).then_some(Dirty::ANIMATED_TILES)
                }
                _ => None,
            };
            if let Some(change) = change {
                self.mark(node, change);
            }
        }
        self.animated = animated;
    }
}
