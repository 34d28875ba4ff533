"use strict";

/** The renderer that explorer.js expects, on Carrot Search FoamTree. */
function createFoamTreeRenderer(element, on) {
  const INK = "#14181d";
  const SETTINGS = {
    // FoamTree's defaults silently drop small cells; with these, none is lost.
    groupMinDiameter: 0,
    groupBorderWidth: 1,
    groupInsetWidth: 1,
    groupBorderRadius: 0,
    groupBorderWidthScaling: 0.3,
    groupStrokeWidth: 0.5,

    // Children are unlabelled texture, so that a name is never drawn over other names.
    maxGroupLevelsDrawn: 2,
    maxGroupLabelLevelsDrawn: 1,
    maxGroupLevelsAttached: 1,
    parentOpacityBalancing: false,
    groupFillType: "plain",
    groupHoverFillLightnessShift: 8,
    groupSelectionOutlineWidth: 3,
    groupLabelFontFamily: "system-ui, sans-serif",
    groupLabelMinFontSize: 3,
    groupLabelMaxFontSize: 17,
    groupLabelLineHeight: 1.12,
    groupLabelHorizontalPadding: 0.6,
    groupLabelVerticalPadding: 0.4,
    maxLabelSizeForTitleBar: 0,

    relaxationQualityThreshold: 3,
    // Far more than a layout needs: one that is cut short depends on how busy the computer is.
    relaxationMaxDuration: 1500,
    rolloutDuration: 0,
    pullbackDuration: 0,
    fadeDuration: 0,
    wireframeToFinalFadeDuration: 0,
    wireframeToFinalFadeDelay: 0,
    finalToWireframeFadeDuration: 0,
    finalCompleteDrawMaxDuration: 1000,
    wireframeLabelDrawing: "always",
    zoomMouseWheelDuration: 150,
    resizeTransform: "morph",
  };
  const TEXTURE_DELAY_MS = 40;
  const PIXELS_PER_LETTER = 130;
  const LETTER_WIDTH = 5.5;
  const RESIZE_DELAY_MS = 60;
  const MOST_STRETCH = 1.5;
  const sheet = element.appendChild(document.createElement("div"));
  // The size that cells are laid out at, before they are stretched to the element's. While it
  // lasts, a group always gets the same layout, and a small resize shuffles nothing.
  let plan = null;
  let foam = null;
  let shown = null;
  let marked = null;
  let textureTimer, resizeTimer;

  // The maker's logo is a cell too, and is left to behave as they made it.
  const ours = (event) => {
    const cell = event.topmostClosedGroup;
    return cell && !cell.attribution ? cell : null;
  };
  const instead = (action) => (event) => {
    if (event.group?.attribution) return;
    event.preventDefault();
    if (ours(event) && !event.secondary) action(ours(event));
  };
  const hasRoom = () => element.clientWidth > 0 && element.clientHeight > 0;

  // FoamTree draws only "…" for a name that does not fit, so a small cell gets its first words.
  function fitted(cell) {
    const area = (element.clientWidth * element.clientHeight * cell.weight) / shown.weight;
    const perLine = Math.max(Math.floor(Math.sqrt(area) / LETTER_WIDTH), 4);
    const words = [];
    let room = area / PIXELS_PER_LETTER;
    for (const word of (cell.label ?? "").split(" ")) {
      room -= word.length + 1;
      if (room < 0 && words.length) return `${words.join(" ").replace(/[,…]$/, "")}…`;
      words.push(word.length > perLine + 1 ? `${word.slice(0, perLine)}…` : word);
    }
    return words.join(" ");
  }

  function create() {
    return new CarrotSearchFoamTree({
      ...SETTINGS,
      element: sheet,
      pixelRatio: window.devicePixelRatio,
      wireframePixelRatio: window.devicePixelRatio,
      groupColorDecorator(options, properties, colours) {
        if (!properties.group.color) return;
        colours.groupColor = properties.group.color;
        colours.labelColor = INK;
      },
      groupLabelDecorator(options, properties, label) {
        if (properties.level === 0) label.labelText = fitted(properties.group);
      },
      onGroupClick: instead(on.click),
      onGroupDoubleClick: instead(on.open),
      onGroupHold: (event) => event.preventDefault(),
      onGroupHover: (event) => on.hover(ours(event)),
      onGroupMouseMove: (event) => on.hover(ours(event)),
      onKeyUp: (event) => event.preventDefault(),
    });
  }

  // The named cells appear first; laying out their children takes several times as long.
  function addTexture() {
    if (!hasRoom()) return;
    foam.attach(shown.group.groups.filter((cell) => cell.groups), 2);
    foam.redraw();
    sizeSheet(room());
  }

  const room = () => ({ width: element.clientWidth, height: element.clientHeight });

  function planFits() {
    if (plan?.width !== element.clientWidth) return false;
    const stretch = element.clientHeight / plan.height;
    return Math.max(stretch, 1 / stretch) < MOST_STRETCH;
  }

  function sizeSheet({ width, height }) {
    if (sheet.clientWidth === width && sheet.clientHeight === height) return;
    sheet.style.cssText = `position: relative; width: ${width}px; height: ${height}px`;
    foam?.resize();
  }

  function render() {
    clearTimeout(textureTimer);
    // FoamTree throws in an element of zero size; `resize` draws once there is room.
    if (!shown || !hasRoom()) return;
    if (!planFits()) plan = room();
    sizeSheet(plan);
    foam ??= create();
    foam.set({
      groupSelectionOutlineColor: shown.dark ? "#ffffff" : INK,
      // Where the parts show a column's values, they must have the legend's colours.
      parentFillOpacity: shown.group.groups.some((cell) => cell.mixed) ? 0.05 : 0.62,
      dataObject: { groups: [...shown.group.groups] },
    });
    shown.drawn = true;
    mark(marked);
    textureTimer = setTimeout(addTexture, TEXTURE_DELAY_MS);
  }

  function mark(id) {
    marked = id;
    if (!shown?.drawn) return;
    const cells = shown.group.groups.filter((cell) => cell.id === id);
    foam.select({ groups: cells, keepPrevious: false });
  }

  return {
    mark,
    draw(group, dark) {
      shown = { group, dark, weight: group.groups.reduce((sum, cell) => sum + cell.weight, 0) };
      marked = null;
      render();
    },
    resize() {
      clearTimeout(resizeTimer);
      resizeTimer = setTimeout(() => {
        if (!hasRoom()) return;
        if (shown?.drawn && planFits()) sizeSheet(room());
        else render();
      }, RESIZE_DELAY_MS);
    },
    image: (pixelRatio) => foam.get("imageData", { format: "image/png", pixelRatio }),
    cells() {
      if (!shown?.drawn) return [];
      return shown.group.groups.flatMap((cell) => {
        const shape = foam.get("geometry", cell, true);
        if (!shape?.polygon?.length) return [];
        return [{ id: cell.id, x: shape.polygonCenterX, y: shape.polygonCenterY }];
      });
    },
  };
}
