//! Gathers what a reader leaves out or guesses, as one finding for each kind of fault.

use std::cell::RefCell;

use crate::model::{Code, Finding, Place};

#[derive(Default)]
pub(super) struct Faults(RefCell<Vec<Fault>>);

/// The first finding of a kind, and how many more there were.
struct Fault {
    kind: &'static str,
    finding: Finding,
    more: usize,
}

impl Faults {
    /// Faults of one `kind` make one finding, which names the first `subject`.
    pub fn warn(&self, code: Code, kind: &'static str, subject: &str) {
        let mut faults = self.0.borrow_mut();
        if let Some(fault) = faults.iter_mut().find(|fault| fault.kind == kind) {
            fault.more += 1;
        } else {
            let finding = Finding::new(code, Place::default(), format!("{kind}: {subject:?}"));
            faults.push(Fault { kind, finding, more: 0 });
        }
    }

    pub fn take_findings(&self) -> Vec<Finding> {
        let finding = |Fault { mut finding, more, .. }| {
            if more > 0 {
                finding.message += &format!(" (and {more} more like it)");
            }
            finding
        };
        self.0.take().into_iter().map(finding).collect()
    }
}
