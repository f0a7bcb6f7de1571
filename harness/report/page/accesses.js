// Drawings of one warp's access: which threads touched which cells, and its sectors or banks.

const ACTIONS = {read: "reads", write: "writes", atomic: "updates"};

const lanesOf = (access) =>
  access.threads.map((thread, i) => ({thread, offset: access.offsets[i] ?? 0, access}));

const overlap = (a, b) =>
  a.offset < b.offset + b.access.bytes && b.offset < a.offset + a.access.bytes;

/** The lanes to draw above and below the cells, each marked if it is at fault. */
function lanesAtFault({kind, buffer, accesses: [first, ...others]}) {
  const MOST_LANES = 10;
  const outside = ({offset, access}) =>
    offset < 0 || (buffer && offset + access.bytes > buffer.bytes);
  const above = lanesOf(first);
  const below = others.flatMap(lanesOf);
  const same = (a, b) => a.thread === b.thread && a.access.block === b.access.block;
  const clashes = (lane, lanes) =>
    lanes.some((other) => overlap(lane, other) && !same(lane, other));
  for (const lane of above) {
    if (kind === "out-of-bounds") lane.bad = outside(lane);
    else if (kind === "misaligned") lane.bad = lane.offset % first.bytes !== 0;
    else lane.bad = clashes(lane, below.length > 0 ? below : above);
  }
  for (const lane of below) lane.bad = clashes(lane, above);
  const around = (lanes) => {
    const start = Math.min(lanes.findIndex((lane) => lane.bad) - 4, lanes.length - MOST_LANES);
    return lanes.slice(Math.max(0, start)).slice(0, MOST_LANES);
  };
  return [around(above), around(below)];
}

/** The cells that the lanes touch, in order, with null where some are left out. */
function cellStrip(lanes, cellOf) {
  const touched = [...new Set(lanes.map(cellOf))].sort((a, b) => a - b);
  return touched.flatMap((cell, i) => (i > 0 && cell > touched[i - 1] + 1 ? [null, cell] : [cell]));
}

function describeAccess({action, line, block}) {
  const noun = {read: "a read", write: "a write", atomic: "an atomic"}[action] ?? "an access";
  return `${noun}${line ? ` on line ${line}` : ""} in block ${whole(block)}`;
}

function touchFigure(finding) {
  const first = finding.accesses?.[0];
  if (!first?.bytes || first.threads.length === 0) return null;
  const WIDTH = 520;
  const [above, below] = lanesAtFault(finding);
  const cellOf = (lane) => Math.floor(lane.offset / first.bytes);
  const cells = cellStrip([...above, ...below], cellOf);
  const step = Math.min(48, WIDTH / cells.length);
  const cellX = (i) => WIDTH / 2 + step * (i - (cells.length - 1) / 2);
  const label = (x, y, text, tone, room) => {
    const size = Math.min(11, (1.6 * room) / text.length);
    return svg("text", {x, y, class: tone, "font-size": size}, text);
  };
  const cellShapes = cells.flatMap((cell, i) => {
    if (cell === null) return [label(cellX(i), 74, "…", "", step)];
    const bad = [...above, ...below].some((lane) => lane.bad && cellOf(lane) === cell);
    const tone = bad ? `bad ${finding.kind === "out-of-bounds" ? "outside" : ""}` : "";
    return [
      svg("rect", {x: cellX(i) - step / 2 + 1, y: 58, width: step - 2, height: 24, class: tone}),
      label(cellX(i), 74, String(cell), tone, step - 4),
    ];
  });
  const laneShapes = (lanes, y, from, to) =>
    lanes.flatMap((lane, i) => {
      const target = cellX(cells.indexOf(cellOf(lane)));
      const x = lanes.length === 1 ? target : WIDTH / 2 + 48 * (i - (lanes.length - 1) / 2);
      const tone = lane.bad ? "bad" : "";
      return [
        svg("path", {d: `M${x} ${from}L${target} ${to}`, class: tone}),
        svg("rect", {x: x - 19, y, width: 38, height: 20, rx: 10, class: `thread ${tone}`}),
        label(x, y + 14, String(lane.thread), tone, 34),
      ];
    });
  const last = finding.kind === "out-of-bounds" && finding.buffer?.bytes / first.bytes - 1;
  const earlier = [...new Set(finding.accesses.slice(1).map(describeAccess))];
  const caption = [
    `Above, the threads of ${describeAccess(first)}.`,
    earlier.length > 0 && `Below, ${earlier.join(" and ")}.`,
    `Each box is an element of ${counted(first.bytes, "byte")}.`,
    last > 0 && `The buffer ends with element ${whole(Math.floor(last))}.`,
  ];
  return el(
    "figure.touches",
    svg(
      "svg",
      {viewBox: `0 0 ${WIDTH} ${below.length > 0 ? 140 : 84}`, role: "img"},
      ...laneShapes(above, 1, 21, 58),
      ...laneShapes(below, 119, 119, 82),
      ...cellShapes,
    ),
    el("figcaption.muted.small", caption.filter(Boolean).join(" ")),
  );
}

/** For each 4-byte word that the access touches, the threads that do. */
function wordsOf(access) {
  const words = new Map();
  for (const {thread, offset} of lanesOf(access)) {
    const last = Math.floor((offset + Math.min(access.bytes, 32) - 1) / 4);
    for (let word = Math.floor(offset / 4); word <= last; ++word) {
      words.set(word, [...(words.get(word) ?? []), thread]);
    }
  }
  return words;
}

const wordBox = (threads) =>
  el(threads ? "i.used" : "i", {title: threads ? `thread ${threads.join(", ")}` : ""});

function sectorPicture(access) {
  const words = wordsOf(access);
  const sectors = [...new Set([...words.keys()].map((word) => Math.floor(word / 8)))];
  const boxes = sectors
    .sort((a, b) => a - b)
    .map((sector) => Array.from({length: 8}, (_, i) => wordBox(words.get(8 * sector + i))))
    .map((sector) => el("span", sector));
  return [
    el("div.sectors", boxes),
    `It touches ${counted(sectors.length, "sector")} of 32 bytes, where ` +
      `${Math.ceil(words.size / 8)} would do. Only the filled words are used.`,
  ];
}

function bankPicture(access) {
  const words = wordsOf(access);
  const banks = Array.from({length: 32}, () => []);
  for (const [word, threads] of words) banks[((word % 32) + 32) % 32].push(threads);
  const deepest = Math.max(...banks.map((bank) => bank.length));
  const column = (bank, i) => el("span", el("b", i % 4 === 0 && String(i)), bank.map(wordBox));
  return [
    el("div.banks", banks.map(column)),
    `Each column is a bank, which gives one word at a time. The fullest has ${deepest}, where ` +
      `${Math.ceil(words.size / 32)} would do.`,
  ];
}

function warpAccessCard(student) {
  const MOST_LINES = 4;
  const waste = ({counters: c}) =>
    sum([c.bank_conflicts, c.global_load_sectors, c.global_store_sectors].map((n) => n ?? 0)) -
    sum([c.global_load_sectors_needed, c.global_store_sectors_needed].map((n) => n ?? 0));
  const figures = (student.profile?.kernels ?? [])
    .flatMap((kernel) => kernel.lines)
    .filter((line) => line.worst?.threads.length > 0 && waste(line) > 0)
    .sort((a, b) => waste(b) - waste(a))
    .slice(0, MOST_LINES)
    .map((line) => {
      const {space, action} = line.worst;
      const [picture, caption] = (space === "shared" ? bankPicture : sectorPicture)(line.worst);
      const title = `one warp ${ACTIONS[action] ?? "touches"} ${space} memory`;
      return el(
        "figure.request",
        el("div.row", placeButton(student, line), el("span.small", title)),
        picture,
        el("figcaption.muted.small", caption),
      );
    });
  return figures.length > 0 && card("Wasteful accesses", null, figures);
}
