//! Splits a `.rule` file into sections, and reads its transitions, names, colours and icons.

use std::fmt::Write;
use std::io::{self, Read};
use std::sync::Arc;

use super::{Lookup, Matcher, compile, table_section, tree_section};
use crate::encoding::decode;
use crate::rule::icons::{Icons, is_icon_data, parse_icons};
use crate::rule::legend::{DEAD_COLOUR, Legend, Rgb};
use crate::rule::parsing::{ParseError, Parsed};

/// The size of the largest `.rule` file, in bytes.
pub(crate) const MAX_RULE_TEXT: usize = 16 << 20;

#[derive(Clone, Debug)]
pub(crate) struct RuleFile {
    pub name: String,
    /// The path that the file was read from, for messages. `None` if it is in a pattern's text.
    pub(super) origin: Option<String>,
    /// The line number, for messages, of the first line of `text`.
    first_line: u64,
    /// The file's text, with LF for every line ending and a space for every other blank.
    text: String,
}

/// The lines between one heading and the next.
struct Section<'a> {
    heading: &'a str,
    heading_line: u64,
    lines: Vec<&'a str>,
}

impl<'a> Section<'a> {
    /// The lines that are not blank once comments are removed, each with its line number.
    fn statements(&self) -> impl Iterator<Item = (u64, &'a str)> {
        let bare = self.lines.iter().map(|line| line.split('#').next().unwrap_or(line).trim());
        (self.heading_line + 1..).zip(bare).filter(|(_, line)| !line.is_empty())
    }
}

impl RuleFile {
    /// The name after `@RULE`, if `line` is the heading that starts a rule.
    pub fn name_in(line: &str) -> Option<&str> {
        let mut words = line.split_whitespace();
        (words.next() == Some("@RULE")).then(|| words.next().unwrap_or(""))
    }

    /// A rule that is part of another file. `text` starts with its `@RULE`, on line `first_line`.
    pub fn within_text(first_line: u64, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let text = text.replace(|c: char| c != '\n' && (c.is_whitespace() || c.is_control()), " ");
        let name = text.lines().find_map(Self::name_in).unwrap_or("").to_owned();
        Self { name, origin: None, first_line, text }
    }

    /// Reads a whole file. As in Golly, the rule gets the file's `name`, not the name inside it.
    pub fn read(name: &str, origin: String, input: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        if input.take(MAX_RULE_TEXT as u64 + 1).read_to_end(&mut bytes)? > MAX_RULE_TEXT {
            return Err(io::Error::other(format!("it is over {} MiB", MAX_RULE_TEXT >> 20)));
        }
        let file = Self::within_text(1, &decode(&bytes));
        Ok(Self { name: name.into(), origin: Some(origin), ..file })
    }

    /// The first section with one of these `headings`.
    fn section(&self, headings: &[&str]) -> Option<Section<'_>> {
        let mut lines = (self.first_line..).zip(self.text.lines());
        let (heading_line, heading) = lines.find_map(|(number, line)| {
            let mut words = line.split_whitespace();
            let word = words.next().filter(|word| headings.contains(word))?;
            // A description may well have a line that starts "@TABLE is".
            let is_alone = words.next().is_none_or(|next| next.starts_with('#'));
            (is_alone || word == "@RULE").then_some((number, word))
        })?;
        let lines = lines.map(|(_, line)| line).take_while(|line| !line.trim().starts_with('@'));
        Some(Section { heading, heading_line, lines: lines.collect() })
    }

    fn transitions(&self) -> Option<Section<'_>> {
        self.section(&["@TABLE", "@TREE"])
    }

    /// Compiles the file's transitions. Returns `None` if it has only names, colours or icons.
    pub(super) fn lookup(&self) -> Option<Parsed<Lookup>> {
        let section = self.transitions()?;
        let lookup = match section.heading {
            "@TABLE" => table_section::parse(section.statements()).map(|table| {
                compile::compile(&table)
                    .map_or_else(|_| Lookup::Matcher(Matcher::new(table).into()), Lookup::Tree)
            }),
            _ => tree_section::parse(section.statements()).map(Lookup::Tree),
        };
        let lookup = lookup.and_then(|lookup| match lookup.next(|_| 0) {
            0 => Ok(lookup),
            state => Err(format!("empty space must stay empty, and turns to state {state}").into()),
        });
        Some(lookup.map_err(|ParseError { line, reason }| {
            self.at_line(line.unwrap_or(section.heading_line), &reason)
        }))
    }

    fn at_line(&self, line: u64, reason: &str) -> String {
        let origin = self.origin.as_ref().map_or(String::new(), |file| format!("{file}, "));
        format!("{origin}line {line}: {reason}")
    }

    /// Reads the icons, if the file has any.
    pub(super) fn icons(&self) -> Option<Parsed<Arc<Icons>>> {
        let section = self.section(&["@ICONS"])?;
        let lines = Vec::from_iter((section.heading_line + 1..).zip(section.lines));
        parse_icons(&lines).map_err(|(line, reason)| self.at_line(line, &reason)).transpose()
    }

    /// Reads the states' names and colours. As in Golly, lines that make no sense are skipped.
    pub(super) fn legend(&self, states: u16) -> Legend {
        let states = usize::from(states);
        Legend {
            names: self.section(&["@NAMES"]).map_or(Vec::new(), |lines| names(&lines, states)),
            colours: self.section(&["@COLORS"]).map_or(Vec::new(), |lines| colours(&lines, states)),
        }
    }

    /// The text of a self-contained file: the description, transitions and `legend`, and the icons
    /// of the file `icons_from`.
    pub(super) fn standalone(&self, legend: &Legend, icons_from: Option<&Self>) -> String {
        let mut text = format!("@RULE {}\n", self.name);
        let about = self.section(&["@RULE"]).map_or(Vec::new(), |section| section.lines);
        about.iter().for_each(|line| _ = writeln!(text, "{}", line.trim_end()));
        if let Some(Section { heading, lines, .. }) = self.transitions() {
            _ = writeln!(text, "{heading}");
            lines.iter().for_each(|line| _ = writeln!(text, "{}", line.trim_end()));
        }
        for (state, name) in legend.names.iter().enumerate() {
            _ = writeln!(text, "{}{state} {name}", if state == 0 { "@NAMES\n" } else { "" });
        }
        for (state, [red, green, blue]) in legend.colours.iter().enumerate() {
            let heading = if state == 0 { "@COLORS\n" } else { "" };
            _ = writeln!(text, "{heading}{state} {red} {green} {blue}");
        }
        if let Some(section) = icons_from.and_then(|file| file.section(&["@ICONS"])) {
            let data = section.lines.into_iter().filter(|line| is_icon_data(line));
            ["@ICONS"]
                .into_iter()
                .chain(data)
                .for_each(|line| _ = writeln!(text, "{}", line.trim()));
        }
        text
    }
}

fn names(section: &Section, states: usize) -> Vec<String> {
    const LONGEST: usize = 80;
    let mut names = vec![String::new(); states];
    for (state, name) in section.lines.iter().filter_map(|line| line.trim().split_once(' ')) {
        if let Some(place) = state.parse().ok().and_then(|state: usize| names.get_mut(state)) {
            *place = name.trim().chars().take(LONGEST).collect::<String>().trim_end().into();
        }
    }
    names
}

fn colours(section: &Section, states: usize) -> Vec<Rgb> {
    let gradient = |from: Rgb, to: Rgb| {
        let last = (states as i32 - 2).max(1);
        (0..states as i32 - 1).map(move |step| -> Rgb {
            std::array::from_fn(|n| {
                (i32::from(from[n]) + (i32::from(to[n]) - i32::from(from[n])) * step / last) as u8
            })
        })
    };
    // Golly's default is a gradient from red to yellow.
    let mut colours: Vec<Rgb> =
        [DEAD_COLOUR].into_iter().chain(gradient([255, 0, 0], [255, 255, 0])).collect();
    for (_, line) in section.statements() {
        let words = line.split([' ', ',']).filter(|word| !word.is_empty());
        match words.map_while(|word| word.parse::<u8>().ok()).collect::<Vec<_>>()[..] {
            [r, g, b, red, green, blue, ..] => {
                colours.splice(1.., gradient([r, g, b], [red, green, blue]));
            }
            [state, red, green, blue, ..] if usize::from(state) < states => {
                colours[usize::from(state)] = [red, green, blue];
            }
            _ => {}
        }
    }
    colours
}
