//! Random drawables of the kinds that take several quads.

use std::sync::LazyLock;

use fastrand::Rng;
use glam::Vec2;
use hitofude_scene::{
    Burst, Color, Drawable, Emitter, FillDirection, Gradient, Image, Mesh, NineSlice, NodeMut,
    Picture, Rope, Scene, Shape, Spread, Sprite, Stroke, Tile, TileMap, Vertex,
};

/// Three tiles of one colour each. The first is animated.
const MAP: &str = r#"<map orientation="orthogonal" width="3" height="2" tilewidth="4" tileheight="4">
    <tileset firstgid="1" tilewidth="4" tileheight="4" tilecount="3" columns="3">
        <image source="tiles.png"/>
        <tile id="0"><animation><frame tileid="0" duration="70"/><frame tileid="2" duration="120"/></animation></tile>
    </tileset>
    <layer width="3" height="2"><data encoding="csv">1,2,0,3,1,2</data></layer>
</map>"#;

static TILES: LazyLock<Drawable> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let texels = (0..48_u8).flat_map(|at| [at % 12 / 4 * 100, 200, 50, 255]).collect();
    Picture::new([12, 4], texels).unwrap().save_png(folder.path().join("tiles.png")).unwrap();
    std::fs::write(folder.path().join("map.tmx"), MAP).unwrap();
    let mut scene = Scene::new();
    scene.add_tile_map(scene.root(), &TileMap::load(folder.path().join("map.tmx")).unwrap());
    scene.node(scene.find("0/0").unwrap()).unwrap().drawable().unwrap().clone()
});

pub fn random(rng: &mut Rng, image: &Image, color: Color) -> Drawable {
    let (kind, count, seed) = (rng.u8(..28), rng.usize(2..6), rng.u64(..));
    let mut points = std::iter::repeat_with(|| Vec2::new(rng.f32(), rng.f32()) * 20.0 - 10.0);
    match kind {
        0 | 1 => NineSlice::new(image, points.next().unwrap() + 11.0)
            .with_insets([1.0; 4])
            .with_repeat(seed % 2 == 0)
            .into(),
        2 | 3 => {
            let vertices =
                points.take(4).map(|point| Vertex::new(point, [0.5, 0.5]).with_color(color));
            Mesh::new(vertices.collect(), vec![[0, 1, 2], [3, 2, 1]])
                .unwrap()
                .with_image(image)
                .into()
        }
        4 | 5 => {
            Mesh::line(points.take(count), 2.0, color).unwrap().with_antialias(seed % 2 == 0).into()
        }
        6 | 12 | 13 => super::texts::random(rng, color).into(),
        7 | 8 => TILES.clone(),
        14..=18 => {
            let size = points.next().unwrap() + 11.0;
            let shape = match seed % 3 {
                0 => Shape::rect(size).with_radius(3.0),
                1 => Shape::arc(size.x, size.y, 3.0),
                _ => Shape::polygon(points.take(count + 1)).unwrap(),
            };
            let gradient = Gradient::linear(-size, size, [(0.0, color), (1.0, Color::WHITE)]);
            let shape =
                if count % 2 == 0 { shape.with_fill(color) } else { shape.with_fill(gradient) };
            shape.with_stroke(Stroke::new((seed / 3 % 3) as f32, color)).into()
        }
        19 | 20 => {
            Sprite::new(image).with_size(points.next().unwrap() + 11.0).with_repeat(true).into()
        }
        21 => Sprite::new(image).with_fill(FillDirection::Clockwise, 0.4).into(),
        22 => Rope::new(points.take(count), 3.0).with_colors(color, color).into(),
        23 => Rope::trail(0.4, 3.0).with_colors(color, color).with_image(image).into(),
        24.. => super::skeletons::random(rng).into(),
        _ => {
            let mut emitter = Emitter::default();
            (emitter.image, emitter.seed, emitter.additive) =
                (Some(image.clone()), seed, count % 2 == 0);
            (emitter.rate, emitter.life, emitter.start_size) =
                (15.0, Spread::new(0.3, 0.2), 6.0.into());
            (emitter.trails, emitter.capacity) =
                (seed % 4 > 0, [4, 1000][usize::from(seed % 3 > 0)]);
            if count > 3 {
                emitter.bursts = vec![Burst::new(0.1, 3).with_every(0.4)];
                emitter.size_curve = vec![(0.0, 0.5), (0.5, 2.0), (1.0, 1.0)];
                emitter.color_curve = vec![(0.2, color), (1.0, Color::WHITE)];
            }
            emitter.into()
        }
    }
}

/// Edits a mesh, a rope, a shape, a pattern, a tile layer or a skeleton in place.
pub fn reshape(rng: &mut Rng, mut node: NodeMut<'_>, drawable: &Drawable) {
    if let Drawable::Skeleton(_) = drawable {
        return super::skeletons::edit(rng, &mut node);
    }
    let (count, amount) = (rng.usize(..6), rng.f32());
    let mut point = || Vec2::new(rng.f32(), rng.f32()) * 20.0 - 10.0;
    match drawable {
        Drawable::Mesh(mesh) => {
            let moved = |it: &Vertex| Vertex::new(point(), it.uv).with_color(it.color);
            node.set_vertices(&Vec::from_iter(mesh.vertices().iter().map(moved)))
        }
        Drawable::TileLayer(_) => {
            let tile = Tile::new(count as u32).with_flip(amount < 0.5, false);
            node.set_tile((point() / 4.0).as_ivec2(), (count < 3).then_some(tile))
        }
        Drawable::Rope(_) => node.set_points((0..count).map(|_| point())).clear_trail(),
        Drawable::Shape(_) => node.set_size(point() + 9.0).set_fill_amount(amount),
        Drawable::Sprite(_) => node.set_scroll(point()).set_fill_amount(2.0 * amount),
        _ => &mut node,
    };
}
