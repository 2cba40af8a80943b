//! Results as a table or as JSON.

use serde_json::json;

use crate::harness::Measurement;

pub(crate) fn table(results: &[Measurement]) -> String {
    let mut lines = vec![
        "Engine CPU on the noop device, in ms. Counts are from the last frame.\n".to_owned(),
        "workload       median      p99    worst    build    first  draws    quads     bytes  writes".to_owned(),
    ];
    lines.extend(results.iter().map(|result| {
        let (cpu, frame) = (&result.cpu, &result.last_frame);
        format!(
            "{:12}{:9.4}{:9.4}{:9.4}{:9.1}{:9.1}{:7}{:9}{:10}{:8}",
            result.name,
            cpu.median,
            cpu.p99,
            cpu.worst,
            result.build_ms,
            result.first_frame_ms,
            frame.draw_calls,
            frame.quads_drawn,
            frame.bytes_uploaded,
            frame.writes,
        )
    }));
    for result in results.iter().filter(|result| !result.floors.is_empty()) {
        lines.push(String::new());
        lines.extend(result.floors.iter().map(|(bytes, floor)| {
            let (name, ratio) = (result.name, result.cpu.median / floor.median);
            format!(
                "{name} takes {ratio:.2}× the floor that writes {bytes} B a sprite ({:.4} ms)",
                floor.median
            )
        }));
    }
    lines.join("\n")
}

pub(crate) fn json(results: &[Measurement]) -> String {
    let workloads = results.iter().map(|result| {
        let floors = result
            .floors
            .iter()
            .map(|(bytes, floor)| json!({"bytes_per_sprite": bytes, "cpu_ms": floor.median}));
        json!({
            "name": result.name,
            "cpu_ms": result.cpu.median,
            "cpu_p99_ms": result.cpu.p99,
            "cpu_worst_ms": result.cpu.worst,
            "build_ms": result.build_ms,
            "first_frame_ms": result.first_frame_ms,
            "draw_calls": result.last_frame.draw_calls,
            "quads_drawn": result.last_frame.quads_drawn,
            "bytes_uploaded": result.last_frame.bytes_uploaded,
            "writes": result.last_frame.writes,
            "floors": floors.collect::<Vec<_>>(),
        })
    });
    format!("{:#}", json!({"workloads": workloads.collect::<Vec<_>>()}))
}
