//! A recorded command list. Commands are small, and share the snapshots of state that they index.

use std::ops::Range;

use rasterizer::{
    Bindings, Clear, Draw, FeedbackBuffer, IndexBuffer, MAX_STREAMS, PassInfo, Program, State, VertexBuffer,
    Viewport,
};
use shader::{ComputeProgram, Resources};

use super::CommandBuffer;
use super::arena::Arena;
use crate::prelude::*;
use crate::resource::transfer::Transfer;
use crate::sync::{Event, QueryPool};

#[derive(Default)]
pub struct CommandList {
    pub commands: Vec<Command>,
    pub passes: Vec<PassInfo>,
    pub transfers: Vec<Transfer>,
    pub feedback: Vec<Feedback>,
    pub states: Vec<State>,
    pub viewports: Vec<Viewport>,
    pub vertex_buffers: Vec<VertexBuffer>,
    /// Descriptor tables, push constants and the data of buffer updates.
    pub arena: Arena,
}

pub enum Command {
    /// An index into `transfers`.
    Transfer(usize),
    Dispatch {
        program: Ref<ComputeProgram>,
        resources: Resources,
        base: [u32; 3],
        groups: Groups,
    },
    /// An index into `passes`.
    BeginPass(usize),
    EndPass,
    Draw(DrawState, Draw),
    DrawIndirect(DrawState, Indirect),
    ClearAttachment(Clear),
    /// Only recorded inside a pass. Outside, each command completes before the next begins.
    Barrier,
    /// An index into `feedback`.
    BeginFeedback(usize),
    EndFeedback(usize),
    /// Draws, dispatches and attachment clears run only if the word is nonzero or, inverted, zero.
    BeginCondition {
        word: Span,
        inverted: bool,
    },
    EndCondition,
    Event {
        event: Ref<Event>,
        set: bool,
    },
    /// Writes a word once all earlier commands are complete.
    Marker(Span, u32),
    BeginQuery {
        query: Query,
        stream: u8,
    },
    EndQuery(Query),
    Timestamp(Query),
    ResetQueries(Ref<QueryPool>, Range<u32>),
    CopyQueries {
        pool: Ref<QueryPool>,
        queries: Range<u32>,
        out: Span,
        stride: u64,
        flags: vk::QueryResultFlags,
    },
    /// Only recorded for a trace.
    Label(crate::queue::Label),
    Execute(Ref<CommandBuffer>),
}

pub enum Groups {
    Direct([u32; 3]),
    Indirect(Span),
}

impl Groups {
    #[inline]
    pub fn count(&self) -> [u32; 3] {
        match *self {
            Self::Direct(count) => count,
            Self::Indirect(parameters) => parameters.read(0),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Query {
    pub pool: Ref<QueryPool>,
    pub index: u32,
}

/// Draws whose parameters are read when they execute.
pub enum Indirect {
    /// `count` is read from its buffer if there is one, and is at most `max_count`.
    Commands {
        commands: Span,
        stride: u32,
        count: Option<Span>,
        max_count: u32,
        indices: Option<IndexBuffer>,
    },
    /// As many vertices as transform feedback wrote.
    ByteCount { counter: Span, offset: u32, stride: u32, instance_count: u32, first_instance: u32 },
}

/// The buffers of transform feedback, and where their counters are kept, which may be nowhere.
pub struct Feedback {
    pub buffers: [FeedbackBuffer; MAX_STREAMS],
    pub counters: [Span; MAX_STREAMS],
}

/// A run of items in one of a list's arrays.
#[derive(Clone, Copy, Default)]
pub struct Run {
    start: u32,
    end: u32,
}

impl Run {
    pub fn append<T>(array: &mut Vec<T>, items: impl Iterator<Item = T>) -> Self {
        let start = array.len() as u32;
        array.extend(items);
        Self { start, end: array.len() as u32 }
    }

    pub fn of<T>(self, array: &[T]) -> &[T] {
        &array[self.start as usize..self.end as usize]
    }
}

#[derive(Clone, Copy)]
pub struct DrawState {
    pub program: Ref<Program>,
    pub state: u32,
    pub viewports: Run,
    pub vertex_buffers: Run,
    pub resources: Resources,
}

impl CommandList {
    #[inline]
    pub fn bindings(&self, draw: &DrawState) -> Bindings<'_> {
        Bindings {
            program: draw.program.during(),
            state: &self.states[draw.state as usize],
            viewports: draw.viewports.of(&self.viewports),
            vertex_buffers: draw.vertex_buffers.of(&self.vertex_buffers),
            resources: draw.resources,
        }
    }

    pub fn transfer(&mut self, transfer: Transfer) {
        self.commands.push(Command::Transfer(self.transfers.len()));
        self.transfers.push(transfer);
    }

    /// Keeps the memory for the next recording.
    pub fn clear(&mut self) {
        let Self { commands, passes, transfers, feedback, states, viewports, vertex_buffers, arena } = self;
        commands.clear();
        passes.clear();
        transfers.clear();
        feedback.clear();
        states.clear();
        viewports.clear();
        vertex_buffers.clear();
        arena.clear();
    }
}
