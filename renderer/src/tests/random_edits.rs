//! After any edits, what is drawn equals the naive model's answer and a fresh rebuild's.
//!
//! `HITOFUDE_SEEDS=1000..1100` runs other seeds.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec4};
use hitofude_scene::{Camera, Color, Culling, Drawable, Picture, Rect, Scene};

use super::editor::{Editor, TreeShape};
use super::model::{ROUNDING, WorldQuad};
use super::painter;
use super::software_gpu::{Drawn, SoftwareGpu};
use crate::{FrameStats, PassInfo, Renderer, View};

pub(super) const SCREEN: UVec2 = UVec2::new(96, 64);

pub(super) const BUSHY: TreeShape =
    TreeShape { nodes: 60, chain: 0.2, crowd: 0.2, spread: 60.0, sweeps: 0.05, compounds: 0.3 };
const DEEP: TreeShape =
    TreeShape { nodes: 400, chain: 0.99, crowd: 0.0, spread: 60.0, sweeps: 0.05, compounds: 0.05 };
pub(super) const WIDE: TreeShape =
    TreeShape { nodes: 1500, chain: 0.3, crowd: 0.6, spread: 300.0, sweeps: 0.05, compounds: 0.03 };
/// Long rows of siblings, which are all edited together.
const LONG_ROWS: TreeShape = TreeShape { sweeps: 0.9, ..BUSHY };
/// Enough for many groups of pages.
const VAST: TreeShape = TreeShape {
    nodes: 25_000,
    chain: 0.3,
    crowd: 0.7,
    spread: 70.0,
    sweeps: 0.05,
    compounds: 0.005,
};

pub(super) fn seeds(count: u64) -> Range<u64> {
    std::env::var("HITOFUDE_SEEDS").map_or(0..count, |range| {
        let (start, end) = range.split_once("..").expect("HITOFUDE_SEEDS is START..END");
        start.parse().unwrap()..end.parse().unwrap()
    })
}

/// Calls `check` after each frame's edits. In a calm stretch only a few nodes move, so the others
/// are demoted. The edits after it promote them again.
pub(super) fn play(editor: &mut Editor, frames: u32, mut check: impl FnMut(&mut Editor, u32)) {
    if editor.shape.sweeps > 0.5 {
        (0..3).for_each(|_| editor.add_row_of_leaves());
    }
    let movers = [editor.pick(), editor.pick()];
    for frame in 0..frames {
        if (100..700).contains(&(frame % 800)) {
            movers.iter().for_each(|&id| editor.nudge(id));
            if editor.chance(0.1) {
                editor.move_camera();
            }
        } else if frame > 0 {
            if editor.chance(editor.shape.sweeps) {
                editor.sweep();
            }
            let most = [0, 1, 3, 10, 60][editor.rng.usize(..5)];
            (0..editor.rng.u32(..=most)).for_each(|_| editor.edit());
            if editor.chance(0.15) {
                editor.edit_children();
            }
            if editor.chance(0.1) {
                editor.refill();
            }
        }
        if editor.chance(0.5) {
            editor.advance();
        }
        editor.copy_tile_layers();
        check(editor, frame);
    }
}

fn rounding_slack(quad: &WorldQuad) -> f32 {
    1e-3 + quad.magnitude * ROUNDING
}

fn assert_same_quad(drawn: &WorldQuad, expected: &WorldQuad, context: &str) {
    let slack = rounding_slack(expected);
    let near =
        |a: &[Vec2], b: &[Vec2], slack| a.iter().zip(b).all(|(a, b)| a.abs_diff_eq(*b, slack));
    let same = near(&drawn.corners, &expected.corners, slack + expected.glyph_slack)
        && drawn
            .colored(Vec4::ONE)
            .abs_diff_eq(expected.colored(Vec4::ONE), 1.6 / 255.0 * expected.saturation.max(1.0))
        && drawn.flash.abs_diff_eq(expected.flash, 0.6 / 255.0)
        && (drawn.saturation - expected.saturation).abs() < 1e-4 * expected.saturation.max(1.0)
        && (&drawn.image, drawn.filter, drawn.blend, drawn.dimming)
            == (&expected.image, expected.filter, expected.blend, expected.dimming)
        && (drawn.is_triangle, drawn.edges, drawn.is_padded, drawn.row)
            == (expected.is_triangle, expected.edges, expected.is_padded, expected.row)
        && drawn.clips.len() == expected.clips.len()
        && drawn.clips.iter().zip(&expected.clips).all(|(a, b)| near(&a.0, &b.0, slack + 2e-3));
    assert!(same, "{context}: drew {drawn:?}\nexpected {expected:?}");
}

fn is_in_view(quad: &WorldQuad, camera: &Camera) -> bool {
    let (bounds, view) = (Rect::around(quad.corners), camera.world_bounds());
    (bounds.min.cmplt(view.max) & bounds.max.cmpgt(view.min)).all()
}

/// Whether a glyph is in view at whatever size it is rasterised. Text out of view may have no quads,
/// even for a camera that culls nothing.
fn is_well_in_view(glyph: &WorldQuad, camera: &Camera) -> bool {
    let Rect { min, max } = camera.world_bounds();
    let margin = glyph.glyph_slack + rounding_slack(glyph);
    Rect { min: min + margin, max: max - margin }.contains(Rect::around(glyph.corners).center())
}

/// Whether some point of a grid over the quad is both in view and inside all its clips.
fn shows_through_clips(quad: &WorldQuad, camera: &Camera) -> bool {
    let [a, b, c, d] = quad.corners;
    let shares = (0..49_u8).map(|at| Vec2::new(f32::from(at % 7), f32::from(at / 7)) / 6.0);
    let mut points = shares.map(|it| a.lerp(b, it.x).lerp(c.lerp(d, it.x), it.y));
    let is_inside = |point: Vec2, &([start, right, down], _): &([Vec2; 3], f32)| {
        let (across, down, point) = (right - start, down - start, point - start);
        let shares =
            Vec2::new(point.perp_dot(down), across.perp_dot(point)) / across.perp_dot(down);
        across.perp_dot(down).abs() > 1e-2 && Rect::new(0.0, 0.0, 1.0, 1.0).contains(shares)
    };
    quad.clips.is_empty()
        || points.any(|it| {
            camera.world_bounds().contains(it) && quad.clips.iter().all(|clip| is_inside(it, clip))
        })
}

/// Draws through `camera`. It must draw the model's quads in order, and may leave out only those that
/// it does not see.
fn check_camera(
    gpu: &mut SoftwareGpu,
    scene: &mut Scene,
    camera: &Camera,
    expected: &[WorldQuad],
    context: &str,
) {
    let mut drawn = gpu.draw(scene, camera).into_iter().peekable();
    for expected in expected {
        match drawn.next_if(|it| it.source == expected.source) {
            Some(it) => {
                assert_same_quad(&gpu.in_world(it, expected.image.as_ref()), expected, context)
            }
            None if expected.glyph_slack > 0.0 && !is_well_in_view(expected, camera) => {}
            None => {
                let may_cull = rounding_slack(expected) > 1.0
                    || !is_in_view(expected, camera)
                    || !shows_through_clips(expected, camera);
                assert!(
                    may_cull && camera.culling() != Culling::None,
                    "{context}: culled {expected:?} from {:?}",
                    camera.world_bounds()
                );
            }
        }
    }
    assert!(drawn.next().is_none(), "{context}: a quad is out of order, or should not exist");
}

fn check_quads(shape: TreeShape, seed_count: u64, frames: u32) {
    let mut quads_checked = 0;
    for seed in seeds(seed_count) {
        let mut gpu = SoftwareGpu::new(seed % 4 < 2);
        play(&mut Editor::new(seed, shape, SCREEN.as_vec2()), frames, |editor, frame| {
            let context = format!("seed {seed}, frame {frame}");
            let Editor { scene, model, cameras: [main, second], .. } = editor;
            let marks = [0, 0, 1, 70][frame as usize / 3 % 4];
            for mark in 0..marks {
                scene.debug().circle([frame as f32, mark as f32], 3.0, Color::WHITE);
            }
            check_camera(&mut gpu, scene, main, &model.flatten(main), &context);
            let places =
                (0..marks * (main.mask() & 1)).map(|mark| Vec2::new(frame as f32, mark as f32));
            assert!(gpu.marks.iter().map(|row| row.place).eq(places), "{context}");
            gpu.debug_validate(scene);
            if seed % 2 == 1 || frame % 16 == 0 {
                let context = format!("{context}, second camera");
                check_camera(&mut gpu, scene, second, &model.flatten(second), &context);
            }
            // While a camera that sees everything takes turns, no emitter is held back.
            let everything =
                Camera::new(Vec2::ONE).with_center(main.view_center()).with_culling(Culling::None);
            let expected = model.flatten(&everything);
            if seed % 2 == 0 || frame % 4 == 0 {
                check_camera(&mut gpu, scene, &everything, &expected, &context);
                quads_checked += expected.len();
            }

            if frame % 10 == 9 {
                let (mut fresh, mut scene) = (SoftwareGpu::new(false), model.rebuild());
                let mut rebuilt: Vec<Drawn> = fresh.draw(&mut scene, &everything);
                fresh.debug_validate(&scene);
                // Large text out of view has no quads.
                let mut expected = expected;
                if rebuilt.len() < expected.len() {
                    let drawable = |it: &Drawn| scene.node(it.source.0).unwrap().drawable();
                    rebuilt.retain(|it| !matches!(drawable(it), Some(Drawable::Text(_))));
                    expected.retain(|it| it.glyph_slack == 0.0);
                }
                assert_eq!(rebuilt.len(), expected.len(), "{context}, rebuilt");
                for (drawn, expected) in rebuilt.into_iter().zip(&expected) {
                    assert_same_quad(
                        &fresh.in_world(drawn, expected.image.as_ref()),
                        expected,
                        &context,
                    );
                }
            }
        });
    }
    let possible = seeds(seed_count).count() * frames as usize * shape.nodes;
    assert!(
        quads_checked > possible / 30,
        "the edits left too little to check: {quads_checked} quads"
    );
}

#[test]
fn quads_match_the_model_in_small_trees() {
    check_quads(BUSHY, 40, 900);
}

#[test]
fn quads_match_the_model_where_skeletons_form_crowds() {
    check_quads(TreeShape { nodes: 200, compounds: 0.8, ..BUSHY }, 6, 150);
}

#[test]
fn quads_match_the_model_in_deep_trees() {
    check_quads(DEEP, 8, 900);
}

#[test]
fn quads_match_the_model_in_wide_trees() {
    check_quads(WIDE, 6, 900);
}

#[test]
fn quads_match_the_model_when_long_rows_of_siblings_move() {
    check_quads(LONG_ROWS, 24, 60);
}

#[test]
fn quads_match_the_model_in_vast_trees() {
    check_quads(VAST, 2, 90);
}

/// Returns the number of pixels compared.
fn assert_same_picture(drawn: &Picture, expected: &[Option<Vec4>], context: &str) -> usize {
    for (index, (drawn, expected)) in
        drawn.rgba().as_chunks::<4>().0.iter().zip(expected).enumerate()
    {
        // Each translucent layer rounds to 8 bits.
        let close = |expected: Vec4| Vec4::from(drawn.map(f32::from)).abs_diff_eq(expected, 6.0);
        assert!(
            expected.is_none_or(close),
            "{context}: pixel {index} is {drawn:?}, not {expected:?}"
        );
    }
    expected.iter().flatten().count()
}

fn size_of_picture(camera: &Camera) -> UVec2 {
    camera.viewport().size().as_uvec2()
}

/// Prepares a view for each camera, and only then draws any of them.
fn draw_together(
    renderer: &mut Renderer,
    views: &mut [View; 2],
    editor: &mut Editor,
) -> [(Picture, FrameStats); 2] {
    for (view, camera) in views.iter_mut().zip(&editor.cameras) {
        let pass = PassInfo::new(wgpu::TextureFormat::Rgba8Unorm, size_of_picture(camera));
        renderer.prepare(view, &mut editor.scene, camera, &pass).unwrap();
    }
    std::array::from_fn(|at| {
        let texture = renderer.create_texture(size_of_picture(&editor.cameras[at])).unwrap();
        let (mut encoder, mut stats) = (renderer.resources.gpu.encoder(), FrameStats::default());
        let (target, clear) = (texture.create_view(&Default::default()), wgpu::LoadOp::Load);
        crate::gpu::draw_pass(
            &mut encoder,
            &target,
            clear,
            None,
            views[at].draw.as_ref(),
            &mut stats,
        );
        renderer.queue().submit([encoder.finish()]);
        (renderer.read_texture(&texture).unwrap(), stats)
    })
}

#[test]
fn pictures_on_a_real_adapter_match_the_model() {
    let (mut renderer, mut other) = (Renderer::headless().unwrap(), Renderer::headless().unwrap());
    let (mut compared, mut pixels) = (0, 0);
    // The wide tree's edits are scattered, so they go through the patch shader.
    let shapes = [BUSHY, TreeShape { nodes: 6000, spread: 3000.0, ..WIDE }];
    for (seed, shape) in seeds(4).zip(shapes.into_iter().cycle()) {
        let mut views = [View::new(), View::new()];
        play(&mut Editor::new(seed, shape, SCREEN.as_vec2()), 100, |editor, frame| {
            let pictures = match seed / 2 % 2 {
                0 => editor.cameras.each_ref().map(|camera| {
                    let drawn =
                        renderer.capture(&mut editor.scene, camera, size_of_picture(camera));
                    let (picture, stats) = drawn.unwrap();
                    assert!(stats.draw_calls <= 1 + renderer.splits().len() as u64);
                    (picture, stats)
                }),
                _ => draw_together(&mut renderer, &mut views, editor),
            };
            for (at, (camera, (picture, stats))) in editor.cameras.iter().zip(pictures).enumerate()
            {
                let context = format!("seed {seed}, frame {frame}, camera {at}");
                let mut quads = editor.model.flatten(camera);
                quads.retain(|quad| {
                    quad.glyph_slack > 0.0
                        || is_in_view(quad, &camera.clone().with_zoom(camera.zoom() * 0.9))
                });
                let expected = painter::paint(&quads, camera, picture.size());
                assert_eq!(stats.render_passes, 1);
                compared += assert_same_picture(&picture, &expected, &context);
                pixels += expected.len();
                if at == 0 {
                    let (rebuilt, _) =
                        other.capture(&mut editor.model.rebuild(), camera, SCREEN).unwrap();
                    assert_same_picture(&rebuilt, &expected, &format!("{context}, rebuilt"));
                }
            }
        });
    }
    assert!(compared > pixels / 3);
}
