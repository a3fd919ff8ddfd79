//! The glTF reader, from the container to compressed data. The input is a `.gltf` or a `.glb`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(model) = rigview::import::Importer::default().load_bytes("input.gltf", bytes) {
        rigview_fuzz::exercise(model);
    }
});
