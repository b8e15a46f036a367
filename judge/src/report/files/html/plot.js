// Running times against the limit: a strip per solution and a dot per case, on a log scale.

const AXIS = 40;
// Browsers refuse a canvas much taller than this.
const TALLEST_PLOT = 8000;

function showMillis(millis) {
  return millis >= 1000 ? `${millis / 1000} s` : `${millis} ms`;
}

class Plot {
  constructor(problem, margin) {
    Object.assign(this, { problem, margin });
    const runs = (each) => each.cases.some(([, millis]) => millis !== null);
    this.solutions = problem.solutions.filter(runs);
    this.strip = Math.min(22, TALLEST_PLOT / this.solutions.length);
    const label = `CPU time of every run, against the limit of ${showMillis(problem.limit)}`;
    this.canvas = element("canvas", { class: "plot", role: "img", "aria-label": label });
    this.canvas.style.height = `${AXIS + this.solutions.length * this.strip}px`;
    this.canvas.addEventListener("mousemove", (event) => {
      const dot = this.dotAt(event);
      this.canvas.title = dot ? describe(problem, ...dot) : "";
      this.canvas.style.cursor = dot ? "pointer" : "";
    });
    this.canvas.addEventListener("click", (event) => {
      const dot = this.dotAt(event);
      if (dot) openDetails(problem, ...dot);
    });
    new ResizeObserver(() => this.draw()).observe(this.canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
  }

  // From a round time at most a thousandth of the limit, to three times the limit.
  get range() {
    const limit = Math.max(this.problem.limit, 1);
    return [10 ** Math.floor(Math.log10(limit / 1000)), limit * 3];
  }

  x(millis) {
    const [least, most] = this.range;
    const clamped = Math.max(least, Math.min(millis, most));
    const fraction = Math.log(clamped / least) / Math.log(most / least);
    return this.margin + fraction * (this.width - this.margin - 16);
  }

  dotAt({ offsetX, offsetY }) {
    const solution = this.solutions[Math.floor((offsetY - AXIS) / this.strip)];
    let [nearest, reach] = [null, 8];
    solution?.cases.forEach(([, millis], column) => {
      const distance = millis === null ? Infinity : Math.abs(this.x(millis) - offsetX);
      if (distance < reach) [nearest, reach] = [[solution, column], distance];
    });
    return nearest;
  }

  draw() {
    const { canvas } = this;
    const [height, ratio] = [canvas.clientHeight, Math.min(devicePixelRatio, 2)];
    this.width = canvas.clientWidth;
    [canvas.width, canvas.height] = [this.width * ratio, height * ratio];
    const pen = canvas.getContext("2d");
    pen.scale(ratio, ratio);
    pen.font = `12px ${colour("mono")}`;
    pen.textBaseline = "middle";
    this.drawAxis(pen, height);
    this.drawStrips(pen);
  }

  drawAxis(pen, height) {
    const rule = (millis, label, y, line, ink) => {
      pen.fillStyle = colour(line);
      pen.fillRect(Math.round(this.x(millis)), y + 8, 1, height);
      pen.fillStyle = colour(ink);
      pen.fillText(label, this.x(millis), y);
    };
    const { limit } = this.problem;
    pen.textAlign = "center";
    pen.fillStyle = colour("bad-wash");
    pen.fillRect(this.x(limit), AXIS - 4, this.width, height);
    const [least, most] = this.range;
    for (let power = Math.round(Math.log10(least)); 10 ** power < most; power++) {
      const millis = Number(`1e${power}`);
      rule(millis, showMillis(millis), 26, "rule", "faint");
    }
    rule(limit, `limit ${showMillis(limit)}`, 10, "bad", "bad");
  }

  drawStrips(pen) {
    const [text, good, bad] = ["text", "good", "bad"].map(colour);
    const letters = Math.floor((this.margin - 24) / 7.3);
    pen.textAlign = "left";
    this.solutions.forEach((solution, row) => {
      const y = AXIS + (row + 0.5) * this.strip;
      const { id } = solution;
      pen.globalAlpha = 1;
      pen.fillStyle = text;
      if (this.strip >= 12) pen.fillText(id.length > letters ? `${id.slice(0, letters)}…` : id, 8, y);
      // Failures go on top, and as crosses, so that they stand out without colour too.
      for (const failed of [false, true]) {
        const spots = new Set();
        for (const [verdict, millis] of solution.cases) {
          if (millis !== null && isFailure(verdict) === failed) spots.add(Math.round(this.x(millis)));
        }
        [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [good, bad, 2];
        pen.globalAlpha = failed ? 1 : 0.45;
        for (const x of spots) {
          if (failed) pen.stroke(new Path2D(`M${x - 4} ${y - 4}l8 8m0 -8l-8 8`));
          else pen.fill(new Path2D(`M${x - 3.5} ${y}a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0`));
        }
      }
    });
  }
}

