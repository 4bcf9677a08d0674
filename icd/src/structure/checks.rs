//! What checked mode looks for in builds and copies.

use rays::build::Job;
use shader::diagnose::structure_exists;

use crate::checking::is_checking;
use crate::prelude::*;
use crate::settings::SETTINGS;

const GONE: &str = "has been destroyed, or its buffer or memory has";

/// Work cannot go on with a structure whose memory may be freed.
pub fn check_structure(structure: Span) -> Result {
    let address = structure.address();
    if is_checking() && !structure_exists(address) {
        return Err(invalid!("the acceleration structure at {address:#x} {GONE}"));
    }
    Ok(())
}

/// Makes an instance of a structure that is gone inactive.
pub fn unless_gone(address: u64) -> u64 {
    if structure_exists(address) { address } else { 0 }
}

/// Reports the first instance that names no bottom level.
pub fn check_instances(job: &Job) -> Result {
    let fault = |(index, reference): (usize, u64)| {
        let what = match (job.locate)(reference) {
            _ if reference == 0 => return None,
            0 => GONE,
            // SAFETY: a structure exists there, and they are all far larger than a header.
            address if unsafe { rays::build::is_bottom_level(address) } => return None,
            _ => "has not been built as a bottom level",
        };
        Some(format!(
            "instance {index} of a build names the acceleration structure {reference:#x}, which {what}"
        ))
    };
    match job.description.instance_references().enumerate().find_map(fault) {
        Some(message) if SETTINGS.faults_are_fatal => return Err(Error::invalid(message)),
        Some(message) => log::error!("{message}"),
        None => {}
    }
    Ok(())
}
