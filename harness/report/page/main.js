// Chooses the view from the address: "#student=ID", or else the class.

function start() {
  const overview = readBlock("overview");
  const {students} = overview;
  students.forEach((student, index) => {
    student.index = index;
    student.id ??= "";
    student.errors = student.no_source ? ["no source"] : [...new Set(student.errors)];
  });
  document.getElementById("setting").textContent = [
    overview.lab,
    overview.device,
    overview.grader && `version ${overview.grader}`,
  ]
    .filter(Boolean)
    .join(" · ");

  const alone = students.length === 1 && !overview.shard;
  const studentTable = new StudentTable(students);
  // Kept, so that coming back finds the table and the scroll position as they were left.
  const classNodes = classView(overview, studentTable);
  let classScroll = 0;
  history.scrollRestoration = "manual";

  function show() {
    if (studentTable.node.isConnected) classScroll = scrollY;
    const id = new URLSearchParams(location.hash.slice(1)).get("student");
    const student = alone ? students[0] : students.find((other) => other.id === id);
    document
      .getElementById("view")
      .replaceChildren(
        ...(student
          ? studentView(student, !alone && studentTable.shown, overview.backend)
          : classNodes),
      );
    document.title = [student?.id, overview.title ?? overview.lab, "Warpgrade"]
      .filter(Boolean)
      .join(" · ");
    scrollTo(0, student ? 0 : classScroll);
  }
  addEventListener("hashchange", show);
  show();
}

start();
