//! Finds what a file holds that Assimp passes over without a warning.

use memchr::memmem;

use super::blend;
use crate::import::Source;
use crate::model::{Code, Finding, Place};

/// For a text format: a keyword, and what is lost if the file has it.
const KEYWORDS: [(&str, &str, &str); 9] = [
    ("lws", "\nAddBone", "its bones are not read"),
    ("lws", "LW_MorphMixer", "its morphs are not read"),
    ("obj", "\ncstype", "its free-form curves and surfaces are not read"),
    ("ogex", "BoneIndexArray", "its skins are not read"),
    ("ogex", "MorphWeight", "its morphs are not read"),
    ("ogex", "Track (", "its animation is not read"),
    ("smd", "\nvertexanimation", "its vertex animation is not read"),
    ("x3d", "<HAnim", "its H-Anim skeleton is not read"),
    ("x3d", "Interpolator", "its animation is not read"),
];

pub(super) fn findings(source: &Source) -> Vec<Finding> {
    let (extension, bytes) = (source.extension(), source.raw_bytes());
    let mut losses: Vec<String> = Vec::new();
    for (_, keyword, loss) in KEYWORDS.iter().filter(|(format, ..)| *format == extension) {
        losses.extend(memmem::find(source.text_bytes(), keyword.as_bytes()).map(|_| loss.to_string()));
    }
    if let Some(frames @ 2..) = vertex_frames(bytes) {
        losses.push(format!("only the first of its {frames} frames of vertex animation is read"));
    }
    if bytes.starts_with(b"INTERQUAKEMODEL") {
        // The header's counts.
        for (offset, what) in [(68, "joints"), (84, "clips")] {
            let count = word_at(bytes, offset).filter(|&count| count > 0);
            losses.extend(count.map(|count| format!("its {what} are not read (it has {count})")));
        }
    }
    match extension.as_str() {
        "blend" => losses.extend(blend::losses(bytes)),
        "pmx" => losses.push("PMX's morphs, inverse kinematics and physics are not read".into()),
        _ => {}
    }
    losses.into_iter().map(|loss| Finding::new(Code::UnsupportedFeature, Place::default(), loss)).collect()
}

/// The count in the header of a format that stores every vertex anew for each frame.
fn vertex_frames(bytes: &[u8]) -> Option<u32> {
    let offset = match bytes.first_chunk()? {
        b"IDP2" => 40,
        b"IDP3" => 76,
        b"IDPO" | b"MDL2" | b"MDL3" | b"MDL4" | b"MDL5" => 68,
        // That of the first group, in a file without bones.
        b"MDL7" if word_at(bytes, 8)? == 0 => 88,
        _ => return None,
    };
    word_at(bytes, offset)
}

fn word_at(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}
