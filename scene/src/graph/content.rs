//! Editing what a node shows.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::edit::NodeMut;
use super::flags::{Dirty, NodeFlags};
use super::ids::NodeIndex;
use super::ledger::{Activity, Ledger};
use super::store::NodeStore;
use crate::frame_list::FrameList;
use crate::particles::Progress;
use crate::{Drawable, Effect, Image, Material, Sprite};

/// # What it shows
impl NodeMut<'_> {
    /// Replaces what the node shows.
    pub fn set_drawable(&mut self, drawable: impl Into<Drawable>) -> &mut Self {
        let drawable = drawable.into();
        let is_text = matches!(drawable, Drawable::Text(_));
        self.timed(if is_text { Activity::Text } else { Activity::Redraws }, |edit| {
            if let Some(node) = edit.accept("drawable's size or", "setting", drawable.is_finite()) {
                edit.replace_drawable(node, Some(drawable));
            }
            edit
        })
    }

    /// Shows `image`. A sprite, a nine-slice, a mesh or a rope keeps its other settings; any other node becomes a plain
    /// sprite.
    #[inline]
    pub fn set_image(&mut self, image: &Image) -> &mut Self {
        self.timed(Activity::Swaps, |node| node.swap_image(image))
    }

    #[inline(always)]
    fn swap_image(&mut self, image: &Image) -> &mut Self {
        if let Some(node) = self.live()
            && !self.store.flags(node).contains(NodeFlags::FLIPBOOK)
            && let Some(Drawable::Sprite(sprite)) = &mut self.store.drawables[node.row()]
            && sprite.swap_image(image)
        {
            self.store.mark(node, Dirty::IMAGE);
            return self;
        }
        self.replace_image(image)
    }

    fn replace_image(&mut self, image: &Image) -> &mut Self {
        match self.drawable() {
            Some(Drawable::Sprite(sprite)) if sprite.image() == image => self,
            Some(Drawable::Sprite(sprite)) => self.set_drawable(sprite.clone().with_image(image)),
            Some(Drawable::Mesh(mesh)) => self.set_drawable(mesh.clone().with_image(image)),
            Some(Drawable::Rope(rope)) => self.set_drawable(rope.clone().with_image(image)),
            Some(Drawable::NineSlice(panel)) => self.set_drawable(panel.clone().with_image(image)),
            _ => self.set_drawable(Sprite::new(image)),
        }
    }

    /// Sets the size of a sprite, a rectangle, a nine-slice or any shape but a path. A circle takes the smaller
    /// side as its diameter. Other nodes are left alone.
    pub fn set_size(&mut self, size: impl Into<Vec2>) -> &mut Self {
        match self.drawable() {
            Some(Drawable::Sprite(sprite)) => self.set_drawable(sprite.clone().with_size(size)),
            Some(Drawable::Rectangle(rectangle)) => {
                self.set_drawable(rectangle.clone().with_size(size))
            }
            Some(Drawable::NineSlice(panel)) => self.set_drawable(panel.clone().with_size(size)),
            Some(Drawable::Shape(shape)) => self.set_drawable(shape.clone().with_size(size.into())),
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

    /// Sets the [scroll](Sprite::with_scroll) of a sprite. Other nodes are left alone.
    pub fn set_scroll(&mut self, texels: impl Into<Vec2>) -> &mut Self {
        match self.drawable() {
            Some(Drawable::Sprite(sprite)) => self.set_drawable(sprite.clone().with_scroll(texels)),
            _ => self,
        }
    }

    /// Sets the amount of a sprite's [fill](Sprite::with_fill), from 0 to 1. One with no fill gets one that grows
    /// to the right. A circle becomes an arc over that share of a turn, from where it starts. Other nodes
    /// are left alone.
    pub fn set_fill_amount(&mut self, amount: f32) -> &mut Self {
        match self.drawable() {
            Some(Drawable::Sprite(sprite)) => {
                let (direction, _) = sprite.fill().unwrap_or_default();
                self.set_drawable(sprite.clone().with_fill(direction, amount))
            }
            Some(Drawable::Shape(shape)) => {
                let [from, to] = shape.angles().unwrap_or_default();
                let turn = if to < from { -TAU } else { TAU };
                // A sweep of exactly nothing would forget its direction.
                self.set_angles(from, from + turn * amount.clamp(1e-6, 1.0))
            }
            _ => self,
        }
    }

    /// Makes a circle an [arc](crate::Shape::arc) between two angles. Other nodes are left alone.
    pub fn set_angles(&mut self, from: f32, to: f32) -> &mut Self {
        match self.drawable() {
            Some(Drawable::Shape(shape)) => {
                self.set_drawable(shape.clone().with_angles([from, to]))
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

    /// Has an emitter give `count` more particles when the scene next advances, even if it is stopped.
    /// Other nodes are left alone.
    pub fn emit(&mut self, count: u32) -> &mut Self {
        if let Some(node) = self.live()
            && let Some(Drawable::Particles(particles)) = &mut self.store.drawables[node.row()]
        {
            particles.emit(count);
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

    /// Sets a scroll. A large one loses its whole tiles, so that scrolling for ever keeps its precision.
    pub(crate) fn wrap_scroll(&mut self, texels: Vec2) -> &mut Self {
        let Some(Drawable::Sprite(sprite)) = self.drawable() else { return self };
        let tile = sprite.region().size().max(Vec2::ONE);
        self.set_scroll(Vec2::select(
            texels.abs().cmpgt(Vec2::splat(8192.0)),
            texels % tile,
            texels,
        ))
    }

    /// Takes the image and the region of an animation's frame.
    pub(crate) fn show_frame(&mut self, frame: &Sprite) {
        match self.drawable() {
            Some(Drawable::Sprite(it))
                if it.image() == frame.image() && it.region == frame.region =>
            {
                self
            }
            Some(Drawable::Sprite(it)) if it.region == frame.region => {
                self.set_image(frame.image())
            }
            Some(Drawable::Sprite(sprite)) => self.set_drawable(sprite.showing(frame)),
            Some(Drawable::NineSlice(_) | Drawable::Mesh(_) | Drawable::Rope(_))
                if frame.region.is_none() =>
            {
                self.set_image(frame.image())
            }
            _ => self.set_drawable(frame.clone()),
        };
    }

    fn drawable(&self) -> Option<&Drawable> {
        self.store.drawable(self.live()?)
    }

    fn replace_drawable(&mut self, node: NodeIndex, drawable: Option<Drawable>) {
        if self.store.drawable(node) != drawable.as_ref() {
            self.store.store_drawable(node, drawable);
            self.store.mark(node, Dirty::GEOMETRY);
            self.store.refresh_shown(node);
        }
    }
}

impl NodeStore {
    /// Has a sprite play `list` as a flipbook, and returns whether it can.
    pub fn start_flipbook(&mut self, node: NodeIndex, list: &Arc<FrameList>, phase: u32) -> bool {
        let draws = self.flags(node).contains(NodeFlags::DRAWS);
        let Some(Drawable::Sprite(sprite)) = self.drawables[node.row()].as_ref().filter(|_| draws)
        else {
            return false;
        };
        if !sprite.is_plain() {
            return false;
        }
        let Some(book) = self.flipbooks.join(node, sprite, list, phase) else { return false };
        self.links[node.row()].reach = book.reach;
        self.headers[node.row()].flags |= NodeFlags::FLIPBOOK;
        self.mark(node, Dirty::GEOMETRY);
        true
    }

    /// Works out again whether `node` draws anything, because its image has been repainted.
    pub fn reconsider_blank(&mut self, node: NodeIndex) {
        if !self.flags(node).contains(NodeFlags::DRAWS) && self.draws(node, self.drawable(node)) {
            self.headers[node.row()].flags |= NodeFlags::DRAWS;
            self.mark(node, Dirty::GEOMETRY);
            self.refresh_shown(node);
        }
    }

    /// The images that the application gave to a node's drawable, its mask, its material, its effects and its light.
    pub fn images(&self, node: NodeIndex) -> impl Iterator<Item = &Image> {
        let extras = self.extras(node);
        let of_material = extras.material.iter().flat_map(Material::images);
        let book =
            self.flags(node).contains(NodeFlags::FLIPBOOK).then(|| self.flipbooks.of_node(node));
        let frames = book.flatten().into_iter().flat_map(|(played, _)| played.frames());
        let of_drawable = self.drawable(node).into_iter().chain(frames).flat_map(Drawable::images);
        of_drawable
            .chain(extras.mask.as_ref().map(|mask| mask.image()))
            .chain(of_material.map(|it| it.1))
            .chain(extras.effects().flat_map(Effect::images))
            .chain(extras.light.iter().flat_map(|light| &light.cookie))
    }

    /// If `node` plays a flipbook, it stops at the present frame.
    pub fn stop_flipbook(&mut self, node: NodeIndex) {
        if let Some(frame) = self.flipbooks.frame_of(node).cloned() {
            self.store_drawable(node, Some(frame));
            self.mark(node, Dirty::GEOMETRY);
        }
    }

    /// Has the new trails start where their nodes are, before any action moves those.
    #[inline]
    pub fn start_trails(&mut self) {
        while let Some(row) = self.new_trails.pop_first() {
            let place = self.world_matrix(NodeIndex(row), None).translation;
            if let Some(Drawable::Rope(rope)) = &mut self.drawables[row as usize] {
                rope.start_trail(place);
            }
        }
    }

    /// Moves emitters, trails, nested armatures and animated tiles on by `seconds`.
    pub fn advance_drawables(&mut self, seconds: f32) {
        let animated = std::mem::take(&mut self.animated);
        let mut above = (None, Affine2::IDENTITY);
        for node in animated.iter().copied().map(NodeIndex) {
            if self.tiles(node).is_some() {
                self.seek_tiles(node);
                continue;
            }
            // A parallax shift is the camera's doing, so particles do not trail behind it.
            let parent = self.parent(node);
            if above.0 != parent {
                above =
                    (parent, parent.map_or(Affine2::IDENTITY, |it| self.world_matrix(it, None)));
            }
            let world = above.1 * self.local_matrix(node);
            let change = match &mut self.drawables[node.row()] {
                Some(Drawable::Particles(particles)) => match particles.advance(seconds, world) {
                    Progress::Nothing => None,
                    Progress::Aged => Some(Dirty::ADVANCED),
                    Progress::Moved => Some(Dirty::GEOMETRY),
                },
                Some(Drawable::Rope(rope)) => {
                    rope.advance(seconds, world).then_some(Dirty::GEOMETRY)
                }
                Some(Drawable::Skeleton(skeleton)) => {
                    skeleton.advance(seconds);
                    Some(Dirty::ADVANCED)
                }
                _ => None,
            };
            if let Some(change) = change {
                self.mark(node, change);
            }
        }
        self.animated = animated;
    }

    /// Notes a few of the nodes that [`advance_drawables`](Self::advance_drawables) visits, to stand for all.
    pub fn note_advanced_drawables(&self, ledger: &mut Ledger) {
        let (count, stride) = (self.animated.len(), self.animated.len().div_ceil(8).max(1));
        for (at, &row) in self.animated.iter().enumerate().step_by(stride) {
            let node = NodeIndex(row);
            if self.skeleton(node).is_none() && self.tiles(node).is_none() {
                ledger.note(Activity::Particles, node, stride.min(count - at) as u64);
            }
        }
    }
}
