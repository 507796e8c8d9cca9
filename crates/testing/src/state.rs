//! The state of a running method, and the values of expressions in it. The arithmetic is done in
//! 128 bits, and shares nothing with the evaluator.

use std::collections::BTreeMap;
use std::rc::Rc;

use flowthrough_core::ir::*;

/// A value at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Datum {
    Int(i32),
    Long(i64),
    Null,
    String(StringConstant),
    /// An index into [`Heap::objects`].
    Object(usize),
}

impl Datum {
    pub fn number(self) -> Option<i128> {
        match self {
            Self::Int(number) => Some(number.into()),
            Self::Long(number) => Some(number.into()),
            _ => None,
        }
    }

    /// The low bits of a number, in the type of this one.
    pub fn with(self, number: i128) -> Self {
        match self {
            Self::Int(_) => Self::Int(number as i32),
            _ => Self::Long(number as i64),
        }
    }

    pub fn zero(ty: Type) -> Self {
        match ty {
            Type::LONG | Type::WORD => Self::Long(0),
            _ if ty.is_reference() => Self::Null,
            _ => Self::Int(0),
        }
    }
}

impl From<Constant> for Datum {
    fn from(constant: Constant) -> Self {
        match constant {
            Constant::Int(number) => Self::Int(number),
            Constant::Long(number) => Self::Long(number),
            Constant::Null => Self::Null,
            Constant::String(string) => Self::String(string),
            _ => panic!("{constant:?} is not interpreted"),
        }
    }
}

/// Where a datum is kept. Fields go by their names alone, and are zero until they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Address {
    Static(Symbol),
    Field(usize, Symbol),
    Element(usize, i32),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Heap {
    /// The type of each object, and its length if it is an array.
    pub objects: Vec<(Type, i32)>,
    pub cells: BTreeMap<Address, Datum>,
}

#[derive(Clone, Debug)]
pub struct State {
    /// By local; `None` until it is assigned.
    pub locals: Vec<Option<Datum>>,
    pub heap: Rc<Heap>,
}

/// A result, or the class of the exception that takes its place.
pub type Outcome<T = Datum> = Result<T, ClassName>;

impl State {
    /// The value of a local, which must be assigned, or of a constant.
    pub fn get(&self, operand: impl Into<Immediate>) -> Datum {
        match operand.into() {
            Immediate::Local(local) => self.locals[local.index()].expect("the local is assigned"),
            Immediate::Constant(constant) => constant.into(),
        }
    }

    /// The run-time type of a reference.
    pub fn type_of(&self, reference: Datum) -> Type {
        match reference {
            Datum::Object(object) => self.heap.objects[object].0,
            Datum::String(_) => Type::STRING,
            _ => Type::NULL,
        }
    }

    pub fn object(&self, operand: impl Into<Immediate>) -> Outcome<usize> {
        match self.get(operand) {
            Datum::Object(object) => Ok(object),
            _ => Err(ClassName::NULL_POINTER_EXCEPTION),
        }
    }

    pub fn address(&self, place: Place) -> Outcome<Address> {
        Ok(match place {
            Place::StaticField(field) => Address::Static(field.name),
            Place::InstanceField(object, field) => Address::Field(self.object(object)?, field.name),
            Place::ArrayElement(array, index) => {
                match (self.object(array)?, self.get(index).number()) {
                    (array, Some(index @ 0..)) if index < self.heap.objects[array].1.into() => {
                        Address::Element(array, index as i32)
                    }
                    _ => return Err(ClassName::ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION),
                }
            }
        })
    }

    pub fn holds(&self, Condition { comparison, left, right }: Condition) -> bool {
        let (left, right) = (self.get(left), self.get(right));
        match comparison {
            Comparison::Eq => left == right,
            Comparison::Ne => left != right,
            Comparison::Lt => left.number() < right.number(),
            Comparison::Le => left.number() <= right.number(),
            Comparison::Gt => left.number() > right.number(),
            Comparison::Ge => left.number() >= right.number(),
        }
    }

    /// What a value that is neither a call nor an allocation would give now.
    pub fn peek(&self, scene: &Scene, value: Value<'_>) -> Outcome {
        let is_instance = |it, ty| scene.is_subtype(self.type_of(self.get(it)), ty) == Some(true);
        let number = |it| self.get(it).number().unwrap();
        Ok(match value {
            Value::Local(local) => self.get(local),
            Value::Constant(constant) => constant.into(),
            Value::Binary(BinaryOp::Compare(comparison), left, right) => {
                Datum::Long(self.holds(Condition { comparison, left, right }).into())
            }
            Value::Unary(UnaryOp::Not, it) => Datum::Long((number(it) == 0).into()),
            Value::Unary(UnaryOp::Complement, it) => self.get(it).with(-number(it) - 1),
            Value::Binary(op, left, right) => binary(op, self.get(left), number(right))?,
            Value::Unary(UnaryOp::Neg, it) => self.get(it).with(-number(it)),
            Value::Unary(UnaryOp::Length, it) => match self.heap.objects[self.object(it)?] {
                (ty, length) if ty.element() == Some(Type::WORD) => Datum::Long(length.into()),
                (_, length) => Datum::Int(length),
            },
            Value::Cast(Type::BYTE, it) => Datum::Int((number(it) as i8).into()),
            Value::Cast(Type::CHAR, it) => Datum::Int((number(it) as u16).into()),
            Value::Cast(Type::SHORT, it) => Datum::Int((number(it) as i16).into()),
            Value::Cast(ty @ (Type::INT | Type::LONG), it) => Datum::zero(ty).with(number(it)),
            Value::Cast(ty, it) if is_instance(it, ty) => self.get(it),
            Value::Cast(..) => return Err(ClassName::CLASS_CAST_EXCEPTION),
            Value::InstanceOf(it, ty) => {
                Datum::Int((self.get(it) != Datum::Null && is_instance(it, ty)).into())
            }
            Value::Load(place) => {
                let ty = match place {
                    Place::StaticField(field) | Place::InstanceField(_, field) => field.ty,
                    Place::ArrayElement(array, _) => {
                        self.heap.objects[self.object(array)?].0.element().unwrap()
                    }
                };
                self.heap.cells.get(&self.address(place)?).copied().unwrap_or(Datum::zero(ty))
            }
            _ => panic!("{value:?} is not interpreted"),
        })
    }
}

fn binary(op: BinaryOp, datum: Datum, right: i128) -> Outcome {
    let left = datum.number().unwrap();
    let bits = if matches!(datum, Datum::Int(_)) { 32 } else { 64 };
    let power = 1 << right.rem_euclid(bits);
    Ok(datum.with(match op {
        BinaryOp::Div | BinaryOp::Rem if right == 0 => return Err(ClassName::ARITHMETIC_EXCEPTION),
        BinaryOp::Cmp => return Ok(Datum::Int((left - right).signum() as i32)),
        BinaryOp::Add => left + right,
        BinaryOp::Sub => left - right,
        BinaryOp::Mul => left * right,
        BinaryOp::Div => left / right,
        BinaryOp::Rem => left % right,
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        BinaryOp::Shl => left * power,
        BinaryOp::Shr => left.div_euclid(power),
        BinaryOp::Ushr => left.rem_euclid(1 << bits) / power,
        _ => panic!("{op:?} is not interpreted"),
    }))
}
