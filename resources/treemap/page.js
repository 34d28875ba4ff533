"use strict";

// Joins the explorer to ui/views/treemap.py, which sends one opened cluster at a time.
new QWebChannel(qt.webChannelTransport, async ({ objects: { host } }) => {
  const script = new URLSearchParams(location.search).get("foamtree");
  // A damaged copy of FoamTree leaves the built-in treemap in charge, and the window says so.
  if (script) await import(script).catch(() => null);
  const hasFoamTree = Boolean(window.CarrotSearchFoamTree?.supported);
  window.explorer = createExplorer(document.getElementById("treemap"), {
    createRenderer: hasFoamTree ? createFoamTreeRenderer : createBuiltinRenderer,
    open: (id) => host.open(id),
    select: (id) => host.select(id),
    menu: (id) => host.menu(id),
  });
  host.ready(hasFoamTree);
});
