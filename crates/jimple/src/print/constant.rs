//! Constants, from numbers to bootstrap calls.

use std::fmt::LowerExp;

use flowthrough_core::ir::{Bootstrap, Constant, Member, MethodHandle, Scene, Type};

use super::names::{write_field, write_method, write_prototype, write_quoted, write_type};
use super::{append, separated};
use crate::spelling::{DESCRIPTORS, HANDLE_KINDS, MAX_NESTING, usual_bootstrap_kind};

/// Dynamic constants can share their arguments, so the text of one can be exponentially longer
/// than its class file. Past this many within one, their arguments are written as `...`.
const MAX_DYNAMIC_CONSTANTS: usize = 10_000;

pub(super) struct ConstantPrinter<'a> {
    scene: &'a Scene,
    nesting: usize,
    dynamic_constants: usize,
}

impl<'a> ConstantPrinter<'a> {
    pub(super) fn new(scene: &'a Scene) -> Self {
        Self { scene, nesting: 0, dynamic_constants: 0 }
    }

    pub(super) fn write(&mut self, out: &mut String, constant: Constant) {
        let scene = self.scene;
        match constant {
            Constant::Int(number) => append(out, number),
            Constant::Long(number) => append(out, format_args!("{number}L")),
            Constant::Float(number) => {
                write_floating(out, number.get());
                out.push('F');
            }
            Constant::Double(number) => write_floating(out, number.get()),
            Constant::Null => out.push_str("null"),
            Constant::String(string) => write_quoted(out, '"', scene[string].utf16()),
            Constant::Class(ty) => {
                out.push_str("class ");
                write_quoted(out, '"', descriptor(scene, ty).encode_utf16());
            }
            Constant::MethodType(ty) => {
                out.push_str("methodtype: ");
                write_prototype(out, scene, ty, ",", |out| out.push_str("__METHODTYPE__"));
            }
            Constant::MethodHandle(handle) => self.write_handle(out, handle),
            Constant::Dynamic(constant) => {
                let constant = scene[constant];
                out.push_str("dynamicconstant ");
                write_quoted(out, '"', scene[constant.name].encode_utf16());
                out.push_str(" <");
                write_type(out, scene, constant.ty);
                out.push_str("> ");
                self.nesting += 1;
                self.dynamic_constants += 1;
                self.write_bootstrap(out, constant.bootstrap);
                self.nesting -= 1;
            }
        }
    }

    fn write_handle(&self, out: &mut String, handle: MethodHandle) {
        let handle = self.scene[handle];
        out.extend(["methodhandle: \"", HANDLE_KINDS[handle.kind as usize - 1].0, "\" "]);
        match handle.member {
            Member::Field(field) => write_field(out, self.scene, field),
            Member::Method(method) => write_method(out, self.scene, method),
        }
    }

    pub(super) fn write_bootstrap(&mut self, out: &mut String, bootstrap: Bootstrap) {
        let call = &self.scene[bootstrap];
        let handle = self.scene[call.method];
        match handle.member {
            Member::Method(method) if handle.kind == usual_bootstrap_kind(method) => {
                write_method(out, self.scene, method);
            }
            _ => self.write_handle(out, call.method),
        }
        out.push('(');
        if self.nesting > MAX_NESTING || self.dynamic_constants > MAX_DYNAMIC_CONSTANTS {
            out.push_str("...");
        } else {
            separated(out, ", ", &call.arguments, |out, &argument| self.write(out, argument));
        }
        out.push(')');
    }
}

fn descriptor(scene: &Scene, ty: Type) -> String {
    let brackets = "[".repeat(ty.dimensions().into());
    match DESCRIPTORS.iter().find(|(_, primitive)| *primitive == ty.base()) {
        Some((letter, _)) => brackets + letter,
        None => format!("{brackets}L{};", scene.display(ty.base())).replace('.', "/"),
    }
}

/// Appends a number as Java's `toString` does: the fewest digits that tell it from its neighbours
/// but at least two, and an exponent outside 0.001 to 10 million.
fn write_floating<F: Copy + LowerExp + Into<f64>>(out: &mut String, number: F) {
    let wide: f64 = number.into();
    if wide.is_nan() {
        return out.push_str("#NaN");
    }
    if wide.is_infinite() {
        return out.push_str(if wide < 0.0 { "#-Infinity" } else { "#Infinity" });
    }
    let shortest = format!("{number:e}");
    let text = if shortest.contains('.') { shortest } else { format!("{number:.1e}") };
    let (mantissa, exponent) = text.split_once('e').expect("this format has an exponent");
    let exponent: i32 = exponent.parse().expect("an exponent is an integer");
    if !(-3..7).contains(&exponent) {
        return append(out, format_args!("{mantissa}E{exponent}"));
    }
    let digits: String = mantissa.matches(|it: char| it.is_ascii_digit()).collect();
    let zeros = "0".repeat(exponent.min(0).unsigned_abs() as usize);
    let digits = format!("{zeros}{digits}0000000");
    let (whole, fraction) = digits.split_at(exponent.max(0) as usize + 1);
    let sign = if wide.is_sign_negative() { "-" } else { "" };
    append(out, format_args!("{sign}{whole}.{:0<1}", fraction.trim_end_matches('0')));
}
