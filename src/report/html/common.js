const data = JSON.parse(document.getElementById("data").textContent);
const SEVERITIES = ["error", "warning", "note"];
const summaries = new Map(data.pages);
const kinds = data.kinds.map(([code, severity, subject, library, message, help]) => (
  { code, severity, rank: SEVERITIES.indexOf(severity), subject, library, message, help }));
const files = data.files.map(file => ({
  ...file,
  places: file.places.map(([kind, line, column, end]) => ({ kind: kinds[kind], line, column, end })),
}));

// Children that are strings become text nodes. Nothing is ever parsed as HTML.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), typeof properties === "string" ? { className: properties } : properties);
  element.append(...children.flat().filter(child => child !== null && child !== false));
  return element;
}

const figure = number => number.toLocaleString("en");
const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

// Messages put names in backticks.
const prose = text => text.split("`").map((part, index) => index % 2 ? make("code", "", part) : part);

const label = kind => make("span", { className: `tone ${kind.severity}`, title: summaries.get(kind.code) }, `${kind.severity}[${kind.code}]`);

