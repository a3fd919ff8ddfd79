//! Compiles `shaders/` to SPIR-V, and turns the constants that they share with the host into Rust.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=shaders");
    // Windows gives the main thread 1 MiB of stack, and the limits on nesting in files assume the usual 8.
    if std::env::var("CARGO_CFG_TARGET_ENV")? == "msvc" {
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
    #[cfg(feature = "vulkan")]
    shaders::build(std::path::Path::new(&std::env::var("OUT_DIR")?))?;
    Ok(())
}

#[cfg(feature = "vulkan")]
mod shaders {
    use std::error::Error;
    use std::fs;
    use std::path::Path;

    use shaderc::{CompileOptions, Compiler, ResolvedInclude, ShaderKind};

    pub fn build(out: &Path) -> Result<(), Box<dyn Error>> {
        fs::write(out.join("constants.rs"), constants(&fs::read_to_string("shaders/constants.glsl")?))?;
        let compiler = Compiler::new()?;
        for entry in fs::read_dir("shaders")? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            let kind = match name.rsplit('.').next() {
                Some("vert") => ShaderKind::Vertex,
                Some("frag") => ShaderKind::Fragment,
                Some("comp") => ShaderKind::Compute,
                _ => continue,
            };
            let source = fs::read_to_string(Path::new("shaders").join(&name))?;
            for tables in ["STORAGE", "TEXEL"] {
                let code = compiler.compile_into_spirv(&source, kind, &name, "main", Some(&options(tables)?));
                let code = code.inspect_err(|error| eprintln!("{error}"))?;
                fs::write(out.join(format!("{name}.{tables}.spv")), code.as_binary_u8())?;
            }
        }
        Ok(())
    }

    /// Drivers optimise anyway, and unoptimised code keeps the names that the layout test reads.
    fn options(tables: &str) -> shaderc::Result<CompileOptions<'static>> {
        let mut options = CompileOptions::new()?;
        options.set_warnings_as_errors();
        options.add_macro_definition(&format!("{tables}_TABLES"), None);
        options.set_include_callback(|name, _, _, _| {
            let content = fs::read_to_string(Path::new("shaders").join(name)).map_err(|error| error.to_string())?;
            Ok(ResolvedInclude { resolved_name: name.into(), content })
        });
        Ok(options)
    }

    /// `const uint NAME = 1;` becomes `pub const NAME: u32 = 1;`. The host has no use for some.
    fn constants(glsl: &str) -> String {
        let lines = glsl.lines().filter_map(|line| line.strip_prefix("const uint ")?.split_once(" = "));
        lines.map(|(name, value)| format!("#[allow(dead_code)] pub const {name}: u32 = {value}\n")).collect()
    }
}
