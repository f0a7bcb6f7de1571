// Chooses the view from the address: "#student=ID", "#pair=N", or else the class.

function start() {
  const overview = readBlock("overview");
  const {students} = overview;
  students.forEach((student, index) => {
    student.index = index;
    student.id ??= "";
    student.errors = student.no_source ? ["no source"] : [...new Set(student.errors)];
  });
  showSetting(overview);
  const marking = new Marking(overview);
  document.getElementById("marks").append(marking.bar);

  const alone = students.length === 1 && !overview.shard;
  const studentTable = new StudentTable(students);
  // Kept, so that coming back finds the table and the scroll position as they were left.
  const classNodes = classView(overview, studentTable);
  let classScroll = 0;
  history.scrollRestoration = "manual";

  function show() {
    if (studentTable.node.isConnected) classScroll = scrollY;
    const address = new URLSearchParams(location.hash.slice(1));
    const id = address.get("student");
    const student = alone ? students[0] : students.find((other) => other.id === id);
    let nodes = classNodes;
    if (student) {
      const beside = overview.lab && ((details) => marking.card(details));
      nodes = studentView(student, !alone && studentTable.shown, overview.backend, beside);
    } else if (overview.similar[address.get("pair")]) {
      nodes = pairView(overview, Number(address.get("pair")));
    }
    document.getElementById("view").replaceChildren(...nodes);
    document.title = [student?.id, overview.title ?? overview.lab, "Warpgrade"]
      .filter(Boolean)
      .join(" · ");
    scrollTo(0, nodes === classNodes ? classScroll : 0);
  }
  addEventListener("hashchange", show);
  show();
}

start();
