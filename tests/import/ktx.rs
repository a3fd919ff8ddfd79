//! KTX2 textures.

use rigview::model::{Code, Model};
use serde_json::json;

use crate::support::document::data_uri;
use crate::support::*;

// Vulkan's numbers.
const RGB8_SRGB: u32 = 29;
const RGBA8_SRGB: u32 = 43;
const BC7_SRGB: u32 = 146;

/// The fixtures are 8 pixels square, with these colours in their quarters, in rows from the top.
const QUARTERS: [[u8; 4]; 4] = [[200, 40, 40, 255], [40, 200, 40, 255], [40, 40, 200, 255], [120, 120, 120, 100]];

fn expected_pixels() -> Vec<[u8; 4]> {
    (0..64).map(|pixel| QUARTERS[pixel / 32 * 2 + pixel % 8 / 4]).collect()
}

/// A texture of one level. With `zstd`, its bytes are one stored block of a Zstandard frame.
fn plain(format: u32, pixels: &[u8], zstd: bool) -> Vec<u8> {
    let block_header = ((pixels.len() as u32) << 3 | 1).to_le_bytes();
    let level = if zstd { [b"\x28\xB5\x2F\xFD\x00\x00", &block_header[..3], pixels].concat() } else { pixels.to_vec() };
    let header = [format, 1, 8, 8, 0, 0, 1, 1, 2 * u32::from(zstd), 104, 4, 0, 0].map(u32::to_le_bytes);
    let index = [0, 0, 108, level.len() as u64, pixels.len() as u64].map(u64::to_le_bytes);
    [b"\xABKTX 20\xBB\r\n\x1A\n", header.as_flattened(), index.as_flattened(), &4u32.to_le_bytes(), &level].concat()
}

fn load(file: &[u8]) -> Model {
    let mut arm = arm::gltf();
    arm.set_texture(&data_uri(file));
    arm.json["textures"][0] = json!({ "extensions": { "KHR_texture_basisu": { "source": 0 } } });
    arm.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    arm.load()
}

fn files() -> [Vec<u8>; 5] {
    let [stored, compressed] = [false, true].map(|zstd| plain(RGBA8_SRGB, expected_pixels().as_flattened(), zstd));
    [stored, compressed, read("ktx2/etc1s.ktx2"), read("ktx2/uastc.ktx2"), read("ktx2/uastc-zstd.ktx2")]
}

#[test]
fn every_encoding_gives_the_same_picture() {
    // ETC1S stores five bits of each colour.
    for (file, tolerance) in files().into_iter().zip([0, 0, 8, 0, 0]) {
        let model = load(&file);
        assert_eq!(model.findings(), []);
        let image = &model.images()[0];
        assert_eq!((image.width, image.height), (8, 8));
        let errors =
            image.rgba.iter().zip(expected_pixels().concat()).map(|(actual, expected)| actual.abs_diff(expected));
        assert!(errors.max().unwrap() <= tolerance, "{:?}", image.rgba);
    }
    assert_eq!(load(&plain(RGB8_SRGB, &[1, 2, 3].repeat(64), false)).images()[0].rgba, [1, 2, 3, 255].repeat(64));
}

#[test]
fn what_cannot_be_decoded_is_named_and_the_model_loads() {
    for (file, cause) in [
        (plain(BC7_SRGB, &[0; 64], false), "BC7"),
        (plain(RGBA8_SRGB, &[0; 100], true), "does not match its size"),
        (read("ktx2/etc1s.ktx2")[..120].to_vec(), "stops short"),
    ] {
        let model = load(&file);
        assert_eq!(codes(&model), [Code::UnreadableTexture]);
        assert!(model.findings()[0].message.contains(cause), "{}", model.findings()[0]);
    }
}

#[test]
fn a_damaged_texture_is_decoded_or_reported() {
    for file in files() {
        for (at, change) in (0..file.len()).flat_map(|at| [(at, 0x01), (at, 0xFF)]) {
            let mut damaged = file.clone();
            damaged[at] ^= change;
            let model = load(&damaged);
            assert_eq!(model.image_count() + model.findings().len(), 1, "byte {at}");
        }
    }
}
