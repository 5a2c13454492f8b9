"""Listings in the manner of common generators and themes, each with its usual traps."""

from dataclasses import dataclass

from .pages import TEASER, document, fill, repeat

MENU = "".join(
    f'<li><a href="/products/{word}-for-growing-teams">Our {word} for growing teams</a></li>'
    for word in ("tools", "plans", "seeds", "advice", "courses", "visits", "crates", "labels")
)
OLD_POSTS = range(40, 65)


@dataclass(frozen=True)
class Theme:
    address: str
    card: str  # URL stands for the address
    frame: str = "POSTS"  # POSTS stands for the cards, and OTHERS for the decoys
    decoy: str = ""
    featured: str = ""
    path: str = "/"
    posts: int = 5

    def page(self, numbers):
        first, *rest = numbers
        cards = repeat(self.card.replace("URL", self.address), rest if self.featured else numbers)
        body = (
            self.frame.replace("POSTS", cards)
            .replace("FEATURED", fill(self.featured.replace("URL", self.address), first))
            .replace("OTHERS", repeat(self.decoy.replace("URL", self.address), OLD_POSTS))
        )
        return document(
            f"<header><a href='/'>Orchard</a><nav><ul>{MENU}</ul></nav></header>{body}"
            f"<footer><ul>{MENU}</ul><a href='https://themes.test/a-fine-theme'>Theme</a></footer>",
            self.path,
        )


THEMES = {
    "wordpress": Theme(
        "/2024/03/{slug}/",
        """<article id="post-{n}" class="post-{n} post hentry category-{topic} tag-social">
        <header><h2 class="entry-title"><a href="URL" rel="bookmark">{title}</a></h2>
        <a href="URL"><time datetime="{iso}">{date}</time></a> <a href="/author/desk/">Desk</a>
        </header><div class="entry-content"><p>{teaser} See <a href="/2019/01/an-older-{slug}/">
        what we wrote about this before</a>.</p><h2><a href="https://x.test/{n}">A source</a></h2>
        </div><a href="URL#comments">3 comments</a></article>""",
        """<div class="content-sidebar-wrap"><div id="content">POSTS</div><div id="secondary">
        <section class="widget"><h2>Recent</h2><ul>OTHERS</ul></section></div></div>""",
        '<li><a href="URL">{title}</a> <span class="post-date">{date}</span></li>',
        posts=3,
    ),
    "wordpress blocks": Theme(
        "/{slug}/",
        """<li class="wp-block-post post-{n}"><figure><a href="URL"><img src="a.jpg"></a></figure>
        <h2 class="wp-block-post-title has-large-font-size"><a href="URL">{title}</a></h2>
        <div class="wp-block-post-date"><time datetime="{iso}">{date}</time></div></li>""",
        '<main><ul class="wp-block-post-template">POSTS</ul></main>',
    ),
    "elementor": Theme(
        "/{slug}/",
        """<article class="elementor-post post-{n}"><h3 class="elementor-post__title">
        <a href="URL">{title}</a></h3><a class="elementor-post__read-more" href="URL">Read More »
        </a></article>""",
        """<div class="elementor-widget elementor-widget-posts"><div
        class="elementor-widget-container">POSTS</div></div><div class="services">OTHERS</div>""",
        '<div class="box"><h3><a href="/services/{n}">Surveys</a></h3></div>',
    ),
    "magazine": Theme(
        "/?p={n}",
        """<div class="item"><h4><a href="/?cat=3">Fruit</a></h4><h3 class="entry-title">
        <a href="URL">{title}</a></h3><span>{date}</span><p>{teaser}</p></div>""",
        '<div class="col-md-8">POSTS</div><div class="col-md-4"><h4>Most read</h4>OTHERS</div>',
        """<div class="mini"><img src="a.jpg"><h3 class="entry-title"><a href="URL">{title}</a></h3>
        <span>{date}</span></div>""",
    ),
    "blogger": Theme(
        "/2024/03/{slug}.html",
        """<div class="date-outer"><h2 class="date-header"><span>Friday, {date}</span></h2>
        <div class="post hentry"><h3 class="post-title entry-title"><a href="URL">{title}</a></h3>
        <div class="post-body">{teaser}</div><div class="post-footer">
        <a href="/search/label/{topic}">{topic}</a></div></div></div>""",
        """<div class="main section"><div class="widget Blog" id="Blog1">POSTS</div></div>
        <div class="column-right-outer"><div class="widget BlogArchive"><ul class="posts">OTHERS
        </ul></div></div>""",
        '<li><a href="URL">{title}</a></li>',
        posts=2,
    ),
    "ghost": Theme(
        "/{slug}/",
        """<article class="post-card post tag-{topic}"><a class="post-card-image-link" href="URL">
        <img src="a.jpg"></a><a class="post-card-content-link" href="URL"><header>
        <div class="post-card-tags">Field notes and tools</div><h2 class="post-card-title">{title}
        </h2></header><div class="post-card-excerpt">{teaser}</div></a></article>""",
        '<main><div class="post-feed">POSTS</div></main>',
    ),
    "hugo with empty links": Theme(
        "/posts/{slug}/",
        """<article class="post-entry"><header><h2>{title}</h2></header><p>{teaser}</p>
        <footer>{date} · 4 min</footer><a class="entry-link" href="URL"></a></article>""",
    ),
    "archive by year": Theme(
        "/posts/{slug}/",
        '<li><a href="URL"><span>{title}</span><span>Mar 3</span></a></li>',
        "<main><h2>2024</h2><ul>FEATURED</ul><h2>2023</h2><ul>POSTS</ul></main>",
        featured='<li><a href="URL"><span>{title}</span><span>Mar 9</span></a></li>',
    ),
    "jekyll with two posts": Theme(
        "/2024/03/01/{slug}.html",
        """<li><span class="post-meta">{date}</span><h3><a class="post-link" href="URL">{title}</a>
        </h3></li>""",
        '<ul class="post-list">POSTS</ul><p>subscribe <a href="/feed.xml">via RSS</a></p>',
        posts=2,
    ),
    "plain list": Theme(
        "{n}.html",
        '<li><a href="URL">{title}</a></li>',
        f"""<p>{TEASER} I work at <a href="https://work.test/">the co-op</a>.</p><ul>POSTS</ul>
        <ul><li><a href="https://social.test/desk">Elsewhere</a></li></ul>""",
        posts=3,
    ),
    "lines of text": Theme(
        "notes/{slug}.html",
        '{iso}: <a href="URL">{title}</a><br>',
        '<h1>Notes</h1>POSTS<a href="cv.html">CV</a>',
    ),
    "flat headings": Theme(
        "/{slug}",
        """<h2><a href="URL">{title}</a></h2><p>{date}</p><p>{teaser} It follows
        <a href="/an-older-{slug}">a long report that we wrote earlier</a>.</p>""",
    ),
    "medium": Theme(
        "/{slug}-3f{n}a",
        """<div class="ab c"><article><div class="l m"><a class="af ag" href="/@desk">
        <p>Sample Desk</p></a></div><div class="l n"><a class="af ag" href="URL">
        <h2 class="be gx">{title}</h2><h3>{teaser}</h3></a></div><span>Mar 3</span>
        <a class="af ag" href="/m/signin?redirect={n}"><svg></svg></a></article></div>""",
    ),
    "substack": Theme(
        "/p/{slug}",
        """<div class="pencraft pc-display-flex container-Qnseki"><div><a href="URL"
        data-testid="post-preview-title" class="pencraft clamp-y7pNm8">{title}</a></div>
        <div><a class="pencraft" href="URL">{teaser}</a></div><time datetime="{iso}">Mar 3</time>
        <a class="pencraft post-ufi-button" href="URL/comments">12</a></div>""",
        path="/archive",
    ),
    "drupal": Theme(
        "/news/{slug}",
        """<div class="views-row views-row-{n} views-row-{parity}"><div class="views-field
        views-field-title"><span class="field-content"><a href="URL">{title}</a></span></div>
        <div class="views-field views-field-created">{date}</div></div>""",
        '<div class="view-news">POSTS</div><div class="region-sidebar-first">OTHERS</div>',
        """<div class="views-row"><div class="views-field views-field-title">
        <span class="field-content"><a href="/issues/{slug}">{title}</a></span></div></div>""",
        path="/news",
    ),
    "webflow": Theme(
        "/post/{slug}",
        """<div role="listitem" class="w-dyn-item"><a href="URL" class="link-block-12
        w-inline-block"><img src="a.jpg"><div class="text-block-31">Fruit</div>
        <div class="text-block-32">{title}</div><div class="text-block-33">{date}</div></a>
        </div>""",
        '<div class="section-4">FEATURED</div><div class="w-dyn-items">POSTS</div>',
        featured="""<div class="hero"><h1>{title}</h1><p>{teaser}</p>
        <a class="button w-button" href="URL">Read more</a></div>""",
        path="/blog",
    ),
    "tailwind": Theme(
        "/blog/{slug}",
        """<div class="flex flex-col gap-2"><a class="text-sm" href="/blog/tag/{topic}">{topic}</a>
        <a class="text-sm md:text-lg" href="URL">{title}</a><p class="mt-2">{teaser}</p></div>""",
        '<div id="__next"><div class="grid gap-4">POSTS</div></div>',
        path="/blog",
    ),
    "styled components": Theme(
        "/stories/{slug}",
        """<div class="sc-bdVaJa euGmry"><a class="css-1q2w3e" href="URL"><span class="css-9z8y7x">
        {date}</span><span class="css-4r5t6y">{title}</span><span>{teaser}</span></a></div>""",
        '<div class="sc-htpNat bQwErt">POSTS</div><div><a href="/pricing">See our plans</a></div>',
    ),
    "css modules": Theme(
        "/news/{slug}",
        """<li><a class="PostRow_link__3xK9a" href="URL"><time>{date}</time>
        <span class="PostRow_title__a81Bc">{title}</span></a></li>""",
        "<main>FEATURED<ul>POSTS</ul></main>",
        featured="""<a class="Hero_card__Zx81q" href="URL"><h2>{title}</h2><p>{teaser}</p></a>""",
        path="/news",
    ),
    "docusaurus": Theme(
        "/blog/{slug}",
        """<article class="margin-bottom--xl"><header><h2 class="title_f1Hy"><a href="URL">{title}
        </a></h2><time datetime="{iso}">{date}</time></header><p>{teaser}</p></article>""",
        "<aside><nav><ul>OTHERS</ul></nav></aside><main>POSTS</main>",
        '<li class="sidebarItem__DBe"><a href="URL">{title}</a></li>',
        path="/blog",
    ),
    "press table": Theme(
        "/index.cfm?p=Releases&id={n}",
        """<tr class="{parity}"><td>03/28/24</td><td><a href="URL">{title}</a></td>
        <td><a href="/index.cfm?p=Releases&type={topic}">Press release</a></td></tr>""",
        """<table><tr><td><table>OTHERS</table></td><td><table><tr><th><a href="?sort=date">Date</a>
        </th></tr>POSTS</table></td></tr></table>""",
        '<tr><td><a href="/index.cfm?p=Issue{n}">Farming</a></td></tr>',
        path="/index.cfm?p=Releases",
    ),
    "only read-more links": Theme(
        "/news/item.php?id={n}",
        """<div class="box"><h3>{title}</h3><p>{teaser} <a href="URL">Read more</a></p>
        <a href="#">Share</a></div>""",
    ),
    "posts on other hosts": Theme(
        "https://paper{n}.test/{slug}",
        """<div class="clip"><h3><a href="URL">{title}</a></h3><small>{date}</small></div>""",
        '<div class="coverage">POSTS</div><ul class="more">OTHERS</ul>',
        '<li><a href="/team/{n}">A. Author</a></li>',
    ),
    "posts under topics": Theme(
        "/topics/{topic}/{slug}",
        """<div class="tile"><a href="/topics/{topic}">{topic}</a><a href="URL">{title}</a>
        <a href="/people/{n}">A. Author</a></div>""",
    ),
    "hidden mega menu": Theme(
        "/insights/{slug}",
        '<div class="tile"><a href="URL"><img src="a.jpg"><h3>{title}</h3></a></div>',
        '<div class="site-header"><div class="flyout">OTHERS</div></div><div>POSTS</div>',
        '<div class="tile"><a href="/solutions/{slug}"><h3>{title}</h3><p>{teaser}</p></a></div>',
        path="/insights",
    ),
    "tumblr without titles in links": Theme(
        "/post/{n}/{slug}",
        """<div class="post"><h2>{title}</h2><p>{teaser} Via <a href="https://x.test/{slug}">a long
        piece in another paper</a>.</p><div class="meta"><a class="permalink" href="URL">{date}</a>
        <a href="/tagged/{topic}">{topic}</a></div></div>""",
    ),
    "joomla with a leading post": Theme(
        "/news/{n}-{slug}.html",
        """<div class="items-row cols-2 row-{n}"><div class="item"><div class="page-header">
        <h2><a href="URL">{title}</a></h2></div><a href="/news/{n}?tmpl=component&print=1">Print</a>
        <p>{teaser}</p></div></div>""",
        '<div class="blog">FEATURED POSTS</div><div class="moduletable"><ul>OTHERS</ul></div>',
        '<li><a href="URL">{title}</a></li>',
        """<div class="items-leading"><div class="leading-0"><div class="page-header"><h2>
        <a href="URL">{title}</a></h2></div><p>{teaser}</p></div></div>""",
    ),
    "cards classed by post": Theme(
        "/{slug}",
        '<div class="{topic} box"><h4><a href="URL">{title}</a></h4>{teaser}</div>',
        '<div id="left">POSTS</div><div id="right"><ul>OTHERS</ul></div>',
        '<li><a href="URL">{title}</a> {date}</li>',
    ),
    "definition list": Theme(
        "/press/{slug}",
        '<dt>{date}</dt><dd><a href="URL">{title}</a></dd>',
        '<div id="issues"><ul>OTHERS</ul></div><dl>POSTS</dl>',
        '<li><a href="/issues/{slug}">{title}</a></li>',
        path="/press",
    ),
    "dates between links": Theme(
        "/news/documentsingle.aspx?DocumentID={n}",
        """<span class="date">{date}</span><br><a href="URL"><b>{title}</b></a><br>{teaser}
        <a href="URL">more</a><hr>""",
        '<form><div id="issues"><ul>OTHERS</ul></div><div id="ctl00_Content">POSTS</div></form>',
        '<li><a href="/issues/issue/?IssueID={n}">Farms, Food and Rural Affairs</a></li>',
        path="/news/documentquery.aspx",
    ),
    "recent comments beside short titles": Theme(
        "/{n}/",
        '<div class="post"><h2><a href="URL">{title}</a></h2><img src="a.jpg"></div>',
        '<div id="a">POSTS</div><div id="b"><ul>OTHERS</ul></div>',
        """<li>A. Author, {date}: <a href="URL#comment-{n}">{title}</a><p>{teaser}</p></li>""",
    ),
    "slider of older posts": Theme(
        "/{slug}/",
        '<article><h2><a href="URL">{title}</a></h2><time>{date}</time><p>{teaser}</p></article>',
        '<div class="flexslider"><ul class="slides">OTHERS</ul></div><div>POSTS</div>',
        """<li><img src="a.jpg"><h2><a href="URL">{title}</a></h2><time>{date}</time>
        <p>{teaser}</p></li>""",
    ),
    "full posts with linked subheadings": Theme(
        "/{slug}/",
        """<div class="post"><h1><a href="URL">{title}</a></h1>{date}<div class="body">
        <h3><a href="/recipes/a-{slug}">A recipe that goes with it</a></h3><p>{teaser}</p>
        <h3><a href="/recipes/b-{slug}">Another recipe that goes with it</a></h3><p>{teaser}</p>
        </div><div class="yarpp"><h4><a href="/old-{slug}/">An older post like this one</a></h4>
        {date}</div></div>""",
        posts=3,
    ),
    "shop with a blog": Theme(
        "/blogs/news/{slug}",
        '<div class="grid-item"><a href="URL"><img src="a.jpg"><p>{title}</p></a>{date}</div>',
        '<main><div class="grid">POSTS</div><div class="bestsellers">OTHERS</div></main>',
        """<div class="product"><h3><a href="/products/{slug}">A crate of mixed late apples</a></h3>
        <img src="a.jpg"><p>{teaser}</p></div>""",
        path="/blogs/news",
        posts=4,
    ),
    "no classes at all": Theme(
        "/{slug}/",
        '<li>{date} <a href="URL">{title}</a></li>',
        '<ul>POSTS</ul><div><ul><li><a href="/now/">Now</a></li></ul></div>',
    ),
    "one post": Theme(
        "/{slug}/",
        """<article><h2><a href="URL">{title}</a></h2><time>{date}</time><p>{teaser}</p>
        <a href="/tags/{topic}/">{topic}</a></article>""",
        posts=1,
    ),
}
