//! Moving the stage on: by fixed steps, and by the time between frames. While the frame debugger has paused the game,
//! only its steps move anything.

use std::time::Duration;

use glam::Vec2;
use hitofude_scene::sync::{self, Stepped};
use web_time::Instant;

use super::{App, Stage};

#[derive(Debug, Default)]
pub(super) struct Motion {
    /// Time that has passed since the scene last advanced.
    pub owed: Duration,
    /// For each camera: its centre before and after it followed its node in this frame.
    centers: Vec<[Vec2; 2]>,
}

impl Motion {
    /// Runs one update.
    pub fn step(stage: &mut Stage, app: &mut dyn App) {
        let interpolates = stage.settings.interpolates;
        stage.parts().for_each(|it| sync::begin_update(it.scene));
        stage.parts().filter(|_| interpolates).for_each(Stepped::begin_step);
        tracing::debug_span!("update").in_scope(|| app.update(stage));
        stage.parts().filter(|_| interpolates).for_each(Stepped::end_step);
        stage.parts().for_each(|it| sync::end_update(it.scene));
    }

    pub fn pass_time(&mut self, stage: &Stage, elapsed: Duration) {
        if !stage.profiler.is_paused() {
            self.owed += elapsed;
        }
    }

    /// After an update of a paused game, does once what would come before each frame.
    pub fn prepare_paused_frame(&mut self, stage: &mut Stage, app: &mut dyn App) {
        if stage.profiler.is_paused() {
            self.owed = self.owed.max(stage.clock.step());
            self.place_for_frame(stage, app);
            Self::restore(stage);
            stage.profiler.forget_frame();
        }
    }

    /// Advances the scenes and the cameras with no frame.
    pub fn advance(&mut self, stage: &mut Stage) {
        if stage.profiler.is_paused() {
            return;
        }
        let started = Instant::now();
        self.advance_and_show(stage);
        stage.profiler.add_application_time(started);
        Self::restore(stage);
    }

    /// Returns the seconds by which it advanced.
    fn advance_and_show(&mut self, stage: &mut Stage) -> f32 {
        let _span = tracing::debug_span!("advance").entered();
        let seconds = std::mem::take(&mut self.owed).as_secs_f32();
        let fraction = stage.settings.interpolates.then(|| stage.step_fraction());
        stage.parts().for_each(|part| match fraction {
            Some(fraction) => part.show(seconds, fraction),
            None => part.scene.advance(seconds),
        });
        self.centers.clear();
        for mut part in stage.parts() {
            part.each_camera(|camera, scene| {
                let before = camera.center();
                camera.advance(scene, seconds);
                self.centers.push([before, camera.center()]);
            });
        }
        seconds
    }

    /// Puts everything where this frame shows it.
    pub fn begin_frame(&mut self, stage: &mut Stage, app: &mut dyn App) {
        if !stage.profiler.is_paused() {
            self.place_for_frame(stage, app);
        }
    }

    fn place_for_frame(&mut self, stage: &mut Stage, app: &mut dyn App) {
        let (started, seconds) = (Instant::now(), self.advance_and_show(stage));
        tracing::debug_span!("before_draw").in_scope(|| app.before_draw(stage));
        stage.fit_screen();
        // The application may have moved the nodes that are followed.
        let mut centers = self.centers.iter();
        for mut part in stage.parts() {
            part.each_camera(|camera, scene| {
                if let Some(&[before, after]) = centers.next()
                    && camera.center() == after
                    && camera.follow().is_some()
                {
                    camera.set_center(before).advance(scene, seconds);
                }
            });
        }
        stage.profiler.add_application_time(started);
    }

    /// Puts what was interpolated back in its true place.
    pub fn end_frame(stage: &mut Stage) {
        if !stage.profiler.is_paused() {
            Self::restore(stage);
        }
    }

    fn restore(stage: &mut Stage) {
        if stage.settings.interpolates {
            let started = Instant::now();
            stage.parts().for_each(Stepped::restore);
            stage.profiler.add_application_time(started);
        }
    }
}
