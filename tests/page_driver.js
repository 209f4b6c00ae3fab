// Appended to report.html by test_page.c: uses the page as a reader would, and writes what it saw into #seen.
addEventListener('load', async () => {
  const $ = selector => document.querySelector(selector), all = selector => [...document.querySelectorAll(selector)];
  const seen = {injected: all('.injected').length + (window.injected ?? 0), title: $('h1').textContent};
  const state = () => ({
    down: all('#graph circle').flatMap((circle, i) => circle.classList.contains('off') ? [i] : []).join(),
    cut: all('#graph .cut').length, crosses: $('#graph .loss').getAttribute('d').split('M').length - 1,
    lost: Number($('#lost').textContent), cursor: Number($('#cursor').getAttribute('x1')),
    red: Number($('#graph circle').getAttribute('fill').match(/\d+/)[0]), frame: $('#slider').valueAsNumber,
  });
  const slideTo = share => {
    $('#slider').value = Math.round(share * $('#slider').max);
    $('#slider').dispatchEvent(new Event('input'));
    return state();
  };
  const wait = ms => new Promise(resolve => setTimeout(resolve, ms));

  seen.images = all('figure img').filter(image => image.naturalWidth > 0).length;
  seen.figures = all('figure').length;
  seen.choices = all('#choice option').map(option => option.textContent).join('|');
  $('#choice').selectedIndex = 1;
  $('#choice').dispatchEvent(new Event('change'));
  [seen.start, seen.middle, seen.end] = [0, 0.5, 1].map(slideTo);
  seen.tooltip = $('#graph circle title').textContent;

  const box = $('#curve').getBoundingClientRect();
  $('#curve').dispatchEvent(new PointerEvent('pointerdown', {buttons: 1, clientX: box.left + 0.55 * box.width}));
  seen.pointed = state();
  slideTo(0);
  $('#play').click();
  await wait(500);
  $('#play').click();
  seen.played = state();
  await wait(500);
  seen.paused = state();

  $('#table').tBodies[0].append($('#table').rows[1]);
  $('th button').click();
  seen.ranks = all('#table .rank').map(rank => rank.textContent).join();
  const output = document.body.appendChild(document.createElement('output'));
  output.id = 'seen';
  output.textContent = encodeURIComponent(JSON.stringify(seen));
});
