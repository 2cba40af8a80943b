//! The GPU draws the particles that the scene says there are.

use hitofude::{Burst, Color, Emitter, Image, Node, Orbit, Spread, Sprite, Vec2};
use hitofude_scene::sync::{self, PrimitiveSink, TexturedRect, Triangle};

use crate::canvas::{Canvas, assert_same, image};

/// Each particle as a sprite on a canvas, and the matrix of its emitter.
struct Sprites<'a>(&'a mut Canvas, hitofude::glam::Affine2);

impl PrimitiveSink for Sprites<'_> {
    fn rect(&mut self, rect: TexturedRect<'_>) {
        let (scale, angle, position) =
            (self.1 * rect.transform.unwrap()).to_scale_angle_translation();
        let straight = (rect.color.truncate() / rect.color.w.max(1e-6) * 255.0).round();
        let tint = Color::rgb(straight.x as u8, straight.y as u8, straight.z as u8);
        let sprite = Node::new(Sprite::new(rect.image.unwrap()).with_size(scale));
        let sprite = sprite.with_position(position).with_rotation(angle).with_tint(tint);
        self.0.add(sprite.with_opacity(rect.color.w));
    }

    fn triangle(&mut self, _: Triangle<'_>) {
        panic!("a particle is a rectangle");
    }
}

/// A soft spot off the middle, so that the image is trimmed and shows how it is turned.
fn spot(x: f32, color: Color) -> Image {
    image([16, 16], |across, down| {
        let distance = Vec2::new(across as f32 - x, down as f32 - 7.0).length();
        color.with_alpha((255.0 - distance * 55.0) as u8)
    })
}

#[test]
fn every_setting_gives_the_same_particles_on_the_gpu_as_in_the_scene() {
    let changes: [fn(&mut Emitter); 6] = [
        |it| (it.gravity, it.area, it.aligned) = (Vec2::new(9.0, 40.0), Vec2::new(20.0, 5.0), true),
        |it| (it.radial, it.tangential) = (Spread::new(20.0, 9.0), Spread::new(30.0, 30.0)),
        |it| it.orbit = Some(Orbit::new(Spread::new(30.0, 9.0), Spread::new(2.0, 1.0))),
        |it| {
            let mut orbit = Orbit::new(50.0, -3.0);
            orbit.end_radius = Some(Spread::new(9.0, 9.0));
            (it.orbit, it.trails, it.end_size) = (Some(orbit), false, None);
        },
        |it| {
            (it.random_frame, it.capacity) = (true, 25);
            it.bursts = vec![Burst::new(0.1, 9).with_every(0.3)];
        },
        |it| {
            it.size_curve = vec![(0.2, 0.5), (0.5, 1.5), (0.9, 1.0)];
            it.color_curve = vec![(0.0, Color::rgb(255, 90, 0)), (0.7, Color::WHITE)];
        },
    ];
    for (seed, change) in (0..).zip(changes) {
        let mut emitter = Emitter::default();
        emitter.frames = vec![spot(5.0, Color::WHITE), spot(10.0, Color::rgb(90, 255, 200))];
        (emitter.seed, emitter.rate, emitter.life) = (seed, 30.0, Spread::new(0.9, 0.3));
        (emitter.start_size, emitter.end_size) = (Spread::new(20.0, 9.0), Some(9.0.into()));
        (emitter.start_spin, emitter.end_spin) = (Spread::new(0.0, 3.0), 2.0.into());
        emitter.start_color.variance = [0.5, 0.5, 0.5, 0.0].into();
        change(&mut emitter);
        let mut canvas = Canvas::new(160, 128);
        let node = canvas.add(Node::new(emitter).at(50.0, 60.0));
        for round in 0..4_u8 {
            for step in 0..30_u8 {
                if round % 2 == 1 {
                    let turn = f32::from(round * 30 + step) / 20.0;
                    canvas.scene.node_mut(node).translate([1.0, 0.1]).set_rotation(turn);
                }
                canvas.scene.advance(0.021);
                (step % 7 == 0).then(|| canvas.draw());
            }
            let (mut expected, emitter) = (Canvas::new(160, 128), canvas.scene.node(node).unwrap());
            let mut sink = Sprites(&mut expected, emitter.world_matrix());
            sync::primitives(emitter.drawable().unwrap(), &mut Default::default(), 1.0, &mut sink);
            assert_same(&canvas.draw(), &expected.draw(), 5);
            assert!(expected.stats.quads_drawn > 9 && canvas.stats.draw_calls == 1);
        }
    }
}
