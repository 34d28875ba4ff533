/** The report's treemap, with a list beside it of what is open or what a search found. */
(() => {
  const MOST_CELLS = 2000;
  const MOST_LISTED = 200;
  const find = (id) => document.getElementById(id);
  const { parents, titles, subtitles, sizes, colours, items } = JSON.parse(find("tree").textContent);
  const children = parents.map(() => []);
  parents.forEach((parent, node) => node && children[parent].push(node));
  const members = parents.map(() => []);
  items?.leaves.forEach((leaf, item) => members[leaf].push(item));
  let opened = 0;

  const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  const lineage = (node) => (node ? [...lineage(parents[node]), node] : [0]);
  const opens = (node) => children[node].length + members[node].length > 0;
  const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

  const clusterCell = (node) => ({
    id: `n${node}`,
    label: titles[node],
    weight: sizes[node],
    color: colours[node],
    opens: opens(node),
    note: `${counted(sizes[node], "item")}\n${subtitles[node]}`.trim(),
    groups: children[node].map((child) => ({ weight: sizes[child], color: colours[child] })),
  });
  const itemCell = (item) => ({
    id: `i${item}`,
    label: items.texts[item] || items.keys[item],
    weight: 1,
    color: colours[items.leaves[item]],
    opens: false,
    note: items.texts[item] ? items.keys[item] : "",
  });

  function cellsOf(node) {
    if (!opens(node)) return [clusterCell(node)];
    const cells = [...children[node].map(clusterCell), ...members[node].slice(0, MOST_CELLS).map(itemCell)];
    const rest = members[node].length - MOST_CELLS;
    if (rest > 0) {
      const label = `${counted(rest, "more item")}; search finds them`;
      cells.push({ id: "rest", label, weight: Math.min(rest, MOST_CELLS / 4), color: colours[node] });
    }
    return cells;
  }

  function open(node, marked = null) {
    opened = node;
    const trail = lineage(node).map((step) => ({ id: `n${step}`, label: titles[step] }));
    explorer.show({ trail, group: { ...clusterCell(node), groups: cellsOf(node) }, marked });
    if (!find("search").value.trim()) listOpened();
  }

  function reveal(id) {
    const number = Number(id.slice(1));
    if (id.startsWith("i")) open(items.leaves[number], id);
    else if (opens(number)) open(number);
    else open(Math.max(parents[number], 0), id);
  }

  function list(status, cells) {
    find("status").textContent = status;
    find("listing").replaceChildren(...cells.slice(0, MOST_LISTED).map((cell) => {
      const entry = document.createElement("li");
      const button = entry.appendChild(document.createElement("button"));
      button.textContent = cell.label;
      button.appendChild(document.createElement("small")).textContent = cell.note.replace("\n", " · ");
      button.addEventListener("click", () => reveal(cell.id));
      return entry;
    }));
    find("listing").scrollTop = 0;
  }

  function listOpened() {
    const inside = children[opened].length ? ` in ${counted(children[opened].length, "cluster")}` : "";
    list(counted(sizes[opened], "item") + inside, cellsOf(opened));
  }

  let searched = null;
  function search() {
    const words = folded(find("search").value).split(/\s+/).filter(Boolean);
    if (!words.length) return listOpened();
    searched ??= [titles.map(folded), (items?.keys ?? []).map((key, at) => folded(`${key} ${items.texts[at]}`))];
    const [nodes, found] = searched.map((lines) =>
      [...lines.keys()].filter((at) => words.every((word) => lines[at].includes(word))));
    const cells = [
      ...nodes.sort((a, b) => sizes[b] - sizes[a]).slice(0, MOST_LISTED / (found.length ? 2 : 1)).map(clusterCell),
      ...found.slice(0, MOST_LISTED).map((item) => {
        const cell = itemCell(item);
        return { ...cell, note: `${cell.note} in ${titles[items.leaves[item]]}` };
      }),
    ].slice(0, MOST_LISTED);
    const status = counted(nodes.length, "cluster") + (items ? `, ${counted(found.length, "item")}` : "");
    return list(cells.length < nodes.length + found.length ? `${status} (${cells.length} shown)` : status, cells);
  }

  const explorer = createExplorer(find("treemap"), {
    createRenderer: createBuiltinRenderer,
    open: (id) => open(Number(id.slice(1))),
    select: (id) => explorer.mark(id),
  });
  open(0);
  find("search").addEventListener("input", search);
  document.addEventListener("click", ({ target }) => target.dataset.target && reveal(target.dataset.target));
})();
