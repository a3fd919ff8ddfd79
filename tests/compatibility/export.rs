//! The released interface of `rigview::export`.

use std::path::{Path, PathBuf};

use rigview::export::{self, Cause, ExportError, Film, GlbOptions, GlbReport};
use rigview::model::Image;
use rigview::skinning::DeformedVertex;

use crate::sliding_triangle;

/// It is not called, since every later export of the process would fail.
const _: fn() = export::discard_unfinished;

#[test]
fn models() {
    let (folder, model) = (tempfile::tempdir().unwrap(), sliding_triangle());
    let options = GlbOptions { max_joints: Some(4), max_influences: Some(4) };
    let GlbOptions { max_joints, max_influences } = options;
    let _: [Option<usize>; 2] = [max_joints, max_influences];
    let report: Result<GlbReport, ExportError> = export::glb(folder.path().join("model.glb"), &model, options);
    let GlbReport { warnings, influence_error } = report.unwrap();
    let _: (&Vec<String>, Option<f32>) = (&warnings, influence_error);
    assert_eq!(GlbReport { warnings, influence_error }.influence_error, Some(0.0));

    let path = folder.path().join("model.obj");
    let written: Result<(), ExportError> = export::obj(&path, &model, &[DeformedVertex::default(); 3][..]);
    written.unwrap();
    let ExportError { path: named, cause, .. } = export::obj(path.to_str().unwrap(), &model, &[]).unwrap_err();
    let _: (&PathBuf, &Cause) = (&named, &cause);
    assert!(named == path && matches!(cause, Cause::Unfit(_)));
}

#[test]
fn pictures_and_films() {
    let (folder, image) = (tempfile::tempdir().unwrap(), Image { width: 1, height: 1, rgba: vec![255; 4] });
    let written: Result<(), ExportError> = export::png(folder.path().join("picture.png"), &image);
    written.unwrap();

    let is_sequence: bool = Film::is_sequence(Path::new("film.gif"));
    assert!(is_sequence);
    let film: Result<Film, ExportError> = Film::create(folder.path().join("frame_%02d.png"), 25f64);
    let mut film = film.unwrap();
    let frame: PathBuf = film.path_of(7u64);
    let results: [Result<(), ExportError>; 2] = [film.push(7u64, &image), film.finish()];
    assert!(results.iter().all(Result::is_ok) && frame.ends_with("frame_07.png") && frame.is_file());
}

#[test]
fn causes() {
    let _ = [
        Cause::Io(std::io::Error::other("text")),
        Cause::Unfit(String::new()),
        Cause::JointBudget { mesh: String::new(), needed: 2usize, limit: 1usize },
        Cause::FfmpegMissing,
        Cause::Ffmpeg(String::new()),
    ];
    assert!(matches!(Cause::from(std::io::Error::other("text")), Cause::Io(_)));
}
