// How a motivator fared in management, as trace/explain/deliberation.py works it out.

/** With the first of each run of imagined steps standing for all of it. */
function folded(events) {
  const runs = [];
  for (const event of events) {
    const last = runs.at(-1)?.[0];
    if (event.kind === "imagine" && last?.kind === "imagine" && last.motivator === event.motivator) runs.at(-1).push(event);
    else runs.push([event]);
  }
  return runs.map(([first, ...rest]) => (rest.length
    ? { ...first, text: `management imagines ${figures(rest.length + 1)} steps for ${first.subject}, from ${first.detail} to ${rest.at(-1).detail}` }
    : first));
}

/** What was added to an offer for work that was begun. Null if that is not known. */
function forBeginning(before, bonus) {
  const since = before.slice(before.findLastIndex(({ kind }) => kind === "postpone") + 1);
  if (since.some(({ kind, detail }) => kind === "act" || (kind === "preempt" && detail === "act"))) return bonus;
  return bonus !== 0 && before.some(({ kind }) => kind === "expand") ? null : 0;
}

function offerOf(life, replay, motivator, name, outbid, total) {
  const events = motivator === undefined ? [] : lifeOf(replay, motivator), before = events.filter(({ id }) => id < outbid.id);
  const generation = events[0], surfacing = before.findLast(({ kind }) => kind === "surface");
  if (generation?.kind !== "generate") return total === undefined ? `${name}'s offer is not on this page.` : `${name} offered ${total.toFixed(2)}.`;
  const weighed = events.filter(({ id, kind }) => ["adopt", "postpone", "reject"].includes(kind) && id > surfacing.id);
  // A newcomer bids just before the event that gives its importance.
  const importance = (weighed.findLast(({ id }) => id < outbid.id) ?? weighed[0]).value, weight = importance.toFixed(2);
  if (total === undefined) return `${name} had an importance of ${weight}; its offer is not recorded.`;
  const slope = replay.rows.urgency[generation.row] / HOUR;
  const rating = before.findLast(({ kind }) => kind === "surface" || kind === "rerate"), hurried = importance === Math.min(1, surfacing.value);
  const urgency = hurried ? rating.value + slope * (outbid.time - rating.time) - importance : slope * (outbid.time - generation.time);
  const begun = hurried ? forBeginning(before, life.filterAt(outbid.time).commitment) : 0;
  const rest = total - importance - urgency - (begun ?? 0);
  if (rest < -1e-9) return `${name} offered ${total.toFixed(2)}, with importance ${weight}.`;
  return `${name} offered ${total.toFixed(2)}: importance ${weight}${urgency >= 0.005 ? ` + urgency ${urgency.toFixed(2)}` : ""}`
    + ` + ${Math.abs(rest).toFixed(2)} bought${begun === null ? " or for work begun" : begun ? ` + ${begun.toFixed(2)} for work begun` : ""}.`;
}

/** Each turn or place that it won or lost, as a sentence and the two offers. */
function biddingsOf(life, replay, events, stop) {
  const { motivator: own, subject } = events[0], { held } = replay.rules, found = [];
  for (let row = events[0].row; row < stop; row++) {
    if (replay.word("kind", row) !== "outbid") continue;
    const outbid = replay.event(replay.rows.id[row]), other = replay.word("other", row);
    if (outbid.motivator !== own && other !== subject) continue;
    const cause = replay.event(outbid.cause), turn = cause?.kind === "schedule" ? cause : undefined;
    const named = () => [...replay.after(row).motivators.values()]
      .filter(({ id, subject, state }) => subject === other && held.includes(state) && id !== outbid.motivator).map(({ id }) => id);
    const [winner, ...several] = turn ? [turn.motivator] : named(), sole = several.length ? undefined : winner;
    if (outbid.motivator !== own && sole !== own) continue;
    const prize = turn ? "the next turn" : "a place among the commitments";
    const outcome = sole === own ? `won ${prize} from ${outbid.subject}` : `lost ${prize} to ${other}`;
    found.push(() => html("li", { "data-id": outbid.id },
      `It ${outcome}, ${outbid.detail === "offer" ? "on the offers" : "for a deadline's sake"}.`,
      html("span", { class: "hint" }, clock(outbid.time)),
      html("div", {}, offerOf(life, replay, sole, other, outbid, turn?.value)),
      html("div", {}, offerOf(life, replay, outbid.motivator, outbid.subject, outbid, outbid.value))));
  }
  return found;
}

function deliberationOf(life, replay, events) {
  if (!events.length) return [];
  const { endings, objections, mostBiddings } = replay.rules, last = events.at(-1), lines = [];
  const stop = endings.includes(last.kind) ? last.row : replay.count;
  const causes = new Set(events.filter(({ kind }) => kind !== "postpone").map(({ id }) => id));
  let paid = 0;
  for (let row = events[0].row; row < stop; row++) {
    const fee = replay.word("detail", row) === "management" && replay.word("source", row) === last.subject;
    if (fee && causes.has(replay.reference("cause", row))) paid += replay.rows.amount[row] / life.unitsPerCue;
  }
  const biddings = biddingsOf(life, replay, events, stop), untold = biddings.splice(mostBiddings).length;
  if (untold) lines.push(`It won or lost ${figures(untold)} more.`);
  if (paid) lines.push(`It paid ${paid.toFixed(paid >= 1 ? 2 : 4)} CUE beforehand for its time.`);
  const steps = events.filter(({ kind }) => kind === "imagine").length;
  if (steps) lines.push(`Management imagined ${counted(steps, "step")} in search of a plan.`);
  for (const { kind, detail } of events) if (kind === "devise") lines.push(`It found a way: ${detail}.`);
  if (last.kind === "reject" && Object.hasOwn(objections, last.detail)) {
    const searched = last.detail === "hopeless" && events.at(-2)?.kind === "imagine";
    lines.push(`It was rejected as ${last.detail}. ${objections[searched ? "searched" : last.detail]}`);
  }
  if (!biddings.length && !lines.length) return [];
  return [html("h3", {}, "How it fared in management"), html("div", { id: "fared" },
    ...(biddings.length ? [html("ol", { class: "chain" }, ...biddings.map((item) => item()))] : []),
    ...(lines.length ? [html("p", {}, lines.join(" "))] : []))];
}
