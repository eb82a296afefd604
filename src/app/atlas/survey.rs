//! The threads behind an atlas: one steps the tori, and one finds out what each rule does.

use std::sync::mpsc;

use egui::Context;

use crate::analysis::{Ending, Sample};
use crate::app::job::Job;
use crate::engine::{AtlasGrid, EngineError};
use crate::gpu::Gpu;
use crate::rule::Rule;

/// The states of each torus's cells, so many generations after the sample.
pub(super) struct Shot {
    pub elapsed: u64,
    pub tori: Vec<Vec<u8>>,
}

pub(super) struct Survey {
    /// This is dropped before `stepping`, which ends that job's wait for an order.
    orders: mpsc::Sender<u64>,
    stepping: Job<Shot>,
    classifying: Job<Ending>,
    is_stepping: bool,
}

impl Survey {
    /// The first shot, of the sample itself, comes unasked.
    pub fn start(gpu: &Gpu, rules: &[Rule], sample: &Sample, context: &Context) -> Self {
        let (orders, asked) = mpsc::channel();
        let copies = || (rules.to_vec(), sample.clone());
        let (rules, sample) = copies();
        let gpu = gpu.clone();
        let stepping = Job::streaming(context, move |_, send| {
            let mut grid = AtlasGrid::new(&gpu, &rules, &sample.cells, sample.generation)?;
            for generations in [0].into_iter().chain(asked) {
                grid.step(generations)?;
                let elapsed = grid.generation().wrapping_sub(sample.generation);
                send(Shot { elapsed, tori: grid.states()? });
            }
            Ok(())
        });
        let (rules, sample) = copies();
        let classifying = Job::streaming(context, move |progress, send| {
            rules.iter().try_for_each(|rule| sample.ending(rule, progress).map(send))
        });
        Self { orders, stepping, classifying, is_stepping: true }
    }

    /// Does nothing while the last order is still being carried out.
    pub fn step(&mut self, generations: u64) {
        if !std::mem::replace(&mut self.is_stepping, true) {
            _ = self.orders.send(generations);
        }
    }

    /// The endings that have been found since the last call, in the order of the rules.
    pub fn take_endings(&mut self) -> Result<Vec<Ending>, EngineError> {
        std::iter::from_fn(|| self.classifying.take_result()).collect()
    }

    pub fn take_shot(&mut self) -> Result<Option<Shot>, EngineError> {
        self.stepping.take_result().inspect(|_| self.is_stepping = false).transpose()
    }
}
