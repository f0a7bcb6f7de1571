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
  );
}

function classView(overview, studentTable) {
  const {students} = overview;
  const graded = students.filter((student) => student.status === "graded");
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
      passRateCard(graded, select),
      faultCard(graded, select),
    ),
    leaderboards(students),
    studentTable.node,
  ].filter(Boolean);
}
