//! GLSL through the reference compiler. It is written in C++, so it is run and not built in.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use scoria_shader::Stage;

use super::Text;

pub fn compile(text: &Text, stage: Stage) -> Result<Vec<u8>> {
    let stage = match stage {
        Stage::Vertex => "vert",
        Stage::TessellationControl => "tesc",
        Stage::TessellationEvaluation => "tese",
        Stage::Geometry => "geom",
        Stage::Fragment => "frag",
        Stage::Compute => "comp",
    };
    // The copy has the file's name, which goes into the code, after a `./` that keeps it from being an option.
    let scratch = tempfile::tempdir().context("cannot make a folder for glslangValidator")?;
    let (copy, compiled) = (format!("./{}", text.file_name()), format!("./{}.spv", text.file_name()));
    fs::write(scratch.path().join(&copy), &text.whole)
        .context("cannot copy the shader for glslangValidator")?;
    let mut includes = std::ffi::OsString::from("-I");
    includes.push(std::path::absolute(text.path)?.parent().unwrap_or(Path::new("/")));
    let output = Command::new("glslangValidator")
        .args(["--quiet", "-g", "--target-env", "vulkan1.3", "-S", stage, "-o", &compiled, &copy])
        .arg(includes)
        .current_dir(scratch.path())
        .output()
        .context("cannot run glslangValidator, which is in the package glslang-tools or glslang")?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let errors = said.lines().filter_map(|line| line.strip_prefix("ERROR: "));
        let errors: Vec<_> =
            errors.map(|line| line.replacen(&copy, &text.path.to_string_lossy(), 1)).collect();
        bail!(if errors.is_empty() {
            format!("glslangValidator failed: {}", said.trim())
        } else {
            errors.join("\n")
        });
    }
    fs::read(scratch.path().join(compiled)).context("glslangValidator wrote no SPIR-V")
}
