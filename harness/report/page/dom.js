// Building blocks. Text reaches the page only through `el`, as text nodes, so none becomes markup.

/**
 * el("a.tag.error", {href}, "text", [more]). Properties are optional; false and null are skipped.
 */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  if (children[0]?.constructor === Object) Object.assign(node, children.shift());
  for (const child of children.flat(Infinity)) {
    if (child !== false && child != null) node.append(child);
  }
  return node;
}

function readBlock(id) {
  return JSON.parse(document.getElementById(id).textContent);
}

const wholeFormat = new Intl.NumberFormat("en");
const pointFormat = new Intl.NumberFormat("en", {maximumFractionDigits: 2});
const briefFormat = new Intl.NumberFormat("en", {notation: "compact"});
const rateFormat = new Intl.NumberFormat("en", {maximumSignificantDigits: 3});

const whole = (number) => wholeFormat.format(number);
const points = (number) => pointFormat.format(number);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const shareOf = ({score, max_score}) => (max_score > 0 ? score / max_score : 0);
const highestMaximum = (students) => students.reduce((most, s) => Math.max(most, s.max_score), 0);

/** Only all of something is 100%. */
const percent = (share) => `${Math.min(Math.round(share * 100), share < 1 ? 99 : Infinity)}%`;

function duration(seconds) {
  if (seconds >= 1) return `${rateFormat.format(seconds)} s`;
  if (seconds >= 1e-3) return `${rateFormat.format(seconds * 1e3)} ms`;
  return `${rateFormat.format(seconds * 1e6)} µs`;
}

function byteCount(bytes) {
  const step = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${rateFormat.format(bytes / 1024 ** step)} ${["B", "KiB", "MiB", "GiB"][step]}`;
}

function card(title, aside, ...body) {
  const note = typeof aside === "string" ? el("span.muted.small", aside) : aside;
  return el("section.card", el("div.spread", el("h2", title), note), body);
}

function toneOf(share) {
  if (share >= 0.8) return "passed";
  return share >= 0.5 ? "warning" : "failed";
}

function meter(share, tone = "") {
  return el(`span.meter.${tone}`, el("i", {style: `width: ${100 * share}%`}));
}

/** A label, a bar and a figure. */
function measure(selector, label, share, figure, tone) {
  return el(
    `${selector}.measure`,
    {title: label},
    el("span.clip", label),
    meter(share, tone),
    el("span.number", figure),
  );
}

/** A title that starts with ">" is aligned to the right. */
function table(selector, titles, rows) {
  const head = titles.map((title) =>
    title.startsWith(">") ? el("th.number", title.slice(1)) : el("th", title),
  );
  return el("div.scroll", el(`table${selector}`, el("thead", el("tr", head)), el("tbody", rows)));
}

function showSetting({lab, device, grader}) {
  document.getElementById("setting").textContent = [lab, device, grader && `version ${grader}`]
    .filter(Boolean)
    .join(" · ");
}

/** Of a file beside this page. No name makes it a script or another site. */
const relativeAddress = (path) => `./${path.split("/").map(encodeURIComponent).join("/")}`;

const studentHash = (student) => `#student=${encodeURIComponent(student.id)}`;

function studentLink(selector, student) {
  return el(selector, {href: studentHash(student), title: student.id}, student.id);
}
