//! Packages, files beside the model, and text as people and programs save it.

use rigview::import::{self, Cause};

use super::*;

const REFERENCE: &str = "def \"arm\" (references = @PATH@) {}";

fn referring_to(path: &str) -> String {
    layer("", &REFERENCE.replace("PATH", path))
}

#[test]
fn the_contents_decide_the_format() {
    let (text, binary) = (read("formats/arm.usda"), read("formats/arm.usdc"));
    let package = zipped(&[("arm.usdc", &binary)]);
    for name in ["arm.usd", "ARM.USDA", "arm.usdc", "arm.usdz", "arm.bin"] {
        for bytes in [&text, &binary, &package] {
            arm::assert_bends(&Importer::default().load_bytes(name, bytes).unwrap(), 0, name);
        }
    }
}

#[test]
fn text_loads_however_it_is_saved() {
    let text = edited("formats/arm.usda", &[]);
    let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let extras = "// a note with a { brace\n/* and ( another */ uint[] ids = [1]\nfloat odd = -nan
        asset frames.timeSamples = { 1: @a.png@ }\npathExpression members = \"/Rig//\"\nhalf3[]";
    let variants = [
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        text.replace('\n', " \n").into_bytes(),
        text.replace("0.5", ".5").replace("(0, 3, 0)", "(0., 3.e0, -.0)").into_bytes(),
        text.replace("half3[]", extras).into_bytes(),
        [text.as_bytes(), b"# caf\xE9"].concat(),
        utf16,
    ];
    for (index, bytes) in variants.iter().enumerate() {
        arm::assert_bends(&Importer::default().load_bytes("arm.usda", bytes).unwrap(), 0, index);
    }
}

#[test]
fn damage_is_named() {
    let (text, binary) = (edited("formats/arm.usda", &[]), read("formats/arm.usdc"));
    let package = zipped(&[("arm.usdc", &binary)]);
    let newer = [&binary[..9], &[99], &binary[10..]].concat();
    let deep = layer("", &format!("{}{}", "def \"a\" {".repeat(100_000), "}".repeat(100_000)));
    let cases: [(&[u8], &str); 11] = [
        (&text.as_bytes()[..text.len() - 50], "truncated"),
        (&binary[..binary.len() / 2], "truncated"),
        (&package[..package.len() / 2], "truncated"),
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
        (b"#usda 1.0", "no visible meshes"),
        (&newer, "binary USD 0.99"),
        (&zipped(&[("notes.txt", b"")]), "no USD layer"),
        (deep.as_bytes(), "nested more than"),
        (&text.replace("(0.5, 1, 0)", "(0.5, 1)").into_bytes(), "line 37 has 2 numbers where 3 belong"),
        (&text.replace("[3]", "[três]").into_bytes(), "line 35 is not valid USD, at \"três]\""),
    ];
    for (bytes, cause) in cases {
        assert_refused(Importer::default().load_bytes("arm.usdz", bytes), cause);
    }
}

#[test]
fn a_package_may_not_unpack_past_the_budget() {
    let mut package = zipped(&[("arm.usda", &read("formats/arm.usda"))]);
    let directory = package.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    package[directory + 24..][..4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    assert_refused(Importer::default().load_bytes("arm.usdz", &package), "once unpacked");
}

#[test]
fn no_count_in_a_binary_layer_is_trusted() {
    let original = read("usd/traits.usdc");
    let mut refused = 0;
    for at in 0..original.len() - 8 {
        let mut bytes = original.clone();
        let number = u64::from_le_bytes(*bytes[at..].first_chunk().unwrap());
        if (1..1 << 16).contains(&number) {
            bytes[at..at + 8].copy_from_slice(&(1u64 << 40).to_le_bytes());
            refused += usize::from(Importer::default().load_bytes("traits.usdc", &bytes).is_err());
        }
    }
    assert!(refused > 50, "{refused}");
}

#[test]
fn a_package_may_hold_a_package() {
    let inner = zipped(&[("scene/arm.usdc", &read("formats/arm.usdc"))]);
    for path in ["parts/inner.usdz", "parts/inner.usdz[scene/arm.usdc]"] {
        let model = try_package(&[("root.usda", referring_to(path).as_bytes()), ("parts/inner.usdz", &inner)]);
        arm::assert_bends(&model.unwrap(), 0, path);
    }
}

#[test]
fn each_layer_is_found_from_the_one_that_names_it_and_is_listed() {
    let scratch = Scratch::new();
    let root = scratch.write("root.usda", referring_to("Parts\\middle.usda"));
    let middle = layer("defaultPrim = \"arm\"", &REFERENCE.replace("PATH", "./deep/arm.usdc"));
    let files = [
        root.clone(),
        scratch.write("parts/middle.usda", middle),
        scratch.write("parts/deep/arm.usdc", read("formats/arm.usdc")),
    ];
    let loaded = Importer::default().confined(true).load_all(&[root], &[]).unwrap().remove(0);
    arm::assert_bends(&loaded.model, 0, "three layers");
    // Where names ignore letter case, a file is listed as it was spelled.
    let real = |files: &[std::path::PathBuf]| Vec::from_iter(files.iter().map(|file| file.canonicalize().unwrap()));
    assert_eq!(real(&loaded.files), real(&files));
}

#[test]
fn a_confined_model_reads_no_layer_outside_its_folder() {
    let scratch = Scratch::new();
    scratch.write("private/arm.usda", read("formats/arm.usda"));
    let plain = scratch.write("model/root.usda", referring_to("../private/arm.usda"));
    let packaged =
        scratch.write("model/root.usdz", zipped(&[("root.usda", referring_to("../../private/arm.usda").as_bytes())]));
    for path in [plain, packaged] {
        assert_eq!(import::load(&path).unwrap().outside_files().count(), 1);
        let error = Importer::default().confined(true).load(&path).unwrap_err();
        assert!(matches!(error.cause, Cause::OutsideFolder(_)), "{error}");
    }
}

#[test]
fn only_a_layer_with_an_absolute_path_is_replaced_by_one_of_its_name() {
    let (scratch, arm) = (Scratch::new(), read("formats/arm.usda"));
    let beside = scratch.write("arm.usda", &arm);
    let load_both = |path: &str| {
        let root = referring_to(path);
        let packaged = try_package(&[("root.usda", root.as_bytes()), ("arm.usda", &arm)]);
        [import::load(scratch.write("root.usda", root)), packaged]
    };
    for model in load_both("./gone/arm.usda") {
        assert_refused(model, "a layer was not found");
    }
    for model in load_both("Q:/gone/arm.usda") {
        assert_says(&model.unwrap(), "arm.usda\" is used in its place");
    }
    let [on_disk, _] = load_both(beside.to_str().unwrap());
    assert_eq!(codes(&on_disk.unwrap()), []);
}

#[test]
fn files_of_a_package_may_differ_only_in_letter_case() {
    let named = |name: &str| layer("", &format!("def Mesh \"{name}\" {{ TRIANGLE }}"));
    let root = layer("subLayers = [@Part.usda@, @part.usda@]", "");
    let model = layers(&[("root.usda", root), ("Part.usda", named("upper")), ("part.usda", named("lower"))]);
    assert_eq!(model.meshes().len(), 2);
}
