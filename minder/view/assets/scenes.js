// What the lanes show of a stretch of time: from afar in bins, and close up event by event.

const CLOSE_ROWS = 6000, MOST_ROWS = 60_000, FEWEST_BINS = 12, MOST_DOTS = 1400;
const STEP_ENDS = ["adopt", "reject", "postpone", "schedule", "imagine", "expand", "act", "revise", "wake"];
const RESUMING = ["adopt", "schedule", "imagine", "expand", "act", "revise"];
const total = (values) => values.reduce((sum, value) => sum + value, 0);
/** How bins become one, from pairs of a value and its weight. */
const JOINS = {
  mean: (bins) => total(bins.map(([value, weight]) => value * weight)) / total(bins.map(([, weight]) => weight)),
  sum: (bins) => total(bins.map(([value]) => value)),
  last: (bins) => bins.at(-1)[0],
  most: (bins) => Math.max(...bins.map(([value]) => value)),
  least: (bins) => Math.min(...bins.map(([value]) => value)),
};

/** The window to draw event by event, if the view is close enough and its middle is held in full. */
function closeUp(life, [start, end], time) {
  const replay = life.replayAt(clamp(time, start, end)) ?? life.replayAt((start + end) / 2);
  if (!replay) return null;
  const covered = (Math.min(end, replay.until) - Math.max(start, replay.start)) / (end - start);
  const rows = replay.rowsBy(end) - replay.rowsBy(start);
  const fewBins = end - start < FEWEST_BINS * life.data.binWidth;
  return (fewBins ? rows <= MOST_ROWS : covered > 0.5 && rows <= CLOSE_ROWS) ? replay : null;
}

/** The measures in view, with bins joined until there are no more than `most`. */
function binned(life, [start, end], most) {
  const base = life.data.binWidth;
  // Parts of a day would show little but the nights, so they are kept for short views.
  const fits = (span) =>
    span % base === 0 && span * most >= end - start && (span >= DAY || end - start < 10 * DAY);
  const width = ROUND_SPANS.find(fits) ?? base * Math.ceil((end - start) / most / base);
  // An edge falls on the first turn, so that no bin mixes what came before it with what came after.
  const shift = width - (floorTo(life.data.lives[0].turns[0] ?? 0, base) % width), edges = [];
  let time = floorTo(start + shift, width) - shift;
  for (; time < Math.min(end, life.end); time += width) edges.push(Math.max(0, time));
  if (edges.length) edges.push(Math.min(time, life.end));
  const joined = (values, join = "mean", weights = null) =>
    edges.slice(1).map((until, place) => {
      const known = [];
      for (let time = edges[place]; time < until; time += base) {
        const bin = time / base;
        if (values[bin] !== null) known.push([values[bin], weights?.[bin] ?? Math.min(base, until - time)]);
      }
      return known.length ? JOINS[join](known) : NaN;
    });
  const measures = Object.entries(life.measures).map(([name, values]) => [name, joined(values, life.joins[name], life.weights[name])]);
  return { width, edges, attention: life.attention.map((values) => joined(values)), measures: Object.fromEntries(measures) };
}

function dotOf(replay, row, sort) {
  const { id, time, value } = replay.rows;
  const about = replay.word("about", row), subject = replay.word("subject", row);
  sort ??= replay.isIntrusion(row) ? "intrusion" : "surfacing";
  return { id: id[row], time: time[row], value: value[row], about, subject, sort };
}

/** Surfacings in view, evenly thinned. Outside the windows there is only the page's sample. */
function surfacings(life, [start, end], most) {
  const replay = life.windows.find((each) => each.covers(start) && each.covers(Math.min(end, life.end)));
  if (!replay) {
    const inView = life.sample.filter(([, time]) => start <= time && time <= end);
    const stride = Math.ceil(inView.length / most);
    const dots = inView.filter((_, place) => place % stride === 0).map(([id, time, value, about, detail, subject]) => {
      const sort = life.data.rules.intrusions.includes(detail) ? "intrusion" : "surfacing";
      return { id, time, value, about, subject, sort };
    });
    return { dots, thinned: true };
  }
  const code = replay.words.indexOf("surface"), rows = [], stop = replay.rowsBy(end);
  for (let row = replay.rowsBy(start - 1); row < stop; row++) {
    if (replay.rows.kind[row] === code) rows.push(row);
  }
  // Chosen by row, so that the same dots stay as the view is dragged.
  const stride = Math.ceil(rows.length / most);
  const dots = rows.filter((row) => row % stride === 0).map((row) => dotOf(replay, row));
  return { dots, thinned: stride > 1 };
}

/** Every wait at the filter, spell in attention, sleep and reading in view. */
function eventful(life, replay, view, mostBins) {
  const end = Math.min(view[1], replay.until, life.died ?? Infinity), start = Math.max(Math.min(view[0], end), replay.start);
  const first = replay.rowsBy(start - 1), stop = replay.rowsBy(end), mind = replay.after(first);
  const { held, endings } = life.data.rules, { rows } = replay;
  const width = ROUND_SPANS.find((span) => span * mostBins >= view[1] - view[0]);
  const scene = {
    start, end, width, spells: [], waits: [], dots: [], asked: [], sleeps: [], sleepless: [], searches: [], hurries: [], flows: new Map(), places: 3,
    threshold: [[start, mind.threshold]], valence: [[start, mind.valence]], intensity: [],
  };
  const spells = new Map(), waits = new Map();
  const follow = (motivator, id, time) => {
    const state = mind.motivators.get(motivator.id)?.state;
    if (held.includes(state) && !spells.has(motivator.id)) {
      const taken = [...spells.values()].map(({ place }) => place);
      let place = 0;
      while (taken.includes(place)) place++;
      scene.places = Math.max(scene.places, place + 1);
      spells.set(motivator.id, { ...motivator, id, place, start: time, end, breaks: [] });
      scene.spells.push(spells.get(motivator.id));
    } else if (!held.includes(state) && spells.has(motivator.id)) {
      spells.get(motivator.id).end = time;
      spells.delete(motivator.id);
      // With no rival left, work is resumed without an event.
      const broken = spells.size === 1 && [...spells.values()][0].breaks.at(-1);
      if (broken) broken.until ??= time;
    }
    if (state === "waiting" && !waits.has(motivator.id)) {
      waits.set(motivator.id, { about: motivator.about, subject: motivator.subject, points: [] });
      scene.waits.push(waits.get(motivator.id));
    }
    waits.get(motivator.id)?.points.push([time, life.insistence(motivator, time)]);
    if (state !== "waiting") waits.delete(motivator.id);
  };

  for (const motivator of mind.motivators.values()) follow(motivator, motivator.id, start);
  if (mind.asleep) scene.sleeps.push([start, end]);
  const hurry = (row) => {
    const [from, until] = [Math.max(start, rows.time[row]), Math.min(end, rows.time[row] + rows.value[row])];
    // A new spell of hurry replaces what is left of the last.
    if (scene.hurries.at(-1)?.[1] > from) scene.hurries.at(-1)[1] = from;
    if (from < until) scene.hurries.push([from, until]);
  };
  const hurried = rows.kind.subarray(0, first).lastIndexOf(replay.words.indexOf("hurry"));
  if (hurried >= 0) hurry(hurried);
  // An `imagine` marks the end of a step, which began when management last did anything.
  let busyUntil = start;
  for (let row = first; row < stop; row++) {
    const kind = replay.word("kind", row), time = rows.time[row], id = replay.reference("motivator", row);
    const before = mind.motivators.get(id);
    if (before?.state === "waiting") {
      const value = life.insistence(before, time);
      waits.get(id).points.push([time, value]);
      if (endings.includes(kind)) scene.dots.push({ ...dotOf(replay, row, "unsurfaced"), value });
    }
    replay.apply(mind, row);
    const motivator = mind.motivators.get(id) ?? before;
    if (motivator) follow(motivator, rows.id[row], time);
    const last = kind === "judge" || kind === "surface" ? life.judgement(motivator, time) : undefined;
    if (last?.threshold === null) {
      scene.asked.push({ ...dotOf(replay, row, "barred"), value: life.insistence(motivator, time) });
    } else if (beyondLevel(last)) {
      scene.asked.push({ ...dotOf(replay, row, "asked"), value: mind.threshold + beyondLevel(last) });
    }
    if (kind === "imagine" && spells.has(id)) {
      const { place } = spells.get(id), search = scene.searches.at(-1);
      if (search?.place === place && search.end === busyUntil) search.end = time;
      else scene.searches.push({ place, start: busyUntil, end: time });
    }
    const breaks = spells.get(id)?.breaks, broken = breaks?.at(-1);
    if (broken && RESUMING.includes(kind)) broken.until ??= time;
    if (kind === "preempt" && breaks) {
      if (broken) broken.until ??= time;
      breaks.push({ id: rows.id[row], time });
    }
    // A `sleep` tells how long after bedtime it came.
    if (kind === "sleep" && rows.value[row]) scene.sleepless.push([Math.max(start, time - rows.value[row]), time]);
    if (STEP_ENDS.includes(kind)) busyUntil = time;
    if (kind === "hurry") hurry(row);
    else if (kind === "surface") scene.dots.push(dotOf(replay, row));
    else if (kind === "threshold" || kind === "valence") scene[kind].push([time, rows.value[row]]);
    else if (kind === "sleep") scene.sleeps.push([time, end]);
    else if (kind === "wake" && scene.sleeps.length) scene.sleeps.at(-1)[1] = time;
    else if (kind === "transfer" && !["source", "target"].some((side) => replay.word(side, row) === "@capital")) {
      const outside = (side) => replay.word(side, row).startsWith("@");
      const net = ((outside("source") - outside("target")) * rows.amount[row]) / life.unitsPerCue;
      scene.flows.set(floorTo(time, width), (scene.flows.get(floorTo(time, width)) ?? 0) + net);
    }
    if (kind === "valence") scene.intensity.push([time, rows.intensity[row]]);
  }
  for (const [id, wait] of waits) wait.points.push([end, life.insistence(mind.motivators.get(id), end)]);
  return scene;
}
