//! Copies the code of callees into their caller.

use flowthrough_core::ir::{
    BinaryOp, Binding, Body, Comparison, Condition, Constant, Immediate, Invoke, Local, Place,
    Scene, Stmt, Type, UnboundLabel, Value,
};

use super::Site;
use crate::assembly::Assembly;

/// The caller with the calls of these sites, which are in its order, replaced.
pub(super) fn splice(scene: &Scene, body: &Body, sites: &[Site<'_>]) -> Result<Body, UnboundLabel> {
    let mut out = Assembly::new(body);
    let label = out.labels(body.unit_count());
    let (mut sites, mut starts) =
        (sites.iter().peekable(), Vec::with_capacity(body.unit_count() + 1));
    for (index, unit) in body.units().enumerate() {
        starts.push(out.len());
        out.bind(label(index));
        out.set_position(body.position(unit));
        let stmt = body.stmt(unit);
        match sites.next_if(|site| site.unit == unit).zip(stmt.invoke()) {
            Some((site, call)) => {
                if let Some(receiver) = call.receiver.filter(|_| site.needs_null_check) {
                    check_for_null(&mut out, receiver, call);
                }
                let result = body.defined_local(unit);
                Call { scene, caller: body, call, result }.expand(&mut out, site.callee);
            }
            None => out.copy(body, unit, |target| label(body.index_of(target))),
        }
    }
    starts.push(out.len());
    add_traps(&mut out, body, &starts);
    out.finish()
}

/// `starts` has the position of each unit of `body`, and then that of its end.
fn add_traps(out: &mut Assembly, body: &Body, starts: &[usize]) {
    for trap in body.traps() {
        let covered = body.covered_range(trap);
        let handler = starts[body.index_of(trap.handler)];
        out.trap(trap.exception, starts[covered.start]..starts[covered.end], handler);
    }
}

/// The call itself throws for `null`, so the exception has the message that it had.
fn check_for_null(out: &mut Assembly, receiver: Local, call: Invoke<'_>) {
    let is_object = out.label();
    out.push(Stmt::If(Condition::new(receiver, Comparison::Ne, Constant::Null), is_object));
    out.push(Stmt::Invoke(call));
    out.push(Stmt::Throw(Constant::Null.into()));
    out.bind(is_object);
}

struct Call<'a> {
    scene: &'a Scene,
    caller: &'a Body,
    call: Invoke<'a>,
    result: Option<Local>,
}

impl Call<'_> {
    /// The callee's traps are added before the caller's, and so take precedence.
    fn expand(&self, out: &mut Assembly, original: &Body) {
        let locals: Vec<_> =
            original.locals().map(|it| out.temporary(original.local_type(it))).collect();
        let mut callee = original.clone();
        callee.map_locals(|local| locals[local.index()]);
        let (count, mut starts) = (callee.unit_count(), Vec::new());
        let label = out.labels(count + 1);
        for (index, unit) in callee.units().enumerate() {
            starts.push(out.len());
            out.bind(label(index));
            match (callee.stmt(unit), original.stmt(unit)) {
                (Stmt::Identity(local, Binding::This(ty)), _) => {
                    out.push(Stmt::Assign(local, self.receiver(ty)))
                }
                (Stmt::Identity(local, Binding::Parameter(position, _)), _) => {
                    out.push(Stmt::Assign(local, self.call.arguments[position as usize].into()));
                }
                (Stmt::Return(value), Stmt::Return(as_written)) => {
                    let (ty, narrows) = (self.result_type(), self.narrows(original, as_written));
                    // A constant has to link even if it is dropped.
                    let result = self.result.unwrap_or_else(|| out.temporary(ty));
                    out.push(Stmt::Assign(
                        result,
                        if narrows { narrowed(value, ty) } else { value.into() },
                    ));
                }
                (Stmt::ReturnVoid, _) => {}
                _ => {
                    out.copy(&callee, unit, |target| label(callee.index_of(target)));
                    continue;
                }
            }
            if !callee.falls_through(unit) && index + 1 < count {
                out.push(Stmt::Goto(label(count)));
            }
        }
        starts.push(out.len());
        out.bind(label(count));
        add_traps(out, &callee, &starts);
    }

    fn result_type(&self) -> Type {
        self.scene[self.call.method.ty].result
    }

    fn receiver(&self, class: Type) -> Value<'static> {
        match self.call.receiver {
            Some(it) if self.scene.is_subtype(self.caller.local_type(it), class) == Some(true) => {
                it.into()
            }
            Some(it) => Value::Cast(class, it.into()),
            None => Constant::Null.into(),
        }
    }

    /// Whether a `return` may cut its value down to the result's type. Nothing does that to an
    /// argument or a copy, so even a local of that type may hold any `int`.
    fn narrows(&self, callee: &Body, value: Immediate) -> bool {
        let ty = self.result_type();
        let fits = |value: Value<'_>| match value {
            Value::Constant(Constant::Int(0 | 1)) | Value::InstanceOf(..) => true,
            Value::Cast(to, _) => to == ty && ty != Type::BOOLEAN,
            Value::Load(Place::InstanceField(_, field) | Place::StaticField(field)) => {
                field.ty == ty
            }
            Value::Load(Place::ArrayElement(array, _)) => {
                callee.local_type(array).element() == Some(ty)
            }
            Value::Invoke(call) => self.scene[call.method.ty].result == ty,
            _ => false,
        };
        let always_fits = |local| {
            let mut definitions =
                callee.units().filter(|&it| callee.defined_local(it) == Some(local));
            definitions
                .all(|unit| matches!(callee.stmt(unit), Stmt::Assign(_, value) if fits(value)))
        };
        ty.is_int_like()
            && ty != Type::INT
            && !value.as_local().map_or(fits(value.into()), always_fits)
    }
}

fn narrowed(value: Immediate, ty: Type) -> Value<'static> {
    match ty {
        Type::BOOLEAN => Value::Binary(BinaryOp::And, value, Constant::Int(1).into()),
        _ => Value::Cast(ty, value),
    }
}
