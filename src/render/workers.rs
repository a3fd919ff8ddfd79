//! Runs the slow work that a frame needs on other threads, and decides whether the frame waits for it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, LazyLock, Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Apart from the global pool, so that posing a frame never queues behind a task.
static POOL: LazyLock<ThreadPool> = LazyLock::new(|| ThreadPoolBuilder::new().build().expect("cannot start threads"));

/// One renderer's view of its tasks.
#[derive(Default)]
pub struct Workers {
    /// The number of the current frame.
    frame: u64,
    /// Whether it goes on without a result that is not ready.
    skips_unfinished: bool,
    /// Whether it has done so.
    is_pending: AtomicBool,
    /// Whether a task has ended since it began.
    has_new_results: Arc<AtomicBool>,
}

/// Work that has been started. If this is dropped, the work runs to its end and its result is thrown away.
pub struct Task<T> {
    started_in: u64,
    shared: Arc<(Mutex<Option<std::thread::Result<T>>>, Condvar)>,
}

impl Workers {
    pub fn begin_frame(&mut self, waits: bool) {
        self.frame += 1;
        self.skips_unfinished = !waits;
        *self.is_pending.get_mut() = false;
        self.has_new_results.store(false, Ordering::SeqCst);
    }

    /// Whether the current frame waits for every result.
    pub fn waits(&self) -> bool {
        !self.skips_unfinished
    }

    pub fn start<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        let shared = Arc::new((Mutex::new(None), Condvar::new()));
        let (task, has_new_results) =
            (Task { started_in: self.frame, shared: shared.clone() }, self.has_new_results.clone());
        POOL.spawn(move || {
            let (slot, ended) = &*shared;
            let result = catch_unwind(AssertUnwindSafe(work));
            *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
            ended.notify_one();
            has_new_results.store(true, Ordering::SeqCst);
        });
        task
    }

    /// Takes the task out of `slot` and gives its result. If that is not ready and the frame does not wait, the task
    /// stays, and the frame counts as pending. A task's panic goes on here.
    pub fn take<T>(&self, slot: &mut Option<Task<T>>) -> Option<T> {
        let task = slot.as_ref()?;
        // A frame that does not wait never races a task that it started, so what it draws is predictable.
        let result = if self.waits() || task.started_in < self.frame { task.result(self.waits()) } else { None };
        let Some(result) = result else {
            self.is_pending.store(true, Ordering::SeqCst);
            return None;
        };
        *slot = None;
        Some(result.unwrap_or_else(|panic| resume_unwind(panic)))
    }

    /// Whether the current frame went without some result.
    pub fn is_pending(&self) -> bool {
        self.is_pending.load(Ordering::SeqCst)
    }

    /// Whether another frame of the same scene would have more of its results.
    pub fn has_new_results(&self) -> bool {
        self.is_pending() && self.has_new_results.load(Ordering::SeqCst)
    }
}

impl<T> Task<T> {
    fn result(&self, waits: bool) -> Option<std::thread::Result<T>> {
        let (result, ended) = &*self.shared;
        let result = result.lock().unwrap_or_else(PoisonError::into_inner);
        ended.wait_while(result, |result| waits && result.is_none()).unwrap_or_else(PoisonError::into_inner).take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_goes_without_an_unfinished_result_only_if_it_does_not_wait() {
        let (mut workers, (finish, gate)) = (Workers::default(), std::sync::mpsc::channel());
        workers.begin_frame(false);
        let mut task = Some(workers.start(move || gate.recv().unwrap()));
        workers.begin_frame(false);
        assert_eq!(workers.take(&mut task), None);
        assert!(task.is_some() && workers.is_pending() && !workers.has_new_results());

        workers.begin_frame(true);
        finish.send(7).unwrap();
        assert_eq!(workers.take(&mut task), Some(7));
        assert!(task.is_none() && !workers.is_pending());
    }
}
