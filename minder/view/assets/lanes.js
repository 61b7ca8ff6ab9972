// One lane. Bokeh draws its marks and its scale.

const MARKERS = { intrusion: "diamond", surfacing: "circle", unsurfaced: "x", asked: "dash", barred: "square", broken: "inverted_triangle" };
const OUTLINED = ["unsurfaced", "asked"];
const PICKING_REACH = matchMedia("(pointer: coarse)").matches ? 18 : 10;

class Lane {
  static async embed(name, data) {
    const [drawn] = await Bokeh.embed.embed_item(structuredClone(data.lane), `${name}-chart`);
    return new Lane(name, data, drawn);
  }

  constructor(name, data, drawn) {
    Object.assign(this, { drawn, chart: drawn.model, data, section: byId(name), element: byId(`${name}-chart`) });
    this.section.querySelector(".heading").append(saveButton("Save", wordsOf(this.section.querySelector(".title")), () => this.save()));
  }

  /** The size of the plotted area, in pixels. */
  get width() { return this.element.clientWidth - this.data.borders.left - this.data.borders.right; }
  get height() { return this.element.clientHeight - this.data.borders.top - this.data.borders.bottom; }

  begin(view) {
    this.view = view;
    this.marks = { boxes: [], lines: [], dots: [], labels: [] };
    this.targets = [];
    this.ceiling = Infinity;
    this.readout = () => "";
  }

  box(left, right, bottom, top, fill_color, fill_alpha = 1) {
    if (top !== bottom && !isNaN(top)) this.marks.boxes.push({ left, right, bottom, top, fill_color, fill_alpha });
  }

  line(points, line_color, line_width, line_alpha = 1, line_dash = "solid") {
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis] ?? NaN));
    if (ys.some(isFinite)) this.marks.lines.push({ xs, ys, line_color, line_width, line_alpha, line_dash });
  }

  /** The line of the life that is behind. */
  ghost(points) { this.line(points, this.data.colours.ink, 1.3, 0.9, "dotted"); }

  dot({ id, time, value, sort }, colour, size, fill_alpha) {
    size *= { intrusion: 1.5, asked: 2 }[sort] ?? 1;
    value = Math.min(value, this.ceiling);
    const line_color = OUTLINED.includes(sort) ? colour : null;
    this.marks.dots.push({ x: time, y: value, marker: MARKERS[sort], size, fill_color: colour, line_color, fill_alpha });
    this.targets.push({ id, time, end: time, low: value, high: value });
  }

  /** Draws what has been gathered. The scale fits it unless `limits` are given. */
  show(hint, legend, limits) {
    const { boxes, lines, dots } = this.marks, { chart } = this;
    let low = 0, high = 0;
    const scaled = [boxes.map((box) => box.top), dots.map((dot) => dot.y), ...lines.map((line) => line.ys)];
    for (const value of scaled.flat().filter(isFinite)) [low, high] = [Math.min(low, value), Math.max(high, value)];
    high = Math.min(high, this.ceiling);
    const margin = (high - low || 1) * 0.06;
    this.limits = limits ?? [low && low - margin, high + margin];
    chart.y_range.setv({ start: this.limits[0], end: this.limits[1] });
    const numbered = !limits && high > low;
    chart.left[0].major_label_text_alpha = chart.center[1].grid_line_alpha = numbered ? 1 : 0;
    chart.x_range.setv({ start: this.view[0], end: this.view[1] });
    for (const [name, marks] of Object.entries(this.marks)) {
      const source = chart.document.get_model_by_name(name);
      source.data = Object.fromEntries(source.columns().map((key) => [key, marks.map((mark) => mark[key])]));
    }
    this.section.querySelector(".hint").textContent = hint;
    this.section.querySelector(".legend").replaceChildren(...legend.map((entry) => legendEntry(...entry)));
    glossed(this.section.querySelector(".heading"));
  }

  /** With its time axis, and the script's marks. */
  save() {
    const { section, element } = this, shown = section.querySelector(".plot"), corner = shown.getBoundingClientRect();
    const paint = (pen) => {
      pen.drawImage(this.drawn.export("png").canvas, 0, 0, element.clientWidth, element.clientHeight);
      for (const label of section.querySelectorAll(".axis span")) {
        pen.fillText(label.textContent, label.getBoundingClientRect().left - corner.left, element.clientHeight + 8);
      }
      for (const flag of byId("marks").children) {
        const late = flag.matches(".late"), x = flag.getBoundingClientRect()[late ? "right" : "left"] - corner.left;
        pen.fillRect(x, 0, 0.7, element.clientHeight);
        Object.assign(pen, { textAlign: late ? "right" : "left" }).fillText(` ${flag.textContent} `, x, 6);
      }
    };
    const titles = [...section.querySelectorAll(".title, .hint"), ...document.querySelectorAll("#lives [aria-pressed=true]")].map(wordsOf);
    return savePicture({ titles, key: section.querySelector(".legend"), shown, paint });
  }

  /** Where a time and a value are in the viewport. */
  place(time, value) {
    const { left, top } = this.element.getBoundingClientRect(), [low, high] = this.limits;
    return [
      left + this.data.borders.left + (this.width * (time - this.view[0])) / (this.view[1] - this.view[0]),
      top + this.data.borders.top + (this.height * (high - value)) / (high - low),
    ];
  }

  /** The time under the pointer, and the nearest mark within reach. */
  pick({ clientX, clientY }) {
    const [left, bottom] = this.place(this.view[0], this.limits[0]);
    const perX = (this.view[1] - this.view[0]) / this.width, perY = (this.limits[1] - this.limits[0]) / this.height;
    const time = this.view[0] + (clientX - left) * perX, value = this.limits[0] + (bottom - clientY) * perY;
    let target = null, least = PICKING_REACH;
    for (const each of this.targets) {
      const across = (time - clamp(time, each.time, each.end)) / perX;
      const distance = Math.hypot(across, (value - clamp(value, each.low, each.high)) / perY);
      // A dot on a bar is picked before the bar.
      const nearness = each.low === each.high && distance < 5 ? distance - 5 : distance;
      if (nearness <= least) [target, least] = [each, nearness];
    }
    return { time: clamp(time, ...this.view), target };
  }
}
