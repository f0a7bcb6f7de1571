/** The list of students. Only one page of it is in the document, however large the class. */
class StudentTable {
  static PAGE = 50;

  static COLUMNS = [
    {title: "Student", key: (student) => student.index},
    {title: "Score", key: (student) => (student.status === "graded" ? shareOf(student) : -1)},
    {title: "Tests", key: (student) => student.tests.filter(([, v]) => v === "passed").length},
    {title: "Faults", key: (student) => student.errors.length},
  ];

  constructor(students) {
    this.students = students;
    this.maximum = highestMaximum(students);
    this.hasDocuments = students.some((student) => student.documents > 0);
    this.order = {column: 0, sign: 1};
    this.filter = null;
    this.search = el("input.control", {
      type: "search",
      placeholder: "Find a student or a fault",
      ariaLabel: "Search",
      size: 26,
      oninput: () => this.update(),
    });
    this.chip = el("span");
    this.body = el("tbody");
    this.footer = el("div.spread");
    this.heads = StudentTable.COLUMNS.map(({title}, column) =>
      el("th", el("button", {onclick: () => this.sortBy(column)}, title)),
    );
    this.node = card(
      "Students",
      el("div.row", this.chip, this.search),
      el("div.scroll", el("table.students", el("thead", el("tr", this.heads)), this.body)),
      this.footer,
    );
    this.update();
  }

  select(label, test) {
    this.filter = {label, test};
    this.search.value = "";
    this.update();
    this.node.scrollIntoView({behavior: "smooth"});
  }

  labelsOf({labels, documents}) {
    return this.hasDocuments && documents === 0 ? [...labels, "no document"] : labels;
  }

  sortBy(column) {
    this.order = {column, sign: this.order.column === column ? -this.order.sign : 1};
    this.update();
  }

  update() {
    const words = this.search.value.toLowerCase().split(/\s+/);
    const found = (student) => {
      const text = [student.id, student.email, ...student.errors, ...this.labelsOf(student)]
        .join(" ")
        .toLowerCase();
      return words.every((word) => text.includes(word));
    };
    const {column, sign} = this.order;
    const {key} = StudentTable.COLUMNS[column];
    this.shown = this.students
      .filter((student) => found(student) && (this.filter?.test(student) ?? true))
      .sort((a, b) => sign * (key(a) - key(b)));
    this.heads.forEach((head) => head.removeAttribute("aria-sort"));
    this.heads[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const clear = () => {
      this.filter = null;
      this.update();
    };
    this.chip.replaceChildren(
      this.filter
        ? el("button.control", {onclick: clear, title: "Show everyone"}, `${this.filter.label}  ✕`)
        : "",
    );
    this.showFrom(0);
  }

  showFrom(first) {
    const page = this.shown.slice(first, first + StudentTable.PAGE);
    this.body.replaceChildren(
      ...page.map((student) => studentRow(student, this.maximum, this.labelsOf(student))),
    );
    const turn = (label, to) =>
      el(
        "button.control",
        {
          disabled: to < 0 || to >= this.shown.length,
          onclick: () => {
            this.showFrom(to);
            this.node.scrollIntoView();
          },
        },
        label,
      );
    const range = `${whole(first + 1)}–${whole(first + page.length)} of ${whole(this.shown.length)}`;
    this.footer.replaceChildren(
      el("span.muted.small", page.length > 0 ? range : "Nobody matches."),
      el(
        "div.row",
        this.shown.length > StudentTable.PAGE && [
          turn("Previous", first - StudentTable.PAGE),
          turn("Next", first + StudentTable.PAGE),
        ],
      ),
    );
  }
}

/** Why points were lost, and what the instructor should look at. */
function causeTags({errors, rules, speed}) {
  if (errors.length > 0) return errors.map((kind) => el("span.tag.error", kind));
  const missed = rules.filter(([, verdict]) => verdict === "failed");
  return [
    missed.map(([name]) => el("span.tag", `missed ${name}`)),
    speed.some((entry) => entry.seconds && entry.score < entry.max_score) &&
      el("span.tag", "speed"),
    speed.some((entry) => entry.flag) && el("span.tag.warning", "timing flagged"),
  ];
}

function studentRow(student, usualMaximum, labels) {
  const graded = student.status === "graded";
  const share = shareOf(student);
  const figure = el(
    "span.number",
    points(student.score),
    student.max_score !== usualMaximum && el("span.muted", ` / ${points(student.max_score)}`),
  );
  const score = graded
    ? el("div.points", meter(share, toneOf(share)), figure)
    : el(`span.tag.${student.status}`, student.status);
  const strip = student.tests.map(([name, verdict, score, maximum]) => {
    const withoutPoints = verdict === "passed" && maximum > 0 ? "failed" : verdict; // overridden
    const look = score > 0 ? (score < maximum ? "part" : "passed") : withoutPoints;
    return el(`i.${look}`, {
      title: `${name}: ${verdict}, ${points(score)} of ${points(maximum)}`,
      style: `--earned: ${(100 * score) / (maximum || 1)}%`,
    });
  });
  const faults = [
    student.status === "ungraded" ? el("span.muted.small", student.reason) : causeTags(student),
    labels.map((label) => el("span.tag.label", label)),
  ];
  return el(
    "tr",
    {onclick: (event) => event.target.closest("a") || location.assign(studentHash(student))},
    el("td", studentLink("a.name.clip", student)),
    el("td", score),
    el("td", el("div.strip", strip)),
    el("td", el("div.row", faults)),
  );
}
