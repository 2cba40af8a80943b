//! Where a frame is drawn, and how screen coordinates map onto it.

use glam::{UVec2, Vec2};
use hitofude_scene::Rect;

/// A texture for [`Renderer::render`](crate::Renderer::render) to draw to.
///
/// Prefer a format that is not sRGB, such as `Rgba8Unorm`. It receives sRGB values with
/// premultiplied alpha. An sRGB format gets the same bytes at the cost of a second pass;
/// a multisampled one gets no such pass, and is blended in linear light.
///
/// ```
/// use hitofude::{Camera, Color, Renderer, Scene, Target};
///
/// let mut renderer = Renderer::headless()?;
/// let texture = renderer.create_texture([64, 64])?;
/// let view = texture.create_view(&Default::default());
/// let mut camera = Camera::new([64.0, 64.0]);
/// camera.set_background(Color::WHITE);
/// renderer.render(&mut Scene::new(), &camera, &Target::new(&view))?;
/// assert_eq!(renderer.read_texture(&texture)?.pixel(0, 0), Some(Color::WHITE));
/// # Ok::<(), hitofude::RenderError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Target<'a> {
    pub(crate) view: &'a wgpu::TextureView,
    pub(crate) pass: PassInfo,
    pub(crate) clear: bool,
}

impl<'a> Target<'a> {
    /// A target that is cleared first. `view` shows the first mip level of one layer of a texture
    /// with `RENDER_ATTACHMENT` usage.
    pub fn new(view: &'a wgpu::TextureView) -> Self {
        let texture = view.texture();
        let pass = PassInfo::new(texture.format(), [texture.width(), texture.height()]);
        Self { view, pass: pass.with_samples(texture.sample_count()), clear: true }
    }

    /// Sets whether the whole texture is cleared first. Pass false for every camera after the first.
    ///
    /// Clearing leaves whatever lies outside the camera's viewport transparent black. Without
    /// clearing, a target with an sRGB format is blended in linear light.
    #[must_use]
    pub fn with_clear(mut self, clear: bool) -> Self {
        self.clear = clear;
        self
    }

    /// As [`PassInfo::with_letterbox`].
    #[must_use]
    pub fn with_letterbox(mut self, screen_size: impl Into<Vec2>) -> Self {
        self.pass = self.pass.with_letterbox(screen_size);
        self
    }

    /// As [`PassInfo::with_whole_scale`].
    #[must_use]
    pub fn with_whole_scale(mut self, is_whole: bool) -> Self {
        self.pass.has_whole_scale = is_whole;
        self
    }

    /// States the view's format, if it reinterprets the texture's.
    #[must_use]
    pub fn with_format(mut self, format: wgpu::TextureFormat) -> Self {
        self.pass.attachments.color = format;
        self
    }

    pub(crate) fn for_diagram(mut self, is_diagram: bool) -> Self {
        self.pass.is_diagram = is_diagram;
        self
    }
}

/// What a pipeline must match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Attachments {
    pub color: wgpu::TextureFormat,
    pub depth_stencil: Option<wgpu::TextureFormat>,
    pub samples: u32,
}

/// Describes the application's own render pass to [`Renderer::prepare`](crate::Renderer::prepare).
#[derive(Clone, Debug, PartialEq)]
pub struct PassInfo {
    pub(crate) attachments: Attachments,
    pub(crate) size: UVec2,
    pub(crate) screen_size: Option<Vec2>,
    pub(crate) has_whole_scale: bool,
    /// Whether cameras ignore their low resolution, because the profiler paints over their quads.
    pub(crate) is_diagram: bool,
    /// For the frame debugger: the draw stops before this quad.
    pub(crate) last_quad: Option<u32>,
}

impl PassInfo {
    /// A pass with one colour attachment of `format`, `size` pixels large.
    ///
    /// With an sRGB format, opaque colours are exact but the GPU blends in linear light, so
    /// translucent ones look lighter than in art tools. Give the pass a non-sRGB view to avoid that.
    pub fn new(format: wgpu::TextureFormat, size: impl Into<UVec2>) -> Self {
        let attachments = Attachments { color: format, depth_stencil: None, samples: 1 };
        Self {
            attachments,
            size: size.into(),
            screen_size: None,
            has_whole_scale: false,
            is_diagram: false,
            last_quad: None,
        }
    }

    /// States that the pass has a depth or stencil attachment. It is neither tested nor written.
    #[must_use]
    pub fn with_depth_stencil(mut self, format: wgpu::TextureFormat) -> Self {
        self.attachments.depth_stencil = Some(format);
        self
    }

    /// States the pass's sample count.
    #[must_use]
    pub fn with_samples(mut self, samples: u32) -> Self {
        self.attachments.samples = samples;
        self
    }

    /// Scales a screen of `screen_size` to fit, centred, with bars where the shapes differ.
    /// Without this, a screen pixel is a pixel of the attachment.
    #[must_use]
    pub fn with_letterbox(mut self, screen_size: impl Into<Vec2>) -> Self {
        self.screen_size = Some(screen_size.into());
        self
    }

    /// Sets whether the [letterbox](Self::with_letterbox) scales only by whole numbers, as pixel art wants. A
    /// screen that does not fit even once is still shrunk.
    #[must_use]
    pub fn with_whole_scale(mut self, is_whole: bool) -> Self {
        self.has_whole_scale = is_whole;
        self
    }

    pub(crate) fn letterbox(&self) -> Letterbox {
        Letterbox::fit(
            self.screen_size.unwrap_or(self.size.as_vec2()),
            self.size,
            self.has_whole_scale,
        )
    }
}

/// The map from screen coordinates to a target's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Letterbox {
    pub scale: f32,
    /// The part of the target that the screen covers. Its corner is a whole pixel, so art drawn
    /// at a whole scale stays sharp.
    pub area: Rect,
}

impl Letterbox {
    pub fn fit(screen: Vec2, target: UVec2, is_whole: bool) -> Self {
        let scale = (target.as_vec2() / screen).min_element();
        // A screen that was sized for a whole scale must not miss it by a rounding error.
        let scale =
            if (scale - scale.round()).abs() < 1e-6 * scale { scale.round() } else { scale };
        let scale = if is_whole && scale > 1.0 { scale.floor() } else { scale };
        let min = ((target.as_vec2() - screen * scale) * 0.5).floor().max(Vec2::ZERO);
        Self { scale, area: Rect { min, max: min + screen * scale } }
    }

    pub fn to_target(self, screen_point: Vec2) -> Vec2 {
        self.area.min + screen_point * self.scale
    }

    #[cfg(feature = "window")]
    pub fn to_screen(self, target_point: Vec2) -> Vec2 {
        (target_point - self.area.min) / self.scale
    }
}
