//! Programs from outside the project: the loader's tools and the display servers.
//!
//! Each is `None` where it is not installed, after the test has been reported as skipped.
//! `SCORIA_TEST_TOOLS` names a prefix with a Vulkan 1.4 loader, its tools and the validation layer.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::{PATIENCE_NS, built_library, skip};

pub fn program(name: &str) -> Option<Command> {
    let path = env::var_os("PATH").unwrap_or_default();
    let found = env::split_paths(&path).map(|directory| directory.join(name)).find(|path| path.is_file());
    if found.is_none() {
        skip(&format!("{name} is not installed"));
    }
    found.map(Command::new)
}

/// One of the Vulkan 1.4 tools, under the validation layer.
pub fn validated_tool(name: &str) -> Option<Command> {
    let Some(prefix) = env::var_os("SCORIA_TEST_TOOLS").map(PathBuf::from) else {
        skip("SCORIA_TEST_TOOLS does not name the Vulkan 1.4 tools");
        return None;
    };
    let mut command = Command::new(prefix.join("bin").join(name));
    command
        .env("LD_LIBRARY_PATH", prefix.join("lib"))
        .env("VK_LAYER_PATH", prefix.join("share/vulkan/explicit_layer.d"))
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    Some(command)
}

/// Runs a program to its successful end, and returns all that it printed.
#[track_caller]
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}: {}\n{text}", output.status);
    text
}

/// The project's `icd.json`, in a directory that has the library under test where that says it is.
pub struct Checkout(TempDir);

impl Checkout {
    pub fn new() -> Self {
        let root = TempDir::with_prefix("a checkout ").unwrap();
        let release = root.path().join("target/release");
        fs::create_dir_all(&release).unwrap();
        symlink(built_library(), release.join("libvulkan_scoria.so")).unwrap();
        fs::write(root.path().join("icd.json"), include_str!("../../../icd.json")).unwrap();
        Self(root)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn manifest(&self) -> PathBuf {
        self.path().join("icd.json")
    }

    /// Has a program see this driver and no other, and no display but one that it is given afterwards.
    pub fn select<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        for variable in ["VK_DRIVER_FILES", "VK_ADD_DRIVER_FILES", "DISPLAY", "WAYLAND_DISPLAY"] {
            command.env_remove(variable);
        }
        command.env("XDG_RUNTIME_DIR", self.path()).env("VK_LOADER_LAYERS_DISABLE", "~implicit~");
        command.env("VK_ICD_FILENAMES", self.manifest())
    }
}

/// A process that ends with the test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        if self.0.try_wait().unwrap().is_none() {
            kill_process(Pid::from_child(&self.0), Signal::TERM).unwrap();
            self.0.wait().unwrap();
        }
    }
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = found() {
            return value;
        }
        assert!(start.elapsed() < Duration::from_nanos(PATIENCE_NS), "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

pub struct Xvfb {
    /// The value for `DISPLAY`.
    pub display: String,
    server: Running,
}

impl Xvfb {
    pub fn start(depth: u8, options: &[&str]) -> Option<Self> {
        let mut command = program("Xvfb")?;
        command.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-extension",
            "GLX",
            "-screen",
            "0",
        ]);
        command.arg(format!("800x700x{depth}")).args(options).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Running(command.spawn().unwrap());
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next();
        Some(Self { display: format!(":{}", number.expect("Xvfb starts").unwrap()), server })
    }

    pub fn process_id(&self) -> u32 {
        self.server.0.id()
    }
}

pub struct Weston {
    server: Option<Running>,
    directory: TempDir,
}

impl Weston {
    pub const SCREEN: [u32; 2] = [320, 200];

    /// The shell `kiosk` resizes each window to the screen, but draws none without an input device.
    pub fn start(shell: &str) -> Option<Self> {
        let (mut command, directory) = (program("weston")?, TempDir::new().unwrap());
        let [width, height] = Self::SCREEN;
        command.args([
            "--backend=headless-backend.so",
            &format!("--shell={shell}-shell.so"),
            "--use-pixman",
            "--no-config",
        ]);
        // Screenshots need `--debug`.
        command.args([
            "--socket=socket",
            "--debug",
            &format!("--width={width}"),
            &format!("--height={height}"),
        ]);
        command.env("XDG_RUNTIME_DIR", directory.path()).stderr(Stdio::null());
        let weston = Self { server: Some(Running(command.spawn().unwrap())), directory };
        wait_for("Weston to start", || UnixStream::connect(weston.socket()).ok());
        Some(weston)
    }

    /// The value for `WAYLAND_DISPLAY`.
    pub fn socket(&self) -> PathBuf {
        self.directory.path().join("socket")
    }

    pub fn screenshot(&self) -> Rgb {
        let pictures = TempDir::new().unwrap();
        let mut command = Command::new("weston-screenshooter");
        command.env("WAYLAND_DISPLAY", self.socket()).env("XDG_RUNTIME_DIR", self.directory.path());
        output(command.env("XDG_PICTURES_DIR", pictures.path()).current_dir(pictures.path()));
        Rgb::read(&fs::read_dir(pictures.path()).unwrap().next().unwrap().unwrap().path())
    }

    pub fn stop(&mut self) {
        self.server = None;
    }
}

#[derive(PartialEq)]
pub struct Rgb {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 3]>,
}

impl Rgb {
    pub fn read(png: &Path) -> Self {
        let mut reader = png::Decoder::new(BufReader::new(fs::File::open(png).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        let pixels = bytes.chunks(info.color_type.samples()).map(|p| [p[0], p[1], p[2]]).collect();
        Self { size: [info.width, info.height], pixels }
    }
}
