//! `mappings/ptx.tsv`: which forms of which instructions are ported, and by what.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::mappings::Header;

type Text = &'static str;

#[derive(Clone)]
pub struct Row {
    modifiers: Text,
    /// Alternative lists of operand letters.
    operands: Text,
    pub function: Text,
    pub header: Option<Header>,
    pub fidelity: Text,
    pub note: Text,
}

#[derive(Default)]
struct Table {
    classes: FxHashMap<Text, Vec<Text>>,
    rows: FxHashMap<Text, Vec<Row>>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    for line in include_str!("../../mappings/ptx.tsv").lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let mut cells = line.split('\t');
        let mut cell = || cells.next().filter(|&cell| cell != "-").unwrap_or_default();
        let (names, modifiers) = (cell(), cell());
        if names.starts_with('$') {
            let members = table.members(modifiers).collect();
            table.classes.insert(names, members);
            continue;
        }
        let (operands, function, header) = (cell(), cell(), Header::named(cell()));
        let row = Row { modifiers, operands, function, header, fidelity: cell(), note: cell() };
        for name in names.split('|') {
            table.rows.entry(name).or_default().push(row.clone());
        }
    }
    table
});

impl Table {
    fn members(&self, choice: Text) -> impl Iterator<Item = Text> {
        choice.split('|').flat_map(|name| {
            let class = name.starts_with('$').then(|| self.classes.get(name)).flatten();
            class.into_iter().flatten().copied().chain(class.is_none().then_some(name))
        })
    }
}

/// The rows of an opcode without its modifiers, or of a special register, in the order to try them.
pub fn rows(name: &str) -> &'static [Row] {
    TABLE.rows.get(name).map_or(&[], Vec::as_slice)
}

pub fn is_type(modifier: &str) -> bool {
    TABLE.classes.get("$type").is_some_and(|types| types.contains(&modifier))
}

impl Row {
    pub fn is_ported(&self) -> bool {
        !self.function.is_empty()
    }

    pub fn signatures(&self) -> impl Iterator<Item = Text> {
        self.operands.split('|').map(|letters| letters.trim_matches('-'))
    }

    /// The template arguments for these modifiers, if the row takes them. Only the order of types matters.
    pub fn arguments<'a>(&self, modifiers: &[&'a str]) -> Option<Vec<&'a str>> {
        if self.modifiers == "*" {
            return Some(Vec::new());
        }
        let mut slots: Vec<_> = self.modifiers.split_ascii_whitespace().map(|slot| (slot, None)).collect();
        let mut next_type = 0;
        for &modifier in modifiers {
            let takes = |slot: Text| TABLE.members(slot.trim_matches(['~', '?'])).any(|name| name == modifier);
            let is_type = is_type(modifier);
            let first = if is_type { next_type } else { 0 };
            let at = (first..slots.len()).find(|&at| slots[at].1.is_none() && takes(slots[at].0))?;
            slots[at].1 = Some(modifier);
            if is_type {
                next_type = at + 1;
            }
        }
        let complete = slots.iter().all(|(slot, taken)| taken.is_some() || slot.ends_with('?'));
        let passed = slots.iter().filter(|(slot, _)| !slot.starts_with('~'));
        complete.then(|| passed.map(|(_, taken)| taken.unwrap_or("none")).collect())
    }
}

/// A modifier, an opcode or a special register as `enum dot` spells it.
pub fn constant(name: &str) -> String {
    format!("dot_{}", name.trim_start_matches('%').replace('.', "_"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(header: Header) -> String {
        header.text(&crate::config::Settings::default().target).into_owned()
    }

    #[test]
    fn the_headers_define_all_that_the_table_names() {
        let core = text(Header::Ptx);
        let defined = |name: &str| core.contains(&format!(" {},", constant(name)));
        for (name, row) in TABLE.rows.iter().flat_map(|(name, rows)| rows.iter().map(move |row| (name, row))) {
            assert!(matches!(row.fidelity, "" | "slow") == row.note.is_empty(), "{name}");
            assert!(row.is_ported() != (row.fidelity == "none"), "{name}");
            if !row.is_ported() || row.function == "=" {
                continue;
            }
            let function = format!(" hipify_ptx_{}(", row.function.trim_end_matches('*'));
            assert!(text(row.header.unwrap()).contains(&function), "{function}");
            assert!(!row.function.ends_with('*') || defined(name), "{name}");
            for slot in row.modifiers.split_ascii_whitespace().filter(|slot| !slot.starts_with('~')) {
                TABLE.members(slot.trim_end_matches('?')).for_each(|member| assert!(defined(member), "{member}"));
            }
        }
    }

    #[test]
    fn only_types_must_come_in_order() {
        let two = rows("cvt").iter().find(|row| row.function == "cvt_two").unwrap();
        assert_eq!(two.arguments(&["f16x2", "relu", "f32", "rn"]).unwrap(), ["rn", "relu", "none", "f16x2"]);
        assert!(two.arguments(&["rn", "f32", "f16x2"]).is_none());
        assert!(two.arguments(&["f16x2", "f32"]).is_none());
    }
}
