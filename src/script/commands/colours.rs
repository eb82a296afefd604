//! Commands on the colours of the states, and of the parts of Golly's window.

use crate::rule::{DEAD_COLOUR, Rule};
use crate::script::error::{Result, fail};
use crate::script::layer::Algorithm;
use crate::script::session::Session;

type Rgb = [u8; 3];

const WHITE: Rgb = [255; 3];
const RED: Rgb = [255, 0, 0];
const YELLOW: Rgb = [255, 255, 0];

/// The colours of all live states, evenly spaced. A single live state gets the first colour.
fn gradient(first: Rgb, last: Rgb, states: u16) -> impl Iterator<Item = Rgb> {
    (0..states - 1).map(move |index| {
        let share = f64::from(index) / f64::from((states - 2).max(1));
        std::array::from_fn(|channel| {
            let [from, to] = [first, last].map(|colour| f64::from(colour[channel]));
            (from + (to - from) * share).round() as u8
        })
    })
}

/// The colours that Golly gives the states of a rule, whatever palette the window has.
fn default_colours(rule: &Rule) -> Vec<Rgb> {
    if let Some(legend) = rule.legend().filter(|legend| !legend.colours.is_empty()) {
        return legend.colours.clone();
    }
    let (first, last) = match Algorithm::default().for_rule(rule) {
        Algorithm::QuickLife | Algorithm::HashLife => (WHITE, WHITE),
        Algorithm::LargerThanLife => (YELLOW, RED),
        _ => (RED, YELLOW),
    };
    [DEAD_COLOUR].into_iter().chain(gradient(first, last, rule.states())).collect()
}

fn colours(session: &mut Session) -> Vec<Rgb> {
    let contents = session.layers.contents();
    contents.colours.clone().unwrap_or_else(|| default_colours(contents.cells.rule()))
}

fn rgb(numbers: &[i64]) -> Result<Rgb> {
    let channels: Option<Vec<u8>> =
        numbers.iter().map(|&number| u8::try_from(number).ok()).collect();
    match channels.and_then(|channels| channels.try_into().ok()) {
        Some(colour) => Ok(colour),
        None => fail(format!("{numbers:?} is no colour: each part is from 0 to 255")),
    }
}

pub(super) fn set_of_states(session: &mut Session, numbers: Vec<i64>) -> Result {
    let mut colours = colours(session);
    let contents = session.layers.contents();
    let states = contents.cells.rule().states();
    if numbers.len() == 6 {
        colours.splice(1.., gradient(rgb(&numbers[..3])?, rgb(&numbers[3..])?, states));
    } else if numbers.len().is_multiple_of(4) {
        for entry in numbers.chunks(4) {
            let colour = rgb(&entry[1..])?;
            match entry[0] {
                -1 => colours[1..].fill(colour),
                state => colours[usize::from(contents.cells.check_state(state)?)] = colour,
            }
        }
    } else {
        return fail("the list must have 6 numbers for a gradient, or 4 for each state");
    }
    contents.colours = (!numbers.is_empty()).then_some(colours);
    Ok(())
}

/// Lists the state and its colour, or for state -1 all the states and their colours.
pub(super) fn of_states(session: &mut Session, wanted: i64) -> Result<Vec<i64>> {
    if wanted != -1 {
        session.cells().0.check_state(wanted)?;
    }
    let chosen = (0..).zip(colours(session)).filter(|&(state, _)| wanted == -1 || state == wanted);
    Ok(chosen.flat_map(|(state, [r, g, b])| [state, r.into(), g.into(), b.into()]).collect())
}

/// The state that one of Golly's older names for a colour stands for.
fn state_named(name: &str) -> Option<i64> {
    (name == "deadcells").then_some(0).or(name.starts_with("livecells").then_some(1))
}

pub(super) fn named(session: &mut Session, name: String) -> Result<[i64; 3]> {
    let colour = match (name.as_str(), state_named(&name)) {
        (_, Some(state)) => colours(session)[state as usize],
        _ if session.options.colours.contains_key(&name) => session.options.colours[&name],
        ("border", _) => [128; 3],
        ("paste", _) => RED,
        ("select", _) => [75, 175, 0],
        ("hashing" | "nothashing", _) => WHITE,
        _ if Algorithm::named(&name).is_some() => WHITE,
        _ => return fail(format!("there is no colour named {name:?}")),
    };
    Ok(colour.map(i64::from))
}

pub(super) fn set_named(
    session: &mut Session,
    name: String,
    red: i64,
    green: i64,
    blue: i64,
) -> Result<[i64; 3]> {
    let old = named(session, name.clone())?;
    match state_named(&name) {
        Some(state) => set_of_states(session, vec![state, red, green, blue])?,
        None => _ = session.options.colours.insert(name, rgb(&[red, green, blue])?),
    }
    Ok(old)
}
