//! Each kind of finding, with its fault planted beside a healthy sprite.

use hitofude::profile::{Finding, FindingKind as Kind, Unit};
use hitofude::{
    Blend, Color, Culling, Emitter, Image, Material, Mesh, Node, NodeId, Rect, Scene, Shape,
    SplitReason, Stroke, Vec2, Vertex,
};

use crate::canvas::image;
use crate::meter::{Meter, SCREEN};

const SUSPECT: &str = "/0/level/suspect";
const DIM: &str = "fn material(in: Fragment) -> vec4f { return in.color * parameters.by; }";

/// A scene with no fault, and an empty group in the middle of its screen and of its paint order.
fn planted() -> (Meter, NodeId) {
    let mut meter = Meter::new();
    let (root, dot) = (meter.scene.root(), meter.dot([9.0, 9.0]));
    meter.scene.add(root, Node::rect(SCREEN, Color::WHITE).with_position(SCREEN / 2.0));
    let level = meter.scene.add(root, Node::group().named("level"));
    meter.scene.add(level, dot.clone());
    let suspect =
        meter.scene.add(level, Node::group().named("suspect").with_position(SCREEN / 2.0));
    meter.scene.add(level, dot);
    (meter, suspect)
}

fn with(nodes: impl IntoIterator<Item = Node>) -> Meter {
    let (mut meter, suspect) = planted();
    nodes.into_iter().for_each(|node| _ = meter.scene.add(suspect, node));
    meter
}

fn square(side: f32) -> Node {
    Node::rect([side, side], Color::WHITE)
}

/// White where `is_solid`, else clear.
fn stencil(is_solid: impl Fn(u32, u32) -> bool) -> Image {
    image([256, 256], |x, y| if is_solid(x, y) { Color::WHITE } else { Color::TRANSPARENT })
}

type Gist<'a> = (Kind, &'a str, u64, Unit, bool);

#[track_caller]
fn expect(meter: &mut Meter, expected: &[Gist<'_>]) -> Vec<Finding> {
    let findings = meter.report().findings;
    let found: Vec<_> =
        findings.iter().map(|it| (it.kind, &*it.node, it.cost, it.unit, it.absorbed)).collect();
    assert_eq!(found, expected);
    assert!(findings.iter().all(|it| !it.message.is_empty() && !it.remedy.is_empty()));
    findings
}

#[test]
fn a_clean_scene_has_none_and_what_is_hidden_on_purpose_is_clean() {
    let (mut meter, suspect) = planted();
    expect(&mut meter, &[]);
    meter.scene.node_mut(suspect).set_visible(false);
    for _ in 0..300 {
        meter.scene.add(suspect, square(500.0).with_opacity(0.0));
    }
    expect(&mut meter, &[]);
}

#[test]
fn drawables_with_no_quads_are_absorbed() {
    let mut spent = Emitter::default();
    spent.duration = Some(0.0);
    let mut meter = with([square(0.0), Node::text("", 20.0), Node::new(spent)]);
    meter.scene.advance(60.0);
    expect(&mut meter, &[(Kind::EmptyDraw, SUSPECT, 3, Unit::Nodes, true)]);
}

#[test]
fn an_invisible_sprite_is_absorbed_unless_it_is_still_shaded() {
    let clear = [
        square(9.0).with_opacity(0.0),
        Node::rect([9.0, 9.0], Color::TRANSPARENT),
        Node::sprite(stencil(|_, _| false)),
    ];
    expect(&mut with(clear), &[(Kind::InvisibleSprite, SUSPECT, 3, Unit::Nodes, true)]);
    let faint = [
        square(10.0).with_opacity(0.001),
        square(20.0).with_tint(Color::BLACK).with_blend(Blend::Add),
    ];
    let findings =
        expect(&mut with(faint), &[(Kind::InvisibleSprite, SUSPECT, 500, Unit::Pixels, false)]);
    assert_eq!(findings[0].examples, ["/0/level/suspect/1", "/0/level/suspect/0"]);
}

#[test]
fn a_render_texture_costs_a_pass_only_while_it_changes() {
    let ((mut meter, suspect), mut inner) = (planted(), Scene::new());
    let hand = inner.add(inner.root(), square(8.0).named("hand"));
    inner.add(inner.root(), square(8.0).named("ghost").with_opacity(0.0));
    let clock = meter.scene.add_render_texture("clock", [32, 32], inner).unwrap();
    meter.scene.node_mut(suspect).set_image(&clock);
    for _ in 0..2 {
        expect(&mut meter, &[(Kind::ExtraPass, SUSPECT, 1, Unit::Passes, true)]);
    }
    meter.scene.render_texture_mut(&clock).unwrap().scene.node_mut(hand).set_rotation(1.0);
    let ghost = (Kind::InvisibleSprite, "clock:/0/ghost", 1, Unit::Nodes, true);
    expect(&mut meter, &[(Kind::ExtraPass, SUSPECT, 1, Unit::Passes, false), ghost]);
}

#[test]
fn one_shader_in_separate_draws_is_redundant_state() {
    let dim = |name| square(4.0).with_material(Material::new(name, DIM).with_parameter("by", 0.5));
    let first = (Kind::BatchBreak, "/0/level/suspect/0", 2, Unit::DrawCalls, false);
    let mut apart = with([dim("a"), square(4.0), dim("a"), square(4.0), dim("a")]);
    expect(&mut apart, &[(Kind::RedundantState, SUSPECT, 4, Unit::DrawCalls, false), first]);
    let mut twins = with([dim("a"), dim("b"), dim("c"), dim("a")]);
    expect(&mut twins, &[(Kind::BatchBreak, SUSPECT, 2, Unit::DrawCalls, false)]);
}

#[test]
fn batch_breaks_account_for_every_draw_after_the_first() {
    let material = Material::new("dim", DIM);
    let dims = (0..30).map(|at| {
        square(1.0).at(at as f32, 0.0).with_material(material.with_parameter("by", at as f32))
    });
    let mut meter = with(dims.chain([square(4.0).named("shade").with_blend(Blend::Multiply)]));
    let shade = (Kind::BatchBreak, "/0/level/suspect/shade", 2, Unit::DrawCalls, false);
    expect(&mut meter, &[shade, (Kind::BatchBreak, SUSPECT, 1, Unit::DrawCalls, false)]);
    let draws = meter.report().draws;
    let gist = |at: usize| (&*draws[at].node, draws[at].split, draws[at].quads);
    assert_eq!((draws.len(), gist(0)), (4, ("/0/0", None, 2)));
    assert_eq!(gist(1), ("/0/level/suspect/0", Some(SplitReason::Material), 30));
    assert_eq!(gist(3), ("/0/level/2", Some(SplitReason::Blend), 1));
}

#[test]
fn clear_texels_cost_only_where_trimming_cannot_reach() {
    let hollow = stencil(|x, y| x.min(y) == 0 || x.max(y) == 255);
    let mut meter = with([Node::sprite(&hollow), Node::sprite(&hollow).at(300.0, 0.0)]);
    expect(&mut meter, &[(Kind::TransparentArea, SUSPECT, 2 * 254 * 254, Unit::Pixels, false)]);
    let findings = with([Node::sprite(stencil(|x, y| x.max(y) < 32))]).report().findings;
    assert!(
        matches!(&findings[..], [it] if it.kind == Kind::TransparentArea && it.absorbed && it.cost > 63_000)
    );
    expect(&mut with([Node::sprite(stencil(|x, y| x.pow(2) + y.pow(2) < 256 * 256))]), &[]);
}

#[test]
fn layout_nodes_are_absorbed() {
    let mut meter = with((0..2000).map(|_| Node::group()));
    expect(&mut meter, &[(Kind::LayoutNodes, SUSPECT, 2001, Unit::Nodes, true)]);
    let nodes = meter.report().nodes;
    assert_eq!([nodes.total, nodes.skipped_by_flag, nodes.skipped_as_identity], [2006, 2001, 2]);

    // The chain is too deep for recursion. Every 64th level owns a matrix.
    let (mut meter, top) = planted();
    let end = (0..64_000).fold(top, |parent, _| meter.scene.add(parent, Node::group()));
    meter.scene.add(end, square(4.0));
    expect(&mut meter, &[(Kind::LayoutNodes, "/0/level/suspect/0", 63_000, Unit::Nodes, true)]);
}

#[test]
fn offscreen_sprites_are_absorbed_where_the_camera_culls() {
    let absorbed = [(Kind::Offscreen, SUSPECT, 200, Unit::Quads, true)];
    expect(&mut with((0..200).map(|_| square(4.0).at(9000.0, 0.0))), &absorbed);
    let mut below = with((0..200).map(|_| square(4.0).at(0.0, 9000.0)));
    below.camera.set_culling(Culling::X);
    expect(&mut below, &[(Kind::Offscreen, SUSPECT, 200, Unit::Quads, false)]);
    below.camera.set_culling(Culling::Both);
    expect(&mut below, &absorbed);
}

#[test]
fn rows_that_have_scrolled_out_of_a_clip_are_still_shaded() {
    let (mut meter, suspect) = planted();
    meter
        .scene
        .node_mut(suspect)
        .set_position([0.0, 0.0])
        .set_clip(Rect::new(0.0, 0.0, 400.0, 100.0));
    for row in 0..7 {
        meter.scene.add(
            suspect,
            Node::rect([400.0, 100.0], Color::WHITE).at(200.0, 50.0 + row as f32 * 100.0),
        );
    }
    expect(&mut meter, &[(Kind::Offscreen, SUSPECT, 240_000, Unit::Pixels, false)]);
}

#[test]
fn overdraw_names_the_stack_and_not_the_background_under_it() {
    let mut meter = with((0..20).map(|_| square(100.0)));
    expect(&mut meter, &[(Kind::Overdraw, SUSPECT, 200_000, Unit::Pixels, false)]);
    let overdraw = 1.0 + 200_032.0 / f64::from(SCREEN.element_product());
    assert!((meter.report().overdraw - overdraw).abs() < 1e-6);
    expect(&mut with((0..6).map(|_| square(2000.0))), &[]);
}

#[test]
fn faults_in_separate_subtrees_are_separate_findings_with_the_costliest_first() {
    let (mut meter, suspect) = planted();
    for (name, x, count) in [("smoke", -300.0, 20), ("fog", 300.0, 40)] {
        let group = meter.scene.add(suspect, Node::group().named(name).at(x, 0.0));
        for _ in 0..count * 10 {
            meter.scene.add(group, square(4.0).at(9000.0, 0.0));
        }
        (0..count).for_each(|_| _ = meter.scene.add(group, square(100.0)));
    }
    let [fog, smoke] = ["/0/level/suspect/fog", "/0/level/suspect/smoke"];
    let expected = [
        (Kind::Overdraw, fog, 400_000, Unit::Pixels, false),
        (Kind::Overdraw, smoke, 200_000, Unit::Pixels, false),
        (Kind::Offscreen, fog, 400, Unit::Quads, true),
        (Kind::Offscreen, smoke, 200, Unit::Quads, true),
    ];
    expect(&mut meter, &expected);
}

#[test]
fn numbers_that_overflow_and_a_viewport_with_no_area_give_a_finite_report() {
    let mut meter = with([square(1e30).with_scale([1e30; 2]), square(1e30).with_rotation(1.0)]);
    assert!(meter.report().overdraw.is_finite());
    meter.camera.set_viewport(Rect::new(0.0, 0.0, 0.0, 0.0));
    let report = meter.report();
    assert!(report.overdraw == 0.0 && report.draws.is_empty());
}

#[test]
fn what_is_animated_is_not_absorbed_and_a_fade_is_no_fault() {
    let kinds = [
        (Kind::Offscreen, square(4.0).at(9000.0, 0.0), 1.0),
        (Kind::LayoutNodes, Node::group(), 1.0),
        (Kind::InvisibleSprite, square(4.0), 0.0),
    ];
    for (kind, node, opacity) in kinds {
        let (mut meter, suspect) = planted();
        let nodes = Vec::from_iter((0..300).map(|_| meter.scene.add(suspect, node.clone())));
        meter.scene.node_mut(suspect).set_opacity(opacity);
        assert!(meter.report().findings[0].absorbed);
        nodes.iter().for_each(|&node| _ = meter.scene.node_mut(node).set_rotation(1.0));
        expect(&mut meter, &[(kind, SUSPECT, 300, Unit::Nodes, false)]);
    }
    let (mut meter, suspect) = planted();
    meter.scene.add(suspect, square(500.0));
    meter.frame();
    meter.scene.node_mut(suspect).set_opacity(0.001);
    expect(&mut meter, &[]);
}

#[test]
fn a_drawable_s_own_colours_and_a_mesh_s_texels_count_too() {
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(Vec2::from);
    let clear = Node::new(Mesh::polygon(corners.map(|it| it * 10.0), Color::TRANSPARENT).unwrap());
    let black = Node::rect([10.0, 10.0], Color::BLACK).with_blend(Blend::Add);
    expect(
        &mut with([clear, black]),
        &[(Kind::InvisibleSprite, SUSPECT, 200, Unit::Pixels, false)],
    );
    let mesh = Mesh::new(
        corners.map(|it| Vertex::new(it * 256.0, it)).to_vec(),
        vec![[0, 1, 2], [0, 2, 3]],
    );
    let findings =
        with([Node::new(mesh.unwrap().with_image(&stencil(|x, _| x == 0)))]).report().findings;
    assert!(matches!(&findings[..], [it] if it.kind == Kind::TransparentArea && it.cost > 63_000));
}

#[test]
fn stacks_on_the_same_pixels_and_separate_splits_are_each_named() {
    let (mut meter, suspect) = planted();
    for (name, count) in [("fog", 45), ("rain", 20)] {
        let group = meter.scene.add(suspect, Node::group().named(name));
        (0..count).for_each(|_| _ = meter.scene.add(group, square(100.0)));
        meter
            .scene
            .add(suspect, square(1.0).named(format!("{name} shade")).with_blend(Blend::Multiply));
    }
    let nodes =
        Vec::from_iter(meter.report().findings.into_iter().map(|it| it.node.replace(SUSPECT, "")));
    assert_eq!(nodes, ["/fog", "/rain", "/fog shade", "/rain shade"]);
}

#[test]
fn no_kind_crowds_out_another() {
    let material = Material::new("dim", DIM);
    let dim = square(1.0).with_material(material.with_parameter("by", 0.5));
    let dims =
        (0..600).map(|at| if at % 2 == 0 { dim.clone() } else { square(1.0) }.at(at as f32, 0.0));
    let findings = with(dims.chain([square(1.0).with_opacity(0.0)])).report().findings;
    assert_eq!(
        Vec::from_iter(findings.iter().map(|it| it.kind)),
        [Kind::RedundantState, Kind::BatchBreak, Kind::InvisibleSprite]
    );
}

#[test]
fn sprites_beside_a_turned_camera_are_not_culled() {
    let mut meter = with((0..200).map(|_| square(4.0).at(600.0, -600.0)));
    meter.camera.set_rotation(45_f32.to_radians()).set_culling(Culling::Both);
    // The turn takes the two healthy sprites off screen too.
    expect(&mut meter, &[(Kind::Offscreen, "/0/level", 202, Unit::Quads, false)]);
}

#[test]
fn a_reported_path_finds_its_own_node_among_namesakes() {
    let (mut meter, suspect) = planted();
    let nodes = ["torch", "torch", "", "2", "a/b", "#0"].map(|name| {
        let material = Material::new("dim", &format!("{DIM} // {}", meter.scene.node_count()));
        let material = material.with_parameter("by", 0.5);
        meter.scene.add(suspect, square(9.0).named(name).with_material(material))
    });
    let report = meter.report();
    let found = Vec::from_iter(report.draws[1..7].iter().map(|it| meter.scene.find(&it.node)));
    assert_eq!(found, nodes.map(Some));
    assert_eq!(report.draws[2].node, "/0/level/suspect/torch#1");
}

#[test]
fn large_hollow_shapes_and_detailed_paths_are_named_and_modest_ones_are_not() {
    let line = Stroke::new(2.0, Color::WHITE);
    let ring = |radius| Node::new(Shape::circle(radius).with_stroke(line));
    let comb = |teeth: u16| {
        let points = (0..teeth)
            .map(|at| [f32::from(at) * 400.0 / f32::from(teeth), f32::from(at % 2) * 300.0]);
        Node::new(Shape::polygon(points).unwrap().with_fill(Color::WHITE))
    };
    expect(&mut with([ring(300.0), comb(20)]), &[]);
    for (nodes, kind) in
        [(vec![ring(350.0); 4], Kind::TransparentArea), (vec![comb(600)], Kind::Overdraw)]
    {
        let findings = with(nodes).report().findings;
        assert!(
            findings.iter().any(|it| it.kind == kind && it.node.starts_with(SUSPECT)),
            "{findings:?}"
        );
    }
}

#[test]
fn what_a_camera_mask_leaves_out_is_clean_and_a_low_resolution_is_an_absorbed_pass() {
    let mut meter = with((0..30).map(|_| square(900.0).with_camera_mask(2)));
    meter.camera.set_mask(1);
    expect(&mut meter, &[]);
    meter.camera.set_zoom(1.01).set_low_resolution(true);
    meter.frame();
    expect(&mut meter, &[(Kind::ExtraPass, "/0", 1, Unit::Passes, true)]);
    assert_eq!(meter.report().draws[1].split, Some(SplitReason::LowResolution));
}

#[test]
fn what_moves_off_screen_is_not_blamed_if_it_carries_a_dot_for_a_minimap() {
    for has_dots in [false, true] {
        let (mut meter, suspect) = planted();
        meter.camera.set_mask(1);
        let enemies = [(); 200].map(|()| meter.scene.add(suspect, square(4.0).at(9000.0, 0.0)));
        for enemy in enemies.into_iter().filter(|_| has_dots) {
            meter.scene.add(enemy, square(4.0).with_camera_mask(2));
        }
        let reports = [(); 3].map(|()| {
            enemies.iter().for_each(|&it| _ = meter.scene.node_mut(it).translate([1.0, 0.0]));
            meter.report()
        });
        let is_blamed = |it: &Finding| it.kind == Kind::Offscreen && !it.absorbed;
        assert_eq!(reports[2].findings.iter().any(is_blamed), !has_dots, "{}", reports[2]);
    }
}
