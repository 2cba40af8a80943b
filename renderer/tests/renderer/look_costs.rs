//! What flashes, parameters, shapes, meshes, debug marks and camera masks cost to change.

use hitofude::{
    Color, FillDirection, Image, Material, Mesh, Node, NodeId, Rope, Shape, Sprite, Stroke, Vertex,
};

use crate::meter::Meter;

fn crowd(meter: &mut Meter, count: u16, node: impl Fn(Node) -> Node) -> Vec<NodeId> {
    let dots = Vec::from_iter((0..count).map(|at| node(meter.dot([f32::from(at % 1000), 9.0]))));
    dots.into_iter().map(|dot| meter.scene.add(meter.scene.root(), dot)).collect()
}

#[test]
fn a_flash_or_a_saturation_on_a_large_tree_sends_one_row() {
    let mut meter = Meter::new();
    crowd(&mut meter, 5000, |dot| dot.with_tint(Color::rgb(200, 100, 0)));
    meter.frame();
    for share in [0.2, 0.9] {
        let root = meter.scene.root();
        meter
            .scene
            .node_mut(root)
            .set_flash(Color::WHITE.with_alpha((share * 255.0) as u8))
            .set_saturation(share);
        let stats = meter.frame();
        assert_eq!((stats.draw_calls, stats.nodes_visited, stats.bytes_uploaded), (1, 1, 16));
    }
}

#[test]
fn a_thousand_sets_of_parameters_share_a_draw_and_one_change_sends_its_own_bytes() {
    let mut meter = Meter::new();
    let wgsl =
        "fn material(in: Fragment) -> vec4f { return in.color * parameters.a * parameters.b; }";
    let nodes = crowd(&mut meter, 1000, |dot| {
        dot.with_material(
            Material::new("dim", wgsl)
                .with_parameter("a", fastrand::f32())
                .with_parameter("b", 1.0),
        )
    });
    meter.frame();
    meter.scene.node_mut(nodes[500]).set_parameter("b", 0.5);
    let stats = meter.frame();
    assert_eq!((stats.draw_calls, stats.bytes_uploaded), (1, 16));
}

#[test]
fn resizing_sweeping_filling_and_scrolling_each_send_one_quad_and_one_texel() {
    let mut meter = Meter::new();
    let sprite = Sprite::from(Image::from_rgba("dot", [4, 4], vec![200; 64]).unwrap());
    let nodes = [
        Node::new(Shape::rect([90.0, 20.0]).with_radius(8.0).with_fill(Color::WHITE)),
        Node::new(Shape::arc(20.0, 0.0, 1.0).with_stroke(Stroke::new(3.0, Color::WHITE))),
        Node::sprite(sprite.clone().with_fill(FillDirection::Clockwise, 0.5)),
        Node::sprite(sprite.with_repeat(true)),
    ];
    let nodes = nodes.map(|node| meter.scene.add(meter.scene.root(), node));
    meter.frame();
    for (at, node) in nodes.into_iter().enumerate() {
        let mut node = meter.scene.node_mut(node);
        match at {
            0 => node.set_size([50.0, 20.0]),
            1 | 2 => node.set_fill_amount(0.7),
            _ => node.set_scroll([1.0, 0.0]),
        };
        let stats = meter.frame();
        assert_eq!((stats.quads_uploaded, stats.bytes_uploaded), (1, 64 + 16), "{at}");
    }
}

#[test]
fn meshes_ropes_trails_and_marks_change_with_no_more_allocations_for_more_of_them() {
    let allocations = |count: usize| {
        let mut meter = Meter::new();
        let mut vertices = [[0.0, 0.0], [9.0, 0.0], [0.0, 9.0]].map(|at| Vertex::new(at, [0.0; 2]));
        let mesh = Mesh::new(vertices.into(), vec![[0, 1, 2]]).unwrap().with_antialias(true);
        let kinds = [
            Node::new(mesh),
            Node::new(Rope::new([[0.0; 2]; 3], 2.0)),
            Node::new(Rope::trail(0.5, 2.0)),
        ];
        let nodes = Vec::from_iter(
            (0..3 * count).map(|at| meter.scene.add(meter.scene.root(), kinds[at % 3].clone())),
        );
        let frame = |step: u8| {
            let x = f32::from(step);
            vertices[0].position.x = x;
            let edits = allocation_counter::measure(|| {
                for &node in &nodes {
                    let mut node = meter.scene.node_mut(node);
                    node.set_vertices(&vertices)
                        .set_points([[0.0, 0.0], [x, 5.0], [9.0, 9.0]])
                        .translate([1.0, 0.0]);
                    meter.scene.debug().circle([x, x], 3.0, Color::WHITE);
                }
                meter.scene.advance(1.0 / 60.0);
            });
            [edits, allocation_counter::measure(|| _ = meter.frame())].map(|it| it.count_total)
        };
        (1..12).map(frame).skip(5).max().unwrap()
    };
    let ([few_edits, few], [many_edits, many]) = (allocations(10), allocations(200));
    assert!(
        few_edits + many_edits == 0 && many <= few + 30,
        "{few_edits} {few} {many_edits} {many}"
    );
}

#[test]
fn five_thousand_debug_circles_are_one_draw_of_32_bytes_each() {
    let mut meter = Meter::new();
    crowd(&mut meter, 10, |dot| dot);
    for frame in 0..3_u8 {
        (0..5000_u16).for_each(|at| {
            _ = meter.scene.debug().circle([at, frame.into()].map(f32::from), 4.0, Color::WHITE)
        });
        let stats = meter.frame();
        assert_eq!((stats.draw_calls, stats.quads_drawn), (1, 5010));
        assert!(
            frame == 0 || (stats.nodes_visited, stats.bytes_uploaded) == (0, 5000 * 32),
            "{stats:?}"
        );
    }
}

#[test]
fn a_camera_draws_and_picks_only_what_its_mask_chooses() {
    let mut meter = Meter::new();
    crowd(&mut meter, 100, |dot| dot);
    let icons = crowd(&mut meter, 30, |dot| dot.with_camera_mask(2));
    for (mask, quads, is_icon) in
        [(u32::MAX, 130, Some(true)), (1, 100, Some(false)), (2, 30, Some(true)), (4, 0, None)]
    {
        meter.camera.set_mask(mask);
        assert_eq!(meter.frame().quads_drawn, quads);
        assert_eq!(
            meter.camera.pick(&meter.scene, [9.0, 9.0]).map(|it| icons.contains(&it)),
            is_icon
        );
    }
}
