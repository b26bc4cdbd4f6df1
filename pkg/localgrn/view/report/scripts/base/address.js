// The address holds the view and all its settings, so links, Back and reloading work.

let whenShown = [];
let whenLeft = [];

function addressOf(place) {
  const given = Object.entries(place).filter(([, value]) => value !== undefined && value !== "");
  return `#${new URLSearchParams(given)}`;
}

const currentPlace = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function go(place) {
  rememberScroll();
  location.hash = addressOf(place);
}

/** For a view that updates itself. A step is one that Back undoes. */
function amendPlace(changes, isStep = false) {
  rememberScroll();
  const address = addressOf({ ...currentPlace(), ...changes });
  if (isStep) history.pushState(history.state, "", address);
  else history.replaceState(history.state, "", address);
  main.dataset.shows = location.hash;
}

function rememberScroll() {
  if (history.state?.scroll !== scrollY) history.replaceState({ scroll: scrollY }, "");
}

/** Listens for as long as this view is shown. */
function listen(target, type, listener) {
  target.addEventListener(type, listener);
  whenLeft.push(() => target.removeEventListener(type, listener));
}

/** Draws once the element is on the page, and again when its width changes. */
function keepDrawn(element, draw) {
  let width;
  const redraw = () => {
    if (element.clientWidth && element.clientWidth !== width) draw((width = element.clientWidth));
  };
  whenShown.push(redraw);
  listen(window, "resize", () => matchMedia("print").matches || redraw());
}
