//! Programs in Jimple, which the tests with and without a JVM share.

use flowthrough_core::ir::Scene;

/// A scene with the classes of a text, and without a JDK.
pub fn scene_of(text: &str) -> Scene {
    let mut scene = Scene::new();
    for class in flowthrough_jimple::parse(&scene, text).unwrap() {
        scene.add_class(class).unwrap();
    }
    scene
}

/// `A` and `B` extend `Middle`, which extends `Base`.
pub const LIBRARY: &str = "
    class Base { int n; void base() { r := @this; return; } }
    class Middle extends Base { void middle() { r := @this; return; } }
    class A extends Middle {}
    class B extends Middle {}";

/// A method in which `x` is an `a` or a `b`, all of these types, and is then used so.
pub fn join(name: &str, [a, b, x]: [&str; 3], uses: &str) -> String {
    format!(
        "static void {name}(boolean c) {{
            {x} x; java.lang.Object o; Base e; int n;
            x = <Values: {a} a>; if c == 0 goto done; x = <Values: {b} b>;
          done:
            {uses}
            return;
        }}"
    )
}

pub const AS_BASE: &str = "virtualinvoke x.<Base: void base()>();";
pub const AS_MIDDLE: &str = "virtualinvoke x.<Middle: void middle()>();";

/// A class `T` whose frames are not plain. All but `both` need no class of [`LIBRARY`].
pub fn joins(with_both: bool) -> String {
    let (objects, arrays) = (["A", "B", "Middle"], ["A[]", "B[]", "Middle[]"]);
    let methods = [
        join("one", objects, AS_BASE),
        join("any", objects, "entermonitor x; exitmonitor x;"),
        join("elements", arrays, "e = x[0]; n = e.<Base: int n>;"),
        join("length", arrays, "n = lengthof x;"),
        join("copy", arrays, "o = virtualinvoke x.<java.lang.Object: java.lang.Object clone()>();"),
        join("lower", ["A", "Middle", "Middle"], &[AS_BASE, AS_MIDDLE].concat()),
        join("both", objects, &[AS_BASE, AS_MIDDLE].concat()),
    ];
    format!("class T {{ {} {OTHERS} }}", methods[..6 + usize::from(with_both)].concat())
}

const OTHERS: &str = r#"
    void <init>(int) {
        T r; java.lang.Error e; int n;
        r := @this; n := @parameter0;
        if n == 0 goto fail;
        specialinvoke r.<java.lang.Object: void <init>()>();
        return;
      fail:
        e = new java.lang.Error;
        if n < 0 goto construct;
        <T: int count> = n;
      construct:
        specialinvoke e.<java.lang.Error: void <init>()>();
        throw e;
    }
    static int count;
    static void dead(boolean c, A a, B b) {
        java.lang.Object x;
        if c == 0 goto other;
        x = a; entermonitor x; exitmonitor x;
        goto done;
      other:
        x = b; entermonitor x; exitmonitor x;
      done:
        return;
    }
    static void caught() {
        java.lang.Throwable t;
      begin:
        staticinvoke <T: void caught()>();
      end:
        return;
      handler:
        t := @caughtexception;
        throw t;
        catch java.io.IOException from begin to end with handler;
        catch java.sql.SQLException from begin to end with handler;
        catch java.lang.Throwable from begin to end with handler;
    }"#;

/// A method `f(n)` that adds `1000 * steps` to `count`, `n` times, in a loop of `10 * steps` bytes
/// and a few more. A switch follows the loop.
pub fn long_loop(steps: usize) -> String {
    let step = "s = <T: int count>; s = s + 1000; <T: int count> = s;\n".repeat(steps);
    format!(
        "static void f(int n) {{
            int s;
          again:
            if n <= 0 goto done;
            {step}
            n = n - 1;
            goto again;
          done:
            lookupswitch(n) {{ case -5: goto again; case 700: goto again; default: goto end; }};
          end:
            return;
        }}"
    )
}
