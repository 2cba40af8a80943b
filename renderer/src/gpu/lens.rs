//! A camera on a target, as numbers for the GPU and for culling.

use glam::{Mat2, UVec2, Vec2};
use hitofude_scene::{Camera, Rect};

use crate::batch::Sight;
use crate::batch::layout::{ViewUniform, pack_color};
use crate::{PassInfo, RenderError};

#[derive(Debug)]
pub(crate) struct Lens {
    pub uniform: ViewUniform,
    pub sight: Sight,
    /// The viewport's corner and size in the target's pixels; `None` if it covers none.
    pub scissor: Option<(UVec2, UVec2)>,
    pub target_size: UVec2,
    pub load: wgpu::LoadOp<wgpu::Color>,
    /// Whether the background needs a quad, because no clear paints it.
    pub backdrop: bool,
}

impl Lens {
    pub fn new(camera: &Camera, pass: &PassInfo, clear: bool) -> Result<Self, RenderError> {
        check_camera(camera, pass)?;
        let (letterbox, viewport, size) =
            (pass.letterbox(), camera.viewport(), pass.size.as_vec2());
        let area =
            Rect { min: letterbox.to_target(viewport.min), max: letterbox.to_target(viewport.max) };
        let area = area.intersection(letterbox.area);
        let [min, max] =
            [area.min, area.max].map(|corner| corner.round().as_uvec2().min(pass.size));
        let scissor = min.cmplt(max).all().then(|| (min, max - min));

        let pixels_per_unit = camera.zoom() * letterbox.scale;
        let to_clip = Vec2::new(2.0, -2.0) / size;
        let axes =
            Mat2::from_diagonal(to_clip * pixels_per_unit) * Mat2::from_angle(-camera.rotation());
        let background = pack_color(camera.background().premultiplied());
        let cleared_to_background = clear && scissor == Some((UVec2::ZERO, pass.size));
        let [r, g, b, a] = background.map(|channel| f64::from(channel) / 255.0);
        Ok(Self {
            uniform: ViewUniform {
                x_axis: axes.x_axis,
                y_axis: axes.y_axis,
                center: camera.center(),
                center_in_clip: (letterbox.to_target(viewport.center()) - size * 0.5) * to_clip,
                pixels_per_unit,
                background,
                target_size: size,
                seconds: 0.0,
                padding: 0,
                more_padding: [0; 2],
            },
            sight: Sight::new(camera, pixels_per_unit),
            scissor,
            target_size: pass.size,
            load: match (clear, cleared_to_background) {
                (false, _) => wgpu::LoadOp::Load,
                (true, false) => wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
                (true, true) => wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
            },
            backdrop: !cleared_to_background && camera.background().alpha() > 0,
        })
    }
}

pub(crate) fn check_camera(camera: &Camera, pass: &PassInfo) -> Result<(), RenderError> {
    if let Some(size) =
        pass.screen_size.filter(|size| !size.is_finite() || size.min_element() <= 0.0)
    {
        return Err(RenderError::target(format!("the letterbox size {size} is not above 0")));
    }
    let viewport = camera.viewport();
    let cause = if !camera.center().is_finite() {
        format!("center {} is not finite", camera.center())
    } else if !(camera.zoom() > 0.0 && camera.zoom().is_finite()) {
        format!("zoom {} is not a number above 0", camera.zoom())
    } else if !camera.rotation().is_finite() {
        format!("rotation {} is not finite", camera.rotation())
    } else if !viewport.size().is_finite() {
        format!("viewport from {} to {} is not finite", viewport.min, viewport.max)
    } else {
        return Ok(());
    };
    Err(RenderError::Camera { cause })
}
