//! Tests through the Vulkan API. They are one binary, since each binary is linked with the GLSL compiler.

#[macro_use]
mod harness;

mod advanced_blending;
mod benchmark_report;
mod blending;
mod clipping;
mod commands;
mod compressed;
mod compute;
mod copies;
mod coverage;
mod cts_runner;
mod depth_ranges;
mod depth_stencil;
mod descriptors;
mod determinism;
mod diagnostics;
mod disk_cache;
mod dynamic_pipelines;
#[cfg(not(prebuilt))]
mod embedding;
mod feedback;
mod formats;
mod fragments;
mod geometry;
mod guest;
mod host_copies;
mod image_views;
mod interpolation;
mod kernel_cache;
mod language;
mod large_passes;
mod libraries;
mod load;
mod loader;
mod multisample;
mod objects;
mod ordering;
mod pipeline_cache;
mod polling;
mod presentation;
mod primitives;
mod sample_positions;
mod samplers;
mod sampling;
mod scarcity;
mod sharing;
mod short_cuts;
mod stale_descriptors;
mod storage_images;
mod synchronisation;
mod tessellation;
mod tools;
mod vertices;
mod ycbcr;
