//! The folder of recovery files, and those in it that no running viewer holds.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::BaseStrategy;

use super::format::{self, Base};
use crate::app::terminal;

const SUFFIX: &str = ".edits";

/// None if the user has no home folder.
#[derive(Clone)]
pub struct RecoveryFolder(pub Option<PathBuf>);

/// A recovery file that an earlier run left behind.
#[derive(Clone)]
pub struct Abandoned {
    pub path: PathBuf,
    pub base: Base,
    pub last_edit: SystemTime,
}

impl RecoveryFolder {
    pub fn of_user() -> Self {
        let folders = etcetera::choose_base_strategy().ok();
        Self(folders.map(|folders| folders.state_dir().unwrap_or(folders.data_dir()).join("rigview").join("recovery")))
    }

    /// The newest first. One that cannot be read is named in a warning, and stays.
    pub fn abandoned(&self) -> Vec<Abandoned> {
        let entries = self.0.iter().flat_map(fs::read_dir).flatten().flatten();
        let mut found = Vec::new();
        for path in entries.map(|entry| entry.path()).filter(|path| path.to_string_lossy().ends_with(SUFFIX)) {
            match Abandoned::read(&path) {
                Ok(abandoned) => found.extend(abandoned),
                Err(error) => terminal::warn(format_args!("cannot read {}: {error}", path.display())),
            }
        }
        found.sort_by_key(|abandoned| Reverse(abandoned.last_edit));
        found
    }

    /// A new, locked file that only the user can read.
    pub(super) fn create_file(&self) -> io::Result<(File, PathBuf)> {
        let folder = self.0.as_ref().ok_or_else(|| io::Error::other("there is no home folder"))?;
        let name_folder = |error: io::Error| io::Error::other(format!("{}: {error}", folder.display()));
        fs::create_dir_all(folder).map_err(name_folder)?;
        let (file, path) = tempfile::Builder::new().prefix("").suffix(SUFFIX).tempfile_in(folder)?.keep()?;
        file.lock().map_err(name_folder)?;
        // A new name outlasts a power cut only once its folder is on disk. Not every system can open a folder.
        File::open(folder).and_then(|folder| folder.sync_all()).ok();
        Ok((file, path))
    }
}

impl Abandoned {
    /// None if a running viewer holds it, or nothing was written to it.
    fn read(path: &Path) -> io::Result<Option<Self>> {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        if file.try_lock_shared().is_err() || metadata.len() == 0 {
            return Ok(None);
        }
        Ok(Some(Self { path: path.into(), base: format::read_base(&mut file)?, last_edit: metadata.modified()? }))
    }

    /// The file that the edits apply to.
    pub fn model_path(&self) -> &Path {
        Path::new(self.base.saved_to.as_ref().unwrap_or(&self.base.opened))
    }

    /// Opens and locks it. Another viewer may have restored it since it was found.
    pub(super) fn claim(&self) -> io::Result<File> {
        let file = File::options().read(true).write(true).open(&self.path)?;
        file.try_lock().map_err(|_| io::Error::other("another window has restored them"))?;
        Ok(file)
    }

    pub fn delete(&self) -> io::Result<()> {
        let _lock = self.claim()?;
        fs::remove_file(&self.path)
    }
}
