//! `hitofude profile`: the counters of a scene's first frame and of a later one.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;

use hitofude::{FrameStats, NodeId, Renderer, Scene, Target};
use serde_json::{Map, Value, json};

use crate::{Outcome, checked, open};

const FRAMES: usize = 3;

pub fn run(path: &Path, as_json: bool, seconds: f64) -> Outcome {
    let mut file = open(path, seconds)?;
    let mut renderer = Renderer::headless()?;
    let view = renderer.create_texture(file.size)?.create_view(&Default::default());
    let mut frames = [FrameStats::default(); FRAMES];
    let mut splits = None;
    for stats in &mut frames {
        let frame = renderer.render(&mut file.scene, &file.camera, &Target::new(&view));
        *stats = checked(path, &mut file, frame)?;
        splits.get_or_insert_with(|| renderer.splits().to_vec());
    }
    let splits = splits
        .into_iter()
        .flatten()
        .map(|split| (path_of(&file.scene, split.node), split.reason.to_string()));
    let [first, .., last] = frames.map(counters);
    let info = renderer.device().adapter_info();
    let (adapter, nodes) = (format!("{} on {}", info.name, info.backend), file.scene.node_count());

    let mut report = String::new();
    if as_json {
        let object = |counters: &[(&str, u64)]| -> Map<_, _> {
            counters.iter().map(|&(key, count)| (key.to_owned(), Value::from(count))).collect()
        };
        let (first_frame, last_frame) = (object(&first), object(&last));
        let splits: Vec<_> =
            splits.map(|(node, reason)| json!({"node": node, "reason": reason})).collect();
        let all = json!({
            "adapter": adapter,
            "nodes": nodes,
            "findings": [],
            "splits": splits,
            "first_frame": first_frame,
            "last_frame": last_frame,
        });
        writeln!(report, "{all:#}")?;
    } else {
        writeln!(report, "{}: {nodes} nodes, drawn by {adapter}\n", path.display())?;
        writeln!(report, "{:18}{:>13}{:>13}", "", "first frame", "last frame")?;
        for ((key, first), (_, last)) in first.iter().zip(last) {
            writeln!(report, "{:18}{first:>13}{last:>13}", key.replace('_', " "))?;
        }
        for (node, reason) in splits {
            writeln!(report, "split by {reason} at {}", node.unwrap_or_default())?;
        }
    }
    match io::stdout().write_all(report.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("standard output: {error}").into())
        }
        _ => Ok(()),
    }
}

/// The node's path, after its render texture's name if it is in one.
fn path_of(scene: &Scene, node: NodeId) -> Option<String> {
    scene.node(node).map(|node| node.path()).or_else(|| {
        let mut textures = scene.render_textures().iter();
        textures.find_map(|it| Some(format!("{}:{}", it.image().name(), path_of(&it.scene, node)?)))
    })
}

fn counters(stats: FrameStats) -> [(&'static str, u64); 9] {
    [
        ("draw_calls", stats.draw_calls),
        ("render_passes", stats.render_passes),
        ("nodes_visited", stats.nodes_visited),
        ("quads_drawn", stats.quads_drawn),
        ("quads_culled", stats.quads_culled),
        ("quads_uploaded", stats.quads_uploaded),
        ("matrices_uploaded", stats.matrices_uploaded),
        ("bytes_uploaded", stats.bytes_uploaded),
        ("writes", stats.writes),
    ]
}
