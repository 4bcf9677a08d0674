//! `NAME=VALUE` on the command line, and specialization constants in that form.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail};
use rspirv::spirv::{Decoration, Op};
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

    fn find<'c>(&self, declared: &'c [Constant]) -> Result<&'c Constant> {
        let found = declared.iter().find(|constant| self.names(&constant.name, Some(constant.id)));
        found.with_context(|| {
            let present = declared.iter().map(|constant| format!("{} {:?}", constant.id, constant.name));
            format!("there is no constant {:?}{}", self.name, only(present))
        })
    }

    pub fn specialise(&self, options: Options, declared: &[Constant]) -> Result<Options> {
        let &Constant { id, scalar, .. } = self.find(declared)?;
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

    /// Writes the value into a module, which has been parsed before.
    pub fn set_default(&self, module: &mut [u32], declared: &[Constant]) -> Result<()> {
        const HEADER_WORDS: usize = 5;
        let &Constant { id, scalar, .. } = self.find(declared)?;
        let expected = &format!("a number of type {scalar}");
        let bits: u64 = match scalar {
            Scalar::Float(64) => self.parse::<f64>(expected)?.to_bits(),
            Scalar::Float(32) => self.parse::<f32>(expected)?.to_bits().into(),
            Scalar::Int(64) => self.parse::<i64>(expected)? as u64,
            Scalar::Int(32) => self.parse::<i32>(expected)? as u64,
            Scalar::Uint(64) => self.parse(expected)?,
            Scalar::Uint(32) => self.parse::<u32>(expected)?.into(),
            Scalar::Bool => self.flag()?.into(),
            _ => bail!("{} is of type {scalar}, and only the other forms can set that", self.name),
        };
        let (mut rest, mut targets) = (&mut module[HEADER_WORDS..], Vec::new());
        while let Some(length) = rest.first().map(|first| (first >> 16) as usize) {
            let instruction = rest.split_off_mut(..length.max(1)).context("an instruction is cut short")?;
            match (Op::from_u32(instruction[0] & 0xffff), instruction) {
                (Some(Op::Decorate), &mut [_, target, kind, value])
                    if [kind, value] == [Decoration::SpecId as u32, id] =>
                {
                    targets.push(target);
                }
                (Some(Op::SpecConstant), [_, _, result, value @ ..]) if targets.contains(result) => {
                    value.iter_mut().zip([bits, bits >> 32]).for_each(|(word, bits)| *word = bits as u32);
                }
                (Some(Op::SpecConstantTrue | Op::SpecConstantFalse), [first, _, result])
                    if targets.contains(result) =>
                {
                    let op = if bits == 0 { Op::SpecConstantFalse } else { Op::SpecConstantTrue };
                    *first = *first & !0xffff | op as u32;
                }
                _ => {}
            }
        }
        Ok(())
    }
}
