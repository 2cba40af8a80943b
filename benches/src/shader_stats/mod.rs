//! What Mesa's Radeon compiler makes of each of the engine's pipelines. It needs no GPU.

mod radv;
mod spirv;

use std::process::Command;

use hitofude_shaders::{EXPAND, Program, SPRITES};
use hitofude_workloads::worker::BoxError;
use serde_json::{Value, json};

use self::radv::{Compiler, Statistics};
use crate::report::table;

/// With this variable, the driver pretends to have a Radeon RX 6800.
const FAMILY: (&str, &str) = ("RADV_FORCE_FAMILY", "navi21");

const BARE: Program =
    Program { name: "bare", source: include_str!("bare.wgsl"), switches: &[], ..SPRITES };

/// A pipeline's name, and the name and statistics of each of its stages.
type Row = (String, Vec<(&'static str, Statistics)>);

/// Returns the figures as a table or as JSON.
pub(crate) fn measure(as_json: bool) -> Result<String, BoxError> {
    // The driver reads its variable when it is loaded, so this program runs itself again with it.
    if std::env::var_os(FAMILY.0).is_none() {
        let mut command = Command::new(std::env::current_exe()?);
        command.env(FAMILY.0, FAMILY.1).arg("--shader-stats").args(as_json.then_some("--json"));
        let output = command.output()?;
        let [printed, complaint] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        return match output.status.success() {
            true => Ok(printed.trim_end().to_owned()),
            false => Err(complaint.trim_end().trim_start_matches("error: ").into()),
        };
    }
    let compiler = Compiler::open()?;
    let stages = |program: &Program, variant| {
        let compiled = spirv::translate(program, variant).and_then(|it| compiler.statistics(&it));
        compiled.map_err(|error| format!("{}: {error}", program.variant_name(variant)))
    };
    let mut rows = Vec::new();
    for program in &Vec::from_iter(hitofude_shaders::all()) {
        for variant in program.variants() {
            rows.push((program.variant_name(variant), stages(program, variant)?));
        }
    }
    // The plain draw is listed with the pass that makes its vertices.
    let plain =
        rows.iter_mut().find(|(name, _)| name == SPRITES.name).ok_or("no plain pipeline")?;
    plain.1.extend(stages(&EXPAND, 0)?);
    let bare = (BARE.name.to_owned(), stages(&BARE, 0)?);
    Ok(if as_json {
        to_json(&compiler.name, &bare, &rows)
    } else {
        to_table(&compiler.name, &bare, &rows)
    })
}

fn to_json(compiler: &str, bare: &Row, rows: &[Row]) -> String {
    let describe = |(name, stages): &Row| {
        let mut entry = json!({"name": name});
        for (stage, Statistics { instructions, cost }) in stages {
            entry[stage] = json!({"instructions": instructions, "cost": cost});
        }
        entry
    };
    let pipelines: Value = rows.iter().map(describe).collect();
    format!("{:#}", json!({"compiler": compiler, "bare": describe(bare), "pipelines": pipelines}))
}

fn to_table(compiler: &str, bare: &Row, rows: &[Row]) -> String {
    let cells = |(name, stages): &Row| {
        let cell = |wanted| match stages.iter().find(|(stage, _)| *stage == wanted) {
            Some((_, Statistics { instructions, cost })) => format!("{cost} ({instructions})"),
            None => "-".to_owned(),
        };
        [name.clone()].into_iter().chain(["vertex", "fragment", "compute"].map(cell)).collect()
    };
    let title = format!("Cost (instructions), from {compiler}");
    table(&title, "pipeline|vertex|fragment|compute", [bare].into_iter().chain(rows).map(cells))
}
