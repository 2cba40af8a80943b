//! Drawing the paints of a COLR glyph, of version 0 or 1.

use harfrust::GlyphId;
use harfrust::font::Font;
use harfrust::font::glyph::color::{
    Brush, Color, ColorGlyph, ColorStop, CompositeMode, Extend, PaintSink,
};
use harfrust::font::glyph::outline::{DrawMemory, DrawOptions, PathSink};
use read_fonts::types::{BoundingBox, Matrix};
use tiny_skia::{
    BlendMode, FillRule, GradientStop, LinearGradient, Mask, Paint, Path, PathBuilder, Pixmap,
    PixmapPaint, Point, RadialGradient, Shader, SpreadMode, SweepGradient, Transform,
};

/// The palette index that stands for the text's colour.
const FOREGROUND: u16 = 0xffff;

/// A damaged font can ask for any amount of painting, so it stops after this many passes over the picture.
const MOST_PASSES: u32 = 4096;

/// Paints `glyph` on `picture`. `to_texels` starts from font units.
pub(super) fn paint(
    font: &Font,
    glyph: &ColorGlyph<'_>,
    (picture, to_texels): (Pixmap, Transform),
    foreground: [u8; 3],
) -> Option<Pixmap> {
    let mut painter = Painter {
        font,
        palette: font.palettes().get(0).map_or(&[], |palette| palette.colors()),
        foreground,
        transforms: vec![to_texels],
        clips: Vec::new(),
        layers: vec![(picture, BlendMode::SourceOver)],
        passes: 0,
    };
    glyph.paint(&mut painter).ok()?;
    Some(painter.layers.swap_remove(0).0)
}

/// `transforms` and `layers` are never empty.
struct Painter<'a> {
    font: &'a Font,
    palette: &'a [Color],
    foreground: [u8; 3],
    transforms: Vec<Transform>,
    /// Each is cut by those before it. `None` hides everything.
    clips: Vec<Option<Mask>>,
    layers: Vec<(Pixmap, BlendMode)>,
    passes: u32,
}

impl Painter<'_> {
    fn transform(&self) -> Transform {
        self.transforms[self.transforms.len() - 1]
    }

    fn picture(&self) -> &Pixmap {
        &self.layers[0].0
    }

    fn has_time(&mut self) -> bool {
        self.passes = self.passes.saturating_add(1);
        self.passes <= MOST_PASSES
    }

    fn outline(&self, glyph: GlyphId) -> Option<Path> {
        let (outline, mut pen) = (self.font.outline_glyphs().get(glyph)?, Pen::default());
        outline.draw(&DrawOptions::new(), DrawMemory::Scratch, &mut pen).ok()?;
        pen.0.finish()
    }

    fn push_clip(&mut self, path: Option<Path>) {
        let clip = path.filter(|_| self.has_time()).and_then(|path| {
            let mut clip = Mask::new(self.picture().width(), self.picture().height())?;
            clip.fill_path(&path, FillRule::Winding, true, self.transform());
            if let Some(outer) = self.clips.last() {
                for (own, &outer) in clip.data_mut().iter_mut().zip(outer.as_ref()?.data()) {
                    *own = (u16::from(*own) * u16::from(outer)).div_ceil(255) as u8;
                }
            }
            Some(clip)
        });
        self.clips.push(clip);
    }

    /// Fills `path` within the clips. The shader is in the same space as the path.
    fn fill_path(&mut self, path: &Path, shader: Shader<'_>, to_texels: Transform) {
        if self.has_time()
            && !matches!(self.clips.last(), Some(None))
            && let Some((layer, _)) = self.layers.last_mut()
        {
            let paint = Paint { shader, force_hq_pipeline: true, ..Paint::default() };
            let clip = self.clips.last().and_then(Option::as_ref);
            layer.fill_path(path, &paint, FillRule::Winding, to_texels, clip);
        }
    }

    fn color(&self, index: u16, opacity: f32) -> tiny_skia::Color {
        let [red, green, blue] = self.foreground;
        let mut color = match self.palette.get(usize::from(index)).filter(|_| index != FOREGROUND) {
            Some(it) => tiny_skia::Color::from_rgba8(it.red, it.green, it.blue, it.alpha),
            None => tiny_skia::Color::from_rgba8(red, green, blue, 255),
        };
        color.apply_opacity(opacity);
        color
    }

    fn shader(&self, brush: Brush<'_>, transform: Transform) -> Option<Shader<'static>> {
        let stop =
            |it: &ColorStop| GradientStop::new(it.offset, self.color(it.palette_index, it.alpha));
        let stops = |stops: &[ColorStop]| stops.iter().map(stop).collect();
        let point = |it: read_fonts::types::Point<f32>| Point::from_xy(it.x, it.y);
        let mode = |extend| match extend {
            Extend::Repeat => SpreadMode::Repeat,
            Extend::Reflect => SpreadMode::Reflect,
            _ => SpreadMode::Pad,
        };
        match brush {
            Brush::Solid { palette_index, alpha } => {
                Some(Shader::SolidColor(self.color(palette_index, alpha)))
            }
            Brush::LinearGradient { p0, p1, color_stops, extend } => LinearGradient::new(
                point(p0),
                point(p1),
                stops(color_stops),
                mode(extend),
                transform,
            ),
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
                let (stops, [r0, r1]) = (stops(color_stops), [r0, r1].map(|it| it.max(0.0)));
                RadialGradient::new(point(c0), r0, point(c1), r1, stops, mode(extend), transform)
            }
            Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => {
                // The angles run clockwise, which tiny-skia's do only with y down.
                let transform = transform.pre_translate(c0.x, c0.y).pre_scale(1.0, -1.0);
                let (stops, mode) = (stops(color_stops), mode(extend));
                SweepGradient::new(Point::zero(), start_angle, end_angle, stops, mode, transform)
            }
        }
    }
}

impl PaintSink for Painter<'_> {
    fn push_transform(&mut self, matrix: Matrix<f32>) {
        self.transforms.push(self.transform().pre_concat(transform(matrix)));
    }

    fn pop_transform(&mut self) {
        self.transforms.truncate((self.transforms.len() - 1).max(1));
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        self.push_clip(self.outline(glyph));
    }

    fn push_clip_box(&mut self, it: BoundingBox<f32>) {
        let rect = tiny_skia::Rect::from_ltrb(it.x_min, it.y_min, it.x_max, it.y_max);
        self.push_clip(rect.map(PathBuilder::from_rect));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn fill(&mut self, brush: Brush<'_>) {
        let (width, height) = (self.picture().width() as f32, self.picture().height() as f32);
        let all = tiny_skia::Rect::from_xywh(0.0, 0.0, width, height).map(PathBuilder::from_rect);
        if let Some((all, shader)) = all.zip(self.shader(brush, self.transform())) {
            self.fill_path(&all, shader, Transform::identity());
        }
    }

    fn fill_glyph(&mut self, glyph: GlyphId, matrix: Option<Matrix<f32>>, brush: Brush<'_>) {
        let shader = self.shader(brush, matrix.map(transform).unwrap_or_default());
        if let Some((outline, shader)) = self.outline(glyph).zip(shader) {
            self.fill_path(&outline, shader, self.transform());
        }
    }

    fn push_layer(&mut self, mode: CompositeMode) {
        let (width, height) = (self.picture().width(), self.picture().height());
        let (width, height) = if self.has_time() { (width, height) } else { (1, 1) };
        self.layers.extend(Pixmap::new(width, height).map(|layer| (layer, blend_mode(mode))));
    }

    fn pop_layer(&mut self) {
        if let [.., (below, _), (layer, blend_mode)] = &mut self.layers[..] {
            let paint = PixmapPaint { blend_mode: *blend_mode, ..PixmapPaint::default() };
            below.draw_pixmap(0, 0, layer.as_ref(), &paint, Transform::identity(), None);
            self.layers.pop();
        }
    }
}

fn transform(Matrix { xx, yx, xy, yy, dx, dy }: Matrix<f32>) -> Transform {
    Transform::from_row(xx, yx, xy, yy, dx, dy)
}

fn blend_mode(mode: CompositeMode) -> BlendMode {
    match mode {
        CompositeMode::Clear => BlendMode::Clear,
        CompositeMode::Src => BlendMode::Source,
        CompositeMode::Dest => BlendMode::Destination,
        CompositeMode::DestOver => BlendMode::DestinationOver,
        CompositeMode::SrcIn => BlendMode::SourceIn,
        CompositeMode::DestIn => BlendMode::DestinationIn,
        CompositeMode::SrcOut => BlendMode::SourceOut,
        CompositeMode::DestOut => BlendMode::DestinationOut,
        CompositeMode::SrcAtop => BlendMode::SourceAtop,
        CompositeMode::DestAtop => BlendMode::DestinationAtop,
        CompositeMode::Xor => BlendMode::Xor,
        CompositeMode::Plus => BlendMode::Plus,
        CompositeMode::Screen => BlendMode::Screen,
        CompositeMode::Overlay => BlendMode::Overlay,
        CompositeMode::Darken => BlendMode::Darken,
        CompositeMode::Lighten => BlendMode::Lighten,
        CompositeMode::ColorDodge => BlendMode::ColorDodge,
        CompositeMode::ColorBurn => BlendMode::ColorBurn,
        CompositeMode::HardLight => BlendMode::HardLight,
        CompositeMode::SoftLight => BlendMode::SoftLight,
        CompositeMode::Difference => BlendMode::Difference,
        CompositeMode::Exclusion => BlendMode::Exclusion,
        CompositeMode::Multiply => BlendMode::Multiply,
        CompositeMode::HslHue => BlendMode::Hue,
        CompositeMode::HslSaturation => BlendMode::Saturation,
        CompositeMode::HslColor => BlendMode::Color,
        CompositeMode::HslLuminosity => BlendMode::Luminosity,
        _ => BlendMode::SourceOver,
    }
}

#[derive(Default)]
struct Pen(PathBuilder);

impl PathSink for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.0.quad_to(control_x, control_y, x, y);
    }

    fn curve_to(&mut self, x0: f32, y0: f32, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.cubic_to(x0, y0, x1, y1, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
