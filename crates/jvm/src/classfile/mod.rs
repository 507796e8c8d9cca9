//! Reads class files (JVMS 4), of any version.
//!
//! Loading a class finds the entries of its constant pool and reads its declarations. Code, and
//! the constants that only code uses, stay bytes until a body is asked for.

mod annotations;
mod bootstrap;
mod bytes;
mod code;
mod mentions;
mod names;
mod outline;
mod pool;
mod reader;

use std::sync::{Arc, OnceLock};

use flowthrough_core::ir::{
    Body, BodyError, BodySource, Class, ClassKind, ClassName, Field, FieldSignature, Mention,
    Method, MethodSignature, Modifiers, Scene, Spot, Symbol,
};

pub(crate) use self::annotations::{MAX_ANNOTATION_NESTING, skip_annotation};
use self::bootstrap::BootstrapEntry;
pub(crate) use self::bytes::ClassBytes;
pub(crate) use self::code::Code;
pub(crate) use self::outline::{Attribute, Attributes, Declaration, Outline, has_file};
use self::pool::{Entry, RawPool};
pub(crate) use self::pool::{Pool, tag};
pub(crate) use self::reader::{Malformed, Reader, Result};
use crate::lift::Workspaces;

/// Where the major version lies in a class file.
const MAJOR_VERSION: usize = 6;

/// What is kept of a loaded class's file, for the parts that are read on demand.
pub(crate) struct ClassFile {
    bytes: ClassBytes,
    entries: Box<[Entry]>,
    /// Set last, as the attribute follows the methods that share this file.
    bootstraps: OnceLock<Vec<BootstrapEntry>>,
    workspaces: Arc<Workspaces>,
}

impl ClassFile {
    /// The constant pool; `scene` is the one that loaded the class.
    pub(crate) fn pool<'a>(&'a self, scene: &'a Scene) -> Pool<'a> {
        let raw = RawPool { file: &self.bytes, entries: &self.entries };
        Pool { scene, raw, bootstraps: self.bootstraps.get().map_or(&[], Vec::as_slice) }
    }
}

/// A method's key is the position of its table of attributes.
impl BodySource for ClassFile {
    fn build_body(
        &self,
        scene: &Scene,
        method: &Method,
        key: u32,
    ) -> std::result::Result<Body, BodyError> {
        let pool = self.pool(scene);
        let lift = || self.workspaces.lift(&pool, method, &Code::read(&pool, key)?);
        lift().map_err(|fault| fault.in_method(scene, method.signature))
    }

    fn code_size(&self, scene: &Scene, key: u32) -> Option<usize> {
        Some(Code::read(&self.pool(scene), key).ok()?.bytecode.len())
    }

    /// Damaged code is left to the lifter, which says what is wrong with it.
    fn scan_mentions(&self, scene: &Scene, key: u32, into: &mut Vec<(Spot, Mention)>) -> bool {
        let pool = self.pool(scene);
        Code::read(&pool, key).and_then(|code| mentions::scan(&pool, code.bytecode, into)).is_ok()
    }
}

/// The name, with dots, of the class that a file declares.
pub(crate) fn class_name(bytes: &[u8]) -> Result<String> {
    let (entries, mut reader) = pool::scan(bytes)?;
    let _modifiers = reader.u16()?;
    pool::class_text(bytes, &entries, reader.u16()?)
}

/// The class that a file declares. Its methods build their bodies on demand.
pub(crate) fn read_class(
    scene: &Scene,
    bytes: ClassBytes,
    kind: ClassKind,
    workspaces: Arc<Workspaces>,
) -> Result<Class> {
    let (entries, reader) = pool::scan(&bytes)?;
    let position = reader.position();
    let file = Arc::new(ClassFile { bytes, entries, bootstraps: OnceLock::new(), workspaces });
    let pool = file.pool(scene);
    let mut reader = Reader::new(pool.raw.file, position);

    let modifiers = Modifiers(reader.u16()?);
    let name = pool.class(reader.u16()?)?;
    let mut class = Class::new(name);
    class.kind = kind;
    class.set_metadata_source(file.clone());
    class.modifiers = modifiers;
    let version = Reader::new(pool.raw.file, MAJOR_VERSION).u16()?;
    class.version = Some(version);
    class.superclass = match reader.u16()? {
        0 if name == ClassName::OBJECT || modifiers.contains(Modifiers::MODULE) => None,
        index => Some(pool.class(index)?),
    };
    class.interfaces = reader.list(|reader| pool.class(reader.u16()?))?;
    class.fields = reader.list(|reader| read_field(&pool, name, reader))?;
    class.methods = reader.list(|reader| read_method(&file, &pool, name, reader))?;
    pool.raw.attributes(&mut reader, |name, mut content| {
        match name {
            b"SourceFile" => class.source_file = Some(pool.raw.text(content.u16()?)?.into()),
            // The JVM ignores these in a file that is older than they are.
            b"NestHost" if version >= 55 => class.nest_host = Some(pool.class(content.u16()?)?),
            b"NestMembers" if version >= 55 => {
                class.nest_members = content.list(|it| pool.class(it.u16()?))?
            }
            b"PermittedSubclasses" if version >= 61 => {
                class.permitted_subclasses = Some(content.list(|it| pool.class(it.u16()?))?.into());
            }
            b"BootstrapMethods" => _ = file.bootstraps.set(bootstrap::scan(content)?),
            _ => {}
        }
        Ok(())
    })?;
    Ok(class)
}

fn read_field<'a>(pool: &Pool<'a>, class: ClassName, reader: &mut Reader<'a>) -> Result<Field> {
    let modifiers = Modifiers(reader.u16()?);
    let (name, ty) = (pool.symbol(reader.u16()?)?, pool.field_type(reader.u16()?)?);
    let mut field = Field::new(FieldSignature { class, name, ty }, modifiers);
    pool.raw.attributes(reader, |name, mut content| {
        if name == b"ConstantValue" {
            // The JVM ignores this attribute of an instance field, even if it is damaged.
            match content.u16().and_then(|index| pool.constant(index)) {
                Err(error) if modifiers.contains(Modifiers::STATIC) => return Err(error),
                value => field.constant_value = value.ok(),
            }
        }
        Ok(())
    })?;
    Ok(field)
}

fn read_method<'a>(
    file: &Arc<ClassFile>,
    pool: &Pool<'a>,
    class: ClassName,
    reader: &mut Reader<'a>,
) -> Result<Method> {
    let modifiers = Modifiers(reader.u16()?);
    let (name, ty) = (pool.symbol(reader.u16()?)?, pool.method_type(reader.u16()?)?);
    // Before Java 7, a class initialiser is static whatever its flags say.
    let modifiers = if name == Symbol::CLINIT { modifiers | Modifiers::STATIC } else { modifiers };
    let mut method = Method::new(MethodSignature { class, name, ty }, modifiers);
    let key = reader.position() as u32;
    pool.raw.attributes(reader, |name, mut content| {
        match name {
            b"Code" => method.set_body_source(file.clone(), key),
            b"Exceptions" => method.exceptions = content.list(|it| pool.class(it.u16()?))?,
            _ => {}
        }
        Ok(())
    })?;
    Ok(method)
}
