// A window of a trace, held event by event. Its fold is that of trace/replay/state.py.

const ROWS_BETWEEN_SAVES = 20_000;

/** Undoes the packing of answers.py: by motivator, what `minder why` says of the filter and of management. */
function answersOf({ lines, motivators }) {
  const answers = new Map(), told = (codes) => codes.map((code) => lines[code]);
  let id = 0;
  for (const [step, ...rest] of motivators) answers.set((id += step), rest);
  return {
    get(motivator) {
      const [fared, ...passages] = answers.get(motivator) ?? [];
      const passageAt = (event) => told((passages.findLast(([after]) => motivator + after <= event) ?? passages[0]).slice(1));
      return fared && { fared: told(fared), passageAt };
    },
  };
}

class Replay {
  /** `held` has the rows of every mind in the file, and `opening` this mind as the window finds it. */
  constructor(held, opening, life) {
    const { rules } = life.data, { state } = opening;
    Object.assign(this, held, opening, { rules, life, stages: new Map(Object.entries(rules.states)) });
    this.outside = new Map([...held.outside, ...opening.outside].map((event) => [event.id, event]));
    this.answers = answersOf(opening.answers);
    // Another mind's rows can be causes and effects. With no kind, they count for nothing else.
    const { kind, agent } = held.rows, [own, move] = [life.agent, "move"].map((word) => held.words.indexOf(word));
    this.kinds = kind;
    if (life.others) this.rows = { ...held.rows, kind: kind.map((code, row) => (agent[row] && agent[row] !== own && code !== move ? 0 : code)) };
    const links = new Map(state.graph.nodes.map((node) => [node.id, new Set()]));
    for (const edge of state.graph.edges) links.get(edge.source).add(edge.target);
    const substate = ({ id, about, automatic, assumes }) =>
      [id, { about, automatic, assumes: new Set(Object.keys(assumes)) }];
    const judged = new Map(opening.judged);
    this.saves = [{
      asleep: state.asleep,
      threshold: state.threshold,
      valence: state.valence,
      beliefs: new Set(state.beliefs),
      balances: new Map(Object.entries(state.balances)),
      motivators: new Map(state.motivators.map((motivator) => [motivator.id, { ...motivator, judgement: judged.get(motivator.id) }])),
      substates: new Map(state.graph.nodes.map(substate)),
      things: new Map(opening.things.map((move) => [move[0], move])),
      links,
    }];
  }

  covers = (time) => this.start <= time && time <= this.until;
  /** How many of its rows have happened by then. */
  rowsBy = (time) => countUpTo(this.rows.time, time);
  word = (column, row) => this.words[this.rows[column][row]];
  /** The id of a row's cause or motivator. */
  reference = (column, row) =>
    this.rows[column][row] ? this.rows.id[row] - this.rows[column][row] + 1 : null;
  isTold = (row) => this.rows.text[row] && this.rows.kind[row];
  isIntrusion = (row) =>
    this.word("kind", row) === "surface" && this.rules.intrusions.includes(this.word("detail", row));

  rowOf(id) {
    const row = countUpTo(this.rows.id, id) - 1;
    return row >= 0 && this.rows.id[row] === id ? row : null;
  }

  /** Any event of the window, or one outside it that bears on them. Only the former have a `row`. */
  event(id) {
    const row = this.rowOf(id), { word } = this;
    if (row === null) return this.outside.get(id);
    const kind = this.words[this.kinds[row]];
    return {
      id, row, kind,
      time: this.rows.time[row],
      subject: word("subject", row),
      about: word("about", row),
      agent: word("agent", row),
      cause: this.reference("cause", row),
      motivator: this.reference("motivator", row),
      text: word("text", row) ?? this.sentence(kind, row),
    };
  }

  /** Transfers, readings and moves are too many for each to be given its own. */
  sentence(kind, row) {
    const { rows, word, life, rules: { sentences } } = this, values = { cue: rows.amount[row] / life.unitsPerCue };
    for (const column of ["value", "intensity", "x", "y"]) values[column] = rows[column][row];
    for (const column of ["subject", "source", "target", "detail"]) values[column] = life.label(word(column, row));
    const whose = life.others && word("agent", row) ? `${word("agent", row)}: ` : "";
    return whose + fill(Number.isNaN(values.value) ? sentences.unread : sentences[kind], values);
  }

  /** The event and its causes, the root first. */
  chain(id) {
    const chain = [];
    for (let link = this.event(id); link; link = link.cause < link.id && link.cause !== null && this.event(link.cause)) chain.push(link);
    return chain.reverse();
  }

  /** What an event brought about at once. */
  effects({ id, row: first, time }) {
    const effects = [];
    for (let row = first + 1; this.rows.time[row] === time; row++) {
      if (this.reference("cause", row) === id) effects.push(this.event(this.rows.id[row]));
    }
    return effects;
  }

  /** Every event of a motivator, within the window or not. */
  lifeOf(motivator) {
    if (motivator === null) return [];
    const events = [...this.outside.values()].filter((event) => event.motivator === motivator);
    for (let row = this.rowOf(motivator) ?? 0; row < this.count; row++) {
      if (this.reference("motivator", row) !== motivator) continue;
      events.push(this.event(this.rows.id[row]));
      if (this.rules.endings.includes(events.at(-1).kind)) break;
    }
    return events.sort((a, b) => a.id - b.id);
  }

  birthOf = (name, id) => this.births.findLast((birth) => birth[0] === name && birth[1] <= id)?.[2];

  /** What an account had earned and spent by a row: [purpose, amount, transfers], the largest first. */
  booksOf(account, stop) {
    const opening = this.entries.find(([name]) => name === account)?.[1] ?? [];
    const books = new Map(opening.map((entry) => [`${entry[1] > 0}${entry[0]}`, [...entry]]));
    const { rows } = this, code = this.words.indexOf(account);
    for (let row = 0; row < stop; row++) {
      if (rows.subject[row] === code && this.word("kind", row) === "substate") books.clear();
      if ((rows.source[row] !== code && rows.target[row] !== code) || !rows.kind[row]) continue;
      const purpose = this.word("detail", row) ?? "", earned = rows.target[row] === code;
      const entry = books.get(`${earned}${purpose}`) ?? [purpose, 0, 0];
      books.set(`${earned}${purpose}`, [purpose, entry[1] + (earned ? 1 : -1) * rows.amount[row], entry[2] + 1]);
    }
    return [...books.values()].sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
  }

  /** Those of a motivator's producer as it was generated, if they are known. */
  booksAt = ({ id, row, subject }) => (row === undefined ? this.earlierBooks[id] : this.booksOf(subject, row));

  /** The mind after that many rows. */
  after(count) {
    const place = Math.floor(count / ROWS_BETWEEN_SAVES);
    while (this.saves.length <= place) {
      const stop = this.saves.length * ROWS_BETWEEN_SAVES;
      this.saves.push(this.advanced(this.saves.at(-1), stop - ROWS_BETWEEN_SAVES, stop));
    }
    return this.advanced(this.saves[place], place * ROWS_BETWEEN_SAVES, count);
  }

  advanced(saved, first, stop) {
    const mind = structuredClone(saved);
    for (let row = first; row < stop; row++) this.apply(mind, row);
    return mind;
  }

  apply(mind, row) {
    const { rows, word } = this, kind = word("kind", row), subject = word("subject", row);
    const value = rows.value[row], time = rows.time[row], detail = word("detail", row);
    switch (kind) {
      case "transfer":
        for (const [side, sign] of [["source", -1], ["target", 1]]) {
          const account = word(side, row);
          mind.balances.set(account, (mind.balances.get(account) ?? 0) + sign * rows.amount[row]);
        }
        break;
      case "threshold": mind.threshold = value; break;
      case "valence": mind.valence = Number.isNaN(value) ? null : value; break;
      case "sleep": case "wake": mind.asleep = kind === "sleep"; break;
      case "belief": {
        const about = word("about", row);
        mind.beliefs[value ? "add" : "delete"](about ? `${about}.${subject}` : subject);
        break;
      }
      case "substate":
        mind.substates.set(subject, { about: word("about", row), automatic: false, assumes: new Set() });
        if (!mind.links.has(subject)) mind.links.set(subject, new Set());
        break;
      case "deselect":
        mind.substates.delete(subject);
        mind.links.delete(subject);
        for (const lowers of mind.links.values()) lowers.delete(subject);
        break;
      case "link": mind.links.get(subject).add(word("other", row)); break;
      case "sink": case "rise": mind.substates.get(subject).automatic = kind === "sink"; break;
      case "assume": mind.substates.get(subject).assumes.add(detail); break;
      case "accept": mind.substates.get(subject).assumes.delete(detail); break;
      case "move":
        mind.things.set(subject, [subject, detail, time, ...["x", "y", "vx", "vy", "value"].map((c) => rows[c][row])]);
        break;
      default: this.applyToMotivator(mind, kind, row);
    }
  }

  applyToMotivator({ motivators, threshold: level }, kind, row) {
    const id = this.reference("motivator", row), { value, time, urgency } = this.rows;
    if (kind === "generate") {
      const subject = this.word("subject", row), about = this.word("about", row);
      motivators.set(id, { id, subject, about, urgency: urgency[row] });
    }
    const motivator = motivators.get(id);
    if (!motivator) return;
    if (kind === "generate" || kind === "rerate") {
      motivator.insistence = value[row];
      motivator.rated = time[row];
    }
    if (kind === "judge") {
      const barred = this.word("detail", row) === "barred";
      motivator.judgement = { time: time[row], threshold: barred ? null : value[row], level };
    }
    if (this.stages.has(kind)) motivator.state = this.stages.get(kind);
    else if (this.rules.endings.includes(kind)) motivators.delete(id);
  }
}
