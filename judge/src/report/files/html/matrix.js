// Solutions against cases. Only the cells in view exist, so that any size stays quick.

const CELL = 26;
const CORNER = 136;
const OVERSCAN = 6;
const CELL_TEXT = { AC: "✓", SKIP: "", RAN: "•" };

// The end of a name is what tells it from its neighbours, so folders go first.
function shortName(name) {
  return name.length <= 19 ? name : `…${name.slice(-18).replace(/^[^/]*(?=\/)/, "")}`;
}

class Matrix {
  constructor(problem, id) {
    Object.assign(this, { problem, id, row: 0, column: -1 });
    const longest = problem.solutions.reduce((most, each) => Math.max(most, each.id.length), 8);
    this.margin = Math.min(longest * 8 + 150, 440, innerWidth / 2);
    this.sheet = element("div", { class: "sheet", role: "rowgroup" });
    this.sheet.style.width = `${this.margin + problem.cases.length * CELL}px`;
    this.sheet.style.height = `${CORNER + problem.solutions.length * CELL}px`;
    const attributes = {
      class: "matrix",
      role: "grid",
      tabindex: 0,
      "aria-label": `Solutions of ${problem.id} against cases`,
      "aria-rowcount": problem.solutions.length + 1,
      "aria-colcount": problem.cases.length + 1,
    };
    this.view = element("div", attributes, [this.sheet]);
    this.readout = element("p", { class: "readout" });
    this.view.addEventListener("scroll", () => this.draw());
    this.view.addEventListener("keydown", (event) => this.press(event));
    this.view.addEventListener("click", (event) => {
      const place = this.placeOf(event);
      if (!place) return;
      this.moveTo(...place);
      this.open();
    });
    this.view.addEventListener("mouseover", (event) => {
      const place = this.placeOf(event);
      if (place) this.announce(...place);
    });
    new ResizeObserver(() => this.draw()).observe(this.view);
  }

  placeOf(event) {
    const data = event.target.closest("[data-row]")?.dataset;
    return data && [Number(data.row), Number(data.column)];
  }

  announce(row, column) {
    const solution = this.problem.solutions[row];
    this.readout.textContent =
      column < 0 ? `${solution.id}: ${solution.outcome}` : describe(this.problem, solution, column);
  }

  open() {
    openDetails(this.problem, this.problem.solutions[this.row], this.column);
  }

  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { row, column } = this;
    const page = Math.max(1, Math.floor((this.view.clientWidth - this.margin) / CELL));
    const action = {
      ArrowUp: () => this.moveTo(row - 1, column),
      ArrowDown: () => this.moveTo(row + 1, column),
      ArrowLeft: () => this.moveTo(row, column - 1),
      ArrowRight: () => this.moveTo(row, column + 1),
      PageUp: () => this.moveTo(row, column - page),
      PageDown: () => this.moveTo(row, column + page),
      Home: () => this.moveTo(row, -1),
      End: () => this.moveTo(row, Infinity),
      n: () => this.moveToNextFailure(),
      N: () => this.moveToNextFailure(),
      Enter: () => this.open(),
      " ": () => this.open(),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  moveToNextFailure() {
    const { solutions } = this.problem;
    for (let step = 0; step <= solutions.length; step++) {
      const row = (this.row + step) % solutions.length;
      const after = step === 0 ? this.column : -1;
      const column = solutions[row].cases.findIndex(([v], at) => at > after && isFailure(v));
      if (column >= 0) return this.moveTo(row, column);
    }
  }

  moveTo(row, column) {
    const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
    const { view, problem } = this;
    this.row = clamp(row, 0, problem.solutions.length - 1);
    this.column = clamp(column, -1, problem.cases.length - 1);
    const [x, y] = [Math.max(this.column, 0) * CELL, this.row * CELL];
    view.scrollLeft = clamp(view.scrollLeft, x + CELL + this.margin - view.clientWidth, x);
    view.scrollTop = clamp(view.scrollTop, y + CELL + CORNER - view.clientHeight, y);
    this.announce(this.row, this.column);
    this.draw();
  }

  draw() {
    const inView = (offset, extent, total) => {
      const first = Math.max(0, Math.floor(offset / CELL) - OVERSCAN);
      const end = Math.min(total, Math.ceil((offset + extent) / CELL) + OVERSCAN);
      return Array.from({ length: Math.max(0, end - first) }, (_, index) => first + index);
    };
    const { view, problem } = this;
    const columns = inView(view.scrollLeft, view.clientWidth - this.margin, problem.cases.length);
    const rows = inView(view.scrollTop, view.clientHeight - CORNER, problem.solutions.length);
    this.sheet.replaceChildren(this.head(columns), ...rows.map((row) => this.line(row, columns)));
    view.setAttribute("aria-activedescendant", this.cellId(this.row, this.column));
  }

  cellId(row, column) {
    return `${this.id}-${row}-${column + 1}`;
  }

  place(node, column) {
    node.setAttribute("aria-colindex", column + 2);
    if (column < 0) node.style.width = `${this.margin}px`;
    else node.style.left = `${this.margin + column * CELL}px`;
    return node;
  }

  head(columns) {
    const labels = columns.map((column) => {
      const name = this.problem.cases[column];
      const attributes = { class: "label", role: "columnheader", title: name };
      return this.place(element("div", attributes, [shortName(name)]), column);
    });
    const corner = this.place(element("div", { class: "name", role: "columnheader" }), -1);
    return element("div", { class: "head", role: "row", "aria-rowindex": 1 }, [corner, ...labels]);
  }

  line(row, columns) {
    const solution = this.problem.solutions[row];
    const cell = (column, attributes, children) => {
      const node = element("div", { ...attributes, id: this.cellId(row, column) }, children);
      Object.assign(node.dataset, { row, column });
      node.setAttribute("aria-selected", row === this.row && column === this.column);
      return this.place(node, column);
    };
    const name = cell(-1, { class: "name", role: "rowheader" }, [
      ...spans(solution.mark),
      element("span", { class: "id" }, [solution.id]),
      solution.score && element("span", { class: "faint" }, [solution.score]),
      element("span", { class: `chip ${solution.verdict}` }, [solution.verdict]),
    ]);
    const cells = columns.map((column) => {
      const { verdict } = caseAt(solution, column);
      const attributes = { class: `cell ${verdict}`, role: "gridcell", "aria-label": verdict };
      return cell(column, attributes, [CELL_TEXT[verdict] ?? verdict]);
    });
    const attributes = { class: "line", role: "row", "aria-rowindex": row + 2 };
    const line = element("div", attributes, [name, ...cells]);
    line.style.top = `${CORNER + row * CELL}px`;
    return line;
  }
}

