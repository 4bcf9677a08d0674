//! What the passes make of short programs. `vectorise::tests` checks that they keep results.

use super::*;
use crate::ir::{Body, Count, Loop, Node, Op};

fn optimised(text: &str) -> Function {
    optimise(Function::parse(text), &Default::default(), "test", Dump::default())
}

fn ops(function: &Function) -> Vec<Op> {
    let mut ops = Vec::new();
    function.for_each_inst(&function.body, &mut |inst| ops.push(inst.op));
    ops
}

fn count(function: &Function, matches: fn(&Node) -> bool) -> usize {
    let mut count = 0;
    function.body.walk(&mut |node| count += usize::from(matches(node)));
    count
}

const SUM_OF_ARRAY: &str = "
    local 3
    %x = Input(0)
    StoreLocal(Local(0)) 0x0 %x
    StoreLocal(Local(0)) 0x2 %x
    %total = loop @0 %i %sum = 0x0 0x0 {
      %more = ULt %i 0x3
      if %more {
        yield
      } else {
        break @0 %sum
      }
      %word = LoadLocal(Local(0)) %i
      %next = IAdd %sum %word
      %j = IAdd %i 0x1
      yield %j %next
    }
    Output(0) %total";

#[test]
fn the_text_form_reads_back() {
    let printed = Function::parse(SUM_OF_ARRAY).to_string();
    assert!(printed.contains("break @0"));
    assert_eq!(Function::parse(&printed).to_string(), printed);
}

#[test]
fn a_short_loop_over_an_array_becomes_straight_code() {
    let function = optimised(SUM_OF_ARRAY);
    assert_eq!(ops(&function), [Op::Input(0), Op::IAdd, Op::Output(0)]);
    assert!(function.locals.is_empty());
}

#[test]
fn a_loop_from_a_variable_start_is_unrolled_unless_its_end_may_wrap() {
    for (mask, loops) in [("0xff", 0), ("0xfffffffe", 1)] {
        let function = optimised(&format!(
            "%x = Input(0)
             %start = And %x {mask}
             loop @0 %i = %start {{
               %end = IAdd %start 0x3
               %more = ULt %i %end
               if %more {{
                 yield
               }} else {{
                 break @0
               }}
               Output(0) %i
               %j = IAdd %i 0x1
               yield %j
             }}"
        ));
        assert_eq!(count(&function, |node| matches!(node, Node::Loop(_))), loops);
        assert_eq!(ops(&function).iter().filter(|&&op| op == Op::Output(0)).count(), [3, 1][loops]);
    }
}

#[test]
fn a_cheap_branch_becomes_a_select_and_dead_code_goes() {
    let function = optimised(
        "%x = Input(0)
         %unused = Input(1)
         %small = ULt %x 0x5
         %y %z = if %small {
           %a = IMul %x %x
           yield %a %unused
         } else {
           yield %x 0x1
         }
         Output(0) %y",
    );
    assert_eq!(ops(&function), [Op::Input(0), Op::ULt, Op::IMul, Op::Select, Op::Output(0)]);
}

#[test]
fn only_computed_floats_are_made_canonical() {
    let function = optimised(
        "%moved = Load(Access{space:PushConstant,bytes:4,count:1}) 0x0
         %kept = Canonical %moved
         Output(0) %kept
         %sum = FAdd %moved %moved
         %seen = Canonical %sum
         Output(1) %seen",
    );
    assert_eq!(ops(&function)[1..], [Op::Output(0), Op::FAdd, Op::Canonical, Op::Output(1)]);
}

#[test]
fn a_half_goes_round_a_loop_as_a_float() {
    let function = optimised(
        "%x = Input(0)
         %total = loop @0 %sum = 0x0 {
           %wide = FromHalf %sum
           %done = FLt %x %wide
           if %done {
             break @0 %sum
           }
           %more = FAdd %wide %x
           %next = ToHalf %more
           yield %next
         }
         Output(0) %total",
    );
    assert_eq!(ops(&function)[1..], [Op::FLt, Op::FAdd, Op::RoundToHalf, Op::ToHalf, Op::Output(0)]);
}

#[test]
fn an_array_of_constants_becomes_a_table() {
    let function = optimised(
        "local 2
         StoreLocal(Local(0)) 0x1 0x7
         %i = Input(0)
         %word = LoadLocal(Local(0)) %i
         Output(0) %word",
    );
    assert_eq!(function.tables, [[0, 7]]);
    assert_eq!(ops(&function), [Op::Input(0), Op::LoadTable(0), Op::Output(0)]);
}

#[test]
fn a_uniform_loop_with_a_barrier_runs_outside_its_phases() {
    let function = Function::parse(
        "%n = Load(Access{space:PushConstant,bytes:4,count:1}) 0x0
         %id = System(LocalInvocationIndex)
         loop @0 %i = 0x0 {
           %done = IEq %i %n
           if %done {
             break @0
           }
           Store(Access{space:Workgroup,bytes:4,count:1}) 0x0 0x40 %id %i
           Barrier
           Store(Access{space:Workgroup,bytes:4,count:1}) 0x0 0x40 %i %id
           %j = IAdd %i 0x1
           yield %j
         }",
    );
    let (split, _) = into_phases(&function, true, 64, Dump::default());
    let Some(Node::Loop(outer)) = split.body.nodes.last() else {
        panic!("the loop is inside a phase:\n{split}")
    };
    assert_eq!(outer.parameters.len(), 1);
    assert_eq!(
        count(&split, |node| matches!(node, Node::Block(block) if block.kind == crate::ir::BlockKind::Phase)),
        3
    );
    assert!(!ops(&split).iter().any(|op| matches!(op, Op::LoadLocal(_))), "the id is made again, not saved");
}

#[test]
fn the_verifier_rejects_a_use_before_its_definition() {
    let mut function = Function::parse("%x = Input(0)\nOutput(0) %x");
    assert_eq!(ir::verify(&function), Ok(()));
    function.body.nodes.swap(0, 1);
    assert!(ir::verify(&function).is_err_and(|fault| fault.contains("not defined")));
}

#[test]
fn a_sum_in_a_buffer_is_loaded_once_unless_another_store_may_reach_it() {
    for (other, is_held) in [("0x24", true), ("0x22", false), ("%i", false)] {
        let text = format!(
            "%low %high %size = Buffer(Binding{{set:0,binding:0}}) 0x0
             loop @0 %i = 0x0 {{
               %more = ULt %i %size
               if %more {{
                 yield
               }} else {{
                 break @0
               }}
               %sum = Load(Access{{space:Storage,bytes:4,count:1}}) %low %high %size 0x20
               %next = IAdd %sum %i
               Store(Access{{space:Storage,bytes:4,count:1}}) %low %high %size 0x20 %next
               Store(Access{{space:Storage,bytes:4,count:1}}) %low %high %size {other} %i
               %j = IAdd %i 0x1
               yield %j
             }}"
        );
        let declarations = Declarations { kind: crate::StageKind::Compute, ..Default::default() };
        assert_eq!(accumulators::run(&Function::parse(&text), &declarations).is_some(), is_held, "{other}");
    }
}

fn only_loop(function: &Function) -> &Loop {
    let mut loops = function
        .body
        .nodes
        .iter()
        .filter_map(|node| if let Node::Loop(node) = node { Some(node) } else { None });
    loops.next_back().expect("there is a loop")
}

fn holds(function: &Function, body: &Body, op: Op) -> bool {
    let mut found = false;
    function.for_each_inst(body, &mut |inst| found |= inst.op == op);
    found
}

#[test]
fn trips_are_bounded_unless_the_counter_may_wrap() {
    let cases = [
        ("0x0", "0x1", "%more = SLt %i 0x40", Some(64)),
        ("0x0", "0x1", "%few = SLt %i 0x40\n %low = FLt %x 0x0\n %more = And %few %low", Some(64)),
        ("0x0", "0x1", "%few = SLt %i 0x40\n %low = FLt %x 0x0\n %more = Or %few %low", None),
        ("%x", "0x40", "%more = ULt %i 0x100", Some(4)),
        ("0x0", "0x1", "%most = And %x 0xf\n %more = SLt %i %most", Some(15)),
        ("0xa", "0xffffffff", "%past = SLt %i 0x0\n %more = Xor %past 0xffffffff", Some(11)),
        ("0xa", "0xffffffff", "%past = ULt %i 0x0\n %more = Xor %past 0xffffffff", None),
        ("0x0", "0x2", "%more = ULt %i 0xffffffff", None),
        ("0x0", "0xffffffff", "%more = SLt %i 0x40", None),
    ];
    for (first, step, test, expected) in cases {
        let function = Function::parse(&format!(
            "%x = Input(0)
             loop @0 %i = {first} {{
               {test}
               if %more {{
                 yield
               }} else {{
                 break @0
               }}
               %j = IAdd %i {step}
               yield %j
             }}"
        ));
        let node = only_loop(&function);
        let bounds =
            Count::all_of(&function, node).into_iter().filter_map(|count| count.most_trips(&function, node));
        assert_eq!(bounds.min(), expected, "{test}");
    }
}

#[test]
fn a_sum_that_meets_bits_gets_its_nan_after_its_loop() {
    for (first, merged) in [("%bits", "%total"), ("0x0", "%either")] {
        let function = optimised(&format!(
            "%x = Input(0)
             %bits = FromBits %x
             %total = loop @0 %i %sum = 0x0 {first} {{
               %more = ULt %i %x
               if %more {{
                 yield
               }} else {{
                 break @0 %sum
               }}
               %next = FAdd %sum 0x3f800000
               %j = IAdd %i 0x1
               yield %j %next
             }}
             %small = ULt %x 0x9
             %either = Select %small %total %bits
             %shown = Canonical {merged}
             Output(0) %shown"
        ));
        assert!(holds(&function, &function.body, Op::Canonical), "{function}");
        assert!(!holds(&function, &only_loop(&function).body, Op::Canonical), "{function}");
    }
}

#[test]
fn workgroup_memory_that_only_arithmetic_reads_needs_no_one_nan() {
    let cases = [
        (4, "Canonical", Op::Canonical, "%y = FMul %word %word", false),
        (4, "Canonical", Op::Canonical, "%y = FromHalf %word", true),
        (4, "Canonical", Op::Canonical, "%y = IAdd %word 0x1", true),
        (2, "ToHalf", Op::ToHalf, "%y = FromHalf %word", false),
        (2, "ToHalf", Op::ToHalf, "%y = IAdd %word 0x1", true),
    ];
    for (bytes, name, op, reader, stays) in cases {
        let function = optimised(&format!(
            "%x = Input(0)
             %square = FMul %x %x
             %stored = {name} %square
             Store(Access{{space:Workgroup,bytes:{bytes},count:1}}) 0x0 0x40 0x0 %stored
             %word = Load(Access{{space:Workgroup,bytes:{bytes},count:1}}) 0x0 0x40 %x
             {reader}
             Output(0) %y"
        ));
        assert_eq!(holds(&function, &function.body, op), stays, "{function}");
    }
}

#[test]
fn only_much_invariant_work_gets_a_preamble() {
    for (divisions, has_preamble) in [(2, false), (12, true)] {
        let chain: String =
            (0..divisions).map(|k| format!("%q{} = FDiv 0x40400000 %q{k}\n", k + 1)).collect();
        let function = optimised(&format!(
            "%q0 = Load(Access{{space:PushConstant,bytes:4,count:1}}) 0x0
             {chain}
             %x = Input(0)
             %y = FMul %x %q{divisions}
             Output(0) %y"
        ));
        let mut own = 0;
        for node in function.body.own_nodes() {
            function.for_each_inst_of(node, &mut |inst| own += usize::from(inst.op == Op::FDiv));
        }
        assert_eq!(
            (usage(&function).has_preamble, own),
            (has_preamble, if has_preamble { 0 } else { divisions })
        );
    }
}

#[test]
fn a_loop_gets_a_second_version_only_if_its_addresses_are_likely_to_agree() {
    for (start, is_versioned) in
        [("ShrU %x 0x4", true), ("IMul %x 0x40", false), ("IMul %shared 0x40", false)]
    {
        let function = Function::parse(&format!(
            "%x = System(LocalInvocationIndex)
             %shared = Load(Access{{space:PushConstant,bytes:4,count:1}}) 0x0
             %start = {start}
             %total = loop @0 %at %sum = %start 0x0 {{
               %next = Load(Access{{space:Storage,bytes:4,count:1}}) %shared 0x0 0x100 %at
               %ends = IEq %next 0x0
               if %ends {{
                 break @0 %sum
               }} else {{
                 yield
               }}
               %more = IAdd %sum %x
               yield %next %more
             }}
             Output(0) %total"
        ));
        let loops =
            coherent_loops::run(&function).map(|both| count(&both, |node| matches!(node, Node::Loop(_))));
        assert_eq!(loops, is_versioned.then_some(2), "{start}");
    }
}

#[test]
fn stores_reach_loads_across_barriers_where_each_word_has_one_writer() {
    // The stride of an invocation's slot, another access, and how many loads and stores stay.
    let cases = [
        ("0x4", "", [0, 0]),
        ("0x8", "Store(WORD) 0x0 0x200 %next %x", [0, 0]),
        ("0x8", "%other = Load(WORD) 0x0 0x200 %x\n Output(1) %other", [1, 1]),
        ("0x4", "%other = Load(WORD) 0x0 0x200 %x\n Output(1) %other", [2, 1]),
        ("0x4", "Store(WORD) 0x0 0x200 %next %x", [1, 2]),
        ("0x8", "Store(WORD) 0x0 0x200 %x %x", [1, 2]),
        ("0x8", "Store(WORD) %x 0x200 %next %x", [1, 2]),
        ("0x0", "", [1, 1]),
        ("0x10", "", [1, 1]),
    ];
    for (stride, other, expected) in cases {
        let text = format!(
            "%x = Input(0)
             %index = System(LocalInvocationIndex)
             %own = IMul %index {stride}
             %next = IAdd %own 0x4
             Store(WORD) 0x0 0x200 %own %x
             Barrier
             {other}
             Barrier
             %word = Load(WORD) 0x0 0x200 %own
             Output(0) %word"
        );
        let function = Function::parse(&text.replace("WORD", "Access{space:Workgroup,bytes:4,count:1}"));
        let declarations =
            Declarations { workgroup_size: [16, 4, 1], workgroup_memory_bytes: 512, ..Default::default() };
        let ops = ops(&optimise(function, &declarations, "test", Dump::default()));
        let loads = ops.iter().filter(|op| matches!(op, Op::Load(_))).count();
        let stores = ops.iter().filter(|op| matches!(op, Op::Store(_))).count();
        assert_eq!([loads, stores], expected, "{text}");
    }
}
