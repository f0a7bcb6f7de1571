// A test's answer beside the expected one, and the program's timers.

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function legend(...keys) {
  return el(
    "div.small.muted",
    keys.map(([style, label]) => [el(`i.key.${style}`), label]),
  );
}

function barPicture({values, expected, full_rows, full_columns}, right) {
  const low = Math.min(0, ...values, ...expected);
  const high = Math.max(0, ...values, ...expected);
  const y = (value) => (100 * (high - value)) / (high - low || 1);
  const cells = full_rows * full_columns;
  const grouping = cells > values.length ? ` summed into ${values.length} bars` : "";
  const bars = values.map((value, i) => {
    const differs = !right && value !== expected[i];
    // A wrong bar stays visible even where it has no height.
    const height = Math.max(Math.abs(y(value) - y(0)), differs ? 2 : 0);
    const top = value < 0 ? y(0) : y(0) - height;
    return svg(
      "rect",
      {x: i, width: 0.85, y: top, height, class: differs ? "differs" : "same"},
      svg("title", {}, `got ${value}, expected ${expected[i]}`),
    );
  });
  const steps = expected.map((value, i) => `${i ? "L" : "M"}${i} ${y(value)}h1`).join("");
  return [
    svg(
      "svg",
      {class: "plot", viewBox: `0 0 ${values.length} 100`, preserveAspectRatio: "none"},
      ...bars,
      svg("path", {class: "expected", d: steps}),
    ),
    el(
      "div.spread",
      legend(["same", "got"], ["differs", "got, differing"], ["expected", "expected"]),
      el(
        "span.small.muted",
        `${counted(cells, "value")}${grouping}, ${points(low)} to ${points(high)}`,
      ),
    ),
  ];
}

/** `shade` gives each value's place, 0 to 1, between two colours. */
function panel(label, {rows, columns, full_rows, full_columns}, values, shade, [from, to]) {
  const canvas = el("canvas", {width: columns, height: rows});
  // In the answer's own proportions, but a single row or column must still be wide enough to see.
  const side = (cells) => `${Math.max(16, (164 * cells) / Math.max(full_rows, full_columns))}px`;
  Object.assign(canvas.style, {width: side(full_columns), height: side(full_rows)});
  const image = new ImageData(columns, rows);
  values.forEach((value, i) => {
    image.data.set([...from.map((start, c) => start + (to[c] - start) * shade(value)), 255], 4 * i);
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return el("div", canvas, el("span.small.muted", label));
}

function gridPicture(picture) {
  const COLOURS = [
    [30, 35, 80],
    [240, 242, 255],
  ];
  const low = Math.min(...picture.values, ...picture.expected);
  const high = Math.max(...picture.values, ...picture.expected);
  const shade = (value) => (value - low) / (high - low || 1);
  return el(
    "div.panels",
    panel("Got", picture, picture.values, shade, COLOURS),
    picture.expected.length > 0 && panel("Expected", picture, picture.expected, shade, COLOURS),
  );
}

function errorMapPicture(picture) {
  const COLOURS = [
    [222, 243, 234],
    [214, 40, 64],
  ];
  // One wrong cell among many must still show.
  const shade = (share) => (share > 0 ? 0.45 + 0.55 * share : 0);
  const label = picture.values.some(Boolean) ? "Wrong cells are red" : "No cell is wrong";
  return el("div.panels", panel(label, picture, picture.values, shade, COLOURS));
}

function pictureFigure(test) {
  const picture = readBlock(`picture-${test.picture}`);
  if (picture.rows * picture.columns !== picture.values.length || !picture.values.length)
    return null;
  const draw = {
    bars: barPicture,
    grid: gridPicture,
    "error-map": errorMapPicture,
  }[picture.type];
  const size =
    picture.type !== "bars" &&
    el("span.small.muted", `${whole(picture.full_rows)} × ${whole(picture.full_columns)}`);
  return el(
    `figure.${picture.type}`,
    el("figcaption.row", el("h3", test.name), size),
    draw(picture, test.output_right),
  );
}

function picturesCard(student) {
  const figures = student.tests.filter((test) => "picture" in test).map(pictureFigure);
  return (
    figures.length > 0 &&
    card("The answer against the expected one", null, el("div.pictures", figures))
  );
}

function timersCard(student, backend) {
  const total = (test) => sum(test.timers.map((timer) => timer.seconds));
  const [slowest] = student.tests
    .filter((test) => test.timers.length > 0)
    .sort((a, b) => total(b) - total(a));
  if (!slowest) return null;
  const longest = Math.max(...slowest.timers.map((timer) => timer.seconds));
  return card(
    "The program's own timers",
    slowest.name,
    el(
      "div.measures",
      slowest.timers.map(({kind, label, seconds}) =>
        measure("div.wide", label ?? kind ?? "", seconds / longest || 0, duration(seconds)),
      ),
    ),
    backend === "cpu" && el("p.muted.small", "These are the virtual GPU's times, not a real one's."),
  );
}
