//! The memory budget: small files that would unpack to gigabytes, and textures that are decoded late.

use std::io::Cursor;

use image::{GrayImage, ImageFormat};
use rigview::import::Importer;
use rigview::model::{Code, Model};
use serde_json::json;

use crate::support::document::{Document, data_uri};
use crate::support::*;

const OVER_BUDGET: &str = "MiB or more of data once unpacked";

fn placed_on_many_nodes(mut arm: Document, count: usize) -> Document {
    arm.json["nodes"] = vec![json!({ "mesh": 0 }); count].into();
    arm.json["scenes"] = json!([]);
    arm
}

/// The arm, with this many materials that each have a black square as their texture.
fn with_black_textures(count: usize, side: u32) -> Model {
    let mut file = Cursor::new(Vec::new());
    GrayImage::new(side, side).write_to(&mut file, ImageFormat::Png).unwrap();
    let mut arm = arm::gltf();
    let view = arm.view(file.get_ref());
    for index in 0..count {
        arm.push("images", json!({ "bufferView": view }));
        arm.push("textures", json!({ "source": index }));
        arm.push("materials", json!({ "emissiveTexture": { "index": index } }));
    }
    Importer::default().defer_textures(true).load_bytes("arm.gltf", arm.text().as_bytes()).unwrap()
}

#[test]
fn morphs_and_names_count_for_each_node_that_has_them() {
    let mut morphs = arm::gltf();
    morphs.primitive()["targets"] = vec![json!({}); 3000].into();
    assert_refused(placed_on_many_nodes(morphs, 3000).try_load(), OVER_BUDGET);
    let mut name = arm::gltf();
    name.json["meshes"][0]["name"] = "n".repeat(100_000).into();
    assert_refused(placed_on_many_nodes(name, 5000).try_load(), OVER_BUDGET);
}

#[test]
fn vertices_without_data_count_with_what_assembly_adds_to_them() {
    for count in [7_000_000, 20_000_000] {
        let mut arm = arm::gltf();
        let zeros = arm.push("accessors", json!({ "componentType": 5126, "type": "VEC3", "count": count }));
        arm.primitive()["attributes"] = json!({ "POSITION": zeros });
        assert_refused(arm.try_load(), OVER_BUDGET);
    }
}

#[test]
fn a_texture_that_outgrows_the_budget_is_left_out_by_its_header() {
    // A bitmap's header, for 16,384 pixels square.
    let mut bitmap = picture(ImageFormat::Bmp, &[[0; 4]]);
    bitmap[18..26].copy_from_slice(&[16_384u32.to_le_bytes(); 2].concat());
    let mut arm = arm::gltf();
    arm.set_texture(&data_uri(&bitmap));
    let model = arm.load();
    assert_eq!((codes(&model), model.image_count()), (vec![Code::UnreadableTexture], 0));
    assert!(model.findings()[0].message.contains("memory budget"), "{:?}", model.findings());
}

#[test]
fn textures_that_outgrow_the_budget_together_are_shrunk() {
    let fitting = with_black_textures(2, 4096);
    assert_eq!((codes(&fitting), fitting.images()[1].width), (vec![], 4096));
    let shrunk = with_black_textures(8, 4096);
    assert_eq!((codes(&shrunk), shrunk.image_count()), (vec![Code::ShrunkTextures], 8));
    assert_eq!((shrunk.images()[7].width, shrunk.images()[7].height), (2048, 2048));
}

#[test]
fn deferred_textures_are_checked_at_once_and_decode_to_the_same_pixels() {
    let file = png(&[[1, 2, 3, 4], [5, 6, 7, 8]]);
    let load = |file: &[u8]| {
        let mut arm = arm::gltf();
        arm.set_texture(&data_uri(file));
        Importer::default().defer_textures(true).load_bytes("arm.gltf", arm.text().as_bytes()).unwrap()
    };
    assert_eq!(load(&file).images()[0].rgba, [1, 2, 3, 4, 5, 6, 7, 8]);
    let cut = load(&file[..file.len() - 24]);
    assert_eq!((codes(&cut), cut.images()), (vec![Code::UnreadableTexture], &[][..]));
}
