// Clicking a heading sorts the table by its column, and clicking it again reverses the order.
(() => {
  'use strict';
  const table = document.getElementById('table');
  if (!table.tHead || table.rows.length < 3) return;
  const headings = [...table.tHead.rows[0].cells], rows = [...table.tBodies[0].rows];
  const byText = new Intl.Collator('en', {numeric: true}).compare;
  const compare = (a, b) =>
      a.dataset.order ? Number(a.dataset.order) - Number(b.dataset.order) : byText(a.textContent, b.textContent);
  for (const [column, heading] of headings.entries()) {
    const button = document.createElement('button');
    button.textContent = heading.textContent;
    button.onclick = () => {
      const sign = heading.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
      headings.forEach(other => other.removeAttribute('aria-sort'));
      heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
      table.tBodies[0].append(...[...rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
    };
    heading.replaceChildren(button);
  }
})();
