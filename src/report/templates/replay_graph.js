// The replay's picture of the graph, and the helpers that the curve shares with it.
'use strict';

function addShape(parent, tag, attributes, text) {
  const element = parent.appendChild(document.createElementNS('http://www.w3.org/2000/svg', tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text !== undefined) element.textContent = text;
  return element;
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const ERROR_COLOURS = [[244, 249, 208], [143, 211, 186], [47, 155, 193], [34, 71, 154], [16, 28, 78]];
const [CRASH, RESTART, LINK_DOWN, LINK_UP] = [0, 1, 2, 3];

function errorColour(share) {
  const place = clamp(share, 0, 1) * (ERROR_COLOURS.length - 1);
  const below = Math.min(Math.floor(place), ERROR_COLOURS.length - 2);
  const [from, to] = ERROR_COLOURS.slice(below);
  return `rgb(${from.map((c, i) => Math.round(c + (place - below) * (to[i] - c)))})`;
}

// Draws the nodes and their names. Returns how many names found no room, and a function that shows a frame, given
// where on the colour scale the logarithm of an error lies.
function drawGraph(svg, replay) {
  const INFINITE_LEVEL = 3000, NARROW_PX = 460;
  const {nodes, radius} = replay, layout = replay.layouts[svg.clientWidth < NARROW_PX ? 1 : 0];
  const point = node => nodes[node][0];
  const between = (from, to, share) => point(from).map((value, i) => value + share * (point(to)[i] - value));
  const key = (a, b) => replay.directed ? `${a}-${b}` : `${Math.min(a, b)}-${Math.max(a, b)}`;
  svg.replaceChildren();
  const head = addShape(
      svg, 'marker', {id: 'head', markerWidth: 8, markerHeight: 6, refX: 8 + radius / 6, refY: 3, orient: 'auto'});
  addShape(head, 'path', {d: 'M0 0L8 3L0 6z'});
  const edges = addShape(svg, 'g', {}), outages = addShape(svg, 'g', {}),
        losses = addShape(svg, 'path', {class: 'loss'});
  layout.places.forEach(
      ([, leader], i) => leader && addShape(svg, 'path', {class: 'leader', d: `M${point(i)}L${leader}`}));
  const circles = nodes.map(([[cx, cy]]) => addShape(svg, 'circle', {cx, cy, r: radius}));
  circles.forEach(circle => addShape(circle, 'title', {}));
  const names = layout.places.map(([centre, , inside], i) => {
    if (!centre) return null;
    const place = {x: centre[0], y: centre[1] + 0.35 * layout.font};
    return addShape(svg, 'text', {...place, 'font-size': layout.font, class: inside ? 'inside' : 'name'}, nodes[i][2]);
  });

  function addLinks(group, links, attributes) {
    for (const [from, to] of links) {
      const [[x1, y1], [x2, y2]] = [point(from), point(to)];
      addShape(group, 'line', {x1, y1, x2, y2, 'data-link': key(from, to), ...attributes});
    }
  }

  let drawnEdges;
  function showLinks(frame) {
    const shown = frame.edges ?? replay.edges;
    if (shown !== drawnEdges) {
      const arrow = (frame.directed ?? replay.directed) ? {'marker-end': 'url(#head)'} : {};
      edges.replaceChildren();
      addLinks(edges, drawnEdges = shown, {class: 'edge', opacity: clamp(120 / shown.length, 0.25, 1), ...arrow});
    }
    const cut = frame.cut ?? [], stillCut = new Set(cut.map(link => key(...link)));
    const mended = frame.faults.filter(([, kind, from, to]) => kind === LINK_UP && !stillCut.has(key(from, to)));
    outages.replaceChildren();
    addLinks(outages, new Map(mended.map(([, , ...link]) => [key(...link), link])).values(), {class: 'mended'});
    addLinks(outages, cut, {class: 'cut'});
    losses.setAttribute(
        'd', frame.losses.map(([from, to]) => `M${between(from, to, 0.58)}m-16-16l32 32m0-32l-32 32`).join(''));
  }

  function show(frame, shareOf) {
    const down = new Set(frame.down);
    const restarted = new Set(frame.faults.filter(fault => fault[1] === RESTART).map(fault => fault[2]));
    showLinks(frame);
    circles.forEach((circle, i) => {
      const level = replay.hasError ? frame.levels[i] : null, share = level == null ? 0 : shareOf(level / 10);
      const error = level >= INFINITE_LEVEL ? 'not finite' : `about ${(10 ** (level / 10)).toExponential(0)}`;
      circle.setAttribute('class', down.has(i) ? 'off' : restarted.has(i) ? 'mended' : '');
      circle.setAttribute('fill', level == null ? '#aab4bc' : errorColour(share));
      circle.firstChild.textContent = nodes[i][1] + (down.has(i) ? ': down' : level == null ? '' : `: error ${error}`);
      if (layout.places[i][2]) names[i].style.fill = down.has(i) ? '' : share > 0.5 ? 'white' : '#1c2630';
    });
  }
  return {show, unnamed: names.filter(name => !name).length};
}
