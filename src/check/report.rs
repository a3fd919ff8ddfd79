//! The result of checking many files, as text and as JSON.

use std::fmt;
use std::path::PathBuf;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::motion::MotionFinding;
use crate::message::{json_number, printable};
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
    /// The faults of motion and of weights, if they were looked for.
    pub motion: Vec<MotionFinding>,
}

impl FileReport {
    fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().chain(self.motion.iter().map(|motion| &motion.finding))
    }
}

impl Report {
    /// Whether there are no errors and, if `strict`, no warnings either.
    pub fn passed(&self, strict: bool) -> bool {
        self.count(Severity::Error) == 0 && !(strict && self.count(Severity::Warning) > 0)
    }

    /// The number of findings of one severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.files
            .iter()
            .flat_map(FileReport::all_findings)
            .filter(|finding| finding.code.severity() == severity)
            .count()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for file in &self.files {
            for finding in file.all_findings() {
                let severity = if finding.code.severity() == Severity::Error { "error" } else { "warning" };
                writeln!(f, "{}", printable(&format!("{}: {severity}: {finding}", file.path.display())))?;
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

fn file_json(FileReport { path, findings, motion }: &FileReport) -> Value {
    let findings: Vec<Value> = findings.iter().map(finding_json).chain(motion.iter().map(motion_json)).collect();
    json!({ "path": path.to_string_lossy(), "findings": findings })
}

fn motion_json(MotionFinding { finding, size, .. }: &MotionFinding) -> Value {
    let mut object = finding_json(finding);
    object["place"]["time"] = json!(finding.place.time.map(json_number));
    object["size"] = json!(json_number(size.value()));
    object["unit"] = json!(size.unit());
    object
}

fn finding_json(Finding { code, place, message }: &Finding) -> Value {
    json!({ "code": code, "severity": code.severity(), "place": place, "message": message })
}
