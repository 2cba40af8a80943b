//! Every variant of every shader can be translated for each of wgpu's backends.

use hitofude_scene::sync::MaterialData;
use hitofude_shaders::{Program, Stages};
use naga::back::{glsl, hlsl, msl, pipeline_constants, spv};
use naga::valid::{Capabilities, ModuleInfo, Validator};
use naga::{Module, ShaderStage};

use crate::{Filter, Image, Material};

type Failure = Box<dyn std::error::Error>;

/// The lengths of its SPIR-V, MSL, HLSL and GLSL.
fn translate(
    module: &Module,
    info: &ModuleInfo,
    (stage, entry): (ShaderStage, &str),
) -> Result<[usize; 4], Failure> {
    let options = spv::PipelineOptions { shader_stage: stage, entry_point: entry.to_owned() };
    let spirv = spv::write_vec(module, info, &Default::default(), Some(&options))?;

    let options = msl::Options { lang_version: (2, 0), ..Default::default() };
    let (metal, reflected) = msl::write_string(module, info, &options, &Default::default())?;
    reflected.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;

    let (mut direct3d, options, all) =
        (String::new(), hlsl::Options::default(), Default::default());
    let reflected = hlsl::Writer::new(&mut direct3d, &options, &all).write(module, info, None)?;
    reflected.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;

    let mut opengl = String::new();
    let pipeline = glsl::PipelineOptions {
        shader_stage: stage,
        entry_point: entry.to_owned(),
        multiview: None,
    };
    for version in [glsl::Version::Desktop(430), glsl::Version::new_gles(310)] {
        let options = glsl::Options { version, ..Default::default() };
        glsl::Writer::new(&mut opengl, module, info, &options, &pipeline, Default::default())?
            .write()?;
    }
    Ok([spirv.len(), metal.len(), direct3d.len(), opengl.len()])
}

/// Returns the number of shaders that were translated.
fn translate_all(program: &Program, source: &str) -> Result<usize, Failure> {
    let module = naga::front::wgsl::parse_str(source)?;
    let info = Validator::new(
        Default::default(),
        Capabilities::DUAL_SOURCE_BLENDING | Capabilities::default(),
    )
    .validate(&module)?;
    assert_eq!(module.overrides.len(), program.switches.len());
    for (_, found) in module.overrides.iter() {
        let switch = program.switches[usize::from(found.id.unwrap())];
        assert!(found.name.as_ref().unwrap().ends_with(switch), "{found:?} is not {switch}");
    }
    let entries = match program.stages {
        Stages::Render(vertex, fragment) => {
            vec![(ShaderStage::Vertex, vertex), (ShaderStage::Fragment, fragment)]
        }
        Stages::Compute(entry) => vec![(ShaderStage::Compute, entry)],
    };
    for variant in program.variants() {
        let constants =
            program.constants(variant).map(|(id, value)| (id.to_owned(), value)).collect();
        for &entry in &entries {
            let (module, info) =
                pipeline_constants::process_overrides(&module, &info, Some(entry), &constants)?;
            let lengths = translate(&module, &info, entry)
                .map_err(|error| format!("variant {variant}: {error}"))?;
            assert!(lengths.iter().all(|&length| length > 50), "{lengths:?}");
        }
    }
    Ok(program.variants().count() * entries.len())
}

#[test]
fn every_shader_variant_translates_to_spirv_msl_hlsl_and_glsl() {
    let wave = "fn material(in: Fragment) -> vec4f {
        return sample(in, in.uv + parameters.by) * sample_image(parameters.noise, in.uv) * in.color;
    }";
    let noise = Image::from_rgba("noise", [1, 1], vec![0; 4]).unwrap();
    let wave = Material::new("wave", wave).with_parameter("by", 0.1).with_image(
        "noise",
        &noise,
        Filter::Linear,
    );
    let waves = [false, true]
        .map(|it| crate::gpu::compose_material(MaterialData(&wave).program(), it).unwrap());
    let programs = hitofude_shaders::all().map(|program| (program, program.source));
    for (program, source) in programs.chain(waves.iter().map(|it| (it.1, &*it.0))) {
        let count = translate_all(&program, source)
            .unwrap_or_else(|error| panic!("{}: {error}", program.name));
        assert!(count > 0);
    }
}
