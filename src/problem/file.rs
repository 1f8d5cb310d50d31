//! A file's name and bytes, however a front end came by them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

pub struct File {
    /// As messages show it. Its extension tells a workbook from text.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl File {
    /// In whichever encoding it was saved.
    pub fn into_text(self) -> String {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&self.bytes, true);
        detector.guess(None, Utf8Detection::Allow).decode(&self.bytes).0.into_owned()
    }
}
