//! Plays through the default device on Windows and macOS.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::mixer::Mixer;
use crate::error::BoxError;

/// Starts a stream, which plays until the result is dropped. `mixer` is given the sample rate.
pub fn open(mixer: impl FnOnce(u32) -> Mixer) -> Result<cpal::Stream, BoxError> {
    let device = cpal::default_host().default_output_device().ok_or("there is no output device")?;
    let config = device.default_output_config()?.config();
    let (mut mixer, channels) = (mixer(config.sample_rate), usize::from(config.channels));
    let fill = move |buffer: &mut [f32], _: &cpal::OutputCallbackInfo| {
        mixer.take_commands();
        for frame in buffer.chunks_mut(channels) {
            let [left, right] = mixer.next_frame();
            frame.fill(0.0);
            match frame {
                [first, second, ..] => (*first, *second) = (left, right),
                mono => mono.fill((left + right) / 2.0),
            }
        }
    };
    let stream = device.build_output_stream(config, fill, drop, None)?;
    stream.play()?;
    Ok(stream)
}
