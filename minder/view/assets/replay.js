// A window of a trace, held event by event. Its fold is that of trace/replay/state.py.

const ROWS_BETWEEN_SAVES = 20_000;

class Replay {
  constructor(held, rules) {
    Object.assign(this, held);
    this.stages = new Map(Object.entries(rules.states));
    this.rules = rules;
    this.earlier = new Map(held.earlier.map((event) => [event.id, event]));
    const { state } = held;
    const links = new Map(state.graph.nodes.map((node) => [node.id, new Set()]));
    for (const edge of state.graph.edges) links.get(edge.source).add(edge.target);
    const substate = ({ id, about, automatic, assumes }) =>
      [id, { about, automatic, assumes: new Set(Object.keys(assumes)) }];
    const judged = new Map(held.judged);
    this.saves = [{
      asleep: state.asleep,
      threshold: state.threshold,
      valence: state.valence,
      terms: new Map(held.terms),
      beliefs: new Set(state.beliefs),
      balances: new Map(Object.entries(state.balances)),
      motivators: new Map(state.motivators.map((motivator) => [motivator.id, { ...motivator, judgement: judged.get(motivator.id) }])),
      substates: new Map(state.graph.nodes.map(substate)),
      things: new Map(held.things.map((move) => [move[0], move])),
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
  isIntrusion = (row) =>
    this.word("kind", row) === "surface" && this.rules.intrusions.includes(this.word("detail", row));

  rowOf(id) {
    const row = countUpTo(this.rows.id, id) - 1;
    return this.rows.id[row] === id ? row : null;
  }

  /** Any event of the window, or any earlier one that is among their causes. */
  event(id) {
    const row = this.rowOf(id);
    if (row === null) return this.earlier.get(id);
    const kind = this.word("kind", row), subject = this.word("subject", row);
    return {
      id, row, kind, subject,
      time: this.rows.time[row],
      value: this.rows.value[row],
      about: this.word("about", row),
      detail: this.word("detail", row),
      cause: this.reference("cause", row),
      motivator: this.reference("motivator", row),
      text: this.word("text", row) ?? `${kind} ${subject ?? ""}`,
    };
  }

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
      case "threshold": {
        mind.terms.delete(detail);
        const term = [...mind.terms.values()].reduce((rest, other) => rest - other, value);
        if (Math.abs(term) > 1e-12) mind.terms.set(detail, term);
        mind.threshold = value;
        break;
      }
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
