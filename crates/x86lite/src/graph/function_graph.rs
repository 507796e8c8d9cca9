//! The control-flow graph of a function.

use std::fmt;

use flowthrough_core::graph::{DirectedGraph, EdgeKind, Skeleton, SkeletonBuilder};
use foldhash::HashSet;

use super::{Function, Functions};
use crate::syntax::C_FUNCTIONS;
use crate::{Effects, InstructionId, Locations, Opcode, Program, Register};

/// How control leaves a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// By `retq`.
    Return,
    /// By a jump to another function. An indirect jump may always be one.
    TailCall,
    /// By a call of, or jump to, a function that does not return.
    NoReturn,
    /// By running past the last instruction of the program.
    EndOfText,
}

/// The instructions of one function, in the order of the text.
///
/// They are those from its entry up to the next function's, and all that these reach by falling
/// through or by jumps other than tail calls. Functions can therefore share instructions. A call
/// is an edge to the next instruction, unless the callee cannot return.
///
/// ```
/// use flowthrough_core::graph::DirectedGraph;
/// use flowthrough_x86lite::{FunctionGraph, Functions, parse};
///
/// let program = parse("f: cmpq $0, %rdi; jge done; negq %rdi; done: movq %rdi, %rax; retq")?;
/// let functions = Functions::new(&program);
/// let graph = FunctionGraph::new(&functions, functions.all()[0]);
/// let successors = graph.successors(graph.node_at(1)).map(|it| graph.index_of(it));
/// assert_eq!(successors.collect::<Vec<_>>(), [2, 3]);
/// # Ok::<(), flowthrough_x86lite::Errors>(())
/// ```
#[derive(Clone)]
pub struct FunctionGraph<'f> {
    functions: &'f Functions<'f>,
    function: Function,
    /// In ascending order.
    members: Vec<InstructionId>,
    skeleton: Skeleton,
}

impl<'f> FunctionGraph<'f> {
    /// The graph of one of these functions.
    pub fn new(functions: &'f Functions<'f>, function: Function) -> Self {
        let members = members(functions, function);
        let mut builder = SkeletonBuilder::new(members.len());
        let index_of = |id| position(&members, id);
        builder.head(index_of(function.entry).expect("a function has its entry"));
        for &id in &members {
            let jump = functions.jump_target(id).and_then(index_of);
            let next = functions.next(id).and_then(index_of);
            next.inspect(|&next| builder.edge(next, EdgeKind::FallThrough));
            jump.inspect(|&target| builder.edge(target, EdgeKind::Taken));
            let cases = functions.cases(id).iter().filter_map(|&case| index_of(case));
            cases.for_each(|case| builder.edge(case, EdgeKind::Case));
            if exit(functions, id, jump.is_some()).is_some() {
                builder.tail();
            }
            builder.end_node(false);
        }
        Self { functions, function, skeleton: builder.finish(), members }
    }

    /// The program.
    pub fn program(&self) -> &'f Program {
        self.functions.program()
    }

    /// The function.
    pub fn function(&self) -> Function {
        self.function
    }

    /// The instruction of this function to which a direct jump goes.
    pub fn jump_target(&self, id: InstructionId) -> Option<InstructionId> {
        self.functions.jump_target(id).filter(|&target| position(&self.members, target).is_some())
    }

    /// How control may leave the function at an instruction.
    pub fn exit(&self, id: InstructionId) -> Option<Exit> {
        exit(self.functions, id, self.jump_target(id).is_some())
    }

    /// What an instruction does to registers and flags, if all functions keep to System V.
    ///
    /// A call reads the six registers for arguments, and `%rax` if the callee may be variadic. It
    /// overwrites the flags and the registers that a caller saves. A return reads `%rax` and the
    /// registers that a callee saves.
    pub fn effects(&self, id: InstructionId) -> Effects {
        let instruction = &self.program()[id];
        let mut effects = Effects::of(instruction);
        let kept = || Locations::of(Register::CALLEE_SAVED) | Locations::of([Register::Rsp]);
        if instruction.opcode() == Opcode::Callq {
            effects.reads |= self.arguments(id);
            effects.overwrites |= Locations::of(Register::CALLER_SAVED) | Locations::FLAGS;
        }
        effects.reads |= match self.exit(id) {
            Some(Exit::Return) => kept() | Locations::of([Register::Rax]),
            Some(Exit::TailCall | Exit::NoReturn) => kept() | self.arguments(id),
            Some(Exit::EndOfText) | None => Locations::NONE,
        };
        effects
    }

    fn arguments(&self, id: InstructionId) -> Locations {
        let program = self.program();
        let is_fixed = program[id].target().is_some_and(|label| {
            let name = program.name(label);
            program.element(label).is_some()
                || C_FUNCTIONS.contains(&name) && !name.ends_with("printf")
        });
        Locations::of(Register::ARGUMENTS) | Locations::of((!is_fixed).then_some(Register::Rax))
    }
}

fn members(functions: &Functions<'_>, function: Function) -> Vec<InstructionId> {
    let region = functions.region(function.entry);
    let mut members: Vec<_> = region.clone().map(|index| InstructionId(index as u32)).collect();
    let (mut outside, mut done) = (HashSet::default(), 0);
    while let Some(&id) = members.get(done) {
        let mut visit = |it: InstructionId| {
            let is_new = !region.contains(&it.index()) && outside.insert(it);
            members.extend(is_new.then_some(it));
        };
        functions.successors(id).for_each(&mut visit);
        functions.cases(id).iter().copied().for_each(&mut visit);
        done += 1;
    }
    members.sort_unstable();
    members
}

/// Most functions are one run of instructions, which needs no search.
fn position(members: &[InstructionId], id: InstructionId) -> Option<usize> {
    let guess = id.index().wrapping_sub(members[0].index());
    if members.get(guess) == Some(&id) { Some(guess) } else { members.binary_search(&id).ok() }
}

fn exit(functions: &Functions<'_>, id: InstructionId, jumps_within: bool) -> Option<Exit> {
    let program = functions.program();
    let instruction = &program[id];
    let is_text = |label| program.element(label).is_some();
    let stops = || functions.next(id).is_none();
    match instruction.opcode() {
        Opcode::Retq => Some(Exit::Return),
        Opcode::Callq if functions.target_returns(id) != Some(true) => {
            stops().then_some(Exit::NoReturn)
        }
        Opcode::Jmp if jumps_within => None,
        Opcode::Jmp | Opcode::J(_) if !jumps_within => Some(match functions.target_returns(id) {
            Some(false) => Exit::NoReturn,
            None if instruction.target().is_some_and(is_text) => Exit::EndOfText,
            _ => Exit::TailCall,
        }),
        _ => stops().then_some(Exit::EndOfText),
    }
}

impl DirectedGraph for FunctionGraph<'_> {
    type Node = InstructionId;

    flowthrough_core::edges_from_skeleton!(skeleton);

    #[inline]
    fn index_of(&self, id: InstructionId) -> usize {
        position(&self.members, id).expect("the instruction is in this function")
    }

    #[inline]
    fn node_at(&self, index: usize) -> InstructionId {
        self.members[index]
    }

    fn describe(&self, id: InstructionId) -> String {
        let program = self.program();
        format!("`{}` at {}", program.display(&program[id]), program.place(id))
    }
}

impl fmt::Debug for FunctionGraph<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.program().name(self.function.label);
        formatter.debug_struct("FunctionGraph").field("function", &name).finish_non_exhaustive()
    }
}
