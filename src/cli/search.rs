//! `lifescope search`.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};

use super::analyse::{object_json, print_object};
use super::args::Search;
use super::csv::Csv;
use super::terminal::{self, BadInput, cannot_write, is_stdout, with_bar};
use crate::analysis::search::{Experiment, Findings, Searcher, Strays};
use crate::analysis::{Ash, Ending};
use crate::engine::{EngineError, Engines, SoupSeries};
use crate::gpu::Gpu;
use crate::pattern::{Format, Pattern};
use crate::progress::Progress;
use crate::rule::{Rule, TableSources, Topology};

/// An object is rare if it turned up once, or at most once in so many soups.
const RARE: u64 = 1000;

impl Search {
    fn prints_stats(&self) -> bool {
        self.stats.as_deref().is_some_and(is_stdout)
    }

    fn experiment(&self) -> Result<Experiment> {
        ensure!(
            !(self.json && self.prints_stats()),
            "--json and --stats - cannot share standard output"
        );
        let size = self.soup_size.map(|size| size.0);
        let most = SoupSeries::MAX_SIDE;
        ensure!(
            size.is_none_or(|size| size.max_element() <= most),
            "--soup-size is at most {most}x{most}"
        );
        let rule = Rule::parse_on(&self.rule, Topology::UNBOUNDED, &TableSources::usual())?;
        ensure!(
            rule.topology() == Topology::UNBOUNDED,
            "a search runs on the unbounded plane; leave the grid out of --rule"
        );
        let recipe = SoupSeries::new(self.seed, self.random, self.symmetry, size);
        Experiment::new(&rule, recipe).map_err(|reason| anyhow!(reason))
    }
}

pub(super) fn search(arguments: &Search) -> Result<()> {
    let experiment = arguments.experiment().map_err(BadInput)?;
    if let Some(folder) = &arguments.output {
        std::fs::create_dir_all(folder).with_context(|| cannot_write(folder)).map_err(BadInput)?;
        terminal::check_writable(&folder.join("soup-0.rle"))?;
    }
    let csv =
        arguments.stats.as_deref().map(|path| Csv::new(path, "soup,outcome,lifespan,population"));
    let mut csv = csv.transpose()?;
    let choice = arguments.machine.device.choice();
    let is_named = choice.name.is_some();
    let engines = Engines::new(choice, arguments.machine.engine);
    if is_named {
        engines.gpu_engine()?;
    }
    let gpu = Searcher::gpu_among(&engines)?;

    terminal::catch_interrupts();
    let started = Instant::now();
    let mut searcher = Searcher::new(&experiment, gpu, 0);
    let ending = with_bar("searching", |progress| -> Result<(), EngineError> {
        let is_pointless = |csv: &Option<Csv>| {
            arguments.output.is_none() && csv.as_ref().is_some_and(Csv::is_unread)
        };
        while searcher.findings.soups < arguments.soups && !is_pointless(&csv) {
            let first = searcher.findings.soups;
            progress.report(first.into(), arguments.soups.into())?;
            let endings = searcher.advance(arguments.soups, &progress.unreported())?;
            if let Some(csv) = &mut csv {
                (first..arguments.soups)
                    .zip(endings)
                    .for_each(|(soup, ending)| csv.add(row(soup, ending)));
            }
        }
        Ok(())
    });

    // The soups that are done are counted whole, even if the search stopped early.
    let findings = &searcher.findings;
    let seconds = started.elapsed().as_secs_f64();
    let saved = arguments.output.iter().try_for_each(|folder| save(&experiment, findings, folder));
    let written = csv.map_or(Ok(()), Csv::finish);
    let reported = match (arguments.json, arguments.prints_stats()) {
        (true, _) => terminal::print(report(&experiment, findings, gpu, seconds)),
        (_, true) => Ok(()),
        _ => print(&experiment, findings, seconds),
    };
    ending?;
    saved.and(written).and(reported)
}

fn row(soup: u32, ending: Ending) -> String {
    match ending {
        Ending::Settles(Ash { lifespan, population, .. }) => {
            format!("{soup},settles,{lifespan},{population}")
        }
        Ending::Explodes => format!("{soup},explodes,,"),
        Ending::Unsettled => format!("{soup},unsettled,,"),
    }
}

fn save(experiment: &Experiment, findings: &Findings, folder: &Path) -> Result<()> {
    let most = (u64::from(findings.soups) / RARE).max(1);
    let rare: Vec<_> = findings.finds().into_iter().filter(|find| find.count <= most).collect();
    let soups = rare
        .iter()
        .map(|find| find.soup)
        .chain(findings.longest.iter().map(|longest| longest.soup));
    let soups = soups.chain(findings.exploded.first).chain(findings.unsettled.first);
    let objects = rare.iter().map(|find| (experiment.file_name(find), experiment.object(find)));
    let soups = soups
        .map(|soup| (format!("soup-{}-{soup}.rle", experiment.recipe.seed), experiment.soup(soup)));
    objects.chain(soups).try_for_each(|(name, pattern)| {
        let path = folder.join(name);
        pattern.save(&path, &Progress::default()).with_context(|| cannot_write(&path))
    })
}

fn report(experiment: &Experiment, findings: &Findings, gpu: Option<&Gpu>, seconds: f64) -> Value {
    let sample = |number: u32| {
        let mut rle = Vec::new();
        let bare = Pattern { info: Default::default(), ..experiment.soup(number) };
        bare.write(&mut rle, Format::Rle).expect("a small pattern can be written to memory");
        json!({ "number": number, "rle": String::from_utf8_lossy(&rle) })
    };
    let objects = findings.finds().into_iter().map(|find| {
        let mut row = object_json(Some(&find.species), find.count);
        row["soup"] = sample(find.soup);
        row
    });
    let longest = findings.longest.iter().map(|one| {
        json!({ "lifespan": one.lifespan, "population": one.population, "soup": sample(one.soup) })
    });
    let strays =
        |strays: Strays| json!({ "count": strays.count, "soup": strays.first.map(sample) });
    json!({
        "rule": experiment.rule().to_string(),
        "symmetry": experiment.recipe.symmetry.to_string(),
        "seed": experiment.recipe.seed,
        "soups": findings.soups,
        "soups_on_cpu": findings.on_cpu,
        "seconds": seconds,
        "adapter": gpu.map_or("none".into(), Gpu::name),
        "objects": objects.collect::<Vec<_>>(),
        "longest_lived": longest.collect::<Vec<_>>(),
        "exploded": strays(findings.exploded),
        "unsettled": strays(findings.unsettled),
    })
}

fn print(experiment: &Experiment, findings: &Findings, seconds: f64) -> Result<()> {
    let Findings { soups, on_cpu, .. } = *findings;
    let rule = experiment.rule();
    let symmetry = experiment.recipe.symmetry;
    let objects = findings.objects();
    let for_each_soup = |count: f64| count / f64::from(soups.max(1));
    terminal::print(format_args!(
        "{soups} {symmetry} soups of {rule} in {seconds:.2} s, {:.1}% of them run on the CPU\n{objects} objects, {:.2} a soup",
        100.0 * for_each_soup(on_cpu.into()),
        for_each_soup(objects as f64),
    ))?;
    findings.finds().iter().try_for_each(|find| print_object(Some(&find.species), find.count))?;
    for (strays, verb) in [(findings.exploded, "exploded"), (findings.unsettled, "did not settle")]
    {
        if let Some(first) = strays.first {
            terminal::print(format_args!("{} {verb}, the first being soup {first}", strays.count))?;
        }
    }
    findings.longest.first().map_or(Ok(()), |one| {
        terminal::print(format_args!(
            "soup {} lived longest: {} generations",
            one.soup, one.lifespan
        ))
    })
}
