//! C's `printf`, for integers, characters, strings and pointers.

use super::{Cause, Machine};

/// The greatest width or precision.
const WIDEST: usize = 1 << 20;

/// The text for the format in the argument with this index, and the arguments after it.
pub(super) fn format(machine: &Machine<'_>, index: usize) -> Result<Vec<u8>, Cause> {
    let rest = machine.string(machine.argument(index)?)?;
    let (mut reader, mut out) = (Reader { machine, rest, index }, Vec::new());
    loop {
        out.extend(reader.take_while(|byte| byte != b'%'));
        if !reader.eat(b'%') {
            return Ok(out);
        }
        reader.convert(&mut out)?;
    }
}

struct Reader<'m> {
    machine: &'m Machine<'m>,
    /// What is left of the format.
    rest: &'m [u8],
    /// The last argument that was used.
    index: usize,
}

impl<'m> Reader<'m> {
    fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> &'m [u8] {
        let count = self.rest.iter().take_while(|&&byte| is_wanted(byte)).count();
        self.rest.split_off(..count).unwrap_or_default()
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).inspect(|rest| self.rest = rest).is_some()
    }

    fn argument(&mut self) -> Result<i64, Cause> {
        self.index += 1;
        self.machine.argument(self.index)
    }

    /// A width or precision.
    fn count(&mut self) -> Result<isize, Cause> {
        let digit =
            |sum: isize, byte: &u8| sum.saturating_mul(10).saturating_add((byte - b'0').into());
        let count = match self.eat(b'*') {
            true => self.argument()? as i32 as isize,
            false => self.take_while(|byte| byte.is_ascii_digit()).iter().fold(0, digit),
        };
        match count.unsigned_abs() <= WIDEST {
            true => Ok(count),
            false => Err(Cause::Host(format!("a field of `printf` is at most {WIDEST} wide"))),
        }
    }

    /// Appends one conversion, whose `%` has been read.
    fn convert(&mut self, out: &mut Vec<u8>) -> Result<(), Cause> {
        let flags = self.take_while(|byte| b"-+ #0".contains(&byte));
        let width = self.count()?;
        let precision = if self.eat(b'.') { usize::try_from(self.count()?).ok() } else { None };
        let bits = match self.take_while(|byte| b"hljzt".contains(&byte)) {
            b"hh" => 8,
            b"h" => 16,
            b"" => 32,
            _ => 64,
        };
        let is_left = flags.contains(&b'-') || width < 0;
        let mut pads_with_zeros = false;
        let (prefix, body) = match self.rest.split_off_first().copied() {
            Some(b'%') => ("", vec![b'%']),
            Some(b'c') => ("", vec![self.argument()? as u8]),
            Some(b's') => {
                let most = precision.unwrap_or(usize::MAX);
                ("", self.machine.string_up_to(self.argument()?, most)?.to_vec())
            }
            Some(b'p') => match self.argument()? {
                0 => ("", b"(nil)".to_vec()),
                address => ("0x", format!("{address:x}").into()),
            },
            Some(letter @ (b'd' | b'i' | b'u' | b'o' | b'x' | b'X')) => {
                pads_with_zeros = flags.contains(&b'0') && !is_left && precision.is_none();
                integer(self.argument()?, bits, letter, flags, precision.unwrap_or(1))
            }
            other => {
                let letter = other.map(|it| it.escape_ascii().to_string()).unwrap_or_default();
                return Err(Cause::Host(format!("the simulator's `printf` has no `%{letter}`")));
            }
        };
        let padding = width.unsigned_abs().saturating_sub(prefix.len() + body.len());
        let fill = |byte, is_wanted| std::iter::repeat_n(byte, if is_wanted { padding } else { 0 });
        out.extend(fill(b' ', !is_left && !pads_with_zeros).chain(prefix.bytes()));
        out.extend(fill(b'0', pads_with_zeros).chain(body).chain(fill(b' ', is_left)));
        Ok(())
    }
}

/// The sign or other prefix of an integer of so many bits, and at least `least` digits.
fn integer(
    quad: i64,
    bits: u32,
    letter: u8,
    flags: &[u8],
    least: usize,
) -> (&'static str, Vec<u8>) {
    let (signed, unsigned) = (quad << (64 - bits) >> (64 - bits), quad as u64 & !0 >> (64 - bits));
    let digits = match letter {
        _ if unsigned == 0 => String::new(),
        b'd' | b'i' => signed.unsigned_abs().to_string(),
        b'u' => unsigned.to_string(),
        b'o' => format!("{unsigned:o}"),
        b'x' => format!("{unsigned:x}"),
        _ => format!("{unsigned:X}"),
    };
    let digits = "0".repeat(least.saturating_sub(digits.len())) + &digits;
    let has = |flag| flags.contains(&flag);
    let prefix = match letter {
        b'd' | b'i' if signed < 0 => "-",
        b'd' | b'i' if has(b'+') => "+",
        b'd' | b'i' if has(b' ') => " ",
        b'o' if has(b'#') && !digits.starts_with('0') => "0",
        b'x' if has(b'#') && unsigned != 0 => "0x",
        b'X' if has(b'#') && unsigned != 0 => "0X",
        _ => "",
    };
    (prefix, digits.into())
}
