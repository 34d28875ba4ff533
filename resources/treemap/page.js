"use strict";

// Joins the explorer to ui/views/treemap.py, which sends one opened cluster at a time.
new QWebChannel(qt.webChannelTransport, async ({ objects: { host } }) => {
  const script = new Blob([await host.foamtree()], { type: "text/javascript" });
  // A damaged copy of FoamTree leaves the built-in treemap in charge; the self-check says so.
  await import(URL.createObjectURL(script)).catch(() => null);
  const hasFoamTree = Boolean(window.CarrotSearchFoamTree?.supported);
  window.explorer = createExplorer(document.getElementById("treemap"), {
    createRenderer: hasFoamTree ? createFoamTreeRenderer : createBuiltinRenderer,
    open: (id) => host.open(id),
    select: (id) => host.select(id),
    menu: (id) => host.menu(id),
  });
  host.ready(hasFoamTree);
});
