//! The period of each cell of an oscillator, and the oscillator's heat and volatility.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::cell_list::CellList;
use crate::geometry::{Point, Rect};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rotor {
    period: u64,
    /// The number of times that any cell changes state in one period.
    changes: u64,
    /// The period of each cell of the bounding box, by rows. A cell that is always dead has 0.
    pub periods: Vec<Vec<u64>>,
}

impl Rotor {
    /// Analyses the `phases` of one whole period.
    pub(super) fn of(phases: &[CellList]) -> Option<Self> {
        let bounds = phases.iter().filter_map(CellList::bounds).reduce(Rect::union)?;
        let length = phases.len();
        let mut periods = vec![vec![0; bounds.width as usize]; bounds.height as usize];
        let mut changes = 0;
        for &(cell, _) in phases.iter().flat_map(|phase| phase.iter()) {
            let Point { x, y } = cell - bounds.min();
            let cell_period = &mut periods[y as usize][x as usize];
            if *cell_period == 0 {
                let states: Vec<u8> = phases.iter().map(|phase| phase.get(cell)).collect();
                let differences = |shift: usize| {
                    (0..length).filter(|at| states[*at] != states[(at + shift) % length]).count()
                };
                changes += differences(1) as u64;
                let is_period =
                    |&shift: &usize| length.is_multiple_of(shift) && differences(shift) == 0;
                *cell_period = (1..=length).find(is_period)? as u64;
            }
        }
        Some(Self { period: length as u64, changes, periods })
    }

    /// The mean number of cells that change in a generation.
    pub fn heat(&self) -> f64 {
        self.changes as f64 / self.period as f64
    }

    /// The share of the oscillator's cells that ever change.
    pub fn volatility(&self) -> f64 {
        let count_from = |min| self.periods.iter().flatten().filter(|&&it| it >= min).count();
        count_from(2) as f64 / count_from(1) as f64
    }

    /// The different periods that the oscillator's cells have, shortest first.
    pub fn distinct_periods(&self) -> Vec<u64> {
        let periods = self.periods.iter().flatten().copied().filter(|&period| period > 0);
        Vec::from_iter(BTreeSet::from_iter(periods))
    }
}

/// Draws the cells with a letter for each period, and then a legend of the letters.
impl fmt::Display for Rotor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let letters: BTreeMap<u64, char> =
            self.distinct_periods().into_iter().zip(('a'..='z').chain('A'..='Z')).collect();
        for row in &self.periods {
            let line: String = row.iter().map(|it| letters.get(it).unwrap_or(&'.')).collect();
            writeln!(f, "{line}")?;
        }
        let legend: Vec<_> =
            letters.iter().map(|(period, letter)| format!("{letter}: period {period}")).collect();
        f.write_str(&legend.join(", "))
    }
}
