//! Apgcodes, Catagolue's names for objects, such as `xq4_153`.
//!
//! The prefix gives the kind of object. After the `_` come its cells, in strips of five rows with
//! one base-32 digit for each column. `w`, `x` and `y` skip blank columns, and `z` ends a strip.

use super::Result;
use super::builder::RegionBuilder;
use super::draft::{Draft, Placement};
use super::lines::Lines;
use crate::cells::Cells;
use crate::geometry::Point;
use crate::progress::Progress;

const STRIP_ROWS: i64 = 5;

/// Splits `text`, which may be the URL of an object's page, into the apgcode and the optional rule.
fn split_code_and_rule(text: &str) -> (&str, Option<&str>) {
    let page = text.split_once("/object/").filter(|(site, _)| !site.contains(' '));
    let mut parts = page.map_or(text, |(_, path)| path).split(['/', '?']);
    (parts.next().unwrap_or(text), parts.next().filter(|rule| !rule.is_empty()))
}

pub(crate) fn is_apgcode(text: &str) -> bool {
    let (code, _) = split_code_and_rule(text);
    let Some((kind, _)) = code.split_once('_') else { return false };
    let number = ["xs", "xp", "xq"].iter().find_map(|prefix| kind.strip_prefix(prefix));
    number.is_some_and(|number| number.parse::<u64>().is_ok())
}

pub(super) fn read(lines: &mut Lines, progress: &Progress) -> Result<Draft> {
    let mut draft = Draft::placed(Placement::Floating(None));
    let mut cells = RegionBuilder::default();
    let mut has_code = false;
    while let Some(line) = lines.next()? {
        let text = line.text();
        if text.is_empty() {
            continue;
        } else if text.starts_with('#') {
            draft.info_for(&line)?.add_tagged(&text);
            continue;
        } else if std::mem::replace(&mut has_code, true) {
            return Err(line.error("expected nothing more after the apgcode"));
        }
        let (name, rule) = split_code_and_rule(&text);
        if let Some(rule) = rule {
            draft.set_rule(rule, &line)?;
        }
        let code = name.split_once('_').map_or("", |(_, code)| code);
        decode(code, &mut cells).map_err(|message| line.error(message))?;
        if draft.info.name().is_none() {
            draft.info.add_name(name);
        }
    }
    draft.with_cells(cells, progress)
}

fn decode(code: &str, cells: &mut RegionBuilder) -> Result<(), String> {
    if code.is_empty() {
        return Err("the apgcode has no cells after its _".into());
    }
    let mut digits = code.chars().map(|c| {
        let digit = c.to_digit(36).filter(|_| !c.is_ascii_uppercase()).map(i64::from);
        digit.map(|digit| (c, digit)).ok_or(format!("{c:?} cannot stand in an apgcode"))
    });
    let mut cursor = Point::ZERO;
    while let Some(digit) = digits.next() {
        match digit? {
            ('w', _) => cursor.x += 2,
            ('x', _) => cursor.x += 3,
            ('y', _) => {
                let (_, extra) = digits.next().ok_or("the apgcode ends after a y")??;
                cursor.x += 4 + extra;
            }
            ('z', _) => cursor = Point::new(0, cursor.y + STRIP_ROWS),
            (_, column) => {
                for row in (0..STRIP_ROWS).filter(|row| column >> row & 1 == 1) {
                    cells.push_cell(cursor + Point::Y * row)?;
                }
                cursor.x += 1;
            }
        }
    }
    Ok(())
}

/// Encodes `cells` as the part of an apgcode after the `_`. Their bounds must start at (0, 0).
pub(crate) fn apgcode_of(cells: &Cells) -> String {
    let digit = |value: i64| char::from_digit(value as u32, 36).expect("the value is below 36");
    let size = cells.bounds().map_or(Point::ZERO, |bounds| bounds.end());
    let strip = |top: i64| {
        let mut code = String::new();
        let mut blanks = 0;
        for x in 0..size.x {
            let bit = |row| i64::from(cells.get(Point::new(x, top + row)) != 0) << row;
            let column: i64 = (0..STRIP_ROWS).map(bit).sum();
            if column == 0 {
                blanks += 1;
                continue;
            }
            while blanks >= 4 {
                let run = blanks.min(39);
                code.extend(['y', digit(run - 4)]);
                blanks -= run;
            }
            code += ["", "0", "w", "x"][std::mem::take(&mut blanks) as usize];
            code.push(digit(column));
        }
        code
    };
    (0..size.y).step_by(STRIP_ROWS as usize).map(strip).collect::<Vec<_>>().join("z")
}
