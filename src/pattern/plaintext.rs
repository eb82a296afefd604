//! Plaintext `.cells` files: rows of `.` and `O`, with `!` comments. The reader also takes dblife
//! files, in which a repeat count may come before a `.` or an `O`.

use std::io::{self, Read, Write};

use super::builder::RegionBuilder;
use super::draft::{Draft, Placement};
use super::limits::TOO_FAR;
use super::lines::{Lines, TextLine};
use super::text::{is_blank, split_tag, without_gap};
use super::{Pattern, Result};
use crate::cells::{CellRun, Cells};
use crate::geometry::{MAX_COORDINATE, Point, Rect};
use crate::progress::Progress;
use crate::rule::{Rule, Topology};

const ALIVE: [char; 5] = ['O', '*', 'o', 'X', 'x'];

pub(super) fn is_row(text: &str) -> bool {
    text.chars().all(|c| c == '.' || c == ' ' || ALIVE.contains(&c))
}

/// Whether `text` is a row of a dblife file that no other format could have.
pub(super) fn is_counted_row(text: &str) -> bool {
    text.contains('O') && text.chars().all(|c| c == '.' || c == 'O' || c.is_ascii_digit())
}

/// Whether `text` is a line such as `1k1h@!`, which moves dblife's cursor and holds no cells.
pub(super) fn moves_cursor(text: &str) -> bool {
    let is_move = |c: char| c.is_ascii_digit() || "hjkl".contains(c);
    text.strip_suffix("@!").is_some_and(|moves| moves.chars().all(is_move))
}

/// Adds the live cells of a row that starts at `start`. A space is a dead cell.
pub(super) fn read_row(
    cells: &mut RegionBuilder,
    text: &str,
    start: Point,
    line: &TextLine,
) -> Result<()> {
    let mut cursor = start;
    let mut count: Option<i64> = None;
    for c in text.chars().filter(|&c| c != '\u{feff}') {
        if let Some(digit) = c.to_digit(10) {
            count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add(digit.into()));
            continue;
        }
        let run = CellRun { start: cursor, length: count.take().unwrap_or(1).max(1), state: 1 };
        cursor.x = cursor.x.saturating_add(run.length);
        if cursor.x - 1 > MAX_COORDINATE {
            return Err(line.error(TOO_FAR));
        } else if ALIVE.contains(&c) {
            cells.push(run).map_err(|message| line.error(message))?;
        } else if c != '.' && !is_blank(c) {
            return Err(line.error(format!("{c:?} is not a cell: use . for dead and O for alive")));
        }
    }
    match count {
        Some(_) => Err(line.error("the row ends with a count, so the file may be cut short")),
        None => Ok(()),
    }
}

pub(super) fn read(lines: &mut Lines, progress: &Progress) -> Result<Draft> {
    let mut draft = Draft::placed(Placement::Floating(None));
    let mut cells = RegionBuilder::default();
    let mut y = 0;
    while let Some(line) = lines.next()? {
        let text = line.text();
        if let Some(comment) = text.strip_prefix('!') {
            let comment = without_gap(comment);
            // Other programs' comments may start with "Rule:" too, so the rule is only a guess.
            let rule = comment.strip_prefix("Rule:");
            let is_rule = rule.is_some_and(|rule| draft.suggest_rule(rule.trim(), &line));
            if !is_rule {
                draft.info_for(&line)?.add_plain_comment(comment);
            }
        } else if text.starts_with('#') {
            let (_, comment) = split_tag(&text);
            draft.info_for(&line)?.add_plain_comment(comment);
        } else {
            if !moves_cursor(&text) {
                read_row(&mut cells, &line.raw_text(), Point::new(0, y), &line)?;
            }
            y += 1;
        }
    }
    draft.with_cells(cells, progress)
}

pub(super) fn write(pattern: &Pattern, cells: &Cells, out: &mut impl Write) -> io::Result<()> {
    // The cells will be read from (0, 0) on the plane, and centred on a bounded grid.
    let shift = cells.bounds().map_or(Point::ZERO, |bounds| match pattern.rule.topology() {
        Topology::UNBOUNDED => -bounds.min(),
        _ => Rect::centred(bounds.size()).min() - bounds.min(),
    });
    let mut comments: Vec<String> =
        pattern.info.with_labels_moved(shift).plain_comments().collect();
    // The first line must be a comment, or Golly may take the file for another format.
    if pattern.rule != Rule::default() || comments.is_empty() {
        comments.push(format!("Rule: {}", pattern.rule));
    }
    for comment in comments {
        // The reader drops one leading space, so a comment that starts with one gets another.
        writeln!(out, "!{}{comment}", if comment.starts_with([' ', '\u{a0}']) { " " } else { "" })?;
    }
    let Some(bounds) = cells.bounds() else { return Ok(()) };
    let mut cursor = bounds.min();
    cells.try_for_each_run(|run| {
        while cursor.y < run.start.y {
            out.write_all(if cursor.x == bounds.x { b".\n" } else { b"\n" })?;
            cursor = Point::new(bounds.x, cursor.y + 1);
        }
        for (symbol, count) in [(b'.', run.start.x - cursor.x), (b'O', run.length)] {
            io::copy(&mut io::repeat(symbol).take(count as u64), out)?;
        }
        cursor.x = run.start.x + run.length;
        io::Result::Ok(())
    })?;
    writeln!(out)
}
