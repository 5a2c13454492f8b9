from tests.processing.admin.review.pages import LIST, QUEUE, page

__all__ = ["LIST", "QUEUE", "page"]
