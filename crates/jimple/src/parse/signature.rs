//! Types, and the signatures of fields and methods.

use flowthrough_core::ir::{
    ClassName, FieldSignature, Member, MethodSignature, MethodType, Symbol, Type,
};

use super::names::Name;
use super::{Parsed, Parser};
use crate::spelling::NameKind;

impl Parser<'_> {
    #[inline]
    pub(super) fn class_name(&mut self) -> Parsed<ClassName> {
        Ok(self.scene.class_name(&self.cursor.name(NameKind::Class, "a class name")?.text))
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
        let keyword = Type::from_keyword(name.keyword()).filter(|&ty| ty != Type::WORD);
        self.dimensions(keyword.unwrap_or_else(|| self.scene.class_type(&name.text)))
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

    /// Reads `<class: type name`, with which the signatures of fields and methods both start.
    fn signature_start(&mut self) -> Parsed<FieldSignature> {
        if !self.cursor.eat("<") {
            return Err(self.cursor.expected("a signature such as `<Class: type name>`"));
        }
        let class = self.class_name()?;
        self.cursor.expect(":")?;
        let ty = self.ty()?;
        Ok(FieldSignature { class, ty, name: self.member_name()? })
    }

    fn method_signature_from(&mut self, start: FieldSignature) -> Parsed<MethodSignature> {
        let ty = self.method_type(start.ty)?;
        self.cursor.expect(">")?;
        Ok(MethodSignature { class: start.class, name: start.name, ty })
    }

    pub(super) fn method_signature(&mut self) -> Parsed<MethodSignature> {
        let start = self.signature_start()?;
        self.method_signature_from(start)
    }

    pub(super) fn field_signature(&mut self) -> Parsed<FieldSignature> {
        let field = self.signature_start()?;
        if self.cursor.peek() == b'(' {
            let cause = "a call starts with `staticinvoke`, `virtualinvoke`, `interfaceinvoke` \
                or `specialinvoke`";
            return Err(self.cursor.error_at(self.cursor.offset(), cause));
        }
        self.cursor.expect(">")?;
        Ok(field)
    }

    pub(super) fn member_signature(&mut self) -> Parsed<Member> {
        let start = self.signature_start()?;
        if self.cursor.eat(">") {
            return Ok(Member::Field(start));
        }
        self.method_signature_from(start).map(Member::Method)
    }
}
