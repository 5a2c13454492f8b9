from processing.admin.review.article_list import ArticleList as Listing

__all__ = ["Listing"]
