//! Which pipelines are made, and when.

use hitofude::{
    Blend, Color, Filter, Light, LightQuality, LightShape, Material, Node, PassInfo, Rect, Scene,
    Shape, Sprite, wgpu,
};

use crate::canvas::{image, pattern};
use crate::meter::{Meter, SCREEN};

fn dimming(by: usize) -> Material {
    Material::new(
        "dim",
        &format!("fn material(in: Fragment) -> vec4f {{ return in.color / {by}.0; }}"),
    )
}

#[test]
fn after_a_warm_up_no_part_of_the_scene_makes_a_pipeline() {
    for warms_up in [false, true] {
        let (mut meter, mut inner) = (Meter::new(), Scene::new());
        let dot = meter.dot([9.0, 9.0]);
        let in_texture =
            inner.add(inner.root(), dot.clone().with_material(dimming(3)).with_visible(false));
        let texture = meter.scene.add_render_texture("inner", [32, 32], inner).unwrap();
        let nodes = [
            dot.clone(),
            Node::text("A", 20.0),
            dot.clone().with_blend(Blend::Multiply),
            Node::sprite(Sprite::from(image([4, 4], pattern)).with_filter(Filter::Nearest)),
            dot.clone().with_material(dimming(2)).with_blend(Blend::Add),
            dot.clone().with_flash(Color::WHITE),
            Node::new(Shape::circle(9.0).with_fill(Color::WHITE)),
            dot.clone().with_scale([0.3, 0.3]),
            dot.with_clip(Rect::new(0.0, 0.0, 2.0, 2.0)),
            Node::rect([5.0, 5.0], Color::WHITE)
                .with_light(Light::new(LightShape::Disc(2.0), 30.0)),
        ];
        let nodes = nodes.map(|node| meter.scene.add(meter.scene.root(), node.with_visible(false)));
        meter.camera.set_light_quality(LightQuality::LOW);
        if warms_up {
            let pass = PassInfo::new(wgpu::TextureFormat::Rgba8Unorm, SCREEN.as_uvec2());
            meter.renderer.warm_up(&meter.scene, &pass).unwrap();
        }
        let mut made = nodes
            .map(|node| {
                meter.scene.node_mut(node).set_visible(true);
                meter.frame().pipelines_made
            })
            .to_vec();
        meter
            .scene
            .render_texture_mut(&texture)
            .unwrap()
            .scene
            .node_mut(in_texture)
            .set_visible(true);
        made.push(meter.frame().pipelines_made);
        let stalls = made.iter().filter(|&&count| count > 0).count();
        assert!(if warms_up { stalls == 0 } else { stalls > 8 }, "{made:?}");
    }
}

#[test]
fn hundreds_of_materials_in_use_are_each_compiled_once() {
    let mut meter = Meter::new();
    for by in 1..=270 {
        meter.scene.add(meter.scene.root(), meter.dot([9.0, 9.0]).with_material(dimming(by)));
    }
    assert!(meter.frame().pipelines_made >= 270);
    meter.scene.add(
        meter.scene.root(),
        meter.dot([9.0, 9.0]).with_material(Material::new("renamed", dimming(1).wgsl())),
    );
    assert_eq!(meter.frame().pipelines_made, 0);
}

#[test]
fn a_scene_is_drawn_with_only_the_features_that_it_uses() {
    type Change = fn(Node) -> Node;
    let cases: [(Change, &str); 10] = [
        (|dot| dot.with_rotation(1.0).with_scale([3.0, 1.5]).with_parallax([0.5, 0.5]), "sprites"),
        (|_| Node::text("Ag", 20.0).at(30.0, 30.0), "sprites"),
        (|dot| dot.with_material(dimming(2)), "looks"),
        (|dot| dot.with_tint(Color::rgb(9, 99, 9)).with_blend(Blend::Add), "sprites"),
        (|dot| dot.with_flash(Color::WHITE), "looks"),
        (|_| Node::new(Shape::circle(9.0).with_fill(Color::WHITE)), "looks+shapes"),
        (|_| Node::new(Shape::arc(9.0, 0.0, 1.0).with_fill(Color::WHITE)), "looks+shapes+paths"),
        (|dot| dot.with_scale([0.5, 0.5]), "general+mips"),
        (|dot| dot.with_scale([0.5, 1.0]), "general+mips+squeezes"),
        (|dot| dot.with_clip(Rect::new(0.0, 0.0, 2.0, 2.0)), "general+clips"),
    ];
    for (change, shader) in cases {
        let mut meter = Meter::new();
        let node = meter.scene.add(meter.scene.root(), change(meter.dot([9.0, 9.0])));
        meter.frame();
        meter.scene.node_mut(node).translate([1.0, 0.0]).set_rotation(0.3);
        assert_eq!(meter.report().shader, shader);
    }
}

#[test]
fn the_wider_pipelines_of_a_warm_up_draw_the_same_picture() {
    let pictures = [false, true].map(|warms_up| {
        let (mut renderer, mut scene) = (hitofude::Renderer::headless().unwrap(), Scene::new());
        let sprite = Sprite::from(image([8, 8], pattern)).with_filter(Filter::Nearest);
        scene.add(scene.root(), Node::sprite(sprite).at(16.0, 16.0).with_rotation(0.3));
        if warms_up {
            let pass = PassInfo::new(wgpu::TextureFormat::Rgba8Unorm, [32, 32]);
            renderer.warm_up(&scene, &pass).unwrap();
        }
        let camera = hitofude::Camera::new([32.0; 2]);
        let (picture, stats) = renderer.capture(&mut scene, &camera, [32, 32]).unwrap();
        assert_eq!(stats.pipelines_made == 0, warms_up);
        picture
    });
    assert!(pictures[0] == pictures[1]);
}
