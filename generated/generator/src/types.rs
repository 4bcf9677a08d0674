//! Writes the module `vk`: `ash`'s types under their present names, and the types that are newer.

use vk_parse::{Enum, EnumSpec};

use crate::api::{Api, added_enums, bare};

pub fn write(api: &Api) -> String {
    let mut out = String::from(
        "//! The Vulkan types: those of `ash`, under their present names too, and those newer than it.\n\n\
         pub use ash::vk::*;\n\nuse super::vk;\n\n",
    );
    for &name in &api.required_types {
        let category = api.category(name);
        let is_bits = category == "enum" && name.contains("FlagBits");
        if !["struct", "union", "enum", "bitmask", "handle"].contains(&category) || is_bits {
            continue;
        }
        let present = bare(name);
        out += &match api.in_ash(name) {
            Some((known, _)) if known == present => continue,
            Some((older, true)) => format!("pub type {present}<'a> = {older}<'a>;\n"),
            Some((older, false)) => format!("pub type {present} = {older};\n"),
            None if category == "struct" || category == "union" => structure(api, name),
            None if category == "handle" => handle(api, name),
            None => enumeration(api, name),
        };
    }
    let mut constants = Vec::new();
    for extension in &api.extensions {
        let is_newer = !api.ash.has_extension(&extension.name);
        constants.extend(added_enums(&extension.children).filter_map(|value| added(api, value, is_newer)));
    }
    constants.sort();
    constants.dedup();
    out + "\n" + &constants.concat()
}

fn structure(api: &Api, name: &str) -> String {
    let members = api.members(name);
    let mut fields = String::new();
    for member in &members {
        let lifetime = api.in_ash(api.present_name(&member.base)).is_some_and(|(_, lifetime)| lifetime);
        let base = api.rust_type(&member.base) + if lifetime { "<'static>" } else { "" };
        fields += &format!("pub {}: {},", member.field(), api.raw_type(member, &base));
    }
    let (keyword, name) = (api.category(name), bare(name));
    let mut out = format!("\n#[repr(C)] #[derive(Clone, Copy)] pub {keyword} {name} {{ {fields} }}\n\n");
    if let Some(tag) = &members[0].value {
        out += &format!(
            "// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.\n\
             unsafe impl TaggedStructure for {name} {{\
             const STRUCTURE_TYPE: StructureType = StructureType::from_raw({}); }}\n\n\
             impl Default for {name} {{ fn default() -> Self {{\n\
             // SAFETY: every member is made of numbers and raw pointers.\n\
             Self {{ s_type: Self::STRUCTURE_TYPE, ..unsafe {{ std::mem::zeroed() }} }} }} }}\n\n",
            api.added_values[tag.as_str()]
        );
    } else {
        out += &format!(
            "impl Default for {name} {{ fn default() -> Self {{\n\
             // SAFETY: every member is made of numbers and raw pointers.\n\
             unsafe {{ std::mem::zeroed() }} }} }}\n\n"
        );
    }
    out
}

fn handle(api: &Api, name: &str) -> String {
    let object_type = api.types[name].objtypeenum.as_deref().unwrap_or_default();
    let (name, object_type) = (bare(name), api.added_values[object_type]);
    format!(
        "\n#[repr(transparent)] #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)] pub struct {name}(u64);\n\n\
         impl Handle for {name} {{ const TYPE: ObjectType = ObjectType::from_raw({object_type});\n\n\
         fn as_raw(self) -> u64 {{ self.0 }}\n\nfn from_raw(raw: u64) -> Self {{ Self(raw) }} }}\n\n"
    )
}

/// A newer enumeration or set of flags is a plain integer with constants.
fn enumeration(api: &Api, name: &str) -> String {
    let ty = api.types[name];
    let integer = match (api.category(name), &ty.bitvalues) {
        ("enum", _) => "i32",
        (_, Some(_)) => "u64",
        (_, None) => "u32",
    };
    let values = ty.bitvalues.as_deref().or(ty.requires.as_deref()).unwrap_or(name);
    let name = bare(name);
    let mut out = format!("\npub type {name} = {integer};\n");
    for value in api.enumerations.get(values).into_iter().flatten() {
        let number = match &value.spec {
            EnumSpec::Value { value, .. } => value.clone(),
            EnumSpec::Bitpos { bitpos, .. } => format!("{:#x}", 1u64 << bitpos),
            _ => continue,
        };
        out += &format!("pub const {}: {name} = {number};\n", value.name.trim_start_matches("VK_"));
    }
    out
}

/// A value that an extension adds to an enumeration, if either is newer than `ash`.
fn added(api: &Api, value: &Enum, is_newer: bool) -> Option<String> {
    let extends = match &value.spec {
        EnumSpec::Offset { extends, .. }
        | EnumSpec::Bitpos { extends: Some(extends), .. }
        | EnumSpec::Value { extends: Some(extends), .. } => extends,
        _ => return None,
    };
    if extends == "VkStructureType" {
        return None;
    }
    let number = api.added_values[value.name.as_str()];
    let name = value.name.trim_start_matches("VK_");
    match api.in_ash(api.present_name(extends)) {
        Some((ty, _)) => is_newer.then(|| format!("pub const {name}: {ty} = {ty}::from_raw({number});\n")),
        None => {
            let flags = extends.replace("FlagBits", "Flags");
            let required = api.required_types.contains(flags.as_str());
            required.then(|| format!("pub const {name}: {} = {number};\n", bare(extends)))
        }
    }
}
