use std::collections::HashSet;

use shader::{Domain, Spacing};

use super::{Levels, Mode, Pattern};

const SPACINGS: [Spacing; 3] = [Spacing::Equal, Spacing::FractionalEven, Spacing::FractionalOdd];
const LEVELS: [f32; 9] = [0.5, 1.0, 1.3, 2.0, 3.0, 4.7, 7.0, 20.5, 100.0];

/// Every pair of levels for the inner ones, with outer ones that vary along with them.
fn patterns(domain: Domain, points: bool) -> impl Iterator<Item = (Levels, Pattern)> {
    let cases = SPACINGS.into_iter().flat_map(|spacing| (0..729).map(move |case| (spacing, case)));
    cases.map(move |(spacing, case): (Spacing, usize)| {
        let outer = [1, 2, 4, 5].map(|factor| LEVELS[case / 81 * factor % 9]);
        let inner = [LEVELS[case % 9], LEVELS[case / 9 % 9]];
        let levels = Levels::new(Mode { domain, spacing, points }, outer, inner).unwrap();
        let mut pattern = Pattern::default();
        pattern.make(levels, false);
        (levels, pattern)
    })
}

#[test]
fn primitives_are_counted_without_making_them() {
    for domain in [Domain::Triangles, Domain::Quads, Domain::Isolines] {
        for (levels, pattern) in patterns(domain, false).chain(patterns(domain, true)) {
            let corners = levels.primitives() as usize * levels.mode.primitive_size();
            assert_eq!(pattern.corners.len(), corners, "{levels:?}");
        }
    }
}

#[test]
fn triangles_cover_the_domain_once() {
    for (domain, twice_the_area) in [(Domain::Triangles, 1.0), (Domain::Quads, 2.0)] {
        for (levels, pattern) in patterns(domain, false) {
            let (mut sum, mut edges) = (0.0, HashSet::new());
            for &[a, b, c] in pattern.corners.as_chunks().0 {
                let [p, q, r] = [a, b, c].map(|corner| pattern.coordinates[corner as usize].map(f64::from));
                let area = (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]);
                assert!(area >= 0.0, "{levels:?}");
                assert!([(a, b), (b, c), (c, a)].into_iter().all(|edge| edges.insert(edge)), "{levels:?}");
                sum += area;
            }
            assert_eq!(sum, twice_the_area, "{levels:?}");
        }
    }
}

#[test]
fn levels_that_are_not_positive_discard_a_patch_if_its_domain_has_them() {
    let mode = |domain| Mode { domain, spacing: Spacing::Equal, points: false };
    for level in [0.0, -1.0, f32::NAN] {
        assert!(Levels::new(mode(Domain::Quads), [2.0, 2.0, 2.0, level], [2.0; 2]).is_none());
        assert!(Levels::new(mode(Domain::Triangles), [2.0, 2.0, 2.0, level], [level; 2]).is_some());
    }
}

#[test]
fn diagonals_in_the_middle_run_as_on_gpus() {
    let has_edge = |level: f32, ends: [[f32; 2]; 2]| {
        let (mode, mut pattern) =
            (Mode { domain: Domain::Quads, spacing: Spacing::Equal, points: false }, Pattern::default());
        pattern.make(Levels::new(mode, [level; 4], [level; 2]).unwrap(), false);
        let steps = |corner: &u32| pattern.coordinates[*corner as usize].map(|x| (x * level).round());
        pattern
            .corners
            .chunks(3)
            .any(|triangle| ends.iter().all(|end| triangle.iter().any(|corner| steps(corner) == *end)))
    };
    assert!(has_edge(1.0, [[1.0, 0.0], [0.0, 1.0]]));
    assert!(has_edge(3.0, [[2.0, 1.0], [1.0, 2.0]]));
    assert!(has_edge(3.0, [[1.0, 0.0], [2.0, 1.0]]));
}
