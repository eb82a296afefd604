//! Turns the flags that describe a scene into a rule, a grid and cells.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::CommandFactory;

use super::args::Arguments;
use super::scene::{Edges, SceneArgs};
use super::terminal::{self, BadInput};
use crate::editor::LoadedPattern;
use crate::engine::{Density, Snapshot, Soup};
use crate::geometry::{Point, Rect};
use crate::library;
use crate::pattern::{Draft, Pattern, is_apgcode, is_soup_id};
use crate::progress::Progress;
use crate::rule::{Rule, Surface, TableSources, Topology};

/// The side of a soup whose size was not given, in cells.
const DEFAULT_SIDE: u32 = 1024;

impl SceneArgs {
    /// Reads the pattern, and prints its warnings. A soup with no `--seed` gets `seed`.
    pub fn load(&self, seed: u64) -> Result<LoadedPattern> {
        let loaded = self.try_load(seed).map_err(BadInput)?;
        loaded.warnings.iter().for_each(terminal::warn);
        Ok(loaded)
    }

    fn try_load(&self, seed: u64) -> Result<LoadedPattern> {
        let mut tables = self.tables()?;
        let draft = self.pattern.as_deref().map(|source| read(source, &tables)).transpose()?;
        let has_soup = self.random.is_some() || draft.is_none();
        let own_rule = draft.as_ref().map(Draft::rule).unwrap_or_default();
        tables = own_rule.add_table_in_use(tables);
        if let Some(file) = self.pattern.as_deref().filter(|path| path.is_file()) {
            tables = tables.with_folder_of(file);
        }
        let (topology, soup_size) = self.grid(own_rule.topology(), has_soup, &tables)?;
        let rule = match &self.rule {
            Some(text) => Rule::parse_on(text, topology, &tables)?,
            None => own_rule,
        };
        let rule = rule.with_topology(topology)?;
        let file_name = || self.pattern.as_deref().unwrap_or(Path::new("")).display().to_string();
        let pattern = draft.unwrap_or_default().fit_to(rule.clone()).with_context(file_name)?;

        let mut snapshot = Snapshot::of_cells(rule.clone(), pattern.generation, pattern.cells);
        // A soup fills each bounded axis of the grid.
        let grid_size = rule.topology().size();
        let open_size = soup_size.unwrap_or(Point::splat(DEFAULT_SIDE.into()));
        let area = Rect::centred(Point::select(grid_size.cmpgt(Point::ZERO), grid_size, open_size));
        let density = self.random.unwrap_or(Density::default_for(&rule));
        ensure!(
            has_soup || self.symmetry.is_none(),
            "--symmetry is for a soup; add --random, or leave out the pattern"
        );
        let named = self.symmetry.unwrap_or_default();
        let soup = Soup { density, seed: self.seed.unwrap_or(seed), symmetry: named.symmetry };
        snapshot.soup = has_soup.then(|| (named.area_in(area), soup));
        let has_default_size = soup_size.is_none() && self.pattern.is_none();
        let path = self.pattern.clone().filter(|path| path.ancestors().any(Path::is_file));
        let Pattern { info, warnings, .. } = pattern;
        Ok(LoadedPattern { snapshot, info, warnings, path, has_default_size })
    }

    pub fn tables(&self) -> Result<TableSources> {
        self.rules.iter().try_rfold(TableSources::usual(), |tables, folder| {
            ensure!(folder.is_dir(), "--rules: {} is not a folder", folder.display());
            Ok(tables.with_folder(folder))
        })
    }

    /// Returns the grid, and its size if one was given. `--size` and `--edges` take precedence over
    /// the file's grid, as does a grid in `--rule`.
    fn grid(
        &self,
        of_file: Topology,
        has_soup: bool,
        tables: &TableSources,
    ) -> Result<(Topology, Option<Point>)> {
        let in_rule = self.rule.as_deref().filter(|text| text.contains(':'));
        let parse = |text| Rule::parse_on(text, Topology::UNBOUNDED, tables);
        let in_rule = in_rule.map(parse).transpose()?.map(|rule| rule.topology());
        let named = in_rule.unwrap_or(of_file);
        let named_size = Some(named.size()).filter(|&size| size != Point::ZERO);
        let size = self.size.map(|size| size.0).or(named_size);
        let surface = match self.edges {
            Some(Edges::Open) => None,
            Some(Edges::Dead) => Some(Surface::Plane),
            Some(Edges::Wrap) => Some(Surface::TORUS),
            None if named != Topology::UNBOUNDED && (self.size.is_none() || in_rule.is_some()) => {
                Some(named.surface())
            }
            None => (size.is_some() || has_soup).then_some(Surface::TORUS),
        };
        let topology = match (surface, size) {
            (None, _) => Topology::UNBOUNDED,
            (Some(_), None) if !has_soup => bail!("--edges wrap and --edges dead need a --size"),
            (Some(surface), size) => {
                let size = size.unwrap_or(Point::splat(DEFAULT_SIDE.into())).as_uvec2();
                Topology::new(surface, size.x, size.y).map_err(|reason| anyhow!(reason))?
            }
        };
        if in_rule.is_some_and(|in_rule| in_rule != topology) {
            bail!("the grid in --rule differs from --size and --edges; give only one of them");
        }
        Ok((topology, size.filter(|size| size.min_element() > 0)))
    }
}

/// Reads standard input, a file, a built-in pattern, an apgcode or a soup id, trying them in order.
fn read(source: &Path, tables: &TableSources) -> Result<Draft> {
    let progress = Progress::default();
    let text = source.to_string_lossy();
    if text == "-" {
        return Draft::read(std::io::stdin().lock(), tables, &progress).context("standard input");
    } else if !source.exists() {
        if let Some(entry) = library::find(&text) {
            return Ok(entry.draft());
        } else if is_apgcode(&text) || is_soup_id(&text) {
            return Draft::read(text.as_bytes(), tables, &progress).context(text.into_owned());
        } else if source.extension().is_none() && source.components().count() == 1 {
            bail!(unknown_name(&text));
        }
    }
    terminal::with_bar("reading", |progress| Draft::open(source, tables, progress))
        .context(text.into_owned())
}

/// The error message for a word that names nothing, with a suggestion if a name is close to it.
pub(super) fn unknown_name(word: &str) -> String {
    let commands = Arguments::command();
    let commands = commands.get_subcommands().map(|command| command.get_name().to_owned());
    let names = commands.chain(library::ENTRIES.iter().map(|entry| entry.id()));
    let nearest = names.map(|name| (strsim::damerau_levenshtein(word, &name), name)).min();
    let advice = match nearest.filter(|(distance, _)| 3 * distance <= word.len()) {
        Some((_, name)) => format!("did you mean {name}?"),
        None => "`lifescope patterns` lists those".into(),
    };
    format!("{word:?} is no file, command or built-in pattern; {advice}")
}
