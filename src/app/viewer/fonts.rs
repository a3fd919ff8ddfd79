//! Borrows fonts from the system for names that the built-in ones cannot show, such as Japanese joints.

use std::collections::BTreeSet;
use std::process::Command;

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontFamily};

use crate::model::Model;

/// The built-in fonts end with Cyrillic.
const FIRST_UNKNOWN: char = '\u{530}';
/// Each borrowed font is held in memory whole.
const MOST_FONTS: usize = 6;
/// For systems without fontconfig.
const WIDE_FONTS: [&str; 3] = [
    "/System/Library/Fonts/Supplemental/Arial Unicode.ttf",
    r"C:\Windows\Fonts\msyh.ttc",
    r"C:\Windows\Fonts\malgun.ttf",
];

#[derive(Default)]
pub struct Fonts {
    /// The blocks of 4,096 characters that a font has been sought for.
    sought: BTreeSet<u32>,
    paths: BTreeSet<String>,
}

impl Fonts {
    pub fn cover(&mut self, context: &Context, file_name: &str, model: &Model) {
        let joints = model.joints().iter().map(|&joint| model.skeleton().name(joint));
        let others = model.clips().iter().map(|clip| &clip.name).chain(model.morph_names()).map(String::as_str);
        for letter in joints.chain(others).chain([file_name]).filter(|name| !name.is_ascii()).flat_map(str::chars) {
            if letter >= FIRST_UNKNOWN && self.paths.len() < MOST_FONTS && self.sought.insert(u32::from(letter) >> 12) {
                fonts_with(letter)
                    .into_iter()
                    .filter(|path| self.paths.insert(path.clone()))
                    .for_each(|path| add(context, &path));
            }
        }
    }
}

fn fonts_with(letter: char) -> Vec<String> {
    let pattern = format!("sans:fontformat=TrueType,CFF:color=false:charset={:x}", u32::from(letter));
    match Command::new("fc-match").args(["--format", "%{file}", &pattern]).output() {
        Ok(output) => vec![String::from_utf8_lossy(&output.stdout).into()],
        Err(_) => WIDE_FONTS.map(Into::into).into(),
    }
}

fn add(context: &Context, path: &str) {
    let is_font = |bytes: &Vec<u8>| [b"\0\x01\0\0", b"OTTO", b"ttcf"].iter().any(|magic| bytes.starts_with(*magic));
    if let Some(bytes) = std::fs::read(path).ok().filter(is_font) {
        let last_resort = InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Lowest };
        context.add_font(FontInsert::new(path, FontData::from_owned(bytes), vec![last_resort]));
    }
}
