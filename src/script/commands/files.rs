//! Commands on files and directories. A relative path starts at the script's own folder.

use std::io::Write;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::lists::load_list;
use super::view::fit;
use crate::atomic_file::AtomicFile;
use crate::geometry::{Point, Rect};
use crate::pattern::{Draft, FileKind, Format, Pattern, PatternError, rle_of_rect};
use crate::progress::Progress;
use crate::script::cell_array::CellArray;
use crate::script::error::{Result, ScriptError, fail};
use crate::script::host::{Host, Input, Question, ScriptMessage};
use crate::script::layer::Algorithm;
use crate::script::process::{Language, Outcome, ScriptLaunch, run_script};
use crate::script::session::Session;
use crate::script::value::Value;
use crate::script::workspace::Workspace;

/// The file that `path` names. It is beside the script if it is not in the current directory, as
/// plain Python does not start in the script's folder.
fn locate(session: &Session, path: &str) -> PathBuf {
    let beside_script = session.launch.script.with_file_name("").join(path);
    let path = if beside_script.exists() && !Path::new(path).exists() {
        &beside_script
    } else {
        Path::new(path)
    };
    std::path::absolute(path).unwrap_or(path.into())
}

fn read(session: &mut Session, path: &Path) -> Result<Draft> {
    Draft::open(path, &session.tables(), &session.progress)
        .or_else(|error| fail(format!("cannot read {}: {error}", path.display())))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Says where a page of help or of text is, since lifescope has no viewer for it.
pub(super) fn mention_document(session: &mut Session, path: &Path) {
    let path = std::path::absolute(path).unwrap_or(path.into());
    let text = format!("the script wants you to read {}", path.display());
    session.host.tell(ScriptMessage::Remark(text));
}

pub(super) fn open(session: &mut Session, path: String) -> Result {
    let path = locate(session, &path);
    let name = file_name(&path).to_lowercase();
    let is_document = [".htm", ".html", ".txt", ".doc"].iter().any(|end| name.ends_with(end));
    if Language::of(&path).is_some() {
        return run_nested(session, &path);
    } else if is_document && path.is_file() {
        mention_document(session, &path);
        return Ok(());
    }
    let draft = read(session, &path)?;
    let rule = draft.rule();
    if rule.carries_table() {
        session.tables = rule.add_opened_table(session.tables.clone());
    }
    let (contents, progress) = session.contents();
    if draft.is_only_a_rule {
        return contents.set_rule(&rule, progress);
    }
    let mut pattern = draft.into_pattern()?;
    let warnings = std::mem::take(&mut pattern.warnings);
    contents.load(pattern, progress)?;
    if name.ends_with(".mc") || name.ends_with(".mc.gz") {
        contents.algorithm = Algorithm::HashLife.for_rule(&rule);
    }
    contents.path = Some(path.clone());
    session.layers.layer().name = file_name(&path);
    warnings.into_iter().for_each(|warning| session.host.tell(ScriptMessage::Remark(warning)));
    fit(session)
}

/// The host of a script that another has opened. It keeps the layers for the outer script.
struct NestedHost<'a> {
    outer: &'a mut dyn Host,
    /// The layers, with only those cells that the inner script has changed.
    changes: Option<Workspace>,
}

impl Host for NestedHost<'_> {
    delegate::delegate! {
        to self.outer {
            fn has_window(&self) -> bool;
            fn tell(&mut self, message: ScriptMessage);
            fn ask(&mut self, question: Question, progress: &Progress) -> Option<String>;
            fn clipboard(&mut self) -> String;
            fn set_clipboard(&mut self, text: String);
            fn input(&mut self, is_listening: bool) -> Input;
            fn handle_event(&mut self, event: String);
        }
    }

    fn update(&mut self, workspace: Workspace) {
        if self.outer.has_window() {
            self.outer.update(workspace.clone());
        }
        match &mut self.changes {
            Some(changes) => changes.merge(workspace),
            None => self.changes = Some(workspace),
        }
    }
}

/// Runs another script in a process of its own, since it may be in the other language.
fn run_nested(session: &mut Session, script: &Path) -> Result {
    // The inner script sends only its own changes, so the host must have all of this one's.
    session.hand_over()?;
    let launch = ScriptLaunch { script: script.into(), ..session.launch.clone() };
    let layers = session.layers.export_all(&session.progress)?;
    let workspace = session.workspace_of(layers);
    let mut host = NestedHost { outer: &mut *session.host, changes: None };
    let outcome = run_script(&launch, workspace, &mut host, &session.progress);
    if let Some(Workspace { layers, current, options, .. }) = host.changes {
        session.layers.import(layers, current, &session.progress.uncancellable())?;
        session.options.values = options;
    }
    match outcome {
        Outcome::Finished => Ok(()),
        Outcome::Stopped => Err(ScriptError::Stopped),
        Outcome::Failed(reason) => fail(reason),
    }
}

fn write(session: &Session, pattern: &Pattern, path: &Path, kind: FileKind) -> Result {
    let without_position = || -> Result<(), PatternError> {
        let cells = pattern.cells.listed(&session.progress)?;
        let text = rle_of_rect(&cells, cells.bounds().unwrap_or(Rect::EMPTY), &pattern.rule);
        let mut file = AtomicFile::create(path)?;
        file.write_all(text.as_bytes())?;
        Ok(file.commit()?)
    };
    let is_bounded = pattern.rule.topology().size() != Point::ZERO;
    let written = match kind {
        FileKind { format: Format::Rle, gzipped: false }
            if !session.options.is_on("savexrle") && !is_bounded =>
        {
            without_position()
        }
        _ => pattern.save_as(path, kind, &session.progress),
    };
    written.or_else(|error| fail(format!("cannot write {}: {error}", path.display())))
}

pub(super) fn save(session: &mut Session, path: String, format: String) -> Result {
    let name = format.to_lowercase();
    let kind = match name.strip_suffix(".gz").unwrap_or(&name) {
        "rle" => FileKind { format: Format::Rle, gzipped: name.ends_with(".gz") },
        "mc" => FileKind { format: Format::Macrocell, gzipped: name.ends_with(".gz") },
        _ => return fail(format!("{format:?} is none of rle, rle.gz, mc and mc.gz")),
    };
    let path = std::path::absolute(&path).unwrap_or(path.into());
    let (contents, progress) = session.contents();
    // Scripts read the files that they save, and expect comments only where there were some.
    let is_own_file = contents.path.as_ref() == Some(&path);
    let pattern = match is_own_file {
        true => contents.pattern(progress)?,
        false => contents.cells.pattern(progress)?,
    };
    write(session, &pattern, &path, kind)?;
    session.layers.layer().name = file_name(&path);
    session.layers.contents().path = Some(path);
    Ok(())
}

/// Lists a file's cells, moved so that their bounding box starts at the origin.
pub(super) fn load(session: &mut Session, path: String) -> Result<CellArray> {
    let Pattern { mut cells, rule, .. } = read(session, &locate(session, &path))?.into_pattern()?;
    cells.translate(cells.bounds().map_or(Point::ZERO, |bounds| -bounds.min()));
    CellArray::of_cells(&cells.into_listed(&session.progress)?, rule.states())
}

pub(super) fn store(session: &mut Session, cells: CellArray, path: String) -> Result {
    let Session { layers, scratch, progress, .. } = session;
    let own = &layers.contents().cells;
    load_list(scratch, own.rule(), own.generation(), &cells, progress)?;
    let pattern = scratch.pattern(progress)?;
    write(session, &pattern, Path::new(&path), FileKind { format: Format::Rle, gzipped: false })
}

/// A folder as scripts expect it, with a separator at its end.
pub(super) fn folder_text(folder: &Path) -> String {
    let text = folder.display().to_string();
    format!("{}{MAIN_SEPARATOR}", text.trim_end_matches(MAIN_SEPARATOR))
}

pub(super) fn get_directory(session: &mut Session, name: String) -> Result<String> {
    Ok(folder_text(&session.directories.get(&name)?))
}

pub(super) fn application_directory(session: &mut Session) -> Result<String> {
    get_directory(session, "app".into())
}

pub(super) fn data_directory(session: &mut Session) -> Result<String> {
    get_directory(session, "data".into())
}

pub(super) fn set_directory(session: &mut Session, name: String, path: String) -> Result {
    session.directories.set(&name, Path::new(&path))?;
    if name == "rules" {
        session.tables = session.tables.clone().with_folder(&session.directories.get(&name)?);
    }
    Ok(())
}

/// The names of the files, and then those of the folders. There is no list for a missing directory.
pub(super) fn list_directory(_: &mut Session, path: String) -> Result<Value> {
    let Ok(entries) = std::fs::read_dir(path) else { return Ok(Value::Nothing) };
    let mut names: Vec<_> =
        entries.flatten().map(|entry| (entry.path().is_dir(), file_name(&entry.path()))).collect();
    names.sort();
    let text = |(is_folder, name): (bool, String)| {
        if is_folder { folder_text(name.as_ref()) } else { name }
    };
    Ok(Value::Texts(names.into_iter().map(text).collect()))
}

pub(super) fn comments(session: &mut Session) -> Result<String> {
    Ok(session.layers.contents().info.tagged_lines().map(|line| line + "\n").collect())
}

pub(super) fn path(session: &mut Session) -> Result<String> {
    let path = session.layers.contents().path.as_ref();
    Ok(path.map(|path| path.display().to_string()).unwrap_or_default())
}
