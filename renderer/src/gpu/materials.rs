//! A material as the GPU needs it: one module of WGSL, and its parameters in a buffer.

use std::fmt::Write;
use std::mem::discriminant;

use glam::Vec4;
use hitofude_scene::limits::MATERIAL_PARAMETERS;
use hitofude_scene::{Material, Parameter};

use super::Gpu;
use crate::FrameStats;

/// Each parameter takes 16 bytes. The whole is also the largest alignment that a device may ask for.
type Block = [Vec4; MATERIAL_PARAMETERS];
pub(super) const ARGUMENT_BYTES: usize = size_of::<Block>();

const PREFIX: &str = "hitofude_";
pub(super) const ENTRY_POINTS: [&str; 2] = ["hitofude_material_vertex", "hitofude_material"];

/// Whether two materials differ at most in their parameters' values.
pub(super) fn same_program(a: &Material, b: &Material) -> bool {
    let same_parameter = |(a, b): ((&str, Parameter), (&str, Parameter))| {
        a.0 == b.0 && discriminant(&a.1) == discriminant(&b.1)
    };
    (std::ptr::eq(a.wgsl(), b.wgsl()) || a.wgsl() == b.wgsl() && a.name() == b.name())
        && a.parameters().len() == b.parameters().len()
        && a.parameters().zip(b.parameters()).all(same_parameter)
}

/// The whole module. The material's text comes first, so that errors have its line numbers.
pub(super) fn compose(material: &Material) -> Result<String, String> {
    if material.parameters().len() > MATERIAL_PARAMETERS {
        return Err(format!("it has over {MATERIAL_PARAMETERS} parameters"));
    }
    let mut wgsl = format!("{}\n\n", material.wgsl());
    if material.parameters().len() > 0 {
        wgsl += "@group(1) @binding(0) var<uniform> parameters: hitofude_Parameters;\nstruct hitofude_Parameters {\n";
        for (name, value) in material.parameters() {
            // Spelt-out padding, because `@align` does not reach OpenGL's uniform blocks.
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
    Ok(wgsl + &prefixed(&[hitofude_shaders::MATERIAL, hitofude_shaders::QUADS].concat()))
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

/// Renames all that the engine's shader declares, so that no material's own names can ever clash.
fn prefixed(wgsl: &str) -> String {
    let is_break = |character: char| !character.is_alphanumeric() && character != '_';
    let declared = |line: &'static str| {
        let (_, rest) = ["fn ", "struct ", "const ", "override ", "var ", "> "]
            .into_iter()
            .filter(|keyword| line.starts_with(keyword) || line.starts_with('@'))
            .find_map(|keyword| line.split_once(keyword))?;
        rest.split(is_break).next()
    };
    let names: Vec<_> = hitofude_shaders::QUADS.lines().filter_map(declared).collect();
    let mut renamed = String::new();
    for piece in wgsl.split_inclusive(is_break) {
        if !renamed.ends_with('@') && names.contains(&piece.trim_end_matches(is_break)) {
            renamed += PREFIX;
        }
        renamed += piece;
    }
    renamed
}

/// The parameters of the materials that one view draws.
#[derive(Default)]
pub(super) struct Arguments {
    blocks: Vec<Block>,
    sent: Vec<Block>,
    buffer: Option<(wgpu::Buffer, wgpu::BindGroup)>,
}

impl Arguments {
    /// Returns where they will lie, in bytes.
    pub fn push(&mut self, material: &Material) -> u32 {
        let mut block = Block::default();
        block
            .iter_mut()
            .zip(material.parameters())
            .for_each(|(slot, (_, value))| *slot = hitofude_scene::raw::parameter(value));
        self.blocks.push(block);
        ((self.blocks.len() - 1) * ARGUMENT_BYTES) as u32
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
                let size = wgpu::BufferSize::new(ARGUMENT_BYTES as u64);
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
