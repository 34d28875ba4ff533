"use strict";

/** Rectangles in `box` with areas in proportion to the cells' weights, as square as may be. */
function squarify(cells, box) {
  const sorted = cells.filter((cell) => cell.weight > 0).sort((a, b) => b.weight - a.weight);
  const scale = (box.width * box.height) / sorted.reduce((sum, cell) => sum + cell.weight, 0);
  const areas = sorted.map((cell) => cell.weight * scale);
  const tiles = [];
  let { x, y, width, height } = box;
  while (tiles.length < sorted.length) {
    const first = tiles.length;
    const upright = width >= height;
    const side = upright ? height : width;
    const elongation = (sum, last) =>
      Math.max((side ** 2 * areas[first]) / sum ** 2, sum ** 2 / (side ** 2 * areas[last]));
    let end = first + 1;
    let sum = areas[first];
    while (end < areas.length && elongation(sum + areas[end], end) <= elongation(sum, end - 1)) {
      sum += areas[end++];
    }
    const thickness = sum / side;
    for (let index = first, offset = 0; index < end; index++) {
      const cell = sorted[index];
      const length = areas[index] / thickness;
      tiles.push(upright
        ? { cell, x, y: y + offset, width: thickness, height: length }
        : { cell, x: x + offset, y, width: length, height: thickness });
      offset += length;
    }
    if (upright) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return tiles;
}

/** The largest type in which `text` fits the tile; at the smallest, the text is cut short. */
function fitLabel(context, text, width, height) {
  const [smallest, largest, leading] = [10, 20, 1.2];
  const fits = (line) => context.measureText(line).width <= width;
  const words = text.slice(0, 400).split(/\s+/).filter(Boolean);
  const roomy = Math.floor(Math.sqrt((width * height) / Math.max(text.length, 12)) * 1.1);
  for (let size = Math.max(smallest, Math.min(largest, roomy)); ; size--) {
    context.font = `500 ${size}px system-ui, sans-serif`;
    if (size > smallest && !words.every(fits)) continue;
    const lines = [];
    for (const word of words) {
      const last = lines.length - 1;
      if (last >= 0 && fits(`${lines[last]} ${word}`)) lines[last] += ` ${word}`;
      else if (fits(word) || /^[\p{Script=Latin}\d\p{P}]+$/u.test(word)) lines.push(word);
      else {
        // Chinese, Japanese and Thai have no spaces to break at.
        lines.push("");
        for (const letter of word) {
          if (fits(lines[lines.length - 1] + letter)) lines[lines.length - 1] += letter;
          else lines.push(letter);
        }
      }
    }
    const room = Math.floor(height / (size * leading));
    if (lines.length > room && size > smallest) continue;
    const shown = lines.slice(0, room).map((line, index) => {
      if (fits(line) && (index < room - 1 || lines.length <= room)) return line;
      const letters = [...line];
      while (letters.length && !fits(`${letters.join("")}…`)) letters.pop();
      return `${letters.join("")}…`;
    });
    return { lines: shown, step: size * leading };
  }
}

/** Black or white, whichever contrasts more with `#rrggbb`. */
function inkOn(color) {
  const [red, green, blue] = [1, 3, 5].map((at) => (parseInt(color.slice(at, at + 2), 16) / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.2 ? "#10161d" : "#ffffff";
}

/** Draws one group's cells on a canvas in `element`, and tells `on` about clicks and hovers. */
function createBuiltinRenderer(element, on, fixedPixelRatio) {
  const canvas = element.appendChild(document.createElement("canvas"));
  const outlines = element.appendChild(document.createElement("canvas"));
  for (const layer of [canvas, outlines]) {
    layer.style.cssText = "position: absolute; inset: 0; width: 100%; height: 100%";
  }
  let group = null;
  let isDark = false;
  let tiles = [];
  let marked = null;
  let hovered = null;

  function inset(tile, margin) {
    const gap = Math.min(margin, tile.width / 8, tile.height / 8);
    return { x: tile.x + gap, y: tile.y + gap, width: tile.width - 2 * gap, height: tile.height - 2 * gap };
  }

  function blank(layer, pixelRatio) {
    layer.width = Math.max(1, Math.round(element.clientWidth * pixelRatio));
    layer.height = Math.max(1, Math.round(element.clientHeight * pixelRatio));
    const context = layer.getContext("2d");
    context.scale(pixelRatio, pixelRatio);
    return context;
  }

  function paintTile(context, tile) {
    const { cell } = tile;
    const box = inset(tile, 1.5);
    context.fillStyle = cell.color;
    context.fillRect(box.x, box.y, box.width, box.height);
    // The clusters inside show through faintly, so that the name over them stays readable.
    context.strokeStyle = "#ffffff";
    context.globalAlpha = 0.25;
    for (const inner of box.width * box.height > 400 ? squarify(cell.groups ?? [], box) : []) {
      context.fillStyle = inner.cell.color ?? cell.color;
      context.fillRect(inner.x, inner.y, inner.width, inner.height);
      context.strokeRect(inner.x, inner.y, inner.width, inner.height);
    }
    context.globalAlpha = 1;
    if (box.width < 30 || box.height < 16) return;
    const { lines, step } = fitLabel(context, cell.label ?? "", box.width - 8, box.height - 4);
    context.fillStyle = inkOn(cell.color);
    lines.forEach((line, index) => {
      const down = (index - (lines.length - 1) / 2) * step;
      context.fillText(line, box.x + box.width / 2, box.y + box.height / 2 + down);
    });
  }

  function paint(context) {
    context.textAlign = "center";
    context.textBaseline = "middle";
    for (const tile of tiles) paintTile(context, tile);
  }

  function paintOutlines() {
    const context = blank(outlines, devicePixelRatio);
    context.strokeStyle = isDark ? "#ffffff" : "#10161d";
    for (const tile of tiles) {
      if (tile.cell.id !== marked && tile.cell !== hovered) continue;
      const box = inset(tile, 1.5);
      context.lineWidth = tile.cell.id === marked ? 3 : 1.25;
      context.strokeRect(box.x, box.y, box.width, box.height);
    }
  }

  function resize() {
    const { clientWidth: width, clientHeight: height } = element;
    tiles = width && height ? squarify(group?.groups ?? [], { x: 0, y: 0, width, height }) : [];
    paint(blank(canvas, fixedPixelRatio ?? devicePixelRatio));
    paintOutlines();
  }

  function cellAt({ offsetX: x, offsetY: y }) {
    const holds = (tile) =>
      x >= tile.x && x < tile.x + tile.width && y >= tile.y && y < tile.y + tile.height;
    return tiles.find(holds)?.cell ?? null;
  }

  function hover(cell) {
    if (cell === hovered) return;
    hovered = cell;
    outlines.style.cursor = cell?.opens ? "pointer" : "default";
    paintOutlines();
    on.hover(cell);
  }

  for (const [name, action] of [["click", "click"], ["dblclick", "open"]]) {
    outlines.addEventListener(name, (event) => {
      const cell = cellAt(event);
      if (cell) on[action](cell);
    });
  }
  outlines.addEventListener("mousemove", (event) => hover(cellAt(event)));
  outlines.addEventListener("mouseleave", () => hover(null));

  return {
    resize,
    draw(opened, dark) {
      [group, isDark, hovered] = [opened, dark, null];
      resize();
    },
    mark(id) {
      marked = id;
      paintOutlines();
    },
    image(pixelRatio) {
      const picture = document.createElement("canvas");
      const context = blank(picture, pixelRatio);
      context.fillStyle = isDark ? "#1e2228" : "#ffffff";
      context.fillRect(0, 0, element.clientWidth, element.clientHeight);
      paint(context);
      return picture.toDataURL("image/png");
    },
    cells: () => tiles.map((tile) => (
      { id: tile.cell.id, x: tile.x + tile.width / 2, y: tile.y + tile.height / 2 }
    )),
  };
}
