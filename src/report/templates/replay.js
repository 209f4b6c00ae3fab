// The replay's controls and readouts. Each element of #replays is
//   {name, run, rank, directed, diverged, hasError, allLosses, target, radius, loggedUntil, edgeCount,
//    nodes: [[[x, y], name, short name]], layouts: [{font, places: [[centre, end of leader, inside its node]]}],
//    edges: [[from, to]], curveName, curve: [[time, value]], marks: [time of a fault], frames}
// and each frame is
//   {time, round, levels, down: [node], cut: [[from, to]], cutCount, faults: [[exact time, kind, agent, peer]],
//    faultCount, lost, losses: [[from, to]], unmarked, edges, edgeCount, directed}.
// A level is 10 log10 of an agent's error; the server has none. `faults` and `losses` are those since the previous
// frame. Only a changing graph's frames have edges, and a frame after `loggedUntil` has no `cut`.
(() => {
  'use strict';
  const byId = id => document.getElementById(id);
  const replays = JSON.parse(byId('replays').textContent);
  if (!replays.length) return;
  const [graph, curve, slider, play, choice] = ['graph', 'curve', 'slider', 'play', 'choice'].map(byId);
  const FRAME_MS = 90;
  let replay, picture, plot, timer, drawnWidth;

  const seconds = time => time > 0 && time < 1 ? `${brief(1000 * time)} ms` : `${brief(time)} s`;
  const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;
  const item = text => Object.assign(document.createElement('li'), {textContent: text});

  function faultText([time, kind, agent, peer]) {
    const name = node => replay.nodes[node][1], who = /^\d+$/.test(name(agent)) ? `agent ${name(agent)}` : name(agent);
    if (kind < LINK_DOWN) return `${time} s: ${who} ${kind === CRASH ? 'crashed' : 'restarted'}`;
    return `${time} s: link ${name(agent)} ${replay.directed ? '→' : '–'} ${name(peer)} ${
        kind === LINK_DOWN ? 'down' : 'up'}`;
  }

  // Whatever the picture leaves out of this frame is said in words.
  function omissions(frame) {
    const {edges, edgeCount} = frame.edges ? frame : replay;
    return [
      frame.edges && `The graph changes: these are the edges of round ${Math.max(Math.round(frame.round), 1)}.`,
      edges.length < edgeCount && `${edges.length} of ${edgeCount} edges are drawn.`,
      frame.cut?.length < frame.cutCount &&
          `${frame.cut.length} of the ${frame.cutCount} links that are down are drawn.`,
      !frame.cut &&
          `events.csv is full at ${
              seconds(replay.loggedUntil)}, so later faults and the links that are down are unknown.`,
      frame.unmarked > 0 && `No cross stands for ${counted(frame.unmarked, 'more lost message')}.`,
      picture.unnamed > 0 &&
          `There is no room for ${counted(picture.unnamed, 'name')}: point at a node to see its name.`,
    ].filter(Boolean)
        .join(' ');
  }

  function show(index) {
    slider.value = index;
    const frame = replay.frames[index], unlisted = frame.faultCount - frame.faults.length;
    picture.show(frame, plot.shareOf);
    plot.cursor.setAttribute('x1', plot.x(frame.time));
    plot.cursor.setAttribute('x2', plot.x(frame.time));
    byId('time').textContent = seconds(frame.time);
    byId('round').textContent = Math.round(frame.round);
    byId('lost').textContent = (replay.allLosses ? '' : '≥') + frame.lost;
    byId('down').textContent = frame.down.filter(node => node < frame.levels.length).length;
    byId('cut').textContent = frame.cutCount ?? '?';
    byId('omitted').textContent = omissions(frame);
    byId('fault-count').textContent = `${counted(frame.faultCount, 'fault event')} since the previous frame`;
    byId('faults').replaceChildren(
        ...frame.faults.map(fault => item(faultText(fault))),
        ...unlisted ? [item(`and ${unlisted} more, in runs/${replay.run}/events.csv`)] : []);
    slider.setAttribute('aria-valuetext', seconds(frame.time));
  }

  function pause() {
    clearInterval(timer);
    timer = undefined;
    play.textContent = 'Play';
  }

  function draw(index) {
    drawnWidth = curve.clientWidth;
    picture = drawGraph(graph, replay);
    plot = drawCurve(curve, replay);
    show(index);
  }

  function choose() {
    pause();
    replay = replays[choice.selectedIndex];
    slider.max = replay.frames.length - 1;
    byId('fault-log').hidden = !replay.marks.length;
    byId('colours').hidden = !replay.hasError;
    draw(0);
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
  byId('next-fault').onclick = () => {
    const withFaults = replay.frames.flatMap((frame, index) => frame.faultCount ? [index] : []);
    pause();
    show(withFaults.find(index => index > slider.valueAsNumber) ?? withFaults[0] ?? 0);
  };
  curve.onpointerdown = curve.onpointermove = event => {
    if (!event.buttons) return;
    const x = event.clientX - curve.getBoundingClientRect().left;
    const gaps = replay.frames.map(frame => Math.abs(plot.x(frame.time) - x));
    pause();
    show(gaps.indexOf(Math.min(...gaps)));
  };
  choice.onchange = choose;
  addEventListener('resize', () => curve.clientWidth !== drawnWidth && draw(slider.valueAsNumber));

  for (const {name, run} of replays) choice.add(new Option(`${name} (run ${run})`));
  choice.selectedIndex = Math.max(0, replays.findIndex(each => each.rank === 1));
  choice.hidden = replays.length === 1;
  const cells = Number(byId('replay').dataset.cells);
  byId('replay-note').textContent = replays.length < cells ?
      `The first seed of ${replays.length} of the ${cells} cells, from across the ranking.` :
      'The first seed.';
  byId('player').hidden = false;
  choose();
})();
