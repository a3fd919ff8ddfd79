//! Refuses damaged files that Assimp would load short, or of which it names only a symptom.

use memchr::memmem;

use super::blend;
use crate::import::{ReadError, diagnosis};

/// Each count that an MD5 file states, and the first word of the lines that it counts.
const MD5_COUNTS: [(&str, &str, &str); 5] = [
    ("numFrames", "frame", "frames"),
    ("numMeshes", "mesh", "meshes"),
    ("numverts", "vert", "vertices"),
    ("numtris", "tri", "triangles"),
    ("numweights", "weight", "weights"),
];

/// `bytes` has no byte-order mark.
pub(super) fn check(extension: &str, bytes: &[u8]) -> Result<(), ReadError> {
    let has = |tag: &[u8]| memmem::find(bytes, tag).is_some();
    match extension {
        "dae" if has(b"<COLLADA") && !has(b"</COLLADA") => Err(diagnosis::truncated("<COLLADA> is never closed")),
        "x" if bytes.get(8..11) == Some(b"txt") => diagnosis::check_braces(bytes, &[b"//", b"#"]),
        "md5mesh" | "md5anim" => check_md5(bytes),
        "bvh" => diagnosis::check_braces(bytes, &[]),
        "smd" => check_smd(bytes),
        "blend" => blend::refusal(bytes).map_or(Ok(()), |why| Err(why.into())),
        _ => Ok(()),
    }
}

fn check_smd(bytes: &[u8]) -> Result<(), ReadError> {
    let text = String::from_utf8_lossy(bytes);
    let last_line = lines(&text).next_back().unwrap_or_default();
    let is_smd = lines(&text).any(|line| line == "nodes");
    if is_smd && last_line != "end" { Err(diagnosis::truncated("its last section has no \"end\"")) } else { Ok(()) }
}

fn check_md5(bytes: &[u8]) -> Result<(), ReadError> {
    let text = String::from_utf8_lossy(bytes);
    if text.trim().is_empty() {
        return Err("the file is empty".into());
    }
    diagnosis::check_braces(bytes, &[b"//"])?;
    let after = |keyword: &'static str| {
        lines(&text).filter_map(move |line| {
            line.strip_prefix(keyword).filter(|rest| rest.starts_with([' ', '\t', '{']) || rest.is_empty())
        })
    };
    let stated = |keyword| after(keyword).filter_map(|count| count.trim().parse().ok()).fold(0, usize::saturating_add);
    for (count_keyword, keyword, what) in MD5_COUNTS {
        let (present, stated) = (after(keyword).count(), stated(count_keyword));
        if present < stated {
            return Err(diagnosis::truncated(format!("it has {present} of its {stated} {what}")));
        }
    }
    if after("mesh").chain(after("frame")).chain(after("joints")).next().is_none() {
        return Err("it has no joints, meshes or frames".into());
    }
    check_md5_frames(&text, stated("numAnimatedComponents"))
}

fn check_md5_frames(text: &str, components: usize) -> Result<(), ReadError> {
    let mut words = lines(text).flat_map(|line| line.split([' ', '\t', '{'])).filter(|word| !word.is_empty());
    // The command line is free text.
    words.find(|&word| word == "baseframe");
    while words.any(|word| word == "frame") {
        let frame = words.next().unwrap_or_default();
        let present = words.by_ref().take_while(|&word| word != "}").count();
        if present < components {
            return Err(format!("frame {frame:.20} has {present} of its {components} numbers").into());
        }
    }
    Ok(())
}

/// Trimmed and without comments. Empty ones are left out.
fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_padding = |character: char| character.is_whitespace() || character.is_control();
    let all = text.split(['\n', '\r']).map(|line| line.split_once("//").map_or(line, |(code, _)| code));
    all.map(move |line| line.trim_matches(is_padding)).filter(|line| !line.is_empty())
}
