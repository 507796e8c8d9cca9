//! Writes a class `T` of static methods from raw bytecode.

use flowthrough_core::ir::Scene;
use flowthrough_jvm::ClassPath;

#[derive(Default)]
pub struct Assembler {
    constants: Vec<Vec<u8>>,
    methods: Vec<Vec<u8>>,
    bootstraps: Vec<Vec<u8>>,
}

fn numbers(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

fn counted(items: &[Vec<u8>]) -> Vec<u8> {
    [numbers(&[items.len() as u16]), items.concat()].concat()
}

/// An instruction with a 16-bit operand.
pub fn with(opcode: u8, operand: u16) -> Vec<u8> {
    [vec![opcode], numbers(&[operand])].concat()
}

impl Assembler {
    /// The index that the next constant gets.
    pub fn next_constant(&self) -> u16 {
        self.constants.len() as u16 + 1
    }

    pub fn constant(&mut self, tag: u8, content: &[u16]) -> u16 {
        self.raw_constant([vec![tag], numbers(content)].concat())
    }

    fn raw_constant(&mut self, bytes: Vec<u8>) -> u16 {
        self.constants.push(bytes);
        self.constants.len() as u16
    }

    fn text(&mut self, text: &str) -> u16 {
        self.raw_constant([with(1, text.len() as u16), text.into()].concat())
    }

    pub fn class(&mut self, name: &str) -> u16 {
        let name = self.text(name);
        self.constant(7, &[name])
    }

    pub fn name_and_type(&mut self, name: &str, descriptor: &str) -> u16 {
        let parts = [self.text(name), self.text(descriptor)];
        self.constant(12, &parts)
    }

    pub fn method_reference(&mut self, class: &str, name: &str, descriptor: &str) -> u16 {
        let parts = [self.class(class), self.name_and_type(name, descriptor)];
        self.constant(10, &parts)
    }

    pub fn static_handle(&mut self, method: u16) -> u16 {
        self.raw_constant([vec![15], with(6, method)].concat())
    }

    pub fn bootstrap(&mut self, handle: u16, arguments: &[u16]) -> u16 {
        self.bootstraps.push(numbers(&[&[handle, arguments.len() as u16], arguments].concat()));
        self.bootstraps.len() as u16 - 1
    }

    fn attribute(&mut self, name: &str, content: Vec<u8>) -> Vec<u8> {
        [numbers(&[self.text(name)]), (content.len() as u32).to_be_bytes().into(), content].concat()
    }

    /// Adds a method with 16 slots. A trap is its begin, end, handler and class.
    pub fn method(&mut self, name: &str, descriptor: &str, code: &[u8], traps: &[[u16; 4]]) {
        let traps: Vec<_> = traps.iter().map(|trap| numbers(trap)).collect();
        let sizes = numbers(&[u16::MAX, 16, 0, code.len() as u16]);
        let code =
            self.attribute("Code", [sizes, code.into(), counted(&traps), counted(&[])].concat());
        let head = numbers(&[8, self.text(name), self.text(descriptor)]);
        self.methods.push([head, counted(&[code])].concat());
    }

    pub fn into_scene(mut self) -> Scene {
        let head = numbers(&[1, self.class("T"), self.class("java/lang/Object"), 0, 0]);
        let bootstraps = self.attribute("BootstrapMethods", counted(&self.bootstraps));
        let start = numbers(&[0xcafe, 0xbabe, 0, 55, self.next_constant()]);
        let parts =
            [start, self.constants.concat(), head, counted(&self.methods), counted(&[bootstraps])];
        scene_of(&parts.concat()).unwrap()
    }
}

/// The scene of one class file, which is loaded.
pub fn scene_of(bytes: &[u8]) -> Result<Scene, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("T.class");
    std::fs::write(&path, bytes).unwrap();
    let scene =
        ClassPath::new().input(path).without_jdk().into_scene().map_err(|it| it.to_string())?;
    for name in scene.application_class_names() {
        scene.try_class(name).map_err(|it| it.to_string())?;
    }
    Ok(scene)
}
