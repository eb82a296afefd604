//! Recognises the families of rules that lifescope does not run, so that an error can name them.

/// The unsupported family that `text` belongs to, if any. `is_rule` tells whether a text parses.
pub(super) fn family_of(text: &str, is_rule: impl Fn(&str) -> bool) -> Option<&'static str> {
    let lower = text.to_ascii_lowercase();
    let starts_list = |prefix| {
        lower.strip_prefix(prefix).is_some_and(|rest| {
            rest.starts_with(|c: char| c.is_ascii_digit()) && rest.contains([',', ';'])
        })
    };
    let is_variant =
        |suffix: &str| lower.ends_with(suffix) && is_rule(&text[..text.len() - suffix.len()]);
    // Triangles have twelve neighbours, of which the last three counts are x, y and z.
    let is_triangular = ["l", "le", "lv", "li", "lo"]
        .iter()
        .filter_map(|suffix| lower.strip_suffix(suffix))
        .any(|counts| {
            counts.contains(['/', 's'])
                && counts.contains(|c: char| c.is_ascii_digit())
                && counts.chars().all(|c| c.is_ascii_digit() || "bsgcxyz/".contains(c))
        });
    Some(match () {
        () if text.contains('|') => "alternating",
        () if starts_list("m") || starts_list("ms,d") => "Margolus",
        () if lower.starts_with("2pca4") => "partitioned",
        () if lower.starts_with("3d") => "three-dimensional",
        () if is_triangular => "triangular Life-like",
        () if is_variant("investigator") => "Investigator",
        () => return None,
    })
}
