//! The tables that all methods share.

use flowthrough_core::ir::{ClassName, Scene, Type};
use foldhash::HashMap;

use super::flow::{Flow, NodeId};
use super::heap::{Heap, Origin, is_exception};
use super::set::Block;
use super::template::Invocation;
use crate::model::{Global, Linker};

pub(super) struct World<'p, 's> {
    pub(super) scene: &'s Scene,
    pub(super) linker: Linker<'p, 's>,
    pub(super) flow: Flow<'s>,
    pub(super) heap: Heap<'s>,
    pub(super) invocations: Vec<Invocation<'s>>,
    /// By the position of a [`Global`].
    globals: [Option<NodeId>; 9],
    constants: HashMap<Type, NodeId>,
    builders: [Type; 2],
    reference: ClassName,
}

impl<'p, 's> World<'p, 's> {
    pub(super) fn new(linker: Linker<'p, 's>) -> Self {
        let scene = linker.scene;
        let mut flow = Flow::new(scene);
        if linker.program.summarizes {
            flow.filters.allow_narrowing();
        }
        Self {
            scene,
            linker,
            flow,
            heap: Heap::new(scene),
            invocations: Vec::new(),
            globals: Default::default(),
            constants: HashMap::default(),
            builders: ["java.lang.StringBuilder", "java.lang.StringBuffer"]
                .map(|it| scene.class_type(it)),
            reference: scene.class_name("java.lang.ref.Reference"),
        }
    }

    pub(super) fn global(&mut self, global: Global) -> NodeId {
        let find = || self.heap.static_node(&mut self.flow, global.field(self.scene));
        *self.globals[global as usize].get_or_insert_with(find)
    }

    /// A node that holds the object which stands for all constants of a type.
    pub(super) fn constant(&mut self, ty: Type) -> NodeId {
        *self.constants.entry(ty).or_insert_with(|| {
            let is_modelled = matches!(ty.as_class(), Some(ClassName::STRING | ClassName::CLASS));
            let origin = if is_modelled { Origin::Constant } else { Origin::Unknown(None) };
            let object = self.heap.shared_object(&mut self.flow, ty, origin);
            let node = self.flow.add_nodes(1);
            self.flow.add(node, Block::of(object));
            node
        })
    }

    /// Whether a library's objects of this type are one: there are many, and they hold little.
    pub(super) fn is_merged(&self, ty: Type) -> bool {
        ty == Type::STRING
            || self.builders.contains(&ty)
            || ty.element().is_some_and(Type::is_primitive)
            || ty.dimensions() == 0 && is_exception(self.scene, ty)
    }

    /// Whether the garbage collector hands objects of this class to the JDK.
    pub(super) fn is_reference(&self, class: ClassName) -> bool {
        self.scene.superclasses(class).any(|it| it == self.reference)
    }
}
