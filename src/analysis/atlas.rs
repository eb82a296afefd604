//! The rule atlas: which rules it shows, the cells that they all start from, and how each run ends.

use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::cell_list::CellList;
use super::objects::{Classifier, find_cycle};
use super::recurrence::LONGEST_PERIOD;
use super::rule_range::SeenArrangements;
use super::settle::{Ending, SettleLimits, settle};
use super::watched_run::WatchedRun;
use crate::cells::Region;
use crate::engine::{AtlasGrid, Density, EngineError, NamedSymmetry, SoupSeries, Universe};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;
use crate::rule::{Rule, RuleRange, Topology, Transition};

const MAX_RULES: usize = 64;
/// Limits within which most small patterns settle in Life. Each rule takes a few hundredths of a
/// second.
const LIMITS: SettleLimits =
    SettleLimits { generations: 6000, population: 12_000, tiles_stepped: 150_000 };

/// The set of rules that an atlas shows beside the current rule. Each variant holds a random seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AtlasRuleSet {
    /// All rules that differ by one count, then a random choice of those that differ by one Hensel
    /// letter.
    Neighbours(u64),
    /// Random rules with the same neighbourhood and states, and with letters if the rule has any.
    Random(u64),
    /// The two ends of the range of rules in which an object works, and random rules between them.
    Range(u64),
}

impl AtlasRuleSet {
    /// Lists the rules, with `rule` itself first. All are on the unbounded plane and have no marks.
    /// Only [`Self::Range`] depends on the `object`.
    pub fn rules(self, rule: &Rule, object: &AtlasSample) -> Result<Vec<Rule>, &'static str> {
        let centre = rule.unmarked().with_topology(Topology::UNBOUNDED).ok();
        let (centre, local) = centre
            .zip(rule.local())
            .ok_or("an atlas takes a two-state or Generations rule on the 3×3 neighbourhood")?;
        let (counts, letters): (Vec<_>, Vec<_>) =
            Transition::all(local).into_iter().partition(|it| it.letter.is_none());
        let (Self::Neighbours(seed) | Self::Random(seed) | Self::Range(seed)) = self;
        let mut random = StdRng::seed_from_u64(seed);
        let mut rules = vec![centre.clone()];
        if let Self::Range(_) = self {
            let range = object.rule_range(&centre)?;
            let between = (0..4 * MAX_RULES).map(|_| range.with(|| random.random_bool(0.35)));
            for rule in [range.min.clone(), range.max()].into_iter().chain(between) {
                if !rules.contains(&rule) {
                    rules.push(rule);
                }
                if rules.len() == MAX_RULES {
                    break;
                }
            }
            return Ok(rules);
        } else if let Self::Neighbours(_) = self {
            let mut chosen: Vec<usize> = (0..letters.len()).collect();
            chosen.shuffle(&mut random);
            rules.extend(counts.iter().filter_map(|&count| centre.toggled(count)));
            chosen.truncate(MAX_RULES - rules.len());
            chosen.sort_unstable();
            rules.extend(chosen.into_iter().filter_map(|letter| centre.toggled(letters[letter])));
            return Ok(rules);
        }
        let uses_letters = |transition: &&Transition| {
            local.counts().is_none() && letters.iter().any(|it| it.count == transition.count)
        };
        let whole_counts = counts.iter().filter(|count| !uses_letters(count));
        let transitions: Vec<_> = whole_counts.chain(letters.iter().filter(uses_letters)).collect();
        for _ in 0..4 * MAX_RULES {
            let rule = transitions.iter().fold(centre.clone(), |rule, &&transition| {
                // Birth on very few neighbours always explodes or flashes.
                let is_allowed =
                    transition.is_survival || 4 * transition.count >= local.neighbourhood().size();
                let is_on = is_allowed && random.random_bool(0.35);
                let differs = rule.local().is_some_and(|local| transition.is_in(local) != is_on);
                differs.then(|| rule.toggled(transition)).flatten().unwrap_or(rule)
            });
            if !rules.contains(&rule) {
                rules.push(rule);
            }
            if rules.len() == MAX_RULES {
                break;
            }
        }
        Ok(rules)
    }
}

/// The cells that every torus of an atlas starts with, relative to the torus's top-left corner.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct AtlasSample {
    pub cells: CellList,
    pub generation: u64,
}

impl AtlasSample {
    pub const TORUS: Rect =
        Rect { x: 0, y: 0, width: AtlasGrid::SIDE as i64, height: AtlasGrid::SIDE as i64 };

    /// A random soup of 32×32 cells in the middle of the torus.
    pub fn soup(seed: u64) -> Self {
        let size = Point::splat(32);
        let series = SoupSeries::new(seed, Density::new(0.4), NamedSymmetry::default(), Some(size));
        let cells = CellList::from(series.cells(0)).translated((Self::TORUS.size() - size) / 2);
        Self { cells, generation: 0 }
    }

    /// Copies the live and dying cells from the middle of `area`, up to half the torus's side.
    /// `read` gives the cells of a rectangle. Returns `None` if there are no such cells.
    pub fn from_middle_of(
        area: Option<Rect>,
        universe: &Universe,
        read: impl FnOnce(Rect) -> Result<Region, EngineError>,
    ) -> Result<Option<Self>, EngineError> {
        let Some(bounds) = area else { return Ok(None) };
        let size = bounds.size().min(Self::TORUS.size() / 2);
        let area = Rect::new(bounds.min() + (bounds.size() - size) / 2, size);
        let cells = read(area)?;
        let rule = universe.rule();
        let offset = (Self::TORUS.size() - size) / 2 - area.min();
        let unmarked = rule.unmarked();
        let convert = |cell| (cell + offset, unmarked.convert_state(rule, cells.get(cell)));
        let cells: CellList = area.cells().map(convert).filter(|&(_, state)| state != 0).collect();
        Ok((!cells.is_empty()).then_some(Self { cells, generation: universe.generation() }))
    }

    /// The range of rules in which the cells do what they do under `rule`.
    fn rule_range(&self, rule: &Rule) -> Result<RuleRange, &'static str> {
        let parity = self.generation % 2;
        let has_states = self.cells.iter().all(|&(_, state)| u16::from(state) < rule.states());
        let (_, phases) = has_states.then(|| find_cycle(&self.cells, rule, parity, LONGEST_PERIOD)).flatten()
            .ok_or("only a still life, an oscillator or a spaceship of up to 64×64 has a range of rules")?;
        let mut seen = SeenArrangements::new(rule);
        (parity..).zip(&phases).for_each(|(generation, phase)| seen.add(phase, generation));
        seen.range().ok_or("only an isotropic rule is part of a range")
    }

    /// Runs the cells under `rule` on the unbounded plane, and returns how the run ends.
    pub fn ending(&self, rule: &Rule, progress: &Progress) -> Result<Ending, EngineError> {
        let mut run = WatchedRun::on_sparse_plane(rule);
        run.restart(&self.cells, self.generation % 2);
        Ok(match settle(&mut run, &mut Classifier::new(rule.clone()), LIMITS, progress)? {
            Ending::Unsettled if run.population() > LIMITS.population / 2 => Ending::Explodes,
            ending => ending,
        })
    }
}
