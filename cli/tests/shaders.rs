//! The commands that take a shader, and those that describe the command itself.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use scoria_shader::{Bindings, CodeImage, Options};
use tempfile::TempDir;
use tinyjson::JsonValue;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

const SCAN: &[u8] = include_bytes!("../../embed/examples/scan.comp.spv");
const SCAN_SOURCE: &str = include_str!("../../embed/examples/scan.comp");

/// Red and green are the pixel's place, and blue is the time.
const PLACES: &str = "// Places, in °.
#define SCALE \\
    255.0
void mainImage(out vec4 colour, in vec2 at) {
    colour = vec4(floor(at), iTime, 0) / SCALE;
}
";

const TWO_STAGES: &str = "
    override level: f32 = 1.0;
    struct Uniforms { resolution: vec2f, time: f32, tint: i32 }
    @group(0) @binding(3) var<uniform> u: Uniforms;
    @vertex fn place() -> @builtin(position) vec4f { return vec4f(0); }
    @fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
        if (uv.x > 0.5) { discard; }
        return vec4f(uv.y * u.resolution.y * 2, u.time, f32(u.tint), level) / 255;
    }";

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &dyn AsRef<[u8]>)]) -> Folder {
        let folder = Folder(TempDir::with_prefix("my shaders ").unwrap());
        files.iter().for_each(|(name, contents)| fs::write(folder.path(name), contents.as_ref()).unwrap());
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_scoria"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_remove("DISPLAY");
        command.env("SCORIA_CACHE", "0");
        command
    }

    /// The standard output of a command that succeeds and has no complaint.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(status.success() && stderr.is_empty(), "{status}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    #[track_caller]
    fn assert_fails(&self, arguments: &str, status: i32, cause: &str) {
        let output = self.command(arguments).output().unwrap();
        let text = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && text.contains(cause), "{}: {text}", output.status);
        assert!(output.stdout.is_empty());
    }

    #[track_caller]
    fn render(&self, arguments: &str) -> Vec<u8> {
        assert_eq!(self.run(&format!("render {arguments}")), "");
        read_png(&self.path("render.png"))
    }
}

fn read_png(path: &Path) -> Vec<u8> {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes
}

fn grey_png(width: u32, height: u32, pixels: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    png::Encoder::new(&mut file, width, height).write_header().unwrap().write_image_data(pixels).unwrap();
    file
}

fn is_installed(program: &str) -> bool {
    let found = env::split_paths(&env::var_os("PATH").unwrap()).any(|folder| folder.join(program).is_file());
    if !found {
        assert!(env::var_os("SCORIA_TEST_NO_SKIPS").is_none(), "{program} is not installed");
        // The test runner would swallow `eprintln!`.
        _ = writeln!(std::io::stderr(), "skipped part of a test: {program} is not installed");
    }
    found
}

#[test]
fn main_image_has_its_origin_at_the_bottom_left() {
    let folder = Folder::with(&[("places.glsl", &PLACES)]);
    // The size is odd, and takes several bands.
    let expected: Vec<u8> =
        (0..401).rev().flat_map(|y| (0..255).flat_map(move |x| [x, y.min(255) as u8, 9])).collect();
    assert!(folder.render("places.glsl --size 255x401 --time 9") == expected);
    assert!(folder.render("places.glsl --size 255x401 --time 9 --glslang") == expected);
}

#[test]
fn main_image_has_its_usual_uniforms_and_idioms() {
    let source = "#version 300 es
        precision highp float;
        #define turn(a) mat2(cos(a + vec4(0, 11, 33, 0)))
        const mat2 SAME = mat2(1.0);
        float grey(sampler2D sampler, const in highp vec2 at) { return texture(sampler, at).g; }
        /* void main() { is
           not here } */
        void mainImage(out vec4 colour, vec2 at) {
            vec2 whole, uv = modf(at / iResolution.xy + 2.0, whole);
            vec3 turned = vec3(7, 0, 0);
            turned.xz *= turn(0.0) * SAME;
            vec3 parts[4] = vec3[](
                vec3(iResolution.xy, iFrame),
                vec3(iTime, 1.0 / iTimeDelta, iMouse.y),
                vec3(iChannelResolution[1].y, turned.x, dFdy(at.y)),
                255.0 * vec3(grey(iChannel1, uv), texelFetch(iChannel1, ivec2(0), 0).r, textureLod(iChannel1, uv, 1.0)));
            colour.rgb = parts[int(at.x)] / 255.0;
        }";
    let (unused, picture) = (grey_png(1, 1, &[1]), grey_png(1, 2, &[200, 100]));
    let folder = Folder::with(&[("a.frag", &source), ("0.png", &unused), ("1.png", &picture)]);
    let options = "a.frag --size 4X2 --frames 30 --fps 10 --time 1 --uniform iMouse=5,6,0,0 --texture 0.png";
    let row = |grey| [4, 2, 30, 4, 10, 6, 2, 7, 1, grey, 100, 150];
    assert_eq!(folder.render(&format!("{options} --texture 1.png")), [row(200), row(100)].concat());
    folder.assert_fails(&format!("render {options}"), 1, "\"iChannel1\", which takes --texture number 2");
    folder.assert_fails(&format!("render {options} --texture a.frag"), 1, "cannot read a.frag as a PNG file");
}

#[test]
fn glsl_means_what_its_specification_says() {
    let checks = [
        "float a[2] = float[](0., 0.); a[n++] += 1.; ok = n == 1 && a[0] == 1.;",
        "ok = !(n > 0 && ++n > 0) && (n == 0 || ++n > 0) && (n == 0 ? 0 : ++n) == 0 && n == 0;",
        "vec3 v = vec3(n); mat2 m = mat2(n); set(v.y); set(m[1].x); ok = v.y == 2. && m[1][0] == 2.;",
        "ok = vec3(n == 0) == vec3(true) && Pair(n, 1.) == Pair(0, 1.) && Pair(n, 1.) != Pair(0, 2.);",
        "int sum = 0; do { if (n == 1) continue; sum += n; } while (++n < 4); ok = sum == 5;",
        "int sum = 0; for (int i = 0, j = 6; i++ < j; j--) sum++; while (n++ < 2); ok = sum == 3 && n == 3;",
        "ok = late == 6. && iChannelTime[3] == 3.;",
    ];
    let cases: String =
        (0..).zip(checks).map(|(x, check)| format!("case {x}: {{ {check} }} break;\n")).collect();
    let source = format!(
        "struct Pair {{ int a; float b; }};
        float late = 2. * iTime;
        void set(out float x) {{ x = 2.; }}
        void mainImage(out vec4 colour, vec2 at) {{
            int n = iFrame;
            bool ok = false;
            switch (int(at.x)) {{ {cases} }}
            colour = vec4(ok);
        }}"
    );
    let pixels =
        Folder::with(&[("a.glsl", &source)]).render(&format!("a.glsl --time 3 --size {}x1", checks.len()));
    assert_eq!(pixels, vec![255; 3 * checks.len()]);
}

#[test]
fn headers_are_found_and_named_in_errors() {
    let main = "#include \"lib/one.glsl\"\nout vec4 colour;\nvoid main() {\n  colour = vec4(one(), TWO, 3, 255) / 255;\n}";
    let folder = Folder::with(&[
        ("a.frag", &main),
        ("late.frag", &main.replace("TWO", "TOO")),
        ("top.glsl", &"\u{feff}#define TWO 2\r\n"),
        ("self.frag", &"#include \"self.frag\""),
    ]);
    folder.assert_fails("render a.frag", 1, "a.frag:1:1: '#include' : cannot read lib/one.glsl");
    fs::create_dir(folder.path("lib")).unwrap();
    fs::write(folder.path("lib/one.glsl"), "#include \"inner.glsl\"\n#include <top.glsl>").unwrap();
    fs::write(folder.path("lib/inner.glsl"), "\nfloat one() {  return  won; }").unwrap();
    folder.assert_fails("render a.frag", 1, "lib/inner.glsl:2:24: 'won' : undeclared identifier");
    fs::write(folder.path("lib/inner.glsl"), "float one() { return 1; }").unwrap();
    assert_eq!(folder.render("a.frag --size 1x1"), [1, 2, 3]);
    folder.assert_fails("render late.frag", 1, "late.frag:4:24: 'TOO' : undeclared identifier");
    folder.assert_fails("render self.frag", 1, "headers nest more than 100 deep");
}

#[test]
fn deep_nesting_gives_a_result_or_a_message() {
    let shader =
        |expression: &str| format!("void mainImage(out vec4 c, vec2 p) {{ c = vec4({expression}); }}");
    let nested = |depth| format!("{}p.x{}", "(".repeat(depth), ")".repeat(depth));
    let folder = Folder::with(&[
        ("sum.glsl", &shader(&format!("({}0.) / 2040000.", "p.x + ".repeat(16_000)))),
        ("brackets.glsl", &shader(&nested(20_000))),
        ("condition.glsl", &format!("#if {}1\n#endif\n{PLACES}", "!".repeat(8_000_000))),
        ("brackets.wgsl", &TWO_STAGES.replace("u.time", &nested(20_000))),
    ]);
    assert_eq!(folder.render("sum.glsl --size 1x1"), [1; 3]);
    folder.assert_fails("inspect brackets.glsl", 1, "brackets.glsl:1:");
    folder.assert_fails("inspect condition.glsl", 1, "condition.glsl: the compiler failed");
    folder.assert_fails("inspect brackets.wgsl", 1, "brackets.wgsl");
}

#[test]
fn a_plain_shader_has_its_origin_at_the_top_left_and_uniforms_by_name() {
    let folder = Folder::with(&[("two.WGSL", &TWO_STAGES)]);
    let pixels = folder.render("two.WGSL --size 2x2 --time 5 --uniform tint=8 --constant level=70");
    assert_eq!(pixels, [[1, 5, 8, 70], [0; 4], [3, 5, 8, 70], [0; 4]].concat());
    folder.assert_fails(
        "render two.WGSL --uniform hue=1",
        1,
        "\"hue\", only \"resolution\", \"time\", \"tint\"",
    );
    folder.assert_fails("render two.WGSL --uniform resolution=1", 1, "takes 2 numbers");
    folder.assert_fails("render two.WGSL --constant depth=1", 1, "no constant \"depth\", only \"level\"");
    folder.assert_fails(
        "render two.WGSL --entry place",
        1,
        "no fragment shader \"place\", only the vertex shader",
    );
}

#[test]
fn a_range_of_frames_goes_to_numbered_files() {
    let folder = Folder::with(&[("places.glsl", &PLACES)]);
    folder.run("render places.glsl --size 1x1 --frames 9-11 --fps 0.5 --time -1 -o a.b.png");
    let blues = [9, 10, 11].map(|frame| read_png(&folder.path(&format!("a.b-{frame:04}.png")))[2]);
    assert_eq!((blues, fs::read_dir(folder.path("")).unwrap().count()), ([17, 19, 21], 4));
}

#[test]
fn files_as_editors_save_them_work_like_clean_ones() {
    let utf16 = format!("\u{feff}{PLACES}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; _] = [
        PLACES.replace('\n', "\r\n").into(),
        format!("\u{feff}{PLACES}").into(),
        format!("{PLACES}// the end").into(),
        PLACES.chars().map(|latin1| latin1 as u8).collect(),
        utf16,
    ];
    for form in &forms {
        assert_eq!(Folder::with(&[("a.txt", form)]).render("a.txt --size 2x1 --time 3"), [0, 0, 3, 1, 0, 3]);
    }
    let swapped: Vec<u8> = SCAN.chunks(4).flat_map(|word| word.iter().rev()).copied().collect();
    let folder = Folder::with(&[("little.spv", &SCAN), ("big", &swapped)]);
    assert_eq!(folder.run("compile big -o big.scoria"), folder.run("compile little.spv"));
    assert_eq!(
        fs::read(folder.path("big.scoria")).unwrap(),
        fs::read(folder.path("little.spv.scoria")).unwrap()
    );
}

#[test]
fn errors_name_their_file_and_line() {
    let endless = "void mainImage(out vec4 colour, vec2 at) {\n  while (at.x > 0.0) at.x += 1.0;\n  colour = at.xyxy;\n}";
    let folder = Folder::with(&[
        ("a.glsl", &PLACES.replace("iTime", "iTme").replace('\n', "\r\n")),
        ("a.wgsl", &TWO_STAGES.replace("u.time", "u.tim")),
        ("endless.glsl", &endless),
        ("a.spv", &PLACES),
        ("cut.spv", &&SCAN[..100]),
        ("scan.txt", &SCAN_SOURCE),
        ("empty.frag", &""),
        ("a.frag", &"// A shader\n#version 450 // core\nvoid main() {\n\tfloat x = 1 +;\n}"),
        ("none.vert", &"#version 450\nvoid other() {}"),
        ("form.glsl", &"void mainImage() {}"),
        ("open.glsl", &PLACES.replace('}', "")),
    ]);
    let marked =
        "a.glsl:5:30: 'iTme' : undeclared identifier\n      colour = vec4(floor(at), iTme, 0) / SCALE;\n";
    folder.assert_fails("render a.glsl", 1, &format!("scoria: {marked}{}^^^^\n", " ".repeat(31)));
    folder.assert_fails("render a.frag", 1, "a.frag:4:15: syntax error");
    folder.assert_fails("inspect none.vert", 1, "none.vert: Linking vertex stage: Missing entry point");
    folder.assert_fails("render open.glsl", 1, "open.glsl: the text ends too soon");
    folder.assert_fails("render form.glsl", 1, "form.glsl: 'mainImage' : no matching overloaded function");
    folder.assert_fails("inspect a.wgsl", 1, "a.wgsl:8:51: invalid field accessor `tim`");
    folder.assert_fails("render endless.glsl --timeout 0.2", 1, "at endless.glsl:2 was stopped after");
    folder.assert_fails("inspect a.spv", 1, "a.spv does not start with SPIR-V's magic number");
    folder.assert_fails("compile cut.spv", 1, "cut.spv: ");
    folder.assert_fails("compile scan.txt", 1, "give --stage");
    folder.assert_fails("compile scan.txt --stage Compute -o ./scan.txt", 1, "would replace the shader");
    folder.assert_fails("render empty.frag", 1, "empty.frag is empty");
    folder.assert_fails("inspect /dev/zero", 1, "larger than 64 MiB");
    folder.assert_fails("inspect none.frag", 1, "cannot read none.frag");
    folder.assert_fails("render endless.glsl --window", 1, "needs an X11 or Xwayland display");
}

#[test]
fn inspect_prints_tables_and_json() {
    let folder = Folder::with(&[("scan.spv", &SCAN), ("two.wgsl", &TWO_STAGES)]);
    let expected = "compute shader \"main\"
  workgroup: 32 x 1 x 1
  modes: LocalSize 32 1 1
  uses: barriers
  KIND            PLACE               NAME                   TYPE        BYTES
  input           LocalInvocationId   gl_LocalInvocationID   vec3<u32>   12
  input           GlobalInvocationId  gl_GlobalInvocationID  vec3<u32>   12
  storage buffer  set 0, binding 0    Numbers                Numbers     0
                    offset 0          numbers                array<f32>  0
  constant        id 0                SCALE                  f32                = 1
";
    assert_eq!(folder.run("inspect scan.spv"), expected);
    let json: JsonValue = folder.run("inspect two.wgsl --json").parse().unwrap();
    let paint = &json["entry_points"][1];
    assert_eq!(
        [&paint["name"], &paint["stage"]],
        [&"paint".to_owned().into(), &"fragment".to_owned().into()]
    );
    assert_eq!(paint["descriptors"][0]["block"]["members"][2]["offset"], JsonValue::Number(12.0));

    folder.run("compile two.wgsl --backend interpreter --checked --no-optimise");
    let table = folder.run("inspect two.wgsl.scoria");
    assert!(
        table.starts_with("symbol \"place\": ") && table.contains(", checked, unoptimised\nfragment"),
        "{table}"
    );
    let json: JsonValue = folder.run("inspect two.wgsl.scoria --json").parse().unwrap();
    assert_eq!(json["symbols"][1]["entry_point"], *paint);
    let whole = fs::read(folder.path("two.wgsl.scoria")).unwrap();
    fs::write(folder.path("cut"), &whole[..whole.len() / 2]).unwrap();
    folder.assert_fails("inspect cut", 1, "cut: the image is damaged");
}

#[test]
fn compile_writes_an_image_that_the_library_runs_as_it_is() {
    let folder = Folder::with(&[("scan.spv", &SCAN), ("scan.comp", &SCAN_SOURCE)]);
    folder.run("compile scan.comp --constant SCALE=3 --emit spirv --output three.spv");
    for source in ["scan.comp --constant SCALE=3", "scan.spv --constant 0=3", "three.spv"] {
        folder.run(&format!("compile {source} --output image"));
        let image = CodeImage::from_bytes(&fs::read(folder.path("image")).unwrap()).unwrap();
        // SAFETY: the command has just made it.
        let (mut scan, mut numbers) = (unsafe { image.load("main", &Options::new()) }.unwrap(), [1f32; 32]);
        scan.dispatch([1; 3], &mut Bindings::new().buffer_mut((0, 0), &mut numbers)).unwrap();
        assert_eq!((scan.is_precompiled(), numbers[31]), (true, 96.0), "{source}");
    }
    folder.assert_fails("compile scan.spv --constant SCALE=1,5", 1, "SCALE takes a number of type f32");
}

#[test]
fn compile_emits_each_form() {
    let folder = Folder::with(&[("scan.comp", &SCAN_SOURCE)]);
    folder.run("compile scan.comp --emit spirv");
    let [shader, lanes, assembly] = ["shader-ir", "lane-ir", "assembly"].map(|form| {
        let text = folder.run(&format!("compile scan.comp --emit {form}"));
        assert_eq!(folder.run(&format!("compile scan.comp.spv --emit {form}")), text);
        text
    });
    assert!(
        shader.starts_with("; compute shader \"main\"\n") && shader.to_lowercase().contains("barrier"),
        "{shader}"
    );
    assert!(lanes.contains("function compute") && assembly.contains("code_bytes"), "{lanes}\n{assembly}");
}

#[test]
fn the_picture_in_the_manual_is_that_of_its_shader() {
    let (folder, docs) = (Folder::with(&[]), Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs"));
    fs::copy(docs.join("render.glsl"), folder.path("a.glsl")).unwrap();
    let (small, large) = (folder.render("a.glsl --size 64x36"), read_png(&docs.join("render.png")));
    let (mut difference, side) = (0, 1280 / 64);
    for (index, &value) in small.iter().enumerate() {
        let (x, y) = (index / 3 % 64 * side, index / 3 / 64 * side);
        let square = (0..side * side)
            .map(|n| usize::from(large[((y + n / side) * 1280 + x + n % side) * 3 + index % 3]));
        difference += (square.sum::<usize>() / (side * side)).abs_diff(value.into());
    }
    assert!(difference < 4 * small.len(), "the mean difference is {}", difference / small.len());
}

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[track_caller]
fn wait_until(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting");
        thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn the_window_follows_the_file_and_keeps_the_last_good_shader() {
    if !is_installed("Xvfb") {
        return;
    }
    let mut server = Command::new("Xvfb");
    server.args("-displayfd 1 -nolisten tcp -noreset -extension GLX -screen 0 200x200x24".split(' '));
    let mut server = Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let display =
        format!(":{}", BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap());
    let (connection, _) = x11rb::connect(Some(&display)).unwrap();
    let root = connection.setup().roots[0].root;
    let shown = || {
        let pixel =
            connection.get_image(ImageFormat::Z_PIXMAP, root, 5, 9, 1, 1, !0).unwrap().reply().unwrap().data;
        [pixel[2], pixel[1], pixel[0]]
    };

    let folder = Folder::with(&[("a.glsl", &PLACES.replace("iTime", "70"))]);
    let mut command = folder.command("render a.glsl --window --size 64x32");
    command.env("DISPLAY", &display).stderr(File::create(folder.path("messages")).unwrap());
    let mut window = Running(command.spawn().unwrap());
    wait_until(|| shown() == [5, 22, 70]);
    fs::write(folder.path("a.glsl"), PLACES.replace("iTime", "nothing")).unwrap();
    wait_until(|| fs::read_to_string(folder.path("messages")).unwrap().contains("a.glsl:5:30"));
    // The old shader goes on drawing, at the new size.
    let id = connection.query_tree(root).unwrap().reply().unwrap().children[0];
    connection.configure_window(id, &x11rb::protocol::xproto::ConfigureWindowAux::new().height(50)).unwrap();
    wait_until(|| shown() == [5, 40, 70]);
    fs::write(folder.path("draft"), PLACES.replace("iTime", "140")).unwrap();
    fs::rename(folder.path("draft"), folder.path("a.glsl")).unwrap();
    wait_until(|| shown() == [5, 40, 140]);
    connection.destroy_window(id).unwrap().check().unwrap();
    wait_until(|| window.0.try_wait().unwrap().is_some());
    assert!(window.0.wait().unwrap().success());
}

#[test]
fn a_long_render_shows_its_progress_on_a_terminal() {
    if !is_installed("script") {
        return;
    }
    let noise =
        "void mainImage(out vec4 c, vec2 p) { c = fract(sin(p.x * p.y + p.x + vec4(0, 1, 2, 3)) * 4e4); }";
    let folder = Folder::with(&[("a.glsl", &noise)]);
    // The first frame is larger than a pipe holds, and its reader is slow.
    let script = "mkfifo a-0000.png; (sleep 1.2; cat >/dev/null) <a-0000.png &
        \"$SCORIA\" render a.glsl --size 256x256 --frames 0-1 -o a.png";
    let mut terminal = Command::new("script");
    terminal
        .args(["-qec", script, "/dev/null"])
        .env("SCORIA", env!("CARGO_BIN_EXE_scoria"))
        .env("SHELL", "/bin/sh");
    let output = terminal.current_dir(folder.path("")).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && text.ends_with("#] 100%, 0 s left\r\x1b[K"), "{text:?}");
}

#[test]
fn the_command_describes_itself_and_has_conventional_statuses() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run("--version"), concat!("scoria ", env!("CARGO_PKG_VERSION"), "\n"));
    for command in ["", "run", "render", "inspect", "compile", "completions"] {
        assert!(folder.run(&format!("{command} --help")).contains("Examples:\n"), "{command}");
    }
    for shell in ["bash", "Zsh", "fish"] {
        assert!(folder.run(&format!("completions {shell}")).contains("no-optimise"), "{shell}");
    }
    fs::write(folder.path("complete"), folder.run("completions bash")).unwrap();
    let press_tab =
        ". ./complete; COMP_WORDS=(scoria ren) COMP_CWORD=1; _scoria scoria ren scoria; echo $COMPREPLY";
    let completed =
        Command::new("bash").args(["-c", press_tab]).current_dir(folder.path("")).output().unwrap();
    assert_eq!(completed.stdout, b"render\n");

    folder.assert_fails("", 2, "Usage:");
    folder.assert_fails("rendr", 2, "render");
    folder.assert_fails("render a --size 20000x1", 2, "sides from 1 to 16384");
    folder.assert_fails("render a --frames 9-3", 2, "the first and the last");
    folder.assert_fails("render a --fps 0", 2, "from 0.001");
    let full =
        folder.command("completions bash").stdout(File::create("/dev/full").unwrap()).output().unwrap();
    assert!(full.status.code() == Some(1) && full.stderr.starts_with(b"scoria: cannot write the output"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(folder.command("completions bash").stdout(writer).output().unwrap().stderr, b"");
}
