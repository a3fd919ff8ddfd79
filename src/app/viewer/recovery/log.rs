//! The recovery file of one open model, which is appended to with each edit.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::PathBuf;

use super::folder::{Abandoned, RecoveryFolder};
use super::format::{self, Base, Step};

/// Dropping it leaves the file, so that a panic loses nothing.
pub struct RecoveryLog {
    /// It may change only while the log is clear.
    pub base: Base,
    /// What the options made of the base, which each new file begins with.
    pub first_steps: Vec<Step>,
    folder: RecoveryFolder,
    /// From the first unsaved edit on.
    file: Option<(File, PathBuf)>,
    /// Later steps would not apply without one that could not be written.
    has_failed: bool,
    unreported: Option<io::Error>,
}

impl RecoveryLog {
    pub fn new(folder: RecoveryFolder, base: Base) -> Self {
        Self { base, first_steps: Vec::new(), folder, file: None, has_failed: false, unreported: None }
    }

    /// Takes over a file, and gives each of its steps to `replay`. Also says whether its end was cut off.
    pub fn resume(folder: RecoveryFolder, from: &Abandoned, mut replay: impl FnMut(Step)) -> io::Result<(Self, bool)> {
        let mut file = from.claim()?;
        let base = format::read_base(&mut file)?;
        let mut end = file.stream_position()?;
        while let Some(step) = format::read_frame(&mut file)? {
            replay(step);
            end = file.stream_position()?;
        }
        let is_cut_off = end < file.metadata()?.len();
        file.set_len(end)?;
        file.seek(SeekFrom::Start(end))?;
        Ok((Self { file: Some((file, from.path.clone())), ..Self::new(folder, base) }, is_cut_off))
    }

    /// Returns once the step is on disk.
    pub fn append(&mut self, step: &Step) {
        if !self.has_failed {
            self.unreported = self.write(step).err();
            self.has_failed = self.unreported.is_some();
        }
    }

    /// Why edits are no longer being kept; only once for each failure.
    pub fn take_error(&mut self) -> Option<io::Error> {
        self.unreported.take()
    }

    /// Deletes the file, when its edits have been saved, undone or discarded.
    pub fn clear(&mut self) {
        self.has_failed = false;
        if let Some((_lock, path)) = self.file.take() {
            // At worst, it is offered once more.
            std::fs::remove_file(path).ok();
        }
    }

    fn write(&mut self, step: &Step) -> io::Result<()> {
        let (file, _) = match &mut self.file {
            Some(open) => open,
            None => {
                let open = self.file.insert(self.folder.create_file()?);
                open.0.write_all(&[format::SIGNATURE, &format::frame(&self.base)?].concat())?;
                self.first_steps.iter().try_for_each(|step| open.0.write_all(&format::frame(step)?))?;
                open
            }
        };
        file.write_all(&format::frame(step)?)?;
        file.sync_data()
    }
}
