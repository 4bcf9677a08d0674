//! Function calls, and the inlining of functions.

use rspirv::spirv::Op;
use smallvec::SmallVec;

use super::binary::{Id, Inst};
use super::code::Num;
use super::pointer::{Base, Pointer};
use super::types::Shape;
use super::values::{Entry, Span};
use super::{Result, Translator, invalid};
use crate::ir::Label;

/// A call that is being inlined.
pub struct Frame {
    function: Id,
    /// Where returns go and leave their value, if there is any but the one at the end.
    early_return: Option<(Label, Pointer)>,
    result: Option<Entry>,
    /// The images and samplers that its returns give.
    handles: Vec<Span>,
}

impl<'m> Translator<'m> {
    pub(super) fn call(&mut self, inst: Inst<'m>) -> Result<()> {
        let arguments =
            inst.args_from(1).iter().map(|&id| self.argument(id)).collect::<Result<SmallVec<[_; 8]>>>()?;
        if self.call_subroutine(inst, &arguments)? {
            return Ok(());
        }
        let result = self.inline(inst.arg(0), &arguments)?;
        self.current = inst;
        match result {
            Some(entry) => self.set(inst.id, entry),
            None => self.define_zero(inst),
        }
    }

    /// What an id stands for, in a form that another id can share.
    pub(super) fn argument(&self, id: Id) -> Result<Entry> {
        match self.entry(id)? {
            Entry::Type(_) => invalid(format!("%{id} is not a value")),
            entry => Ok(entry),
        }
    }

    /// Returns the function's result, unless it has none or never returns.
    pub(super) fn inline(&mut self, function: Id, arguments: &[Entry]) -> Result<Option<Entry>> {
        let (module, body) = (self.module, self.module.function(function)?);
        if self.frames.iter().any(|frame| frame.function == function) {
            return invalid(format!("function %{function} is recursive"));
        }
        let parameter_count =
            module.insts(body.clone()).take_while(|inst| inst.op == Op::FunctionParameter).count();
        if parameter_count != arguments.len() {
            return invalid(format!("function %{function} takes {parameter_count} arguments"));
        }
        self.entries[body.start..][..parameter_count].copy_from_slice(arguments);
        let first = module.block(module.inst(body.start + parameter_count).id)?;

        self.spend(body.len() / 16 + self.frames.len() / 16)?;
        let is_return = |inst: &Inst| matches!(inst.op, Op::Return | Op::ReturnValue);
        let final_returns =
            self.outermost_blocks(first, 0).filter(|block| is_return(&block.terminator)).count();
        let mut early_return = None;
        if module.insts(body).filter(is_return).count() > final_returns {
            let ty = self.type_id(module.definition(function)?.ty)?;
            let result = Pointer::new(Base::Local(self.new_local(ty)?), ty);
            early_return = Some((self.b.builder().begin_block(), result));
        }

        self.frames.push(Frame { function, early_return, result: None, handles: Vec::new() });
        let live_queries = self.live_queries;
        self.follow(first.label, 0)?;
        self.live_queries = live_queries;
        let Frame { result, handles, .. } = self.frames.pop().expect("the call has a frame");
        let Some((_, place)) = early_return else { return Ok(result) };
        self.b.builder().end(&[]);
        let result = self.snapshot(place)?;
        if let Entry::Value(merged) = result {
            self.restore_bindings(merged, &handles);
        }
        Ok(Some(result))
    }

    /// A handle's binding must stay a constant, which it can where all returns agree on it.
    fn restore_bindings(&mut self, merged: Span, handles: &[Span]) {
        let Some(&first) = handles.first() else { return };
        for (index, position) in self.range(merged).enumerate() {
            let word = self.words_of(first)[index];
            if self.b.known(Num::Word(word)).is_some()
                && handles.iter().all(|&other| self.words_of(other)[index] == word)
            {
                self.words[position] = word;
            }
        }
    }

    pub(super) fn leave_function(&mut self, inst: Inst) -> Result<()> {
        let value = inst.args.first().copied().filter(|_| inst.op == Op::ReturnValue);
        let result = value.map(|id| self.argument(id)).transpose()?;
        let Some(frame) = self.frames.last_mut() else { return invalid("it is outside any function") };
        frame.result = result;
        if let Some(Entry::Value(span)) = result
            && matches!(self.types[span.ty].shape, Shape::Image(_) | Shape::Sampler | Shape::SampledImage(_))
        {
            frame.handles.push(span);
        }
        if let Some((exit, place)) = frame.early_return {
            if let Some(value) = value {
                self.store_id(place, value)?;
            }
            self.b.builder().break_to(exit, &[]);
        }
        Ok(())
    }
}
