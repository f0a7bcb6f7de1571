// The three charts of the class. Each takes `select(label, test)`, which narrows the table.

function distributionCard(graded, select) {
  const binOf = (student) => Math.floor(shareOf(student) * 10 + 1e-9);
  const counts = new Array(11).fill(0);
  for (const student of graded) counts[binOf(student)] += 1;
  const most = Math.max(1, ...counts);
  const bars = counts.map((count, bin) => {
    const label = bin === 10 ? "Full marks" : `From ${bin * 10}% to under ${bin * 10 + 10}%`;
    const bar = el(
      "i",
      {style: `height: ${(100 * count) / most}%`},
      count > 0 && el("span", whole(count)),
    );
    return el(
      "button",
      {
        title: `${label}: ${counted(count, "student")}`,
        onclick: () => select(label, (s) => s.status === "graded" && binOf(s) === bin),
      },
      el("span.well", bar),
      el("span.muted", String(bin * 10)),
    );
  });
  return card("Score distribution", "% of the points", el("div.distribution", bars));
}

function passRates(graded, list, prefix, select) {
  const tallies = new Map();
  for (const student of graded) {
    for (const [name, verdict] of student[list]) {
      if (!tallies.has(name)) tallies.set(name, {passed: 0, failed: 0});
      if (verdict in tallies.get(name)) tallies.get(name)[verdict] += 1;
    }
  }
  return [...tallies].map(([name, {passed, failed}]) => {
    if (passed + failed === 0) return measure("div.muted", prefix + name, 0, "not run");
    const share = passed / (passed + failed);
    const row = measure("button", prefix + name, share, percent(share), toneOf(share));
    const failedIt = (student) => student[list].some(([n, v]) => n === name && v === "failed");
    row.onclick = () => select(`Failed ${name}`, failedIt);
    return row;
  });
}

function passRateCard(graded, select) {
  return card(
    "Pass rate by test",
    null,
    el(
      "div.measures",
      passRates(graded, "tests", "", select),
      passRates(graded, "rules", "Rule: ", select),
    ),
  );
}

function faultCard(graded, select) {
  const SHOWN_KINDS = 5;
  const SHOWN_NAMES = 8;
  const makers = new Map();
  for (const student of graded) {
    for (const kind of student.errors) {
      if (!makers.has(kind)) makers.set(kind, []);
      makers.get(kind).push(student);
    }
  }
  const kinds = [...makers].sort((a, b) => b[1].length - a[1].length);
  const rows = kinds.map(([kind, students]) => {
    const row = measure(
      "button",
      kind,
      students.length / kinds[0][1].length,
      whole(students.length),
      "failed",
    );
    row.onclick = () => select(kind, (student) => student.errors.includes(kind));
    const names = students
      .slice(0, SHOWN_NAMES)
      .map((s, i) => [i > 0 && ", ", studentLink("a", s)]);
    return el("div.fault", row, el("div.who.clip", names, students.length > SHOWN_NAMES && ", …"));
  });
  const rest = rows.slice(SHOWN_KINDS);
  return card(
    "Commonest faults",
    "students",
    el("div.stack", rows.slice(0, SHOWN_KINDS)),
    rows.length === 0 && el("p.muted", "Nobody has an error."),
    rest.length > 0 &&
      el("details", el("summary.muted.small", `${rest.length} more`), el("div.stack", rest)),
  );
}
