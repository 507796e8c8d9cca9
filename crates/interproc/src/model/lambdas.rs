//! The classes that `LambdaMetafactory` spins.

use flowthrough_core::ir::{
    Class, ClassName, Constant, Field, FieldSignature, Method, MethodHandleData, MethodSignature,
    MethodType, Modifiers, Scene,
};

use super::script::Script;
use super::site::Site;

const SERIALIZABLE: i32 = 1;
const MARKERS: i32 = 2;
const BRIDGES: i32 = 4;

/// What the arguments of `metafactory` or `altMetafactory` say.
struct Recipe {
    implementation: MethodHandleData,
    /// The type that arguments are cast to.
    instantiated: MethodType,
    /// The types under which the class has the interface's method.
    method_types: Vec<MethodType>,
    interfaces: Vec<ClassName>,
}

/// A static method with the type of `call`, which makes an object that holds the captured values.
/// It is `None` if the arguments are malformed.
pub(super) fn factory<'s>(
    site: Site<'s>,
    call: MethodSignature,
    arguments: &[Constant],
) -> Option<&'s Method> {
    let scene = site.scene;
    let recipe = Recipe::read(scene, scene[call.ty].result.as_class()?, arguments)?;
    Some(site.model("Lambda", |class| {
        class.interfaces.clone_from(&recipe.interfaces);
        for (index, &ty) in scene[call.ty].parameters.iter().enumerate() {
            let name = scene.symbol(&format!("captured{index}"));
            let field = FieldSignature { class: class.name, name, ty };
            class.fields.push(Field::new(field, Modifiers::FINAL));
        }
        let signature = MethodSignature { class: class.name, ..call };
        let name = scene.symbol("lambda$make");
        class.methods.push(make(scene, class, MethodSignature { name, ..signature }));
        for &ty in &recipe.method_types {
            class.methods.push(recipe.forward(scene, class, MethodSignature { ty, ..signature }));
        }
    }))
}

fn make(scene: &Scene, class: &Class, signature: MethodSignature) -> Method {
    let mut script = Script::new(scene, signature, true);
    let object = script.allocate(class.name.into());
    for (field, value) in class.fields.iter().zip(script.inputs.clone()) {
        script.store(Some(object), field.signature, value);
    }
    script.into_method(Some(object))
}

impl Recipe {
    fn read(scene: &Scene, interface: ClassName, arguments: &[Constant]) -> Option<Self> {
        use Constant::{Int, MethodHandle, MethodType};
        let (&[MethodType(erased), MethodHandle(handle), MethodType(instantiated)], rest) =
            arguments.split_first_chunk()?
        else {
            return None;
        };
        let (mut method_types, mut interfaces) = (vec![erased], vec![interface]);
        let flags = if let Some(&Int(flags)) = rest.first() { flags } else { 0 };
        // Counts stand between the markers and the bridges, whose own kinds tell them apart.
        for &argument in rest {
            match argument {
                Constant::Class(ty) if flags & MARKERS != 0 => add(&mut interfaces, ty.as_class()?),
                MethodType(ty) if flags & BRIDGES != 0 => add(&mut method_types, ty),
                _ => {}
            }
        }
        if flags & SERIALIZABLE != 0 {
            add(&mut interfaces, ClassName::SERIALIZABLE);
        }
        Some(Self { implementation: scene[handle], instantiated, method_types, interfaces })
    }

    /// The interface's method, which passes the captured values and its own arguments on.
    fn forward(&self, scene: &Scene, class: &Class, signature: MethodSignature) -> Method {
        let mut script = Script::new(scene, signature, false);
        let inputs = script.inputs.clone();
        let captured = class.fields.iter().map(|it| script.load(Some(inputs[0]), it.signature));
        let mut operands: Vec<_> = captured.collect();
        let arguments = inputs[1..].iter().zip(&scene[self.instantiated].parameters);
        operands.extend(arguments.map(|(&argument, &ty)| script.convert(argument, ty)));
        let result = script.call_handle(self.implementation, &operands);
        script.into_method(result)
    }
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
