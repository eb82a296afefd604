//! The threads behind an atlas: one steps the tori, and one finds out what each rule does.

use std::sync::mpsc;

use egui::Context;

use crate::analysis::{Character, Sample};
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
    /// Dropped before the jobs, which ends the stepping one's wait for an order.
    orders: mpsc::Sender<u64>,
    shots: mpsc::Receiver<Shot>,
    pub characters: mpsc::Receiver<Character>,
    jobs: [Job<()>; 2],
    is_stepping: bool,
}

impl Survey {
    /// The first shot, of the sample itself, comes unasked.
    pub fn start(gpu: &Gpu, rules: &[Rule], sample: &Sample, context: &Context) -> Self {
        let (orders, asked) = mpsc::channel();
        let (taken, shots) = mpsc::channel();
        let (found, characters) = mpsc::channel();
        let share = || (rules.to_vec(), sample.clone(), context.clone());
        let (rules, sample, context) = share();
        let gpu = gpu.clone();
        let stepping = Job::start(move |_| {
            let mut grid = AtlasGrid::new(&gpu, &rules, &sample.cells, sample.generation)?;
            for generations in [0].into_iter().chain(asked) {
                grid.step(generations)?;
                _ = taken.send(Shot {
                    elapsed: grid.generation().wrapping_sub(sample.generation),
                    tori: grid.states()?,
                });
                context.request_repaint();
            }
            Ok(())
        });
        let (rules, sample, context) = share();
        let sorting = Job::start(move |progress| {
            rules.iter().try_for_each(|rule| {
                _ = found.send(sample.character(rule, progress)?);
                context.request_repaint();
                Ok(progress.check()?)
            })
        });
        Self { orders, shots, characters, jobs: [stepping, sorting], is_stepping: true }
    }

    /// Does nothing while the last order is still being carried out.
    pub fn step(&mut self, generations: u64) {
        if !std::mem::replace(&mut self.is_stepping, true) {
            _ = self.orders.send(generations);
        }
    }

    pub fn take_shot(&mut self) -> Result<Option<Shot>, EngineError> {
        self.jobs.iter_mut().filter_map(Job::take_result).collect::<Result<(), _>>()?;
        Ok(self.shots.try_recv().ok().inspect(|_| self.is_stepping = false))
    }
}
