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
    seen.partial = all(".strip .part").length;

    await open(".students .name", "student-01");
    seen.marked = texts(".line.error code");
    seen.counters = texts(".line .tag");
    seen.pictures = all("figure canvas, figure svg").length;
    seen.clash = texts(".touches text.bad");
    seen.sectors = all(".sectors span").length;
    const type = (label, text) => {
      const input = all(".marking input, .marking textarea").find((n) => n.ariaLabel === label);
      input.value = text;
      input.dispatchEvent(new Event("input"));
    };
    type("Total", "101");
    seen.refused = texts(".problem:not(:empty)");
    type("Total", "72,5");
    type("Comment on Total", '- a "fair"\nappeal');
    await open("nav a", "Previous");
    type("small", "50%");
    seen.hostile = texts("h1")[0];
    seen.markup = all("#view img, #view script").length;

    let saved;
    URL.createObjectURL = (blob) => ((saved = blob), "#saved");
    HTMLAnchorElement.prototype.click = () => {};
    click("button.save", "Save");
    seen.saved = encodeURIComponent(await saved.text());
    await new Promise((resolve) => {
      addEventListener("hashchange", resolve, {once: true});
      location.hash = "pair=0";
    });
    seen.alike = texts(".sides .line.warning code").length;
  } catch (error) {
    seen.errors.push(error.message);
  }
  document.body.textContent = `SEEN${JSON.stringify(seen)}`;
})();
