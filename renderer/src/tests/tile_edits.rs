//! After any edits and any camera moves, a tile layer shows what a naive model of it does.

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::{IVec2, Vec2};
use hitofude_scene::{
    Camera, Color, Culling, Filter, Image, Light, LightShape, Node, NodeId, Scene, Tile, TileGrid,
    TileLayer, Tileset,
};

use super::random_edits::{SCREEN, seeds};
use super::software_gpu::SoftwareGpu;
use crate::Renderer;

const SIDE: i32 = 4;

/// Tile 3 loops through itself and tile 1, and tile 4 is twice as tall as a cell.
const ANIMATED: u32 = 3;
const TALL: u32 = 4;
const FRAME_STEPS: u32 = 3;

/// Far from most of the map, so that it has gaps.
const ISLAND: IVec2 = IVec2::new(-3000, 70);

/// No flip or turn of a tile looks like another. Some texels are clear.
fn texel(id: u32, at: IVec2) -> Option<[u8; 3]> {
    (at != IVec2::new(id as i32 % SIDE, 1))
        .then(|| [50 * id as u8 + 20, 60 * at.x as u8 + 30, 30 * at.y as u8 + 10])
}

fn size_of(id: u32) -> IVec2 {
    IVec2::new(SIDE, if id == TALL { 2 * SIDE } else { SIDE })
}

fn tileset() -> Tileset {
    let image = |id| {
        let size = size_of(id);
        let texels =
            (0..size.element_product()).map(|at| texel(id, IVec2::new(at % SIDE, at / SIDE)));
        let bytes =
            texels.flat_map(|it| it.map_or([0; 4], |[red, green, blue]| [red, green, blue, 255]));
        Image::from_rgba("tile", size.as_uvec2(), bytes.collect()).unwrap()
    };
    let frames = [ANIMATED, 1].map(|id| (id, FRAME_STEPS as f32 / 8.0));
    Tileset::from_images(&Vec::from_iter((0..=TALL).map(image)))
        .with_animation(ANIMATED, frames)
        .unwrap()
}

#[derive(Clone, Copy)]
struct NaiveTile {
    id: u32,
    /// In x, in y and along the diagonal.
    flips: [bool; 3],
    is_tinted: bool,
}

impl NaiveTile {
    fn tile(self) -> Tile {
        let tint = if self.is_tinted { Color::rgb(255, 0, 255) } else { Color::WHITE };
        Tile::new(self.id)
            .with_flip(self.flips[0], self.flips[1])
            .with_diagonal_flip(self.flips[2])
            .with_tint(tint)
    }

    fn color_at(self, mut at: IVec2, steps: u32) -> Option<[u8; 3]> {
        at = IVec2::select([self.flips[0], self.flips[1]].into(), size_of(self.id) - 1 - at, at);
        let id = if self.id == ANIMATED && steps / FRAME_STEPS % 2 == 1 { 1 } else { self.id };
        let [red, green, blue] =
            texel(id, if self.flips[2] { IVec2::new(at.y, at.x) } else { at })?;
        Some([red, if self.is_tinted { 0 } else { green }, blue])
    }
}

struct World {
    rng: Rng,
    scene: Scene,
    layer: NodeId,
    /// By row and column, from the bottom up.
    cells: BTreeMap<[i32; 2], Vec<NaiveTile>>,
    /// The layer's children, oldest first. Each is a square of 6 whose top left is its place.
    walkers: Vec<(NodeId, IVec2)>,
    offset: IVec2,
    corner: IVec2,
    has_tall_tiles: bool,
    sorts: [bool; 2],
    is_visible: bool,
    steps: u32,
}

impl World {
    fn new(seed: u64) -> Self {
        let mut layer = TileLayer::new(&tileset(), TileGrid::orthogonal([SIDE as u32; 2]));
        layer.set_filter(Filter::Nearest);
        let mut scene = Scene::new();
        let layer = scene.add(scene.root(), Node::new(layer));
        Self {
            rng: Rng::with_seed(seed),
            scene,
            layer,
            cells: BTreeMap::new(),
            walkers: Vec::new(),
            offset: IVec2::ZERO,
            corner: IVec2::ZERO,
            has_tall_tiles: seed % 2 == 1,
            sorts: [false; 2],
            is_visible: true,
            steps: 0,
        }
    }

    fn step(&mut self, reach: i32) -> IVec2 {
        IVec2::new(self.rng.i32(-reach..=reach), self.rng.i32(-reach..=reach))
    }

    fn near_view(&mut self) -> IVec2 {
        self.corner - self.offset + SCREEN.as_ivec2() / 2 + self.step(70)
    }

    fn edit_cells(&mut self) {
        let id = self.rng.u32(..TALL + u32::from(self.has_tall_tiles));
        let flips = [self.rng.bool(), self.rng.bool(), self.rng.bool() && id != TALL];
        let tile = Some(NaiveTile { id, flips, is_tinted: self.rng.u8(..4) == 0 })
            .filter(|_| self.rng.u8(..4) > 0);
        let (first, kind) = (self.near_view() / SIDE, self.rng.u8(..40));
        let last = if kind < 3 { first + self.step(40).abs() } else { first };
        let stack = self.cells.entry([first.y, first.x]).or_default();
        let edited = match tile.filter(|_| kind > 32 && stack.len() < 4) {
            Some(tile) => {
                stack.push(tile);
                self.scene.node_mut(self.layer).edit_tiles(|it| it.push(first, tile.tile()))
            }
            None => {
                for cell in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| [y, x]))
                {
                    self.cells.insert(cell, Vec::from_iter(tile));
                }
                self.scene.node_mut(self.layer).edit_tiles(|it| match first == last {
                    true => it.set(first, tile.map(NaiveTile::tile)),
                    false => it.fill(first.x..=last.x, first.y..=last.y, tile.map(NaiveTile::tile)),
                })
            }
        };
        edited.unwrap().unwrap();
    }

    fn edit(&mut self) {
        let (kind, place, step) = (self.rng.u8(..200), self.near_view(), self.step(20));
        let (walker, mut layer) = (self.rng.usize(..40), self.scene.node_mut(self.layer));
        match kind {
            0 => {
                self.sorts[0] ^= true;
                layer.edit_tiles(|it| _ = it.set_y_sort_origin(self.sorts[0].then_some(1.0)));
            }
            1 | 2 => {
                self.sorts[1] = walker > 8;
                layer.set_y_sort(self.sorts[1]);
            }
            3 | 4 => {
                self.is_visible = walker > 4;
                layer.set_visible(self.is_visible);
            }
            5 => {
                self.offset += step;
                layer.set_position(self.offset.as_vec2());
            }
            6 if walker < 3 => {
                self.cells.clear();
                layer.edit_tiles(|it| it.clear(.., ..));
            }
            7 if walker < 12 => self.corner = if walker < 4 { ISLAND } else { IVec2::ZERO },
            8..=19 => self.corner += step,
            20..=49 if walker < self.walkers.len() => {
                self.walkers[walker].1 = place;
                self.scene.node_mut(self.walkers[walker].0).set_position(place.as_vec2());
            }
            20..=39 => {
                let square =
                    hitofude_scene::Rectangle::new([6.0; 2], Color::WHITE).with_anchor([0.0; 2]);
                self.walkers.push((
                    self.scene.add(self.layer, Node::new(square).with_position(place.as_vec2())),
                    place,
                ));
            }
            50..=52 if walker < self.walkers.len() => {
                _ = self.scene.remove(self.walkers.remove(walker).0)
            }
            _ => self.edit_cells(),
        }
    }

    fn play_frame(&mut self) {
        let most = [0, 2, 10, 100][self.rng.usize(..4)];
        (0..self.rng.u32(..=most)).for_each(|_| self.edit());
        self.scene.advance(1.0 / 8.0);
        self.steps += 1;
    }

    fn aim(&self, camera: &mut Camera) {
        camera.set_center((self.corner + SCREEN.as_ivec2() / 2).as_vec2());
    }

    /// Paints everything in the world, from back to front.
    fn paint(&self) -> Vec<[u8; 3]> {
        let tiles = self
            .cells
            .iter()
            .flat_map(|(&[y, x], stack)| stack.iter().map(move |&it| (IVec2::new(x, y), it)));
        let tiles = tiles.map(|(cell, tile)| {
            let y = if self.sorts == [true; 2] { cell.y * SIDE + SIDE / 2 + 1 } else { i32::MIN };
            (y, (cell + IVec2::Y) * SIDE - IVec2::Y * size_of(tile.id).y, Some(tile))
        });
        let walkers =
            self.walkers.iter().map(|it| (if self.sorts[1] { it.1.y } else { 0 }, it.1, None));
        let is_near = |it: &(_, IVec2, _)| {
            self.is_visible && (it.1 + self.offset - self.corner).abs().max_element() < 128
        };
        let mut all = Vec::from_iter(tiles.chain(walkers).filter(is_near));
        all.sort_by_key(|it| it.0);
        let mut pixels = vec![[0; 3]; SCREEN.element_product() as usize];
        for (_, corner, tile) in all {
            let size = tile.map_or(IVec2::splat(6), |it| size_of(it.id));
            for at in (0..size.element_product()).map(|at| IVec2::new(at % size.x, at / size.x)) {
                let pixel = (corner + at + self.offset - self.corner).as_uvec2();
                let color = tile.map_or(Some([255; 3]), |it| it.color_at(at, self.steps));
                if let Some(color) = color.filter(|_| pixel.cmplt(SCREEN).all()) {
                    pixels[(pixel.y * SCREEN.x + pixel.x) as usize] = color;
                }
            }
        }
        pixels
    }
}

#[test]
fn pictures_match_the_model() {
    let (mut renderer, mut painted, mut pixels) = (Renderer::headless().unwrap(), 0, 0);
    for seed in seeds(8) {
        let culling = [Culling::Both, Culling::X][seed as usize / 2 % 2];
        let mut camera =
            Camera::new(SCREEN.as_vec2()).with_background(Color::BLACK).with_culling(culling);
        let mut world = World::new(seed);
        for frame in 0..300 {
            world.play_frame();
            world.aim(&mut camera);
            let (picture, stats) = renderer.capture(&mut world.scene, &camera, SCREEN).unwrap();
            let (drawn, expected) = (picture.rgba().as_chunks::<4>().0, world.paint());
            let wrong =
                drawn.iter().zip(&expected).position(|(drawn, expected)| drawn[..3] != *expected);
            assert_eq!((wrong, stats.draw_calls <= 1), (None, true), "seed {seed}, frame {frame}");
            painted += expected.iter().filter(|&&it| it != [0; 3]).count();
            pixels += expected.len();
        }
        let layer = world.scene.node(world.layer).unwrap().tiles().unwrap();
        assert_eq!(layer.tile_count(), world.cells.values().map(Vec::len).sum::<usize>());
        for (&[y, x], stack) in &world.cells {
            assert!(layer.stack([x, y]).eq(stack.iter().map(|it| it.tile())));
        }
    }
    assert!(painted > pixels / 3);
}

#[test]
fn invariants_hold_with_shadows_and_with_a_second_camera_that_needs_overviews() {
    for seed in seeds(4) {
        let (mut world, mut gpu) = (World::new(seed), SoftwareGpu::new(false));
        let lamp = Node::group().with_light(Light::new(LightShape::Disc(2.0), 60.0));
        let lamp = world.scene.add(world.scene.root(), lamp);
        let mut cameras = [1.0, 0.05].map(|zoom| Camera::new(SCREEN.as_vec2()).with_zoom(zoom));
        for frame in 0..200 {
            let mut layer = world.scene.node_mut(world.layer);
            if frame % 50 == 0 {
                layer.set_tile_shadows([Some(1.0), Some(0.0), None, Some(1.0)][frame / 50]);
            }
            layer.edit_tiles(|it| it.fill(100..400, 0..300, Tile::new(0)).unwrap());
            world.play_frame();
            world.scene.node_mut(lamp).set_position(world.corner.as_vec2() + Vec2::splat(40.0));
            for camera in &mut cameras[..1 + frame / 20 % 2] {
                world.aim(camera);
                gpu.draw(&mut world.scene, camera);
                gpu.debug_validate(&world.scene);
            }
        }
    }
}
