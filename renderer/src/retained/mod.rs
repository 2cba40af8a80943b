//! What the renderer keeps of one scene from frame to frame, on the CPU. Nothing here knows wgpu.
//!
//! Each kind of edit belongs to one part, which owns its data: a move to [`transforms`], new content
//! to [`geometry`], and a change of structure to [`order`]. [`changes`] sorts a frame's edits into
//! work lists, and [`RetainedScene::update`] hands those to the parts in order.

mod attachments;
mod batch_keys;
mod changes;
mod charges;
mod clips;
mod geometry;
mod layers;
mod lookahead;
mod marks;
mod needs;
mod order;
mod outdated;
mod parameters;
mod parking;
mod transforms;

use glam::{Mat2, Vec2};
use hitofude_scene::sync::{Activity, Changes, Ledger, NodeIndex, SceneView};
use hitofude_scene::{Drawable, Material};

use self::attachments::Attachments;
pub(crate) use self::attachments::LayerId;
pub(crate) use self::batch_keys::{BatchKey, BatchKeyId, BatchKeys};
use self::changes::WorkLists;
use self::charges::ARRIVALS;
pub(crate) use self::charges::{EDITS, REORDERERS, WRITERS, by_time};
pub(crate) use self::clips::Clips;
use self::geometry::{Geometry, Source};
pub(crate) use self::geometry::{Output, QuadSink, Quads, Viewers};
pub(crate) use self::layers::{Dependencies, Layers};
use self::lookahead::upcoming;
use self::marks::Marks;
pub(crate) use self::needs::Needs;
pub(crate) use self::order::{EMPTY_SLOTS, GroupId, PageList};
use self::order::{PaintOrder, Walker};
pub(crate) use self::outdated::OutdatedBounds;
use self::parameters::Parameters;
pub(crate) use self::parameters::push_parameters;
use self::parking::{Context, Parking};
pub(crate) use self::transforms::{LocalBox, Palette};
use self::transforms::{PaletteTables, Transforms};
use crate::camera::{Audience, CullRect};
use crate::dirty_table::DirtyTable;
use crate::layout::{ClipIndex, GpuClip, GpuLook, GpuParallax, GpuTint, QuadId, Slots, TableTexel};
use crate::timing::{Phase, Stopwatch};

/// The tables that the GPU has a copy of. Quads are not among them, since they go straight to a
/// [`QuadSink`].
pub(crate) struct GpuTables<'a> {
    pub offsets: &'a mut DirtyTable<Vec2>,
    pub bases: &'a mut DirtyTable<Mat2>,
    pub tints: &'a mut DirtyTable<GpuTint>,
    pub pages: &'a mut DirtyTable<Slots>,
    pub clips: &'a mut DirtyTable<GpuClip>,
    pub parallax: &'a mut DirtyTable<GpuParallax>,
    pub tracks: &'a mut DirtyTable<TableTexel>,
    pub looks: &'a mut DirtyTable<GpuLook>,
}

/// The parts that culling and the profiler read.
#[derive(Clone, Copy)]
pub(crate) struct Parts<'a> {
    pub palette: &'a Palette,
    pub quads: &'a Quads,
    pub pages: &'a PageList,
    pub batch_keys: &'a BatchKeys,
    pub clips: &'a Clips,
    pub marks: &'a Marks,
    pub layers: &'a Layers,
    attachments: &'a Attachments,
}

impl Parts<'_> {
    /// The cameras that draw a quad.
    #[inline]
    pub fn audience_of(&self, id: QuadId) -> Audience {
        let node = self.quads.node(id);
        let detail = self.quads.overviews(node).map(|it| (it, self.quads.tile_place(id).level));
        Audience { mask: self.attachments.camera_mask(node), detail }
    }

    /// Whether any quad may have an audience other than the default.
    #[inline]
    pub fn any_audiences(&self) -> bool {
        self.attachments.any_camera_masks() || self.quads.any_overviews()
    }

    /// The material that colours the drawable of an attached node.
    pub fn material_of<'a>(&self, scene: SceneView<'a>, node: NodeIndex) -> Option<&'a Material> {
        self.attachments.material(scene, node)
    }

    /// The innermost layer that an attached node is in, which may be its own.
    #[inline]
    pub fn layer_of(&self, node: NodeIndex) -> LayerId {
        self.attachments.layer(node)
    }

    /// Whether an attached node has a layer, and whether it has a backdrop.
    #[inline]
    pub fn pictures_of(&self, node: NodeIndex) -> [bool; 2] {
        [self.attachments.has_layer(node), self.attachments.has_backdrop(node)]
    }

    /// The innermost clip that cuts a quad.
    #[inline]
    pub fn clip_of(&self, id: QuadId) -> ClipIndex {
        self.attachments.inherited(self.quads.node(id)).clip()
    }
}

/// One scene as quads, matrices and pages. Its first update builds the whole scene.
#[derive(Debug, Default)]
pub(crate) struct RetainedScene {
    work: WorkLists,
    attachments: Attachments,
    parking: Parking,
    transforms: Transforms,
    geometry: Geometry,
    clips: Clips,
    batch_keys: BatchKeys,
    parameters: Parameters,
    marks: Marks,
    layers: Layers,
    /// What the cameras see, with all that the effects of layers can bring into view.
    widened_views: Vec<CullRect>,
    order: PaintOrder,
    walker: Walker,
    outdated: OutdatedBounds,
    needs: Needs,
    /// The number of updates that had work to do.
    version: u64,
}

impl RetainedScene {
    /// With `has_dual_source`, no blending splits the draw.
    pub fn new(has_dual_source: bool) -> Self {
        Self {
            batch_keys: BatchKeys::new(has_dual_source),
            geometry: Geometry::new(has_dual_source),
            ..Self::default()
        }
    }

    /// Applies the scene's changes, and returns the number of nodes that it read.
    ///
    /// Idle palette entries are demoted only in a frame where the scene changed or the camera moved,
    /// so that a wholly idle frame sends nothing.
    pub fn update(
        &mut self,
        changes: &mut Changes<'_>,
        viewers: &Viewers<'_>,
        out: &mut Output<'_, impl QuadSink>,
        stopwatch: &mut Stopwatch,
    ) -> u64 {
        let (is_first, has_changes) = (self.version == 0, !changes.view().changed().is_empty());
        let demotes = self.transforms.count_frame() && (has_changes || viewers.camera_moved);
        self.geometry.count_frame();
        self.outdated.clear();
        let widened = viewers.widened(self.layers.reach(), &mut self.widened_views);
        if !(is_first || has_changes || demotes || self.geometry.has_work_for(&widened)) {
            return 0;
        }
        self.version += 1;
        self.fit_rows(changes.view().rows());

        let lap = stopwatch.start(Phase::Matrices);
        self.layers.begin(changes.view(), &self.attachments, self.version);
        let changed = changes.view().changed().len();
        let (attachments, ledger) = (&self.attachments, out.ledger());
        let mut visited =
            self.work.take(changes, is_first, attachments, &mut self.transforms, ledger);
        // The time of the changes that were no moves is charged once it is known what they were.
        let reading = ledger.split();
        let moving = reading.mul_f64((visited as f64 / changed.max(1) as f64).min(1.0));
        ledger.charge(Activity::Moves, moving, 0);
        let scene = changes.view();

        let lap = stopwatch.switch(lap, Phase::Quads);
        visited += self.detach_leavers(scene, ledger);
        self.work.plan(scene, &self.attachments, ledger.is_on());
        let detaching = ledger.split();
        self.transforms.promote(&self.work.promoted);
        if demotes {
            self.outdated.review_all = self.transforms.demote_idle(scene, &self.attachments);
        }
        self.transforms.rebase(scene, &self.attachments, &mut self.work.redrawn);
        self.note_edits(scene, ledger);
        ledger.lap(Activity::Moves);
        visited += self.redraw(scene, out) + self.attach_arrivals(scene, out);
        out.lap(ARRIVALS);
        self.clips.write(scene, self.transforms.palette(), &self.work.reclipped, out);
        let tables = (self.transforms.palette_mut(), self.geometry.track_table());
        self.parameters.write(scene, &self.work.new_material, tables, out);
        out.lap(&[Activity::Properties]);

        let lap = stopwatch.switch(lap, Phase::Matrices);
        self.transforms.propagate(out.diagnostics);
        out.lap(&[Activity::Moves]);

        let lap = stopwatch.switch(lap, Phase::Quads);
        let source = Source::new(scene, &self.transforms, &self.attachments);
        let placed = (scene, &self.attachments, self.transforms.palette());
        self.layers.read_edited(placed, &mut self.batch_keys, out.diagnostics);
        let widened = viewers.widened(self.layers.reach(), &mut self.widened_views);
        self.geometry.write_view_dependent(source, &widened, out);

        let lap = stopwatch.switch(lap, Phase::Order);
        self.with_parking(scene, Parking::finish);
        let (quads, attachments) = (self.geometry.quads(), &self.attachments);
        let (quad_changes, ledger) = (self.geometry.changes(), out.ledger());
        let (displaced, placing) = (&mut self.work.displaced, ledger.split());
        let sorted = self.order.update(scene, attachments, quads, quad_changes, displaced);
        visited += sorted;
        ledger.note_all(Activity::Sorting, displaced, sorted as usize, |&node| Some(node));
        let ordering = ledger.split();

        let lap = stopwatch.switch(lap, Phase::Cull);
        self.outdated.collect(
            scene,
            attachments,
            &mut self.transforms,
            quads,
            self.order.pages_mut(),
        );
        self.layers.finish(scene, attachments, (quads, quad_changes), &self.work.arrived);
        self.needs = self.needs.union(self.geometry.needs()).union(self.clips.needs());
        self.needs.add_bases(self.transforms.palette_mut().gpu_tables().bases);
        self.geometry.end_update();
        self.work.clear();
        if ledger.is_on() {
            let times = [detaching + placing, ordering, reading - moving + ledger.split()];
            charges::share_structure(ledger, times);
        }
        stopwatch.stop(lap);
        visited
    }

    /// Writes the debug marks, for a target with `scale` pixels to each of the screen's. Call it after
    /// [`update`](Self::update).
    #[inline]
    pub fn update_marks<S>(&mut self, scene: SceneView<'_>, scale: f32, out: &mut Output<'_, S>) {
        let table = self.geometry.track_table();
        self.version += u64::from(self.marks.write(scene.debug_marks(), scale, table, out));
    }

    /// The memory of its arrays.
    pub fn bytes(&self) -> u64 {
        let (palette, pages) = (self.transforms.palette(), self.order.pages());
        self.attachments.bytes() + palette.bytes() + self.geometry.bytes() + pages.bytes()
    }

    /// Rises whenever a table may have changed.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The number of quads in paint order, and of debug marks.
    #[inline]
    pub fn quad_count(&self) -> usize {
        self.geometry.quads().count() - self.parking.quad_count() + self.marks.count() as usize
    }

    /// The cached bounds that the latest update made wrong.
    pub fn outdated_bounds(&self) -> &OutdatedBounds {
        &self.outdated
    }

    #[inline]
    pub fn parts(&self) -> Parts<'_> {
        Parts {
            palette: self.transforms.palette(),
            quads: self.geometry.quads(),
            pages: self.order.pages(),
            batch_keys: &self.batch_keys,
            clips: &self.clips,
            marks: &self.marks,
            layers: &self.layers,
            attachments: &self.attachments,
        }
    }

    /// The page table, from which a view borrows pages for the quads that it gathers.
    #[inline]
    pub fn pages_mut(&mut self) -> &mut PageList {
        self.order.pages_mut()
    }

    pub fn gpu_tables(&mut self) -> GpuTables<'_> {
        let PaletteTables { offsets, bases, tints, parallax, looks } =
            self.transforms.palette_mut().gpu_tables();
        let (pages, clips) = (self.order.pages_mut().gpu_table(), self.clips.gpu_table());
        GpuTables {
            offsets,
            bases,
            tints,
            pages,
            clips,
            parallax,
            tracks: &mut self.geometry.track_table().texels,
            looks,
        }
    }

    pub fn needs(&self) -> &Needs {
        &self.needs
    }

    /// Whether any quad's frame follows from the clock.
    #[inline]
    pub fn has_flipbooks(&self) -> bool {
        self.geometry.has_flipbooks()
    }

    /// Whether the GPU must trim any quad to its frame.
    #[inline]
    pub fn has_fitted_quads(&self) -> bool {
        self.geometry.has_fitted_quads()
    }

    #[inline]
    pub fn has_particles(&self) -> bool {
        self.geometry.has_particles()
    }

    #[inline]
    pub fn has_skeletons(&self) -> bool {
        self.geometry.has_skeletons()
    }

    /// Since the last call: the skeletons that have needed a pose of their own, and the blocks of tiles that were built.
    #[inline]
    pub fn take_counts(&mut self) -> [u64; 2] {
        std::mem::take(&mut self.geometry.counts)
    }

    pub fn has_clips(&self) -> bool {
        self.clips.any()
    }

    /// The addresses of the images whose texels can change, among all that its drawables, masks, materials and effects have shown.
    pub fn changing_images(&self) -> impl Iterator<Item = usize> {
        self.geometry
            .changing_images()
            .chain(self.clips.changing_images())
            .chain(self.parameters.changing_images())
            .chain(self.layers.changing_images())
    }

    /// Panics if a part's invariants are broken. Call it after an update.
    #[cfg(test)]
    pub fn debug_validate(&self, scene: SceneView<'_>) {
        let (attachments, quads) = (&self.attachments, self.geometry.quads());
        attachments.debug_validate(scene);
        self.parking.debug_validate(scene, attachments, quads);
        self.transforms.debug_validate(scene, attachments);
        let parameters = self.parameters.blocks().iter().map(|(node, block)| {
            assert!(attachments.contains(node) && scene.material(node).is_some());
            block
        });
        let source = Source::new(scene, &self.transforms, attachments);
        self.geometry.debug_validate(source, parameters.chain(self.marks.block()));
        self.clips.debug_validate(scene, attachments, self.transforms.palette());
        self.batch_keys.debug_validate(scene, attachments);
        self.layers.debug_validate(scene, attachments);
        self.order.debug_validate(scene, quads);
    }

    fn fit_rows(&mut self, rows: usize) {
        self.attachments.fit_rows(rows);
        self.transforms.fit_rows(rows);
        self.geometry.fit_rows(rows);
    }

    #[inline]
    fn with_parking(
        &mut self,
        scene: SceneView<'_>,
        step: impl FnOnce(&mut Parking, &mut Context<'_>),
    ) {
        let Self { parking, attachments, transforms, geometry, order, work, .. } = self;
        let (quads, palette) = (geometry.quads(), transforms.palette());
        let changes = geometry.changes();
        step(parking, &mut Context { scene, quads, changes, palette, attachments, order, work });
    }

    /// Frees what was kept for nodes that were removed, hidden or given a new parent.
    fn detach_leavers(&mut self, scene: SceneView<'_>, ledger: &mut Ledger) -> u64 {
        self.with_parking(scene, Parking::take_changes);
        self.work.find_leavers(scene, &mut self.attachments, ledger);
        let detached = &self.work.detached;
        self.geometry.release(detached);
        self.clips.release(detached);
        self.layers.release(detached, &self.attachments);
        self.batch_keys.release(detached);
        self.parameters.release(detached, self.geometry.track_table());
        self.transforms.release(detached, &self.work.removed);
        detached.len() as u64
    }

    #[inline]
    fn note_edits(&self, scene: SceneView<'_>, ledger: &mut Ledger) {
        let WorkLists { promoted, reclipped, new_material, swapped, .. } = &self.work;
        ledger.note_all(Activity::Moves, promoted, promoted.len(), |it| Some(it.0));
        for list in [reclipped, new_material] {
            ledger.note_all(Activity::Properties, list, list.len(), |&node| Some(node));
        }
        // Labels are in that list too, and are noted when they are written.
        let is_sprite =
            |node: &NodeIndex| matches!(scene.drawable(*node), Some(Drawable::Sprite(_)));
        if ledger.is_on() && swapped.get(swapped.len() / 2).is_some_and(is_sprite) {
            ledger.note_all(Activity::Swaps, swapped, swapped.len(), |&node| Some(node));
        }
    }

    /// Writes the drawables that changed, of nodes that were attached already.
    fn redraw(&mut self, scene: SceneView<'_>, out: &mut Output<'_, impl QuadSink>) -> u64 {
        let WorkLists { redrawn, new_material, swapped, advanced, .. } = &mut self.work;
        let visited = redrawn.len() + swapped.len() + advanced.len();
        for &node in redrawn.iter().chain(&*new_material) {
            if self.batch_keys.assign(scene, &self.attachments, node) {
                self.geometry.touch(node);
            }
        }
        let source = Source::new(scene, &self.transforms, &self.attachments);
        self.geometry.swap_images(source, swapped, redrawn, out);
        out.lap(&[Activity::Swaps, Activity::Text]);
        out.ledger().note_all(Activity::Redraws, redrawn, redrawn.len(), |&node| Some(node));
        self.geometry.redraw(source, redrawn, out);
        out.lap(&[Activity::Redraws]);
        self.geometry.advance(source, advanced, out);
        out.lap(&[Activity::Clips, Activity::Particles]);
        visited as u64
    }

    /// Builds the subtrees that are newly shown.
    fn attach_arrivals(
        &mut self,
        scene: SceneView<'_>,
        out: &mut Output<'_, impl QuadSink>,
    ) -> u64 {
        let mut visited = 0;
        for (at, top) in self.work.arrived.iter().enumerate() {
            self.prefetch_arrival(scene, upcoming(&self.work.arrived, at, 1));
            // In a first update the root can be listed twice.
            if self.attachments.contains(*top) {
                continue;
            }
            let (nodes, drawn) = self.walker.walk(scene, top);
            for &node in nodes {
                self.attachments.attach(scene, node, |outer| {
                    self.work.reclipped.push(node);
                    self.clips.open(node, outer, out.diagnostics)
                });
                self.layers.attach(scene, &mut self.attachments, node, out.diagnostics);
                self.work.new_material.extend(scene.material(node).map(|_| node));
            }
            self.transforms.attach(scene, &self.attachments, nodes);
            let source = Source::new(scene, &self.transforms, &self.attachments);
            for &node in drawn {
                self.batch_keys.assign(scene, &self.attachments, node);
                self.geometry.write_new(source, node, out);
            }
            self.order.add_subtree(scene, *top, drawn, self.geometry.quads());
            visited += nodes.len() as u64;
            if let Some(&cause) = self.work.arrival_causes.get(at) {
                out.ledger().note(cause, *top, nodes.len() as u64);
            }
        }
        visited
    }

    #[inline(always)]
    fn prefetch_arrival(&self, scene: SceneView<'_>, node: NodeIndex) {
        scene.prefetch(node);
        self.attachments.prefetch(node);
        self.transforms.palette().prefetch_entry(node);
        self.order.pages().prefetch_home(self.geometry.quads().prefetch_allocation(node));
    }
}
