//! Fails if sibling modules depend on each other in a circle: `cargo run -p scoria-layers -- CRATE_ROOT...`.
//!
//! A module depends on where each name that it mentions is defined, whatever re-exports lie between, and on all
//! that its own submodules depend on. Test modules do not count.

mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::ExitCode;

use tree::Tree;

/// For each pair of siblings, the mentions that make the first depend on the second.
type Edges = BTreeMap<(usize, usize), BTreeSet<String>>;

fn sibling_edges(tree: &Tree) -> Edges {
    let mut edges = Edges::new();
    for (user, home, name) in tree.mentions() {
        let mut pairs = tree.ancestry(user).into_iter().zip(tree.ancestry(home));
        if let Some(siblings) = pairs.find(|(from, to)| from != to) {
            edges.entry(siblings).or_default().insert(format!("{name} in {}", tree.name(user)));
        }
    }
    edges
}

fn reaches(edges: &Edges, start: usize, goal: usize) -> bool {
    let (mut seen, mut waiting) = (BTreeSet::new(), vec![start]);
    while let Some(from) = waiting.pop() {
        let targets = edges.range((from, 0)..(from + 1, 0)).map(|(&(_, to), _)| to);
        waiting.extend(targets.filter(|&to| seen.insert(to)));
    }
    seen.contains(&goal)
}

/// A line for each dependency that lies on a circle.
fn circles(tree: &Tree) -> Vec<String> {
    let edges = sibling_edges(tree);
    let describe = |(&(from, to), mentions): (&(usize, usize), &BTreeSet<String>)| {
        let some: Vec<_> = mentions.iter().take(4).map(String::as_str).collect();
        format!("{} -> {}: {} ({} in all)", tree.name(from), tree.name(to), some.join(", "), mentions.len())
    };
    edges.iter().filter(|&(&(from, to), _)| reaches(&edges, to, from)).map(describe).collect()
}

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for root in std::env::args().skip(1) {
        let found = circles(&Tree::read(Path::new(&root)));
        if !found.is_empty() {
            println!("{root} has modules that depend on each other:\n  {}", found.join("\n  "));
            status = ExitCode::FAILURE;
        }
    }
    status
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(source: &str) -> usize {
        circles(&Tree::parse(source, Path::new(""))).len()
    }

    #[test]
    fn circles_are_found_by_any_route() {
        let with_b = |b: &str| {
            count(&format!(
                "pub use a::A; mod prelude {{ pub use crate::a::*; }}
                mod a {{ pub struct A(crate::b::B); }} mod b {{ pub struct B; {b} }}"
            ))
        };
        assert_eq!(with_b("use crate::prelude::*;"), 0);
        assert_eq!(with_b("#[cfg(test)] mod tests { use crate::A; }"), 0);
        assert_eq!(with_b("use crate::A;"), 2);
        assert_eq!(with_b("use crate::prelude::*; fn f(_: A) {}"), 2);
        assert_eq!(with_b("mod inner { fn f() { m!(super::super::a::A); } }"), 2);
        assert_eq!(with_b("fn f() { use crate::{a::A as Other}; }"), 2);
    }
}
