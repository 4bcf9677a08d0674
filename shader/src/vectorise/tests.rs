//! Seeded random programs, optimised and vectorised at each width, against one invocation at a time.

use std::sync::Arc;

use fastrand::Rng;
use runtime::{Dump, Host, Options};
use sampling::AtomicOp;

use crate::Binding;
use crate::ir::{self, Access, Body, Builder, End, Function, Label, Local, Node, Op, Space, Value};
use crate::*;

/// Each invocation owns this many words of the output, and reads anywhere in the input.
const OUTPUT_WORDS: u32 = 8;
/// Not a whole number of vectors, so that accesses straddle the end.
const INPUT_WORDS: u32 = 77;
const WORKGROUPS: u32 = 2;
/// The bytes of an element, the elements of a cell, and the distance between cells.
const CELLS: [(u8, u8, u32); 12] = [
    (1, 1, 1),
    (2, 1, 2),
    (4, 1, 4),
    (1, 3, 3),
    (2, 2, 4),
    (2, 3, 6),
    (1, 2, 4),
    (4, 1, 8),
    (4, 2, 8),
    (4, 3, 12),
    (4, 3, 16),
    (4, 4, 16),
];
const PLANES: u32 = 3 * CELLS.len() as u32;
const SHARED_PLANE_BYTES: u32 = 64 * 16;
const PLANE_BYTES: u32 = WORKGROUPS * SHARED_PLANE_BYTES;
/// The invocations' own words fill the first two planes.
const OUTPUT_BYTES: u32 = (PLANES + 2) * PLANE_BYTES + 4;

struct Generator {
    rng: Rng,
    builder: Builder,
    values: Vec<Value>,
    locals: Vec<Local>,
    /// Locals that hold only half floats.
    halves: [Local; 3],
    labels: Vec<Label>,
    invocation: Value,
    output_offset: Value,
    has_barriers: bool,
}

impl Generator {
    fn program(seed: u64, size: [u32; 3]) -> Function {
        let mut builder = Builder::default();
        let ids = [
            SystemValue::LocalInvocationIndex,
            SystemValue::WorkgroupId(0),
            SystemValue::LocalInvocationId(0),
            SystemValue::LocalInvocationId(1),
            SystemValue::NumWorkgroups(0),
        ];
        let values = ids.map(|id| builder.op(Op::System(id), &[])).to_vec();
        let locals = [1, 1, 1, 1, 3].map(|words| builder.local(words)).to_vec();
        let halves = [1, 1, 3].map(|words| builder.local(words));
        let (rng, output_offset) = (Rng::with_seed(seed), values[0]);
        let mut this = Generator {
            rng,
            builder,
            values,
            locals,
            halves,
            labels: Vec::new(),
            invocation: output_offset,
            output_offset,
            has_barriers: seed % 2 == 1,
        };
        let first = this.with_constant(Op::IMul, this.values[1], size.iter().product());
        this.invocation = this.builder.op(Op::IAdd, &[first, this.values[0]]);
        this.output_offset = this.with_constant(Op::IMul, this.invocation, 4 * OUTPUT_WORDS);
        this.block(0);
        for local in this.halves {
            let half = this.with_constants(Op::LoadLocal(local), 0);
            this.keep(&[half]);
        }
        let last: Vec<_> =
            (0..4).map(|local| this.with_constants(Op::LoadLocal(this.locals[local]), 0)).collect();
        this.store(4, &last);
        this.builder.finish()
    }

    fn with_constants(&mut self, op: Op, bits: u32) -> Value {
        let constant = self.builder.constant(bits);
        self.builder.op(op, &[constant])
    }

    fn with_constant(&mut self, op: Op, value: Value, bits: u32) -> Value {
        let constant = self.builder.constant(bits);
        self.builder.op(op, &[value, constant])
    }

    fn pick(&mut self) -> Value {
        match self.rng.u8(..8) {
            0 => self.builder.constant(self.rng.u32(..20)),
            1 => self.builder.constant([7, 8, 0xffff_fff8, u32::MAX, 1 << 31][self.rng.usize(..5)]),
            _ => self.values[self.rng.usize(..self.values.len())],
        }
    }

    fn condition(&mut self) -> Value {
        let args = [self.pick(), self.pick()];
        self.builder.op([Op::ULt, Op::SLt, Op::IEq][self.rng.usize(..3)], &args)
    }

    fn buffer(&mut self, binding: u32, offset: Value) -> Vec<Value> {
        let zero = self.builder.constant(0);
        [&self.builder.emit(Op::Buffer(Binding { set: 0, binding }), &[zero])[..], &[offset]].concat()
    }

    fn store(&mut self, word: u32, values: &[Value]) {
        let offset = self.with_constant(Op::IAdd, self.output_offset, 4 * word);
        let args = [&self.buffer(1, offset)[..], values].concat();
        self.builder
            .emit(Op::Store(Access { space: Space::Storage, bytes: 4, count: values.len() as u8 }), &args);
    }

    /// An index whose lanes have a pattern, or might seem to.
    fn regular_index(&mut self) -> Value {
        use Op::*;
        let id = self.values[[0, 2, 3][self.rng.usize(..3)]];
        (0..self.rng.u8(1..5)).fold(id, |index, _| {
            match *self.rng.choice(&[IAdd, IMul, And, Xor, ShrU, ISub]).unwrap() {
                ISub => self.builder.op(IAdd, &[index, self.values[self.rng.usize(..5)]]),
                op => {
                    let constant = self.rng.u32(1..if op == ShrU { 4 } else { 16 });
                    self.with_constant(op, index, constant)
                }
            }
        })
    }

    /// Moves, computes with or exposes half floats, of which many are NaNs.
    fn use_halves(&mut self) {
        let [(first, a), (_, b)] = [(); 2].map(|()| {
            let (local, index) = (self.halves[self.rng.usize(..3)], self.pick());
            ((local, index), self.builder.op(Op::LoadLocal(local), &[index]))
        });
        let half = match self.rng.u8(..6) {
            0 => return self.keep(&[a]),
            1 => {
                let (bits, exponent) = (self.pick(), [0x3c00, 0x7c00][self.rng.usize(..2)]);
                let bits = self.with_constant(Op::Or, bits, exponent);
                self.with_constant(Op::And, bits, 0xffff)
            }
            2 => {
                let args = [self.condition(), b, [a, self.builder.constant(0)][self.rng.usize(..2)]];
                self.builder.op(Op::Select, &args)
            }
            _ => {
                let floats = [a, b].map(|half| self.builder.op(Op::FromHalf, &[half]));
                let float = self.builder.op([Op::FAdd, Op::FDiv, Op::FMin][self.rng.usize(..3)], &floats);
                self.builder.op(Op::ToHalf, &[float])
            }
        };
        self.builder.emit(Op::StoreLocal(first.0), &[first.1, half]);
    }

    fn load(&mut self) {
        let (bytes, count) = ([1, 2, 4, 4][self.rng.usize(..4)], self.rng.u8(1..=4));
        let index = if self.rng.bool() { self.pick() } else { self.regular_index() };
        let offset = self.with_constant(Op::IMul, index, u32::from(bytes) * self.rng.clone().u32(1..5));
        let space = if self.rng.bool() { Space::ReadOnly } else { Space::Storage };
        for _ in 0..self.rng.u8(1..4) {
            let distance = self.rng.i32(-3..4) * i32::from(bytes);
            let offset = self.with_constant(Op::IAdd, offset, distance as u32);
            let address = self.buffer(0, offset);
            let loaded = self.builder.emit(Op::Load(Access { space, bytes, count }), &address);
            self.keep(&loaded);
        }
    }

    /// Mixes values into a local, so that they reach the output.
    fn keep(&mut self, values: &[Value]) {
        for &value in values {
            let earlier = self.with_constants(Op::LoadLocal(self.locals[0]), 0);
            let args = [self.with_constant(Op::IMul, earlier, 31), value];
            let args = [self.builder.constant(0), self.builder.op(Op::IAdd, &args)];
            self.builder.emit(Op::StoreLocal(self.locals[0]), &args);
            self.values.push(value);
        }
    }

    /// Uses the invocation's own cell in one of the planes, which differ in their cells' size and order.
    fn use_cell(&mut self) {
        let (plane, is_shared) = (self.rng.u32(..PLANES), self.rng.bool());
        let (bytes, count, stride) = CELLS[plane as usize % CELLS.len()];
        let own = if is_shared { self.values[0] } else { self.invocation };
        let index = match plane as usize / CELLS.len() {
            0 => own,
            1 => self.with_constant(Op::Xor, own, 5),
            _ => self.with_constant(Op::UMin, own, 1 << 20),
        };
        let offset = self.with_constant(Op::IMul, index, stride);
        let (space, address) = if is_shared {
            let [start, size] = [plane, 1].map(|planes| self.builder.constant(planes * SHARED_PLANE_BYTES));
            (Space::Workgroup, vec![start, size, offset])
        } else {
            let offset = self.with_constant(Op::IAdd, offset, (plane + 2) * PLANE_BYTES);
            (Space::Storage, self.buffer(1, offset))
        };
        let (access, values) =
            (Access { space, bytes, count }, (0..count).map(|_| self.pick()).collect::<Vec<_>>());
        let results = match self.rng.u8(..4) {
            0 if is_shared => self.builder.emit(Op::Load(access), &address),
            1 if bytes == 4 => self
                .builder
                .emit(Op::Atomic { space, op: AtomicOp::Add, words: 1 }, &[&address, &values[..1]].concat()),
            _ => self.builder.emit(Op::Store(access), &[address, values].concat()),
        };
        self.keep(&results);
    }

    /// Adds to the output's last word, which all invocations share.
    fn count(&mut self) {
        let offset = self.builder.constant(OUTPUT_BYTES - 4);
        let args = [self.buffer(1, offset), vec![self.pick()]].concat();
        self.builder.emit(Op::Atomic { space: Space::Storage, op: AtomicOp::Add, words: 1 }, &args);
    }

    fn arithmetic(&mut self) {
        use Op::*;
        let ops = [
            IAdd, IAdd, ISub, IMul, UMulHigh, UDiv, SDiv, URem, SRem, And, Or, Xor, Shl, ShrU, ShrS, SMin,
            UMax,
        ];
        let (a, b) = (self.pick(), self.pick());
        let value = match self.rng.u8(..8) {
            0 => {
                let condition = self.condition();
                self.builder.op(Select, &[condition, a, b])
            }
            1 => [SToF, FToU].into_iter().fold(a, |value, op| self.builder.op(op, &[value])),
            3 => self.builder.op(Dot4x8(self.rng.bool(), self.rng.bool()), &[a, b]),
            2 => self.builder.op([PopCount, LeadingZeros][self.rng.usize(..2)], &[a]),
            _ => self.builder.op(ops[self.rng.usize(..ops.len())], &[a, b]),
        };
        self.values.push(value);
    }

    fn statements(&mut self, depth: u32) {
        let known = self.values.len();
        for _ in 0..self.rng.u32(2..9) {
            if self.rng.u8(..3) == 0 {
                self.use_halves();
            }
            let (local, index, value) =
                (self.locals[self.rng.usize(..self.locals.len())], self.pick(), self.pick());
            match self.rng.u8(..if depth < 4 { 16 } else { 11 }) {
                0 | 1 => self.arithmetic(),
                2 if self.rng.u8(..8) == 0 => self.count(),
                2 => self.use_cell(),
                3 => self.load(),
                4 | 5 => self.values.push(self.builder.op(Op::LoadLocal(local), &[index])),
                6..9 => drop(self.builder.emit(Op::StoreLocal(local), &[index, value])),
                9 => self.store(self.rng.clone().u32(..4), &[value]),
                10 if self.has_barriers => drop(self.builder.emit(Op::Barrier, &[])),
                10 => self.arithmetic(),
                11..14 => self.branch(depth + 1),
                14 => self.block(depth + 1),
                _ => self.repeat(depth + 1),
            }
        }
        self.values.truncate(known);
    }

    fn branch(&mut self, depth: u32) {
        let condition = self.condition();
        self.builder.begin_if(condition);
        for arm in 0..2 {
            if self.rng.bool() {
                self.statements(depth);
            }
            if self.rng.u8(..4) == 0 {
                self.builder.break_to(self.labels[self.rng.usize(..self.labels.len())], &[]);
            }
            if arm == 0 { self.builder.begin_else(&[]) } else { drop(self.builder.end(&[])) }
        }
    }

    fn block(&mut self, depth: u32) {
        self.labels.push(self.builder.begin_block());
        self.statements(depth);
        self.labels.pop();
        self.builder.end(&[]);
    }

    fn repeat(&mut self, depth: u32) {
        let (bound, zero) = (self.pick(), self.builder.constant(0));
        let bound = self.with_constant(Op::And, bound, 3);
        let start = if self.rng.bool() { zero } else { self.pick() };
        let end = self.builder.op(Op::IAdd, &[start, bound]);
        let (label, parameters) = self.builder.begin_loop(&[start]);
        let more = self.builder.op(Op::ULt, &[parameters.get(0), end]);
        let done = self.builder.not(more);
        self.builder.begin_if(done);
        self.builder.break_to(label, &[]);
        self.builder.end(&[]);
        self.labels.push(label);
        self.values.push(parameters.get(0));
        self.block(depth);
        self.labels.pop();
        self.values.pop();
        let next = self.with_constant(Op::IAdd, parameters.get(0), 1);
        self.builder.end(&[next]);
    }
}

/// One invocation, as the IR's documentation describes it.
struct Reference<'r> {
    function: &'r Function,
    system: &'r dyn Fn(SystemValue) -> u32,
    input: &'r [u8],
    output: &'r mut [u8],
    shared: Vec<u8>,
    values: Vec<u32>,
    locals: Vec<Vec<u32>>,
}

impl Reference<'_> {
    fn read(&self, values: &[Value]) -> Vec<u32> {
        values
            .iter()
            .map(|&value| self.function.constant(value).unwrap_or(self.values[value.index()]))
            .collect()
    }

    fn write(&mut self, results: ir::Results, words: Vec<u32>) {
        results.iter().zip(words).for_each(|(result, word)| self.values[result.index()] = word);
    }

    /// Returns what the body yields, or the label that it breaks to.
    fn body(&mut self, body: &Body) -> Result<Vec<u32>, Label> {
        for node in &body.nodes {
            let words = match self.node(node) {
                Err(label) if Some(label) == node.label() => Vec::new(),
                other => other?,
            };
            self.write(node.results(self.function), words);
        }
        if let End::Break(label, _) = body.end { Err(label) } else { Ok(self.read(body.end.args())) }
    }

    fn node(&mut self, node: &Node) -> Result<Vec<u32>, Label> {
        match node {
            Node::Inst(id) => Ok(self.inst(self.function.inst(*id))),
            Node::If(node) => self.body(&node.arms[usize::from(self.read(&[node.condition])[0] == 0)]),
            Node::Block(node) => self.body(&node.body),
            Node::Loop(node) => {
                let mut parameters = self.read(&node.initial);
                loop {
                    self.write(node.parameters, parameters);
                    parameters = self.body(&node.body)?;
                }
            }
        }
    }

    fn written(&mut self, space: Space, args: &[u32]) -> &mut [u8] {
        let memory =
            if space == Space::Workgroup { &mut self.shared[args[0] as usize..] } else { &mut *self.output };
        &mut memory[args[space.address_words() - 1] as usize..]
    }

    fn inst(&mut self, inst: &ir::Inst) -> Vec<u32> {
        let args = self.read(&inst.args);
        match inst.op {
            Op::System(value) => return vec![(self.system)(value)],
            Op::LoadLocal(local) | Op::StoreLocal(local) => {
                let words = &mut self.locals[local.index()];
                let index = (args[0] as usize).min(words.len() - 1);
                words[index] = args.get(1).copied().unwrap_or(words[index]);
                return vec![words[index]];
            }
            Op::Load(Access { space, bytes, count }) => {
                let memory =
                    if space == Space::Workgroup { &self.shared[args[0] as usize..] } else { self.input };
                let element = |index: usize| {
                    memory
                        .get(args[args.len() - 1] as usize + index * usize::from(bytes)..)?
                        .get(..bytes.into())
                };
                let word =
                    |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
                return (0..count.into()).map(|index| element(index).map_or(0, word)).collect();
            }
            Op::Store(Access { space, bytes, .. }) => {
                let cells = self.written(space, &args).chunks_mut(bytes.into());
                for (cell, value) in cells.zip(&args[space.address_words()..]) {
                    cell.copy_from_slice(&value.to_le_bytes()[..bytes.into()]);
                }
            }
            Op::Atomic { space, .. } => {
                let cell = self.written(space, &args).first_chunk_mut().unwrap();
                let old = u32::from_le_bytes(*cell);
                *cell = old.wrapping_add(args[args.len() - 1]).to_le_bytes();
                return vec![old];
            }
            Op::Buffer(_) | Op::Barrier => {}
            // Only NaNs do not fold.
            Op::ToHalf => return vec![ir::evaluate(inst.op, &args).unwrap_or(0x7e00)],
            op if op.computes_float() => return vec![ir::evaluate(op, &args).unwrap_or(f32::NAN.to_bits())],
            op => return vec![ir::evaluate(op, &args).expect("the operation folds")],
        }
        Vec::new()
    }
}

fn expected(function: &Function, size: [u32; 3], input: &[u32]) -> Vec<u32> {
    let invocations = size.iter().product::<u32>();
    let mut output = vec![0u32; OUTPUT_BYTES as usize / 4];
    for invocation in 0..WORKGROUPS * invocations {
        let index = invocation % invocations;
        let system = &|value| match value {
            SystemValue::WorkgroupId(_) => invocation / invocations,
            SystemValue::NumWorkgroups(_) => WORKGROUPS,
            SystemValue::LocalInvocationId(0) => index % size[0],
            SystemValue::LocalInvocationId(_) => index / size[0],
            _ => index,
        };
        let (values, input) = (vec![0; function.definitions.len()], bytemuck::cast_slice(input));
        let locals = function.locals.iter().map(|&words| vec![0; words as usize]).collect();
        let (output, shared) =
            (bytemuck::cast_slice_mut(&mut output), vec![0; (PLANES * SHARED_PLANE_BYTES) as usize]);
        let mut reference = Reference { function, system, input, output, shared, values, locals };
        reference.body(&function.body).expect("no break leaves the function");
    }
    output
}

fn run(host: &Host, function: Function, workgroup_size: [u32; 3], width: usize, input: &[u32]) -> Vec<u32> {
    let mut output = vec![0u32; OUTPUT_BYTES as usize / 4];
    let descriptors = [(input.as_ptr() as u64, input.len()), (output.as_mut_ptr() as u64, output.len())]
        .map(|(address, words)| BufferDescriptor { address, size: 4 * words as u64 });
    let table = Table { address: descriptors.as_ptr() as u64, size: size_of_val(&descriptors) as u64 };
    let place =
        |binding| BindingLayout { table: 0, offset: 16 * binding, stride: 16, count: 1, inline_block: false };
    let bindings = (0..2).map(|binding| (Binding { set: 0, binding }, place(binding))).collect();
    let layout = Arc::new(Layout { bindings, ..Layout::default() });
    let mut declarations = Declarations { workgroup_size, ..Declarations::default() };
    (0..PLANES).for_each(|_| _ = declarations.add_workgroup_memory(SHARED_PLANE_BYTES));
    let digest = runtime::digest((function.to_string(), workgroup_size));
    let stage = Stage::of_function(function, declarations, layout, digest).unwrap();
    let program = ComputeProgram::with_width(&host.compiler, stage, width).unwrap();
    let resources = Resources { tables: &raw const table as u64, ..Resources::default() };
    // SAFETY: the one table that the layout names describes two vectors that outlive the dispatch.
    unsafe { program.dispatch(host, &Dispatch { resources, base: [0; 3], count: [WORKGROUPS, 1, 1] }) }
        .unwrap();
    output
}

#[test]
fn random_programs_give_the_results_of_one_invocation_at_a_time() {
    let host = Host::new(Options::new(jit::Backend::best()), &[]);
    let mut distinct_results = std::collections::HashSet::new();
    for seed in 0..600 {
        let size = [[64, 1, 1], [8, 8, 1], [16, 4, 1], [5, 9, 1], [30, 2, 1]][seed as usize % 5];
        let mut rng = Rng::with_seed(seed);
        let input: Vec<u32> = (0..INPUT_WORDS).map(|_| rng.u32(..) >> rng.u32(..32)).collect();
        let function = Generator::program(seed, size);
        let (expected, optimised) = (
            expected(&function, size, &input),
            passes::optimise(
                function.clone(),
                &Declarations { workgroup_size: size, ..Default::default() },
                "test",
                Dump::default(),
            ),
        );
        for (function, width) in [(&function, 2), (&optimised, 1), (&optimised, 2), (&optimised, 4)] {
            let output = run(&host, function.clone(), size, width, &input);
            let wrong_word = output.iter().zip(&expected).position(|(got, wanted)| got != wanted);
            assert_eq!(wrong_word, None, "seed {seed}, width {width}:\n{function}");
        }
        distinct_results.insert(expected);
    }
    assert!(distinct_results.len() > 400, "the programs should do something");
}
