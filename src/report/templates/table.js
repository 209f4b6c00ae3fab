// Clicking the heading of a ranked column orders the table by it.
(() => {
  'use strict';
  const [header, ...rows] = document.getElementById('table').rows;
  if (rows.length < 2) return;
  const ranked = [...header.cells].filter(heading => rows[0].cells[heading.cellIndex].dataset.rank);
  for (const heading of ranked) {
    const rank = row => Number(row.cells[heading.cellIndex].dataset.rank) || Number.MAX_SAFE_INTEGER;
    const button = document.createElement('button');
    button.textContent = heading.textContent;
    button.onclick = () => {
      ranked.forEach(other => other.removeAttribute('aria-sort'));
      heading.setAttribute('aria-sort', 'ascending');
      header.after(...rows.sort((a, b) => rank(a) - rank(b)));
    };
    heading.replaceChildren(button);
  }
  ranked[0]?.setAttribute('aria-sort', 'ascending');
})();
