//! Sand that pours from the pointer, in an image whose pixels change, behind a loading bar.

use std::time::Duration;

use hitofude::window::Window;
use hitofude::{Color, EditableImage, Filter, Image, Node, Scene, Sprite, Vec2};

const WIDTH: usize = 160;
const HEIGHT: usize = 90;
const CLEAR: [u8; 4] = [0; 4];

/// Moves each grain down, or down and to one side.
fn fall(grains: &mut [[u8; 4]], step: usize) {
    for at in (0..WIDTH * (HEIGHT - 1)).rev() {
        let (x, below) = (at % WIDTH, at - at % WIDTH + WIDTH);
        let mut columns = [x, x.saturating_sub(1), (x + 1).min(WIDTH - 1)];
        columns[1..].rotate_left(step % 2);
        if let Some(x) = columns.into_iter().find(|x| grains[below + x] == CLEAR) {
            grains.swap(at, below + x);
        }
    }
}

fn main() -> Result<(), hitofude::RenderError> {
    let dusk = (0..1440_u32)
        .flat_map(|y| [(20 + y / 12) as u8, (24 + y / 30) as u8, 70, 255].repeat(2560));
    let sky = Image::from_rgba("sky", [2560, 1440], dusk.collect())?;
    let sand = EditableImage::new("sand", [WIDTH as u32, HEIGHT as u32])?;
    let mut level = Scene::new();
    for sprite in [Sprite::from(sky), Sprite::new(sand.image()).with_filter(Filter::Nearest)] {
        level.add(level.root(), Node::sprite(sprite.with_size([640.0, 360.0])).at(320.0, 180.0));
    }

    let mut loading = Scene::new();
    let bar = loading.add(loading.root(), Node::rect([0.0, 12.0], Color::WHITE).at(320.0, 180.0));
    let (images, mut level, mut grains) =
        (level.images(), Some(level), vec![CLEAR; WIDTH * HEIGHT]);
    Window::new("Falling sand", [640, 360]).run(loading, |stage| {
        if level.is_some() {
            let progress =
                stage.renderer.preload(&images, Duration::from_millis(4)).expect("the images fit");
            stage.scene.node_mut(bar).set_size([400.0 * progress.fraction(), 12.0]);
            if let Some(level) = level.take_if(|_| progress.is_done()) {
                stage.scene = level;
            }
            return;
        }
        let step = stage.steps() as usize;
        let spout = (stage.input.pointer().unwrap_or(Vec2::new(320.0, 20.0)) / 4.0).as_uvec2();
        let (x, y) =
            ((spout.x as usize + step % 3).min(WIDTH - 1), (spout.y as usize).min(HEIGHT - 1));
        grains[y * WIDTH + x] = [230, 170 + (step * 7 % 50) as u8, 90, 255];
        fall(&mut grains, step);
        sand.write([0, 0], sand.image().size(), grains.as_flattened()).expect("the sizes agree");
    })
}
