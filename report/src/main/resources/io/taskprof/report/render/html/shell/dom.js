// Elements are created only by h(), and strings become only text nodes or attribute values.
// So a name from a profile is never parsed as markup.

/**
 * Creates an element from "tag.class.class", optional attributes, and children, as hyperscript
 * does. Attributes named on… are listeners, and style is an object. Children may be nested in
 * arrays; null, false and "" are skipped.
 */
function h(selector, ...parts) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === 'style') {
      Object.entries(value).forEach(([key, text]) => element.style.setProperty(key, text));
    } else if (name.startsWith('on')) {
      element.addEventListener(name.slice(2), value);
    } else if (value !== null && value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? '' : value);
    }
  }
  return setChildren(element, parts);
}

/** Replaces the children of `element`, and returns it. */
function setChildren(element, ...children) {
  const visible = children.flat(Infinity).filter((child) => child || child === 0);
  element.replaceChildren();
  visible.forEach((child) => element.append(child));
  return element;
}

/** Creates a box with a `title` and an optional `hint` on how to read its `content`. */
function createCard(title, hint, ...content) {
  return h('section.card', h('h2', title), hint && h('p.hint', hint), content);
}

/** Creates a row of key figures from `entries` of {label, value, detail}. */
function createTiles(entries) {
  return h(
    'dl.tiles',
    entries
      .filter(Boolean)
      .map(({label, value, detail}) =>
        h('div', h('dt', label), h('dd', value), detail && h('dd.detail', detail)),
      ),
  );
}

/** Creates the placeholder of a view without data. */
function createEmptyState(...reason) {
  return h('p.empty-state', reason);
}

function createSentenceList(texts) {
  return (
    texts.length > 0 &&
    h(
      'ul.sentences',
      texts.map((text) => h('li', text)),
    )
  );
}

/** Creates a square in the colour of the CSS variable `colour`. */
function createSwatch(colour) {
  return h('span.swatch', {style: {background: `var(--${colour})`}});
}

/** Each of `entries` is {label, colour}. */
function createLegend(entries) {
  return h(
    'div.legend',
    entries.map(({label, colour}) => h('span', createSwatch(colour), label)),
  );
}

/** Creates a stacked bar of `parts` {label, value, colour}. Its full width represents `total`. */
function createBar(parts, total) {
  return h(
    'span.bar',
    parts
      .filter((part) => part.value > 0)
      .map(({label, value, colour}) =>
        h('span', {
          title: label,
          style: {width: `${(100 * value) / total}%`, background: `var(--${colour})`},
        }),
      ),
  );
}

/** Creates a stacked bar of `parts` {label, value, colour}, above a table of their values. */
function createBreakdown(parts, format) {
  const visible = parts.filter((part) => part.value > 0);
  const total = sum(visible, (part) => part.value);
  return h(
    'div.breakdown',
    createBar(visible, total),
    h(
      'table',
      visible.map(({label, value, colour}) =>
        h(
          'tr',
          h('td', createSwatch(colour), label),
          h('td.number', format(value)),
          h('td.number.muted', formatPercent(value / total)),
        ),
      ),
    ),
  );
}

const tooltip = h('div.tooltip', {hidden: true, role: 'tooltip'});

/**
 * Shows `content` near the window coordinates `x` and `y`. Without `content`, hides the tooltip.
 */
function showTooltip(content, x = 0, y = 0) {
  tooltip.hidden = !content;
  if (content) {
    setChildren(tooltip, content);
    const {offsetWidth: width, offsetHeight: height} = tooltip;
    tooltip.style.left = `${Math.max(4, Math.min(x + 14, window.innerWidth - width - 20))}px`;
    tooltip.style.top = `${y + height + 24 > window.innerHeight ? y - height - 10 : y + 18}px`;
  }
}

/** Creates a list of `pairs` [label, value], and skips those without a value. */
function createPropertyList(pairs) {
  return h(
    'dl.properties',
    pairs.filter((pair) => pair?.[1]).map(([label, value]) => [h('dt', label), h('dd', value)]),
  );
}
