//! One C declaration: a member of a structure or a parameter of a command.

use heck::ToSnakeCase;
use vk_parse::{CommandParam, TypeMemberDefinition, TypeMemberMarkup};

pub struct Declaration {
    pub name: String,
    /// The type without its pointers and array bound.
    pub base: String,
    pub pointers: usize,
    pub constant: bool,
    pub array: Option<String>,
    /// The expression that counts what a pointer points to.
    pub length: Option<String>,
    pub stride: Option<String>,
    pub optional: bool,
    /// The value of an `sType` member.
    pub value: Option<String>,
    /// For a union, the sibling that says which of its members is meant.
    pub selector: Option<String>,
    /// For a member of a union, the values of the selector that mean it.
    pub selection: Option<String>,
}

impl Declaration {
    pub fn member(member: &TypeMemberDefinition) -> Self {
        let (mut name, mut base) = ("", "");
        for markup in &member.markup {
            match markup {
                TypeMemberMarkup::Name(text) => name = text,
                TypeMemberMarkup::Type(text) => base = text,
                _ => {}
            }
        }
        let length = member.altlen.as_ref().or(member.len.as_ref());
        Self {
            value: member.values.clone(),
            selector: member.selector.clone(),
            selection: member.selection.clone(),
            ..Self::new(name, base, &member.code, length, &member.optional)
        }
    }

    pub fn parameter(parameter: &CommandParam) -> Self {
        let definition = &parameter.definition;
        let base = definition.type_name.as_deref().unwrap_or("void");
        let length = parameter.altlen.as_ref().or(parameter.len.as_ref());
        let declaration = Self::new(&definition.name, base, &definition.code, length, &parameter.optional);
        Self { stride: parameter.stride.clone(), ..declaration }
    }

    fn new(name: &str, base: &str, code: &str, length: Option<&String>, optional: &Option<String>) -> Self {
        let first = |list: &str| list.split(',').next().unwrap_or_default().to_owned();
        Self {
            name: name.to_owned(),
            base: base.to_owned(),
            pointers: code.matches('*').count(),
            constant: code.trim_start().starts_with("const"),
            array: code.split(['[', ']']).nth(1).map(str::to_owned),
            length: length.map(|list| first(list)).filter(|length| length != "null-terminated"),
            stride: None,
            optional: optional.as_deref().is_some_and(|list| first(list) == "true"),
            value: None,
            selector: None,
            selection: None,
        }
    }

    /// The name as `ash` spells it.
    pub fn field(&self) -> String {
        snake(&self.name)
    }

    /// The name without the prefix that marks a pointer.
    pub fn plain_name(&self) -> String {
        let field = self.field();
        field.trim_start_matches("pp_").trim_start_matches("p_").to_owned()
    }
}

pub fn snake(name: &str) -> String {
    if name == "type" { "ty".to_owned() } else { name.to_snake_case() }
}
