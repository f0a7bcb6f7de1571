// The student's source, with findings and counters on their lines.

const KEYWORDS =
  "auto bool break case char class const constexpr continue default do double else " +
  "enum extern false float for if inline int long namespace nullptr return short signed size_t " +
  "sizeof static struct switch template true typedef typename unsigned using void volatile while";

const TOKEN = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*[^]*?(?:\*/|$))`,
    String.raw`(?<literal>"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\b\d[\w.]*)`,
    String.raw`(?<keyword>#[a-z]+|\b(?:__[a-z]+__|${KEYWORDS.replaceAll(" ", "|")})\b)`,
  ].join("|"),
  "g",
);

/** For each line, its text and coloured spans. */
function highlightedLines(text) {
  const lines = [[]];
  const add = (part, style) =>
    part.split("\n").forEach((piece, i) => {
      if (i > 0) lines.push([]);
      if (piece) lines.at(-1).push(style ? el(`span.${style}`, piece) : piece);
    });
  let done = 0;
  for (const match of text.matchAll(TOKEN)) {
    add(text.slice(done, match.index));
    add(
      match[0],
      Object.keys(match.groups).find((name) => match.groups[name]),
    );
    done = match.index + match[0].length;
  }
  add(text.slice(done));
  return lines;
}

function counterTags(counters) {
  const tags = [];
  const add = (count, noun, tone = "", detail = "") => {
    if (!count) return;
    const ending = count === 1 ? "" : noun.endsWith("ch") ? "es" : "s";
    const text = `${briefFormat.format(count)} ${noun}${ending}${detail}`;
    tags.push(el(`span.tag.${tone}`, {title: whole(count)}, text));
  };
  for (const access of ["load", "store"]) {
    const used =
      (32 * counters[`global_${access}_sectors_needed`]) / counters[`global_${access}_sectors`];
    const waste = used <= 16 ? ["warning", `, using ${Math.round(used)} of 32 bytes`] : [];
    add(counters[`global_${access}s`], `global ${access}`, ...waste);
  }
  add(counters.global_atomics, "global atomic");
  add(counters.shared_loads, "shared load");
  add(counters.shared_stores, "shared store");
  add(counters.shared_atomics, "shared atomic");
  add(counters.bank_conflicts, "bank conflict", "warning");
  add(counters.divergent_branches, "divergent branch");
  return tags;
}

/** What belongs on each line of one file, by line number. */
function annotationsOf(student, path) {
  const lines = new Map();
  const at = ({line}) => {
    if (!lines.has(line)) lines.set(line, {tones: [], remarks: [], counters: {}});
    return lines.get(line);
  };
  const here = (place) => place.file === path;
  for (const finding of student.findings) {
    if (here(finding)) {
      at(finding).tones.push(finding.severity);
      at(finding).remarks.push(
        el(
          `div.remark.${finding.severity}`,
          el("b", `${finding.kind}: `),
          finding.message,
          finding.hint && el("div.muted", finding.hint),
        ),
      );
    }
    for (const other of finding.related.filter((place) => here(place) && place.note)) {
      at(other).tones.push("related");
      at(other).remarks.push(el("div.remark", el("b", `${finding.kind}: `), other.note));
    }
  }
  for (const kernel of student.profile?.kernels ?? []) {
    for (const line of kernel.lines.filter(here)) {
      const {counters} = at(line);
      for (const [name, count] of Object.entries(line.counters))
        counters[name] = (counters[name] ?? 0) + count;
    }
  }
  return lines;
}

const lineId = (fileIndex, line) => `line-${fileIndex}-${line}`;

function sourceCard(student, source, fileIndex) {
  const annotations = annotationsOf(student, source.path);
  const lines = highlightedLines(source.text ?? "").map((pieces, i) => {
    const {tones = [], remarks = [], counters = {}} = annotations.get(i + 1) ?? {};
    const tags = counterTags(counters);
    return [
      el(
        `div.line.${tones.join(".")}`,
        {id: lineId(fileIndex, i + 1)},
        el("b", String(i + 1)),
        el("code", pieces),
        tags.length > 0 && el("div.row", tags),
      ),
      remarks,
    ];
  });
  const node = card(
    source.path,
    student.profile ? "counters are summed over the public tests" : null,
    el("div.listing", lines),
  );
  node.classList.add("source");
  return node;
}
