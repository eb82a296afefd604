//! Finds the kernel shape that is fastest on this adapter, and remembers it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::kernel::StepKernel;
use super::{Density, Engine, Failure, Shape, Snapshot, Soup, Target, Universe};
use crate::atomic_file::AtomicFile;
use crate::geometry::{Point, Rect};
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::rule::{Rule, Surface, Topology};
use crate::{folders, reference};

/// How one shape did.
pub(crate) struct Trial {
    pub shape: Shape,
    /// Cell updates a second, or why the shape cannot be used.
    pub rate: Result<f64, String>,
}

impl Snapshot {
    /// A square torus, half of whose cells are alive.
    pub fn dense_torus(rule: &Rule, side: u32) -> Self {
        let torus = Topology::new(Surface::TORUS, side, side).expect("the side is within limits");
        let rule = rule.on(torus).expect("every rule runs on a torus");
        Self::of_soup(rule, Rect::centred(Point::splat(side.into())), Soup::new(Density::HALF, 1))
    }
}

impl Engine {
    /// Checks and times every candidate, then adopts the fastest and stores that choice.
    ///
    /// The trials run on a device of their own, so that they hold up no frame.
    pub fn tune(&self, progress: &Progress) -> Result<Vec<Trial>, Failure> {
        let mut gpu = self.gpu.sibling()?;
        let candidates = Shape::candidates_for(&gpu);
        let mut trials = Vec::new();
        for &shape in &candidates {
            progress.report(trials.len() as u64, candidates.len() as u64)?;
            let rate =
                trial(&Engine::with_shape(gpu.clone(), shape)).map_err(|error| error.to_string());
            trials.push(Trial { shape, rate });
            if gpu.check().is_err() {
                gpu = self.gpu.sibling()?;
            }
        }
        let rates =
            trials.iter().filter_map(|trial| Some((trial.shape, *trial.rate.as_ref().ok()?)));
        if let Some((best, _)) = rates.max_by(|a, b| a.1.total_cmp(&b.1)) {
            self.adopt(best);
            if let Err(error) = remember(&self.gpu, best) {
                log::warn!("the tuning result was not stored: {error}");
            }
        }
        Ok(trials)
    }
}

fn trial(engine: &Engine) -> Result<f64, Box<dyn std::error::Error>> {
    let (life, progress) = (Rule::default(), Progress::default());
    // More than one tile of any shape each way, with a ragged edge, and a step that is not whole.
    let mut small = Universe::restore(engine, &Snapshot::dense_torus(&life, 500), &progress)?;
    let start = small.snapshot(&progress)?;
    small.run_to(19, &progress)?;
    if *small.snapshot(&progress)?.cells != reference::run(&start.cells, &start.rule, 0, 19) {
        return Err("it differs from the reference".into());
    }

    let side = if engine.gpu.is_software() { 4096 } else { 16_384 };
    let mut large = Universe::restore(engine, &Snapshot::dense_torus(&life, side), &progress)?;
    let mut fastest = Duration::MAX;
    for _ in 0..8 {
        let started = Instant::now();
        large.run_to(large.generation() + 64, &progress)?;
        fastest = fastest.min(started.elapsed());
    }
    Ok(64.0 * f64::from(side).powi(2) / fastest.as_secs_f64())
}

/// The WGSL of B3/S23 in every shape, for a typical adapter of each kind.
pub(crate) fn life_kernels() -> Vec<(Shape, String)> {
    let life = Rule::default();
    let local = life.local().expect("Life is a local rule");
    let shapes = [(Target::Hardware, 32), (Target::Software, 8)].into_iter();
    let shapes = shapes.flat_map(|(target, lanes)| Shape::candidates(target, Some(lanes)));
    shapes.map(|shape| (shape, StepKernel::new(&life, local, shape).shader.source.into())).collect()
}

/// Shapes by adapter and driver. A file that cannot be read only means tuning again.
fn stored() -> (Option<PathBuf>, BTreeMap<String, String>) {
    let path = folders::cache().map(|folder| folder.join("kernels.toml"));
    let text = path.as_ref().and_then(|path| std::fs::read_to_string(path).ok());
    (path, text.and_then(|text| toml::from_str(&text).ok()).unwrap_or_default())
}

pub(super) fn remembered(gpu: &Gpu) -> Option<Shape> {
    let name = stored().1.remove(&gpu.identity())?;
    Shape::candidates_for(gpu).into_iter().find(|shape| shape.to_string() == name)
}

fn remember(gpu: &Gpu, shape: Shape) -> Result<(), Box<dyn std::error::Error>> {
    let (path, mut shapes) = stored();
    let path = path.ok_or("there is no home folder")?;
    shapes.insert(gpu.identity(), shape.to_string());
    Ok(AtomicFile::store(&path, toml::to_string(&shapes)?.as_bytes())?)
}
