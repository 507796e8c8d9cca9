//! The methods of the application that a library may call on an object that it is given.

use flowthrough_core::ir::{ClassKind, ClassName, Method, MethodSignature, Modifiers, Scene, Type};
use foldhash::HashMap;

/// Stands for the method of a lambda whose interface is missing.
pub(crate) const LAMBDA_CALL: &str = "lambda$call";

pub(super) struct Callbacks {
    /// By class of a library, its methods that the application overrides. For a missing class,
    /// all that its subclasses may override.
    overridden: HashMap<ClassName, Vec<MethodSignature>>,
    /// By class of a library, the overridden methods that only its subtypes there declare.
    below: HashMap<ClassName, Vec<MethodSignature>>,
}

impl Callbacks {
    pub(super) fn new(scene: &Scene) -> Self {
        let is_own = |class| scene.class(class).kind == ClassKind::Application;
        let mut overridden = HashMap::<_, Vec<_>>::default();
        let mut below = HashMap::<_, Vec<MethodSignature>>::default();
        for class in scene.application_classes() {
            let foreign = scene.supertypes(class.name).filter(|&it| !is_own(it));
            for base in foreign.filter(|&it| it != ClassName::OBJECT).map(|it| scene.class(it)) {
                let known = overridden.entry(base.name).or_default();
                let candidates = if base.is_phantom() { &class.methods } else { &base.methods };
                for method in candidates.iter().filter(|it| can_be_overridden(scene, it)) {
                    let target = || scene.dispatch(class.name, method.signature).candidate();
                    if !known.contains(&method.signature)
                        && target().is_some_and(|it| is_own(it.signature.class))
                    {
                        known.push(method.signature);
                        let lacks = |&it: &ClassName| {
                            let named = MethodSignature { class: it, ..method.signature };
                            it != ClassName::OBJECT
                                && !base.is_phantom()
                                && scene.resolve_method(named).candidate().is_none()
                        };
                        for above in scene.supertypes(base.name).filter(lacks) {
                            below.entry(above).or_default().push(method.signature);
                        }
                    }
                }
            }
        }
        Self { overridden, below }
    }

    /// The overridden methods that an object of a type may have, and the type does not.
    pub(super) fn below(&self, ty: Type) -> &[MethodSignature] {
        ty.as_class().and_then(|it| self.below.get(&it)).map_or(&[], Vec::as_slice)
    }

    /// The overridden methods that an object of a type may have.
    pub(super) fn overridden(&self, scene: &Scene, ty: Type) -> Vec<MethodSignature> {
        // A string is no object of the application, whatever else is a `CharSequence`.
        let may_be_own = |&name: &ClassName| {
            let class = scene.class(name);
            class.kind == ClassKind::Application
                || class.is_interface()
                || self.overridden.contains_key(&name)
        };
        let supertypes =
            ty.as_class().filter(may_be_own).into_iter().flat_map(|it| scene.supertypes(it));
        let own = supertypes.filter_map(|it| self.overridden.get(&it)).flatten();
        own.chain(self.below(ty)).copied().collect()
    }

    /// What may be called on an argument of this type.
    pub(super) fn of_argument(&self, scene: &Scene, ty: Type) -> Vec<MethodSignature> {
        let mut methods = self.overridden(scene, ty);
        methods.extend(functional_method(scene, ty).filter(|it| !methods.contains(it)));
        if let Some(class) = ty.as_class().filter(|&it| scene.class(it).is_phantom())
            && !scene[class].starts_with("java.lang.")
        {
            let ty = scene.method_type(&[Type::OBJECT; 6], Type::OBJECT);
            methods.push(MethodSignature { class, name: scene.symbol(LAMBDA_CALL), ty });
        }
        methods
    }
}

fn can_be_overridden(scene: &Scene, method: &Method) -> bool {
    let has = |flag| method.modifiers.contains(flag);
    (has(Modifiers::PUBLIC) || has(Modifiers::PROTECTED))
        && !method.is_static()
        && !scene[method.signature.name].starts_with('<')
}

/// The one abstract method of an interface that is meant for lambdas.
pub(super) fn functional_method(scene: &Scene, ty: Type) -> Option<MethodSignature> {
    let class = ty.as_class().filter(|&it| scene.class(it).is_interface())?;
    let methods = scene.supertypes(class).flat_map(|it| &scene.class(it).methods);
    let mut open = methods.filter(|it| it.modifiers.contains(Modifiers::ABSTRACT)).filter(|it| {
        !matches!(&scene[it.signature.name], "equals" | "iterator" | "close" | "compareTo")
    });
    let first = open.next()?.signature;
    open.all(|it| it.signature.name == first.name).then_some(first)
}

/// Whether a summary that calls this method means the objects of libraries too, and not only those
/// of the application.
pub(crate) fn is_run_by_summaries(scene: &Scene, method: MethodSignature) -> bool {
    matches!(&scene[method.name], "toString" | "compare" | "run" | "call" | "finisher")
        || scene[method.class].starts_with("java.util.function.")
}
