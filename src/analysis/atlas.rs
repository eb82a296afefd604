//! The rules of an atlas, the cells that they all start from, and what each makes of them.

use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::objects::Classifier;
use super::run::Run;
use super::settle::{Ending, Limits, settle};
use super::shape::Shape;
use crate::engine::{
    AtlasGrid, Density, EngineError, NamedSymmetry, SoupSeries, SparsePlane, Universe,
};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;
use crate::rule::{Family, Rule, Topology, Transition};

const MOST_RULES: usize = 64;
/// Enough for most small patterns to settle in Life, at a few hundredths of a second for each rule.
const LIMITS: Limits = Limits { generations: 6000, population: 12_000, work: 150_000 };

/// Which rules stand beside the present one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Selection {
    /// Those that differ by one count, and then by one Hensel letter. The seed picks among the letters.
    Neighbours(u64),
    /// With the same neighbourhood and states, and with letters if it has some.
    Random(u64),
}

impl Selection {
    /// The rule itself comes first. All are on the plane, with no marks.
    pub fn rules(self, rule: &Rule) -> Result<Vec<Rule>, &'static str> {
        let centre = rule.unmarked().with_topology(Topology::UNBOUNDED).ok();
        let centre = centre.filter(|rule| matches!(rule.family(), Family::Local(_)));
        let (centre, local) = centre
            .zip(rule.local())
            .ok_or("an atlas takes a two-state or Generations rule on the 3×3 neighbourhood")?;
        let (counts, letters): (Vec<_>, Vec<_>) =
            Transition::all(local).into_iter().partition(|one| one.letter.is_none());
        let (Self::Neighbours(seed) | Self::Random(seed)) = self;
        let mut random = StdRng::seed_from_u64(seed);
        let mut rules = vec![centre.clone()];
        if let Self::Neighbours(_) = self {
            let mut chosen: Vec<usize> = (0..letters.len()).collect();
            chosen.shuffle(&mut random);
            rules.extend(counts.iter().filter_map(|&count| centre.toggled(count)));
            chosen.truncate(MOST_RULES - rules.len());
            chosen.sort_unstable();
            rules.extend(chosen.into_iter().filter_map(|letter| centre.toggled(letters[letter])));
            return Ok(rules);
        }
        let has_letters = |count: &Transition| {
            local.counts().is_none() && letters.iter().any(|one| one.count == count.count)
        };
        let parts: Vec<_> = counts
            .iter()
            .filter(|count| !has_letters(count))
            .chain(letters.iter().filter(|one| has_letters(one)))
            .collect();
        // Birth on very few neighbours always explodes or flashes.
        let is_possible =
            |one: &Transition| one.is_survival || 4 * one.count >= local.neighbourhood().size();
        for _ in 0..4 * MOST_RULES {
            let rule = parts.iter().fold(centre.clone(), |rule, &&one| {
                let is_wanted = is_possible(&one) && random.random_bool(0.35);
                let differs = rule.local().is_some_and(|local| one.is_in(local) != is_wanted);
                differs.then(|| rule.toggled(one)).flatten().unwrap_or(rule)
            });
            if !rules.contains(&rule) {
                rules.push(rule);
            }
            if rules.len() == MOST_RULES {
                break;
            }
        }
        Ok(rules)
    }
}

/// The cells that every torus starts with, counted from its top-left corner.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sample {
    pub cells: Shape,
    pub generation: u64,
}

impl Sample {
    pub const TORUS: Rect =
        Rect { x: 0, y: 0, width: AtlasGrid::SIDE as i64, height: AtlasGrid::SIDE as i64 };

    pub fn soup(seed: u64) -> Self {
        let recipe = SoupSeries::new(
            seed,
            Density::new(0.4),
            NamedSymmetry::default(),
            Some(Point::splat(32)),
        );
        Self {
            cells: Shape::from(recipe.cells(0)).translated(Self::TORUS.size() / 2 - 16),
            generation: 0,
        }
    }

    /// The live and dying cells in the middle of an `area`, if there are any.
    pub fn taken_from(
        universe: &Universe,
        area: Option<Rect>,
        progress: &Progress,
    ) -> Result<Option<Self>, EngineError> {
        let Some(bounds) = area else { return Ok(None) };
        let size = bounds.size().min(Self::TORUS.size() / 2);
        let area = Rect::new(bounds.min() + (bounds.size() - size) / 2, size);
        let cells = universe.read(area, progress)?;
        let rule = universe.rule();
        let way = (Self::TORUS.size() - size) / 2 - area.min();
        let plain = rule.unmarked();
        let cells =
            area.cells().map(|cell| (cell + way, plain.convert_state(rule, cells.get(cell))));
        let cells: Shape = cells.filter(|cell| cell.1 != 0).collect();
        Ok((!cells.is_empty()).then_some(Self { cells, generation: universe.generation() }))
    }

    /// What becomes of the cells under a rule, on the plane.
    pub fn ending(&self, rule: &Rule, progress: &Progress) -> Result<Ending, EngineError> {
        let mut run =
            Run::on(SparsePlane::new(rule).expect("an atlas's rule is a circuit on the plane"));
        run.restart(&self.cells, self.generation % 2);
        Ok(match settle(&mut run, &mut Classifier::new(rule.clone()), LIMITS, progress)? {
            Ending::Unsettled if run.population() > LIMITS.population / 2 => Ending::Explodes,
            ending => ending,
        })
    }
}
