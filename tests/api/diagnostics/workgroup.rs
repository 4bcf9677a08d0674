//! Checked mode on workgroup memory and barriers.

use super::*;

const TILE: &str = "shared uint tile[32]; shared uint total;";

fn findings_of(size: u32, bodies: &[&str]) -> Vec<String> {
    let child = in_child(&[("SCORIA_CHECK", "1")], || {
        let gpu = Gpu::new();
        bodies.iter().for_each(|body| _ = run_fragile(&gpu, TILE, body, size, 2));
    });
    findings(&child).into_iter().map(str::to_owned).collect()
}

#[test]
fn uninitialised_reads_are_found() {
    let bodies =
        ["if (local != 9) tile[local] = i; barrier(); data[i] = tile[local];", "atomicAdd(total, 1);"];
    let expected = [
        "invocation (9, 0, 0) reads tile at index 9, which is uninitialised workgroup memory",
        "invocation (0, 0, 0) reads total, which is uninitialised workgroup memory",
    ];
    assert_eq!(findings_of(32, &bodies), expected);
}

#[test]
fn races_are_found() {
    let bodies = [
        "tile[local] = 0; barrier(); if (local == 1) tile[0] = i; if (local == 2) data[i] = tile[0];",
        "tile[local] = 0; barrier(); uint x = tile[local ^ 1]; if (local == 2) tile[local] = x + 1;",
        "total = local; barrier(); data[i] = total;",
        "if (local == 0) total = 0; if (local == 3) atomicAdd(total, 1);",
    ];
    let expected = [
        "invocation (2, 0, 0) reads tile at index 0 in a race: local invocation 1 wrote it",
        "invocation (2, 0, 0) writes tile at index 2 in a race: local invocation 3 read it",
        "invocation (0, 0, 0) writes total in a race: another invocation wrote it",
        "invocation (3, 0, 0) writes total in a race: local invocation 0 wrote it",
    ];
    assert_eq!(findings_of(4, &bodies), expected.map(|race| format!("{race} with no barrier between")));
}

#[test]
fn races_are_found_on_every_path_that_avoids_a_barrier() {
    let (read, write) = ("data[i] += tile[local ^ 1];", "tile[local] = i + 1;");
    let bodies = [
        format!("for (uint n = 0; n < 2 + data[63]; n++) {{ {write} barrier(); {read} }}"),
        format!("{read} if (data[63] == 1) barrier(); {write}"),
        format!("for (;;) {{ barrier(); {read} if (data[63] == 0) break; barrier(); }} {write}"),
        format!("if (data[63] == 0) {{ barrier(); {read} }} else barrier(); {write}"),
    ];
    let bodies = bodies.map(|body| format!("tile[local] = 0; barrier(); {body}"));
    let bodies = bodies.each_ref().map(String::as_str);
    let race = "invocation (0, 0, 0) writes tile at index 0 in a race: local invocation 1 read it";
    assert_eq!(findings_of(4, &bodies), [(); 4].map(|()| format!("{race} with no barrier between")));
}

#[test]
fn a_local_id_past_the_end_of_an_array_is_found() {
    let found = findings_of(40, &["tile[local] = i;", "tile[gl_LocalInvocationID.x] = i;"]);
    assert_eq!(found, ["invocation (32, 0, 0) writes tile out of bounds: index 32, length 32"; 2]);
}

#[test]
fn a_reduction_that_lacks_its_barrier_races() {
    let body = "tile[local] = i; barrier();
        for (uint step = 16; step > 0; step /= 2) if (local < step) tile[local] += tile[local + step];
        barrier(); data[i] = tile[0];";
    let found = findings_of(32, &[body]);
    assert!(!found.is_empty() && found.iter().all(|line| line.contains(" in a race: ")), "{found:?}");
}

#[test]
fn divergent_barriers_are_found() {
    let bodies =
        ["if (local < 40) barrier();", "for (uint n = 0; n < 2 + data[0] + local / 60; n++) barrier();"];
    let expected = [(39, 40), (63, 0)].map(|(waiting, missing)| {
        format!(
            "invocation ({waiting}, 0, 0) waits at a barrier in divergent control flow: \
            local invocation {missing} is not there"
        )
    });
    assert_eq!(findings_of(64, &bodies), expected);
}

#[test]
fn correct_programs_get_no_report_and_the_same_results() {
    let bodies = [
        "tile[local] = i; barrier();
        for (uint step = 16; step > 0; step /= 2) { if (local < step) tile[local] += tile[local + step]; barrier(); }
        data[i] = tile[0];",
        "if (local == 0) total = 0; barrier(); atomicAdd(total, i); barrier(); data[i] = total;",
        "total = 5; barrier(); data[i] = total;",
        "tile[local] = i; atomicMax(tile[local], 7); tile[local] += 1; data[i] = tile[local];",
        "tile[local] = i; subgroupBarrier(); data[i] = tile[local ^ 1];",
        "tile[local] = 1; barrier();
        for (uint n = 0; n < 70 + data[i]; n++) { uint x = tile[(local + n) % 32]; barrier(); tile[local] += x; barrier(); }
        data[i] = tile[3];",
        "if (gl_WorkGroupID.x == 0) return; tile[local] = i; barrier(); data[i] = tile[31 - local];",
    ];
    let run = || bodies.map(|body| run_fragile(&Gpu::new(), TILE, body, 32, 2));
    let checked = in_child(&[("SCORIA_CHECK", "fatal")], run);
    assert_eq!((checked.stderr, checked.result), (String::new(), format!("{:?}", run())));
}
