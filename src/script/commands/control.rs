//! Commands on time, the step and the rule.

use super::cells::separator_in;
use crate::engine::EngineError;
use crate::numbers::with_separator;
use crate::rule::{Family, Lattice, Neighbourhood, Rule, Topology};
use crate::script::error::{Result, fail};
use crate::script::layer::Algorithm;
use crate::script::session::Session;
use crate::script::workspace::StepSize;

const MAX_BASE: i64 = 2_000_000_000;
/// The lowest exponent, which in Golly stands for the longest delay between steps.
const MIN_EXPONENT: i64 = -4;

/// As in Golly, an empty pattern stays at its generation.
#[inline]
fn run_for(session: &mut Session, generations: u64) -> Result {
    let (cells, progress) = session.cells();
    if generations == 0 || cells.population(progress)? == 0 {
        return Ok(());
    }
    session.layers.save_start(&session.progress)?;
    let (cells, progress) = session.cells();
    cells.run(generations, progress)
}

pub(super) fn run(session: &mut Session, generations: i64) -> Result {
    run_for(session, generations.max(0).cast_unsigned())
}

pub(super) fn step(session: &mut Session) -> Result {
    let generations = session.layers.contents().step().generations();
    run_for(session, generations.ok_or(EngineError::GenerationOverflow)?)
}

pub(super) fn reset(session: &mut Session) -> Result {
    let (contents, progress) = session.contents();
    let Some(start) = contents.start.clone() else { return Ok(()) };
    let rule = &start.pattern.rule;
    if rule != contents.cells.rule() {
        contents.colours = None;
    }
    contents.cells.load(rule, start.pattern.generation, start.pattern.cells, progress)?;
    contents.start = None;
    contents.algorithm = start.algorithm;
    contents.step = start.step;
    contents.selection = start.selection;
    let layer = session.layers.layer();
    layer.name = start.name;
    if session.options.is_on("restoreview") {
        layer.set_view(start.view);
    }
    Ok(())
}

/// Golly lowers the exponent until the step's odd factor fits in 31 bits, and scripts that raise
/// the exponent in a loop rely on that.
fn set_step(session: &mut Session, base: u32, exponent: i64) -> Result {
    let highest = match base >> base.trailing_zeros() {
        _ if base > 10_000 => 1,
        1 => i32::MAX,
        odd_factor => i32::MAX.cast_unsigned().ilog(odd_factor).cast_signed(),
    };
    let exponent = exponent.clamp(MIN_EXPONENT, highest.into()) as i32;
    session.layers.contents().step = Some(StepSize { base, exponent });
    Ok(())
}

pub(super) fn set_exponent(session: &mut Session, exponent: i64) -> Result {
    let base = session.layers.contents().step().base;
    set_step(session, base, exponent)
}

pub(super) fn exponent(session: &mut Session) -> Result<i64> {
    Ok(session.layers.contents().step().exponent.into())
}

pub(super) fn set_base(session: &mut Session, base: i64) -> Result {
    let exponent = exponent(session)?;
    set_step(session, base.clamp(2, MAX_BASE) as u32, exponent)
}

pub(super) fn base(session: &mut Session) -> Result<i64> {
    Ok(session.layers.contents().step().base.into())
}

/// Reads a number as Golly does: a minus sign may lead, and all other punctuation is skipped.
pub(super) fn parse_number(text: &str) -> Result<i128> {
    if text.contains(char::is_alphabetic) {
        return fail(format!("{text:?} is not a number"));
    }
    let mut digits = text.chars().filter_map(|symbol| symbol.to_digit(10));
    match digits.try_fold(0_u64, |number, digit| number.checked_mul(10)?.checked_add(digit.into()))
    {
        Some(number) if text.starts_with('-') => Ok(-i128::from(number)),
        Some(number) => Ok(number.into()),
        None => fail(format!("{text} does not fit in 64 bits")),
    }
}

pub(super) fn set_generation(session: &mut Session, text: String) -> Result {
    let (contents, progress) = session.contents();
    let cells = &mut contents.cells;
    let origin = if text.starts_with(['+', '-']) { cells.generation() } else { 0 };
    let generation = (i128::from(origin) + parse_number(&text)?).max(0);
    let generation = u64::try_from(generation).map_err(|_| EngineError::GenerationOverflow)?;
    if generation != cells.generation() {
        let pattern = cells.pattern(progress)?;
        cells.load(&pattern.rule, generation, pattern.cells, progress)?;
        contents.start.take_if(|start| generation <= start.pattern.generation);
    }
    Ok(())
}

pub(super) fn generation(session: &mut Session, separator: String) -> Result<String> {
    Ok(with_separator(session.cells().0.generation(), separator_in(&separator)))
}

pub(super) fn set_rule(session: &mut Session, text: String) -> Result {
    let rule = match text.as_str() {
        "" => Rule::default(),
        _ => Rule::parse_on(&text, Topology::UNBOUNDED, &session.tables())?,
    };
    let (contents, progress) = session.contents();
    contents.set_rule(&rule, progress)
}

pub(super) fn rule(session: &mut Session) -> Result<String> {
    Ok(session.cells().0.rule().to_string())
}

pub(super) fn states(session: &mut Session) -> Result<i64> {
    Ok(session.cells().0.rule().states().into())
}

pub(super) fn width(session: &mut Session) -> Result<i64> {
    Ok(session.cells().0.rule().topology().size().x)
}

pub(super) fn height(session: &mut Session) -> Result<i64> {
    Ok(session.cells().0.rule().topology().size().y)
}

pub(super) fn grid_type(session: &mut Session) -> Result<&'static str> {
    let rule = session.cells().0.rule();
    let is_von_neumann = match rule.family() {
        Family::Table(table) => table.lookup.inputs().len() == 5,
        _ => rule.local().is_some_and(|local| local.neighbourhood() == Neighbourhood::VonNeumann),
    };
    Ok(match rule.lattice() {
        Lattice::Triangular { .. } => "Triangular",
        Lattice::Hexagonal => "Hexagonal",
        Lattice::Square if is_von_neumann => "von Neumann",
        Lattice::Square => "Square",
    })
}

pub(super) fn set_algorithm(session: &mut Session, name: String) -> Result {
    let Some(algorithm) = Algorithm::named(&name) else {
        return fail(format!("Golly has no algorithm named {name:?}"));
    };
    session.layers.contents().set_algorithm(algorithm);
    Ok(())
}

pub(super) fn algorithm(session: &mut Session, index: Option<i64>) -> Result<&'static str> {
    let Some(index) = index else { return Ok(session.layers.contents().algorithm.name()) };
    match usize::try_from(index).ok().and_then(|index| Algorithm::ALL.get(index)) {
        Some(algorithm) => Ok(algorithm.name()),
        None => fail(format!("there is no algorithm {index}")),
    }
}

pub(super) fn algorithm_count(_: &mut Session) -> Result<i64> {
    Ok(Algorithm::ALL.len() as i64)
}
