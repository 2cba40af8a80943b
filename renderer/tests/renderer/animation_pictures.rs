//! Looping sprites, whose frame the GPU chooses.

use hitofude::motion::Animation;
use hitofude::{Blend, Color, Filter, Material, Node, Scene, Sprite};

use crate::canvas::{Canvas, assert_same, image, pattern};

/// Frames of several sizes: a trimmed one, regions, and a region that lies in two pieces of its sheet.
fn frames() -> Vec<(Sprite, f32)> {
    let sheet = image([2100, 24], pattern);
    let inset =
        |x, y| if (5..14).contains(&x) && y > 8 { pattern(x, y) } else { Color::TRANSPARENT };
    vec![
        (Sprite::from(image([20, 20], inset)), 0.1),
        (Sprite::new(&sheet).with_region(3, 2, 16, 12), 0.05),
        (Sprite::new(&sheet).with_region(2030, 0, 24, 24), 0.15),
        (Sprite::from(image([8, 30], pattern)), 0.0),
        (Sprite::from(image([12, 6], pattern)), 0.1),
    ]
}

#[test]
fn a_loop_looks_like_a_still_sprite_with_its_present_frame() {
    let walk = Animation::timed(frames());
    let sprite = || walk.frames()[0].0.clone();
    let swap =
        Material::new("swap", "fn material(in: Fragment) -> vec4f { return in.color.bgra; }");
    let plain = vec![
        Node::sprite(sprite()),
        Node::sprite(sprite().with_flip(true, false)).with_blend(Blend::Add),
    ];
    let varied = vec![
        Node::sprite(sprite().with_anchor([0.5, 1.0]))
            .with_rotation(0.6)
            .with_tint(Color::rgb(255, 90, 0)),
        Node::sprite(sprite().with_filter(Filter::Nearest).with_size([40.0, 40.0])),
        Node::sprite(sprite()).with_scale([0.4, 0.4]),
        Node::sprite(sprite()).with_material(swap),
    ];
    for nodes in [plain, varied] {
        let (mut canvas, mut still) = (Canvas::new(256, 64), Canvas::new(256, 64));
        // The clock needs both its words by then.
        canvas.scene.advance(90_000.0);
        let mut ids = Vec::new();
        for (at, node) in (0_u8..).zip(nodes) {
            let id = *ids.push_mut(canvas.add(node.at(f32::from(32 + 56 * at), 36.0)));
            canvas.scene.loop_animation(id, &walk);
            canvas.scene.advance(0.07);
        }
        canvas.draw();
        for _ in 0..14 {
            canvas.scene.advance(1.0 / 30.0);
            still.scene = Scene::new();
            ids.iter().for_each(|&id| _ = still.add(canvas.scene.node(id).unwrap().to_node()));
            assert_same(&canvas.draw(), &still.draw(), 1);
            assert_eq!(canvas.stats.quads_uploaded, 0);
        }
    }
}

#[test]
fn a_render_texture_follows_a_loop_and_rests_between_its_frames() {
    let colors = [Color::WHITE, Color::rgb(255, 0, 0)];
    let frames = colors.map(|color| image([8, 8], |_, _| color));
    let (mut canvas, mut inner) = (Canvas::new(4, 4), Scene::new());
    let lamp = inner.add(inner.root(), Node::sprite(&frames[0]));
    inner.loop_animation(lamp, &Animation::new(&frames, 1.0));
    let texture = canvas.scene.add_render_texture("lamp", [4, 4], inner).unwrap();
    canvas.add(Node::sprite(&texture).at(2.0, 2.0));
    for (frame, passes) in [(0, 2), (0, 1), (1, 2), (1, 1), (0, 2)] {
        canvas.scene.advance(0.45);
        assert_eq!(canvas.draw().pixel(1, 1), Some(colors[frame]));
        assert_eq!(canvas.stats.render_passes, passes);
    }
}

#[test]
fn a_swapped_image_is_drawn_as_a_new_sprite_would_draw_it() {
    // Each has other clear margins, and the first has none.
    let images = [0, 3, 7, 11].map(|margin| {
        let is_solid = move |x, y| x >= margin && y < 24 - margin / 2;
        image([32, 24], |x, y| if is_solid(x, y) { pattern(x, y) } else { Color::TRANSPARENT })
    });
    for (scale, filter) in [(1.0, Filter::Linear), (0.3, Filter::Linear), (2.0, Filter::Nearest)] {
        let node = |at: usize| {
            let sprite = Sprite::new(&images[at]).with_flip(true, false).with_filter(filter);
            Node::new(sprite).at(40.0, 30.0).with_scale([scale; 2])
        };
        let mut canvas = Canvas::new(80, 60);
        let id = canvas.add(node(3));
        canvas.draw();
        for at in [1, 0, 3, 2] {
            canvas.scene.node_mut(id).set_image(&images[at]);
            let mut fresh = Canvas::new(80, 60);
            fresh.add(node(at));
            assert_same(&canvas.draw(), &fresh.draw(), 1);
        }
        assert_eq!(canvas.stats.quads_uploaded, 0);
    }
}
