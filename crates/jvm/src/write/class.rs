//! A class file (JVMS 4.1), from the model and from the file that the class was loaded from.

use flowthrough_core::ir::{
    Class, ClassName, Constant, Field, Member, Method, Modifiers, Scene, Symbol, Type,
};
use smallvec::SmallVec;

use super::annotations::{self, is_metadata};
use super::assemble::needs_ldc;
use super::attributes::AttributeTable;
use super::code::{self, CodeWriter};
use super::members::{Members, check_name, is_unimplemented};
use super::nests::Nest;
use super::notice::{Notice, Obstacle, Result, WriteError};
use super::output::Output;
use super::pool::PoolWriter;
use super::version::{self, Feature};
use crate::baf::{Instruction, kind_of};
use crate::classfile::{Attributes, Code, Declaration, Outline};
use crate::lower::Lowered;

/// A class whose bodies have been lowered.
pub(super) struct Input<'a> {
    pub(super) scene: &'a Scene,
    pub(super) class: &'a Class,
    pub(super) file: Option<&'a Outline<'a>>,
    pub(super) members: &'a Members<'a>,
    pub(super) nest: &'a Nest,
    /// For each method, unless it has no code.
    pub(super) bodies: &'a [Option<Result<Lowered>>],
}

/// Writes a class in one version of the format.
pub(super) struct Layout<'a> {
    pub(super) input: &'a Input<'a>,
    pub(super) version: u16,
    pub(super) pool: PoolWriter<'a>,
    pub(super) code: &'a mut CodeWriter,
    pub(super) notices: Vec<Notice>,
}

impl Layout<'_> {
    /// The class file. `out` is space for all that follows the constant pool.
    pub(super) fn write(&mut self, out: &mut Vec<u8>) -> std::result::Result<Vec<u8>, WriteError> {
        let Input { scene, class, file, members, bodies, .. } = *self.input;
        let in_class = |obstacle: Obstacle| obstacle.into_error(&scene[class.name]);
        out.clear();
        self.write_header(out).map_err(in_class)?;
        if file.is_none() {
            self.give_constants_low_indexes();
        }
        out.u16(self.pool.count(class.fields.len(), "fields"));
        let method_count = self.pool.count(class.methods.len(), "methods");
        self.pool.check().map_err(in_class)?;
        for (field, &original) in class.fields.iter().zip(&members.fields) {
            let outcome = self.write_field(field, original, out);
            outcome.map_err(|it| it.into_error(scene.display(field.signature)))?;
        }
        out.u16(method_count);
        for ((method, &original), body) in class.methods.iter().zip(&members.methods).zip(bodies) {
            let outcome = self.write_method(method, original, body.as_ref(), out);
            outcome.map_err(|it| it.into_error(scene.display(method.signature)))?;
        }
        self.write_class_attributes(out).map_err(in_class)?;

        let (count, constants) = self.pool.constants();
        let minor_version =
            file.filter(|it| it.major_version == self.version).map(|it| it.minor_version);
        let mut bytes = Vec::with_capacity(10 + constants.len() + out.len());
        bytes.u32(0xcafe_babe);
        bytes.row([minor_version.unwrap_or(0), self.version, count as u16]);
        bytes.extend_from_slice(constants);
        bytes.extend_from_slice(out);
        Ok(bytes)
    }

    fn write_header(&mut self, out: &mut Vec<u8>) -> Result<()> {
        let Input { scene, class, file, .. } = *self.input;
        if file.is_none_or(|it| it.name != class.name) {
            scene[class.name].split('.').try_for_each(check_name)?;
        }
        let is_root =
            class.name == ClassName::OBJECT || class.modifiers.contains(Modifiers::MODULE);
        let superclass = class.superclass.or((!is_root).then_some(ClassName::OBJECT));
        let modifiers = self.class_modifiers();
        let pool = &mut self.pool;
        out.row([modifiers, pool.class(class.name), superclass.map_or(0, |it| pool.class(it))]);
        out.u16(pool.count(class.interfaces.len(), "interfaces"));
        class.interfaces.iter().for_each(|&it| out.u16(pool.class(it)));
        pool.check()
    }

    /// Text and old files leave out flags that the JVM wants, and have some that it refuses.
    fn class_modifiers(&self) -> u16 {
        let Input { class, file, .. } = *self.input;
        let flags = class.modifiers.0;
        if file.is_some_and(|it| it.major_version == self.version) {
            return flags;
        }
        let flags = flags & !(Modifiers::PRIVATE | Modifiers::PROTECTED | Modifiers::STATIC).0;
        match class.is_interface() {
            true => flags & !Modifiers::SUPER.0 | Modifiers::ABSTRACT.0,
            false => flags | Modifiers::SUPER.0,
        }
    }

    /// Enters what `ldc` loads first, as that is a byte shorter with the first 256 entries.
    fn give_constants_low_indexes(&mut self) {
        let bodies = self.input.bodies.iter().flatten().flatten();
        for instruction in bodies.flat_map(|it| &it.listing.instructions) {
            if self.pool.constants().0 >= 256 {
                break;
            }
            if let Instruction::Push(constant) = *instruction
                && needs_ldc(self.input.scene, constant)
            {
                let checkpoint = self.pool.checkpoint();
                self.pool.constant(constant);
                // The method that has it will be blamed.
                if self.pool.check().is_err() {
                    self.pool.roll_back(checkpoint);
                }
            }
        }
    }

    fn write_field(
        &mut self,
        field: &Field,
        original: Option<&Declaration>,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let (pool, signature) = (&mut self.pool, field.signature);
        out.row([
            field.modifiers.0,
            pool.symbol(signature.name),
            pool.field_descriptor(signature.ty),
        ]);
        let table = &mut AttributeTable::begin(out);
        if let Some(value) = field.constant_value {
            let fits = match value {
                Constant::String(_) => signature.ty == Type::STRING,
                Constant::Dynamic(_) => false,
                _ => {
                    signature.ty.is_primitive()
                        && value.ty(self.input.scene) == kind_of(signature.ty)
                }
            };
            if !fits && field.modifiers.contains(Modifiers::STATIC) {
                return Err(Obstacle::invalid("its constant value is not of its type"));
            }
            table.add(pool, "ConstantValue", |pool, out| out.u16(pool.constant(value)));
        }
        let attributes = original.map(|it| it.attributes);
        self.write_other_attributes(
            Some(Member::Field(signature)),
            attributes,
            &[b"ConstantValue"],
            table,
        )
    }

    fn write_method(
        &mut self,
        method: &Method,
        original: Option<&Declaration>,
        body: Option<&Result<Lowered>>,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let (pool, signature) = (&mut self.pool, method.signature);
        let is_static = method.is_static();
        if self.input.class.is_interface()
            && signature.name != Symbol::CLINIT
            && (is_static || !is_unimplemented(method))
        {
            pool.require(Feature::InterfaceCode);
        }
        out.row([
            method.modifiers.0,
            pool.symbol(signature.name),
            pool.method_descriptor(signature.ty),
        ]);
        let table = &mut AttributeTable::begin(out);
        if let Some(body) = body {
            pool.check()?;
            self.write_code(method, original, body, table)?;
        }
        let exceptions: Vec<_> =
            method.exceptions.iter().map(|&it| [self.pool.class(it)]).collect();
        table.add_rows(&mut self.pool, "Exceptions", &exceptions);
        let attributes = original.map(|it| it.attributes);
        self.write_other_attributes(
            Some(Member::Method(signature)),
            attributes,
            &[b"Code", b"Exceptions"],
            table,
        )
    }

    /// Adds the new code, or else the original with a notice.
    fn write_code(
        &mut self,
        method: &Method,
        original: Option<&Declaration>,
        body: &Result<Lowered>,
        table: &mut AttributeTable,
    ) -> Result<()> {
        let Input { scene, class, file, .. } = *self.input;
        let code = file.zip(original).and_then(|(file, original)| {
            Some((&file.pool, Code::read(&file.pool, original.attributes.position()).ok()?))
        });
        let checkpoint = self.pool.checkpoint();
        let outcome = body.as_ref().map_err(Obstacle::clone).and_then(|lowered| {
            let original = code.as_ref().map(|(pool, code)| (*pool, code));
            let has_frames = self.version >= version::FRAMES;
            let input = code::Input { scene, class, method, lowered, original, has_frames };
            let bytes = self.code.write(&input, &mut self.pool)?;
            table.copy_bytes(&mut self.pool, bytes);
            Ok(())
        });
        let notice = |it: Obstacle| it.into_notice(scene.display(method.signature));
        let Err(obstacle) = outcome else {
            self.notices.extend(self.code.losses.drain(..).map(notice));
            return Ok(());
        };
        self.pool.roll_back(checkpoint);
        let Some(((file, original), attribute)) =
            file.zip(original).zip(original.and_then(|it| it.attributes.find(b"Code")))
        else {
            return Err(obstacle);
        };
        if let Some(change) = self.change_since(file, method, original) {
            return Err(
                obstacle.and(format_args!(", and its original code cannot be kept, as {change}"))
            );
        }
        table.copy(&mut self.pool, attribute);
        self.notices.push(notice(obstacle));
        Ok(())
    }

    /// A change to the class or method that the method's original code would not verify after.
    fn change_since(
        &self,
        file: &Outline,
        method: &Method,
        original: &Declaration,
    ) -> Option<&'static str> {
        let class = self.input.class;
        let was_static = original.modifiers.contains(Modifiers::STATIC)
            || method.signature.name == Symbol::CLINIT;
        if (file.name, file.superclass) != (class.name, class.superclass) {
            Some("the class has another name or superclass")
        } else if was_static != method.is_static() {
            Some("`static` has been added or removed")
        } else if file.major_version <= version::FRAMES && self.version > version::FRAMES {
            Some("the class now has a version that demands frames")
        } else {
            None
        }
    }

    fn write_class_attributes(&mut self, out: &mut Vec<u8>) -> Result<()> {
        let Input { class, file, .. } = *self.input;
        let table = &mut AttributeTable::begin(out);
        if let Some(path) = class.source_file.as_deref() {
            // A class from text has the path of that text.
            let name = path.rsplit(['/', '\\']).next().filter(|_| file.is_none()).unwrap_or(path);
            table.add(&mut self.pool, "SourceFile", |pool, out| out.u16(pool.text(name)));
        }
        if self.pool.has_bootstraps() {
            table.add(&mut self.pool, "BootstrapMethods", PoolWriter::write_bootstraps);
        }
        let attributes = file.map(|it| it.attributes);
        let mut written = SmallVec::<[&[u8]; 5]>::from_slice(&[b"SourceFile", b"BootstrapMethods"]);
        self.write_relatives(table, &mut written);
        self.write_other_attributes(None, attributes, &written, table)
    }

    /// Adds the nest and the permitted subclasses. The model has none from a file that is older
    /// than these attributes, and there they count as unknown ones.
    fn write_relatives(
        &mut self,
        table: &mut AttributeTable,
        written: &mut impl Extend<&'static [u8]>,
    ) {
        let Input { class, nest, .. } = *self.input;
        let attributes = [
            ("NestHost", Feature::Nests, nest.host.as_ref().map(std::slice::from_ref)),
            ("NestMembers", Feature::Nests, Some(&nest.members[..]).filter(|it| !it.is_empty())),
            ("PermittedSubclasses", Feature::SealedClasses, class.permitted_subclasses.as_deref()),
        ];
        for (name, feature, classes) in attributes {
            if let Some(classes) = classes {
                self.pool.require(feature);
                table.add(&mut self.pool, name, |pool, out| {
                    if name != "NestHost" {
                        out.u16(pool.count(classes.len(), "related classes"));
                    }
                    classes.iter().for_each(|&it| out.u16(pool.class(it)));
                });
            }
            written.extend((self.version >= feature.version()).then_some(name.as_bytes()));
        }
    }

    /// Adds the metadata of a member or of the class, and the attributes of the input but those
    /// that are `written`. Metadata is copied too, unless it has been set.
    fn write_other_attributes(
        &mut self,
        member: Option<Member>,
        original: Option<Attributes>,
        written: &[&[u8]],
        table: &mut AttributeTable,
    ) -> Result<()> {
        let Input { scene, class, .. } = *self.input;
        let is_from_model = original.is_none() || class.is_metadata_set(member);
        if is_from_model {
            let metadata =
                class.metadata_of(scene, member).map_err(|it| Obstacle::invalid(it.cause))?;
            annotations::write(scene, metadata, &mut self.pool, table);
        }
        for attribute in original.into_iter().flat_map(Attributes::iter) {
            if !(written.contains(&attribute.name) || is_from_model && is_metadata(attribute.name))
            {
                table.copy(&mut self.pool, attribute);
            }
        }
        self.pool.check()
    }
}
