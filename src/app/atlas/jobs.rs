//! The atlas's two background jobs. One steps a small torus for each rule on the GPU. The other
//! finds out how the sample ends under each rule.

use std::sync::mpsc;

use egui::Context;

use crate::analysis::{AtlasSample, Ending};
use crate::app::job::BackgroundJob;
use crate::engine::{AtlasGrid, EngineError};
use crate::gpu::Gpu;
use crate::rule::Rule;

/// The cells of every rule's torus at one generation.
pub(super) struct TorusStates {
    /// The number of generations since the sample.
    pub elapsed: u64,
    pub tori: Vec<Vec<u8>>,
}

pub(super) struct AtlasJobs {
    /// Sends the number of generations to step. It is dropped before `stepping`, which ends that
    /// job's wait for a request.
    step_requests: mpsc::Sender<u64>,
    stepping: BackgroundJob<TorusStates>,
    classifying: BackgroundJob<Ending>,
    is_stepping: bool,
}

impl AtlasJobs {
    /// Starts both jobs. The sample's own generation is sent back first, without a request.
    pub fn start(gpu: &Gpu, rules: &[Rule], sample: &AtlasSample, context: &Context) -> Self {
        let (step_requests, requests) = mpsc::channel();
        let copies = || (rules.to_vec(), sample.clone());
        let (rules, sample) = copies();
        let gpu = gpu.clone();
        let stepping = BackgroundJob::streaming(context, move |_, send| {
            let mut grid = AtlasGrid::new(&gpu, &rules, &sample.cells, sample.generation)?;
            for generations in [0].into_iter().chain(requests) {
                grid.step(generations)?;
                let elapsed = grid.generation().wrapping_sub(sample.generation);
                send(TorusStates { elapsed, tori: grid.states()? });
            }
            Ok(())
        });
        let (rules, sample) = copies();
        let classifying = BackgroundJob::streaming(context, move |progress, send| {
            rules.iter().try_for_each(|rule| sample.ending(rule, progress).map(send))
        });
        Self { step_requests, stepping, classifying, is_stepping: true }
    }

    /// Asks for more generations, unless the previous request has not been answered yet.
    pub fn step(&mut self, generations: u64) {
        if !std::mem::replace(&mut self.is_stepping, true) {
            _ = self.step_requests.send(generations);
        }
    }

    /// The endings that have been found since the last call, in the order of the rules.
    pub fn take_endings(&mut self) -> Result<Vec<Ending>, EngineError> {
        std::iter::from_fn(|| self.classifying.take_result()).collect()
    }

    pub fn take_states(&mut self) -> Result<Option<TorusStates>, EngineError> {
        self.stepping.take_result().inspect(|_| self.is_stepping = false).transpose()
    }
}
