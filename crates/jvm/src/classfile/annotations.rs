//! Annotations (JVMS 4.7.16 to 4.7.22) and generic signatures.
//!
//! Loading a class keeps nothing for them: the file's declarations are walked again on demand.

use flowthrough_core::ir::{
    Annotation, Class, ClassName, Constant, ElementValue, LoadError, Member, Metadata,
    MetadataSource, MethodSignature, Modifiers, Scene, Symbol,
};

use super::{Attributes, ClassFile, Outline, Pool, Reader, Result, names};

/// How deep arrays and annotations may lie within an annotation.
pub(crate) const MAX_ANNOTATION_NESTING: usize = 200;

type Entries = Vec<(Option<Member>, std::result::Result<Metadata, LoadError>)>;

impl MetadataSource for ClassFile {
    fn read_metadata(&self, scene: &Scene, class: &Class) -> Entries {
        let mut walk = Walk { pool: self.pool(scene), class, entries: Vec::new() };
        match Outline::read(scene, self) {
            Ok(outline) => {
                for declaration in &outline.members {
                    walk.read_attributes(Some(declaration.member), declaration.attributes);
                }
                walk.read_attributes(None, outline.attributes);
            }
            Err(cause) => walk.entries.push((None, Err(walk.error(None, cause)))),
        }
        walk.entries
    }
}

struct Walk<'a> {
    pool: Pool<'a>,
    class: &'a Class,
    entries: Entries,
}

impl<'a> Walk<'a> {
    /// Damage within an attribute is the error of its member alone.
    fn read_attributes(&mut self, member: Option<Member>, attributes: Attributes<'a>) {
        let mut metadata = Metadata::default();
        let outcome = (attributes.iter())
            .try_for_each(|it| self.read_attribute(member, it.name, it.content, &mut metadata));
        if outcome.is_err() || metadata != Metadata::default() {
            let entry = outcome.map(|()| metadata).map_err(|cause| self.error(member, cause));
            self.entries.push((member, entry));
        }
    }

    fn read_attribute(
        &self,
        member: Option<Member>,
        name: &[u8],
        mut content: Reader<'a>,
        metadata: &mut Metadata,
    ) -> Result<()> {
        let values = Values { pool: self.pool, is_visible: !name.starts_with(b"RuntimeInvisible") };
        match (name, member) {
            (b"Signature", _) => {
                metadata.generic_signature = Some(self.pool.symbol(content.u16()?)?)
            }
            (b"RuntimeVisibleAnnotations" | b"RuntimeInvisibleAnnotations", _) => {
                metadata.annotations.extend(values.annotations(&mut content)?);
            }
            (b"AnnotationDefault", Some(Member::Method(_))) => {
                metadata.annotation_default = Some(values.value(&mut content, 0)?);
            }
            (
                b"RuntimeVisibleParameterAnnotations" | b"RuntimeInvisibleParameterAnnotations",
                Some(Member::Method(method)),
            ) => {
                let (listed, all) = (content.u8()?.into(), &self.pool.scene[method.ty].parameters);
                let skipped = self.hidden_parameters(method).min(all.len().saturating_sub(listed));
                metadata.parameter_annotations.resize(all.len(), Vec::new());
                for parameter in metadata.parameter_annotations[skipped..].iter_mut().take(listed) {
                    parameter.extend(values.annotations(&mut content)?);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// How many leading parameters a compiler may have added and left out of the annotations: the
    /// name and ordinal of an enum constant, or the object that encloses an inner class.
    fn hidden_parameters(&self, method: MethodSignature) -> usize {
        let scene = self.pool.scene;
        let encloses = |outer: ClassName| {
            scene[method.class].strip_prefix(&scene[outer]).is_some_and(|it| it.starts_with('$'))
        };
        match scene[method.ty].parameters.first() {
            _ if method.name != Symbol::INIT => 0,
            _ if self.class.modifiers.contains(Modifiers::ENUM) => 2,
            first => first.and_then(|it| it.as_class()).is_some_and(encloses).into(),
        }
    }

    fn error(&self, member: Option<Member>, cause: impl std::fmt::Display) -> LoadError {
        let scene = self.pool.scene;
        let owner = match member {
            Some(Member::Field(field)) => scene.display(field).to_string(),
            Some(Member::Method(method)) => scene.display(method).to_string(),
            None => "the class".to_owned(),
        };
        let cause = format!("the annotations or signature of {owner} are damaged: {cause}");
        LoadError { file: scene[self.class.name].to_owned(), cause }
    }
}

/// Moves `reader` past an annotation.
pub(crate) fn skip_annotation(pool: &Pool, reader: &mut Reader<'_>) -> Result<()> {
    Values { pool: *pool, is_visible: true }.annotation(reader, 0).map(drop)
}

/// Reads the annotations of one attribute.
#[derive(Clone, Copy)]
struct Values<'a> {
    pool: Pool<'a>,
    is_visible: bool,
}

impl Values<'_> {
    fn annotations(self, reader: &mut Reader<'_>) -> Result<Vec<Annotation>> {
        reader.list(|reader| self.annotation(reader, 0))
    }

    fn annotation(self, reader: &mut Reader<'_>, depth: usize) -> Result<Annotation> {
        let class = self.class(reader.u16()?)?;
        let elements = reader
            .list(|reader| Ok((self.pool.symbol(reader.u16()?)?, self.value(reader, depth)?)))?;
        Ok(Annotation { class, is_visible: self.is_visible, elements })
    }

    fn value(self, reader: &mut Reader<'_>, depth: usize) -> Result<ElementValue> {
        if depth > MAX_ANNOTATION_NESTING {
            return Err(reader
                .error(format!("values nest past the limit of {MAX_ANNOTATION_NESTING} levels")));
        }
        let Pool { scene, raw, .. } = self.pool;
        Ok(match reader.u8()? {
            b'@' => ElementValue::Annotation(self.annotation(reader, depth + 1)?),
            b'[' => ElementValue::Array(reader.list(|reader| self.value(reader, depth + 1))?),
            b'e' => {
                ElementValue::Enum(self.class(reader.u16()?)?, self.pool.symbol(reader.u16()?)?)
            }
            b's' => ElementValue::String(scene.string_from_modified_utf8(raw.utf8(reader.u16()?)?)),
            b'c' => {
                let index = reader.u16()?;
                let ty = names::result_type(scene, raw.utf8(index)?);
                ElementValue::Class(ty.ok_or_else(|| raw.mismatch(index, "a descriptor"))?)
            }
            tag => {
                let index = reader.u16()?;
                let value = primitive(tag, self.pool.constant(index)?);
                let expected = || format!("a value of kind {:?}", char::from(tag));
                value.ok_or_else(|| raw.mismatch(index, &expected()))?
            }
        })
    }

    fn class(self, index: u16) -> Result<ClassName> {
        let ty = self.pool.field_type(index)?;
        ty.as_class().ok_or_else(|| self.pool.raw.mismatch(index, "the descriptor of a class"))
    }
}

fn primitive(tag: u8, constant: Constant) -> Option<ElementValue> {
    Some(match (tag, constant) {
        (b'Z', Constant::Int(number)) => ElementValue::Boolean(number != 0),
        (b'B', Constant::Int(number)) => ElementValue::Byte(number as i8),
        (b'C', Constant::Int(number)) => ElementValue::Char(number as u16),
        (b'S', Constant::Int(number)) => ElementValue::Short(number as i16),
        (b'I', Constant::Int(number)) => ElementValue::Int(number),
        (b'J', Constant::Long(number)) => ElementValue::Long(number),
        (b'F', Constant::Float(number)) => ElementValue::Float(number),
        (b'D', Constant::Double(number)) => ElementValue::Double(number),
        _ => return None,
    })
}
