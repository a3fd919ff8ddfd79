//! The USD reader, which tells text, binary and packages by their contents.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(model) = rigview::import::Importer::default().load_bytes("input.usd", bytes) {
        rigview_fuzz::exercise(model);
    }
});
