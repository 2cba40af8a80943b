//! The cave: its walls, torches and gems, from the map.

use hitofude::motion::{Ease, move_by};
use hitofude::{Color, Light, LightShape, MapObject, Node, NodeId, Occluder, Rect, Scene, Vec2};

use crate::{Result, art::Art, effects};

/// Pixels that light reaches into rock. Shadows overlap in the map, so that this opens no gaps.
const LIT_RIM: f32 = 11.0;

pub struct Gem {
    pub name: String,
    pub color: Color,
    position: Vec2,
    node: NodeId,
}

pub struct Level {
    pub start: Vec2,
    pub walls: Vec<Rect>,
    pub gems: Vec<Gem>,
}

impl Level {
    pub fn new(scene: &mut Scene, art: &Art) -> Result<Self> {
        scene.add_tile_map(scene.root(), &art.map);
        let rock = art.map.tiles().filter(|tile| tile.layer == "rock");
        let walls = rock.map(|tile| tile.bounds).collect();
        let (mut start, mut gems) = (None, Vec::new());
        for object in art.map.objects() {
            match object.class.as_str() {
                "start" => start = Some(object.position),
                "shadow" => add_shadow(scene, object.bounds())?,
                "torch" => add_torch(scene, art, object.position),
                "gem" => gems.push(add_gem(scene, art, object)?),
                class => return Err(format!("the map has an unknown class {class:?}").into()),
            }
        }
        Ok(Self { start: start.ok_or("the map has no start")?, walls, gems })
    }

    pub fn take_gem(&mut self, scene: &mut Scene, body: Rect) -> Option<Gem> {
        let index = self.gems.iter().position(|gem| gem.position.distance(body.center()) < 24.0)?;
        let gem = self.gems.swap_remove(index);
        scene.remove(gem.node);
        effects::burst(scene, gem.position, gem.color);
        Some(gem)
    }
}

fn add_shadow(scene: &mut Scene, wall: Rect) -> Result<()> {
    let shadow = Occluder::rect(wall.size() - 2.0 * LIT_RIM)?;
    scene.add(scene.root(), Node::group().with_position(wall.center()).with_occluder(shadow));
    Ok(())
}

fn add_torch(scene: &mut Scene, art: &Art, position: Vec2) {
    let torch = scene.add(scene.root(), Node::sprite(&art.torch).with_position(position));
    let light = Light::new(LightShape::Disc(6.0), 300.0).with_color(Color::rgb(255, 150, 40));
    let flame = effects::flame(position.x as u64).with_light(light.with_intensity(1.7));
    scene.add(torch, flame.at(0.0, -8.0));
}

fn add_gem(scene: &mut Scene, art: &Art, object: MapObject) -> Result<Gem> {
    let color = object.property("color").ok_or_else(|| format!("{} has no color", object.name))?;
    let color = color.parse()?;
    let light = Light::new(LightShape::Point, 70.0).with_color(color);
    let gem = Node::sprite(&art.gem).with_tint(color).with_lit(false).with_light(light);
    let node = scene.add(scene.root(), gem.with_position(object.position));
    let bob = move_by(0.8, [0.0, -6.0]).then(move_by(0.8, [0.0, 6.0]));
    scene.run(node, bob.ease(Ease::SineInOut).forever());
    Ok(Gem { name: object.name, color, position: object.position, node })
}
