// The replay's curve of the error against time, which is also the scale of the agents' colours.
'use strict';

const brief = value => String(Number(value.toPrecision(3)));

// The powers of ten that frame the curve, but not a divergence.
function curveDecades({curve, diverged}) {
  const logs = curve.filter(point => point[1] > 1e-90).map(point => Math.log10(point[1]));
  if (!logs.length) return {low: -1, high: 0};
  const high = Math.ceil(Math.min(Math.max(...logs), diverged ? logs[0] + 4 : Infinity));
  return {low: clamp(Math.floor(Math.min(...logs)), high - 40, high - 1), high};
}

// Draws in the screen's own pixels, so that the text keeps its size. Returns the two scales and the cursor.
function drawCurve(svg, replay) {
  const MOST_FAULT_LINES = 30;
  const width = svg.clientWidth, height = Math.round(clamp(0.6 * width, 230, 320));
  const plot = {left: 72, right: width - 14, top: 18, bottom: height - 44};
  const {low, high} = curveDecades(replay), end = replay.frames.at(-1).time || 1;
  const shareOf = log => (log - low) / (high - low);
  const x = time => plot.left + time / end * (plot.right - plot.left);
  const y = log => plot.bottom - clamp(shareOf(log), 0, 1) * (plot.bottom - plot.top);
  const across = (log, kind) =>
      addShape(svg, 'line', {class: kind, x1: plot.left, x2: plot.right, y1: y(log), y2: y(log)});
  const upright = (time, more) =>
      addShape(svg, 'line', {x1: x(time), x2: x(time), y1: plot.top, y2: plot.bottom, ...more});
  const write = (text, anchor, more) => addShape(svg, 'text', {'text-anchor': anchor, ...more}, text);
  svg.replaceChildren();
  svg.setAttribute('viewBox', `0 0 ${width} ${height}`);
  if (replay.hasError) {
    const gradient = addShape(svg, 'linearGradient', {id: 'scale', x2: 0, y1: 1, y2: 0});
    ERROR_COLOURS.forEach(
        (c, i) => addShape(gradient, 'stop', {offset: i / (ERROR_COLOURS.length - 1), 'stop-color': `rgb(${c})`}));
    addShape(
        svg, 'rect', {x: plot.left - 14, y: plot.top, width: 10, height: plot.bottom - plot.top, fill: 'url(#scale)'});
  }
  for (let log = high; log >= low; log -= Math.ceil((high - low) / 8)) {
    across(log, 'rule');
    write(`1e${log}`, 'end', {x: plot.left - 18, y: y(log) + 4});
  }
  const most = width < 420 ? 4 : 7, power = 10 ** Math.floor(Math.log10(end / most));
  const step = power * [1, 2, 5, 10].find(n => end / (n * power) <= most);
  for (let time = 0; time <= end; time += step) {
    upright(time, {class: 'rule'});
    write(brief(time), 'middle', {x: x(time), y: plot.bottom + 17});
  }
  write('Simulated time (s)', 'middle', {x: x(end / 2), y: plot.bottom + 37});
  write(
      replay.curveName, 'middle',
      {transform: `translate(10 ${y((low + high) / 2)}) rotate(-90)`});
  if (replay.target > 10 ** low) across(Math.log10(replay.target), 'mark');
  // Every fault has a tick above the curve, and a few faults also have a line across it.
  addShape(svg, 'path', {class: 'ticks', d: replay.marks.map(time => `M${x(time).toFixed(1)} 4v10`).join('')});
  if (replay.marks.length <= MOST_FAULT_LINES) replay.marks.forEach(time => upright(time, {class: 'fault'}));
  const points = replay.curve.map(([time, error]) => [x(time), y(error === null ? high : Math.log10(error))]);
  if (replay.diverged && points.length > 1) {
    const [last] = points.at(-1);
    points.splice(-1, 1, [last, points.at(-2)[1]], [last, plot.top]);
    write('diverged ✕', 'end', {class: 'diverged', x: last + 5, y: plot.top + 4});
  }
  addShape(svg, 'polyline', {class: 'error', points: points.join(' ')});
  return {shareOf, x, cursor: upright(0, {id: 'cursor'})};
}
