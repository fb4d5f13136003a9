// A job's page: its log as it grows, and the plots of what it uses.
"use strict";

function followLog(box) {
  const MOST_CHARACTERS = 400_000;
  let decoder = new TextDecoder();
  let next = 0;
  let text = "";
  let following = true;
  const keepAtEnd = () => following && (box.scrollTop = box.scrollHeight);
  box.addEventListener("scroll", () => (following = box.scrollHeight - box.scrollTop - box.clientHeight < 24));
  addEventListener("resize", keepAtEnd);

  // Colours are dropped, and a progress bar keeps only its last state.
  const readable = (raw) => raw
    .replace(/\x1b\[[0-9;?]*[A-Za-z]/g, "")
    .split("\n")
    .map((line) => line.split("\r").findLast((part) => part) ?? "")
    .join("\n");

  portal.repeat(1500, async () => {
    if (box.contains(getSelection().anchorNode) && !getSelection().isCollapsed) return;
    try {
      const response = await portal.fetch(`${box.dataset.log}&from=${next}`);
      const start = Number(response.headers.get("Log-Start"));
      const ended = response.headers.get("Log-Ended") === "true";
      const bytes = await response.arrayBuffer();
      if (start !== next) {
        decoder = new TextDecoder();
        text = start > 0 ? "[The log is longer. Download it for the part before this.]\n" : "";
      }
      if (start !== next || bytes.byteLength > 0) {
        text = (text + decoder.decode(bytes, { stream: true })).slice(-MOST_CHARACTERS);
        box.textContent = readable(text);
        keepAtEnd();
      }
      next = start + bytes.byteLength;
      box.dataset.empty = ended ? "The job wrote nothing here." : "Nothing yet.";
      return !ended;
    } catch (refusal) {
      box.dataset.empty = refusal.message;
      return !refusal.status || refusal.status >= 429;
    }
  });
}

function plotUse(area) {
  const HEIGHT = 170;
  const round = (number) => String(Number(number.toPrecision(3)));
  const size = (mebibytes) => (mebibytes >= 1024 ? `${round(mebibytes / 1024)} GiB` : `${mebibytes < 1 ? Number(mebibytes.toFixed(1)) : Math.round(mebibytes)} MiB`);
  const clock = (seconds) =>
    seconds >= 86400 ? `${round(seconds / 86400)}d` : seconds >= 3600 ? `${round(seconds / 3600)}h` : seconds >= 60 ? `${round(seconds / 60)}m` : `${seconds}s`;
  const SIZES = Array.from({ length: 34 }, (_, power) => 2 ** power);
  const FIGURES = [
    { key: "cpus", title: "CPUs busy", words: (cpus) => String(Number(cpus.toFixed(2))) },
    { key: "memory", title: "Memory", words: size, steps: SIZES },
    { key: "gpus", title: "GPUs busy", words: (gpus) => String(Number(gpus.toFixed(2))) },
    { key: "gpuMemory", title: "GPU memory", words: size, steps: SIZES },
  ];
  const plots = new Map();
  const unmeasured = Object.assign(document.createElement("p"), { className: "muted", textContent: "Its GPUs give no readings: they are simulated, or cannot be watched." });

  /** The stylesheet's colours depend on the theme, which only an element resolves. */
  function colour(name) {
    area.style.color = `var(--${name})`;
    const resolved = getComputedStyle(area).color;
    area.style.color = "";
    return resolved;
  }

  function create({ title, words, steps }) {
    const figure = document.createElement("figure");
    const caption = figure.appendChild(document.createElement("figcaption"));
    if (plots.size === 0) area.replaceChildren();
    area.append(figure);
    const axis = { stroke: () => colour("muted"), font: "11px sans-serif", ticks: { show: false }, grid: { stroke: () => colour("line"), width: 1 } };
    const plot = new uPlot({
      width: figure.clientWidth,
      height: HEIGHT,
      legend: { show: false },
      cursor: { y: false, drag: { x: false }, points: { show: false } },
      scales: { x: { time: false, range: (_, least, most) => [0, most] }, y: { range: (_, least, most) => [0, Math.max(most ?? 0, 1) * 1.1] } },
      axes: [
        { ...axis, size: 26, incrs: [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 43200, 86400, 604800, 2419200], values: (_, ticks) => ticks.map(clock) },
        { ...axis, size: 58, incrs: steps, values: (_, ticks) => ticks.map(words) },
      ],
      series: [
        {},
        { stroke: () => colour("accent"), fill: () => colour("accent").replace(")", ", 0.12)"), width: 2, points: { show: false } },
        { stroke: () => colour("muted"), dash: [5, 5], points: { show: false } },
      ],
      hooks: { setCursor: [describe], setData: [describe] },
    }, [[], [], []], figure);

    function describe({ data: [seconds, used, asked], cursor }) {
      if (used.length === 0) return;
      const at = cursor.idx ?? null;
      const shown = at === null ? `peak ${words(Math.max(...used))}` : `${words(used[at] ?? 0)} at ${clock(seconds[at])}`;
      caption.replaceChildren(Object.assign(document.createElement("b"), { textContent: title }), asked[0] ? `${shown} of ${words(asked[0])}` : shown);
    }

    new ResizeObserver(() => plot.setSize({ width: figure.clientWidth, height: HEIGHT })).observe(figure);
    document.addEventListener("theme", () => plot.redraw());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot.redraw());
    return plot;
  }

  portal.repeat(4000, async () => {
    const use = await portal.fetch(area.dataset.use).then((response) => response.json()).catch(() => null);
    if (!use) return;
    // The first figure stands for the time from the start.
    const points = use.points.length > 0 ? [{ ...use.points[0], second: 0 }, ...use.points] : [];
    for (const figure of FIGURES) {
      const used = points.map((point) => (Number.isFinite(point[figure.key]) ? point[figure.key] : null));
      if (used.some((value) => value !== null)) {
        if (!plots.has(figure.key)) plots.set(figure.key, create(figure));
        plots.get(figure.key).setData([points.map((point) => point.second), used, used.map(() => use[figure.key] || null)]);
      }
    }
    if (plots.size > 0 && use.gpus > 0 && !plots.has("gpus")) area.append(unmeasured);
    else unmeasured.remove();
    if (use.ended && plots.size === 0) area.firstElementChild.textContent = "There is nothing to plot. That takes a job that has run for a few seconds.";
    return !use.ended;
  });
}

document.querySelectorAll("[data-log]").forEach(followLog);
document.querySelectorAll("[data-use]").forEach(plotUse);
