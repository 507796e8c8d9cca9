//! Each of the validator's rules about types, with a statement that it takes and one that it
//! refuses. They are written in Jimple, which is why they stand outside the core crate.

use flowthrough_core::ir::{
    BodyBuilder, Constant, Dialect, Invoke, InvokeKind, Scene, Stmt, Type, Value,
};
use flowthrough_jimple::{parse, parse_body};

const CLASSES: &str = "
    interface Face extends java.lang.Object {}
    class Base extends java.lang.Object {}
    class Main extends Base {}
    class Other extends java.lang.Object {}
    class Orphan extends Missing {}";

const LOCALS: &str = "boolean z; char c; int i; long l; float f; double d; unknown u; null_type n; \
    java.lang.Object o; java.lang.Error e; Face face; Base base; Main main; Other other; \
    Orphan orphan; Missing missing; int[] ints; byte[] bytes; Base[] bases; Main[] mains; \
    Face[] faces";

/// The messages for a method of `Main` that returns a `Base`, and has `code` after its parameters.
fn messages(code: &str) -> Vec<String> {
    let mut scene = Scene::new();
    for class in parse(&scene, CLASSES).unwrap() {
        scene.add_class(class).unwrap();
    }
    let locals: Vec<_> = LOCALS.split("; ").map(|it| it.split_once(' ').unwrap()).collect();
    let types: Vec<_> = locals.iter().map(|(ty, _)| *ty).collect();
    let bind = |(index, (ty, name))| format!("{name} := @parameter{index}: {ty};");
    let bindings: String = locals.into_iter().enumerate().map(bind).collect();
    let text = format!(
        "class Main {{ Base run({}) {{ {LOCALS}; {bindings} {code}; end: return null; }} }}",
        types.join(", ")
    );
    let body = parse_body(&scene, &text).unwrap_or_else(|error| panic!("{code}: {error}"));
    let violations = body.validate(&scene).err().into_iter().flat_map(|it| it.violations);
    violations.map(|it| it.message).collect()
}

/// Each line is code that is well typed, or is followed by `=>` and a part of its one message.
fn check(lines: &str) {
    for line in lines.trim().lines() {
        let (code, expected) =
            line.split_once(" => ").map_or((line, None), |it| (it.0, Some(it.1)));
        let found = messages(code);
        let is_right = match expected {
            Some(expected) => found.len() == 1 && found[0].contains(expected),
            None => found.is_empty(),
        };
        assert!(is_right, "{}: {found:?}", line.trim());
    }
}

#[test]
fn assignments() {
    check(
        r#"
        z = i; c = 70000; i = z; base = main; o = ints; bases = mains; main = null; main = n
        face = other; faces = bases; missing = base; base = orphan; base = missing; u = l; l = u
        l = i => the value for l is of type int, but must be long
        f = 1.0 => of type double, but must be float
        o = i => of type int, but must be java.lang.Object
        i = null => of type null_type, but must be int
        n = o => must be null_type
        main = base => of type Base, but must be Main
        base = face => of type Face, but must be Base
        base = "text" => of type java.lang.String, but must be Base
        e = base => must be java.lang.Error
        mains = bases => of type Base[], but must be Main[]
        ints = bytes => of type byte[], but must be int[]
        face = ints => of type int[], but must be Face
        faces = ints => of type int[], but must be Face[]
        ints = missing => of type Missing, but must be int[]
        main = new Base => of type Base, but must be Main
        main := @this: Main
        other := @this: Main => of type Main, but must be Other
        other := @this: Other => @this is of type Main, but must be Other
        l := @parameter2: int => of type int, but must be long"#,
    );
}

#[test]
fn operators() {
    check(
        "
        i = z + c; d = d % d; l = l & l; l = l << i; i = l cmp l; i = f cmpl f; f = neg f; l = u * l
        i = i + l => the right operand is of type long, but must be int
        i = l - l => of type long, but must be int
        i = u + l => of type long, but must be int
        i = o * i => must be int or long or float or double
        f = f ^ f => the operand is of type float, but must be int or long
        l = l >> l => the distance is of type long
        d = d >>> i => the operand is of type double
        i = i cmp i => of type int, but must be long
        i = l cmpg l => must be float or double
        i = f cmpg d => the right operand is of type double
        l = l cmp l => of type int, but must be long
        i = neg o => the operand is of type java.lang.Object
        i = neg l => of type long, but must be int",
    );
}

#[test]
fn casts_and_tests() {
    check(
        "
        l = (long) c; z = (boolean) i; other = (Other) main; ints = (int[]) null; z = o instanceof Face
        i = (int) o => the operand is of type java.lang.Object
        o = (Base) i => the operand is of type int
        main = (Base) o => of type Base, but must be Main
        z = i instanceof Base => the operand is of type int
        z = o instanceof int => the tested type is of type int
        l = o instanceof Base => of type boolean, but must be long",
    );
}

#[test]
fn arrays() {
    check(
        "
        i = bytes[c]; bytes[0] = i; base = mains[0]; mains[0] = other; d = n[0]; i = lengthof n
        bases = newarray (Main)[z]; o = newmultiarray (int)[i][i]
        i = ints[l] => the index is of type long
        i = o[0] => but must be an array
        i = lengthof base => but must be an array
        l = lengthof ints => of type int, but must be long
        main = bases[0] => of type Base, but must be Main
        ints[0] = f => the value is of type float, but must be int
        bases[0] = i => the value is of type int
        ints = newarray (int)[l] => the length is of type long
        ints = newarray (byte)[1] => of type byte[], but must be int[]
        o = newarray (void)[1] => there are no arrays of void
        o = newmultiarray (int)[i][f] => the length is of type float
        ints = newmultiarray (int)[i][i] => of type int[][], but must be int[]",
    );
}

#[test]
fn fields_and_calls() {
    check(
        "
        i = main.<Base: char x>; <Base: Base y> = main; interfaceinvoke other.<Face: void m(int)>(z)
        specialinvoke main.<Base: void m()>(); specialinvoke other.<Other: void <init>()>()
        i = other.<Base: int x> => the object is of type Other, but must be Base
        l = <Base: int y> => of type int, but must be long
        main.<Base: Main x> = base => the value is of type Base, but must be Main
        virtualinvoke other.<Base: void m()>() => the receiver is of type Other, but must be Base
        interfaceinvoke i.<Face: void m()>() => the receiver is of type int
        specialinvoke base.<Base: void m()>() => the receiver is of type Base, but must be Main
        staticinvoke <Base: void m(int,long)>(i, i) => argument 1 is of type int, but must be long
        main = staticinvoke <Base: Base m()>() => of type Base, but must be Main
        virtualinvoke base.<Base: void <init>()>() => cannot call <init>
        staticinvoke <Base: void <clinit>()>() => cannot call <clinit>",
    );
}

#[test]
fn control() {
    let catch = |local, class| {
        format!("a: return main; b: {local} := @caughtexception; catch {class} from a to b with b")
    };
    check(&format!(
        "
        if z < c goto end; if other == main goto end; if u != null goto end; entermonitor ints
        throw e; throw null; throw orphan; return main
        if l == l goto end => the left operand is of type long, but must be int
        if i > f goto end => the right operand is of type float
        if o < o goto end => of type java.lang.Object, but must be int
        if o == 0 goto end => the right operand is of type int
        lookupswitch(l) {{ case 1: goto end; default: goto end; }} => the key is of type long
        tableswitch(o) {{ case 1: goto end; default: goto end; }} => the key is of type java
        return other => the result is of type Other, but must be Base
        throw base => the exception is of type Base, but must be java.lang.Throwable
        entermonitor i => the monitor is of type int
        exitmonitor l => the monitor is of type long
        (0) nop; base = Phi(main #0)
        (0) nop; main = Phi(base #0) => of type Base, but must be Main
        {}
        {} => of type java.lang.Exception, but must be java.lang.Error
        {} => the exception is of type Base",
        catch("e", "java.lang.LinkageError"),
        catch("e", "java.lang.Exception"),
        catch("o", "Base"),
    ));
}

#[test]
fn a_textbook_body_has_only_words() {
    let scene = Scene::new();
    let is_valid = |parameter, value: Value<'_>| {
        let signature = scene.method_signature("Main", "f", &[parameter], Type::WORD);
        let mut builder = BodyBuilder::new(signature, Dialect::Textbook);
        let local = builder.local("x", Type::WORD);
        builder.push(Stmt::Identity(local, flowthrough_core::ir::Binding::Parameter(0, parameter)));
        builder.assign(local, value);
        builder.finish().unwrap().validate(&scene).is_ok()
    };
    let one = [Constant::Long(1).into()];
    let call = |parameter, result| {
        let signature = scene.method_signature("Main", "g", &[parameter], result);
        Value::from(Invoke::new(InvokeKind::Static, signature, None, &one))
    };
    for (ty, expected) in [(Type::WORD, true), (Type::INT, false)] {
        assert_eq!(is_valid(ty, one[0].into()), expected);
        assert_eq!(is_valid(Type::WORD, Value::NewArray(ty, one[0])), expected);
        assert_eq!(is_valid(Type::WORD, call(ty, Type::WORD)), expected);
        assert_eq!(is_valid(Type::WORD, call(Type::WORD, ty)), expected);
    }
    assert!(!is_valid(Type::WORD, Constant::Int(1).into()));
}
