//! `lifescope bench --tune` and `--dump-kernels`: the shapes of the step kernel.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use crate::cli::terminal::{self, with_bar};
use crate::engine::{GpuEngine, SoupBoxes, life_kernels};

pub(super) fn tune(engine: &GpuEngine, as_json: bool) -> Result<()> {
    let trials = with_bar("tuning", |progress| crate::engine::tune(engine, progress))?;
    anyhow::ensure!(
        trials.iter().any(|trial| trial.rate.is_ok()),
        "no kernel shape works on {}",
        engine.gpu.name()
    );
    if as_json {
        let shapes = trials.iter().map(|trial| {
            let rate = trial.rate.as_ref().ok();
            let error = trial.rate.as_ref().err();
            json!({ "kernel": trial.shape.to_string(), "cell_updates_per_second": rate, "error": error })
        });
        let adapter = engine.gpu.name();
        let kernel = engine.shape().to_string();
        return terminal::print(
            json!({ "adapter": adapter, "kernel": kernel, "candidates": shapes.collect::<Vec<_>>() }),
        );
    }
    terminal::print(format_args!("{}\nB3/S23, in 10⁹ cell updates a second\n", engine.gpu.name()))?;
    trials.iter().try_for_each(|trial| {
        let chosen = if trial.shape == engine.shape() { "  chosen" } else { "" };
        match &trial.rate {
            Ok(rate) => {
                terminal::print(format_args!("{:<26}{:>10.2}{chosen}", trial.shape, rate / 1e9))
            }
            Err(reason) => terminal::print(format_args!("{:<26}unusable: {reason}", trial.shape)),
        }
    })
}

pub(super) fn dump(folder: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let search = folder.join("search");
    std::fs::create_dir_all(&search)?;
    for (name, source) in SoupBoxes::life_kernels() {
        std::fs::write(search.join(format!("{name}.wgsl")), source)?;
    }
    life_kernels().into_iter().try_for_each(|(shape, source)| {
        std::fs::write(folder.join(format!("{shape}.wgsl")), source)
    })
}
