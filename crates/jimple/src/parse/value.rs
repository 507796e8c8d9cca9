//! Operands, and the right sides of assignments.

use flowthrough_core::ir::{
    BinaryOp, ClassName, Comparison, Immediate, Invoke, InvokeKind, Local, MethodSignature, Place,
    Stmt, Type, UnaryOp, Value,
};

use super::Parsed;
use super::body::BodyParser;
use super::names::Name;
use crate::spelling::NameKind;

impl<'a> BodyParser<'_, 'a> {
    pub(super) fn operand(&mut self) -> Parsed<Immediate> {
        if self.is_at_literal() {
            return self.literal().map(Immediate::Constant);
        }
        let name = self.cursor.name(NameKind::Local, "a local or a constant")?;
        self.operand_from(name)
    }

    #[inline]
    fn operand_from(&mut self, name: Name<'a>) -> Parsed<Immediate> {
        Ok(match self.constant_from(name.keyword())? {
            Some(constant) => constant.into(),
            None => self.local(name).into(),
        })
    }

    /// Reads an operand that must be a local.
    pub(super) fn base(&mut self) -> Parsed<Local> {
        let start = self.cursor;
        self.operand()?.as_local().ok_or_else(|| start.expected("a local"))
    }

    /// Reads `.<field>` or `[index]`.
    pub(super) fn place_in(&mut self, base: Local) -> Parsed<Place> {
        if self.cursor.eat(".") {
            return Ok(Place::InstanceField(base, self.field_signature()?));
        }
        Ok(Place::ArrayElement(base, self.index()?))
    }

    fn index(&mut self) -> Parsed<Immediate> {
        self.cursor.expect("[")?;
        let index = self.operand()?;
        self.refuse_nesting()?;
        self.cursor.expect("]").map(|()| index)
    }

    /// Reads what follows `local =`, and adds the statement.
    pub(super) fn right_side(&mut self, local: Local) -> Parsed<()> {
        let value = match self.cursor.bytes() {
            [b'<', ..] => Place::StaticField(self.field_signature()?).into(),
            [b'(', ..] => Value::Cast(self.type_in_parentheses()?, self.operand()?),
            [b'-', next, ..] if !matches!(next, b'0'..=b'9' | b'.') => {
                self.cursor.advance(1);
                Value::Unary(UnaryOp::Neg, self.operand()?)
            }
            _ if self.is_at_literal() => {
                let left = self.literal()?;
                self.value_from(left.into())?
            }
            _ => {
                let name = self.cursor.name(NameKind::Local, "a value")?;
                match name.keyword() {
                    "neg" => Value::Unary(UnaryOp::Neg, self.operand()?),
                    "lengthof" => Value::Unary(UnaryOp::Length, self.operand()?),
                    "new" => self.allocation()?,
                    "newarray" => Value::NewArray(self.type_in_parentheses()?, self.index()?),
                    "newmultiarray" => return self.multi_array(local),
                    "Phi" if self.cursor.peek() == b'(' => return self.phi(local),
                    word if word.ends_with("invoke") && self.call(word, Some(local))? => {
                        return Ok(());
                    }
                    _ => {
                        let left = self.operand_from(name)?;
                        self.value_from(left)?
                    }
                }
            }
        };
        self.push(Stmt::Assign(local, value));
        self.refuse_nesting()
    }

    /// Reads the rest of the value that starts with this operand.
    #[inline]
    fn value_from(&mut self, left: Immediate) -> Parsed<Value<'static>> {
        Ok(match (self.cursor.peek(), left) {
            (b';', _) => left.into(),
            (b'.', _) if self.cursor.eat_word(".length") => Value::Unary(UnaryOp::Length, left),
            (b'.' | b'[', Immediate::Local(base)) => self.place_in(base)?.into(),
            _ if self.cursor.eat_word("instanceof") => Value::InstanceOf(left, self.ty()?),
            _ => match self.operator() {
                Some(operator) => Value::Binary(operator, left, self.operand()?),
                None => left.into(),
            },
        })
    }

    /// Reads a binary operator, if one is next.
    pub(super) fn operator(&mut self) -> Option<BinaryOp> {
        let operator = match self.cursor.bytes() {
            [b'+', ..] => BinaryOp::Add,
            [b'-', ..] => BinaryOp::Sub,
            [b'*', ..] => BinaryOp::Mul,
            [b'/', b'*', ..] => return None,
            [b'/', ..] => BinaryOp::Div,
            [b'%', ..] => BinaryOp::Rem,
            [b'&', ..] => BinaryOp::And,
            [b'|', ..] => BinaryOp::Or,
            [b'^', ..] => BinaryOp::Xor,
            [b'<', b'<', ..] => BinaryOp::Shl,
            [b'>', b'>', b'>', ..] => BinaryOp::Ushr,
            [b'>', b'>', ..] => BinaryOp::Shr,
            [b'=', b'=', ..] => BinaryOp::Compare(Comparison::Eq),
            [b'!', b'=', ..] => BinaryOp::Compare(Comparison::Ne),
            [b'<', b'=', ..] => BinaryOp::Compare(Comparison::Le),
            [b'>', b'=', ..] => BinaryOp::Compare(Comparison::Ge),
            // A `<` at the start of a line is a static field, after a statement without its `;`.
            [b'<', ..] if !self.cursor.starts_line() => BinaryOp::Compare(Comparison::Lt),
            [b'>', ..] => BinaryOp::Compare(Comparison::Gt),
            [b'c', ..] => {
                let words = [BinaryOp::Cmp, BinaryOp::Cmpl, BinaryOp::Cmpg];
                return words.into_iter().find(|word| self.cursor.eat_word(word.symbol()));
            }
            _ => return None,
        };
        self.cursor.advance(operator.symbol().len());
        Some(operator)
    }

    /// Explains why an operator cannot follow here, if one does.
    #[inline]
    pub(super) fn refuse_nesting(&mut self) -> Parsed<()> {
        let offset = self.cursor.offset();
        if self.cursor.peek() == b';' || self.operator().is_none() {
            return Ok(());
        }
        let cause = "a statement has one operation at most; assign this part to a local first";
        Err(self.cursor.error_at(offset, cause))
    }

    fn type_in_parentheses(&mut self) -> Parsed<Type> {
        self.cursor.expect("(")?;
        let ty = self.ty()?;
        self.refuse_nesting()?;
        self.cursor.expect(")").map(|()| ty)
    }

    /// Reads what follows `new`: a class, or Java's `type[length]`.
    fn allocation(&mut self) -> Parsed<Value<'static>> {
        let start = self.cursor;
        let ty = self.ty()?;
        if self.cursor.peek() == b'[' {
            return Ok(Value::NewArray(ty, self.index()?));
        }
        ty.as_class().map(Value::New).ok_or_else(|| start.expected("a class name"))
    }

    fn multi_array(&mut self, local: Local) -> Parsed<()> {
        let (mut ty, mut lengths) = (self.type_in_parentheses()?, Vec::new());
        while self.cursor.peek() == b'[' && !self.is_at_dimension() {
            ty = self.array_of(ty)?;
            lengths.push(self.index()?);
        }
        if lengths.is_empty() {
            return Err(self.cursor.expected("a length in brackets"));
        }
        let ty = self.dimensions(ty)?;
        self.push(Stmt::Assign(local, Value::NewMultiArray(ty, &lengths)));
        Ok(())
    }

    /// If the keyword starts a call, reads it, adds the statement and returns true.
    pub(super) fn call(&mut self, keyword: &str, result: Option<Local>) -> Parsed<bool> {
        let mut arguments = std::mem::take(&mut self.tables.operands);
        let (kind, method, receiver) = match keyword {
            "staticinvoke" => self.callee(InvokeKind::Static, &mut arguments)?,
            "virtualinvoke" => self.callee(InvokeKind::Virtual, &mut arguments)?,
            "interfaceinvoke" => self.callee(InvokeKind::Interface, &mut arguments)?,
            "specialinvoke" => self.callee(InvokeKind::Special, &mut arguments)?,
            "dynamicinvoke" => self.call_site(&mut arguments)?,
            _ => return Ok(false),
        };
        let invoke = Invoke::new(kind, method, receiver, &arguments);
        self.push(result.map_or(Stmt::Invoke(invoke), |it| Stmt::Assign(it, invoke.into())));
        self.tables.operands = arguments;
        self.refuse_nesting().map(|()| true)
    }

    fn callee(&mut self, kind: InvokeKind, arguments: &mut Vec<Immediate>) -> Parsed<Callee> {
        let mut receiver = None;
        if kind.has_receiver() {
            receiver = Some(self.base()?);
            self.cursor.expect(".")?;
        }
        let method = self.method_signature()?;
        self.arguments(arguments).map(|()| (kind, method, receiver))
    }

    fn call_site(&mut self, arguments: &mut Vec<Immediate>) -> Parsed<Callee> {
        let name = self.scene.symbol(&self.cursor.name_in_string("a name in double quotes")?);
        self.cursor.expect("<")?;
        let result = self.ty()?;
        let ty = self.method_type(result)?;
        self.cursor.expect(">")?;
        self.arguments(arguments)?;
        let method = MethodSignature { class: ClassName::CALL_SITE, name, ty };
        Ok((InvokeKind::Dynamic(self.bootstrap()?), method, None))
    }

    fn arguments(&mut self, arguments: &mut Vec<Immediate>) -> Parsed<()> {
        arguments.clear();
        let mut more = self.cursor.list_starts()?;
        while more {
            arguments.push(self.operand()?);
            self.refuse_nesting()?;
            more = self.cursor.list_continues()?;
        }
        Ok(())
    }
}

/// A call without its arguments: the kind, the method and the receiver.
type Callee = (InvokeKind, MethodSignature, Option<Local>);
