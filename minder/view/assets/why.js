// The causes of a motivator, in brief. `minder why` tells them at length.

const CHAIN_FIRST = 2, CHAIN_LAST = 5, MOST_ENTRIES = 4;

/** The events of a motivator within the window, from one of them onwards and backwards. */
function lifeOf(replay, motivator) {
  const events = [];
  for (let row = replay.rowOf(motivator) ?? 0; row < replay.count; row++) {
    if (replay.reference("motivator", row) !== motivator) continue;
    events.push(replay.event(replay.rows.id[row]));
    if (replay.rules.endings.includes(events.at(-1).kind)) break;
  }
  return events;
}

/** What an account had earned and spent by a row: [purpose, amount, transfers], the largest first. */
function booksOf(replay, account, stop) {
  const opening = replay.entries.find(([name]) => name === account)?.[1] ?? [];
  const books = new Map(opening.map((entry) => [`${entry[1] > 0}${entry[0]}`, [...entry]]));
  const { rows } = replay, code = replay.words.indexOf(account);
  for (let row = 0; row < stop; row++) {
    if (rows.subject[row] === code && replay.word("kind", row) === "substate") books.clear();
    if (rows.source[row] !== code && rows.target[row] !== code) continue;
    const purpose = replay.word("detail", row) ?? "", earned = rows.target[row] === code;
    const entry = books.get(`${earned}${purpose}`) ?? [purpose, 0, 0];
    books.set(`${earned}${purpose}`, [purpose, entry[1] + (earned ? 1 : -1) * rows.amount[row], entry[2] + 1]);
  }
  return [...books.values()].sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
}

function eventList(events, asked) {
  const items = folded(events).map(({ id, time, text }) => html("li", { "data-id": id, class: id === asked ? "asked" : "" },
    text, html("span", { class: "hint" }, clock(time))));
  const skipped = items.length - CHAIN_FIRST - CHAIN_LAST;
  if (skipped > 1) items.splice(CHAIN_FIRST, skipped, html("li", { class: "hint" }, counted(skipped, "more event")));
  return html("ol", { class: "chain" }, ...items);
}

function verdict(life, replay, event) {
  const mind = replay.after(event.row), held = [...mind.motivators.values()]
    .filter(({ state }) => life.data.rules.held.includes(state)).map(({ subject }) => subject);
  const terms = [...mind.terms].sort(([a], [b]) => (b === "base") - (a === "base"));
  const { enabled: filtered, asks, capacity } = life.filterAt(event.time), motivator = mind.motivators.get(event.motivator);
  const last = life.judgement(motivator, event.time);
  // Only as it surfaces is the filter sure to have been asked.
  const more = event.kind === "surface" ? beyondLevel(last) : 0;
  if (more) terms.push(["filter", more]);
  const sum = terms.map(([reason, size]) => `${size < 0 ? "-" : "+"} ${reason} ${Math.abs(size).toFixed(2)}`).join(" ");
  const threshold = (mind.threshold + more).toFixed(2) + (terms.length > 1 ? ` (${sum.replace(/^\+ /, "")})` : "");
  if (event.kind === "habit") return "It acted from habit, and needed no attention.";
  if (event.kind === "surface") {
    return (filtered ? `Its insistence of ${event.value.toFixed(2)} passed the threshold of ${threshold}.` : "The filter was off.")
      + (event.detail === "returns" ? " It came back after a rejection." : "")
      + (held.length ? ` Management was busy with ${held.join(" and ")}.` : "");
  }
  const insistence = life.insistence(motivator, event.time);
  const obstacle = filtered && !asks && insistence < mind.threshold ? `it was under the threshold of ${threshold}`
    : mind.asleep ? "the mind was asleep"
    : asks && held.length < (capacity ?? Infinity) ? "the filter held it back" : "management was full";
  const answer = last?.threshold === null ? "a bar" : `a threshold of ${last?.threshold.toFixed(2)}`;
  return `It did not get through. In the end its insistence was ${insistence.toFixed(2)}, and ${obstacle}.`
    + (last ? ` The filter's last recorded answer for it was ${answer}, when the mind's threshold was ${last.level.toFixed(2)}.` : "");
}

function wealthOf(life, replay, generation) {
  const books = booksOf(replay, generation.subject, generation.row), { colours } = life.data;
  if (!books.length) return [];
  const cue = (units) => figures(units / life.unitsPerCue, 2), largest = Math.abs(books[0][1]);
  const line = ([purpose, amount, transfers]) => {
    const words = replay.purposes.find(([name]) => name === purpose)?.[amount > 0 ? 1 : 2] ?? purpose;
    const bar = `width:${percent(Math.abs(amount) / largest)};background:${amount > 0 ? colours.positive : colours.negative}`;
    return html("li", {}, html("span", {}, (amount > 0 ? "+" : "") + cue(amount)),
      html("span", { class: "gauge" }, html("i", { style: bar })),
      html("span", {}, words, " ", html("span", { class: "hint" }, transfers > 1 ? `×${figures(transfers)}` : "")));
  };
  const side = (sign, words) => {
    const entries = books.filter(([, amount]) => amount * sign > 0), rest = entries.splice(MOST_ENTRIES);
    const sum = (field) => rest.reduce((total, entry) => total + entry[field], 0);
    return [...entries, ...(rest.length ? [[words, sum(1), sum(2)]] : [])].map(line);
  };
  const balance = books.reduce((sum, [, amount]) => sum + amount, 0);
  return [
    html("h3", { id: "wealth" }, `${generation.subject} held ${cue(balance)} CUE`),
    html("ul", { class: "books" }, ...side(1, "from other sources"), ...side(-1, "on other things")),
  ];
}

/** Fills the panel, and returns the event that it explains. `id` is any event of the motivator. */
function drawWhy(stage, id, time) {
  const { life } = stage, replay = life.replayAt(time), given = replay?.event(id);
  const fuller = (event) => html("p", { class: "hint" }, "At length: ", command("why", life.path, event));
  if (given?.row === undefined) {
    byId("reasons").replaceChildren(
      html("p", { class: "verdict" }, `Event ${id} lies in time that this page has aggregated.`),
      html("p", {}, "To see its causes: ", command("why", life.path, id)),
      html("p", {}, "To open the time about it: ", stage.windowCommand(time)));
    return { id, time };
  }
  const events = lifeOf(replay, given.motivator), { endings } = life.data.rules;
  const exits = events.filter(({ kind }) => kind === "surface" || kind === "habit" || endings.includes(kind));
  const exit = given.kind === "surface" ? given
    : exits.findLast((event) => event.kind === "surface" && event.time <= time) ?? exits[0];
  const event = exit ?? given, generation = events.find(({ kind }) => kind === "generate");
  const chain = [];
  for (let link = generation ?? event; link; link = link.cause === null ? null : replay.event(link.cause)) chain.push(link);
  const since = events.filter((each) => each.id > chain[0].id && each.id <= event.id);
  const later = events.filter((each) => each.id > event.id);
  byId("reasons").replaceChildren(
    html("p", { class: "verdict" }, swatch(topicOf(life.data, event.about).colour, "◆ "), html("b", {}, event.subject)),
    html("p", { id: "verdict" }, exit ? verdict(life, replay, exit) : "It is still waiting where this page's events end."),
    html("h3", {}, "How it came about"), eventList([...chain.reverse(), ...since], event.id),
    ...deliberationOf(life, replay, events),
    ...(generation ? wealthOf(life, replay, generation) : []),
    ...(later.length ? [html("h3", {}, "What became of it"), eventList(later)] : []),
    fuller(event.id),
  );
  return event;
}
