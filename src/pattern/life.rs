//! Life 1.05 (blocks of rows in `.` and `*`) and Life 1.06 (a list of coordinates).

use std::io::{self, Write};

use super::builder::RegionBuilder;
use super::draft::{Draft, parse_point};
use super::lines::Lines;
use super::text::{is_blank, split_tag};
use super::{Pattern, Result, plaintext};
use crate::cells::Cells;
use crate::geometry::Point;
use crate::progress::Progress;
use crate::rule::Rule;

pub(super) fn is_coordinates(text: &str) -> bool {
    let mut words = text.split_whitespace();
    words.clone().count() == 2 && words.all(|word| word.parse::<i64>().is_ok())
}

/// Reads either version. Like Golly, it goes by each line's content and ignores the version line.
pub(super) fn read(lines: &mut Lines, progress: &Progress) -> Result<Draft> {
    let mut draft = Draft::default();
    let mut cells = RegionBuilder::default();
    let mut cursor = Point::ZERO;
    while let Some(line) = lines.next()? {
        let text = line.text();
        let is_version = text.to_ascii_lowercase().replace(is_blank, " ").starts_with("#life 1.0");
        if text.is_empty() || is_version {
            continue;
        } else if text.starts_with('#') {
            match split_tag(&text) {
                (Some('P'), "") => cursor = Point::ZERO,
                (Some('P'), corner) => cursor = parse_point(corner, &line)?,
                (Some('N'), "") => draft.set_rule("B3/S23", &line)?,
                (Some('N'), name) => draft.info_for(&line)?.add_name(name),
                (Some('R'), rule) => draft.set_rule(rule, &line)?,
                (_, comment) => draft.info_for(&line)?.add_plain_comment(comment),
            }
        } else if text.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+') {
            cells.push_cell(parse_point(&text, &line)?).map_err(|message| line.error(message))?;
        } else {
            plaintext::read_row(&mut cells, &text, cursor, &line)?;
            cursor.y += 1;
        }
    }
    draft.with_cells(cells, progress)
}

/// Writes Life 1.06. The rule and comment lines are those of 1.05, which Golly reads in both.
pub(super) fn write(pattern: &Pattern, cells: &Cells, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    for comment in pattern.info.plain_comments() {
        writeln!(out, "#D {comment}")?;
    }
    if pattern.rule != Rule::default() {
        writeln!(out, "#R {}", pattern.rule)?;
    }
    cells.try_for_each_run(|run| {
        (0..run.length).try_for_each(|x| writeln!(out, "{} {}", run.start.x + x, run.start.y))
    })
}
