// The page that one student gets.

function start() {
  const overview = readBlock("overview");
  showSetting(overview);
  document.title = [overview.title ?? overview.lab, "Warpgrade"].filter(Boolean).join(" · ");
  document.getElementById("view").replaceChildren(...studentView({index: 0}, null, overview.backend));
}

start();
