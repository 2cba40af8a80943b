//! A material as the GPU needs it: one module of WGSL, and its parameters in a buffer.

use std::fmt::Write;
use std::mem::{Discriminant, discriminant};
use std::sync::LazyLock;

use glam::Vec4;
use hitofude_scene::limits::MATERIAL_PARAMETERS;
use hitofude_scene::sync::MaterialData;
use hitofude_scene::{Material, Parameter};

use crate::FrameStats;
use crate::device::Gpu;

/// One material's parameters, at 16 bytes each. Its size is also the largest alignment that a device
/// may ask of a uniform offset.
type Block = [Vec4; MATERIAL_PARAMETERS];
pub(super) const PARAMETER_BYTES: usize = size_of::<Block>();

const PREFIX: &str = "hitofude_";

/// All that a material's compiled program depends on: its text, and the names and types of its parameters.
pub(super) struct ProgramText {
    wgsl: String,
    parameters: Vec<(String, Discriminant<Parameter>)>,
}

impl ProgramText {
    pub fn of(material: &Material) -> Self {
        let parameters =
            material.parameters().map(|(name, it)| (name.to_owned(), discriminant(&it)));
        Self { wgsl: material.wgsl().to_owned(), parameters: parameters.collect() }
    }

    pub fn is_of(&self, material: &Material) -> bool {
        let known = self.parameters.iter().map(|(name, kind)| (&**name, *kind));
        self.wgsl == material.wgsl()
            && material.parameters().map(|(name, it)| (name, discriminant(&it))).eq(known)
    }
}

/// The whole module. The material's text comes first, so that errors have its line numbers.
pub(crate) fn compose(material: &Material) -> Result<String, String> {
    static ENGINE: LazyLock<Result<String, String>> =
        LazyLock::new(|| prefixed_engine_shader().map_err(|error| error.to_string()));
    if material.parameters().len() > MATERIAL_PARAMETERS {
        return Err(format!("it has over {MATERIAL_PARAMETERS} parameters"));
    }
    let mut wgsl = format!("{}\n\n", material.wgsl());
    if material.parameters().len() > 0 {
        wgsl += "@group(1) @binding(0) var<uniform> parameters: hitofude_Parameters;\nstruct hitofude_Parameters {\n";
        for (name, value) in material.parameters() {
            // The padding is written out, because `@align` does not reach OpenGL's uniform blocks.
            let (kind, padding) = match value {
                Parameter::Number(_) => ("f32", 3),
                Parameter::Vec2(_) => ("vec2f", 2),
                _ => ("vec4f", 0),
            };
            _ = writeln!(wgsl, "    {name}: {kind},");
            (0..padding).for_each(|slot| _ = writeln!(wgsl, "    {PREFIX}{slot}_{name}: f32,"));
        }
        wgsl += "}\n";
    }
    Ok(wgsl + hitofude_shaders::MATERIAL.source + ENGINE.as_ref()?)
}

/// Fails with the compiler's messages, each after its line if that is one of the material's.
pub(super) fn compile(
    gpu: &Gpu,
    material: &Material,
    wgsl: &str,
) -> Result<wgpu::ShaderModule, String> {
    let mut module = None;
    let compiled = gpu.checked(|| module.insert(gpu.shader(material.name(), wgsl)).clone());
    compiled.map_err(|error| {
        let info = module.map(|module| pollster::block_on(module.get_compilation_info()));
        let messages = info.into_iter().flat_map(|info| info.messages).map(|found| {
            let text = found.message.trim();
            match found.location.map(|place| place.line_number as usize) {
                Some(line) if line <= material.wgsl().lines().count() => format!("line {line}: {text}"),
                _ => format!("it needs whole declarations, among them `fn material(in: Fragment) -> vec4f`: {text}"),
            }
        });
        messages.reduce(|all, next| all + "\n" + &next).unwrap_or_else(|| error.to_string())
    })
}

/// The engine's shader with [`PREFIX`] before each name that it declares, so that none can clash with
/// a material's own.
fn prefixed_engine_shader() -> Result<String, Box<dyn std::error::Error>> {
    let mut module = naga::front::wgsl::parse_str(hitofude_shaders::GENERAL.source)?;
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

/// The parameters of the materials that one view draws.
#[derive(Default)]
pub(super) struct ParameterBuffer {
    blocks: Vec<Block>,
    sent: Vec<Block>,
    buffer: Option<(wgpu::Buffer, wgpu::BindGroup)>,
}

impl ParameterBuffer {
    /// Adds a material's parameters, and returns their offset in the buffer, in bytes.
    pub fn push(&mut self, material: &Material) -> u32 {
        let mut block = Block::default();
        block
            .iter_mut()
            .zip(MaterialData(material).values())
            .for_each(|(slot, value)| *slot = value);
        self.blocks.push(block);
        ((self.blocks.len() - 1) * PARAMETER_BYTES) as u32
    }

    /// Sends what was pushed since the last call, unless the buffer holds it already.
    #[inline]
    pub fn upload(&mut self, gpu: &Gpu, layout: &wgpu::BindGroupLayout, stats: &mut FrameStats) {
        if !self.sent.starts_with(&self.blocks) {
            let bytes: &[u8] = bytemuck::cast_slice(&self.blocks);
            self.buffer.take_if(|(buffer, _)| buffer.size() < bytes.len() as u64);
            let (buffer, _) = self.buffer.get_or_insert_with(|| {
                let size = bytes.len().next_power_of_two() as u64;
                let buffer = gpu.buffer("hitofude parameters", size, wgpu::BufferUsages::UNIFORM);
                let size = wgpu::BufferSize::new(PARAMETER_BYTES as u64);
                let block = wgpu::BufferBinding { buffer: &buffer, offset: 0, size };
                let bindings = gpu.bind_group(layout, [wgpu::BindingResource::Buffer(block)]);
                (buffer, bindings)
            });
            gpu.write(buffer, 0, bytes, stats);
            std::mem::swap(&mut self.sent, &mut self.blocks);
        }
        self.blocks.clear();
    }

    pub fn bindings(&self) -> Option<wgpu::BindGroup> {
        self.buffer.as_ref().map(|(_, bindings)| bindings.clone())
    }
}
