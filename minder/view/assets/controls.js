// Ties the buttons, the keys and the pointer to the stage.

const ZOOMS = [["Year", YEAR], ["Month", 30 * DAY], ["Week", 7 * DAY], ["Day", DAY], ["Hour", HOUR]];

function connectControls(stage) {
  const step = (direction) => () => stage.goTo(stage.life.step(stage.time, direction));
  const whole = () => stage.setView(0, stage.data.end);
  const buttons = [
    ["play", [" "], () => stage.play(!stage.playing)],
    ["earlier", [","], step(-1)],
    ["later", ["."], step(1)],
    ["earlier-intrusion", ["p"], () => stage.visitIntrusion(-1)],
    ["later-intrusion", ["n"], () => stage.visitIntrusion(1)],
    ["zoom-in", ["+", "="], () => stage.zoomTo(stage.span / 3)],
    ["zoom-out", ["-"], () => stage.zoomTo(stage.span * 3)],
    ["close", ["escape"], () => stage.explain()],
    [null, ["0"], whole],
    [null, ["arrowleft"], () => stage.nudge(-1)],
    [null, ["arrowright"], () => stage.nudge(1)],
  ];
  for (const [id, , act] of buttons) byId(id)?.addEventListener("click", act);
  addEventListener("keydown", (event) => {
    const pressing = event.key === " " && event.target.matches("button");
    if (pressing || event.target.id === "time" || event.ctrlKey || event.metaKey || event.altKey) return;
    const found = buttons.find(([, keys]) => keys.includes(event.key.toLowerCase()));
    if (!found) return;
    event.preventDefault();
    found[2]();
  });

  const zooms = ZOOMS.filter(([, span]) => span < stage.data.end)
    .map(([name, span]) => html("button", { onclick: () => stage.zoomTo(span) }, name));
  byId("zoom-out").after(html("button", { onclick: whole, title: "The whole life (0)" }, "All"), ...zooms);
  byId("scrub").addEventListener("input", ({ target }) => stage.setRoughTime(target.valueAsNumber));
  byId("time").addEventListener("focus", () => stage.play(false));
  byId("time").addEventListener("change", ({ target }) => {
    const time = parseTime(target.value);
    if (time === null) target.setAttribute("aria-invalid", true);
    else stage.goTo(time);
  });
  byId("time").addEventListener("keyup", ({ key, target }) => {
    if (key === "Escape" || (key === "Enter" && parseTime(target.value) !== null)) target.blur();
  });
  // After a click with the pointer, Space should play, and not press that button again.
  byId("controls").addEventListener("click", ({ detail, target }) => {
    if (detail && target.matches("button")) target.blur();
  });
  byId("whole").addEventListener("click", ({ offsetX, currentTarget }) => {
    stage.goTo(floorTo((stage.data.end * offsetX) / currentTarget.clientWidth, MINUTE));
  });
  new ResizeObserver(() => stage.redraw("view")).observe(byId("axis"));
  for (const lane of Object.values(stage.lanes)) connectLane(stage, lane);
  if (stage.lives.length > 1) connectPair(stage);
}

function connectLane(stage, lane) {
  const tip = byId("tip");
  let pressed = 0;
  lane.element.addEventListener("pointerdown", ({ clientX }) => { pressed = clientX; }, true);
  lane.element.addEventListener("click", (event) => {
    if (Math.abs(event.clientX - pressed) > 4) return;
    const { time, target } = lane.pick(event);
    if (target) stage.visit(target.id, target.time);
    else stage.setRoughTime(time);
  });
  lane.element.addEventListener("pointerleave", () => { tip.hidden = true; });
  lane.element.addEventListener("pointermove", (event) => {
    const { target } = lane.pick(event), frame = byId("lanes").getBoundingClientRect();
    tip.hidden = !target || event.buttons > 0;
    if (tip.hidden) return;
    const text = stage.life.replayAt(target.time)?.event(target.id)?.text ?? `event ${target.id}`;
    tip.textContent = `${clock(target.time)}: ${text}`;
    tip.style.left = `${clamp(event.clientX - frame.left + 12, 0, frame.width - 260)}px`;
    tip.style.top = `${event.clientY - frame.top + 16}px`;
  });
}

function connectPair(stage) {
  const { parting } = stage.data;
  byId("pair").hidden = false;
  byId("lives").append(...stage.lives.map((life) => html("button", { onclick: () => stage.bringForward(life) }, life.name)));
  byId("parting").disabled = !parting;
  byId("parting").textContent = parting
    ? `They part at ${clock(parting.time)}, event ${parting.id}: “${parting.texts[0]}” against “${parting.texts[1]}”.`
    : "The two have the same events throughout.";
  byId("parting").addEventListener("click", () => {
    stage.goTo(parting.time);
    stage.zoomTo(Math.min(stage.span, DAY));
  });
}
