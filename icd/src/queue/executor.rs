//! Runs command lists, one command after another. Commands spread their own work over the workers.

use std::sync::Arc;

use rasterizer::{Bindings, Draw, FeedbackBuffer, Pass, PassInfo, Rasterizer};
use runtime::trace::Track;
use runtime::{Host, Origin};
use shader::{BindingTable, ComputeProgram, Dispatch, RayLaunch, RayProgram, Resources};
use smallvec::SmallVec;

use super::queries::Queries;
use super::reports::{deliver, prepare};
use super::tracing::command_slice;
use crate::prelude::*;
use crate::record::list::{Command, CommandList, Generator, Indirect, RayParameters};

pub struct Executor {
    host: Arc<Host>,
    rasterizer: Rasterizer,
    track: Track,
}

impl Executor {
    pub fn new(host: Arc<Host>) -> Self {
        Self { rasterizer: Rasterizer::new(host.clone()), host, track: Track::new("commands") }
    }

    pub fn execute(&mut self, lists: &[Result<Arc<CommandList>>]) -> Result {
        let _mode = jit::FloatMode::standard();
        if self.host.monitor.diagnostics().checks.is_some() {
            shader::diagnose::forget_descriptors();
        }
        // SAFETY: a device runs one batch at a time, and the last has ended.
        unsafe { self.host.routines.trim() };
        lists.iter().try_for_each(|list| {
            let mut execution = Execution {
                host: &self.host,
                track: self.track,
                stack: SmallVec::new(),
                generated: Vec::new(),
                queries: Queries::default(),
                skipping: false,
            };
            execution.enter(list.as_ref().map_err(Error::clone)?);
            execution.outside_passes(&mut self.rasterizer)
        })
    }
}

/// The execution of one primary command buffer.
struct Execution<'a> {
    host: &'a Host,
    track: Track,
    /// The primary and the secondaries within it, each with the commands that it has left.
    stack: SmallVec<[(&'a CommandList, std::slice::Iter<'a, Command>); 2]>,
    /// Lists that were recorded during the execution. The stack and the pass may borrow from them.
    generated: Vec<Arc<CommandList>>,
    queries: Queries,
    /// Conditional rendering has turned draws, dispatches and attachment clears off.
    skipping: bool,
}

impl<'a> Execution<'a> {
    fn enter(&mut self, list: &'a CommandList) {
        self.stack.push((list, list.commands.iter()));
    }

    fn generate(&mut self, commands: &Generator) -> Result {
        os::memory::reserve(&mut self.generated, 1)?;
        let list = Arc::new(commands()?);
        // SAFETY: `generated` keeps the list until the next one is generated outside a pass. By then any pass has
        // ended, and the list has left the stack, since it generates none itself.
        self.enter(unsafe { &*Arc::as_ptr(&list) });
        self.generated.push(list);
        Ok(())
    }

    #[inline]
    fn next(&mut self) -> Option<(&'a CommandList, &'a Command)> {
        loop {
            let (list, commands) = self.stack.last_mut()?;
            if let Some(command) = commands.next() {
                return Some((list, command));
            }
            self.stack.pop();
        }
    }

    fn outside_passes(&mut self, rasterizer: &mut Rasterizer) -> Result {
        while let Some((list, command)) = self.next() {
            let _slice = command_slice(self.track, list, command);
            match *command {
                Command::Transfer(index) => list.transfers[index].run(self.host)?,
                Command::Dispatch { .. } if self.skipping => {}
                Command::Dispatch { program, resources, base, ref groups } => {
                    self.dispatch(&program, &Dispatch { resources, base, count: groups.count() })?;
                }
                Command::TraceRays { program, resources, parameters } => {
                    self.trace_rays(&program, resources, parameters)?;
                }
                Command::BeginPass(index) => {
                    self.pass(rasterizer, &list.passes[index])?;
                }
                Command::Generate { .. } => {
                    self.generated.clear();
                    self.anywhere(command, 1, "outside")?;
                }
                Command::Structure(ref operation) => operation.run(&self.host.pool)?,
                Command::StructureQuery(query, structure, property) => {
                    query.pool.complete(query.index, |_| property.of(structure.into()));
                }
                Command::Event { event, set } => event.store(set),
                Command::ResetQueries(pool, ref queries) => pool.reset(queries.clone()),
                Command::CopyQueries { pool, ref queries, out, stride, flags } => {
                    pool.copy_results(queries.clone(), out, stride, flags);
                }
                _ => self.anywhere(command, 1, "outside")?,
            }
            self.queries.publish();
        }
        Ok(())
    }

    fn dispatch(&mut self, program: &ComputeProgram, dispatch: &Dispatch) -> Result {
        let factors = program.stage().declarations().workgroup_size.into_iter().chain(dispatch.count);
        self.queries.count_compute(factors.fold(1, |product, factor| product.wrapping_mul(factor.into())));
        let monitor = &self.host.monitor;
        // SAFETY: the list is being executed and holds the tables, and valid usage keeps alive what they name.
        unsafe {
            prepare(self.host, &dispatch.resources);
            program.dispatch(self.host, dispatch)?;
            deliver(monitor, dispatch.resources.origin)
        }
    }

    fn trace_rays(&self, program: &RayProgram, resources: Resources, parameters: RayParameters) -> Result {
        let [generation, record_size] = parameters.tables.read::<[u64; 2]>(0);
        let [miss, hit, callable] = parameters.tables.read::<[[u64; 3]; 3]>(16);
        let regions = [[generation, record_size, 0], miss, hit, callable];
        // SAFETY: as for a dispatch. Valid usage also keeps the binding tables alive.
        unsafe {
            let tables = regions.map(|[address, size, stride]| BindingTable::new(address, size, stride));
            prepare(self.host, &resources);
            program.trace(self.host, &RayLaunch { resources, tables, size: parameters.size.read(0) })?;
            deliver(&self.host.monitor, resources.origin)
        }
    }

    fn pass(&mut self, rasterizer: &mut Rasterizer, info: &PassInfo) -> Result {
        // SAFETY: the lists outlive the pass, and valid usage keeps attachments and resources alive.
        let mut pass = unsafe { rasterizer.begin(info) };
        pass.set_queries(&self.queries.counters());
        let views = info.view_mask.count_ones().max(1);
        let (monitor, mut last) = (&self.host.monitor, Origin::default());
        // SAFETY: each dispatch and pass takes its reports before it ends.
        let report = |last| unsafe { deliver(monitor, last) };
        while let Some((list, command)) = self.next().filter(|_| !monitor.is_stopped()) {
            if let Command::Draw(state, _) | Command::DrawIndirect(state, _) = command {
                // SAFETY: the command is being executed.
                unsafe { prepare(self.host, &state.resources) };
                last = state.resources.origin;
            }
            let _slice = command_slice(self.track, list, command);
            match command {
                Command::Draw(..) | Command::DrawIndirect(..) | Command::ClearAttachment(_)
                    if self.skipping => {}
                Command::Draw(state, draw) => pass.draw(list.bindings(state), draw),
                Command::DrawIndirect(state, indirect) => {
                    draw_indirect(&mut pass, list.bindings(state), indirect)
                }
                Command::ClearAttachment(clear) => pass.clear(clear),
                Command::Barrier => {
                    pass.flush();
                    report(last)?;
                }
                Command::BeginFeedback(index) => {
                    let feedback = &list.feedback[*index];
                    pass.begin_feedback(std::array::from_fn(|stream| FeedbackBuffer {
                        offset: feedback.counters[stream].read::<u32>(0) as usize,
                        ..feedback.buffers[stream]
                    }));
                }
                Command::EndFeedback(index) => {
                    let counters = list.feedback[*index].counters.iter();
                    counters
                        .zip(pass.end_feedback())
                        .for_each(|(counter, offset)| counter.write(0, offset as u32));
                }
                Command::BeginQuery { .. } | Command::EndQuery(_) => {
                    self.anywhere(command, views, "inside")?;
                    pass.set_queries(&self.queries.counters());
                }
                Command::EndPass => break,
                _ => self.anywhere(command, views, "inside")?,
            }
        }
        let slice = self.track.slice("pass", || "rendering".into());
        let outcome = pass.end();
        drop(slice);
        report(last)?;
        Ok(outcome?)
    }

    /// The commands that are allowed both inside and outside a pass.
    fn anywhere(&mut self, command: &'a Command, views: u32, place: &str) -> Result {
        match *command {
            Command::Execute(ref secondary) => self.enter(secondary),
            Command::Generate { is_conditional: true, .. } if self.skipping => {}
            Command::Generate { ref commands, .. } => self.generate(commands)?,
            Command::BeginCondition { word, inverted } => {
                self.skipping = (word.read::<u32>(0) != 0) == inverted
            }
            Command::Marker(place, word) => place.write(0, word),
            Command::Label(ref label) => label.record(self.track),
            Command::EndCondition => self.skipping = false,
            Command::BeginQuery { query, stream } => self.queries.begin(query, stream),
            Command::EndQuery(query) => self.queries.end(query, views)?,
            Command::Timestamp(query) => self.queries.timestamp(query, views)?,
            _ => {
                return Err(invalid!(
                    "a command that is not allowed {place} a render pass was recorded there"
                ));
            }
        }
        Ok(())
    }
}

fn draw_indirect<'a>(pass: &mut Pass<'a>, bindings: Bindings<'a>, indirect: &Indirect) {
    match *indirect {
        Indirect::Commands { commands, stride, count, max_count, indices } => {
            for draw_index in 0..count.map_or(max_count, |count| max_count.min(count.read(0))) {
                let place = u64::from(draw_index) * u64::from(stride);
                let [count, instance_count, first, fourth] = commands.read::<[u32; 4]>(place);
                let (vertex_offset, first_instance) = match indices {
                    Some(_) => (fourth as i32, commands.read(place + 16)),
                    None => (0, fourth),
                };
                pass.draw(
                    bindings,
                    &Draw {
                        indices,
                        count,
                        first,
                        vertex_offset,
                        instance_count,
                        first_instance,
                        draw_index,
                    },
                );
            }
        }
        Indirect::MeshTasks { commands, stride, count, max_count } => {
            for draw_index in 0..count.map_or(max_count, |count| max_count.min(count.read(0))) {
                let grid = commands.read(u64::from(draw_index) * u64::from(stride));
                pass.draw_mesh_tasks(bindings, grid, draw_index);
            }
        }
        Indirect::ByteCount { counter, offset, stride, instance_count, first_instance } => {
            let count = counter.read::<u32>(0).saturating_sub(offset).checked_div(stride).unwrap_or(0);
            pass.draw(bindings, &Draw { count, instance_count, first_instance, ..Draw::default() });
        }
    }
}
