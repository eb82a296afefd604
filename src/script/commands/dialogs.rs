//! Commands that show a message or ask a question.

use std::path::Path;

use super::files::folder_text;
use crate::script::error::{Result, ScriptError, fail};
use crate::script::host::{FileQuestion, FileWanted, Question, ScriptMessage};
use crate::script::session::Session;

pub(super) fn show(session: &mut Session, text: String) -> Result {
    session.host.tell(ScriptMessage::Status(text));
    Ok(())
}

pub(super) fn error(session: &mut Session, text: String) -> Result {
    session.host.tell(ScriptMessage::Error(text));
    Ok(())
}

pub(super) fn set_title(session: &mut Session, text: String) -> Result {
    session.host.tell(ScriptMessage::Title(text));
    Ok(())
}

/// Asks a question whose cancelling stops the script.
fn insist(session: &mut Session, question: Question) -> Result<String> {
    session.ask(question)?.ok_or(ScriptError::Stopped)
}

pub(super) fn note(session: &mut Session, text: String, can_cancel: bool) -> Result {
    insist(session, Question::Note { text, is_warning: false, can_cancel }).map(drop)
}

pub(super) fn warn(session: &mut Session, text: String, can_cancel: bool) -> Result {
    insist(session, Question::Note { text, is_warning: true, can_cancel }).map(drop)
}

pub(super) fn text(
    session: &mut Session,
    prompt: String,
    initial: String,
    title: String,
) -> Result<String> {
    insist(session, Question::Text { title, prompt, initial })
}

pub(super) fn query(
    session: &mut Session,
    title: String,
    text: String,
    yes: String,
    no: String,
    cancel: String,
) -> Result<String> {
    let cancel = Some(cancel).filter(|label| !label.is_empty());
    let labels: Vec<_> = [yes, no].into_iter().chain(cancel.clone()).collect();
    let answer = session.ask(Question::Choice { title, text, labels: labels.clone() })?;
    let answer = answer.or(cancel).ok_or(ScriptError::Stopped)?;
    let exact = labels.iter().find(|&label| *label == answer);
    match exact.or(labels.iter().find(|label| label.eq_ignore_ascii_case(answer.trim()))) {
        Some(label) => Ok(label.clone()),
        None => fail(format!("the answer {answer:?} is none of {}", labels.join(", "))),
    }
}

pub(super) fn save_changes(session: &mut Session, title: String, text: String) -> Result<String> {
    Ok(query(session, title, text, "Yes".into(), "No".into(), "Cancel".into())?.to_lowercase())
}

/// Asks for a path, and returns an empty one if the user cancels.
fn ask_for_path(
    session: &mut Session,
    title: String,
    wanted: FileWanted,
    file_types: &str,
    folder: &str,
    name: String,
) -> Result<String> {
    // The types are descriptions and patterns in turn, such as `Text (*.txt)|*.txt;*.csv`.
    let patterns = file_types.split('|').skip(1).step_by(2).flat_map(|list| list.split(';'));
    let extension = |pattern: &str| {
        Some(pattern.trim().strip_prefix("*.").filter(|&ending| ending != "*")?.to_owned())
    };
    let extensions = patterns.map(extension).collect::<Option<_>>().unwrap_or_default();
    let folder = std::path::absolute(Path::new(".").join(folder)).unwrap_or_default();
    let question = FileQuestion { title, wanted, extensions, folder, name };
    Ok(match session.ask(Question::File(question))? {
        Some(path) if wanted == FileWanted::Folder => folder_text(Path::new(&path)),
        path => path.unwrap_or_default(),
    })
}

pub(super) fn open(
    session: &mut Session,
    title: String,
    file_types: String,
    folder: String,
    name: String,
    must_exist: bool,
) -> Result<String> {
    let wanted = match (file_types.as_str(), must_exist) {
        ("dir", _) => FileWanted::Folder,
        (_, true) => FileWanted::Existing,
        (_, false) => FileWanted::Any,
    };
    ask_for_path(session, title, wanted, &file_types, &folder, name)
}

pub(super) fn save(
    session: &mut Session,
    title: String,
    file_types: String,
    folder: String,
    name: String,
    may_replace: bool,
) -> Result<String> {
    let wanted = if may_replace { FileWanted::Any } else { FileWanted::New };
    ask_for_path(session, title, wanted, &file_types, &folder, name)
}

pub(super) fn help(session: &mut Session, path: String) -> Result {
    super::files::mention_document(session, Path::new(&path));
    Ok(())
}
