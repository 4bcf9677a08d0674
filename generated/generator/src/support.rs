//! Reads `support.txt`, the table of versions, extensions and features.

use std::collections::BTreeSet;

pub struct Support {
    /// Names of versions and extensions.
    pub parts: BTreeSet<String>,
    pub features: BTreeSet<String>,
    /// The last number of the API version, which the registry may be ahead of.
    pub patch: Option<u32>,
}

impl Support {
    pub fn parse(text: &str) -> Self {
        let mut support = Self { parts: BTreeSet::new(), features: BTreeSet::new(), patch: None };
        for word in text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace) {
            match word.strip_prefix("patch=") {
                Some(number) => support.patch = number.parse().ok(),
                None if word.starts_with("VK_") => drop(support.parts.insert(word.to_owned())),
                None => drop(support.features.insert(word.to_owned())),
            }
        }
        support
    }

    /// Evaluates a `depends` attribute: `+` is "and", `,` is "or", and both bind from left to right.
    pub fn satisfies(&self, depends: &str) -> bool {
        self.expression(&mut &*depends)
    }

    fn expression(&self, rest: &mut &str) -> bool {
        let mut value = self.operand(rest);
        while let Some(operator) = rest.chars().next() {
            *rest = &rest[1..];
            match operator {
                '+' => value &= self.operand(rest),
                ',' => value |= self.operand(rest),
                _ => break,
            }
        }
        value
    }

    fn operand(&self, rest: &mut &str) -> bool {
        if let Some(inner) = rest.strip_prefix('(') {
            *rest = inner;
            return self.expression(rest);
        }
        let (name, tail) = rest.split_at(rest.find(['+', ',', ')']).unwrap_or(rest.len()));
        *rest = tail;
        match name.split_once("::") {
            Some((_structure, feature)) => self.features.contains(feature),
            None => self.parts.contains(name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Support;

    #[test]
    fn dependencies_follow_their_parentheses() {
        let support = Support::parse("# VK_c\nVK_a feature\nVK_b");
        assert!(support.satisfies("(VK_a+VK_c),VK_b"));
        assert!(!support.satisfies("(VK_a,VK_b)+VK_c"));
        assert!(support.satisfies("VK_a+(VK_c,VkFeatures::feature)"));
    }
}
