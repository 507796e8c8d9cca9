//! Statements and their labels.

use flowthrough_core::ir::{BinaryOp, Label};

use super::Parser;
use super::expression::{Operator, is_phi, operator};
use super::tokens::{Kind, Token};
use crate::lower::{Function, Loop};
use crate::syntax::{Checked, Destination, Expression, SourceLabel, Step, fault};

/// Sequences of statements.
impl<'a> Parser<'a> {
    /// A label, or a statement.
    pub(super) fn item(&mut self, function: &mut Function<'a>) -> Checked {
        match self.label_definition() {
            Some(label) => function.define_label(label),
            None => self.nested(|parser| parser.statement(function)),
        }
    }

    pub(super) fn block(&mut self, function: &mut Function<'a>) -> Checked {
        let opening = self.peek();
        self.expect("{")?;
        loop {
            match self.skip_separators() {
                Kind::End => return fault(opening.offset, "this `{` is never closed"),
                Kind::Fixed("}") => break,
                _ => self.item(function)?,
            }
        }
        function.set_line(self.advance().line);
        Ok(())
    }

    /// The one statement that an `if`, `else`, `while` or `do` governs, with its labels.
    fn governed(&mut self, function: &mut Function<'a>) -> Checked {
        self.skip_newlines();
        while let Some(label) = self.label_definition() {
            function.define_label(label)?;
            self.skip_newlines();
        }
        if self.accept(";") { Ok(()) } else { self.item(function) }
    }

    fn statement(&mut self, function: &mut Function<'a>) -> Checked {
        function.set_line(self.peek().line);
        match self.peek().kind {
            Kind::Fixed("{") => self.block(function),
            Kind::Fixed("if" | "ifTrue" | "ifFalse") => self.conditional(function),
            Kind::Fixed("while") => self.while_loop(function),
            Kind::Fixed("do") => self.do_loop(function),
            _ => self.simple_statement(function).and_then(|()| self.end_of_statement()),
        }
    }

    fn is_at_end_of_statement(&self) -> bool {
        matches!(self.peek().kind, Kind::Newline | Kind::End | Kind::Fixed(";" | "}" | "else"))
    }

    fn end_of_statement(&self) -> Checked {
        match self.is_at_end_of_statement() {
            true => Ok(()),
            false => self.expected("the end of the statement"),
        }
    }
}

/// Labels.
impl<'a> Parser<'a> {
    /// `L1:`, `3:`, `(3)`, `3)` or `3.`
    fn label_definition(&mut self) -> Option<SourceLabel<'a>> {
        let is_there = match (self.peek().kind, self.ahead(1).kind) {
            (Kind::Name, Kind::Fixed(":")) | (Kind::Number, Kind::Fixed(":" | ")" | ".")) => true,
            (Kind::Fixed("("), Kind::Name | Kind::Number) => self.ahead(2).kind == Kind::Fixed(")"),
            _ => false,
        };
        let label = is_there.then(|| self.label().ok())??;
        if !label.is_parenthesised || self.is_at(":") {
            self.advance();
        }
        Some(label)
    }

    /// `L1`, `3` or `(3)`
    fn label(&mut self) -> Checked<SourceLabel<'a>> {
        let is_parenthesised = self.accept("(");
        let Token { kind, text, offset, .. } = self.peek();
        let name = match kind {
            Kind::Name => text,
            Kind::Number => &text[text.find(|digit| digit != '0').unwrap_or(text.len() - 1)..],
            _ => return self.expected("a label"),
        };
        self.advance();
        if is_parenthesised {
            self.expect(")")?;
        }
        Ok(SourceLabel { name, is_parenthesised, offset })
    }

    /// Where `goto L`, `break` or `continue` leads, if that is what comes next.
    fn jump(&mut self, function: &mut Function<'a>) -> Checked<Option<Label>> {
        let Token { kind: Kind::Fixed(word @ ("goto" | "break" | "continue")), offset, .. } =
            self.peek()
        else {
            return Ok(None);
        };
        self.advance();
        Ok(Some(match (word, function.loops.last()) {
            ("goto", _) => function.use_label(self.label()?),
            ("break", Some(enclosing)) => enclosing.exit,
            (_, Some(enclosing)) => enclosing.test,
            (_, None) => return fault(offset, format!("`{word}` stands outside any loop")),
        }))
    }
}

/// Branches and loops.
impl<'a> Parser<'a> {
    /// An `if` with all its `else if`s, which do not nest.
    fn conditional(&mut self, function: &mut Function<'a>) -> Checked {
        let end = function.label();
        while self.arm(function, end)? {
            self.skip_newlines();
            if !self.is_at("if") {
                self.governed(function)?;
                break;
            }
            function.set_line(self.peek().line);
        }
        function.bind(end);
        Ok(())
    }

    /// Reads an `if` up to and with its `else`, and returns whether it has one.
    fn arm(&mut self, function: &mut Function<'a>, end: Label) -> Checked<bool> {
        let wanted = self.advance().kind != Kind::Fixed("ifFalse");
        let condition = self.expression()?;
        if !self.accept("then") && self.tokens.previous != Kind::Fixed(")") {
            let is_clear = matches!(self.peek().kind, Kind::Fixed("goto" | "{" | "return"));
            if !is_clear {
                return self.expected("`goto`");
            }
        }
        if let Some(target) = self.jump(function)? {
            self.end_of_statement()?;
            function.jump_if(&condition, wanted, target);
            return Ok(self.accept_else());
        }
        let otherwise = function.label();
        function.jump_if(&condition, !wanted, otherwise);
        self.governed(function)?;
        let has_else = self.accept_else();
        if has_else {
            function.leave_for(end);
        }
        function.bind(otherwise);
        Ok(has_else)
    }

    fn accept_else(&mut self) -> bool {
        self.skip_separators();
        self.accept("else")
    }

    fn while_loop(&mut self, function: &mut Function<'a>) -> Checked {
        let line = self.advance().line;
        let (test, exit) = (function.label(), function.label());
        function.bind(test);
        let condition = self.expression()?;
        if !matches!(condition, Expression::Number(1..)) {
            function.jump_if(&condition, false, exit);
        }
        function.loops.push(Loop { test, exit });
        self.governed(function)?;
        function.loops.pop();
        function.set_line(line);
        function.leave_for(test);
        function.bind(exit);
        Ok(())
    }

    fn do_loop(&mut self, function: &mut Function<'a>) -> Checked {
        let opening = self.advance();
        let (start, test, exit) = (function.label(), function.label(), function.label());
        function.bind(start);
        function.loops.push(Loop { test, exit });
        self.governed(function)?;
        let condition = loop {
            if matches!(self.skip_separators(), Kind::End | Kind::Fixed("}")) {
                return fault(opening.offset, "this `do` has no `while`");
            }
            function.set_line(self.peek().line);
            match self.closing_condition()? {
                Some(condition) => break condition,
                None => self.item(function)?,
            }
        };
        function.loops.pop();
        function.bind(test);
        function.jump_if(&condition, true, start);
        function.bind(exit);
        Ok(())
    }

    /// The condition of a `while` that ends a `do`. One that governs a statement on its own line,
    /// or a block, starts an inner loop instead.
    fn closing_condition(&mut self) -> Checked<Option<Expression<'a>>> {
        let start = self.tokens;
        if !self.accept("while") {
            return Ok(None);
        }
        let condition = self.expression()?;
        let is_ended = self.is_at_end_of_statement();
        self.skip_newlines();
        if is_ended && !self.is_at("{") {
            return Ok(Some(condition));
        }
        self.tokens = start;
        Ok(None)
    }
}

/// Statements that hold no others.
impl<'a> Parser<'a> {
    fn simple_statement(&mut self, function: &mut Function<'a>) -> Checked {
        if let Some(target) = self.jump(function)? {
            function.jump(target);
        } else if self.accept("return") {
            let value = (!self.is_at_end_of_statement()).then(|| self.expression()).transpose()?;
            function.return_with(value.as_ref());
        } else if let Some(op) = self.step_by_one() {
            let Token { kind: Kind::Name, offset, .. } = self.peek() else {
                return self.expected("a variable");
            };
            let destination = destination(self.postfix()?, offset)?;
            function.assign(&destination, Some(op), &Expression::Number(1));
        } else if self.is_at_function() {
            return fault(
                self.peek().offset,
                "a function cannot stand inside `{ }` or a statement",
            );
        } else if self.peek().kind == Kind::Name {
            return self.assignment_or_call(function);
        } else {
            return self.expected("a statement");
        }
        Ok(())
    }

    fn assignment_or_call(&mut self, function: &mut Function<'a>) -> Checked {
        let offset = self.peek().offset;
        let left = self.postfix()?;
        if self.is_at_end_of_statement() {
            match &left {
                Expression::Call(call) => function.call(call),
                Expression::Variable("nop") => function.nop(),
                _ => return self.expected("`=`"),
            }
        } else if let Some(op) = self.step_by_one() {
            function.assign(&destination(left, offset)?, Some(op), &Expression::Number(1));
        } else {
            let op = self.assignment_operator()?;
            let starts_phi = is_phi(self.peek()) && self.ahead(1).kind == Kind::Fixed("(");
            match destination(left, offset)? {
                Destination::Variable(name) if starts_phi && op.is_none() => {
                    let offset = self.advance().offset;
                    function.phi(name, &self.list(Self::expression)?, offset)?;
                }
                destination => function.assign(&destination, op, &self.expression()?),
            }
        }
        Ok(())
    }

    /// `++` or `--`
    fn step_by_one(&mut self) -> Option<BinaryOp> {
        self.accept("++")
            .then_some(BinaryOp::Add)
            .or_else(|| self.accept("--").then_some(BinaryOp::Sub))
    }

    /// `=`, or an operator such as `+=` without its `=`.
    fn assignment_operator(&mut self) -> Checked<Option<BinaryOp>> {
        let before_equals = match self.peek().kind {
            Kind::Fixed("<=" | ">=") => None,
            Kind::Fixed(symbol) => symbol.strip_suffix('='),
            _ => None,
        };
        let op = match (before_equals, before_equals.and_then(operator)) {
            (Some(""), _) => None,
            (_, Some((Operator::Binary(op), _))) => Some(op),
            _ => return self.expected("`=`"),
        };
        self.advance();
        Ok(op)
    }
}

fn destination(expression: Expression<'_>, offset: usize) -> Checked<Destination<'_>> {
    match expression {
        Expression::Variable(name) => return Ok(Destination::Variable(name)),
        Expression::Chain(first, mut steps) => {
            if let Some((Step::Index, index)) = steps.pop() {
                return Ok(Destination::Element { array: Expression::Chain(first, steps), index });
            }
        }
        _ => {}
    }
    fault(offset, "only a variable or an element of an array can be assigned")
}
