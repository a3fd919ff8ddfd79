//! Rewrites valid text that Assimp 6.0 would misread or refuse.

use std::borrow::Cow;

use memchr::{memchr, memmem};

use crate::import::text;
use crate::model::{Code, Finding, Place};

const IDENTITY_BIND_SHAPE: &[u8] = b"<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>";

/// The formats that are always text. Of the others, some are binary and some may be either.
const TEXT_FORMATS: [&str; 14] =
    ["ac", "ase", "bvh", "csm", "dae", "gltf", "lws", "md5anim", "md5mesh", "mtl", "obj", "off", "ogex", "smd"];

/// What Assimp is given in place of a file with this extension.
pub(super) fn apply<'a>(extension: &str, bytes: Cow<'a, [u8]>) -> Cow<'a, [u8]> {
    let decoded =
        text::decode_bom(&bytes).filter(|decoded| TEXT_FORMATS.contains(&extension) || text::is_text(decoded));
    let bytes = decoded.map_or(bytes, Cow::Owned);
    let bytes = if TEXT_FORMATS.contains(&extension) { text::with_line_feeds(bytes) } else { bytes };
    match extension {
        "dae" => with_bind_shapes(&without_morphs(&bytes)).into(),
        "md5mesh" | "md5anim" => with_crlf(&bytes).into(),
        "obj" | "mtl" => plain_obj(&bytes).into(),
        "smd" => plain_smd(&bytes).into(),
        _ => bytes,
    }
}

/// A finding for each part of a Collada file that is lost on its way through Assimp.
pub(super) fn collada_losses(xml: &str) -> impl Iterator<Item = Finding> {
    let losses = [
        (xml.contains("</morph>"), "Collada's morph targets are not read"),
        (has_several_clips(xml), "Collada's animation clips are not told apart"),
    ];
    losses
        .into_iter()
        .filter(|&(is_present, _)| is_present)
        .map(|(_, what)| Finding::new(Code::UnsupportedFeature, Place::default(), what))
}

pub(super) fn has_several_clips(xml: &str) -> bool {
    xml.matches("</animation_clip>").count() > 1
}

/// Assimp refuses a whole file for one morph. A skin without joints passes the same mesh on.
fn without_morphs(xml: &[u8]) -> Cow<'_, [u8]> {
    if memmem::find(xml, b"</morph>").is_none() {
        return xml.into();
    }
    String::from_utf8_lossy(xml).replace("<morph ", "<skin ").replace("</morph>", "</skin>").into_bytes().into()
}

/// A skin without a bind shape matrix gets zeros from Assimp, where Collada says the identity.
/// A matrix of the skin's own comes after the one added here, and so overrides it.
fn with_bind_shapes(mut xml: &[u8]) -> Vec<u8> {
    let end_of_skin_tag = |xml: &[u8]| {
        let start = memmem::find(xml, b"<skin ")?;
        Some(start + memchr(b'>', &xml[start..])? + 1)
    };
    let mut rewritten = Vec::with_capacity(xml.len());
    while let Some(end) = end_of_skin_tag(xml) {
        rewritten.extend([&xml[..end], IDENTITY_BIND_SHAPE].concat());
        xml = &xml[end..];
    }
    rewritten.extend(xml);
    rewritten
}

/// After a bare line feed, Assimp takes an MD5 setting for part of the one before, and loses the frame rate.
fn with_crlf(text: &[u8]) -> Vec<u8> {
    let lines = text.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    lines.collect::<Vec<_>>().join(b"\r\n".as_slice())
}

/// Assimp skips a line of OBJ that is indented, and a vertex whose colour has an alpha.
fn plain_obj(text: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(text.len());
    let mut is_continued = false;
    for whole in text.split(|&byte| byte == b'\n') {
        let line = if is_continued { whole.trim_ascii_end() } else { whole.trim_ascii() };
        is_continued = line.ends_with(b"\\");
        let words = || line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        if words().next() == Some(b"v") && !is_continued && words().count() > 7 {
            plain.extend(words().take(7).collect::<Vec<_>>().join(&b' '));
        } else {
            plain.extend(line);
        }
        plain.push(b'\n');
    }
    plain
}

/// Assimp knows neither SMD's comments nor its indentation, and ends the name of a texture at a space.
fn plain_smd(text: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(text.len());
    // How many lines of the triangles have passed. Each triangle has a name and three vertices.
    let mut triangle_lines = None;
    let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with(b"//")) {
        if triangle_lines.is_some_and(|count: usize| count.is_multiple_of(4)) {
            // The search for a texture decodes this again.
            plain.extend(line.split(|&byte| byte == b' ').collect::<Vec<_>>().join(b"%20".as_slice()));
        } else {
            plain.extend(line);
        }
        plain.push(b'\n');
        triangle_lines = match line {
            b"triangles" => Some(0),
            b"end" => None,
            _ => triangle_lines.map(|count| count + 1),
        };
    }
    plain
}
