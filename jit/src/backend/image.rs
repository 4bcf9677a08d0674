//! A compiled function that holds no address, so that it can be stored and loaded anywhere.

use std::sync::Arc;

use super::link::Linked;
use super::machine::Statistics;
use super::{Backend, cranelift, interpreter, x86};
use crate::Error;
use crate::ir::{Function, Import, Target};
use crate::passes::schedule::interleave;
use crate::passes::widen::{Extensions, widen};

/// The most stack that the slots of a function and its callees may take. Its threads must have that much to spare.
const MAX_STACK_BYTES: usize = 1 << 30;

#[derive(Clone)]
pub(super) enum Body {
    Machine(Linked),
    Interpreted(Arc<Function>),
}

#[derive(Clone)]
pub struct Image {
    pub(super) backend: Backend,
    pub(super) name: String,
    pub(super) body: Body,
}

impl Image {
    /// Verifies and compiles a function and its callees.
    pub fn compile(backend: Backend, function: Function) -> Result<Image, Error> {
        Image::compile_with(backend, backend.extensions(), function)
    }

    pub(super) fn compile_with(
        backend: Backend,
        extensions: Option<Extensions>,
        mut function: Function,
    ) -> Result<Image, Error> {
        let name = function.name.clone();
        let refuse = |problem: String| Error::new(format!("`{name}` {problem}"));
        let invalid = |problem| refuse(format!("is not valid lane IR: {problem}"));
        function.verify_calls().map_err(invalid)?;
        let graph = function.call_graph();
        if graph.deepest_chain(function.with_callees().map(|own| own.stack_bytes)) > MAX_STACK_BYTES {
            return Err(refuse(format!("needs more than {MAX_STACK_BYTES} bytes of stack")));
        }
        let prepare = |function: &mut Function| {
            if function.is_wide && extensions.is_none() {
                return Err(refuse(format!("has 512-bit vectors, which {} lacks", backend.name())));
            }
            let flow = function.verify().map_err(invalid)?;
            if let Some(extensions) = extensions.filter(|_| !function.is_wide) {
                widen(function, &flow, extensions);
            }
            if backend.interleaves() {
                interleave(function);
            }
            if function.is_wide && cfg!(debug_assertions) {
                function.verify().map_err(invalid)?;
            }
            Ok(flow)
        };
        if matches!(backend, Backend::Interpreter | Backend::Interpreter512) {
            function.callees.iter_mut().try_for_each(|callee| prepare(callee).map(drop))?;
            prepare(&mut function)?;
            return Ok(Image { backend, name, body: Body::Interpreted(function.into()) });
        }
        let compile = |mut function: Function| {
            let flow = prepare(&mut function)?;
            if backend == Backend::Cranelift {
                cranelift::compile(function, &flow)
            } else {
                Ok(x86::compile(function, &flow))
            }
        };
        let callees = std::mem::take(&mut function.callees);
        let machines = callees.into_iter().chain([function]).map(compile).collect::<Result<_, _>>()?;
        Ok(Image { backend, name, body: Body::Machine(Linked::new(machines, &graph)) })
    }

    pub fn backend(&self) -> Backend {
        self.backend
    }

    pub(super) fn imports(&self) -> Vec<&'static Import> {
        match &self.body {
            Body::Machine(machine) => machine.imports.clone(),
            Body::Interpreted(function) => {
                let targets = function.with_callees().flat_map(|own| &own.calls).map(|call| call.target);
                targets
                    .filter_map(
                        |target| if let Target::Import(import) = target { Some(import) } else { None },
                    )
                    .collect()
            }
        }
    }

    pub fn calls(&self, import: &Import) -> bool {
        self.imports().iter().any(|own| own.name == import.name)
    }

    /// All zero for the interpreter, but for the stack that calls take.
    pub fn statistics(&self) -> Statistics {
        match &self.body {
            Body::Machine(linked) => linked.layout.statistics,
            Body::Interpreted(function) => {
                Statistics { frame_bytes: interpreter::stack_bytes(function), ..Statistics::default() }
            }
        }
    }

    /// What will run: machine instructions, or the lane IR for the interpreter.
    pub fn disassembly(&self) -> String {
        match &self.body {
            Body::Machine(Linked { bytes, layout, .. }) => {
                let list = if self.backend == Backend::Cranelift {
                    cranelift::disassemble
                } else {
                    x86::disassemble
                };
                let listings: Vec<_> =
                    layout.functions.iter().map(|code| list(&bytes[code.clone()])).collect();
                format!("{}: {:?}\n{}", self.name, layout.statistics, listings.join("callee:\n"))
            }
            Body::Interpreted(function) => function.to_string(),
        }
    }
}
