//! Proof that submitted work has run.
//!
//! wgpu reports a Metal command buffer that failed as completed. A readback would then give zeros,
//! which mean "nothing is awake", and a run would jump to its goal with the wrong cells. So every
//! compute pass ends by adding one to a counter on the GPU, and every readback brings the counter
//! with it. The count vouches for the readback's own pass, and for all earlier passes that had
//! nothing to read.

use wgpu::{Buffer, BufferUsages, CommandEncoder, ComputePass, ComputePassTimestampWrites};

use super::kernel::{BoundKernel, Kernel, Shader, wgsl};

pub(crate) const SEAL: Shader = Shader::fixed("seal", wgsl!("common/seal"));

/// Commands for the GPU, with the number of their compute passes that add to the seal's counter.
pub(crate) struct Commands {
    pub(super) encoder: CommandEncoder,
    pub(super) passes: u32,
}

impl From<CommandEncoder> for Commands {
    fn from(encoder: CommandEncoder) -> Self {
        Self { encoder, passes: 0 }
    }
}

/// A device's count of finished compute passes, and the kernel that adds one to it.
pub(super) struct Seal {
    pub counter: Buffer,
    increment: BoundKernel,
    /// The number of passes to record before one is left empty. If negative, none is.
    #[cfg(test)]
    pub passes_before_skip: std::sync::atomic::AtomicI64,
}

impl Seal {
    pub fn new(device: &wgpu::Device) -> Self {
        let counter = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("passes"),
            size: size_of::<u32>() as u64,
            usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        let increment = Kernel::compile(device, &SEAL, "main").bind([("passes", &counter)]);
        Self {
            counter,
            increment,
            #[cfg(test)]
            passes_before_skip: (-1).into(),
        }
    }

    /// Adds a compute pass to the commands, which ends by adding one to the counter.
    pub fn pass(
        &self,
        mut commands: Commands,
        timestamp_writes: Option<ComputePassTimestampWrites>,
        record: impl FnOnce(&mut ComputePass),
    ) -> Commands {
        commands.passes += 1;
        let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
        let mut pass = commands.encoder.begin_compute_pass(&descriptor);
        #[cfg(test)]
        if self.passes_before_skip.fetch_sub(1, std::sync::atomic::Ordering::Relaxed) == 0 {
            drop(pass);
            return commands;
        }
        record(&mut pass);
        self.increment.dispatch_2d(&mut pass, 1, 1);
        drop(pass);
        commands
    }
}
