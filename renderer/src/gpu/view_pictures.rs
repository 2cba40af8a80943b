//! The GPU's side of one camera's pictures: the pool's texture, the picture table, and the steps of a frame.

use glam::Vec2;

use super::scratch::{Scratch, picture_texture, size_of_view};
use crate::device::Gpu;
use crate::layers::{Destination, Plan, Planner, Task};
use crate::layout::{GpuStep, TEXEL_BYTES};
use crate::texture_table::TextureTable;
use crate::{FrameStats, RenderError};

pub(crate) struct ViewPictures {
    pub planner: Planner,
    pub(super) table: TextureTable,
    /// It exists once any picture has been in view.
    pub pool: Option<wgpu::TextureView>,
    pub(super) steps: wgpu::Buffer,
    /// It is empty between frames.
    staged: Vec<GpuStep>,
}

/// The textures that the passes of a plan draw to.
pub(super) struct Destinations {
    pub scratch: [wgpu::TextureView; 2],
    pool: wgpu::TextureView,
}

impl Destinations {
    pub fn get(&self, destination: Destination) -> &wgpu::TextureView {
        match destination {
            Destination::Scratch(index) => &self.scratch[index],
            Destination::Pool => &self.pool,
        }
    }
}

impl ViewPictures {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            planner: Planner::default(),
            table: TextureTable::new(gpu, "hitofude picture table", 1 << 12),
            pool: None,
            steps: steps_buffer(gpu, 0),
            staged: Vec::new(),
        }
    }

    /// The memory of its pool.
    pub fn bytes(&self) -> u64 {
        4 * crate::atlas::texels_in(self.planner.pool_size())
    }

    /// Sends what the latest plan has changed. Returns what it draws to, if it draws anything.
    pub(super) fn upload(
        &mut self,
        gpu: &Gpu,
        scratch: &mut Scratch,
        stats: &mut FrameStats,
    ) -> Result<Option<Destinations>, RenderError> {
        let size = self.planner.pool_size().as_uvec2();
        if size.min_element() > 0 && self.pool.as_ref().map(size_of_view) != Some(size) {
            self.pool = Some(gpu.checked(|| picture_texture(gpu, "hitofude pictures", size))?);
        }
        let plan = &mut self.planner.plan;
        let destinations = match self.pool.clone().filter(|_| !plan.work.is_empty()) {
            Some(pool) => {
                Some(Destinations { scratch: scratch.fit(gpu, plan.scratch.as_uvec2())?, pool })
            }
            None => None,
        };
        if let Some(destinations) = &destinations {
            stage(plan, destinations, &mut self.staged);
            let bytes: &[u8] = bytemuck::cast_slice(&self.staged);
            if bytes.len() as u64 > self.steps.size() {
                self.steps = gpu.checked(|| steps_buffer(gpu, bytes.len().next_power_of_two()))?;
            }
            gpu.write(&self.steps, 0, bytes, stats);
            self.staged.clear();
        }
        let texels = plan.table.len();
        if texels * TEXEL_BYTES > self.table.bytes() {
            let bytes = texels.next_power_of_two() * TEXEL_BYTES;
            self.table = gpu.checked(|| TextureTable::new(gpu, "hitofude picture table", bytes))?;
            plan.table.edit_range(0..texels);
        }
        self.table.send(gpu, &mut plan.table, stats);
        Ok(destinations)
    }

    /// Has every picture shown at its place × `scale` + `shift`.
    #[cfg(feature = "window")]
    pub(super) fn zoom(&self, gpu: &Gpu, shift: Vec2, scale: f32) {
        self.table.write(
            gpu,
            0,
            bytemuck::bytes_of(&[shift.x, shift.y, scale, 0.0]),
            &mut FrameStats::default(),
        );
    }
}

/// Completes the work of `plan` with the sizes of its textures, and appends its steps in order.
fn stage(plan: &mut Plan, destinations: &Destinations, steps: &mut Vec<GpuStep>) {
    for pass in plan.work.chunk_by(|a, b| a.pass == b.pass) {
        let texel = 2.0 / size_of_view(destinations.get(pass[0].destination())).as_vec2();
        for work in pass {
            match work.task {
                Task::Step(_, step) => steps.push(GpuStep {
                    corners: step.corners.map(|it| (it * texel - 1.0) * Vec2::new(1.0, -1.0)),
                    ..step
                }),
                Task::Section { shift, placement, .. } => {
                    plan.table.update(placement as usize, bytemuck::cast([shift.as_vec2(), texel]))
                }
            }
        }
    }
}

fn steps_buffer(gpu: &Gpu, bytes: usize) -> wgpu::Buffer {
    gpu.buffer("hitofude effects", bytes as u64, wgpu::BufferUsages::VERTEX)
}
