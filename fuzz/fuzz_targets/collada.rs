//! The Collada reader. The input is a `.dae`, or a `.zae` if it begins like an archive.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = if bytes.starts_with(b"PK") { "input.zae" } else { "input.dae" };
    if let Ok(model) = rigview::import::Importer::default().load_bytes(name, bytes) {
        rigview_fuzz::exercise(model);
    }
});
