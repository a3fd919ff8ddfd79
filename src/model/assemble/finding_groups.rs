//! Groups the faults of one mesh or clip by code, so that a thousand of a kind make one finding.

use crate::model::{Code, Finding, Place};

/// The first finding of each code, and how many more there were.
#[derive(Default)]
pub(crate) struct FindingGroups(Vec<(Finding, usize)>);

impl FindingGroups {
    /// `describe` is called only for the first fault of its kind.
    pub fn add(&mut self, code: Code, describe: impl FnOnce() -> (Place, String)) {
        match self.0.iter_mut().find(|(finding, _)| finding.code == code) {
            Some((_, more)) => *more += 1,
            None => {
                let (place, message) = describe();
                self.0.push((Finding::new(code, place, message), 0));
            }
        }
    }

    pub fn report(self, findings: &mut Vec<Finding>) {
        findings.extend(self.0.into_iter().map(|(mut finding, more)| {
            if more > 0 {
                finding.message += &format!(" (and {more} more like it)");
            }
            finding
        }));
    }
}
