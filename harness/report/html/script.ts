/** Runs in the browser. Buttons and radio inputs bring their own keyboard handling. */
export const SCRIPT = `
const entries = [...document.querySelectorAll('.entry')];
const filters = document.querySelector('.filters');
const isOpen = (entry) => entry.querySelector('button').getAttribute('aria-expanded') === 'true';

function setOpen(entry, open) {
  entry.querySelector('button').setAttribute('aria-expanded', open);
  entry.nextElementSibling.hidden = entry.hidden || !open;
}

for (const entry of entries) {
  setOpen(entry, 'opens' in entry.dataset);
  entry.addEventListener('click', (event) => {
    const selecting = !event.target.closest('button') && !getSelection().isCollapsed;
    if (!selecting) setOpen(entry, !isOpen(entry));
  });
}

if (filters) {
  filters.hidden = false;
  filters.addEventListener('change', (event) => {
    for (const entry of entries) {
      entry.hidden = !entry.dataset.filters.split(' ').includes(event.target.value);
      setOpen(entry, isOpen(entry));
    }
    for (const page of document.querySelectorAll('tbody')) page.hidden = !page.querySelector('.entry:not([hidden])');
  });
}
`;
