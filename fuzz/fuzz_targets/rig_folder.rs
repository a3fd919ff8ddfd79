//! The reader of rig folders. The input is the four files, with a `|` after each.

#![no_main]

const FILES: [&str; 4] = ["mesh.obj", "skeleton.bf", "weights.dmat", "pose.dmat"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in FILES.into_iter().zip(bytes.split(|&byte| byte == b'|')) {
        std::fs::write(folder.path().join(name), contents).unwrap();
    }
    if let Ok(model) = rigview::import::load(folder.path()) {
        rigview_fuzz::exercise(model);
    }
});
