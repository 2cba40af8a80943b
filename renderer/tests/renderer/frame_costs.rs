//! The profiler's account of time and memory. Nothing here depends on how fast the machine is.

use std::time::Duration;

use hitofude::profile::{FindingKind as Kind, Recording, Unit};
use hitofude::{Image, Node, Text};

use crate::meter::Meter;

#[test]
fn a_spike_is_kept_with_its_cause_and_the_first_frame_is_no_finding() {
    let (mut meter, mut recording) = (Meter::new(), Recording::new());
    let level = meter.scene.add(meter.scene.root(), Node::group().named("<level>"));
    (0..20_000).for_each(|_| _ = meter.scene.add(level, meter.dot([9.0, 9.0])));
    meter.renderer.set_timing(true);
    for frame in 1..=40 {
        if frame == 17 {
            let sky = Image::from_rgba("sky", [2048, 2048], vec![255; 16 << 20]).unwrap();
            meter.scene.add(level, Node::sprite(sky).named("sky"));
        }
        let (stats, timings) = (meter.frame(), meter.renderer.take_timings());
        recording.add_frame_with_costs(stats, timings, meter.renderer.costs());
    }
    let spike = recording.worst_frames().iter().find(|it| it.number == 17).unwrap();
    let cost = spike.costs.iter().find(|it| it.kind == Kind::ImageUpload).unwrap();
    assert_eq!(cost.node, "/0/<level>/sky");
    assert!(cost.bytes >= 16 << 20 && cost.bytes <= spike.stats.bytes_uploaded);
    assert!(recording.worst_frames().is_sorted_by_key(|it| std::cmp::Reverse(it.timings.total())));
    let found = Vec::from_iter(recording.findings().iter().map(|it| (it.kind, it.unit)));
    assert_eq!(found, [(Kind::ImageUpload, Unit::Microseconds)]);

    let json: serde_json::Value = serde_json::from_str(&recording.to_json()).unwrap();
    let (finding, milliseconds) = (&json["findings"][0], cost.time.as_micros() as f64 / 1e3);
    assert_eq!((&finding["unit"], &finding["cost"]), (&"ms".into(), &milliseconds.into()));
    assert_eq!(json["worst_frames"].as_array().unwrap().len(), 8);
    let folder = tempfile::tempdir().unwrap();
    recording.save_html(folder.path().join("run.html"), "run", None).unwrap();
    let page = std::fs::read_to_string(folder.path().join("run.html")).unwrap();
    assert!(page.contains(r#"id="frame-17""#) && page.contains("/0/&lt;level&gt;/sky"));
    assert!(!page.contains("<level>"));
}

#[test]
fn edits_and_measured_text_count_only_while_frames_are_timed() {
    let mut meter = Meter::new();
    let play = |meter: &mut Meter| {
        (0..5000).for_each(|_| _ = meter.scene.add(meter.scene.root(), meter.dot([9.0, 9.0])));
        Text::new("Words that the game measures by itself. ".repeat(500), 12.0).size();
        meter.frame();
        let kinds =
            |costs: &[hitofude::profile::Cost]| Vec::from_iter(costs.iter().map(|it| it.kind));
        (meter.renderer.take_timings().scene(), kinds(meter.renderer.costs()))
    };
    assert_eq!(play(&mut meter), (Duration::ZERO, Vec::new()));
    meter.renderer.set_timing(true);
    assert_eq!(play(&mut meter).0, Duration::ZERO);
    let (time, kinds) = play(&mut meter);
    assert!(
        time > Duration::ZERO
            && kinds.contains(&Kind::NodeChurn)
            && kinds.contains(&Kind::TextLayout)
    );
    meter.renderer.set_timing(false);
    assert_eq!(play(&mut meter), (Duration::ZERO, Vec::new()));
}

#[test]
fn the_memory_of_the_owners_adds_up_to_what_was_allocated() {
    let mut meter = Meter::new();
    meter.frame();
    let allocated = allocation_counter::measure(|| {
        (0..100_000).for_each(|_| _ = meter.scene.add(meter.scene.root(), meter.dot([9.0, 9.0])));
        let sky = Image::from_rgba("sky", [1024, 1024], vec![255; 4 << 20]).unwrap();
        meter.scene.add(meter.scene.root(), Node::sprite(sky));
        (0..3).for_each(|_| _ = meter.frame());
    });
    let memory = meter.report().memory;
    let sky = memory.iter().find(|it| it.owner == "image sky").unwrap();
    assert_eq!([sky.cpu_bytes, sky.gpu_bytes], [4 << 20; 2]);
    // This device keeps its buffers in main memory, and no textures.
    let buffers = memory.iter().filter(|it| it.owner == "vertices").map(|it| it.gpu_bytes);
    let counted = memory.iter().map(|it| it.cpu_bytes).chain(buffers).sum::<u64>();
    let share = counted as f64 / allocated.bytes_current as f64;
    assert!((0.75..=1.0).contains(&share), "{share} of it in {memory:#?}");
}
