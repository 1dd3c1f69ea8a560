//! The enums whose enumerators have other values in HIP.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub struct Enum {
    pub name: &'static str,
    /// In the order of CUDA's values.
    pub members: Vec<Enumerator>,
}

pub struct Enumerator {
    pub name: &'static str,
    pub cuda: i64,
    pub hip: i64,
}

struct Table {
    enums: Vec<Enum>,
    /// By the names of the types and of the enumerators.
    by_name: FxHashMap<&'static [u8], usize>,
}

static ALL: LazyLock<Table> = LazyLock::new(|| {
    let (mut enums, mut by_name) = (Vec::<Enum>::new(), FxHashMap::default());
    for line in include_str!("../../mappings/renumbered.tsv").lines().filter(|line| !line.starts_with('#')) {
        let mut cells = line.split('\t');
        let mut cell = || cells.next().expect("four cells");
        let (types, name) = (cell(), cell());
        let first = types.split(' ').next().unwrap_or(types);
        if enums.last().is_none_or(|last| last.name != first) {
            by_name.extend(types.split(' ').map(|name| (name.as_bytes(), enums.len())));
            enums.push(Enum { name: first, members: Vec::new() });
        }
        let ([cuda, hip], last) = ([cell(), cell()].map(|it| it.parse().expect("a number")), enums.len() - 1);
        by_name.insert(name.as_bytes(), last);
        enums[last].members.push(Enumerator { name, cuda, hip });
    }
    enums.iter_mut().for_each(|it| it.members.sort_by_key(|member| member.cuda));
    Table { enums, by_name }
});

/// The enum that has this name, or an enumerator of this name.
pub fn find(name: &[u8]) -> Option<&'static Enum> {
    ALL.by_name.get(name).map(|&number| &ALL.enums[number])
}
