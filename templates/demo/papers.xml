<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">
  <title>Sample preprints</title>
  <opensearch:totalResults>{{ papers|length }}</opensearch:totalResults>
  {% for paper in papers %}
  <entry>
    <id>{{ base }}/abs/{{ paper.id }}v1</id>
    <title>{{ paper.title }}</title>
    <summary>{{ paper.abstract }}</summary>
    <published>{{ paper.date|date:"c" }}</published>
    <author><name>Sample Desk</name></author>
    <category term="{{ paper.category }}"/>
    {% if paper.has_pdf %}<link href="{{ base }}/pdf/{{ paper.id }}" rel="related" type="application/pdf"/>{% endif %}
  </entry>
  {% endfor %}
</feed>
