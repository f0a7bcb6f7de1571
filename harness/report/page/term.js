// The page of a term: a row for each student and a column for each lab.

function gradeCell(grade, lab) {
  if (!grade) return el("td.number.muted", "none");
  const href = relativeAddress(lab.page) + studentHash(grade);
  return el(
    "td.number",
    grade.late > 0 && [el("span.tag.warning", `${counted(grade.late, "day")} late`), " "],
    grade.adjusted && [el("span.tag", "adjusted"), " "],
    grade.status === "graded"
      ? [el("a", {href}, points(grade.score)), el("span.muted", ` / ${points(grade.max_score)}`)]
      : el(`a.tag.${grade.status}`, {href}, grade.status),
  );
}

function termRow(student, labs) {
  const share = shareOf(student);
  return el(
    "tr",
    el("td", el("span.name.clip", student.id), student.doubt && el("p.muted.small", student.doubt)),
    student.grades.map((grade, i) => gradeCell(grade, labs[i])),
    el(
      "td",
      student.status === "graded"
        ? el("div.points", meter(share, toneOf(share)), el("b", `${points(student.score)}%`))
        : el("span.tag.pending", "pending"),
    ),
  );
}

function labsCard(labs, students) {
  const rows = labs.map((lab, i) => {
    const graded = students.map((s) => s.grades[i]).filter((grade) => grade?.status === "graded");
    const mean = sum(graded.map(shareOf)) / Math.max(graded.length, 1);
    return el(
      "tr",
      el("td", el("a", {href: relativeAddress(lab.page)}, lab.name), " ", el("span.muted", lab.title)),
      el("td.number", `${points(100 * lab.weight)}%`),
      el("td.number", `${graded.length} of ${students.length}`),
      el("td.number", graded.length > 0 ? percent(mean) : "–"),
    );
  });
  return card("Labs", null, table("", ["Lab", ">Weight", ">Graded", ">Mean"], rows));
}

function start() {
  const {labs, students} = readBlock("term");
  const titles = ["Student", ...labs.map((lab) => `>${lab.name}`), "Total"];
  const list = el("div");
  const show = (test) =>
    list.replaceChildren(
      table(
        ".students.term",
        titles,
        students.filter(test).map((student) => termRow(student, labs)),
      ),
    );
  const search = el("input.control", {
    type: "search",
    placeholder: "Find a student",
    ariaLabel: "Search",
    oninput: () => show(({id = ""}) => id.toLowerCase().includes(search.value.toLowerCase())),
  });
  const graded = students.filter((student) => student.status === "graded");
  const pending = students.length - graded.length;
  const everyone = el("button.control", {onclick: () => show(() => true)}, "Everyone");
  everyone.click();
  document.title = "The term · Warpgrade";
  document.getElementById("view").replaceChildren(
    el(
      "div",
      el("h1", "The term"),
      el("p.muted", counted(students.length, "student"), pending > 0 && `, ${pending} pending`),
    ),
    el(
      "div.columns",
      distributionCard(graded, (label, test) => show(test)),
      labsCard(labs, students),
    ),
    card("Students", el("div.row", everyone, search), list),
  );
}

start();
