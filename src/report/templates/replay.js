// Replays a run. Each element of #replays is
//   {name, run, rank, directed, target, nodes: [[x, y, label]], edges: [[from, to]], curve: [[time, error]],
//    faults: [[time, event, agent, peer]], frames: [{time, round, levels, lost, losses: [[from, to]]}]}
// A level is 10 log10 of an agent's error, or null while it is down. A node without a level is the server.
(() => {
  'use strict';
  const byId = id => document.getElementById(id);
  const replays = JSON.parse(byId('replays').textContent);
  if (!replays.length) return;
  const [graph, curve, slider, play, choice] = ['graph', 'curve', 'slider', 'play', 'choice'].map(byId);
  const FRAME_MS = 90, INFINITE_LEVEL = 3000;
  const PLOT = {left: 66, right: 506, top: 10, bottom: 276};
  const SCALE = [[244, 249, 208], [143, 211, 186], [47, 155, 193], [34, 71, 154], [16, 28, 78]];
  let replay, view, timer;

  function add(parent, tag, attributes, text) {
    const element = parent.appendChild(document.createElementNS('http://www.w3.org/2000/svg', tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    if (text !== undefined) element.textContent = text;
    return element;
  }

  const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
  const brief = value => String(Number(value.toPrecision(3)));
  const seconds = time => time > 0 && time < 1 ? `${brief(1000 * time)} ms` : `${brief(time)} s`;

  function colour(share) {
    const place = clamp(share, 0, 1) * (SCALE.length - 1), below = Math.min(Math.floor(place), SCALE.length - 2);
    return `rgb(${SCALE[below].map((c, i) => Math.round(c + (place - below) * (SCALE[below + 1][i] - c)))})`;
  }

  // The powers of ten that frame the curve, but not a divergence.
  function decades() {
    const logs = replay.curve.filter(point => point[1] > 1e-90).map(point => Math.log10(point[1]));
    if (!logs.length) return {low: -1, high: 0};
    const high = Math.ceil(Math.min(Math.max(...logs), logs[0] + 4));
    return {low: clamp(Math.floor(Math.min(...logs)), high - 40, high - 1), high};
  }

  function drawCurve() {
    const {low, high} = decades(), end = replay.frames.at(-1).time || 1;
    const share = log => (log - low) / (high - low);
    const x = time => PLOT.left + time / end * (PLOT.right - PLOT.left);
    const y = log => PLOT.bottom - clamp(share(log), 0, 1) * (PLOT.bottom - PLOT.top);
    const across = (log, kind) => add(curve, 'line', {class: kind, x1: PLOT.left, x2: PLOT.right, y1: y(log), y2: y(log)});
    const upright = (time, more) => add(curve, 'line', {x1: x(time), x2: x(time), y1: PLOT.top, y2: PLOT.bottom, ...more});
    curve.replaceChildren();
    const gradient = add(curve, 'linearGradient', {id: 'scale', x2: 0, y1: 1, y2: 0});
    SCALE.forEach((c, i) => add(gradient, 'stop', {offset: i / (SCALE.length - 1), 'stop-color': `rgb(${c})`}));
    add(curve, 'rect', {x: PLOT.left - 14, y: PLOT.top, width: 10, height: PLOT.bottom - PLOT.top, fill: 'url(#scale)'});
    for (let log = high; log >= low; log -= Math.ceil((high - low) / 8)) {
      across(log, 'rule');
      add(curve, 'text', {x: PLOT.left - 18, y: y(log) + 4, 'text-anchor': 'end'}, `1e${log}`);
    }
    const power = 10 ** Math.floor(Math.log10(end / 3)), step = power * [1, 2, 5].find(n => end / (n * power) < 7);
    for (let time = 0; time <= end; time += step) {
      upright(time, {class: 'rule'});
      add(curve, 'text', {x: x(time), y: PLOT.bottom + 17, 'text-anchor': 'middle'}, brief(time));
    }
    add(curve, 'text', {x: x(end / 2), y: PLOT.bottom + 37, 'text-anchor': 'middle'}, 'Simulated time (s)');
    add(curve, 'text', {transform: `translate(10 ${y((low + high) / 2)}) rotate(-90)`, 'text-anchor': 'middle'}, 'Error');
    if (replay.target > 10 ** low) across(Math.log10(replay.target), 'mark');
    for (const time of new Set(replay.faults.slice(0, 40).map(fault => fault[0]))) upright(time, {class: 'fault'});
    const points = replay.curve.map(([time, error]) => [x(time), y(error === null ? high : Math.log10(error))]);
    add(curve, 'polyline', {class: 'error', points: points.join(' ')});
    return {share, x, end, cursor: upright(0, {id: 'cursor'})};
  }

  const point = node => [replay.nodes[node][0], -replay.nodes[node][1]];
  const between = (from, to, share) => point(from).map((value, i) => value + share * (point(to)[i] - value));
  const pair = (a, b) => `${Math.min(a, b)} ${Math.max(a, b)}`;

  function drawGraph() {
    const count = replay.nodes.length, radius = clamp(330 / Math.sqrt(count), 12, 80);
    const opacity = clamp(120 / replay.edges.length, 0.25, 1);
    graph.replaceChildren();
    const head = add(graph, 'marker', {id: 'head', markerWidth: 8, markerHeight: 6, refX: 8 + radius / 6, refY: 3, orient: 'auto'});
    add(head, 'path', {d: 'M0 0L8 3L0 6z', fill: '#8794a0'});
    const edges = replay.edges.map(([from, to]) => {
      const [[x1, y1], [x2, y2]] = [point(from), point(to)];
      const arrow = replay.directed ? {'marker-end': 'url(#head)'} : {};
      return add(graph, 'line', {class: 'edge', x1, y1, x2, y2, opacity, 'stroke-width': 6, ...arrow});
    });
    const losses = add(graph, 'path', {class: 'loss'});
    const nodes = replay.nodes.map((node, i) => add(graph, 'circle', {cx: point(i)[0], cy: point(i)[1], r: radius}));
    nodes.forEach(circle => add(circle, 'title', {}));
    const labels = count > 40 ? [] : replay.nodes.map(([, , label], i) => {
      const inside = label.length <= 2, [x, y] = point(i);
      const text = add(graph, 'text', {x, y: inside ? y + 18 : y - radius - 14}, label.slice(0, 16));
      return inside ? text : null;
    });
    return {edges, losses, nodes, labels};
  }

  function show(index) {
    slider.value = index;
    const frame = replay.frames[index], cutLinks = new Set(), crashed = new Set();
    for (const [time, event, agent, peer] of replay.faults) {
      if (time > frame.time) break;
      if (event === 'link_down') cutLinks.add(pair(agent, peer));
      if (event === 'link_up') cutLinks.delete(pair(agent, peer));
      if (event === 'crash') crashed.add(agent);
      if (event === 'restart') crashed.delete(agent);
    }
    view.edges.forEach((line, e) => line.classList.toggle('cut', cutLinks.has(pair(...replay.edges[e]))));
    view.nodes.forEach((circle, i) => {
      const level = frame.levels[i], isServer = level === undefined, isDown = isServer ? crashed.has(i) : level === null;
      const share = view.share(level / 10);
      const error = level >= INFINITE_LEVEL ? 'not finite' : `about ${(10 ** (level / 10)).toExponential(0)}`;
      circle.classList.toggle('off', isDown);
      circle.setAttribute('fill', isServer ? '#aab4bc' : colour(share));
      circle.firstChild.textContent = replay.nodes[i][2] + (isDown ? ': down' : isServer ? '' : `: error ${error}`);
      if (view.labels[i]) view.labels[i].style.fill = !isDown && share > 0.5 ? 'white' : '';
    });
    view.losses.setAttribute('d', frame.losses.map(([from, to]) =>
      `M${between(from, to, 0.58)}m-16-16l32 32m0-32l-32 32`).join(''));
    view.cursor.setAttribute('x1', view.x(frame.time));
    view.cursor.setAttribute('x2', view.x(frame.time));
    byId('time').textContent = seconds(frame.time);
    byId('round').textContent = Math.round(frame.round);
    byId('lost').textContent = replay.frames.slice(0, index + 1).reduce((sum, past) => sum + past.lost, 0);
    byId('down').textContent = frame.levels.filter(level => level === null).length;
    slider.setAttribute('aria-valuetext', seconds(frame.time));
  }

  function pause() {
    clearInterval(timer);
    timer = undefined;
    play.textContent = 'Play';
  }

  function choose() {
    pause();
    replay = replays[choice.selectedIndex];
    view = {...drawCurve(), ...drawGraph()};
    slider.max = replay.frames.length - 1;
    show(0);
  }

  play.onclick = () => {
    if (timer) return pause();
    if (slider.value === slider.max) show(0);
    play.textContent = 'Pause';
    timer = setInterval(() => slider.value === slider.max ? pause() : show(slider.valueAsNumber + 1), FRAME_MS);
  };
  slider.oninput = () => {
    pause();
    show(slider.valueAsNumber);
  };
  curve.onpointerdown = curve.onpointermove = event => {
    if (!event.buttons) return;
    const x = new DOMPoint(event.clientX, event.clientY).matrixTransform(curve.getScreenCTM().inverse()).x;
    const gaps = replay.frames.map(frame => Math.abs(view.x(frame.time) - x));
    pause();
    show(gaps.indexOf(Math.min(...gaps)));
  };
  choice.onchange = choose;

  for (const {name, run} of replays) choice.add(new Option(`${name} (run ${run})`));
  choice.selectedIndex = Math.max(0, replays.findIndex(each => each.rank === 1));
  choice.hidden = replays.length === 1;
  byId('no-replay').hidden = true;
  byId('player').hidden = false;
  choose();
})();
