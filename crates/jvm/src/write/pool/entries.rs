//! The entries of the pool for the names, types, members and constants of a scene.

use flowthrough_core::ir::{
    Bootstrap, Constant, FieldSignature, HandleKind, InvokeKind, Member, MethodHandle,
    MethodSignature, MethodType, Modifiers, Symbol, Type,
};

use super::{PoolWriter, text};
use crate::classfile::tag;
use crate::write::notice::Obstacle;
use crate::write::output::Output;
use crate::write::version::Feature;

/// How deep dynamic constants may nest. It is above what the readers allow.
const MAX_NESTING: usize = 200;

/// What has an index, in terms of the scene.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Name(Symbol),
    Descriptor(Type),
    MethodDescriptor(MethodType),
    Constant(Constant),
    Field(FieldSignature),
    Call(InvokeKind, MethodSignature, bool),
    Bootstrap(Bootstrap),
}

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

    pub(in crate::write) fn symbol(&mut self, name: Symbol) -> u16 {
        self.remembered(Key::Name(name), |pool| pool.text(&pool.scene[name]))
    }

    /// A field or return descriptor.
    pub(in crate::write) fn descriptor(&mut self, ty: Type) -> u16 {
        let scene = self.scene;
        self.remembered(Key::Descriptor(ty), |pool| {
            pool.spelled(|out| text::descriptor(out, scene, ty))
        })
    }

    pub(in crate::write) fn field_descriptor(&mut self, ty: Type) -> u16 {
        if ty == Type::VOID { self.fail_on_type(ty) } else { self.descriptor(ty) }
    }

    pub(in crate::write) fn method_descriptor(&mut self, ty: MethodType) -> u16 {
        let scene = self.scene;
        self.remembered(Key::MethodDescriptor(ty), |pool| {
            pool.spelled(|out| text::method_descriptor(out, scene, ty))
        })
    }

    /// A `Class` entry, for a class or an array.
    pub(in crate::write) fn class(&mut self, ty: impl Into<Type>) -> u16 {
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

    pub(in crate::write) fn field(&mut self, field: FieldSignature) -> u16 {
        self.remembered(Key::Field(field), |pool| {
            let (class, descriptor) = (pool.class(field.class), pool.field_descriptor(field.ty));
            let member = pool.name_and_type(field.name, descriptor);
            pool.reference(tag::FIELD, [class, member])
        })
    }

    /// A `Methodref` for a method of `Object` that is called on an array.
    pub(in crate::write) fn array_method(&mut self, array: Type, method: MethodSignature) -> u16 {
        let indexes = [self.class(array), self.method_name_and_type(method)];
        self.reference(tag::METHOD, indexes)
    }

    /// The entry that a call names.
    pub(in crate::write) fn call(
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
    pub(in crate::write) fn constant(&mut self, constant: Constant) -> u16 {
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
