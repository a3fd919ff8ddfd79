//! The callback through which long computations report their progress.

/// Called from any thread with the number of steps done and the total.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);
