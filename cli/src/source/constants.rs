//! `NAME=VALUE` on the command line, and specialization constants in that form.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow};
use scoria_shader::{Constant, Options, Scalar};

use super::only;

#[derive(Clone)]
pub struct Assignment {
    pub name: String,
    pub value: String,
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Assignment, Self::Err> {
        let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
        Ok(Assignment { name: name.trim().to_owned(), value: value.trim().to_lowercase() })
    }
}

impl Assignment {
    pub fn names(&self, name: &str, id: Option<u32>) -> bool {
        self.name == name || id.is_some_and(|id| self.name.parse() == Ok(id))
    }

    pub fn parse<T: FromStr>(&self, expected: &str) -> Result<T> {
        self.value.parse().map_err(|_| anyhow!("{} takes {expected}, not {:?}", self.name, self.value))
    }

    pub fn flag(&self) -> Result<bool> {
        match self.value.as_str() {
            "0" | "1" => Ok(self.value == "1"),
            _ => self.parse("true or false"),
        }
    }

    pub fn specialise(&self, options: Options, declared: &[Constant]) -> Result<Options> {
        let found = declared.iter().find(|constant| self.names(&constant.name, Some(constant.id)));
        let &Constant { id, scalar, .. } = found.with_context(|| {
            let present = declared.iter().map(|constant| format!("{} {:?}", constant.id, constant.name));
            format!("there is no constant {:?}{}", self.name, only(present))
        })?;
        let expected = &format!("a number of type {scalar}");
        Ok(match scalar {
            Scalar::Float(64) => options.constant::<f64>(id, self.parse(expected)?),
            Scalar::Float(_) => options.constant::<f32>(id, self.parse(expected)?),
            Scalar::Int(64) => options.constant::<i64>(id, self.parse(expected)?),
            Scalar::Int(_) => options.constant::<i32>(id, self.parse(expected)?),
            Scalar::Uint(64) => options.constant::<u64>(id, self.parse(expected)?),
            Scalar::Uint(_) => options.constant::<u32>(id, self.parse(expected)?),
            _ => options.constant(id, self.flag()?),
        })
    }
}
