// The report's timeline and plots. Each is drawn once; only its cursor moves.

const LANE_COLOURS = {
  order: "#b9d0f7", "not done": "#f2aaa5", "gives way": "#f9cf7f", waits: "#dd7f06",
  keyframe: "#c3c9d4", kinematic: "#5cc3b0", dynamic: "#7b4fd0",
};
const PLOT_LEFT = 48, LANE_LEFT = 96, CHART_RIGHT = 16, AXIS_HEIGHT = 24;
const STILL = 0.04; // m/s

function ticks(top, count) {
  const rough = top / count, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  return Array.from({ length: Math.floor(top / step + 1e-9) + 1 }, (_, i) => +(i * step).toPrecision(6));
}

// Returns the map from a time to its x, and keeps it on the canvas for the cursor and for clicks.
function timeScale(canvas, left, end) {
  const span = canvas.clientWidth - left - CHART_RIGHT;
  canvas.timeAt = (x) => (x - left) / span * end;
  return (canvas.xAt = (time) => left + span * time / end);
}

function drawTimeAxis(context, x, end, y, count) {
  context.fillStyle = css(SLATE);
  context.textAlign = "center";
  for (const time of ticks(end, count)) context.fillText(`${time} s`, x(time), y);
}

// Each series is { values, colour, alpha }. With `floor`, a pixel shows the least of its values.
function drawPlot(canvas, record, series, floor = false) {
  const { context, width, height } = pen(canvas), x = timeScale(canvas, PLOT_LEFT, record.end);
  const top = 1.08 * series.reduce((most, { values }) => values.reduce((a, b) => Math.max(a, b ?? 0), most), 0.1);
  const y = (value) => height - AXIS_HEIGHT - (height - AXIS_HEIGHT - 6) * value / top;
  context.textAlign = "right";
  for (const value of ticks(top, 5)) {
    context.fillStyle = "#e6e9f0";
    context.fillRect(PLOT_LEFT, Math.round(y(value)), width - PLOT_LEFT - CHART_RIGHT, 1);
    context.fillStyle = css(SLATE);
    context.fillText(value >= 1e4 ? `${value / 1e3}k` : value, PLOT_LEFT - 7, y(value));
  }
  drawTimeAxis(context, x, record.end, height - 11, 7);
  const stride = Math.ceil(record.times.length / width);
  for (const { values, colour, alpha } of series) {
    context.beginPath();
    for (let i = 0; i < values.length; i += stride) {
      const value = floor ? Math.min(...values.slice(i, i + stride).map((some) => some ?? Infinity)) : values[i];
      if (Number.isFinite(value)) context.lineTo(x(record.times[i]), y(value));
    }
    Object.assign(context, { strokeStyle: css(colour, alpha), lineWidth: alpha < 1 ? 1 : 1.6, lineJoin: "round" });
    context.stroke();
  }
}

function drawPlots(record, selected) {
  const { robots } = record.scenery, faint = robots.length > 12 ? 0.16 : 0.3;
  const each = (values) => robots
    .map(({ colour }, index) => {
      const plain = index === selected || (selected === null && robots.length <= 12);
      return { values: values[index], colour, alpha: plain ? 1 : faint };
    })
    .sort((a, b) => a.alpha - b.alpha);
  drawPlot(byId("speed"), record, each(record.speeds));
  drawPlot(byId("gap"), record, [{ values: record.gaps, colour: [0.11, 0.14, 0.2], alpha: 1 }], true);
  drawPlot(byId("energy"), record, each(record.energies));
}

function drawLanes(record, selected) {
  const canvas = byId("lanes"), { robots } = record.scenery, roomy = robots.length <= 10;
  canvas.lane = roomy ? 29 : 16;
  canvas.style.height = `${robots.length * canvas.lane}px`;
  const { context, width } = pen(canvas), x = timeScale(canvas, LANE_LEFT, record.end), tall = canvas.lane - (roomy ? 11 : 6);
  const bar = (kind, from, to, top, height) => {
    context.fillStyle = LANE_COLOURS[kind];
    context.fillRect(x(from), top, Math.max(x(to) - x(from), 1), height);
  };
  robots.forEach(({ name, colour }, index) => {
    const top = index * canvas.lane + 2, orders = record.orders.filter((o) => o.robot === name && o.started !== null);
    context.fillStyle = index === selected ? "#eaf1fe" : "#fff";
    context.fillRect(0, top - 2, width, canvas.lane);
    context.fillStyle = css(colour.map((part) => 0.8 * part));
    context.fillText(name, 14, top + tall / 2 + 1, LANE_LEFT - 20);
    for (const order of orders) bar(order.status === "done" ? "order" : "not done", order.started, order.ended ?? record.end, top, tall);
    for (const [from, to] of record.spans(index, (outlook) => outlook.yields.length)) bar("gives way", from, to, top, tall);
    for (const [from, to] of record.waits(index)) bar("waits", from, to, top + tall * (roomy ? 0.8 : 0), tall * (roomy ? 0.2 : 1));
    record.levels.filter((change) => change[1] === index).forEach(([from, , level], i, changes) => {
      bar(level, from, changes[i + 1]?.[0] ?? record.end, top + tall + 1, roomy ? 3 : 2);
    });
    for (const { text, started, ended } of orders) {
      context.fillStyle = "#fff";
      context.fillRect(x(started) - 1, top, 1, tall);
      context.fillStyle = "#1c2433";
      if (roomy && context.measureText(text).width + 10 < x(ended ?? record.end) - x(started)) context.fillText(text, x(started) + 5, top + 8);
    }
  });
  drawTimeAxis(pen(byId("axis")).context, timeScale(byId("axis"), LANE_LEFT, record.end), record.end, 12, 14);
}
