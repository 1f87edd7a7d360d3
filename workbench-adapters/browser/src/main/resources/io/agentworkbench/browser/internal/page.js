// The body of a WebDriver script. Its first argument names one of the jobs at the end.
const CONTROLS = 'a[href], button, input, select, textarea, summary, [onclick], [contenteditable=true], [role=button],' +
    '[role=link], [role=tab], [role=menuitem], [role=checkbox], [role=radio], [role=switch], [role=option]';

const within = root => [...root.querySelectorAll('*')].flatMap(it => it.shadowRoot ? [it, ...within(it.shadowRoot)] : [it]);
const visible = () => within(document).filter(it => it.checkVisibility({visibilityProperty: true}));
const tidy = text => (text ?? '').replace(/\s+/g, ' ').trim();
const isButton = it => ['submit', 'button', 'reset'].includes(it.type);
const isField = it => it.matches('input, select, textarea') && !isButton(it);

function label(it) {
  const own = isField(it) ? '' : it.innerText || it.value;
  const around = [...it.labels?.[0]?.childNodes ?? []].filter(node => !node.contains(it)).map(node => node.textContent).join(' ');
  const names = [it.ariaLabel, around, own, it.placeholder, it.title, it.querySelector('img')?.alt, it.name, it.id, it.localName];
  return names.map(tidy).find(Boolean).slice(0, 80);
}

function controls() {
  const counts = new Map();
  return new Map(visible().filter(it => it.matches(CONTROLS)).map(it => {
    const name = label(it);
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return [counts.get(name) > 1 ? `${name} #${counts.get(name)}` : name, it];
  }));
}

const TYPED = Symbol.for('workbench.typed');

function state(it, typedMark) {
  if (['checkbox', 'radio'].includes(it.type)) return it.checked ? 'checked' : 'not checked';
  if (it.type === 'password') return it.value ? 'filled' : 'empty';
  if (it.value && it.value === it[TYPED]) return tidy(it.value) + typedMark;
  return it.localName === 'select' ? [...it.selectedOptions].map(option => option.label).join(', ') : it.value;
}

const jobs = {
  read(typedMark) {
    const all = [...controls()];
    const shadows = visible().filter(it => it.parentNode instanceof ShadowRoot).map(it => it.innerText);
    const states = all.filter(([, it]) => isField(it)).map(([name, it]) => `${name}: ${state(it, typedMark)}`);
    const disabled = all.filter(([, it]) => it.disabled).map(([name]) => `${name}: disabled`);
    const targets = all.map(([name, it]) => `${it.type || it.role || it.localName}: ${name}`);
    return [
      [`Page: ${location.pathname} ${document.title}`, document.body?.innerText, ...shadows, ...states, ...disabled].filter(Boolean).join('\n'),
      targets.join('\n'),
      document.documentElement.scrollHeight];
  },
  find(target) {
    const point = /^(\d+), *(\d+)$/.exec(target);
    const found = controls().get(target) ?? visible().findLast(it => tidy(it.innerText) === target) ??
        (point && document.elementFromPoint(point[1], point[2]));
    found?.scrollIntoView({block: 'nearest', behavior: 'instant'});
    return found;
  },
  options: (it, text) => it.localName === 'select' ? [...it.options].filter(option => option.label === text) : null,
  selectAll(replacement) {
    let it = document.activeElement;
    while (it.shadowRoot?.activeElement) it = it.shadowRoot.activeElement;
    if (it.isContentEditable) getSelection().selectAllChildren(it);
    else if (isField(it) && it.type !== 'file') it.select();
    else return false;
    it[TYPED] = replacement;
    return true;
  },
};
return jobs[arguments[0]](arguments[1], arguments[2]);
