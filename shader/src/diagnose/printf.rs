//! Formats the arguments of `debugPrintfEXT`: C's conversions, and `%v3f` and its kin for vectors.

use std::ffi::CString;

use os::Number;

use crate::sites::Argument;

struct Conversion<'f> {
    /// The flags, the width and the precision.
    modifiers: &'f str,
    letter: char,
}

/// Reads what follows a `%`, and also returns the text after it. Sizes are ignored: the type says more.
fn conversion(text: &str) -> Option<(Conversion<'_>, &str)> {
    let digits = |c: char| c.is_ascii_digit();
    let mut rest =
        text.trim_start_matches(['-', '+', ' ', '#']).trim_start_matches(['0', '-', '+', ' ', '#']);
    for _ in 0..2 {
        let after = rest.trim_start_matches(digits);
        // A huge width would take as long to write.
        rest.len().checked_sub(after.len()).filter(|&length| length <= 3)?;
        rest = after.strip_prefix('.').unwrap_or(after);
    }
    let modifiers = &text[..text.len() - rest.len()];
    let rest = rest.strip_prefix('v').map_or(rest, |rest| rest.trim_start_matches(digits));
    // `%ul` is the extension's own spelling of `%lu`.
    let rest = rest.trim_start_matches(['l', 'h']);
    let letter = rest.chars().next().filter(|&letter| "diuoxXpfFeEgGaA".contains(letter))?;
    let rest = rest.strip_prefix("ul").unwrap_or(&rest[1..]);
    (modifiers.matches('.').count() <= 1).then_some((Conversion { modifiers, letter }, rest))
}

impl Conversion<'_> {
    /// Shows bits as the conversion reads them, whatever their type was.
    fn apply(&self, words: &[u32]) -> String {
        let (bits, signed, float) = match *words {
            [low, high] => {
                let bits = u64::from(high) << 32 | u64::from(low);
                (bits, bits as i64, f64::from_bits(bits))
            }
            _ => (words[0].into(), i64::from(words[0] as i32), f32::from_bits(words[0]).into()),
        };
        let is_float = "fFeEgGaA".contains(self.letter);
        let format = match self.letter {
            'p' => return format!("{bits:#x}"),
            letter => format!("%{}{}{letter}", self.modifiers, if is_float { "" } else { "ll" }),
        };
        let format = CString::new(format).unwrap_or_default();
        // CPUs differ in the sign of the NaNs that they make.
        let float = if float.is_nan() { f64::NAN.abs() } else { float };
        let integer = if matches!(self.letter, 'd' | 'i') { signed } else { bits as i64 };
        // SAFETY: the format is one conversion, of a `double` or else of a `long long`.
        unsafe {
            os::format_number(&format, if is_float { Number::Float(float) } else { Number::Integer(integer) })
        }
    }
}

/// A conversion that is not known, or has no argument, stays as it is.
pub(super) fn format(mut format: &str, arguments: &[Argument], mut words: &[u32]) -> String {
    let (mut out, mut arguments) = (String::new(), arguments.iter());
    while let Some((literal, rest)) = format.split_once('%') {
        out.push_str(literal);
        let Some(((conversion, rest), argument)) =
            conversion(rest).and_then(|c| Some((c, arguments.next()?)))
        else {
            out.push('%');
            format = rest.strip_prefix('%').unwrap_or(rest);
            continue;
        };
        let (own, others) = words.split_at(usize::from(argument.words * argument.components));
        let components: Vec<_> = own.chunks(argument.words.into()).map(|x| conversion.apply(x)).collect();
        out.push_str(&components.join(", "));
        (format, words) = (rest, others);
    }
    out.push_str(format);
    out.truncate(out.trim_end_matches(['\n', '\r']).len());
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORD: Argument = Argument { words: 1, components: 1 };

    #[test]
    fn conversions_follow_c() {
        let words = [-7i32 as u32, 255, 1.5f32.to_bits(), 1e-7f32.to_bits()];
        assert_eq!(format("%4d|%#06x|%-6.2f|%g\n", &[WORD; 4], &words), "  -7|0x00ff|1.50  |1e-07");
        let long = Argument { words: 2, components: 1 };
        assert_eq!(format("%lu %ul %lx", &[long; 3], &[0, 1, 0, 1, 0, 1]), "4294967296 4294967296 100000000");
    }

    #[test]
    fn what_is_no_conversion_stays_text() {
        assert_eq!(format("100%% %s %n %9999d %é %u %u %", &[WORD], &[3]), "100% %s %n %9999d %é 3 %u %");
    }
}
