// A lane under a mouse or fingers: pointing gives values, a tap opens, a drag pans, and a pinch or Ctrl and the wheel zoom.

const TAP_SLACK = 6, WHEEL_PIXELS_TO_DOUBLE = 300;

function connectLane(stage, lane) {
  const { element } = lane, pointers = new Map();
  let travelled = 0;
  /** Scales the view, and moves the time that was at one place on the screen to another. */
  const carry = (from, to, scale) => {
    const [left] = lane.place(lane.view[0], 0), held = stage.view[0] + ((from - left) * stage.span) / lane.width;
    const span = clamp(stage.span * scale, SHORTEST_VIEW, stage.data.end), start = held - ((to - left) * span) / lane.width;
    stage.roam(start, start + span);
  };
  const grip = () => {
    const places = [...pointers.values()];
    return { middle: (places[0] + places.at(-1)) / 2, reach: Math.max(20, Math.abs(places[0] - places.at(-1))) };
  };
  const tell = (event) => {
    const { time, target } = lane.pick(event);
    const text = target && (stage.life.replayAt(target.time)?.event(target.id)?.text ?? `event ${target.id}`);
    showTip(target ? `${clock(target.time)}: ${text}` : lane.readout(time), event);
  };

  element.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    if (!pointers.size) travelled = 0;
    pointers.set(event.pointerId, event.clientX);
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return tell(event);
    const before = grip();
    travelled += Math.abs(event.clientX - pointers.get(event.pointerId));
    if (travelled <= TAP_SLACK) return undefined;
    pointers.set(event.pointerId, event.clientX);
    showTip();
    return carry(before.middle, grip().middle, before.reach / grip().reach);
  });
  for (const type of ["pointerup", "pointercancel"]) element.addEventListener(type, ({ pointerId }) => pointers.delete(pointerId));
  element.addEventListener("click", (event) => {
    if (travelled > TAP_SLACK) return;
    const { time, target } = lane.pick(event);
    if (target) return stage.visit(target.id, target.time);
    stage.setRoughTime(time);
    return tell(event);
  });
  element.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    carry(event.clientX, event.clientX, 2 ** (pixels / WHEEL_PIXELS_TO_DOUBLE));
  }, { passive: false });
}
