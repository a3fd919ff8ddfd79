//! Writes a file atomically: to a temporary file, which is then renamed.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Component, Path, PathBuf, Prefix};

use super::unfinished::Unfinished;
use super::{Cause, ExportError};
use crate::paths::folder_of;

/// The name that stands for standard output.
const STDOUT: &str = "-";
/// Linux follows no more symbolic links than this.
const MAX_SYMLINKS: usize = 40;

/// Fills the file at `path` with what `contents` writes.
pub(super) fn write(path: &Path, contents: impl FnOnce(&mut Output) -> Result<(), Cause>) -> Result<(), ExportError> {
    let attempt = || -> Result<(), Cause> {
        let mut output = Output::create(path)?;
        contents(&mut output)?;
        Ok(output.commit()?)
    };
    attempt().map_err(|cause| cause.at(path))
}

#[cfg(feature = "window")]
pub(crate) fn write_text(path: &Path, text: &str) -> Result<(), ExportError> {
    write(path, |output| Ok(output.write_all(text.as_bytes())?))
}

/// A file being written. Dropped before [`commit`](Self::commit), it leaves no trace.
pub(super) struct Output {
    file: BufWriter<File>,
    target: PathBuf,
    /// None for a pipe or a device, which cannot be replaced.
    temporary: Option<PathBuf>,
}

impl Output {
    pub fn create(path: &Path) -> io::Result<Self> {
        let Some(target) = replaceable_file(path) else {
            // Appending keeps what `>> file` has put behind /dev/stdout.
            let file = if is_stdout(path) { stdout()? } else { File::options().append(true).open(path)? };
            return Ok(Self { file: BufWriter::new(file), target: path.into(), temporary: None });
        };
        // A rename would replace even a file that is protected against writing, so ask first.
        let old_permissions = match File::options().write(true).open(&target) {
            Ok(old) => Some(old.metadata()?.permissions()),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let (file, temporary) = temporary_in(folder_of(&target))?;
        let output = Self { file: BufWriter::new(file), target, temporary: Some(temporary) };
        if let Some(permissions) = old_permissions {
            // Some file systems have no permissions to keep.
            output.file.get_ref().set_permissions(permissions).ok();
        }
        Ok(output)
    }

    /// Where the bytes go for now, for another program to write to.
    pub fn path(&self) -> &Path {
        self.temporary.as_ref().unwrap_or(&self.target)
    }

    /// Puts the file in its place.
    pub fn commit(mut self) -> io::Result<()> {
        self.file.flush()?;
        if let Some(temporary) = &self.temporary {
            // Some file systems report that they are full only now.
            self.file.get_ref().sync_all()?;
            fs::rename(temporary, &self.target)?;
        }
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        if let Some(temporary) = &self.temporary {
            // After a commit there is nothing left to remove.
            fs::remove_file(temporary).ok();
            Unfinished::lock().files.retain(|file| file != temporary);
        }
    }
}

/// The ordinary file that `path` leads to, which need not exist yet. None for anything else.
pub(super) fn replaceable_file(path: &Path) -> Option<PathBuf> {
    if path == Path::new(STDOUT) || is_windows_device(path) {
        return None;
    }
    let mut path = path.to_owned();
    for _ in 0..MAX_SYMLINKS {
        let folder = folder_of(&path);
        // These stand for open descriptors, whose holders would never see a new file.
        if folder.canonicalize().is_ok_and(|folder| folder.starts_with("/proc") || folder == Path::new("/dev/fd")) {
            return None;
        }
        match fs::read_link(&path) {
            Ok(next) => path = folder.join(next),
            Err(_) => return fs::metadata(&path).ok().is_none_or(|found| found.is_file()).then_some(path),
        }
    }
    None
}

/// Whether it is `NUL`, a named pipe or the like, which have no metadata to tell them by.
fn is_windows_device(path: &Path) -> bool {
    let Ok(absolute) = std::path::absolute(path) else { return false };
    let Some(Component::Prefix(prefix)) = absolute.components().next() else { return false };
    // Under the same prefix, a drive leads to ordinary files.
    matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
}

/// Whether what is written to `path` lands on standard output: it is `-`, or a name such as `/dev/stdout`.
pub(crate) fn is_stdout(path: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(named), Ok(stdout)) = (fs::metadata(path), stdout().and_then(|file| file.metadata())) {
        use std::os::unix::fs::MetadataExt;
        if (named.dev(), named.ino()) == (stdout.dev(), stdout.ino()) {
            return true;
        }
    }
    path == Path::new(STDOUT)
}

fn stdout() -> io::Result<File> {
    #[cfg(unix)]
    let copy = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let copy = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    copy.map(File::from)
}

fn temporary_in(folder: &Path) -> io::Result<(File, PathBuf)> {
    if !folder.is_dir() {
        return Err(io::Error::new(ErrorKind::NotFound, format!("the folder {} does not exist", folder.display())));
    }
    let mut unfinished = Unfinished::lock_to_add()?;
    // Opened like any new file, it gets the usual permissions rather than private ones.
    let temporary = tempfile::Builder::new().prefix(".rigview-").make_in(folder, |path| File::create_new(path))?;
    let (file, path) = temporary.keep()?;
    unfinished.files.push(path.clone());
    Ok((file, path))
}
