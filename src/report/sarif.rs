//! `--format sarif`: SARIF 2.1.0, as code scanning services read it.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::{Paths, text};
use crate::check::{Outcome, baseline};
use crate::diagnostic::{Code, Finding, Place, Severity};
use crate::paths::with_forward_slashes;

/// Services show no more than this beside one result.
const MOST_RELATED: usize = 100;
const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'a str,
    version: &'a str,
    runs: [Run<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    tool: Value,
    column_kind: &'a str,
    results: Entries<'a>,
}

/// Each is made as it is written, because there may be very many.
struct Entries<'a> {
    outcome: &'a Outcome,
    paths: &'a Paths,
}

/// What SARIF calls a result.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    rule_id: &'a str,
    rule_index: Option<usize>,
    level: &'a str,
    message: Text<String>,
    locations: [Location<'a>; 1],
    partial_fingerprints: Fingerprints,
    #[serde(skip_serializing_if = "Option::is_none")]
    related_locations: Option<Vec<Location<'a>>>,
}

#[derive(Serialize)]
struct Text<T> {
    text: T,
}

#[derive(Serialize)]
struct Fingerprints {
    #[serde(rename = "hipify-rs/v1")]
    v1: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Location<'a> {
    physical_location: PhysicalLocation<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation<'a> {
    artifact_location: Artifact,
    region: Region<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    context_region: Option<Region<'a>>,
}

#[derive(Serialize)]
struct Artifact {
    uri: String,
}

#[derive(Serialize, Default)]
#[serde(rename_all = "camelCase")]
struct Region<'a> {
    start_line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    start_column: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    end_column: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    snippet: Option<Text<&'a str>>,
}

pub fn render(outcome: &Outcome, paths: &Paths) -> String {
    let driver = json!({
        "name": "hipify-rs",
        "semanticVersion": env!("CARGO_PKG_VERSION"),
        "rules": Code::ALL.iter().map(rule).collect::<Vec<_>>(),
    });
    let results = Entries { outcome, paths };
    let run = Run { tool: json!({ "driver": driver }), column_kind: "unicodeCodePoints", results };
    serde_json::to_string(&Log { schema: SCHEMA, version: "2.1.0", runs: [run] }).unwrap_or_default() + "\n"
}

impl Serialize for Entries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let groups = text::grouped(&self.outcome.findings, Severity::Note);
        serializer.collect_seq(groups.iter().flat_map(|group| entries(group, self.paths)))
    }
}

fn entries<'a>(group: &[(&'a str, &'a Finding)], paths: &Paths) -> impl Iterator<Item = Entry<'a>> {
    let mut places = group.iter().flat_map(|&(path, finding)| {
        let uri = uri(&paths.show(path));
        finding.each_place().map(move |place| (uri.clone(), finding, place))
    });
    let mut repeats = FxHashMap::<u64, u32>::default();
    std::iter::from_fn(move || {
        let (uri, finding, place) = places.next()?;
        let code = finding.code;
        let hash = xxh3_64([code.name(), &finding.subject, &uri, &baseline::anchor(place)].join("\n").as_bytes());
        let repeat = repeats.entry(hash).and_modify(|repeat| *repeat += 1).or_insert(1);
        // A library is one result, however often it is used.
        let related_locations = (code == Code::NvidiaLibrary).then(|| {
            let related = places.by_ref().take(MOST_RELATED).map(|(uri, _, place)| location(uri, place)).collect();
            places.by_ref().for_each(drop);
            related
        });
        Some(Entry {
            rule_id: code.name(),
            rule_index: Code::ALL.iter().position(|&other| other == code),
            level: finding.severity().name(),
            message: Text { text: plain(&format!("{}\nhelp: {}", finding.headline(), finding.help)) },
            locations: [location(uri, place)],
            partial_fingerprints: Fingerprints { v1: format!("{hash:016x}:{repeat}") },
            related_locations,
        })
    })
}

fn rule(code: &Code) -> Value {
    json!({
        "id": code.name(),
        "shortDescription": { "text": code.summary() },
        "fullDescription": { "text": code.summary() },
        "help": { "text": code.page(), "markdown": code.page() },
        "defaultConfiguration": { "level": code.severity().name() },
    })
}

fn location(uri: String, place: Option<&Place>) -> Location<'_> {
    // Services want a line even for what is about a whole file.
    let start_line = place.map_or(1, |place| place.line);
    let (start_column, end_column) = place.map(|place| (place.column, place.end_column())).unzip();
    let excerpt = place.map(|place| &place.excerpt[..]).filter(|excerpt| !excerpt.is_empty());
    let physical_location = PhysicalLocation {
        artifact_location: Artifact { uri },
        region: Region { start_line, start_column, end_column, snippet: None },
        context_region: excerpt.map(|text| Region { start_line, snippet: Some(Text { text }), ..Region::default() }),
    };
    Location { physical_location }
}

/// In a message, brackets make links and braces make placeholders.
fn plain(text: &str) -> String {
    text.replace('[', r"\[").replace(']', r"\]").replace('{', "{{").replace('}', "}}")
}

fn uri(path: &str) -> String {
    let (is_absolute, path) = (Path::new(path).is_absolute(), with_forward_slashes(Path::new(path)));
    let escaped = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) || is_absolute && byte == b':' => {
            char::from(byte).into()
        }
        _ => format!("%{byte:02X}"),
    };
    let scheme = match path.as_bytes() {
        _ if !is_absolute => "",
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    scheme.to_owned() + &path.bytes().map(escaped).collect::<String>()
}
