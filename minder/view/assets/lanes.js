// The four lanes. Bokeh draws their marks and axes, and handles dragging and the wheel.

const MARKERS = { intrusion: "diamond", surfacing: "circle", unsurfaced: "x", asked: "dash", barred: "square" };
const OUTLINED = ["unsurfaced", "asked"];
const HURRIED = "#d98a00";
const PICKING_REACH = 10;

class Lane {
  static async embed(name, data, onView) {
    const views = await Bokeh.embed.embed_item(structuredClone(data.lane), `${name}-chart`);
    const [{ model }] = views;
    return new Lane(name, data, model, onView);
  }

  constructor(name, data, chart, onView) {
    Object.assign(this, { chart, data, section: byId(name), element: byId(`${name}-chart`) });
    const range = chart.x_range;
    range.change.connect(() => this.moving || onView(range.start, range.end));
    // On a touch screen the tools would leave no way to scroll the page.
    if (matchMedia("(pointer: coarse)").matches) for (const tool of chart.toolbar.tools) tool.active = false;
  }

  /** The size of the plotted area, in pixels. */
  get width() { return this.element.clientWidth - this.data.borders.left - this.data.borders.right; }
  get height() { return this.element.clientHeight - this.data.borders.top - this.data.borders.bottom; }

  begin(view) {
    this.view = view;
    this.marks = { boxes: [], lines: [], dots: [], labels: [] };
    this.targets = [];
    this.ceiling = Infinity;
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
    this.moving = true;
    chart.x_range.setv({ start: this.view[0], end: this.view[1] });
    this.moving = false;
    for (const [name, marks] of Object.entries(this.marks)) {
      const source = chart.document.get_model_by_name(name);
      source.data = Object.fromEntries(source.columns().map((key) => [key, marks.map((mark) => mark[key])]));
    }
    this.section.querySelector(".hint").textContent = hint;
    this.section.querySelector(".legend").replaceChildren(...legend.map((entry) => legendEntry(...entry)));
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
      if (distance < least) [target, least] = [each, distance];
    }
    return { time: clamp(time, ...this.view), target };
  }
}

const topicOf = ({ topics }, about) => topics.find((topic) => topic.about === about) ?? topics.at(-1);
const stairs = (edges, values) => values.flatMap((value, bin) => [[edges[bin], value], [edges[bin + 1], value]]);
const holding = (points, end) => stairs([...points.map(([time]) => time), end], points.map(([, value]) => value));
const curve = (edges, values) =>
  values.length < 80 ? stairs(edges, values) : values.map((value, bin) => [(edges[bin] + edges[bin + 1]) / 2, value]);
const toneOf = ({ colours }, value) => (value < 0 ? colours.negative : colours.positive);

function topicLegend(life) {
  const present = life.data.topics.filter((_, place) => life.attention[place].some(Boolean));
  return present.map(({ colour, label }) => [colour, label]);
}

/** Draw the thresholds first. Returns a remark if any dot is too high for the scale that they set. */
function drawDots(lane, data, dots, size, alpha) {
  // One motivator that has gained urgency for days must not flatten all the rest.
  lane.ceiling = 1.25 * lane.marks.lines.flatMap(({ ys }) => ys).reduce((a, b) => (b > a ? b : a), 1);
  // The everyday ones go underneath.
  const rank = (dot) => data.topics.indexOf(topicOf(data, dot.about));
  for (const dot of dots.toSorted((a, b) => rank(b) - rank(a))) {
    lane.dot(dot, topicOf(data, dot.about).colour, size, alpha);
  }
  return dots.some(({ value }) => value > lane.ceiling) ? `, up to ${lane.ceiling.toFixed(1)}` : "";
}

function drawLanes(lanes, life, behind, view, replay) {
  for (const lane of Object.values(lanes)) lane.begin(view);
  const ghost = behind ? [[life.data.colours.ink, "the other life", "┈"]] : [];
  (replay ? drawCloseUp : drawFromAfar)(lanes, life, behind, view, ghost, replay);
}

function valencyLegend(life) {
  const { colours } = life.data;
  return [[colours.positive, "pleasant"], [colours.negative, "painful"], [colours.grey, "intensity", "─"]];
}

function showValency({ valency, flow }, life, ghost, flowUnit) {
  const { colours } = life.data, felt = life.measures.valence.some((value) => value !== null);
  valency.show(felt ? "CUE a day" : "no readings", felt ? [...valencyLegend(life), ...ghost] : ghost);
  const flows = [[colours.positive, "gained"], [colours.negative, "lost"], ...ghost];
  flow.show(life.hasCurrency ? flowUnit : "this mind has no currency", life.hasCurrency ? flows : ghost);
}

function drawFromAfar(lanes, life, behind, view, ghost) {
  const { attention, filter, valency, flow } = lanes, { data } = life, { colours } = data;
  const most = clamp(attention.width / 3.5, 60, 260), bins = binned(life, view, most), { edges } = bins;
  edges.slice(1).forEach((right, bin) => {
    let floor = 0;
    data.topics.forEach(({ colour }, topic) => {
      attention.box(edges[bin], right, floor, (floor += bins.attention[topic][bin] || 0), colour);
    });
    valency.box(edges[bin], right, 0, bins.valence[bin], toneOf(data, bins.valence[bin]));
    flow.box(edges[bin], right, 0, bins.cue_flow[bin], toneOf(data, bins.cue_flow[bin]), 0.7);
  });
  valency.line(curve(edges, bins.intensity), colours.grey, 1.2);
  filter.line(curve(edges, bins.threshold), colours.ink, 1.8);
  const { dots, thinned } = surfacings(life, view, Math.min(MOST_DOTS, attention.width * 1.4));
  // Of the other life, one line: its thoughts of the first figure, or else its everyday ones.
  const compared = data.topics.length > 2 ? 0 : 1;
  if (behind) {
    const theirs = binned(behind, view, most);
    attention.ghost(curve(theirs.edges, theirs.attention[compared]));
    const measures = [[filter, "threshold"], [valency, "valence"], [flow, "cue_flow"]];
    for (const [lane, measure] of measures) lane.ghost(curve(theirs.edges, theirs[measure]));
  }
  const cut = drawDots(filter, data, dots, 4, 0.75);
  attention.show(`surfacings a day, in bins of ${spell(bins.width)}`, [
    ...topicLegend(life), ...ghost.map(([colour, , symbol]) => [colour, `${data.topics[compared].label} in the other`, symbol]),
  ]);
  filter.show(`insistence${thinned ? " of a sample" : ""}${cut}`, [
    [colours.muted, "intrudes", "◆"], [colours.muted, "surfaces", "●"], [colours.ink, "mean threshold", "─"], ...ghost,
  ]);
  showValency(lanes, life, ghost, "net, a day");
}

function drawCloseUp(lanes, life, behind, view, ghost, replay) {
  const { attention, filter, valency, flow } = lanes, { data } = life, { colours } = data;
  const mostBins = attention.width / 5, scene = eventful(life, replay, view, mostBins);
  const pixel = (view[1] - view[0]) / attention.width;
  const rank = (spell) => data.topics.indexOf(topicOf(data, spell.about));
  for (const held of scene.spells.toSorted((a, b) => rank(b) - rank(a))) {
    const topic = topicOf(data, held.about), low = held.place + 0.1, high = held.place + 0.9;
    attention.box(held.start, Math.max(held.end - pixel, held.start + pixel), low, high, topic.colour);
    attention.targets.push({ id: held.id, time: held.start, end: held.end, low, high });
    const letters = Math.floor(((held.end - held.start) / pixel - 8) / 6.5);
    if (letters >= Math.min(5, held.subject.length)) {
      const text = held.subject.length > letters ? `${held.subject.slice(0, letters - 1)}…` : held.subject;
      attention.marks.labels.push({ x: held.start, y: held.place + 0.5, text, text_color: colours.ink });
    }
  }
  for (const { place, start, end } of scene.searches) {
    attention.box(start, Math.max(end, start + 2 * pixel), place + 0.1, place + 0.28, colours.ink);
  }
  for (const [start, end] of scene.hurries) attention.box(start, Math.max(end, start + pixel), scene.places, scene.places + 0.2, HURRIED);
  for (const [start, end] of scene.sleeps) attention.box(start, end, 0, scene.places, "#e4e9f7", 0.85);
  filter.line(holding(scene.threshold, scene.end), colours.ink, 1.8);
  scene.valence.forEach(([time, tone], place) => {
    valency.box(time, scene.valence[place + 1]?.[0] ?? scene.end, 0, tone ?? 0, toneOf(data, tone));
  });
  valency.line(holding(scene.intensity, scene.end), colours.grey, 1.2);
  for (const [time, net] of scene.flows) flow.box(time, time + scene.width, 0, net, toneOf(data, net), 0.7);

  const other = behind?.replayAt((scene.start + scene.end) / 2);
  if (other) {
    const theirs = eventful(behind, other, view, mostBins), edges = [];
    for (let time = floorTo(theirs.start, theirs.width); time <= theirs.end; time += theirs.width) edges.push(time);
    filter.ghost(holding(theirs.threshold, theirs.end));
    valency.ghost(holding(theirs.valence, theirs.end));
    flow.ghost(holding(edges.map((time) => [time, theirs.flows.get(time) ?? 0]), theirs.end));
  }
  const cut = drawDots(filter, data, [...scene.asked, ...scene.dots], scene.dots.length > 300 ? 5 : 7, 0.95);
  for (const { about, points } of scene.waits) {
    if (points.at(-1)[0] > points[0][0]) filter.line(points, topicOf(data, about).colour, 1.3, 0.8);
  }
  const answers = [["asked", "the filter asks", "–"], ["barred", "barred", "■"]]
    .filter(([sort]) => scene.asked.some((dot) => dot.sort === sort)).map(([, ...entry]) => [colours.muted, ...entry]);
  const asleep = scene.sleeps.length ? [["#d3daee", "asleep"]] : [];
  const thought = [...(scene.searches.length ? [[colours.ink, "imagines", "▁"]] : []), ...(scene.hurries.length ? [[HURRIED, "hurries", "▔"]] : [])];
  const top = scene.places + (scene.hurries.length ? 0.2 : 0);
  attention.show("a row for each place in management", [...topicLegend(life), ...thought, ...asleep], [0, top]);
  filter.show(`insistence${cut}`, [
    [colours.muted, "intrudes", "◆"], [colours.muted, "surfaces", "●"], [colours.grey, "waits", "╱"],
    [colours.muted, "never surfaces", "×"], [colours.ink, "threshold", "─"], ...answers, ...(other ? ghost : []),
  ]);
  showValency(lanes, life, other ? ghost : [], `net, in each ${spell(scene.width)}`);
}
