//! Decodes text files whose character encoding is not known.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// Guesses the encoding and decodes. The hint `fr` favours Windows-1252, which most old files use.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, ..) = detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(bytes);
    text.into_owned()
}
