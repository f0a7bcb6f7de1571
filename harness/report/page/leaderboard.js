// A ranking for each timed test. A flagged timing is listed for the instructor, and never ranked.

function rateText(speed, rate) {
  return rate === undefined ? "" : `${rateFormat.format(rate)} ${speed.unit ?? ""}`;
}

function leaderboardRow({student, speed}, place, fastest) {
  return el(
    "tr",
    el("td", String(place + 1)),
    el("td", studentLink("a", student)),
    el("td", meter(fastest / speed.seconds)),
    el("td.number", duration(speed.seconds)),
    el("td.number", rateText(speed, speed.rate)),
    el("td.number", `${Math.round((100 * (speed.baseline_seconds ?? 0)) / speed.seconds)}%`),
  );
}

function leaderboardCard(name, entries) {
  const SHOWN = 10;
  const flagged = entries.filter(({speed}) => speed.flag);
  const ranked = entries
    .filter(({speed}) => speed.verdict === "passed" && speed.seconds > 0 && !speed.flag)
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
