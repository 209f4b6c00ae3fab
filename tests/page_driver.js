// Appended to report.html by test_page.c: uses the page as a reader would, and writes what it saw into #seen.
addEventListener('load', async () => {
  const $ = selector => document.querySelector(selector), all = selector => [...document.querySelectorAll(selector)];
  const links = selector => all(`#graph ${selector}`).map(line => ` ${line.dataset.link} `).join('');
  const nodes = kind =>
      all('#graph circle').flatMap((circle, i) => circle.classList.contains(kind) ? [` ${i} `] : []).join('');
  const state = () => ({
    down: nodes('off'),
    restarted: nodes('mended'),
    cut: links('line.cut'),
    mended: links('line.mended'),
    edges: links('.edge'),
    faults: all('#faults li').map(item => `${item.textContent}\n`).join(''),
    omitted: $('#omitted').textContent,
    crosses: $('#graph .loss').getAttribute('d').split('M').length - 1,
    round: Number($('#round').textContent),
    lost: Number($('#lost').textContent),
    cursor: Number($('#cursor').getAttribute('x1')),
    red: Number($('#graph circle').getAttribute('fill').match(/\d+/)[0]),
    frame: $('#slider').valueAsNumber,
  });
  const slideTo = frame => {
    $('#slider').value = frame;
    $('#slider').dispatchEvent(new Event('input'));
    return state();
  };
  const wait = ms => new Promise(resolve => setTimeout(resolve, ms));

  function replay(seen) {
    seen.choices = all('#choice option').map(option => option.textContent).join('|');
    $('#choice').selectedIndex = $('#choice').length - 1;
    $('#choice').dispatchEvent(new Event('change'));
    seen.frames = Array.from({length: Number($('#slider').max) + 1}, (_, frame) => slideTo(frame));
    seen.tooltip = $('#graph circle title').textContent;
    seen.ticks = $('#curve .ticks').getAttribute('d').split('M').slice(1).map(parseFloat);
    const box = $('#curve').getBoundingClientRect();
    $('#curve').dispatchEvent(new PointerEvent('pointerdown', {buttons: 1, clientX: box.left + 0.55 * box.width}));
    seen.pointed = state().cursor / box.width;
  }

  async function playback(seen) {
    slideTo(0);
    $('#play').click();
    await wait(500);
    $('#play').click();
    seen.played = state().frame;
    await wait(500);
    seen.paused = state().frame;
  }

  // The cells' order after one click on each heading, and after a second.
  function sorting(seen) {
    const order = button => (button.click(), all('#table tbody th').map(name => name.textContent).join());
    seen.orders =
        Object.fromEntries(all('th button').map(button => [button.textContent, `${order(button)}|${order(button)}`]));
  }

  function legibility(seen) {
    const boxes = all('#graph text').map(text => text.getBoundingClientRect());
    const overlap = (a, b) =>
        a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
    seen.names = boxes.length;
    seen.overprinted = boxes.filter((box, i) => boxes.slice(0, i).some(other => overlap(box, other))).length;
    const inFigure = image => [...atob(image.currentSrc.split(',')[1]).matchAll(/<g [^>]*font-size="([\d.]+)"/g)].map(
        ([, size]) => size * image.width / image.naturalWidth);
    const inReplay = text =>
        parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b);
    seen.smallestText =
        [...all('figure img').flatMap(inFigure), ...all('svg text').map(inReplay)].reduce((a, b) => Math.min(a, b));
    seen.width = innerWidth;
    seen.overflow = document.documentElement.scrollWidth - document.documentElement.clientWidth;
    seen.scrollBoxes = all('main *').filter(element => /auto|scroll/.test(getComputedStyle(element).overflow)).length;
    seen.fieldName = getComputedStyle($('#table td'), '::before').content;
    seen.background = Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]);
    seen.filter = getComputedStyle($('figure img')).filter;
  }

  const seen = {injected: all('.injected').length + (window.injected ?? 0), title: $('h1').textContent};
  seen.images = all('figure img').filter(image => image.naturalWidth > 0).length;
  seen.figures = all('figure').length;
  for (const step of [replay, playback, sorting, legibility]) await step(seen);
  const output = top.document.body.appendChild(document.createElement('output'));
  output.id = 'seen';
  output.textContent = encodeURIComponent(JSON.stringify(seen));
});
