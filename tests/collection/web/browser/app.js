// A single-page application in the usual manner: a router, components that describe the page from
// state, data from a JSON API, and a chunk that is loaded when its route first needs it.
const root = document.getElementById("root");
const { paging, routing } = root.dataset;
const state = { posts: [], page: 0, hasMore: false, post: null, isLoading: true };

function h(tag, props, ...children) {
  const element = Object.assign(document.createElement(tag), props);
  element.append(...children.flat().filter(Boolean));
  return element;
}

const route = () => (routing === "hash" ? location.hash.slice(1) : location.pathname);
const api = (path) => fetch(`/api/${path}`).then((answer) => answer.json());

function update(change) {
  Object.assign(state, change);
  queueMicrotask(() => root.replaceChildren(...App()));
}

const Card = (post) =>
  h(
    "article",
    { className: "card", style: "height: 500px" },
    h("img", { src: `/covers/${post.slug}.png` }),
    h("h2", {}, h("a", { href: `${routing === "hash" ? "#" : ""}/blog/${post.slug}` }, post.title)),
    h("time", { dateTime: post.date }, post.date),
  );

function More() {
  if (paging === "button") return h("button", { onclick: loadPosts }, "Load more posts");
  const sentinel = h("div", { style: "height: 1px" });
  new IntersectionObserver(([seen]) => seen.isIntersecting && loadPosts()).observe(sentinel);
  return sentinel;
}

const App = () => [
  h("nav", {}, h("a", { href: "/" }, "Field Notes"), h("a", { href: "/about" }, "About")),
  h(
    "main",
    {},
    state.post ? state.Post(h, state.post) : state.posts.map(Card),
    state.isLoading ? h("p", {}, "Loading…") : state.hasMore && More(),
  ),
  h("footer", { style: "height: 2500px" }, "© Field Notes"),
];

async function loadPosts() {
  update({ isLoading: true });
  const { posts, hasMore } = await api(`posts?page=${state.page + 1}`);
  update({ posts: [...state.posts, ...posts], page: state.page + 1, hasMore, isLoading: false });
}

async function loadPost(slug) {
  update({ isLoading: true });
  const [{ Post }, post] = await Promise.all([import("/assets/post.js"), api(`post?slug=${slug}`)]);
  document.title = `${post.title} | Field Notes`;
  update({ Post, post, isLoading: false });
}

const [, slug] = route().match(/^\/blog\/(.+)/) ?? [];
slug ? loadPost(slug) : loadPosts();
