pub fn run(_: Vec<std::path::PathBuf>, _: super::args::SceneArgs) -> super::Result<()> {
    Ok(())
}
