// Pairs of programs that are alike, and two of them side by side.

const pairHash = (index) => `#pair=${index}`;

function similarityCard({similar}) {
  const SHOWN = 5;
  const rows = similar.map((pair, index) =>
    el(
      "tr",
      el("td", el("a", {href: pairHash(index)}, `${pair.first} and ${pair.second}`)),
      el("td", meter(pair.similarity, pair.similarity >= 0.5 ? "warning" : "reference")),
      el("td.number", pair.identical ? "identical" : percent(pair.similarity)),
    ),
  );
  const list = (some) => table(".pairs", ["Students", "", ">Shared"], some);
  return (
    rows.length > 0 &&
    card(
      "Alike",
      "beyond the starter code; it changes no score",
      list(rows.slice(0, SHOWN)),
      rows.length > SHOWN &&
        el(
          "details",
          el("summary.muted.small", `${rows.length - SHOWN} more`),
          list(rows.slice(SHOWN)),
        ),
    )
  );
}

function sharedSources(record, passages) {
  const listing = (source, index) => {
    const own = passages.filter((passage) => passage.source === index);
    const lines = highlightedLines(source.text ?? "").map((pieces, i) => {
      const shared = own.some(({first, last}) => first <= i + 1 && i + 1 <= last);
      return el(`div.line.${shared ? "warning" : ""}`, el("b", String(i + 1)), el("code", pieces));
    });
    const node = card(source.path, studentLink("a", record), el("div.listing", lines));
    node.classList.add("source");
    return node;
  };
  return el("div.stack", readBlock(`student-${record.index}`).sources.map(listing));
}

function pairView({similar, students}, index) {
  const pair = similar[index];
  const named = (id) => students.find((student) => student.id === id);
  const step = (label, to) => similar[to] && el("a.control", {href: pairHash(to)}, label);
  return [
    el(
      "nav.spread",
      el("a", {href: "#"}, "← The class"),
      el("div.row", step("Previous", index - 1), step("Next", index + 1)),
    ),
    el(
      "div.spread",
      el(
        "div",
        el("h1", `${pair.first} and ${pair.second}`),
        el("p.muted", "Marked lines are in both, whatever their names, comments and order."),
      ),
      el("div.score", pair.identical ? "Identical" : percent(pair.similarity)),
    ),
    el(
      "div.columns.sides",
      sharedSources(named(pair.first), pair.in_first),
      sharedSources(named(pair.second), pair.in_second),
    ),
  ];
}
