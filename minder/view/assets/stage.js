// The one cursor, the stretch in view, and the life in front. Everything drawn follows from these.

const SHORTEST_VIEW = 10 * SECOND, SECONDS_TO_CROSS = 30;

class Stage {
  constructor(data) {
    this.data = data;
    this.lives = data.lives.map((life) => new Life(life, data));
    this.life = this.lives[0];
    this.graph = new Graph(data);
    this.view = data.window ?? [0, data.end];
    this.selected = null;
    this.playing = false;
    this.lanes = {};
    this.stale = new Set();
  }

  get span() { return this.view[1] - this.view[0]; }

  /** Draws at the next frame, however often it is asked before then. */
  redraw(...parts) {
    if (!this.stale.size) requestAnimationFrame(() => this.draw());
    for (const part of parts) this.stale.add(part);
    document.body.setAttribute("aria-busy", true);
  }

  draw() {
    const { life, view, time } = this, replay = closeUp(life, view, time);
    const viewChanged = this.stale.has("view") || replay !== this.closeUp;
    const cursorChanged = this.stale.has("cursor");
    this.stale.clear();
    if (viewChanged) {
      drawLanes(this.lanes, life, this.lives.find((other) => other !== life), view, (this.closeUp = replay));
      drawRuler(this);
    }
    if (cursorChanged) {
      const mind = life.at(time);
      drawNow(this, mind);
      drawMap(this, mind);
      this.graph.draw(this, mind);
    }
    drawAggregation(this);
    byId("cursor").style.left = percent((time - view[0]) / this.span);
    Object.assign(byId("scrub"), { min: view[0], max: view[1], value: time });
    byId("scrub").setAttribute("aria-valuetext", spell(time));
    document.body.setAttribute("aria-busy", false);
  }

  setView(start, end) {
    const span = Math.round(Math.min(this.data.end, Math.max(SHORTEST_VIEW, end - start)));
    start = clamp(Math.round(start), 0, this.data.end - span);
    this.view = [start, start + span];
    this.redraw("view");
  }

  setTime(time) {
    this.time = this.life.nearestKnown(time);
    byId("time").value = spell(this.time);
    byId("time").removeAttribute("aria-invalid");
    this.redraw("cursor");
  }

  /** For a time taken from pixels, whose last digits mean nothing. */
  setRoughTime(time) {
    const unit = [HOUR, MINUTE, SECOND].find((size) => this.span > 2000 * size) ?? 1;
    this.setTime(time >= this.view[1] ? time : clamp(Math.round(time / unit) * unit, ...this.view));
  }

  /** Moves the cursor, and the view too if the cursor would leave it. */
  goTo(time) {
    this.play(false);
    this.setTime(time);
    if (this.time < this.view[0] || this.time > this.view[1]) this.zoomTo(this.span);
  }

  open(start, end) {
    this.setView(start, end);
    this.setTime(start <= this.time && this.time <= end ? this.time : (start + end) / 2);
  }

  zoomTo(span) {
    span = Math.max(SHORTEST_VIEW, span);
    this.setView(this.time - span / 2, this.time + span / 2);
  }

  nudge(direction) {
    const { life, time } = this, wanted = life.nearestKnown(time + (direction * this.span) / 100);
    this.goTo(wanted === time ? life.step(time, direction) : wanted);
  }

  visitIntrusion(direction) {
    const from = this.selected?.time === this.time ? this.selected.id : null;
    const event = this.life.intrusion(this.time, from, direction);
    if (event) this.visit(event.id, event.time);
  }

  visit(id, time) {
    this.goTo(time);
    this.explain(id, time);
  }

  /** Opens the panel of causes, or with no event closes it. */
  explain(id, time) {
    byId("why").hidden = id === undefined;
    if (id !== undefined) this.play(false);
    this.selected = id === undefined ? null : drawWhy(this, id, time);
    this.redraw("cursor");
  }

  bringForward(life) {
    this.life = life;
    [...byId("lives").children].forEach((button, place) => button.setAttribute("aria-pressed", this.lives[place] === life));
    this.explain();
    this.setTime(this.time);
    this.redraw("view");
    drawStory(this);
  }

  /** Crosses the view in half a minute, and then goes on to the next stretch. */
  play(playing) {
    cancelAnimationFrame(this.frame);
    this.playing = playing;
    byId("play").textContent = playing ? "Pause" : "Play";
    if (!playing) return;
    const inView = this.view[0] <= this.time && this.time < Math.min(this.view[1], this.life.end);
    let position = inView ? this.time : this.view[0], shown = this.time, then = null;
    const advance = (now) => {
      if (this.time !== shown) position = this.time;
      position += (Math.min(200, now - (then ?? now)) * this.span) / (SECONDS_TO_CROSS * SECOND);
      if (position > this.view[1] && position < this.life.end) this.setView(position, position + this.span);
      this.setRoughTime(position);
      [shown, then] = [this.time, now];
      if (position < this.life.end) this.frame = requestAnimationFrame(advance);
      else this.play(false);
    };
    this.frame = requestAnimationFrame(advance);
  }

  /** The command for a page that holds the view in full, or as much about that time as is handy. */
  windowCommand(time) {
    const events = this.lives.reduce((sum, life) => sum + life.events, 0);
    const span = Math.min(this.span, Math.ceil((this.data.end * this.data.mostEvents) / events));
    const [low, high] = this.view[0] <= time && time <= this.view[1] ? this.view : [0, this.data.end];
    const start = clamp(Math.round(time - span / 2), low, high - span);
    const unit = [DAY, HOUR, MINUTE].find((size) => span > 4 * size) ?? 1;
    const [first, last] = [floorTo(start, unit), Math.min(Math.ceil((start + span) / unit) * unit, this.data.end)];
    const tight = (each) => spell(each).replaceAll(" ", "");
    return command("view", ...this.lives.map(({ path }) => path), "--from", tight(first), "--until", tight(last));
  }
}
