//! `lifescope bench`, which picks a benchmark by its flags.

mod collisions;
mod common;
mod frames;
mod rules;
mod shapes;
mod strokes;

use anyhow::{Context, Result};

use super::args::BenchArgs;
use super::terminal::{BadInput, cannot_write, with_bar};

pub(super) fn bench(arguments: &BenchArgs) -> Result<()> {
    if let Some(folder) = &arguments.dump_kernels {
        return Ok(shapes::dump(folder).with_context(|| cannot_write(folder)).map_err(BadInput)?);
    }
    if arguments.collisions {
        return collisions::bench(&arguments.device, arguments.json);
    }
    let engine = arguments.device.open()?;
    if arguments.tune {
        return shapes::tune(&engine, arguments.json);
    } else if arguments.strokes {
        return strokes::bench(&engine, arguments.json);
    } else if !engine.is_tuned() {
        with_bar("tuning", |progress| crate::engine::tune(&engine, progress))?;
    }
    let bench = if arguments.frames { frames::bench } else { rules::bench };
    bench(&engine, arguments.json)
}
