//! The words that the Library is searched for.

#[derive(Clone, Default, PartialEq, Eq)]
pub(in crate::app::panels) struct LibraryQuery(Vec<String>);

impl LibraryQuery {
    pub fn new(text: &str) -> Self {
        Self(text.to_lowercase().split_whitespace().map(Into::into).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `text`, which must be in lower case, contains all the words. A number must match
    /// whole, or "period 3" would find "period 30".
    pub fn matches(&self, text: &str) -> bool {
        let is_digit = |c: char| c.is_ascii_digit();
        let stands_whole = |(at, word): (usize, &str)| {
            !text[..at].ends_with(is_digit) && !text[at + word.len()..].starts_with(is_digit)
        };
        self.0.iter().all(|word| match word.chars().all(is_digit) {
            true => text.match_indices(word.as_str()).any(stands_whole),
            false => text.contains(word.as_str()),
        })
    }
}
