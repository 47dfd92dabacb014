// The entire UI state is in the URL's fragment, as #view?name=value&name=value.

function getRoute() {
  const [view, query] = window.location.hash.slice(1).split('?');
  return {view, query: new URLSearchParams(query ?? '')};
}

/** Returns the first value of the parameter `name`, or "". */
function getParam(name) {
  return getRoute().query.get(name) ?? '';
}

function getParams(name) {
  return getRoute().query.getAll(name);
}

function buildFragment(view, query, changes) {
  for (const [name, values] of Object.entries(changes)) {
    query.delete(name);
    [values]
      .flat()
      .filter(Boolean)
      .forEach((value) => query.append(name, value));
  }
  return `#${view}${query.toString() && '?'}${query}`;
}

/**
 * Returns the fragment of `view`. A parameter's value may be an array; empty values are omitted.
 */
function getViewLink(view, parameters = {}) {
  return buildFragment(view, new URLSearchParams(), parameters);
}

/** Returns the current fragment with the parameters in `changes` replaced. */
function getLinkWith(changes) {
  const {view, query} = getRoute();
  return buildFragment(view, query, changes);
}

/** Applies `changes` as a new history entry, which renders the view again. */
function navigate(changes) {
  window.location.hash = getLinkWith(changes);
}

/** Creates a link that applies `changes`, and keeps a search typed after it was rendered. */
function createParamLink(attributes, changes, label) {
  const onclick = (event) => (event.currentTarget.href = getLinkWith(changes));
  return h('a', {...attributes, href: getLinkWith(changes), onclick}, label);
}

/** Exposes the rendered fragment, so that a browser test can wait for it. */
function markRendered() {
  document.querySelector('main').dataset.route = window.location.hash;
}

/**
 * Creates links that set the parameter `name` to one of `options` [value, label]. The first is the
 * default.
 */
function createSegmentedControl(name, options, otherChanges = {}) {
  const selected = getSelectedOption(name, options);
  return h(
    'span.segments',
    options.map(([value, label]) =>
      createParamLink(
        {'id': `${name}-${value}`, 'aria-current': value === selected && 'true'},
        {...otherChanges, [name]: value},
        label,
      ),
    ),
  );
}

function getSelectedOption(name, options) {
  return (options.find(([value]) => value === getParam(name)) ?? options[0])[0];
}

/**
 * Creates a drop-down that sets the parameter `name` to one of `options` [value, label]. A link may
 * have set several values.
 */
function createSelect(name, label, options, otherChanges = {}, defaultText = 'all') {
  const selected = getParams(name);
  const isListed =
    selected.length === 0 ||
    (selected.length === 1 && options.some(([value]) => value === selected[0]));
  return (
    (options.length > 1 || selected.length > 0) &&
    h(
      'label.control',
      label,
      h(
        'select',
        {id: name, onchange: (event) => navigate({...otherChanges, [name]: event.target.value})},
        h('option', {value: ''}, defaultText),
        !isListed && h('option', {selected: true, disabled: true}, selected.join(', ')),
        options.map(([value, text]) =>
          h('option', {value, selected: isListed && value === selected[0]}, text),
        ),
      ),
    )
  );
}

/** Returns a predicate that accepts the values of the parameter `name`, or all if it is unset. */
function createParamFilter(name) {
  const selected = new Set(getParams(name));
  return (value) => selected.size === 0 || selected.has(value);
}

function createCheckbox(name, label, otherChanges = {}) {
  return h(
    'label.control',
    h('input', {
      id: name,
      type: 'checkbox',
      checked: Boolean(getParam(name)),
      onchange: (event) => navigate({...otherChanges, [name]: event.target.checked && 'y'}),
    }),
    label,
  );
}

/** Creates the input for the parameter q. Typing calls `update` and adds no history entry. */
function createSearchBox(placeholder, update) {
  return h('input', {
    'id': 'search',
    'type': 'search',
    'placeholder': `${placeholder}  ( / )`,
    'aria-label': placeholder,
    'value': getParam('q'),
    'oninput': (event) => {
      window.history.replaceState(null, '', getLinkWith({q: event.target.value}));
      update();
      markRendered();
    },
  });
}

/** Returns a predicate that accepts the strings containing the parameter q, ignoring case. */
function createSearchFilter() {
  const query = getParam('q').toLowerCase();
  return (text) => text.toLowerCase().includes(query);
}

function createToolbar(...controls) {
  return h('div.toolbar', controls);
}
