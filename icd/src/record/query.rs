//! Query commands. Every occlusion query is precise, and a timestamp follows all earlier work.

use super::CommandBuffer;
use super::list::{Command, Query};
use crate::prelude::*;
use crate::resource::Buffer;
use crate::sync::QueryPool;

pub fn cmd_begin_query(
    cmd: &mut CommandBuffer,
    pool: Ref<QueryPool>,
    index: u32,
    flags: vk::QueryControlFlags,
) {
    cmd_begin_query_indexed_ext(cmd, pool, index, flags, 0);
}

pub fn cmd_begin_query_indexed_ext(
    cmd: &mut CommandBuffer,
    pool: Ref<QueryPool>,
    index: u32,
    _: vk::QueryControlFlags,
    stream: u32,
) {
    cmd.push(Command::BeginQuery { query: Query { pool, index }, stream: stream as u8 });
}

pub fn cmd_end_query(cmd: &mut CommandBuffer, pool: Ref<QueryPool>, index: u32) {
    cmd.push(Command::EndQuery(Query { pool, index }));
}

pub fn cmd_end_query_indexed_ext(cmd: &mut CommandBuffer, pool: Ref<QueryPool>, index: u32, _stream: u32) {
    cmd_end_query(cmd, pool, index);
}

pub use cmd_write_timestamp as cmd_write_timestamp2;

pub fn cmd_write_timestamp<Stages>(cmd: &mut CommandBuffer, _: Stages, pool: Ref<QueryPool>, index: u32) {
    cmd.push(Command::Timestamp(Query { pool, index }));
}

pub fn cmd_reset_query_pool(cmd: &mut CommandBuffer, pool: Ref<QueryPool>, first: u32, count: u32) {
    cmd.push(Command::ResetQueries(pool, first..first + count));
}

#[expect(clippy::too_many_arguments, reason = "these are the command's parameters")]
pub fn cmd_copy_query_pool_results(
    cmd: &mut CommandBuffer,
    pool: Ref<QueryPool>,
    first: u32,
    count: u32,
    buffer: &Buffer,
    offset: u64,
    stride: u64,
    flags: vk::QueryResultFlags,
) {
    cmd.push(Command::CopyQueries {
        pool,
        queries: first..first + count,
        out: buffer.span.skip(offset),
        stride,
        flags,
    });
}
