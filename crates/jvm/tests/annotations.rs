//! Annotations, generic signatures and constant values.

pub mod fixtures;

use fixtures::class_file::{ClassFile, counted, words};
use fixtures::{Folder, input};
use flowthrough_core::ir::{Annotation, Class, Constant, ElementValue, Scene, Type};

const VISIBLE: &str = "RuntimeVisibleAnnotations";

fn file(name: &str) -> ClassFile {
    ClassFile::new(0x21, name, "java.lang.Object", &[])
}

fn scene_of(files: impl IntoIterator<Item = Vec<u8>>) -> Scene {
    let folder = Folder::default();
    for (number, file) in files.into_iter().enumerate() {
        folder.write(&format!("{number}.class"), file);
    }
    // Files in a folder are read as they are loaded.
    let scene = input(folder.path("")).into_scene().unwrap();
    scene.application_classes().for_each(drop);
    scene
}

fn class<'a>(scene: &'a Scene, name: &str) -> &'a Class {
    scene.try_class(scene.class_name(name)).unwrap()
}

fn tagged(tag: u8, indices: &[u16]) -> Vec<u8> {
    [vec![tag], words(indices)].concat()
}

/// `@a.Mark`, with `value` as its one element if it is given.
fn mark(file: &mut ClassFile, value: Option<Vec<u8>>) -> Vec<u8> {
    let element = value.map(|value| [words(&[file.text("value")]), value].concat());
    [words(&[file.text("La/Mark;")]), counted(element.as_slice())].concat()
}

#[test]
fn every_kind_of_value_is_read() {
    let mut file = file("A");
    let minus_one = file.constant(3, &(-1i32).to_be_bytes());
    let mut values = b"ZBCSI".map(|tag| tagged(tag, &[minus_one])).to_vec();
    values.extend([
        tagged(b'J', &[file.constant(5, &i64::MIN.to_be_bytes())]),
        tagged(b'F', &[file.constant(4, &0.5f32.to_be_bytes())]),
        tagged(b'D', &[file.constant(6, &f64::NAN.to_be_bytes())]),
        tagged(b's', &[file.text("grüß")]),
        tagged(b'e', &[file.text("La/Colour;"), file.text("RED")]),
        tagged(b'c', &[file.text("V")]),
        [vec![b'@'], mark(&mut file, None)].concat(),
    ]);
    let annotation = mark(&mut file, Some([vec![b'['], counted(&values)].concat()));
    let scene = scene_of([file.finish(&[(VISIBLE, counted(&[annotation]))])]);

    let found = class(&scene, "A").annotation(&scene, "a.Mark").unwrap().unwrap();
    let inner =
        Annotation { class: scene.class_name("a.Mark"), is_visible: true, elements: vec![] };
    let expected = [
        ElementValue::Boolean(true),
        ElementValue::Byte(-1),
        ElementValue::Char(0xffff),
        ElementValue::Short(-1),
        ElementValue::Int(-1),
        ElementValue::Long(i64::MIN),
        ElementValue::Float(0.5.into()),
        ElementValue::Double(f64::NAN.into()),
        ElementValue::String(scene.string("grüß")),
        ElementValue::Enum(scene.class_name("a.Colour"), scene.symbol("RED")),
        ElementValue::Class(Type::VOID),
        ElementValue::Annotation(inner),
    ];
    let items = found.value(&scene, "value").unwrap().items();
    assert_eq!(items, expected);
    assert_eq!(items.iter().filter_map(|it| it.text(&scene)).collect::<Vec<_>>(), ["grüß", "RED"]);
    assert_eq!(class(&scene, "A").annotation(&scene, "a.Other"), Ok(None));
}

#[test]
fn members_have_their_own_annotations_signatures_and_values() {
    let mut owner = file("A$B");
    let marks = counted(&[mark(&mut owner, None)]);
    let signature = ("Signature", words(&[owner.text("TT;")]));
    let value = ("ConstantValue", words(&[owner.constant(3, &7i32.to_be_bytes())]));
    owner.field(
        0x18,
        "x",
        "I",
        &[("RuntimeInvisibleAnnotations", marks.clone()), signature, value],
    );
    let second = [("RuntimeVisibleParameterAnnotations", [vec![2, 0, 0], marks].concat())];
    owner.method(0x401, "x", "(LA;I)V", &second);
    owner.method(0x401, "<init>", "(LA;II)V", &second);
    let mut interface = file("a.Mark");
    let default = tagged(b'c', &[interface.text("I")]);
    interface.method(0x401, "value", "()Ljava/lang/Class;", &[("AnnotationDefault", default)]);
    let scene = scene_of([owner.finish(&[]), interface.finish(&[])]);

    let owner = class(&scene, "A$B");
    let field = &owner.fields[0];
    let annotation = field.annotation(&scene, "a.Mark").unwrap().unwrap();
    assert!(!annotation.is_visible);
    assert_eq!(annotation.value(&scene, "value"), Some(&ElementValue::Class(Type::INT)));
    assert_eq!(annotation.value(&scene, "other"), None);
    assert_eq!(field.generic_signature(&scene), Ok(Some("TT;")));
    assert_eq!(field.constant_value, Some(Constant::Int(7)));
    assert_eq!(owner.generic_signature(&scene), Ok(None));
    for (method, expected) in owner.methods.iter().zip([&[0, 1][..], &[0, 0, 1]]) {
        let metadata = method.metadata(&scene).unwrap();
        assert!(metadata.annotations.is_empty());
        assert_eq!(
            metadata.parameter_annotations.iter().map(Vec::len).collect::<Vec<_>>(),
            expected
        );
    }
}

#[test]
fn a_damaged_annotation_is_the_error_of_its_member_alone() {
    let mut file = file("A");
    let text = file.text("text");
    let deep = [tagged(b'[', &[1]).repeat(10_000), tagged(b's', &[text])].concat();
    for (name, value) in [("deep", deep), ("kind", tagged(b'I', &[text])), ("cut", vec![b's'])] {
        let attribute = (VISIBLE, counted(&[mark(&mut file, Some(value))]));
        file.field(0, name, "I", &[attribute]);
    }
    let attribute = (VISIBLE, counted(&[mark(&mut file, None)]));
    let scene = scene_of([file.finish(&[attribute])]);
    let class = class(&scene, "A");
    assert_eq!(class.metadata(&scene).unwrap().annotations.len(), 1);
    let causes = ["past the limit of 200 levels", "is not a loadable constant", "ends too early"];
    for (field, cause) in class.fields.iter().zip(causes) {
        let error = field.metadata(&scene).unwrap_err().to_string();
        let name = scene.display(field.signature).to_string();
        assert!(error.contains(&name) && error.contains(cause), "{error}");
    }
}
