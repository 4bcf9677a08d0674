//! The benchmark's table and chart. `.ci/full` runs the benchmark itself.

#[path = "../bench/report.rs"]
mod report;

use report::{Report, Row, Time};

fn report(rows: &[[Time; 3]]) -> Report {
    let rows = rows.iter().map(|times| Row { scene: "s", work: "w", times: times.to_vec() }).collect();
    Report { drivers: ["Ours", "A|B", "<C&D>"].map(String::from).into(), rows, machine: "a machine".into() }
}

#[test]
fn speed_is_against_the_fastest_other_driver_and_shows_losses() {
    let table = report(&[[Ok(0.0125), Ok(0.1), Ok(250.0)], [Ok(40.0), Err("failed"), Ok(20.0)]]).table();
    let expected = "\
| Scene | Work | Ours | A\\|B | <C&D> | Speed |
| --- | --- | ---: | ---: | ---: | ---: |
| `s` | w | 0.0125 | 0.100 | 250 | 8.0× |
| `s` | w | 40.0 | failed | 20.0 | 0.50× |
| Geometric mean | | | | | 2.0";
    assert!(table.starts_with(expected), "{table}");
}

#[test]
fn a_scene_that_we_fail_leaves_no_mean() {
    let table = report(&[[Ok(1.0), Ok(9.0), Ok(9.0)], [Err("failed"), Ok(1.0), Ok(1.0)]]).table();
    assert!(table.contains("| Geometric mean | | | | | – |"), "{table}");
}

#[test]
fn bars_are_in_proportion_and_labels_stay_text() {
    let chart = report(&[[Ok(1.0), Ok(10.0), Ok(5.0)]]).chart();
    for part in ["width='47.0'", "width='470.0'", "width='235.0'", ">&lt;C&amp;D></text>"] {
        assert!(chart.contains(part), "{part} in {chart}");
    }
}
