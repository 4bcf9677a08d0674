//! Enumerations that pass to and from numbers.

/// Declares an enumeration whose values have Vulkan's numbers. The default is the first, unless one is named.
#[macro_export]
macro_rules! numbered {
    ($(#[$meta:meta])* $name:ident $(= $default:ident)? { $($value:ident),* $(,)? }) => {
        #[doc = concat!("As Vulkan's `", stringify!($name), "`.")]
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $(#[doc = concat!("Vulkan's `", stringify!($value), "`.")] $value,)*
        }

        impl Default for $name {
            fn default() -> $name {
                [$($name::$default,)? $($name::$value),*][0]
            }
        }

        impl $name {
            /// The value that has this number in Vulkan.
            pub fn from_vk(number: i32) -> Option<$name> {
                [$($name::$value),*].get(number as usize).copied()
            }
        }
    };
}
