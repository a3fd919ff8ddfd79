//! The system's file chooser, run from a dialog, which says so when it gives no file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use egui::Ui;

use crate::app::viewer::job::Job;

/// Windows and macOS always have a chooser. Other systems do not tell a cancelled one from one that never opened.
const NO_FILE: &str = if cfg!(any(windows, target_os = "macos")) {
    "No file was chosen."
} else {
    "No file was chosen. If no chooser opened, this desktop has none (install xdg-desktop-portal or zenity), so type \
     or paste the path."
};

/// What the chooser is opened with.
pub struct Request {
    pub title: &'static str,
    /// It exists.
    pub folder: PathBuf,
    /// The name to suggest for a file to save; none to open a file.
    pub save_as: Option<OsString>,
}

pub struct FileChooser {
    /// Shows the chooser, and waits for it.
    pub run: fn(Request) -> Option<PathBuf>,
    job: Option<Job<Option<PathBuf>>>,
    gave_no_file: bool,
}

impl Default for FileChooser {
    fn default() -> Self {
        Self { run: run_system_chooser, job: None, gave_no_file: false }
    }
}

impl FileChooser {
    /// Opens it at `start`, which may be a folder, a file, or neither yet.
    pub fn open(&mut self, title: &'static str, start: &Path, is_for_saving: bool) {
        let start = std::path::absolute(start).unwrap_or_default();
        // zenity does not start in a folder that is missing.
        let folder = start.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new(".")).to_owned();
        let name = start.file_name().filter(|_| folder != start).unwrap_or_default();
        let (run, request) = (self.run, Request { title, folder, save_as: is_for_saving.then(|| name.into()) });
        self.job.get_or_insert_with(|| Job::start("choosing", move |_| Ok(run(request))));
        self.gave_no_file = false;
    }

    /// For when its dialog has closed.
    pub fn reset(&mut self) {
        (self.job, self.gave_no_file) = (None, false);
    }

    /// Says what it is doing, and returns the file once one is chosen.
    pub fn show(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        match Job::take_finished(&mut self.job) {
            Some(Ok(Some(chosen))) => return Some(chosen),
            Some(_) => self.gave_no_file = true,
            None => {}
        }
        if self.job.is_some() {
            ui.weak("Waiting for the file chooser...");
            ui.ctx().request_repaint_after_secs(0.1);
        } else if self.gave_no_file {
            ui.colored_label(ui.visuals().warn_fg_color, NO_FILE);
        }
        None
    }
}

fn run_system_chooser(Request { title, folder, save_as }: Request) -> Option<PathBuf> {
    let chooser = rfd::FileDialog::new().set_title(title).set_directory(folder);
    match save_as {
        Some(name) => chooser.set_file_name(name.to_string_lossy()).save_file(),
        None => chooser.pick_file(),
    }
}
