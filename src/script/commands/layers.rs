//! Commands on the list of layers, which are the window's tabs.

use crate::pattern::Pattern;
use crate::script::error::Result;
use crate::script::layer::{LayerContents, MAX_LAYERS};
use crate::script::session::Session;
use crate::script::workspace::StepSize;

/// New contents with `pattern` in them, and the current layer's algorithm and colours.
fn contents_like_current(session: &mut Session, pattern: Pattern) -> Result<LayerContents> {
    let (current, progress) = session.contents();
    let mut contents = LayerContents::new(current.cells.engines().clone());
    contents.load(pattern, progress)?;
    contents.algorithm = current.algorithm;
    contents.colours = current.colours.clone();
    Ok(contents)
}

pub(super) fn add(session: &mut Session) -> Result<i64> {
    let rule = session.cells().0.rule().clone();
    let mut contents = contents_like_current(session, Pattern { rule, ..Pattern::default() })?;
    contents.step = session.layers.contents().step.map(|step| StepSize { exponent: 0, ..step });
    session.layers.add(Some(contents))?;
    session.layers.layer().name = "untitled".into();
    current(session)
}

pub(super) fn clone(session: &mut Session) -> Result<i64> {
    session.layers.add(None)?;
    current(session)
}

pub(super) fn duplicate(session: &mut Session) -> Result<i64> {
    let (original, progress) = session.contents();
    let pattern = original.pattern(progress)?;
    let mut contents = contents_like_current(session, pattern)?;
    let original = session.layers.contents();
    contents.path = original.path.clone();
    contents.start = original.start.clone();
    contents.selection = original.selection;
    contents.step = original.step;
    session.layers.add(Some(contents))?;
    current(session)
}

pub(super) fn delete(session: &mut Session) -> Result {
    session.layers.delete_current()
}

pub(super) fn reorder(session: &mut Session, from: i64, to: i64) -> Result {
    let layers = &mut session.layers;
    layers.reorder(layers.check_index(from)?, layers.check_index(to)?);
    Ok(())
}

pub(super) fn set_current(session: &mut Session, index: i64) -> Result {
    session.layers.set_current(session.layers.check_index(index)?);
    Ok(())
}

pub(super) fn current(session: &mut Session) -> Result<i64> {
    Ok(session.layers.current() as i64)
}

pub(super) fn count(session: &mut Session) -> Result<i64> {
    Ok(session.layers.count() as i64)
}

pub(super) fn limit(session: &mut Session) -> Result<i64> {
    Ok(MAX_LAYERS.max(session.layers.count()) as i64)
}

/// The name of the layer at `index`, or else of the current layer.
fn name_at(session: &mut Session, index: Option<i64>) -> Result<&mut String> {
    let layers = &mut session.layers;
    let index = index.map_or(Ok(layers.current()), |index| layers.check_index(index))?;
    Ok(&mut layers.at(index).name)
}

pub(super) fn set_name(session: &mut Session, name: String, index: Option<i64>) -> Result {
    let old = name_at(session, index)?;
    if !name.is_empty() {
        *old = name;
    }
    Ok(())
}

pub(super) fn name(session: &mut Session, index: Option<i64>) -> Result<String> {
    name_at(session, index).cloned()
}
