//! Limits the memory of Assimp's child process by the size of the files that it has read.
//!
//! Only Linux enforces this. macOS does not count mapped memory against the limit, and Windows has no such call.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::import::Source;
use crate::model::limits;

/// False in the caller's own process, whose limits are not ours to set.
static IS_IN_FORCE: AtomicBool = AtomicBool::new(false);

/// Also turns off core dumps.
pub(super) fn impose(source: &Source) {
    IS_IN_FORCE.store(true, Relaxed);
    update(source);
}

/// Makes room for the files that the source has read since the last call.
pub(super) fn update(source: &Source) {
    if IS_IN_FORCE.load(Relaxed) {
        set(limits::assimp_bytes(source.bytes_read()));
    }
}

#[cfg(unix)]
fn set(bytes: u64) {
    for (resource, soft_limit) in [(libc::RLIMIT_DATA, bytes as libc::rlim_t), (libc::RLIMIT_CORE, 0)] {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the calls touch only the struct, which outlives them.
        unsafe {
            if libc::getrlimit(resource, &mut limit) == 0 {
                limit.rlim_cur = soft_limit.min(limit.rlim_max);
                libc::setrlimit(resource, &limit);
            }
        }
    }
}

#[cfg(not(unix))]
fn set(_bytes: u64) {}
