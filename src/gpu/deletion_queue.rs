//! Puts off the destruction of objects until the work that may use them has run, so that nobody waits to drop one.

use std::collections::VecDeque;

/// Submissions are numbered from 1, in the order of the one queue. When one has run, so have all before it.
pub(super) struct DeletionQueue<Deletion> {
    submitted: u64,
    completed: u64,
    /// Each with the last submission before it was dropped.
    waiting: VecDeque<(u64, Deletion)>,
}

impl<Deletion> DeletionQueue<Deletion> {
    pub fn new() -> Self {
        Self { submitted: 0, completed: 0, waiting: VecDeque::new() }
    }

    /// Counts a submission, and gives its number.
    pub fn submit(&mut self) -> u64 {
        self.submitted += 1;
        self.submitted
    }

    pub fn last_submission(&self) -> u64 {
        self.submitted
    }

    /// Keeps `deletion`, or gives it back if nothing is running.
    pub fn defer(&mut self, deletion: Deletion) -> Option<Deletion> {
        if self.completed == self.submitted {
            return Some(deletion);
        }
        self.waiting.push_back((self.submitted, deletion));
        None
    }

    /// Those that waited only for this submission or earlier ones, in the order in which they came.
    pub fn complete(&mut self, submission: u64) -> Vec<Deletion> {
        self.completed = self.completed.max(submission);
        let due = self.waiting.partition_point(|(last, _)| *last <= self.completed);
        self.waiting.drain(..due).map(|(_, deletion)| deletion).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_object_waits_for_the_submissions_before_it_and_for_no_later_one() {
        let mut queue = DeletionQueue::new();
        assert_eq!(queue.defer("idle"), Some("idle"));
        let first = queue.submit();
        assert_eq!(queue.defer("a"), None);
        let second = queue.submit();
        assert_eq!([queue.defer("b"), queue.defer("c")], [None; 2]);
        assert_eq!(queue.complete(first), ["a"]);
        assert_eq!(queue.complete(second), ["b", "c"]);
        assert!(queue.complete(first).is_empty());
        assert_eq!(queue.defer("idle"), Some("idle"));
    }
}
