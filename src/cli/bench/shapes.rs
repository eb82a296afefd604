//! `lifescope bench --tune` and `--dump-kernels`: the shapes of the step kernel.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use crate::cli::terminal::{self, with_bar};
use crate::engine::{GpuEngine, SoupBoxes, life_kernels};

pub(super) fn tune(engine: &GpuEngine, as_json: bool) -> Result<()> {
    let trials = with_bar("tuning", |progress| crate::engine::tune(engine, progress))?;
    let adapter = engine.gpu.name();
    let any_works = trials.iter().any(|trial| trial.rate.is_ok());
    anyhow::ensure!(any_works, "no kernel shape works on {adapter}");
    if as_json {
        let shapes = Vec::from_iter(trials.iter().map(|trial| {
            let rate = trial.rate.as_ref().ok();
            let error = trial.rate.as_ref().err();
            json!({ "kernel": trial.shape.to_string(), "cell_updates_per_second": rate, "error": error })
        }));
        let kernel = engine.shape().to_string();
        let report = json!({ "adapter": adapter, "kernel": kernel, "candidates": shapes });
        return terminal::print(report);
    }
    terminal::print(format_args!("{adapter}\nB3/S23, in 10⁹ cell updates a second\n"))?;
    trials.iter().try_for_each(|trial| {
        let chosen = if trial.shape == engine.shape() { "  chosen" } else { "" };
        terminal::print(match &trial.rate {
            Ok(rate) => format!("{:<26}{:>10.2}{chosen}", trial.shape, rate / 1e9),
            Err(reason) => format!("{:<26}unusable: {reason}", trial.shape),
        })
    })
}

/// Writes the WGSL of Life's step kernels into `folder`, and the soup search's into a subfolder.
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
