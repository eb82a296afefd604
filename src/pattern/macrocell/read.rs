//! Parses the lines of a macrocell file.

use super::node::{BITMAP_LEVEL, Content};
use super::node_list::NodeList;
use crate::cells::PLANE_LEVEL;
use crate::pattern::Result;
use crate::pattern::draft::Draft;
use crate::pattern::lines::Lines;
use crate::pattern::rule_text::{MACROCELL_PREFIX, RuleText, starts};
use crate::pattern::text::split_tag;
use crate::progress::Progress;

pub(in crate::pattern) fn read(lines: &mut Lines, progress: &Progress) -> Result<Draft> {
    let mut draft = Draft::default();
    let mut nodes = NodeList::default();
    let mut table = RuleText::default();
    let mut has_table = false;
    let mut is_timeline = false;
    while let Some(line) = lines.next()? {
        let text = line.text();
        let table_text = text.strip_prefix(MACROCELL_PREFIX);
        if let Some(text) = table_text.filter(|&text| has_table || starts(text)) {
            has_table = true;
            table.push(text, &line)?;
        } else if text.starts_with("#FRAME") {
            is_timeline = true;
        } else if text.starts_with('#') {
            match split_tag(&text) {
                (Some('R'), rule) => draft.set_rule(rule, &line)?,
                (Some('G'), generation) => draft.set_generation(generation, &line)?,
                (Some('N'), name) => draft.info_for(&line)?.add_name(name),
                (Some('O'), author) => draft.info_for(&line)?.add_author(author),
                (_, comment) => draft.info_for(&line)?.add_plain_comment(comment),
            }
        } else if text.starts_with("[[") {
            draft.info_for(&line)?.add_comment(&text);
        } else if !text.is_empty() && !text.starts_with('[') {
            parse_node(&text)
                .and_then(|(level, content)| nodes.add(level, content))
                .map_err(|message| line.error(message))?;
        }
    }
    if is_timeline {
        draft.warnings.push("this is a timeline, of which only the last frame was read".into());
    } else if nodes.has_unused_nodes() {
        let warning = "some of its nodes are no part of the last, so it may have been cut short";
        draft.warnings.push(warning.into());
    }
    draft.tables.extend(table.finish());
    draft.cells = nodes.to_quadtree(progress)?.into();
    Ok(draft)
}

/// Parses a line into a node's level and content.
fn parse_node(text: &str) -> Result<(u32, Content), String> {
    if text.starts_with(['.', '*', '$']) {
        return Ok((BITMAP_LEVEL, Content::Bitmap(parse_bitmap(text)?)));
    }
    let numbers: Result<Vec<u32>, _> = text.split_whitespace().take(6).map(str::parse).collect();
    let Ok(&[level @ 1..=u32::MAX, nw, ne, sw, se]) = numbers.as_deref() else {
        return Err("expected a level and four nodes, or a leaf drawn in . * and $".into());
    };
    let quarters = [nw, ne, sw, se];
    match level {
        1 if quarters.iter().any(|&state| state > 255) => Err("a cell's state is above 255".into()),
        1 => Ok((level, Content::States(quarters.map(|state| state as u8)))),
        ..=PLANE_LEVEL => Ok((level, Content::Quarters(quarters))),
        _ => Err(format!(
            "a square of side 2^{level} reaches past the coordinates, which end at ±2^61"
        )),
    }
}

fn parse_bitmap(text: &str) -> Result<[u8; 8], String> {
    let mut rows = [0; 8];
    for (y, row) in text.split('$').enumerate() {
        for (x, c) in row.chars().enumerate() {
            match c {
                '.' => {}
                '*' if x < 8 && y < 8 => rows[y] |= 1 << x,
                _ => return Err("a leaf is at most 8×8 cells, drawn in . * and $".into()),
            }
        }
    }
    Ok(rows)
}
