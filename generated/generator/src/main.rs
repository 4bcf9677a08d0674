//! Writes the generated sources of `scoria-generated` from `vk.xml` and `support.txt`.

mod accessors;
mod api;
mod ash_source;
mod declaration;
mod entry_points;
mod properties;
mod support;
mod tables;
mod types;

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use api::Api;
use ash_source::AshSource;
use support::Support;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const NOTICE: &str = "// Written by scoria-generator from vk.xml and support.txt. Do not edit.\n\n";

fn main() -> ExitCode {
    let Some(registry) = std::env::args_os().nth(1) else {
        eprintln!("usage: scoria-generator PATH/TO/vk.xml");
        return ExitCode::from(2);
    };
    match generate(Path::new(&registry)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("scoria-generator: {error}");
            ExitCode::FAILURE
        }
    }
}

fn generate(registry_path: &Path) -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let (registry, _unknown_markup) = vk_parse::parse_file(registry_path)
        .map_err(|error| format!("cannot read {}: {error:?}", registry_path.display()))?;
    let support = Support::parse(&std::fs::read_to_string(root.join("support.txt"))?);
    let api = Api::select(&registry, support, AshSource::find(&root)?)?;

    let files = [
        ("vk.rs", rustfmt(&root, &types::write(&api))?),
        ("accessors.rs", rustfmt(&root, &accessors::write(&api))?),
        ("tables.rs", rustfmt(&root, &tables::write(&api)?)?),
        ("properties.rs", rustfmt(&root, &properties::write(&api))?),
        ("entry_points.rs", entry_points::as_macro(&rustfmt(&root, &entry_points::write(&api))?)),
    ];
    for (name, text) in files {
        std::fs::write(root.join("src").join(name), format!("{NOTICE}{text}"))?;
    }
    Ok(())
}

fn rustfmt(root: &Path, source: &str) -> Result<String> {
    let mut child = Command::new("rustfmt")
        .args(["--edition", "2024"])
        .current_dir(root)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    child.stdin.take().ok_or("rustfmt has no input")?.write_all(source.as_bytes())?;
    let output = child.wait_with_output()?;
    if !output.status.success() {
        return Err("rustfmt rejected the generated source".into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
