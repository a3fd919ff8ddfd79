//! Keeps the C allocator from giving back memory that the next frame needs again.

/// Lavapipe allocates and frees tens of megabytes several times in a frame of a large crowd. glibc returns
/// them to the kernel each time, and faulting them in again takes a quarter of the frame.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn keep_freed_memory() {
    // Setting either limit stops glibc from adapting the other, so both are set.
    for (limit, mib) in [(libc::M_TRIM_THRESHOLD, 128), (libc::M_MMAP_THRESHOLD, 32)] {
        // SAFETY: the call takes no pointer, and no other thread has been started.
        unsafe { libc::mallopt(limit, mib << 20) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn keep_freed_memory() {}
