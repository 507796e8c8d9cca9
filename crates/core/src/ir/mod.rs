//! The program model: a typed three-address form of JVM code, after Soot's Jimple.
//!
//! A [`Scene`] holds [`Class`]es, whose [`Method`]s have [`Body`]s. A body is a sequence of
//! [`Unit`]s over [`Local`]s, with [`Trap`]s for exceptions. Units and locals are `Copy` ids;
//! [`Body::stmt`] shows what a unit does, as a [`Stmt`] to match on.
//!
//! ```
//! use flowthrough_core::ir::*;
//!
//! // static int twice(int n) { return n + n; }
//! let scene = Scene::new();
//! let signature = scene.method_signature("Example", "twice", &[Type::INT], Type::INT);
//! let mut builder = BodyBuilder::new(signature, Dialect::Jvm);
//! let n = builder.parameter("n", 0, Type::INT);
//! let sum = builder.local("sum", Type::INT);
//! let add = builder.assign(sum, Value::Binary(BinaryOp::Add, n.into(), n.into()));
//! builder.push(Stmt::Return(sum.into()));
//! let mut body = builder.finish()?;
//! body.validate(&scene)?;
//!
//! // Turn `n + n` into `n + 1`.
//! let right = body.use_boxes(add).nth(1).unwrap();
//! body.set_value(right, Constant::Int(1).into())?;
//! assert_eq!(body.used_locals(add).collect::<Vec<_>>(), [n]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod annotation;
mod body;
mod class;
mod constant;
mod display;
mod hierarchy;
mod id;
mod interner;
mod mention;
mod metadata;
mod method;
mod modifiers;
mod names;
mod parse_error;
mod provider;
mod scene;
mod signature;
mod stmt;
mod types;
mod validate;
mod value;

pub use annotation::{Annotation, ElementValue};
pub use body::{
    Body, BodyBuilder, Capacity, Dialect, EditError, Label, Local, Numbering, Patch, Position,
    Trap, UnboundLabel, Unit, UnitBox, Units, ValueBox,
};
pub use class::{Class, ClassKind, Field};
pub use constant::{
    Bootstrap, BootstrapCall, Constant, Double, DynamicConstant, DynamicConstantData, Float,
    HandleKind, JavaString, Member, MethodHandle, MethodHandleData, StringConstant,
};
pub use display::Named;
pub use hierarchy::{Resolution, Subtypes};
pub use mention::{Mention, Spot};
pub use metadata::{Metadata, MetadataSource};
pub use method::Method;
pub use modifiers::Modifiers;
pub use names::{ClassName, Symbol};
pub use parse_error::ParseError;
pub use provider::{BodyError, BodySource, ClassProvider, LoadError};
pub use scene::{DuplicateClass, Scene};
pub use signature::{FieldSignature, MethodSignature, MethodType, Prototype};
pub use stmt::{Condition, Operation, Stmt};
pub use types::{Type, TypeKind};
pub use validate::{InvalidBody, Location, Violation};
pub use value::{BinaryOp, Binding, Immediate, Invoke, InvokeKind, Place, UnaryOp, Value};

pub use crate::comparison::Comparison;
