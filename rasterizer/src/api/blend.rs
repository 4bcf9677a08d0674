//! The state that says how fragment colours reach their attachments.

use sampling::numbered;

use super::limits::MAX_COLOR_ATTACHMENTS;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ColorState {
    /// Indexed by attachment.
    pub targets: [ColorTarget; MAX_COLOR_ATTACHMENTS],
    pub logic_op_enable: bool,
    pub logic_op: LogicOp,
    pub blend_constants: [f32; 4],
    /// The output location that feeds each attachment.
    pub locations: Locations,
    /// Input attachments show earlier primitives without a barrier.
    pub ordered_reads: bool,
}

/// For each colour attachment, the fragment output location that is written to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Locations(pub [Option<u8>; MAX_COLOR_ATTACHMENTS]);

impl Default for Locations {
    fn default() -> Self {
        Self(std::array::from_fn(|attachment| Some(attachment as u8)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ColorTarget {
    pub write_enable: bool,
    /// Bit 0 is red and bit 3 is alpha.
    pub write_mask: u8,
    pub blend_enable: bool,
    pub blend: Blend,
    /// Takes the place of `blend`.
    pub advanced: Option<AdvancedBlend>,
}

impl Default for ColorTarget {
    fn default() -> Self {
        Self {
            write_enable: true,
            write_mask: 0xf,
            blend_enable: false,
            blend: Blend::default(),
            advanced: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Blend {
    pub color: BlendEquation,
    pub alpha: BlendEquation,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BlendEquation {
    pub source: BlendFactor,
    pub destination: BlendFactor,
    pub op: BlendOp,
}

numbered!(BlendFactor {
    Zero,
    One,
    SrcColor,
    OneMinusSrcColor,
    DstColor,
    OneMinusDstColor,
    SrcAlpha,
    OneMinusSrcAlpha,
    DstAlpha,
    OneMinusDstAlpha,
    ConstantColor,
    OneMinusConstantColor,
    ConstantAlpha,
    OneMinusConstantAlpha,
    SrcAlphaSaturate,
    Src1Color,
    OneMinusSrc1Color,
    Src1Alpha,
    OneMinusSrc1Alpha,
});

numbered!(BlendOp { Add, Subtract, ReverseSubtract, Min, Max });

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AdvancedBlend {
    pub op: AdvancedOp,
    pub source_premultiplied: bool,
    pub destination_premultiplied: bool,
    pub overlap: Overlap,
    /// Results are kept between zero and one, also in float formats.
    pub clamp: bool,
}

numbered!(
    /// How the parts of a pixel that the source and the destination cover are related.
    Overlap { Uncorrelated, Disjoint, Conjoint }
);

macro_rules! advanced_ops {
    ($($op:ident)*) => {
        /// Those from `Plus` on take no account of overlap.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Hash)]
        pub enum AdvancedOp { $($op),* }

        impl AdvancedOp {
            /// In the order of the specification's tables.
            pub const ALL: &[Self] = &[$(Self::$op),*];
        }
    };
}

advanced_ops! {
    Zero Src Dst SrcOver DstOver SrcIn DstIn SrcOut DstOut SrcAtop DstAtop Xor
    Multiply Screen Overlay Darken Lighten ColorDodge ColorBurn HardLight SoftLight Difference Exclusion
    Invert InvertRgb LinearDodge LinearBurn VividLight LinearLight PinLight HardMix
    HslHue HslSaturation HslColor HslLuminosity
    Plus PlusClamped PlusClampedAlpha PlusDarker Minus MinusClamped Contrast InvertOvg Red Green Blue
}

numbered!(
    LogicOp = Copy {
        Clear,
        And,
        AndReverse,
        Copy,
        AndInverted,
        NoOp,
        Xor,
        Or,
        Nor,
        Equivalent,
        Invert,
        OrReverse,
        CopyInverted,
        OrInverted,
        Nand,
        Set,
    }
);
