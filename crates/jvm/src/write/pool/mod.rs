//! The constant pool (JVMS 4.4) and the bootstrap methods of the class that is being written.
//!
//! The input's entries keep their indexes and new ones follow, so whatever is copied from the input
//! stays valid. Asking for an index never fails: the first obstacle is kept for
//! [`PoolWriter::check`], and the indexes that were given since then mean nothing.

mod table;
mod text;

use std::fmt::Display;

use flowthrough_core::ir::{
    Bootstrap, Class, Constant, FieldSignature, HandleKind, InvokeKind, Member, MethodHandle,
    MethodSignature, MethodType, Modifiers, Scene, Symbol, Type,
};
use foldhash::HashMap;

use self::table::Table;
pub(super) use self::text::is_unqualified;
use super::notice::{Obstacle, Result};
use super::output::Output;
use super::version::Feature;
use crate::classfile::{Outline, tag};

/// The largest count, length or number that 16 bits hold.
const LIMIT: usize = u16::MAX as usize;
/// How deep dynamic constants may nest. It is above what the readers allow.
const MAX_NESTING: usize = 200;

/// What has an index, in terms of the scene.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Name(Symbol),
    Descriptor(Type),
    MethodDescriptor(MethodType),
    Constant(Constant),
    Field(FieldSignature),
    Call(InvokeKind, MethodSignature, bool),
    Bootstrap(Bootstrap),
}

/// The tables of a [`PoolWriter`], which serve one class after another.
#[derive(Default)]
pub(super) struct PoolTables {
    constants: Table,
    bootstraps: Table,
    known: HashMap<Key, u16>,
}

pub(super) struct PoolWriter<'a> {
    scene: &'a Scene,
    class: &'a Class,
    tables: &'a mut PoolTables,
    nesting: usize,
    obstacle: Option<Obstacle>,
    /// The latest feature that has been used.
    newest: Option<Feature>,
}

/// A state that a [`PoolWriter`] can go back to.
pub(super) struct Checkpoint {
    constants: usize,
    bootstraps: usize,
    newest: Option<Feature>,
}

impl<'a> PoolWriter<'a> {
    pub(super) fn new(
        scene: &'a Scene,
        class: &'a Class,
        file: Option<&Outline>,
        tables: &'a mut PoolTables,
    ) -> Result<Self> {
        tables.known.clear();
        tables.known.shrink_to(1024);
        tables.constants.reset(&[], [0]);
        tables.bootstraps.reset(&[], []);
        if let Some(file) = file {
            let (bytes, starts) = file.constants();
            let mut ends: Vec<_> = (starts.rev())
                .scan(bytes.len(), |next, start| {
                    Some(std::mem::replace(next, start.unwrap_or(*next)) as u32)
                })
                .collect();
            ends.push(0);
            tables.constants.reset(bytes, ends.into_iter().rev());
            if let Some(attribute) = file.attributes.find(b"BootstrapMethods") {
                let mut reader = attribute.content;
                let start = reader.position() + 2;
                let ends = reader.list(|reader| {
                    let (_method, _arguments) = (reader.u16()?, reader.table::<1>()?);
                    Ok((reader.position() - start) as u32)
                })?;
                let bytes = &attribute.content.rest()[2..][..reader.position() - start];
                tables.bootstraps.reset(bytes, ends);
            }
        }
        Ok(Self { scene, class, tables, nesting: 0, obstacle: None, newest: None })
    }

    /// The first obstacle since the last check.
    pub(super) fn check(&mut self) -> Result<()> {
        self.obstacle.take().map_or(Ok(()), Err)
    }

    #[cold]
    pub(super) fn fail(&mut self, obstacle: Obstacle) -> u16 {
        self.obstacle.get_or_insert(obstacle);
        0
    }

    /// The number of some things, which must fit 16 bits.
    #[inline]
    pub(super) fn count(&mut self, count: usize, things: impl Display) -> u16 {
        u16::try_from(count).unwrap_or_else(|_| {
            self.fail(Obstacle::too_large(format!(
                "{count} {things} are over the limit of {LIMIT}"
            )))
        })
    }

    /// Notes that the class needs a version that has this feature.
    pub(super) fn require(&mut self, feature: Feature) {
        self.newest = self.newest.max(Some(feature));
    }

    pub(super) fn newest_feature(&self) -> Option<Feature> {
        self.newest
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        let (constants, bootstraps) = (self.tables.constants.len(), self.tables.bootstraps.len());
        Checkpoint { constants, bootstraps, newest: self.newest }
    }

    pub(super) fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.tables.constants.truncate(checkpoint.constants);
        self.tables.bootstraps.truncate(checkpoint.bootstraps);
        self.tables.known = HashMap::default();
        (self.obstacle, self.newest) = (None, checkpoint.newest);
    }

    /// The index of the next new entry, and the bytes of those before it.
    pub(super) fn constants(&self) -> (usize, &[u8]) {
        (self.tables.constants.len(), self.tables.constants.bytes())
    }

    pub(super) fn has_bootstraps(&self) -> bool {
        self.tables.bootstraps.len() > 0
    }

    /// Appends the content of the `BootstrapMethods` attribute.
    pub(super) fn write_bootstraps(&mut self, out: &mut Vec<u8>) {
        out.u16(self.count(self.tables.bootstraps.len(), "bootstrap methods"));
        out.extend_from_slice(self.tables.bootstraps.bytes());
    }
}

/// Entries by their bytes.
impl PoolWriter<'_> {
    #[inline]
    fn entry(&mut self, tag: u8, write: impl FnOnce(&mut Vec<u8>)) -> u16 {
        let constants = &mut self.tables.constants;
        let next = constants.len();
        let index = constants.intern(|out| {
            out.push(tag);
            write(out);
        });
        if index == next && matches!(tag, tag::LONG | tag::DOUBLE) {
            constants.skip();
        }
        if constants.len() > LIMIT {
            return self.fail(Obstacle::too_large("the constant pool is full"));
        }
        index as u16
    }

    #[inline]
    fn reference<const N: usize>(&mut self, tag: u8, indexes: [u16; N]) -> u16 {
        self.entry(tag, |out| out.row(indexes))
    }

    /// A `Utf8` entry with what `write` appends, or the type that it cannot spell.
    #[inline]
    fn spelled(
        &mut self,
        write: impl FnOnce(&mut Vec<u8>) -> std::result::Result<(), Type>,
    ) -> u16 {
        let (mut outcome, mut length) = (Ok(()), 0);
        let index = self.entry(tag::UTF8, |out| {
            out.u16(0);
            let start = out.len();
            outcome = write(out);
            length = out.len() - start;
            out.set_u16(start - 2, length as u16);
        });
        self.count(length, "bytes in one string or name");
        outcome.map_or_else(|ty| self.fail_on_type(ty), |()| index)
    }

    #[cold]
    fn fail_on_type(&mut self, ty: Type) -> u16 {
        let cause = format!("a class file cannot have the type {} there", self.scene.display(ty));
        self.fail(Obstacle::invalid(cause))
    }

    /// A `Utf8` entry with bytes that are modified UTF-8 already.
    pub(super) fn utf8(&mut self, bytes: &[u8]) -> u16 {
        self.spelled(|out| {
            out.extend_from_slice(bytes);
            Ok(())
        })
    }

    pub(super) fn text(&mut self, text: &str) -> u16 {
        self.spelled(|out| {
            text::name(out, text);
            Ok(())
        })
    }
}

/// Entries by what they mean.
impl PoolWriter<'_> {
    #[inline]
    fn remembered(&mut self, key: Key, add: impl FnOnce(&mut Self) -> u16) -> u16 {
        if let Some(&index) = self.tables.known.get(&key) {
            return index;
        }
        let index = add(self);
        self.tables.known.insert(key, index);
        index
    }

    pub(super) fn symbol(&mut self, name: Symbol) -> u16 {
        self.remembered(Key::Name(name), |pool| pool.text(&pool.scene[name]))
    }

    /// A field or return descriptor.
    pub(super) fn descriptor(&mut self, ty: Type) -> u16 {
        let scene = self.scene;
        self.remembered(Key::Descriptor(ty), |pool| {
            pool.spelled(|out| text::descriptor(out, scene, ty))
        })
    }

    pub(super) fn field_descriptor(&mut self, ty: Type) -> u16 {
        if ty == Type::VOID { self.fail_on_type(ty) } else { self.descriptor(ty) }
    }

    pub(super) fn method_descriptor(&mut self, ty: MethodType) -> u16 {
        let scene = self.scene;
        self.remembered(Key::MethodDescriptor(ty), |pool| {
            pool.spelled(|out| text::method_descriptor(out, scene, ty))
        })
    }

    /// A `Class` entry, for a class or an array.
    pub(super) fn class(&mut self, ty: impl Into<Type>) -> u16 {
        let (scene, ty) = (self.scene, ty.into());
        self.remembered(Key::Constant(Constant::Class(ty)), |pool| {
            let name = match ty.as_class() {
                Some(class) => pool.spelled(|out| {
                    text::class(out, scene, class);
                    Ok(())
                }),
                None if ty.dimensions() > 0 => pool.descriptor(ty),
                None => pool.fail_on_type(ty),
            };
            pool.reference(tag::CLASS, [name])
        })
    }

    fn name_and_type(&mut self, name: Symbol, descriptor: u16) -> u16 {
        let name = self.symbol(name);
        self.reference(tag::NAME_AND_TYPE, [name, descriptor])
    }

    fn method_name_and_type(&mut self, method: MethodSignature) -> u16 {
        let descriptor = self.method_descriptor(method.ty);
        self.name_and_type(method.name, descriptor)
    }

    pub(super) fn field(&mut self, field: FieldSignature) -> u16 {
        self.remembered(Key::Field(field), |pool| {
            let (class, descriptor) = (pool.class(field.class), pool.field_descriptor(field.ty));
            let member = pool.name_and_type(field.name, descriptor);
            pool.reference(tag::FIELD, [class, member])
        })
    }

    /// A `Methodref` for a method of `Object` that is called on an array.
    pub(super) fn array_method(&mut self, array: Type, method: MethodSignature) -> u16 {
        let indexes = [self.class(array), self.method_name_and_type(method)];
        self.reference(tag::METHOD, indexes)
    }

    /// The entry that a call names.
    pub(super) fn call(
        &mut self,
        kind: InvokeKind,
        method: MethodSignature,
        on_interface: bool,
    ) -> u16 {
        self.remembered(Key::Call(kind, method, on_interface), |pool| {
            let member = pool.method_name_and_type(method);
            let (tag, owner) = match kind {
                InvokeKind::Dynamic(call) => {
                    pool.require(Feature::MethodHandles);
                    (tag::INVOKE_DYNAMIC, pool.bootstrap(call))
                }
                InvokeKind::Virtual => (tag::METHOD, pool.class(method.class)),
                InvokeKind::Interface => {
                    if pool.is_own_private(method) {
                        pool.require(Feature::PrivateInterfaceCalls);
                    }
                    (tag::INTERFACE_METHOD, pool.class(method.class))
                }
                InvokeKind::Static | InvokeKind::Special => {
                    let class = pool.class(method.class);
                    if on_interface || pool.is_on_interface(method, [class, member]) {
                        pool.require(Feature::InterfaceCode);
                        (tag::INTERFACE_METHOD, class)
                    } else {
                        (tag::METHOD, class)
                    }
                }
            };
            pool.reference(tag, [owner, member])
        })
    }

    fn is_own_private(&self, method: MethodSignature) -> bool {
        method.class == self.class.name
            && (self.class.method(method.name, method.ty))
                .is_some_and(|it| it.modifiers.contains(Modifiers::PRIVATE))
    }

    /// Jimple text does not say whether a static or special call is on an interface. The class is
    /// loaded only if the pool has no `Methodref` for the call, so that lifted code loads none.
    fn is_on_interface(&self, method: MethodSignature, indexes: [u16; 2]) -> bool {
        if method.class == self.class.name {
            return self.class.is_interface();
        }
        let [[a, b], [c, d]] = indexes.map(u16::to_be_bytes);
        method.name != Symbol::INIT
            && self.tables.constants.find(&[tag::METHOD, a, b, c, d]).is_none()
            && (self.class.interfaces.contains(&method.class)
                || self.scene.class(method.class).is_interface())
    }

    /// Any entry that `ldc` can load.
    pub(super) fn constant(&mut self, constant: Constant) -> u16 {
        if let Constant::Class(ty) = constant {
            self.require(Feature::ClassLiterals);
            return self.class(ty);
        }
        self.remembered(Key::Constant(constant), |pool| match constant {
            Constant::Int(number) => {
                pool.entry(tag::INTEGER, |out| out.extend(number.to_be_bytes()))
            }
            Constant::Long(number) => pool.entry(tag::LONG, |out| out.extend(number.to_be_bytes())),
            Constant::Float(it) => pool.entry(tag::FLOAT, |out| out.extend(it.get().to_be_bytes())),
            Constant::Double(it) => {
                pool.entry(tag::DOUBLE, |out| out.extend(it.get().to_be_bytes()))
            }
            Constant::String(string) => {
                let text = pool.utf8(pool.scene[string].modified_utf8());
                pool.reference(tag::STRING, [text])
            }
            Constant::MethodType(ty) => {
                pool.require(Feature::MethodHandles);
                let descriptor = pool.method_descriptor(ty);
                pool.reference(tag::METHOD_TYPE, [descriptor])
            }
            Constant::MethodHandle(handle) => pool.method_handle(handle),
            Constant::Dynamic(constant) => {
                pool.require(Feature::DynamicConstants);
                let data = pool.scene[constant];
                let descriptor = pool.field_descriptor(data.ty);
                let indexes =
                    [pool.bootstrap(data.bootstrap), pool.name_and_type(data.name, descriptor)];
                pool.reference(tag::DYNAMIC, indexes)
            }
            Constant::Null | Constant::Class(_) => pool.fail_on_type(constant.ty(pool.scene)),
        })
    }

    fn method_handle(&mut self, handle: MethodHandle) -> u16 {
        self.require(Feature::MethodHandles);
        let handle = self.scene[handle];
        let target = match handle.member {
            Member::Field(field) => self.field(field),
            Member::Method(method) => {
                let kind = match handle.kind {
                    HandleKind::InvokeInterface => InvokeKind::Interface,
                    HandleKind::InvokeStatic => InvokeKind::Static,
                    HandleKind::InvokeSpecial | HandleKind::NewInvokeSpecial => InvokeKind::Special,
                    _ => InvokeKind::Virtual,
                };
                self.call(kind, method, handle.on_interface)
            }
        };
        self.entry(tag::METHOD_HANDLE, |out| {
            out.push(handle.kind as u8);
            out.u16(target);
        })
    }

    /// The number of a bootstrap call in its attribute.
    fn bootstrap(&mut self, call: Bootstrap) -> u16 {
        if self.nesting == MAX_NESTING {
            let cause = format!("dynamic constants nest over {MAX_NESTING} deep");
            return self.fail(Obstacle::too_large(cause));
        }
        self.remembered(Key::Bootstrap(call), |pool| {
            let call = &pool.scene[call];
            let method = pool.constant(Constant::MethodHandle(call.method));
            let count = pool.count(call.arguments.len(), "arguments of a bootstrap method");
            pool.nesting += 1;
            let arguments: Vec<_> = call.arguments.iter().map(|&it| pool.constant(it)).collect();
            pool.nesting -= 1;
            let number = pool.tables.bootstraps.intern(|out| {
                out.row([method, count]);
                arguments.iter().for_each(|&argument| out.u16(argument));
            });
            pool.count(number + 1, "bootstrap methods").saturating_sub(1)
        })
    }
}
