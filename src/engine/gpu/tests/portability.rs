//! Tests on other back ends, within WebGPU's default limits, and on devices that fail.

use super::*;
use crate::gpu::Shader;

/// Panics unless the shader keeps to WGSL's grammar, which naga does not enforce, and each entry
/// point translates for Vulkan, Metal and Direct3D. Returns the SPIR-V.
pub fn assert_translates(shader: &Shader) -> Vec<u32> {
    use naga::back::{hlsl, msl, spv};
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let name = shader.name;
    let source = &*shader.source;
    assert_eq!(super::grammar::line_with_mixed_operators(source), None, "{name}");
    for attribute in ["@align", "@size"] {
        assert!(!source.contains(attribute), "{name}: OpenGL ignores {attribute}, so add padding");
    }
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|e| panic!("{}", e.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::SUBGROUP)
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));

    let options = spv::Options { lang_version: (1, 3), ..Default::default() };
    let spirv = spv::write_vec(&module, &info, &options, None)
        .unwrap_or_else(|error| panic!("{name}: {error}"));

    let options = msl::Options { lang_version: (2, 3), ..Default::default() };
    let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
    assert!(metal.entry_point_names.iter().all(Result::is_ok), "{name} in MSL");

    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() };
    let direct3d = hlsl::Writer::new(String::new(), &options, &Default::default())
        .write(&module, &info, None)
        .unwrap();
    assert!(direct3d.entry_point_names.iter().all(Result::is_ok), "{name} in HLSL");
    spirv
}

/// Panics unless Khronos's validator accepts the SPIR-V that naga makes of the shader.
pub fn assert_valid_spirv(shader: &Shader) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytemuck::cast_slice(&assert_translates(shader))).unwrap();
    let mut validator = std::process::Command::new("spirv-val");
    let output = validator.args(["--target-env", "vulkan1.1"]).arg(file.path()).output();
    let output = output.expect("install the package spirv-tools");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{}: {errors}", shader.name);
}

const FAMILIES: [&str; 9] = [
    "B3/S23",
    "LifeHistory",
    "WireWorld:P64,64",
    "JvN29",
    "B013/S23:P140,70",
    "B2-a/S12:K140*,70",
    "345/2/200:T140,70",
    "B2/S34H:S70",
    "R3,C3,M1,S12..22,B11..16,NC:T140,70",
];

fn every_shader() -> Vec<Shader> {
    use super::super::gather::GatherVariant;
    use super::super::{count, count_within, download, edit, step, tune};
    let mut shaders = vec![download::DOWNLOAD, count_within::COUNT_WITHIN, count::COUNT_SHADER];
    shaders.extend([edit::COPY, edit::FILL, edit::UPLOAD, tune::TEXTBOOK, crate::gpu::SEAL]);
    shaders.extend([false, true].map(|wraps| GatherVariant::with_all_features(wraps).shader()));
    shaders.extend(step::step_shaders(&FAMILIES.map(rule)));
    shaders.extend(step::step_shaders(&["Bugs", "MAPARYXfg", "B2/S13V"].map(rule)));
    assert!(shaders.iter().any(|shader| shader.name == "step"));
    shaders
}

#[test]
fn every_shader_translates_for_every_back_end() {
    every_shader().iter().for_each(|shader| _ = assert_translates(shader));
}

#[test]
#[ignore = "needs spirv-val; scripts/test runs it"]
fn every_shader_is_valid_spirv() {
    every_shader().iter().for_each(assert_valid_spirv);
}

#[test]
fn every_family_runs_within_default_limits_and_without_features() {
    let adapter = Gpu::for_tests().second_device().unwrap().adapter;
    let gpu = Gpu::with_capabilities(adapter, wgpu::Features::empty(), Default::default(), None);
    let engine = with_tiny_bands(engine_on(&gpu.unwrap()), true);
    for rule in FAMILIES.map(rule) {
        let mut checked = CheckedUniverse::random(&engine, &rule, 11);
        checked.step(9);
        checked.apply(Edit::Fill(Rect::centred(Point::splat(9)), Fill::Clear));
        Rect::centred(Point::splat(9)).cells().for_each(|cell| checked.expected.set(cell, 0));
        checked.step(2);
    }
}

#[test]
fn a_lost_device_is_an_error_and_no_panic() {
    let gpu = Gpu::for_tests().second_device().unwrap();
    let mut checked = CheckedUniverse::random(&engine_on(&gpu), &rule("B3/S23:T64,64"), 12);
    gpu.device.destroy();
    assert!(checked.universe.run_to(100, &no_progress()).unwrap_err().is_device_fault());
    assert!(checked.universe.snapshot(&no_progress()).unwrap_err().is_device_fault());
    assert_eq!(checked.universe.generation(), 0);
}

#[test]
fn work_that_the_gpu_drops_is_an_error_and_never_a_wrong_cell() {
    let rule = rule("B3/S23:T300,100");
    let mut caught = 0;
    // Each pass of a whole run is dropped in turn, until there is none left to drop.
    for dropped in 0.. {
        let gpu = Gpu::for_tests().second_device().unwrap();
        let engine = engine_on(&gpu);
        let start = Snapshot::of_cells(rule.clone(), 0, random_cells(&rule, 13));
        gpu.drop_pass(dropped);
        let run = || -> Result<_, EngineError> {
            let mut universe = Universe::restore(&engine, &start, &no_progress())?;
            universe.run_to(9, &no_progress())?;
            universe.cells(&no_progress())
        };
        match run() {
            Err(error) => {
                assert!(error.is_device_fault(), "{error}");
                caught += 1;
            }
            Ok(end) => {
                assert_same(&end, &reference::run(&random_cells(&rule, 13), &rule, 0, 9), dropped);
                break;
            }
        }
    }
    assert!(caught >= 6, "only {caught} passes were dropped");
}
