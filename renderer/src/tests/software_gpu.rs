//! A stand-in for the GPU. It gets only what the batch says is dirty, and runs the vertex stage.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use hitofude_scene::{Camera, Color, Scene, raw};

use super::model::{Flat, Swatch};
use crate::batch::layout::{Basis, CELL_SIZE, GpuQuad, QuadId, Slots, UV_STEPS};
use crate::batch::{Batch, DrawList, Images, Mirrored, QuadSink, Sight};

#[derive(Default)]
struct QuadTable {
    rows: Vec<GpuQuad>,
    /// The update in which each row was last written.
    written: Vec<u32>,
    update: u32,
}

impl QuadSink for QuadTable {
    fn write(&mut self, id: QuadId, quad: &GpuQuad) {
        let rows = self.rows.len().max(id.row() + 1);
        self.rows.resize(rows, GpuQuad::zeroed());
        self.written.resize(rows, 0);
        let again = std::mem::replace(&mut self.written[id.row()], self.update) == self.update;
        assert!(
            !again || self.rows[id.row()] == *quad,
            "two values for one row would race in the patch shader"
        );
        self.rows[id.row()] = *quad;
    }
}

pub struct SoftwareGpu {
    batch: Batch,
    images: Images,
    quads: QuadTable,
    offsets: Vec<Vec2>,
    bases: Vec<Basis>,
    pages: Vec<Slots>,
}

impl SoftwareGpu {
    pub fn new() -> Self {
        let (batch, images) = (Batch::new(), Images::new(4).unwrap());
        Self {
            batch,
            images,
            quads: QuadTable::default(),
            offsets: Vec::new(),
            bases: Vec::new(),
            pages: Vec::new(),
        }
    }

    pub fn update(&mut self, scene: &mut Scene) {
        self.quads.update += 1;
        self.batch.update(raw::tables_mut(scene), &mut self.images, &mut self.quads, true);
    }

    /// The quads that `camera` draws, in order.
    pub fn list(&mut self, list: &mut DrawList, camera: &Camera) -> Vec<QuadId> {
        self.batch.cull(list, &Sight::new(camera, camera.zoom()));
        let mirrors = self.batch.mirrors();
        receive(&mut self.offsets, mirrors.offsets);
        receive(&mut self.bases, mirrors.bases);
        receive(&mut self.pages, mirrors.pages);
        let ids: Vec<_> = list.pages[1..]
            .iter()
            .flat_map(|page| self.pages[page.row()])
            .filter_map(QuadId::get)
            .collect();
        assert_eq!(ids.len() as u64, list.quads);
        ids
    }

    pub fn flatten(&mut self, id: QuadId, swatches: &[Swatch]) -> Flat {
        let quad = &self.quads.rows[id.row()];
        let (offset, basis) = (self.offsets[quad.matrix.row()], self.bases[quad.matrix.row()]);
        let cell = (Vec2::from(quad.cell.map(f32::from)) - 32768.0) * CELL_SIZE;
        let unpack = |color: [u8; 4]| Vec4::from(color.map(f32::from)) / 255.0;
        let uv = Vec2::new(quad.uv[0].into(), quad.uv[1].into()) / UV_STEPS;
        let holds_uv = |swatch: &&Swatch| {
            let tiles = self.images.packer.tiles(&swatch.image).unwrap();
            tiles.iter().any(|tile| {
                tile.layer == quad.sampling & 0xffff && tile.area.contains(uv - tile.shift)
            })
        };
        Flat {
            corners: quad.corners.map(|corner| offset + basis.apply(cell + corner)),
            color: unpack(quad.color) * unpack(basis.tint),
            texel: swatches.iter().find(holds_uv).map_or(Color::WHITE, |swatch| swatch.color),
            magnitude: 0.0,
        }
    }
}

fn receive<T: Pod>(copy: &mut Vec<T>, table: &mut Mirrored<T>) {
    copy.resize(table.len(), T::zeroed());
    table.dirty_rows().for_each(|row| copy[row] = table[row]);
    table.mark_sent();
}
