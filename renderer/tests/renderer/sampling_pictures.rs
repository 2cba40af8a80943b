//! Mirrored, squeezed and much shrunk images, and regions of sheets.

use hitofude::{
    Atlas, Color, Files, Filter, Image, Material, NineSlice, Node, Picture, Sprite, Vec2,
};

use crate::canvas::{
    Canvas, RED, assert_pixel, assert_same, corner_tolerance, has_coarse_corners, image, painted,
    pattern,
};

fn grey(level: u8) -> Color {
    Color::rgb(level, level, level)
}

fn total_red(picture: &Picture) -> f32 {
    picture.rgba().iter().step_by(4).map(|&red| f32::from(red) / 255.0).sum()
}

#[test]
fn a_nearest_sprite_on_pixel_centres_shows_every_texel_however_it_is_turned_or_mirrored() {
    let mut canvas = Canvas::new(16, 16);
    let sprite =
        Sprite::from(image([7, 5], |x, y| pattern(x + 1, y + 1))).with_filter(Filter::Nearest);
    let plain =
        Material::new("plain", "fn material(in: Fragment) -> vec4f { return sample(in, in.uv); }");
    let node = canvas.add(Node::sprite(&sprite).at(8.0, 8.0));
    let mut texels = Vec::from_iter((0..35).map(|at| pattern(at % 7 + 1, at / 7 + 1).to_array()));
    texels.sort_unstable();
    for way in 0..32_u8 {
        let bit = |at: u8| way >> at & 1 == 1;
        canvas
            .scene
            .node_mut(node)
            .set_drawable(sprite.clone().with_flip(bit(0), bit(1)))
            .set_scale([if bit(2) { -1.0 } else { 1.0 }, 1.0])
            .set_rotation(if bit(3) { std::f32::consts::FRAC_PI_2 } else { 0.0 })
            .set_material(bit(4).then(|| plain.clone()));
        let mut shown = canvas.draw().rgba().as_chunks::<4>().0.to_vec();
        shown.retain(|pixel| *pixel != Color::BLACK.to_array());
        shown.sort_unstable();
        assert_eq!(shown, texels, "way {way}");
    }
}

#[test]
fn a_squeezed_nine_slice_keeps_its_border_sharp() {
    let panel = |[width, height]: [u32; 2]| {
        move |x: u32, y: u32| match x.min(width - 1 - x).min(y).min(height - 1 - y) {
            8.. => Color::rgb(40, 80, 160),
            depth => grey([250, 20][depth as usize % 2]),
        }
    };
    for size in [[100, 128], [40, 32], [17, 60]] {
        let mut canvas = Canvas::new(size[0], size[1]);
        let slices = NineSlice::new(&image([128, 128], panel([128, 128])), canvas.size.as_vec2());
        canvas.add(Node::new(slices.with_insets([8.0; 4]).with_anchor([0.0, 0.0])));
        assert_same(&canvas.draw(), &painted(size, panel(size)), 1);
    }
}

#[test]
fn a_sprite_that_is_squeezed_on_one_axis_is_averaged_on_that_axis_alone() {
    let mut canvas = Canvas::new(8, 8);
    let art = image([256, 8], |x, y| grey(if x % 4 == 0 && y % 2 == 0 { 240 } else { 0 }));
    let node = canvas.add(Node::sprite(art));
    for (scale, shift) in [(0.25, 0.0), (0.25, 0.3), (0.125, 0.1), (0.0625, 0.45)] {
        canvas.scene.node_mut(node).set_scale([scale, 1.0]).set_position([4.0 + shift, 4.0]);
        assert_same(&canvas.draw(), &painted([8, 8], |_, y| grey([60, 0][y as usize % 2])), 2);
    }
}

#[test]
fn a_much_shrunk_sprite_keeps_its_brightness_as_it_slides() {
    let mut canvas = Canvas::new(8, 8);
    let node = canvas.add(Node::group());
    // The second size is odd at most of its levels, and the third is cut into pieces.
    for (side, scale) in [(512, 1.0 / 32.0), (495, 1.0 / 45.0), (2500, 1.0 / 200.0)] {
        let lattice = image([side; 2], |x, y| grey(if x % 16 < 4 || y % 16 < 4 { 255 } else { 0 }));
        canvas.scene.node_mut(node).set_drawable(Sprite::from(lattice)).set_scale([scale; 2]);
        for step in 0..8_u8 {
            canvas.scene.node_mut(node).set_position([4.0 + f32::from(step) / 8.0; 2]);
            assert_same(&canvas.draw(), &painted([8, 8], |_, _| grey(112)), 9);
        }
    }
}

#[test]
fn trimming_loses_nothing_of_a_shrunk_sprite() {
    let mut canvas = Canvas::new(24, 24);
    let dot = image([512, 400], |x, y| {
        if (200..240).contains(&x) && (150..190).contains(&y) { RED } else { Color::TRANSPARENT }
    });
    // A material's quad covers the whole image.
    let whole = Material::new("whole", "fn material(in: Fragment) -> vec4f { return in.color; }");
    let node = canvas.add(Node::sprite(dot));
    for (step, scale) in [[0.3, 0.3], [0.1, 0.1], [0.031, 0.031], [0.04, 0.3]]
        .into_iter()
        .cycle()
        .take(12)
        .enumerate()
    {
        let position =
            Vec2::new(12.0, 12.0) + Vec2::new(36.0, 30.0) * Vec2::from(scale) + step as f32 / 12.0;
        canvas.scene.node_mut(node).set_scale(scale).set_position(position).set_material(None);
        let trimmed = canvas.draw();
        canvas.scene.node_mut(node).set_material(whole.clone());
        assert_same(&trimmed, &canvas.draw(), corner_tolerance());
        let share = total_red(&trimmed) / (1600.0 * scale[0] * scale[1]);
        assert!((0.9..1.1).contains(&share), "{share} of its light at {scale:?}");
    }
}

#[test]
fn an_image_a_region_and_an_atlas_frame_give_one_picture_at_any_scale() {
    let art = |x: u32, y: u32| if x < 6 || y > 38 { Color::TRANSPARENT } else { pattern(x, y) };
    let inside = |x: u32, y: u32| (3..64).contains(&x) && (5..50).contains(&y);
    let sheet = painted([70, 56], |x, y| if inside(x, y) { art(x - 3, y - 5) } else { RED });
    let folder = tempfile::tempdir().unwrap();
    sheet.save_png(folder.path().join("sheet.png")).unwrap();
    let files = Files::new()
        .with_bytes("sheet.png", std::fs::read(folder.path().join("sheet.png")).unwrap())
        .with_bytes("sheet.atlas", &b"sheet.png\nsize: 70, 56\nart\nbounds: 3, 5, 61, 45\n"[..]);
    let sprites = [
        Sprite::from(image([61, 45], art)),
        Sprite::from(Image::load_from(&files, "sheet.png").unwrap()).with_region(3, 5, 61, 45),
        Sprite::from(Atlas::load_from(&files, "sheet.atlas").unwrap().frame("art").unwrap()),
    ];
    let mut canvas = Canvas::new(80, 80);
    // Between coarse corners, a turned edge may take in another pixel once its quad has been trimmed.
    let turn = if has_coarse_corners() { 0.0 } else { 0.2 };
    let node = canvas.add(Node::group().at(40.3, 39.6).with_rotation(turn));
    for scale in [[2.3; 2], [1.0; 2], [0.7; 2], [0.5; 2], [0.19; 2], [0.06; 2], [0.2, 0.9]] {
        let [own, others @ ..] = sprites.clone().map(|sprite| {
            canvas.scene.node_mut(node).set_drawable(sprite).set_scale(scale);
            canvas.draw()
        });
        assert!(total_red(&own) > 0.0);
        others.iter().for_each(|other| assert_same(other, &own, corner_tolerance()));
    }
}

#[test]
fn a_shrunk_mask_is_averaged_like_a_sprite() {
    let mut canvas = Canvas::new(4, 4);
    let grille =
        image([128, 128], |x, _| Color::WHITE.with_alpha(if x % 16 < 4 { 255 } else { 0 }));
    let mask = Sprite::from(grille).with_size([8.0, 8.0]);
    canvas.add(Node::rect([8.0, 8.0], Color::WHITE).at(2.2, 2.0).with_mask(mask));
    assert_same(&canvas.draw(), &painted([4, 4], |_, _| grey(64)), 2);
}

#[test]
fn light_with_no_alpha_is_drawn() {
    let mut canvas = Canvas::new(8, 1);
    let texels = (0..8).flat_map(|x| if x == 6 { [200, 0, 0, 0] } else { [0; 4] }).collect();
    canvas.add(
        Node::sprite(Image::from_premultiplied_rgba("glow", [8, 1], texels).unwrap()).at(4.0, 0.5),
    );
    assert_pixel(&canvas.draw(), [6, 0], Color::rgb(200, 0, 0), 0);
}

#[test]
fn the_cheaper_shaders_draw_what_the_fullest_one_does() {
    let (mut rng, art) = (fastrand::Rng::with_seed(2), image([40, 30], pattern));
    for round in 0..40 {
        // Half of these are near where an image starts to count as shrunk, or as squeezed.
        let mut scale = || [0.7 + 0.5 * rng.f32(), 0.2 + 2.0 * rng.f32(), 1.0, 1.0][rng.usize(..4)];
        let (zoom, even, uneven, size) =
            (scale(), scale(), scale(), Vec2::new(40.0 * scale(), 30.0));
        let [lean, full] = [false, true].map(|needs_all| {
            let mut canvas = Canvas::new(48, 48);
            canvas.camera.set_zoom(zoom).set_rotation(0.1 * round as f32);
            let parent = canvas.add(Node::group());
            canvas.scene.add(
                parent,
                Node::sprite(Sprite::new(&art).with_size(size)).with_rotation(round as f32 % 3.0),
            );
            if needs_all {
                canvas.add(Node::sprite(&art).at(0.0, 9000.0).with_scale([0.01, 0.1]));
            }
            // A node that changes after it was drawn gets a matrix of its own.
            canvas.draw();
            canvas
                .scene
                .node_mut(parent)
                .set_position([24.0, 24.0])
                .set_scale([even, even * uneven]);
            canvas.draw()
        });
        assert_same(&lean, &full, 1);
    }
}
