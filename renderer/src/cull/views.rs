//! The cameras that draw one scene, and what the renderer remembers of each.

use std::sync::Weak;

use glam::UVec2;
use hitofude_scene::{Camera, Rect, sync};

use super::draw_list::DrawList;
use crate::camera::{CullRect, ViewParams};
use crate::retained::{PageList, Viewers};

/// How many viewports a scene remembers. A further one takes over the state of the one that has been
/// unused for longest, but never the main one's.
const MAX_VIEWPORTS: usize = 8;

/// How a camera is recognised from one frame to the next.
#[derive(Debug)]
pub(crate) enum ViewKey {
    /// By the camera itself, its viewport and its target's size.
    Camera(Weak<()>, Rect, UVec2),
    /// By the application's [`View`](crate::View).
    Owned(Weak<()>),
}

impl ViewKey {
    pub fn of(camera: &Camera, target_size: UVec2) -> Self {
        Self::Camera(sync::camera_identity(camera), camera.viewport(), target_size)
    }

    fn owner(&self) -> &Weak<()> {
        let (Self::Camera(owner, ..) | Self::Owned(owner)) = self;
        owner
    }

    /// Whether `earlier` had the same place on the screen and its camera is gone, as when a program
    /// makes a new camera for each frame.
    fn replaces(&self, earlier: &Self) -> bool {
        matches!((self, earlier), (Self::Camera(_, a, a_size), Self::Camera(gone, b, b_size))
            if (a, a_size) == (b, b_size) && gone.strong_count() == 0)
    }

    fn is_owned(&self) -> bool {
        matches!(self, Self::Owned(_))
    }
}

impl PartialEq for ViewKey {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Camera(_, a, a_size), Self::Camera(_, b, b_size)) => {
                self.owner().ptr_eq(other.owner()) && (a, a_size) == (b, b_size)
            }
            (Self::Owned(a), Self::Owned(b)) => a.ptr_eq(b),
            _ => false,
        }
    }
}

/// All the state that belongs to one camera. `G` is its part on the GPU.
pub(crate) struct ViewState<G> {
    pub list: DrawList,
    pub gpu: G,
    /// The version of the debug marks that it showed in its last turn.
    pub shown_marks: u64,
    key: ViewKey,
    /// The number of its first turn, which no other view shares.
    id: u64,
    last_turn: u64,
    /// These three are as of its last turn.
    cull_rect: CullRect,
    pixels_per_unit: f32,
    viewport_pixels: u64,
}

/// One camera's turn to draw.
pub(crate) struct Turn<'a, G> {
    pub view: &'a mut ViewState<G>,
    /// This camera, and the others that are in use.
    pub viewers: Viewers<'a>,
    /// Whether this is the scene's main camera, which has the largest viewport of those in use.
    pub is_main: bool,
}

/// The views of one scene. Nothing says when a frame ends or a camera is gone, so another view counts
/// as *in use* if it has had a turn since this one's last.
pub(crate) struct ViewSet<G> {
    views: Vec<ViewState<G>>,
    turns: u64,
    /// The ids of the main view, and of the one that last had the largest scale.
    main: u64,
    sharpest: u64,
    /// What the views in use see.
    rects: Vec<CullRect>,
}

impl<G> Default for ViewSet<G> {
    fn default() -> Self {
        Self { views: Vec::new(), turns: 0, main: 0, sharpest: 0, rects: Vec::new() }
    }
}

impl<G> ViewSet<G> {
    pub fn iter(&self) -> impl Iterator<Item = &ViewState<G>> {
        self.views.iter()
    }

    pub fn get(&self, key: &ViewKey) -> Option<&ViewState<G>> {
        self.views.iter().find(|view| view.key == *key)
    }

    #[cfg(feature = "window")]
    pub fn get_mut(&mut self, key: &ViewKey) -> Option<&mut ViewState<G>> {
        self.views.iter_mut().find(|view| view.key == *key)
    }

    /// Starts a turn for the view with `key`, which `create` completes if it is new. Views that the
    /// application has dropped give their pages back to `pages`.
    pub fn begin_turn(
        &mut self,
        key: ViewKey,
        params: &ViewParams,
        pages: &mut PageList,
        create: impl FnOnce() -> G,
    ) -> Turn<'_, G> {
        let is_dropped = |view: &mut ViewState<G>| matches!(&view.key, ViewKey::Owned(owner) if owner.strong_count() == 0);
        self.views.extract_if(.., is_dropped).for_each(|view| view.list.release(pages));
        self.turns += 1;
        let index = self.find_or_add(key, params, create);

        let view = &mut self.views[index];
        let is_first_turn = view.id == self.turns;
        let previous_turn = std::mem::replace(&mut view.last_turn, self.turns);
        let camera_moved = is_first_turn
            | (std::mem::replace(&mut view.cull_rect, params.cull_rect) != params.cull_rect);
        view.pixels_per_unit = params.pixels_per_unit;
        view.viewport_pixels =
            params.scissor.map_or(0, |(_, size)| u64::from(size.x) * u64::from(size.y));
        let (id, pixels) = (view.id, view.viewport_pixels);
        let key = &self.views[index].key;

        // On a view's first turn it is not known whether the main view is still in use, so it is
        // taken to be. A minimap that has just opened then does not take its place. But if the
        // main camera itself has a new view, then its target was resized.
        let main = self.views.iter().find(|view| view.id == self.main);
        let main = main.filter(|main| match is_first_turn {
            true => !main.key.owner().ptr_eq(key.owner()),
            false => main.last_turn > previous_turn,
        });
        if main.is_none_or(|main| pixels >= main.viewport_pixels) {
            self.main = id;
        }

        let in_use = |view: &&ViewState<G>| view.last_turn > previous_turn || view.key.is_owned();
        let (mut scale, mut sharpest) = (0.0, id);
        self.rects.clear();
        for view in self.views.iter().filter(in_use) {
            if view.pixels_per_unit > scale {
                (scale, sharpest) = (view.pixels_per_unit, view.id);
            }
            self.rects.push(view.cull_rect);
        }
        // A window that is being resized has a new view in every frame, which is like a zoom.
        let scale_jumped =
            !is_first_turn & (std::mem::replace(&mut self.sharpest, sharpest) != sharpest);
        let viewers = Viewers { rects: &self.rects, scale, scale_jumped, camera_moved };
        Turn { view: &mut self.views[index], viewers, is_main: self.main == id }
    }

    fn find_or_add(
        &mut self,
        key: ViewKey,
        params: &ViewParams,
        create: impl FnOnce() -> G,
    ) -> usize {
        if let Some(index) = self.views.iter().position(|view| view.key == key) {
            return index;
        }
        if let Some(index) = self.views.iter().position(|view| key.replaces(&view.key)) {
            self.views[index].key = key;
            return index;
        }
        let viewports = || self.views.iter().enumerate().filter(|(_, view)| !view.key.is_owned());
        if !key.is_owned()
            && viewports().count() >= MAX_VIEWPORTS
            && let Some((index, _)) =
                viewports().min_by_key(|(_, view)| (view.id == self.main, view.last_turn))
        {
            (self.views[index].key, self.views[index].id) = (key, self.turns);
            return index;
        }
        self.views.push(ViewState {
            list: DrawList::default(),
            gpu: create(),
            shown_marks: 0,
            key,
            id: self.turns,
            last_turn: self.turns - 1,
            cull_rect: params.cull_rect,
            pixels_per_unit: 0.0,
            viewport_pixels: 0,
        });
        self.views.len() - 1
    }
}
