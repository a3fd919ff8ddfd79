//! Gathers what a reader leaves out or guesses, as one finding for each kind of fault.

use std::cell::RefCell;

use crate::model::{Code, Finding, FindingGroups, Place};

#[derive(Default)]
pub(super) struct Faults(RefCell<FindingGroups>);

impl Faults {
    /// Faults of one `kind` make one finding, which names the first `subject`.
    pub fn warn(&self, code: Code, kind: &'static str, subject: &str) {
        self.0.borrow_mut().add_of_kind(code, kind, || (Place::default(), format!("{kind}: {subject:?}")));
    }

    /// For a file that is `used` in place of the one that the model has `written`.
    pub fn warn_substituted(&self, written: &str, used: &str) {
        let message = || format!("{written:?} was not found, and {used:?} is used in its place");
        self.0.borrow_mut().add(Code::SubstitutedFile, || (Place::default(), message()));
    }

    pub fn take_findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        self.0.take().report(&mut findings);
        findings
    }
}
