//! Where a frame's time goes.

use std::fmt;
use std::time::Duration;

use tracing::span::EnteredSpan;
use web_time::Instant;

/// Declares the phases. A span's name must be a literal.
macro_rules! phases {
    ($($(#[$doc:meta])+ $phase:ident = $name:literal,)+) => {
        /// A step of the renderer's frame on the CPU. It prints as its name in lower case, which is
        /// also the name of its `tracing` span.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Phase {
            $($(#[$doc])+ $phase,)+
        }

        impl Phase {
            /// Every phase, in order.
            pub const ALL: &[Self] = &[$(Self::$phase),+];

            #[inline]
            fn span(self) -> tracing::Span {
                match self {
                    $(Self::$phase => tracing::debug_span!($name),)+
                }
            }
        }

        impl fmt::Display for Phase {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self {
                    $(Self::$phase => $name,)+
                })
            }
        }
    };
}

phases! {
    /// Updating the matrices and tints of nodes that moved or faded.
    Matrices = "matrices",
    /// Making vertices for what is new or changed, glyphs and emitters included.
    Quads = "quads",
    /// Keeping paint order.
    Order = "order",
    /// Listing what the camera sees.
    Cull = "cull",
    /// Finding where lights and occluders are, building shadow maps, and recording the light buffer.
    Lights = "lights",
    /// Sending tables and texels.
    Upload = "upload",
    /// Recording and submitting passes, and compiling a pipeline on its first use.
    Draw = "draw",
}

/// The time that drawing took, from [`Renderer::take_timings`](crate::Renderer::take_timings).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timings {
    phases: [Duration; Phase::ALL.len()],
    gpu: Option<GpuTime>,
    scene: Duration,
    application: Option<Duration>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct GpuTime {
    pub all: Duration,
    pub lights: Duration,
}

impl Timings {
    /// The CPU's time in one phase.
    pub fn phase(&self, phase: Phase) -> Duration {
        self.phases[phase as usize]
    }

    /// The CPU's time in all phases.
    pub fn cpu(&self) -> Duration {
        self.phases.iter().sum()
    }

    /// The CPU's time inside the scenes before they were drawn: advancing, searching, and all edits but those that only
    /// store a number. It counts from a scene's first timed frame on.
    pub fn scene(&self) -> Duration {
        self.scene
    }

    /// In a window: the time in the application's own code, without the [scene's](Self::scene).
    pub fn application(&self) -> Option<Duration> {
        self.application
    }

    /// All the CPU's time that is known: the application's, the scene's and the renderer's.
    pub fn total(&self) -> Duration {
        self.application.unwrap_or_default() + self.scene + self.cpu()
    }

    /// `outside` is all the time since the last frame that was not the renderer's.
    #[cfg(feature = "window")]
    pub(crate) fn with_time_outside(self, outside: Duration) -> Self {
        Self { application: Some(outside.saturating_sub(self.scene)), ..self }
    }

    /// The GPU's time in the render and compute passes of the newest frame that it has finished, which is
    /// usually an earlier one. `None` until there is one, and on a device without
    /// [`TIMESTAMP_QUERY`](wgpu::Features::TIMESTAMP_QUERY).
    pub fn gpu(&self) -> Option<Duration> {
        self.gpu.map(|time| time.all)
    }

    /// The part of that which went into light buffers.
    pub fn gpu_lights(&self) -> Option<Duration> {
        self.gpu.map(|time| time.lights)
    }
}

/// Opens a span for each phase, and while it is on, sums their times.
#[derive(Debug, Default)]
pub(crate) struct Stopwatch {
    on: bool,
    /// Whether the frame under way is to get a report, for which it keeps more.
    pub is_examined: bool,
    totals: Timings,
}

/// A phase under way.
pub(crate) struct Lap {
    started: Option<(Phase, Instant)>,
    _span: EnteredSpan,
}

impl Stopwatch {
    pub fn is_on(&self) -> bool {
        self.on
    }

    pub fn set(&mut self, on: bool) {
        self.on = on;
    }

    #[inline]
    pub fn start(&self, phase: Phase) -> Lap {
        Lap { _span: phase.span().entered(), started: self.on.then(|| (phase, Instant::now())) }
    }

    #[inline]
    pub fn stop(&mut self, lap: Lap) {
        if let Some((phase, started)) = lap.started {
            self.totals.phases[phase as usize] += started.elapsed();
        }
    }

    /// Ends one phase and starts the next.
    #[inline]
    pub fn switch(&mut self, lap: Lap, next: Phase) -> Lap {
        self.stop(lap);
        self.start(next)
    }

    #[inline]
    pub fn time<T>(&mut self, phase: Phase, work: impl FnOnce() -> T) -> T {
        let lap = self.start(phase);
        let result = work();
        self.stop(lap);
        result
    }

    pub fn add_scene_time(&mut self, time: Duration) {
        self.totals.scene += time;
    }

    pub fn take(&mut self, gpu: Option<GpuTime>) -> Timings {
        Timings { gpu, ..std::mem::take(&mut self.totals) }
    }
}
