//! The `tiles` workload in Hitofude, using only its public API.

use hitofude::{
    Camera, Error, Image, Node, NodeId, Scene, Tile, TileGrid, TileLayer, Tileset, Vec2,
};
use hitofude_workloads::{Playhead, SCREEN, STEP_SECONDS, TileEdit, Tiles};

/// The tile of an id. An animated one is the first of its frames.
fn tile(id: u8) -> Tile {
    Tile::new(Tiles::texture_of(id, 0).into())
}

/// Adds a node for each layer.
pub(super) fn add(
    scene: &mut Scene,
    rules: &Tiles,
    images: &[Image],
) -> Result<Vec<NodeId>, Error> {
    let mut tileset = Tileset::from_images(images);
    for id in Tiles::STILL_IDS..Tiles::IDS {
        let frame =
            |at| (Tiles::texture_of(id, at).into(), f32::from(Playhead::STEPS) * STEP_SECONDS);
        tileset = tileset.with_animation(tile(id).id(), (0..Playhead::FRAMES).map(frame))?;
    }
    let add = |layer| {
        let (mut tiles, side) =
            (TileLayer::new(&tileset, TileGrid::orthogonal([Tiles::SIZE; 2])), rules.side as i32);
        (0..)
            .zip(rules.first_ids(layer))
            .try_for_each(|(at, id)| tiles.set([at % side, at / side], tile(id)))?;
        Ok(scene.add(scene.root(), Node::new(tiles)))
    };
    (0..Tiles::LAYERS).map(add).collect()
}

pub(super) fn step(
    (scene, camera): (&mut Scene, &mut Camera),
    layers: &[NodeId],
    rules: &mut Tiles,
) {
    rules.step();
    camera.set_center(Vec2::from(rules.corner) + Vec2::from(SCREEN) / 2.0);
    for &TileEdit { layer, cell, id } in &rules.edits {
        scene.node_mut(layers[layer]).set_tile(cell.map(|it| it as i32), tile(id));
    }
    scene.advance(STEP_SECONDS);
}
