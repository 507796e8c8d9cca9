//! What stands in a body: declarations, labels, statements and traps.

use flowthrough_core::ir::{
    BinaryOp, Binding, Comparison, Condition, Constant, Label, Local, Place, Stmt, Trap, Type,
};

use super::Parsed;
use super::body::{BodyParser, LabelName, Site};
use super::names::Name;
use crate::spelling::NameKind;

impl<'a> BodyParser<'_, 'a> {
    /// Reads one declaration, label, statement or trap.
    pub(super) fn item(&mut self) -> Parsed<()> {
        let mark = if self.cursor.peek() == b'(' { Some(self.mark()?) } else { None };
        self.site = Site { line: self.cursor.line(), mark };
        if self.cursor.eat(";") {
            return Ok(());
        }
        if self.cursor.peek() == b'<' {
            let field = self.field_signature()?;
            self.store(Place::StaticField(field))?;
            return self.cursor.end_statement();
        }
        let name = self.cursor.name(NameKind::Class, "a statement or `}`")?;
        match self.cursor.bytes() {
            [b'=', ..] | [b':', b'=', ..] => {
                let local = self.assigned_local(name)?;
                self.assignment(local)?;
            }
            [b':', ..] => {
                self.cursor.advance(1);
                let label = self.define_label(LabelName::Label(name.text), name.offset)?;
                self.flush();
                self.builder.bind(label);
                return Ok(());
            }
            _ => self.statement_from(name)?,
        }
        self.cursor.end_statement()
    }

    /// Reads the `(number)` by which phis name a statement.
    fn mark(&mut self) -> Parsed<Label> {
        let offset = self.cursor.offset();
        self.cursor.advance(1);
        let number = self.int()?;
        self.cursor.expect(")")?;
        self.define_label(LabelName::Predecessor(number), offset)
    }

    fn statement_from(&mut self, name: Name<'a>) -> Parsed<()> {
        let stmt = match name.keyword() {
            "if" => self.branch()?,
            "goto" => Stmt::Goto(self.target()?),
            "return" if self.returns_nothing() => Stmt::ReturnVoid,
            "return" => Stmt::Return(self.operand()?),
            "throw" => Stmt::Throw(self.operand()?),
            "entermonitor" => Stmt::EnterMonitor(self.operand()?),
            "exitmonitor" => Stmt::ExitMonitor(self.operand()?),
            "nop" => Stmt::Nop,
            "breakpoint" => Stmt::Breakpoint,
            "ret" => Stmt::Ret(self.base()?),
            "tableswitch" | "lookupswitch" | "switch" => return self.switch(&name),
            "catch" => return self.trap(),
            keyword if keyword.ends_with("invoke") && self.call(keyword, None)? => return Ok(()),
            _ if self.cursor.is_at_name() && !self.cursor.starts_line()
                || self.is_at_dimension() =>
            {
                return self.declaration(&name);
            }
            _ if matches!(self.cursor.peek(), b'.' | b'[') => {
                let base = self.assigned_local(name)?;
                let place = self.place_in(base)?;
                return self.store(place);
            }
            _ => return Err(self.cursor.expected("`=`, `:=`, `:` or the name of a local")),
        };
        self.push(stmt);
        Ok(())
    }

    /// The local that a statement starts with. Its name was read as if it were a class's.
    #[inline]
    fn assigned_local(&mut self, name: Name<'a>) -> Parsed<Local> {
        if name.text.bytes().any(|it| matches!(it, b'.' | b'-')) && !self.cursor.is_quoted(&name) {
            let cause = "this is no local; a field is written `object.<Class: type name>`";
            return Err(self.cursor.error_at(name.offset, cause));
        }
        Ok(self.local(name))
    }

    fn returns_nothing(&self) -> bool {
        matches!(self.cursor.peek(), b';' | b'}')
            || self.cursor.starts_line() && self.scene[self.signature.ty].result == Type::VOID
    }

    fn declaration(&mut self, type_name: &Name<'a>) -> Parsed<()> {
        let ty = self.type_from(type_name)?;
        loop {
            let name = self.cursor.name(NameKind::Local, "the name of a local")?;
            let local = self.declare(name, ty)?;
            if matches!(self.cursor.bytes(), [b'=', ..] | [b':', b'=', ..]) {
                self.assignment(local)?;
            }
            if !self.cursor.eat(",") {
                return Ok(());
            }
        }
    }

    /// Reads from the `=` or `:=` on. Either may stand for the other.
    fn assignment(&mut self, local: Local) -> Parsed<()> {
        let length = if self.cursor.peek() == b':' { 2 } else { 1 };
        self.cursor.advance(length);
        if self.cursor.peek() != b'@' {
            return self.right_side(local);
        }
        let binding = self.binding()?;
        self.push_identity(local, binding);
        Ok(())
    }

    fn binding(&mut self) -> Parsed<Binding> {
        const WANTED: &str = "`this`, `parameter0` or `caughtexception`";
        self.cursor.advance(1);
        let start = self.cursor;
        let word = self.cursor.name(NameKind::Local, WANTED)?.keyword();
        let written = self.cursor.eat(":").then(|| self.ty()).transpose()?;
        match (word, word.strip_prefix("parameter").and_then(|it| it.parse::<u32>().ok())) {
            ("this", _) => Ok(Binding::This(written.unwrap_or(self.signature.class.into()))),
            ("caughtexception", _) => Ok(Binding::CaughtException),
            (_, Some(index)) => {
                let parameters = &self.scene[self.signature.ty].parameters;
                let ty = written.or(parameters.get(index as usize).copied());
                let missing = || start.error_at(start.offset(), "the method has no such parameter");
                Ok(Binding::Parameter(index, ty.ok_or_else(missing)?))
            }
            _ => Err(start.expected(WANTED)),
        }
    }

    fn store(&mut self, place: Place) -> Parsed<()> {
        self.cursor.expect("=")?;
        let value = self.operand()?;
        self.push(Stmt::Store(place, value));
        self.refuse_nesting()
    }

    fn branch(&mut self) -> Parsed<Stmt<'static, Label>> {
        let has_parentheses = self.cursor.eat("(");
        let left = self.operand()?;
        let start = self.cursor;
        let condition = match self.operator() {
            Some(BinaryOp::Compare(comparison)) => {
                Condition::new(left, comparison, self.operand()?)
            }
            None if self.cursor.peek() != b'=' => {
                Condition::new(left, Comparison::Ne, Constant::Int(0))
            }
            _ => return Err(start.expected("`==`, `!=`, `<`, `<=`, `>` or `>=`")),
        };
        self.refuse_nesting()?;
        if has_parentheses {
            self.cursor.expect(")")?;
        }
        self.cursor.expect_word("goto")?;
        Ok(Stmt::If(condition, self.target()?))
    }

    /// SootUp's plain `switch` is a table if its cases are consecutive.
    fn switch(&mut self, name: &Name<'a>) -> Parsed<()> {
        self.cursor.expect("(")?;
        let key = self.operand()?;
        self.cursor.expect(")")?;
        self.cursor.expect("{")?;
        let (mut values, mut targets, mut default) = (Vec::new(), Vec::new(), None);
        while self.cursor.peek() != b'}' {
            if self.cursor.eat_word("case") {
                values.push(self.int()?);
                targets.push(self.case_target()?);
            } else if default.is_none() && self.cursor.eat_word("default") {
                default = Some(self.case_target()?);
            } else {
                return Err(self.cursor.expected("`case`, one `default`, or `}`"));
            }
        }
        let default = default.ok_or_else(|| self.cursor.expected("`default`"))?;
        self.cursor.advance(1);
        let is_table = values.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        let (low, values, targets) = (values.first().copied().unwrap_or(0), &*values, &*targets);
        self.push(if is_table && name.keyword() != "lookupswitch" {
            Stmt::TableSwitch { key, low, targets, default }
        } else {
            Stmt::LookupSwitch { key, values, targets, default }
        });
        Ok(())
    }

    fn case_target(&mut self) -> Parsed<Label> {
        self.cursor.expect(":")?;
        self.cursor.expect_word("goto")?;
        let target = self.target()?;
        self.cursor.end_statement().map(|()| target)
    }

    fn trap(&mut self) -> Parsed<()> {
        let exception = self.class_name()?;
        let mut part = |word| self.cursor.expect_word(word).and_then(|()| self.target());
        let (begin, end, handler) = (part("from")?, Some(part("to")?), part("with")?);
        self.builder.trap(Trap { exception, begin, end, handler });
        Ok(())
    }

    /// Reads `(value #predecessor, ...)`.
    pub(super) fn phi(&mut self, local: Local) -> Parsed<()> {
        let (mut values, mut predecessors) = (Vec::new(), Vec::new());
        let mut more = self.cursor.list_starts()?;
        while more {
            values.push(self.operand()?);
            let offset = self.cursor.offset();
            if !self.cursor.eat("#") {
                return Err(self.cursor.expected("`#` and the number of a predecessor"));
            }
            let number = self.int()?;
            predecessors.push(self.label(LabelName::Predecessor(number), offset));
            more = self.cursor.list_continues()?;
        }
        self.push_phi(Stmt::Phi { local, values: &values, predecessors: &predecessors });
        Ok(())
    }
}
