// Appended to index.html: uses the page as an instructor would, and records what it shows.
(async () => {
  const seen = {errors: []};
  addEventListener("error", (event) => seen.errors.push(event.message));
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((node) => node.textContent);
  const click = (selector, text) =>
    all(selector)
      .find((n) => n.textContent.includes(text))
      .click();
  const open = (selector, text) =>
    new Promise((resolve) => {
      addEventListener("hashchange", resolve, {once: true});
      click(selector, text);
    });
  const names = () => texts(".students .name");
  try {
    seen.figures = texts(".figure b");
    seen.rows = names().length;
    seen.ranking = texts(".leaderboard a");
    seen.flagged = texts(".students .tag.warning");
    await open(".leaderboard a", "right-1");
    seen.timings = texts(".measure.wide");
    await open("nav a", "The class");
    click(".students th button", "Score");
    seen.lowest = names()[0];
    click("button.measure", "shared-race");
    seen.racing = names();

    await open(".students .name", "student-01");
    seen.marked = texts(".line.error code");
    seen.counters = texts(".line .tag");
    seen.pictures = all("figure canvas, figure svg").length;
    await open("nav a", "Previous");
    seen.hostile = texts("h1")[0];
    seen.markup = all("#view img, #view script").length;
  } catch (error) {
    seen.errors.push(error.message);
  }
  document.body.textContent = `SEEN${JSON.stringify(seen)}`;
})();
