//! After any edits of a scene with layers and backdrops, the pictures that a camera has kept equal new ones.

use hitofude_scene::sync::SceneView;
use hitofude_scene::{Camera, Effect, Picture};

use super::editor::{Editor, TreeShape};
use super::random_edits::{BUSHY, SCREEN, WIDE, play, seeds};
use crate::Renderer;

/// Every picture and every label has come to rest after this many idle frames.
const IDLE_FRAMES: u32 = 10;

fn draw(renderer: &mut Renderer, editor: &mut Editor, at: usize) -> (Picture, u64) {
    let camera: &Camera = &editor.cameras[at];
    let (picture, stats) =
        renderer.capture(&mut editor.scene, camera, camera.viewport().size().as_uvec2()).unwrap();
    let scene = SceneView::new(&editor.scene);
    let state = renderer.scenes.get(scene).unwrap();
    state.retained.debug_validate(scene);
    state.page_bounds.debug_validate(state.retained.parts());
    (picture, stats.layers_drawn)
}

#[test]
fn kept_pictures_match_those_of_a_rebuilt_scene() {
    let (mut renderer, mut fresh) = (Renderer::headless().unwrap(), Renderer::headless().unwrap());
    let (mut drawn, mut shown_again) = (0, 0);
    let shapes = [BUSHY, BUSHY, TreeShape { nodes: 600, ..WIDE }];
    for (seed, shape) in seeds(6).zip(shapes.into_iter().cycle()) {
        let mut editor = Editor::new(seed, shape, SCREEN.as_vec2());
        (0..shape.nodes / 4).for_each(|_| editor.change_pictures());
        editor.cameras[1].set_effects([Effect::blur(1.5)]);
        play(&mut editor, 130, |editor, frame| {
            if frame < 100 && editor.chance(0.5) {
                editor.change_pictures();
            }
            let at = usize::from(frame % 8 >= 6);
            drawn += draw(&mut renderer, editor, at).1;
            if frame % 4 != 3 {
                return;
            }
            let settled: u64 = (0..IDLE_FRAMES).map(|_| draw(&mut renderer, editor, at).1).sum();
            let (picture, idle) = draw(&mut renderer, editor, at);
            let (expected, stats) = fresh
                .capture(&mut editor.model.rebuild(), &editor.cameras[at], picture.size())
                .unwrap();
            shown_again += stats.layers_drawn.saturating_sub(settled);
            // Glyphs may have been rasterised for another size, and a pixel on an edge may fall either way.
            let pixels = picture.rgba().chunks(4).zip(expected.rgba().chunks(4));
            let wrong =
                pixels.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 8)).count();
            let context = format!("seed {seed}, frame {frame}");
            assert!(wrong < picture.rgba().len() / 4 / 100, "{context}: {wrong} pixels differ");
            assert_eq!(idle, 0, "{context}");
        });
    }
    assert!(
        drawn > 500 && shown_again > 100,
        "only {drawn} were drawn, and {shown_again} shown again"
    );
}
