//! Objects and their fields.

use std::rc::Rc;

use flowthrough_core::DenseId;
use flowthrough_core::ir::{ClassName, FieldSignature, Modifiers, Scene, Type};
use foldhash::HashMap;

use super::flow::{Flow, NodeId};
use super::options::ContextId;
use super::set::{Block, ObjectId};
use crate::call_graph::CallSite;
use crate::model::Global;
use crate::model::summaries::{Part, is_value};

/// A place where objects come into being.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Allocation {
    /// The objects' class or array type. For unknown ones it is a supertype, and for an array
    /// that reflection makes it is `null_type[]`.
    pub ty: Type,
    /// Where they come from.
    pub origin: Origin,
}

/// Where the objects of an [`Allocation`] come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// This unit allocates them.
    Site(CallSite),
    /// Any site of a library that allocates the type. Exceptions, strings, string builders and
    /// arrays of primitives are merged so.
    Library,
    /// They are all constants of the type: strings or `Class` objects.
    Constant,
    /// The JVM makes them, or the client that calls the entry points.
    Jvm,
    /// Code that is not analysed gives them: at this site, or else as a stand-in or in a field of
    /// another unknown object.
    Unknown(Option<CallSite>),
}

/// The number of an [`Allocation`].
pub(super) type AllocationId = u32;

#[derive(Clone, Copy)]
pub(super) struct Object {
    pub(super) allocation: AllocationId,
    pub(super) context: ContextId,
    pub(super) ty: Type,
    /// Whether its class, and so what a call on it runs, is unknown.
    pub(super) is_opaque: bool,
    /// Whether it never changes and holds no other object, as a string or a file's name.
    is_value: bool,
}

/// The field that stands for all elements of an array.
pub(super) const ELEMENT: u32 = 0;
/// The number of [`Global::AnyField`].
pub(super) const ANY_FIELD: u32 = 1;
/// The numbers of [`Part::Keys`] and [`Part::Backing`]. The contents are the elements.
pub(super) const KEYS: u32 = 2;
pub(super) const BACKING: u32 = 3;

pub(super) struct Heap<'s> {
    scene: &'s Scene,
    pub(super) allocations: Vec<Allocation>,
    allocation_ids: HashMap<Allocation, AllocationId>,
    first_sites: HashMap<Type, AllocationId>,
    /// By id. Those in a gap are never asked for.
    pub(super) objects: Vec<Object>,
    /// The last part of a key tells the calls of a conduit apart.
    object_ids: HashMap<(AllocationId, ContextId, Option<u32>), ObjectId>,
    /// The next ids for exceptions, for arrays and for the rest. Each kind takes whole blocks, so
    /// that the many sets of one kind are short.
    next_ids: [usize; 3],
    /// By number, the type of each field.
    field_types: Vec<Type>,
    /// The number of each field, under each signature that has named it.
    pub(super) fields: HashMap<FieldSignature, u32>,
    pub(super) field_nodes: HashMap<(ObjectId, u32), NodeId>,
    pub(super) static_nodes: HashMap<u32, NodeId>,
    class_fields: HashMap<ClassName, Rc<[u32]>>,
}

impl<'s> Heap<'s> {
    pub(super) fn new(scene: &'s Scene) -> Self {
        Self {
            scene,
            allocations: Vec::new(),
            allocation_ids: HashMap::default(),
            first_sites: HashMap::default(),
            objects: Vec::new(),
            object_ids: HashMap::default(),
            next_ids: [0; 3],
            field_types: vec![Type::OBJECT; 4],
            fields: HashMap::from_iter([
                (Global::AnyField.field(scene), ANY_FIELD),
                (Part::Contents.field(scene), ELEMENT),
                (Part::Keys.field(scene), KEYS),
                (Part::Backing.field(scene), BACKING),
            ]),
            field_nodes: HashMap::default(),
            static_nodes: HashMap::default(),
            class_fields: HashMap::default(),
        }
    }

    pub(super) fn allocation(&mut self, ty: Type, origin: Origin) -> AllocationId {
        // One object is every class, even an unknown one, whose loader and module are then known.
        let origin = if ty == ClassName::CLASS.into() { Origin::Constant } else { origin };
        *self.allocation_ids.entry(Allocation { ty, origin }).or_insert_with_key(|&allocation| {
            self.allocations.push(allocation);
            self.allocations.len() as AllocationId - 1
        })
    }

    pub(super) fn object_count(&self) -> usize {
        self.object_ids.len()
    }

    /// The object of an allocation. Only a site's own objects are told apart by context.
    pub(super) fn object(
        &mut self,
        flow: &mut Flow,
        allocation: AllocationId,
        context: ContextId,
        call: Option<u32>,
    ) -> ObjectId {
        let Allocation { ty, origin } = self.allocations[allocation as usize];
        let is_own = matches!(origin, Origin::Site(_));
        let (context, call) = if is_own { (context, call) } else { Default::default() };
        *self.object_ids.entry((allocation, context, call)).or_insert_with(|| {
            let has_known_methods =
                matches!(ty.as_class(), None | Some(ClassName::STRING | ClassName::CLASS));
            let is_opaque = matches!(origin, Origin::Unknown(_)) && !has_known_methods;
            let object =
                Object { allocation, context, ty, is_opaque, is_value: is_value(self.scene, ty) };
            let kind = if is_exception(self.scene, ty) {
                0
            } else {
                1 + usize::from(ty.dimensions() == 0)
            };
            let next = &mut self.next_ids[kind];
            if next.is_multiple_of(64) {
                *next = self.objects.len();
                self.objects.resize(*next + 64, object);
            }
            self.objects[*next] = object;
            let id = ObjectId::from_index(*next);
            *next += 1;
            flow.filters.add_object(id, ty);
            id
        })
    }

    /// The object of the first site that allocates the type. Only what holds text and nothing else
    /// is still told apart by site.
    pub(super) fn coarse_object(&mut self, flow: &mut Flow, allocation: AllocationId) -> ObjectId {
        let (scene, Allocation { ty, origin }) =
            (self.scene, self.allocations[allocation as usize]);
        let allocation = match origin {
            Origin::Site(_) if !is_text(scene, ty) => {
                *self.first_sites.entry(ty).or_insert(allocation)
            }
            _ => allocation,
        };
        self.object(flow, allocation, ContextId::default(), None)
    }

    /// The one object of an allocation that has no site.
    pub(super) fn shared_object(&mut self, flow: &mut Flow, ty: Type, origin: Origin) -> ObjectId {
        let allocation = self.allocation(ty, origin);
        self.object(flow, allocation, ContextId::default(), None)
    }

    /// The number of the field that a signature refers to.
    pub(super) fn field(&mut self, signature: FieldSignature) -> u32 {
        if let Some(&field) = self.fields.get(&signature) {
            return field;
        }
        let field = *self.fields.entry(declared(self.scene, signature)).or_insert_with(|| {
            self.field_types.push(signature.ty);
            self.field_types.len() as u32 - 1
        });
        *self.fields.entry(signature).or_insert(field)
    }

    /// The type of what an object can hold in a field, if that is references.
    #[inline]
    pub(super) fn content_type(&self, object: ObjectId, field: u32) -> Option<Type> {
        let ty = self.objects[object.index()].ty;
        match field {
            ELEMENT if ty.dimensions() > 0 => ty.element().filter(|it| it.is_reference()),
            ELEMENT | KEYS | BACKING if self.objects[object.index()].is_value => None,
            _ => Some(self.field_types[field as usize]),
        }
    }

    /// The fields in which an object can hold references.
    pub(super) fn fields_of(&mut self, object: ObjectId) -> Rc<[u32]> {
        let scene = self.scene;
        let Some(class) = self.objects[object.index()].ty.as_class() else {
            return [ELEMENT].into();
        };
        if let Some(fields) = self.class_fields.get(&class) {
            return fields.clone();
        }
        let fields = scene.superclasses(class).flat_map(|it| &scene.class(it).fields);
        let fields = fields.filter(|it| !it.modifiers.contains(Modifiers::STATIC));
        let fields = fields.map(|it| it.signature).filter(|it| it.ty.is_reference());
        let fields = fields.map(|it| self.field(it)).collect();
        self.class_fields.entry(class).or_insert(fields).clone()
    }

    /// The node of a field whose [`content_type`](Self::content_type) is `ty`. An unknown object
    /// holds unknown ones, unless the field tells nothing of their type.
    #[inline]
    pub(super) fn field_node(
        &mut self,
        flow: &mut Flow,
        object: ObjectId,
        field: u32,
        ty: Type,
    ) -> NodeId {
        if let Some(&node) = self.field_nodes.get(&(object, field)) {
            return node;
        }
        let node = flow.add_nodes(1);
        self.field_nodes.insert((object, field), node);
        let origin = self.allocations[self.objects[object.index()].allocation as usize].origin;
        let is_element = field == ELEMENT && self.objects[object.index()].ty.dimensions() > 0;
        if matches!(origin, Origin::Unknown(_)) && (ty != Type::OBJECT || is_element) {
            let content = self.shared_object(flow, ty, Origin::Unknown(None));
            flow.add(node, Block::of(content));
        }
        node
    }

    pub(super) fn static_node(&mut self, flow: &mut Flow, signature: FieldSignature) -> NodeId {
        let field = self.field(signature);
        if let Some(&node) = self.static_nodes.get(&field) {
            return node;
        }
        let node = flow.add_nodes(1);
        let found = self.scene.resolve_field(signature).candidate();
        if found.is_some_and(|it| it.constant_value.is_some()) {
            let constant = self.shared_object(flow, Type::STRING, Origin::Constant);
            flow.add(node, Block::of(constant));
        }
        *self.static_nodes.entry(field).or_insert(node)
    }

    /// The bytes that its tables take.
    pub(super) fn size(&self) -> usize {
        16 * self.objects.capacity()
            + 24 * self.object_ids.capacity()
            + 16 * self.field_nodes.capacity()
    }
}

/// The signature under which a field is declared. One that a missing class has is put at the first
/// such class, so that subclasses agree on it.
pub(crate) fn declared(scene: &Scene, signature: FieldSignature) -> FieldSignature {
    use flowthrough_core::ir::Resolution::{Found, Hidden};
    match scene.resolve_field(signature) {
        Found(field) | Hidden { candidate: Some(field), .. } => field.signature,
        Hidden { phantom, .. } => FieldSignature { class: phantom, ..signature },
        _ => signature,
    }
}

/// Whether values of the type hold nothing but text and numbers.
pub(super) fn is_text(scene: &Scene, ty: Type) -> bool {
    let is_builder =
        |it| matches!(&scene[it], "java.lang.StringBuilder" | "java.lang.StringBuffer");
    is_value(scene, ty) || ty.as_class().is_some_and(is_builder)
}

pub(super) fn is_exception(scene: &Scene, ty: Type) -> bool {
    scene.is_subtype(ty, Type::THROWABLE) == Some(true)
}
