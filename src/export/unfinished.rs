//! Tracks the temporary files and encoder processes of running exports, to remove them on an interruption.

use std::io;
use std::path::PathBuf;
use std::process::Child;
use std::sync::{Mutex, MutexGuard, PoisonError};

static UNFINISHED: Mutex<Unfinished> =
    Mutex::new(Unfinished { files: Vec::new(), encoders: Vec::new(), discarded: false });

pub(super) struct Unfinished {
    pub files: Vec<PathBuf>,
    pub encoders: Vec<Child>,
    discarded: bool,
}

impl Unfinished {
    pub fn lock() -> MutexGuard<'static, Self> {
        UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Hold this while making something and adding it, so that no interruption comes between.
    pub fn lock_to_add() -> io::Result<MutexGuard<'static, Self>> {
        let unfinished = Self::lock();
        if unfinished.discarded { Err(io::Error::other("interrupted")) } else { Ok(unfinished) }
    }

    /// The encoder with this process id, unless it has been taken already.
    pub fn take_encoder(id: u32) -> Option<Child> {
        Self::lock().encoders.extract_if(.., |encoder| encoder.id() == id).next()
    }
}

/// Ends a running ffmpeg and removes the temporary files of every export under way.
///
/// It is for a Ctrl-C handler that is about to exit, and may be called from any thread, though not
/// from a raw signal handler. Those exports then fail, as do all later ones.
pub fn discard_unfinished() {
    let mut unfinished = Unfinished::lock();
    unfinished.discarded = true;
    // Encoders go first, since one that is starting would make its file again.
    unfinished.encoders.drain(..).for_each(stop);
    for file in unfinished.files.drain(..) {
        std::fs::remove_file(file).ok();
    }
}

pub(super) fn stop(mut encoder: Child) {
    // Either fails only if the process has ended already.
    encoder.kill().ok();
    encoder.wait().ok();
}
