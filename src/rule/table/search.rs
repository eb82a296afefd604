//! Finding a rule table by its name.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::built_in;
use super::definition::Table;
use super::file::RuleFile;
use crate::folders;
use crate::rule::legend::Legend;
use crate::rule::parsing::Parsed;

/// The places to look in, in the order that they are searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::rule) enum Nearness {
    /// In a pattern's text or archive. Such a table goes before any other meaning of its name.
    Own,
    Beside,
    /// Opened or pasted by the user.
    Opened,
    /// In a folder that the user has named.
    Named,
    /// From here on a table will be found again, so a saved pattern need not carry it.
    Users,
    /// This and the next go after the names that lifescope knows.
    Gollys,
    /// The table of the pattern that is open.
    InUse,
}

#[derive(Clone, Debug)]
enum Source {
    File(Arc<RuleFile>),
    Folder(PathBuf),
    Table(Arc<Table>),
}

/// Where rule tables are looked for. The default is nowhere.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tables(Vec<(Nearness, Source)>);

/// Whether a text can name a table. Nothing is ever opened by such a name, so it may be odd.
pub(crate) fn is_table_name(text: &str) -> bool {
    let is_allowed = |c: char| !c.is_whitespace() && !c.is_control() && !"/\\:,".contains(c);
    (1..=250).contains(&text.len()) && text.chars().all(is_allowed)
}

impl Source {
    fn find(&self, name: &str) -> Parsed<Option<Arc<RuleFile>>> {
        match self {
            Self::File(file) => Ok(file.name.eq_ignore_ascii_case(name).then(|| file.clone())),
            Self::Table(table) => {
                let text = table.text.as_ref().filter(|_| table.name.eq_ignore_ascii_case(name));
                Ok(text.map(|text| RuleFile::within_text(1, text).into()))
            }
            Self::Folder(folder) => find_in(folder, name).map(|path| read(&path)).transpose(),
        }
    }
}

/// Goes through the folder's files, so that a name never becomes part of a path.
///
/// Another case will do if it leaves no doubt, as it would on Windows.
fn find_in(folder: &Path, name: &str) -> Option<PathBuf> {
    let wanted = format!("{name}.rule");
    let entries = std::fs::read_dir(folder).ok()?.flatten();
    let alike = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(&wanted));
    let paths: Vec<PathBuf> =
        alike.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    let is_it = |path: &&PathBuf| paths.len() == 1 || path.file_name() == Some(wanted.as_ref());
    paths.iter().find(is_it).cloned()
}

fn read(path: &Path) -> Parsed<Arc<RuleFile>> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let file =
        File::open(path).and_then(|file| RuleFile::read(&name, path.display().to_string(), file));
    Ok(file.map_err(|error| format!("cannot read {}: {error}", path.display()))?.into())
}

impl Tables {
    /// The user's folder of rules, and those of an installed Golly.
    pub fn usual() -> Self {
        let users = folders::rules().map(|folder| (Nearness::Users, folder));
        let gollys = folders::gollys_rules().into_iter().map(|folder| (Nearness::Gollys, folder));
        Self(
            users
                .into_iter()
                .chain(gollys)
                .map(|(at, folder)| (at, Source::Folder(folder)))
                .collect(),
        )
    }

    /// Among sources that are equally near, the newest is searched first.
    fn with(mut self, nearness: Nearness, source: Source) -> Self {
        self.0.insert(self.0.partition_point(|other| other.0 < nearness), (nearness, source));
        self
    }

    pub fn with_folder(self, folder: &Path) -> Self {
        self.with(Nearness::Named, Source::Folder(folder.into()))
    }

    pub fn beside(self, file: &Path) -> Self {
        let folder =
            file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        self.with(Nearness::Beside, Source::Folder(folder.into()))
    }

    pub fn with_own(self, file: RuleFile) -> Self {
        self.with(Nearness::Own, Source::File(file.into()))
    }

    pub(in crate::rule) fn with_table(self, nearness: Nearness, table: &Arc<Table>) -> Self {
        self.with(nearness, Source::Table(table.clone()))
    }

    fn files(&self, name: &str) -> impl Iterator<Item = Parsed<(Nearness, Arc<RuleFile>)>> {
        self.0.iter().filter_map(move |(nearness, source)| {
            Some(source.find(name).transpose()?.map(|file| (*nearness, file)))
        })
    }

    /// The first table of that name, from no further away than `furthest`.
    pub(in crate::rule) fn find(
        &self,
        name: &str,
        furthest: Nearness,
    ) -> Parsed<Option<Arc<Table>>> {
        let near = Self(self.0.iter().filter(|source| source.0 <= furthest).cloned().collect());
        // A file without transitions only gives colours or names to one further away.
        let mut overrides = Vec::new();
        for found in near.files(name).filter(|_| is_table_name(name)) {
            let (nearness, file) = found?;
            overrides.push(file.clone());
            let Some(lookup) = file.lookup().transpose()? else { continue };
            let mut legend = legend_of(&overrides, lookup.states());
            if let Some((prefix, _)) = name.rsplit_once('-') {
                let shared = format!("{prefix}-shared");
                let shared: Vec<_> = self.files(&shared).flatten().map(|found| found.1).collect();
                legend = legend.or(legend_of(&shared, lookup.states()));
            }
            let is_lasting = matches!(nearness, Nearness::Users | Nearness::Gollys);
            let text = (!is_lasting).then(|| file.standalone(&legend));
            return Ok(Some(Table { name: file.name.clone(), lookup, legend, text }.into()));
        }
        Ok(None)
    }

    pub(in crate::rule) fn built_in(name: &str) -> Option<Arc<Table>> {
        built_in::look_up(name)
    }

    /// Why a name was not found.
    pub(in crate::rule) fn describe_missing(&self, name: &str) -> String {
        if !is_table_name(name) {
            return "no rule has this name, and that of a table has none of / \\ and ,".into();
        } else if let Some(Ok((_, file))) = self.files(name).next() {
            let path = file.origin.clone().unwrap_or_else(|| format!("{name}.rule"));
            return format!("{path} has no @TABLE or @TREE");
        }
        let folders = self.0.iter().filter_map(|(_, source)| match source {
            Source::Folder(folder) => Some(folder.display().to_string()),
            Source::File(_) | Source::Table(_) => None,
        });
        let folders = folders.collect::<Vec<_>>().join(", ");
        format!("no rule has this name, and there is no {name}.rule in these folders: {folders}")
    }
}

fn legend_of(files: &[Arc<RuleFile>], states: u16) -> Legend {
    files.iter().fold(Legend::default(), |legend, file| legend.or(file.legend(states)))
}
