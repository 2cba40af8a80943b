//! The remedies for what costs pixels, quads, draw calls and passes.

use hitofude::motion::Animation;
use hitofude::profile::FindingKind as Kind;
use hitofude::{
    Blend, Color, Culling, Effect, Image, Light, LightShape, Material, Mesh, Node, NodeId, Rect,
    Scene, Shape, Sprite, Stroke, Vec2, Vertex, wgpu,
};

use super::{Step, World, check, dot, idle, square, wobble};
use crate::canvas::image;

const DIM: &str = "fn material(in: Fragment) -> vec4f { return vec4f(in.color.rgb * parameters.by, in.color.a); }";

#[test]
fn each_for_nodes_that_do_not_show_removes_its_finding_and_changes_no_pixel() {
    check(&[
        (Kind::InvisibleSprite, "exactly 0", |world| {
            world.add(square(200.0).with_opacity(if world.is_mended { 0.0 } else { 0.001 }));
            idle()
        }),
        (Kind::InvisibleSprite, "Stop animating", |world| {
            world.edit_suspect().set_opacity(0.0);
            World::shake(world.add_many(300, dot))
        }),
        (Kind::LayoutNodes, "move one parent", |world| {
            World::shake(world.add_many(300, |_| Node::group()))
        }),
        (Kind::Offscreen, "move one parent", |world| {
            World::shake(world.add_many(300, |_| square(4.0).at(5000.0, 0.0)))
        }),
        (Kind::Offscreen, "Culling cannot tell", |world| {
            world.camera.set_rotation(45_f32.to_radians()).set_culling(Culling::Both);
            world.scene.remove(world.scene.find("healthy").unwrap());
            let is_visible = !world.is_mended;
            world.add_many(200, |_| square(4.0).at(150.0, -150.0).with_visible(is_visible));
            idle()
        }),
        (Kind::Offscreen, "both axes", |world| {
            world.camera.set_culling(if world.is_mended { Culling::Both } else { Culling::X });
            world.add_many(200, |_| square(4.0).at(0.0, 5000.0));
            idle()
        }),
        (Kind::Offscreen, "no larger than it", |world| {
            world.edit_suspect().set_clip(Rect::new(-20.0, -20.0, 40.0, 40.0));
            world.add(square(if world.is_mended { 40.0 } else { 250.0 }));
            idle()
        }),
    ]);
}

#[test]
fn each_for_pixels_and_draws_removes_its_finding_and_changes_no_pixel() {
    check(&[
        (Kind::TransparentArea, "Cut it into pieces", border),
        (Kind::TransparentArea, "Make the mesh follow", mesh),
        (Kind::TransparentArea, "several smaller shapes", outlines),
        (Kind::Overdraw, "give the still ones a `layer`", |world| {
            world.add_many(20, |_| square(256.0).with_opacity(0.3));
            keep_as_layer(world)
        }),
        (Kind::Overdraw, "Split it", |world| {
            let tooth = |at: u16| [f32::from(at) * 0.4 - 120.0, f32::from(at % 2) * 240.0 - 120.0];
            world.add(Node::new(
                Shape::polygon((0..600).map(tooth)).unwrap().with_fill(Color::WHITE),
            ));
            keep_as_layer(world)
        }),
        (Kind::BatchBreak, "A black shadow", |world| {
            world.add(square(100.0));
            let blend = if world.is_mended { Blend::Normal } else { Blend::Multiply };
            world.add(Node::rect([50.0; 2], Color::BLACK).with_opacity(0.5).with_blend(blend));
            idle()
        }),
        (Kind::BatchBreak, "Use a tint", |world| {
            world.add(match world.is_mended {
                true => square(50.0).with_tint(Color::rgb(128, 128, 128)),
                false => square(50.0).with_material(dim(0.5)),
            });
            idle()
        }),
        (Kind::RedundantState, "suits y-sorted nodes", |world| {
            world.edit_suspect().set_y_sort(true);
            let is_mended = world.is_mended;
            world.add_many(8, |at| match square(30.0).at(0.0, -10.0 * at as f32) {
                node if at % 2 == 0 => node.with_material(dim(0.5)),
                node if is_mended => node.with_material(dim(1.0)),
                node => node,
            });
            idle()
        }),
        (Kind::ExtraPass, "Put its nodes in the scene", texture),
        (Kind::ExtraPass, "not sRGB", |world| {
            world.format =
                if world.is_mended { world.format } else { world.format.add_srgb_suffix() };
            assert_eq!(world.format.remove_srgb_suffix(), wgpu::TextureFormat::Rgba8Unorm);
            idle()
        }),
    ]);
}

#[test]
fn each_for_layers_removes_its_finding_and_changes_no_pixel() {
    check(&[
        (Kind::NeedlessLayer, "Take the layer away", |world| {
            let node = square(100.0);
            world.add(if world.is_mended { node } else { node.with_layer([]) });
            idle()
        }),
        (Kind::RedrawnLayer, "while it turns or grows", |world| {
            let panel = panel(world);
            if world.is_mended {
                world.scene.node_mut(panel).clear_layer();
            }
            Box::new(move |world, frame| {
                _ = world.scene.node_mut(panel).set_scale([1.0 + 0.1 * (frame % 2) as f32; 2])
            })
        }),
        (Kind::RedrawnLayer, "Use a tint on the layer", |world| {
            let panel = panel(world);
            Box::new(move |world, frame| match (world.is_mended, 20 * frame as u8) {
                (true, dark) => {
                    _ = world.scene.node_mut(panel).set_tint(Color::rgb(
                        255 - dark,
                        255 - dark,
                        255 - dark,
                    ))
                }
                (false, dark) => {
                    _ = world.scene.node_mut(panel).set_flash(Color::rgba(0, 0, 0, dark))
                }
            })
        }),
        (Kind::RedrawnLayer, "Move that node out", |world| {
            let frames = [0, 255].map(|red| image([8, 8], |_, _| Color::rgb(red, 0, 200)));
            let node = in_or_over_panel(world, Node::sprite(&frames[0]));
            world.scene.loop_animation(node, &Animation::new(&frames, 60.0));
            world.scene.advance(0.5 / 60.0);
            idle()
        }),
        (Kind::RedrawnLayer, "Move that node out", |world| {
            in_or_over_panel(
                world,
                Node::rect([8.0; 2], Color::WHITE).with_parallax([0.0; 2]).at(-128.0, -128.0),
            );
            Box::new(|world, frame| {
                _ = world.camera.set_center(world.camera.center() + Vec2::from(wobble(frame)))
            })
        }),
        (Kind::RedrawnLayer, "Move what changes out", |world| {
            let node = in_or_over_panel(world, Node::rect([8.0; 2], Color::WHITE));
            Box::new(move |world, frame| _ = world.scene.node_mut(node).translate(wobble(frame)))
        }),
        (Kind::RedrawnLayer, "Set `lit` to false", |world| {
            let (panel, is_lit) = (panel(world), !world.is_mended);
            world.scene.node_mut(panel).set_lit(is_lit);
            let lamp = world
                .add(Node::group().with_light(Light::new(LightShape::Point, 8.0)).at(115.0, 115.0));
            Box::new(move |world, frame| _ = world.scene.node_mut(lamp).translate(wobble(frame)))
        }),
        (Kind::RedrawnLayer, "Pause what is behind it", |world| {
            let behind = world.add(square(40.0));
            world
                .add(Node::rect([200.0; 2], Color::TRANSPARENT).with_backdrop([Effect::blur(4.0)]));
            Box::new(move |world, frame| {
                if !world.is_mended {
                    world.scene.node_mut(behind).translate(wobble(frame));
                }
            })
        }),
    ]);
}

fn dim(by: f32) -> Material {
    Material::new("dim", DIM).with_parameter("by", by)
}

fn keep_as_layer(world: &mut World) -> Step {
    if world.is_mended {
        world.edit_suspect().set_layer([Effect::outline(0.0, Color::BLACK)]);
    }
    idle()
}

/// A layer that is worth having, since it fades as one.
fn panel(world: &mut World) -> NodeId {
    let panel = world.add(square(200.0).with_layer([]).with_opacity(0.999));
    world.scene.add(panel, Node::rect([20.0; 2], Color::rgb(0, 90, 200)).at(40.0, 40.0));
    panel
}

fn in_or_over_panel(world: &mut World, node: Node) -> NodeId {
    let panel = panel(world);
    world.scene.add(if world.is_mended { world.suspect } else { panel }, node)
}

/// White in its first and last two rows.
fn rails() -> Image {
    image([240, 240], |_, y| if (2..238).contains(&y) { Color::TRANSPARENT } else { Color::WHITE })
}

fn border(world: &mut World) -> Step {
    let strips = if world.is_mended { vec![[0, 2], [238, 2]] } else { vec![[0, 240]] };
    for [top, height] in strips {
        let strip = Sprite::new(&rails()).with_region(0, top, 240, height);
        world.add(Node::new(strip.with_anchor([0.5, 0.0])).at(0.0, top as f32 - 120.0));
    }
    idle()
}

fn mesh(world: &mut World) -> Step {
    let strips =
        if world.is_mended { vec![[0.0, 2.0], [238.0, 240.0]] } else { vec![[0.0, 240.0]] };
    for [top, bottom] in strips {
        let corners = [[0.0, top], [240.0, top], [240.0, bottom], [0.0, bottom]].map(Vec2::from);
        let vertices = corners.map(|it| Vertex::new(it - 120.0, it / 240.0)).to_vec();
        let mesh = Mesh::new(vertices, vec![[0, 1, 2], [0, 2, 3]]).unwrap();
        world.add(Node::new(mesh.with_image(&rails())));
    }
    idle()
}

fn outlines(world: &mut World) -> Step {
    for side in [240.0, 230.0, 220.0, 210.0] {
        if !world.is_mended {
            world
                .add(Node::new(Shape::rect([side; 2]).with_stroke(Stroke::new(2.0, Color::WHITE))));
            continue;
        }
        for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let edge = Shape::rect(2.0 + side * way.perp().abs()).with_fill(Color::WHITE);
            world.add(Node::new(edge).with_position(way * side / 2.0));
        }
    }
    idle()
}

fn texture(world: &mut World) -> Step {
    if world.is_mended {
        world.add(square(10.0));
        return World::shake(Vec::new());
    }
    let mut inner = Scene::new();
    let face = inner.add(inner.root(), square(10.0).at(16.0, 16.0));
    let image = world.scene.add_render_texture("card", [32, 32], inner).unwrap();
    world.add(Node::sprite(&image));
    Box::new(move |world, frame| {
        world
            .scene
            .render_texture_mut(&image)
            .unwrap()
            .scene
            .node_mut(face)
            .translate(wobble(frame));
    })
}
