//! From the file that a user names to a module: SPIR-V as it is, and GLSL or WGSL through a compiler.

mod constants;
#[cfg(feature = "glsl")]
mod glsl;
mod isolated;
pub mod text;
mod wgsl;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use scoria_shader::{CodeImage, EntryPoint, Module, Options, Stage};

pub use constants::Assignment;
use text::Text;

const SPIRV_MAGIC: u32 = 0x0723_0203;

#[derive(clap::Args)]
pub struct Input {
    /// SPIR-V, WGSL in a .wgsl file, or GLSL
    #[arg(value_name = "SHADER")]
    pub path: PathBuf,
    /// Has no effect, since glslang compiles all GLSL
    #[arg(long = "glslang", hide = true)]
    _glslang: bool,
}

#[derive(clap::Args, Default)]
pub struct Constants {
    /// Give a value to a specialization constant or override, by name or id
    #[arg(long = "constant", value_name = "NAME=VALUE")]
    given: Vec<Assignment>,
}

/// The stages that run without a pipeline.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum StageName {
    #[value(alias = "vert")]
    Vertex,
    #[value(alias = "frag")]
    Fragment,
    #[value(alias = "comp")]
    Compute,
}

impl From<StageName> for Stage {
    fn from(name: StageName) -> Stage {
        match name {
            StageName::Vertex => Stage::Vertex,
            StageName::Fragment => Stage::Fragment,
            StageName::Compute => Stage::Compute,
        }
    }
}

pub struct Shader {
    spirv: Vec<u8>,
    pub module: Module,
    /// It came in the `mainImage` form.
    pub is_main_image: bool,
    /// Those that the source's compiler has not already folded in.
    constants: Vec<Assignment>,
}

impl Input {
    pub fn read(&self) -> Result<Vec<u8>> {
        text::read(&self.path)
    }

    /// Refuses an output file that is the shader itself.
    pub fn protect_from(&self, output: &Path) -> Result<()> {
        let is_own =
            output.canonicalize().is_ok_and(|output| self.path.canonicalize().is_ok_and(|own| own == output));
        ensure!(!is_own, "writing {} would replace the shader", output.display());
        Ok(())
    }

    /// `stage` is that of GLSL source, whose file name tells it otherwise.
    pub fn compile(&self, bytes: &[u8], stage: Option<Stage>, constants: &Constants) -> Result<Shader> {
        let (name, extensions) = (self.path.display(), extensions(&self.path));
        ensure!(!bytes.is_empty(), "{name} is empty");
        ensure!(!CodeImage::is_image(bytes), "{name} is a compiled image: give its shader instead");
        let is_spirv =
            [u32::to_le_bytes, u32::to_be_bytes].iter().any(|order| bytes.starts_with(&order(SPIRV_MAGIC)));
        let mut constants = constants.given.clone();
        let spirv = match extensions.first().map(String::as_str) {
            _ if is_spirv => bytes.to_vec(),
            Some("spv") => bail!("{name} does not start with SPIR-V's magic number"),
            Some("wgsl") => {
                let (text, constants) = (Text::decode(&self.path, bytes)?, std::mem::take(&mut constants));
                isolated::run(&self.path, || wgsl::compile(&text, &constants))?
            }
            _ => return self.compile_glsl(bytes, stage, constants),
        };
        self.parse(spirv, constants)
    }

    #[cfg(feature = "glsl")]
    fn compile_glsl(&self, bytes: &[u8], stage: Option<Stage>, constants: Vec<Assignment>) -> Result<Shader> {
        let (name, glsl) = (self.path.display(), glsl::Glsl::new(Text::decode(&self.path, bytes)?));
        let is_main_image = glsl.is_main_image();
        let stage =
            is_main_image.then_some(Stage::Fragment).or(stage).or(glsl::stage_of(&extensions(&self.path)));
        let stage = stage.with_context(|| {
            format!("{name} could be any kind of shader: give --stage, or name it .vert, .frag or .comp")
        })?;
        let spirv = isolated::run(&self.path, || glsl.compile(stage))?;
        Ok(Shader { is_main_image, ..self.parse(spirv, constants)? })
    }

    #[cfg(not(feature = "glsl"))]
    fn compile_glsl(&self, _: &[u8], _: Option<Stage>, _: Vec<Assignment>) -> Result<Shader> {
        bail!("{} needs the GLSL compiler: build scoria without --no-default-features", self.path.display())
    }

    fn parse(&self, spirv: Vec<u8>, constants: Vec<Assignment>) -> Result<Shader> {
        let module = Module::new(&spirv).with_context(|| self.path.display().to_string())?;
        Ok(Shader { spirv, module, is_main_image: false, constants })
    }
}

impl Shader {
    /// The module, with the user's constants as its defaults.
    pub fn spirv(&self) -> Result<Vec<u8>> {
        if self.constants.is_empty() {
            return Ok(self.spirv.clone());
        }
        let is_little = self.spirv.starts_with(&SPIRV_MAGIC.to_le_bytes());
        let order = if is_little { u32::from_le_bytes } else { u32::from_be_bytes };
        let mut words: Vec<u32> = self.spirv.as_chunks().0.iter().copied().map(order).collect();
        let declared = &self.entry_points(None, None)?[0].constants;
        self.constants.iter().try_for_each(|given| given.set_default(&mut words, declared))?;
        Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
    }

    /// The entry points of this name and stage, where those are given. There is at least one.
    pub fn entry_points(&self, name: Option<&str>, stage: Option<Stage>) -> Result<Vec<&EntryPoint>> {
        let all = self.module.entry_points();
        let is_meant = |entry: &&EntryPoint| {
            name.is_none_or(|name| name == entry.name) && stage.is_none_or(|stage| stage == entry.stage)
        };
        let meant: Vec<_> = all.iter().filter(is_meant).collect();
        let stage = stage.map_or("entry point".into(), |stage| format!("{stage} shader"));
        let name = name.map_or(String::new(), |name| format!(" {name:?}"));
        let present = all.iter().map(|entry| format!("the {} shader {:?}", entry.stage, entry.name));
        ensure!(!meant.is_empty(), "there is no {stage}{name}{}", only(present));
        Ok(meant)
    }

    /// The options that choose this entry point, with the user's constants.
    pub fn options(&self, entry: &EntryPoint) -> Result<Options> {
        let options = Options::new().stage(entry.stage);
        self.constants.iter().try_fold(options, |options, given| given.specialise(options, &entry.constants))
    }
}

/// Ends the sentence that says what there is not.
pub fn only(present: impl Iterator<Item = String>) -> String {
    match &present.collect::<Vec<_>>()[..] {
        [] => ", nor any other".into(),
        present => format!(", only {}", present.join(", ")),
    }
}

/// In lower case, the last first.
fn extensions(path: &Path) -> Vec<String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.split_once('.')
        .into_iter()
        .flat_map(|(_, extensions)| extensions.rsplit('.'))
        .map(str::to_owned)
        .collect()
}
