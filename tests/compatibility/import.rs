//! The released interface of `rigview::import`.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rigview::import::{self, Cause, ImportError, Importer, Loaded, ReadError, Reader, Source};
use rigview::model::raw::RawModel;
use rigview::model::{Model, ModelError};

/// A file holds the name of its neighbour, which holds the name of the mesh.
struct Named;

impl Reader for Named {
    fn extensions(&self) -> &[&str] {
        &["named"]
    }

    fn read(&self, source: &Source) -> Result<RawModel, ReadError> {
        let (path, bytes, text): (&Path, &[u8], Cow<'_, str>) = (source.path(), source.bytes(), source.text());
        assert!(path.ends_with("model.named") && !bytes.is_empty());
        let neighbour: Result<Vec<u8>, ReadError> = source.read_neighbour(&text);
        let mut raw = crate::raw::triangle();
        raw.meshes[0].name = String::from_utf8(neighbour?)?;
        Ok(raw)
    }
}

#[test]
fn a_reader_of_ones_own() {
    let boxed: Box<dyn Reader> = Box::new(Named);
    assert_eq!(boxed.extensions(), ["named"]);

    let folder = tempfile::tempdir().unwrap();
    let (path, neighbour) = (folder.path().join("model.named"), folder.path().join("name.txt"));
    // The reader's text is decoded, and has no byte-order mark.
    let utf16: Vec<u8> = "\u{feff}name.txt".encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(&path, utf16).unwrap();
    std::fs::write(&neighbour, "flag").unwrap();
    let importer: Importer = Importer::default().assimp_only(false).with_reader(Named);
    let model: Result<Model, ImportError> = importer.load(&path);
    assert_eq!(model.unwrap().meshes()[0].name, "flag");

    let all: Result<Vec<Loaded>, ImportError> = importer.load_all(&[path.clone()][..], &Vec::<PathBuf>::new()[..]);
    let Loaded { path: named, model, files, .. } = all.unwrap().remove(0);
    let _: (&PathBuf, Model, &Vec<PathBuf>) = (&named, model, &files);
    assert_eq!((named, files.len()), (path, 2));

    let alone: Result<Model, ImportError> = importer.load_bytes("model.named", &b"name.txt"[..]);
    let ImportError { path, cause, .. } = alone.unwrap_err();
    let _: (PathBuf, &Cause) = (path, &cause);
    assert!(matches!(cause, Cause::Malformed(_)), "{cause}");
}

#[test]
fn loading_and_adding_clips() {
    let model: Result<Model, ImportError> = import::load(crate::saved_files::GLB);
    let model = model.unwrap();
    let more: Result<Model, ImportError> = Importer::default().add_clips(&model, crate::saved_files::GLB);
    assert_eq!(more.unwrap().clips().len(), 2 * model.clips().len());
}

#[test]
fn isolation() {
    let status: Option<ExitCode> = import::serve_child();
    assert!(status.is_none());
    let _: Importer = Importer::default().isolated(PathBuf::from("program"));
}

#[test]
fn causes() {
    let error: ReadError = Box::<dyn std::error::Error + Send + Sync>::from("text");
    let _ = [
        Cause::Io(std::io::Error::other("text")),
        Cause::NotAModel("a web page"),
        Cause::UnknownFormat,
        Cause::Malformed(error),
        Cause::Model(ModelError::Empty),
        Cause::NoClips,
        Cause::NoMatchingJoints { tracks: 1usize },
    ];
    assert!(matches!(Cause::from(std::io::Error::other("text")), Cause::Io(_)));
    assert!(matches!(Cause::from(ModelError::Empty), Cause::Model(_)));
}
