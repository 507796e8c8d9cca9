//! Short ways to write bodies.

use flowthrough_core::DenseId;
pub use flowthrough_core::ir::*;

pub fn unit(id: usize) -> Unit {
    Unit::from_index(id)
}

/// The label that [`Fixture::new`] puts on the statement with this index.
pub fn at(index: usize) -> Label {
    Label::from_index(index)
}

/// The `int` parameter, which unit 0 binds.
pub fn n() -> Local {
    Local::from_index(0)
}

/// A second `int`.
pub fn x() -> Local {
    Local::from_index(1)
}

/// A `Throwable`.
pub fn e() -> Local {
    Local::from_index(2)
}

pub fn int(value: i32) -> Immediate {
    Constant::Int(value).into()
}

/// `x = value`
pub fn set<T>(value: i32) -> Stmt<'static, T> {
    Stmt::Assign(x(), int(value).into())
}

/// `if n < 0 goto target`
pub fn branch<T>(target: T) -> Stmt<'static, T> {
    Stmt::If(Condition::new(n(), Comparison::Lt, int(0)), target)
}

pub fn caught<T>() -> Stmt<'static, T> {
    Stmt::Identity(e(), Binding::CaughtException)
}

pub fn phi<'a, T>(values: &'a [Immediate], predecessors: &'a [T]) -> Stmt<'a, T> {
    Stmt::Phi { local: x(), values, predecessors }
}

pub fn dynamic_constant(scene: &Scene) -> Constant {
    let member = Member::Method(scene.method_signature("C", "make", &[], Type::INT));
    let handle = MethodHandleData { kind: HandleKind::InvokeStatic, member, on_interface: false };
    let call = BootstrapCall { method: scene.method_handle(handle), arguments: [].into() };
    let (name, bootstrap) = (scene.symbol("c"), scene.bootstrap(call));
    Constant::Dynamic(scene.dynamic_constant(DynamicConstantData {
        name,
        ty: Type::INT,
        bootstrap,
    }))
}

/// A body of `static void m(int n)`.
pub struct Fixture {
    pub scene: Scene,
    pub body: Body,
}

impl Fixture {
    /// The statements become units 1 and up. A trap is its begin, end and handler.
    pub fn new(statements: &[Stmt<'_, Label>], traps: &[[usize; 3]]) -> Self {
        Self::in_scene(Scene::new(), statements, traps)
    }

    pub fn in_scene(scene: Scene, statements: &[Stmt<'_, Label>], traps: &[[usize; 3]]) -> Self {
        let signature = scene.method_signature("C", "m", &[Type::INT], Type::VOID);
        let mut builder = BodyBuilder::new(signature, Dialect::Jvm);
        builder.here();
        builder.parameter("n", 0, Type::INT);
        builder.local("x", Type::INT);
        builder.local("e", Type::THROWABLE);
        for &stmt in statements {
            builder.here();
            builder.push(stmt);
        }
        builder.here();
        for [begin, end, handler] in traps.iter().map(|trap| trap.map(at)) {
            builder.trap(Trap { exception: ClassName::THROWABLE, begin, end: Some(end), handler });
        }
        Self { scene, body: builder.finish().unwrap() }
    }

    /// Checks that the body is valid, and that its units have these ids.
    #[track_caller]
    pub fn expect(&self, ids: &[usize]) {
        assert_eq!(self.body.units().map(Unit::index).collect::<Vec<_>>(), ids);
        self.body.validate(&self.scene).unwrap();
    }

    /// The operands of a phi, sorted by predecessor.
    pub fn phi_operands(&self, id: usize) -> Vec<(usize, Immediate)> {
        let Stmt::Phi { values, predecessors, .. } = self.body.stmt(unit(id)) else { panic!() };
        let mut operands: Vec<_> =
            predecessors.iter().map(|it| it.index()).zip(values.iter().copied()).collect();
        operands.sort_unstable();
        operands
    }
}

/// Unit 2 is covered, and 4 is its handler.
pub fn guarded() -> Fixture {
    Fixture::new(&[set(1), set(2), Stmt::ReturnVoid, caught(), Stmt::ReturnVoid], &[[2, 3, 4]])
}

/// Unit 4 is a phi that has 10 from the branch at 1, and 30 from unit 3.
pub fn triangle() -> Fixture {
    let (values, predecessors) = ([int(10), int(30)], [at(1), at(3)]);
    let join = phi(&values, &predecessors);
    Fixture::new(&[branch(at(4)), set(2), set(3), join, Stmt::ReturnVoid], &[])
}
