//! The two traits that problems implement.

use std::fmt::Debug;
use std::hash::Hash;

use flowthrough_core::DenseId;
use flowthrough_core::flow::lattice::Lattice;
use flowthrough_core::flow::{Direction, ExceptionPolicy};
use flowthrough_core::graph::Edge;

use super::{
    Call, EdgeFunction, Exit, Facts, IdeResult, IfdsError, IfdsOptions, IfdsResult,
    InterproceduralGraph, Point, Seeds, tabulation,
};

/// The hooks that both traits have.
macro_rules! hooks {
    ($function:ty) => {
        /// The methods of the graphs that it runs on.
        type Method: DenseId;

        /// Their nodes.
        type Node: Copy;

        /// One thing that may hold at a point. A problem must make finitely many.
        type Fact: Clone + Eq + Hash + Debug;

        /// Which way facts flow. The hooks are named for the edges of the program, and a backward
        /// problem crosses each of them the other way.
        const DIRECTION: Direction = Direction::Forward;

        /// Where the problem starts.
        #[doc(alias = "initialSeeds")]
        fn seeds(&self, seeds: &mut Seeds<Self::Fact, $function, Self::Method, Self::Node>);

        /// Adds seeds that the flows have called for, such as one where another thread reads what
        /// has been written. It is asked whenever nothing else is left to do. By default it adds none.
        fn later_seeds(&self, seeds: &mut Seeds<Self::Fact, $function, Self::Method, Self::Node>) {
            let _ = seeds;
        }

        /// Carries a fact across a node. Here and in the other flows `None` is the zero fact,
        /// which the solver carries everywhere itself: what it flows to is generated.
        #[doc(alias = "getNormalFlowFunction", alias = "getNormalEdgeFunction")]
        fn normal_flow(
            &self,
            at: Point<Self::Method, Self::Node>,
            fact: Option<&Self::Fact>,
            out: &mut Facts<Self::Fact, $function>,
        );

        /// Carries a fact between the point before a call and the callee's entry.
        #[doc(alias = "getCallFlowFunction", alias = "getCallEdgeFunction")]
        fn call_flow(
            &self,
            call: Call<Self::Method, Self::Node>,
            fact: Option<&Self::Fact>,
            out: &mut Facts<Self::Fact, $function>,
        );

        /// Carries a fact between an exit of the callee and the caller: the point after the call,
        /// or wherever the exception goes.
        #[doc(alias = "getReturnFlowFunction", alias = "getReturnEdgeFunction")]
        fn return_flow(
            &self,
            call: Call<Self::Method, Self::Node>,
            exit: Exit,
            fact: Option<&Self::Fact>,
            out: &mut Facts<Self::Fact, $function>,
        );

        /// Carries a fact past a call, without entering it. By default it is
        /// [`normal_flow`](Self::normal_flow). Kill here what goes through the callees instead.
        #[doc(alias = "getCallToReturnFlowFunction", alias = "getCallToReturnEdgeFunction")]
        #[inline]
        fn call_to_return_flow(
            &self,
            at: Point<Self::Method, Self::Node>,
            fact: Option<&Self::Fact>,
            out: &mut Facts<Self::Fact, $function>,
        ) {
            self.normal_flow(at, fact, out);
        }

        /// Adds what gets across a call through a callee that is not entered or, with no `call`,
        /// through unknown code. By default it is [`normal_flow`](Self::normal_flow), so that what
        /// is killed in [`call_to_return_flow`](Self::call_to_return_flow) is not lost there.
        #[inline]
        fn summary_flow(
            &self,
            at: Point<Self::Method, Self::Node>,
            call: Option<Call<Self::Method, Self::Node>>,
            fact: Option<&Self::Fact>,
            out: &mut Facts<Self::Fact, $function>,
        ) {
            let _ = call;
            self.normal_flow(at, fact, out);
        }

        /// Carries a fact between the point before a node and wherever its exception goes. This is
        /// where a thrown value is followed. By default every fact is kept, at calls too: a call
        /// can fail before its callee starts.
        #[inline]
        fn exception_flow(
            &self,
            at: Point<Self::Method, Self::Node>,
            fact: Option<&Self::Fact>,
            out: &mut Facts<Self::Fact, $function>,
        ) {
            let _ = (at, fact);
            out.keep();
        }

        /// Carries a fact along an edge of a method's graph, to handlers too. By default every
        /// fact is kept.
        #[inline]
        fn edge_flow(
            &self,
            method: Self::Method,
            edge: Edge<Self::Node>,
            fact: Option<&Self::Fact>,
            out: &mut Facts<Self::Fact, $function>,
        ) {
            let _ = (method, edge, fact);
            out.keep();
        }

        /// Whether an exception also carries the node's own effect: its normal, call-to-return and
        /// summary flows. By default it does.
        #[inline]
        fn exception_policy(&self) -> ExceptionPolicy {
            ExceptionPolicy::default()
        }
    };
}

/// A problem whose facts flow one by one, and hold where some realisable path brings them (Reps,
/// Horwitz and Sagiv, 1995). See the [module's example](super).
#[doc(alias = "IFDSTabulationProblem", alias = "IFDSSolver", alias = "FlowFunctions")]
pub trait IfdsProblem {
    hooks!(());

    /// Finds the facts at every point.
    fn solve<'g, G>(&self, graph: &'g G) -> Result<IfdsResult<'g, G, Self::Fact>, IfdsError>
    where
        G: InterproceduralGraph<Method = Self::Method, Node = Self::Node>,
    {
        self.solve_with(graph, &IfdsOptions::new())
    }

    /// Finds the facts at every point, in the way that the options say.
    fn solve_with<'g, G>(
        &self,
        graph: &'g G,
        options: &IfdsOptions,
    ) -> Result<IfdsResult<'g, G, Self::Fact>, IfdsError>
    where
        G: InterproceduralGraph<Method = Self::Method, Node = Self::Node>,
    {
        tabulation::solve(&WithoutValues(self), graph, options).map(IfdsResult::new)
    }
}

/// An IFDS problem in which each fact has a value, and each flow an [`EdgeFunction`] (Sagiv, Reps
/// and Horwitz, 1996). Flows give theirs with [`Facts::push_with`] and [`Facts::keep_with`].
#[doc(alias = "IDETabulationProblem", alias = "IDESolver", alias = "EdgeFunctions")]
pub trait IdeProblem {
    /// The value of a fact. Where a fact does not hold, it is the lattice's bottom.
    type Value: Lattice;

    /// What a flow does to a value.
    type Function: EdgeFunction<Value = Self::Value>;

    hooks!(Self::Function);

    /// The value of the zero fact, which the functions of seeds and generated facts apply to.
    fn zero_value(&self) -> Self::Value;

    /// Finds the value of each fact at every point.
    fn solve<'g, G>(
        &self,
        graph: &'g G,
    ) -> Result<IdeResult<'g, G, Self::Fact, Self::Function>, IfdsError>
    where
        G: InterproceduralGraph<Method = Self::Method, Node = Self::Node>,
    {
        self.solve_with(graph, &IfdsOptions::new())
    }

    /// Finds the value of each fact at every point, in the way that the options say.
    fn solve_with<'g, G>(
        &self,
        graph: &'g G,
        options: &IfdsOptions,
    ) -> Result<IdeResult<'g, G, Self::Fact, Self::Function>, IfdsError>
    where
        G: InterproceduralGraph<Method = Self::Method, Node = Self::Node>,
    {
        IdeResult::new(tabulation::solve(self, graph, options)?, &self.zero_value(), options)
    }
}

/// An IFDS problem as an IDE problem. Its functions have no size, and so no cost.
struct WithoutValues<'p, P: ?Sized>(&'p P);

macro_rules! delegate {
    ($($hook:ident($($name:ident: $ty:ty),*);)*) => {$(
        #[inline(always)]
        fn $hook(&self, $($name: $ty,)* fact: Option<&P::Fact>, out: &mut Facts<P::Fact>) {
            self.0.$hook($($name,)* fact, out);
        }
    )*};
}

impl<P: IfdsProblem + ?Sized> IdeProblem for WithoutValues<'_, P> {
    type Method = P::Method;
    type Node = P::Node;
    type Fact = P::Fact;
    type Value = ();
    type Function = ();
    const DIRECTION: Direction = P::DIRECTION;

    fn zero_value(&self) {}

    fn seeds(&self, seeds: &mut Seeds<P::Fact, (), P::Method, P::Node>) {
        self.0.seeds(seeds);
    }

    fn later_seeds(&self, seeds: &mut Seeds<P::Fact, (), P::Method, P::Node>) {
        self.0.later_seeds(seeds);
    }

    #[inline(always)]
    fn exception_policy(&self) -> ExceptionPolicy {
        self.0.exception_policy()
    }

    delegate! {
        normal_flow(at: Point<P::Method, P::Node>);
        call_flow(call: Call<P::Method, P::Node>);
        return_flow(call: Call<P::Method, P::Node>, exit: Exit);
        call_to_return_flow(at: Point<P::Method, P::Node>);
        summary_flow(at: Point<P::Method, P::Node>, call: Option<Call<P::Method, P::Node>>);
        exception_flow(at: Point<P::Method, P::Node>);
        edge_flow(method: P::Method, edge: Edge<P::Node>);
    }
}
