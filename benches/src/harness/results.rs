//! What the harness has measured, in the form that the reports read.

use hitofude_workloads::Workload;
use hitofude_workloads::worker::{Ready, Timings};

use super::Candidate;

/// Statistics of one worker's frames. The times are in milliseconds a frame.
#[derive(Debug)]
pub(crate) struct FrameTimes {
    pub ready: Ready,
    pub frames: usize,
    pub median: f64,
    pub p99: f64,
    pub worst: f64,
    pub mean: f64,
    /// The mean processor time, summed over all threads.
    pub processor: f64,
    /// The worker's resident memory at the end and at its peak, in bytes.
    pub resident: u64,
    pub peak: u64,
}

impl FrameTimes {
    pub(super) fn new(ready: Ready, slices: &[Timings]) -> Self {
        let mut samples: Vec<f64> =
            slices.iter().flat_map(|slice| &slice.frame_ms).copied().collect();
        samples.sort_by(f64::total_cmp);
        let frames = samples.len();
        let at = |share: f64| samples[((frames - 1) as f64 * share).round() as usize];
        Self {
            ready,
            frames,
            median: at(0.5),
            p99: at(0.99),
            worst: at(1.0),
            mean: samples.iter().sum::<f64>() / frames as f64,
            processor: slices.iter().map(|slice| slice.processor_ms).sum::<f64>() / frames as f64,
            resident: slices.last().map_or(0, |slice| slice.resident),
            peak: slices.last().map_or(0, |slice| slice.peak),
        }
    }
}

/// The results of one candidate on one workload.
#[derive(Debug)]
pub(crate) struct Measurement {
    pub candidate: Candidate,
    pub workload: Workload,
    /// The times with nothing rasterised, which are the engine's own CPU cost.
    pub cpu: FrameTimes,
    /// The times of whole frames on a real adapter, if they were measured.
    pub whole: Option<FrameTimes>,
    /// The fraction of painted pixels that differ from the first candidate's picture.
    pub mismatch: Option<f64>,
}

/// Measurements that were interleaved, so that their ratios can be trusted. Hitofude's is first.
pub(crate) type Comparison = Vec<Measurement>;

/// The middle one of some times, of which there must be at least one.
pub(crate) fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
