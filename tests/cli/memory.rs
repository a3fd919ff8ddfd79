//! Small files that would take gigabytes or minutes.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::failures::assert_fails;
use crate::sandbox::Sandbox;

/// One triangle. `padding` adds bytes to the file, and so to its memory budget.
fn triangle(padding: usize) -> Value {
    let mut buffer: Vec<u8> = bytemuck::cast_slice(&[0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]).into();
    buffer.resize(buffer.len() + padding, 0);
    json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": buffer.len(), "uri": format!("data:;base64,{}", BASE64_STANDARD.encode(buffer)) }],
    })
}

#[cfg(target_os = "linux")]
#[test]
fn commands_that_draw_nothing_hold_no_pixels() {
    let sandbox = Sandbox::new();
    image::GrayImage::new(4096, 4096).save(sandbox.path("black.png")).unwrap();
    let mut model = triangle(4 << 20);
    // Together they decode to 1 GiB.
    model["images"] = vec![json!({ "uri": "black.png" }); 16].into();
    model["textures"] = (0..16).map(|index| json!({ "source": index })).collect();
    model["materials"] = (0..16).map(|index| json!({ "emissiveTexture": { "index": index } })).collect();
    std::fs::write(sandbox.path("a.gltf"), model.to_string()).unwrap();
    for args in ["info a.gltf", "check --strict a.gltf", "pose a.gltf --validate -o a.obj"] {
        let id = sandbox.command(args).stdout(std::process::Stdio::null()).spawn().map(|child| child.id()).unwrap();
        let mut status = 0;
        // SAFETY: zeros are a valid `rusage`, and the call writes only to it and to `status`.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::wait4(id as libc::pid_t, &mut status, 0, &mut usage);
            usage
        };
        let peak_mib = usage.ru_maxrss >> 10;
        assert!(status == 0 && (1..600).contains(&peak_mib), "{args}: status {status}, {peak_mib} MiB");
    }
}

#[test]
fn a_crowd_of_too_many_different_clips_is_refused() {
    let sandbox = Sandbox::new();
    let mut model = triangle(0);
    model["nodes"].as_array_mut().unwrap().resize(20_000, json!({}));
    model["animations"] = vec![json!({ "channels": [], "samplers": [] }); 300].into();
    std::fs::write(sandbox.path("a.gltf"), model.to_string()).unwrap();
    let output = sandbox.command("render a.gltf --instances 300 -o a.png").output().unwrap();
    assert_fails(&output, "at most 100 of its clips");
    sandbox.picture("a.gltf --instances 300 --clip 7");
}
