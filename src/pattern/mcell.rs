//! Reads the `.mcl` files of Mirek Wójtowicz's MCell.

use super::draft::Draft;
use super::lines::{Lines, TextLine};
use super::runs::RunDecoder;
use super::text::is_blank;
use super::{PatternError, Result};
use crate::geometry::Point;
use crate::progress::Progress;
use crate::rule::{Surface, Topology};

/// The games (rule families) that are read. The others' rule strings would be misread as ours.
const GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];

/// The rule string of Life in MCell's game "Rules table".
const LIFE: &str = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";
/// The start of HistoricalLife's rule string in the same game, which covers three states.
const HISTORICAL_LIFE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

pub(super) fn read(lines: &mut Lines, progress: &Progress) -> Result<Draft> {
    let mut draft = Draft::default();
    let mut decoder = RunDecoder::new(b'a');
    let mut board = (0, 0);
    let mut surface = Surface::Plane;
    let mut rule = None;
    let mut game = None;
    let mut is_known_table = false;
    let mut has_mcell_marks = false;
    let mut last_line = TextLine::default();
    while let Some(line) = lines.next()? {
        let text = line.text();
        let (key, value) = text.split_once(char::is_whitespace).unwrap_or((&text, ""));
        match key {
            "#L" => _ = decoder.feed(value.replace(is_blank, " ").as_bytes(), &line)?,
            "#D" => draft.info_for(&line)?.add_plain_comment(value),
            "#GAME" => game = Some((value.trim().replace(is_blank, " "), line.clone())),
            "#RULE" if rule.is_some() => {}
            "#RULE" => {
                let table = value.replace(is_blank, "");
                let known = match table.strip_prefix(HISTORICAL_LIFE) {
                    Some(more_states) => {
                        has_mcell_marks = !more_states.is_empty();
                        Some("LifeHistory")
                    }
                    None => (table.trim_end_matches([',', '0']) == LIFE).then_some("Life"),
                };
                is_known_table = known.is_some();
                rule = Some((known.unwrap_or(value).to_owned(), line.clone()));
            }
            "#GOLLY" => {
                rule = Some((value.to_owned(), line.clone()));
                game = None;
                has_mcell_marks = false;
            }
            "#WRAP" => surface = if value.trim() == "0" { Surface::Plane } else { Surface::TORUS },
            "#BOARD" => {
                let side = |text: &str| text.trim().parse::<u32>().ok();
                let size = value.split_once(['x', 'X']).and_then(|(w, h)| side(w).zip(side(h)));
                board = size.ok_or_else(|| line.error("expected a board size such as 100x100"))?;
            }
            _ if key.is_empty() || key.starts_with('#') => {}
            _ => return Err(line.error("every line of an MCell file starts with #")),
        }
        last_line = line;
    }
    if let Some((game, line)) = game
        && !is_known_table
        && !GAMES.iter().any(|known| known.eq_ignore_ascii_case(&game))
    {
        return Err(line.error(format!("MCell's game {game:?} is not supported")));
    }
    let cells = decoder.finish(&last_line)?;
    let (width, height) = board;
    let grid = Topology::new(surface, width, height).map_err(PatternError::new)?;
    let (rule, line) = rule.unwrap_or(("Life".into(), last_line));
    draft.set_rule_on(&rule, grid, &line)?;
    let mut draft = draft.with_cells(cells, progress)?;
    draft.unknown_states_are_alive = true;
    if has_mcell_marks {
        let mut cells = draft.cells.into_listed(progress)?;
        cells.map_states(history_state);
        draft.cells = cells.into();
    }

    // MCell rounds up when it centres.
    if let Some(bounds) = draft.cells.bounds().filter(|_| grid != Topology::UNBOUNDED) {
        let centring = ((grid.size() + 1 - bounds.size()) / 2).max(Point::ZERO);
        draft.cells.translate(centring - grid.size() / 2);
    }
    Ok(draft)
}

/// LifeHistory's number for a state of HistoricalLife.
fn history_state(state: u8) -> u8 {
    match state {
        3 => 5,
        5 => 3,
        8 => 4,
        _ => state,
    }
}
