//! SPIR-V to runnable stages, sampling, transfers and compute dispatch.
