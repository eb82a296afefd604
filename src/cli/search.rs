//! `lifescope search`, which runs a soup search, and prints or saves what it finds.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};

use super::analyse::{bare_rle, object_json, print_object};
use super::args::SearchArgs;
use super::csv::Csv;
use super::terminal::{self, BadInput, cannot_write, is_stdout, with_bar};
use crate::analysis::search::{Methuselah, SearchFindings, SearchSpec, Searcher, SoupCount};
use crate::analysis::{Ash, Ending};
use crate::engine::{EngineError, SoupSeries, SoupSource};
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::rule::{Rule, TableSources, Topology};

/// An object is rare if it turned up once, or at most once in this many soups.
const SOUPS_PER_RARE_FIND: u64 = 1000;

impl SearchArgs {
    fn prints_stats(&self) -> bool {
        self.stats.as_deref().is_some_and(is_stdout)
    }

    fn spec(&self) -> Result<SearchSpec> {
        let shares_stdout = self.json && self.prints_stats();
        ensure!(!shares_stdout, "--json and --stats - cannot share standard output");
        let size = self.soup_size.map(|size| size.0);
        let max = SoupSeries::MAX_SIDE;
        let fits = size.is_none_or(|size| size.max_element() <= max);
        ensure!(fits, "--soup-size is at most {max}x{max}");
        let rule = Rule::parse_on(&self.rule, Topology::UNBOUNDED, &TableSources::usual())?;
        let is_unbounded = rule.topology() == Topology::UNBOUNDED;
        ensure!(is_unbounded, "a search runs on the unbounded plane; leave the grid out of --rule");
        let series = match self.root.clone() {
            Some(root) => SoupSeries { source: SoupSource::Root(root), symmetry: self.symmetry },
            None => SoupSeries::new(self.seed, self.random, self.symmetry, size),
        };
        SearchSpec::new(&rule, series).map_err(|reason| anyhow!(reason))
    }
}

pub(super) fn search(arguments: &SearchArgs) -> Result<()> {
    let spec = arguments.spec().map_err(BadInput)?;
    if let Some(folder) = &arguments.output {
        terminal::prepare_folder(folder)?;
    }
    let open_csv = |path| Csv::new(path, "soup,outcome,lifespan,population");
    let mut csv = arguments.stats.as_deref().map(open_csv).transpose()?;
    let gpu = arguments.compute.gpu_for_soups()?;
    let gpu = gpu.as_ref();

    terminal::catch_interrupts();
    let started = Instant::now();
    let mut searcher = Searcher::new(&spec, gpu, 0);
    let outcome = with_bar("searching", |progress| -> Result<(), EngineError> {
        let is_unread = |csv: &Option<Csv>| {
            arguments.output.is_none() && csv.as_ref().is_some_and(Csv::is_unread)
        };
        while searcher.findings.soups < arguments.soups && !is_unread(&csv) {
            let first = searcher.findings.soups;
            progress.report(first.into(), arguments.soups.into())?;
            let endings = searcher.advance(arguments.soups, &progress.unreported())?;
            if let Some(csv) = &mut csv {
                for (soup, ending) in (first..arguments.soups).zip(endings) {
                    csv.add(csv_row(soup, ending));
                }
            }
        }
        Ok(())
    });

    // Every finished soup is fully counted, so the findings are valid even if the search stopped.
    let findings = &searcher.findings;
    let seconds = started.elapsed().as_secs_f64();
    let saved = arguments.output.iter().try_for_each(|folder| save(&spec, findings, folder));
    let written = csv.map_or(Ok(()), Csv::finish);
    let reported = match (arguments.json, arguments.prints_stats()) {
        (true, _) => terminal::print(report_json(&spec, findings, gpu, seconds)),
        (_, true) => Ok(()),
        _ => print(&spec, findings, seconds),
    };
    outcome?;
    saved.and(written).and(reported)
}

fn csv_row(soup: u32, ending: Ending) -> String {
    match ending {
        Ending::Settles(Ash { lifespan, population, .. }) => {
            format!("{soup},settles,{lifespan},{population}")
        }
        Ending::Explodes => format!("{soup},explodes,,"),
        Ending::Unsettled => format!("{soup},unsettled,,"),
    }
}

/// Saves the rare finds and their soups, the longest-lived soups, and the first soups that exploded
/// or did not settle.
fn save(spec: &SearchSpec, findings: &SearchFindings, folder: &Path) -> Result<()> {
    let max_count = (u64::from(findings.soups) / SOUPS_PER_RARE_FIND).max(1);
    let mut rare = findings.finds();
    rare.retain(|find| find.count <= max_count);
    let mut soups: Vec<u32> = rare.iter().map(|find| find.soup).collect();
    soups.extend(findings.longest_lived.iter().map(|methuselah| methuselah.soup));
    soups.extend(findings.exploded.first.into_iter().chain(findings.unsettled.first));
    let soup_name = |soup: u32| match &spec.series.source {
        SoupSource::Seed { seed, .. } => format!("soup-{seed}-{soup}.rle"),
        SoupSource::Root(root) => format!("soup-{}{soup}.rle", sanitize_filename::sanitize(root)),
    };
    let objects = rare.iter().map(|find| (spec.file_name(find), spec.object(find)));
    let soups = soups.iter().map(|&soup| (soup_name(soup), spec.soup(soup)));
    objects.chain(soups).try_for_each(|(name, pattern)| {
        let path = folder.join(name);
        pattern.save(&path, &Progress::default()).with_context(|| cannot_write(&path))
    })
}

fn report_json(
    spec: &SearchSpec,
    findings: &SearchFindings,
    gpu: Option<&Gpu>,
    seconds: f64,
) -> Value {
    let soup_json = |number: u32| {
        let mut soup = json!({ "number": number, "rle": bare_rle(spec.soup(number)) });
        spec.series.id(number).into_iter().for_each(|id| soup["id"] = id.into());
        soup
    };
    let objects = findings.finds().into_iter().map(|find| {
        let mut row = object_json(Some(&find.class), find.count);
        row["soup"] = soup_json(find.soup);
        row
    });
    let longest = findings.longest_lived.iter().map(|&Methuselah { soup, lifespan, population }| {
        json!({ "lifespan": lifespan, "population": population, "soup": soup_json(soup) })
    });
    let count_json =
        |SoupCount { count, first }| json!({ "count": count, "soup": first.map(soup_json) });
    let (seed, root) = match &spec.series.source {
        SoupSource::Seed { seed, .. } => (Some(seed), None),
        SoupSource::Root(root) => (None, Some(root)),
    };
    json!({
        "rule": spec.rule().to_string(),
        "symmetry": spec.series.symmetry.to_string(),
        "seed": seed,
        "root": root,
        "soups": findings.soups,
        "soups_on_cpu": findings.on_cpu,
        "seconds": seconds,
        "adapter": gpu.map_or("none".into(), Gpu::name),
        "objects": objects.collect::<Vec<_>>(),
        "longest_lived": longest.collect::<Vec<_>>(),
        "exploded": count_json(findings.exploded),
        "unsettled": count_json(findings.unsettled),
    })
}

fn print(spec: &SearchSpec, findings: &SearchFindings, seconds: f64) -> Result<()> {
    let SearchFindings { soups, on_cpu, exploded, unsettled, .. } = *findings;
    let rule = spec.rule();
    let symmetry = spec.series.symmetry;
    let objects = findings.objects();
    let for_each_soup = |count: f64| count / f64::from(soups.max(1));
    terminal::print(format_args!(
        "{soups} {symmetry} soups of {rule} in {seconds:.2} s, {:.1}% of them run on the CPU\n{objects} objects, {:.2} a soup",
        100.0 * for_each_soup(on_cpu.into()),
        for_each_soup(objects as f64),
    ))?;
    findings.finds().iter().try_for_each(|find| print_object(Some(&find.class), find.count))?;
    let name = |soup: u32| spec.series.id(soup).unwrap_or(soup.to_string());
    let failures = [(exploded, "exploded"), (unsettled, "did not settle")];
    for (SoupCount { count, first }, verb) in failures {
        if let Some(first) = first {
            terminal::print(format_args!("{count} {verb}, the first being soup {}", name(first)))?;
        }
    }
    let Some(Methuselah { soup, lifespan, .. }) = findings.longest_lived.first() else {
        return Ok(());
    };
    terminal::print(format_args!("soup {} lived longest: {lifespan} generations", name(*soup)))
}
