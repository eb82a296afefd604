//! How an oscillator's cells change.

use super::shape::Shape;
use crate::geometry::{Point, Rect};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rotor {
    period: u64,
    /// The changes of state in one period.
    changes: u64,
    /// For each cell of the bounding box by rows: its own period, or 0 if it is always dead.
    pub periods: Vec<Vec<u64>>,
}

impl Rotor {
    /// Of the phases of one period.
    pub(super) fn of(phases: &[Shape]) -> Option<Self> {
        let bounds = phases.iter().filter_map(Shape::bounds).reduce(Rect::union)?;
        let length = phases.len();
        let mut periods = vec![vec![0; bounds.width as usize]; bounds.height as usize];
        let mut changes = 0;
        for &(cell, _) in phases.iter().flat_map(|phase| phase.iter()) {
            let Point { x, y } = cell - bounds.min();
            let own = &mut periods[y as usize][x as usize];
            if *own == 0 {
                let states: Vec<u8> = phases.iter().map(|phase| phase.get(cell)).collect();
                let differences = |shift: usize| {
                    (0..length).filter(|at| states[*at] != states[(at + shift) % length]).count()
                };
                changes += differences(1) as u64;
                *own = (1..=length)
                    .find(|&shift| length.is_multiple_of(shift) && differences(shift) == 0)?
                    as u64;
            }
        }
        Some(Self { period: length as u64, changes, periods })
    }

    /// The mean number of cells that change in a generation.
    pub fn heat(&self) -> f64 {
        self.changes as f64 / self.period as f64
    }

    /// The share of its cells that ever change.
    pub fn volatility(&self) -> f64 {
        let from =
            |least| self.periods.iter().flatten().filter(|&&period| period >= least).count() as f64;
        from(2) / from(1)
    }

    /// The periods that its cells have, from the shortest.
    pub fn distinct(&self) -> Vec<u64> {
        let periods = self.periods.iter().flatten().copied().filter(|&period| period > 0);
        Vec::from_iter(std::collections::BTreeSet::from_iter(periods))
    }
}

/// The cells with a letter for each period, and then what the letters stand for.
impl std::fmt::Display for Rotor {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let letters: Vec<(u64, char)> =
            self.distinct().into_iter().zip(('a'..='z').chain('A'..='Z')).collect();
        for row in &self.periods {
            let letter = |period: &u64| {
                letters.iter().find(|known| known.0 == *period).map_or('.', |known| known.1)
            };
            writeln!(f, "{}", row.iter().map(letter).collect::<String>())?;
        }
        let legend: Vec<_> =
            letters.iter().map(|(period, letter)| format!("{letter}: period {period}")).collect();
        f.write_str(&legend.join(", "))
    }
}
