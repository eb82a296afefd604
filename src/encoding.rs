//! Turning bytes into text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// Old files are mostly in Windows's Western encoding.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(bytes).0.into_owned()
}
