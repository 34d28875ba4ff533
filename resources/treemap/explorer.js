"use strict";

/**
 * The breadcrumb, tooltip and drill-down around a treemap renderer.
 *
 * `host.createRenderer` draws one opened group. `host.open(id)` is called when the user goes up or
 * down, and is answered with `show`. `host.select(id)` and `host.menu(id)` are optional.
 */
function createExplorer(element, host) {
  const part = (tag, name, parent) => {
    const made = parent.appendChild(document.createElement(tag));
    made.className = name;
    return made;
  };
  element.classList.add("explorer");
  const breadcrumb = part("nav", "explorer-trail", element);
  const canvas = part("div", "explorer-canvas", element);
  const tooltip = part("div", "explorer-tooltip", element);
  const title = part("strong", "", tooltip);
  const note = part("span", "", tooltip);
  breadcrumb.setAttribute("aria-label", "Opened cluster");
  tooltip.hidden = true;
  let trail = [];
  let hovered = null;

  function hover(cell) {
    hovered = cell;
    tooltip.hidden = !cell;
    if (cell) {
      title.textContent = cell.label;
      note.textContent = cell.note || "";
    }
  }

  const renderer = host.createRenderer(canvas, {
    click: (cell) => host.select?.(cell.id),
    open: (cell) => cell.opens && host.open(cell.id),
    hover,
  });

  function drawTrail() {
    breadcrumb.replaceChildren();
    // A deep trail folds its middle into one step, so that the last names stay readable.
    const folded = trail.length > 3 ? trail.slice(1, -2) : [];
    const fold = { id: folded.at(-1)?.id, label: "…", title: folded.map((step) => step.label).join(" › ") };
    const steps = folded.length ? [trail[0], fold, ...trail.slice(-2)] : trail;
    steps.forEach((step, place) => {
      if (place) part("span", "explorer-separator", breadcrumb).textContent = "›";
      const button = part("button", "", breadcrumb);
      button.textContent = step.label;
      button.title = step.title ?? step.label;
      button.disabled = place === steps.length - 1;
      button.addEventListener("click", () => host.open(step.id));
    });
    if (trail.length === 1) {
      part("span", "explorer-hint", breadcrumb).textContent = "Double-click a cluster to open it";
    }
  }

  function followPointer(event) {
    const box = element.getBoundingClientRect();
    const x = event.clientX - box.left;
    const y = event.clientY - box.top;
    const below = y + 18 + tooltip.offsetHeight < box.height;
    tooltip.style.left = `${Math.max(0, Math.min(x + 12, box.width - tooltip.offsetWidth))}px`;
    tooltip.style.top = `${Math.max(0, below ? y + 18 : y - 8 - tooltip.offsetHeight)}px`;
  }

  element.addEventListener("mousemove", followPointer);
  canvas.addEventListener("mouseleave", () => hover(null));
  canvas.addEventListener("contextmenu", (event) => {
    if (!host.menu) return;
    event.preventDefault();
    if (hovered) host.menu(hovered.id);
    tooltip.hidden = true;
  }, true);
  element.tabIndex = -1;
  canvas.addEventListener("pointerdown", () => element.focus({ preventScroll: true }), true);
  element.addEventListener("keydown", (event) => {
    const goesUp = event.key === "Escape" || event.key === "Backspace";
    if (goesUp && trail.length > 1) host.open(trail[trail.length - 2].id);
  });
  new ResizeObserver(() => renderer.resize()).observe(canvas);

  return {
    renderer,
    mark: (id) => renderer.mark(id),
    show(view) {
      trail = view.trail;
      element.classList.toggle("dark", Boolean(view.dark));
      hover(null);
      drawTrail();
      renderer.draw(view.group, Boolean(view.dark));
      renderer.mark(view.marked ?? null);
    },
  };
}
