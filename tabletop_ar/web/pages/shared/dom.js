// Building the page. Text is only ever added as text, never as markup.

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const ICONS = {
  close: "M6 6l12 12M18 6L6 18",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  forces: "M5 21V4h14l-3 4.5 3 4.5H5",
  left: "M4 12a8 8 0 1 0 2.6-5.9L4 8.5M4 4v4.5h4.5",
  map: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
  news: "M4 4h16v16H4zM8 9h8M8 12.5h8M8 16h5",
  open: "M9 6l6 6-6 6",
  orders: "M21 3L3 10.5l7 3.5 3.5 7zM21 3L10 14",
  right: "M20 12a8 8 0 1 1-2.6-5.9L20 8.5M20 4v4.5h-4.5",
  rings: circle(12, 12, 9) + circle(12, 12, 5) + circle(12, 12, 0.8),
  ruler: "M2.5 16.5L16.5 2.5l5 5-14 14zM7 12l2 2M10.5 8.5l2 2M14 5l2 2",
  tick: "M5 12.5l5 5L19 7",
  turn: "M4 11h11v9H4zM11 4h4a5 5 0 0 1 5 5v4M13.5 1.5L11 4l2.5 2.5",
};

export const byId = (id) => document.getElementById(id);

/** An element from "tag.class.class", its properties, and its children. Empty children are left out. */
export function element(kind, properties = {}, ...children) {
  const [tag, ...classes] = kind.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes);
  fill(made, ...children);
  return made;
}

/** Replace an element's children. */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export function button(label, onclick, classes = "") {
  return element(`button${classes}`, { type: "button", onclick }, label);
}

/** A button that shows whether it is on. */
export function toggle(label, on, onclick, classes = ".chip") {
  const made = button(label, onclick, classes);
  made.setAttribute("aria-pressed", on);
  return made;
}

export function iconButton(name, label, onclick, on = undefined) {
  const made = on === undefined ? button(icon(name), onclick, ".icon") : toggle(icon(name), on, onclick, ".icon");
  made.setAttribute("aria-label", label);
  made.title = label;
  return made;
}

export function colourDot(colour) {
  const dot = element("span.dot");
  dot.style.background = colour;
  return dot;
}

/** Show words in an element, or hide it if there are none. */
export function say(target, words) {
  if (target.textContent !== words) target.textContent = words;
  target.hidden = !words;
}
