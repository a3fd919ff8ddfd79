//! Collects what Assimp logs while it reads, and turns its warnings into findings.

use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::ptr;

use russimp_ng::sys::{aiAttachLogStream, aiDetachLogStream, aiLogStream};

use crate::model::{Code, Finding, Place};

/// Parts of the warnings that change neither the picture nor the motion, or that another finding covers.
const HARMLESS: [&str; 33] = [
    "3DS: Empty material name",
    "3DS: Ignoring roll track",
    "3DS: Skipping FOV animation",
    "AC3D: No material has been found",
    "ASE: Found target animation channel",
    "ASE: Ignoring target transform",
    // Each version of Blender lacks some fields of the others.
    "BlendDNA: Did not find a field",
    "Bone name is expected to be enclosed",
    "Collada: No material specified",
    "Collada: Unexpected effect input mapping",
    "Failed to read MD5ANIM file",
    "Found group with no material assigned",
    "Ignored file of",
    "LWS: envelopes for  LightIntensity",
    "No hierarchy information has been found",
    "No object detected to attach",
    "Quake 1 MDL model has more than",
    "Quake III frame limit",
    "Quake III shader limit",
    "Quake III triangle limit",
    "Quake III vertex limit",
    "Skipping one or more lines with the same contents",
    "Texture file name has zero length",
    "than Quake 2 supports",
    "Unable to find shader record",
    "Unable to find source surface",
    "Unable to locate fallback material file",
    "unexpected illumination model",
    "Unknown data object",
    "Unknown kind of",
    "UVs are declared to be 3D",
    // Logged for every link to a vertex's own joint, whose weight that joint then gets after all.
    "The bone index will be ignored, the weight will be assigned",
    "Length of texture file name is zero",
];
/// How the warnings begin that end in the name of a file that was not found.
const MISSING_FILE: [&str; 2] = ["OBJ: Unable to locate material file ", "LWS: Failed to read external file "];
/// Follows from a missing material library, once for each material.
const MISSING_MATERIAL: &str = "OBJ: failed to locate material";
/// The most warnings that become findings of their own.
const MAX_FINDINGS: usize = 8;

thread_local! {
    static WARNINGS: RefCell<Warnings> = RefCell::default();
}

/// The first few different warnings, and the number of the others.
#[derive(Default)]
pub(super) struct Warnings {
    first: Vec<String>,
    more: usize,
}

/// Runs `import`, which calls Assimp on this thread. Assimp has one log, so the caller must hold its lock.
pub(super) fn capture<T>(import: impl FnOnce() -> T) -> (T, Warnings) {
    let stream = aiLogStream { callback: Some(receive), user: ptr::null_mut() };
    // SAFETY: Assimp copies the struct, and the callback needs no data.
    unsafe { aiAttachLogStream(&stream) };
    let result = import();
    // SAFETY: it was attached above.
    unsafe { aiDetachLogStream(&stream) };
    (result, WARNINGS.take())
}

unsafe extern "C" fn receive(line: *const c_char, _user: *mut c_char) {
    // SAFETY: Assimp passes a C string.
    let line = unsafe { CStr::from_ptr(line) }.to_string_lossy();
    // A line reads "Warn,  T0: message".
    if let Some((label, message)) = line.split_once(": ")
        && (label.starts_with("Warn") || label.starts_with("Error"))
    {
        WARNINGS.with_borrow_mut(|warnings| warnings.add(message.trim()));
    }
}

impl Warnings {
    fn add(&mut self, message: &str) {
        let lacks_library = || self.first.iter().any(|earlier| earlier.starts_with(MISSING_FILE[0]));
        let is_harmless = HARMLESS.iter().any(|part| message.contains(part));
        if is_harmless || (message.starts_with(MISSING_MATERIAL) && lacks_library()) {
            return;
        }
        if self.first.iter().any(|earlier| earlier == message) {
            return;
        }
        if self.first.len() < MAX_FINDINGS {
            self.first.push(message.into());
        } else {
            self.more += 1;
        }
    }

    pub fn findings(&self) -> Vec<Finding> {
        let finding = |code, message: String| Finding::new(code, Place::default(), message);
        let of_warning = |warning: &String| match MISSING_FILE.iter().find_map(|start| warning.strip_prefix(start)) {
            Some(name) => finding(Code::MissingFile, format!("it needs {name:?}, which cannot be read or found")),
            None => finding(Code::SkippedData, format!("Assimp warns: {warning:.200}")),
        };
        let rest =
            (self.more > 0).then(|| finding(Code::SkippedData, format!("Assimp has {} more warnings", self.more)));
        self.first.iter().map(of_warning).chain(rest).collect()
    }
}
