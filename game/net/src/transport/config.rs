//! Configures QUIC for a game, with small buffers, short timeouts and a minimum congestion window.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::congestion::{Controller, ControllerFactory, CubicConfig};
use quinn_proto::{
    AckFrequencyConfig, EndpointConfig, RttEstimator, Side, TransportConfig, VarInt,
};

const DATAGRAM_BUFFER: usize = 4096;

const IDLE_TIMEOUT_MS: u32 = 5000;

/// The smallest congestion window, in bytes.
///
/// Random loss is not a sign of congestion, but it shrinks Cubic's window until snapshots start to
/// queue. A minimum is safe because the game's rate is low and capped, and the game halves it under
/// heavy loss.
const MIN_WINDOW: u64 = 12_000;

pub(super) fn transport(side: Side) -> Arc<TransportConfig> {
    // Delay acknowledgements, so that they ride in the game's packets and need none of their own.
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(VarInt::from_u32(8))
        .reordering_threshold(VarInt::from_u32(0))
        .max_ack_delay(Some(Duration::from_millis(45)));
    let mut config = TransportConfig::default();
    config
        .max_concurrent_bidi_streams(u32::from(side.is_server()).into())
        .max_concurrent_uni_streams(0_u32.into())
        .stream_receive_window(16_384_u32.into())
        .receive_window(16_384_u32.into())
        .send_window(32_768)
        .datagram_send_buffer_size(DATAGRAM_BUFFER)
        .datagram_receive_buffer_size(Some(16_384))
        .keep_alive_interval(Some(Duration::from_secs(1)))
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_TIMEOUT_MS).into()))
        .initial_rtt(Duration::from_millis(100))
        // Jitter reorders packets, and these thresholds keep that from being taken for loss.
        .packet_threshold(6)
        .time_threshold(1.5)
        .mtu_discovery_config(None)
        .ack_frequency_config(Some(acks))
        .congestion_controller_factory(Arc::new(MinWindowFactory));
    Arc::new(config)
}

/// Creates an endpoint. With a seed, its packet numbers, and so its packet sizes, are the same in
/// every run. Its keys never are.
pub(super) fn endpoint(seed: Option<u64>) -> quinn_proto::Endpoint {
    let seed = seed.map(|seed| std::array::from_fn(|at| seed.to_le_bytes()[at % 8]));
    quinn_proto::Endpoint::new(Arc::new(EndpointConfig::default()), None, false, seed)
}

struct MinWindowFactory;

impl ControllerFactory for MinWindowFactory {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(MinWindowController(Arc::new(CubicConfig::default()).build(now, mtu)))
    }
}

struct MinWindowController(Box<dyn Controller>);

impl Controller for MinWindowController {
    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, idle: bool, rtt: &RttEstimator) {
        self.0.on_ack(now, sent, bytes, idle, rtt);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, persistent: bool, lost: u64) {
        self.0.on_congestion_event(now, sent, persistent, lost);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.0.on_mtu_update(mtu);
    }

    fn window(&self) -> u64 {
        self.0.window().max(MIN_WINDOW)
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self(self.0.clone_box()))
    }

    fn initial_window(&self) -> u64 {
        self.0.initial_window()
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
