//! Watches files for changes. Polling sees a file that is replaced, or on a network drive, like any other.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

pub const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// A file's modification time and length; none if it is missing.
pub type Stamp = Option<(SystemTime, u64)>;

pub struct FileWatcher {
    files: Vec<PathBuf>,
    /// As of the last change reported.
    reported: Vec<Stamp>,
    /// As of the last poll.
    polled: Vec<Stamp>,
    last_poll: Instant,
}

impl FileWatcher {
    pub fn new(files: Vec<PathBuf>) -> Self {
        let stamps: Vec<Stamp> = files.iter().map(|file| stamp(file)).collect();
        Self { files, reported: stamps.clone(), polled: stamps, last_poll: Instant::now() }
    }

    /// Watches `files` from now on. A change to one that was watched before is still reported.
    pub fn set_files(&mut self, files: Vec<PathBuf>) {
        let old = std::mem::replace(self, Self::new(files));
        for (file, reported) in self.files.iter().zip(&mut self.reported) {
            if let Some(index) = old.files.iter().position(|old_file| old_file == file) {
                *reported = old.reported[index];
            }
        }
    }

    /// True once for each change, when the files have stayed the same from one poll to the next.
    pub fn has_changed(&mut self) -> bool {
        if self.last_poll.elapsed() < POLL_INTERVAL {
            return false;
        }
        self.last_poll = Instant::now();
        let stamps: Vec<Stamp> = self.files.iter().map(|file| stamp(file)).collect();
        let changed = stamps == self.polled && stamps != self.reported;
        if changed {
            self.reported.clone_from(&stamps);
        }
        self.polled = stamps;
        changed
    }
}

pub fn stamp(file: &Path) -> Stamp {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
