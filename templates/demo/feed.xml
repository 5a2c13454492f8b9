<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel>
  <title>Field Notes</title>
  <description>A sample feed</description>
  {% for post in posts %}
  <item>
    <title>{{ post.title }}</title>
    <link>{{ base }}/notes/{{ post.slug }}?utm_source=feed</link>
    <description>{{ post.summary }}</description>
    <dc:creator>Sample Desk</dc:creator>
    <pubDate>{{ post.date|date:"r" }}</pubDate>
  </item>
  {% endfor %}
</channel>
</rss>
