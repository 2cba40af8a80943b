//! A stand-in for the GPU. It gets only the rows that the retained scene says are dirty, and runs the
//! vertex stage on them.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Mat2, Vec2, Vec4};
use hitofude_scene::sync::{Changes, GlyphCache, MaterialData, SceneView};
use hitofude_scene::{Blend, Camera, Image, NodeId, Scene};

use super::model::WorldQuad;
use crate::PassInfo;
use crate::atlas::{ArrayLimits, ImageStore};
use crate::camera::ViewParams;
use crate::cull::{PageBounds, Turn, ViewKey, ViewSet};
use crate::diagnostics::Diagnostics;
use crate::dirty_table::DirtyTable;
use crate::layout::{
    CELL_SIZE, FrameId, GpuClip, GpuFlipbookFrame, GpuParallax, GpuQuad, GpuTint, MatrixIndex,
    NEAREST_FRAME, ParallaxIndex, QuadId, Slots, TableTexel, sampling,
};
use crate::lights::LightScene;
use crate::retained::{BatchKeyId, Output, QuadSink, RetainedScene};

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

/// A quad of a draw list.
#[derive(Clone, Copy, Debug)]
pub struct Drawn {
    /// Its node, and its position among the quads of that node.
    pub source: (NodeId, usize),
    id: QuadId,
    /// The key of its draw call.
    batch_key: BatchKeyId,
}

pub struct SoftwareGpu {
    retained: RetainedScene,
    page_bounds: PageBounds,
    lights: LightScene,
    views: ViewSet<()>,
    images: ImageStore,
    glyphs: GlyphCache,
    /// The centre of the camera that drew last.
    camera: Vec2,
    quads: QuadTable,
    offsets: Vec<Vec2>,
    bases: Vec<Mat2>,
    tints: Vec<GpuTint>,
    pages: Vec<Slots>,
    clips: Vec<GpuClip>,
    parallax: Vec<GpuParallax>,
    flipbooks: Vec<TableTexel>,
    clock: u64,
}

impl SoftwareGpu {
    pub fn new() -> Self {
        Self {
            retained: RetainedScene::default(),
            page_bounds: PageBounds::default(),
            lights: LightScene::default(),
            views: ViewSet::default(),
            images: ImageStore::new(ArrayLimits::of(&wgpu::Limits::default())).unwrap(),
            glyphs: GlyphCache::default(),
            camera: Vec2::ZERO,
            quads: QuadTable::default(),
            offsets: Vec::new(),
            bases: Vec::new(),
            tints: Vec::new(),
            pages: Vec::new(),
            clips: Vec::new(),
            parallax: Vec::new(),
            flipbooks: Vec::new(),
            clock: 0,
        }
    }

    /// Runs a frame's phases on the CPU, and returns the quads that `camera` draws, in order.
    pub fn draw(&mut self, scene: &mut Scene, camera: &Camera) -> Vec<Drawn> {
        let pass = PassInfo::new(wgpu::TextureFormat::Rgba8Unorm, camera.viewport().max.as_uvec2());
        let params = ViewParams::new(camera, &pass, true).unwrap();
        let key = ViewKey::of(camera, pass.size);
        let Turn { view, viewers, .. } =
            self.views.begin_turn(key, &params, self.retained.pages_mut(), || ());
        (self.camera, self.quads.update) = (camera.center(), self.quads.update + 1);

        let (mut changes, diagnostics) = (Changes::take(scene), &mut Diagnostics::default());
        self.lights.update(changes.view(), camera.center(), diagnostics);
        let mut out = Output {
            images: &mut self.images,
            glyphs: &mut self.glyphs,
            quads: &mut self.quads,
            diagnostics,
        };
        self.retained.update(&mut changes, &viewers, &mut out, &mut Default::default());
        self.page_bounds.invalidate(self.retained.parts(), self.retained.outdated_bounds());
        view.list.update(&mut self.retained, &mut self.page_bounds, &params.cull_rect);

        self.images.place_and_validate();
        let tables = self.retained.gpu_tables();
        receive(&mut self.offsets, tables.offsets);
        receive(&mut self.bases, tables.bases);
        receive(&mut self.tints, tables.tints);
        receive(&mut self.pages, tables.pages);
        receive(&mut self.clips, tables.clips);
        receive(&mut self.parallax, tables.parallax);
        receive(&mut self.flipbooks, tables.flipbooks);
        self.clock = changes.view().flipbook_clock();

        let (list, quads, mut drawn) = (&view.list, self.retained.parts().quads, Vec::new());
        for (at, entry) in (0..).zip(list.pages()).skip(1) {
            let run = list.runs()[..list.runs().partition_point(|run| run.start <= at)].last();
            let batch_key = run.map_or(BatchKeyId::PLAIN, |run| run.batch_key);
            assert_eq!(entry.first_quad as usize, 1 + drawn.len());
            for id in self.pages[entry.page.row()].into_iter().filter_map(QuadId::get) {
                let node = quads.node(id);
                let position = quads.of_node(node).position(|it| it == id).unwrap();
                drawn.push(Drawn { source: (changes.view().id(node), position), id, batch_key });
            }
        }
        assert_eq!(drawn.len() as u64, list.quad_count());
        drawn.retain(|it| self.quad(it.id).is_some());
        drawn
    }

    /// Checks the invariants of the scene, and of every part that is kept for it.
    pub fn debug_validate(&self, scene: &Scene) {
        let scene = SceneView::new(scene);
        scene.debug_validate();
        self.retained.debug_validate(scene);
        self.page_bounds.debug_validate(self.retained.parts());
        self.lights.debug_validate(scene);
    }

    /// Where the latest camera sees a quad in the world. The result has `image` only if the quad
    /// reads that image's texels.
    pub fn in_world(&self, drawn: Drawn, image: Option<&Image>) -> WorldQuad {
        let mut quad = self.quad(drawn.id).unwrap();
        let is_triangle = quad.sampling & sampling::TRIANGLE != 0;
        if is_triangle {
            (quad.corners[3], quad.cell) = (quad.corners[2], [32768; 2]);
        }
        let cell = (Vec2::from(quad.cell.map(f32::from)) - 32768.0) * CELL_SIZE;
        let unpack = |color: [u8; 4]| Vec4::from(color.map(f32::from)) / 255.0;
        let image = image.filter(|it| self.images.shows(FrameId::in_word(quad.frame), it)).cloned();
        let key = self.retained.parts().batch_keys.get(drawn.batch_key);
        let material = key.and_then(|key| key.material.as_ref());
        WorldQuad {
            source: drawn.source,
            image,
            corners: quad.corners.map(|corner| self.transform(quad.matrix, cell + corner)),
            is_triangle,
            color: unpack(quad.color) * unpack(self.tints[quad.matrix.row()].color),
            blend: key.map_or(Blend::Normal, |key| key.blend),
            dimming: material.and_then(|it| MaterialData(it).values().next()).map(|it| it.x),
            clips: self.clips(quad.sampling >> sampling::CLIP_SHIFT),
            magnitude: 0.0,
            glyph_slack: 0.0,
        }
    }

    /// A row of the quad table, in its flipbook's present frame. It is `None` if that frame does not use it.
    fn quad(&self, id: QuadId) -> Option<GpuQuad> {
        let quad = self.quads.rows[id.row()];
        if quad.track == 0 {
            return Some(quad);
        }
        let (&[low, high, count, _], rest) =
            self.flipbooks[quad.track as usize..].split_first().unwrap();
        let [phase, _]: [u32; 2] = bytemuck::cast(quad.uv);
        let position = self.clock.wrapping_mul(u64::from(high) << 32 | u64::from(low)) >> 32;
        let frames: &[GpuFlipbookFrame] = bytemuck::cast_slice(&rest[..2 * count as usize]);
        let frame =
            frames.iter().rfind(|it| it.start <= phase.wrapping_add(position as u32)).unwrap();
        let ([origin, x_axis, y_axis, _], [from, to]) = (quad.corners, frame.area);
        let corners = [from, from.with_x(to.x), from.with_y(to.y), to]
            .map(|it| origin + x_axis * it.x + y_axis * it.y);
        (from != to).then_some(GpuQuad {
            corners,
            uv: frame.uv,
            frame: frame.frame & !NEAREST_FRAME,
            ..quad
        })
    }

    fn transform(&self, matrix: MatrixIndex, point: Vec2) -> Vec2 {
        let apparent_center = match self.tints[matrix.row()].parallax {
            ParallaxIndex::NONE => self.camera,
            row => Affine2::from(self.parallax[row.row()]).transform_point2(self.camera),
        };
        let shift = self.camera - apparent_center;
        self.offsets[matrix.row()] + shift + self.bases[matrix.row()] * point
    }

    /// The chain of clips that starts at row `at`. Their alphas are left to the picture test.
    fn clips(&self, mut at: u32) -> Vec<([Vec2; 3], f32)> {
        let (mut clips, mut first) = (Vec::new(), None);
        while at != 0 {
            let row = self.clips[at as usize];
            let start = *first.get_or_insert(row.start);
            if row.sampling & sampling::CONTINUES == 0 {
                let corners = [start, start.with_x(row.end.x), start.with_y(row.end.y)];
                clips.insert(0, (corners.map(|corner| self.transform(row.matrix, corner)), 1.0));
                first = None;
            }
            at = row.next.0;
        }
        clips
    }
}

fn receive<T: Pod>(copy: &mut Vec<T>, table: &mut DirtyTable<T>) {
    copy.resize(table.len(), T::zeroed());
    table.dirty_rows().for_each(|row| copy[row] = table[row]);
    table.mark_sent();
}
