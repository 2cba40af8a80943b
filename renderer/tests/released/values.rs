//! All that the public API tells of a loaded scene, as text.

use hitofude::{Camera, Drawable, Emitter, NodeId, Scene, Sprite};

/// A line for the camera and for each part of each node, those of render textures included.
pub fn describe(name: &str, scene: &Scene, camera: &Camera, lines: &mut Vec<String>) {
    let quality = camera.light_quality();
    lines.push(format!(
        "{name} camera {:?} {:?} ambient {}",
        (camera.center(), camera.zoom(), camera.rotation(), camera.viewport(), camera.culling()),
        (
            quality.resolution,
            quality.max_samples,
            quality.smoothing,
            quality.bins,
            camera.background()
        ),
        scene.ambient(),
    ));
    describe_node(name, scene, scene.root(), lines);
    for texture in scene.render_textures() {
        let name = format!("{} {}", texture.image().name(), texture.image().size());
        describe(&name, &texture.scene, &texture.camera, lines);
    }
}

fn describe_node(name: &str, scene: &Scene, id: NodeId, lines: &mut Vec<String>) {
    let node = scene.node(id).unwrap();
    let pose = (node.position(), node.rotation(), node.scale(), node.skew(), node.parallax());
    let order = (node.z(), node.y_sort(), node.visible(), node.lit(), scene.has_actions(id));
    let paint = (node.opacity(), node.tint(), node.blend(), node.clip());
    let parts = [
        Some(format!("{pose:?} {order:?} {paint:?}")),
        node.drawable().map(drawable),
        node.mask().map(|mask| format!("mask {}", sprite(mask))),
        node.material().map(|it| format!("{:?}", it.parameters().collect::<Vec<_>>())),
        node.occluder().map(|it| format!("occluder {:?} {}", it.points(), it.lit_inside())),
        node.light().map(|it| {
            let beam = (it.range, it.intensity, it.falloff, it.cone, it.cone_softness);
            format!("light {:?} {} {} {beam:?}", it.shape, it.samples, it.color)
        }),
    ];
    lines.extend(parts.iter().flatten().map(|part| format!("{name} {} {part}", node.path())));
    node.children().for_each(|child| describe_node(name, scene, child, lines));
}

fn drawable(drawable: &Drawable) -> String {
    let bounds = drawable.bounds();
    match drawable {
        Drawable::Sprite(it) => format!("sprite {}", sprite(it)),
        Drawable::Rectangle(it) => format!("rect {bounds:?} {}", it.color()),
        Drawable::NineSlice(it) => {
            format!("nine-slice {bounds:?} {:?}", (it.insets(), it.border_scale(), it.filter()))
        }
        Drawable::Text(it) => format!("text {:?}", (it.string(), it.font_size(), it.anchor())),
        Drawable::Mesh(it) => format!("mesh {bounds:?} {:?}", (it.triangles().len(), it.filter())),
        Drawable::Particles(it) => format!("particles {}", emitter(it.emitter())),
        Drawable::TileLayer(it) => format!("tiles {bounds:?} {}", it.tile_count()),
        _ => panic!("version 1 has no such drawable"),
    }
}

fn sprite(it: &Sprite) -> String {
    let file = it.image().name().rsplit(['/', '\\']).next().unwrap();
    format!("{file} {:?}", (it.region(), it.size(), it.anchor(), it.flip(), it.filter()))
}

fn emitter(it: &Emitter) -> String {
    let orbit = it.orbit.map(|it| (it.start_radius, it.end_radius, it.turn));
    format!(
        "{:?} {:?} {:?}",
        (it.image.is_some(), it.additive, it.seed, it.trails, it.capacity, it.rate, it.duration),
        (
            it.life,
            it.area,
            it.angle,
            it.speed,
            it.gravity,
            it.radial,
            it.tangential,
            it.aligned,
            orbit
        ),
        (it.start_size, it.end_size, it.start_spin, it.end_spin, it.start_color, it.end_color),
    )
}

/// Whether two lines have the same words, and numbers that differ only by rounding. The names of
/// types and fields are left out, since derived `Debug` text is not promised.
pub fn agree(found: &str, expected: &str) -> bool {
    let is_value = |word: &&str| {
        !["", "Rect", "Spread", "Vec2", "Vec4"].contains(word) && !word.ends_with(':')
    };
    let [found, expected] = [found, expected].map(|line| {
        line.split([' ', ',', '(', ')', '[', ']', '{', '}']).filter(is_value).collect::<Vec<_>>()
    });
    let same = |(a, b): (&&str, &&str)| match (a.parse::<f32>(), b.parse::<f32>()) {
        (Ok(a), Ok(b)) => (a - b).abs() < 0.005,
        _ => a == b,
    };
    found.len() == expected.len() && found.iter().zip(&expected).all(same)
}
