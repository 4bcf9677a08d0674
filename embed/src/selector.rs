//! Naming an input or an output.

use crate::error::{absent, require};
use crate::number::carrier;
use crate::{Number, Result, Variable};

/// Which input or output is meant. A `&str` is a name, a `u32` a location, and a pair a location and component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selector<'a> {
    /// As in [`Variable::name`].
    Name(&'a str),
    /// The location and the component at which it starts.
    Location(u32, u32),
    /// As SPIR-V spells it: `FragCoord`.
    BuiltIn(&'a str),
}

impl<'a> From<&'a str> for Selector<'a> {
    fn from(name: &'a str) -> Self {
        Selector::Name(name)
    }
}

impl From<u32> for Selector<'_> {
    fn from(location: u32) -> Self {
        Selector::Location(location, 0)
    }
}

impl From<(u32, u32)> for Selector<'_> {
    fn from((location, component): (u32, u32)) -> Self {
        Selector::Location(location, component)
    }
}

impl Selector<'_> {
    /// The place of the variable among the inputs or outputs, which `role` names, if it is made of `T`.
    pub(crate) fn find<T: Number>(self, role: &str, variables: &[Variable]) -> Result<usize> {
        let is_meant = |variable: &Variable| match self {
            Selector::Name(name) => variable.name == name,
            Selector::Location(location, component) => {
                (variable.location, variable.component) == (Some(location), component)
            }
            Selector::BuiltIn(name) => variable.built_in.as_deref() == Some(name),
        };
        let index = variables.iter().position(is_meant).ok_or_else(|| {
            let wanted = match self {
                Selector::Name(name) => format!("{role} named {name:?}"),
                Selector::Location(location, component) => {
                    format!("{role} at {}", place(location, component))
                }
                Selector::BuiltIn(name) => format!("built-in {role} {name}"),
            };
            absent(wanted, variables.iter().map(describe))
        })?;
        let (variable, expected) = (&variables[index], carrier(variables[index].scalar));
        require!(
            T::SCALAR == expected,
            "{role} {} is made of {expected}, not {}",
            describe(variable),
            T::SCALAR
        );
        Ok(index)
    }
}

fn place(location: u32, component: u32) -> String {
    match component {
        0 => format!("location {location}"),
        _ => format!("location {location}, component {component}"),
    }
}

pub(crate) fn describe(variable: &Variable) -> String {
    let place = match &variable.built_in {
        Some(built_in) => format!("built-in {built_in}"),
        None => place(variable.location.unwrap_or(0), variable.component),
    };
    format!("{:?} ({}, {place})", variable.name, variable.type_name)
}
