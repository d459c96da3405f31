// The plots, and what they share with the timeline. Each is drawn once; only its cursor moves.

const PLOT_LEFT = 48, CHART_RIGHT = 16, AXIS_HEIGHT = 24; // px

/**
 * Draws a panel's charts again when the choice or its size changes, and moves their cursors.
 * @param {HTMLElement} panel @param {ReportSelection} selection @param {() => void} draw
 */
function keepDrawn(panel, selection, draw) {
  const moveCursors = () => {
    for (const cursor of panel.querySelectorAll(".chart i")) cursor.style.left = `${cursor.previousSibling.xAt(selection.time)}px`;
  };
  const redraw = () => {
    draw();
    moveCursors();
  };
  selection.onChoice(redraw);
  selection.onTime(moveCursors);
  new ResizeObserver(redraw).observe(panel);
}

/** @param {Record} record @param {ReportSelection} selection */
function showPlots(record, selection) {
  for (const canvas of byId("plots").querySelectorAll("canvas")) canvas.onclick = ({ offsetX }) => selection.seek(canvas.timeAt(offsetX));
  keepDrawn(byId("plots"), selection, () => drawPlots(record, selection.index));
}

/** Round values from 0 to `top`, about `count` of them. @param {number} top @param {number} count */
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
  drawTimeAxis(context, x, record.end, height - 11, width / 60);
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

/** @param {Record} record @param {number | null} selected */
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
