//! WGSL, through naga.

use std::error::Error;

use anyhow::{Context, Result, anyhow};
use naga::back::{PipelineConstants, pipeline_constants, spv};
use naga::front::wgsl;
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::{Assignment, Text, only};

pub fn compile(text: &Text, constants: &[Assignment]) -> Result<Vec<u8>> {
    let module = wgsl::parse_str(&text.contents).map_err(|error| {
        let place = error.labels().next().and_then(|(span, _)| span.to_range());
        let notes: String = error.notes().map(|note| format!("\n  {note}")).collect();
        anyhow!(text.blame(place, error.message()) + &notes)
    })?;
    let info = validate(text, &module).map_err(|cause| anyhow!(cause))?;
    write(text, (&module, &info), constants)
}

fn validate(text: &Text, module: &naga::Module) -> Result<naga::valid::ModuleInfo, String> {
    let flags = ValidationFlags::all() - ValidationFlags::CONTROL_FLOW_UNIFORMITY;
    Validator::new(flags, Capabilities::all()).validate(module).map_err(|error| {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
        let message = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
        text.blame(error.spans().last().and_then(|(span, _)| span.to_range()), &message)
    })
}

/// naga writes no specialization constants, so they get their values here.
fn write(
    text: &Text,
    (module, info): (&naga::Module, &naga::valid::ModuleInfo),
    constants: &[Assignment],
) -> Result<Vec<u8>> {
    let in_file = || text.path.display().to_string();
    let values: PipelineConstants =
        constants.iter().map(|given| value(module, given)).collect::<Result<_>>()?;
    let (module, info) =
        pipeline_constants::process_overrides(module, info, None, &values).with_context(in_file)?;
    let (source_code, file_name) = (&text.contents, &text.file_name());
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::DEBUG | spv::WriterFlags::LABEL_VARYINGS,
        force_loop_bounding: false,
        debug_info: Some(spv::DebugInfo { source_code, file_name, language: spv::SourceLanguage::WGSL }),
        ..spv::Options::default()
    };
    let words = spv::write_vec(&module, &info, &options, None).with_context(in_file)?;
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

fn value(module: &naga::Module, given: &Assignment) -> Result<(String, f64)> {
    let declared = || {
        module.overrides.iter().map(|(_, constant)| (constant.name.clone().unwrap_or_default(), constant.id))
    };
    let (name, id) =
        declared().find(|(name, id)| given.names(name, id.map(u32::from))).with_context(|| {
            format!(
                "there is no constant {:?}{}",
                given.name,
                only(declared().map(|(name, _)| format!("{name:?}")))
            )
        })?;
    let number =
        given.parse::<f64>("a number").or_else(|error| given.flag().map(f64::from).map_err(|_| error))?;
    Ok((id.map_or(name, |id| id.to_string()), number))
}
