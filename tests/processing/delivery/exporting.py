import json

from processing.delivery.export import export
from processing.query.filters import ArticleFilter
from processing.query.paging import Walk


def export_lines(format, order="oldest", **filters):
    return export(Walk(ArticleFilter(**filters), order), format)


def exported(order="oldest", **filters):
    return [json.loads(line) for line in export_lines("jsonl", order, **filters)]
