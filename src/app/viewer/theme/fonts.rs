//! Finds system fonts for characters that the built-in fonts lack, as in Japanese joint names.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use egui::FontData;
use egui::epaint::text::{FallbackRequest, FontInsert, FontProvider};
use fontdb::{Database, FaceInfo, Style, Weight};
use skrifa::{FontRef, MetadataProvider};

/// Each font is held in memory whole, and a model's names choose which are loaded.
const MAX_FONTS: usize = 12;

#[derive(Default)]
pub struct SystemFonts {
    /// Is filled when the first character is missing, which most runs never see.
    database: OnceLock<Database>,
    loaded: AtomicUsize,
}

impl FontProvider for SystemFonts {
    fn font_for(&self, request: &FallbackRequest<'_>) -> Option<FontInsert> {
        let character = request.cluster.chars().next()?;
        if self.loaded.load(Ordering::Relaxed) >= MAX_FONTS {
            return None;
        }
        let database = self.database.get_or_init(|| {
            let mut database = Database::new();
            database.load_system_fonts();
            database
        });
        let mut faces: Vec<&FaceInfo> = database.faces().collect();
        faces.sort_by_key(|face| distance_from_regular(face));
        let has_character = |bytes: &[u8], index| has_outline(bytes, index, character);
        let face = faces.into_iter().find(|face| database.with_face_data(face.id, has_character) == Some(true))?;
        let data = database
            .with_face_data(face.id, |bytes, index| FontData { index, ..FontData::from_owned(bytes.to_vec()) })?;
        self.loaded.fetch_add(1, Ordering::Relaxed);
        Some(FontInsert::new(&face.post_script_name, data, Vec::new()))
    }
}

/// Sorts upright, proportional faces of normal weight first.
fn distance_from_regular(face: &FaceInfo) -> (bool, u16, bool) {
    (face.style != Style::Normal, face.weight.0.abs_diff(Weight::NORMAL.0), face.monospaced)
}

/// A glyph that is only a bitmap, as in a colour emoji font, does not count.
fn has_outline(bytes: &[u8], face_index: u32, character: char) -> bool {
    let Ok(font) = FontRef::from_index(bytes, face_index) else { return false };
    font.charmap().map(character).is_some_and(|glyph| font.outline_glyphs().get(glyph).is_some())
}

#[cfg(test)]
mod tests {
    use egui::{FontDefinitions, FontFamily};

    use super::*;

    #[test]
    fn the_font_that_has_a_character_is_found_and_none_for_one_that_all_lack() {
        let mut database = Database::new();
        for data in FontDefinitions::default().font_data.values() {
            database.load_font_data((*data.font).as_ref().to_vec());
        }
        let fonts = SystemFonts { database: database.into(), ..SystemFonts::default() };
        let find = |cluster| fonts.font_for(&FallbackRequest { cluster, family: &FontFamily::Proportional });
        // Of egui's own fonts, only Ubuntu has the schwa, only Hack draws boxes, and none has Hangul.
        assert!(find("Ə").unwrap().name.starts_with("Ubuntu"));
        assert!(find("╬").unwrap().name.starts_with("Hack"));
        assert!(find("한").is_none());
    }
}
