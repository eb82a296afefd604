//! The one place that knows adapters, limits and GPU errors.

mod adapter;
mod kernel;
mod memory;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, mpsc};

use bytemuck::Pod;
use wgpu::{Buffer, BufferUsages};

pub(crate) use adapter::{Choice, instance};
pub(crate) use kernel::{Call, Kernel, Shader, wgsl};
pub(crate) use memory::{Bytes, Limits};

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum GpuError {
    #[error(
        "no graphics adapter was found. Install a driver for your GPU; on Debian or Ubuntu: \
         sudo apt install mesa-vulkan-drivers libvulkan1"
    )]
    NoAdapter,
    #[error("no adapter is named {wanted:?}; there is {}", .found.join(", "))]
    NoSuchAdapter { wanted: String, found: Vec<String> },
    #[error("the GPU is out of memory")]
    OutOfMemory,
    #[error("the GPU was lost: {0}")]
    Lost(String),
    #[error("the GPU failed: {0}")]
    Failed(String),
}

/// A device and its queue. Clones share them.
#[derive(Clone)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: Limits,
    /// The first error. After one, no result of this device is trusted.
    fault: Arc<OnceLock<GpuError>>,
    /// Held while submitting. See [`Self::exclusively`].
    gate: Arc<Mutex<()>>,
    pipelines: Arc<Mutex<HashMap<(String, &'static str), wgpu::ComputePipeline>>>,
}

impl Gpu {
    /// Reports an error that the device has raised since it was opened.
    pub fn check(&self) -> Result<(), GpuError> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    /// Gives the device up, and returns its first fault.
    fn fail(&self, fault: GpuError) -> GpuError {
        self.fault.get_or_init(|| fault).clone()
    }

    /// A buffer of zeros for shaders to read and write.
    pub fn storage(&self, label: &str, size: u64) -> Result<Buffer, GpuError> {
        self.buffer(
            label,
            size,
            BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
        )
    }

    pub fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> Result<Buffer, GpuError> {
        if size > self.device.limits().max_storage_buffer_binding_size {
            return Err(GpuError::OutOfMemory);
        }
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        match pollster::block_on(scope.pop()) {
            Some(_) => Err(GpuError::OutOfMemory),
            None => self.check().map(|()| buffer),
        }
    }

    pub fn storage_from<T: Pod>(&self, label: &str, items: &[T]) -> Result<Buffer, GpuError> {
        let buffer = self.storage(label, size_of_val(items) as u64)?;
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        Ok(buffer)
    }

    pub fn uniform<T: Pod>(&self, value: &T) -> Buffer {
        // OpenGL rounds every uniform block up to 16 bytes, so Rust's structs need no tail padding.
        let size = size_of::<T>().next_multiple_of(16) as u64;
        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        self.write(&buffer, value);
        buffer
    }

    /// Changes a uniform for the next submission.
    pub fn write<T: Pod>(&self, buffer: &Buffer, value: &T) {
        self.queue.write_buffer(buffer, 0, bytemuck::bytes_of(value));
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default())
    }

    /// Records one compute pass.
    pub fn compute(&self, record: impl FnOnce(&mut wgpu::ComputePass)) -> wgpu::CommandEncoder {
        let mut encoder = self.encoder();
        record(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()));
        encoder
    }

    /// Submits work and waits for it. Callers keep each submission to milliseconds, so that the
    /// window's frames get their turn and no driver takes the GPU for hung.
    pub fn run(&self, encoder: wgpu::CommandEncoder) -> Result<(), GpuError> {
        self.check()?;
        self.wait(self.submit(encoder))
    }

    /// Runs the work, then reads these items of `buffer`.
    pub fn run_and_read<T: Pod>(
        &self,
        mut encoder: wgpu::CommandEncoder,
        buffer: &Buffer,
        items: std::ops::Range<usize>,
    ) -> Result<Vec<T>, GpuError> {
        let [offset, size] = [items.start, items.len()].map(|n| (n * size_of::<T>()) as u64);
        let staging =
            self.buffer("readback", size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        encoder.copy_buffer_to_buffer(buffer, offset, &staging, 0, size);
        let submission = self.submit(encoder);
        let (sender, mapped) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        self.wait(submission)?;
        // Another thread's poll may be the one that delivers the callback.
        let lost = || self.fail(GpuError::Lost("a readback failed".into()));
        mapped.recv().ok().and_then(Result::ok).ok_or_else(lost)?;
        let bytes = staging.get_mapped_range(..).map_err(|_| lost())?;
        Ok(bytemuck::pod_collect_to_vec(&bytes))
    }

    /// Runs `work` while no other thread can submit anything.
    pub fn exclusively<T>(&self, work: impl FnOnce() -> T) -> T {
        let _held = self.gate.lock();
        work()
    }

    fn submit(&self, encoder: wgpu::CommandEncoder) -> wgpu::SubmissionIndex {
        let commands = encoder.finish();
        self.exclusively(|| self.queue.submit([commands]))
    }

    fn wait(&self, submission: wgpu::SubmissionIndex) -> Result<(), GpuError> {
        self.check()?;
        let wait = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        // wgpu panics, instead of returning an error, when the driver is reset during the wait.
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.device.poll(wait))) {
            Ok(Ok(_)) => self.check(),
            Ok(Err(error)) => Err(self.fail(GpuError::Lost(error.to_string()))),
            Err(_) => Err(self.fail(GpuError::Lost("its driver was reset".into()))),
        }
    }
}

#[cfg(test)]
impl Gpu {
    /// The device that tests share. Without an adapter they fail, with advice.
    pub fn for_tests() -> Self {
        static GPU: OnceLock<Gpu> = OnceLock::new();
        let open = || Gpu::open(&Choice::default());
        GPU.get_or_init(|| open().unwrap_or_else(|error| panic!("{error}"))).clone()
    }
}
