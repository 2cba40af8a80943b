//! What a scene holds. A scene owns render textures, and each of those owns a scene.

use std::fmt;
use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::camera::Camera;
use crate::graph::NodeStore;
use crate::motion::Motion;
use crate::{Color, DebugDraw, Filter, Image, Node};

/// A tree of nodes, and a record of what changed since it was last drawn.
///
/// A value that is NaN or infinite is never stored: the property keeps its earlier value (its
/// default, on a new node) and a [`Warning`](crate::Warning) names the node.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{Node, Scene};
///
/// let mut scene = Scene::new();
/// let party = scene.add(scene.root(), Node::group().named("party"));
/// let hero = scene.add(party, Node::group().named("hero"));
/// assert_eq!(scene.find("party/hero"), Some(hero));
///
/// scene.remove(party);
/// assert!(scene.node(hero).is_none());
/// ```
pub struct Scene {
    pub(crate) nodes: NodeStore,
    pub(crate) motion: Motion,
    pub(crate) render_textures: Vec<RenderTexture>,
    /// By the address of its image: where a render texture was last seen in that list.
    pub(super) render_texture_indices: FxHashMap<usize, usize>,
    pub(super) ambient: Color,
    pub(super) default_filter: Filter,
    pub(crate) debug: DebugDraw,
    /// How far the scene has advanced.
    pub(super) seconds: f64,
    /// The centre of the main camera when it last drew the scene. Drawing never reads it: it is only
    /// for the queries that take no camera, such as [`Scene::pick`].
    pub(crate) main_camera_center: Option<Vec2>,
    /// How many times a renderer has taken the changes. A renderer that missed a turn must rebuild.
    pub(crate) revision: u64,
    /// Its address tells scenes apart, and its count tells a renderer when this scene is gone.
    pub(crate) identity: Arc<()>,
}

impl Scene {
    pub(crate) fn with_root(root: Node) -> Self {
        Self {
            nodes: NodeStore::with_root(root),
            motion: Motion::default(),
            render_textures: Vec::new(),
            render_texture_indices: FxHashMap::default(),
            ambient: Color::WHITE,
            default_filter: Filter::Linear,
            debug: DebugDraw::default(),
            seconds: 0.0,
            main_camera_center: None,
            revision: 0,
            identity: Arc::default(),
        }
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self::with_root(Node::group())
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").field("nodes", &self.node_count()).finish_non_exhaustive()
    }
}

/// A scene that is drawn into an [`Image`], from [`Scene::add_render_texture`].
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{Node, Scene};
///
/// let mut scene = Scene::new();
/// let screen = scene.add_render_texture("screen", [128, 96], Scene::new())?;
/// scene.add(scene.root(), Node::sprite(&screen));
/// scene.render_texture_mut(&screen).unwrap().camera.set_zoom(2.0);
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct RenderTexture {
    /// What is drawn. It advances with the scene that owns it.
    pub scene: Scene,
    /// The view. Its screen is the image, and its background starts out transparent. It starts
    /// with [`Culling::X`](crate::Culling::X).
    pub camera: Camera,
    pub(super) image: Image,
}

impl RenderTexture {
    /// The image that it is drawn into.
    pub fn image(&self) -> &Image {
        &self.image
    }
}
