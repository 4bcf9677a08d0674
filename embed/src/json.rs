//! Reflection as JSON, for C and for the command line. Members keep their order.

use tinyjson::JsonValue;

use crate::{Block, Constant, Descriptor, EntryPoint, Member, Scalar, Variable};

pub trait Json {
    fn json(&self) -> String;
}

macro_rules! object {
    ($($name:ident: $value:expr),*) => {
        format!("{{{}}}", [$(format!("\"{}\": {}", stringify!($name), $value.json())),*].join(", "))
    };
}
pub(crate) use object;

/// Each of these is an object with the named fields, and then the members in brackets.
macro_rules! objects {
    ($($type:ident as $this:ident { $($field:ident),* } [$($name:ident: $value:expr),*])*) => {$(
        impl Json for $type {
            fn json(&self) -> String {
                let $this = self;
                object!($($field: $this.$field),* $(, $name: $value)*)
            }
        }
    )*};
}

objects! {
    EntryPoint as entry {
        name, stage, execution_modes, workgroup_size, inputs, outputs, descriptors, push_constants, constants,
        uses_barriers, uses_derivatives, uses_discard
    } []
    Variable as variable {
        name, location, component, built_in, type_name, scalar, length, size, decorations, is_used
    } []
    Descriptor as descriptor { name, set, binding, count, type_name, block } [kind: format!("{:?}", descriptor.kind)]
    Block as block { size, members } []
    Member as member { name, type_name, offset, size } []
    // As text, since many readers would round a 64-bit number.
    Constant as constant { name, id, scalar } [bits: format!("{:#x}", constant.bits)]
}

impl Json for str {
    fn json(&self) -> String {
        JsonValue::String(self.to_owned()).stringify().expect("any text can be written")
    }
}

macro_rules! scalars {
    ($($type:ty => $json:expr,)*) => {$(
        impl Json for $type {
            fn json(&self) -> String {
                let json: fn(String) -> String = $json;
                json(self.to_string())
            }
        }
    )*};
}

scalars! {
    u32 => |digits| digits,
    bool => |word| word,
    String => |text| text.as_str().json(),
    Scalar => |name| name.json(),
    crate::Stage => |name| name.json(),
}

impl<T: Json> Json for Option<T> {
    fn json(&self) -> String {
        self.as_ref().map_or("null".into(), T::json)
    }
}

impl<T: Json> Json for [T] {
    fn json(&self) -> String {
        format!("[{}]", self.iter().map(T::json).collect::<Vec<_>>().join(", "))
    }
}
