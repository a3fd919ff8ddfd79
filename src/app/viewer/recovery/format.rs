//! The format of a recovery file. Files of an earlier release must still be read: add variants only at the end of
//! an enum, and give each release that changes it a new version.
//!
//! After the line of the signature come frames: a length of 8 bytes, a CRC-32 of 4, both little-endian, and a value
//! in postcard's encoding. The first is the [`Base`], and each other one a [`Step`].

use std::ffi::OsString;
use std::io::{self, Read};
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub const SIGNATURE: &[u8] = b"rigview recovery 2\n";
/// It has no records of props.
const SIGNATURE_1: &[u8] = b"rigview recovery 1\n";

/// The files that the edits apply to, by absolute path.
#[derive(Clone, Deserialize, Serialize)]
pub struct Base {
    /// For a model of the demo, only its name.
    pub opened: OsString,
    pub is_demo: bool,
    /// Where it was last saved. The edits then apply to that file.
    pub saved_to: Option<OsString>,
    /// The modification time and length of the file that the edits apply to.
    pub stamp: Option<(SystemTime, u64)>,
    /// Files whose clips had been added to it.
    pub clip_files: Vec<OsString>,
}

/// One step of the undo history.
#[derive(Deserialize, Serialize)]
pub enum Step {
    Edits(Vec<Edit>),
    AddClipFiles(Vec<OsString>),
    /// With the text of a joint map file.
    AddMappedClipFiles(Vec<OsString>, String),
    /// Completes the step before it, where that alone does not tell which clips are from other files.
    SetOrigins(Vec<Origin>),
    Prop(PropRecord),
}

/// A translation, a rotation and a scale.
pub type Offset = ([f32; 3], [f32; 4], [f32; 3]);

#[derive(Deserialize, Serialize)]
pub enum PropRecord {
    Attach {
        index: usize,
        file: OsString,
        name: String,
        joint: Reference,
        offset: Offset,
    },
    Detach(Reference),
    Move(Reference, Offset),
    /// The meshes that change, each by its label and its index among those with that label.
    Hide {
        hidden: Vec<Reference>,
        shown: Vec<Reference>,
    },
}

#[derive(Deserialize, Serialize)]
pub struct Origin {
    pub clip: Reference,
    pub file: OsString,
    pub index_in_file: usize,
    /// The text of a joint map file.
    pub joint_map: Option<String>,
    pub is_edited: bool,
}

#[derive(Deserialize, Serialize)]
pub enum Edit {
    Insert(usize, Clip),
    Duplicate(Reference, String),
    Remove(Reference),
    Replace(Reference, Clip),
    Rename(Reference, String),
    SetDuration(Reference, f32),
    /// The keys between two times give way to these.
    Keys(Reference, [f32; 2], Track),
}

/// A clip, a node or a morph. The name finds it in a file that has changed, and the index tells namesakes apart.
#[derive(Clone, Deserialize, Serialize)]
pub struct Reference {
    pub index: usize,
    pub name: String,
}

#[derive(Deserialize, Serialize)]
pub struct Clip {
    pub name: String,
    pub duration: f32,
    pub tracks: Vec<Track>,
}

#[derive(Deserialize, Serialize)]
pub enum Track {
    Translation(Reference, Keys<[f32; 3]>),
    Rotation(Reference, Keys<[f32; 4]>),
    Scale(Reference, Keys<[f32; 3]>),
    MorphWeight(Reference, Keys<f32>),
}

#[derive(Deserialize, Serialize)]
pub struct Keys<T> {
    pub interpolation: crate::animation::Interpolation,
    pub keys: Vec<(f32, T)>,
    /// For each key, or for none.
    pub tangents: Vec<Option<[T; 2]>>,
}

pub fn frame(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let body = postcard::to_stdvec(value).map_err(io::Error::other)?;
    Ok([&(body.len() as u64).to_le_bytes()[..], &crc32fast::hash(&body).to_le_bytes(), &body].concat())
}

/// Reads the start of a file.
pub fn read_base(file: &mut impl Read) -> io::Result<Base> {
    let mut signature = [0; SIGNATURE.len()];
    file.read_exact(&mut signature)?;
    if signature != SIGNATURE && signature != SIGNATURE_1 {
        return Err(io::Error::other("it is damaged, or from a later version of rigview"));
    }
    read_frame(file)?.ok_or_else(|| io::Error::other("it is damaged"))
}

/// None at the end of the file, and for a frame that was not written whole.
pub fn read_frame<T: DeserializeOwned>(file: &mut impl Read) -> io::Result<Option<T>> {
    let (mut length, mut checksum, mut body) = ([0; 8], [0; 4], Vec::new());
    match file.read_exact(&mut length).and_then(|()| file.read_exact(&mut checksum)) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
        other => other?,
    }
    file.take(u64::from_le_bytes(length)).read_to_end(&mut body)?;
    // A power cut can leave zeros, which look like an empty frame.
    if body.is_empty() || crc32fast::hash(&body) != u32::from_le_bytes(checksum) {
        return Ok(None);
    }
    postcard::from_bytes(&body).map(Some).map_err(|_| io::Error::other("it is from a later version of rigview"))
}
