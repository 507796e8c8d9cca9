//! The summary of a method that the table does not have: data may go from any operand to the
//! result, the receiver, arguments that can be written to, callbacks and exceptions.

use flowthrough_core::ir::{ClassKind, FieldSignature, Local, MethodSignature, Symbol, Type};

use super::callbacks::functional_method;
use super::writer::Writer;
use super::{Part, is_one_of, is_value, owner};

/// What the JDK's wrappers read from and write to.
const CHANNELS: [&str; 4] =
    ["java.lang.AutoCloseable", "java.lang.Appendable", "java.nio.Buffer", "java.io.DataOutput"];

/// How the names of the JDK's methods begin that only read their arrays.
const READERS: [&str; 9] =
    ["<init>", "write", "print", "update", "set", "put", "valueOf", "copyValueOf", "wrap"];

/// The names of the JDK's static methods that quote an argument when they refuse it.
const PARSERS: [&str; 6] = ["valueOf", "create", "compile", "of", "get", "fromString"];

/// How the names of static methods begin that keep their arguments, and that give those back.
const SETTERS: [&str; 7] = ["set", "put", "add", "register", "store", "save", "bind"];
const GETTERS: [&str; 7] = ["get", "current", "instance", "find", "load", "lookup", "remove"];

/// What a call is given.
struct Given {
    /// Whether the method is the JDK's, which sees the application's objects only by their methods.
    is_jdk: bool,
    /// The data of the arguments.
    passed: Option<Local>,
    /// The same with the receiver's.
    data: Option<Local>,
    /// The objects that are passed, and their elements.
    objects: Vec<Local>,
}

impl Writer<'_, '_> {
    pub(super) fn assume_the_most(&mut self) {
        let mut given = self.given();
        let state = self.use_static_state(&mut given);
        let this = self.this.filter(|&it| {
            self.named.name == Symbol::INIT || !is_value(self.scene, self.type_of(it))
        });
        if let Some(this) = this.filter(|_| self.result_type != Type::BOOLEAN || !given.is_jdk) {
            self.keep(this, given.passed, &given);
            if self.named.name == Symbol::INIT {
                self.wrap_arguments(this, &given);
            }
        } else if let (Some(this), Some(passed)) = (this, given.passed) {
            let name = &self.scene[self.named.name];
            if !name.starts_with("equals") && !name.starts_with("is") && !name.starts_with("has") {
                self.keep(this, Some(passed), &given);
            }
        }
        let callbacks = self.callbacks_of_call();
        let mut data = given.data;
        if !callbacks.is_empty() || !is_value(self.scene, self.result_type) {
            let result = self.make_result(this, &given);
            state.into_iter().for_each(|state| self.share(result, state));
            if !callbacks.is_empty() {
                data = Some(self.call_back(result, this, &callbacks, data));
            }
            if self.result_type == Type::OBJECT {
                let held = self.read(result, Part::Contents);
                self.results.push(held);
            }
        }
        if let Some(data) = data {
            self.fill_arguments(data, given.is_jdk);
            self.results.push(data);
            if self.may_quote(given.is_jdk) {
                self.script.may_throw(data);
            }
        }
    }

    fn given(&mut self) -> Given {
        let scene = self.scene;
        let class = owner(scene, self.named);
        let is_platform = ["javax.", "jdk.", "sun."].iter().any(|it| scene[class].starts_with(it));
        let is_jdk = (scene[class].starts_with("java.")
            || is_platform && !scene.class(class).is_phantom())
            && !matches!(&scene[self.named.name], "writeObject" | "invoke" | "invokeExact");
        let depth = if is_jdk { Part::Text } else { Part::Everything };
        let (mut passed, mut objects) = (None, Vec::new());
        let is_joining = scene[self.named.name].starts_with("makeConcat");
        for argument in self.arguments.clone() {
            let ty = self.type_of(argument);
            let is_shown = is_joining
                || matches!(
                    scene.display(ty.base()).to_string().as_str(),
                    "java.lang.Object" | "java.lang.CharSequence" | "java.lang.Iterable"
                );
            if !is_shown && self.is_container(ty) {
                self.drain(argument);
            }
            let data =
                if is_shown { self.show(argument, depth) } else { self.read(argument, depth) };
            passed = Some(passed.map_or(data, |it| self.script.mix(it, data)));
            let is_printed = is_shown && self.this.is_some_and(|it| self.is_channel(it));
            if !is_value(scene, ty.base()) && !is_printed {
                objects.push(argument);
                let holders = ["java.util.concurrent.CompletionStage", "java.util.Optional"];
                if self.is_container(ty) || is_one_of(scene, ty, &holders) {
                    objects.push(self.read(argument, Part::Contents));
                }
            }
        }
        let depth =
            if scene.class(class).kind == ClassKind::Application { depth } else { Part::Text };
        let data = match (self.this.map(|it| self.read(it, depth)), passed) {
            (Some(own), Some(passed)) => Some(self.script.mix(own, passed)),
            (own, passed) => own.or(passed),
        };
        Given { is_jdk, passed, data, objects }
    }

    /// A static setter keeps what it is given for the getters of its class. For a getter, gives the
    /// object that stands for that state.
    fn use_static_state(&mut self, given: &mut Given) -> Option<Local> {
        let (scene, class) = (self.scene, self.named.class);
        let is_named =
            |verbs: &[&str]| verbs.iter().any(|it| scene[self.named.name].starts_with(it));
        let (sets, gets) = (is_named(&SETTERS), is_named(&GETTERS));
        let has_state =
            !given.is_jdk || matches!(&scene[class], "java.lang.System" | "java.lang.Thread");
        if self.this.is_some() || !has_state || !sets && !gets {
            return None;
        }
        let field = FieldSignature { class, name: scene.symbol("<state>"), ty: class.into() };
        let state = self.script.load(None, field);
        if sets {
            self.keep(state, given.passed, given);
            return None;
        }
        let kept = self.read(state, Part::Text);
        given.data = Some(given.data.map_or(kept, |it| self.script.mix(it, kept)));
        Some(state)
    }

    fn is_channel(&self, value: Local) -> bool {
        is_one_of(self.scene, self.type_of(value), &CHANNELS)
    }

    fn keep(&mut self, holder: Local, data: Option<Local>, given: &Given) {
        for &value in data.iter().chain(&given.objects) {
            self.write(holder, Part::Contents, value);
        }
    }

    fn wrap_arguments(&mut self, wrapper: Local, given: &Given) {
        if is_value(self.scene, self.type_of(wrapper)) {
            return;
        }
        for argument in self.arguments.clone() {
            let ty = self.type_of(argument);
            let is_buffer =
                ty.element().is_some_and(Type::is_primitive) && self.is_channel(wrapper);
            if is_buffer || self.is_channel(argument) || !given.is_jdk && self.is_container(ty) {
                self.share(wrapper, argument);
            }
        }
    }

    /// A new object that holds whatever the operands are or hold. The receiver may come back too.
    fn make_result(&mut self, this: Option<Local>, given: &Given) -> Local {
        let result = self.fresh_result();
        self.keep(result, None, given);
        self.wrap_arguments(result, given);
        if let Some(this) = this {
            let is_view =
                self.result_type.element().is_none() && self.is_container(self.result_type);
            if is_view || self.is_channel(result) || !given.is_jdk {
                self.share(result, this);
            }
            let held = self.read(this, Part::Contents);
            self.write(result, Part::Contents, held);
            let (own, wanted) = (self.type_of(this), self.result_type);
            if wanted != Type::OBJECT && self.scene.is_subtype(own, wanted) == Some(true) {
                self.results.push(this);
            }
        }
        result
    }

    fn callbacks_of_call(&self) -> Vec<(Local, MethodSignature)> {
        let (scene, mut found) = (self.scene, Vec::new());
        if let Some(this) = self.this {
            let ty = owner(scene, self.named).into();
            let mut methods = self.callbacks.below(ty).to_vec();
            if self.is_concrete() {
                methods = self.callbacks.overridden(scene, ty);
                methods.extend(functional_method(scene, ty).filter(|it| !methods.contains(it)));
            }
            found.extend(methods.into_iter().map(|method| (this, method)));
        }
        let is_joining = scene[self.named.name].starts_with("makeConcat");
        for &argument in self.arguments.iter().filter(|_| !is_joining) {
            let ty = self.type_of(argument);
            if !self.is_container(ty) && !is_value(scene, ty) {
                let methods = self.callbacks.of_argument(scene, ty);
                found.extend(methods.into_iter().map(|method| (argument, method)));
            }
        }
        found
    }

    /// Callbacks get what `pool` and the receiver hold, and add to it. Gives the data of all that.
    fn call_back(
        &mut self,
        pool: Local,
        this: Option<Local>,
        callbacks: &[(Local, MethodSignature)],
        data: Option<Local>,
    ) -> Local {
        self.is_deferred = true;
        data.into_iter().for_each(|data| self.write(pool, Part::Contents, data));
        let start = self.script.begin_loop();
        let mut held: Vec<_> =
            this.iter().chain([&pool]).map(|&it| self.read(it, Part::Contents)).collect();
        held.extend(this.map(|it| self.read(it, Part::Keys)));
        let held = self.script.either(&held).expect("there is a pool");
        for &(receiver, method) in callbacks {
            let parameters = &self.scene[method.ty].parameters;
            for &buffer in parameters.iter().filter(|it| it.element().is_some()) {
                let buffer = self.script.allocate(buffer);
                self.write(pool, Part::Contents, buffer);
            }
            // A thread or a future keeps what its task throws.
            let keepers = ["java.lang.Thread", "java.util.concurrent.Future"];
            let mut holders = this.into_iter().chain([pool]);
            let keeper = holders.rfind(|&it| is_one_of(self.scene, self.type_of(it), &keepers));
            let attempt = keeper.map(|it| (it, self.script.begin_attempt()));
            let result = self.call(method, receiver, &vec![held; parameters.len()]);
            if let Some((keeper, attempt)) = attempt {
                let (exception, after) = self.script.begin_handler(attempt);
                self.write(keeper, Part::Keys, exception);
                self.script.end_handler(after);
            }
            if let Some(result) = result {
                for &holder in this.iter().chain([&pool]) {
                    self.write(holder, Part::Contents, result);
                }
            }
        }
        self.script.end_loop(start);
        self.read(pool, Part::Text)
    }

    fn fill_arguments(&mut self, data: Local, is_jdk: bool) {
        let (scene, name) = (self.scene, &self.scene[self.named.name]);
        let only_reads = READERS.iter().any(|it| name.starts_with(it)) && name != "writeTo";
        let fills_arrays = !only_reads && (self.this.is_some() || self.result_type.is_primitive());
        for argument in self.arguments.clone() {
            let ty = self.type_of(argument);
            let is_output = match ty.element() {
                Some(element) => element.is_primitive() && fills_arrays,
                None if name == "<init>" => false,
                None => {
                    let outputs = ["java.lang.Appendable", "java.io.OutputStream"];
                    is_one_of(scene, ty, &outputs)
                        || !only_reads && self.is_channel(argument) && self.this.is_some()
                }
            };
            if !is_jdk && !is_value(scene, ty) {
                self.write(argument, Part::Everything, data);
            } else if is_output {
                self.write(argument, Part::Contents, data);
            }
        }
    }

    /// Whether it may throw an exception that has some of its data.
    fn may_quote(&self, is_jdk: bool) -> bool {
        let declared = self.scene.resolve_method(self.named).candidate();
        !is_jdk
            || declared.is_some_and(|it| !it.exceptions.is_empty())
            || self.this.is_none()
                && PARSERS.contains(&&self.scene[self.named.name])
                && self.arguments.first().is_some_and(|&it| self.type_of(it) == Type::STRING)
    }
}
