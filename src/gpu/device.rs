//! An open device: what it can do, how to make its buffers, and how to submit work to it.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytemuck::Pod;
use wgpu::{Backend, Buffer, BufferUsages, CommandEncoder, ComputePass, DeviceType, Features};

use super::adapter::{choose, describe, narrowest_subgroup};
use super::error::Fault;
use super::kernel::Pipelines;
use super::memory::grid_limit;
use super::memory_probe::MemoryProbe;
use super::staging::allocate;
use super::ticket::{Readback, Submitter, UPLOAD_BATCH};
use super::{
    AdapterChoice, Bytes, Commands, GpuError, GpuMemoryLimits, Kernel, Shader, Ticket, instance,
};
use crate::main_memory;

static SUBGROUPS_MISBEHAVE: AtomicBool = AtomicBool::new(false);

/// A device and its queue. Clones share them.
#[derive(Clone)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: GpuMemoryLimits,
    /// Whether the user has asked for this adapter by name.
    pub is_named: bool,
    has_window: bool,
    fault: Fault,
    submitter: Arc<Submitter>,
    pipelines: Arc<Pipelines>,
    memory_probe: Arc<MemoryProbe>,
}

impl Gpu {
    /// Opens the best of the chosen adapters, for work without a window.
    pub fn open(choice: &AdapterChoice) -> Result<Self, GpuError> {
        Self::open_for(None, &instance(None), choice, &[])
    }

    /// Opens the best of the chosen adapters that can draw on the `surface`, skipping those whose
    /// names are in `failed`.
    pub fn open_for(
        surface: Option<&wgpu::Surface>,
        instance: &wgpu::Instance,
        choice: &AdapterChoice,
        failed: &[String],
    ) -> Result<Self, GpuError> {
        let adapter = choose(surface, instance, choice, failed)?;
        let gpu = Self::open_on(adapter, choice.max_memory)?;
        Ok(Self { is_named: choice.name.is_some(), has_window: surface.is_some(), ..gpu })
    }

    /// Opens the best of the chosen adapters, unless it is software that the user has not named.
    pub fn open_for_stepping(choice: &AdapterChoice) -> Option<Self> {
        if choice.name.is_some() {
            return Self::open(choice).ok();
        }
        let adapter = choose(None, &instance(None), choice, &[]).ok()?;
        let is_hardware = adapter.get_info().device_type != DeviceType::Cpu;
        is_hardware.then(|| Self::open_on(adapter, choice.max_memory).ok())?
    }

    /// Opens a second device on the same adapter, whose work does not queue behind this device's.
    pub fn second_device(&self) -> Result<Self, GpuError> {
        let max_memory = self.limits.max_memory;
        match self.adapter.get_info().backend {
            // Devices of one OpenGL adapter share a context, and dropping the newer one deletes the
            // vertex array that the older draws with. Another instance has a context of its own.
            Backend::Gl => Self::open(&AdapterChoice { name: Some(self.name()), max_memory }),
            _ => Self::open_on(self.adapter.clone(), max_memory),
        }
    }

    fn open_on(adapter: wgpu::Adapter, max_memory: Option<Bytes>) -> Result<Self, GpuError> {
        let wanted = match adapter.get_info().backend {
            // Metal waits for the display on the CPU, so its queue can be timed by the clock.
            Backend::Metal => Features::SUBGROUP,
            _ => Features::SUBGROUP | Features::TIMESTAMP_QUERY,
        };
        let features = adapter.features() & wanted;
        let limits = adapter.limits();
        Self::with_capabilities(adapter, features, limits, max_memory)
    }

    pub fn with_capabilities(
        adapter: wgpu::Adapter,
        required_features: Features,
        required_limits: wgpu::Limits,
        max_memory: Option<Bytes>,
    ) -> Result<Self, GpuError> {
        let limits = GpuMemoryLimits::new(&required_limits, max_memory);
        let descriptor = wgpu::DeviceDescriptor {
            required_features,
            required_limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| GpuError::Failed(error.to_string()))?;

        let fault = Fault::default();
        let on_error = fault.clone();
        let on_loss = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.raise(GpuError::Failed(error.to_string()));
        }));
        device.set_device_lost_callback(move |reason, message| {
            on_loss.raise(GpuError::Lost(format!("{reason:?} {message}").trim().to_owned()));
        });
        let submitter = Arc::new(Submitter::new(device.clone(), queue.clone(), fault.clone()));
        Ok(Self {
            adapter,
            device,
            queue,
            limits,
            is_named: false,
            has_window: false,
            fault,
            submitter,
            pipelines: Arc::default(),
            memory_probe: Arc::default(),
        })
    }

    /// The adapter's name and back end, and whether it is software.
    pub fn name(&self) -> String {
        describe(&self.adapter.get_info())
    }

    /// The adapter's name with the driver's version: the key for stored results, such as tuning,
    /// that hold only until either changes.
    pub fn identity(&self) -> String {
        let info = self.adapter.get_info();
        format!("{}, {} {}", describe(&info), info.driver, info.driver_info)
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == DeviceType::Cpu
    }

    /// Whether cells may be stepped on this device when the engine is chosen automatically.
    ///
    /// A software driver would only take the cores from the faster CPU engine. On OpenGL, compiling
    /// a rule's shader holds the only context, and wgpu panics in a window that has waited a second
    /// for the context.
    pub fn suits_stepping(&self) -> bool {
        let shares_context = self.has_window && self.adapter.get_info().backend == Backend::Gl;
        self.is_named || !(self.is_software() || shares_context)
    }

    pub fn is_discrete(&self) -> bool {
        self.adapter.get_info().device_type == DeviceType::DiscreteGpu
    }

    /// The fewest lanes that a subgroup has on this device, if shaders may use subgroups.
    pub fn narrowest_subgroup(&self) -> Option<u32> {
        let allowed = self.device.features().contains(Features::SUBGROUP);
        (allowed && !SUBGROUPS_MISBEHAVE.load(Relaxed))
            .then(|| narrowest_subgroup(&self.adapter.get_info()))
    }

    /// Marks the device as failed because of how it lays out subgroups. Devices that are opened
    /// later do without subgroups.
    pub fn distrust_subgroups(&self) -> GpuError {
        SUBGROUPS_MISBEHAVE.store(true, Relaxed);
        self.mark_failed("its subgroups are not laid out as expected".into())
    }

    /// The most memory that a new grid may take, leaving `reserved` main memory for other uses.
    pub fn available_memory(&self, reserved: Bytes) -> Bytes {
        let backend = self.adapter.get_info().backend;
        let largest_buffer = Bytes(self.adapter.limits().max_buffer_size);
        let free = || Bytes(main_memory::free_bytes().saturating_sub(reserved.0));
        let limit = grid_limit(backend, self.is_discrete(), largest_buffer, free);
        self.limits.max_memory.map_or(limit, |most| most.min(limit))
    }

    /// Fails if a discrete GPU's memory is nearly full. The first call opens another device.
    pub fn check_video_memory(&self) -> Result<(), GpuError> {
        if self.is_discrete() { self.memory_probe.check(&self.adapter.get_info()) } else { Ok(()) }
    }

    /// Marks the device as failed, for example because an edit has left its cells half changed.
    pub fn mark_failed(&self, reason: String) -> GpuError {
        self.fault.raise(GpuError::Failed(reason))
    }

    /// Runs `work` that panics on a lost device, as egui's uploads do, and fails instead.
    pub fn unless_lost<T>(&self, work: impl FnOnce() -> T) -> Result<T, GpuError> {
        // A loss shows when a thread submits, so blocking submissions leaves few panics to catch.
        self.exclusively(|| {
            self.check()?;
            catch_unwind(AssertUnwindSafe(work))
                .map_err(|_| self.fault.raise(GpuError::Lost("it failed while drawing".into())))
        })
    }

    /// Fails with the first error that the device has raised since it was opened.
    pub fn check(&self) -> Result<(), GpuError> {
        self.fault.check()
    }

    /// Makes a buffer of `size` zeroed bytes for shaders to read and write.
    pub fn storage(&self, label: &str, size: u64) -> Result<Buffer, GpuError> {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        self.buffer(label, size, usage)
    }

    pub fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> Result<Buffer, GpuError> {
        if size > self.device.limits().max_storage_buffer_binding_size {
            return Err(GpuError::OutOfMemory);
        }
        let buffer = allocate(&self.device, label, size, usage)?;
        self.check().map(|()| buffer)
    }

    /// Makes a buffer of `length` zeroed items for shaders to read and write.
    pub fn array<T: Pod>(&self, label: &str, length: u64) -> Result<Buffer, GpuError> {
        self.storage(label, length * size_of::<T>() as u64)
    }

    pub fn storage_from<T: Pod>(&self, label: &str, items: &[T]) -> Result<Buffer, GpuError> {
        let buffer = self.storage(label, size_of_val(items) as u64)?;
        self.upload(&buffer, items)?;
        Ok(buffer)
    }

    /// Writes items to the start of a buffer, for later submissions. May wait for earlier uploads.
    pub fn upload<T: Pod>(&self, buffer: &Buffer, items: &[T]) -> Result<(), GpuError> {
        let pieces = bytemuck::cast_slice::<T, u8>(items).chunks(UPLOAD_BATCH);
        for (offset, piece) in (0..).step_by(UPLOAD_BATCH).zip(pieces) {
            self.submitter.make_room_for_upload(piece.len())?;
            self.queue.write_buffer(buffer, offset, piece);
        }
        Ok(())
    }

    pub fn uniform<T: Pod>(&self, value: &T) -> Buffer {
        // OpenGL rounds every uniform block up to 16 bytes, so Rust's structs need no tail padding.
        let size = size_of::<T>().next_multiple_of(16) as u64;
        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        self.write_uniform(&buffer, value);
        buffer
    }

    /// Changes a uniform buffer, starting with the next submission.
    pub fn write_uniform<T: Pod>(&self, buffer: &Buffer, value: &T) {
        self.queue.write_buffer(buffer, 0, bytemuck::bytes_of(value));
    }

    pub fn encoder(&self) -> CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default())
    }

    pub fn compute(&self, record: impl FnOnce(&mut ComputePass)) -> Commands {
        self.compute_after(self.encoder(), record)
    }

    /// Records one compute pass after the commands that are already in `encoder`.
    pub fn compute_after(
        &self,
        encoder: CommandEncoder,
        record: impl FnOnce(&mut ComputePass),
    ) -> Commands {
        self.submitter.seal.pass(encoder.into(), None, record)
    }

    pub fn kernel(&self, shader: &Shader, entry: &'static str) -> Kernel {
        self.pipelines.kernel(&self.device, shader, entry)
    }

    /// Queues work. Callers keep each submission to milliseconds, so that the window's frames get
    /// their turn and no driver decides that the GPU has hung.
    pub fn submit(&self, commands: impl Into<Commands>) -> Result<Ticket, GpuError> {
        self.submitter.submit(commands.into(), None)
    }

    /// Queues one compute pass. Its ticket tells how long the pass took, and brings back the
    /// contents of the `result` buffer if one is given.
    pub fn submit_timed(
        &self,
        record: impl FnOnce(&mut ComputePass),
        result: Option<&Buffer>,
    ) -> Result<Ticket, GpuError> {
        let readback = result.map(|buffer| Readback { buffer, bytes: 0..buffer.size() });
        self.submitter.submit_timed(record, readback)
    }

    /// Submits work and waits for it.
    pub fn run(&self, commands: impl Into<Commands>) -> Result<(), GpuError> {
        self.submit(commands)?.wait()
    }

    /// Runs the commands, then reads the range `items` of `buffer`.
    pub fn run_and_read<T: Pod>(
        &self,
        commands: impl Into<Commands>,
        buffer: &Buffer,
        items: Range<usize>,
    ) -> Result<Vec<T>, GpuError> {
        let [start, end] = [items.start, items.end].map(|n| (n * size_of::<T>()) as u64);
        self.submitter.submit(commands.into(), Some(Readback { buffer, bytes: start..end }))?.read()
    }

    delegate::delegate! {
        to self.submitter {
            /// Queues the drawing of a window, which may hold the queue until the display is ready.
            pub fn submit_draw(&self, commands: Vec<wgpu::CommandBuffer>) -> Ticket;
            /// Runs `work` while no other thread can submit anything.
            pub fn exclusively<T>(&self, work: impl FnOnce() -> T) -> T;
            /// Waits until this device is idle, and keeps it idle while `work` uses another device.
            pub fn while_idle<T>(&self, work: impl FnOnce() -> T) -> T;
        }
    }
}

#[cfg(test)]
impl Gpu {
    /// Lets `after` compute passes run and skips the next, as a driver that fails silently would.
    pub fn drop_pass(&self, after: i64) {
        self.submitter.seal.passes_before_skip.store(after, Relaxed);
    }

    /// Whether nothing else holds the device.
    pub fn is_unshared(&self) -> bool {
        Arc::strong_count(&self.submitter) == 1
    }

    /// The device that tests share. Without an adapter they fail, with advice.
    pub fn for_tests() -> Self {
        static GPU: std::sync::OnceLock<Gpu> = std::sync::OnceLock::new();
        let open = || Gpu::open(&AdapterChoice::default());
        GPU.get_or_init(|| open().unwrap_or_else(|error| panic!("{error}"))).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uploads_are_submitted_before_they_pile_up() {
        let gpu = Gpu::for_tests().second_device().unwrap();
        let numbers: Vec<u32> = (0..UPLOAD_BATCH as u32 / 4 * 3 + 5).collect();
        let buffer = gpu.array::<u32>("numbers", numbers.len() as u64).unwrap();
        // The flag is set once a submission after the first upload has been seen to end.
        let has_ended = Arc::new(AtomicBool::new(false));
        gpu.upload(&buffer, &numbers[..1]).unwrap();
        gpu.upload(&buffer, &numbers[..UPLOAD_BATCH / 4]).unwrap();
        let flag = has_ended.clone();
        gpu.queue.on_submitted_work_done(move || flag.store(true, Relaxed));
        gpu.upload(&buffer, &numbers).unwrap();
        assert!(has_ended.load(Relaxed));
        let read: Vec<u32> = gpu.run_and_read(gpu.encoder(), &buffer, 0..numbers.len()).unwrap();
        assert!(read == numbers);
    }
}
