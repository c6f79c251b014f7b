// Steps through a game. With no script, the page has the last position and every step in words.
"use strict";

(() => {
  const SVG = "http://www.w3.org/2000/svg";
  /** A finger that has gone fewer pixels than this has tapped, not swiped. */
  const SWIPE = 40;

  const replay = document.getElementById("replay");
  const board = document.getElementById("board");
  const stage = board?.querySelector("svg > g");
  const slider = document.getElementById("slider");
  const chart = document.getElementById("plot");
  const cursor = document.getElementById("cursor");
  if (!replay || !board || !stage || !(slider instanceof HTMLInputElement)) return;

  const frames = [...replay.querySelectorAll("li")];
  const last = frames.length - 1;
  let current = 0;

  /** @type {[mark: number, x: number, y: number][]} */
  const placings = JSON.parse(board.dataset.placings ?? "[]");

  /** @param {string} runs such as "0-2 7" */
  const numbers = (runs) =>
    runs.split(" ").flatMap((run) => {
      const [from, to = from] = run.split("-").map(Number);
      return Array.from({ length: to - from + 1 }, (_, index) => from + index);
    });

  /** @param {number} number */
  function place(number) {
    const [mark, x, y] = placings[number];
    const use = document.createElementNS(SVG, "use");
    use.setAttribute("href", `#m${mark}`);
    use.setAttribute("x", String(x));
    use.setAttribute("y", String(y));
    return use;
  }

  /** @param {number} wanted */
  const show = (wanted) => {
    current = Math.max(0, Math.min(last, wanted));
    stage.replaceChildren(...numbers(frames[current].dataset.marks ?? "").map(place));
    frames.forEach((frame, index) => (frame.hidden = index !== current));
    slider.value = String(current);
    cursor?.setAttribute("transform", `translate(${frames[current].dataset.x})`);
    for (const button of replay.querySelectorAll("button")) {
      // Not `disabled`, which would take the focus away from it.
      button.ariaDisabled = String(current === (Number(button.value) < 0 ? 0 : last));
    }
  };

  for (const button of replay.querySelectorAll("button")) {
    button.addEventListener("click", () => show(current + Number(button.value)));
  }
  slider.addEventListener("input", () => show(slider.valueAsNumber));

  document.addEventListener("keydown", (event) => {
    /** @type {Record<string, number | undefined>} */
    const strides = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };
    const stride = strides[event.key];
    const isPlain = !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);
    const { top, bottom } = board.getBoundingClientRect();
    // While he reads the article, the keys keep their usual meanings.
    if (!stride || !isPlain || bottom < 0 || top > innerHeight) return;
    event.preventDefault();
    show(current + stride);
  });

  let pressedAt = NaN;
  board.addEventListener("pointerdown", (event) => (pressedAt = event.isPrimary && !event.button ? event.clientX : NaN));
  board.addEventListener("pointerup", (event) => {
    const travel = event.clientX - pressedAt;
    pressedAt = NaN;
    if (Number.isNaN(travel)) return;
    const { left, width } = board.getBoundingClientRect();
    const isBack = Math.abs(travel) < SWIPE ? event.clientX < left + width / 3 : travel > 0;
    show(current + (isBack ? -1 : 1));
  });

  chart?.addEventListener("click", (event) => {
    const { left, width } = chart.getBoundingClientRect();
    show(Math.round(((event.clientX - left) / width) * last));
  });

  // A diagram's link names its step, and so may a link from outside.
  const followLink = () => {
    const linked = frames.findIndex((frame) => `#${frame.id}` === location.hash);
    if (linked < 0) return;
    show(linked);
    replay.scrollIntoView();
  };
  addEventListener("hashchange", followLink);
  document.addEventListener("click", (event) => {
    if (event.target instanceof HTMLAnchorElement && event.target.hash === location.hash) followLink();
  });

  replay.classList.add("live");
  show(0);
  followLink();
})();
