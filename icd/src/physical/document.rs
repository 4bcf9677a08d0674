//! Writes `docs/features.md` from the driver's tables, and checks that the committed page is current.

use std::collections::BTreeMap;
use std::path::Path;

use generated::{API_VERSION, EXTENSIONS, FEATURE_STRUCTURES, vk};
use texel::{Capabilities, Format};

use super::QUEUE_FAMILIES;
use super::limits::LIMITS;
use super::matrices::{BFLOAT16, Product, products};

const UPDATE: &str = "SCORIA_UPDATE_DOCS";

fn introduction() -> String {
    let (minor, patch) = (vk::api_version_minor(API_VERSION), vk::api_version_patch(API_VERSION));
    let [general, compute, transfer] = QUEUE_FAMILIES.map(|family| family.queue_count);
    format!(
        "# Features\n\n\
         Scoria reports Vulkan 1.{minor}.{patch}, with {general} general queues, {compute} for compute and {transfer} for\n\
         transfers. Both memory types are device-local, host-visible, coherent and cached. Their heap is the\n\
         machine's memory or the container's limit. On Linux, what the program fills outside it comes off the budget, and a large\n\
         allocation past the budget is refused, since the system would grant it and kill the process later.\n\n\
         The extensions for dma-bufs and DRM format modifiers [depend on the system](memory.md#dma-bufs). Those for\n\
         file descriptors are Linux's alone, and each system has only its own kinds of window.\n\n\
         Of the integer dot products, the six `4x8BitPacked` kinds are reported as accelerated.\n\n\
         `{UPDATE}=1 cargo test -p scoria-icd` writes this page from the driver's tables. To add an extension\n\
         or a feature, start in `generated/support.txt`.\n"
    )
}

/// Names as a paragraph of short lines.
fn paragraph<'a>(title: &str, names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    let lines: Vec<_> = names.chunks(3).map(|line| line.join(", ")).collect();
    format!("\n## {title}\n\n{}\n", lines.join(",\n"))
}

fn extensions(title: &str, instance: bool) -> String {
    paragraph(
        title,
        EXTENSIONS.iter().filter(|row| row.instance == instance).map(|row| row.name.to_str().unwrap()),
    )
}

fn features(title: &str, supported: bool) -> String {
    let all = FEATURE_STRUCTURES.iter().flat_map(|structure| structure.features);
    let mut names: Vec<_> =
        all.filter(|feature| feature.supported == supported).map(|feature| feature.name).collect();
    names.sort_unstable();
    names.dedup();
    paragraph(title, names.into_iter())
}

fn limits() -> String {
    let text = format!("{LIMITS:#?}")
        .replace("[\n        ", "")
        .replace(",\n    ]", "")
        .replace(",\n        ", ", ");
    let row = |(name, value): (&str, &str)| {
        let name: String = name.trim().split('_').enumerate().map(camel_case).collect();
        format!("| `{name}` | {} |\n", value.trim_end_matches(',').replace("TYPE_", "").replace(" | ", ", "))
    };
    let rows: String = text.lines().filter_map(|line| line.split_once(": ")).map(row).collect();
    format!("\n## Limits\n\n| Limit | Value |\n| --- | --- |\n{rows}")
}

const BELOW_LAVAPIPE: &str = "
## Where lavapipe reports more

| Property | Scoria | Lavapipe | Why |
| --- | --- | --- | --- |
| `maxImageDimensionCube` | 16384 | 32768 | It is that of other images, as a descriptor has room for 15 levels. |
| `maxFragmentDualSrcAttachments` | 1 | 2 | As on GPUs, a second source exists for one output. |
| `pointSizeRange[0]` | 1 | 0 | Smaller points are drawn at size 1, so that none vanishes. |
| `robustUniformBufferAccessSizeAlignment` | 16 | 1 | An aligned vector then needs one check. |
| `shader*ArrayNonUniformIndexingNative` | false | true | Such indexing works, but lanes with different descriptors take turns. |
| `unifiedImageLayoutsVideo`, some layouts of host copies | absent | present | They belong to video, shared presentation and density maps, which neither driver has. |
| `apiVersion` | 1.4.341 | 1.4.354 | It is the revision of the loader and validation layer that the tests run on. |
| `driverID`, `conformanceVersion` | none | assigned | Khronos gives them after a submission. |

Swapchains take HDR metadata and ignore it, as they show sRGB alone. Generated commands are made when they execute, so
preprocessing does nothing and needs no memory.
";

fn matrices() -> String {
    let row = |Product { size: [m, n, k], types, .. }| {
        let [a, b, sum] = types.map(|ty| if ty == BFLOAT16 { "BFLOAT16".into() } else { format!("{ty:?}") });
        format!("| {m}×{n}×{k} | {a} | {b} | {sum} |\n")
    };
    let rows: String = products().filter(|product| !product.saturates).map(row).collect();
    format!(
        "\n## Cooperative matrices\n\n\
         Compute shaders have these products, in subgroup scope, and each one of integers also with saturation. For\n\
         each set of types the fastest comes first. [Determinism](determinism.md#arithmetic) gives the order of the sum.\n\
         With `VK_NV_cooperative_matrix2`, M, N and K may be any multiples of 8 up to 256, but K of 16 for integers.\n\
         All of a shader's matrices together may take 8 MiB, at four bytes for each element.\n\n\
         | M×N×K | A | B | C and result |\n| --- | --- | --- | --- |\n{rows}"
    )
}

fn camel_case((position, word): (usize, &str)) -> String {
    if position == 0 { word.to_owned() } else { word[..1].to_uppercase() + &word[1..] }
}

fn uses(can: Capabilities) -> String {
    let uses = [
        (can.sampled, "sampled"),
        (can.filter, "filtered"),
        (can.storage, "storage"),
        (can.atomic, "atomics"),
        (can.color_attachment || can.depth_stencil_attachment, "attachment"),
        (can.blend, "blended"),
        (can.shading_rates, "shading rates"),
        (can.linear_tiling, "linear tiling"),
        (can.uniform_texel_buffer, "texel buffer"),
        (can.vertex, "vertex"),
        (can.ycbcr, "Y′CbCr"),
    ];
    uses.iter().filter(|(can, _)| *can).map(|(_, name)| *name).collect::<Vec<_>>().join(", ")
}

fn formats() -> String {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for &format in Format::ALL {
        groups.entry(uses(format.capabilities())).or_default().push(format!("`{}`", format.name()));
    }
    groups.remove("");
    let rows: String =
        groups.iter().map(|(uses, names)| format!("| {uses} | {} |\n", names.join(" "))).collect();
    format!(
        "\n## Formats\n\n\
         Lavapipe has two kinds of bits that are not here, and that no valid program can use: blits of the scaled formats,\n\
         whose images it cannot create for transfers, and filtering and depth comparison of `S8_UINT`, which is an integer.\n\n\
         | Uses | Formats |\n| --- | --- |\n{rows}"
    )
}

#[test]
fn the_features_page_is_current() {
    let page = [
        introduction(),
        extensions("Instance extensions", true),
        extensions("Device extensions", false),
        features("Features", true),
        features("Features that are not supported", false),
        limits(),
        BELOW_LAVAPIPE.into(),
        matrices(),
        formats(),
    ]
    .concat();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/features.md");
    if std::env::var_os(UPDATE).is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "docs/features.md is stale: run the test with {UPDATE}=1"
    );
}

#[test]
fn the_manifest_names_the_version_that_the_driver_reports() {
    let manifest =
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../icd.json")).unwrap();
    let version =
        format!("\"1.{}.{}\"", vk::api_version_minor(API_VERSION), vk::api_version_patch(API_VERSION));
    assert!(manifest.contains(&version), "icd.json does not say {version}");
}
