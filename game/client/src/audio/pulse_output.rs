//! Plays through PulseAudio, or through PipeWire, which speaks its protocol.

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{ChannelMap, PlaybackStreamParams, SampleFormat, SampleSpec};
use pulseaudio::{AsPlaybackSource, Client, PlaybackStream};

use super::mixer::Mixer;
use crate::error::BoxError;

const SAMPLE_RATE: u32 = 48_000;

/// Two channels of 32-bit floats.
const FRAME_BYTES: usize = 8;

/// The latency that the server is asked for.
const LATENCY_MS: u32 = 50;

/// Starts a stream, which plays until the result is dropped. `mixer` is given the sample rate.
pub fn open(mixer: impl FnOnce(u32) -> Mixer) -> Result<(Client, PlaybackStream), BoxError> {
    let client = Client::from_env(c"Santa shooter")?;
    let parameters = PlaybackStreamParams {
        sample_spec: SampleSpec {
            format: SampleFormat::Float32Le,
            channels: 2,
            sample_rate: SAMPLE_RATE,
        },
        channel_map: ChannelMap::stereo(),
        buffer_attr: BufferAttr {
            target_length: SAMPLE_RATE / 1000 * LATENCY_MS * FRAME_BYTES as u32,
            ..BufferAttr::default()
        },
        flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
        ..PlaybackStreamParams::default()
    };
    let mut mixer = mixer(SAMPLE_RATE);
    let fill = move |buffer: &mut [u8]| {
        let (frames, _) = buffer.as_chunks_mut::<FRAME_BYTES>();
        mixer.take_commands();
        frames.iter_mut().for_each(|it| {
            it.copy_from_slice(mixer.next_frame().map(f32::to_le_bytes).as_flattened())
        });
        frames.len() * FRAME_BYTES
    };
    let stream =
        pollster::block_on(client.create_playback_stream(parameters, fill.as_playback_source()))?;
    Ok((client, stream))
}
