// Runs in each page ahead of its own scripts, and gives tab.py what it calls there.
(() => {
  const QUIET_MS = 40;
  const LONGEST_TIMER_MS = 1000; // one that may still bring content; longer ones are housekeeping
  const IDLE_ROUNDS = 2; // a timer that repeats this often and changes nothing is only polling
  const MORE = new RegExp(
    "^(?:(?:load|show|see|view) (?:\\S+ )?(?:more|older)|more (?:posts|articles|stories|news)" +
      "|older|next(?: page)?$|mehr (?:laden|anzeigen)|(?:weitere|ältere) |(?:voir|afficher|charger) plus" +
      "|plus d.articles|(?:cargar|ver|mostrar|carregar) m(?:ás|ais)|(?:carica|mostra) altr" +
      "|meer laden|toon meer|(?:показать|загрузить) ещ|もっと見る|さらに表示|加载更多|더 ?보기)",
    "i",
  );
  const { setTimeout, setInterval, clearTimeout, requestIdleCallback } = window;
  const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
  const idle = () => new Promise((done) => requestIdleCallback(done, { timeout: 500 }));
  const nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

  let changes = 0;
  let hasShadows = false;
  const observer = new MutationObserver(() => changes++);
  const observe = (root) => observer.observe(root, { childList: true, characterData: true, subtree: true });
  observe(document);

  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    hasShadows = true;
    observe(root);
    return root;
  };

  const timers = new Set();
  let runningTimer = null;
  const watched = (start, repeats) => (callback, delay, ...values) => {
    if (typeof callback !== "function" || delay > LONGEST_TIMER_MS) return start(callback, delay, ...values);
    const parent = runningTimer;
    const timer = { changes, idleRounds: parent?.changes === changes ? parent.idleRounds + 1 : 0 };
    const id = start(() => {
      if (!repeats || timer.changes === changes) timers.delete(id);
      runningTimer = { ...timer };
      timer.changes = changes;
      try {
        callback(...values);
      } finally {
        runningTimer = null;
        if (repeats && observer.takeRecords().length && ++changes) timers.add(id);
      }
    }, delay);
    if (timer.idleRounds < IDLE_ROUNDS) timers.add(id);
    return id;
  };
  window.setTimeout = watched(setTimeout, false);
  window.setInterval = watched(setInterval, true);
  window.clearTimeout = window.clearInterval = (id) => {
    clearTimeout(id);
    queueMicrotask(() => timers.delete(id));
  };

  // Resolves when nothing more is on its way. A clock or a carousel changes, but does not grow.
  async function settle(longestMs) {
    const started = performance.now();
    let largest = -1;
    let grewAt = started;
    for (;;) {
      const before = changes;
      await sleep(QUIET_MS);
      await idle();
      const now = performance.now();
      if (changes === before && !timers.size && document.readyState !== "loading") return changes;
      const size = document.documentElement?.textContent.length ?? 0;
      if (size > largest) [largest, grewAt] = [size, now];
      if (now - grewAt > LONGEST_TIMER_MS || now - started > longestMs) return changes;
    }
  }

  // A copy of the node in which web components hold what they show.
  function flattened(node, inert) {
    const copy = inert.importNode(node, false);
    const assigned = node.assignedNodes?.();
    for (const child of assigned?.length ? assigned : (node.shadowRoot ?? node).childNodes) {
      copy.append(flattened(child, inert));
    }
    return copy;
  }

  function snapshot(longest) {
    const inert = document.implementation.createHTMLDocument();
    const page = document.documentElement;
    const root = hasShadows ? flattened(page, inert) : inert.importNode(page, true);
    for (const notice of root.querySelectorAll("noscript")) notice.remove();
    return [location.href, `<!doctype html>${root.outerHTML}`.slice(0, longest + 1)];
  }

  function* elements(root = document) {
    for (const element of root.querySelectorAll("*")) {
      yield element;
      if (element.shadowRoot) yield* elements(element.shadowRoot);
    }
  }

  function loadsMore(element) {
    if (!element.matches("button, a, [role=button], input[type=button], [class*=load-more i]")) return false;
    const label = element.textContent.trim() || element.value || element.ariaLabel || "";
    const link = element.closest("a[href]");
    const leadsAway = link?.host && link.pathname !== location.pathname && !/\d\/?$/.test(link.pathname);
    return (
      label.length < 40 &&
      MORE.test(label.replace(/[\s«»‹›←→+]+/g, " ").trim()) &&
      !leadsAway &&
      !element.matches(":disabled, [aria-disabled=true], [aria-expanded]") &&
      element.checkVisibility()
    );
  }

  // A screen at a time: what triggers loading may lie above a tall footer, and a list that drops
  // its earlier posts must be read before it drops more.
  async function scrollDown(box) {
    const links = [...box.querySelectorAll("a[href]")].map((link) => [link, link.href]);
    const end = box.scrollHeight - box.clientHeight;
    for (let top = box.scrollTop; top < end; ) {
      box.scrollTo({ top: (top += box.clientHeight / 2), behavior: "instant" });
      await nextFrame();
      if (links.some(([link, href]) => !link.isConnected || link.href !== href)) return;
    }
  }

  async function loadMore() {
    const button = [...elements()].findLast(loadsMore);
    if (button) return button.click();
    const scrolls = (box) =>
      box.clientHeight > innerHeight / 3 &&
      box.scrollHeight > box.clientHeight &&
      /auto|scroll/.test(getComputedStyle(box).overflowY);
    for (const box of new Set([...[...elements()].filter(scrolls), document.scrollingElement])) {
      await scrollDown(box);
    }
    window.dispatchEvent(new Event("scroll")); // a list shorter than the screen cannot be scrolled
  }

  Object.defineProperty(window, "__gleanery", { value: { settle, snapshot, loadMore } });
})();
