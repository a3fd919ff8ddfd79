//! Runs the slow work that a frame needs on other threads, and decides whether the frame waits for it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// A thread that waits within one task takes up another, so hundreds of them can nest.
const STACK_BYTES: usize = 32 << 20;

/// Apart from the global pool, so that posing a frame never queues behind a task.
static POOL: LazyLock<ThreadPool> = LazyLock::new(new_pool);
/// For what a scene cannot be drawn without, which must not queue behind a level of detail.
static URGENT_POOL: LazyLock<ThreadPool> = LazyLock::new(new_pool);

fn new_pool() -> ThreadPool {
    ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().expect("cannot start threads")
}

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
        self.start_on(&POOL, work)
    }

    /// As [`start`](Self::start), for work that the scene cannot be drawn without.
    pub fn start_urgent<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        self.start_on(&URGENT_POOL, work)
    }

    fn start_on<T: Send + 'static>(&self, pool: &ThreadPool, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        let shared = Arc::new((Mutex::new(None), Condvar::new()));
        let (task, has_new_results) =
            (Task { started_in: self.frame, shared: shared.clone() }, self.has_new_results.clone());
        pool.spawn(move || {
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
        // A frame that does not wait never races a task that it started, so what it draws is predictable.
        if !self.waits() && slot.as_ref()?.started_in == self.frame {
            self.mark_pending();
            return None;
        }
        self.take_by(slot, Instant::now())
    }

    /// As [`take`](Self::take), but even a frame that does not wait gives the task until `deadline`.
    pub fn take_by<T>(&self, slot: &mut Option<Task<T>>, deadline: Instant) -> Option<T> {
        let timeout = (!self.waits()).then(|| deadline.saturating_duration_since(Instant::now()));
        let Some(result) = slot.as_ref()?.result(timeout) else {
            self.mark_pending();
            return None;
        };
        *slot = None;
        Some(result.unwrap_or_else(|panic| resume_unwind(panic)))
    }

    /// For a frame that goes without the result of a task that it has started.
    pub fn mark_pending(&self) {
        self.is_pending.store(true, Ordering::SeqCst);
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
    pub fn is_over(&self) -> bool {
        self.shared.0.lock().unwrap_or_else(PoisonError::into_inner).is_some()
    }

    /// Waits for the end of the work, and drops its result on this thread.
    pub fn discard(self) {
        self.result(None);
    }

    fn result(&self, timeout: Option<Duration>) -> Option<std::thread::Result<T>> {
        let (result, ended) = &*self.shared;
        let result = result.lock().unwrap_or_else(PoisonError::into_inner);
        let is_running = |result: &mut Option<_>| result.is_none();
        let mut result = match timeout {
            Some(timeout) => {
                ended.wait_timeout_while(result, timeout, is_running).unwrap_or_else(PoisonError::into_inner).0
            }
            None => ended.wait_while(result, is_running).unwrap_or_else(PoisonError::into_inner),
        };
        result.take()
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
