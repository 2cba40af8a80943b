//! What images and pipelines cost: showing, editing and storing the first, and making the second.

use std::time::Duration;

use hitofude::{
    Camera, Color, EditableImage, Filter, Image, Light, LightShape, Material, Node, PassInfo, Rect,
    Scene, Shape, Sprite, Target,
};
use hitofude_workloads::worker::{BoxError, timed};

use crate::harness::median;
use crate::renderers::Offscreen;
use crate::report::{format_number, table};

/// A scene on a device, seen through a camera of one pixel so that filling pixels costs nothing.
struct Stage {
    offscreen: Offscreen,
    scene: Scene,
    camera: Camera,
}

impl Stage {
    fn new(real_adapter: bool) -> Result<Self, BoxError> {
        let mut offscreen = Offscreen::new(real_adapter)?;
        offscreen.view =
            offscreen.renderer.create_texture([1, 1])?.create_view(&Default::default());
        Ok(Self { offscreen, scene: Scene::new(), camera: Camera::new([1.0, 1.0]) })
    }

    fn show(&mut self, images: &[Image]) {
        self.scene = Scene::new();
        images.iter().for_each(|image| _ = self.scene.add(self.scene.root(), Node::sprite(image)));
    }

    fn draw(&mut self) -> Result<(), BoxError> {
        self.offscreen.renderer.render(
            &mut self.scene,
            &self.camera,
            &Target::new(&self.offscreen.view),
        )?;
        self.offscreen.wait()
    }

    fn draw_ms(&mut self) -> Result<f64, BoxError> {
        let (drawn, ms) = timed(|| self.draw());
        drawn.map(|()| ms)
    }
}

/// Returns the tables. With `real_adapter`, times are also taken on the best adapter.
pub(crate) fn measure(real_adapter: bool, rounds: u32) -> Result<String, BoxError> {
    let devices = &[false, true][..1 + usize::from(real_adapter)];
    let header = ["case|noop device", "case|noop device|whole frame"][usize::from(real_adapter)];
    let mut rows: Vec<Vec<String>> = Vec::new();
    for &is_real in devices {
        let times =
            showing(is_real, rounds.min(9))?.into_iter().chain(editing(is_real, rounds.min(201))?);
        for (at, (name, ms)) in
            times.chain(warm_ups(is_real)?).chain(first_uses(is_real)?).enumerate()
        {
            rows.resize_with(rows.len().max(at + 1), || vec![name.to_owned()]);
            rows[at].push(format_number(ms));
        }
    }
    Ok(table("Median ms", header, rows.into_iter()) + "\n\n" + &memory()?)
}

fn filled(size: [u32; 2]) -> Result<Image, hitofude::Error> {
    Image::from_rgba("image", size, [40, 90, 200, 255].repeat((size[0] * size[1]) as usize))
}

type Times = Vec<(&'static str, f64)>;

fn showing(real_adapter: bool, rounds: u32) -> Result<Times, BoxError> {
    let cases = [
        ("first showing a 3840×2160 image", 1, [3840, 2160], 1.0, false),
        ("the same at half size", 1, [3840, 2160], 0.5, false),
        ("the same after a preload", 1, [3840, 2160], 0.5, true),
        ("first showing 1,000 of 64²", 1000, [64, 64], 1.0, false),
        ("those at half size", 1000, [64, 64], 0.5, false),
    ];
    let measure = |(name, count, size, zoom, preloads)| {
        let mut stage = Stage::new(real_adapter)?;
        stage.camera.set_zoom(zoom);
        let mut round = || {
            let images = (0..count).map(|_| filled(size)).collect::<Result<Vec<_>, _>>()?;
            stage.show(&images);
            if preloads {
                stage.offscreen.renderer.preload(&images, Duration::MAX)?;
                stage.offscreen.wait()?;
            }
            stage.draw_ms()
        };
        round()?;
        Ok((name, median((0..rounds).map(|_| round()).collect::<Result<_, _>>()?)))
    };
    cases.into_iter().map(measure).collect()
}

/// Each case replaces 1280×720 pixels and draws a frame. They take turns.
fn editing(real_adapter: bool, rounds: u32) -> Result<Times, BoxError> {
    const SIZE: [u32; 2] = [1280, 720];
    let (mut stage, image) = (Stage::new(real_adapter)?, EditableImage::new("video", SIZE)?);
    stage.show(std::slice::from_ref(image.image()));
    let [opaque, translucent] = [255, 128].map(|alpha| [40, 90, 100, alpha].repeat(1280 * 720));
    let (device, queue) =
        (stage.offscreen.renderer.device(), stage.offscreen.renderer.queue().clone());
    let bare = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE[0]), ..Default::default() };
    let write_bare = || {
        queue.write_texture(bare.as_image_copy(), &opaque, layout, bare.size());
        Ok(())
    };
    type Write<'a> = &'a dyn Fn() -> Result<(), hitofude::Error>;
    let cases: [(_, Write<'_>); 4] = [
        ("a bare write_texture of 1280×720", &write_bare),
        ("editing 1280×720 opaque pixels", &|| image.write([0, 0], SIZE, &opaque)),
        ("editing translucent ones", &|| image.write([0, 0], SIZE, &translucent)),
        ("editing premultiplied ones", &|| image.write_premultiplied([0, 0], SIZE, &translucent)),
    ];
    let mut times = cases.map(|_| Vec::new());
    stage.draw()?;
    for _ in 0..rounds {
        for ((_, write), times) in cases.iter().zip(&mut times) {
            let (written, ms) = timed(write);
            written?;
            times.push(ms + stage.draw_ms()?);
        }
    }
    Ok(cases.iter().zip(times).map(|((name, _), times)| (*name, median(times))).collect())
}

/// The frame that first shows a material inside a clip, with nearest filtering. Each is timed once.
fn first_uses(real_adapter: bool) -> Result<Times, BoxError> {
    let cases = [("first showing a material in a clip", false), ("the same after a warm-up", true)];
    let measure = |(name, warms_up)| {
        let mut stage = Stage::new(real_adapter)?;
        // Drivers keep compiled shaders on disk, so this one must differ from all earlier ones.
        let wgsl = format!(
            "fn material(in: Fragment) -> vec4f {{ return in.color * {:?}; }}",
            fastrand::f32()
        );
        let node = Node::sprite(Sprite::from(filled([4, 4])?).with_filter(Filter::Nearest));
        let node = node
            .with_material(Material::new("dim", &wgsl))
            .with_clip(Rect::new(0.0, 0.0, 1.0, 1.0));
        let hidden = stage.scene.add(stage.scene.root(), node.with_visible(false));
        stage.scene.add(stage.scene.root(), Node::sprite(filled([4, 4])?));
        if warms_up {
            let pass = PassInfo::new(wgpu::TextureFormat::Rgba8Unorm, [1, 1]);
            stage.offscreen.renderer.warm_up(&stage.scene, &pass)?;
        }
        stage.draw()?;
        stage.scene.node_mut(hidden).set_visible(true);
        Ok((name, stage.draw_ms()?))
    };
    cases.into_iter().map(measure).collect()
}

/// The warm-up itself, each on a new device. A driver that has cached the shaders is much faster.
fn warm_ups(real_adapter: bool) -> Result<Times, BoxError> {
    let shape = Node::new(Shape::circle(1.0).with_fill(Color::WHITE));
    let light = Light::new(LightShape::Point, 1.0);
    let everything = shape.with_clip(Rect::new(0.0, 0.0, 1.0, 1.0)).with_light(light);
    let cases = [
        ("warming up for sprites and text", Node::group()),
        ("with shapes, clips and lights", everything),
    ];
    let measure = |(name, node)| {
        let mut stage = Stage::new(real_adapter)?;
        stage.scene.add(stage.scene.root(), node);
        let pass = PassInfo::new(wgpu::TextureFormat::Rgba8Unorm, [1, 1]);
        let (warmed_up, ms) = timed(|| {
            stage.offscreen.renderer.warm_up(&stage.scene, &pass)?;
            stage.offscreen.wait()
        });
        warmed_up.map(|()| (name, ms))
    };
    cases.into_iter().map(measure).collect()
}

/// The texture store's memory for several mixes of sizes, with their mip levels.
fn memory() -> Result<String, BoxError> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mixed = Vec::from_iter((0..600).map(|at| {
        [(); 2].map(|()| rng.u32(8..[1500, 400, 96][usize::from(at > 10) + usize::from(at > 100)]))
    }));
    let mixes = [
        ("33 of 1,024²", vec![[1024, 1024]; 33]),
        ("12 of 1,100²", vec![[1100, 1100]; 12]),
        ("3 of 3840×2160", vec![[3840, 2160]; 3]),
        ("20,000 of 16²", vec![[16, 16]; 20_000]),
        ("600 of mixed sizes", mixed),
    ];
    let row = |(name, sizes): (&str, Vec<[u32; 2]>)| -> Result<_, BoxError> {
        let mut stage = Stage::new(false)?;
        stage.camera.set_zoom(0.25);
        let mut mebibytes = |images: &[Image]| -> Result<f64, BoxError> {
            stage.show(images);
            (0..100).try_for_each(|_| stage.draw())?;
            let Stage { offscreen, scene, camera } = &mut stage;
            let report =
                offscreen.renderer.profile(scene, camera, &Target::new(&offscreen.view))?;
            Ok(report.atlas.bytes as f64 / f64::from(1 << 20))
        };
        let pixels =
            sizes.iter().map(|[x, y]| f64::from(x * y * 4)).sum::<f64>() / f64::from(1 << 20);
        let taken = mebibytes(&sizes.into_iter().map(filled).collect::<Result<Vec<_>, _>>()?)?;
        let figures = [pixels, taken, taken / pixels, mebibytes(&[])?].map(format_number);
        Ok([name.to_owned()].into_iter().chain(figures).collect())
    };
    let rows = mixes.into_iter().map(row).collect::<Result<Vec<_>, _>>()?;
    Ok(table(
        "Texture memory with mip levels, MiB",
        "images|pixels|taken|ratio|once dropped",
        rows.into_iter(),
    ))
}
