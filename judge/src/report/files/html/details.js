// The dialog that explains one case, or one solution.

const dialog = document.querySelector("dialog");
dialog.addEventListener("click", (event) => {
  if (event.target === dialog) dialog.close();
});

function drawPanel(panel, first) {
  const rows = panel.rows.map((index) => report.pixelRows[index]);
  const columns = rows[0].length;
  const scale = Math.max(1, Math.min(16, Math.floor(440 / Math.max(columns, rows.length))));
  const canvas = element("canvas", {
    width: columns * scale,
    height: rows.length * scale,
    role: "img",
    "aria-label": `${panel.title}, ${rows.length} lines of ${columns} cells`,
  });
  const mark = panel.title === "expected" ? "wanted" : "wrong";
  const palette = ["paper", "ink", `${mark}-paper`, `${mark}-ink`].map(colour);
  const pen = canvas.getContext("2d");
  rows.forEach((row, y) => {
    for (let x = 0; x < columns; x++) {
      pen.fillStyle = palette[row[x]];
      pen.fillRect(x * scale, y * scale, scale, scale);
    }
  });
  // One small wrong pixel would be lost without a ring around it.
  if (scale < 6) {
    pen.strokeStyle = palette[3];
    pen.lineWidth = 2;
    pen.arc((first[1] + 0.5) * scale, (first[0] + 0.5) * scale, 16, 0, 2 * Math.PI);
    pen.stroke();
  }
  return element("figure", {}, [element("figcaption", {}, [panel.title]), canvas]);
}

// A column of -1 stands for the solution as a whole.
function openDetails(problem, solution, column) {
  const whole = column < 0;
  const shown = caseAt(solution, whole ? solution.keyCase : column);
  const lines = (whole || column === solution.keyCase ? solution.lines : shown.lines) ?? [];
  const verdict = whole ? solution.verdict : shown.verdict;
  const close = element("button", { class: "close" }, ["Close"]);
  close.addEventListener("click", () => dialog.close());
  const panels = shown.picture?.panels.map((panel) => drawPanel(panel, shown.picture.first));
  const text = lines.flatMap((line) => [...spans(line), "\n"]);
  const title = whole ? solution.id : `${solution.id} on ${problem.cases[column]}`;
  dialog.replaceChildren(
    element("article", {}, [
      element("header", {}, [
        element("span", { class: `chip ${verdict}` }, [verdict]),
        element("h2", { id: "details-title" }, [title]),
        element("span", { class: "faint" }, [whole ? solution.outcome : shown.figures]),
        close,
      ]),
      panels && element("div", { class: "pictures" }, panels),
      text.length
        ? element("pre", { tabindex: 0 }, text)
        : element("p", { class: "faint" }, [verdict === "SKIP" ? "Not run." : "Nothing to add."]),
    ]),
  );
  dialog.showModal();
}

