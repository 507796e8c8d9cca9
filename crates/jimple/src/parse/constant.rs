//! Constants, from numbers to bootstrap calls.

use flowthrough_core::ir::{
    Bootstrap, BootstrapCall, Constant, DynamicConstantData, HandleKind, Member, MethodHandle,
    MethodHandleData, Type,
};

use super::{Parsed, Parser};
use crate::spelling::{DESCRIPTORS, HANDLE_KINDS, MAX_NESTING, NameKind, usual_bootstrap_kind};

impl Parser<'_> {
    /// Whether a number or a string is next.
    #[inline]
    pub(super) fn is_at_literal(&self) -> bool {
        matches!(self.cursor.peek(), b'0'..=b'9' | b'-' | b'+' | b'#' | b'"' | b'.')
    }

    pub(super) fn literal(&mut self) -> Parsed<Constant> {
        if self.cursor.peek() != b'"' {
            return self.number();
        }
        Ok(Constant::String(match self.cursor.plain_string() {
            Some(text) => self.scene.string(text),
            None => self.scene.string_from_utf16(self.cursor.string_units()?),
        }))
    }

    pub(super) fn int(&mut self) -> Parsed<i32> {
        let start = self.cursor;
        match self.is_at_literal().then(|| self.literal()).transpose()? {
            Some(Constant::Int(value)) => Ok(value),
            _ => Err(start.expected("an int")),
        }
    }

    fn number(&mut self) -> Parsed<Constant> {
        let (bytes, offset) = (self.cursor.bytes(), self.cursor.offset());
        let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..] | [_, b'0', b'x' | b'X', ..]);
        let continues = |&at: &usize| match bytes[at] {
            b'-' | b'+' => !is_hex && matches!(bytes[at - 1], b'e' | b'E' | b'#'),
            byte => byte.is_ascii_alphanumeric() || byte == b'.',
        };
        let length = 1 + (1..bytes.len()).take_while(continues).count();
        let text = &self.cursor.rest()[..length];
        self.cursor.advance(length);
        let is_integer = is_hex
            || text.ends_with(['L', 'l'])
            || text.bytes().skip(1).all(|it| it.is_ascii_digit()) && bytes[0] != b'.';
        let number = if is_integer { integer(text, is_hex) } else { floating(text) };
        number.map_err(|cause| self.cursor.error_at(offset, format_args!("`{text}` {cause}")))
    }

    /// Reads the rest of the constant that starts with this keyword, if one does.
    #[inline]
    pub(super) fn constant_from(&mut self, keyword: &str) -> Parsed<Option<Constant>> {
        Ok(Some(match keyword {
            "null" => Constant::Null,
            "false" => Constant::Int(0),
            "true" => Constant::Int(1),
            "class" => Constant::Class(self.class_constant()?),
            "methodtype" => self.method_type_constant()?,
            "methodhandle" => Constant::MethodHandle(self.method_handle()?),
            "dynamicconstant" => self.dynamic_constant()?,
            _ => return Ok(None),
        }))
    }

    fn constant(&mut self) -> Parsed<Constant> {
        if self.is_at_literal() {
            return self.literal();
        }
        let start = self.cursor;
        let name = self.cursor.name(NameKind::Local, "a constant")?;
        self.constant_from(name.keyword())?.ok_or_else(|| start.expected("a constant"))
    }

    /// Reads a descriptor, or a class's name as older versions of Soot write it.
    fn class_constant(&mut self) -> Parsed<Type> {
        let start = self.cursor;
        let descriptor =
            self.cursor.name_in_string("a descriptor such as \"Ljava/lang/String;\"")?;
        let base = descriptor.trim_start_matches('[');
        let dimensions = descriptor.len() - base.len();
        let class = match base.strip_prefix('L').and_then(|it| it.strip_suffix(';')) {
            None if dimensions == 0 && !base.is_empty() && !base.contains(';') => Some(base),
            class => class,
        };
        let primitive = DESCRIPTORS.iter().find(|(letter, _)| *letter == base).map(|&(_, ty)| ty);
        primitive
            .or_else(|| Some(self.scene.class_type(&class?.replace('/', "."))))
            .and_then(|base| (0..dimensions).try_fold(base, |ty, _| ty.array()))
            .ok_or_else(|| start.error_at(start.offset(), "this is not the descriptor of a type"))
    }

    fn method_type_constant(&mut self) -> Parsed<Constant> {
        self.cursor.expect(":")?;
        let result = self.ty()?;
        if self.cursor.is_at_name() {
            self.cursor.name(NameKind::Member, "a name")?;
        }
        self.method_type(result).map(Constant::MethodType)
    }

    fn method_handle(&mut self) -> Parsed<MethodHandle> {
        self.cursor.expect(":")?;
        let offset = self.cursor.offset();
        let spelled = self.cursor.name_in_string("a kind such as \"REF_INVOKE_STATIC\"")?;
        let Some(&(_, kind)) = HANDLE_KINDS.iter().find(|(known, _)| *known == spelled) else {
            let known = HANDLE_KINDS.map(|(known, _)| known).join(", ");
            return Err(self.cursor.error_at(offset, format_args!("expected one of {known}")));
        };
        let member = self.signature()?;
        if matches!(member, Member::Field(_)) != (kind as u8 <= HandleKind::PutStatic as u8) {
            let cause = format!("a {spelled} handle cannot name this kind of member");
            return Err(self.cursor.error_at(offset, cause));
        }
        let on_interface = kind == HandleKind::InvokeInterface;
        Ok(self.scene.method_handle(MethodHandleData { kind, member, on_interface }))
    }

    fn dynamic_constant(&mut self) -> Parsed<Constant> {
        if self.nesting == MAX_NESTING {
            let cause = format!("dynamic constants nest more than {MAX_NESTING} deep");
            return Err(self.cursor.error_at(self.cursor.offset(), cause));
        }
        let name = self.scene.symbol(&self.cursor.name_in_string("a name in double quotes")?);
        self.cursor.expect("<")?;
        let ty = self.ty()?;
        self.cursor.expect(">")?;
        self.nesting += 1;
        let bootstrap = self.bootstrap()?;
        self.nesting -= 1;
        Ok(Constant::Dynamic(self.scene.dynamic_constant(DynamicConstantData {
            name,
            ty,
            bootstrap,
        })))
    }

    /// Reads a bootstrap method and its arguments.
    pub(super) fn bootstrap(&mut self) -> Parsed<Bootstrap> {
        let method = if self.cursor.eat_word("methodhandle") {
            self.method_handle()?
        } else {
            let method = self.method_signature()?;
            let (kind, member) = (usual_bootstrap_kind(method), Member::Method(method));
            self.scene.method_handle(MethodHandleData { kind, member, on_interface: false })
        };
        let mut arguments = Vec::new();
        let mut more = self.cursor.list_starts()?;
        while more {
            arguments.push(self.constant()?);
            more = self.cursor.list_continues()?;
        }
        Ok(self.scene.bootstrap(BootstrapCall { method, arguments: arguments.into() }))
    }
}

const NOT_A_NUMBER: &str = "is not a number";

/// As in Java, a hexadecimal number may set the sign bit, and a leading 0 makes it octal.
fn integer(text: &str, is_hex: bool) -> Result<Constant, &'static str> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let digits = unsigned.strip_suffix(['L', 'l']).unwrap_or(unsigned);
    let is_long = digits.len() < unsigned.len();
    let (digits, radix) = match digits.as_bytes() {
        [b'0', _, ..] if is_hex => (&digits[2..], 16),
        [b'0', _, ..] => (digits, 8),
        _ => (digits, 10),
    };
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(NOT_A_NUMBER);
    }
    let is_negative = text.starts_with('-');
    let unsigned_limit = if is_long { u64::MAX } else { u32::MAX.into() };
    let limit = if is_hex { unsigned_limit } else { unsigned_limit / 2 + u64::from(is_negative) };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|&it| it <= limit);
    match magnitude.map(|it| if is_negative { it.wrapping_neg() } else { it }) {
        Some(bits) if is_long => Ok(Constant::Long(bits as i64)),
        Some(bits) => Ok(Constant::Int(bits as i32)),
        None if is_long => Err("does not fit in a long"),
        None => Err("does not fit in an int; a long ends in L"),
    }
}

fn floating(text: &str) -> Result<Constant, &'static str> {
    let digits = text.strip_suffix(['F', 'f', 'D', 'd']).unwrap_or(text);
    let special = digits.strip_prefix('#');
    let is_well_formed = match special {
        Some(word) => matches!(word, "NaN" | "Infinity" | "-Infinity"),
        None => digits.ends_with(|it: char| it.is_ascii_digit() || it == '.'),
    };
    let digits = special.unwrap_or(digits);
    let parsed = if text.ends_with(['F', 'f']) {
        digits.parse().map(|it: f32| (Constant::Float(it.into()), it.is_finite()))
    } else {
        digits.parse().map(|it: f64| (Constant::Double(it.into()), it.is_finite()))
    };
    match parsed.ok().filter(|_| is_well_formed) {
        Some((constant, is_finite)) if is_finite || special.is_some() => Ok(constant),
        Some(_) => Err("is too large for its type"),
        None => Err(NOT_A_NUMBER),
    }
}
