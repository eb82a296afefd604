//! Run-length encoded files, with Golly's extensions for position, generation and states.

use std::io::{self, Write};

use super::draft::{Draft, Placement, parse_point};
use super::label_origin::{BOX_MARKER, label_origin};
use super::lines::{Lines, TextLine};
use super::runs::{LETTERS, RunDecoder};
use super::text::{is_blank, is_rle_header, split_tag};
use super::{Pattern, Result, rule_text};
use crate::cells::Cells;
use crate::geometry::{Point, Rect};
use crate::progress::Progress;
use crate::rule::{Rule, TableSources, Topology, is_table_name};

/// The first letter of the two-letter states 25 to 48. Each later letter adds another 24.
const FIRST_PREFIX: u8 = b'p';
const LINE_WIDTH: usize = 70;

/// Whether a line with no header above it is RLE rather than prose.
pub(super) fn is_body(text: &str) -> bool {
    let body = text.split('!').next().unwrap_or(text);
    let plain = |c: char| c.is_ascii_digit() || "bo.A$".contains(c);
    let lettered = |c: char| plain(c) || c.is_ascii_alphabetic();
    let is_plain = body.chars().all(|c| plain(c) || is_blank(c)) && body.contains(['b', 'o', 'A']);
    is_plain || (body.contains('$') && body.chars().all(lettered))
}

pub(super) fn read(lines: &mut Lines, progress: &Progress) -> Result<Draft> {
    let mut draft = Draft::placed(Placement::Floating(None));
    let mut position = None;
    let mut decoder = RunDecoder::new(FIRST_PREFIX);
    let mut line = TextLine::default();
    let mut last_line = TextLine::default();
    let mut in_body = false;
    let mut mid_line = false;
    let mut comment_rule = None;
    while lines.next_piece(&mut line)? {
        // Nearly every line is plain cells, which need no decoding as text.
        let plain =
            line.bytes.is_ascii() && memchr::memchr3(b'#', b'=', b'@', &line.bytes).is_none();
        let mut text = if plain { String::new() } else { line.text() };
        let starts_line = !std::mem::replace(&mut mid_line, line.is_cut);
        if starts_line && text.starts_with('#') {
            match split_tag(&text) {
                (Some('r'), rule) => comment_rule = Some((rule.to_owned(), line.clone())),
                _ => read_comment(&mut draft, &mut position, &text, &line)?,
            }
            continue;
        } else if starts_line && rule_text::starts(&text) {
            draft.tables.extend(rule_text::read(&line, lines)?);
            continue;
        } else if starts_line && is_rle_header(&text) {
            if in_body {
                return Err(line.error("a second header, before the first pattern's closing !"));
            }
            text = read_header(&mut draft, &text, &line)?.to_owned();
        }
        let spaced = text.replace(is_blank, " ");
        let cells = if plain { &line.bytes } else { spaced.as_bytes() };
        in_body |= !cells.trim_ascii().is_empty();
        last_line.number = line.number;
        if let Some(rest) = decoder.feed(cells, &line)? {
            lines.put_back(vec![TextLine { bytes: rest.to_vec(), ..last_line.clone() }]);
            read_trailer(&mut draft, lines)?;
            break;
        }
    }
    // The header's rule overrides a #r line, whichever comes first.
    if let Some((rule, line)) = comment_rule.filter(|_| !draft.names_a_rule()) {
        draft.set_rule(&rule, &line)?;
    }
    let mut draft = draft.with_cells(decoder.finish(&last_line)?, progress)?;
    if let Placement::Floating(Some(size)) = draft.placement {
        draft.header_rect = Some(Rect::new(position.unwrap_or_default(), size));
    }
    if let Some(position) = position {
        draft.cells.translate(position);
        draft.placement = Placement::Fixed;
    }
    Ok(draft)
}

fn read_comment(
    draft: &mut Draft,
    position: &mut Option<Point>,
    text: &str,
    line: &TextLine,
) -> Result<()> {
    draft.info_for(line)?;
    if let Some(fields) = text.strip_prefix("#CXRLE") {
        draft.starts_as_early_release = line.number == 1 && !fields.contains(BOX_MARKER);
        let fields = fields.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        let fields = fields.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        for (key, value) in fields.split_whitespace().filter_map(|field| field.split_once('=')) {
            match key {
                "Pos" => *position = Some(parse_point(value, line)?),
                "Gen" => draft.set_generation(value, line)?,
                _ => {}
            }
        }
        return Ok(());
    }
    draft.info.add_tagged(text);
    Ok(())
}

/// Reads the size and the rule. Returns any cells that follow the rule on the same line, as they do
/// when a chat program has joined the lines.
fn read_header<'a>(draft: &mut Draft, text: &'a str, line: &TextLine) -> Result<&'a str> {
    let rule_at = text.to_ascii_lowercase().find("rule").unwrap_or(text.len());
    let (sizes, rule) = text.split_at(rule_at);
    let mut numbers = sizes.split('=').skip(1).map(|field| {
        let digits = field.trim_start().split(|c: char| !c.is_ascii_digit()).next();
        digits.and_then(|digits| digits.parse().ok()).unwrap_or(0)
    });
    if sizes.contains(['$', '!']) {
        return Err(line.error("the cells must start on a new line, below the header"));
    }
    let size = Point::new(numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
    draft.placement = Placement::Floating(Some(size));
    let rule = rule.get(4..).unwrap_or("").trim_matches(|c| is_blank(c) || c == '=' || c == ',');
    if rule.is_empty() {
        return Ok("");
    }
    // A rule's name may contain spaces, but a rule may also be followed by unrelated words.
    let (first_word, rest) = rule.split_once(char::is_whitespace).unwrap_or((rule, ""));
    let has_cells = rest.contains(['$', '!']) && is_body(&rest.replace(is_blank, ""));
    // The first word of an unknown name, such as "Life without Gliders", may be a different rule.
    // So the first word is used alone only if something shows that the rule ends there.
    let may_end_here = has_cells
        || rest.starts_with(['(', '#'])
        || first_word.contains(|c: char| c.is_ascii_digit() || "/,".contains(c));
    let first_word = first_word.trim_end_matches(',');
    let is_known =
        |text| Rule::parse_on(text, Topology::UNBOUNDED, &TableSources::default()).is_ok();
    let may_be_table = first_word.split(':').next().is_some_and(is_table_name)
        && first_word.starts_with(char::is_alphabetic)
        && (has_cells || rest.starts_with(['(', '#']));
    let use_whole = !may_end_here || is_known(rule) || !(is_known(first_word) || may_be_table);
    draft.set_rule(if use_whole { rule } else { first_word }, line)?;
    Ok(if has_cells && !use_whole { rest } else { "" })
}

/// Reads the text after the `!` as comments and rule tables. One blank line is kept between
/// paragraphs.
fn read_trailer(draft: &mut Draft, lines: &mut Lines) -> Result<()> {
    let mut has_another_pattern = false;
    let mut has_text = false;
    let mut after_blank = false;
    while let Some(line) = lines.next()? {
        let text = line.text();
        if rule_text::starts(&text) {
            draft.tables.extend(rule_text::read(&line, lines)?);
            continue;
        }
        has_another_pattern |= is_rle_header(&text);
        let info = draft.info_for(&line)?;
        if !text.is_empty() {
            if has_text && after_blank {
                info.add_comment("");
            }
            info.add_comment(if text.starts_with('#') { split_tag(&text).1 } else { &text });
            has_text = true;
        }
        after_blank = text.is_empty();
    }
    if has_another_pattern {
        draft.warnings.push("only the first pattern was read; the rest is kept as comments".into());
    }
    Ok(())
}

pub(super) fn write(pattern: &Pattern, cells: &Cells, out: &mut impl Write) -> io::Result<()> {
    let Pattern { rule, generation, info, .. } = pattern;
    let bounds = cells.bounds().unwrap_or(Rect::EMPTY);
    // Golly honours this line only if it is the first.
    write!(out, "#CXRLE Pos={},{}", bounds.x, bounds.y)?;
    if *generation > 0 {
        write!(out, " Gen={generation}")?;
    }
    let origin = label_origin(bounds, rule.topology());
    if origin != Point::ZERO && !info.labels().is_empty() {
        write!(out, " {BOX_MARKER}")?;
    }
    writeln!(out)?;
    info.with_labels_moved(-origin).tagged_lines().try_for_each(|line| writeln!(out, "{line}"))?;
    write_rect(cells, bounds, rule, out)?;
    rule_text::write(rule, "", out)
}

/// The header and the cells of `rect`, empty margins and all, as Golly puts them on the clipboard.
pub(crate) fn rle_of_rect(cells: &Cells, rect: Rect, rule: &Rule) -> String {
    let mut text = Vec::new();
    write_rect(cells, rect, rule, &mut text).expect("memory can be written to");
    String::from_utf8_lossy(&text).into_owned()
}

/// Writes the header and the cells, which must all lie within `bounds`.
fn write_rect(cells: &Cells, bounds: Rect, rule: &Rule, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "x = {}, y = {}, rule = {rule}", bounds.width, bounds.height)?;
    let mut encoder = RunEncoder { out, line: Vec::new() };
    let two_states = rule.states() == 2;
    let mut cursor = bounds.min();
    cells.try_for_each_run(|run| {
        if run.start.y > cursor.y {
            encoder.token(run.start.y - cursor.y, b"$")?;
            cursor = Point::new(bounds.x, run.start.y);
        }
        encoder.token(run.start.x - cursor.x, if two_states { b"b" } else { b"." })?;
        cursor.x = run.start.x + run.length;
        let letter = b'A' + (run.state - 1) % LETTERS;
        match (run.state - 1) / LETTERS {
            _ if two_states => encoder.token(run.length, b"o"),
            0 => encoder.token(run.length, &[letter]),
            prefix => encoder.token(run.length, &[FIRST_PREFIX + prefix - 1, letter]),
        }
    })?;
    encoder.token(1, b"!")?;
    encoder.line.push(b'\n');
    encoder.out.write_all(&encoder.line)
}

/// Writes counted symbols, breaking lines between tokens and never inside one.
struct RunEncoder<W> {
    out: W,
    line: Vec<u8>,
}

impl<W: Write> RunEncoder<W> {
    fn token(&mut self, count: i64, symbol: &[u8]) -> io::Result<()> {
        let start = self.line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..=9 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        self.line.extend_from_slice(symbol);
        if self.line.len() > LINE_WIDTH {
            self.out.write_all(&self.line[..start])?;
            self.out.write_all(b"\n")?;
            self.line.drain(..start);
        }
        Ok(())
    }
}
