//! `libscoria`, used as a C programmer would: from an installed prefix, through pkg-config.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::agreement::example_on_the_driver;
use super::*;
use crate::harness::built_library;
use crate::harness::system::{output, program};

/// Compiles and links `source` with one of the two libraries.
fn build(prefix: &Path, source: &str, library: &str) -> Option<Command> {
    let embed = Path::new(EXAMPLES).parent().unwrap();
    fs::create_dir_all(prefix.join("lib/pkgconfig")).unwrap();
    fs::copy(embed.join("scoria.pc"), prefix.join("lib/pkgconfig/scoria.pc")).unwrap();
    symlink(embed.join("include"), prefix.join("include")).unwrap();
    symlink(built_library().with_file_name(library), prefix.join("lib").join(library)).unwrap();
    let mut query = program("pkg-config")?;
    query.env("PKG_CONFIG_PATH", "lib/pkgconfig").current_dir(prefix);
    query.args(["--cflags", "--libs", concat!("scoria = ", env!("CARGO_PKG_VERSION"))]);
    let flags = output(query.args(library.ends_with(".a").then_some("--static")));
    let mut compiler = program("cc")?;
    compiler.args(["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-s", "-o", "program", source]);
    assert_eq!(output(compiler.args(flags.split_whitespace()).current_dir(prefix)), "");
    let mut command = Command::new(prefix.join("program"));
    command.env("LD_LIBRARY_PATH", prefix.join("lib")).current_dir(EXAMPLES);
    Some(command)
}

#[test]
fn the_example_gives_the_bits_of_the_driver_with_the_shared_and_the_static_library() {
    let expected = example_on_the_driver();
    for library in ["libscoria.so", "libscoria.a"] {
        let prefix = TempDir::new().unwrap();
        let Some(mut example) = build(prefix.path(), &format!("{EXAMPLES}/example.c"), library) else {
            return;
        };
        let text = output(&mut example);
        assert_eq!(text.lines().count(), expected.len(), "{text}");
        for (line, expected) in text.lines().zip(&expected) {
            let numbers: Vec<f32> = line.split(' ').skip(1).map(|number| number.parse().unwrap()).collect();
            assert_eq!(bits(&numbers), bits(expected), "{library}: {line}");
        }
    }
}

#[test]
fn every_other_function_of_the_header_works() {
    let images = "#version 460
        #extension GL_EXT_debug_printf : require
        layout(binding = 0) uniform sampler2D ramp;
        layout(binding = 1) uniform sampler2D served;
        layout(binding = 2) uniform sampler2DShadow shadow;
        layout(binding = 3, r32f) uniform image2D stored;
        layout(binding = 4, r32f) uniform image2D hosted;
        layout(location = 0) in float x;
        layout(location = 0) out vec4 result;
        void main() {
            result = vec4(texture(ramp, vec2(0.5)).r, texture(served, vec2(x, 0)).r, texture(shadow, vec3(x)), dFdy(x));
            imageStore(stored, ivec2(0), imageLoad(hosted, ivec2(2, 1)));
            imageStore(hosted, ivec2(3, 0), vec4(x));
            debugPrintfEXT(\"%d\", int(x));
        }";
    let (prefix, source) =
        (TempDir::new().unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/api/embedding/surface.c"));
    let Some(mut command) = build(prefix.path(), source, "libscoria.so") else { return };
    let shader = prefix.path().join("images.spv");
    fs::write(&shader, bytemuck::cast_slice(&glsl(Stage::FRAGMENT, images))).unwrap();
    assert_eq!(output(command.arg(shader)), "passed\n");

    let used =
        [source, &format!("{EXAMPLES}/example.c")].map(|path| fs::read_to_string(path).unwrap()).concat();
    let Some(mut nm) = program("nm") else { return };
    let exported =
        output(nm.args(["-D", "--defined-only", "-j"]).arg(built_library().with_file_name("libscoria.so")));
    let unused: Vec<_> = exported.lines().filter(|name| !used.contains(&format!("{name}("))).collect();
    assert!(exported.contains("scoria_last_error") && unused.is_empty(), "{unused:?}");
}
