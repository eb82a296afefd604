//! Golly's options and named colours. Most mean nothing here, and are only kept to be read back.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::error::{Result, fail};

const OFF_AT_FIRST: &[&str] = &[
    "autofit",
    "fullscreen",
    "hyperspeed",
    "showallstates",
    "showexact",
    "showhashinfo",
    "showicons",
    "showlayerbar",
    "showoverlay",
    "showscripts",
    "showtimeline",
    "smartscale",
    "stacklayers",
    "swapcolors",
    "switchlayers",
    "syncviews",
    "tilelayers",
];

const ON_AT_FIRST: &[&str] = &[
    "restoreview",
    "savexrle",
    "showboldlines",
    "showcellborders",
    "showeditbar",
    "showfiles",
    "showgrid",
    "showpatterns",
    "showpopulation",
    "showprogress",
    "showscrollbars",
    "showstatusbar",
    "showtoolbar",
    "synccursors",
];

/// An option's first value, and the range that its values are kept to.
fn definition(name: &str) -> Result<(i64, RangeInclusive<i64>)> {
    Ok(match name {
        "boldspacing" => (10, 2..=1000),
        "drawingstate" => (1, 0..=255),
        "maxdelay" => (2000, 0..=5000),
        "mindelay" => (250, 0..=5000),
        "opacity" => (50, 1..=100),
        "showbuttons" => (1, 0..=4),
        _ if OFF_AT_FIRST.contains(&name) => (0, 0..=1),
        _ if ON_AT_FIRST.contains(&name) => (1, 0..=1),
        _ => return fail(format!("there is no option named {name:?}")),
    })
}

#[derive(Default)]
pub(super) struct Options {
    /// The options that have been given a value.
    pub values: BTreeMap<String, i64>,
    /// The colours of parts of Golly's window that have been set, by name.
    pub colours: BTreeMap<String, [u8; 3]>,
}

impl Options {
    pub fn get(&self, name: &str) -> Result<i64> {
        Ok(self.values.get(name).copied().unwrap_or(definition(name)?.0))
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.get(name) == Ok(1)
    }

    pub fn set(&mut self, name: &str, value: i64) -> Result {
        let (_, range) = definition(name)?;
        self.values.insert(name.into(), value.clamp(*range.start(), *range.end()));
        Ok(())
    }
}
