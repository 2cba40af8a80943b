//! Snowfield's six screens: the plain, its trees and walls, and its lanterns.

use fastrand::Rng;
use hitofude::{Color, Error, Node, NodeId, Occluder, Scene, Tile, TileGrid, TileLayer, Vec2};
use hitofude_assets::{DENSITY, duel, snowfield};
use hitofude_shooter_sim::{Mode, ObstacleKind};

use super::art::Art;
use super::lanterns::{self, Lanterns};
use super::layout::{FEET, HORIZON, SCREEN};

/// A tile's side, in pixels.
const TILE: f32 = 64.0;

/// The ids of the tiles in `tiles.svg`.
const HORIZON_TILES: std::ops::Range<u32> = 0..4;
const SNOW_TILES: [u32; 16] = [4, 4, 4, 4, 4, 4, 5, 5, 6, 6, 7, 7, 10, 11, 14, 15];
const POND_TILES: [[u32; 2]; 2] = [[8, 9], [12, 13]];

/// The cell at the top left of each frozen pond.
const PONDS: [[i32; 2]; 7] = [[8, 4], [22, 3], [33, 4], [46, 1], [57, 4], [71, 4], [83, 1]];

/// The ground, which reaches one cell past the field so that a shaking camera sees no edge.
fn ground_tiles(art: &mut Art, width: f32, rng: &mut Rng) -> Result<TileLayer, Error> {
    let texels = [(TILE * DENSITY) as u32; 2];
    let mut layer =
        TileLayer::new(&art.tileset(snowfield::TILES, texels)?, TileGrid::orthogonal(texels));
    for x in -1..=(width / TILE) as i32 {
        layer.set([x, 0], Tile::new(rng.u32(HORIZON_TILES)))?;
        for y in 1..=((SCREEN.y - HORIZON) / TILE) as i32 + 1 {
            let is_plain = rng.bool();
            let id = SNOW_TILES[if is_plain { 0 } else { rng.usize(..SNOW_TILES.len()) }];
            layer.set([x, y], Tile::new(id).with_flip(rng.bool(), false))?;
        }
    }
    for [left, top] in PONDS {
        for (y, row) in (top..).zip(POND_TILES) {
            (left..).zip(row).try_for_each(|(x, id)| layer.set([x, y], Tile::new(id)).map(drop))?;
        }
    }
    Ok(layer)
}

pub struct Snowfield {
    /// The ground and the obstacles. They have no common parent to hide, because the obstacles are
    /// y-sorted with the Santas.
    parts: Vec<NodeId>,
    lanterns: Lanterns,
}

impl Snowfield {
    /// Adds the ground under `world`, and the obstacles under `actors`, which must be y-sorted.
    pub fn new(
        scene: &mut Scene,
        art: &mut Art,
        world: NodeId,
        actors: NodeId,
    ) -> Result<Self, Error> {
        let (ground, mut rng) =
            (scene.add(world, Node::group().named("snowfield")), Rng::with_seed(5));
        let width = Mode::Snowfield.field_size().to_pixels()[0];
        let tiles = Node::new(ground_tiles(art, width, &mut rng)?).with_scale([1.0 / DENSITY; 2]);
        scene.add(
            ground,
            tiles.named("ground").with_tint(Color::rgb(196, 204, 222)).at(0.0, HORIZON - 4.0),
        );
        let (tree, mut x) = (art.sprite(duel::TREE)?.with_anchor([0.5, 0.95]), 20.0);
        while x < width {
            let nearness = rng.f32();
            let tree = Node::sprite(tree.clone()).at(x, HORIZON + 14.0 + 12.0 * nearness);
            let size = Vec2::splat(0.45 + 0.25 * nearness);
            scene.add(ground, tree.with_scale(size).with_tint(Color::rgb(190, 196, 226)));
            x += 30.0 + 170.0 * rng.f32() * rng.f32();
        }

        let mut parts = vec![ground];
        for obstacle in Mode::Snowfield.obstacles() {
            let position = Vec2::from(obstacle.position.to_pixels());
            let node = scene.add(actors, Node::group().with_position(position));
            let (picture, base) = match obstacle.kind {
                ObstacleKind::Tree => (
                    Node::sprite(tree.clone()).at(0.0, FEET + 14.0).with_scale([1.45; 2]),
                    lanterns::ellipse_occluder([27.0, 12.0], FEET + 10.0)?,
                ),
                ObstacleKind::Wall => (
                    Node::sprite(art.sprite(snowfield::WALL)?).at(0.0, FEET - 22.0),
                    Node::group()
                        .at(0.0, FEET - 24.0)
                        .with_occluder(Occluder::rect([48.0, 160.0])?.with_lit_inside(true)),
                ),
            };
            scene.add(node, picture);
            let base = scene.add(node, base);
            if obstacle.kind == ObstacleKind::Tree {
                lanterns::fit_occluder(scene, base, position);
            }
            parts.push(node);
        }
        Ok(Self { parts, lanterns: Lanterns::new(scene, art, actors)? })
    }

    pub fn show(&self, scene: &mut Scene, visible: bool, now: f64) {
        self.parts.iter().for_each(|&part| _ = scene.node_mut(part).set_visible(visible));
        self.lanterns.show(scene, visible, now);
    }
}
