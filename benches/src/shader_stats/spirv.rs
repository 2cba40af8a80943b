//! A program as Vulkan needs it: SPIR-V, and a description of its bindings and vertex inputs.

use ash::vk::{self, DescriptorType, Format, ShaderStageFlags};
use hitofude_shaders::{Program, Stages};
use hitofude_workloads::worker::BoxError;
use naga::back::{pipeline_constants, spv};
use naga::{AddressSpace, Binding, ImageClass, Module, ScalarKind, ShaderStage, TypeInner};

pub(super) struct Stage {
    pub flag: ShaderStageFlags,
    pub entry: &'static str,
    pub code: Vec<u32>,
}

pub(super) struct Translated {
    pub stages: Vec<Stage>,
    /// Those of group 0, which is the only one that the engine's own programs use.
    pub bindings: Vec<vk::DescriptorSetLayoutBinding<'static>>,
    pub inputs: Vec<vk::VertexInputAttributeDescription>,
}

pub(super) fn translate(program: &Program, variant: u32) -> Result<Translated, BoxError> {
    let module = naga::front::wgsl::parse_str(program.source)?;
    let info = naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all())
        .validate(&module)?;
    let constants = program.constants(variant).map(|(id, value)| (id.to_owned(), value)).collect();
    let stage = |shader_stage, flag, entry: &'static str| -> Result<Stage, BoxError> {
        let (module, info) = pipeline_constants::process_overrides(
            &module,
            &info,
            Some((shader_stage, entry)),
            &constants,
        )?;
        let options = spv::PipelineOptions { shader_stage, entry_point: entry.to_owned() };
        Ok(Stage {
            flag,
            entry,
            code: spv::write_vec(&module, &info, &Default::default(), Some(&options))?,
        })
    };
    let (stages, inputs) = match program.stages {
        Stages::Render(vertex, fragment) => {
            let first = stage(ShaderStage::Vertex, ShaderStageFlags::VERTEX, vertex)?;
            let second = stage(ShaderStage::Fragment, ShaderStageFlags::FRAGMENT, fragment)?;
            (vec![first, second], inputs(&module, vertex))
        }
        Stages::Compute(entry) => {
            (vec![stage(ShaderStage::Compute, ShaderStageFlags::COMPUTE, entry)?], Vec::new())
        }
    };
    Ok(Translated { stages, bindings: bindings(&module), inputs })
}

fn bindings(module: &Module) -> Vec<vk::DescriptorSetLayoutBinding<'static>> {
    let bound =
        module.global_variables.iter().filter_map(|(_, it)| Some((it, it.binding?.binding)));
    let binding =
        |(variable, binding): (&naga::GlobalVariable, u32)| vk::DescriptorSetLayoutBinding {
            binding,
            descriptor_type: match module.types[variable.ty].inner {
                TypeInner::Sampler { .. } => DescriptorType::SAMPLER,
                TypeInner::Image { class: ImageClass::Storage { .. }, .. } => {
                    DescriptorType::STORAGE_IMAGE
                }
                TypeInner::Image { .. } => DescriptorType::SAMPLED_IMAGE,
                _ if variable.space == AddressSpace::Uniform => DescriptorType::UNIFORM_BUFFER,
                _ => DescriptorType::STORAGE_BUFFER,
            },
            descriptor_count: 1,
            stage_flags: ShaderStageFlags::ALL,
            ..Default::default()
        };
    bound.map(binding).collect()
}

/// Each input gets 16 bytes of one buffer, and 32 bits for each of its components.
fn inputs(module: &Module, entry: &str) -> Vec<vk::VertexInputAttributeDescription> {
    const FLOATS: [Format; 4] = [
        Format::R32_SFLOAT,
        Format::R32G32_SFLOAT,
        Format::R32G32B32_SFLOAT,
        Format::R32G32B32A32_SFLOAT,
    ];
    const INTEGERS: [Format; 4] =
        [Format::R32_UINT, Format::R32G32_UINT, Format::R32G32B32_UINT, Format::R32G32B32A32_UINT];
    let entries = module.entry_points.iter().filter(|it| it.name == entry);
    let mut fields = Vec::new();
    for argument in entries.flat_map(|it| &it.function.arguments) {
        match &module.types[argument.ty].inner {
            TypeInner::Struct { members, .. } => {
                fields.extend(members.iter().map(|it| (&it.binding, it.ty)))
            }
            _ => fields.push((&argument.binding, argument.ty)),
        }
    }
    let attribute = |(binding, ty): (&Option<Binding>, naga::Handle<naga::Type>)| {
        let &Some(Binding::Location { location, .. }) = binding else { return None };
        let (size, scalar) = module.types[ty].inner.vector_size_and_scalar()?;
        let formats = if scalar.kind == ScalarKind::Float { FLOATS } else { INTEGERS };
        let format = formats[size.map_or(0, |it| it as usize - 1)];
        Some(vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format,
            offset: 16 * location,
        })
    };
    fields.into_iter().filter_map(attribute).collect()
}
