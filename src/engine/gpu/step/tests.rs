//! Checks the generated Life kernel, and lists the step shaders for the portability tests.

use super::*;
use crate::gpu::Shader;
use crate::rule::Rule;

/// The fixed shaders of stepping, and the shaders that are generated for `rules`.
pub fn step_shaders(rules: &[Rule]) -> Vec<Shader> {
    let mut shaders = vec![margins::MARGINS, tiled::PLAN, tiled::RELIST];
    for rule in rules {
        if let Some(ltl) = rule.ltl() {
            let kernels = ltl_kernels::LtlKernels::new(rule, ltl);
            shaders.extend([kernels.differences, kernels.totals]);
        }
        let shapes = KernelShape::candidates(Some(32)).into_iter();
        shaders.extend(shapes.filter_map(|shape| StepProgram::new(rule, shape).shader().cloned()));
    }
    shaders.dedup_by(|a, b| a.source == b.source);
    shaders
}

#[test]
fn the_checked_in_life_kernel_is_the_one_that_runs() {
    let life = Rule::default();
    let shape = KernelShape::candidates(None)[0];
    let kernel = StepProgram::new(&life, shape).shader().unwrap().source.clone();
    let checked_in = crate::gpu::wgsl!("step/step_life").lines().skip(3);
    assert!(
        checked_in.eq(kernel.lines()),
        "shaders/step/step_life.wgsl is out of date; scripts/expand-kernel writes it"
    );
}
