//! Writes the methods through which safe code follows the pointers in a structure.

use crate::api::Api;
use crate::declaration::{Declaration, snake};

pub fn write(api: &Api) -> String {
    let mut out = String::from(
        "//! The pointers and handles in each structure, as slices, references, strings and `Valid` values.\n\n\
         use std::cell::Cell;\nuse std::ffi::CStr;\n\nuse crate::ffi::{self, Valid, member};\nuse crate::vk;\n\n",
    );
    for &name in api.required_types.iter().filter(|name| api.holds_pointers(name)) {
        let members = api.members(name);
        let plain = members.iter().filter_map(|member| accessor(api, member, &members));
        let selected = members.iter().flat_map(|member| variants(api, member, &members));
        let methods: Vec<_> = plain.chain(selected).collect();
        if !methods.is_empty() {
            let owner = with_lifetime(api, name, api.rust_type(name), "'_");
            out += &format!("impl Valid<{owner}> {{\n{}}}\n\n", methods.concat());
        }
    }
    out
}

fn with_lifetime(api: &Api, name: &str, spelling: String, lifetime: &str) -> String {
    match api.in_ash(api.present_name(name)) {
        Some((_, true)) => format!("{spelling}<{lifetime}>"),
        _ => spelling,
    }
}

/// What a member is or points to, as safe code sees it.
fn element(api: &Api, member: &Declaration) -> String {
    let plain = match member.base.as_str() {
        "void" => "u8".to_owned(),
        base => with_lifetime(api, base, api.rust_type(base), "'_"),
    };
    if api.holds_pointers(&member.base) || api.is_handle(member) { format!("Valid<{plain}>") } else { plain }
}

/// An accessor for each member of a union, which gives nothing unless the selector beside the union names it.
fn variants(api: &Api, union: &Declaration, siblings: &[Declaration]) -> Vec<String> {
    let Some(selector) = siblings.iter().find(|sibling| union.selector.as_ref() == Some(&sibling.name))
    else {
        return Vec::new();
    };
    let raw = if api.in_ash(api.present_name(&selector.base)).is_some() { ".as_raw()" } else { "" };
    let variant = |member: &Declaration| {
        let names = member.selection.as_ref()?.split(',');
        let values: Vec<_> = names.filter_map(|name| api.number(&selector.base, name)).collect();
        let place = format!("self.{}.{}", union.field(), member.field());
        let pointer = if member.pointers == 0 { format!("(&raw const {place})") } else { place };
        Some(format!(
            "#[inline] pub fn {}(&self) -> Option<&{}> {{\nif !{values:?}.contains(&self.{}{raw}) {{ return None; }}\n\
             // SAFETY: the contract of `Valid`, for the member that is selected.\n\
             unsafe {{ ffi::optional({pointer}.cast()) }} }}\n",
            member.plain_name(),
            element(api, member),
            selector.field(),
        ))
    };
    api.members(&union.base).iter().filter_map(variant).collect()
}

fn accessor(api: &Api, member: &Declaration, siblings: &[Declaration]) -> Option<String> {
    let field = format!("self.{}", member.field());
    let base = member.base.as_str();
    // A length that is more than a member, or a member divided by a constant, is that of a single word.
    let length = member.length.as_ref().and_then(|length| {
        let (count, rest) = length.split_at(length.find(' ').unwrap_or(length.len()));
        let count = siblings.iter().find(|sibling| sibling.name == count)?;
        let cast = if count.base == "size_t" { "" } else { " as usize" };
        Some(format!("self.{}{cast}{rest}", snake(&count.name)))
    });
    let mut element = element(api, member);
    if member.pointers > 0 && !member.constant {
        element = format!("Cell<{element}>");
    }
    let in_place = |ty: &str| Some(format!("member!({}, {}, {ty});\n", member.plain_name(), member.field()));
    let (result, body) = match (member.pointers, base, length) {
        _ if member.name == "pNext" => return None,
        _ if api.is_opaque(member) => {
            return in_place(&format!("Valid<{}>", api.raw_type(member, &api.rust_type(base))));
        }
        // Layers are the business of the loader.
        _ if member.name == "ppEnabledLayerNames" => return None,
        (0, ..) if element.starts_with("Valid") && member.array.is_none() => return in_place(&element),
        (1, "char", _) => ("Option<&CStr>".to_owned(), format!("ffi::string({field})")),
        (2, "char", Some(length)) => {
            ("impl Iterator<Item = &CStr>".to_owned(), format!("ffi::strings({field}, {length})"))
        }
        (1, _, Some(length)) => (format!("&[{element}]"), format!("ffi::slice({field}.cast(), {length})")),
        (1, _, None) => (format!("Option<&{element}>"), format!("ffi::optional({field}.cast())")),
        _ => return None,
    };
    Some(format!(
        "#[inline] pub fn {}(&self) -> {result} {{\n// SAFETY: the contract of `Valid`.\nunsafe {{ {body} }} }}\n",
        member.plain_name()
    ))
}
