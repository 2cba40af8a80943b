//! Asking Mesa's Radeon driver to compile a pipeline, and reading its statistics.

#![expect(unsafe_code, reason = "wgpu cannot read a pipeline's statistics, and Vulkan is a C API")]

use std::ffi::CString;

use ash::khr::pipeline_executable_properties as properties;
use ash::vk::{self, ShaderStageFlags};
use hitofude_workloads::worker::BoxError;

use super::spirv::Translated;

const MISSING: &str =
    "it needs Mesa's Vulkan driver for Radeons, on Linux: on Debian, `mesa-vulkan-drivers`";

#[derive(Clone, Copy, Debug)]
pub(super) struct Statistics {
    pub instructions: u64,
    /// The compiler's "inverse throughput": the cycles for which a wave holds the busiest unit.
    pub cost: u64,
}

/// Nothing that it makes is freed, since the process ends once it has printed the figures.
pub(super) struct Compiler {
    pub name: String,
    device: ash::Device,
    properties: properties::Device,
    /// It keeps the Vulkan library loaded.
    _library: ash::Entry,
}

impl Compiler {
    pub fn open() -> Result<Self, BoxError> {
        // SAFETY: the system's Vulkan library is trusted, and it stays loaded for as long as the device is
        // used. Each description outlives the call that reads it.
        unsafe {
            let library = ash::Entry::load().map_err(|error| format!("{MISSING} ({error})"))?;
            let application =
                vk::ApplicationInfo { api_version: vk::API_VERSION_1_3, ..Default::default() };
            let description = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = library
                .create_instance(&description, None)
                .map_err(|error| format!("{MISSING} ({error})"))?;
            let adapters = instance.enumerate_physical_devices().unwrap_or_default();
            let radeon = adapters.into_iter().find_map(|adapter| {
                let mut driver = vk::PhysicalDeviceDriverProperties::default();
                let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
                instance.get_physical_device_properties2(adapter, &mut all);
                let name =
                    all.properties.device_name_as_c_str().ok()?.to_string_lossy().into_owned();
                let version = driver.driver_info_as_c_str().ok()?.to_string_lossy();
                (driver.driver_id == vk::DriverId::MESA_RADV)
                    .then(|| (adapter, format!("{version} for {name}")))
            });
            let (adapter, name) = radeon.ok_or(MISSING)?;
            let mut feature = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR {
                pipeline_executable_info: vk::TRUE,
                ..Default::default()
            };
            let (queue, extension) = (
                vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0]),
                properties::NAME.as_ptr(),
            );
            let description = vk::DeviceCreateInfo::default()
                .push_next(&mut feature)
                .queue_create_infos(std::slice::from_ref(&queue))
                .enabled_extension_names(std::slice::from_ref(&extension));
            let device = instance.create_device(adapter, &description, None)?;
            Ok(Self {
                name,
                properties: properties::Device::new(&instance, &device),
                device,
                _library: library,
            })
        }
    }

    /// The name and the statistics of each stage.
    pub fn statistics(
        &self,
        program: &Translated,
    ) -> Result<Vec<(&'static str, Statistics)>, BoxError> {
        let pipeline = self.compile(program)?;
        let whole = vk::PipelineInfoKHR { pipeline, ..Default::default() };
        // SAFETY: the pipeline was made on this device, with the flag that keeps its statistics.
        let executables = unsafe { self.properties.get_pipeline_executable_properties(&whole) }?;
        let names = [
            (ShaderStageFlags::VERTEX, "vertex"),
            (ShaderStageFlags::FRAGMENT, "fragment"),
            (ShaderStageFlags::COMPUTE, "compute"),
        ];
        let mut stages = Vec::new();
        for (executable_index, executable) in (0..).zip(&executables) {
            let part =
                vk::PipelineExecutableInfoKHR { pipeline, executable_index, ..Default::default() };
            // SAFETY: as above, and the index is one of the pipeline's.
            let figures = unsafe { self.properties.get_pipeline_executable_statistics(&part) }?;
            let figure = |name: &std::ffi::CStr| {
                let is_it = |it: &&vk::PipelineExecutableStatisticKHR<'_>| {
                    it.name_as_c_str() == Ok(name)
                        && it.format == vk::PipelineExecutableStatisticFormatKHR::UINT64
                };
                // SAFETY: the format says which member of the union is set.
                let value = figures.iter().find(is_it).map(|it| unsafe { it.value.u64 });
                value.ok_or_else(|| format!("the driver does not report {name:?}"))
            };
            let statistics = Statistics {
                instructions: figure(c"Instructions")?,
                cost: figure(c"Inverse Throughput")?,
            };
            stages.extend(
                names
                    .iter()
                    .find(|(flag, _)| executable.stages.contains(*flag))
                    .map(|(_, name)| (*name, statistics)),
            );
        }
        Ok(stages)
    }

    fn compile(&self, program: &Translated) -> Result<vk::Pipeline, BoxError> {
        let names = program
            .stages
            .iter()
            .map(|it| CString::new(it.entry))
            .collect::<Result<Vec<_>, _>>()?;
        let (flags, cache) =
            (vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR, vk::PipelineCache::null());
        // SAFETY: naga has validated the code, the layout and the inputs were derived from the same module,
        // and each description outlives the call that reads it.
        let made = unsafe {
            let mut stages = Vec::new();
            for (stage, name) in program.stages.iter().zip(&names) {
                let module = self.device.create_shader_module(
                    &vk::ShaderModuleCreateInfo::default().code(&stage.code),
                    None,
                )?;
                stages.push(
                    vk::PipelineShaderStageCreateInfo {
                        stage: stage.flag,
                        module,
                        ..Default::default()
                    }
                    .name(name),
                );
            }
            let group = vk::DescriptorSetLayoutCreateInfo::default().bindings(&program.bindings);
            let groups = [self.device.create_descriptor_set_layout(&group, None)?];
            let layout = self.device.create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default().set_layouts(&groups),
                None,
            )?;
            match stages[..] {
                [stage] => {
                    let description = vk::ComputePipelineCreateInfo {
                        flags,
                        stage,
                        layout,
                        ..Default::default()
                    };
                    self.device.create_compute_pipelines(cache, &[description], None)
                }
                _ => {
                    let description =
                        vk::GraphicsPipelineCreateInfo { flags, layout, ..Default::default() };
                    with_fixed_state(description.stages(&stages), &program.inputs, |whole| {
                        self.device.create_graphics_pipelines(cache, &[whole], None)
                    })
                }
            }
        };
        Ok(made.map_err(|(_, error)| error)?[0])
    }
}

/// Completes a pipeline that draws triangles to one 8-bit target, and passes it to `create`.
fn with_fixed_state<T>(
    pipeline: vk::GraphicsPipelineCreateInfo<'_>,
    inputs: &[vk::VertexInputAttributeDescription],
    create: impl FnOnce(vk::GraphicsPipelineCreateInfo<'_>) -> T,
) -> T {
    let buffers = [vk::VertexInputBindingDescription { stride: 64, ..Default::default() }];
    let vertices = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&buffers)
        .vertex_attribute_descriptions(inputs);
    let triangles = vk::PipelineInputAssemblyStateCreateInfo {
        topology: vk::PrimitiveTopology::TRIANGLE_LIST,
        ..Default::default()
    };
    let viewport = vk::PipelineViewportStateCreateInfo {
        viewport_count: 1,
        scissor_count: 1,
        ..Default::default()
    };
    let set_later = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let rasteriser =
        vk::PipelineRasterizationStateCreateInfo { line_width: 1.0, ..Default::default() };
    let one_sample = vk::PipelineMultisampleStateCreateInfo {
        rasterization_samples: vk::SampleCountFlags::TYPE_1,
        ..Default::default()
    };
    let channels = [vk::PipelineColorBlendAttachmentState {
        color_write_mask: vk::ColorComponentFlags::RGBA,
        ..Default::default()
    }];
    let blending = vk::PipelineColorBlendStateCreateInfo::default().attachments(&channels);
    let mut target = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&[vk::Format::R8G8B8A8_UNORM]);
    create(
        pipeline
            .push_next(&mut target)
            .vertex_input_state(&vertices)
            .input_assembly_state(&triangles)
            .viewport_state(&viewport)
            .dynamic_state(&set_later)
            .rasterization_state(&rasteriser)
            .multisample_state(&one_sample)
            .color_blend_state(&blending),
    )
}
