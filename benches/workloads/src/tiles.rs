//! The rules of the `tiles` workload. Each engine keeps the map in its own way.

use std::ops::Range;

use fastrand::Rng;

use crate::{Playhead, Point, SCREEN};

/// One tile that a step has changed.
#[derive(Clone, Copy, Debug)]
pub struct TileEdit {
    /// From the back.
    pub layer: usize,
    /// The column and the row.
    pub cell: [usize; 2],
    /// The new tile.
    pub id: u8,
}

/// The state of [`Script::Dig`](crate::Script::Dig): full, square layers, and a camera that bounces around them.
#[derive(Clone, Debug)]
pub struct Tiles {
    /// The columns of each layer, and its rows.
    pub side: usize,
    /// Where the screen's top left lies on the map. It is on a whole pixel.
    pub corner: Point,
    /// Those of the latest step. All are in view.
    pub edits: Vec<TileEdit>,
    velocity: Point,
    steps: usize,
    rng: Rng,
}

impl Tiles {
    /// The number of layers.
    pub const LAYERS: usize = 3;
    /// The width and the height of a tile, in pixels.
    pub const SIZE: u32 = 16;
    /// The number of different tiles.
    pub const IDS: u8 = 40;
    /// The tiles below this id show the texture of their id. The other tenth loop [`Playhead::FRAMES`] textures.
    pub const STILL_IDS: u8 = 36;
    /// The number of textures.
    pub const TEXTURES: u8 = Self::STILL_IDS + (Self::IDS - Self::STILL_IDS) * Playhead::FRAMES;
    /// The most columns and rows that are in view.
    pub const VIEW: [usize; 2] = [
        (SCREEN[0] as u32 / Self::SIZE + 1) as usize,
        (SCREEN[1] as u32 / Self::SIZE + 1) as usize,
    ];
    const EDITS: usize = 100;

    pub(crate) fn new(side: usize) -> Self {
        Self {
            side,
            corner: [0.0; 2],
            edits: Vec::new(),
            velocity: [8.0, 5.0],
            steps: 0,
            rng: Rng::with_seed(11),
        }
    }

    /// The tiles that a layer starts with, row by row.
    pub fn first_ids(&self, layer: usize) -> impl Iterator<Item = u8> + use<> {
        let mut rng = Rng::with_seed(layer as u64);
        (0..self.side * self.side).map(move |_| rng.u8(..Self::IDS))
    }

    /// The texture that a tile shows in one frame of its loop.
    #[inline]
    pub fn texture_of(id: u8, frame: u8) -> u8 {
        id.checked_sub(Self::STILL_IDS)
            .map_or(id, |clip| Self::STILL_IDS + clip * Playhead::FRAMES + frame)
    }

    /// The frame that every loop shows now.
    #[inline]
    pub fn frame(&self) -> u8 {
        (self.steps / usize::from(Playhead::STEPS) % usize::from(Playhead::FRAMES)) as u8
    }

    /// The columns and the rows that hold all that is in view.
    #[inline]
    pub fn in_view(&self) -> [Range<usize>; 2] {
        [0, 1].map(|axis| {
            let first = (self.corner[axis] / Self::SIZE as f32) as usize;
            first..first + Self::VIEW[axis]
        })
    }

    /// Advances by a frame.
    pub fn step(&mut self) {
        self.steps += 1;
        for (axis, cells) in Self::VIEW.into_iter().enumerate() {
            let room = 0.0..((self.side - cells) * Self::SIZE as usize) as f32;
            if !room.contains(&(self.corner[axis] + self.velocity[axis])) {
                self.velocity[axis] *= -1.0;
            }
            self.corner[axis] += self.velocity[axis];
        }
        let (view, rng) = (self.in_view(), &mut self.rng);
        self.edits.clear();
        self.edits.extend((0..Self::EDITS).map(|_| TileEdit {
            layer: rng.usize(..Self::LAYERS),
            cell: view.clone().map(|cells| rng.usize(cells.start..cells.end - 1)),
            id: rng.u8(..Self::IDS),
        }));
    }
}

/// The map as a game would keep it by hand, with a byte for each cell.
pub struct ManualTiles {
    /// The camera and the edits.
    pub rules: Tiles,
    layers: [Vec<u8>; Tiles::LAYERS],
}

impl ManualTiles {
    /// Fills the layers.
    pub fn new(rules: Tiles) -> Self {
        Self { layers: std::array::from_fn(|layer| rules.first_ids(layer).collect()), rules }
    }

    /// Makes one frame's edits.
    pub fn step(&mut self) {
        self.rules.step();
        for &TileEdit { layer, cell: [x, y], id } in &self.rules.edits {
            self.layers[layer][y * self.rules.side + x] = id;
        }
    }

    /// Calls `draw` with each cell of a layer that is [in view](Tiles::in_view), and its texture.
    #[inline(always)]
    pub fn paint(&self, layer: usize, mut draw: impl FnMut([usize; 2], u8)) {
        let ([columns, rows], frame) = (self.rules.in_view(), self.rules.frame());
        for y in rows {
            let ids = &self.layers[layer][y * self.rules.side..][columns.clone()];
            columns
                .clone()
                .zip(ids)
                .for_each(|(x, &id)| draw([x, y], Tiles::texture_of(id, frame)));
        }
    }
}
