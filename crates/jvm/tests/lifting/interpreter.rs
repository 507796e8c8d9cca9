//! Runs as much of Jimple as the cases use, to compare what lifted code does with the original.

use flowthrough_core::ir::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum {
    Int(i32),
    Long(i64),
    Real(f64),
    Text(StringConstant),
    Object(ClassName),
    Class(ClassName),
    Null,
}

/// Why a run ends without a result.
#[derive(Debug, PartialEq)]
pub enum Abort {
    Thrown(ClassName),
    Stopped,
}

pub type Outcome = Result<Datum, Abort>;

pub struct Interpreter<'a> {
    pub scene: &'a Scene,
    /// Stands in for methods without a body: it gets the name, the receiver and the arguments.
    pub library: &'a mut dyn FnMut(&str, &[Datum]) -> Outcome,
}

struct Frame<'a> {
    body: &'a Body,
    arguments: &'a [Datum],
    locals: Vec<Option<Datum>>,
    caught: Option<ClassName>,
}

enum Next {
    Unit(Unit),
    Return(Datum),
}

impl Frame<'_> {
    fn read(&self, operand: Immediate) -> Datum {
        match operand {
            Immediate::Local(local) => self.locals[local.index()].expect("the local is assigned"),
            Immediate::Constant(Constant::Int(it)) => Datum::Int(it),
            Immediate::Constant(Constant::Long(it)) => Datum::Long(it),
            Immediate::Constant(Constant::Float(it)) => Datum::Real(it.get().into()),
            Immediate::Constant(Constant::Double(it)) => Datum::Real(it.get()),
            Immediate::Constant(Constant::String(it)) => Datum::Text(it),
            Immediate::Constant(Constant::Null) => Datum::Null,
            other => panic!("cannot read {other:?}"),
        }
    }

    fn int(&self, operand: Immediate) -> i32 {
        let Datum::Int(number) = self.read(operand) else { panic!("{operand:?} is no int") };
        number
    }

    fn write(&mut self, local: Local, datum: Datum) {
        if let Datum::Int(number) = datum {
            let fits = match self.body.local_type(local) {
                Type::BOOLEAN => matches!(number, 0 | 1),
                Type::BYTE => i8::try_from(number).is_ok(),
                Type::CHAR => u16::try_from(number).is_ok(),
                Type::SHORT => i16::try_from(number).is_ok(),
                other => other == Type::INT,
            };
            assert!(fits, "{} cannot hold {number}", self.body.local_name(local));
        }
        self.locals[local.index()] = Some(datum);
    }
}

impl Interpreter<'_> {
    pub fn run(&mut self, method: &Method, arguments: &[Datum]) -> Outcome {
        let body = method.body(self.scene).unwrap();
        let mut frame =
            Frame { body, arguments, locals: vec![None; body.local_count()], caught: None };
        let mut unit = body.first_unit().unwrap();
        loop {
            unit = match self.step(&mut frame, unit) {
                Ok(Next::Unit(next)) => next,
                Ok(Next::Return(result)) => return Ok(result),
                Err(Abort::Stopped) => return Err(Abort::Stopped),
                Err(Abort::Thrown(class)) => {
                    let catches = |trap: &&Trap| {
                        body.covered_range(trap).contains(&body.index_of(unit))
                            && self.scene.is_subclass(class, trap.exception).unwrap()
                    };
                    frame.caught = Some(class);
                    body.traps().iter().find(catches).ok_or(Abort::Thrown(class))?.handler
                }
            };
        }
    }

    fn step(&mut self, frame: &mut Frame, unit: Unit) -> Result<Next, Abort> {
        match frame.body.stmt(unit) {
            Stmt::Identity(local, Binding::Parameter(index, _)) => {
                frame.write(local, frame.arguments[index as usize]);
            }
            Stmt::Identity(local, Binding::CaughtException) => {
                let class = frame.caught.take().expect("an exception leads here");
                frame.write(local, Datum::Object(class));
            }
            Stmt::Assign(local, value) => {
                let datum = self.evaluate(frame, value)?;
                frame.write(local, datum);
            }
            Stmt::Invoke(call) => _ = self.evaluate(frame, call.into())?,
            Stmt::If(Condition { comparison, left, right }, target) => {
                let order = frame.int(left).cmp(&frame.int(right));
                let holds = match comparison {
                    Comparison::Eq => order.is_eq(),
                    Comparison::Ne => order.is_ne(),
                    Comparison::Lt => order.is_lt(),
                    Comparison::Le => order.is_le(),
                    Comparison::Gt => order.is_gt(),
                    Comparison::Ge => order.is_ge(),
                };
                if holds {
                    return Ok(Next::Unit(target));
                }
            }
            Stmt::Goto(target) => return Ok(Next::Unit(target)),
            Stmt::TableSwitch { key, low, targets, default } => {
                let case = targets.get(frame.int(key).wrapping_sub(low) as usize);
                return Ok(Next::Unit(*case.unwrap_or(&default)));
            }
            Stmt::LookupSwitch { key, values, targets, default } => {
                let case = values.iter().position(|&value| value == frame.int(key));
                return Ok(Next::Unit(case.map_or(default, |case| targets[case])));
            }
            Stmt::Return(result) => return Ok(Next::Return(frame.read(result))),
            Stmt::ReturnVoid => return Ok(Next::Return(Datum::Null)),
            Stmt::Throw(thrown) if frame.read(thrown) == Datum::Null => {
                return Err(Abort::Thrown(ClassName::NULL_POINTER_EXCEPTION));
            }
            Stmt::Nop => {}
            other => panic!("cannot run {other:?}"),
        }
        Ok(Next::Unit(frame.body.next(unit).unwrap()))
    }

    fn evaluate(&mut self, frame: &Frame, value: Value) -> Outcome {
        Ok(match value {
            Value::Binary(op, left, right) => {
                return binary(op, frame.read(left), frame.read(right));
            }
            Value::Unary(UnaryOp::Neg, operand) => Datum::Int(frame.int(operand).wrapping_neg()),
            Value::Cast(ty, operand) => match (ty, frame.read(operand)) {
                (Type::BYTE, Datum::Int(it)) => Datum::Int((it as i8).into()),
                (Type::CHAR, Datum::Int(it)) => Datum::Int((it as u16).into()),
                (Type::INT, Datum::Long(it)) => Datum::Int(it as i32),
                (Type::LONG, Datum::Int(it)) => Datum::Long(it.into()),
                (Type::DOUBLE, Datum::Long(it)) => Datum::Real(it as f64),
                (Type::DOUBLE, real @ Datum::Real(_)) => real,
                other => panic!("cannot cast {other:?}"),
            },
            Value::New(class) => Datum::Object(class),
            // `System.out`
            Value::Load(Place::StaticField(_)) => Datum::Null,
            Value::Invoke(Invoke { method, receiver, arguments, .. }) => {
                let operands =
                    receiver.map(Immediate::from).into_iter().chain(arguments.iter().copied());
                let arguments: Vec<_> = operands.map(|it| frame.read(it)).collect();
                return match self.scene.class(method.class).method(method.name, method.ty) {
                    Some(callee) => self.run(callee, &arguments),
                    None => (self.library)(&self.scene[method.name], &arguments),
                };
            }
            other => frame.read(other.as_immediate().expect("the value is an operand")),
        })
    }
}

pub fn binary(op: BinaryOp, left: Datum, right: Datum) -> Outcome {
    use BinaryOp::*;
    use Datum::{Int, Long, Real};
    Ok(match (op, left, right) {
        (Div | Rem, _, Int(0)) => return Err(Abort::Thrown(ClassName::ARITHMETIC_EXCEPTION)),
        (Add, Int(a), Int(b)) => Int(a.wrapping_add(b)),
        (Sub, Int(a), Int(b)) => Int(a.wrapping_sub(b)),
        (Mul, Int(a), Int(b)) => Int(a.wrapping_mul(b)),
        (Div, Int(a), Int(b)) => Int(a.wrapping_div(b)),
        (Rem, Int(a), Int(b)) => Int(a.wrapping_rem(b)),
        (And, Int(a), Int(b)) => Int(a & b),
        (Xor, Int(a), Int(b)) => Int(a ^ b),
        (Add, Long(a), Long(b)) => Long(a.wrapping_add(b)),
        (Sub, Long(a), Long(b)) => Long(a.wrapping_sub(b)),
        (Add, Real(a), Real(b)) => Real(a + b),
        (Mul, Real(a), Real(b)) => Real(a * b),
        other => panic!("cannot compute {other:?}"),
    })
}
