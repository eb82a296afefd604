//! The engine on other back ends, and on the least that WebGPU promises.

use super::*;
use crate::gpu::Shader;

/// Panics unless each entry point translates for Vulkan, Metal and Direct3D.
pub fn assert_translates(shader: &Shader) {
    use naga::back::{hlsl, msl, spv};
    let (name, source) = (shader.name, &*shader.source);
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|e| panic!("{}", e.emit_to_string(source)));
    let info = naga::valid::Validator::new(
        naga::valid::ValidationFlags::all(),
        naga::valid::Capabilities::SUBGROUP,
    )
    .validate(&module)
    .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));

    let options = spv::Options { lang_version: (1, 3), ..Default::default() };
    spv::write_vec(&module, &info, &options, None)
        .unwrap_or_else(|error| panic!("{name}: {error}"));

    let options = msl::Options { lang_version: (2, 3), ..Default::default() };
    let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
    assert!(metal.entry_point_names.iter().all(Result::is_ok), "{name} in MSL");

    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() };
    let direct3d = hlsl::Writer::new(String::new(), &options, &Default::default())
        .write(&module, &info, None)
        .unwrap();
    assert!(direct3d.entry_point_names.iter().all(Result::is_ok), "{name} in HLSL");
}

const FAMILIES: [&str; 6] = [
    "B3/S23",
    "B013/S23:P140,70",
    "B2-a/S12:K140*,70",
    "345/2/200:T140,70",
    "B2/S34H:S70",
    "R3,C3,M1,S12..22,B11..16,NC:T140,70",
];

#[test]
fn every_shader_translates_for_every_back_end() {
    use super::super::{count, download, edit, gather, step, tune};
    let mut shaders = vec![count::COUNT, download::DOWNLOAD, tune::TEXTBOOK];
    shaders.push(gather::Variant::FULLEST.shader());
    shaders.extend([edit::COPY, edit::FILL, edit::UPLOAD]);
    let in_every_shape = life_kernels().into_iter();
    shaders
        .extend(in_every_shape.map(|(_, source)| Shader { name: "step", source: source.into() }));
    shaders.extend(step::step_shaders(&FAMILIES.map(rule)));
    shaders.iter().for_each(assert_translates);
}

fn check_every_family(gpu: Gpu) {
    let engine = with_tiny_bands(Engine::with_shape(gpu.clone(), small_shape(&gpu)), true);
    for rule in FAMILIES.map(rule) {
        let mut twin = Twin::new(&engine, &rule, random_cells(&rule, 11));
        twin.step(9);
        twin.apply(Edit::Fill(Rect::centred(Point::splat(9)), Fill::Clear));
        Rect::centred(Point::splat(9)).cells().for_each(|cell| twin.expected.set(cell, 0));
        twin.step(2);
    }
}

#[test]
fn within_default_limits_and_without_features() {
    let adapter = Gpu::for_tests().sibling().unwrap().adapter;
    check_every_family(
        Gpu::with_capabilities(adapter, wgpu::Features::empty(), wgpu::Limits::default(), None)
            .unwrap(),
    );
}

#[test]
fn a_lost_device_is_an_error_and_no_panic() {
    let gpu = Gpu::for_tests().sibling().unwrap();
    let rule = rule("B3/S23:T64,64");
    let mut twin = Twin::new(
        &Engine::with_shape(gpu.clone(), small_shape(&gpu)),
        &rule,
        random_cells(&rule, 12),
    );
    gpu.device.destroy();
    assert!(twin.universe.run_to(100, &quietly()).unwrap_err().is_device_fault());
    assert!(twin.universe.snapshot(&quietly()).unwrap_err().is_device_fault());
    assert_eq!(twin.universe.generation(), 0);
}
