//! Finding textures that have moved, and telling their formats.

use std::io::ErrorKind;
use std::net::TcpListener;

use image::ImageFormat;
use rigview::import::{self, Importer};
use rigview::model::Code;

use crate::support::document::data_uri;
use crate::support::*;

fn textured(uri: &str) -> String {
    let mut arm = arm::gltf();
    arm.set_texture(uri);
    arm.text()
}

/// The findings of a model in `model/` that names its texture so, which must be found at `actual`.
#[track_caller]
fn findings_with_texture(written: &str, actual: &str) -> Vec<String> {
    let scratch = Scratch::new();
    let image = scratch.write(actual, png(&[[1, 2, 3, 4]]));
    let path = scratch.write("model/arm.gltf", textured(written));
    let loaded = Importer::default().load_all(&[path], &[]).unwrap().remove(0);
    assert_eq!(loaded.model.images()[0].rgba, [1, 2, 3, 4], "{written}");
    assert_eq!(loaded.files[1].canonicalize().unwrap(), image.canonicalize().unwrap());
    loaded.model.findings().iter().map(ToString::to_string).collect()
}

#[test]
fn letter_case_slashes_and_percent_signs_are_no_fault() {
    let cases = [
        ("skin.png", "model/skin.png"),
        ("./skin.png", "model/skin.png"),
        (r"maps\body\skin.png", "model/maps/body/skin.png"),
        ("Maps/SKIN.PNG", "model/maps/Skin.png"),
        ("../Shared/skin.png", "shared/skin.png"),
        ("my%20%E7%9A%AE.png", "model/my 皮.png"),
        ("100%25.png", "model/100%25.png"),
    ];
    for (written, actual) in cases {
        assert_eq!(findings_with_texture(written, actual), [""; 0], "{written}");
    }
}

#[test]
fn moved_textures_are_found() {
    let cases = [
        (r"C:\Users\Ana\Documents\maps\skin.png", "skin.png"),
        ("/home/ana/art/body/skin.png", "body/skin.png"),
        ("file:///C:/art/skin.png", "skin.png"),
        (r"\\studio\art\skin.png", "skin.png"),
        ("skin.png", "Textures/skin.png"),
        ("skin.png", "../textures/skin.png"),
        ("skin.png", "arm.fbm/skin.png"),
        ("skin.png", "old name.fbm/skin.png"),
    ];
    for (written, used) in cases {
        assert_eq!(findings_with_texture(written, &format!("model/{used}")), [""; 0], "{written}");
    }
}

#[test]
fn a_texture_of_another_format_stands_in_and_is_named() {
    let expected = r#""skin.psd" was not found, and "skin.png" is used in its place [substituted-file]"#;
    assert_eq!(findings_with_texture("skin.psd", "model/skin.png"), [expected]);
}

#[test]
fn the_path_as_written_comes_first() {
    let scratch = Scratch::new();
    for (name, grey) in [("skin.png", 1), ("textures/skin.png", 2), ("body/skin.png", 3)] {
        scratch.write(name, png(&[[grey; 4]]));
    }
    assert_eq!(import::load(scratch.write("arm.gltf", textured("body/skin.png"))).unwrap().images()[0].rgba, [3; 4]);
}

#[test]
fn a_uri_is_never_fetched() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let site = format!("http://{}", server.local_addr().unwrap());
    let scratch = Scratch::new();

    let model = import::load(scratch.write("a.gltf", textured(&format!("{site}/skin.png")))).unwrap();
    assert_eq!(codes(&model), [Code::MissingTexture]);
    assert_eq!(model.materials()[0].base_color_map, None);
    assert_refused(
        import::load(scratch.write("b.gltf", arm::gltf().text_with(&format!("{site}/arm.bin")))),
        "never fetched",
    );
    assert_eq!(server.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_tga_loads_under_any_name_or_none() {
    let tga = picture(ImageFormat::Tga, &[[1, 2, 3, 4]]);
    let embedded = data_uri(&tga);
    for (written, actual) in
        [("skin.TGA", "skin.TGA"), ("skin.psd", "skin.tga"), ("skin.png", "skin.png"), (&embedded, "unused")]
    {
        let scratch = Scratch::new();
        scratch.write(actual, &tga);
        let model = import::load(scratch.write("arm.gltf", textured(written))).unwrap();
        assert_eq!(model.images()[0].rgba, [1, 2, 3, 4], "{written}");
    }
}

#[test]
fn an_unknown_image_is_not_taken_for_a_tga() {
    let scratch = Scratch::new();
    scratch.write("skin.ktx", [b"\xabKTX 11\xbb\r\n\x1a\n".as_slice(), &[0; 68]].concat());
    let model = import::load(scratch.write("arm.gltf", textured("skin.ktx"))).unwrap();
    assert_eq!(codes(&model), [Code::UnreadableTexture]);
    assert!(model.findings()[0].message.ends_with("format could not be determined"), "{:?}", model.findings());
}
