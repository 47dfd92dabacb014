/** Returns Class.method for pkg.Class.method. */
function removePackage(name) {
  return name.replace(/^([a-z_][a-z0-9_]*\.)+(?=[A-Z])/, '');
}

/** Shows `name` with its package in a muted colour. */
function createMethodName(name) {
  const unqualified = removePackage(name);
  return h('code', h('span.muted', name.slice(0, name.length - unqualified.length)), unqualified);
}

/** `frames` are innermost first. */
function createStackTrace(frames) {
  return h(
    'div.stack',
    frames.map((frame) => h('code', {title: frame}, frame)),
  );
}

/** The id of a Spark stage is a number, and that of an engineless JVM is its main class. */
function formatStageLabel(id) {
  return /^\d[\d.]*( |$)/.test(id) ? `stage ${id}` : removePackage(id);
}

/** Returns the parts of `text`, with those between backticks as code elements. */
function formatCodeSpans(text) {
  return text.split(/`([^`]+)`/).map((part, i) => (i % 2 === 1 ? h('code', part) : part));
}
