//! Random lights and occluders under random edits, against tracing every ray past every edge.

use fastrand::Rng;
use hitofude::glam::{DVec2, DVec3};
use hitofude::{
    Color, Light, LightQuality, LightShape, Node, NodeId, NodeRef, Occluder, Picture, Scene, Vec2,
};

use crate::canvas::{Canvas, assert_same, renderer};

const SIZE: Vec2 = Vec2::new(112.0, 80.0);

struct Tracer {
    /// Each with its samples and its axis.
    lights: Vec<(Light, Vec<DVec2>, DVec2)>,
    /// Each with whether it is lit inside.
    polygons: Vec<(Vec<DVec2>, bool)>,
    ambient: DVec3,
}

fn crossings(from: DVec2, to: DVec2, polygon: &[DVec2]) -> usize {
    let parts = |a: DVec2, b: DVec2, c: DVec2, d: DVec2| {
        ((b - a).perp_dot(c - a) > 0.0) != ((b - a).perp_dot(d - a) > 0.0)
    };
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    edges.filter(|&(&a, &b)| parts(from, to, a, b) && parts(a, b, from, to)).count()
}

impl Tracer {
    fn new(scene: &Scene) -> Self {
        let ambient = scene.ambient().premultiplied().truncate().as_dvec3();
        let (mut tracer, mut open) =
            (Self { lights: Vec::new(), polygons: Vec::new(), ambient }, vec![scene.root()]);
        while let Some(node) = open.pop().and_then(|id| scene.node(id)) {
            if node.visible() {
                open.extend(node.children());
                tracer.take(node);
            }
        }
        tracer
    }

    fn take(&mut self, node: NodeRef<'_>) {
        let placed =
            |points: &[Vec2]| points.iter().map(|&it| node.local_to_world(it).as_dvec2()).collect();
        if let Some(light @ Light { shape: LightShape::Points(points), .. }) = node.light() {
            let axis = node.world_matrix().matrix2.x_axis.as_dvec2();
            self.lights.push((light.clone(), placed(points), axis));
        }
        self.polygons.extend(node.occluder().map(|it| (placed(it.points()), it.lit_inside())));
    }

    fn is_on_an_edge(&self, point: DVec2) -> bool {
        let step = DVec2::new(0.003, 0.0021);
        self.polygons.iter().any(|(polygon, _)| crossings(point - step, point + step, polygon) > 0)
    }

    /// The least and the most light at a point, if each ray may be taken with any of the nudges.
    fn bounds(&self, point: DVec2, nudges: &[DVec2]) -> [DVec3; 2] {
        let rays = Vec::from_iter(
            nudges
                .iter()
                .flat_map(|&it| [self.rays(point + it, DVec2::ZERO), self.rays(point, it)]),
        );
        [DVec3::min, DVec3::max].map(|choose| {
            let each =
                (0..rays[0].len()).filter_map(|at| rays.iter().map(|it| it[at]).reduce(choose));
            (self.ambient + each.sum::<DVec3>()).min(DVec3::ONE) * 255.0
        })
    }

    /// What each sample gives, once `shift` is added to it.
    fn rays(&self, point: DVec2, shift: DVec2) -> Vec<DVec3> {
        let is_spared = |(polygon, lit_inside): &&(Vec<DVec2>, bool)| {
            *lit_inside && crossings(point, point + DVec2::new(9999.1, 7777.7), polygon) % 2 == 1
        };
        let casting = Vec::from_iter(self.polygons.iter().filter(|it| !is_spared(it)));
        let mut rays = Vec::new();
        for (light, samples, axis) in &self.lights {
            let color =
                light.color.premultiplied().truncate() * light.intensity / samples.len() as f32;
            for sample in samples.iter().map(|sample| sample + shift) {
                let left = 1.0 - sample.distance(point) / f64::from(light.range);
                let is_aimed = axis.angle_to(point - sample).abs() <= f64::from(light.cone) / 2.0;
                let is_seen = left > 0.0
                    && is_aimed
                    && casting.iter().all(|it| crossings(sample, point, &it.0) == 0);
                rays.push(
                    color.as_dvec3() * if is_seen { left.powf(light.falloff.into()) } else { 0.0 },
                );
            }
        }
        rays
    }
}

/// A pixel may differ only on an edge, or by the rays that the least nudge would change. Gives how many did.
fn compare(canvas: &Canvas, picture: &Picture, context: &str) -> usize {
    let (tracer, mut doubtful) = (Tracer::new(&canvas.scene), 0);
    for (x, y) in (0..canvas.size.y).flat_map(|y| (0..canvas.size.x).map(move |x| (x, y))) {
        let point = canvas.camera.screen_to_world([x as f32 + 0.5, y as f32 + 0.5]).as_dvec2();
        let [red, green, blue, _] = picture.pixel(x, y).unwrap().to_array().map(f64::from);
        let (drawn, traced) =
            (DVec3::new(red, green, blue), tracer.bounds(point, &[DVec2::ZERO])[0]);
        if !drawn.abs_diff_eq(traced, 1.5) {
            let nudges = (0..8).map(|at| DVec2::from_angle(0.3 + f64::from(at) * 0.785) * 0.004);
            let [least, most] = tracer.bounds(point, &Vec::from_iter(nudges));
            let is_within = drawn.abs_diff_eq(drawn.clamp(least, most), 1.5);
            assert!(
                is_within || tracer.is_on_an_edge(point),
                "{context}: ({x}, {y}) is {drawn}, not {traced}"
            );
            doubtful += 1;
        }
    }
    doubtful
}

struct Maker {
    rng: Rng,
    /// Whole coordinates put corners exactly on the borders of bins.
    is_square: bool,
}

impl Maker {
    fn point(&mut self, within: Vec2) -> Vec2 {
        let point = Vec2::new(self.rng.f32(), self.rng.f32()) * within;
        if self.is_square { (point / 4.0).round() * 4.0 } else { point }
    }

    fn around(&mut self, count: usize, radius: f32) -> Vec<Vec2> {
        (0..count).map(|_| self.point(Vec2::splat(2.0 * radius)) - radius).collect()
    }

    fn occluder(&mut self) -> Occluder {
        let ring = |count: usize, radius: &dyn Fn(usize) -> f32| {
            Vec::from_iter((0..count).map(|at| {
                Vec2::from_angle(at as f32 * std::f32::consts::TAU / count as f32) * radius(at)
            }))
        };
        let mut points = match self.rng.u8(..6) {
            0 => ring(24, &|_| 3.0),
            1 => ring(10, &|at| [14.0, 4.0][at % 2]),
            2 => self.around(5, 16.0),
            3 => [[-40.0, 0.0], [40.0, 0.0], [40.0, 1.0], [-40.0, 1.0]].map(Vec2::from).to_vec(),
            4 => [[0.0, -8.0], [8.0, 0.0], [0.0, 8.0], [0.0, 8.0], [-8.0, 0.0]]
                .map(Vec2::from)
                .to_vec(),
            _ => self.around(3, 12.0),
        };
        if self.rng.bool() {
            points.reverse();
        }
        Occluder::new(points).unwrap().with_lit_inside(self.rng.u8(..3) == 0)
    }

    fn light(&mut self) -> Light {
        let count = self.rng.usize(1..6);
        // A sample that lies exactly on an edge has no right answer.
        let points =
            self.around(count, 8.0).into_iter().map(|it| it + Vec2::new(0.5, 2.5)).collect();
        let light = Light::new(LightShape::Points(points), 30.0 + 150.0 * self.rng.f32());
        let light = light.with_color(Color::rgb(self.rng.u8(99..), self.rng.u8(99..), 255));
        let cone = if self.rng.u8(..4) == 0 { 6.0 * self.rng.f32() } else { 7.0 };
        light.with_intensity(0.6).with_falloff(2.0 * self.rng.f32()).with_cone(cone, 0.0)
    }

    fn edit(&mut self, canvas: &mut Canvas, nodes: &mut Vec<NodeId>) {
        let ([id, other], scene) =
            ([(); 2].map(|()| nodes[self.rng.usize(..nodes.len())]), &mut canvas.scene);
        match self.rng.u8(..12) {
            0 | 1 => _ = scene.node_mut(id).translate(self.around(1, 12.0)[0]),
            2 if !self.is_square => _ = scene.node_mut(id).set_rotation(7.0 * self.rng.f32()),
            3 => _ = scene.node_mut(id).set_scale([[-1.0, 1.0], [3.0, 1.0]][self.rng.usize(..2)]),
            10 => {
                let flat = Node::group().with_position(self.point(SIZE)).with_scale([1.0, 0.0]);
                scene.add(scene.root(), flat.with_occluder(self.occluder()));
            }
            4 => _ = scene.node_mut(id).set_visible(self.rng.bool()),
            5 => _ = scene.node_mut(id).set_occluder(self.rng.bool().then(|| self.occluder())),
            6 => _ = scene.node_mut(id).set_light(self.rng.bool().then(|| self.light())),
            7 => _ = scene.reparent(id, other),
            8 => _ = scene.remove(id),
            9 if !self.is_square => {
                let center = SIZE / 2.0 + self.around(1, 40.0)[0];
                canvas
                    .camera
                    .set_center(center)
                    .set_zoom(0.6 + self.rng.f32())
                    .set_rotation(self.rng.f32());
            }
            _ => nodes.push(scene.add(id, Node::group().with_occluder(self.occluder()))),
        }
    }
}

fn random_canvas(seed: u64) -> (Canvas, Maker, Vec<NodeId>) {
    let mut canvas = Canvas::new(SIZE.x as u32, SIZE.y as u32);
    let mut maker = Maker { rng: Rng::with_seed(seed), is_square: seed.is_multiple_of(3) };
    canvas.camera.set_background(Color::WHITE);
    canvas.scene.set_ambient(Color::rgb(10, 20, 0));
    let node = |at: usize| {
        let node = Node::group().with_position(maker.point(SIZE));
        canvas.add(if at < 3 {
            node.with_light(maker.light())
        } else {
            node.with_occluder(maker.occluder())
        })
    };
    let nodes = (0..14).map(node).collect();
    (canvas, maker, nodes)
}

#[test]
fn shadows_equal_ray_tracing_after_every_edit() {
    let wanted = std::env::var("HITOFUDE_SEEDS").unwrap_or_else(|_| "0..9".to_owned());
    let (first, end) = wanted.split_once("..").unwrap();
    let (mut shared, mut doubtful, mut pixels) = (renderer(), 0, 0);
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let (mut canvas, mut maker, mut nodes) = random_canvas(seed);
        std::mem::swap(&mut canvas.renderer, &mut shared);
        let mut quality = LightQuality::EXACT;
        quality.bins = [None, Some(4), Some(64), Some(4096)][seed as usize % 4];
        canvas.camera.set_light_quality(quality);
        for frame in 0..6 {
            let picture = canvas.draw();
            doubtful += compare(&canvas, &picture, &format!("seed {seed}, frame {frame}"));
            pixels += SIZE.element_product() as usize;
            (0..4).for_each(|_| maker.edit(&mut canvas, &mut nodes));
        }
        assert_eq!(canvas.scene.take_warnings(), []);
        shared = canvas.renderer;
    }
    assert!(doubtful * 500 < pixels, "{doubtful} of {pixels} pixels lie on a shadow's very edge");
}

#[test]
fn the_number_of_bins_does_not_change_the_picture() {
    for seed in [1, 2] {
        let (mut canvas, ..) = random_canvas(seed);
        let [coarse, fine] = [64, 512].map(|bins| {
            let mut quality = LightQuality::EXACT;
            quality.bins = Some(bins);
            canvas.camera.set_light_quality(quality);
            (canvas.draw(), canvas.stats.light_maps_built)
        });
        assert_same(&coarse.0, &fine.0, 0);
        assert_eq!([coarse.1, fine.1], [3, 3]);
    }
}

#[test]
fn fifteen_hundred_samples_among_fine_polygons_equal_ray_tracing() {
    let (mut canvas, mut maker) =
        (Canvas::new(16, 12), Maker { rng: Rng::with_seed(7), is_square: false });
    let mut quality = LightQuality::EXACT;
    // Long lists, so that the samples do not fit in one job.
    quality.bins = Some(4);
    canvas.camera.set_background(Color::WHITE).set_zoom(0.1).set_light_quality(quality);
    canvas.scene.set_ambient(Color::BLACK);
    let light = Light::new(LightShape::Points(maker.around(1500, 12.0)), 200.0);
    canvas.add(Node::group().with_light(light.with_falloff(0.5)));
    for step in 0..40 {
        let speck = Occluder::new(maker.around(4, 2.0)).unwrap();
        canvas.add(Node::group().at(30.0, step as f32 - 20.0).with_occluder(speck));
    }
    let picture = canvas.draw();
    assert_eq!(compare(&canvas, &picture, "1,500 samples"), 0);
}

#[test]
fn many_samples_around_a_fine_flower_that_is_lit_inside_equal_ray_tracing() {
    let (mut canvas, mut maker) =
        (Canvas::new(24, 16), Maker { rng: Rng::with_seed(3), is_square: false });
    canvas.camera.set_background(Color::WHITE).set_zoom(0.25);
    canvas.scene.set_ambient(Color::BLACK);
    let light = Light::new(LightShape::Points(maker.around(163, 6.0)), 200.0);
    canvas.add(Node::group().at(-25.0, 0.0).with_light(light.with_falloff(0.5)));
    let petals = (0..400_u16).map(|at| f32::from(at) * std::f32::consts::TAU / 400.0);
    let flower = Occluder::new(
        petals.map(|angle| Vec2::from_angle(angle) * (20.0 + 8.0 * (angle * 9.0).sin())),
    );
    canvas.add(Node::group().at(15.0, 8.0).with_occluder(flower.unwrap().with_lit_inside(true)));
    let picture = canvas.draw();
    assert_eq!(compare(&canvas, &picture, "a flower"), 0);
}

#[test]
fn a_strip_of_light_on_a_turned_wall_fades_smoothly() {
    for turn in [0.3, std::f32::consts::FRAC_PI_2] {
        let mut canvas = Canvas::new(200, 200);
        canvas.camera.set_background(Color::WHITE);
        canvas.scene.set_ambient(Color::BLACK);
        let wall = Node::group().with_occluder(Occluder::rect([120.0, 20.2]).unwrap());
        let strip = LightShape::Segment([[-20.0, 10.1].into(), [20.0, 10.1].into()]);
        let wall = wall.with_light(Light::new(strip, 400.0));
        let wall = canvas.add(wall.at(100.0, 100.0).with_rotation(turn));
        let (picture, to_world) = (canvas.draw(), canvas.scene.node(wall).unwrap().world_matrix());
        let red = |x: i8, y: i8| {
            let pixel = to_world.transform_point2([x.into(), y.into()].into()).as_uvec2();
            picture.pixel(pixel.x, pixel.y).unwrap().to_array()[0]
        };
        for (x, y) in (-50..50).flat_map(|x| (14..70).map(move |y| (x, y))) {
            assert!(red(x, y).abs_diff(red(x + 1, y + 1)) <= 4, "a step at ({x}, {y})");
        }
    }
}
