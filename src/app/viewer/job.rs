//! Work that runs off the main thread and reports its progress.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use crate::app::error::Result;
use crate::app::loading::ProgressFn;

#[derive(Clone, Default)]
pub struct Progress {
    pub task: String,
    /// None while that is not known.
    pub fraction: Option<f32>,
}

pub struct Job<T> {
    thread: JoinHandle<Result<T>>,
    progress: Arc<Mutex<Progress>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(task: &str, work: impl FnOnce(ProgressFn) -> Result<T> + Send + 'static) -> Self {
        let progress = Arc::new(Mutex::new(Progress { task: task.into(), fraction: None }));
        let shared = progress.clone();
        let report = move |task: &str, done: usize, total: usize| {
            let fraction = (total > 0).then(|| done as f32 / total as f32);
            *shared.lock().unwrap_or_else(PoisonError::into_inner) = Progress { task: task.into(), fraction };
        };
        // A pool of its own, so that a frame never waits behind the job's tasks.
        let thread = std::thread::spawn(move || rayon::ThreadPoolBuilder::new().build()?.install(|| work(&report)));
        Self { thread, progress }
    }

    pub fn progress(&self) -> Progress {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Takes the job out of `slot` if it is over, and gives its result.
    pub fn take_finished(slot: &mut Option<Self>) -> Option<Result<T>> {
        let job = slot.take_if(|job| job.thread.is_finished())?;
        Some(job.thread.join().unwrap_or_else(|_| Err("the background job ended unexpectedly".into())))
    }
}
