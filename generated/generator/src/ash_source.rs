//! Finds out from `ash`'s source which of the registry's names it already has.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use crate::Result;

pub struct AshSource {
    /// Each type in `ash::vk`, and whether it takes a lifetime.
    types: HashMap<String, bool>,
    extensions: String,
}

impl AshSource {
    pub fn find(root: &Path) -> Result<Self> {
        let arguments = ["metadata", "--format-version", "1"];
        let metadata = Command::new(env!("CARGO")).args(arguments).current_dir(root).output()?.stdout;
        let metadata = String::from_utf8(metadata)?;
        let library = metadata
            .split('"')
            .find(|path| path.contains("/ash-0.") && path.ends_with("/src/lib.rs"))
            .ok_or("cargo metadata does not list ash")?;
        let read = |name| std::fs::read_to_string(Path::new(library).with_file_name("vk").join(name));

        let mut types = HashMap::new();
        for file in ["definitions.rs", "enums.rs", "bitflags.rs"] {
            let text = read(file)?;
            types.extend(declared_types(&text));
        }
        Ok(Self { types, extensions: read("extensions.rs")? })
    }

    /// Whether the type takes a lifetime, if `ash` has it.
    pub fn type_lifetime(&self, name: &str) -> Option<bool> {
        self.types.get(name).copied()
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(&format!("\"{name}\\0\""))
    }
}

fn declared_types(text: &str) -> impl Iterator<Item = (String, bool)> {
    let introducers = [
        "pub struct ",
        "pub union ",
        "pub type ",
        "define_handle!(",
        "handle_nondispatchable!(",
        "handle_nondispatchable ! (",
    ];
    introducers.into_iter().flat_map(|introducer| text.split(introducer).skip(1)).map(|rest| {
        let rest = rest.trim_start();
        let end = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        (rest[..end].to_owned(), rest[end..].starts_with('<'))
    })
}
