//! What is printed parses back to the same thing.

use flowthrough_core::ir::*;
use flowthrough_jimple::{parse, parse_body, print_body, read_file};
use proptest::prelude::*;

use super::{EVERYTHING, print_all, reprint, seeded};

fn validate(scene: &Scene, classes: &[Class]) {
    let methods = classes.iter().flat_map(|class| &class.methods).filter(|it| it.has_body());
    methods.for_each(|method| method.body(scene).unwrap().validate(scene).unwrap());
}

#[test]
fn every_construct_prints_as_it_was_written() {
    assert_eq!(reprint(EVERYTHING), EVERYTHING.replace("\r\n", "\n"));
    let scene = Scene::new();
    validate(&scene, &parse(&scene, EVERYTHING).unwrap());
}

#[test]
#[ignore = "needs JIMPLE_CORPUS, a folder of .jimple files"]
fn a_corpus_validates_and_prints_to_a_fixed_point() {
    let folder = std::env::var("JIMPLE_CORPUS").expect("JIMPLE_CORPUS names a folder");
    let (scene, mut files, mut equal) = (Scene::new(), 0, 0);
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let classes = read_file(&scene, &path).unwrap();
        validate(&scene, &classes);
        let printed = print_all(&scene, &classes);
        assert_eq!(reprint(&printed), printed);
        files += 1;
        equal += usize::from(printed == std::fs::read_to_string(path).unwrap());
    }
    println!("{equal} of {files} files print as they were written");
    assert!(files > 0);
}

fn name() -> impl Strategy<Value = String> {
    let pieces = "int word null true class new if goto Phi switch import super static cmp neg \
        length methodtype dynamicconstant virtualinvoke <init> <clinit> label1 a L I 0 1e3 # $ - . \
        , : = @ < > ( ) { } ' \" \\ \\u0041 * é 数 𝑥 “ \u{feff}";
    let pieces: Vec<_> = pieces.split(' ').chain([" ", "\n", "\r", "\t", "\0", ""]).collect();
    prop::collection::vec(prop::sample::select(pieces), 1..4).prop_map(|pieces| pieces.concat())
}

/// A body that has the names in every place where one can stand.
fn body_with_names(scene: &Scene, class: &str, member: &str, local: &str) -> Body {
    let ty = scene.class_type(class);
    let method = scene.method_signature(class, member, &[ty], ty);
    let field = scene.field_signature(class, member, ty);
    let mut builder = BodyBuilder::new(method, Dialect::Jvm);
    let (begin, local) = (builder.here(), builder.this(local));
    let (operand, arguments) = (local.into(), [local.into()]);
    let handle = MethodHandleData {
        kind: HandleKind::InvokeStatic,
        member: Member::Method(method),
        on_interface: false,
    };
    let call = BootstrapCall { method: scene.method_handle(handle), arguments: [].into() };
    let bootstrap = scene.bootstrap(call);
    let dynamic = scene.dynamic_constant(DynamicConstantData { name: method.name, ty, bootstrap });
    for value in [
        local.into(),
        Value::Binary(BinaryOp::Sub, operand, operand),
        Value::Cast(ty, operand),
        Value::InstanceOf(operand, ty),
        Value::New(method.class),
        Place::InstanceField(local, field).into(),
        Invoke::new(InvokeKind::Virtual, method, Some(local), &arguments).into(),
        Invoke::new(InvokeKind::Dynamic(bootstrap), method, None, &arguments).into(),
        Constant::Class(ty).into(),
        Constant::MethodType(method.ty).into(),
        Constant::Dynamic(dynamic).into(),
    ] {
        builder.assign(local, value);
    }
    builder.push(Stmt::Store(Place::InstanceField(local, field), operand));
    builder.push(Stmt::Store(Place::ArrayElement(local, operand), operand));
    builder.push(Stmt::Return(operand));
    builder.trap(Trap { exception: method.class, begin, end: None, handler: begin });
    builder.finish().unwrap()
}

fn assert_same(left: &Body, right: &Body) {
    assert_eq!(left.signature(), right.signature());
    assert_eq!((left.unit_count(), left.traps()), (right.unit_count(), right.traps()));
    left.units().for_each(|unit| assert_eq!(left.stmt(unit), right.stmt(unit)));
    left.locals().for_each(|local| assert_eq!(left.local_name(local), right.local_name(local)));
    left.locals().for_each(|local| assert_eq!(left.local_type(local), right.local_type(local)));
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_name_comes_back(class in name(), member in name(), local in name()) {
        let scene = Scene::new();
        let body = body_with_names(&scene, &class, &member, &local);
        assert_same(&body, &parse_body(&scene, &print_body(&scene, &body)).unwrap());

        let field = scene.field_signature(&class, &member, scene.class_type(&class));
        let mut class = Class::new(field.class);
        (class.superclass, class.interfaces) = (Some(field.class), vec![field.class]);
        class.fields.push(Field::new(field, Modifiers::NONE));
        let read = parse(&scene, &print_all(&scene, &[class.clone()])).unwrap().remove(0);
        assert_eq!((read.name, read.superclass), (class.name, class.superclass));
        assert_eq!((read.interfaces, read.fields[0].signature), (class.interfaces, field));
    }

    #[test]
    fn any_constant_comes_back(int: i32, long: i64, units: Vec<u16>, fraction in -2e7..2e7f64) {
        let scene = Scene::new();
        let mut body = parse_body(&scene, "void m() { x = 0; }").unwrap();
        let slot = body.use_boxes(body.unit_at(0)).next().unwrap();
        let (float, double) = (f32::from_bits(int as u32), f64::from_bits(long as u64));
        for constant in [
            Constant::Int(int),
            Constant::Long(long),
            Constant::Float(if float.is_nan() { f32::NAN } else { float }.into()),
            Constant::Double(if double.is_nan() { f64::NAN } else { double }.into()),
            Constant::Double(fraction.into()),
            Constant::Float((1.0 / fraction as f32).into()),
            Constant::String(scene.string_from_utf16(units)),
        ] {
            body.set_value(slot, constant.into()).unwrap();
            assert_same(&body, &parse_body(&scene, &print_body(&scene, &body)).unwrap());
        }
    }

    /// Damaged text is refused at a place in it, or else prints to a fixed point.
    #[test]
    fn damaged_text_never_panics(
        damage in prop::collection::vec((any::<u16>(), 0..6usize, any::<u16>(), name()), 1..3),
    ) {
        let mut text = EVERYTHING.to_owned();
        for (place, kind, source, piece) in damage {
            let start = text.floor_char_boundary(usize::from(place) % (text.len() + 1));
            let end = text.floor_char_boundary(start + usize::from(source % 8));
            let copied = &EVERYTHING[usize::from(source) % (EVERYTHING.len() - 20)..][..20];
            match kind {
                0 => text.truncate(start),
                1 => text.insert_str(start, copied),
                2 => text.insert_str(start, &piece),
                3 => text.replace_range(start..end, &piece),
                _ => text.replace_range(start..end, ""),
            }
        }
        let scene = Scene::new();
        match parse(&scene, &text) {
            Ok(classes) => {
                let methods = classes.iter().flat_map(|class| &class.methods);
                methods.flat_map(|it| it.body(&scene)).for_each(|body| _ = body.validate(&scene));
                let printed = print_all(&scene, &classes);
                assert_eq!(reprint(&printed), printed);
            }
            Err(error) => {
                assert!(error.line() <= text.split(['\n', '\r']).count());
                assert_eq!(error.to_string().lines().count(), 3);
            }
        }
    }
}
