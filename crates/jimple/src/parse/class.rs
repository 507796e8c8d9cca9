//! Files, classes, and the declarations of fields and methods.

use flowthrough_core::ir::{
    Binding, Class, ClassName, Field, FieldSignature, Member, Method, MethodSignature, Modifiers,
    Scene, Stmt, Type,
};
use foldhash::HashSet;

use super::body::{BodyParser, NamedParameter, Tables};
use super::{Parsed, Parser};
use crate::spelling::{MODIFIERS, NameKind, UNPRINTED_MODIFIERS};

/// A class whose members are being read.
struct OpenClass {
    class: Class,
    declared: HashSet<Member>,
}

impl OpenClass {
    fn new(class: Class) -> Self {
        Self { class, declared: HashSet::default() }
    }
}

impl<'a> Parser<'a> {
    /// Reads the whole text. The class of the bare members, if there are any, comes last.
    pub(super) fn file(&mut self, bare_class: &str) -> Parsed<Vec<Class>> {
        let (mut classes, mut bare, mut tables) = (Vec::new(), None, Tables::default());
        while self.cursor.eat_word("import") {
            let class = self.class_name()?;
            self.imports.extend(self.scene[class].rsplit('.').next().map(|name| (name, class)));
            self.cursor.end_statement()?;
        }
        let mut first_bare = None;
        loop {
            let modifiers = self.modifiers();
            if self.cursor.eat_word("class") {
                classes.push(self.class(modifiers, &mut tables)?);
            } else if self.cursor.eat_word("interface") {
                let modifiers = modifiers | Modifiers::INTERFACE | Modifiers::ABSTRACT;
                classes.push(self.class(modifiers, &mut tables)?);
            } else if self.cursor.is_at_name() {
                first_bare.get_or_insert(self.cursor);
                let new = || OpenClass::new(Class::new(self.scene.class_name(bare_class)));
                self.member(modifiers, bare.get_or_insert_with(new), &mut tables)?;
            } else {
                return Err(self.cursor.expected("a class or a method"));
            }
            self.cursor.eat(";");
            if self.cursor.is_at_end() {
                break;
            }
        }
        if let (Some(OpenClass { class, .. }), Some(start)) = (bare, first_bare) {
            if class.methods.is_empty() {
                return Err(start.expected("a class or a method"));
            }
            let this = class.methods.iter().find_map(|method| this_binding(self.scene, method));
            self.bare_this = this.and_then(|ty| ty.as_class());
            classes.push(class);
        }
        Ok(classes)
    }

    fn modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers::NONE;
        let known = MODIFIERS.iter().chain(&UNPRINTED_MODIFIERS);
        while let Some((_, flag)) = known.clone().find(|(word, _)| {
            word.as_bytes()[0] == self.cursor.peek() && self.cursor.eat_word(word)
        }) {
            modifiers |= *flag;
        }
        modifiers
    }

    fn class(&mut self, modifiers: Modifiers, tables: &mut Tables<'a>) -> Parsed<Class> {
        let mut class = Class::new(self.class_name()?);
        class.modifiers = modifiers;
        if self.cursor.eat_word("extends") {
            if class.is_interface() {
                class.interfaces = self.class_names()?;
                class.interfaces.retain(|&name| name != ClassName::OBJECT);
            } else {
                class.superclass = Some(self.class_name()?);
            }
        }
        if self.cursor.eat_word("implements") {
            class.interfaces.extend(self.class_names()?);
        }
        self.cursor.expect("{")?;
        let mut open = OpenClass::new(class);
        while !self.cursor.eat("}") {
            if !self.cursor.is_at_name() {
                return Err(self.cursor.expected("a field, a method or `}`"));
            }
            let modifiers = self.modifiers();
            self.member(modifiers, &mut open, tables)?;
            self.cursor.eat(";");
        }
        Ok(open.class)
    }

    fn member(
        &mut self,
        modifiers: Modifiers,
        open: &mut OpenClass,
        tables: &mut Tables<'a>,
    ) -> Parsed<()> {
        let ty = self.ty()?;
        let offset = self.cursor.offset();
        if matches!(self.cursor.peek(), b'=' | b':') {
            let cause =
                "a statement needs a method around it, such as `static void main() { ... }`";
            return Err(self.cursor.error_at(offset, cause));
        }
        let signature = FieldSignature { class: open.class.name, name: self.member_name()?, ty };
        let member = if self.cursor.peek() == b'(' {
            let method = self.method(modifiers, signature, tables)?;
            Member::Method(open.class.methods.push_mut(method).signature)
        } else if self.cursor.end_statement().is_ok() {
            open.class.fields.push(Field::new(signature, modifiers));
            Member::Field(signature)
        } else {
            return Err(self.cursor.expected("the `(` of a method or the `;` of a field"));
        };
        if !open.declared.insert(member) {
            let name = &self.scene[signature.name];
            return Err(self.cursor.error_at(offset, format_args!("`{name}` is declared twice")));
        }
        Ok(())
    }

    /// Reads a method from its parameters on; `start` has its class, name and result.
    fn method(
        &mut self,
        modifiers: Modifiers,
        start: FieldSignature,
        tables: &mut Tables<'a>,
    ) -> Parsed<Method> {
        let named = self.parameters()?;
        let ty = self.scene.method_type(&self.types, start.ty);
        let signature = MethodSignature { class: start.class, name: start.name, ty };
        let mut method = Method::new(signature, modifiers);
        if self.cursor.eat_word("throws") {
            method.exceptions = self.class_names()?;
        }
        let has_no_code = modifiers.0 & (Modifiers::ABSTRACT | Modifiers::NATIVE).0 != 0;
        if self.cursor.eat("{") {
            method.set_body(BodyParser::new(self, tables, signature).body(named)?);
        } else if !(self.cursor.eat(";") || has_no_code && self.cursor.starts_line()) {
            return Err(self.cursor.expected("`{` or `;`"));
        }
        Ok(method)
    }

    /// Reads the parameters' types into `self.types`, and returns those that have a name.
    fn parameters(&mut self) -> Parsed<Vec<NamedParameter<'a>>> {
        let mut named = Vec::new();
        self.types.clear();
        let mut more = self.cursor.list_starts()?;
        while more {
            let ty = self.ty()?;
            if self.cursor.is_at_name() {
                let (index, line) = (self.types.len() as u32, self.cursor.line());
                let name = self.cursor.name(NameKind::Local, "a name")?;
                if named.len() == 255 {
                    let cause = "a method has at most 255 parameters";
                    return Err(self.cursor.error_at(name.offset, cause));
                }
                named.push(NamedParameter { name, index, ty, line });
            }
            self.types.push(ty);
            more = self.cursor.list_continues()?;
        }
        Ok(named)
    }
}

fn this_binding(scene: &Scene, method: &Method) -> Option<Type> {
    let body = method.body(scene).ok()?;
    body.units().find_map(|unit| match body.stmt(unit) {
        Stmt::Identity(_, Binding::This(ty)) => Some(ty),
        _ => None,
    })
}
