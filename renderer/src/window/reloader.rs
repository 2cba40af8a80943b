//! Reloading the stage's files as they change.

use std::time::Duration;

use hitofude_scene::sync::FileWatcher;
use web_time::Instant;

use super::{Stage, platform};
use crate::gpu;

const LOOK_PAUSE: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub(super) struct Reloader {
    watcher: FileWatcher,
    next_look: Instant,
}

impl Reloader {
    pub fn new() -> Self {
        Self { watcher: FileWatcher::default(), next_look: Instant::now() }
    }

    pub fn update(&mut self, stage: &mut Stage) {
        let looks = Instant::now() >= self.next_look;
        let Stage { scene, overlay, renderer, reloads, .. } = stage;
        let check = |material: &_| gpu::check_material(&renderer.resources.gpu, material);
        for scene in [scene].into_iter().chain(overlay.as_mut().map(|it| &mut it.0)) {
            for outcome in self.watcher.update(scene, looks, &check) {
                if let Err(error) = &outcome {
                    platform::print(&format!("not reloaded: {error}"));
                }
                reloads.push(outcome);
            }
        }
        if looks {
            self.next_look = Instant::now() + LOOK_PAUSE;
        }
    }
}
