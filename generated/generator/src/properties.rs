//! Writes the flat description of the device's properties, and the code that fills each structure from it.

use std::collections::BTreeMap;

use crate::api::Api;
use crate::declaration::{Declaration, snake};

pub fn write(api: &Api) -> String {
    let mut fields = BTreeMap::new();
    let mut fills = String::new();
    for name in api.extending("VkPhysicalDeviceProperties2") {
        let members = api.members(name);
        let mut assignments = String::new();
        for member in members.iter().filter(|member| is_plain(member, &members)) {
            let field = member.field();
            let (ty, cast) = match member.base.as_str() {
                "VkBool32" => ("bool".to_owned(), ".into()"),
                base => (api.raw_type(member, &api.rust_type(base)), ""),
            };
            // A name that comes again with another type is another property, and takes its structure's name too.
            let own = match fields.get(&field) {
                Some(known) if *known != ty => {
                    let subject = name.trim_start_matches("VkPhysicalDevice").split("Properties").next();
                    format!("{}_{field}", snake(subject.unwrap_or_default()))
                }
                _ => field.clone(),
            };
            assignments += &format!("out.{field} = self.{own}{cast};");
            fields.insert(own, ty);
        }
        if !assignments.is_empty() {
            let name = api.rust_type(name);
            fills += &format!("if let Some(out) = chain.next_mut::<{name}>() {{ {assignments} }}");
        }
    }
    let fields: String = fields.iter().map(|(name, ty)| format!("pub {name}: {ty},")).collect();
    format!(
        "//! The device's properties beyond Vulkan 1.0, each named once however many structures hold it.\n\n\
         use crate::ffi::Valid;\nuse crate::vk;\n\n\
         pub struct Properties {{ {fields} }}\n\n\
         impl Properties {{\n\
         // SAFETY: every field is a number, a flag or an array of numbers.\n\
         pub const ZERO: Self = unsafe {{ std::mem::zeroed() }};\n\n\
         /// Fills every structure of the chain, except for its arrays behind pointers.\n\
         pub fn fill(&self, chain: &mut Valid<vk::PhysicalDeviceProperties2>) {{ {fills} }} }}\n"
    )
}

fn is_plain(member: &Declaration, siblings: &[Declaration]) -> bool {
    let counts = siblings.iter().any(|sibling| sibling.length.as_ref() == Some(&member.name));
    member.name != "sType" && member.pointers == 0 && !counts
}
