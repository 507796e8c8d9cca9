//! Attributes of the input: carried over, moved with the code, or dropped with a notice.

use flowthrough_core::ir::{Constant, Place, Stmt, Type};
use flowthrough_jvm::{ClassWriter, WrittenClass};

use crate::fixtures::class_file::{ClassFile, counted, words};
use crate::parsed::{Parsed, rows};
use crate::{first, load, notices};

/// `static List<String> f(Object x) { return (@A List) x; }`, with `@A` on `x` too, and an unknown
/// attribute everywhere.
fn annotated() -> Vec<u8> {
    let mut file = ClassFile::new(0x21, "T", "java.lang.Object", &[]);
    let (list, note, name) = (file.class("java.util.List"), file.text("LA;"), file.text("x"));
    let on_cast = [&[0x47, 0, 1, 0, 0][..], &words(&[note, 0])].concat();
    let on_variable = [&[0x40][..], &words(&[1, 0, 5, 0]), &[0], &words(&[note, 0])].concat();
    let attributes = [
        ("LineNumberTable", words(&[1, 0, 17])),
        ("LocalVariableTable", words(&[1, 0, 5, name, file.text("Ljava/lang/Comparable;"), 0])),
        ("LocalVariableTypeTable", words(&[1, 0, 5, name, file.text("TX;"), 0])),
        ("RuntimeVisibleTypeAnnotations", counted(&[on_cast, on_variable])),
        ("Offsets", words(&[1])),
    ];
    let attributes = attributes.map(|(name, content)| {
        [words(&[file.text(name), 0, content.len() as u16]), content].concat()
    });
    let bytecode = [&[42, 192][..], &words(&[list]), &[176]].concat();
    let code = [words(&[1, 1, 0, 5]), bytecode, counted(&[]), counted(&attributes)].concat();
    let unknown = ("Unknown", words(&[note]));
    file.field(0, "x", "I", std::slice::from_ref(&unknown));
    file.method(8, "f", "(Ljava/lang/Object;)Ljava/util/List;", &[unknown.clone(), ("Code", code)]);
    file.finish(&[unknown])
}

/// Rewrites [`annotated`]. If `is_shifted`, four bytes of code come first; and without `has_cast`
/// the method returns `null`.
fn rewrite(is_shifted: bool, has_cast: bool) -> WrittenClass {
    let scene = load(&annotated());
    let sink = Place::StaticField(scene.field_signature("Sink", "value", Type::INT));
    let written = ClassWriter::new(&scene).write_with(first(&scene), |_, body| {
        let [bind, cast, exit] = [0, 1, 2].map(|index| body.unit_at(index));
        if is_shifted {
            body.insert_after(bind, Stmt::Store(sink, Constant::Int(1).into())).unwrap();
        }
        if !has_cast {
            body.replace(exit, Stmt::Return(Constant::Null.into())).unwrap();
            body.remove(cast).unwrap();
        }
        Ok(())
    });
    written.unwrap()
}

#[test]
fn all_survives_if_the_code_comes_out_the_same() {
    let written = rewrite(false, true);
    let (before, after) = (Parsed::new(&annotated()), Parsed::new(&written.bytes));
    assert_eq!((&before.members, &before.attributes), (&after.members, &after.attributes));
    assert_eq!((before.constants, written.notices), (after.constants, vec![]));
}

#[test]
fn offsets_move_with_the_code() {
    let written = rewrite(true, true);
    let (before, after) = (Parsed::new(&annotated()), Parsed::new(&written.bytes));
    assert_eq!(after.members["f"]["Unknown"], before.members["f"]["Unknown"]);
    assert!(after.constants.starts_with(&before.constants));
    let code = after.code("f");
    let variable = |table: &str| {
        let [[start, length, name, ty, slot]] = rows(&mut &code.attributes[table][..])[..] else {
            panic!()
        };
        format!("{start}+{length} {} {} {slot}", after.text(name), after.text(ty))
    };
    assert_eq!(variable("LocalVariableTable"), "0+9 x Ljava/lang/Comparable; 0");
    assert_eq!(variable("LocalVariableTypeTable"), "0+9 x TX; 0");
    assert_eq!(code.attributes["LineNumberTable"], words(&[1, 0, 17]));
    let annotations = &code.attributes["RuntimeVisibleTypeAnnotations"];
    assert_eq!((&annotations[..5], code.bytes[5]), (&[0, 2, 0x47, 0, 5][..], 192));
    assert_eq!(annotations[12..20], words(&[1, 0, 9, 0]));
    let expected = "AttributeDropped: <T: java.util.List f(java.lang.Object)>: the attribute \"Offsets\" of its code is left out, as it may hold offsets";
    assert!(!code.attributes.contains_key("Offsets"));
    assert_eq!(notices(&written), [expected]);
}

#[test]
fn an_annotation_goes_with_its_instruction() {
    let written = rewrite(true, false);
    let code = Parsed::new(&written.bytes).code("f");
    assert_eq!(code.attributes["RuntimeVisibleTypeAnnotations"][..3], [0, 1, 0x40]);
    assert!(written.notices[0].cause.starts_with("1 of its 2 RuntimeVisibleTypeAnnotations"));
    assert!(!written.notices[0].keeps_original_code());
}

#[test]
fn no_damaged_byte_makes_the_writer_panic() {
    let (whole, folder) = (annotated(), crate::fixtures::Folder::default());
    let mut written = 0;
    for (position, change) in (8..whole.len()).flat_map(|it| [(it, 1), (it, 0xff)]) {
        let mut bytes = whole.clone();
        bytes[position] ^= change;
        let (scene, _) = crate::input(folder.write("T.class", bytes)).into_partial_scene();
        for class in scene.application_classes() {
            let outcome = ClassWriter::new(&scene).write_with(class, |_, body| {
                let sink = Place::StaticField(scene.field_signature("Sink", "value", Type::INT));
                _ = body.insert_after(body.unit_at(0), Stmt::Store(sink, Constant::Int(1).into()));
                Ok(())
            });
            written += usize::from(outcome.is_ok());
        }
    }
    assert!(written > whole.len() / 2);
}
