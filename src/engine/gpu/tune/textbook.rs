//! The Life kernel that tutorials show, with one invocation for each cell: a baseline for `bench`.

use crate::cells::Cells;
use crate::geometry::{Point, Rect};
use crate::gpu::{BoundKernel, Gpu, GpuError, Shader, wgsl};

pub(crate) const TEXTBOOK: Shader = Shader::fixed("textbook", wgsl!("step/textbook"));

/// Life on a square torus whose side is a multiple of 8.
pub(crate) struct TextbookKernel {
    gpu: Gpu,
    side: u32,
    #[cfg(test)]
    buffers: [wgpu::Buffer; 2],
    calls: [BoundKernel; 2],
    front: usize,
}

impl TextbookKernel {
    pub fn new(gpu: &Gpu, side: u32, cells: &Cells) -> Result<Self, GpuError> {
        let states: Vec<u32> =
            Self::area(side).cells().map(|cell| cells.get(cell).into()).collect();
        let buffers = [gpu.storage_from("cells", &states)?, gpu.storage_from("cells", &states)?];
        let kernel = gpu.kernel(&TEXTBOOK, "main");
        let uniform = gpu.uniform(&side);
        let calls = [0, 1].map(|front| {
            kernel.bind([
                ("side", &uniform),
                ("source", &buffers[front]),
                ("destination", &buffers[1 - front]),
            ])
        });
        Ok(Self {
            gpu: gpu.clone(),
            side,
            #[cfg(test)]
            buffers,
            calls,
            front: 0,
        })
    }

    fn area(side: u32) -> Rect {
        Rect::centred(Point::splat(side.into()))
    }

    pub fn step(&mut self, generations: u32) -> Result<(), GpuError> {
        self.gpu.run(self.gpu.compute(|pass| {
            for _ in 0..generations {
                self.calls[self.front].dispatch_2d(pass, self.side / 8, self.side / 8);
                self.front = 1 - self.front;
            }
        }))
    }

    #[cfg(test)]
    pub fn cells(&self) -> Result<Cells, GpuError> {
        let area = Self::area(self.side);
        let buffer = &self.buffers[self.front];
        let states: Vec<u32> =
            self.gpu.run_and_read(self.gpu.encoder(), buffer, 0..area.area() as usize)?;
        Ok(area.cells().zip(states).map(|(cell, state)| (cell, state as u8)).collect())
    }
}
