//! A stand-in for the GPU. It gets only the rows that the retained scene says are dirty, and runs the
//! vertex stage on them.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Mat2, Vec2, Vec4};
use hitofude_scene::sync::{
    Changes, Cohort, GlyphCache, ParticleData, Present, Recipe, SceneView, ShapeRow, TexturedRect,
};
use hitofude_scene::{Blend, Camera, Drawable, Filter, Image, NodeId, Scene};

use super::model::WorldQuad;
use crate::PassInfo;
use crate::atlas::{ArrayLimits, ImageStore};
use crate::camera::ViewParams;
use crate::cull::{PageBounds, Turn, ViewKey, ViewSet};
use crate::diagnostics::Diagnostics;
use crate::dirty_table::DirtyTable;
use crate::layout::{
    CELL_SIZE, FITTED, FrameId, GpuClip, GpuLook, GpuParallax, GpuQuad, GpuTint, GpuTrackFrame,
    MatrixIndex, NEAREST_FRAME, POSED, PageId, ParallaxIndex, QuadId, Slots, TRIMMED_SHIFT,
    TableTexel, UvPacking, emitter_record, sampling,
};
use crate::lights::LightScene;
use crate::retained::{BatchKeyId, Output, QuadSink, RetainedScene};

#[derive(Default)]
struct QuadTable {
    rows: Vec<GpuQuad>,
    /// The update in which each row was last written.
    written: Vec<u32>,
    update: u32,
    /// They are applied last, as the patch shader may do.
    swaps: Vec<(QuadId, TableTexel)>,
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

    fn swap_images(&mut self, rows: &[[u32; 2]], texels: &[TableTexel]) {
        self.swaps.extend(rows.iter().map(|&[row, at]| (QuadId(row), texels[at as usize])));
    }
}

/// A quad of a draw list.
#[derive(Clone, Copy, Debug)]
pub struct Drawn {
    /// Its node, and its position among the quads of that node.
    pub source: (NodeId, usize),
    /// Its row as the compute pass completes it, and the colour of its particle.
    quad: GpuQuad,
    color: Vec4,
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
    tracks: Vec<TableTexel>,
    looks: Vec<GpuLook>,
    clock: u64,
    /// The debug marks that the latest camera drew.
    pub marks: Vec<ShapeRow>,
}

impl SoftwareGpu {
    pub fn new(has_dual_source: bool) -> Self {
        Self {
            retained: RetainedScene::new(has_dual_source),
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
            tracks: Vec::new(),
            looks: Vec::new(),
            clock: 0,
            marks: Vec::new(),
        }
    }

    /// Runs a frame's phases on the CPU, and returns the quads that `camera` draws, in order.
    pub fn draw(&mut self, scene: &mut Scene, camera: &Camera) -> Vec<Drawn> {
        let pass = PassInfo::new(wgpu::TextureFormat::Rgba8Unorm, camera.viewport().max.as_uvec2());
        let params = ViewParams::new(camera, &pass, true).unwrap();
        let key = ViewKey::of(camera, pass.size);
        let Turn { view, viewers, .. } =
            self.views.begin_turn(key, &params, self.retained.pages_mut(), || ());
        (self.camera, self.quads.update) = (camera.view_center(), self.quads.update + 1);

        // Two frames in four are timed, which must change nothing.
        let (diagnostics, is_timed) = (&mut Diagnostics::default(), self.quads.update & 2 == 0);
        diagnostics.ledger.set_on(is_timed);
        hitofude_scene::sync::take_edit_costs(scene, &mut diagnostics.ledger);
        hitofude_scene::sync::set_timing(scene, is_timed);
        let mut changes = Changes::take(scene);
        self.lights.update(changes.view(), camera.view_center(), diagnostics);
        self.lights.cover(changes.view(), params.cull_rect.reach(), diagnostics);
        let mut out = Output {
            images: &mut self.images,
            glyphs: &mut self.glyphs,
            quads: &mut self.quads,
            diagnostics,
        };
        self.retained.update(&mut changes, &viewers, &mut out, &mut Default::default());
        view.shown_marks = changes.show_debug_marks(view.shown_marks);
        self.retained.update_marks(changes.view(), 1.0, &mut out);
        let (ledger, drawn) = (&out.diagnostics.ledger, (changes.view(), None));
        crate::profile::CostBook::default().enter(ledger, drawn, false, true);
        self.page_bounds.invalidate(self.retained.parts(), self.retained.outdated_bounds());
        view.list.update(&mut self.retained, &mut self.page_bounds, &params.cull_rect, None);

        self.images.place_and_validate();
        for (id, [start, end, frame, track]) in self.quads.swaps.drain(..) {
            let quad = &mut self.quads.rows[id.row()];
            (quad.uv, quad.frame, quad.track) = (bytemuck::cast([start, end]), frame, track);
        }
        let tables = self.retained.gpu_tables();
        receive(&mut self.offsets, tables.offsets);
        receive(&mut self.bases, tables.bases);
        receive(&mut self.tints, tables.tints);
        receive(&mut self.pages, tables.pages);
        receive(&mut self.clips, tables.clips);
        receive(&mut self.parallax, tables.parallax);
        receive(&mut self.tracks, tables.tracks);
        receive(&mut self.looks, tables.looks);
        self.marks.clear();
        self.clock = changes.view().flipbook_clock();

        let (list, quads, mut drawn) = (&view.list, self.retained.parts().quads, Vec::new());
        let (mut listed, scene) = (0, changes.view());
        let show = |id| {
            shown(
                self.quads.rows[QuadId::row(id)],
                &self.tracks,
                self.clock,
                scene.drawable(quads.node(id)),
            )
        };
        for (at, entry) in (0..).zip(list.pages()).skip(1) {
            let run = list.runs()[..list.runs().partition_point(|run| run.start <= at)].last();
            let batch_key = run.map_or(BatchKeyId::PLAIN, |run| run.batch_key);
            assert_eq!(entry.first_quad as usize, 1 + listed);
            if !entry.page.is_row() {
                let first = entry.page.row() % (1 << PageId::MARK_COUNT_SHIFT);
                let count = 1 + (entry.page.row() >> PageId::MARK_COUNT_SHIFT) % 64;
                assert_eq!(batch_key, BatchKeyId::PLAIN);
                self.marks
                    .extend_from_slice(bytemuck::cast_slice(&self.tracks[first..][..2 * count]));
                listed += count;
                continue;
            }
            for id in self.pages[entry.page.row()].into_iter().filter_map(QuadId::get) {
                let node = quads.node(id);
                let earlier = quads.of_node(node).take_while(|&it| it != id);
                let source = (scene.id(node), earlier.filter_map(show).count());
                drawn.extend(show(id).map(|(quad, color)| Drawn {
                    source,
                    quad,
                    color,
                    batch_key,
                }));
                listed += 1;
            }
        }
        assert_eq!(listed as u64, list.quad_count());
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
        let mut quad = drawn.quad;
        let is_triangle = quad.sampling & sampling::TRIANGLE != 0;
        if is_triangle {
            (quad.corners[3], quad.cell) = (quad.corners[2], [32768; 2]);
        }
        let cell = (Vec2::from(quad.cell.map(f32::from)) - 32768.0) * CELL_SIZE;
        let unpack = |color: [u8; 4]| Vec4::from(color.map(f32::from)) / 255.0;
        let image = image.filter(|it| self.images.shows(FrameId::in_word(quad.frame), it)).cloned();
        let has = |bits: u32| quad.sampling & bits != 0;
        if has(sampling::PADDED) {
            quad.corners =
                unpadded(&quad, image.as_ref().map_or(Vec2::ONE, |it| it.size().as_vec2()));
        }
        let (color, baked_tint) = match unpack(quad.color) {
            color if has(sampling::TINT_ONLY) => (Vec4::ONE, color),
            color if has(sampling::TINT_APART) => (color, unpack(bytemuck::cast(quad.track))),
            color => (color, Vec4::ONE),
        };
        let blends = [
            (sampling::ADDS, Blend::Add),
            (sampling::MULTIPLIES, Blend::Multiply),
            (sampling::SCREENS, Blend::Screen),
        ];
        let blend = blends.into_iter().find(|it| has(it.0)).map_or(Blend::Normal, |it| it.1);
        let keys = self.retained.parts().batch_keys;
        let key = keys.get(drawn.batch_key).cloned().unwrap_or_default();
        assert_eq!(
            key.blend,
            if keys.has_dual_source() || blend == Blend::Add { Blend::Normal } else { blend }
        );
        let look = self.looks.get(quad.matrix.row()).copied().unwrap_or(Zeroable::zeroed());
        let filters = [(sampling::NEAREST, Filter::Nearest), (sampling::SHARP, Filter::Sharp)];
        let row = || bytemuck::cast_slice(&self.tracks[quad.track as usize..][..2])[0];
        WorldQuad {
            source: drawn.source,
            filter: filters
                .into_iter()
                .find(|it| has(it.0) && image.is_some())
                .map_or(Filter::Linear, |it| it.1),
            image,
            corners: quad.corners.map(|corner| self.transform(quad.matrix, cell + corner)),
            is_triangle,
            color: drawn.color * color,
            tint: baked_tint * unpack(self.tints[quad.matrix.row()].color),
            flash: unpack(look.flash),
            saturation: 1.0 + look.saturation_less_one,
            blend,
            dimming: key.material.map(|_| f32::from_bits(self.tracks[look.parameters as usize][0])),
            is_padded: has(sampling::PADDED),
            row: (has(sampling::SHAPED) && !is_triangle).then(row),
            edges: if is_triangle { quad.frame >> TRIMMED_SHIFT } else { 0 },
            camera_mask: 0,
            clips: self.clips(quad.sampling >> sampling::CLIP_SHIFT),
            magnitude: 0.0,
            glyph_slack: 0.0,
        }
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

/// The corners of the part of a padded quad that lies on its image of `size`.
fn unpadded(quad: &GpuQuad, size: Vec2) -> [Vec2; 4] {
    let step = UvPacking::in_word(quad.frame).step();
    let [start, end] =
        bytemuck::cast::<_, [[i16; 2]; 2]>(quad.uv).map(|it| Vec2::from(it.map(f32::from)) * step);
    let [from, to] = [start.max(Vec2::ZERO), end.min(size)].map(|it| (it - start) / (end - start));
    let [origin, right, down, _] = quad.corners;
    [from, from.with_x(to.x), from.with_y(to.y), to]
        .map(|it| origin + (right - origin) * it.x + (down - origin) * it.y)
}

/// A row of the quad table as the compute pass completes it, with the colour of its particle. It is `None` if
/// it shows nothing now.
fn shown(
    quad: GpuQuad,
    tracks: &[TableTexel],
    clock: u64,
    drawable: Option<&Drawable>,
) -> Option<(GpuQuad, Vec4)> {
    let [origin, x_axis, y_axis, _] = quad.corners;
    let corners = |place: Affine2, [from, to]: [Vec2; 2]| {
        [from, from.with_x(to.x), from.with_y(to.y), to].map(|it| place.transform_point2(it))
    };
    if quad.track == 0 || quad.sampling & (sampling::SHAPED | sampling::TINT_APART) != 0 {
        return Some((quad, Vec4::ONE));
    } else if quad.track & POSED != 0 {
        return Some(super::skeletons::posed(quad, tracks));
    }
    assert!(quad.track & FITTED == 0, "no image of the model is trimmed");
    let (&[low, high, count, _], rest) = tracks[quad.track as usize..].split_first().unwrap();
    let frames: &[GpuTrackFrame] = bytemuck::cast_slice(&rest[..2 * count as usize]);
    let (frame, place, color) = match (bytemuck::cast::<_, [u32; 2]>(quad.uv), drawable) {
        ([phase, 0], _) => {
            let position = clock.wrapping_mul(u64::from(high) << 32 | u64::from(low)) >> 32;
            let frame = frames.iter().rfind(|it| it.start <= phase.wrapping_add(position as u32));
            (frame.unwrap(), Affine2::IDENTITY, Vec4::ONE)
        }
        ([slot, record], Some(Drawable::Particles(particles))) => {
            let data = ParticleData(particles);
            let rect = particle_in(tracks, record, slot, data)?;
            let frame = data.frames().position(|it| it.image == rect.image).unwrap();
            (&frames[frame], rect.transform.unwrap(), rect.color)
        }
        _ => panic!("a slot outlived its emitter"),
    };
    let corners = corners(Affine2::from_cols(x_axis, y_axis, origin) * place, frame.area);
    let sampling =
        quad.sampling | if frame.frame & NEAREST_FRAME == 0 { 0 } else { sampling::NEAREST };
    let quad =
        GpuQuad { corners, uv: frame.uv, frame: frame.frame & !NEAREST_FRAME, sampling, ..quad };
    (frame.area[0] != frame.area[1]).then_some((quad, color))
}

/// The particle that the record in the table gives. Its arithmetic is left to the picture tests.
fn particle_in<'a>(
    tracks: &[TableTexel],
    record: u32,
    slot: u32,
    data: ParticleData<'a>,
) -> Option<TexturedRect<'a>> {
    fn read<T: Pod>(tracks: &[TableTexel], at: u32) -> T {
        bytemuck::pod_read_unaligned(
            &bytemuck::cast_slice(&tracks[at as usize..])[..size_of::<T>()],
        )
    }
    assert_eq!(read::<Recipe>(tracks, record + emitter_record::RECIPE), *data.recipe());
    let present: Present = read(tracks, record);
    let [ring, mask, ..] = tracks[(record + emitter_record::PLACES) as usize];
    let serial = present.oldest + Some(slot).filter(|&it| it < present.count)?;
    let numbers = (0..present.cohorts).map(|at| present.first_cohort + at);
    let mut cohorts = numbers.map(|it| read::<Cohort>(tracks, ring + 3 * (it & mask)));
    data.particle(&present, &cohorts.rfind(|it| it.first <= serial).unwrap(), serial)
}

fn receive<T: Pod>(copy: &mut Vec<T>, table: &mut DirtyTable<T>) {
    copy.resize(table.len(), T::zeroed());
    table.dirty_rows().for_each(|row| copy[row] = table[row]);
    table.mark_sent();
}
