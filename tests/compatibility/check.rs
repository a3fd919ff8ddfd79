//! The released interface of `rigview::check`.

use std::path::PathBuf;

use rigview::check::{self, Budget, FileReport, Report};
use rigview::import::Importer;
use rigview::model::{Code, Finding, Severity};

#[test]
fn budgets() {
    let budget = Budget { max_joints: Some(0), max_influences: None };
    let Budget { max_joints, max_influences } = budget;
    let _: [Option<usize>; 2] = [max_joints, max_influences];
    let findings: Vec<Finding> = check::findings(&crate::sliding_triangle(), budget);
    assert_eq!(findings[0].code, Code::TooManyJoints);
}

#[test]
fn reports() {
    let paths = [PathBuf::from("no such file.glb")];
    let report: Report = check::paths(&Importer::default(), &paths[..], Budget::default(), &|_, _| {});
    let verdict: (bool, usize) = (report.passed(false), report.count(Severity::Error));
    assert_eq!(verdict, (false, 1));

    let json = serde_json::to_value(&report).unwrap();
    assert!(json["errors"] == 1 && json["warnings"] == 0 && json["files"][0]["path"] == "no such file.glb");
    let finding = &json["files"][0]["findings"][0];
    assert!(finding["code"] == "unreadable-file" && finding["severity"] == "error");
    assert!(finding["place"].is_object() && finding["message"].is_string());

    let Report { files, .. } = report;
    let files: Vec<FileReport> = files;
    let FileReport { path, findings, .. } = files[0].clone();
    let _: (PathBuf, Vec<Finding>) = (path, findings);
}
