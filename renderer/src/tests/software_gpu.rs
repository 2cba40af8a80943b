//! A stand-in for the GPU. It gets only what the batch says is dirty, and runs the vertex stage.

use bytemuck::{Pod, Zeroable};
use glam::{Mat2, Vec2, Vec4};
use hitofude_scene::{Blend, Camera, Image, Scene, raw};

use super::model::Flat;
use crate::batch::layout::{
    CELL_SIZE, GpuClip, GpuQuad, GpuTint, MatrixIndex, QuadId, Slots, UV_STEPS, sampling,
};
use crate::batch::{Batch, DrawList, Images, Mirrored, QuadSink, Sight, Viewing};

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
            !again || bytemuck::bytes_of(&self.rows[id.row()]) == bytemuck::bytes_of(quad),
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
    bases: Vec<Mat2>,
    tints: Vec<GpuTint>,
    pages: Vec<Slots>,
    clips: Vec<GpuClip>,
}

impl SoftwareGpu {
    pub fn new() -> Self {
        let (batch, images) = (Batch::new(), Images::new(64).unwrap());
        Self {
            batch,
            images,
            quads: QuadTable::default(),
            offsets: Vec::new(),
            bases: Vec::new(),
            tints: Vec::new(),
            pages: Vec::new(),
            clips: Vec::new(),
        }
    }

    pub fn update(&mut self, scene: &mut Scene) {
        self.quads.update += 1;
        let viewing = Viewing { sight: None, scale: 1.0, moved: true };
        let (tables, stopwatch) = (raw::tables_mut(scene), &mut Default::default());
        self.batch.update(tables, &mut self.images, &mut self.quads, &viewing, stopwatch);
        self.images.packer.take_fresh().for_each(drop);
    }

    /// The quads that `camera` draws, in order, each with the blending of its draw.
    pub fn list(&mut self, list: &mut DrawList, camera: &Camera) -> Vec<(QuadId, Blend)> {
        self.batch.cull(list, &Sight::new(camera, camera.zoom()));
        let mirrors = self.batch.mirrors();
        receive(&mut self.offsets, mirrors.offsets);
        receive(&mut self.bases, mirrors.bases);
        receive(&mut self.tints, mirrors.tints);
        receive(&mut self.pages, mirrors.pages);
        receive(&mut self.clips, mirrors.clips);
        let mut drawn = Vec::new();
        for (at, page) in (0..).zip(&list.pages).skip(1) {
            let run = list.runs[..list.runs.partition_point(|run| run.start <= at)].last();
            let blend = run
                .and_then(|run| self.batch.style(run.style))
                .map_or(Blend::Normal, |style| style.blend);
            drawn.extend(
                self.pages[page.row()].into_iter().filter_map(QuadId::get).map(|id| (id, blend)),
            );
        }
        assert_eq!(drawn.len() as u64, list.quads);
        drawn
    }

    /// The quad in the world. It has `image` only if it reads that image's texels.
    pub fn flatten(&mut self, (id, blend): (QuadId, Blend), image: Option<&Image>) -> Flat {
        let mut quad = self.quads.rows[id.row()];
        let is_triangle = quad.sampling & sampling::TRIANGLE != 0;
        if is_triangle {
            (quad.corners[3], quad.cell) = (quad.corners[2], [32768; 2]);
        }
        let cell = (Vec2::from(quad.cell.map(f32::from)) - 32768.0) * CELL_SIZE;
        let unpack = |color: [u8; 4]| Vec4::from(color.map(f32::from)) / 255.0;
        let uv = Vec2::new(quad.uv[0].into(), quad.uv[1].into()) / UV_STEPS;
        let holds_uv = |image: &&Image| {
            let tiles = self.images.packer.tiles(image, false).unwrap();
            tiles.iter().any(|tile| {
                tile.layer == quad.sampling & 0xff && tile.area.contains(uv - tile.shift)
            })
        };
        Flat {
            image: image.filter(holds_uv).cloned(),
            corners: quad.corners.map(|corner| self.in_world(quad.matrix, cell + corner)),
            is_triangle,
            color: unpack(quad.color) * unpack(self.tints[quad.matrix.row()].color),
            blend,
            windows: self.windows(quad.sampling >> sampling::CLIP_SHIFT),
            magnitude: 0.0,
            leeway: 0.0,
        }
    }

    fn in_world(&self, matrix: MatrixIndex, point: Vec2) -> Vec2 {
        self.offsets[matrix.row()] + self.bases[matrix.row()] * point
    }

    /// Their alphas are left to the picture test.
    fn windows(&self, mut at: u32) -> Vec<([Vec2; 3], f32)> {
        let (mut windows, mut first) = (Vec::new(), None);
        while at != 0 {
            let row = self.clips[at as usize];
            let start = *first.get_or_insert(row.start);
            if row.sampling & sampling::CONTINUES == 0 {
                let corners = [start, start.with_x(row.end.x), start.with_y(row.end.y)];
                windows.insert(0, (corners.map(|corner| self.in_world(row.matrix, corner)), 1.0));
                first = None;
            }
            at = row.next.0;
        }
        windows
    }
}

fn receive<T: Pod>(copy: &mut Vec<T>, table: &mut Mirrored<T>) {
    copy.resize(table.len(), T::zeroed());
    table.dirty_rows().for_each(|row| copy[row] = table[row]);
    table.mark_sent();
}
