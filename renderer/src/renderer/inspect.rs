//! Finding what painted one pixel, by drawing the frame again on that pixel alone, a node at a time.

use glam::{Affine2, UVec2, Vec2};
use hitofude_scene::{Camera, Color, Rect, Scene};

use super::api::Renderer;
use crate::cull::{self, Painter, Stroke};
use crate::device::{Gpu, extent};
use crate::gpu::{self, Draw};
use crate::profile::Contribution;
use crate::{PassInfo, RenderError, Target};

/// Nodes are tried in batches of this many, from the front, until as many have been found to paint the pixel.
const MAX_STROKES: usize = 512;

/// A node has painted the pixel if it changes this colour, even where it leaves the picture's own as it was.
const TEST_COLOR: [u8; 4] = [77, 131, 43, 160];

/// # The frame debugger
impl Renderer {
    /// Draws `scene` as [`capture`](Self::capture) would, and lists what painted one pixel, from back to front.
    ///
    /// The camera's effects and its low resolution are left out. A layer counts as one picture, and if more than
    /// 512 nodes painted the pixel, only the 512 frontmost are listed.
    ///
    /// # Errors
    /// As [`capture`](Self::capture), and if the pixel lies outside `size`.
    pub fn pixel_history(
        &mut self,
        scene: &mut Scene,
        camera: &Camera,
        size: impl Into<UVec2>,
        pixel: impl Into<UVec2>,
    ) -> Result<Vec<Contribution>, RenderError> {
        let pass = PassInfo::new(wgpu::TextureFormat::Rgba8Unorm, size.into());
        self.history_in(scene, camera, &pass, pixel.into())
    }

    pub(crate) fn history_in(
        &mut self,
        scene: &mut Scene,
        camera: &Camera,
        pass: &PassInfo,
        pixel: UVec2,
    ) -> Result<Vec<Contribution>, RenderError> {
        RenderError::unless_waiting_is_allowed("Renderer::pixel_history")?;
        let canvas = self.create_texture(pass.size)?;
        if pixel.cmpge(pass.size).any() {
            return Err(RenderError::target(format!(
                "it is {}×{}, and so has no pixel at {},{}",
                pass.size.x, pass.size.y, pixel.x, pixel.y
            )));
        }
        let view = canvas.create_view(&Default::default());
        let target = Target { view: &view, pass: pass.clone(), clear: true };
        let target = target.with_format(canvas.format()).for_diagram(true);
        let frame = self.draw_frame(scene, camera, &target)?;
        let is_inside = |&(corner, size): &(UVec2, UVec2)| {
            pixel.cmpge(corner).all() && pixel.cmplt(corner + size).all()
        };
        let (Some(draw), Some((state, seen))) = (
            frame.draw.as_ref().filter(|_| frame.params.scissor.as_ref().is_some_and(is_inside)),
            self.latest(scene, camera, &target.pass),
        ) else {
            return Ok(Vec::new());
        };

        // Snapping, smooth edges and glyphs all reach a little beyond a quad's bounds.
        let (parts, center) = (state.retained.parts(), frame.params.uniform.center);
        let to_world = Affine2::from_translation(center) * frame.params.target_to_world();
        let (middle, reach) = (pixel.as_vec2() + 0.5, 2.0 * frame.params.pixels_per_unit.max(1.0));
        let corners = [Vec2::ONE, Vec2::NEG_ONE, Vec2::ONE.perp(), Vec2::NEG_ONE.perp()];
        let near = Rect::around(corners.map(|it| to_world.transform_point2(middle + it * reach)));
        let listing = seen.gpu.pictures.as_ref().map(|it| &it.planner.plan.listing);
        let touching =
            (0..).zip(seen.list.painters(parts, listing)).filter(|(_, (painter, id))| {
                let bounds =
                    id.map(|id| parts.palette.apparent_bounds(parts.quads.bounds(id), center));
                *painter != Painter::Background
                    && bounds.is_none_or(|it| !it.intersection(near).is_empty())
            });
        let strokes = cull::strokes(touching.map(|(index, (painter, _))| (index, painter)));
        let mut painted = Vec::new();
        for batch in strokes.rchunks(MAX_STROKES) {
            let replay = (draw, frame.params.load, batch);
            let colors = replay_pixel(&self.resources.gpu, (&canvas, pixel), replay)?;
            let colors = batch.iter().zip(colors).rev();
            painted.extend(colors.filter_map(|((painter, _), color)| Some((*painter, color?))));
            if painted.len() >= MAX_STROKES {
                break;
            }
        }
        let listed = painted.into_iter().take(MAX_STROKES).rev();
        Ok(listed.map(|(painter, color)| Contribution::new(scene, painter, color)).collect())
    }
}

/// For each stroke: the pixel's colour after it, or `None` if it did not paint there.
fn replay_pixel(
    gpu: &Gpu,
    (canvas, pixel): (&wgpu::Texture, UVec2),
    (draw, load, strokes): (&Draw, wgpu::LoadOp<wgpu::Color>, &[Stroke]),
) -> Result<Vec<Option<Color>>, RenderError> {
    // Its first row has the picture's colours and its second the tests. Each starts with the colour before any stroke.
    let results = gpu::readable_texture(gpu, UVec2::new(strokes.len() as u32 + 1, 2))?;
    let (view, uncounted) = (canvas.create_view(&Default::default()), &mut Default::default());
    let [on_canvas, test_color] = [texel(canvas, pixel), texel(&results, UVec2::Y)];
    gpu.write_texels(test_color, UVec2::ONE, &TEST_COLOR, 4, uncounted);
    let (mut encoder, one) = (gpu.encoder(), extent(UVec2::ONE, 1));
    let mut paint = |encoder: &mut wgpu::CommandEncoder, quads, load, result: [u32; 2]| {
        gpu::draw_pass(encoder, &view, load, None, Some(&draw.part(quads, Some(pixel))), uncounted);
        encoder.copy_texture_to_texture(on_canvas, texel(&results, result.into()), one);
    };
    paint(&mut encoder, 0..strokes.first().map_or(0, |it| it.1.start), load, [0, 0]);
    for (column, (_, quads)) in (1..).zip(strokes) {
        paint(&mut encoder, quads.clone(), wgpu::LoadOp::Load, [column, 0]);
    }
    for (column, (_, quads)) in (1..).zip(strokes) {
        encoder.copy_texture_to_texture(test_color, on_canvas, one);
        paint(&mut encoder, quads.clone(), wgpu::LoadOp::Load, [column, 1]);
    }
    gpu.queue.submit([encoder.finish()]);
    let results = gpu::read_texture(gpu, &results)?;
    let has_painted = |column| {
        results.pixel(column, 0) != results.pixel(column - 1, 0)
            || results.pixel(column, 1) != results.pixel(0, 1)
    };
    let columns = 1..=strokes.len() as u32;
    Ok(columns.map(|it| results.pixel(it, 0).filter(|_| has_painted(it))).collect())
}

fn texel(texture: &wgpu::Texture, at: UVec2) -> wgpu::TexelCopyTextureInfo<'_> {
    let origin = wgpu::Origin3d { x: at.x, y: at.y, z: 0 };
    wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() }
}
