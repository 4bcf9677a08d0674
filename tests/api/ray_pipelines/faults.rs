//! Checked mode and the watchdog.

use super::*;

const CALLED: &str = "layout(location = 0) callableDataInEXT uint value;";

#[test]
fn stray_indices_and_endless_recursion_are_harmless_and_reported() {
    let body = || {
        without_validation("the shaders break the rules");
        let gpu = Gpu::new();
        let first = shader(
            &format!("{PAYLOAD} layout(location = 1) callableDataEXT uint value;"),
            "payload = value = 0;
            if (i < 3) trace(0, 5, i); else executeCallableEXT(i == 3 ? ~0u : 0, 1);
            data[i] = payload + value;",
        );
        let (miss, callable) = (
            shader(GIVEN, "payload++; trace(0, 0, 0);"),
            shader(CALLED, "value++; executeCallableEXT(0, 0);"),
        );
        launch(&gpu, scene_of(&gpu, &[gpu.triangles(&[triangle(2, 1.0)])]), 5, |rays| {
            rays.general(GENERATION, &first).general(MISS, &miss).group(&[]).general(CALLABLE, &callable)
        })
    };
    let [plain, checked] = ["0", "1"].map(|value| in_child(&[("SCORIA_CHECK", value)], body));
    assert_eq!((&*plain.result, &*plain.stderr), ("[31, 0, 0, 0, 1024]", ""));
    assert_eq!(checked.result, plain.result);
    let findings: Vec<_> =
        checked.stderr.lines().map(|line| line.split_once("SPIR-V: ").unwrap().1).collect();
    let expected = [
        "invocation (1, 0, 0) uses the miss binding table out of bounds: index 1, length 1",
        "invocation (2, 0, 0) uses the hit binding table out of bounds: index 5, length 1",
        "invocation (3, 0, 0) uses the callable binding table out of bounds: index 4294967295, length 1",
        "invocation (0, 0, 0) traces a ray past the pipeline's recursion depth of 1",
        "invocation (4, 0, 0) nests more than 1024 shader calls",
    ];
    assert_eq!(findings, expected);
}

#[test]
fn a_handle_of_no_group_runs_nothing_and_is_reported() {
    let child = in_child(&[("SCORIA_CHECK", "1")], || {
        without_validation("the table holds no handle");
        let gpu = Gpu::new();
        let data = gpu.zeros::<u32>(2);
        let first = shader(PAYLOAD, "payload = 5; trace(0, 0, i); data[i] = payload;");
        let mut rays =
            gpu.ray_groups(&[data.storage(), gpu.scene(&[]).binding()]).general(GENERATION, &first).build();
        let device_address = gpu.buffer(&[[0u8; 32], [0xab; 32]]).address();
        rays.tables[1] = vk::StridedDeviceAddressRegionKHR { device_address, stride: 32, size: 64 };
        gpu.run(|cmd| cmd.trace_rays(&rays, [2, 1, 1]));
        data.read::<u32>()
    });
    assert_eq!((&*child.result, child.stderr.lines().count()), ("[5, 5]", 1));
    let finding =
        "invocation (1, 0, 0) uses the miss binding table at index 1, whose handle is not the pipeline's\n";
    assert!(child.stderr.ends_with(finding), "{}", child.stderr);
}

#[test]
fn a_structure_that_was_never_built_is_reported() {
    let child = in_child(&[("SCORIA_CHECK", "1")], || {
        without_validation("the structure is not built");
        let gpu = Gpu::new();
        let world = gpu.blank_structure(vk::AccelerationStructureTypeKHR::TOP_LEVEL, 1024);
        let (first, miss) = (shader(PAYLOAD, "trace(0, 0, 0);"), shader(GIVEN, "data[i] = 1;"));
        launch(&gpu, world, 2, |rays| rays.general(GENERATION, &first).general(MISS, &miss))
    });
    assert_eq!((&*child.result, child.stderr.lines().count()), ("[1, 1]", 1));
    assert!(child.stderr.contains("world") && child.stderr.contains("never built"), "{}", child.stderr);
}

#[test]
fn the_watchdog_stops_loops_and_recursion_in_any_stage() {
    let cases = [
        ("executeCallableEXT(0, 0);", "while (data[0] == 0) {}", "callable"),
        ("while (data[0] == 0) executeCallableEXT(0, 0);", "value++;", "ray generation"),
        // The callee ends its own loop each time, which is no progress of the caller's.
        (
            "while (data[0] == 0) executeCallableEXT(0, 0);",
            "for (uint n = 0; n <= data[0]; n++) value++;",
            "",
        ),
        (
            "executeCallableEXT(0, 0);",
            "if (value++ < 99) { executeCallableEXT(0, 0); executeCallableEXT(0, 0); } value--;",
            "callable",
        ),
    ];
    let child = in_child(&[("SCORIA_TIMEOUT", "0.2"), ("SCORIA_THREADS", "1")], || {
        cases.map(|(caller, callee, _)| {
            let gpu = Gpu::new();
            let first =
                shader("layout(location = 0) callableDataEXT uint value;", &format!("value = 0; {caller}"));
            let groups = gpu.ray_groups(&[gpu.zeros::<u32>(1).storage(), gpu.scene(&[]).binding()]);
            let rays = groups.general(GENERATION, &first).general(CALLABLE, &shader(CALLED, callee)).build();
            gpu.submit(gpu.record(|cmd| cmd.trace_rays(&rays, [100, 100, 1])))
        })
    });
    assert_eq!(child.result, format!("[{}]", ["Err(ERROR_DEVICE_LOST)"; 4].join(", ")));
    assert_eq!(child.stderr.lines().count(), cases.len());
    for (line, (.., stage)) in child.stderr.lines().zip(cases) {
        assert!(line.contains(&format!("{stage} shader \"main\"")) && line.contains("was stopped"), "{line}");
    }
}
