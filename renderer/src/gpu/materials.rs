//! A material as the GPU needs it: one module of WGSL.

use std::fmt::Write;
use std::sync::{Arc, LazyLock};

use hitofude_scene::limits::{MATERIAL_IMAGES, MATERIAL_PARAMETERS};
use hitofude_scene::sync::{MaterialProgram, ParameterNames};
use hitofude_shaders::{MATERIAL, MATERIAL_DUAL_SOURCE, Program};

use crate::device::Gpu;

const PREFIX: &str = "hitofude_";

/// It shares the material's first line.
const DUAL_SOURCE: &str = "enable dual_source_blending; ";

/// A browser refuses a derivative within a branch unless it is told not to. Other systems allow one.
const LENIENT: &str = "diagnostic(off, derivative_uniformity); ";

/// All that a material's compiled program depends on: its text, and the names and types of its parameters.
pub(super) struct ProgramText {
    wgsl: String,
    names: Arc<ParameterNames>,
}

impl ProgramText {
    pub fn of(material: &MaterialProgram) -> Self {
        Self { wgsl: material.wgsl().to_owned(), names: Arc::clone(material.names()) }
    }

    pub fn is_of(&self, material: &MaterialProgram) -> bool {
        self.wgsl == material.wgsl() && self.names == *material.names()
    }
}

/// The whole module, and its entry points. The material's text comes first, so that errors have its line numbers.
pub(crate) fn compose(
    material: &MaterialProgram,
    has_dual_source: bool,
) -> Result<(String, Program), String> {
    static ENGINE: LazyLock<Result<String, String>> =
        LazyLock::new(|| prefixed_engine_shader().map_err(|error| error.to_string()));
    let ParameterNames { values, images } = &**material.names();
    if values.len() > MATERIAL_PARAMETERS {
        return Err(format!("it has over {MATERIAL_PARAMETERS} parameters"));
    } else if images.len() > MATERIAL_IMAGES {
        return Err(format!("it has over {MATERIAL_IMAGES} images"));
    }
    let names = || values.iter().map(|(name, _)| name).chain(images);
    let is_word = |name: &str| {
        name.starts_with(|it: char| it.is_alphabetic() || it == '_')
            && name.chars().all(|it| it.is_alphanumeric() || it == '_')
    };
    if let Some(name) = names().find(|name| !is_word(name)) {
        return Err(format!("WGSL allows no parameter to be called {name:?}"));
    } else if let Some((name, _)) = values.iter().find(|(name, _)| images.contains(name)) {
        return Err(format!("it has both a parameter and an image called {name:?}"));
    }
    let (directive, program) = match has_dual_source {
        true => (DUAL_SOURCE, MATERIAL_DUAL_SOURCE),
        false => ("", MATERIAL),
    };
    let mut wgsl =
        format!("{directive}{}\n\n{}", material.wgsl(), declare_parameters(material.names()));
    wgsl += if images.is_empty() { "" } else { hitofude_shaders::MATERIAL_IMAGES };
    Ok((wgsl + program.source + ENGINE.as_ref()?, program))
}

/// Declares `parameters`, and the function that fills it from the texels of the track table that start `at`.
fn declare_parameters(names: &ParameterNames) -> String {
    let values = names.values.iter().map(|(name, floats)| match floats {
        1 => (name, "f32", "track_numbers", ".x"),
        2 => (name, "vec2f", "track_numbers", ".xy"),
        _ => (name, "vec4f", "track_numbers", ""),
    });
    let images = names.images.iter().map(|name| (name, "MaterialImage", "image_at", ""));
    let (mut members, mut loads) = (String::new(), String::new());
    for (at, (name, kind, load, part)) in values.chain(images).enumerate() {
        _ = writeln!(members, "    {name}: {kind},");
        _ = writeln!(loads, "    parameters.{name} = {PREFIX}{load}({PREFIX}at + {at}u){part};");
    }
    let function = format!("fn {PREFIX}load_parameters({PREFIX}at: u32) {{\n{loads}}}\n");
    match members.is_empty() {
        true => function,
        false => format!(
            "var<private> parameters: {PREFIX}Parameters;\nstruct {PREFIX}Parameters {{\n{members}}}\n{function}"
        ),
    }
}

/// Fails with the compiler's messages, each after its line if that is one of the material's.
pub(super) fn compile(
    gpu: &Gpu,
    material: &MaterialProgram,
    wgsl: &str,
) -> Result<wgpu::ShaderModule, String> {
    let describe = |place: Option<u32>, message: &str| {
        let text = message.trim().replace(DUAL_SOURCE, "");
        match place.map(|line| line as usize) {
            Some(line) if line <= material.wgsl().lines().count() => format!("line {line}: {text}"),
            _ => format!(
                "it needs whole declarations, among them `fn material(in: Fragment) -> vec4f`: {text}"
            ),
        }
    };
    // A browser reports errors only after the frame, so they are looked for here.
    if cfg!(target_arch = "wasm32") {
        validate(wgsl)
            .map_err(|(place, message)| describe(place.map(|it| it.line_number), &message))?;
        return Ok(gpu.shader(material.name(), &format!("{LENIENT}{wgsl}")));
    }
    let mut module = None;
    let compiled = gpu.checked(|| module.insert(gpu.shader(material.name(), wgsl)).clone());
    compiled.map_err(|error| {
        let info = module.map(|module| pollster::block_on(module.get_compilation_info()));
        let messages = info.into_iter().flat_map(|info| info.messages);
        let messages =
            messages.map(|it| describe(it.location.map(|place| place.line_number), &it.message));
        messages.reduce(|all, next| all + "\n" + &next).unwrap_or_else(|| error.to_string())
    })
}

/// Fails with the message that drawing `material` would give.
#[cfg(feature = "window")]
pub(crate) fn check(gpu: &Gpu, material: &MaterialProgram) -> Result<(), String> {
    compile(gpu, material, &compose(material, gpu.has_dual_source)?.0).map(drop)
}

fn validate(wgsl: &str) -> Result<(), (Option<naga::SourceLocation>, String)> {
    let module = naga::front::wgsl::parse_str(wgsl)
        .map_err(|it| (it.location(wgsl), it.emit_to_string(wgsl)))?;
    let mut validator =
        naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all());
    validator.validate(&module).map(drop).map_err(|it| (it.location(wgsl), it.emit_to_string(wgsl)))
}

/// The engine's shader with [`PREFIX`] before each name that it declares, so that none can clash with
/// a material's own.
fn prefixed_engine_shader() -> Result<String, Box<dyn std::error::Error>> {
    let mut module = naga::front::wgsl::parse_str(hitofude_shaders::LOOKS.source)?;
    let prefix =
        |name: &mut Option<String>| name.iter_mut().for_each(|it| it.insert_str(0, PREFIX));
    module.entry_points.clear();
    module.functions.iter_mut().for_each(|(_, it)| prefix(&mut it.name));
    module.constants.iter_mut().for_each(|(_, it)| prefix(&mut it.name));
    module.overrides.iter_mut().for_each(|(_, it)| prefix(&mut it.name));
    module.global_variables.iter_mut().for_each(|(_, it)| prefix(&mut it.name));
    let named = module.types.iter().filter(|(_, it)| it.name.is_some());
    for (handle, mut renamed) in Vec::from_iter(named.map(|(handle, it)| (handle, it.clone()))) {
        prefix(&mut renamed.name);
        module.types.replace(handle, renamed);
    }
    let info =
        naga::valid::Validator::new(Default::default(), Default::default()).validate(&module)?;
    Ok(naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty())?)
}
