//! A thin layer over wgpu: it opens a device, compiles kernels, submits work and reads results
//! back. It chooses the adapter, checks the device's limits, and turns wgpu's errors into our own.

mod adapter;
mod device;
mod error;
mod kernel;
mod memory;
mod memory_probe;
mod mirror;
mod seal;
mod staging;
mod stopwatch;
mod ticket;

pub(crate) use adapter::{AdapterChoice, instance};
pub(crate) use device::Gpu;
pub(crate) use error::GpuError;
pub(crate) use kernel::{Binder, Binding, BoundKernel, DispatchSize, Kernel, Shader, wgsl};
pub(crate) use memory::{Bytes, GpuMemoryLimits};
#[cfg(test)]
pub(crate) use mirror::assert_mirrors;
pub(crate) use mirror::{Mirror, mirror, test_mirrors};
pub(crate) use seal::Commands;
#[cfg(test)]
pub(crate) use seal::SEAL;
#[cfg(test)]
pub(crate) use stopwatch::{Lap, Stopwatch, TimedQueue};
pub(crate) use ticket::{InFlight, MAX_IN_FLIGHT, Ticket};
