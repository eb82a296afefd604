//! Finds a rule table by its name, in a pattern's own text and in folders of `.rule` files.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::TableLocation::{BesidePattern, Embedded, GollyFolder, NamedFolder, UserFolder};
use super::definition::Table;
use super::file::RuleFile;
use crate::folders;
use crate::rule::legend::Legend;
use crate::rule::parsing::Parsed;

/// The kinds of place that a table can be in, in the order that they are searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::rule) enum TableLocation {
    /// The pattern's own text or archive. Such a table overrides any other meaning of its name.
    Embedded,
    BesidePattern,
    /// A table that the user has opened or pasted.
    Opened,
    NamedFolder,
    /// The user's folder of rules. A saved pattern need not include a table from here or Golly.
    UserFolder,
    /// A folder of an installed Golly. From here on, lifescope's built-in names take precedence.
    GollyFolder,
    /// The table of the pattern that is open.
    InUse,
}

#[derive(Clone, Debug)]
enum TableSource {
    File(Arc<RuleFile>),
    Folder(PathBuf),
    Table(Arc<Table>),
}

/// The places where rule tables are looked for, in order. The default has none.
#[derive(Clone, Debug, Default)]
pub(crate) struct TableSources(Vec<(TableLocation, TableSource)>);

/// Whether a text can name a table. No path is made from a name, so odd names are harmless.
pub(crate) fn is_table_name(text: &str) -> bool {
    let is_allowed = |c: char| !c.is_whitespace() && !c.is_control() && !"/\\:,".contains(c);
    (1..=250).contains(&text.len()) && text.chars().all(is_allowed)
}

impl TableSource {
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

/// Finds the file `name.rule` by listing the folder, so that a name never becomes part of a path.
///
/// As on Windows, the case may differ, provided that only one file matches.
fn find_in(folder: &Path, name: &str) -> Option<PathBuf> {
    let wanted = format!("{name}.rule");
    let entries = std::fs::read_dir(folder).ok()?.flatten();
    let alike = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(&wanted));
    let paths: Vec<PathBuf> =
        alike.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    let is_chosen = |path: &&PathBuf| paths.len() == 1 || path.file_name() == Some(wanted.as_ref());
    paths.iter().find(is_chosen).cloned()
}

fn read(path: &Path) -> Parsed<Arc<RuleFile>> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let file =
        File::open(path).and_then(|file| RuleFile::read(&name, path.display().to_string(), file));
    Ok(file.map_err(|error| format!("cannot read {}: {error}", path.display()))?.into())
}

impl TableSources {
    /// The user's folder of rules, and those of an installed Golly.
    pub fn usual() -> Self {
        let users = folders::rules().map(|folder| (UserFolder, folder));
        let gollys = folders::gollys_rules().into_iter().map(|folder| (GollyFolder, folder));
        let folders = users.into_iter().chain(gollys);
        Self(folders.map(|(location, folder)| (location, TableSource::Folder(folder))).collect())
    }

    /// Adds a source. Among sources with the same `location`, the newest is searched first.
    fn with(mut self, location: TableLocation, source: TableSource) -> Self {
        self.0.insert(self.0.partition_point(|&(other, _)| other < location), (location, source));
        self
    }

    pub fn with_folder(self, folder: &Path) -> Self {
        self.with(NamedFolder, TableSource::Folder(folder.into()))
    }

    pub fn with_folder_of(self, file: &Path) -> Self {
        let folder =
            file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        self.with(BesidePattern, TableSource::Folder(folder.into()))
    }

    pub fn with_embedded(self, file: RuleFile) -> Self {
        self.with(Embedded, TableSource::File(file.into()))
    }

    pub(in crate::rule) fn with_table(self, location: TableLocation, table: &Arc<Table>) -> Self {
        self.with(location, TableSource::Table(table.clone()))
    }

    /// The names of the tables in all the sources, in alphabetical order.
    pub fn names(&self) -> Vec<String> {
        let mut names = std::collections::BTreeSet::new();
        for (_, source) in &self.0 {
            match source {
                TableSource::File(file) => names.extend([file.name.clone()]),
                TableSource::Table(table) => names.extend([table.name.clone()]),
                TableSource::Folder(folder) => {
                    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
                    let file_names =
                        entries.filter_map(|entry| entry.file_name().into_string().ok());
                    names.extend(
                        file_names.filter_map(|name| Some(name.strip_suffix(".rule")?.to_owned())),
                    );
                }
            }
        }
        // A shared file has only colours and names for other tables.
        names.into_iter().filter(|name| !name.ends_with("-shared")).collect()
    }

    fn files(&self, name: &str) -> impl Iterator<Item = Parsed<(TableLocation, Arc<RuleFile>)>> {
        self.0.iter().filter_map(move |(location, source)| {
            Some(source.find(name).transpose()?.map(|file| (*location, file)))
        })
    }

    /// The first table with this `name`, searching no further than `last_location`.
    pub(in crate::rule) fn find(
        &self,
        name: &str,
        last_location: TableLocation,
    ) -> Parsed<Option<Arc<Table>>> {
        let near = Self(self.0.iter().filter(|&&(at, _)| at <= last_location).cloned().collect());
        // A file without transitions only gives colours, names or icons to a later table.
        let mut overrides = Vec::new();
        for found in near.files(name).filter(|_| is_table_name(name)) {
            let (location, file) = found?;
            overrides.push(file.clone());
            let Some(lookup) = file.lookup().transpose()? else { continue };
            let mut legend = legend_of(&overrides, lookup.states());
            if let Some((prefix, _)) = name.rsplit_once('-') {
                // As in Golly, the rules Foo-1 and Foo-2 can share the legend and icons of Foo-shared.
                let name = format!("{prefix}-shared");
                let shared: Vec<_> = self.files(&name).flatten().map(|(_, file)| file).collect();
                legend = legend.or(legend_of(&shared, lookup.states()));
                overrides.extend(shared);
            }
            let (icons, icons_from, warning) =
                match overrides.iter().find_map(|file| Some((file.icons()?, file))) {
                    Some((Ok(icons), file)) => (Some(icons), Some(&**file), None),
                    Some((Err(reason), _)) => {
                        (None, None, Some(format!("the icons of {name} are not shown: {reason}")))
                    }
                    None => (None, None, None),
                };
            let is_lasting = matches!(location, UserFolder | GollyFolder);
            let text = (!is_lasting).then(|| file.standalone(&legend, icons_from));
            return Ok(Some(
                Table { name: file.name.clone(), lookup, legend, icons, warning, text }.into(),
            ));
        }
        Ok(None)
    }

    /// A message that says why no table with this `name` was found.
    pub(in crate::rule) fn describe_missing(&self, name: &str) -> String {
        if !is_table_name(name) {
            return "no rule has this name, and that of a table has none of / \\ and ,".into();
        } else if let Some(Ok((_, file))) = self.files(name).next() {
            let path = file.origin.clone().unwrap_or_else(|| format!("{name}.rule"));
            return format!("{path} has no @TABLE or @TREE");
        }
        let folders = self.0.iter().filter_map(|(_, source)| match source {
            TableSource::Folder(folder) => Some(folder.display().to_string()),
            TableSource::File(_) | TableSource::Table(_) => None,
        });
        let folders = folders.collect::<Vec<_>>().join(", ");
        format!("no rule has this name, and there is no {name}.rule in these folders: {folders}")
    }
}

fn legend_of(files: &[Arc<RuleFile>], states: u16) -> Legend {
    files.iter().fold(Legend::default(), |legend, file| legend.or(file.legend(states)))
}
