//! The workloads in macroquad, as a worker for `hitofude-benches --peers`.
//!
//! Both variants have a hand-packed atlas, the largest batches that 16-bit indices allow, and the
//! hand-written transforms and culling of `ManualScene`.
//!
//! - `sprites` calls `draw_texture_ex`, and changes material for additive sprites.
//! - `meshes` leaves the sprite API: it writes vertices itself, keeps those of still sprites, and
//!   adds light by premultiplied alpha, so it never changes material.

mod characters;
mod driver;
mod games;
mod meshes;
mod painters;

use hitofude_workloads::worker::{self, BenchRenderer, BoxError, Counts, Job};
use hitofude_workloads::{ManualGame, SCREEN, SceneSpec, Script};
use macroquad::prelude::*;

use crate::characters::Skinned;
use crate::games::{GameMeshes, GameSprites};
use crate::meshes::{Retained, Streamed};
use crate::painters::{Painter, Sprites};

struct Game<P> {
    painter: P,
}

impl<P: Painter> Game<P> {
    /// Draws without swapping the window's buffers, so macroquad's UI and input work is not timed.
    fn draw(&mut self) {
        driver::with_context(|context| context.quad_gl.reset());
        clear_background(BLACK);
        self.painter.paint();
        driver::with_context(|context| context.flush());
        driver::wait();
    }
}

impl<P: Painter> BenchRenderer for Game<P> {
    fn first_draw(&mut self) -> Result<(), BoxError> {
        self.draw();
        Ok(())
    }

    fn frame(&mut self) -> Result<(), BoxError> {
        self.painter.step();
        self.first_draw()
    }

    fn counted_frame(&mut self) -> Result<Counts, BoxError> {
        driver::take_counts();
        self.frame()?;
        Ok(driver::take_counts())
    }

    fn picture(&mut self) -> Result<Vec<u8>, BoxError> {
        let screen = get_screen_data();
        Ok(screen.bytes.chunks(screen.width() * 4).rev().flatten().copied().collect())
    }

    fn adapter(&self) -> String {
        driver::name()
    }
}

fn build(job: &Job, spec: SceneSpec) -> Result<Box<dyn BenchRenderer>, BoxError> {
    driver::intercept(job.picture.is_some())?;
    if let Script::Act(characters) = spec.script.clone() {
        return Ok(Box::new(Game { painter: Skinned::new(&spec, *characters) }));
    }
    Ok(match (job.variant.as_str(), ManualGame::new(&spec)) {
        ("sprites", Some(game)) => Box::new(Game { painter: GameSprites::new(&spec, game)? }),
        ("meshes", Some(game)) => Box::new(Game { painter: GameMeshes::new(&spec, game)? }),
        ("sprites", None) => Box::new(Game { painter: Sprites::new(&spec)? }),
        ("meshes", None) if Retained::suits(&spec) => {
            Box::new(Game { painter: Retained::new(&spec)? })
        }
        ("meshes", None) => Box::new(Game { painter: Streamed::new(&spec)? }),
        (other, _) => return Err(format!("there is no variant {other:?}").into()),
    })
}

fn settings() -> macroquad::conf::Conf {
    macroquad::conf::Conf {
        miniquad_conf: Conf {
            window_title: "macroquad".to_owned(),
            window_width: SCREEN[0] as i32,
            window_height: SCREEN[1] as i32,
            window_resizable: false,
            sample_count: 0,
            ..Default::default()
        },
        draw_call_vertex_capacity: 65_535,
        draw_call_index_capacity: 98_304,
        ..Default::default()
    }
}

#[macroquad::main(settings)]
async fn main() {
    next_frame().await;
    if let Err(error) = worker::serve(build) {
        eprintln!("macroquad: {error}");
        std::process::exit(1);
    }
}
