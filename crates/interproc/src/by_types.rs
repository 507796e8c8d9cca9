//! Call graphs that know of a receiver only its declared type: CHA and RTA.
//!
//! Both keep a growing set of classes that have instances, and dispatch each selector on those
//! that fit it. RTA adds a class when it is allocated. CHA starts with all but the JDK's, and adds
//! each module of the JDK whole when the program first uses it.
//!
//! No body is built, and all sites of a selector share their targets.

use flowthrough_core::DenseId;
use flowthrough_core::ir::{Body, ClassName, InvokeKind, Mention, MethodType, Spot, Symbol, Type};
use foldhash::HashMap;

use crate::call_graph::{CallGraph, CallKind, MethodId, Reason};
use crate::model::{Host, Linker, Selector, Target, is_concrete};
use crate::program::{Program, ProgramError};

impl<'s> Program<'s> {
    /// The call graph by class hierarchy analysis: a virtual call may be made on any subtype of
    /// the class that it names, in the application, its libraries, or a module of the JDK that
    /// reachable code uses.
    #[doc(alias = "CHATransformer")]
    pub fn cha(&self) -> Result<CallGraph<'s>, ProgramError> {
        Analysis::run(self, true)
    }

    /// The call graph by rapid type analysis: a virtual call may be made on the subtypes that
    /// reachable code allocates.
    pub fn rta(&self) -> Result<CallGraph<'s>, ProgramError> {
        Analysis::run(self, false)
    }
}

/// What meets at a class or interface.
#[derive(Default)]
struct Meeting {
    is_instantiated: bool,
    /// Whether its module is known to have been added.
    is_used: bool,
    /// Whether a stand-in is of this type.
    has_stand_in: bool,
    /// Its subtypes that have instances.
    receivers: Vec<ClassName>,
    /// The selectors that name it.
    selectors: Vec<Selector>,
}

struct Analysis<'p, 's> {
    linker: Linker<'p, 's>,
    /// By the index of a class's name.
    classes: Vec<Meeting>,
    /// The classes that have a missing supertype, and so may fit any selector, under each of
    /// their methods.
    uncertain: HashMap<(Symbol, MethodType), Vec<ClassName>>,
    /// The selectors by their name and type.
    namesakes: HashMap<(Symbol, MethodType), Vec<Selector>>,
    /// By selector.
    targets: Vec<Vec<MethodId>>,
    /// By selector, a missing class that hides a target.
    hidden: Vec<Option<ClassName>>,
    /// The sites that call `values()` of all enums, and how many of those each has been given.
    enum_sites: Vec<(Host, Spot, usize)>,
    /// For CHA, the modules that have been added.
    modules: Option<Vec<String>>,
}

impl<'p, 's> Analysis<'p, 's> {
    fn run(program: &'p Program<'s>, is_cha: bool) -> Result<CallGraph<'s>, ProgramError> {
        let (linker, drivers) = Linker::new(program)?;
        let mut analysis = Self {
            linker,
            classes: Vec::new(),
            uncertain: HashMap::default(),
            namesakes: HashMap::default(),
            targets: Vec::new(),
            hidden: Vec::new(),
            enum_sites: Vec::new(),
            modules: is_cha.then(Vec::new),
        };
        // Arrays have the methods of `Object`.
        analysis.instantiate(ClassName::OBJECT);
        if is_cha {
            analysis.instantiate_all(program.scene.application_class_names());
            analysis.instantiate_all(program.scene.module_class_names(None));
        }
        let (mut mentions, mut root_selectors) = (Vec::new(), Vec::new());
        for driver in drivers {
            for (spot, mention) in mentions_of(&driver.body) {
                root_selectors.extend(analysis.visit(driver.host, spot, mention));
            }
        }
        let mut next = 0;
        while next < analysis.linker.graph.partial().method_count() || analysis.call_enums() {
            if next < analysis.linker.graph.partial().method_count() {
                analysis.scan(MethodId::from_index(next), &mut mentions);
                next += 1;
            }
        }
        Ok(analysis.finish(&root_selectors))
    }

    fn scan(&mut self, id: MethodId, mentions: &mut Vec<(Spot, Mention)>) {
        self.use_module_of(self.linker.graph.partial().method(id).signature.class);
        self.linker.enter(id);
        let (graph, method) = (self.linker.graph.partial(), self.linker.graph.partial().method(id));
        if let Some(body) = graph.replacement(id) {
            mentions.extend(body.into_iter().flat_map(mentions_of));
        } else if let Err(error) = method.list_mentions(self.linker.scene, mentions) {
            self.linker.graph.add_gap(id, None, Reason::BadBody(Box::new(error)));
        }
        for (spot, mention) in mentions.drain(..) {
            self.visit(Host::Method(id), spot, mention);
        }
    }

    /// Links a site, and gives its selector if it has one.
    #[inline]
    fn visit(&mut self, host: Host, spot: Spot, mention: Mention) -> Option<Selector> {
        let link = self.linker.link(host, spot, mention);
        let (graph, caller) = (&mut self.linker.graph, host.at(spot));
        let direct =
            if let Target::Method(kind, it) = link.target { Some((kind, it)) } else { None };
        for (kind, method) in
            direct.into_iter().chain(link.reflective.map(|it| (CallKind::Reflective, it)))
        {
            let callee = graph.reach(method);
            graph.add_edge(caller, kind, callee);
        }
        match (mention, link.target) {
            (Mention::New(class), _) => self.instantiate(class),
            (_, Target::Virtual(selector)) => {
                caller.into_iter().for_each(|it| graph.add_edges(it, CallKind::Virtual, selector));
                while self.targets.len() <= selector as usize {
                    self.add_selector();
                }
                return Some(selector);
            }
            (_, Target::EnumValues) => self.enum_sites.push((host, spot, 0)),
            (_, Target::StandIn(ty)) if ty != Type::STRING => {
                let scene = self.linker.scene;
                for class in ty.as_class().into_iter().flat_map(|it| scene.supertypes(it)) {
                    self.meeting(class).has_stand_in = true;
                }
            }
            _ => {}
        }
        None
    }

    /// Links the enums that have been mentioned since the last call; false if there are none.
    fn call_enums(&mut self) -> bool {
        let mut has_changed = false;
        for index in 0..self.enum_sites.len() {
            let (host, spot, _) = self.enum_sites[index];
            while let Some(values) = self.linker.enum_values.get(self.enum_sites[index].2) {
                self.visit(host, spot, Mention::Invoke(InvokeKind::Static, values.signature));
                self.enum_sites[index].2 += 1;
                has_changed = true;
            }
        }
        has_changed
    }

    fn meeting(&mut self, class: ClassName) -> &mut Meeting {
        if self.classes.len() <= class.index() {
            self.classes.resize_with(class.index() + 1, Meeting::default);
        }
        &mut self.classes[class.index()]
    }

    fn use_module_of(&mut self, class: ClassName) {
        if self.modules.is_none() || std::mem::replace(&mut self.meeting(class).is_used, true) {
            return;
        }
        let scene = self.linker.scene;
        if let (Some(modules), Some(module)) = (&mut self.modules, scene.module_of(class))
            && !modules.contains(&module)
        {
            let classes = scene.module_class_names(Some(&module));
            modules.push(module);
            classes.iter().for_each(|&class| self.meeting(class).is_used = true);
            self.instantiate_all(classes);
        }
    }

    fn instantiate_all(&mut self, classes: impl IntoIterator<Item = ClassName>) {
        let scene = self.linker.scene;
        let concrete = classes.into_iter().filter(|&it| is_concrete(scene.class(it)));
        concrete.for_each(|class| self.instantiate(class));
    }

    fn add_selector(&mut self) {
        let selector = self.targets.len() as Selector;
        let named = self.linker.selectors[selector as usize];
        self.use_module_of(named.class);
        self.targets.push(Vec::new());
        self.hidden.push(None);
        self.namesakes.entry((named.name, named.ty)).or_default().push(selector);
        self.meeting(named.class).selectors.push(selector);
        for index in 0..self.meeting(named.class).receivers.len() {
            self.dispatch(selector, self.classes[named.class.index()].receivers[index], true);
        }
        for class in self.uncertain.get(&(named.name, named.ty)).cloned().unwrap_or_default() {
            self.dispatch(selector, class, false);
        }
    }

    fn instantiate(&mut self, class: ClassName) {
        if std::mem::replace(&mut self.meeting(class).is_instantiated, true) {
            return;
        }
        let scene = self.linker.scene;
        let is_certain = scene.has_complete_hierarchy(class);
        for supertype in scene.supertypes(class) {
            self.meeting(supertype).receivers.push(class);
            for index in 0..self.meeting(supertype).selectors.len() {
                self.dispatch(self.classes[supertype.index()].selectors[index], class, true);
            }
            let methods = scene.class(supertype).methods.iter().filter(|_| !is_certain);
            for method in methods.filter(|it| !it.is_static() && it.signature.name != Symbol::INIT)
            {
                let key = (method.signature.name, method.signature.ty);
                self.uncertain.entry(key).or_default().push(class);
                for selector in self.namesakes.get(&key).cloned().unwrap_or_default() {
                    self.dispatch(selector, class, false);
                }
            }
        }
    }

    /// If the class is not known to fit, a missing class that hides a target is not held against
    /// the selector: that would list nearly every call of the program.
    #[inline]
    fn dispatch(&mut self, selector: Selector, class: ClassName, is_known_to_fit: bool) {
        let (target, hidden) = self.linker.dispatch(selector, class.into());
        if let Some(target) = target {
            let (id, targets) =
                (self.linker.graph.reach(target), &mut self.targets[selector as usize]);
            if targets.last() != Some(&id) {
                targets.push(id);
            }
        }
        let known = &mut self.hidden[selector as usize];
        *known = known.or(hidden.filter(|_| is_known_to_fit));
    }

    fn finish(mut self, root_selectors: &[Selector]) -> CallGraph<'s> {
        for &root in root_selectors.iter().flat_map(|&it| &self.targets[it as usize]) {
            self.linker.graph.add_edge(None, CallKind::Virtual, root);
        }
        let selectors = self.linker.selectors.iter().zip(&self.hidden);
        let reasons = selectors.map(|(named, hidden)| {
            let is_unknown = self.classes[named.class.index()].has_stand_in;
            hidden.map(Reason::MissingClass).or(is_unknown.then_some(Reason::UnknownReceiver))
        });
        let reasons: Vec<_> = reasons.collect();
        let sites = self.linker.graph.sharing_sites();
        let gaps: Vec<_> = sites.filter(|&(_, it)| reasons[it as usize].is_some()).collect();
        for ((method, spot), selector) in gaps {
            self.linker.list(Host::Method(method), spot, reasons[selector as usize].clone());
        }
        self.linker.graph.finish(self.targets)
    }
}

fn mentions_of(body: &Body) -> impl Iterator<Item = (Spot, Mention)> {
    body.units().flat_map(|unit| body.mentions(unit).map(move |it| (Spot::Unit(unit), it)))
}
