//! Opens the GPU when it is first needed, and compiles a rule's shaders on another thread while the
//! CPU does the stepping.

use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};

use crate::engine::GpuEngine;
use crate::engine::gpu::GpuUniverse;
use crate::gpu::{AdapterChoice, Gpu, GpuError};
use crate::rule::Rule;
use crate::sync::lock;

/// The number of rules that are remembered as compiled. The device keeps the pipelines of more.
const REMEMBERED_RULES: usize = 16;

/// A GPU engine that is opened on first use.
pub(super) struct LazyDevice {
    pub adapter: AdapterChoice,
    engine: OnceLock<Result<GpuEngine, GpuError>>,
    /// Set once the adapters have been searched for one to step on.
    searched: OnceLock<()>,
}

impl LazyDevice {
    pub fn opened(&self) -> Option<&GpuEngine> {
        self.engine.get()?.as_ref().ok()
    }

    pub fn open(&self) -> Result<&GpuEngine, GpuError> {
        let opened = self.engine.get_or_init(|| Gpu::open(&self.adapter).map(GpuEngine::new));
        opened.as_ref().map_err(GpuError::clone)
    }

    pub fn for_stepping(&self) -> Option<&GpuEngine> {
        self.searched.get_or_init(|| {
            if self.engine.get().is_none()
                && let Some(gpu) = Gpu::open_for_stepping(&self.adapter)
            {
                _ = self.engine.set(Ok(GpuEngine::new(gpu)));
            }
        });
        self.opened().filter(|engine| engine.gpu.suits_stepping())
    }
}

#[derive(Default)]
struct Compilations {
    /// The rule being compiled, and the thread, which returns whether the GPU can run the rule.
    under_way: Option<(Rule, JoinHandle<bool>)>,
    finished: Vec<(Rule, bool)>,
}

pub(super) struct GpuAccess {
    pub device: Arc<LazyDevice>,
    compilations: Mutex<Compilations>,
}

impl GpuAccess {
    pub fn new(adapter: AdapterChoice, opened: Option<GpuEngine>) -> Self {
        let engine = opened.map_or_else(OnceLock::new, |engine| Ok(engine).into());
        let device = Arc::new(LazyDevice { adapter, engine, searched: OnceLock::new() });
        Self { device, compilations: Mutex::default() }
    }

    /// Whether the GPU could start on this rule without a wait.
    pub fn is_ready_for(&self, rule: &Rule) -> bool {
        lock(&self.compilations).outcome(rule) == Some(true)
    }

    /// Starts to open the GPU and to compile the rule's shaders on another thread, unless that has
    /// been done or another rule is being compiled.
    pub fn prepare_for(&self, rule: &Rule) {
        let mut compilations = lock(&self.compilations);
        if compilations.outcome(rule).is_some() || compilations.under_way.is_some() {
            return;
        }
        let device = self.device.clone();
        let wanted = rule.clone();
        let compile = move || {
            let Some(engine) = device.for_stepping() else { return false };
            GpuUniverse::compile(engine, &wanted)
                .inspect_err(|error| log::debug!("{wanted} stays off the GPU: {error}"))
                .is_ok()
        };
        match thread::Builder::new().name("compiler".into()).spawn(compile) {
            Ok(thread) => compilations.under_way = Some((rule.clone(), thread)),
            Err(_) => compilations.finished.push((rule.clone(), false)),
        }
    }
}

impl Compilations {
    /// Whether the GPU can run a rule, once that is known.
    fn outcome(&mut self, rule: &Rule) -> Option<bool> {
        if let Some((compiled, thread)) = self.under_way.take_if(|(_, thread)| thread.is_finished())
        {
            self.finished.insert(0, (compiled, thread.join().expect("compiling does not panic")));
            self.finished.truncate(REMEMBERED_RULES);
        }
        self.finished.iter().find(|(compiled, _)| compiled == rule).map(|&(_, can_run)| can_run)
    }
}

/// Waits for the compiling thread: a driver can crash a program that exits while the driver is at
/// work, and the thread must not keep a lost device alive.
impl Drop for Compilations {
    fn drop(&mut self) {
        if let Some((_, thread)) = self.under_way.take() {
            _ = thread.join();
        }
    }
}
