//! A small SPIR-V assembler, for the cases that GLSL cannot express.

use std::collections::HashMap;

use rspirv::grammar::{GLSL_STD_450_INSTRUCTION_TABLE, INSTRUCTION_TABLE, OperandKind};
use rspirv::spirv;

/// Assembles SPIR-V 1.6 written as `spirv-dis` prints it, one instruction on each line. Masks other than
/// `None` are written as numbers, and strings have no spaces.
pub fn assemble(text: &str) -> Vec<u32> {
    let mut assembler = Assembler::default();
    let mut words = vec![spirv::MAGIC_NUMBER, 0x0001_0600, 0, 0, 0];
    for line in text.lines() {
        let tokens: Vec<_> = line.split(';').next().unwrap().split_whitespace().collect();
        match tokens[..] {
            [] => {}
            [result, "=", name, ref operands @ ..] => {
                words.extend(assembler.instruction(name, result, operands))
            }
            [name, ref operands @ ..] => words.extend(assembler.instruction(name, "", operands)),
        }
    }
    words[3] = assembler.ids.len() as u32 + 1;
    words
}

#[derive(Default)]
struct Assembler<'t> {
    ids: HashMap<&'t str, u32>,
    /// For each scalar type, whether it is a float, and its width.
    scalars: HashMap<&'t str, (bool, u32)>,
}

impl<'t> Assembler<'t> {
    fn instruction(&mut self, name: &str, result: &'t str, operands: &[&'t str]) -> Vec<u32> {
        let grammar = INSTRUCTION_TABLE.iter().find(|known| Some(known.opname) == name.strip_prefix("Op"));
        let grammar = grammar.unwrap_or_else(|| panic!("{name} is not an instruction"));
        if matches!(name, "OpTypeInt" | "OpTypeFloat") {
            self.scalars.insert(result, (name == "OpTypeFloat", operands[0].parse().unwrap()));
        }
        let mut tokens = operands.to_vec();
        if let Some(place) = grammar.operands.iter().position(|operand| operand.kind == OperandKind::IdResult)
        {
            tokens.insert(place, result);
        }
        let mut words = vec![0];
        for (index, token) in tokens.into_iter().enumerate() {
            // What follows the grammar's last operand repeats it, or is its parameter.
            match grammar.operands[index.min(grammar.operands.len() - 1)].kind {
                OperandKind::LiteralContextDependentNumber => {
                    words.extend(constant(token, self.scalars[operands[0]]));
                }
                kind => words.extend(self.operand(token, kind)),
            }
        }
        words[0] = (words.len() as u32) << 16 | grammar.opcode as u32;
        words
    }

    fn operand(&mut self, token: &'t str, kind: OperandKind) -> Vec<u32> {
        if token.starts_with('%') {
            let next = self.ids.len() as u32 + 1;
            vec![*self.ids.entry(token).or_insert(next)]
        } else if token.starts_with('"') {
            let mut bytes = token.trim_matches('"').as_bytes().to_vec();
            bytes.push(0);
            bytemuck::pod_collect_to_vec(&bytes)
        } else {
            let word = integer(token).map(|value| value as u32).or_else(|| enumerant(token, kind));
            vec![word.unwrap_or_else(|| panic!("{token} is not a {kind:?}"))]
        }
    }
}

fn integer(token: &str) -> Option<i128> {
    token.strip_prefix("0x").map_or_else(|| token.parse(), |digits| i128::from_str_radix(digits, 16)).ok()
}

/// The words of a scalar constant. Hexadecimal gives a float's bits.
fn constant(token: &str, (float, width): (bool, u32)) -> Vec<u32> {
    let bits = match (float && !token.starts_with("0x"), width) {
        (false, _) => integer(token).unwrap() as u64,
        (true, 16) => half::f16::from_f64(token.parse().unwrap()).to_bits().into(),
        (true, 32) => token.parse::<f32>().unwrap().to_bits().into(),
        (true, _) => token.parse::<f64>().unwrap().to_bits(),
    };
    [bits as u32, (bits >> 32) as u32][..width.div_ceil(32) as usize].to_vec()
}

fn enumerant(token: &str, kind: OperandKind) -> Option<u32> {
    macro_rules! named {
        ($kind:ident) => {
            token.parse::<spirv::$kind>().ok().map(|value| value as u32)
        };
    }
    match kind {
        OperandKind::AddressingModel => named!(AddressingModel),
        OperandKind::Capability => named!(Capability),
        OperandKind::Decoration => named!(Decoration).or(named!(BuiltIn)).or(named!(FPRoundingMode)),
        OperandKind::Dim => format!("Dim{token}").parse::<spirv::Dim>().ok().map(|value| value as u32),
        OperandKind::ExecutionMode => named!(ExecutionMode),
        OperandKind::ExecutionModel => named!(ExecutionModel),
        OperandKind::GroupOperation => named!(GroupOperation),
        OperandKind::ImageFormat => named!(ImageFormat),
        OperandKind::MemoryModel => named!(MemoryModel),
        OperandKind::PackedVectorFormat => named!(PackedVectorFormat),
        OperandKind::StorageClass => named!(StorageClass),
        OperandKind::LiteralExtInstInteger => GLSL_STD_450_INSTRUCTION_TABLE
            .iter()
            .find(|known| known.opname == token)
            .map(|known| known.opcode.into()),
        OperandKind::LiteralSpecConstantOpInteger => {
            INSTRUCTION_TABLE.iter().find(|known| known.opname == token).map(|known| known.opcode as u32)
        }
        _ => (token == "None").then_some(0),
    }
}
