//! Writes compute shaders of any length as SPIR-V, with private variables and structured control flow.

use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass};
use rustc_hash::FxHashMap;

pub type Id = u32;

const MAIN: Id = 1;
const VOID: Id = 2;
const BOOL: Id = 3;
const UINT: Id = 4;
const PROCEDURE: Id = 5;
const WORDS: Id = 6;
const BLOCK: Id = 7;
const BLOCK_POINTER: Id = 8;
const WORD_POINTER: Id = 9;
const PRIVATE_POINTER: Id = 10;
const INPUT_POINTER: Id = 11;
const BUFFER: Id = 12;
const INDEX: Id = 13;

fn write(section: &mut Vec<u32>, op: Op, operands: &[u32]) {
    section.push((operands.len() as u32 + 1) << 16 | op as u32);
    section.extend(operands);
}

pub struct Program {
    globals: Vec<u32>,
    finished: Vec<u32>,
    /// Of the function being written.
    code: Vec<u32>,
    constants: FxHashMap<u32, Id>,
    bound: Id,
    /// A variable that starts with each invocation's index, and that is stored at the end.
    pub x: Id,
}

/// The module whose entry point is what `body` writes.
pub fn assemble(body: impl FnOnce(&mut Program)) -> Vec<u32> {
    use StorageClass::{Input, Private, StorageBuffer};
    let mut globals = Vec::new();
    let declarations: [(Op, &[u32]); _] = [
        (Op::Capability, &[1]),
        (Op::MemoryModel, &[0, 1]),
        (Op::EntryPoint, &[5, MAIN, u32::from_le_bytes(*b"main"), 0, INDEX]),
        (Op::ExecutionMode, &[MAIN, 17, 64, 1, 1]),
        (Op::Decorate, &[INDEX, Decoration::BuiltIn as u32, BuiltIn::LocalInvocationIndex as u32]),
        (Op::Decorate, &[WORDS, Decoration::ArrayStride as u32, 4]),
        (Op::Decorate, &[BLOCK, Decoration::Block as u32]),
        (Op::MemberDecorate, &[BLOCK, 0, Decoration::Offset as u32, 0]),
        (Op::Decorate, &[BUFFER, Decoration::DescriptorSet as u32, 0]),
        (Op::Decorate, &[BUFFER, Decoration::Binding as u32, 0]),
        (Op::TypeVoid, &[VOID]),
        (Op::TypeBool, &[BOOL]),
        (Op::TypeInt, &[UINT, 32, 0]),
        (Op::TypeFunction, &[PROCEDURE, VOID]),
        (Op::TypeRuntimeArray, &[WORDS, UINT]),
        (Op::TypeStruct, &[BLOCK, WORDS]),
        (Op::TypePointer, &[BLOCK_POINTER, StorageBuffer as u32, BLOCK]),
        (Op::TypePointer, &[WORD_POINTER, StorageBuffer as u32, UINT]),
        (Op::TypePointer, &[PRIVATE_POINTER, Private as u32, UINT]),
        (Op::TypePointer, &[INPUT_POINTER, Input as u32, UINT]),
        (Op::Variable, &[BLOCK_POINTER, BUFFER, StorageBuffer as u32]),
        (Op::Variable, &[INPUT_POINTER, INDEX, Input as u32]),
    ];
    declarations.into_iter().for_each(|(op, operands)| write(&mut globals, op, operands));
    let (finished, code) = Default::default();
    let mut program =
        Program { globals, finished, code, constants: FxHashMap::default(), bound: INDEX + 1, x: 0 };
    program.x = program.variable();
    program.define(MAIN, |p| {
        let index = p.load(INDEX);
        p.store(p.x, index);
        body(p);
        p.write_x(index);
    });
    [&[0x0723_0203, 0x1_0300, 0, program.bound, 0][..], &program.globals, &program.finished].concat()
}

impl Program {
    pub fn id(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    pub fn emit(&mut self, op: Op, operands: &[u32]) {
        write(&mut self.code, op, operands);
    }

    fn typed(&mut self, op: Op, ty: Id, operands: &[Id]) -> Id {
        let id = self.id();
        self.emit(op, &[&[ty, id], operands].concat());
        id
    }

    pub fn value(&mut self, op: Op, operands: &[Id]) -> Id {
        self.typed(op, if op == Op::ULessThan { BOOL } else { UINT }, operands)
    }

    fn global(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        let id = self.id();
        write(&mut self.globals, op, &[ty.as_slice(), &[id], operands].concat());
        id
    }

    pub fn constant(&mut self, number: usize) -> Id {
        let known = self.constants.get(&(number as u32)).copied();
        let id = known.unwrap_or_else(|| self.global(Op::Constant, Some(UINT), &[number as u32]));
        self.constants.insert(number as u32, id);
        id
    }

    pub fn variable(&mut self) -> Id {
        self.global(Op::Variable, Some(PRIVATE_POINTER), &[StorageClass::Private as u32])
    }

    /// An array variable that holds constants.
    pub fn table(&mut self, length: usize) -> Id {
        let (words, length): (Vec<_>, _) =
            ((0..length).map(|word| self.constant(word)).collect(), self.constant(length));
        let array = self.global(Op::TypeArray, None, &[UINT, length]);
        let pointer = self.global(Op::TypePointer, None, &[StorageClass::Private as u32, array]);
        let content = self.global(Op::ConstantComposite, Some(array), &words);
        self.global(Op::Variable, Some(pointer), &[StorageClass::Private as u32, content])
    }

    pub fn element(&mut self, table: Id, index: Id) -> Id {
        self.typed(Op::AccessChain, PRIVATE_POINTER, &[table, index])
    }

    /// A pointer to a word of the buffer.
    pub fn word(&mut self, index: Id) -> Id {
        let member = self.constant(0);
        self.typed(Op::AccessChain, WORD_POINTER, &[BUFFER, member, index])
    }

    pub fn load(&mut self, pointer: Id) -> Id {
        self.value(Op::Load, &[pointer])
    }

    pub fn store(&mut self, pointer: Id, value: Id) {
        self.emit(Op::Store, &[pointer, value]);
    }

    /// A word of the buffer, which all invocations agree on.
    pub fn read(&mut self, index: usize) -> Id {
        let index = self.constant(index);
        let word = self.word(index);
        self.load(word)
    }

    pub fn write_x(&mut self, index: Id) {
        let (word, x) = (self.word(index), self.load(self.x));
        self.store(word, x);
    }

    /// `target = target * target + *source`
    pub fn mix(&mut self, target: Id, source: Id) {
        let (old, term) = (self.load(target), self.load(source));
        let square = self.value(Op::IMul, &[old, old]);
        let new = self.value(Op::IAdd, &[square, term]);
        self.store(target, new);
    }

    pub fn x_is_below(&mut self, bound: usize) -> Id {
        let operands = [self.load(self.x), self.constant(bound + 1)];
        self.value(Op::ULessThan, &operands)
    }

    pub fn barrier(&mut self) {
        let [workgroup, semantics] = [2, 0x108].map(|number| self.constant(number));
        self.emit(Op::ControlBarrier, &[workgroup, workgroup, semantics]);
    }

    /// Ends the block with a branch to `target`, and begins `next`.
    pub fn branch(&mut self, target: Id, next: Id) {
        self.emit(Op::Branch, &[target]);
        self.emit(Op::Label, &[next]);
    }

    /// Gives the merge block, for [`Self::end_if`].
    pub fn begin_if(&mut self, condition: Id) -> Id {
        let [then, merge] = [(); 2].map(|()| self.id());
        self.emit(Op::SelectionMerge, &[merge, 0]);
        self.emit(Op::BranchConditional, &[condition, then, merge]);
        self.emit(Op::Label, &[then]);
        merge
    }

    pub fn end_if(&mut self, merge: Id) {
        self.branch(merge, merge);
    }

    /// Under the condition, runs `body` and then a terminator.
    pub fn leave_if(&mut self, condition: Id, body: impl FnOnce(&mut Self), (op, operands): (Op, &[u32])) {
        let merge = self.begin_if(condition);
        body(self);
        self.emit(op, operands);
        self.emit(Op::Label, &[merge]);
    }

    /// Begins a loop of `count` iterations. Gives its merge block, its continue target and its header.
    pub fn begin_loop(&mut self, count: Id) -> [Id; 3] {
        let [merge, continuation, header, body] = [(); 4].map(|()| self.id());
        let (counter, zero, one) = (self.variable(), self.constant(0), self.constant(1));
        self.store(counter, zero);
        self.branch(header, header);
        let index = self.load(counter);
        let (next, goes_on) =
            (self.value(Op::IAdd, &[index, one]), self.value(Op::ULessThan, &[index, count]));
        self.store(counter, next);
        self.emit(Op::LoopMerge, &[merge, continuation, 0]);
        self.emit(Op::BranchConditional, &[goes_on, body, merge]);
        self.emit(Op::Label, &[body]);
        [merge, continuation, header]
    }

    pub fn end_loop(&mut self, [merge, continuation, header]: [Id; 3]) {
        self.branch(continuation, continuation);
        self.branch(header, merge);
    }

    /// Begins a switch on `x`. Gives its merge block and its cases.
    pub fn begin_switch(&mut self, count: usize) -> (Id, Vec<Id>) {
        let (merge, cases): (_, Vec<_>) = (self.id(), (0..count).map(|_| self.id()).collect());
        let mut operands = vec![self.load(self.x), cases[count / 2]];
        operands.extend(cases.iter().zip(0..).flat_map(|(&case, number)| [number, case]));
        self.emit(Op::SelectionMerge, &[merge, 0]);
        self.emit(Op::Switch, &operands);
        (merge, cases)
    }

    fn define(&mut self, function: Id, body: impl FnOnce(&mut Self)) {
        let (caller, entry) = (std::mem::take(&mut self.code), self.id());
        self.emit(Op::Function, &[VOID, function, 0, PROCEDURE]);
        self.emit(Op::Label, &[entry]);
        body(self);
        self.emit(Op::Return, &[]);
        self.emit(Op::FunctionEnd, &[]);
        self.finished.extend(std::mem::replace(&mut self.code, caller));
    }

    pub fn function(&mut self, body: impl FnOnce(&mut Self)) -> Id {
        let function = self.id();
        self.define(function, body);
        function
    }

    pub fn call(&mut self, function: Id) {
        self.typed(Op::FunctionCall, VOID, &[function]);
    }
}
