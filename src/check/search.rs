//! Finds the models in folders.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use crate::import::Importer;

/// A model's path; or a folder's, with why it gave none.
pub(super) type Found = (PathBuf, Result<(), String>);

/// In the order given, and by name within a folder. A file that is named outright counts whatever its extension.
pub(super) fn models(importer: &Importer, paths: &[PathBuf]) -> Vec<Found> {
    let mut all = Vec::new();
    for path in paths {
        let found = if path.is_dir() { under(importer, path) } else { vec![(path.clone(), Ok(()))] };
        if found.is_empty() {
            all.push((path.clone(), Err("the folder holds no models".into())));
        }
        all.extend(found);
    }
    let mut seen = HashSet::new();
    all.retain(|(path, _)| seen.insert(path.clone()));
    all
}

fn under(importer: &Importer, top: &Path) -> Vec<Found> {
    let mut found = Vec::new();
    let mut pending = vec![top.to_path_buf()];
    // Links can lead back up.
    let mut visited = HashSet::new();
    while let Some(path) = pending.pop() {
        if importer.recognises(&path) {
            found.push((path, Ok(())));
        } else if path.is_dir() && visited.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
            match entries(&path) {
                Ok(entries) => pending.extend(entries.into_iter().rev()),
                Err(error) => found.push((path, Err(error.to_string()))),
            }
        }
    }
    found
}

/// Sorted, and without hidden ones such as `.git` and macOS's `._model.fbx`.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.retain(|path| !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"."));
    entries.sort();
    Ok(entries)
}
