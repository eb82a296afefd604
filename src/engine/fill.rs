//! Clearing, inverting and random soups.

use std::str::FromStr;

use bytemuck::{Pod, Zeroable};

use super::Failure;
use super::edit::{Grain, tracker};
use super::grid::Grid;
use crate::geometry::{Point, Rect};
use crate::gpu::{Shader, wgsl};
use crate::progress::Progress;
use crate::rule::Rule;

pub(super) const FILL: Shader = Shader::fixed("fill", wgsl!("grid", "edit", "region", "fill"));

/// Matches `Fill` in `shaders/fill.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct FillUniform {
    corner: [i32; 2],
    size: [i32; 2],
    seed: [u32; 2],
    kind: u32,
    density: u32,
    symmetries: u32,
}

/// The share of cells that are alive, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Density(f64);

impl Density {
    pub const HALF: Self = Self(0.5);

    /// Clamps `share` to the range.
    pub const fn new(share: f64) -> Self {
        Self(if share > 0.0 { share.min(1.0) } else { 0.0 })
    }

    /// A density at which most rules of this kind burn for a good while.
    pub fn lively(rule: &Rule) -> Self {
        if rule.local().is_some() { Self(0.35) } else { Self::HALF }
    }

    pub fn share(self) -> f64 {
        self.0
    }

    /// Out of 2²⁴, to ten significant bits: each bit down to the last that is set costs a hash.
    pub(super) fn fixed_point(self) -> u32 {
        let exact = (self.0 * f64::from(1 << 24)).round() as u32;
        let unit = 1 << exact.min((1 << 24) - exact).checked_ilog2().unwrap_or(0).saturating_sub(9);
        (exact + unit / 2) / unit * unit
    }
}

impl FromStr for Density {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
        share.map(Self).ok_or("a density is a number from 0 to 1, such as 0.35")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Symmetry {
    #[default]
    None,
    LeftRight,
    TopBottom,
    BothMirrors,
    HalfTurn,
    QuarterTurn,
    Diagonal,
    Full,
}

impl Symmetry {
    /// Bit n is set if the nth of `Orientation::all` leaves the soup unchanged.
    pub(super) fn orientations(self) -> u32 {
        match self {
            Self::None => 0b0000_0001,
            Self::LeftRight => 0b0000_0011,
            Self::TopBottom => 0b0000_0101,
            Self::BothMirrors => 0b0000_1111,
            Self::HalfTurn => 0b0000_1001,
            Self::QuarterTurn => 0b0110_1001,
            Self::Diagonal => 0b0001_0001,
            Self::Full => 0b1111_1111,
        }
    }

    /// The part of `rect` that can have this symmetry: for some, only the square in its middle.
    pub(super) fn area_in(self, rect: Rect) -> Rect {
        let transposes = self.orientations() >> 4 != 0;
        let size = if transposes { Point::splat(rect.size().min_element()) } else { rect.size() };
        Rect::new(rect.min() + (rect.size() - size) / 2, size)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Soup {
    pub density: Density,
    pub seed: u64,
    pub symmetry: Symmetry,
}

impl Soup {
    pub fn new(density: Density, seed: u64) -> Self {
        Self { density, seed, symmetry: Symmetry::None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fill {
    Clear,
    /// Dead cells come alive, and all others die.
    Invert,
    Soup(Soup),
}

impl Grid {
    pub(super) fn fill(
        &mut self,
        mut rect: Rect,
        fill: Fill,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let mut uniform = FillUniform::zeroed();
        match fill {
            Fill::Clear => {}
            Fill::Invert => uniform.kind = 1,
            Fill::Soup(Soup { density, seed, symmetry }) => {
                if symmetry.area_in(rect) != rect {
                    self.fill(rect, Fill::Clear, progress)?;
                    rect = symmetry.area_in(rect);
                }
                uniform = FillUniform {
                    corner: self.local(rect.min()),
                    size: rect.size().as_ivec2().to_array(),
                    seed: [seed as u32, (seed >> 32) as u32],
                    kind: 2,
                    density: density.fixed_point(),
                    symmetries: symmetry.orientations(),
                };
            }
        }
        self.revise();
        let grain = if uniform.symmetries > 1 { Grain::Cells } else { Grain::Blocks };
        let (kernel, uniform) = (self.gpu.kernel(&FILL, "main"), self.gpu.uniform(&uniform));
        let bind = |band, piece| self.bind_edit(&kernel, band, piece, &[&uniform]);
        self.edit(rect, grain, bind, tracker(rect, progress))
    }
}
