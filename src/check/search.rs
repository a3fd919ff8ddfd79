//! Finds the models in folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::import::Importer;
use crate::message::describe_io;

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
    // Links can lead to one folder by many ways.
    let mut visited = HashSet::new();
    let mut walk = WalkDir::new(top).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible);
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                found.extend(unreadable(importer, top, &error));
                continue;
            }
        };
        let path = entry.path();
        let is_model = importer.recognises(path);
        if is_model {
            found.push((path.into(), Ok(())));
        }
        if path.is_dir() && (is_model || !visited.insert(path.canonicalize().unwrap_or_else(|_| path.into()))) {
            walk.skip_current_dir();
        }
    }
    found
}

fn is_visible(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !is_hidden(entry.path())
}

/// Such as `.git`, and macOS's `._model.fbx`.
fn is_hidden(path: &Path) -> bool {
    path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".")
}

/// A folder that cannot be listed, or a broken link with a model's name. A loop of links is no fault.
fn unreadable(importer: &Importer, top: &Path, error: &walkdir::Error) -> Option<Found> {
    let (path, cause) = (error.path().unwrap_or(top), error.io_error()?);
    let counts = (path == top || !is_hidden(path)) && (path.is_dir() || importer.recognises(path));
    counts.then(|| (path.into(), Err(describe_io(cause))))
}
