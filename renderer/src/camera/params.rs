//! Everything that a frame derives from its camera and its target.

use std::sync::Arc;

use glam::{Affine2, Mat2, UVec2, Vec2};
use hitofude_scene::sync::{self, EffectData, LightData};
use hitofude_scene::{Camera, Color, Effect, LightQuality, Rect, limits};

use super::cull_rect::CullRect;
use crate::layout::{ViewUniform, pack_color};
use crate::target::Attachments;
use crate::{PassInfo, RenderError};

#[derive(Debug)]
pub(crate) struct ViewParams {
    pub uniform: ViewUniform,
    pub cull_rect: CullRect,
    /// The viewport's corner and size in the target's pixels; `None` if it covers none.
    pub scissor: Option<(UVec2, UVec2)>,
    pub target_size: UVec2,
    pub attachments: Attachments,
    pub load: wgpu::LoadOp<wgpu::Color>,
    /// Whether the background needs a quad, because no clear paints it.
    pub draws_background: bool,
    /// Whether any light applies, even if it is only an ambient one.
    pub lit: bool,
    pub quality: LightQuality,
    /// The target's pixels for each of the screen's, and for each unit of the world.
    pub screen_scale: f32,
    pub pixels_per_unit: f32,
    /// The camera's effects, and the target's pixels for each of their units.
    pub effects: Option<(Arc<[Effect]>, f32)>,
    /// For a low-resolution camera. The other fields then describe its small picture.
    pub enlargement: Option<Enlargement>,
}

/// How a low-resolution camera's picture reaches the real target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Enlargement {
    /// The picture's texel at a pixel of the target is that pixel × `scale` + `shift`.
    pub scale: Vec2,
    pub shift: Vec2,
    pub scissor: (UVec2, UVec2),
    pub target_size: UVec2,
    pub attachments: Attachments,
}

impl ViewParams {
    pub fn new(camera: &Camera, pass: &PassInfo, clear: bool) -> Result<Self, RenderError> {
        check_camera(camera, pass)?;
        let direct = Self::direct(camera, pass, clear);
        let is_enlarged =
            camera.low_resolution() && direct.pixels_per_unit > 1.0 && !pass.is_diagram;
        Ok(match direct.scissor.filter(|_| is_enlarged) {
            Some(scissor) => direct.at_low_resolution(camera, scissor),
            None => direct,
        })
    }

    /// The same view on a picture with a texel for each unit of the world, and one to spare on each side.
    #[cold]
    fn at_low_resolution(self, camera: &Camera, scissor @ (corner, size): (UVec2, UVec2)) -> Self {
        let (middle, texel) = (self.uniform.center_on_target(), self.pixels_per_unit.recip());
        let reach = (middle - corner.as_vec2()).max((corner + size).as_vec2() - middle);
        let half =
            ((reach * texel).ceil() + 1.0).min(Vec2::splat(limits::PICTURE_SIDE as f32 / 2.0));
        let small = camera.clone().with_viewport(Rect { min: Vec2::ZERO, max: 2.0 * half });
        let pass =
            PassInfo::new(self.attachments.color.remove_srgb_suffix(), (2.0 * half).as_uvec2());
        let small = Self::direct(&small.with_zoom(1.0), &pass, true);
        let (scale, shift) = (
            Vec2::splat(texel),
            half + (self.uniform.center - small.uniform.center) - middle * texel,
        );
        let Self { target_size, attachments, .. } = self;
        Self {
            enlargement: Some(Enlargement { scale, shift, scissor, target_size, attachments }),
            effects: self.effects.map(|(effects, unit)| (effects, unit * texel)),
            ..small
        }
    }

    /// How the real target is loaded by a pass that `clears` it or not.
    pub fn target_load(&self, clears: bool) -> wgpu::LoadOp<wgpu::Color> {
        match self.enlargement {
            None => self.load,
            Some(_) if clears => wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
            Some(_) => wgpu::LoadOp::Load,
        }
    }

    #[inline]
    fn direct(camera: &Camera, pass: &PassInfo, clear: bool) -> Self {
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
        let effects = sync::camera_effects(camera).filter(|_| !pass.is_diagram);
        // An sRGB format would encode the clear's colour a second time.
        let cleared_to_background = clear
            && effects.is_none()
            && scissor == Some((UVec2::ZERO, pass.size))
            && !pass.attachments.color.has_srgb_suffix();
        let [r, g, b, a] = background.map(|channel| f64::from(channel) / 255.0);
        let (mut center, mut middle) =
            (camera.view_center(), letterbox.to_target(viewport.center()));
        let snaps = (camera.snap() || camera.low_resolution()) && camera.rotation() == 0.0;
        if snaps {
            // The world's origin then lies on a whole pixel.
            (center, middle) =
                ((center * pixels_per_unit).round() / pixels_per_unit, middle.floor());
        }
        Self {
            uniform: ViewUniform {
                x_axis: axes.x_axis,
                y_axis: axes.y_axis,
                center,
                center_in_clip: (middle - size * 0.5) * to_clip,
                snap_scale: if snaps { pixels_per_unit } else { 0.0 },
                background,
                target_size: size,
                seconds: 0.0,
                ambient: [255; 4],
                light_corner: Vec2::ZERO,
                light_scale: Vec2::ZERO,
                texel_size: Vec2::ZERO,
                clock: [0; 2],
                looped_seconds: 0.0,
                screen_pixel: camera.zoom().recip(),
            },
            cull_rect: CullRect::new(camera, pixels_per_unit),
            scissor,
            target_size: pass.size,
            attachments: pass.attachments,
            load: match (clear, cleared_to_background) {
                (false, _) => wgpu::LoadOp::Load,
                (true, false) => wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
                (true, true) => wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
            },
            draws_background: !cleared_to_background && camera.background().alpha() > 0,
            lit: false,
            quality: camera.light_quality(),
            screen_scale: letterbox.scale,
            pixels_per_unit,
            effects: effects.map(|effects| (effects, letterbox.scale)),
            enlargement: None,
        }
    }

    /// Makes the frame a lit one, if it has a light buffer or an ambient light that is not white.
    #[inline]
    pub fn apply_lighting(&mut self, ambient: Color, has_lights: bool) {
        if !has_lights && ambient == Color::WHITE {
            return;
        }
        self.lit = true;
        self.uniform.ambient = pack_color(ambient.premultiplied());
        if let Some((corner, size)) = self.scissor.filter(|_| has_lights) {
            (self.uniform.light_corner, self.uniform.light_scale) =
                (corner.as_vec2(), size.as_vec2().recip());
        }
        // A black background stays black under any light. Any other must be drawn as a quad, so that it
        // is lit like the rest.
        if !self.draws_background && self.uniform.background[..3] != [0; 3] {
            (self.draws_background, self.load) =
                (true, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT));
        }
    }

    /// The transform from the world, relative to the camera's centre, to the target's pixels.
    pub fn world_to_target(&self) -> Affine2 {
        let ViewUniform { x_axis, y_axis, target_size, .. } = self.uniform;
        let half = target_size * Vec2::new(0.5, -0.5);
        let axes = Mat2::from_diagonal(half) * Mat2::from_cols(x_axis, y_axis);
        Affine2::from_mat2_translation(axes, self.uniform.center_on_target())
    }

    /// The inverse of [`Self::world_to_target`].
    pub fn target_to_world(&self) -> Affine2 {
        let Affine2 { matrix2, translation } = self.world_to_target();
        Affine2::from_mat2(matrix2.as_dmat2().inverse().as_mat2())
            * Affine2::from_translation(-translation)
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
    } else if !camera.view_center().is_finite() {
        format!("offset {} is not finite", camera.offset())
    } else if !(camera.zoom() > 0.0 && camera.zoom().is_finite()) {
        format!("zoom {} is not a number above 0", camera.zoom())
    } else if !camera.rotation().is_finite() {
        format!("rotation {} is not finite", camera.rotation())
    } else if !viewport.size().is_finite() {
        format!("viewport from {} to {} is not finite", viewport.min, viewport.max)
    } else if let Some(effect) = camera.effects().iter().find(|it| !EffectData(it).is_finite()) {
        format!("effect `{}` has a number that is not finite", effect.name())
    } else if let Err(cause) = LightData::check_quality(&camera.light_quality()) {
        format!("light quality: {cause}")
    } else {
        return Ok(());
    };
    Err(RenderError::Camera { cause })
}
