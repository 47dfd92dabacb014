/**
 * Renders the page. `allViews` are {id, label, render()}, and the first is the default. `render`
 * returns the view's elements, and is called again whenever the fragment changes.
 */
function startPage(title, subtitles, allViews) {
  const views = allViews.filter(Boolean);
  const tabs = h('nav', {'aria-label': 'Views'});
  const main = h('main');
  let currentView = null;

  const render = () => {
    const view = views.find(({id}) => id === getRoute().view) ?? views[0];
    const focusedId = document.activeElement.id;
    const scrollTop = view === currentView ? window.scrollY : 0;
    destroyCharts();
    showTooltip(null);
    setChildren(
      tabs,
      views.map(({id, label}, index) =>
        h(
          'a',
          {
            'id': `tab-${id}`,
            'href': getViewLink(id),
            'title': `Key ${index + 1}`,
            'aria-current': id === view.id && 'page',
          },
          label,
        ),
      ),
    );
    setChildren(main, view.render());
    markRendered();
    document.title = `${title} · ${view.label} · taskprof`;
    document.getElementById(focusedId)?.focus({preventScroll: true});
    window.scrollTo(0, scrollTop);
    currentView = view;
  };

  const darkPreference = window.matchMedia('(prefers-color-scheme: dark)');
  const setTheme = (isDark) => document.documentElement.classList.toggle('dark', isDark);
  const switchTheme = () => {
    setTheme(!document.documentElement.classList.contains('dark'));
    render();
  };
  setTheme(darkPreference.matches);

  window.addEventListener('hashchange', render);
  document.addEventListener('keydown', (event) => {
    if (
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.target.matches('input[type=search], select')
    ) {
      return;
    }
    const view = views[Number(event.key) - 1];
    if (view) {
      window.location.hash = getViewLink(view.id);
    } else if (event.key === 't') {
      switchTheme();
    } else if (event.key === '/' && document.getElementById('search')) {
      event.preventDefault();
      document.getElementById('search').focus();
    }
  });

  document.body.append(
    h(
      'header',
      h(
        'div.title-bar',
        h('span.brand', 'taskprof'),
        h('h1', {title}, title),
        h(
          'p',
          subtitles.filter(Boolean).map((text) => h('span', text)),
        ),
        h('button', {id: 'theme', title: 'Key t', onclick: switchTheme}, 'Light / dark'),
      ),
      tabs,
    ),
    main,
    tooltip,
  );
  render();
}
