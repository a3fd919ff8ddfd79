//! What the tests share: fixtures, scratch folders, and comparing poses.

pub mod arm;
pub mod collada;
pub mod document;
pub mod layered;

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use image::{ImageFormat, RgbaImage};
use rigview::animation::Player;
use rigview::glam::{Affine3A, Vec3};
use rigview::import::ImportError;
use rigview::model::{Code, Model};
use rigview::skinning::{Deformer, Method, Poser};

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub fn asset(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("assets").join(name)
}

pub fn read(name: &str) -> Vec<u8> {
    fs::read(fixture(name)).unwrap()
}

/// A text fixture in which each of the `(old, new)` changes has been made.
pub fn edited(name: &str, changes: &[(&str, &str)]) -> String {
    changes.iter().fold(fs::read_to_string(fixture(name)).unwrap(), |text, (old, new)| {
        assert!(text.contains(old), "{name} lacks {old:?}");
        text.replace(old, new)
    })
}

/// A folder that is removed on drop.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Copies the rig folder's files into `folder`, and returns its path.
    pub fn write_rig(&self, folder: &str) -> PathBuf {
        for name in RIG_FILES {
            self.write(Path::new(folder).join(name), read(&format!("rig-folder/{name}")));
        }
        self.path().join(folder)
    }
}

pub const RIG_FILES: [&str; 4] = ["mesh.obj", "skeleton.bf", "weights.dmat", "pose.dmat"];

/// An image file of one row of pixels.
pub fn picture(format: ImageFormat, pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat()).unwrap().write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn png(pixels: &[[u8; 4]]) -> Vec<u8> {
    picture(ImageFormat::Png, pixels)
}

/// A ZIP archive of these files.
pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, contents) in files {
        let (mut entry, config) =
            archive.new_file(*name).compression_method(rawzip::CompressionMethod::DEFLATE).start().unwrap();
        let mut writer = config.wrap(flate2::write::DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
        writer.write_all(contents).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

pub fn codes(model: &Model) -> Vec<Code> {
    model.findings().iter().map(|finding| finding.code).collect()
}

/// Where each vertex is at a time of a clip; at rest if there is no such clip.
pub fn posed(model: &Model, clip: usize, time: f32) -> Vec<Vec3> {
    let deformer = Deformer::new(model.clone(), Method::Auto);
    let player = if clip < model.clips().len() { Player::once_at(clip, time.into()) } else { Player::REST };
    let vertices = deformer.deformed(Poser::default().play(model, &player, Affine3A::IDENTITY));
    vertices.iter().map(|vertex| vertex.position).collect()
}

pub fn expected_points(name: &str) -> Vec<Vec3> {
    let numbers: Vec<f32> = edited(name, &[]).split_whitespace().map(|word| word.parse().unwrap()).collect();
    numbers.chunks(3).map(Vec3::from_slice).collect()
}

/// Each point of one set must have one of the other within a thousandth of the size of the whole.
#[track_caller]
pub fn assert_same_points(actual: &[Vec3], expected: &[Vec3], what: impl std::fmt::Debug) {
    let corner = |pick: fn(Vec3, Vec3) -> Vec3| expected.iter().copied().reduce(pick).unwrap();
    let tolerance = corner(Vec3::min).distance(corner(Vec3::max)) / 1000.0;
    for (points, others, fault) in [(actual, expected, "is unexpected"), (expected, actual, "is missed")] {
        let unmatched = points.iter().find(|point| !others.iter().any(|other| point.distance(*other) <= tolerance));
        assert!(unmatched.is_none(), "{what:?}: {unmatched:?} {fault}, among {:?}", &others[..others.len().min(4)]);
    }
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T, ImportError>, cause: &str) {
    let Err(error) = result else { panic!("it loaded, and should have failed with {cause:?}") };
    let message = error.to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
    assert!(message.starts_with("cannot read ") && !message.contains(char::is_control), "{message:?}");
}
