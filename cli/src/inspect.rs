//! `scoria inspect`: the reflection of a module, or the symbols of an image.

use anyhow::{Context, Result};
use scoria_shader::{
    Block, CodeImage, Constant, Descriptor, DescriptorKind, EntryPoint, Scalar, Stage, Variable,
};

use crate::source::{Constants, Input, StageName};

pub const EXAMPLES: &str = "\
Examples:
  scoria inspect blur.comp.spv
  scoria inspect blur.comp.scoria    List the symbols of an image
  scoria inspect sky.wgsl --json | jq '.entry_points[].name'";

#[derive(clap::Args)]
#[command(mut_arg("path", |path| path.value_name("FILE").help("SPIR-V, an image, WGSL in a .wgsl file, or GLSL")))]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The stage of GLSL source [default: by the file's name]
    #[arg(long, ignore_case = true)]
    stage: Option<StageName>,
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { input, stage, json }: &Arguments) -> Result<()> {
    let bytes = input.read()?;
    let parts: Vec<String> = if CodeImage::is_image(&bytes) {
        let image = CodeImage::from_bytes(&bytes).with_context(|| input.path.display().to_string())?;
        let describe = |symbol: &scoria_shader::Symbol| {
            let (name, size, target) = (symbol.name(), symbol.code_size(), symbol.target().escape_debug());
            format!("symbol {name:?}: {size} bytes for {target}\n{}", entry_point(symbol.entry_point()))
        };
        if *json { vec![image.to_json() + "\n"] } else { image.symbols().iter().map(describe).collect() }
    } else {
        let module = input.compile(&bytes, stage.map(Into::into), &Constants::default())?.module;
        if *json {
            vec![module.to_json() + "\n"]
        } else {
            module.entry_points().iter().map(entry_point).collect()
        }
    };
    crate::print(if parts.is_empty() { "no entry points\n".into() } else { parts.join("\n") }.as_bytes())
}

/// What it is, where it is, its name, its type, its size and anything else.
type Row = [String; 6];

fn entry_point(entry: &EntryPoint) -> String {
    let mut text = format!("{} shader {:?}\n", entry.stage, entry.name);
    let uses = [
        (entry.uses_barriers, "barriers"),
        (entry.uses_derivatives, "derivatives"),
        (entry.uses_discard, "discard"),
    ];
    let uses: Vec<_> = uses.into_iter().filter_map(|(is_used, what)| is_used.then_some(what)).collect();
    let [x, y, z] = entry.workgroup_size;
    let workgroup = if entry.stage == Stage::Compute { format!("{x} x {y} x {z}") } else { String::new() };
    for (label, value) in
        [("workgroup", workgroup), ("modes", entry.execution_modes.join(", ")), ("uses", uses.join(", "))]
    {
        if !value.is_empty() {
            text += &format!("  {label}: {value}\n");
        }
    }
    let mut rows: Vec<Row> = Vec::new();
    rows.extend(entry.inputs.iter().map(|input| variable("input", input)));
    rows.extend(entry.outputs.iter().map(|output| variable("output", output)));
    for descriptor in &entry.descriptors {
        rows.push(resource(descriptor));
        rows.extend(descriptor.block.iter().flat_map(members));
    }
    if let Some(block) = &entry.push_constants {
        rows.push(["push constants", "", "", "", &block.size.to_string(), ""].map(str::to_owned));
        rows.extend(members(block));
    }
    rows.extend(entry.constants.iter().map(constant));
    text + &table(rows)
}

fn variable(role: &str, variable: &Variable) -> Row {
    let place = match (&variable.built_in, variable.location.unwrap_or(0), variable.component) {
        (Some(built_in), ..) => built_in.clone(),
        (_, location, 0) => format!("location {location}"),
        (_, location, component) => format!("location {location}, component {component}"),
    };
    let notes =
        variable.decorations.iter().map(String::as_str).chain((!variable.is_used).then_some("unused"));
    let notes = notes.collect::<Vec<_>>().join(", ");
    [role, &place, &variable.name, &variable.type_name, &variable.size.to_string(), &notes].map(str::to_owned)
}

fn resource(descriptor: &Descriptor) -> Row {
    let kind = match descriptor.kind {
        DescriptorKind::UniformBuffer => "uniform buffer",
        DescriptorKind::StorageBuffer => "storage buffer",
        DescriptorKind::SampledImage => "sampled image",
        DescriptorKind::StorageImage => "storage image",
        DescriptorKind::Sampler => "sampler",
        DescriptorKind::CombinedImageSampler => "image and sampler",
        _ => "descriptor",
    };
    let place = format!("set {}, binding {}", descriptor.set, descriptor.binding);
    let size = descriptor.block.as_ref().map_or(String::new(), |block| block.size.to_string());
    let count = match descriptor.count {
        Some(1) => String::new(),
        Some(count) => format!("array of {count}"),
        None => "array of open length".into(),
    };
    [kind, &place, &descriptor.name, &descriptor.type_name, &size, &count].map(str::to_owned)
}

fn members(block: &Block) -> impl Iterator<Item = Row> {
    block.members.iter().map(|member| {
        let (place, size) = (format!("  offset {}", member.offset), member.size.to_string());
        ["", &place, &member.name, &member.type_name, &size, ""].map(str::to_owned)
    })
}

fn constant(&Constant { ref name, id, scalar, bits, .. }: &Constant) -> Row {
    let value = match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::Uint(_) => bits.to_string(),
        Scalar::Int(width) => ((bits as i64) << (64 - width) >> (64 - width)).to_string(),
        Scalar::Float(32) => f32::from_bits(bits as u32).to_string(),
        Scalar::Float(64) => f64::from_bits(bits).to_string(),
        _ => format!("{bits:#x}"),
    };
    ["constant", &format!("id {id}"), name, &scalar.to_string(), "", &format!("= {value}")].map(str::to_owned)
}

fn table(mut rows: Vec<Row>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    rows.insert(0, ["KIND", "PLACE", "NAME", "TYPE", "BYTES", ""].map(str::to_owned));
    rows.iter_mut().flatten().for_each(|cell| *cell = cell.replace(char::is_control, "\u{fffd}"));
    let widths: [usize; 6] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).fold(0, usize::max));
    let line = |row: &Row| {
        let padded =
            |(cell, width): (&String, usize)| format!("  {cell}{}", " ".repeat(width - cell.chars().count()));
        row.iter().zip(widths).map(padded).collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
