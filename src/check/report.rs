//! The result of checking many files, as text and as JSON.

use std::fmt;
use std::path::PathBuf;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::message::printable;
use crate::model::{Finding, Severity};

/// The findings of each file. It displays as a line for each finding and a summary, and serialises
/// as `docs/check.md` describes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// Every file that was checked, with findings or without.
    pub files: Vec<FileReport>,
}

/// The findings of one file or rig folder.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FileReport {
    /// As it was named, or under the folder that was.
    pub path: PathBuf,
    /// Empty if all is well.
    pub findings: Vec<Finding>,
}

impl Report {
    /// Whether there are no errors and, if `strict`, no warnings either.
    pub fn passed(&self, strict: bool) -> bool {
        self.count(Severity::Error) == 0 && !(strict && self.count(Severity::Warning) > 0)
    }

    /// The number of findings of one severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.files.iter().flat_map(|file| &file.findings).filter(|finding| finding.code.severity() == severity).count()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for FileReport { path, findings } in &self.files {
            for finding in findings {
                let severity = if finding.code.severity() == Severity::Error { "error" } else { "warning" };
                writeln!(f, "{}", printable(&format!("{}: {severity}: {finding}", path.display())))?;
            }
        }
        let counted = |count: usize, what: &str| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
        let (errors, warnings) = (self.count(Severity::Error), self.count(Severity::Warning));
        let files = counted(self.files.len(), "file");
        write!(f, "checked {files}: {}, {}", counted(errors, "error"), counted(warnings, "warning"))
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let report = json!({
            "files": self.files.iter().map(file_json).collect::<Vec<_>>(),
            "errors": self.count(Severity::Error),
            "warnings": self.count(Severity::Warning),
        });
        report.serialize(serializer)
    }
}

fn file_json(FileReport { path, findings }: &FileReport) -> Value {
    json!({ "path": path.to_string_lossy(), "findings": findings.iter().map(finding_json).collect::<Vec<_>>() })
}

fn finding_json(Finding { code, place, message }: &Finding) -> Value {
    json!({ "code": code, "severity": code.severity(), "place": place, "message": message })
}
