//! Notices when files change. Polling sees a file that is replaced, or on a network drive, like any other.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

pub const INTERVAL: Duration = Duration::from_millis(200);

/// When each file was last written and how long it is, if it is there.
type Stamps = Vec<Option<(SystemTime, u64)>>;

pub struct Watch {
    files: Vec<PathBuf>,
    /// As of the last change reported.
    known: Stamps,
    /// As of the last look.
    seen: Stamps,
    looked: Instant,
}

impl Watch {
    pub fn new(files: Vec<PathBuf>) -> Self {
        let known = stamps(&files);
        Self { files, seen: known.clone(), known, looked: Instant::now() }
    }

    /// Watches `files` from now on. A change to one that was watched before is still reported.
    pub fn switch_to(&mut self, files: Vec<PathBuf>) {
        let old = std::mem::replace(self, Self::new(files));
        for (file, known) in self.files.iter().zip(&mut self.known) {
            *known = old.files.iter().position(|own| own == file).map_or(*known, |index| old.known[index]);
        }
    }

    /// True once for each change, when the files have held still from one look to the next.
    pub fn has_changed(&mut self) -> bool {
        if self.looked.elapsed() < INTERVAL {
            return false;
        }
        self.looked = Instant::now();
        let before = std::mem::replace(&mut self.seen, stamps(&self.files));
        let changed = before == self.seen && self.seen != self.known;
        if changed {
            self.known = before;
        }
        changed
    }
}

fn stamps(files: &[PathBuf]) -> Stamps {
    files
        .iter()
        .map(|file| file.metadata().ok().and_then(|about| Some((about.modified().ok()?, about.len()))))
        .collect()
}
