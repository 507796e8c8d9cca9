//! A reader of class files that shares no code with the crate.

use std::collections::BTreeMap;

pub type Attributes = BTreeMap<String, Vec<u8>>;

pub struct Parsed {
    pub version: u16,

    /// The content of each constant after its tag, and for a `Utf8` after its length.
    pub constants: Vec<Vec<u8>>,
    /// The attributes of each field and method, by its name.
    pub members: BTreeMap<String, Attributes>,
    pub attributes: Attributes,
}

pub struct Code {
    pub max_stack: u16,
    pub bytes: Vec<u8>,
    pub traps: Vec<[u16; 4]>,
    pub attributes: Attributes,
}

fn take<'a>(rest: &mut &'a [u8], count: usize) -> &'a [u8] {
    rest.split_off(..count).unwrap()
}

fn number(rest: &mut &[u8]) -> u16 {
    u16::from_be_bytes(take(rest, 2).try_into().unwrap())
}

fn sized(rest: &mut &[u8]) -> Vec<u8> {
    let length = u32::from_be_bytes(take(rest, 4).try_into().unwrap());
    take(rest, length as usize).to_vec()
}

/// A count, and that many rows of numbers.
pub fn rows<const N: usize>(rest: &mut &[u8]) -> Vec<[u16; N]> {
    (0..number(rest)).map(|_| std::array::from_fn(|_| number(rest))).collect()
}

impl Parsed {
    pub fn new(bytes: &[u8]) -> Self {
        let rest = &mut &bytes[6..];
        let (version, count, mut constants) = (number(rest), number(rest), vec![vec![]]);
        while constants.len() < count.into() {
            let size = match take(rest, 1)[0] {
                1 => number(rest).into(),
                7 | 8 | 16 | 19 | 20 => 2,
                15 => 3,
                5 | 6 => {
                    constants.push(take(rest, 8).to_vec());
                    0
                }
                _ => 4,
            };
            constants.push(take(rest, size).to_vec());
        }
        let (members, attributes) = Default::default();
        let mut file = Self { version, constants, members, attributes };
        let _header = (take(rest, 6), rows::<1>(rest));
        for _fields_then_methods in 0..2 {
            for _ in 0..number(rest) {
                let [_, name, _] = std::array::from_fn(|_| number(rest));
                file.members.insert(file.text(name), file.read_attributes(rest));
            }
        }
        file.attributes = file.read_attributes(rest);
        assert!(rest.is_empty());
        file
    }

    fn read_attributes(&self, rest: &mut &[u8]) -> Attributes {
        let count = number(rest);
        let found: Attributes =
            (0..count).map(|_| (self.text(number(rest)), sized(rest))).collect();
        assert_eq!(found.len(), count.into(), "an attribute is there twice");
        found
    }

    pub fn text(&self, index: u16) -> String {
        String::from_utf8_lossy(&self.constants[usize::from(index)]).into()
    }

    pub fn code(&self, method: &str) -> Code {
        let rest = &mut &self.members[method]["Code"][..];
        let (max_stack, _max_locals) = (number(rest), number(rest));
        Code {
            max_stack,
            bytes: sized(rest),
            traps: rows(rest),
            attributes: self.read_attributes(rest),
        }
    }

    /// Each frame of a method, as its kind and the types that it lists.
    pub fn frames(&self, method: &str) -> Vec<String> {
        let code = self.code(method);
        let Some(table) = code.attributes.get("StackMapTable") else { return Vec::new() };
        let rest = &mut &table[..];
        (0..number(rest)).map(|_| self.frame(rest)).collect()
    }

    fn frame(&self, rest: &mut &[u8]) -> String {
        let kind = take(rest, 1)[0];
        let _distance = (kind >= 247).then(|| number(rest));
        let counted = |rest: &mut &[u8]| {
            let count = number(rest);
            self.types(rest, count)
        };
        match kind {
            ..64 | 251 => "same".into(),
            64..128 | 247 => format!("stack {}", self.types(rest, 1)),
            248..251 => format!("chop {}", 251 - kind),
            252..=254 => format!("append {}", self.types(rest, (kind - 251).into())),
            _ => format!("full {} | {}", counted(rest), counted(rest)),
        }
    }

    fn types(&self, rest: &mut &[u8], count: u16) -> String {
        let ty = |_| match take(rest, 1)[0] {
            7 => self.text(number(&mut &self.constants[usize::from(number(rest))][..])),
            8 => format!("new@{}", number(rest)),
            tag => {
                ["top", "int", "float", "double", "long", "null", "this"][usize::from(tag)].into()
            }
        };
        (0..count).map(ty).collect::<Vec<_>>().join(" ")
    }
}
