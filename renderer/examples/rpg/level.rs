//! The level's nodes, and the bodies that walk among them.

use hitofude::motion::{animate, delay};
use hitofude::{Color, Node, NodeId, Rect, Scene, Sprite, Vec2};

use crate::art::Art;

pub const WORLD_CAMERA: u32 = 0b01;
pub const MAP_CAMERA: u32 = 0b10;

/// Adds the level, and returns the layer in which everything that stands is sorted by y.
pub fn build(scene: &mut Scene, art: &Art) -> NodeId {
    let level = scene.add_tile_map(scene.root(), &art.map);
    let layer = |name| scene.node(level).and_then(|it| it.find(name)).unwrap_or(level);
    let (collision, actors) = (layer("Collision"), layer("Walls"));
    scene.node_mut(collision).set_camera_mask(MAP_CAMERA);
    scene.node_mut(actors).set_y_sort(true).edit_tiles(|walls| _ = walls.set_y_sort_origin(4.0));
    for object in art.map.objects() {
        if let Some(image) = &object.image {
            // A prop is sorted by a point a little above its bottom edge.
            let lift = 4.0 * Vec2::Y;
            let prop = Sprite::new(image).with_anchor(object.anchor() - lift / object.size);
            scene.add(actors, Node::sprite(prop).with_position(object.position - lift));
        } else {
            add_creature(scene, actors, art, &object.class, object.position);
        }
    }
    actors
}

pub fn spawn_point(art: &Art, class: &str) -> Vec2 {
    let object = art.map.objects().find(|object| object.class == class);
    object.map_or(art.map.bounds().center(), |object| object.position)
}

/// Adds a sprite that loops a tag, if there is such a tag.
pub fn add_creature(
    scene: &mut Scene,
    parent: NodeId,
    art: &Art,
    tag: &str,
    position: Vec2,
) -> Option<NodeId> {
    let animation = art.creatures.get(tag)?;
    let node = scene.add(parent, Node::sprite(animation).with_position(position));
    // The delay keeps a crowd from moving in step.
    let phase = fastrand::Rng::with_seed(position.x.to_bits().into()).f32();
    scene.run(node, delay(phase * animation.seconds()).then(animate(animation).forever()));
    Some(node)
}

pub fn map_dot(size: f32, color: Color) -> Node {
    Node::rect([size, size], color).with_camera_mask(MAP_CAMERA)
}

/// A node that walls stop and blows push.
pub struct Body {
    pub node: NodeId,
    pub position: Vec2,
    pub knockback: Vec2,
    pub health: i32,
}

impl Body {
    pub fn new(node: NodeId, position: Vec2, health: i32) -> Self {
        Self { node, position, knockback: Vec2::ZERO, health }
    }

    /// Moves along each axis in turn, so that the body slides along walls.
    pub fn walk(&mut self, scene: &mut Scene, art: &Art, velocity: Vec2, seconds: f32) {
        let step = (velocity + self.knockback) * seconds;
        self.knockback *= (-10.0 * seconds).exp();
        for step in [step * Vec2::X, step * Vec2::Y] {
            if is_free(art, self.position + step) {
                self.position += step;
            }
        }
        scene.node_mut(self.node).set_position(self.position);
    }
}

pub fn is_free(art: &Art, position: Vec2) -> bool {
    let mut cells = art.collision.cells_in(Rect::from_center(position, [8.0, 6.0]));
    art.map.bounds().contains(position) && !cells.any(|(cell, _)| art.collision.is_solid(cell))
}
