//! Checks the GPU kernels of the soup search and of the atlas against the CPU.

use anyhow::{Result, ensure};

use super::check::{Check, compare};
use crate::analysis::search::{SearchSpec, Searcher};
use crate::analysis::{AtlasRuleSet, AtlasSample};
use crate::cells::Cells;
use crate::engine::{AtlasGrid, Density, NamedSymmetry, SoupSeries};
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::reference;
use crate::rule::Rule;

const GROUP: &str = "search and atlas";

pub(super) fn checks() -> [Check; 3] {
    [
        Check::new(GROUP, "soups of Life", |engine| search(&engine.gpu, "B3/S23")),
        Check::new(GROUP, "soups of a Generations rule", |engine| search(&engine.gpu, "23/3/4")),
        Check::new(GROUP, "the atlas", |engine| atlas(&engine.gpu)),
    ]
}

fn search(gpu: &Gpu, rule: &str) -> Result<()> {
    const SOUPS: u32 = 200;
    let series = SoupSeries::new(1, Density::HALF, NamedSymmetry::default(), None);
    let spec = SearchSpec::new(&rule.parse()?, series).map_err(anyhow::Error::msg)?;
    let [on_gpu, on_cpu] = [Some(gpu), None].map(|gpu| -> Result<_> {
        let mut searcher = Searcher::new(&spec, gpu, 0);
        let mut outcomes = Vec::new();
        while searcher.findings.soups < SOUPS {
            outcomes.extend(searcher.advance(SOUPS, &Progress::default())?);
        }
        ensure!(gpu.is_none() || searcher.findings.on_cpu < SOUPS, "the GPU finished no soup");
        let finds = searcher.findings.finds().into_iter();
        let counts = Vec::from_iter(finds.map(|find| (find.class.key().to_owned(), find.count)));
        Ok((outcomes, counts))
    });
    ensure!(on_gpu? == on_cpu?, "the census differs from the CPU's");
    Ok(())
}

fn atlas(gpu: &Gpu) -> Result<()> {
    const GENERATIONS: u64 = 9;
    let rules = AtlasRuleSet::Neighbours(0)
        .rules(&Rule::default(), &AtlasSample::default())
        .map_err(anyhow::Error::msg)?;
    let soup = AtlasSample::soup(1).cells;
    let mut grid = AtlasGrid::new(gpu, &rules, &soup, 0)?;
    grid.step(GENERATIONS)?;
    rules.iter().zip(grid.states()?).try_for_each(|(rule, states)| {
        let found: Cells = AtlasSample::TORUS.cells().zip(states).collect();
        compare(&found, &reference::run(&soup.to_cells(), rule, 0, GENERATIONS))
    })
}
