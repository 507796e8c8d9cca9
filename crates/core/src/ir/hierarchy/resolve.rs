//! Which field or method a signature refers to (JVMS 5.4.3). Access is not checked.

use smallvec::SmallVec;

use crate::ir::{
    Class, ClassName, Field, FieldSignature, Method, MethodSignature, Modifiers, Scene, Type,
};

/// The outcome of looking for a field or method by the JVM's rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution<T> {
    /// This is the one.
    Found(T),
    /// A missing class may have it.
    Hidden {
        /// The first such class in the order of the search.
        phantom: ClassName,
        /// The one that it is if no missing class has it.
        candidate: Option<T>,
    },
    /// There is none: `NoSuchFieldError` or `NoSuchMethodError`.
    NotFound,
    /// The call reaches no method that has code: `AbstractMethodError`.
    Abstract,
    /// The call reaches several default methods, and none overrides the others.
    Ambiguous,
    /// The call does not fit the method or the receiver: `IncompatibleClassChangeError`.
    Incompatible,
}

impl<T> Resolution<T> {
    /// The field or method, if it is certain.
    pub fn found(self) -> Option<T> {
        match self {
            Self::Found(member) => Some(member),
            _ => None,
        }
    }

    /// The field or method, on the assumption that no missing class has it.
    pub fn candidate(self) -> Option<T> {
        match self {
            Self::Hidden { candidate, .. } => candidate,
            _ => self.found(),
        }
    }

    /// This outcome, after a search that passed `phantom`.
    pub(super) fn behind(self, phantom: Option<ClassName>) -> Self {
        match phantom {
            Some(phantom) => Self::Hidden { phantom, candidate: self.candidate() },
            None => self,
        }
    }
}

/// Resolution.
impl Scene {
    /// The field that `signature` refers to, which its class declares or inherits.
    pub fn resolve_field(&self, signature: FieldSignature) -> Resolution<&Field> {
        let mut phantom = None;
        for class in self.supertypes(signature.class).map(|name| self.class(name)) {
            if let Some(field) = class.field(signature.name, signature.ty) {
                return Resolution::Found(field).behind(phantom);
            }
            if class.may_hide_field() || self.lineage(class.name).is_cyclic() {
                phantom.get_or_insert(class.name);
            }
        }
        Resolution::NotFound.behind(phantom)
    }

    /// The method that `signature` refers to, which its class declares or inherits. It is the
    /// target of a static call; see [`dispatch`](Self::dispatch) and
    /// [`dispatch_special`](Self::dispatch_special) for the others.
    pub fn resolve_method(&self, signature: MethodSignature) -> Resolution<&Method> {
        let is_interface = self.class(signature.class).is_interface();
        let declared = |class| {
            let method = self.polymorphic_method(class, signature);
            method.or_else(|| class.method(signature.name, signature.ty)).filter(|method| {
                !is_interface || class.name == signature.class || is_public_instance(method)
            })
        };
        self.search(signature, declared, |inherited| {
            let method = only_default(inherited).found().or(inherited.first().copied());
            method.map_or(Resolution::NotFound, Resolution::Found)
        })
    }

    /// Whether `method` takes whatever types a call gives it, as `MethodHandle.invoke` does
    /// (JVMS 2.9.3).
    pub fn is_signature_polymorphic(&self, method: &Method) -> bool {
        has_polymorphic_methods(method.signature.class)
            && method.modifiers.contains(Modifiers::NATIVE | Modifiers::VARARGS)
            && matches!(*self[method.signature.ty].parameters,
                [only] if only.element() == Some(Type::OBJECT))
    }

    fn polymorphic_method<'a>(
        &self,
        class: &'a Class,
        signature: MethodSignature,
    ) -> Option<&'a Method> {
        if !has_polymorphic_methods(class.name) {
            return None;
        }
        let mut named = class.methods.iter().filter(|it| it.signature.name == signature.name);
        named.next().filter(|it| named.next().is_none() && self.is_signature_polymorphic(it))
    }

    /// The first method that is `declared` by the signature's class or a superclass. Failing that,
    /// what `choose` makes of the maximally specific methods of its interfaces.
    pub(super) fn search<'a>(
        &'a self,
        signature: MethodSignature,
        declared: impl Fn(&'a Class) -> Option<&'a Method>,
        choose: impl FnOnce(&[&'a Method]) -> Resolution<&'a Method>,
    ) -> Resolution<&'a Method> {
        let name = &self[signature.name];
        let hides = |&class: &ClassName| {
            self.class(class).may_hide_method(name) || self.lineage(class).is_cyclic()
        };
        let mut phantom = None;
        for class in self.superclasses(signature.class) {
            if let Some(method) = declared(self.class(class)) {
                return Resolution::Found(method).behind(phantom);
            }
            phantom = phantom.or(Some(class).filter(hides));
        }
        let phantom = phantom.or_else(|| self.supertypes(signature.class).find(hides));
        choose(&self.maximally_specific(signature)).behind(phantom)
    }

    /// The matching methods of the class's interfaces that no other of them overrides.
    fn maximally_specific(&self, signature: MethodSignature) -> SmallVec<[&Method; 4]> {
        let supertypes = self.supertypes(signature.class).map(|name| self.class(name));
        let mut methods: SmallVec<[_; 4]> = supertypes
            .filter(|class| class.is_interface())
            .filter_map(|class| class.method(signature.name, signature.ty))
            .filter(|method| is_overridable(method))
            .collect();
        if methods.len() > 1 {
            let parents = methods.iter().flat_map(|it| &self.class(it.signature.class).interfaces);
            let overridden = self.walk_supertypes(parents.copied());
            methods.retain(|method| !overridden.contains(&method.signature.class));
        }
        methods
    }
}

/// The one method among `methods` that is not abstract.
pub(super) fn only_default<'a>(methods: &[&'a Method]) -> Resolution<&'a Method> {
    let mut defaults = methods.iter().filter(|it| !it.modifiers.contains(Modifiers::ABSTRACT));
    match (defaults.next(), defaults.next()) {
        (None, _) => Resolution::Abstract,
        (Some(method), None) => Resolution::Found(method),
        _ => Resolution::Ambiguous,
    }
}

pub(super) fn is_overridable(method: &Method) -> bool {
    !method.is_static() && !method.modifiers.contains(Modifiers::PRIVATE)
}

pub(super) fn is_public_instance(method: &Method) -> bool {
    !method.is_static() && method.modifiers.contains(Modifiers::PUBLIC)
}

fn has_polymorphic_methods(class: ClassName) -> bool {
    matches!(class, ClassName::METHOD_HANDLE | ClassName::VAR_HANDLE)
}
