// Entering adjustments beside the source. The page changes no grade itself: it saves
// adjustments.csv, which the next `grade report` applies.

class Marking {
  constructor(overview) {
    this.overview = overview;
    this.applied = JSON.stringify(overview.adjustments);
    this.key = `warpgrade ${location.pathname}`;
    this.rows = structuredClone(overview.adjustments);
    this.unsaved = false;
    this.bar = el("div.row");
    this.restore();
    this.showState();
    addEventListener("beforeunload", (event) => this.unsaved && event.preventDefault());
  }

  /** Marks outlive a reload, until the page is written from another adjustments.csv. */
  restore() {
    try {
      const kept = JSON.parse(localStorage.getItem(this.key));
      if (kept?.applied !== this.applied) return;
      this.rows = kept.rows;
      this.unsaved = kept.unsaved;
    } catch {
      // Some browsers give a file no storage.
    }
  }

  store() {
    const {applied, rows, unsaved} = this;
    try {
      localStorage.setItem(this.key, JSON.stringify({applied, rows, unsaved}));
    } catch {
      // Then only the question before leaving guards them.
    }
    this.showState();
  }

  showState() {
    const changed = JSON.stringify(this.rows) !== this.applied;
    const next = "Put it beside this page, then run: grade report DIR --out DIR";
    this.bar.replaceChildren(
      changed ? el("span.muted.small", this.unsaved ? "Marks not saved" : next) : "",
      changed ? el("button.control.save", {onclick: () => this.save()}, "Save adjustments.csv") : "",
    );
  }

  rowFor(student, target) {
    const own = this.rows.filter((row) => row.id === student.id && (row.target ?? "") === target);
    return own.find((row) => row.value) ?? own[0];
  }

  set(student, target, value, comment) {
    let row = this.rowFor(student, target);
    if (!row) this.rows.push((row = {student: student.id, item: target, id: student.id, target}));
    Object.assign(row, {value, comment});
    this.rows = this.rows.filter((other) => other.value || other.comment);
    this.unsaved = true;
    this.store();
  }

  csv() {
    // The apostrophe keeps a spreadsheet from running a cell, and is dropped when it is read.
    const cell = (text = "") => `"${text.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
    const lines = this.rows.map((row) => [row.student, row.item, row.value, row.comment].map(cell));
    return `\uFEFF${["Student,Item,Value,Comment", ...lines].join("\r\n")}\r\n`;
  }

  /** As a download, so that it replaces no file that another marker has changed. */
  save() {
    const href = URL.createObjectURL(new Blob([this.csv()], {type: "text/csv"}));
    el("a", {href, download: "adjustments.csv"}).click();
    this.unsaved = false;
    this.store();
  }

  /** Why the text is not a value of the field, or "". */
  static refusal(text, {maximum}) {
    if (text === "") return "";
    if (maximum === undefined) {
      return /\b\d{4}\b/.test(text) ? "" : "Write a time such as 2026-03-01 23:59";
    }
    const [, number, unit] = text.match(/^(\d+(?:[.,]\d+)?) ?(%?)$/) ?? [];
    if (!number) return "Write points, or a percentage";
    return Number(number.replace(",", ".")) > (unit ? 100 : maximum)
      ? `At most ${points(maximum)} points`
      : "";
  }

  field(student, field) {
    const row = this.rowFor(student, field.target);
    const problem = el("span.problem.small");
    const value = el("input.control", {
      value: row?.value ?? "",
      placeholder: field.now ?? "",
      ariaLabel: field.label,
    });
    const comment = el("textarea.control", {
      value: row?.comment ?? "",
      rows: field.target ? 1 : 3,
      placeholder: field.target ? "Reason" : "The student will see this",
      ariaLabel: `Comment on ${field.label}`,
    });
    // A refused value is left out of the file.
    value.oninput = comment.oninput = () => {
      const text = value.value.trim();
      problem.textContent = Marking.refusal(text, field);
      const kept = problem.textContent ? "" : text;
      this.set(student, field.target, kept, comment.value.trim());
    };
    return el(
      `div.field.${field.maximum === undefined ? "time" : ""}`,
      el("span.clip", {title: field.about ?? ""}, field.label),
      field.target && [
        value,
        field.maximum !== undefined && el("span.muted", `/ ${points(field.maximum)}`),
      ],
      comment,
      problem,
    );
  }

  card(student) {
    const fields = (kind, items) =>
      items.map((item) => ({
        target: `${kind}: ${item.name}`,
        label: item.name,
        about: item.description,
        maximum: item.max_score + item.unmeasured_points,
        now: kind === "manual" ? "" : points(item.machine_score ?? item.score),
      }));
    const single = [
      ...fields("test", student.tests),
      ...fields("rule", student.rules),
      ...fields("speed", student.speed),
    ];
    const {zone} = this.overview;
    const times = [
      {target: "due", label: "Extension to", now: `2026-03-01 23:59 ${zone}`},
      {target: "submitted", label: "Handed in at", now: student.lateness?.handed_in},
    ];
    const draw = (list) => list.map((field) => this.field(student, field));
    const folded = (title, list) =>
      el(
        "details",
        {open: list.some(({target}) => this.rowFor(student, target))},
        el("summary.muted", title),
        el("div.stack", draw(list)),
      );
    const node = card(
      "Marking",
      null,
      documentLinks(student),
      draw([
        ...fields("manual", student.manual),
        {target: "total", label: "Total", maximum: student.max_score},
        {target: "", label: "Comment"},
      ]),
      folded("Override a test or a rule", single),
      this.overview.has_deadline && folded("Deadline", times),
    );
    node.classList.add("marking");
    return node;
  }
}

function documentLinks({hand_in, manual}) {
  const documents = hand_in?.documents ?? [];
  const link = ({name, link}) =>
    link
      ? el("a.tag", {href: relativeAddress(link), target: "_blank"}, name)
      : el("span.tag", name);
  if (documents.length > 0) return el("div.row", documents.map(link));
  return hand_in && manual.length > 0 && el("div", el("span.tag.warning", "no document"));
}
