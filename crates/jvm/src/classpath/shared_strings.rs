//! Undoes `jlink --compress=1`, which moves the texts of constant pools to the image's strings.

use super::bytes::MAX_CLASS_SIZE;

const UTF8: u8 = 1;
const SHARED_TEXT: u8 = 23;
const SHARED_DESCRIPTOR: u8 = 25;

/// The class file that `rest` was made from, or `None` if it is damaged.
pub(super) fn expand<'a>(
    mut rest: &[u8],
    string: impl Fn(u64) -> Option<&'a [u8]>,
) -> Option<Vec<u8>> {
    let mut file = rest.split_off(..10)?.to_vec();
    let count = big_endian(&file[8..]);
    let mut index = 1;
    while index < count {
        let tag = *rest.split_off_first()?;
        index += if matches!(tag, 5 | 6) { 2 } else { 1 };
        match tag {
            SHARED_TEXT => push_text(&mut file, string(take_number(&mut rest)?)?)?,
            SHARED_DESCRIPTOR => push_text(&mut file, &take_descriptor(&mut rest, &string)?)?,
            _ => {
                let size = match tag {
                    UTF8 => 2 + big_endian(rest.get(..2)?) as usize,
                    7 | 8 | 16 | 19 | 20 => 2,
                    15 => 3,
                    3 | 4 | 9..=12 | 17 | 18 => 4,
                    5 | 6 => 8,
                    _ => return None,
                };
                file.push(tag);
                file.extend(rest.split_off(..size)?);
            }
        }
        if file.len() as u64 > MAX_CLASS_SIZE {
            return None;
        }
    }
    file.extend(rest);
    Some(file)
}

/// A descriptor is shared without its class names, which follow as packages and simple names.
fn take_descriptor<'a>(
    rest: &mut &[u8],
    string: impl Fn(u64) -> Option<&'a [u8]>,
) -> Option<Vec<u8>> {
    let outline = string(take_number(rest)?)?;
    let length = take_number(rest)? as usize;
    let mut names = rest.split_off(..length)?;
    let mut descriptor = Vec::new();
    for &byte in outline {
        descriptor.push(byte);
        if byte == b'L' {
            let package = string(take_number(&mut names)?)?;
            descriptor.extend(package.iter().chain(b"/".first().filter(|_| !package.is_empty())));
            descriptor.extend(string(take_number(&mut names)?)?);
        }
        u16::try_from(descriptor.len()).ok()?;
    }
    Some(descriptor)
}

fn push_text(file: &mut Vec<u8>, text: &[u8]) -> Option<()> {
    file.push(UTF8);
    file.extend(u16::try_from(text.len()).ok()?.to_be_bytes());
    file.extend(text);
    Some(())
}

/// A number takes four bytes, unless its top bit is set: then the next two bits count its bytes.
fn take_number(rest: &mut &[u8]) -> Option<u64> {
    let head = *rest.first()?;
    if head < 0x80 {
        return Some(big_endian(rest.split_off(..4)?));
    }
    let length = usize::from(head >> 5 & 3).max(1);
    Some(big_endian(rest.split_off(..length)?) & ((1 << (8 * length - 3)) - 1))
}

pub(super) fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
