function placeButton(student, {file, line}) {
  if (!file) return null;
  const id = lineId(
    student.sources.findIndex((source) => source.path === file),
    line,
  );
  return el(
    "button.link.small",
    {onclick: () => document.getElementById(id)?.scrollIntoView({behavior: "smooth"})},
    line ? `${file}:${line}` : file,
  );
}

function findingFacts({thread, buffer, count, tests}) {
  const triple = (position) => `(${position.join(", ")})`;
  return [
    thread &&
      `${thread.kernel ?? "kernel"}, block ${triple(thread.block)}, thread ${triple(
        thread.thread,
      )}`,
    buffer && `${buffer.name ?? "buffer"} of ${byteCount(buffer.bytes)}`,
    count > 1 && `${whole(count)} times`,
    tests.length > 0 && `in ${tests.length > 3 ? counted(tests.length, "test") : tests.join(", ")}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function findingsCard(student) {
  const entries = student.findings.map((finding) =>
    el(
      `div.finding.${finding.severity}`,
      el(
        "div.row",
        el(`span.tag.${finding.severity}`, finding.kind),
        placeButton(student, finding),
      ),
      el("p.message", finding.message),
      finding.related.map((other) => el("p.small", placeButton(student, other), " ", other.note)),
      touchFigure(finding),
      finding.hint && el("p.muted", finding.hint),
      el("p.muted.small", findingFacts(finding)),
      el("p.muted.small", "To learn more: ", el("code", `grade explain ${finding.kind}`)),
    ),
  );
  return entries.length > 0 && card("Findings", null, entries);
}

function verdictTag({verdict, flag, seconds, score, max_score, machine_score}) {
  if (machine_score !== undefined) return el("span.tag.label", "set");
  if (flag) return el("span.tag.warning", "flagged");
  if (verdict === "passed" && score < max_score) {
    return el("span.tag.warning", seconds ? "slow" : "in part");
  }
  return el(`span.tag.${verdict}`, verdict);
}

function itemRow(item, label, more, tag = verdictTag(item)) {
  const unknown = item.verdict === "ungraded" && item.machine_score === undefined;
  const earned = unknown ? "–" : points(item.score);
  const score =
    item.max_score > 0
      ? `${earned} / ${points(item.max_score)}`
      : item.unmeasured_points > 0 && el("span.muted", item.flag ? "not scored" : "not measured");
  return el(
    "div.item",
    el("div", tag),
    el(
      "div",
      {title: item.description ?? ""},
      label,
      " ",
      item.secret && !label.includes("secret") && el("span.tag", "secret"),
    ),
    el("div.number", score),
    item.note && el("p.note.muted.small", item.note),
    more,
  );
}

function itemsCard(student) {
  const remark = (text) => (text ? el("p.note.muted.small", text) : null);
  const printed = (test) =>
    test.output &&
    el("details.note", el("summary.muted.small", "What it printed"), el("pre", test.output));
  const rows = [
    ...student.tests.map((test) => itemRow(test, test.name, printed(test))),
    ...student.rules.map((rule) =>
      itemRow(rule, `Rule: ${rule.name}`, rule.verdict === "failed" && remark(rule.hint)),
    ),
    ...student.speed.map((speed) => itemRow(speed, `Speed: ${speed.name}`, remark(speed.flag))),
    ...student.manual.map((item) => {
      const tag = item.verdict === "ungraded" ? "pending" : "marked";
      return itemRow(item, item.name, null, el("span.tag.pending", tag));
    }),
  ];
  const run = student.tests.filter((test) => ["passed", "failed"].includes(test.verdict));
  const passed = run.filter((test) => test.verdict === "passed");
  const tally = run.length > 0 ? `${passed.length} of ${run.length} passed` : null;
  return rows.length > 0 && card("Tests", tally, el("div", rows));
}

function kernelsCard({profile}) {
  if (!profile || profile.kernels.length === 0) return null;
  const brief = (count) => el("td.number", {title: whole(count)}, briefFormat.format(count));
  const rows = profile.kernels.map(({name, launches, threads, counters, shared_bytes}) =>
    el(
      "tr",
      el("td", el("code", name)),
      brief(launches),
      brief(threads),
      brief(counters.global_loads),
      el("td.number", byteCount(shared_bytes)),
    ),
  );
  const {bytes_to_device, bytes_to_host} = profile.transfers;
  return card(
    "Kernels",
    `copied ${byteCount(bytes_to_device)} in and ${byteCount(bytes_to_host)} out`,
    table("", ["Name", ">Launches", ">Threads", ">Global loads", ">Shared"], rows),
  );
}

function studentHeading(student) {
  const facts = [
    student.email,
    student.student_id && `number ${student.student_id}`,
    student.unmeasured_points > 0 && `${points(student.unmeasured_points)} points not measured`,
    student.sandbox && `sandbox: ${student.sandbox}`,
  ];
  const score =
    student.status === "graded"
      ? student.max_score > 0 && [
          points(student.score),
          el("small", ` / ${points(student.max_score)}`),
        ]
      : {ungraded: "Ungraded", pending: "Pending"}[student.status];
  return el(
    "div.spread",
    el("div", el("h1", student.id), el("p.muted", facts.filter(Boolean).join(" · "))),
    el("div.score", score),
  );
}

/** Previous and next follow the table, as it is sorted and narrowed. */
function studentNavigation(record, order) {
  const place = order.indexOf(record);
  const step = (label, other) =>
    other && el("a.control", {href: studentHash(other), title: other.id}, label);
  return el(
    "nav.spread",
    el("a", {href: "#"}, "← The class"),
    place >= 0 &&
      el(
        "div.row",
        el("span.muted.small", `${whole(place + 1)} of ${whole(order.length)}`),
        step("Previous", order[place - 1]),
        step("Next", order[place + 1]),
      ),
  );
}

function decisionsCard({decisions}) {
  const lines = decisions.map((line) => el("p.decision", line.replace(" -> ", " → ")));
  return lines.length > 0 && card("From the machine's score to the grade", null, el("div", lines));
}

/** `beside` makes a card that stays in view next to the source. */
function studentView(record, order, backend, beside) {
  const student = readBlock(`student-${record.index}`);
  const left = [
    findingsCard(student),
    picturesCard(student),
    kernelsCard(student),
    warpAccessCard(student),
  ].filter(Boolean);
  const right = [decisionsCard(student), itemsCard(student), timersCard(student, backend)].filter(
    Boolean,
  );
  const sources = student.sources.map((source, index) => sourceCard(student, source, index));
  const timings = student.speed.map(speedCard).filter(Boolean);
  return [
    order && studentNavigation(record, order),
    studentHeading(student),
    student.status === "ungraded" && el("p.notice", student.reason),
    ...student.notes.map((note) => el("p.notice.plain", note)),
    el(
      "div.columns",
      [left, right].map((cards) => cards.length > 0 && el("div.stack", cards)),
    ),
    timings.length > 0 && el("div.columns", timings),
    ...(beside ? [el("div.desk", el("div.stack", sources), beside(student))] : sources),
  ].filter(Boolean);
}
