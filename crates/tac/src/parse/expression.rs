//! Expressions, with C's operators and precedence.

use flowthrough_core::ir::{BinaryOp, Comparison, UnaryOp};

use super::Parser;
use super::tokens::{Kind, Token};
use crate::syntax::{Call, Checked, Connective, Expression, Step, fault};

#[derive(Clone, Copy)]
pub(super) enum Operator {
    Logical(Connective),
    Binary(BinaryOp),
}

/// An operator with its precedence. A higher one binds more tightly.
pub(super) fn operator(symbol: &str) -> Option<(Operator, u8)> {
    let binary = |op, precedence| (Operator::Binary(op), precedence);
    let compare = |relation, precedence| binary(BinaryOp::Compare(relation), precedence);
    Some(match symbol {
        "||" => (Operator::Logical(Connective::Or), 1),
        "&&" => (Operator::Logical(Connective::And), 2),
        "|" => binary(BinaryOp::Or, 3),
        "^" => binary(BinaryOp::Xor, 4),
        "&" => binary(BinaryOp::And, 5),
        "==" => compare(Comparison::Eq, 6),
        "!=" => compare(Comparison::Ne, 6),
        "<" => compare(Comparison::Lt, 7),
        "<=" => compare(Comparison::Le, 7),
        ">" => compare(Comparison::Gt, 7),
        ">=" => compare(Comparison::Ge, 7),
        "<<" => binary(BinaryOp::Shl, 8),
        ">>" => binary(BinaryOp::Shr, 8),
        ">>>" => binary(BinaryOp::Ushr, 8),
        "+" => binary(BinaryOp::Add, 9),
        "-" => binary(BinaryOp::Sub, 9),
        "*" => binary(BinaryOp::Mul, 10),
        "/" => binary(BinaryOp::Div, 10),
        "%" => binary(BinaryOp::Rem, 10),
        _ => return None,
    })
}

/// Whether a name before `(` stands for the phi of SSA form.
pub(super) fn is_phi(name: Token<'_>) -> bool {
    matches!(name.text, "phi" | "Phi" | "φ" | "ϕ" | "Φ")
}

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Checked<Expression<'a>> {
        let condition = self.binary(0)?;
        if !self.accept("?") {
            return Ok(condition);
        }
        self.nested(|parser| {
            let then = parser.expression()?;
            parser.expect(":")?;
            Ok(Expression::Conditional(Box::new([condition, then, parser.expression()?])))
        })
    }

    /// Operands joined by the operators that bind more tightly than `looser`.
    fn binary(&mut self, looser: u8) -> Checked<Expression<'a>> {
        let mut left = self.nested(Self::unary)?;
        while let Kind::Fixed(symbol) = self.peek().kind
            && let Some((operator, precedence)) = operator(symbol).filter(|it| it.1 > looser)
        {
            self.advance();
            let right = self.nested(|parser| parser.binary(precedence))?;
            left = match operator {
                Operator::Binary(op) => extend_chain(left, Step::Binary(op), right),
                Operator::Logical(connective) => connect(left, connective, right),
            };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Checked<Expression<'a>> {
        let op = match self.peek().kind {
            Kind::Fixed("-") if self.ahead(1).kind != Kind::Number => Some(UnaryOp::Neg),
            Kind::Fixed("!") => Some(UnaryOp::Not),
            Kind::Fixed("~") => Some(UnaryOp::Complement),
            Kind::Fixed("+") => None,
            _ => return self.postfix(),
        };
        self.advance();
        let operand = self.nested(Self::unary)?;
        Ok(match op {
            Some(op) => Expression::Unary(op, Box::new(operand)),
            None => operand,
        })
    }

    pub(super) fn postfix(&mut self) -> Checked<Expression<'a>> {
        let mut operand = self.primary()?;
        while self.is_at("[") {
            operand = extend_chain(operand, Step::Index, self.subscript()?);
        }
        if self.is_at(".") && self.ahead(1).text == "length" {
            self.advance();
            self.advance();
            operand = Expression::Unary(UnaryOp::Length, Box::new(operand));
        }
        Ok(operand)
    }

    fn subscript(&mut self) -> Checked<Expression<'a>> {
        self.expect("[")?;
        let index = self.expression()?;
        self.expect("]")?;
        Ok(index)
    }

    fn primary(&mut self) -> Checked<Expression<'a>> {
        match self.peek().kind {
            Kind::Number | Kind::Fixed("-") => self.number(),
            Kind::Name => self.named(),
            Kind::Fixed(truth @ ("true" | "false")) => {
                self.advance();
                Ok(Expression::Number((truth == "true").into()))
            }
            Kind::Fixed("(") => {
                self.advance();
                let inner = self.expression()?;
                self.expect(")")?;
                Ok(inner)
            }
            _ => self.expected("a value"),
        }
    }

    fn named(&mut self) -> Checked<Expression<'a>> {
        let name = self.advance();
        if name.text == "new" && self.is_at("[") {
            return Ok(Expression::NewArray(Box::new(self.subscript()?)));
        }
        if !self.is_at("(") {
            return Ok(Expression::Variable(name.text));
        }
        if is_phi(name) {
            return fault(name.offset, "a phi must be all that is assigned to a variable");
        }
        let arguments = self.list(Self::expression)?;
        self.calls.push((name, arguments.len()));
        Ok(Expression::Call(Call { name: name.text, arguments }))
    }

    /// A number with its sign. A hexadecimal one gives all 64 bits.
    fn number(&mut self) -> Checked<Expression<'a>> {
        let is_negative = self.accept("-");
        let Token { text, offset, .. } = self.advance();
        let (digits, radix, largest) = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
            Some(digits) => (digits, 16, u64::MAX),
            None => (text, 10, i64::MAX as u64 + u64::from(is_negative)),
        };
        if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
            return fault(offset, format!("`{text}` is not a number"));
        }
        if self.is_at(".") && self.ahead(1).kind == Kind::Number {
            return fault(offset, "only whole numbers are values");
        }
        match u64::from_str_radix(digits, radix).ok().filter(|&magnitude| magnitude <= largest) {
            Some(magnitude) if is_negative => {
                Ok(Expression::Number(magnitude.wrapping_neg() as i64))
            }
            Some(magnitude) => Ok(Expression::Number(magnitude as i64)),
            None => fault(offset, "this number does not fit in 64 bits"),
        }
    }
}

fn extend_chain<'a>(left: Expression<'a>, step: Step, right: Expression<'a>) -> Expression<'a> {
    match left {
        Expression::Chain(first, mut steps) => {
            steps.push((step, right));
            Expression::Chain(first, steps)
        }
        _ => Expression::Chain(Box::new(left), vec![(step, right)]),
    }
}

fn connect<'a>(left: Expression<'a>, with: Connective, right: Expression<'a>) -> Expression<'a> {
    match left {
        Expression::Logical(connective, mut operands) if connective == with => {
            operands.push(right);
            Expression::Logical(with, operands)
        }
        _ => Expression::Logical(with, vec![left, right]),
    }
}
