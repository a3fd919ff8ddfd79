//! The BVH reader. The input is a `.bvh`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = "input.bvh";
    if let Ok(model) = rigview::import::Importer::default().load_bytes(name, bytes) {
        rigview_fuzz::exercise(model);
    }
});
