//! Baf as text, with Soot's mnemonics. Constants, types and names are spelled as in Jimple.

use std::fmt::{self, Display};

use flowthrough_core::ir::{
    BinaryOp, Body, BodyBuilder, Comparison, Dialect, Invoke, InvokeKind, MethodSignature, Place,
    Scene, Type, TypeKind,
};
use flowthrough_jimple::Printer;

use super::{BafBody, BafUnit, Cases, Instruction};

impl BafBody {
    /// Shows the instructions, each after its offset, and then the traps: what stands between a
    /// method's braces. Jumps and traps name offsets.
    pub fn display<'a>(&'a self, scene: &'a Scene) -> impl Display {
        fmt::from_fn(move |f| {
            let empty = self.empty_body();
            let writer = Writer { scene, body: self, jimple: Printer::new(scene, &empty) };
            for unit in self.units() {
                writeln!(f, "{:>10}: {};", writer.offset(unit), writer.instruction(unit))?;
            }
            f.write_str(if self.traps().len() == 0 { "" } else { "\n" })?;
            for trap in self.traps() {
                let (class, begin) = (writer.ty(trap.exception.into()), writer.offset(trap.begin));
                let end = trap.end.map_or("end".into(), |end| writer.offset(end).to_string());
                let handler = writer.offset(trap.handler);
                writeln!(f, "        catch {class} from {begin} to {end} with {handler};")?;
            }
            Ok(())
        })
    }

    /// Shows one instruction.
    pub fn display_unit(&self, scene: &Scene, unit: BafUnit) -> impl Display + use<> {
        let empty = self.empty_body();
        Writer { scene, body: self, jimple: Printer::new(scene, &empty) }.instruction(unit)
    }

    /// Jimple's printer wants a body, though Baf has it print nothing that names a local.
    fn empty_body(&self) -> Body {
        BodyBuilder::new(self.signature(), Dialect::Jvm).finish().expect("it has no labels")
    }
}

struct Writer<'a> {
    scene: &'a Scene,
    body: &'a BafBody,
    jimple: Printer<'a>,
}

impl Writer<'_> {
    fn instruction(&self, unit: BafUnit) -> String {
        use Instruction::*;
        let field = |field| self.jimple.value(Place::StaticField(field));
        match self.body.instruction(unit) {
            Nop => "nop".into(),
            Push(constant) => format!("push {}", self.jimple.value(constant)),
            Load(ty, slot) => format!("load.{} {slot}", letter(ty)),
            Store(ty, slot) => format!("store.{} {slot}", letter(ty)),
            Increment(slot, amount) => format!("inc.i {slot} {amount}"),
            Pop(1) => "pop".into(),
            Pop(words) => format!("pop{words}"),
            Dup { words, beneath: 0 } => format!("dup{words}"),
            Dup { words, beneath } => format!("dup{words}_x{beneath}"),
            Swap => "swap".into(),
            Binary(op, ty) => format!("{}.{}", operator(op), letter(ty)),
            Neg(ty) => format!("neg.{}", letter(ty)),
            Convert(from, to) => format!("{}2{}", letter(from), letter(to)),
            CheckCast(ty) => format!("checkcast {}", self.ty(ty)),
            InstanceOf(ty) => format!("instanceof {}", self.ty(ty)),
            New(class) => format!("new {}", self.ty(class.into())),
            NewArray(ty) => format!("newarray {}", self.ty(ty)),
            NewMultiArray(ty, dimensions) => format!("newmultiarray {} {dimensions}", self.ty(ty)),
            ArrayRead(ty) => format!("arrayread.{}", letter(ty)),
            ArrayWrite(ty) => format!("arraywrite.{}", letter(ty)),
            ArrayLength => "arraylength".into(),
            FieldGet(signature) => format!("fieldget {}", field(signature)),
            FieldPut(signature) => format!("fieldput {}", field(signature)),
            StaticGet(signature) => format!("staticget {}", field(signature)),
            StaticPut(signature) => format!("staticput {}", field(signature)),
            Invoke { kind, method, .. } => self.call(kind, method),
            If(Comparison::Eq, Type::OBJECT, to) => format!("ifnull {}", self.offset(to)),
            If(_, Type::OBJECT, to) => format!("ifnonnull {}", self.offset(to)),
            If(test, _, to) => format!("if{} {}", relation(test), self.offset(to)),
            IfCompare(test, ty, to) => {
                format!("ifcmp{}.{} {}", relation(test), letter(ty), self.offset(to))
            }
            Goto(to) => format!("goto {}", self.offset(to)),
            TableSwitch(cases, default) => self.switch("table", cases, default),
            LookupSwitch(cases, default) => self.switch("lookup", cases, default),
            Jsr(to) => format!("jsr {}", self.offset(to)),
            Ret(slot) => format!("ret {slot}"),
            Return(Type::VOID) => "return".into(),
            Return(ty) => format!("return.{}", letter(ty)),
            Throw => "athrow".into(),
            EnterMonitor => "entermonitor".into(),
            ExitMonitor => "exitmonitor".into(),
        }
    }

    fn offset(&self, unit: BafUnit) -> u16 {
        self.body.listing.origins[unit.index()].offset
    }

    fn ty(&self, ty: Type) -> String {
        let mut text = String::new();
        self.jimple.write_type(&mut text, ty);
        text
    }

    fn call(&self, kind: InvokeKind, method: MethodSignature) -> String {
        let keyword = match kind {
            InvokeKind::Static => "static",
            InvokeKind::Virtual => "virtual",
            InvokeKind::Interface => "interface",
            InvokeKind::Special => "special",
            InvokeKind::Dynamic(_) => {
                return self.jimple.value(Invoke::new(kind, method, None, &[])).to_string();
            }
        };
        let prototype = &self.scene[method.ty];
        let (class, result) = (self.ty(method.class.into()), self.ty(prototype.result));
        let mut text = format!("{keyword}invoke <{class}: {result} ");
        self.jimple.write_name(&mut text, method.name);
        let parameters: Vec<_> = prototype.parameters.iter().map(|&ty| self.ty(ty)).collect();
        format!("{text}({})>", parameters.join(","))
    }

    fn switch(&self, kind: &str, cases: Cases, default: BafUnit) -> String {
        let case = |(value, target)| format!("{value}: {}, ", self.offset(target));
        let cases: String = self.body.cases(cases).map(case).collect();
        format!("{kind}switch {{ {cases}default: {} }}", self.offset(default))
    }
}

/// The initial of a primitive type, or `r` for a reference.
fn letter(ty: Type) -> &'static str {
    match ty.kind() {
        TypeKind::Keyword(keyword) => &keyword[..1],
        _ => "r",
    }
}

fn operator(op: BinaryOp) -> String {
    format!("{op:?}").to_lowercase()
}

fn relation(comparison: Comparison) -> String {
    format!("{comparison:?}").to_lowercase()
}
