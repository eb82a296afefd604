//! Submits work without waiting for it. Each submission returns a [`Ticket`], through which the
//! caller later waits for the work and gets its result and its duration.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use bytemuck::Pod;
use wgpu::{Buffer, CommandBuffer, ComputePass, SubmissionIndex};

use super::GpuError;
use super::error::Fault;
use super::seal::{Commands, Seal};
use super::staging::{StagingPool, TIMESTAMP_BYTES, Timer};
use super::stopwatch::{Lap, Stopwatch, TimedQueue};
use crate::sync::lock;

/// The most submissions of one series that are queued at a time. One runs while the next waits, so
/// the GPU never idles. Any more would only make the window's drawing wait longer.
pub(crate) const MAX_IN_FLIGHT: usize = 2;

/// The most bytes that are uploaded between two submissions. At most two such batches are held.
///
/// wgpu holds each upload in memory of its own until a later submission has ended. On a discrete
/// GPU that memory comes from a heap of 256 MiB, and running out of it loses the device.
pub(super) const UPLOAD_BATCH: usize = 16 << 20;

/// A staging buffer starts with two timestamps and the seal's counter. The result follows.
const HEADER_BYTES: u64 = TIMESTAMP_BYTES + 8;

struct DeviceQueue {
    device: wgpu::Device,
    queue: wgpu::Queue,
    fault: Fault,
    /// The number of sealed passes that have been submitted, modulo 2³².
    passes: Mutex<u32>,
}

/// A submission's index in the queue, and the value that the seal's counter must have after it.
#[derive(Clone)]
struct Submission {
    index: SubmissionIndex,
    passes: u32,
}

impl TimedQueue for DeviceQueue {
    /// Command buffers, and the number of sealed passes in them.
    type Commands = (Vec<CommandBuffer>, u32);
    type Index = Submission;

    fn now(&self) -> Instant {
        Instant::now()
    }

    fn has_timestamps(&self) -> bool {
        self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    fn submit(&self, (buffers, passes): Self::Commands) -> Submission {
        let mut total = lock(&self.passes);
        *total = total.wrapping_add(passes);
        Submission { index: self.queue.submit(buffers), passes: *total }
    }

    fn wait(&self, Submission { index, .. }: Submission) -> Result<(), GpuError> {
        self.fault.check()?;
        let wait = wgpu::PollType::Wait { submission_index: Some(index), timeout: None };
        // wgpu panics, instead of returning an error, when the driver is reset during the wait.
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.device.poll(wait))) {
            Ok(Ok(_)) => self.fault.check(),
            Ok(Err(error)) => Err(self.fault.raise(GpuError::Lost(error.to_string()))),
            Err(_) => Err(self.fault.raise(GpuError::Lost("its driver was reset".into()))),
        }
    }
}

/// The part of a buffer to bring back once the work is done.
pub(super) struct Readback<'a> {
    pub buffer: &'a Buffer,
    pub bytes: Range<u64>,
}

#[derive(Default)]
struct Uploads {
    /// The bytes of the batch that is being filled.
    bytes: usize,
    /// The submission that ended the previous batch.
    last_batch: Option<Submission>,
}

/// Submits the work of one device, and hands out the tickets.
pub(super) struct Submitter {
    stopwatch: Stopwatch<DeviceQueue>,
    pool: StagingPool,
    uploads: Mutex<Uploads>,
    pub seal: Seal,
}

impl Submitter {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue, fault: Fault) -> Self {
        let seal = Seal::new(&device);
        let stopwatch = Stopwatch::new(DeviceQueue { device, queue, fault, passes: Mutex::new(0) });
        Self { stopwatch, pool: StagingPool::default(), uploads: Mutex::default(), seal }
    }

    pub fn exclusively<T>(&self, work: impl FnOnce() -> T) -> T {
        self.stopwatch.exclusively(work)
    }

    pub fn while_idle<T>(&self, work: impl FnOnce() -> T) -> T {
        self.exclusively(|| {
            let queue = &self.stopwatch.queue;
            // A device that has failed is idle too.
            _ = queue.wait(queue.submit((Vec::new(), 0)));
            work()
        })
    }

    /// Waits until `bytes` more may be uploaded. They must not exceed an [`UPLOAD_BATCH`].
    pub fn make_room_for_upload(&self, bytes: usize) -> Result<(), GpuError> {
        let queue = &self.stopwatch.queue;
        let mut uploads = lock(&self.uploads);
        if uploads.bytes + bytes > UPLOAD_BATCH {
            let batch = self.exclusively(|| queue.submit((Vec::new(), 0)));
            uploads.bytes = 0;
            if let Some(earlier) = uploads.last_batch.replace(batch) {
                queue.wait(earlier)?;
            }
        }
        uploads.bytes += bytes;
        Ok(())
    }

    pub fn submit_draw(self: &Arc<Self>, commands: Vec<CommandBuffer>) -> Ticket {
        self.ticket(self.stopwatch.submit_draw((commands, 0)), None, None)
    }

    pub fn submit(
        self: &Arc<Self>,
        mut commands: Commands,
        readback: Option<Readback>,
    ) -> Result<Ticket, GpuError> {
        // Without a pass of its own, a reused staging buffer could hold the right count already.
        if readback.is_some() && commands.passes == 0 {
            commands = self.seal.pass(commands, None, |_| {});
        }
        let staging = self.stage(&mut commands, None, readback)?;
        let queue = &self.stopwatch.queue;
        let commands = (vec![commands.encoder.finish()], commands.passes);
        let index = self.exclusively(|| queue.submit(commands));
        Ok(self.ticket(index, None, staging))
    }

    pub fn submit_timed(
        self: &Arc<Self>,
        record: impl FnOnce(&mut ComputePass),
        readback: Option<Readback>,
    ) -> Result<Ticket, GpuError> {
        let queue = &self.stopwatch.queue;
        let timer = queue.has_timestamps().then(|| self.pool.timer(&queue.device)).transpose()?;
        let timestamp_writes = timer.as_ref().map(|timer| wgpu::ComputePassTimestampWrites {
            query_set: &timer.queries,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        });
        let encoder = queue.device.create_command_encoder(&Default::default());
        let mut commands = self.seal.pass(encoder.into(), timestamp_writes, record);
        let staging = self.stage(&mut commands, timer, readback)?;
        let commands = (vec![commands.encoder.finish()], commands.passes);
        let (index, lap) = self.stopwatch.start(commands)?;
        Ok(self.ticket(index, Some(lap), staging))
    }

    /// Appends commands that copy the timestamps, seal counter and result to a staging buffer.
    fn stage(
        &self,
        Commands { encoder, .. }: &mut Commands,
        timer: Option<Timer>,
        readback: Option<Readback>,
    ) -> Result<Option<Staging>, GpuError> {
        let queue = &self.stopwatch.queue;
        queue.fault.check()?;
        if timer.is_none() && readback.is_none() {
            return Ok(None);
        }
        let length = readback.as_ref().map_or(0, |read| read.bytes.end - read.bytes.start);
        let buffer = self.pool.buffer(&queue.device, HEADER_BYTES + length)?;
        let counter = &self.seal.counter;
        encoder.copy_buffer_to_buffer(counter, 0, &buffer, TIMESTAMP_BYTES, counter.size());
        if let Some(Timer { queries, resolved }) = &timer {
            encoder.resolve_query_set(queries, 0..2, resolved, 0);
            encoder.copy_buffer_to_buffer(resolved, 0, &buffer, 0, TIMESTAMP_BYTES);
        }
        if let Some(Readback { buffer: source, bytes }) = readback {
            encoder.copy_buffer_to_buffer(source, bytes.start, &buffer, HEADER_BYTES, length);
        }
        Ok(Some(Staging { buffer, length, timer, is_mapped: Arc::default() }))
    }

    fn ticket(
        self: &Arc<Self>,
        index: Submission,
        lap: Option<Lap>,
        staging: Option<Staging>,
    ) -> Ticket {
        if let Some(Staging { buffer, length, is_mapped, .. }) = &staging {
            let is_mapped = is_mapped.clone();
            let on_mapped = move |result: Result<_, _>| _ = is_mapped.set(result.is_ok());
            buffer.map_async(wgpu::MapMode::Read, ..HEADER_BYTES + length, on_mapped);
        }
        Ticket { submitter: self.clone(), index, lap, staging, took: OnceCell::new() }
    }
}

struct Staging {
    /// The header, and then `length` bytes of the result.
    buffer: Buffer,
    length: u64,
    timer: Option<Timer>,
    /// Whether mapping succeeded. It is set by whichever thread's wait finds the work done.
    is_mapped: Arc<OnceLock<bool>>,
}

/// Work that has been submitted. Dropping the ticket does not stop it.
pub(crate) struct Ticket {
    submitter: Arc<Submitter>,
    index: Submission,
    /// The clock's readings, if the work is timed.
    lap: Option<Lap>,
    staging: Option<Staging>,
    /// The duration of the work, which the first wait sets.
    took: OnceCell<Duration>,
}

impl Ticket {
    pub fn wait(&self) -> Result<(), GpuError> {
        self.work_time().map(drop)
    }

    /// Whether the result has arrived, so that reading it will not wait.
    pub fn has_arrived(&self) -> bool {
        self.staging.as_ref().is_some_and(|staging| staging.is_mapped.get().is_some())
    }

    /// Waits for the work, and returns how long the GPU spent on it, or zero if it was not timed.
    pub fn work_time(&self) -> Result<Duration, GpuError> {
        if let Some(&took) = self.took.get() {
            return Ok(took);
        }
        let stopwatch = &self.submitter.stopwatch;
        if !self.has_arrived() {
            stopwatch.queue.wait(self.index.clone())?;
        }
        stopwatch.queue.fault.check()?;
        if let Some(staging) = &self.staging
            && self.copy_out::<u32>(staging, TIMESTAMP_BYTES..HEADER_BYTES)?[0] != self.index.passes
        {
            return Err(stopwatch.queue.fault.raise(GpuError::Lost("it skipped some work".into())));
        }
        let mut measured = None;
        if let Some(staging @ Staging { timer: Some(_), .. }) = &self.staging {
            let ticks: Vec<u64> = self.copy_out(staging, 0..TIMESTAMP_BYTES)?;
            let tick_nanos = f64::from(stopwatch.queue.queue.get_timestamp_period());
            let nanos = ticks[1].saturating_sub(ticks[0]) as f64 * tick_nanos;
            measured = Some(Duration::from_nanos(nanos as u64));
        }
        let took = self.lap.as_ref().map(|lap| stopwatch.stop(lap, measured));
        Ok(*self.took.get_or_init(|| took.unwrap_or_default()))
    }

    /// Waits for the work, and returns the result that was asked for when it was submitted.
    pub fn read<T: Pod>(&self) -> Result<Vec<T>, GpuError> {
        self.wait()?;
        match self.staging.as_ref().filter(|staging| staging.length > 0) {
            Some(staging) => self.copy_out(staging, HEADER_BYTES..HEADER_BYTES + staging.length),
            None => Ok(Vec::new()),
        }
    }

    fn copy_out<T: Pod>(&self, staging: &Staging, bytes: Range<u64>) -> Result<Vec<T>, GpuError> {
        let fault = &self.submitter.stopwatch.queue.fault;
        let mapped = staging.is_mapped.wait().then(|| staging.buffer.get_mapped_range(bytes).ok());
        let lost = || fault.raise(GpuError::Lost("a readback failed".into()));
        Ok(bytemuck::pod_collect_to_vec(&mapped.flatten().ok_or_else(lost)?))
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let Submitter { stopwatch, pool, .. } = &*self.submitter;
        let is_free = |staging: &Staging| staging.is_mapped.get() == Some(&true);
        if let Some(staging) = self.staging.take().filter(is_free)
            && stopwatch.queue.fault.check().is_ok()
        {
            pool.recycle_buffer(staging.buffer);
            staging.timer.into_iter().for_each(|timer| pool.recycle_timer(timer));
        }
    }
}

/// The tickets of a series of submissions, of which [`MAX_IN_FLIGHT`] are queued at a time.
#[derive(Default)]
pub(crate) struct InFlight(VecDeque<Ticket>);

impl InFlight {
    /// Waits until there is room for one more ticket. Returns the GPU time of the work waited for.
    pub fn make_room(&mut self) -> Result<Duration, GpuError> {
        self.wait_until(MAX_IN_FLIGHT - 1)
    }

    pub fn push(&mut self, ticket: Ticket) {
        self.0.push_back(ticket);
    }

    /// Waits for all the tickets, and returns their total GPU time.
    pub fn finish(&mut self) -> Result<Duration, GpuError> {
        self.wait_until(0)
    }

    fn wait_until(&mut self, remaining: usize) -> Result<Duration, GpuError> {
        let excess = self.0.len().saturating_sub(remaining);
        self.0.drain(..excess).map(|ticket| ticket.work_time()).sum()
    }
}
