//! The profiler on a real adapter: diagrams, timings and spans.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use hitofude::profile::{Diagram, Phase, Recording};
use hitofude::{Blend, Color, Light, LightShape, Material, Node, Picture, Target, wgpu};
use tracing_subscriber::layer::{Context, SubscriberExt};

use crate::canvas::{Canvas, assert_pixel, image};
use crate::meter::Meter;

fn diagram(canvas: &mut Canvas, diagram: Diagram) -> Picture {
    let Canvas { scene, camera, renderer, size, .. } = canvas;
    let texture = renderer.create_texture(*size).unwrap();
    let view = texture.create_view(&Default::default());
    renderer.render_diagram(scene, camera, &Target::new(&view), diagram).unwrap();
    renderer.read_texture(&texture).unwrap()
}

#[test]
fn the_heat_map_counts_every_quad_on_a_pixel_even_where_it_is_clear() {
    let mut canvas = Canvas::new(64, 16);
    for step in 1..=40 {
        let blend = if step == 7 { Blend::Multiply } else { Blend::Normal };
        canvas.add(Node::rect([2.0 * step as f32, 32.0], Color::WHITE).with_blend(blend));
    }
    let hollow =
        image([16, 16], |x, _| if x % 15 == 0 { Color::WHITE } else { Color::TRANSPARENT });
    canvas.add(Node::sprite(&hollow).at(56.0, 8.0));
    let heat = diagram(&mut canvas, Diagram::Overdraw);
    for x in 0..64_u32 {
        let layers = 40_u32.saturating_sub(x) + u32::from(x >= 48);
        assert_pixel(&heat, [x, 8], Diagram::Overdraw.color(layers), 1);
    }
}

#[test]
fn each_draw_call_has_its_colour() {
    let mut canvas = Canvas::new(32, 8);
    let plain = Material::new("plain", "fn material(in: Fragment) -> vec4f { return in.color; }");
    for (x, material) in [(4.0, None), (12.0, Some(plain)), (20.0, None)] {
        let node = canvas.add(Node::rect([8.0, 8.0], Color::WHITE).at(x, 4.0));
        canvas.scene.node_mut(node).set_material(material);
    }
    let calls = diagram(&mut canvas, Diagram::DrawCalls);
    (0..3).for_each(|call| {
        assert_pixel(&calls, [4 + 8 * call, 4], Diagram::DrawCalls.color(call), 1)
    });
    assert_pixel(&calls, [28, 4], Color::BLACK, 0);
}

#[test]
fn frames_are_timed_only_while_that_is_on_and_the_gpu_answers_later() {
    let mut canvas = Canvas::new(64, 64);
    canvas.add(Node::rect([64.0, 64.0], Color::WHITE));
    canvas.draw();
    assert_eq!(canvas.renderer.take_timings(), Default::default());
    canvas.renderer.set_timing(true);
    canvas.add(Node::rect([64.0, 64.0], Color::WHITE));
    canvas.draw();
    let timings = canvas.renderer.take_timings();
    assert!(
        timings.phase(Phase::Quads) > Duration::ZERO && timings.cpu() > timings.phase(Phase::Draw)
    );
    let has_queries = canvas.renderer.device().features().contains(wgpu::Features::TIMESTAMP_QUERY);
    assert_eq!(timings.gpu().is_some(), has_queries);
    assert_eq!(canvas.renderer.take_timings().cpu(), Duration::ZERO);
}

#[test]
fn each_phase_has_a_span() {
    struct Names(Arc<Mutex<Vec<&'static str>>>);

    impl<S: tracing::Subscriber> tracing_subscriber::Layer<S> for Names {
        fn on_new_span(
            &self,
            span: &tracing::span::Attributes<'_>,
            _: &tracing::Id,
            _: Context<'_, S>,
        ) {
            self.0.lock().unwrap().push(span.metadata().name());
        }
    }

    let (mut meter, names) = (Meter::new(), Arc::default());
    meter
        .scene
        .add(meter.scene.root(), Node::group().with_light(Light::new(LightShape::Point, 9.0)));
    // With two subscribers, tracing stops caching other threads' lack of interest.
    let _other = tracing::Dispatch::new(tracing_subscriber::registry());
    let subscriber = tracing_subscriber::registry().with(Names(Arc::clone(&names)));
    tracing::subscriber::with_default(subscriber, || meter.frame());
    let names = names.lock().unwrap();
    assert_eq!(names[0], "render");
    assert!(Phase::ALL.iter().all(|phase| names.contains(&&*phase.to_string())), "{names:?}");
}

#[test]
fn a_recording_keeps_each_finding_at_its_worst_and_a_bounded_number_of_frames() {
    let (mut meter, mut recording) = (Meter::new(), Recording::new());
    let flash =
        meter.scene.add(meter.scene.root(), Node::rect([1.0, 1.0], Color::WHITE).at(50.0, 50.0));
    for (side, opacity) in [(10.0, 0.0), (10.0, 0.001), (30.0, 0.001), (20.0, 0.001), (20.0, 1.0)] {
        meter.scene.node_mut(flash).set_size([side, side]).set_opacity(opacity);
        meter.frame();
        recording.add_report(meter.report());
    }
    assert_eq!(Vec::from_iter(recording.findings().iter().map(|it| it.cost)), [900]);
    (0..36_000).for_each(|_| recording.add_frame(Default::default(), Default::default()));
    assert_eq!([recording.frame_count(), recording.most_draw_calls()], [36_005, 1]);
    assert_eq!(recording.to_json().matches(",\"bytes_uploaded\":0,").count(), 36_000);
}
