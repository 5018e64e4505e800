// Shows the element that a menu's choice stands for, starting with the last.
function choose(menu, elements) {
  const show = () => elements.forEach((element, i) => { element.hidden = i !== menu.selectedIndex; });
  menu.selectedIndex = elements.length - 1;
  menu.addEventListener("change", show);
  show();
}

// Marks the rows that come from the same line and bytecode as one, and brings them into view in the other panes.
function link(main, row) {
  for (const marked of main.querySelectorAll(".line")) marked.classList.remove("line", "exact");
  const { line, bci } = row.dataset;
  for (const pane of main.querySelectorAll(".rows:not([hidden])")) {
    const rows = [...pane.querySelectorAll(`[data-line="${line}"]`)];
    const exact = rows.filter(other => other === row || bci !== undefined && other.dataset.bci === bci);
    rows.forEach(other => other.classList.add("line"));
    exact.forEach(other => other.classList.add("exact"));
    const first = exact[0] ?? rows[0];
    const offset = first ? first.offsetTop - pane.scrollTop : 0;
    if (!pane.contains(row) && (offset < 0 || offset > pane.clientHeight - 20)) pane.scrollTop = first.offsetTop - pane.clientHeight / 3;
  }
}

const compilations = [...document.querySelectorAll("main")];
choose(document.getElementById("compilation"), compilations);
for (const main of compilations) {
  choose(main.querySelector(".ssa select"), [...main.querySelectorAll(".ssa .rows")]);
  main.addEventListener("mouseover", event => {
    if (event.target.dataset.line) link(main, event.target);
  });
}
