function median(numbers) {
  const sorted = [...numbers].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function headlineFigures(students, graded, select) {
  const figure = (selector, label, value, detail) =>
    el(`${selector}.card.figure`, el("span.muted", label), el("b", value, el("small", detail)));
  const group = (label, test) => {
    const count = students.filter(test).length;
    const node = figure(
      "button",
      label,
      whole(count),
      count > 0 && ` ${percent(count / students.length)}`,
    );
    node.onclick = () => select(label, test);
    return node;
  };
  const scores = graded.map((student) => student.score);
  const average = (label, value) =>
    graded.length === 0
      ? figure("div", label, "–")
      : figure(
          "div",
          label,
          points(Math.round(value * 10) / 10),
          ` / ${points(highestMaximum(graded))}`,
        );
  return el(
    "div.figures",
    figure("div", "Students", whole(students.length)),
    average("Mean", sum(scores) / scores.length),
    average("Median", median(scores)),
    group("Full marks", (student) => student.status === "graded" && shareOf(student) >= 1),
    group("Ungraded", (student) => student.status === "ungraded"),
    students.some((student) => student.status === "pending") &&
      group("Pending", (student) => student.status === "pending"),
  );
}

function regradesCard({moves}) {
  if (moves.length === 0) return null;
  const rows = (some) =>
    table(
      ".moves",
      ["Regrade", "Student", ">From", ">To", "Why"],
      some.map((move) =>
        el(
          "tr",
          el("td.muted", String(move.regrade)),
          el("td", studentLink("a", move)),
          el("td.number", move.from),
          el("td.number", move.to),
          el("td.small", move.why),
        ),
      ),
    );
  const SHOWN = 5;
  const latest = [...moves].sort((a, b) => b.regrade - a.regrade);
  return card(
    "What moved",
    "earlier results are in history/",
    rows(latest.slice(0, SHOWN)),
    latest.length > SHOWN &&
      el(
        "details",
        el("summary.muted.small", `${latest.length - SHOWN} more`),
        rows(latest.slice(SHOWN)),
      ),
  );
}

function classView(overview, studentTable) {
  const {students} = overview;
  const graded = students.filter((student) => student.status === "graded");
  const tested = students.filter((student) => student.status !== "ungraded");
  const select = (label, test) => studentTable.select(label, test);
  return [
    el(
      "div",
      el("h1", overview.title ?? overview.lab ?? "Results"),
      overview.unmeasured && el("p.muted", overview.unmeasured),
    ),
    overview.shard &&
      el(
        "p.notice",
        `This is shard ${overview.shard} of the class. ` + "grade merge joins the shards.",
      ),
    headlineFigures(students, graded, select),
    el(
      "div.columns",
      distributionCard(graded, select),
      passRateCard(tested, select),
      faultCard(tested, select),
    ),
    leaderboards(students),
    studentTable.node,
    regradesCard(overview),
    similarityCard(overview),
  ].filter(Boolean);
}
