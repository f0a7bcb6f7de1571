// Speed: one student's timings, and the class's ranking for each test with a baseline.
// A flagged timing is listed for the instructor, and never ranked.

function rateText(speed, rate) {
  return rate === undefined ? "" : `${rateFormat.format(rate)} ${speed.unit ?? ""}`;
}

/** Bars on one scale, for those of the [label, value, tone] rows that were measured. */
function comparison(title, rows, format) {
  const measured = rows.filter(([, value]) => value > 0);
  const most = Math.max(...measured.map(([, value]) => value));
  const bars = measured.map(([label, value, tone]) =>
    measure("div.wide", label, value / most, format(value), tone),
  );
  return bars.length > 0 && el("div.measures", el("h3", title), bars);
}

function speedCard(speed) {
  if (speed.seconds === undefined) return null;
  const baseline = speed.baseline_name ?? "The baseline";
  const runs =
    speed.runs > 1
      ? `the median of ${speed.runs} runs, spread ${points(100 * (speed.spread ?? 0))}%`
      : "in one run";
  const rates = [
    ["This program", speed.rate],
    [baseline, speed.baseline_rate, "reference"],
    ["The card's limit", speed.limit_rate, "reference"],
  ];
  const times = [
    ["Its kernels", speed.kernel_seconds],
    ["Its copies", speed.copy_seconds],
    [baseline, speed.baseline_seconds, "reference"],
    ["CPU reference", speed.cpu_seconds, "reference"],
  ];
  const copies = [
    ["To the device", speed.to_device_rate],
    ["To the host", speed.to_host_rate],
  ];
  return card(
    `Speed: ${speed.name}`,
    `${duration(speed.seconds)}, ${runs}`,
    speed.flag && el("p.notice", `Flagged, and not scored: ${speed.flag}`),
    comparison("Rate", rates, (rate) => rateText(speed, rate)),
    comparison("Time", times, duration),
    comparison("Copies", copies, (rate) => rateText({unit: "GB/s"}, rate)),
    speed.card && el("p.muted.small", speed.card),
  );
}

function leaderboardRow({student, speed}, place, fastest) {
  return el(
    "tr",
    el("td", String(place + 1)),
    el("td", studentLink("a.clip", student)),
    el("td", meter(fastest / speed.seconds)),
    el("td.number", duration(speed.seconds)),
    el("td.number", rateText(speed, speed.rate)),
    el("td.number", `${Math.round((100 * speed.baseline_seconds) / speed.seconds)}%`),
  );
}

function leaderboardCard(name, entries) {
  const SHOWN = 10;
  const flagged = entries.filter(({speed}) => speed.flag);
  const ranked = entries
    .filter(({speed}) => speed.verdict === "passed" && speed.baseline_seconds > 0 && !speed.flag)
    .sort((a, b) => a.speed.seconds - b.speed.seconds);
  if (ranked.length + flagged.length === 0) return null;
  const ranking = (count) =>
    table(
      ".leaderboard",
      ["", "Student", "", ">Time", ">Rate", ">Of the baseline"],
      ranked.slice(0, count).map((entry, i) => leaderboardRow(entry, i, ranked[0].speed.seconds)),
    );
  const top = ranking(SHOWN);
  const more = el(
    "button.control",
    {
      onclick: () => {
        top.replaceWith(ranking(ranked.length));
        more.remove();
      },
    },
    `Show all ${whole(ranked.length)}`,
  );
  const {baseline_seconds, baseline_name = "baseline"} = ranked[0]?.speed ?? {};
  return card(
    `Leaderboard: ${name}`,
    baseline_seconds ? `${baseline_name}: ${duration(baseline_seconds)}` : null,
    ranked.length > 0 && top,
    ranked.length > SHOWN && el("div", more),
    flagged.length > 0 &&
      el(
        "details.notice",
        el("summary", `${counted(flagged.length, "timing")} flagged and not scored`),
        flagged.map(({student, speed}) => el("p", studentLink("a", student), `: ${speed.flag}`)),
      ),
  );
}

function leaderboards(students) {
  const byTest = new Map();
  for (const student of students) {
    for (const speed of student.speed) {
      if (!byTest.has(speed.name)) byTest.set(speed.name, []);
      byTest.get(speed.name).push({student, speed});
    }
  }
  const cards = [...byTest]
    .map(([name, entries]) => leaderboardCard(name, entries))
    .filter(Boolean);
  return cards.length > 0 && el("div.columns", cards);
}
