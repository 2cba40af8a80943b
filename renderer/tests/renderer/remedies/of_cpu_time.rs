//! The remedies for what costs the CPU's time.

use hitofude::motion::{Animation, Playback, move_by};
use hitofude::profile::FindingKind as Kind;
use hitofude::{
    Color, EditableImage, Font, Light, LightQuality, LightShape, Material, Node, Occluder, Rect,
    Scene, Skeleton, Text, Tile, TileGrid, TileLayer, Tileset, Vec2,
};

use super::{FRAMES, Step, World, check, dot, idle, square, wobble};
use crate::canvas::{image, pattern, puppet};

#[test]
fn each_removes_its_finding_and_changes_no_pixel() {
    check(&[
        (Kind::Workload, "move one parent", |world| World::shake(world.add_many(50_000, dot))),
        (Kind::Workload, "one action on a parent", actions),
        (Kind::Workload, "`loop_animation`", frames),
        (Kind::Workload, "scale, tint or opacity", sizes),
        (Kind::NodeChurn, "Keep the nodes", churn),
        (Kind::RebuiltSubtree, "Keep a clip", rebuilding),
        (Kind::Sorting, "outside the y-sorted parent", sorting),
        (Kind::TextLayout, "a label of its own", long_label),
        (Kind::NewGlyphs, "out of view", pages),
        (Kind::ImageUpload, "Keep an image", images),
        (Kind::SkeletonPoses, "`reset_bone`", skeletons),
        (Kind::TileBlocks, "in place of replacing it", tiles),
        (Kind::ShadowMaps, "scroll with the camera", lights),
        (Kind::RedrawnLayer, "out of the layers", many_layers),
        (Kind::ExtraPass, "Put their nodes", many_textures),
        (Kind::Pipelines, "`Renderer::warm_up`", late_material),
        (Kind::Search, "keep the `NodeId`", finding),
        (Kind::Search, "`pickable`", picking),
    ]);
}

#[test]
fn each_other_way_that_a_remedy_offers_does_so_too() {
    check(&[
        (Kind::RebuiltSubtree, "under one parent", reparenting),
        (Kind::TextLayout, "`set_reveal`", typewriter),
        (Kind::ImageUpload, "`Renderer::preload`", late_image),
        (Kind::ImageUpload, "only the part that changed", painting),
        (Kind::TileBlocks, "less far in one frame", jumping),
        (Kind::ShadowMaps, "flicker with the intensity", flicker),
        (Kind::RedrawnLayer, "one layer to their parent", shared_layer),
    ]);
}

fn reparenting(world: &mut World) -> Step {
    let parents = [-1, 1].map(|z| world.add(Node::group().with_z(z)));
    world.add(Node::rect([50.0; 2], Color::WHITE));
    let crowd = world.add(Node::group());
    (0..10_000).for_each(|at| _ = world.scene.add(crowd, dot(at)));
    Box::new(move |world, frame| match world.is_mended {
        true => _ = world.scene.node_mut(crowd).set_z([-1, 1][frame % 2]),
        false => world.scene.reparent(crowd, parents[frame % 2]).unwrap(),
    })
}

fn typewriter(world: &mut World) -> Step {
    let story = "A long night, and snow on every roof. ".repeat(200);
    let text = Text::new(&story, 10.0).with_width(240.0).with_anchor(Vec2::ZERO);
    let label = world.add(Node::new(text.with_line_height(2.0)).at(-120.0, -120.0));
    Box::new(move |world, frame| match world.is_mended {
        true => _ = world.scene.node_mut(label).set_reveal(7000 + frame),
        false => _ = world.scene.node_mut(label).set_string(&story[..7000 + frame]),
    })
}

fn late_image(world: &mut World) -> Step {
    let picture = image([1024, 1024], pattern);
    world.preloads.extend(world.is_mended.then(|| picture.clone()));
    let node = world.add(Node::sprite(picture).with_visible(false));
    Box::new(move |world, frame| _ = world.scene.node_mut(node).set_visible(frame == FRAMES - 1))
}

fn painting(world: &mut World) -> Step {
    let canvas = EditableImage::new("canvas", [1024, 1024]).unwrap();
    world.add(Node::sprite(canvas.image()).at(450.0, 450.0));
    Box::new(move |world, frame| {
        let (color, mut all) = ([40 * frame as u8, 0, 0, 255], vec![0; 4 << 20]);
        all[..4].copy_from_slice(&color);
        match world.is_mended {
            true => canvas.write([0, 0], [1, 1], &color).unwrap(),
            false => canvas.write([0, 0], [1024, 1024], &all).unwrap(),
        }
    })
}

fn jumping(world: &mut World) -> Step {
    let tileset = Tileset::new(&image([4, 2], pattern), [2, 2]).unwrap();
    let mut layer = TileLayer::new(&tileset, TileGrid::orthogonal([2, 2]));
    layer.fill(-3000..100, -70..70, Tile::new(0)).unwrap();
    world.add(Node::new(layer));
    Box::new(|world, frame| {
        let stride = if world.is_mended { 1.0 } else { 1000.0 };
        world.camera.set_center([128.0 - stride * (FRAMES - 1 - frame) as f32, 128.0]);
    })
}

fn flicker(world: &mut World) -> Step {
    let _ = lights(world);
    let children = world.scene.node(world.suspect).unwrap().children();
    let light_of = |node| Some((node, world.scene.node(node)?.light()?.clone()));
    let torches = Vec::from_iter(children.filter_map(light_of));
    Box::new(move |world, frame| {
        for (node, light) in &torches {
            let dimmed = light.clone().with_intensity([0.1, 0.2][frame % 2]);
            match world.is_mended {
                true => _ = world.scene.node_mut(*node).set_light(dimmed),
                false => _ = world.scene.node_mut(*node).translate(wobble(frame)),
            }
        }
    })
}

fn shared_layer(world: &mut World) -> Step {
    let is_mended = std::mem::take(&mut world.is_mended);
    let step = many_layers(world);
    if is_mended {
        let cards = Vec::from_iter(world.scene.node(world.suspect).unwrap().children());
        cards.into_iter().for_each(|it| _ = world.scene.node_mut(it).clear_layer());
        world.edit_suspect().set_layer([]);
    }
    step
}

fn actions(world: &mut World) -> Step {
    let nodes = world.add_many(40_000, dot);
    for node in if world.is_mended { vec![world.suspect] } else { nodes } {
        world.scene.run(node, move_by(1.0, [60.0, 0.0]));
    }
    idle()
}

fn frames(world: &mut World) -> Step {
    let images = [0, 255].map(|red| image([1, 1], |_, _| Color::rgb(red, 200, 0)));
    let place = |at: usize| [(at % 240) as f32 - 119.5, (at / 240) as f32 - 119.5];
    let mut nodes = world.add_many(50_000, |at| Node::sprite(&images[0]).with_position(place(at)));
    if world.is_mended {
        let animation = Animation::new(&images, 60.0);
        nodes.drain(..).for_each(|it| _ = world.scene.loop_animation(it, &animation));
        world.scene.advance(0.5 / 60.0);
    }
    Box::new(move |world, frame| {
        nodes
            .iter()
            .for_each(|&it| _ = world.scene.node_mut(it).set_image(&images[(frame + 1) % 2]));
    })
}

fn sizes(world: &mut World) -> Step {
    let nodes = world.add_many(10_000, |at| dot(3 * at));
    Box::new(move |world, frame| {
        let size = [1.0 + 2.0 * (frame % 2) as f32, 1.0];
        for &node in &nodes {
            let mut node = world.scene.node_mut(node);
            _ = if world.is_mended { node.set_scale(size) } else { node.set_size(size) };
        }
    })
}

fn churn(_: &mut World) -> Step {
    let mut nodes = Vec::new();
    Box::new(move |world, frame| {
        if frame == 0 || !world.is_mended {
            nodes.drain(..).for_each(|it| _ = world.scene.remove(it));
            nodes = world.add_many(5000, dot);
        }
    })
}

fn rebuilding(world: &mut World) -> Step {
    world.add_many(10_000, dot);
    Box::new(|world, frame| {
        let open = world.is_mended.then_some(Rect::new(-500.0, -500.0, 1000.0, 1000.0));
        let clip = [open, Some(Rect::new(-200.0, -200.0, 400.0, 100.0))][frame % 2];
        world.edit_suspect().set_clip(clip);
    })
}

fn sorting(world: &mut World) -> Step {
    let (nodes, sorts) = (world.add_many(15_000, dot), !world.is_mended);
    world.edit_suspect().set_y_sort(sorts);
    Box::new(move |world, frame| {
        nodes.iter().for_each(|&it| _ = world.scene.node_mut(it).translate(wobble(frame)));
    })
}

fn long_label(world: &mut World) -> Step {
    let story = "A long night, and snow on every roof. ".repeat(200);
    let label = |words: &str| {
        let text = Text::new(words, 10.0).with_width(240.0).with_anchor(Vec2::ZERO);
        Node::new(text.with_line_height(2.0)).at(-120.0, -120.0)
    };
    let (first, rest) =
        if world.is_mended { (String::new(), story) } else { (story, String::new()) };
    world.add(label(&format!("\n{rest}")));
    let counter = world.add(label(""));
    Box::new(move |world, frame| {
        _ = world.scene.node_mut(counter).set_string(format!("Day {frame}\n{first}"))
    })
}

fn pages(world: &mut World) -> Step {
    let mut kanji = Font::bundled().characters();
    kanji.retain(|it| ('\u{4e00}'..'\u{9fff}').contains(it));
    let page = move |number: usize| {
        let words = String::from_iter(&kanji[100 * number..][..100]);
        Node::new(Text::new(words, 22.0).with_width(240.0)).at(5000.0, 0.0)
    };
    let ready = world.add_many(if world.is_mended { FRAMES } else { 0 }, &page);
    let mut shown = None;
    Box::new(move |world, frame| {
        let node = ready.get(frame).copied().unwrap_or_else(|| world.add(page(frame)));
        world.scene.node_mut(node).set_position([0.0, 0.0]);
        shown.replace(node).map(|before| world.scene.remove(before));
    })
}

fn images(world: &mut World) -> Step {
    let picture = || image([1024, 1024], pattern);
    let node = world.add(Node::sprite(picture()));
    Box::new(move |world, _| {
        if !world.is_mended {
            world.scene.node_mut(node).set_image(&picture());
        }
    })
}

fn skeletons(world: &mut World) -> Step {
    let armature = puppet(["", ""]);
    let root = armature.bones().next().unwrap().to_owned();
    let place = |at: usize| [(at % 40) as f32 * 6.0 - 120.0, (at / 40) as f32 * 8.0 - 120.0];
    for node in
        world.add_many(1200, |at| Node::new(Skeleton::new(&armature)).with_position(place(at)))
    {
        world.scene.animator(node).play(Playback::from(armature.clip("wave").unwrap()));
        world.scene.node_mut(node).place_bone(&root, [0.0, 0.0]);
        if world.is_mended {
            world.scene.node_mut(node).reset_bone(&root);
        }
    }
    idle()
}

fn tiles(world: &mut World) -> Step {
    let tileset = Tileset::new(&image([4, 2], pattern), [2, 2]).unwrap();
    let layer = move |corner: u32| {
        let mut layer = TileLayer::new(&tileset, TileGrid::orthogonal([2, 2]));
        layer.fill(-60..60, -60..60, Tile::new(0)).unwrap();
        layer.set([0, 0], Tile::new(corner)).unwrap();
        layer
    };
    let node = world.add(Node::new(layer(0)));
    Box::new(move |world, frame| match (world.is_mended, frame as u32 % 2) {
        (true, id) => _ = world.scene.node_mut(node).set_tile([0, 0], Tile::new(id)),
        (false, id) => _ = world.scene.node_mut(node).set_drawable(layer(id)),
    })
}

fn lights(world: &mut World) -> Step {
    world.scene.set_ambient(Color::rgb(30, 30, 30));
    world.camera.set_light_quality(LightQuality::LOW);
    world.add(square(400.0));
    let place = |at: usize| Vec2::new((at % 8) as f32, (at / 8) as f32) * 30.0 - 105.0;
    let light = Light::new(LightShape::Point, 60.0).with_intensity(0.2);
    world.add_many(64, |at| Node::group().with_light(light.clone()).with_position(place(at)));
    let occluder = Occluder::rect([4.0; 2]).unwrap();
    world.add_many(64, |at| {
        Node::group().with_occluder(occluder.clone()).with_position(place(at) + 13.3)
    });
    Box::new(|world, frame| match world.is_mended {
        true => _ = world.camera.set_center(world.camera.center() - Vec2::from(wobble(frame))),
        false => _ = world.edit_suspect().translate(wobble(frame)),
    })
}

fn many_layers(world: &mut World) -> Step {
    let mut marks = Vec::new();
    for at in 0..300 {
        let place = [(at % 20) as f32 * 12.0 - 114.0, (at / 20) as f32 * 12.0 - 114.0];
        let card = world.add(square(8.0).with_position(place).with_layer([]));
        let mark = Node::rect([2.0; 2], Color::WHITE);
        marks.push(match world.is_mended {
            true => world.add(mark.with_position(place)),
            false => world.scene.add(card, mark),
        });
    }
    Box::new(move |world, frame| {
        marks.iter().for_each(|&it| _ = world.scene.node_mut(it).translate(wobble(frame)));
    })
}

fn many_textures(world: &mut World) -> Step {
    let place = |at: usize| [at as f32 * 12.0 - 114.0, 0.0];
    if world.is_mended {
        world.add_many(20, |at| square(4.0).with_position(place(at)));
        return World::shake(Vec::new());
    }
    let card = |at| {
        let mut inner = Scene::new();
        let face = inner.add(inner.root(), square(4.0).at(4.0, 4.0));
        let image = world.scene.add_render_texture("card", [8, 8], inner).unwrap();
        world.add(Node::sprite(&image).with_position(place(at)));
        (image, face)
    };
    let cards = Vec::from_iter((0..20).map(card));
    Box::new(move |world, frame| {
        for (image, face) in &cards {
            world
                .scene
                .render_texture_mut(image)
                .unwrap()
                .scene
                .node_mut(*face)
                .translate(wobble(frame));
        }
    })
}

fn late_material(world: &mut World) -> Step {
    let wgsl = format!(
        "fn material(in: Fragment) -> vec4f {{ return in.color.bgra; }} // {}",
        world.is_mended
    );
    let node =
        world.add(square(50.0).with_material(Material::new("late", &wgsl)).with_visible(false));
    world.warms_up = world.is_mended;
    Box::new(move |world, frame| _ = world.scene.node_mut(node).set_visible(frame == FRAMES - 1))
}

fn finding(world: &mut World) -> Step {
    let nodes = world.add_many(10_000, |at| dot(at).named(format!("enemy {at}")));
    Box::new(move |world, frame| {
        for (at, &kept) in nodes.iter().enumerate().skip(9900) {
            let found = || world.scene.find(&format!("suspect/enemy {at}")).unwrap();
            let node = if world.is_mended { kept } else { found() };
            world.scene.node_mut(node).translate(wobble(frame));
        }
    })
}

fn picking(world: &mut World) -> Step {
    let scenery = world.add(Node::group().with_pickable(!world.is_mended));
    (0..50_000).for_each(|at| _ = world.scene.add(scenery, dot(at)));
    let button = world.add(square(20.0).with_z(-1).at(0.0, 110.0));
    Box::new(move |world, _| {
        (0..10).for_each(|_| assert_eq!(world.scene.pick([128.0, 238.0]), Some(button)))
    })
}
