//! What the model says is what is written.

use flowthrough_core::ir::{
    Annotation, Class, Constant, ElementValue, Field, Member, Metadata, Modifiers, Scene, Type,
};
use flowthrough_jvm::ClassWriter;

use crate::fixtures::input;
use crate::parsed::Parsed;
use crate::programs::scene_of;
use crate::{error, first, load, write};

fn every_kind_of_metadata(scene: &Scene) -> Metadata {
    use ElementValue::*;
    let class = scene.class_name("a.Note");
    let values = vec![
        Boolean(true),
        Byte(-1),
        Char(0xd800),
        Short(-2),
        Int(1 << 20),
        Long(1 << 40),
        Float(f32::NAN.into()),
        Double((-0.0).into()),
        String(scene.string_from_utf16([0, 0xdc00, 0x41])),
        Enum(class, scene.symbol("ONE")),
        Class(Type::VOID),
        Annotation(self::Annotation { class, is_visible: true, elements: vec![] }),
    ];
    let elements = vec![(scene.symbol("value"), Array(values))];
    let visible = self::Annotation { class, is_visible: true, elements };
    let hidden = self::Annotation { class, is_visible: false, elements: vec![] };
    let mut metadata = Metadata::default();
    metadata.annotations = vec![visible.clone(), hidden.clone()];
    metadata.parameter_annotations = vec![vec![hidden], vec![visible]];
    metadata.annotation_default = Some(Int(7));
    metadata.generic_signature = Some(scene.symbol("<X:La/B;>(TX;I)V"));
    metadata
}

#[test]
fn a_class_without_a_file_has_its_declarations_written() {
    let scene =
        scene_of("abstract class a.T implements a.I { abstract void f(a.B, int) throws a.E; }");
    let mut class = first(&scene).clone();
    class.source_file = Some("some/folder/T.jimple".into());
    class.permitted_subclasses = Some([scene.class_name("a.U")].into());
    class.set_metadata(
        Some(Member::Method(class.methods[0].signature)),
        every_kind_of_metadata(&scene),
    );
    let mut field = Field::new(
        scene.field_signature("a.T", "x\0\u{1f600}\\uD800;", Type::LONG),
        Modifiers::STATIC,
    );
    field.constant_value = Some(Constant::Long(-7));
    class.fields.push(field);

    let scene = load(&ClassWriter::new(&scene).write(&class).unwrap().bytes);
    let class = first(&scene);
    assert_eq!(class.methods[0].metadata(&scene), Ok(&every_kind_of_metadata(&scene)));
    assert_eq!(class.methods[0].exceptions, [scene.class_name("a.E")]);
    assert_eq!(class.interfaces, [scene.class_name("a.I")]);
    assert_eq!(class.permitted_subclasses.as_deref(), Some(&[scene.class_name("a.U")][..]));
    assert_eq!(&scene[class.fields[0].signature.name], "x\0\u{1f600}\\uD800;");
    assert_eq!(class.fields[0].constant_value, Some(Constant::Long(-7)));
    assert_eq!((class.source_file.as_deref(), class.version), (Some("T.jimple"), Some(61)));
    assert_eq!(class.modifiers, Modifiers::ABSTRACT | Modifiers::SUPER);
}

#[test]
fn changes_to_a_loaded_class_win_and_the_rest_is_carried_over() {
    let text = scene_of(
        "class T { int x; static void f(a.B a, int b) { return; } static void g() { return; } static void h() { return; } }",
    );
    let mut class = first(&text).clone();
    class.set_metadata(
        Some(Member::Method(class.methods[0].signature)),
        every_kind_of_metadata(&text),
    );
    let scene = load(&ClassWriter::new(&text).write(&class).unwrap().bytes);

    let mut class = first(&scene).clone();
    let mut renamed = class.methods[0].clone();
    renamed.signature.name = scene.symbol("renamed");
    class.set_metadata(Some(Member::Method(class.methods[0].signature)), Metadata::default());
    class.methods[1].modifiers |= Modifiers::NATIVE;
    class.methods[2] = renamed;
    class.fields[0].signature.name = scene.symbol("y");
    class.interfaces.push(scene.class_name("I"));
    let bytes = ClassWriter::new(&scene).write(&class).unwrap().bytes;

    let file = Parsed::new(&bytes);
    let counts: Vec<_> = file.members.iter().map(|(name, it)| (&name[..], it.len())).collect();
    assert_eq!(counts, [("f", 1), ("g", 0), ("renamed", 7), ("y", 0)]);
    let scene = load(&bytes);
    assert_eq!(first(&scene).methods[2].metadata(&scene), Ok(&every_kind_of_metadata(&scene)));
    assert_eq!(first(&scene).interfaces, [scene.class_name("I")]);
}

#[test]
fn classes_from_text_form_a_nest_only_if_they_need_one() {
    let nest = |modifier: &str| {
        let scene = scene_of(&format!(
            "class p.A {{ {modifier} static int x; }} class p.A$1 {{}} class p.B$1 {{}}
             class p.A$B {{ static void f() {{ <p.A: int x> = 1; return; }} }}"
        ));
        let describe = |class: &Class| {
            let scene = load(&ClassWriter::new(&scene).write(class).unwrap().bytes);
            let mates = first(&scene).nest_host.iter().chain(&first(&scene).nest_members);
            mates.map(|&it| &scene[it]).collect::<Vec<_>>().join(" ")
        };
        scene.application_classes().map(describe).collect::<Vec<_>>()
    };
    assert_eq!(nest("private"), ["p.A$1 p.A$B", "p.A", "", "p.A"]);
    assert_eq!(nest("public"), [""; 4]);
}

#[test]
fn declarations_that_the_jvm_would_refuse_are_errors() {
    assert_eq!(
        error("class T { int 'a;b'; }"),
        "<T: int a;b>: a name cannot be empty or have any of . ; [ / in it"
    );
    let longs = ["long"; 128].join(", ");
    assert!(
        error(&format!("class T {{ static native void f({longs}); }}")).ends_with("over 255 slots")
    );

    let scene = scene_of("class T { static int x; static void f() { return; } native void g(); }");
    let cause = |change: &dyn Fn(&mut Class)| {
        let mut class = first(&scene).clone();
        change(&mut class);
        ClassWriter::new(&scene).write(&class).unwrap_err().to_string()
    };
    assert_eq!(
        cause(&|it| it.fields.push(it.fields[0].clone())),
        "<T: int x>: it is declared twice"
    );
    assert_eq!(
        cause(&|it| it.fields[0].constant_value = Some(Constant::Long(1))),
        "<T: int x>: its constant value is not of its type"
    );
    assert_eq!(
        cause(&|it| it.fields[0].signature.ty = Type::UNKNOWN),
        "<T: unknown x>: a class file cannot have the type unknown there"
    );
    assert_eq!(
        cause(&|it| it.methods[0].modifiers |= Modifiers::NATIVE),
        "<T: void f()>: it has a body, but is abstract or native"
    );
    assert_eq!(
        cause(&|it| it.methods[1].modifiers = Modifiers::NONE),
        "<T: void g()>: it has no body, and is not abstract or native"
    );
    let missing = scene.class(scene.class_name("Missing"));
    assert!(ClassWriter::new(&scene).write(missing).is_err());
}

#[test]
fn constants_take_their_shortest_form() {
    let constants =
        ["5", "-128", "128", "32768", "1L", "2L", "2.0F", "-0.0F", "1.0", "\"a\"", "null"];
    let types = [
        "int",
        "int",
        "int",
        "int",
        "long",
        "long",
        "float",
        "float",
        "double",
        "java.lang.String",
        "T",
    ];
    let fields: String = (0..300).map(|number| format!("int x{number};")).collect();
    let opcodes = constants.iter().zip(types).map(|(constant, ty)| {
        let text = format!("class T {{ {fields} static {ty} f() {{ return {constant}; }} }}");
        let code = Parsed::new(&write(&text).unwrap().bytes).code("f");
        (code.bytes[0], code.max_stack)
    });
    let expected = [
        (8, 1),
        (16, 1),
        (17, 1),
        (18, 1),
        (10, 2),
        (20, 2),
        (13, 1),
        (18, 1),
        (15, 2),
        (18, 1),
        (1, 1),
    ];
    assert_eq!(opcodes.collect::<Vec<_>>(), expected);
}

#[test]
fn the_bytes_do_not_depend_on_the_order_of_work_and_lift_again() {
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lifting/cases");
    let write_all = |is_reversed: bool| {
        let scene = input(cases).into_scene().unwrap();
        let (writer, mut classes) =
            (ClassWriter::new(&scene), scene.application_classes().collect::<Vec<_>>());
        classes.sort_by_key(|it| &scene[it.name]);
        let write = |class: &&Class| writer.write(class).unwrap();
        if !is_reversed {
            return classes.iter().map(write).collect::<Vec<_>>();
        }
        std::thread::scope(|scope| {
            let threads: Vec<_> =
                classes.iter().rev().map(|it| scope.spawn(|| write(it))).collect();
            threads.into_iter().rev().map(|it| it.join().unwrap()).collect()
        })
    };
    let written = write_all(false);
    assert!(written.len() > 10 && written == write_all(true));
    for class in written {
        assert_eq!(class.notices, []);
        let scene = load(&class.bytes);
        scene.concrete_methods().for_each(|it| it.body(&scene).unwrap().validate(&scene).unwrap());
    }
}
