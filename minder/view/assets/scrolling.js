// Says so above a table that is wider than its card, since a phone shows no scroll bar.

for (const frame of document.querySelectorAll(".scroll")) {
  const hint = html("p", { class: "hint sideways" }, "Scroll sideways for more columns →");
  hint.hidden = true;
  frame.before(hint);
  // Showing it moves the page, which an observer may not do in the frame that it is called in.
  const update = () => { hint.hidden = frame.scrollWidth <= frame.clientWidth + 1; };
  new ResizeObserver(() => requestAnimationFrame(update)).observe(frame);
}
