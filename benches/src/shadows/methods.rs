//! Draws one scene's shadows by four methods, to compare their errors. Hitofude's method runs in
//! the engine, and the other three run here, on the CPU.

use std::f32::consts::TAU;
use std::path::Path;

use fastrand::Rng;
use hitofude::{Camera, Color, Image, LightQuality, Mesh, Node, Picture, Renderer, Scene, Vec2};
use hitofude_workloads::worker::BoxError;

use super::count_different_pixels;
use super::test_scene::{ShadowScene, regular_polygon};

const PANEL: Vec2 = Vec2::new(480.0, 300.0);
const CAPTION: f32 = 30.0;
const RANGE: f32 = 520.0;
const BINS: usize = 64;

type Edge = [Vec2; 2];

/// The `t` for which `from + t * ray` lies on the edge, if the ray points at the edge.
fn intersect_ray(from: Vec2, ray: Vec2, [a, b]: Edge) -> Option<f32> {
    let t = (a - from).perp_dot(b - a) / ray.perp_dot(b - a);
    (ray.perp_dot(a - from) * ray.perp_dot(b - from) <= 0.0 && t > 0.0).then_some(t)
}

fn blocks(from: Vec2, ray: Vec2, edge: Edge) -> bool {
    intersect_ray(from, ray, edge).is_some_and(|t| t < 1.0)
}

/// For the ray through the middle of each angular bin, the distance to the nearest edge, and that
/// edge.
fn nearest_edges(sample: Vec2, edges: &[Edge]) -> [Option<(f32, Edge)>; BINS] {
    std::array::from_fn(|bin| {
        let ray = Vec2::from_angle((bin as f32 + 0.5) / BINS as f32 * TAU);
        let hits = edges.iter().filter_map(|&edge| Some((intersect_ray(sample, ray, edge)?, edge)));
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    })
}

fn bin_of(ray: Vec2) -> usize {
    (ray.to_angle().rem_euclid(TAU) / TAU * BINS as f32) as usize % BINS
}

/// Renders the light on the CPU. `is_dark` is given a light sample's index and the ray from that
/// sample to a pixel, and returns whether the ray is blocked.
fn trace(samples: &[Vec2], is_dark: impl Fn(usize, Vec2) -> bool) -> Result<Picture, BoxError> {
    let size = PANEL.as_uvec2();
    let shade = |at: u32| {
        let pixel = Vec2::new((at % size.x) as f32, (at / size.x) as f32) + 0.5;
        let rays = samples.iter().map(|sample| pixel - sample).enumerate();
        let light: f32 = rays
            .filter(|&(index, ray)| !is_dark(index, ray))
            .map(|(_, ray)| 1.0 - ray.length() / RANGE)
            .sum();
        let level = (light / samples.len() as f32 * 255.0).round() as u8;
        [level, level, level, 255]
    };
    Ok(Picture::new(size, (0..size.element_product()).flat_map(shade).collect())?)
}

/// A scene that is hard for binned methods: small polygons with many edges, and a long occluder
/// that almost touches the light.
fn comparison_scene() -> Result<ShadowScene, BoxError> {
    let samples = (0..32_u8)
        .map(|at| Vec2::from_angle(f32::from(at) * 2.4) * (f32::from(at) + 0.5).sqrt() * 1.2);
    let (mut test_scene, mut rng) =
        (ShadowScene::new(PANEL, samples.collect(), RANGE), Rng::with_seed(4));
    test_scene.add(
        PANEL / 2.0,
        [[-70.0, -7.2], [40.0, -7.2], [40.0, -9.0], [-70.0, -9.0]].map(Vec2::from),
    )?;
    let positions = std::iter::repeat_with(|| Vec2::new(rng.f32(), 0.45 + 0.5 * rng.f32()) * PANEL);
    for (index, position) in
        (0..).zip(positions.filter(|it| it.distance(PANEL / 2.0) > 55.0).take(16))
    {
        test_scene.add(
            position,
            if index % 4 == 0 {
                regular_polygon(4, 13.0)
            } else {
                regular_polygon(24, 3.0 + 2.0 * (index % 3) as f32)
            },
        )?;
    }
    Ok(test_scene)
}

/// Saves the four pictures side by side at `path`, and returns how many pixels each method gets
/// wrong.
pub(crate) fn draw_methods(path: &Path) -> Result<String, BoxError> {
    let (mut test_scene, mut renderer) = (comparison_scene()?, Renderer::headless()?);
    let (samples, edges) = (test_scene.samples(), test_scene.edges());
    let maps = Vec::from_iter(samples.iter().map(|&sample| nearest_edges(sample, &edges)));
    let depth_map = trace(&samples, |at, ray| {
        maps[at][bin_of(ray)].is_some_and(|(far, _)| ray.length() > far)
    })?;
    let three_ids = trace(&samples, |at, ray| {
        let mut gathered =
            [BINS - 1, 0, 1].into_iter().filter_map(|step| maps[at][(bin_of(ray) + step) % BINS]);
        gathered.any(|(_, edge)| blocks(samples[at], ray, edge))
    })?;
    let traced =
        trace(&samples, |at, ray| edges.iter().any(|&edge| blocks(samples[at], ray, edge)))?;
    let mut quality = LightQuality::EXACT;
    quality.bins = Some(BINS as u32);
    let (lists, _) = renderer.capture(
        &mut test_scene.scene,
        test_scene.camera.set_light_quality(quality),
        PANEL.as_uvec2(),
    )?;

    let (mut canvas, mut lines, cell) = (Scene::new(), Vec::new(), PANEL + Vec2::new(6.0, CAPTION));
    let panels = [
        ("A depth map", depth_map),
        ("Three ids", three_ids),
        ("Hitofude's lists", lists),
        ("Ray tracing", traced.clone()),
    ];
    for (index, (name, picture)) in (0_u8..).zip(panels) {
        let wrong = count_different_pixels(&picture, &traced);
        let line = if index == 3 {
            name.to_owned()
        } else {
            format!("{name}, {BINS} bins: {wrong} of {} pixels wrong", PANEL.element_product())
        };
        let corner =
            Vec2::new((index % 2).into(), (index / 2).into()) * cell + Vec2::new(3.0, CAPTION);
        let panel = canvas.add(canvas.root(), Node::group().with_position(corner));
        let image = Image::from_rgba(name, picture.size(), picture.into_rgba())?;
        canvas.add(panel, Node::sprite(&image).with_position(PANEL / 2.0));
        canvas.add(panel, Node::text(&line, 15.0).at(PANEL.x / 2.0, -CAPTION / 2.0));
        for &edge in &edges {
            canvas.add(panel, Node::new(Mesh::line(edge, 1.0, Color::rgb(255, 120, 40))?));
        }
        lines.push(line);
    }
    let mut camera = Camera::new(cell * 2.0);
    camera.set_background(Color::rgb(40, 44, 52));
    renderer.capture(&mut canvas, &camera, (cell * 2.0).as_uvec2())?.0.save_png(path)?;
    Ok(lines[..3].join("\n"))
}
