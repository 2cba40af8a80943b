//! After any edits, what is drawn equals the naive model's answer and a fresh rebuild's.
//!
//! `HITOFUDE_SEEDS=1000..1100` runs other seeds.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec4};
use hitofude_scene::{Camera, Culling, Picture, Rect};

use super::editor::{Editor, Shape};
use super::model::Flat;
use super::painter;
use super::software_gpu::SoftwareGpu;
use crate::Renderer;
use crate::batch::DrawList;

const SCREEN: UVec2 = UVec2::new(96, 64);

const BUSHY: Shape =
    Shape { nodes: 60, chain: 0.2, crowd: 0.2, spread: 60.0, sweeps: 0.05, compounds: 0.3 };
const DEEP: Shape =
    Shape { nodes: 400, chain: 0.99, crowd: 0.0, spread: 60.0, sweeps: 0.05, compounds: 0.05 };
const WIDE: Shape =
    Shape { nodes: 1500, chain: 0.3, crowd: 0.6, spread: 300.0, sweeps: 0.05, compounds: 0.03 };
/// Long rows of siblings, which are all edited together.
const RANKED: Shape = Shape { sweeps: 0.9, ..BUSHY };
/// Enough for many chapters.
const VAST: Shape =
    Shape { nodes: 25_000, chain: 0.3, crowd: 0.7, spread: 70.0, sweeps: 0.05, compounds: 0.005 };

fn seeds(count: u64) -> Range<u64> {
    std::env::var("HITOFUDE_SEEDS").map_or(0..count, |range| {
        let (start, end) = range.split_once("..").expect("HITOFUDE_SEEDS is START..END");
        start.parse().unwrap()..end.parse().unwrap()
    })
}

/// Calls `check` after each frame's edits. In a calm stretch only a few nodes move, so the others
/// settle; the edits after it wake them again.
fn play(editor: &mut Editor, frames: u32, mut check: impl FnMut(&mut Editor, u32)) {
    if editor.shape.sweeps > 0.5 {
        (0..3).for_each(|_| editor.add_rank());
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
                editor.stir();
            }
            if editor.chance(0.1) {
                editor.refill();
            }
        }
        if editor.chance(0.5) {
            editor.advance();
        }
        check(editor, frame);
    }
}

fn assert_same_quad(drawn: &Flat, expected: &Flat, context: &str) {
    let slack = 1e-3 + expected.magnitude * 2e-5;
    let near =
        |a: &[Vec2], b: &[Vec2], slack| a.iter().zip(b).all(|(a, b)| a.abs_diff_eq(*b, slack));
    let same = near(&drawn.corners, &expected.corners, slack + expected.leeway)
        && drawn.color.abs_diff_eq(expected.color, 1.1 / 255.0)
        && (&drawn.image, drawn.blend, drawn.is_triangle)
            == (&expected.image, expected.blend, expected.is_triangle)
        && drawn.windows.len() == expected.windows.len()
        && drawn.windows.iter().zip(&expected.windows).all(|(a, b)| near(&a.0, &b.0, slack + 2e-3));
    assert!(same, "{context}: drew {drawn:?}\nexpected {expected:?}");
}

fn is_in_view(flat: &Flat, camera: &Camera) -> bool {
    let corners = flat.corners.map(|min| Rect { min, max: min });
    !corners.into_iter().reduce(Rect::union).unwrap().intersection(camera.world_bounds()).is_empty()
}

fn check_quads(shape: Shape, seed_count: u64, frames: u32) {
    let mut quads_checked = 0;
    for seed in seeds(seed_count) {
        let mut gpu = SoftwareGpu::new();
        let (mut whole, mut culled) = (DrawList::default(), DrawList::default());
        let mut everything = Camera::new(Vec2::ONE);
        everything.set_culling(Culling::None);
        play(&mut Editor::new(seed, shape, SCREEN.as_vec2()), frames, |editor, frame| {
            let context = format!("seed {seed}, frame {frame}");
            let expected = editor.model.flatten();
            gpu.update(&mut editor.scene);
            let in_view = gpu.list(&mut culled, &editor.camera);
            let all = gpu.list(&mut whole, &everything);
            assert_eq!(all.len(), expected.len(), "{context}");
            let mut in_view = in_view.into_iter().peekable();
            for (&id, expected) in all.iter().zip(&expected) {
                assert_same_quad(&gpu.flatten(id, expected.image.as_ref()), expected, &context);
                let kept = in_view.next_if_eq(&id).is_some();
                assert!(
                    kept || expected.leeway > 0.0 || !is_in_view(expected, &editor.camera),
                    "{context}: culled {expected:?} from {:?}",
                    editor.camera.world_bounds()
                );
            }
            assert_eq!(in_view.next(), None, "{context}: culling changed the order");
            quads_checked += all.len();

            if frame % 10 == 9 {
                let mut fresh = SoftwareGpu::new();
                fresh.update(&mut editor.model.rebuild());
                let rebuilt = fresh.list(&mut DrawList::default(), &everything);
                assert_eq!(rebuilt.len(), all.len(), "{context}, rebuilt");
                for (id, expected) in rebuilt.into_iter().zip(&expected) {
                    assert_same_quad(
                        &fresh.flatten(id, expected.image.as_ref()),
                        expected,
                        &context,
                    );
                }
            }
        });
    }
    let possible = seeds(seed_count).count() * frames as usize * shape.nodes;
    assert!(
        quads_checked > possible / 20,
        "the edits left too little to check: {quads_checked} quads"
    );
}

#[test]
fn quads_match_the_model_in_small_trees() {
    check_quads(BUSHY, 40, 900);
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
fn quads_match_the_model_when_whole_ranks_move() {
    check_quads(RANKED, 24, 60);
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

#[test]
fn pictures_on_a_real_adapter_match_the_model() {
    let (mut renderer, mut second) = (Renderer::headless().unwrap(), Renderer::headless().unwrap());
    let (mut compared, mut pictures) = (0, 0);
    // The wide tree's edits are scattered, so they go through the patch shader.
    for (seed, shape) in
        seeds(4).zip([BUSHY, Shape { nodes: 6000, spread: 3000.0, ..WIDE }].into_iter().cycle())
    {
        play(&mut Editor::new(seed, shape, SCREEN.as_vec2()), 100, |editor, frame| {
            let context = format!("seed {seed}, frame {frame}");
            let flats: Vec<_> = editor
                .model
                .flatten()
                .into_iter()
                .filter(|flat| flat.leeway > 0.0 || is_in_view(flat, &editor.camera))
                .collect();
            let expected = painter::paint(&flats, &editor.camera, SCREEN);
            let (drawn, stats) =
                renderer.capture(&mut editor.scene, &editor.camera, SCREEN).unwrap();
            assert!(
                stats.draw_calls <= 1 + renderer.splits().len() as u64 && stats.render_passes == 1
            );
            compared += assert_same_picture(&drawn, &expected, &context);
            let (rebuilt, _) =
                second.capture(&mut editor.model.rebuild(), &editor.camera, SCREEN).unwrap();
            assert_same_picture(&rebuilt, &expected, &format!("{context}, rebuilt"));
            pictures += 1;
        });
    }
    assert!(compared > pictures * SCREEN.element_product() as usize / 3);
}
