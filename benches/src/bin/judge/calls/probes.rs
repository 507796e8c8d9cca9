//! The probes that tell `CallRecorder` which site calls which method.

use std::sync::Mutex;

use flowthrough::prelude::*;
use flowthrough::transform::PassError;
use flowthrough::transform::instrument::{Code, Instrumentation};
use serde::{Deserialize, Serialize};

const RECORDER: &str = "java.lang.CallRecorder";

/// The most bytes that a site's probe takes, and that a method may have with its probes.
const PROBE_SIZE: usize = 14;
const METHOD_SIZE: usize = 60_000;

/// A method in any scene: its class, and its position there.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Member(String, usize);

impl Member {
    fn of(scene: &Scene, method: MethodSignature) -> Self {
        let position =
            scene.class(method.class).methods.iter().position(|it| it.signature == method);
        Self(scene[method.class].to_owned(), position.expect("a body's class declares it"))
    }

    pub fn signature(&self, scene: &Scene) -> MethodSignature {
        scene.class(scene.class_name(&self.0)).methods[self.1].signature
    }
}

/// What the numbers in the probes stand for. Both kinds count from 1.
#[derive(Default)]
pub struct Probes {
    pub methods: Mutex<Vec<Member>>,
    /// A method and an offset. One that is too large for a probe at each site has just one site.
    pub sites: Mutex<Vec<(u32, Option<u32>)>>,
}

/// What entering a method means to the recorder.
#[derive(Clone, Copy)]
enum Role {
    Library,
    /// It is recorded even if the JDK's code for a dynamic site calls it.
    Application,
    /// The JVM calls it to link a dynamic site.
    Linker,
    /// What it runs reflectively comes from the site that calls it.
    ReflectionApi,
    /// At a dynamic site, it is part of linking.
    Loader,
}

/// What a site means to the recorder.
#[derive(Clone, Copy)]
enum Kind {
    Plain,
    /// The JDK's code that runs here is not recorded, as the graphs have a model in its place.
    Dynamic,
    /// That code calls an operand's method here, which counts as a call from the dynamic site.
    HandsOver,
    /// The JVM does here what the reflection API was asked for.
    Reflects,
}

impl Probes {
    pub fn insert(&self, scene: &Scene, body: &mut Body, is_own: bool) -> Result<bool, PassError> {
        let name = names(scene, body.signature());
        // The JVM counts on these being empty. With a probe, every object would have a finalizer.
        if name == ("java.lang.Object", "<init>") || name.1 == "finalize" && body.unit_count() <= 2
        {
            return Ok(false);
        }
        let method = number(&self.methods, Member::of(scene, body.signature()));
        let role = if is_own { Role::Application } else { role(name) };
        let mut probes = Instrumentation::new(scene, body);
        let saved = probes.local(Type::LONG);
        let at = |code: &mut Code<'_>, offset, kind: Kind| {
            let site = number(&self.sites, (method, offset));
            let signature = recorder(scene, "at", &[Type::LONG, Type::INT, Type::INT]);
            code.call(signature, &[saved.into(), int(site), int(kind as u32)]);
        };
        probes.at_entry(|code| {
            if name == ("java.lang.System", "initPhase1") {
                code.call(recorder(scene, "start", &[]), &[]);
            }
            let enter = scene.method_signature(RECORDER, "enter", &[Type::INT; 2], Type::LONG);
            let state = code.result_of(enter, &[int(method), int(role as u32)]);
            code.assign(saved, state);
        });
        let sites: Vec<_> =
            body.units().filter_map(|it| Some((it, kind(scene, body, it)?))).collect();
        let size = body.units().filter_map(|unit| body.position(unit).offset).max().unwrap_or(0);
        if size as usize + PROBE_SIZE * sites.len() > METHOD_SIZE {
            probes.at_entry(|code| at(code, None, Kind::Plain));
        } else {
            for (unit, kind) in sites {
                probes.before(unit, |code| {
                    at(code, body.position(unit).offset, kind);
                    follow_thread(code, body.stmt(unit).invoke());
                });
            }
        }
        probes.on_exit(|code| code.call(recorder(scene, "leave", &[Type::LONG]), &[saved.into()]));
        if name == ("java.lang.Shutdown", "runHooks") {
            probes.on_return(|code, _| code.call(recorder(scene, "finish", &[]), &[]));
        }
        *body = probes.finish()?;
        Ok(true)
    }
}

fn follow_thread(code: &mut Code<'_>, call: Option<Invoke<'_>>) {
    let scene = code.scene();
    if let Some(Invoke { method, receiver: Some(thread), .. }) = call
        && names(scene, method) == ("java.lang.Thread", "start0")
    {
        code.call(recorder(scene, "starting", &[method.class.into()]), &[thread.into()]);
    }
}

fn role(name: (&str, &str)) -> Role {
    match name {
        ("java.lang.invoke.MethodHandleNatives", name)
            if name.starts_with("link") || name == "findMethodHandleType" =>
        {
            Role::Linker
        }
        ("java.lang.Class", "forName" | "newInstance")
        | ("java.lang.reflect.Constructor", "newInstance")
        | ("java.lang.reflect.Method", "invoke")
        | ("jdk.internal.misc.Unsafe", "ensureClassInitialized") => Role::ReflectionApi,
        ("java.lang.ClassLoader", "loadClass") | (_, "<clinit>") => Role::Loader,
        _ => Role::Library,
    }
}

/// `None` if the unit is no site.
fn kind(scene: &Scene, body: &Body, unit: Unit) -> Option<Kind> {
    let is_polymorphic = |method: MethodSignature| {
        matches!(method.class, ClassName::METHOD_HANDLE | ClassName::VAR_HANDLE)
            && scene
                .resolve_method(method)
                .found()
                .is_some_and(|it| scene.is_signature_polymorphic(it))
    };
    let kinds = body.mentions(unit).filter_map(|mention| match mention {
        Mention::Constant(Constant::Class(_)) => None,
        Mention::Constant(_) | Mention::Invoke(InvokeKind::Dynamic(_), _) => Some(Kind::Dynamic),
        Mention::Invoke(_, callee) if is_polymorphic(callee) => Some(Kind::Dynamic),
        Mention::Invoke(_, callee) => {
            Some(match (names(scene, body.signature()), names(scene, callee)) {
                (_, (_, "invoke0" | "newInstance0" | "forName0" | "ensureClassInitialized0")) => {
                    Kind::Reflects
                }
                (
                    ("java.lang.StringConcatHelper" | "java.util.Objects", _)
                    | ("java.lang.String", "valueOf")
                    | (_, "printString"),
                    ("java.lang.Object", "toString" | "hashCode" | "equals"),
                ) => Kind::HandsOver,
                _ => Kind::Plain,
            })
        }
        _ => Some(Kind::Plain),
    });
    kinds.last()
}

pub fn names(scene: &Scene, method: MethodSignature) -> (&str, &str) {
    (&scene[method.class], &scene[method.name])
}

fn recorder(scene: &Scene, name: &str, parameters: &[Type]) -> MethodSignature {
    scene.method_signature(RECORDER, name, parameters, Type::VOID)
}

fn int(number: u32) -> Immediate {
    Constant::Int(number as i32).into()
}

fn number<T>(table: &Mutex<Vec<T>>, item: T) -> u32 {
    let mut table = table.lock().expect("no holder panics");
    table.push(item);
    table.len() as u32
}
