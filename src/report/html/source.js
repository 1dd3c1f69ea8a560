// Lines kept around a finding, lines drawn at one go, and the most of one line that is shown.
const [CONTEXT, STEP, LONGEST] = [4, 1500, 4000];

async function unpack(packed) {
  if (!packed) return [];
  const bytes = Uint8Array.from(atob(packed), character => character.charCodeAt(0));
  const pair = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"))).json();
  const [changed, bare] = [new Map(pair.changed), text => text.replace(/\r$/, "")];
  const rows = pair.text.replace(/\n$/, "").split("\n").map((text, index) => (
    { line: index + 1, cuda: bare(text), hip: bare(changed.get(index) ?? text) }));
  return rows.slice(0, pair.at).concat(pair.added.map(text => ({ cuda: "", hip: bare(text) })), rows.slice(pair.at));
}

// Columns count characters, which a JavaScript string does not.
function marked(text, places) {
  const characters = Array.from(text);
  const from = characters.length > LONGEST && places.length ? Math.max(0, places[0].column - 200) : 0;
  const to = Math.min(characters.length, from + LONGEST);
  const [parts, piece] = [[from > 0 && "… "], (start, end) => characters.slice(start, Math.min(end, to)).join("")];
  let done = from;
  for (const { kind, column, end } of places) {
    if (column - 1 < done || column > to) continue;
    parts.push(piece(done, column - 1), make("mark", kind.severity, piece(column - 1, done = end - 1)));
  }
  return [...parts, piece(done, to), to < characters.length && " …"].filter(Boolean);
}

const finding = kind => make("div", { className: `finding ${kind.severity}`, tabIndex: -1 },
  label(kind), " ", prose(kind.message), make("div", "faint", "help: ", prose(kind.help)));

function drawRow({ line, cuda, hip, places }) {
  const row = make("div", cuda === hip ? "row" : "row changed",
    make("span", "", String(line ?? "")), make("span", "", marked(cuda, places)), make("span", "", marked(hip, [])));
  return [row, ...[...new Set(places.map(place => place.kind))].map(finding)];
}

// Draws the rows that are wanted, up to a limit. A button stands for each run of the others.
function drawRows(rows, isWanted) {
  const drawn = document.createDocumentFragment();
  for (let at = 0, room = STEP; at < rows.length;) {
    const start = at;
    while (at < rows.length && (room <= 0 || !isWanted(rows[at]))) at += 1;
    if (at === start) {
      drawn.append(...drawRow(rows[at++]));
      room -= 1;
    } else {
      const [hidden, rule] = [rows.slice(start, at), room <= 0 ? isWanted : () => true];
      const gap = make("button", room <= 0 ? "gap rest" : "gap", `Show ${counted(hidden.length, "more line")}`);
      gap.onclick = () => gap.replaceWith(drawRows(hidden, rule));
      drawn.append(gap);
    }
  }
  return drawn;
}

function step(body, forward) {
  const all = () => [...body.querySelectorAll(".finding")];
  const index = all().indexOf(document.activeElement) + (forward ? 1 : -1);
  if (index === all().length) body.querySelector(".rest")?.click();
  const next = all().at(Math.max(index, -1) % all().length);
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "center" });
}

async function drawSource(file) {
  const [rows, byLine] = [await unpack(file.packed), new Map()];
  for (const place of file.places.toSorted((a, b) => a.column - b.column)) {
    if (!byLine.has(place.line)) byLine.set(place.line, []);
    byLine.get(place.line).push(place);
  }
  for (const row of rows) row.places = byLine.get(row.line) ?? [];
  const hasLines = file.places.some(place => place.line);
  rows.forEach((row, index) => {
    if (row.places.length) for (const near of rows.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1)) near.isNear = true;
  });
  const body = make("div", "");
  const draw = isWanted => body.replaceChildren(...(byLine.get(0) ?? []).map(place => finding(place.kind)), drawRows(rows, isWanted));
  // The focus stays on the present finding, from which these buttons count.
  const stepper = (text, forward) => make("button", {
    disabled: !file.places.length, onmousedown: event => event.preventDefault(), onclick: () => step(body, forward),
  }, text);
  draw(row => row.isNear || !hasLines || rows.length <= 200);
  return [
    make("header", "",
      make("a", { href: "#" }, "← All files"),
      make("h1", "path", file.path),
      make("div", "tools", stepper("Previous finding", false), stepper("Next finding", true),
        make("button", { onclick: () => draw(() => true) }, "Whole file"), make("span", "faint", counted(file.places.length, "finding"))),
      make("div", "row faint", make("span", ""), make("span", "", "CUDA"), make("span", "", "HIP"))),
    body,
  ];
}

let overviewTop = 0;

async function route() {
  const [overview, source, hash] = [document.getElementById("overview"), document.getElementById("source"), location.hash];
  const file = files.find(file => hash === `#${encodeURIComponent(file.path)}`);
  const parts = file ? await drawSource(file) : [];
  if (hash !== location.hash) return;
  if (file && !overview.hidden) overviewTop = scrollY;
  source.replaceChildren(...parts);
  [overview.hidden, source.hidden] = [Boolean(file), !file];
  document.title = `${file ? file.path : data.title} · hipify-rs check`;
  scrollTo(0, file ? 0 : overviewTop);
}

history.scrollRestoration = "manual";
startOverview();
addEventListener("hashchange", route);
route();
