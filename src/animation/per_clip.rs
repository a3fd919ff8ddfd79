//! A cache with a value for the rest pose and for each clip of a model.

use std::sync::OnceLock;

pub(crate) struct PerClip<T>(Vec<OnceLock<T>>);

impl<T> PerClip<T> {
    pub fn new(clip_count: usize) -> Self {
        Self((0..=clip_count).map(|_| OnceLock::new()).collect())
    }

    /// None until it has been made.
    pub fn get(&self, clip: Option<usize>) -> Option<&T> {
        self.cell(clip).1.get()
    }

    /// A clip that does not exist counts as the rest pose.
    pub fn get_or_init(&self, clip: Option<usize>, make: impl FnOnce(Option<usize>) -> T) -> &T {
        let (clip, cell) = self.cell(clip);
        cell.get().unwrap_or_else(|| {
            // Made outside the lock: `make` may wait on the thread pool, which may bring this thread back here.
            let value = make(clip);
            cell.get_or_init(|| value)
        })
    }

    fn cell(&self, clip: Option<usize>) -> (Option<usize>, &OnceLock<T>) {
        let clip = clip.filter(|&clip| clip < self.0.len() - 1);
        (clip, &self.0[clip.map_or(0, |clip| clip + 1)])
    }
}
