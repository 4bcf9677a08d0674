//! Random GLSL, and floats to run it on.
//!
//! In a template, `$f` stands for an expression of a type in [`TYPES`], `$F` for a float literal, `$N` for a small
//! number, and `$S` for statements. Every expression holds a variable, so the GLSL compiler folds nothing, and
//! whatever is constant is folded by the driver.

use fastrand::Rng;

const SPECIAL_FLOATS: [u32; 14] = [
    0,
    0x0000_0001,
    0x007f_ffff,
    0x0080_0000,
    0x3380_0000,
    0x3f00_0000,
    0x3f80_0000,
    0x477f_f000,
    0x4f00_0000,
    0x7f7f_ffff,
    0x7f80_0000,
    0x7f80_0001,
    0x7fc0_0000,
    0x7fd1_2345,
];

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// A zero, a denormal, an infinity, a NaN, or a number at which some conversion changes its ways.
pub fn special_float(rng: &mut Rng) -> f32 {
    f32::from_bits(pick(rng, &SPECIAL_FLOATS) | rng.u32(..2) << 31)
}

/// Mostly tame, so that NaNs do not drown all results.
pub fn float_bits(rng: &mut Rng) -> u32 {
    match rng.u8(..8) {
        0 => special_float(rng).to_bits(),
        1 => rng.u32(..),
        _ => (rng.i32(-1 << 23..1 << 23) as f32 / (1 << 21) as f32).to_bits(),
    }
}

struct Type {
    letter: char,
    name: &'static str,
    /// Makes one from `$W`, which stands for a word of the input.
    from_words: &'static str,
    /// Shows all the bits of `$X` in a `uint`.
    to_word: &'static str,
    /// Templates, with `#` between them.
    forms: &'static str,
}

const VARIABLES_OF_A_TYPE: u32 = 3;

const TYPES: [Type; 8] = [
    Type {
        letter: 'f',
        name: "float",
        from_words: "uintBitsToFloat($W)",
        to_word: "floatBitsToUint($X)",
        forms: "$f + $f # $f - $f # $f * $f # $f / $f # $f * $f + $f # $f - $f * $F # $f / $F # $f * $F # $f + $F
            # -$f # abs($f) # sign($f) # min($f, $f) # max($f, $F) # clamp($f, 0, 1) # mix($f, $f, $f) # mod($f, $f)
            # floor($f) # ceil($f) # trunc($f) # roundEven($f) # fract($f) # step($f, $f) # smoothstep(-1, 2, $f)
            # sqrt($f) # inversesqrt($f) # exp($f) # log2($f) # pow($f, $f) # pow($f, $F) # fma($f, $f, $f)
            # sin($f) # cos($f) # tan($f) # asin($f) # atan($f, $f) # tanh($f) # acosh($f) # ldexp($f, $i >> 23)
            # frexp($f, i2) # modf($f, f2) # float($i) # float($u) # float($l) # float($d) # float($h) # $v.y
            # dot($v, $v) # length($v) # determinant(mat2($v)) # uintBitsToFloat($u) # unpackHalf2x16($u).x
            # $b ? $f : $f # table[$u % 5] # $v[$u & 3]",
    },
    Type {
        letter: 'u',
        name: "uint",
        from_words: "$W",
        to_word: "$X",
        forms: "$u + $u # $u * $u # $u / $u # $u % $u # $u / ($N + 1u) # $u ^ $u # $u & $u # $u << $u # $u >> $N
            # min($u, $u) # uint($i) # uint($f) # uint($d) # uint($l >> 17) # uint($b) # floatBitsToUint($f)
            # packHalf2x16($v.zw) # packUnorm4x8($v) # packSnorm2x16($v.xy) # bitfieldReverse($u)
            # bitfieldInsert($u, $u, $i & 63, $N) # uint(uint8_t($u) * uint8_t($f)) # $b ? $u : $u",
    },
    Type {
        letter: 'i',
        name: "int",
        from_words: "int($W)",
        to_word: "uint($X)",
        forms: "$i - $i # $i * $N # $i / $i # $i % $i # $i / ($N - 20) # $i >> $i # -$i # abs($i) # max($i, $i)
            # int($u) # int($f) # int($d) # int($h) # findMSB($i) # findLSB($u) # bitCount($u)
            # bitfieldExtract($i, $N, $i & 63) # int(int16_t($i) / int16_t($u)) # $b ? $i : $N",
    },
    Type {
        letter: 'b',
        name: "bool",
        from_words: "($W & 64) == 0",
        to_word: "uint($X)",
        forms: "$f < $f # $f >= $F # $f == $f # $f != $f # isnan($f) # isinf($f) # $i < $i # $u > $u # $d <= $d
            # $l < $l # $h > $h # ($u & 3) == 0 # $b && $b # $b || !$b # any(lessThan($v, $v))",
    },
    Type {
        letter: 'v',
        name: "vec4",
        from_words: "uintBitsToFloat(uvec4($W, $W, $W, $W))",
        to_word: "fold(floatBitsToUint($X))",
        forms: "vec4($f, $f, $v.xy) # $v * $f + $v # $v / $f # $v.wzxy # max($v, $v) # normalize($v) # reflect($v, $v)
            # vec4(cross($v.xyz, $v.wzy), $f) # vec4(inverse(mat2($v))) # unpackSnorm4x8($u) # $b ? $v : $v",
    },
    Type {
        letter: 'd',
        name: "double",
        from_words: "packDouble2x32(uvec2($W, $W))",
        to_word: "fold(uvec4(unpackDouble2x32($X), 0, 0))",
        forms: "$d + $d # $d * $d - $d # $d / $d # fma($d, $d, $d) # -$d # abs($d) # sqrt($d) # min($d, $d) # floor($d)
            # fract($d) # double($f) # double($i) # double($l) # int64BitsToDouble($l) # $b ? $d : $d",
    },
    Type {
        letter: 'l',
        name: "int64_t",
        from_words: "pack64(ivec2($W, $W))",
        to_word: "fold(uvec4(unpack32($X), 0, 0))",
        forms: "$l + $l # $l * $l # $l / $l # $l % int64_t($i) # $l << $u # $l >> $N # abs($l) # int64_t($i)
            # int64_t($f) # int64_t($d) # doubleBitsToInt64($d)",
    },
    Type {
        letter: 'h',
        name: "float16_t",
        from_words: "unpackFloat2x16($W).y",
        to_word: "uint(float16BitsToUint16($X))",
        forms: "$h + $h # $h * $h + $h # $h / $h # -$h # max($h, $h) # sqrt($h) # exp2($h) # float16_t($f)
            # float16_t($d) # float16_t($i >> 16)",
    },
];

const CONTROL: &str = "if ($b) { $S } # if ($b) { $S } else { $S } # table[$u % 5] = $f;
    # for (int k = 0; k < 3; k++) { table[k] += $f; $S }
    # for (uint k = $u & 3; k > 0; k--) { $S if ($b) break; $S }
    # for (int k = 0; k < 4; k++) { if ($b) continue; $S }
    # switch ($u & 3) { case 0: $S case 1: $S break; default: $S }
    # f0 = subgroupAdd($f); # f1 = subgroupExclusiveMin($f); # u0 = subgroupBallot($b).x;";

/// What the statements of [`Writer::body`] need outside the function.
pub const HELPERS: &str =
    "uint fold(uvec4 words) { return ((words.x * 31 + words.y) * 31 + words.z) * 31 + words.w; }";

pub struct Writer<'r> {
    pub rng: &'r mut Rng,
}

impl Writer<'_> {
    /// Declares variables, and works on them. The `uint` named `seen` shows the outcome.
    ///
    /// The first variable of each type comes from the function `varying_word(n)`, the second from
    /// `uniform_word(n)`, and the third is constant. Each of `steps` is a template that goes between statements.
    pub fn body(&mut self, steps: &[&str]) -> String {
        let mut text = String::from("uint seen = 0, word;\n");
        for Type { letter, name, from_words, .. } in &TYPES {
            for (index, word) in ["varying_word($N)", "uniform_word($N)", "(word = $C)"].iter().enumerate() {
                text += &self
                    .expand(&format!("{name} {letter}{index} = {};\n", from_words.replace("$W", word)), 0);
            }
        }
        text += "float table[5] = float[](f0, f1, f2, v0.x, v1.y);\n";
        for step in steps {
            text += &self.expand(&format!("$S $S {step}\n"), 2);
        }
        for ty in &TYPES {
            (0..VARIABLES_OF_A_TYPE).for_each(|index| text += &Self::show(ty, index));
        }
        text
    }

    fn show(ty: &Type, index: u32) -> String {
        format!("seen = seen * 33 + {};\n", ty.to_word.replace("$X", &format!("{}{index}", ty.letter)))
    }

    /// Statements nest `depth` deep.
    fn expand(&mut self, template: &str, depth: u32) -> String {
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            text += &match piece.chars().next().unwrap() {
                'N' => self.rng.u32(..16).to_string(),
                'C' => format!("{:#x}u", float_bits(self.rng)),
                'F' => {
                    pick(self.rng, &["0.0", "(-0.0)", "1.0", "(-1.0)", "2.0", "0.5", "3.0", "0.1", "1e30"])
                        .into()
                }
                'S' => self.statement(depth) + &self.statement(0),
                letter => self.expression(TYPES.iter().find(|ty| ty.letter == letter).unwrap(), depth),
            };
            text += &piece[1..];
        }
        text
    }

    fn one_of(&mut self, templates: &str, depth: u32) -> String {
        let template = pick(self.rng, &templates.split('#').collect::<Vec<_>>());
        self.expand(template.trim(), depth)
    }

    fn expression(&mut self, ty: &Type, depth: u32) -> String {
        if depth == 0 || self.rng.u8(..5) == 0 {
            return format!("{}{}", ty.letter, pick(self.rng, &[0, 0, 1, 2]));
        }
        format!("({})", self.one_of(ty.forms, depth - 1))
    }

    fn statement(&mut self, depth: u32) -> String {
        if depth > 0 && self.rng.u8(..4) > 0 {
            return self.one_of(CONTROL, depth - 1) + "\n";
        }
        // Floats have the most ways to go wrong.
        let ty = &TYPES[self.rng.usize(..TYPES.len() + 4).saturating_sub(4)];
        let index = self.rng.u32(..VARIABLES_OF_A_TYPE);
        let shown = if self.rng.bool() { Self::show(ty, index) } else { String::new() };
        format!("{}{index} = {};\n{shown}", ty.letter, self.expression(ty, 2))
    }
}
