//! Types, and the signatures of fields and methods.

use flowthrough_core::ir::{
    ClassName, FieldSignature, Member, MethodSignature, MethodType, Symbol, Type,
};
use memchr::memchr;

use super::names::Name;
use super::{Parsed, Parser};
use crate::spelling::NameKind;

impl Parser<'_> {
    #[inline]
    pub(super) fn class_name(&mut self) -> Parsed<ClassName> {
        let name = self.cursor.name(NameKind::Class, "a class name")?;
        Ok(self.class_named(&name.text))
    }

    #[inline]
    fn class_named(&self, name: &str) -> ClassName {
        self.imports.get(name).copied().unwrap_or_else(|| self.scene.class_name(name))
    }

    pub(super) fn class_names(&mut self) -> Parsed<Vec<ClassName>> {
        let mut names = vec![self.class_name()?];
        while self.cursor.eat(",") {
            names.push(self.class_name()?);
        }
        Ok(names)
    }

    pub(super) fn ty(&mut self) -> Parsed<Type> {
        let name = self.cursor.name(NameKind::Class, "a type")?;
        self.type_from(&name)
    }

    /// Reads the rest of the type that starts with this name.
    #[inline]
    pub(super) fn type_from(&mut self, name: &Name<'_>) -> Parsed<Type> {
        // `word` belongs to the textbook dialect; in Jimple it is a class.
        let word = Some(name.keyword()).filter(|word| word.len() <= "null_type".len());
        let keyword = word.and_then(Type::from_keyword).filter(|&ty| ty != Type::WORD);
        self.dimensions(keyword.unwrap_or_else(|| self.class_named(&name.text).into()))
    }

    /// Reads any number of `[]`, and adds them to the type.
    #[inline]
    pub(super) fn dimensions(&mut self, mut ty: Type) -> Parsed<Type> {
        while self.is_at_dimension() {
            ty = self.array_of(ty)?;
            self.cursor.advance(1);
            self.cursor.advance(1);
        }
        Ok(ty)
    }

    /// Whether `[]` is next.
    #[inline]
    pub(super) fn is_at_dimension(&self) -> bool {
        self.cursor.peek() == b'[' && {
            let mut ahead = self.cursor;
            ahead.advance(1);
            ahead.peek() == b']'
        }
    }

    pub(super) fn array_of(&self, element: Type) -> Parsed<Type> {
        let cause = "an array has at most 255 dimensions";
        element.array().ok_or_else(|| self.cursor.error_at(self.cursor.offset(), cause))
    }

    pub(super) fn member_name(&mut self) -> Parsed<Symbol> {
        if self.cursor.eat("<init>") {
            return Ok(Symbol::INIT);
        }
        if self.cursor.eat("<clinit>") {
            return Ok(Symbol::CLINIT);
        }
        let name = self.cursor.name(NameKind::Member, "the name of a field or method")?;
        Ok(self.scene.symbol(&name.text))
    }

    /// Reads `(type, ...)`.
    pub(super) fn method_type(&mut self, result: Type) -> Parsed<MethodType> {
        self.types.clear();
        let mut more = self.cursor.list_starts()?;
        while more {
            let ty = self.ty()?;
            self.types.push(ty);
            more = self.cursor.list_continues()?;
        }
        Ok(self.scene.method_type(&self.types, result))
    }

    pub(super) fn method_signature(&mut self) -> Parsed<MethodSignature> {
        let offset = self.cursor.offset();
        match self.signature()? {
            Member::Method(method) => Ok(method),
            Member::Field(_) => {
                let cause = "a method's signature needs its parameter types in parentheses";
                Err(self.cursor.error_at(offset, cause))
            }
        }
    }

    pub(super) fn field_signature(&mut self) -> Parsed<FieldSignature> {
        let offset = self.cursor.offset();
        match self.signature()? {
            Member::Field(field) => Ok(field),
            Member::Method(_) => {
                let cause = "a call starts with `staticinvoke`, `virtualinvoke`, \
                    `interfaceinvoke` or `specialinvoke`";
                Err(self.cursor.error_at(offset, cause))
            }
        }
    }

    /// Signatures are much of any text, and most of them repeat, so each spelling is read once.
    pub(super) fn signature(&mut self) -> Parsed<Member> {
        let (start, spelling) = (self.cursor, likely_signature(self.cursor.rest()));
        if let Some(&member) = self.signatures.get(spelling) {
            self.cursor.advance(spelling.len());
            return Ok(member);
        }
        let member = self.new_signature()?;
        let is_whole = self.cursor.offset() == start.offset() + spelling.len() - 1;
        if is_whole && self.cursor.line() == start.line() {
            self.signatures.insert(spelling, member);
        }
        self.cursor.expect(">").map(|()| member)
    }

    /// Reads a signature up to its `>`.
    fn new_signature(&mut self) -> Parsed<Member> {
        if !self.cursor.eat("<") {
            return Err(self.cursor.expected("a signature such as `<Class: type name>`"));
        }
        let class = self.class_name()?;
        self.cursor.expect(":")?;
        let (ty, name) = (self.ty()?, self.member_name()?);
        Ok(match self.cursor.peek() {
            b'(' => Member::Method(MethodSignature { class, name, ty: self.method_type(ty)? }),
            _ => Member::Field(FieldSignature { class, name, ty }),
        })
    }
}

/// The text up to the `>` that ends a signature, unless quotes or comments in it hold one too.
#[inline]
fn likely_signature(text: &str) -> &str {
    let end_after = |start: usize| memchr(b'>', &text.as_bytes()[start..]).map(|at| start + at + 1);
    let first = end_after(0).unwrap_or(0);
    &text[..if text[..first].ends_with("<init>") { end_after(first).unwrap_or(0) } else { first }]
}
