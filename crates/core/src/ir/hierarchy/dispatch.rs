//! Which method a call runs (JVMS 5.4.5, 5.4.6 and `invokespecial`).

use smallvec::SmallVec;

use super::Resolution;
use super::resolve::{is_overridable, is_public_instance, only_default};
use crate::ir::{Class, ClassName, Method, MethodSignature, Modifiers, Scene, Symbol, Type};

/// Dispatch.
impl Scene {
    /// The method that a virtual or interface call of `signature` runs on an object whose class,
    /// or array type, is exactly `receiver`. If a missing class hides the method that the call
    /// names, that method is taken to be public.
    #[doc(alias = "resolveConcreteDispatch")]
    pub fn dispatch(
        &self,
        receiver: impl Into<Type>,
        signature: MethodSignature,
    ) -> Resolution<&Method> {
        let receiver = receiver.into();
        let resolved = match self.resolve_method(signature) {
            Resolution::Found(method) => Some(method),
            Resolution::Hidden { .. } => None,
            failure => return failure,
        };
        let fits = self.is_subtype(receiver, signature.class.into()) != Some(false);
        if !fits || receiver == Type::NULL || resolved.is_some_and(Method::is_static) {
            return Resolution::Incompatible;
        }
        let class = receiver.as_class().unwrap_or(ClassName::OBJECT);
        let selected = match resolved {
            Some(method) if !is_overridable(method) || self.is_signature_polymorphic(method) => {
                return Resolution::Found(method);
            }
            Some(method) if !is_visible_everywhere(method) => self.select_in_package(class, method),
            _ => self.search(
                MethodSignature { class, ..signature },
                |class| class.method(signature.name, signature.ty).filter(|it| is_overridable(it)),
                only_default,
            ),
        };
        let through_interface = self.class(signature.class).is_interface();
        match selected {
            Resolution::Found(method) if through_interface && !is_public_instance(method) => {
                Resolution::Incompatible
            }
            _ => unless_abstract(selected),
        }
    }

    /// The method that a special call of `signature` runs when it stands in the class `caller`.
    #[doc(alias = "resolveSpecialDispatch")]
    pub fn dispatch_special(
        &self,
        caller: ClassName,
        signature: MethodSignature,
    ) -> Resolution<&Method> {
        let named = self.class(signature.class);
        if signature.name == Symbol::INIT {
            let constructor = named.method(signature.name, signature.ty);
            let found = constructor.map_or(Resolution::NotFound, Resolution::Found);
            return found.behind(named.is_phantom().then_some(named.name));
        }
        match self.resolve_method(signature) {
            Resolution::Found(method) if method.is_static() => return Resolution::Incompatible,
            Resolution::NotFound => return Resolution::NotFound,
            _ => {}
        }
        // A call through `super` starts at the direct superclass, whichever superclass it names.
        let through_super = !named.is_interface()
            && caller != named.name
            && !self.class(caller).interfaces.contains(&named.name)
            && self.is_subclass(caller, named.name) != Some(false);
        let start = if through_super { self.class(caller).superclass } else { Some(named.name) };
        let class = start.unwrap_or(named.name);
        let selected = self.search(
            MethodSignature { class, ..signature },
            |class: &Class| {
                let needs_public = named.is_interface() && class.name != named.name;
                let method = class.method(signature.name, signature.ty)?;
                let fits =
                    if needs_public { is_public_instance(method) } else { !method.is_static() };
                fits.then_some(method)
            },
            only_default,
        );
        unless_abstract(selected).behind(start.is_none().then_some(caller))
    }

    /// The last method to override a package-private one, on the way down to `class`. Other
    /// packages can override it only below an override that is public or protected.
    fn select_in_package<'a>(
        &'a self,
        class: ClassName,
        resolved: &'a Method,
    ) -> Resolution<&'a Method> {
        let MethodSignature { class: owner, name, ty } = resolved.signature;
        let package = |class: ClassName| self[class].rsplit_once('.').map(|(package, _)| package);
        let below: SmallVec<[_; 8]> =
            self.superclasses(class).take_while(|&it| it != owner).collect();
        let has_gap = below.last().is_some_and(|&top| self.class(top).superclass != Some(owner));
        let (mut selected, mut is_open) = (resolved, false);
        for &class in below.iter().rev() {
            let method = self.class(class).method(name, ty).filter(|it| is_overridable(it));
            if let Some(method) = method.filter(|_| is_open || package(class) == package(owner)) {
                selected = method;
                is_open |= is_visible_everywhere(method);
            }
        }
        Resolution::Found(selected).behind(below.last().copied().filter(|_| has_gap))
    }
}

fn is_visible_everywhere(method: &Method) -> bool {
    method.modifiers.contains(Modifiers::PUBLIC) || method.modifiers.contains(Modifiers::PROTECTED)
}

fn unless_abstract(selected: Resolution<&Method>) -> Resolution<&Method> {
    let has_code = |method: &&Method| !method.modifiers.contains(Modifiers::ABSTRACT);
    match selected {
        Resolution::Found(method) if !has_code(&method) => Resolution::Abstract,
        Resolution::Hidden { phantom, candidate } => {
            Resolution::Hidden { phantom, candidate: candidate.filter(has_code) }
        }
        _ => selected,
    }
}
