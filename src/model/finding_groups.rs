//! Groups faults, so that a thousand of a kind make one finding.

use super::finding::{Code, Finding, Place};

#[derive(Default)]
pub(crate) struct FindingGroups(Vec<Group>);

/// The first finding of a code and a kind, and how many more there were.
struct Group {
    kind: &'static str,
    first: Finding,
    more: usize,
}

impl FindingGroups {
    /// `describe` is called only for the first fault of its code.
    pub fn add(&mut self, code: Code, describe: impl FnOnce() -> (Place, String)) {
        self.add_of_kind(code, "", describe);
    }

    /// As [`add`](Self::add), and keeps the kinds of one code apart.
    pub fn add_of_kind(&mut self, code: Code, kind: &'static str, describe: impl FnOnce() -> (Place, String)) {
        match self.0.iter_mut().find(|group| group.first.code == code && group.kind == kind) {
            Some(group) => group.more += 1,
            None => {
                let (place, message) = describe();
                self.0.push(Group { kind, first: Finding::new(code, place, message), more: 0 });
            }
        }
    }

    pub fn report(self, findings: &mut Vec<Finding>) {
        for Group { mut first, more, .. } in self.0 {
            if more > 0 {
                first.message += &format!(" (and {more} more like it)");
            }
            findings.push(first);
        }
    }
}
