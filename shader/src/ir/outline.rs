//! A function as a flat list of steps, for analyses that follow dependencies from a work list.
//!
//! Walking the whole function until nothing changes would take a walk for each link of a chain through a loop's
//! parameters.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Body, End, Function, InstId, Label, Node, Results, Value, descend};

#[derive(Clone, Copy)]
pub enum Action {
    Inst(InstId),
    /// An `if` looks at its condition.
    Test(Value),
    /// A yield, a break or the start of a loop gives a merge its value.
    Pass {
        arg: Value,
        merge: Value,
    },
    Break(Label),
}

#[derive(Clone, Copy)]
pub struct Step {
    pub action: Action,
    /// The innermost construct around it. A test and a loop's first values count as inside theirs.
    pub within: Option<Label>,
}

#[derive(Clone, Default)]
pub struct Construct {
    pub parent: Option<Label>,
    /// One at the top of the function.
    pub depth: u32,
    pub results: Results,
    pub steps: Range<usize>,
    /// The first and the last break to it, as steps.
    pub breaks: Option<[usize; 2]>,
    /// The constructs around it that breaks inside it go to. SPIR-V's rules keep these few.
    pub escapes: SmallVec<[Label; 4]>,
}

pub struct Outline {
    /// In program order.
    pub steps: Vec<Step>,
    /// Each before those inside it.
    pub labels: Vec<Label>,
    constructs: Vec<Construct>,
}

impl Outline {
    pub fn of(function: &Function) -> Outline {
        let mut outline = Outline {
            steps: Vec::with_capacity(function.insts.len() + 4 * function.label_count as usize),
            labels: Vec::new(),
            constructs: vec![Construct::default(); function.label_count as usize],
        };
        outline.body(function, &function.body, None, Results::default());
        outline
    }

    fn pass(&mut self, args: &[Value], merges: Results, within: Option<Label>) {
        let step = |(&arg, merge)| Step { action: Action::Pass { arg, merge }, within };
        self.steps.extend(args.iter().zip(merges.iter()).map(step));
    }

    fn body(&mut self, function: &Function, body: &Body, within: Option<Label>, yields_to: Results) {
        for node in &body.nodes {
            match node {
                Node::Inst(id) => self.steps.push(Step { action: Action::Inst(*id), within }),
                _ => descend(|| self.construct(function, node, within)),
            }
        }
        let End::Break(target, args) = &body.end else {
            return self.pass(body.end.args(), yields_to, within);
        };
        let (here, earlier) = (self.steps.len(), self[*target].breaks);
        self.constructs[target.index()].breaks = Some([earlier.map_or(here, |[first, _]| first), here]);
        self.steps.push(Step { action: Action::Break(*target), within });
        self.pass(args, self[*target].results, within);
        // What holds the last break to the same place knows of it already.
        let mut around = within;
        while let Some(label) = around.filter(|label| label != target)
            && earlier.is_none_or(|[_, last]| last < self[label].steps.start)
        {
            self.constructs[label.index()].escapes.push(*target);
            around = self[label].parent;
        }
    }

    fn construct(&mut self, function: &Function, node: &Node, parent: Option<Label>) {
        let label = node.label().expect("every construct has a label");
        let (results, start) = (node.results(function), self.steps.len());
        let depth = parent.map_or(0, |parent| self[parent].depth) + 1;
        self.constructs[label.index()] =
            Construct { parent, depth, results, steps: start..start, ..Construct::default() };
        self.labels.push(label);
        let (within, mut yields_to) = (Some(label), results);
        match node {
            Node::If(node) => self.steps.push(Step { action: Action::Test(node.condition), within }),
            Node::Loop(node) => {
                yields_to = node.parameters;
                self.pass(&node.initial, yields_to, within);
            }
            _ => {}
        }
        node.bodies().iter().for_each(|body| self.body(function, body, within, yields_to));
        self.constructs[label.index()].steps.end = self.steps.len();
    }
}

impl std::ops::Index<Label> for Outline {
    type Output = Construct;
    fn index(&self, label: Label) -> &Construct {
        super::count_step();
        &self.constructs[label.index()]
    }
}

impl Action {
    pub fn operands<'a>(&'a self, function: &'a Function) -> &'a [Value] {
        match self {
            Action::Inst(id) => &function.inst(*id).args,
            Action::Test(value) | Action::Pass { arg: value, .. } => std::slice::from_ref(value),
            Action::Break(_) => &[],
        }
    }
}
